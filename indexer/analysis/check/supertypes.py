"""The supertypes outside the tree whose members are known all the same."""

import builtins
import re
from typing import NamedTuple

from indexer.facts import Op
from indexer.languages.java_accessors import fields_of
from indexer.link.resolver import Resolver
from indexer.link.units import Symbol
from indexer.link.values import Instance

_ENUM_BASES = frozenset({"Enum", "IntEnum", "StrEnum", "Flag", "IntFlag", "int", "str"})
# Known by their bare names, so not `EventListener`: many libraries have one with methods.
EMPTY_INTERFACES = frozenset({"Cloneable", "Serializable", "RandomAccess"})
_GO_WITHOUT_METHODS = re.compile(
    r"bool|byte|rune|string|(?:u?int|float)\d*|(?:slice|map|chan|valued)_"
)


class _NamedTuple(NamedTuple):
    """It has what every named tuple has."""


def is_enumerator(resolver: Resolver, symbol: Symbol, name: str) -> bool:
    """Whether a type's static member can only be an enum's own, by its capital letter."""
    outside = {one.rpartition(".")[2] for one in resolver.hierarchy.lineage(symbol).outside}
    return symbol.kind == "enum" and name[:1].isupper() and outside <= _ENUM_BASES


def builtins_lack(resolver: Resolver, symbol: Symbol, name: str) -> bool:
    """Whether a type's outside supertypes are all the language's own, and none has the name."""
    if symbol.unit.language.name == "go":
        lineage = resolver.hierarchy.lineage(symbol)
        standard = (one.symbol.name for one in lineage.types if one.symbol.unit.is_prelude)
        return all(map(_GO_WITHOUT_METHODS.fullmatch, (*lineage.outside, *standard)))
    if symbol.unit.language.name == "java":
        lineage = resolver.hierarchy.lineage(symbol)
        above = {one.symbol.name for one in lineage.types if one.symbol.unit.is_prelude}
        # The prelude has all of Object's methods, and all of Enum's getters.
        known = {"Object", "Enum"} if fields_of(name) else {"Object"}
        return above.union(lineage.outside) <= EMPTY_INTERFACES | known
    if symbol.unit.language.name != "python" or name.startswith("__"):
        return False
    types = (one.symbol for one in resolver.hierarchy.lineage(symbol).types)
    own = (one for one in types if not one.unit.is_prelude)
    return all(_lacks(resolver, one, base, name) for one in own for base in one.definition.bases)


def _lacks(resolver: Resolver, heir: Symbol, base: int, name: str) -> bool:
    value = resolver.value(resolver.frame(heir.unit), base)
    if isinstance(value, Instance) and not value.symbol.unit.is_prelude:
        return True  # its own supertypes are asked in their turn
    op, written, _, operands = heir.unit.interface.expressions[base]
    if op == Op.TYPE:
        op, written, _, _ = heir.unit.interface.expressions[operands[0]]
    found = vars(builtins).get(written) if op == Op.NAME and not heir.unit.named(written) else None
    if written == "NamedTuple":
        found = _NamedTuple
    # The instances of a metaclass have whatever their bodies define.
    return isinstance(found, type) and found is not type and not hasattr(found, name)
