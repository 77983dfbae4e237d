"""What other files add to a type or replace in it, which may not hold for the file that asks."""

from typing import TYPE_CHECKING

from indexer.facts import ON_CLASS, ON_INSTANCES, Space
from indexer.kinds import Flag
from indexer.link.units import Symbol, Unit
from indexer.link.values import FOREIGN, Function, Instance, Value

if TYPE_CHECKING:
    from indexer.link.members import Members
    from indexer.link.resolver import Resolver


class Patches:
    def __init__(self, resolver: "Resolver", members: "Members") -> None:
        self._resolver = resolver
        self._members = members

    def applied(
        self, user: Unit, instance: Instance, name: str, member: Value | None, *, is_static: bool
    ) -> Value | None:
        """The member that the user gets, given the one that the type and its parts have."""
        if member is None:
            side = ON_CLASS if is_static else ON_INSTANCES
            return (
                self._attached(user, instance, side + name) if user.language.statics_apart else None
            )
        if type(member) is not Function:
            return member
        is_program = user.language.assigns_fields and user.entry.role != "test"
        if is_program and all(is_patch(one.symbol) for one in member.options):
            inherited = self._members.of_instance(instance, instance, name, Space.CALL, True)
            return inherited or FOREIGN
        is_core = instance.symbol.unit.is_prelude
        if is_core and self.replaces_standard(user, name, member, is_core=True):
            return FOREIGN
        return self._resolver.sight.added(user, member)

    def _attached(self, user: Unit, instance: Instance, name: str) -> Value | None:
        """`Socket.Server = Server`. What a test attaches mostly stands in for something else."""
        for _, part, symbols in self._members.holders.find(instance.symbol, name, Space.ANY, False):
            is_lasting = part.unit.entry.role != "test" and not instance.symbol.unit.is_prelude
            if is_lasting or part.unit is user:
                return self._members.bound(symbols, instance.symbol, {}, is_static=True)
        return None

    def replaces_standard(self, user: Unit, name: str, member: Value, *, is_core: bool) -> bool:
        """`console.warn = …` holds only once it has run, so other files mean the original."""
        language = user.language
        if type(member) is not Function or not language.assigns_fields:
            return False
        patches = [one.symbol for one in member.options if one.symbol.id]
        if not patches or any(one.unit is user for one in patches):
            return False
        if is_core and name in language.standard_functions:
            return True
        is_standard = name in self._resolver.project.common_names(language)
        is_standard = is_standard or name in language.builtins
        return is_standard and bool(is_core or patches[0].flags & Flag.STATIC)


def is_patch(symbol: Symbol) -> bool:
    """Whether a test puts it in the place of a type's method."""
    is_added = symbol.parent is not None and symbol.parent.kind == "extension"
    return is_added and symbol.unit.entry.role == "test"
