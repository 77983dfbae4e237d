"""The outline of one file, in as much detail as there is room for."""

from collections.abc import Callable
from dataclasses import replace

from indexer.analysis.map.records import FileOutline, OutlinedSymbol
from indexer.analysis.nesting import is_wrapper, nesting
from indexer.kinds import TYPE_KINDS, Flag
from indexer.store import structure
from indexer.store.graph import Graph, StoredSymbol


class OutlinePlan:
    """Every name comes before any signature, and every signature before any docstring."""

    def __init__(self, graph: Graph, path: str, read: Callable[[str], str]) -> None:
        found = graph.in_file(path)
        by_row = {one.row: one for one in found}
        symbols = [
            _outlined(one, *nesting(one, by_row))
            for one in found
            if one.name and one.kind not in ("file", "namespace") and _is_shown(one, by_row)
        ]
        role, language, lines, skipped = structure.file_facts(graph, path)
        if role == "test" and language not in (None, "python"):
            from indexer.analysis.map.titles import with_titled_tests  # loads the parser

            symbols = with_titled_tests(path, read(path), symbols)
        self._symbols = sorted(symbols, key=_need)
        doc = found[0].doc if found else ""
        self._empty = FileOutline(path, role, language, lines, skipped, doc, len(symbols), [])

    def __len__(self) -> int:
        return 3 * len(self._symbols)

    def take(self, count: int) -> FileOutline:
        total = len(self._symbols)
        symbols = [
            replace(
                one,
                signature=one.signature if count > total + place else "",
                doc=one.doc if count > 2 * total + place else "",
            )
            for place, one in enumerate(self._symbols[:count])
        ]
        return replace(self._empty, symbols=sorted(symbols, key=lambda one: (one.line, one.depth)))


def _is_shown(symbol: StoredSymbol, by_row: dict[int, StoredSymbol]) -> bool:
    """A local type has members, and a module may be written as one long function."""
    is_local = symbol.flags & Flag.LOCAL and symbol.kind not in TYPE_KINDS
    return not is_local or is_wrapper(by_row[symbol.parent])


def _outlined(one: StoredSymbol, depth: int, owner: str) -> OutlinedSymbol:
    is_named_last = one.family == "c" and one.kind in TYPE_KINDS and one.line == one.end_line
    lines = one.start_line if is_named_last else one.line, one.end_line  # `typedef struct {…} T;`
    return OutlinedSymbol(one.id, one.name, one.kind, *lines, depth, one.signature, one.doc, owner)


def _need(symbol: OutlinedSymbol) -> tuple[bool, int, bool, int]:
    is_data = symbol.kind in ("variable", "field")
    return is_data, symbol.depth, symbol.name.startswith("_"), symbol.line
