"""How central each symbol and each folder is.

Every count enters by its number of binary digits. A thing must double its users to move up, so an
ordinary edit leaves the ranking, and with it the committed map, as it was.
"""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

import networkx as nx

from indexer.analysis.map.parts import is_utility
from indexer.facts import DEFAULT_EXPORT
from indexer.kinds import FUNCTION_KINDS, OPTION_SECTIONS, SLOT_BITS, TYPE_KINDS
from indexer.languages.c_library import BUILTINS
from indexer.languages.registry import language_of
from indexer.scan.paths import parent_folders
from indexer.store.structure import UsedSymbol

_DAMPING = 0.85
_ROUNDS = 20
# What a doubling of each count adds to a symbol's points.
_USERS, _TESTS, _SUBTYPES, _MEMBERS, _MEMBER_USERS = 3, 2, 1, 2, 1
_SOURCE_USER, _MEMBER_STEPS = 2, (5, 15, 45, 135)
_FEW = 4  # members, or uses of them, that any type has
_NAMED_AS_PLACE = 4  # `Form` in forms/, or `Engine` in engine.py
_EVERYWHERE = re.compile(r"[tT]oString|equals|hashCode|String|fmt|clone|operator(?: ?=)?|this|~.+")
# These are used everywhere and explain little.
_MINOR_NAME = re.compile(r"(?:Error|Exception|Warning)$|^[A-Z\d_]{4,}$|^[a-z]$")
_MINOR_FILE = re.compile(r"(?:exception|error)s?\.\w+")
_C_FILES = (".c", ".h")
# A dependency with this many doublings fewer links than the main one is still worth naming.
_LINK_DOUBLINGS = 2


class Ranked(NamedTuple):
    path: str
    name: str
    line: int
    points: int
    members: list[UsedSymbol]  # the most used first
    subtypes: int


def rank_symbols(symbols: list[UsedSymbol], paths: Mapping[int, str]) -> list[Ranked]:
    """The public top-level symbols of the files in `paths`, best first."""
    members: defaultdict[int, list[UsedSymbol]] = defaultdict(list)
    for symbol in symbols:
        if not symbol.name.startswith(("_", "#", "[")):
            members[symbol.owner].append(symbol)
    best: dict[tuple[str, str], Ranked] = {}
    for symbol in _without_variants(_without_sections(members.pop(0, []), members), paths):
        path, own = paths.get(symbol.row >> SLOT_BITS), members.get(symbol.row, [])
        if symbol.kind in FUNCTION_KINDS:
            own = []  # the methods of an object in its body are not its members
        if path and (own or not (symbol.name == DEFAULT_EXPORT or _may_be_wrapper(symbol, path))):
            points = _points(symbol, own, path)
            one = Ranked(path, symbol.name, symbol.line, points, _methods(own), symbol.subtypes)
            best[path, one.name] = min(one, best.get((path, one.name), one), key=_order)
    return sorted(best.values(), key=_order)


def _without_sections(
    symbols: list[UsedSymbol], members: defaultdict[int, list[UsedSymbol]]
) -> list[UsedSymbol]:
    """What `methods: { … }` holds goes to the component, which is defined on the first line."""
    components = {o.row >> SLOT_BITS: o.row for o in symbols if (o.kind, o.line) == ("class", 1)}
    kept = []
    for one in symbols:
        is_section = one.kind == "object" and one.name in OPTION_SECTIONS
        if is_section and (component := components.get(one.row >> SLOT_BITS)):
            members[component] += members[one.row]
        else:
            kept.append(one)
    return kept


def _may_be_wrapper(symbol: UsedSymbol, path: str) -> bool:
    """Whether, with no members, it is only opened to hold what the file defines."""
    if symbol.kind not in ("trait", "class") or language_of(path, "") != "ruby":
        return symbol.kind == "module"
    return symbol.kind == "trait" or _letters(symbol.name) in map(_letters, path.split("/")[:-1])


def _without_variants(symbols: list[UsedSymbol], paths: Mapping[int, str]) -> list[UsedSymbol]:
    """C writes a function anew for each platform or option, and every call counts for them all.

    The most general one is kept: that nearest the root, and a body before a header's stand-in.
    """
    kept = []
    variants: defaultdict[str, list[tuple[str, UsedSymbol]]] = defaultdict(list)
    for symbol in symbols:
        path = paths.get(symbol.row >> SLOT_BITS, "")
        is_shared = symbol.kind in FUNCTION_KINDS and symbol.users >= _FEW
        if is_shared and path.endswith(_C_FILES):
            variants[symbol.name].append((path, symbol))
        elif path:
            kept.append(symbol)
    for found in variants.values():
        most = max(symbol.users for _, symbol in found)
        rivals = (one for one in found if 2 * one[1].users >= most)
        kept.append(min(rivals, key=lambda one: (one[0].count("/"), one[0][-1], one[0]))[1])
    return kept


def _order(one: Ranked) -> tuple[int, str, int, str]:
    return -one.points, one.path, one.line, one.name


def member_points(member: UsedSymbol) -> int:
    """Only calls tell a member's use, and any edit may add one, so these steps are wider."""
    return bisect_right(_MEMBER_STEPS, _SOURCE_USER * member.users + member.tests)


def _points(symbol: UsedSymbol, members: list[UsedSymbol], path: str) -> int:
    # Tests use a library as its users do, so they count too.
    points = 1 + _USERS * symbol.users.bit_length() + _TESTS * symbol.tests.bit_length()
    points += _SUBTYPES * symbol.subtypes.bit_length()
    if symbol.kind in TYPE_KINDS:
        users = sum(one.users + one.tests for one in members)
        points += (
            _MEMBERS * ((len(members) + symbol.fields) // _FEW).bit_length()
            + _MEMBER_USERS * (users // _FEW).bit_length()
        )
    name, place_names = _place(path)
    if _letters(symbol.name) in place_names:
        points += _NAMED_AS_PLACE
    is_minor = (
        _MINOR_NAME.search(symbol.name)
        or _MINOR_FILE.fullmatch(name)
        or symbol.kind in ("type", "macro")
        or (name.endswith(_C_FILES) and symbol.name in BUILTINS)
    )
    is_unexported = name.endswith(".go") and symbol.name[0].islower()
    return (points + 1) // 2 if is_minor or is_unexported else points


@lru_cache(maxsize=64)
def _place(path: str) -> tuple[str, tuple[str, ...]]:
    """A file's name, and the letters of it and of its folder."""
    *folders, name = path.split("/")
    return name, tuple(map(_letters, [name.partition(".")[0], *folders[-1:]]))


def _letters(name: str) -> str:
    return name.lower().replace("_", "").replace("-", "").removesuffix("s")


def _methods(members: list[UsedSymbol]) -> list[UsedSymbol]:
    methods = (
        one
        for one in members
        if one.kind in ("method", "function") and not _EVERYWHERE.fullmatch(one.name)
    )
    ordered = sorted(methods, key=lambda one: (-member_points(one), one.line, one.name))
    return list({one.name: one for one in reversed(ordered)}.values())[::-1]


class FolderGraph:
    """Which folder's source uses which other's, and from how many files."""

    def __init__(self, links: Iterable[tuple[str, str, int]]) -> None:
        self._graph = nx.DiGraph()
        self._graph.add_weighted_edges_from(links)

    def _merged(self, ends: Callable[[str, str], tuple[str | None, str | None]]) -> nx.DiGraph:
        files: Counter[tuple[str, str]] = Counter()
        for user, used, weight in self._graph.edges(data="weight"):
            start, end = ends(user, used)
            if start is not None and end is not None and start != end:
                files[start, end] += weight
        merged = nx.DiGraph()
        merged.add_weighted_edges_from((*link, n.bit_length()) for link, n in files.items())
        return merged

    def centrality(self, part_of: Callable[[str], str | None]) -> dict[str, float]:
        """The PageRank of each part, about 1 on average. networkx's own would load scipy."""
        graph = self._merged(lambda user, used: (part_of(user), part_of(used)))
        leaving = dict(graph.out_degree(weight="weight"))
        arriving = {
            part: [(user, link["weight"] / leaving[user]) for user, link in users.items()]
            for part, users in graph.pred.items()
        }
        rank = dict.fromkeys(arriving, 1.0)
        for _ in range(_ROUNDS):
            rank = {
                part: 1 - _DAMPING + _DAMPING * sum(rank[user] * share for user, share in users)
                for part, users in arriving.items()
            }
        return rank

    def dependencies(self, part_of: Callable[[str], str | None]) -> dict[str, list[str]]:
        """The folders that each part mainly uses, most first. Far ones are named coarsely."""

        def ends(user: str, used: str) -> tuple[str | None, str | None]:
            part = part_of(user)
            if part is None or part == part_of(used) or is_utility(used):
                return None, None
            around = (one for one in parent_folders(used + "_") if not part.startswith(one))
            outermost = next(around, None if used else "")
            is_own = bool(part and outermost and outermost.startswith(part))
            return part, None if is_own else outermost

        main = {}
        for part, used in self._merged(ends).succ.items():
            weights = {end: link["weight"] for end, link in used.items()}
            least = max(weights.values(), default=0) - _LINK_DOUBLINGS
            kept = (end for end, weight in weights.items() if weight >= least)
            main[part] = [end for _, end in sorted((-weights[end], end) for end in kept)]
        return main
