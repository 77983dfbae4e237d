"""Overrides that are left behind when the method that they override goes."""

import re
from collections.abc import Iterator

from indexer.analysis.change.edits import Edit
from indexer.analysis.change.tree import Tree
from indexer.analysis.change.version import WORD, Version, whole_name
from indexer.analysis.check.findings import Finding
from indexer.analysis.check.meanings import (
    is_universal,
    live_symbol,
)
from indexer.analysis.check.supertypes import EMPTY_INTERFACES
from indexer.analysis.inheritance import Inheritance
from indexer.analysis.signatures import parameter_types
from indexer.kinds import Flag
from indexer.languages import registry
from indexer.link.resolver import Resolver
from indexer.model import Outline
from indexer.store.graph import StoredSymbol

_STRING = re.compile(r""" "[^"]*" | '[^']*' """, re.VERBOSE)


def orphans(tree: Tree, edits: list[Edit], resolver: Resolver) -> Iterator[Finding]:
    """One that says `override` no longer compiles. Any other shows only after a plain rename."""
    for edit, old, new in tree.rewritten(edits):
        before, after = _methods(old), _methods(new)
        for owner, name in sorted(before.keys() - after.keys()):
            method = before[owner, name]
            may_be_unseen = tree.files[edit.path].error_line and whole_name(name).search(new.text)
            if method.flags & Flag.DIRECT or may_be_unseen or _says_override(old, method):
                continue
            left = list(_overrides(tree, edit.path, owner, method))
            added = (after[one] for one in after.keys() - before.keys() if one[0] == owner)
            alike = [one.name for one in added if left and _code(new, one) == _code(old, method)]
            successor = next((one for one in sorted(alike) if _is_followed(edits, name, one)), "")
            for heir, override in left:
                version = tree.version(override.file)
                outlines = (o for o in version.facts.outlines if o.qualified == override.qualified)
                is_marked = _says_override(version, next(outlines, None))
                # A Java record's accessor may say so with nothing to override.
                is_marked &= f"record {heir.name}" not in version.text
                if (is_marked or successor) and _is_alone(resolver, override, successor):
                    message = f"`{name}` is still overridden, but {old.path} no longer has it"
                    message += f"; renamed to `{successor}`?" if successor else ""
                    yield Finding(override.file, override.line, "removed", message)


def _methods(version: Version) -> dict[tuple[str, str], Outline]:
    """By their type and name."""
    definitions = version.facts.interface.definitions
    symbols = (one for one in definitions if not one.flags & Flag.HIDDEN)
    owners = {one.slot: definitions[one.parent].qualified for one in symbols}
    methods = (one for one in version.facts.outlines if one.kind == "method")
    return {(owners[one.slot], one.name): one for one in methods}


def _says_override(version: Version, method: Outline | None) -> bool:
    modifiers = _STRING.sub("", version.modifiers(method.slot)) if method else ""
    if method and version.language and version.language.name == "cpp":
        modifiers = method.signature.rpartition(")")[2].replace("final", "override")
    return "override" in WORD.findall(modifiers.lower())


def _is_followed(edits: list[Edit], name: str, successor: str) -> bool:
    """Stubs are all alike, so a rename must show on one line more than the definition's."""
    word, renamed = whole_name(successor), 0
    for edit in edits:
        if edit.old and successor in edit.new_text:
            lines = (
                word.sub(lambda _: name, one)
                for one in edit.new_text.split("\n")
                if word.search(one)
            )
            renamed += sum(one in edit.old.lines for one in lines)
    return renamed > 1


def _code(version: Version, method: Outline) -> list[str]:
    tokens = version.tokens_between(method.start_line, method.end_line)
    return [one.text for one in tokens if one.text != method.name]


def _overrides(
    tree: Tree, path: str, owner: str, gone: Outline
) -> Iterator[tuple[StoredSymbol, StoredSymbol]]:
    """Each subtype that has such a method, with that method."""
    graph, language = tree.graph, tree.files[path].language
    named = [one for one in graph.named(gone.name) if one.kind == "method"]
    if language and registry.load(language).overloads:
        named = [
            one
            for one in named
            if tree.files[one.file].language == language
            and parameter_types(one) == parameter_types(one._replace(signature=gone.signature))
        ]
    types = (one.row for one in graph.in_file(path) if one.qualified == owner) if named else ()
    for method in (one for row in types for one in Inheritance(graph).below(row, named)):
        if method.role in ("source", "test"):
            yield graph.symbols([method.parent])[0], method


def _is_alone(resolver: Resolver, override: StoredSymbol, successor: str) -> bool:
    """Whether no supertype can have the method, and the type has not followed the rename."""
    own, name = live_symbol(resolver, override), override.name
    holder = own.parent if own else None
    if not holder or successor in holder.inside or is_universal(resolver, holder.unit, name):
        return False
    lineage = resolver.hierarchy.lineage(holder)
    is_open = lineage.is_dynamic or not EMPTY_INTERFACES.issuperset(lineage.outside)
    above = (one.symbol for one in lineage.types[1:])
    return not (is_open or any(resolver.members.has(one, name) for one in above))
