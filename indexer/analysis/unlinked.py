"""The calls of a definition's name that were taken for a library's.

The tree's own code reads as a library's when a build or a search path, which no manifest shows,
leads to it. So before a definition is said to have no callers, these calls are named.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from typing import NamedTuple

from indexer.analysis.spelling import module_segments, name_segments, owner_name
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
    family: str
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
    owner = owner_name(symbol)
    places = [*map(name_segments, graph.namespaces(symbol.row)), module_segments(symbol.file)]
    holders = [owner] if owner else [one[-1] for one in places if one]
    sought = _Sought(symbol.name, symbol.family or "", holders, bool(owner))
    defined = {(one.file, one.line) for one in graph.named(symbol.name)}
    suspects: dict[File, set[int]] = {}
    for file in _files_naming(graph, read, sought):
        linked = linked_lines(
            graph, file.path, sought.name, with_possible=file.family == sought.family
        )
        lines = enumerate(read(file.path).split("\n"), 1)
        naming = {n for n, line in lines if sought.name in line and (file.path, n) not in defined}
        if unlinked := naming - linked:
            suspects[file] = unlinked
    return sorted(set(_uses(root, suspects, sought))) if suspects else []


def _files_naming(graph: Graph, read: Callable[[str], str], sought: _Sought) -> set[File]:
    family = sought.family
    families = [family, *(_FOREIGN_CALLERS.get(family, ()) if sought.stands_alone else ())]
    with_words = {
        file
        for hint in ([sought.name] if sought.stands_alone else sought.holders)
        for file in files_with_words(graph, hint, sought.name, families)[:_MAX_FILES]
        if hint in read(file.path)
    }
    return with_words.union(importing(graph, [sought.name, *sought.holders], family)[:_MAX_FILES])


def _uses(root: str, suspects: dict[File, set[int]], sought: _Sought) -> Iterator[tuple[str, int]]:
    """Those of the lines that use the name. The facts tell a call from a comment."""
    from indexer.store.facts import FactReader  # slow to import

    rows = {file.path: file.facts for file in suspects}
    with closing(FactReader(Cache(root).facts_path, {}, rows)) as facts:
        for (path, family, _), lines in suspects.items():
            with suppress(StaleCacheError):  # another command has just read the file anew
                body = facts.body(path)
                pool = facts.interface(path).expressions + body.expressions
                for use, line in body.sites():
                    is_named = line in lines and use.name == sought.name and use.kind != "reference"
                    if is_named and (family != sought.family or _may_mean(use, pool, sought)):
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
