"""The overrides and implementations that a change of a method leaves behind."""

import re
from collections.abc import Iterator
from posixpath import basename, dirname

from indexer.analysis.change.edits import Edit
from indexer.analysis.change.tree import Tree
from indexer.analysis.change.version import WORD, Version
from indexer.analysis.check.findings import Finding
from indexer.analysis.check.meanings import live_symbol
from indexer.analysis.check.removals import still_used
from indexer.analysis.check.supertypes import EMPTY_INTERFACES
from indexer.analysis.inheritance import OVERLOADING_FAMILIES, Inheritance
from indexer.analysis.spelling import owner_prefix
from indexer.facts import Definition
from indexer.kinds import Flag
from indexer.link.resolver import Resolver
from indexer.link.units import Symbol
from indexer.link.values import Instance
from indexer.store.graph import StoredSymbol

_EXACT = ("go", "rust", *OVERLOADING_FAMILIES)
# So few methods of an interface may be those of an unrelated type.
_TELLING_METHODS = 3


def unfit_heirs(tree: Tree, edits: list[Edit], resolver: Resolver) -> Iterator[Finding]:
    for edit, old, new in tree.rewritten(edits):
        family = tree.files[edit.path].family
        before, after = _methods(old), _methods(new)
        stored = {one.qualified: one for one in tree.graph.in_file(edit.path)}
        for key, (then, *others) in before.items():
            now = after.get(key, [])
            if len(now) == 1 and not others and _shape(then, family) != _shape(now[0], family):
                if method := stored.get(now[0].qualified):
                    yield from _with_old_parameters(tree, resolver, method, then, now[0])
            elif not now and family == "go" and (interface := stored.get(key[0])):
                added = [name for owner, name in after.keys() - before.keys() if owner == key[0]]
                yield from _with_old_name(tree, interface, then.name, added)
            elif not now and family == "rust" and (trait := stored.get(key[0])):
                message = still_used(edit, then.name, "implemented")
                for one in _implementations(tree, resolver, trait, then.name):
                    yield Finding(one.file, one.line, "removed", message)


def _methods(version: Version) -> dict[tuple[str, str], list[Definition]]:
    """By their type and name."""
    definitions = version.facts.interface.definitions
    found: dict[tuple[str, str], list[Definition]] = {}
    for one in definitions:
        if one.kind == "method" and not one.flags & (Flag.DIRECT | Flag.LOCAL):
            found.setdefault((definitions[one.parent].qualified, one.name), []).append(one)
    return found


def _counts(method: Definition) -> tuple[int, float]:
    """The fewest and the most arguments that it takes."""
    fewest = sum(not (one.optional or one.variadic) for one in method.parameters)
    is_open = any(one.variadic for one in method.parameters)
    return fewest, float("inf") if is_open else len(method.parameters)


def _shape(method: Definition, family: str | None) -> object:
    has_labels = family == "swift" and method.name.isidentifier()  # an operator has none
    return [one.name for one in method.parameters] if has_labels else _counts(method)


def _can_stand_for(heir: Definition, base: Definition, language: str, family: str | None) -> bool:
    (fewest, most), (base_fewest, base_most) = _counts(heir), _counts(base)
    if family == "swift":  # its labels are part of its name
        return _shape(heir, family) == _shape(base, family)
    if family in _EXACT:
        return len(heir.parameters) == len(base.parameters)
    if family == "php":
        return fewest <= base_fewest and most >= len(base.parameters)
    if family == "javascript":  # a function may ignore its last arguments
        return language == "javascript" or fewest <= base_most
    return fewest <= base_most and most >= base_fewest


def _with_old_parameters(
    tree: Tree, resolver: Resolver, method: StoredSymbol, then: Definition, now: Definition
) -> Iterator[Finding]:
    inheritance = Inheritance(tree.graph)
    heirs = inheritance.overrides(method._replace(signature=""))
    for heir in (one for one in heirs if one.role in ("source", "test")):
        own = live_symbol(resolver, heir)
        if not own or sum(one.parent is own.parent for one in own.unit.named(own.name)) > 1:
            continue
        written = own.unit.language.name, heir.family
        fitted, fits = (_can_stand_for(own.definition, one, *written) for one in (then, now))
        if fitted and not fits and _is_bound_to(tree, resolver, own, heir, method):
            message = f"`{heir.name}` still has the old parameters of {method.id}"
            yield Finding(heir.file, heir.line, "arguments", message)


def _is_bound_to(
    tree: Tree, resolver: Resolver, own: Symbol, heir: StoredSymbol, method: StoredSymbol
) -> bool:
    """Whether it has to fit the method, and has no other supertype's to override instead."""
    if heir.family == "go":
        return _is_meant_for(tree, heir, tree.graph.symbols([method.parent])[0])
    if heir.family not in OVERLOADING_FAMILIES:
        return True
    # There it is just another overload, unless it says that it overrides.
    if not own.parent or _may_override_library(resolver, own.parent, own.name):
        return False
    others = [one for one in Inheritance(tree.graph).overridden(heir) if one.row != method.row]
    if any(one.parent != method.parent and not _is_below(tree, one, method) for one in others):
        return False
    is_anonymous = heir.family == "jvm" and not own.parent.name
    if method.flags & Flag.DECLARATION and (is_anonymous or heir.family in ("csharp", "swift")):
        # An interface is filled without that word.
        (holder,) = tree.graph.symbols([method.parent])
        if holder.kind == "interface":
            return not _has_other_filling(tree, heir, method)
    heading = " ".join(tree.read(heir.file).split("\n")[heir.start_line - 1 : heir.line])
    return "override" in WORD.findall(heading.lower())


def _has_other_filling(tree: Tree, heir: StoredSymbol, method: StoredSymbol) -> bool:
    """As an extension, another part of the type or a base class may give one."""
    inheritance = Inheritance(tree.graph)
    lineage = set(inheritance.lineage(inheritance.owner(heir)))
    others = (one for one in tree.graph.named(heir.name) if one.row not in (heir.row, method.row))
    return any(
        inheritance.owner(one) in lineage or owner_prefix(one) == owner_prefix(heir)
        for one in others
    )


def _may_override_library(resolver: Resolver, holder: Symbol, name: str) -> bool:
    lineage = resolver.hierarchy.lineage(holder)
    standard = (one.symbol for one in lineage.types if one.symbol.unit.is_prelude)
    return not EMPTY_INTERFACES.issuperset(lineage.outside) or any(
        name in o.inside for o in standard
    )


def _is_below(tree: Tree, one: StoredSymbol, method: StoredSymbol) -> bool:
    return method.parent in Inheritance(tree.graph).supertypes(one.parent)


def _is_meant_for(tree: Tree, method: StoredSymbol, interface: StoredSymbol) -> bool:
    """Whether the Go type that has this method, and all of an interface's, means to have it."""
    receiver = re.escape(owner_prefix(method).rstrip("."))
    home = dirname(interface.file)
    package = "" if home == dirname(method.file) else f"{basename(home)}."
    assertion = rf"\b_ +{re.escape(package + interface.name)} *= *[(&*]*(?:new\()?{receiver}\b"
    is_large = len(tree.graph.children(interface.row)) >= _TELLING_METHODS
    return is_large or bool(re.search(assertion, tree.read(method.file)))


def _implementations(
    tree: Tree, resolver: Resolver, trait: StoredSymbol, name: str
) -> Iterator[StoredSymbol]:
    """The methods of this name in Rust's `impl` blocks of a trait."""
    lines = tree.read(trait.file).split("\n")[trait.line - 1 : trait.end_line]
    has_macro = any(re.match(r" {,4}\w+!", line) for line in lines)  # it may declare the method
    for method in tree.graph.named(name) if trait.kind == "trait" and not has_macro else ():
        own = live_symbol(resolver, method)
        if own and (block := own.parent) and block.kind == "extension":
            bases = resolver.hierarchy.bases(block)
            if any(isinstance(one, Instance) and one.symbol.id == trait.row for one in bases):
                yield method


def _with_old_name(
    tree: Tree, interface: StoredSymbol, name: str, added: list[str]
) -> Iterator[Finding]:
    """The Go types that had an interface until one of its methods was renamed."""
    if interface.kind != "interface" or len(added) != 1:
        return
    inheritance = Inheritance(tree.graph)
    wanted = inheritance.method_names(interface.row) - {added[0]}
    for method in tree.graph.named(name):
        if method.family != "go" or method.kind != "method" or method.flags & Flag.DECLARATION:
            continue
        own = inheritance.method_names(inheritance.owner(method))
        is_left = wanted <= own and added[0] not in own and method.role in ("source", "test")
        if (
            is_left
            and _is_meant_for(tree, method, interface)
            and not inheritance.overridden(method)
        ):
            message = f"`{name}` no longer implements {interface.id}; renamed to `{added[0]}`?"
            yield Finding(method.file, method.line, "removed", message)
