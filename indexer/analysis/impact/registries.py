"""The routers and tables to which a script's top level hands its functions."""

import re
from collections.abc import Iterator
from functools import cache, partial
from typing import NamedTuple

from indexer.analysis.change.tree import Tree
from indexer.analysis.change.version import WORD, whole_name
from indexer.analysis.impact.readers import DATA_KINDS, Readers, stored_name
from indexer.store.graph import StoredCall, StoredSymbol

# As in `router.get(…)`, `HANDLERS["a"] = …` and `@app.route(…)`, with the lines that go on from it.
_STATEMENT = re.compile(r"(?m)^(?:@|await )?([\w$]+)\s*[.\[].*(?:\n(?![\w$@/#]).*)*")
_LOGGER = re.compile(r"(?i)_*log(?:ger)?")


class _Entry(NamedTuple):
    registry: StoredSymbol
    lines: range
    words: set[str]


class Registries:
    def __init__(self, tree: Tree, readers: Readers) -> None:
        self._tree = tree
        self._readers = readers
        self.joined: set[int] = set()  # the rows of those that were reached through an entry
        self._entries = cache(lambda path: list(self._read_entries(path)))

    def holding(self, symbol: StoredSymbol, calls: list[StoredCall]) -> list[StoredSymbol]:
        found = [one for one in self._holding(symbol, calls) if one.row != symbol.row]
        self.joined.update(one.row for one in found)
        return found

    def _holding(self, symbol: StoredSymbol, calls: list[StoredCall]) -> Iterator[StoredSymbol]:
        if symbol.family not in ("python", "javascript") or symbol.role != "source":
            return
        places = [(one.file, one.line) for one in calls if not one.caller_name]
        if not calls:
            places += ((symbol.file, line) for line in range(symbol.start_line, symbol.line))
        for path, line in places:
            yield from (one.registry for one in self._entries(path) if line in one.lines)
        if symbol.kind in DATA_KINDS:
            name = stored_name(symbol)
            spellings = [(path, name.word) for path in sorted(self._readers.near_files(name))]
            for path, word in (*spellings, *self._readers.other_names(name)):
                yield from (one.registry for one in self._entries(path) if word in one.words)

    def only_joins(self, reader: StoredSymbol, registry: StoredSymbol) -> bool:
        """One handler under `@app.route` does not depend on the others."""
        may_join = registry.row in self.joined and reader.start_line < reader.line
        if not may_join or f"@{registry.name}." not in self._readers.head(reader):
            return False
        body = self._readers.lines(reader.file)[reader.line : reader.end_line]
        return not whole_name(registry.name).search("\n".join(body))

    def _read_entries(self, path: str) -> Iterator[_Entry]:
        text = self._tree.read(path) if self._tree.files[path].role == "source" else ""
        named = cache(partial(self._named, path))
        for found in _STATEMENT.finditer(text):
            kinds = ("variable", "function") if found[0].startswith("@") else ("variable",)
            for registry in (one for one in named(found[1]) if one.kind in kinds):
                first, last = (self._readers.line_at(path, edge) for edge in found.span())
                yield _Entry(registry, range(first, last + 1), set(WORD.findall(found[0])))

    def _named(self, path: str, word: str) -> list[StoredSymbol]:
        if _LOGGER.fullmatch(word):
            return []
        own = [one for one in self._readers.in_file(path) if one.qualified == word]
        return own or self._tree.graph.imported_as(path, word)
