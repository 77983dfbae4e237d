"""Whether a member that a change takes away may still come from a supertype outside the tree."""

from indexer.analysis.change.version import WORD
from indexer.analysis.check.absences import Absence, types_around
from indexer.analysis.check.past import Past
from indexer.kinds import FUNCTION_KINDS
from indexer.link.resolver import Resolver
from indexer.link.units import Symbol
from indexer.link.values import Instance

# Here an override says that it is one: by rule or, in Java, by custom.
_MARKED = ("kotlin", "swift", "csharp", "java")
_PLAIN_ENUMS = frozenset({"Enum", "Flag"})


def may_be_inherited(resolver: Resolver, past: Past, absence: Absence) -> bool:
    if isinstance(absence.owner, Instance):
        types = [absence.owner.symbol] if absence.is_open else []
    else:
        around = types_around(resolver, absence.scope)
        types = [one for one in around if resolver.hierarchy.lineage(one).outside]
    return any(_may_inherit(resolver, past, one, absence) for one in types)


def _may_inherit(resolver: Resolver, past: Past, symbol: Symbol, absence: Absence) -> bool:
    found = past.member(symbol, absence.name)
    if found is None:
        return absence.is_open
    member, modifiers = found[0], WORD.findall(found[1].lower())
    language = member.unit.language
    outside = set(resolver.hierarchy.lineage(symbol).outside)
    if not outside <= set(past.outside_supertypes(symbol)):
        return True  # it may have moved to the new supertype
    if "private" in modifiers:
        return False
    if member.name in resolver.project.common_names(language):
        return True
    if language.assigned_enums and outside and _PLAIN_ENUMS.issuperset(outside):
        return member.name.startswith("_") or member.name in ("name", "value")
    if language.impl_blocks:
        return bool(member.parent and member.parent.definition.bases)
    if language.name in _MARKED:
        return "override" in modifiers
    # A field seldom hides a supertype's where it has to be declared.
    return member.kind in FUNCTION_KINDS or not language.implicit_self
