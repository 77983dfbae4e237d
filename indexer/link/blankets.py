"""Methods that a type gets from a trait with no impl that names it, which makes them `likely`."""

from collections.abc import Iterable
from functools import cached_property

from indexer.facts import SELF, Space
from indexer.kinds import MODULE_KINDS, Flag
from indexer.link import keys
from indexer.link.reach import Reach
from indexer.link.resolver import Resolver
from indexer.link.units import Symbol, Unit
from indexer.link.values import (
    FOREIGN,
    Function,
    Instance,
    Option,
    Static,
    TypeVariable,
    Value,
    options_of,
)


class Blankets:
    def __init__(self, resolver: Resolver, user: Unit, reach: Reach) -> None:
        self._resolver = resolver
        self._reach = reach
        self._user = user

    def method(self, name: str) -> Value | None:
        """That of the one trait in scope which is for any type, or whose impls a macro writes.
        FOREIGN if a trait in scope has it, but not surely for this receiver."""
        project, language = self._resolver.project, self._user.language
        methods = project.declared(
            language, keys.CALLABLES, name, frozenset(self._reach.files_with(name))
        )
        declared = [one for one in methods if one.parent and self._is_trait_in_scope(one.parent)]
        if name in project.common_names(language):  # the receiver may well have its own
            traits = filter(None, (one.parent for one in declared))
            return FOREIGN if any(map(self._impls_for_any_type, traits)) else None
        if len(declared) != 1 or not (trait := declared[0].parent):
            return FOREIGN if declared else None
        impls = self._impls_for_any_type(trait)
        if not (impls or (len(methods) == 1 and methods[0].flags & Flag.DECLARATION)):
            return FOREIGN
        method = next((one for one in methods if one.parent in impls), declared[0])
        return Function((Option(method, ((SELF, Instance(trait)),), trait),))

    def _is_trait_in_scope(self, symbol: Symbol) -> bool:
        lookup, wanted = self._resolver.names.lookup, Static(Instance(symbol))
        return symbol.kind == "trait" and any(
            wanted in options_of(lookup(one, symbol.name, Space.TYPE)) for one in self._modules
        )

    def _impls_for_any_type(self, trait: Symbol) -> list[Symbol]:
        """They are looked for in the trait's own file."""
        hierarchy = self._resolver.hierarchy
        impls = trait.unit.of_kinds({"extension"})
        self._resolver.memo.keys.update(one.key for one in (trait.unit.file, *impls))
        return [
            impl
            for impl in impls
            if type(target := hierarchy.extended(impl)) is TypeVariable
            and not _names(options_of(target.bound), trait)
            and _names(hierarchy.bases(impl), trait)
        ]

    @cached_property
    def _modules(self) -> list[Symbol]:
        return self._user.of_kinds(MODULE_KINDS)


def _names(types: Iterable[Value], trait: Symbol) -> bool:
    return any(type(one) is Instance and one.symbol is trait for one in types)
