"""Overrides that are left behind when the method that they override goes."""

from collections.abc import Iterator

from indexer.analysis.change.edits import Edit
from indexer.analysis.change.tree import Tree
from indexer.analysis.change.version import WORD, Version
from indexer.analysis.check.findings import Finding
from indexer.analysis.check.overrides import EMPTY_INTERFACES
from indexer.analysis.inheritance import Inheritance
from indexer.kinds import Flag
from indexer.link.resolver import Resolver
from indexer.model import Outline
from indexer.store.graph import StoredSymbol


def orphans(tree: Tree, edits: list[Edit], resolver: Resolver) -> Iterator[Finding]:
    """One that says `override` no longer compiles. Any other shows only after a plain rename."""
    for edit in edits:
        old, new = edit.old, edit.new
        if not (old and old.language and new and new.language) or tree.files[edit.path].error_line:
            continue
        before, after = _methods(old), _methods(new)
        for key in sorted(before.keys() - after.keys()):
            (owner, name), method = key, before[key]
            if method.flags & Flag.DIRECT or _says_override(old, method):
                continue
            added = (after[one] for one in after.keys() - before.keys() if one[0] == owner)
            renamed = [one.name for one in added if _code(new, one) == _code(old, method)]
            successor = renamed[0] if len(renamed) == 1 else ""
            for heir, override in _overrides(tree, edit.path, owner, name):
                version = tree.version(override.file)
                is_marked = _says_override(version, _methods(version).get((heir.qualified, name)))
                if (is_marked or successor) and _is_alone(resolver, heir, name, successor):
                    message = f"`{name}` is still overridden, but {old.path} no longer has it"
                    message += f"; renamed to `{successor}`?" if successor else ""
                    yield Finding(override.file, override.line, "removed", message)


def _methods(version: Version) -> dict[tuple[str, str], Outline]:
    """By their type and name."""
    definitions = version.facts.interface.definitions
    owners = {one.slot: definitions[one.parent].qualified for one in definitions if one.slot}
    methods = (one for one in version.facts.outlines if one.kind == "method")
    return {(owners[one.slot], one.name): one for one in methods}


def _says_override(version: Version, method: Outline | None) -> bool:
    return method is not None and "override" in WORD.findall(version.modifiers(method.slot).lower())


def _code(version: Version, method: Outline) -> list[str]:
    tokens = version.tokens_between(method.start_line, method.end_line)
    return [one.text for one in tokens if one.text != method.name]


def _overrides(
    tree: Tree, path: str, owner: str, name: str
) -> Iterator[tuple[StoredSymbol, StoredSymbol]]:
    """Each subtype that has a method of the name, with that method."""
    graph = tree.graph
    named = [one for one in graph.named(name) if one.kind == "method"]
    types = (one.row for one in graph.in_file(path) if one.qualified == owner) if named else ()
    below = {row for one in types for row in Inheritance(graph).subtypes(one)}
    for method in named:
        if method.parent in below and method.role in ("source", "test"):
            yield graph.symbols([method.parent])[0], method


def _is_alone(resolver: Resolver, heir: StoredSymbol, name: str, successor: str) -> bool:
    """Whether no supertype can have the method, and the type has not followed the rename."""
    unit = resolver.project.unit(heir.file)
    for symbol in unit.named(heir.name) if unit else ():
        if symbol.id == heir.row and successor not in symbol.inside:
            lineage = resolver.hierarchy.lineage(symbol)
            above = [one.symbol for one in lineage.types[1:]]
            outside = {base for one in above for base in resolver.hierarchy.lineage(one).outside}
            # A library's method is seldom renamed, but an override of it may well be dropped.
            trusted = EMPTY_INTERFACES | (outside if successor else set())
            is_open = lineage.is_dynamic or not trusted.issuperset(lineage.outside)
            return not (is_open or any(resolver.members.has(one, name) for one in above))
    return False
