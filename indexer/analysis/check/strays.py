"""Uses of a renamed name whose absence no type shows: of an extension, or of Swift's `.member`.

A library may extend any type, so today's answer is only "unknown". Here the old tree decides.
"""

from collections.abc import Iterator
from contextlib import suppress

from indexer.analysis.change.edits import Edit
from indexer.analysis.change.tree import Tree
from indexer.analysis.change.version import Version
from indexer.analysis.check.past import Past
from indexer.link.memo import TooDeepError
from indexer.link.resolver import Frame, Resolver
from indexer.link.units import Unit
from indexer.link.values import Value, options_of, symbol_of

EXTENDED = ("kotlin", "csharp", "swift")


def stray_lines(
    tree: Tree, resolver: Resolver, past: Past, version: Version, edit: Edit | None, name: str
) -> set[int]:
    """`name` is one that the change has renamed."""
    unit = resolver.project.unit(version.path)
    old_unit = past.unit(unit) if unit else None
    if not (unit and old_unit) or (edit and not (edit.old and edit.old.language)):
        return set()
    kept = {one.file for one in tree.graph.named(name) if one.family == unit.language.family}
    then = _uses(past.resolver, old_unit, (edit and edit.old) or version, name)
    linked = {code for code, _, value in then if _is_gone(value, name, kept)}
    return {
        line
        for code, line, value in _uses(resolver, unit, version, name)
        if code in linked and not any(map(symbol_of, options_of(value)))
    }


def _uses(
    resolver: Resolver, unit: Unit, version: Version, name: str
) -> Iterator[tuple[str, int, Value]]:
    """The text and the number of each line that uses the name, and what it means there."""
    facts = version.facts
    frame = Frame(unit, unit.interface.expressions + facts.body.expressions)
    for use, line in facts.body.sites():
        if use.name == name and use.kind != "import":
            with suppress(TooDeepError, RecursionError):
                value = resolver.reference(frame, use.target)
                yield version.lines[line - 1].strip(), line, value


def _is_gone(value: Value, name: str, kept: set[str]) -> bool:
    """For what a name meant, and the files that still have a definition of it."""
    symbol = symbol_of(value)
    if not symbol or symbol.unit.is_prelude or symbol.unit.path in kept:
        return False
    return symbol.name == name or name in symbol.inside  # a case or a static is of its own type
