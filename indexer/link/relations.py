"""What a file's types extend, and which members and namespaces belong together."""

from contextlib import suppress

from indexer.kinds import TYPE_KINDS, Flag
from indexer.link.memo import TooDeepError
from indexer.link.resolver import Resolver
from indexer.link.units import Symbol, Unit
from indexer.link.values import UNKNOWN, Instance, options_of, upper_bound
from indexer.model import RelationRow


def relation_rows(resolver: Resolver, unit: Unit) -> list[RelationRow]:
    rows = []
    for position, definition in enumerate(unit.definitions):
        kind, has_bases = definition.kind, bool(definition.bases)
        has_bases = has_bases or (kind == "object" and bool(definition.expected))
        is_unnamed = not definition.name and (kind == "class" or (kind == "object" and has_bases))
        is_part = is_unnamed or kind == "extension" or bool(definition.flags & Flag.PARTIAL)
        if is_part or (has_bases and kind in TYPE_KINDS):
            with suppress(TooDeepError, RecursionError):
                rows += _relations_of(resolver, unit.symbol(position), is_part)
    if unit.language.shared_namespaces:
        rows += _namespace_rows(unit)
    return list(dict.fromkeys(rows))


def _namespace_rows(unit: Unit) -> list[RelationRow]:
    """An id leaves its namespace out, but people name a symbol with it."""
    rows = []
    for namespace, blocks in unit.blocks.items():
        # No one calls a package by its folder's path.
        if name := unit.interface.package if namespace.endswith("/") else namespace:
            members = (member for block in blocks for member in unit.members(block))
            rows += [(f"in {name}", member.id, member.id) for member in members if member.id]
    return rows


def _relations_of(resolver: Resolver, part: Symbol, is_part: bool) -> list[RelationRow]:
    whole = upper_bound(resolver.receiver(part))
    written = resolver.hierarchy.bases(part)
    bases = [one.symbol for one in written if type(one) is Instance]
    if type(whole) is Instance and whole.symbol in bases and part.unit.language.impl_blocks:
        whole = UNKNOWN  # `impl<T: Sink> Sink for &mut T` is for no type of the tree
    if part.kind == "object" and not part.name and not part.unit.language.overloads:
        bases = [one for one in bases if one.kind != "object"]  # those it only copies from
    if part.kind == "object":  # it implements the type that it is written for, but inherits nothing
        declared = resolver.value(resolver.frame(part.unit), part.definition.expected)
        types = map(upper_bound, options_of(declared))
        bases += [one.symbol for one in types if type(one) is Instance and one.symbol is not part]
    bases = list(map(_stored_under, bases))
    rows = []
    if type(whole) is Instance:
        rows = [("extends", whole.symbol.id, base.id) for base in bases]
        embedded = (
            written if part.kind == "struct" and part.unit.language.implicit_interfaces else ()
        )
        if any(type(one) is not Instance or not one.symbol.id for one in embedded):
            rows.append(("open", whole.symbol.id, whole.symbol.id))
    if is_part:
        # The methods of an extension of an outside type belong to the interface they fill.
        owner = whole.symbol if type(whole) is Instance and whole.symbol.id else None
        owners = [("member", owner)] if owner else []
        if not owner or part.unit.language.impl_blocks:
            owners += [("fills", one) for one in bases]
        rows += [
            (kind, member.id, one.id)
            for member in part.unit.members(part)
            for kind, one in owners
            if one is not part
        ]
    return [(kind, source, target) for kind, source, target in rows if source and target]


def _stored_under(symbol: Symbol) -> Symbol:
    """The members of `type Store = { … }` are stored under the alias."""
    parent = symbol.parent
    return parent if parent and parent.kind == "type" and not symbol.name else symbol
