"""Reads of variables and types are no edges, so they are found by their spelling."""

import posixpath
import re
from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator
from functools import cache
from itertools import accumulate
from typing import NamedTuple

from indexer.analysis.change.tree import Tree
from indexer.analysis.change.version import WORD, name_pattern, whole_name
from indexer.analysis.lookup import innermost_by_line
from indexer.kinds import Flag
from indexer.model import Outline
from indexer.store.changes import Import, imports_into
from indexer.store.graph import StoredSymbol

DATA_KINDS = ("variable", "field", "type")
# Here a file sees another only by importing it, which the index records.
_BY_IMPORT = ("python", "javascript", "proto")
_COMMENT = re.compile(r"\s*(?://|# (?!.*\{|define|if|elif))")  # a string may have code in braces
_SETTINGS = {
    "settings": re.compile(r"""settings(?:\.|, ["'])([A-Z]\w*)"""),
    "config": re.compile(r"""config(?:\[|\.get\()["']([A-Z]\w*)"""),
}
_WHOLE_MODULE = re.compile(r"^\s*(?:import \* as|const|let|var) ([\w$]+)")


class Name(NamedTuple):
    word: str
    path: str  # of the file that has or had it
    family: str | None
    owner: str = ""  # the type that it is a member of
    is_private: bool = False


def name_of(symbol: StoredSymbol | Outline, path: str, family: str | None) -> Name:
    owner = symbol.qualified.partition("(")[0].rpartition(".")[0].rpartition(".")[2]
    is_private = bool(symbol.flags & (Flag.PRIVATE | Flag.LOCAL))
    is_unexported = family == "go" and not symbol.name[:1].isupper()
    return Name(symbol.name, path, family, owner, is_private or is_unexported)


def stored_name(symbol: StoredSymbol) -> Name:
    return name_of(symbol, symbol.file, symbol.family)


class Readers:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self.in_file = cache(tree.graph.in_file)
        self.mentioning = cache(self._mentioning)
        self.lines = cache(lambda path: tree.read(path).split("\n"))
        self.line_starts = cache(self._find_line_starts)
        self._owners = cache(lambda path: innermost_by_line(self.in_file(path)))

    def _mentioning(self, path: str, word: str) -> list[StoredSymbol]:
        """Of one file's symbols, those whose own text has the word."""
        text = self._tree.without_sigils(path)
        if word not in text:
            return []
        numbers = (self.line_at(path, one.start()) for one in whole_name(word).finditer(text))
        in_code = (n for n in dict.fromkeys(numbers) if not _COMMENT.match(self.lines(path)[n - 1]))
        return list(dict.fromkeys(filter(None, (self.owner(path, line) for line in in_code))))

    def _find_line_starts(self, path: str) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self.lines(path))]

    def line_at(self, path: str, position: int) -> int:
        return bisect_right(self.line_starts(path), position)

    def owner(self, path: str, line: int) -> StoredSymbol | None:
        return self._owners(path).get(line)

    def head(self, symbol: StoredSymbol) -> str:
        """The lines with a definition's decorators or attributes, and its name."""
        lines = self.lines(symbol.file)
        start = symbol.start_line - 1
        marks = ("#[", "/**", "*") if symbol.family == "php" else ("#[", "@", "[")
        while start and lines[start - 1].lstrip().startswith(marks):
            start -= 1
        return "\n".join(lines[start : symbol.line])

    def among(self, paths: Iterable[str], word: str) -> Iterator[StoredSymbol]:
        for path in sorted(paths):
            found = self.mentioning(path, word)
            # At the top level, a mention beside others is most likely the import.
            yield from [one for one in found if one.kind != "file"] or found

    def near(self, name: Name) -> Iterator[StoredSymbol]:
        yield from self.among(self.near_files(name), name.word)
        yield from self._by_other_names(name)

    def _by_other_names(self, name: Name) -> Iterator[StoredSymbol]:
        for path, word in self.other_names(name):
            yield from self.among([path], word)

    def other_names(self, name: Name) -> Iterator[tuple[str, str]]:
        """Each file that imports it under another name, and that name."""
        rows = [one.row for one in self.in_file(name.path) if one.qualified == name.word]
        for one in imports_into(self._tree.graph, rows[0]) if rows else ():
            if (word := self.local_name(one)) != name.word:
                yield one.file, word

    def local_name(self, imported: Import) -> str:
        line = self.lines(imported.file)[imported.line - 1]
        renamed = re.search(rf"{name_pattern(imported.name)}(?: as |: ?(?!:))([\w$]+)", line)
        renamed = renamed or _WHOLE_MODULE.search(line)
        return renamed[1] if renamed and renamed[1] != "_" else imported.name

    def near_files(self, name: Name) -> set[str]:
        """The name's file, those that import it, and its package."""
        paths = set[str]()
        if name.path in self._tree.files:
            importers = self._tree.importers(name.path)
            paths = {name.path, *(path for path in importers if not self._has_own(path, name))}
        if name.family not in _BY_IMPORT:
            paths.update(self._tree.package(name.family, posixpath.dirname(name.path)))
        return paths

    def _has_own(self, path: str, name: Name) -> bool:
        """Whether the word means only a top-level definition of that file."""
        if name.family not in _BY_IMPORT or not name.is_private or name.owner:
            return False
        is_defined = any(one.qualified == name.word for one in self.in_file(path))
        return is_defined and f".{name.word}" not in self._tree.read(path)

    def anywhere(self, names: Collection[Name]) -> dict[Name, list[StoredSymbol]]:
        """Near, and wherever else a name is visible. That takes a pass over the whole tree."""
        paths = {name: self.near_files(name) for name in names}
        shared = [name for name in names if name.family not in _BY_IMPORT and not name.is_private]
        for family in {name.family for name in shared}:
            wanted = {name: self._qualifiers(name) for name in shared if name.family == family}
            words = {word for name, others in wanted.items() for word in (name.word, *others)}
            for path, held in self._tree.holding(words, self._tree.of_family(family)):
                for name, others in wanted.items():
                    if name.word in held and (not others or others & held):
                        paths[name].add(path)
        for name, path in self._reading_settings(names):
            paths[name].add(path)
        return {
            name: [*self.among(paths[name], name.word), *self._by_other_names(name)]
            for name in names
        }

    def _reading_settings(self, names: Collection[Name]) -> Iterator[tuple[Name, str]]:
        """Django and Flask offer them through an object, with no import of their file."""
        constants = [one for one in names if one.family == "python" and one.word.isupper()]
        for holder, reading in _SETTINGS.items():
            own = [one for one in constants if "settings" in one.path or holder in one.path]
            for path in self._tree.of_family("python") if own else ():
                read = set(reading.findall(self._tree.read(path)))
                yield from ((one, path) for one in own if one.word in read)

    def _qualifiers(self, name: Name) -> set[str]:
        """The words of which a file that means this name, and no namesake, has at least one."""
        if name.owner:
            return {name.owner}
        namesakes = self._tree.graph.named(name.word)
        if all(one.file == name.path or one.family != name.family for one in namesakes):
            return set()
        return set(WORD.findall(posixpath.splitext(name.path)[0])[-2:])
