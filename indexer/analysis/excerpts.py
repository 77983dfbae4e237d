"""The code behind a symbol, a file or a range of lines."""

import re
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import takewhile

from indexer.analysis import confusables
from indexer.analysis.lookup import (
    PLACE,
    code_of,
    files_ending,
    find_symbols,
    innermost,
    most_called_first,
)
from indexer.analysis.nesting import is_wrapper, nesting
from indexer.analysis.prototypes import bodies_of
from indexer.errors import MapgenError, NotFoundError
from indexer.kinds import FUNCTION_KINDS
from indexer.model import Symbol
from indexer.store.graph import Graph, StoredSymbol
from indexer.store.lookups import file_at

# Shown on each side of a line that no symbol encloses.
CONTEXT_LINES = 15
MAX_COMMENT_LINES = 40
_WITH_HASH_COMMENTS = ("python", "ruby", "shell")
_RANGE = re.compile(r"(.+?):(\d{1,9})-(\d{0,99})")


@dataclass(frozen=True)
class Member(Symbol):
    depth: int  # how many definitions enclose it
    owner: str  # where it is defined apart from its type


@dataclass(frozen=True)
class Excerpt:
    """Lines `first` to `last` of a file. `lines` holds the first of them, up to the limit."""

    symbol: Symbol  # what was asked for; for a range, the smallest symbol that holds it
    first: int
    last: int
    lines: list[str]
    outline: list[Member]  # the members, where it is a whole type or file
    apart: list[Symbol]  # a type's members that are defined outside it
    look_alikes: list[str]


@dataclass(frozen=True)
class Shown:
    total: int  # of definitions; the most called come first
    definitions: list[Excerpt]


@dataclass(frozen=True)
class Span:
    symbol: StoredSymbol
    first: int
    last: int
    is_whole: bool
    line: int = 0  # the one that was asked for


def find_spans(graph: Graph, target: str, read: Callable[[str], str]) -> list[Span]:
    ranged, place = _RANGE.fullmatch(target), PLACE.fullmatch(target)
    path = lines[1] if (lines := ranged or place) else target
    if (file := file_at(graph, path)) and file.skipped:
        raise MapgenError(f"{path} is not indexed ({file.skipped}); open it with another tool")
    if ranged and (files := [one for one in files_ending(graph, path) if graph.in_file(one)]):
        last = int(ranged[3]) if ranged[3] else None
        first = int(ranged[2])
        long_enough = [one for one in files if graph.in_file(one)[0].end_line >= first]
        return [_range(graph, one, first, last) for one in long_enough or files]
    symbols = find_symbols(graph, path if ranged else target, read)
    if ranged:
        raise MapgenError(f"{path} is not a file; a range is written FILE:FROM-TO")
    if place:
        spans = [_around(graph, one, int(place[2])) for one in symbols]
    else:
        spans = [_whole(code_of(graph, one)) for one in most_called_first(graph, symbols)]
    bodies = (body for one in symbols if one.is_prototype for body in bodies_of(graph, one))
    return list(dict.fromkeys([*spans, *map(_whole, bodies)]))


def line_span(graph: Graph, path: str, line: int) -> Span:
    return _range(graph, path, line, line)


def _whole(symbol: StoredSymbol) -> Span:
    return Span(symbol, symbol.start_line, symbol.end_line, is_whole=True)


def _around(graph: Graph, symbol: StoredSymbol, line: int) -> Span:
    """A line stands for its function, or for the type that it names, or else for its context."""
    if symbol.kind in FUNCTION_KINDS or (symbol.line == line and symbol.kind != "file"):
        return replace(_whole(symbol), line=line)
    return _range(graph, symbol.file, max(1, line - CONTEXT_LINES), line + CONTEXT_LINES)


def _range(graph: Graph, path: str, first: int, last: int | None) -> Span:
    symbols = graph.in_file(path)
    end = symbols[0].end_line
    if first < 1 or (last is not None and last < first):
        raise MapgenError(f"{first}-{last or ''} is no range; lines count from 1, and FROM <= TO")
    if first > end:
        raise NotFoundError(f"{path}:{first}: the file's lines are 1-{end}")
    last = min(last or end, end)
    holding = [one for one in symbols if one.end_line >= last]
    return Span(innermost(holding, first) or symbols[0], first, last, is_whole=False)


def excerpts(
    graph: Graph, spans: list[Span], limit: int | None, read: Callable[[str], str]
) -> list[Excerpt]:
    twins = _look_alikes(graph, [span.symbol for span in spans])
    found = []
    for span in spans:
        symbol = span.symbol
        every = read(symbol.file).removesuffix("\n").split("\n")
        first = _first_line(span, every, limit)
        lines = every[first - 1 : span.last][:limit]
        outline = _outline(graph, symbol) if span.is_whole else []
        apart = _members_apart(graph, symbol) if span.is_whole else []
        place = symbol.public(), first, span.last
        found.append(Excerpt(*place, lines, outline, apart, twins[symbol.file]))
    return found


def _first_line(span: Span, lines: list[str], limit: int | None) -> int:
    """That of its doc comment, unless this would push the line that was asked for out of sight."""
    if not span.is_whole:
        return span.first
    most = min(MAX_COMMENT_LINES, (limit or sys.maxsize) // 2)
    above = lines[max(0, span.first - most - 2) : span.first - 1]
    indent = "".join(takewhile(str.isspace, "".join(lines[span.first - 1 : span.first])))
    comment = _comment_lines(above, indent, span.symbol.family)
    first = span.first - (comment if comment <= most else 0)
    is_deep = limit and span.last - first >= limit and span.line - first >= limit // 2
    return span.line - min(CONTEXT_LINES, (limit or 0) // 2) if is_deep else first


def _comment_lines(above: list[str], indent: str, family: str | None) -> int:
    """How many of the last lines are one comment. Too many, if it opens before the first."""
    upwards = [line.strip() for line in reversed(above)]
    if upwards and upwards[0].endswith("*/"):
        for count, line in enumerate(upwards, 1):
            if "/*" in line and not line.startswith("*"):
                return count if line.startswith("/*") else 0
        return len(upwards)
    mark = "#" if family in _WITH_HASH_COMMENTS else "//"
    # A comment that is indented further ends the body above.
    own = (line.removeprefix(indent) for line in reversed(above))
    is_own = (line.startswith(mark) and not line.startswith(("#!", "//!")) for line in own)
    return sum(takewhile(bool, is_own))


def _outline(graph: Graph, symbol: StoredSymbol) -> list[Member]:
    """What a type or a file defines, but not what its functions do."""
    if symbol.kind in FUNCTION_KINDS and not is_wrapper(symbol):
        return []
    holders, members = {symbol.row}, []
    by_row = {one.row: one for one in graph.in_file(symbol.file)}
    for one in by_row.values():
        if one.parent in holders and one.row not in holders:
            depth, owner = nesting(one, by_row)
            members.append(Member(**vars(one.public()), depth=depth, owner=owner))
            if one.kind not in FUNCTION_KINDS or is_wrapper(one):
                holders.add(one.row)
    return members


def _members_apart(graph: Graph, symbol: StoredSymbol) -> list[Symbol]:
    members = graph.symbols(graph.related("member", [symbol.row], backwards=True))
    members.sort(key=lambda one: (one.file != symbol.file, one.file, one.line))
    return [one.public() for one in members if one.parent != symbol.row]


def _look_alikes(graph: Graph, symbols: list[StoredSymbol]) -> dict[str, list[str]]:
    twins: dict[str, list[str]] = {one.file: [] for one in symbols}
    for group in confusables.twins(graph, sorted(twins), (one.id for one in symbols)):
        members = [member.path for member in group.files]
        for path in twins.keys() & members:
            twins[path] += [one for one in members if one != path and one not in twins[path]]
    return twins
