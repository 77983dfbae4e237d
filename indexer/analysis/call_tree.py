"""Callers or callees over several steps, as a tree of bounded size."""

import heapq
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from itertools import count
from typing import Literal, NamedTuple

from indexer.analysis.callers import calls_reaching
from indexer.analysis.inheritance import Inheritance
from indexer.analysis.lookup import code_of, is_under
from indexer.kinds import TYPE_KINDS
from indexer.model import ROLES, Confidence, Symbol
from indexer.store.graph import Graph, StoredCall, StoredSymbol
from indexer.store.lookups import calls_between

Direction = Literal["callers", "callees"]


@dataclass
class Branch:
    """A symbol that calls, or is called by, the one above it. `file` and `line` are the call's."""

    symbol: Symbol
    file: str
    line: int
    confidence: Confidence
    kind: str
    via: str | None
    order: int  # a smaller tree is the branches below some order
    is_repeat: bool = False  # its own branches are elsewhere in the tree
    total: int | None = None  # of its own branches, listed or not; None if they were not sought
    branches: list["Branch"] = field(default_factory=list)


@dataclass
class CallTree:
    symbol: Symbol
    total: int
    branches: list[Branch]
    possible: int  # unresolved calls, which are not followed
    unresolved: list[str]  # for callees: the names of those calls


@dataclass
class CallTrees:
    direction: Direction
    total: int  # of definitions
    definitions: list[CallTree]
    others: list[Symbol] = field(default_factory=list)  # the first of those that got no tree
    within: str = ""  # the path that the trees keep to


class _Edge(NamedTuple):
    symbol: StoredSymbol
    call: StoredCall
    via: str | None


def call_trees(
    graph: Graph,
    symbols: list[StoredSymbol],
    direction: Direction,
    *,
    depth: int,
    limit: int,
    within: str,
) -> list[CallTree]:
    """A tree for each symbol, with at most `limit` branches among them (0: all)."""
    find = _callers if direction == "callers" else _callees

    @cache
    def edges(symbol: StoredSymbol, is_root: bool) -> list[_Edge]:
        is_made = symbol.kind in TYPE_KINDS and not (is_root or symbol.is_component)
        if direction == "callees" and is_made:
            constructors = Inheritance(graph).constructors(symbol.row)
            found = [edge for one in constructors for edge in find(graph, one)]
        else:
            found = find(graph, symbol)
        return [edge for edge in found if is_under(edge.symbol.file, within)]

    trees = []
    for symbol in symbols:
        unresolved = _unresolved(graph, symbol, direction)
        names = list(dict.fromkeys(c.name for c in unresolved)) if direction == "callees" else []
        total = len(edges(symbol, True))
        trees.append(CallTree(symbol.public(), total, [], len(unresolved), names))
    _grow(list(zip(symbols, trees, strict=True)), edges, depth, limit)
    return trees


def _unresolved(graph: Graph, symbol: StoredSymbol, direction: Direction) -> list[StoredCall]:
    """Without the likely calls that the tree has, which are also possible ones for a namesake."""
    if direction == "callers":
        calls = [call for call, _ in calls_reaching(graph, symbol)]
        calls += graph.possible_calls(symbol.name, symbol.family)
    else:
        calls = calls_between(graph, code_of(graph, symbol))
    resolved = {(call.file, call.site, call.name) for call in calls if call.target}
    return [
        call
        for call in calls
        if not call.target and (call.file, call.site, call.name) not in resolved
    ]


def _grow(
    roots: list[tuple[StoredSymbol, CallTree]],
    edges: Callable[[StoredSymbol, bool], list[_Edge]],
    depth: int,
    limit: int,
) -> None:
    """Add the cheapest branch first. A step down and a step along the siblings both cost, so a
    symbol with a thousand callers still leaves room for the level below it."""
    queue: list[tuple[int, int, int, _Edge, list[Branch]]] = []
    tie = count()

    def offer(found: list[_Edge], cost: int, level: int, into: list[Branch]) -> None:
        for position, edge in enumerate(found[: limit or None]):
            heapq.heappush(queue, (cost + position * level, next(tie), level, edge, into))

    expanded_at = {symbol.row: 0 for symbol, _ in roots}
    for symbol, tree in roots:
        offer(edges(symbol, True), 0, 1, tree.branches)
    order = 0
    while queue and not 0 < limit <= order:
        cost, _, level, (symbol, call, via), into = heapq.heappop(queue)
        site = call.file, call.line, call.confidence, call.kind
        into.append(branch := Branch(symbol.public(), *site, via, order))
        order += 1
        if expanded_at.get(symbol.row, depth + 1) <= level:
            branch.is_repeat = True
        elif level < depth:
            expanded_at[symbol.row] = level
            branch.total = len(below := edges(symbol, False))
            offer(below, cost + level + 1, level + 1, branch.branches)


def _callers(graph: Graph, symbol: StoredSymbol) -> list[_Edge]:
    """Each calling symbol once, with its surest call. Source comes before tests."""
    calls = sorted(calls_reaching(graph, symbol), key=lambda one: (one[0].rank, one[0].line))
    surest = {call.caller: (call, via) for call, via in reversed(calls)}
    found = [_Edge(one, *surest[one.row]) for one in graph.symbols(surest)]
    return sorted(found, key=lambda e: (ROLES.index(e.call.role), e.call.file, e.call.line))


def _callees(graph: Graph, symbol: StoredSymbol) -> list[_Edge]:
    """Each called symbol once, with its first call, in the order of the text."""
    calls = calls_between(graph, code_of(graph, symbol))
    first = {call.target: call for call in reversed(calls) if call.target}
    found = [_Edge(one, first[one.row], None) for one in graph.symbols(first)]
    return sorted(found, key=lambda edge: (edge.call.line, edge.call.site, edge.symbol.id))
