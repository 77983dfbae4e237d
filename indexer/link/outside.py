"""The members of types from outside the tree, to which the tree may add its own."""

from collections.abc import Iterator
from itertools import chain
from typing import TYPE_CHECKING

from indexer.facts import DEFAULT_EXPORT, SELF, Space
from indexer.kinds import MODULE_KINDS
from indexer.link.patches import Patches
from indexer.link.units import Symbol, Unit
from indexer.link.values import (
    FOREIGN,
    OUTSIDE,
    UNKNOWN,
    Instance,
    Missing,
    Outside,
    Value,
    merged,
)

if TYPE_CHECKING:
    from indexer.link.members import Members
    from indexer.link.resolver import Resolver

WRAPPER_METHOD = Outside(wraps_tree=True)


class OutsideMembers:
    def __init__(self, resolver: "Resolver", members: "Members", patches: Patches) -> None:
        self._patches = patches
        self._resolver = resolver
        self._members = members
        self._hierarchy = resolver.hierarchy

    def get(self, user: Unit, owner: Outside, name: str, space: int) -> Value:
        language = user.language
        parts = self._hierarchy.outside_parts(language, owner.name, name)
        if parts and user.entry.role != "test":  # a test's patch is not there for the program
            parts = [part for part in parts if part.unit.entry.role != "test"]
        if parts and (found := self._of_parts(parts, owner, name, space)):
            sure = [one for one in self._resolver.sight.related(user, parts) if _lasts(one, user)]
            if sure != parts:
                found = (sure and self._of_parts(sure, owner, name, space)) or FOREIGN
            is_core = owner.name in language.builtins and owner.name not in language.global_objects
            is_replaced = self._patches.replaces_standard(user, name, found, is_core=is_core)
            return FOREIGN if is_replaced else found
        if owner.wraps_tree and (language.static_outside or space == Space.TYPE):
            return WRAPPER_METHOD if space == Space.CALL else UNKNOWN
        if owner.may_stand_for and self._members.has(owner.may_stand_for, name):
            return FOREIGN
        if owner.is_instance:
            return OUTSIDE if space == Space.CALL or language.static_outside else FOREIGN
        if owner.is_module and name == DEFAULT_EXPORT:
            return Outside(name, is_module=True)
        if language.includes and owner.name not in language.standard_namespaces:
            return self._resolver.names.qualified(user, name, space)
        found = self._resolver.names.outside(language, name, space)
        is_added = owner.name in language.global_objects and name not in language.builtins
        if is_added and type(found) is Outside:
            return self._global(user, name, space) or (FOREIGN if space == Space.VALUE else found)
        return found

    def _global(self, user: Unit, name: str, space: int) -> Value | None:
        """A global name of the tree, or else a member that it adds to the global object's type."""
        found = self._resolver.namespaces.find(user, "", name, space)
        if type(found) is Missing:
            found = self.get(user, Outside(user.language.global_type, True), name, space)
        return None if found in (OUTSIDE, FOREIGN) else found

    def with_bases(
        self, own: Value | None, instance: Instance, name: str, space: int
    ) -> Value | None:
        """A type's own member, and what the tree adds to its supertypes from outside."""
        language = instance.symbol.unit.language
        if not language.extends_outside or (own and space != Space.CALL):
            return own
        found = [own] if own else []
        for base in self._hierarchy.lineage(instance.symbol).outside:
            parts = self._hierarchy.outside_parts(language, base, name)
            parts = parts and self._resolver.sight.related(instance.symbol.unit, parts)
            if parts and (added := self._of_parts(parts, Outside(base, True), name, space)):
                found.append(added)
        return merged(found)

    def _of_parts(self, parts: list[Symbol], owner: Outside, name: str, space: int) -> Value | None:
        """A member that the tree adds to an outside type."""
        children, memo = self._resolver.project.children, self._resolver.memo

        def own(part: Symbol) -> Value | None:
            symbols = tuple(children(part, name, space))
            is_static = not owner.is_instance
            return self._members.bound(symbols, part, {SELF: owner}, is_static) if symbols else None

        if parts[0].unit.language.impl_blocks:  # no impl comes first, so all are weighed
            offered = [(part, found) for part in parts if (found := own(part))]
            if offered:
                return self._members.impls.of_outside(offered)

        def answers(part: Symbol) -> Iterator[Value | None]:
            yield own(part)
            # Through the memo, since a supertype may be named as a member of this very type.
            for base in memo.get(("bases", part), list[Value](), self._hierarchy.bases, part):
                if type(base) is Instance:
                    yield self._members.of_instance(base, owner, name, space)

        every = filter(None, chain.from_iterable(map(answers, parts)))
        return merged(list(every)) if parts[0].unit.language.labelled else next(every, None)


def _lasts(patch: Symbol, user: Unit) -> bool:
    """What a test's function puts in place is mostly gone before another file runs."""
    is_in_function = patch.parent is not None and patch.parent.kind not in MODULE_KINDS
    return patch.unit is user or not (is_in_function and patch.unit.entry.role == "test")
