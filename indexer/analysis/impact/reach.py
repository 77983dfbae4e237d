"""Walks backwards from the changed symbols, a step at a time, and keeps each shortest chain."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from indexer.analysis.change.tree import Tree
from indexer.analysis.commands import command_for_tests
from indexer.analysis.impact.doctests import doctest_runs, has_doctest
from indexer.analysis.impact.seeds import Seeds
from indexer.analysis.impact.users import Users
from indexer.analysis.text_uses import TextUseFinder
from indexer.model import CONFIDENCES, POSSIBLE, Confidence
from indexer.store.graph import StoredSymbol

# Far enough out, everything reaches everything. So with no depth given, the walk ends before the
# step that would pass this many symbols, once it has found a test.
MAX_REACHED = 1000
MAX_REACHED_WITH_NO_TEST = 3000
# Nor does it follow a chain that is only possible through a symbol with more users than this.
MAX_DOUBTFUL_USERS = 30
COMMAND_CHARACTERS_A_FILE = 120
MAX_DOCTESTS = 30  # of the first changed symbols


@dataclass(frozen=True)
class Reached:
    id: str
    file: str
    line: int
    distance: int
    confidence: Confidence  # of the chain's weakest step
    chain: list[str]  # ids, from this symbol to the changed one


@dataclass(frozen=True)
class Impact:
    """Each list holds the nearest first, up to the limit; `totals` has their full lengths."""

    changed: list[str]  # ids
    removed: list[str]
    code: list[Reached]
    tests: list[Reached]  # an id that is a path stands for the whole file
    test_files: list[str]
    untraced: list[str]  # changed files in no language that mapgen parses
    totals: dict[str, int]
    command: str | None  # runs the files in `test_files`
    is_complete: bool  # False when some chain was not followed to its end


class _Step(NamedTuple):
    symbol: StoredSymbol
    chain: tuple[str, ...]
    rank: int  # a position in CONFIDENCES

    def public(self) -> Reached:
        symbol, chain = self.symbol, list(self.chain)
        confidence = CONFIDENCES[self.rank]
        return Reached(symbol.id, symbol.file, symbol.line, len(chain) - 1, confidence, chain)


def trace(tree: Tree, seeds: Seeds, depth: int | None, limit: int | None) -> Impact:
    """`depth` is the most steps to take: 0 for any number, None to stop where it gets too wide."""
    walk = _Walk(tree, seeds)
    walk.run(depth)
    tests = _listed(walk.tests)
    documented = [one for one in seeds.symbols[:MAX_DOCTESTS] if has_doctest(tree, one)]
    tests += (_Step(one, (f"{one.file}::(doctest)", one.id), 0).public() for one in documented)
    tests.sort(key=lambda one: one.distance)
    code = _listed([s for s in walk.others if len(s.chain) > 1 and s.symbol.role != "test"])
    code = sorted([*code, *_in_text(tree, seeds, code)], key=lambda one: one.distance)
    changed = list(dict.fromkeys(one.id for one in seeds.symbols))
    nearest = {test.file: test.distance for test in reversed(tests)}
    counts = Counter(test.file for test in tests if test.distance == nearest[test.file])
    files = sorted(counts, key=lambda path: (nearest[path], -counts[path], path))
    totals = {
        "changed": len(changed),
        "removed": len(seeds.removed),
        "code": len(code),
        "tests": len(tests),
        "test_files": len(files),
        "untraced": len(seeds.untraced),
    }
    run, command = _command(tree, files, limit)
    command = " && ".join(filter(None, [command, *doctest_runs(tree, documented)])) or None
    untraced = seeds.untraced[:limit]
    listed = changed[:limit], list(seeds.removed)[:limit], code[:limit], tests[:limit]
    return Impact(*listed, run, untraced, totals, command, walk.is_complete)


def _listed(steps: list[_Step]) -> list[Reached]:
    """That a file imports a changed one is only worth a line if no symbol of it is listed."""
    detailed = {step.symbol.file for step in steps if step.symbol.kind != "file"}
    return [
        step.public()
        for step in sorted(steps, key=lambda step: len(step.chain))
        if step.symbol.file not in detailed or any("::" in one for one in step.chain)
    ]


def _in_text(tree: Tree, seeds: Seeds, code: list[Reached]) -> list[Reached]:
    """A row for each template or setting that names what changed. No chain goes on from there."""
    finder, places = TextUseFinder(tree.graph, tree.read), list(seeds.in_text)
    for symbol in seeds.symbols[:MAX_REACHED]:
        places += ((*place, symbol.id) for place in finder.places(symbol, with_strings=False))
    listed = {one.file for one in code}
    first = {path: (line, named) for path, line, named in sorted(places, reverse=True)}
    return [
        Reached(path, path, line, 1, "possible", [path, named])
        for path, (line, named) in sorted(first.items())
        if path not in listed
    ]


def _command(tree: Tree, files: list[str], limit: int | None) -> tuple[list[str], str | None]:
    """The first files, as many as the limit and a command's length allow, and that command."""
    files = files[:limit]
    command = command_for_tests(files, tree.files, tree.read) if files else None
    if limit and command and len(command) > limit * COMMAND_CHARACTERS_A_FILE:
        return _command(tree, files[:-1], limit)
    return files, command


class _Walk:
    def __init__(self, tree: Tree, seeds: Seeds) -> None:
        self._graph = tree.graph
        self._users = Users(tree, seeds.symbols)
        self._seeds = seeds
        self._seen: set[int] = set()
        self.tests: list[_Step] = []
        self.others: list[_Step] = []
        self._heirs: dict[int, _Step] = {}
        self._avoids_hubs = False
        self._held: list[_Step] = []
        self._depth = 0
        self.is_complete = True

    def run(self, depth: int | None) -> None:
        open_ends = self._take([_Step(one, (one.id,), 0) for one in self._seeds.symbols])
        left_behind = [
            _Step(user, (user.id, gone), POSSIBLE)
            for gone, users in self._seeds.removed.items()
            for user in users
        ]
        self._avoids_hubs = depth is None
        layer = self._unseen(self._next(open_ends) + left_behind)
        while layer := layer or ([] if self.tests else self._past_hubs()):
            most = MAX_REACHED if self.tests else MAX_REACHED_WITH_NO_TEST
            # A route that most tests use must not end the search for the others.
            reached = self._seen.union(one.symbol.row for one in layer) - self._users.by_entry_point
            is_wide = self._depth and len(reached) > most
            if depth and depth <= self._depth:
                break
            if depth is None and is_wide:
                if not self.tests:
                    self._take([one for one in layer if self._users.suites.is_test(one.symbol)])
                break
            self._depth += 1
            layer = self._unseen(self._next(self._take(layer)))
        self.tests += self._heirs.values()
        self.is_complete = not (layer or self._past_hubs())

    def _past_hubs(self) -> list[_Step]:
        held, self._held = self._held, []
        return self._unseen(held)

    def _take(self, layer: list[_Step]) -> list[_Step]:
        """Record the steps, and return those to go on from."""
        open_ends = []
        for step in self._unseen(layer):
            self._seen.add(step.symbol.row)
            if self._users.suites.is_test(step.symbol):
                self.tests.append(step)
                for heir in self._users.suites.heirs(step.symbol):
                    self._heirs.setdefault(heir.row, _Step(heir, (heir.id, *step.chain), step.rank))
            else:
                self.others.append(step)
                open_ends.append(step)
        return open_ends

    def _unseen(self, steps: list[_Step]) -> list[_Step]:
        """The surest step to each new symbol, the surest first."""
        best: dict[int, _Step] = {}
        for step in sorted(steps, key=lambda s: (s.rank, s.symbol.file, s.symbol.line, s.chain)):
            if step.symbol.row not in self._seen:
                best.setdefault(step.symbol.row, step)
        return list(best.values())

    def _next(self, open_ends: list[_Step]) -> list[_Step]:
        steps = []
        for step in open_ends:
            uses = list(self._users.of(step.symbol, is_changed=len(step.chain) == 1))
            rows = {use.user for use in uses}
            symbols = {one.row: one for one in self._graph.symbols(rows - self._seen)}
            further = [
                _Step(one, (one.id, *step.chain), max(step.rank, CONFIDENCES.index(use.confidence)))
                for use in uses
                if (one := symbols.get(use.user))
            ]
            is_hub = step.rank == POSSIBLE and len(rows) > MAX_DOUBTFUL_USERS
            if is_hub and self._avoids_hubs:
                self._held += further
            else:
                steps += further
        return steps
