"""One step backwards from a symbol: the code that can run it or depend on it."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from indexer.analysis.callers import calls_reaching
from indexer.analysis.change.tree import Tree
from indexer.analysis.impact.entry_points import EntryPoints
from indexer.analysis.impact.readers import DATA_KINDS, Readers, stored_name
from indexer.analysis.impact.registries import Registries
from indexer.analysis.impact.suites import Suites
from indexer.analysis.impact.unspelled import Unspelled, needs_naming
from indexer.analysis.inheritance import Inheritance
from indexer.analysis.lookup import innermost
from indexer.analysis.prototypes import bodies_of
from indexer.kinds import FUNCTION_KINDS, TYPE_KINDS, Flag
from indexer.model import Confidence, Outline
from indexer.store.changes import imports_from, users_of_package
from indexer.store.graph import Graph, StoredCall, StoredSymbol

# An unresolved call is followed only to a name that has at most this many definitions.
MAX_NAMESAKES = 3
# Nearly all unresolved calls of these are on one of Python's dictionaries.
_OF_DICTIONARIES = ("items", "keys", "values")
_RE_EXPORT = re.compile(r"\bexport (?:type )?(?:\*|\{[^{}]*\} from)")


class Use(NamedTuple):
    user: int  # a symbol's row
    confidence: Confidence


def _uses(users: Iterable[StoredSymbol], confidence: Confidence) -> Iterator[Use]:
    return (Use(one.row, confidence) for one in users)


def calls_of_counterparts(
    graph: Graph, function: StoredSymbol | Outline, family: str | None
) -> list[StoredCall]:
    """C links a call to a body if it can, else to a prototype, yet the call depends on both."""
    if family != "c" or function.kind not in FUNCTION_KINDS:
        return []
    # Overloads and namespaces give a body another id than its prototype.
    prototype = function if isinstance(function, StoredSymbol) and function.is_prototype else None
    if prototype and (bodies := bodies_of(graph, prototype)):
        return graph.calls_to(one.row for one in bodies)
    return graph.calls_to(
        [
            one.row
            for one in graph.named(function.name)
            if (one.family, one.qualified) == (family, function.qualified)
            and (one.flags ^ function.flags) & Flag.DECLARATION
        ]
    )


class Users:
    def __init__(self, tree: Tree, changed: list[StoredSymbol]) -> None:
        self._tree = tree
        self._graph = tree.graph
        self._inheritance = Inheritance(tree.graph)
        self._readers = Readers(tree)
        self.in_file = self._readers.in_file
        self._registries = Registries(tree, self._readers)
        self._entry_points = EntryPoints(tree, self._readers)
        self.suites = Suites(tree, self._readers, self._inheritance)
        self.by_entry_point: set[int] = set()  # the tests that were found so
        self._holder = cache(self._find_holder)
        self._with_decorators = cache(
            lambda path: [one for one in self.in_file(path) if one.start_line < one.line]
        )
        read = [one for one in changed if one.kind in DATA_KINDS or one.kind in TYPE_KINDS]
        holders = ((self._holder(one), one) for one in changed)
        read += (of for of, one in holders if of and needs_naming(of, one))
        self._reading_changed = self._readers.anywhere(set(map(stored_name, read)))
        self._unspelled = Unspelled(tree, self._readers, self._reading_changed)

    def of(self, symbol: StoredSymbol, *, is_changed: bool) -> Iterator[Use]:
        if symbol.kind == "file":
            yield from self._of_file(symbol, is_changed)
            yield from self._component(symbol)
            return
        calls = [call for call, _ in calls_reaching(self._graph, symbol)]
        yield from (Use(call.caller, call.confidence) for call in calls)
        may_decorate = symbol.family in ("python", "javascript") and symbol.kind != "property"
        if may_decorate and (is_changed or symbol.row not in self._registries.joined):
            yield from self._decorated(calls)
        if self._is_distinctive(symbol):
            unresolved = self._graph.possible_calls(symbol.name, symbol.family)
            yield from (Use(call.caller, "possible") for call in unresolved)
            calls += unresolved
        if is_changed:
            others = calls_of_counterparts(self._graph, symbol, symbol.family)
            yield from (Use(call.caller, "likely") for call in others)
            yield from self._reads(symbol, self._reading_changed.get(stored_name(symbol), ()))
        elif symbol.kind in DATA_KINDS:
            near = self._readers.near(stored_name(symbol))
            yield from self._reads(
                symbol, (o for o in near if not self._registries.only_joins(o, symbol))
            )
        if symbol.kind in TYPE_KINDS:
            below = self._graph.related("extends", [symbol.row], backwards=True)
            yield from (Use(row, "exact") for row in below)
        if (symbol.family, symbol.name) == ("go", "init"):  # it runs for all that use its package
            yield from (Use(row, "likely") for row in users_of_package(self._graph, symbol.file))
        if (symbol.family, symbol.qualified) == ("rust", "main") and symbol.role == "source":
            yield from _uses(self.suites.starting_program(symbol.file), "possible")
        yield from _uses(self.suites.served_by(symbol, bool(calls)), "likely")
        asking = self._entry_points.tests(symbol, self._holder(symbol), calls)
        self.by_entry_point.update(one.row for one in asking)
        yield from _uses(asking, "likely")
        yield from self._through_holder(symbol, bool(calls), is_changed)
        if not asking:
            yield from _uses(self._registries.holding(symbol, calls), "possible")
        yield from _uses(self._unspelled.senders(symbol), "possible")
        if not calls:
            yield from _uses(self._unspelled.operands(symbol), "possible")
            yield from self._component(symbol)
            yield from self._installer(symbol)

    def _reads(self, symbol: StoredSymbol, naming: Iterable[StoredSymbol]) -> Iterator[Use]:
        """Only the function around a local variable can mean it."""
        holders = self._graph.symbols([symbol.parent]) if symbol.flags & Flag.LOCAL else []
        for holder in (one for one in holders if one.kind in FUNCTION_KINDS):
            lines = range(holder.start_line, holder.end_line + 1)
            naming = [one for one in naming if one.file == holder.file and one.line in lines]
        return (Use(one.row, "likely") for one in naming)

    def _decorated(self, calls: list[StoredCall]) -> Iterator[Use]:
        """A decorator is called by the scope around a definition, but may run with each use."""
        for call in calls:
            for one in self._with_decorators(call.file):
                if one.start_line <= call.line < one.line:
                    yield Use(one.row, call.confidence)

    def _installer(self, symbol: StoredSymbol) -> Iterator[Use]:
        """`thing.check = () => {}` belongs to `thing`, but comes to be by the code around it."""
        if symbol.family == "javascript" and symbol.kind == "method":
            others = [one for one in self.in_file(symbol.file) if one.row != symbol.row]
            around = innermost(others, symbol.line)
            if around and (around.kind in FUNCTION_KINDS or around.kind in DATA_KINDS):
                yield Use(around.row, "likely")

    def _component(self, symbol: StoredSymbol) -> Iterator[Use]:
        """Whoever uses a component runs its template, its script and its hooks."""
        return _uses((one for one in self.in_file(symbol.file) if one.is_component), "likely")

    def _of_file(self, file: StoredSymbol, is_changed: bool) -> Iterator[Use]:
        """Top-level code runs on import, so following it in general would select everything."""
        if is_changed:
            importers = map(self._graph.file_row, self._tree.importers(file.file))
            yield from (Use(row, "likely") for row in importers if row)
            yield from _uses(self._using_exports(file), "likely")
        tests = self.suites.prepared_by(file, is_changed=is_changed)
        yield from _uses((self.in_file(path)[0] for path in tests), "likely")

    def _using_exports(self, file: StoredSymbol) -> Iterator[StoredSymbol]:
        """The users of what a script offers under no name of its own, such as its settings."""
        if file.family != "javascript" or _RE_EXPORT.search(self._tree.read(file.file)):
            return
        has_symbols = any(not one.flags & Flag.PRIVATE for one in self.in_file(file.file)[1:])
        for one in imports_from(self._graph, file.row):
            if not one.target or (one.target == file.row and not has_symbols):
                yield from self._readers.mentioning(one.file, self._readers.local_name(one))

    def _is_distinctive(self, symbol: StoredSymbol) -> bool:
        if symbol.kind not in ("method", "property") or symbol.role == "test":
            return False
        if symbol.family == "python" and symbol.name in _OF_DICTIONARIES:
            return False
        namesakes = (one for one in self._graph.named(symbol.name) if one.role != "test")
        return sum(one.family == symbol.family for one in namesakes) <= MAX_NAMESAKES

    def _find_holder(self, symbol: StoredSymbol) -> StoredSymbol | None:
        return next(iter(self._graph.symbols([self._inheritance.owner(symbol)])), None)

    def _through_holder(
        self, symbol: StoredSymbol, is_called: bool, is_changed: bool
    ) -> Iterator[Use]:
        if not (holder := self._holder(symbol)):
            return
        if holder.kind in FUNCTION_KINDS or holder.kind in DATA_KINDS:
            yield Use(holder.row, "likely")  # a closure
        elif holder.kind in TYPE_KINDS:
            users = self._unspelled.through_type(symbol, holder, is_called, is_changed)
            yield from _uses(users, "possible")
