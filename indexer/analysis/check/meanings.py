"""What the resolver's answers say of a name: whether it is there, absent or only guessed."""

import re
from collections.abc import Iterator

from indexer.analysis.check.supertypes import builtins_lack, is_enumerator
from indexer.facts import Definition, Space
from indexer.kinds import MODULE_KINDS, TYPE_KINDS, Flag
from indexer.link.resolver import Resolver
from indexer.link.units import Symbol, Unit
from indexer.link.values import (
    UNKNOWN,
    Instance,
    Missing,
    Module,
    Namespace,
    Outside,
    Static,
    Value,
    upper_bound,
)
from indexer.store.graph import StoredSymbol

# The top type has these, in one language or another.
_UNIVERSAL = re.compile(
    r"(?i)__\w+|initialize\w*|init|constructor|to(?:Locale)?String|equals|(?:get)?HashCode|clone"
    r"|finalize|valueOf|hasOwnProperty|to_s|inspect|hash|eql\?|\W+|respond_to\w*\?|method_missing"
)


def is_typescript(unit: Unit) -> bool:
    return unit.language.name in ("typescript", "tsx")


def is_embedded(unit: Unit, one: Definition) -> bool:
    """A field of Go that only takes its name from its type."""
    is_unwritten = one.kind == "field" and one.flags & Flag.HIDDEN and unit.language.name == "go"
    return bool(is_unwritten and unit.definitions[one.parent].bases)


def meant_by(resolver: Resolver, scope: Symbol, dotted: str) -> Value:
    first, *inner = dotted.split(".")
    value = resolver.names.lookup(scope, first, Space.ANY)
    for name in inner:
        value = resolver.members.get(scope.unit, value, name, Space.ANY)
    return value


def is_stand_in(owner: Value, member: Value) -> bool:
    """The resolver takes a module with no default export for its own, as CommonJS does."""
    return isinstance(owner, Module) and member == owner


def is_universal(resolver: Resolver, user: Unit, name: str) -> bool:
    """Whether every type has a method of this name."""
    top = resolver.builtin(user.language, user.language.top_type)
    is_listed = isinstance(top, Instance) and resolver.members.has(top.symbol, name)
    return is_listed or bool(_UNIVERSAL.fullmatch(name))


def is_known_to_lack(resolver: Resolver, owner: Value, name: str, *, is_static: bool) -> bool:
    if not isinstance(owner, Instance):
        return False
    is_own = is_static and is_enumerator(resolver, owner.symbol, name)
    return is_own or builtins_lack(resolver, owner.symbol, name)


def is_left_to_libraries(resolver: Resolver, user: Unit, owner: Value, name: str) -> bool:
    """Whether a namespace lacks a name, rather than has it for a library's value."""
    return isinstance(owner, Namespace) and not resolver.project.listed(
        user.language, owner.name, name
    )


def is_left_to_glob(resolver: Resolver, owner: Value, name: str) -> bool:
    """Whether a Rust module has the name only if a library's `use ...::*` brings it."""
    if not (isinstance(owner, Module) and owner.symbol.unit.language.closed_modules):
        return False
    own = resolver.exports.exported(owner.symbol, name, Space.ANY)
    found = resolver.exports.in_module(owner.symbol, name, Space.ANY)
    return isinstance(own, Missing) and own.is_open and isinstance(found, Outside)


def is_left_to_packages(resolver: Resolver, scope: Symbol, name: str, found: Value) -> bool:
    """Whether only a wildcard may bring a Java method, which that of a package cannot."""
    if not isinstance(found, (Outside, Missing)) or is_universal(resolver, scope.unit, name):
        return False
    lineages = [resolver.hierarchy.lineage(one) for one in types_around(resolver, scope)]
    is_open = any(
        one.is_open or any(t.symbol.unit.is_prelude for t in one.types) for one in lineages
    )
    is_static = any(
        not isinstance(one, Namespace) for one in wildcard_sources(resolver, scope.unit)
    )
    return (
        name[0].islower()
        and name not in scope.unit.language.builtins
        and not (is_open or is_static)
    )


def lacks_mod_line(resolver: Resolver, owner: Value, name: str, member: Value) -> bool:
    """The resolver takes a Rust file for a module by its path alone, should a macro declare it."""
    if not (isinstance(owner, Module) and isinstance(member, Module)):
        return False
    module = owner.symbol
    if not module.unit.language.closed_modules or module.unit.children(module, name, Space.ANY):
        return False
    return isinstance(resolver.exports.exported(module, name, Space.ANY), Missing)


def types_around(resolver: Resolver, scope: Symbol | None) -> Iterator[Symbol]:
    """The types whose members a bare name in this scope may mean, from the inside out."""
    while scope and scope.unit.language.implicit_self:
        whole = upper_bound(resolver.receiver(scope)) if scope.kind in TYPE_KINDS else None
        if isinstance(whole, Instance):
            yield whole.symbol
        scope = scope.parent


def is_member_in(resolver: Resolver, scope: Symbol, name: str) -> bool:
    """Also under another spelling, as Kotlin reads Java's `getSize` as `size`."""
    respell = scope.unit.language.respell
    names = (name, *(respell(name, Space.VALUE) if respell else ()))
    types = list(types_around(resolver, scope))
    return any(resolver.members.has(one, spelled) for spelled in names for one in types)


def is_undefined(resolver: Resolver, scope: Symbol, name: str, *, trust: bool = False) -> bool:
    """Nearly every file of a language with shared namespaces opens a library's, so there the
    mere chance that a library has the name counts only with `trust`."""
    found, language = resolver.names.lookup(scope, name, Space.ANY), scope.unit.language
    if isinstance(found, Outside) and language.shared_namespaces and not trust:
        # An extension needs its type, but for C++'s `TEST(Suite, name)`, which makes one.
        named = (o for o in scope.unit.named(name) if o.kind != "field" or language.implicit_self)
        is_defined = any(o.kind != "extension" or language.includes for o in named)
        package = Namespace(scope.unit.file.definition.namespace)
        is_defined |= not (
            language.includes or is_left_to_libraries(resolver, scope.unit, package, name)
        )
        return name not in language.builtins and not is_defined
    if scope.kind in MODULE_KINDS and not trust and is_left_to_glob(resolver, Module(scope), name):
        return name not in language.builtins
    # These are the resolver's guesses for a type that nothing defines, but for no call.
    if isinstance(found, Outside) or (found is UNKNOWN and language.explicit_exports):
        found = resolver.names.lookup(scope, name, Space.CALL)
    return isinstance(found, Missing) and not found.is_open


def member_holder(receiver: Value) -> Value | None:
    """The module or the type whose members a receiver has."""
    bound = upper_bound(receiver.of if isinstance(receiver, Static) else receiver)
    return bound if isinstance(bound, (Instance, Module, Namespace)) else None


def live_symbol(resolver: Resolver, stored: StoredSymbol) -> Symbol | None:
    """The resolver's symbol for one of the index."""
    unit = resolver.project.unit(stored.file)
    named = unit.named(stored.name) if unit else []
    return next((one for one in named if one.id == stored.row), None)


def wildcard_sources(resolver: Resolver, unit: Unit) -> Iterator[Value]:
    frame = resolver.frame(unit)
    return (resolver.value(frame, one.source) for one in unit.interface.wildcards)


def starred_types(resolver: Resolver, unit: Unit) -> Iterator[Symbol]:
    """Those whose static members a file imports all at once."""
    for source in wildcard_sources(resolver, unit):
        if isinstance(source, Static) and isinstance(source.of, Instance):
            yield source.of.symbol
