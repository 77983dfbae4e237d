"""Calls whose method stays, while the overload with their number of arguments is gone."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress

from msgspec.structs import replace

from indexer.analysis.change.edits import Edit
from indexer.analysis.change.tree import Tree
from indexer.analysis.change.version import Version
from indexer.analysis.check.findings import Finding
from indexer.analysis.check.overrides import EMPTY_INTERFACES
from indexer.analysis.check.past import Past
from indexer.link.arguments import Arguments
from indexer.link.memo import TooDeepError
from indexer.link.resolver import Frame, Resolver
from indexer.link.units import Symbol
from indexer.link.values import Function
from indexer.store.facts import FactReader

# Here the tree shows every overload of a type that has no supertype outside it.
_LANGUAGES = ("java", "csharp")
_STATIC_GLOB = re.compile(r"import static [\w.]+\*|using static ")
_UNSEEN_OVERLOADS = re.compile(r"lombok\.|\[Optional\b")


def lost_overloads(
    tree: Tree, edits: list[Edit], resolver: Resolver, facts: FactReader, past: Callable[[], Past]
) -> Iterator[Finding]:
    names = {one[1] for edit in edits for one in _shapes(edit.old) - _shapes(edit.new)}
    left = (one.row for name in names for one in tree.graph.named(name))
    for path in sorted({call.file for call in tree.graph.calls_to(left)}):
        unit = resolver.project.unit(path)
        if unit is None or unit.language.name not in _LANGUAGES or tree.files[path].error_line:
            continue
        if _STATIC_GLOB.search(tree.read(path)):  # a bare call may mean another class's overload
            continue
        body = facts.body(path)
        frame = Frame(unit, unit.interface.expressions + body.expressions)
        for use, line in body.sites():
            if use.kind != "call" or use.name not in names or use.arguments is None:
                continue
            arguments = Arguments(resolver, frame, use.arguments)
            with suppress(TooDeepError, RecursionError):
                method = resolver.reference(frame, use.target)
                if not isinstance(method, Function):
                    continue
                is_unfit = _is_unfit(tree, resolver, method, arguments)
                if is_unfit and (gone := _once_fit(past(), method, arguments)):
                    lost = f"{gone.unit.path} no longer takes them"
                    message = f"`{use.name}` is still called with these arguments, but {lost}"
                    yield Finding(path, line, "removed", message)


def _shapes(version: Version | None) -> set[tuple[str, str, tuple[tuple[bool, bool], ...]]]:
    """Each method's type and name, and which of its parameters may be left out or repeated."""
    if not (version and version.language and version.language.name in _LANGUAGES):
        return set()
    definitions = version.facts.interface.definitions
    return {
        (
            definitions[one.parent].name,
            one.name,
            tuple((p.optional, p.variadic) for p in one.parameters),
        )
        for one in definitions
        if one.kind == "method"
    }


def _is_unfit(tree: Tree, resolver: Resolver, method: Function, arguments: Arguments) -> bool:
    if any(arguments.passed_to(one) is not None or not one.owner for one in method.options):
        return False
    if method.options[0].symbol.name in method.options[0].symbol.unit.language.builtins:
        return False  # the top type has it too
    lineages = [resolver.hierarchy.lineage(one.owner) for one in method.options if one.owner]
    paths = {part.unit.path for one in lineages for _, part in one.parts}
    outside = {name for one in lineages for name in one.outside} - EMPTY_INTERFACES
    if outside or any(one.is_dynamic or one.is_partial for one in lineages):
        return False
    return all(
        path in tree.files
        and not tree.files[path].error_line
        and not _UNSEEN_OVERLOADS.search(tree.read(path))
        for path in paths
    )


def _once_fit(past: Past, method: Function, arguments: Arguments) -> Symbol | None:
    for option in method.options:
        holder = option.symbol.parent
        for old in past.overloads(holder, option.symbol.name) if holder else ():
            if arguments.passed_to(replace(option, symbol=old)) is not None:
                return old
    return None
