"""The calls of a definition's name that were taken for a library's.

The tree's own code reads as a library's when a build or a search path, which no manifest shows,
leads to it. So before a definition is said to have no callers, these calls are named.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from typing import NamedTuple

from indexer.analysis.spelling import module_segments, name_segments, owner_prefix
from indexer.analysis.text_spellings import is_distinctive, is_name
from indexer.facts import Expression, Op, Use
from indexer.kinds import FUNCTION_KINDS, TYPE_KINDS, Flag
from indexer.store.cache import Cache, StaleCacheError
from indexer.store.graph import Graph, StoredSymbol
from indexer.store.unlinked import File, files_with_words, importing, linked_lines

_MAX_FILES = 200
# The other families whose code calls a family's functions by their own names.
_FOREIGN_CALLERS = {"c": ("go", "python", "swift"), "go": ("c",), "rust": ("c",)}
_NAMING = (Op.NAME, Op.MEMBER, Op.MODULE, Op.NAMESPACE)
_PASSING_ON = (Op.CALL, Op.TYPE, Op.STATIC, Op.UNION, Op.FIRST_KNOWN)


class _Sought(NamedTuple):
    name: str
    holders: list[str]  # the name of its type, or else those of its module and namespace
    is_member: bool

    @property
    def stands_alone(self) -> bool:
        """Whether the name is evidence enough."""
        return is_distinctive(self.name) and not self.is_member


def unlinked_uses(
    root: str, graph: Graph, read: Callable[[str], str], symbol: StoredSymbol
) -> list[tuple[str, int]]:
    """Paths and lines."""
    is_callable = symbol.kind in FUNCTION_KINDS | TYPE_KINDS and is_name(symbol.name)
    if not is_callable or symbol.flags & Flag.LOCAL:
        return []
    owner = [one for one in name_segments(owner_prefix(symbol))[-1:] if one]
    places = [*map(name_segments, graph.namespaces(symbol.row)), module_segments(symbol.file)]
    sought = _Sought(symbol.name, owner or [one[-1] for one in places if one], bool(owner))
    defined = {(one.file, one.line) for one in graph.named(symbol.name)}
    suspects, rows, foreign = set[tuple[str, int]](), {}, set[str]()
    for path, family, row in _files_naming(graph, read, sought, symbol.family or ""):
        linked = linked_lines(graph, path, symbol.name, with_possible=family == symbol.family)
        lines = enumerate(read(path).split("\n"), 1)
        found = {(path, n) for n, line in lines if symbol.name in line and n not in linked}
        if found := found - defined:
            suspects |= found
            rows[path] = row
            if family != symbol.family:
                foreign.add(path)
    return sorted(suspects.intersection(_uses(root, rows, sought, foreign))) if rows else []


def _files_naming(
    graph: Graph, read: Callable[[str], str], sought: _Sought, family: str
) -> set[File]:
    families = [family, *(_FOREIGN_CALLERS.get(family, ()) if sought.stands_alone else ())]
    with_words = {
        file
        for hint in ([sought.name] if sought.stands_alone else sought.holders)
        for file in files_with_words(graph, hint, sought.name, families)[:_MAX_FILES]
        if hint in read(file[0])
    }
    return with_words.union(importing(graph, [sought.name, *sought.holders], family)[:_MAX_FILES])


def _uses(
    root: str, rows: dict[str, int], sought: _Sought, foreign: set[str]
) -> Iterator[tuple[str, int]]:
    """The facts tell a call from a comment."""
    from indexer.store.facts import FactReader  # slow to import

    with closing(FactReader(Cache(root).facts_path, {}, rows)) as facts:
        for path in rows:
            with suppress(StaleCacheError):  # another command has just read the file anew
                body = facts.body(path)
                pool = facts.interface(path).expressions + body.expressions
                for use, line in body.sites():
                    is_named = use.name == sought.name and use.kind != "reference"
                    if is_named and (path in foreign or _may_mean(use, pool, sought)):
                        yield path, line


def _may_mean(use: Use, pool: list[Expression], sought: _Sought) -> bool:
    op, name, _, operands = pool[use.target]
    if op not in _NAMING or name != sought.name:
        return False
    if op != Op.MEMBER or (use.kind == "import" and sought.stands_alone):
        return not sought.is_member
    op, name, _, operands = pool[operands[0]]
    while op in _PASSING_ON and operands:
        op, name, _, operands = pool[operands[0]]
    return op in _NAMING and not set(re.findall(r"\w+", name)).isdisjoint(sought.holders)
