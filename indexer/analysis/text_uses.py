"""The lines that name a definition where no call is linked: in templates, settings and strings."""

import re
from collections.abc import Callable, Collection, Iterator
from enum import IntEnum
from functools import cache
from typing import NamedTuple

from indexer.analysis.areas import is_illustration, is_migration
from indexer.analysis.inheritance import Inheritance
from indexer.analysis.spelling import module_segments, name_segments, owner_name
from indexer.analysis.text_spellings import (
    Spelling,
    Spellings,
    has_inline_template,
    is_distinctive,
    is_name,
    stem_of,
)
from indexer.extract.hosts import host_of, template_names
from indexer.kinds import FUNCTION_KINDS, TYPE_KINDS, Flag
from indexer.languages.registry import language_of
from indexer.store.graph import Graph, StoredSymbol
from indexer.store.lookups import code_with_stem, hosts_naming

_KINDS = {"function", "method", "property", "class", "interface", "struct", "enum"}
# What a template calls the object of the code behind it.
_OWN_OBJECT = ("this", "Model")
_MAX_NAMESAKES = 12


class Fit(IntEnum):
    """Why a spelling may mean a definition. Of namesakes, those with the best fit are meant."""

    NONE = 0
    NAME = 1
    RECEIVER = 2  # which is named after the definition's type
    INHERITED = 3  # by the code behind the template
    BEHIND = 4  # the definition is in the code behind the template
    QUALIFIED = 5  # each further qualifier that agrees adds one


class _Target(NamedTuple):
    owner: str  # the name of its type, if it is a member
    place: list[str]  # the segments of its namespace and its module


class TextUseFinder:
    def __init__(self, graph: Graph, read: Callable[[str], str]) -> None:
        self._graph = graph
        self._has_template = cache(lambda path: has_inline_template(read(path)))
        self._inheritance = Inheritance(graph)
        self._spellings = Spellings(read)
        self._namesakes = cache(lambda name: list(filter(self._can_be_named, graph.named(name))))
        self._behind = cache(lambda path: code_with_stem(graph, stem_of(path)))
        self._target = cache(self._as_target)
        self._heirs = cache(self._files_of_heirs)
        self._best_fit = cache(self._best_among_namesakes)

    def places(self, symbol: StoredSymbol, *, with_strings: bool) -> list[tuple[str, int]]:
        """Paths and lines. The strings of parsed code cost a reading of each file with the name."""
        if not self._can_be_named(symbol) or self._is_inside_function(symbol):
            return []
        found = {
            (path, line)
            for path, name in self._candidates(symbol, with_strings)
            if path == symbol.file or not is_migration(path)
            if is_illustration(symbol.file) or not is_illustration(path)
            for line in self._lines(symbol, path, name)
        }
        return sorted(found, key=lambda place: (not host_of(place[0]), place))

    def _can_be_named(self, symbol: StoredSymbol) -> bool:
        is_hidden = symbol.flags & Flag.LOCAL or symbol.is_prototype
        return symbol.kind in _KINDS and is_name(symbol.name) and not is_hidden

    def _is_inside_function(self, symbol: StoredSymbol) -> bool:
        """As the method of an object literal may be."""
        while symbol.kind != "file" and (parents := self._graph.symbols([symbol.parent])):
            if (symbol := parents[0]).kind in FUNCTION_KINDS:
                return True
        return False

    def _is_rare(self, name: str) -> bool:
        """Whether a string or a setting that is just this name may well mean its definition."""
        return is_distinctive(name) and len(self._namesakes(name)) <= _MAX_NAMESAKES

    def _candidates(self, symbol: StoredSymbol, with_strings: bool) -> Iterator[tuple[str, str]]:
        for name in template_names(symbol.name, symbol.family) if symbol.role != "test" else ():
            yield from ((path, name) for path in hosts_naming(self._graph, name, symbol.family))
        if symbol.family == "javascript" and self._has_template(symbol.file):
            yield symbol.file, symbol.name
        if with_strings:
            paths = {symbol.file, *(self._code_naming(symbol) if symbol.role != "test" else ())}
            yield from ((path, symbol.name) for path in paths if not host_of(path))

    def _code_naming(self, symbol: StoredSymbol) -> Iterator[str]:
        from indexer.store.relevance import code_with_word

        owner, place = self._target(symbol)
        qualifiers = [""] if self._is_rare(symbol.name) else [owner] if owner else place[-2:]
        for qualifier in qualifiers:
            yield from code_with_word(self._graph, f"{qualifier} {symbol.name}")

    def _lines(self, symbol: StoredSymbol, path: str, name: str) -> Iterator[int]:
        is_linked = symbol.family == "ruby" and language_of(path, "") == "erb"
        for one in self._spellings.of(path, name, symbol.family):
            if one.is_code and is_linked:
                continue
            if name != symbol.name and not (one.is_code and one.qualifiers):
                continue
            is_telling = is_distinctive(name) if one.is_code else self._is_rare(name)
            is_telling = is_telling or (one.is_called and "/templatetags/" in f"/{symbol.file}")
            enough = Fit.NAME if is_telling else Fit.RECEIVER
            unplaced = one._replace(line=0)
            fit = self._fit(symbol, path, unplaced)
            is_best = fit >= enough and fit >= self._best_fit(symbol.name, path, unplaced)
            if is_best and not self._is_self_reference(symbol.name, path, one.line):
                yield one.line

    def _is_self_reference(self, name: str, path: str, line: int) -> bool:
        """Code that has its own name in a string logs or registers it."""
        here = (one for one in self._namesakes(name) if one.file == path)
        return any(one.start_line <= line <= one.end_line for one in here)

    def _best_among_namesakes(self, name: str, path: str, spelling: Spelling) -> int:
        rivals = (one for one in self._namesakes(name) if one.role != "test" or one.file == path)
        return max((self._fit(one, path, spelling) for one in rivals), default=Fit.NONE)

    def _fit(self, symbol: StoredSymbol, path: str, spelling: Spelling) -> int:
        owner, place = self._target(symbol)
        last = spelling.qualifiers[-1] if spelling.qualifiers else None
        if last and (last == owner if owner else last in place):
            return Fit.QUALIFIED + sum(name in place for name in spelling.qualifiers)
        is_member = bool(owner) and symbol.kind not in TYPE_KINDS
        is_own = last is None or last in _OWN_OBJECT
        if is_own and (behind := self._code_behind(path, spelling)):
            if symbol.file in behind:
                return Fit.BEHIND
            if is_member and spelling.is_code:
                return Fit.NONE if self._heirs(symbol).isdisjoint(behind) else Fit.INHERITED
        if not spelling.is_code:
            return Fit.NAME if last is None or is_member else Fit.NONE
        if last is None:  # Rails mixes its helpers into a template
            is_free = not is_member or symbol.family == "ruby"
            return Fit.NAME if is_free or spelling.is_called else Fit.NONE
        if not is_member:
            return Fit.NAME if spelling.is_called or symbol.kind in TYPE_KINDS else Fit.NONE
        return Fit.RECEIVER if _last_word(last) == _last_word(owner) != "" else Fit.NAME

    def _code_behind(self, path: str, spelling: Spelling) -> Collection[str]:
        """The files that a template belongs to. An inline one lies in its own."""
        if host_of(path):
            return self._behind(path)
        return [path] if spelling.is_code else []

    def _as_target(self, symbol: StoredSymbol) -> _Target:
        owner = owner_name(symbol)
        namespaces = self._graph.namespaces(symbol.row)
        place = [segment for one in namespaces for segment in name_segments(one)]
        return _Target(owner, place + module_segments(symbol.file))

    def _files_of_heirs(self, member: StoredSymbol) -> set[str]:
        heirs = self._inheritance.subtypes(self._inheritance.owner(member))
        return {one.file for one in self._graph.symbols(heirs)}


def _last_word(name: str) -> str:
    return "".join(re.findall(r"[A-Z]?[a-z\d]+", name)[-1:]).lower()
