"""Whether a member that a change takes away may still come from a supertype outside the tree."""

import re

from indexer.analysis.change.version import WORD
from indexer.analysis.check.absences import Absence
from indexer.analysis.check.meanings import types_around
from indexer.analysis.check.past import Past
from indexer.analysis.check.supertypes import EMPTY_INTERFACES
from indexer.kinds import FUNCTION_KINDS
from indexer.link.resolver import Resolver
from indexer.link.units import Symbol
from indexer.link.values import Instance

# Here an override says that it is one: by rule or, in Java, by custom.
_MARKED = ("kotlin", "swift", "csharp", "java")
_PLAIN_ENUMS = frozenset({"Enum", "Flag"})
# Two of Ruby's standard mixins, and those of their methods that are not in the prelude.
_COMMON_MIXINS = frozenset({"Comparable", "Enumerable"})
_OF_COMMON_MIXINS = re.compile(
    r"\W+|(?:each|find|filter|grep|chunk|slice|min|max|take|drop|tally|collect|to|reverse)\w*"
    r"|between\?|clamp|one\?|cycle|entries|lazy|chain"
    # ActiveSupport's
    r"|(?:index|exclud|includ|in_order|compact)\w*\??|pluck|pick|many\?|without|sole"
)
# Rust's traits with only a few methods, and the names that these and blanket impls give a type.
_SMALL_TRAITS = re.compile(
    r"Debug|Display|Clone|Copy|Default|(?:Partial)?(?:Eq|Ord)|Hash|Drop|Send|Sync|Extend|Deref(?:Mut)?"
    r"|(?:Try)?(?:From|Into)|From(?:Str|Iterator)|IntoIterator|As(?:Ref|Mut)|Index(?:Mut)?"
    r"|Borrow(?:Mut)?|Serialize|Deserialize"
)
_OF_SMALL_TRAITS = re.compile(
    r"fmt|clone\w*|default|eq|ne|(?:partial_)?cmp|min|max|clamp|hash|extend|deref(?:_mut)?"
    r"|(?:try_)?(?:from|into)|from_(?:str|iter)|into_iter|as_(?:ref|mut)|index(?:_mut)?"
    r"|borrow(?:_mut)?|to_(?:string|owned)|(?:de)?serialize"
)


def may_be_inherited(resolver: Resolver, past: Past, absence: Absence) -> bool:
    if isinstance(absence.owner, Instance):
        types = [absence.owner.symbol] if absence.is_open else []
    else:
        around = types_around(resolver, absence.scope)
        types = [one for one in around if resolver.hierarchy.lineage(one).outside]
    lost = ((one, past.member(one, absence.name)) for one in types)
    # A bare name that a supertype's constructor has too means that supertype.
    return any(
        may_inherit(resolver, past, one, member) if member else absence.is_open
        for one, member in lost
        if not (absence.scope and member and member.kind == "constructor")
    )


def may_inherit(resolver: Resolver, past: Past, symbol: Symbol, member: Symbol) -> bool:
    """For one of today's types, and a member that it had."""
    language, modifiers = member.unit.language, WORD.findall(past.modifiers(member).lower())
    outside = set(resolver.hierarchy.lineage(symbol).outside)
    if not (symbol.unit.is_prelude or outside <= set(past.outside_supertypes(symbol))):
        return True  # it may have moved to the new supertype
    if "private" in modifiers or (language.name == "go" and not member.name[0].isupper()):
        return False
    if member.name in resolver.project.common_names(language):
        if language.impl_blocks and all(map(_SMALL_TRAITS.fullmatch, outside - {""})):
            return bool(_OF_SMALL_TRAITS.fullmatch(member.name))
        if not _shows_its_overrides(past, member, outside):
            return True
    if language.class_objects and outside and _COMMON_MIXINS.issuperset(outside):
        return bool(_OF_COMMON_MIXINS.fullmatch(member.name))
    if language.assigned_enums and outside and _PLAIN_ENUMS.issuperset(outside):
        return member.name.startswith("_") or member.name in ("name", "value")
    if language.impl_blocks:
        return bool(member.parent and member.parent.definition.bases)
    if language.name in _MARKED:
        return "override" in modifiers
    # A field seldom hides a supertype's where it has to be declared.
    return member.kind in FUNCTION_KINDS or not language.implicit_self


def _shows_its_overrides(past: Past, member: Symbol, outside: set[str]) -> bool:
    """Java has no extensions, so only a file that marks no override leaves a doubt."""
    has_none = bool(outside) and outside <= EMPTY_INTERFACES
    return member.unit.language.name == "java" and (
        has_none or "@Override" in past.text(member.unit)
    )
