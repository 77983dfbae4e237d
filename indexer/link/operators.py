"""Iterating, indexing, awaiting and the like, each a chain of calls of a value's methods."""

from typing import TYPE_CHECKING

from indexer.facts import Space
from indexer.kinds import Flag
from indexer.link.units import Symbol, Unit
from indexer.link.values import (
    FOREIGN,
    NOTHING,
    UNKNOWN,
    Function,
    Instance,
    Outside,
    Static,
    Tuple,
    Value,
    options_of,
    substitute,
    union,
    upper_bound,
)

if TYPE_CHECKING:
    from indexer.link.resolver import Resolver

MAX_DEREFERENCES = 4


class Operators:
    def __init__(self, resolver: "Resolver") -> None:
        self._resolver = resolver

    def apply(self, user: Unit, operator: str, value: Value) -> Value:
        return union([self._apply(user, operator, option) for option in options_of(value)])

    def _apply(self, user: Unit, operator: str, value: Value) -> Value:
        if type(value) is Tuple and operator in ("element", "index"):
            return union(value.items)
        if type(value) is Static and operator == "element" and user.language.assigned_enums:
            members = upper_bound(value.of)
            if type(members) is Instance and self._resolver.hierarchy.is_enum(members.symbol):
                return value.of
        if value is NOTHING:
            return value
        names = user.language.operators.get(operator, ())
        result = self.through(user, names, value) if names else None
        if result is None and (own := user.language.operators.get(f"own {operator}")):
            result = self.through(user, own, value)
        inner: Value | None = value
        for _ in range(MAX_DEREFERENCES if "deref" in user.language.operators else 0):
            if result is None and inner:
                inner = self.through(user, user.language.operators["deref"], inner)
                result = inner and self.through(user, names, inner)
        if result is not None:
            return result
        if operator == "receiver":
            return UNKNOWN
        if operator in ("await", "deref"):
            return value
        if type(value) is Outside:
            return value if operator.endswith("enter") or user.language.static_outside else FOREIGN
        return FOREIGN if value is FOREIGN else UNKNOWN

    def through(self, user: Unit, names: tuple[str, ...], value: Value) -> Value | None:
        """Call each method on the result of the last. None when the first is not there."""
        of_instance = self._resolver.members.of_instance
        start = upper_bound(value)
        for step, name in enumerate(names):
            instance = upper_bound(value)
            method = None
            if type(instance) is Instance:
                other = user.language.fallback_members.get(name)
                method = of_instance(instance, value, name, Space.CALL) or (
                    of_instance(instance, value, other, Space.CALL) if other else None
                )
            elif type(instance) is Static and user.language.class_objects:
                made = upper_bound(instance.of)
                if type(made) is Instance:
                    method = of_instance(made, instance.of, name, Space.APART)
            if method is None:
                return UNKNOWN if step else None
            value = self._resolver.calls.result(user, method, None)
            if type(method) is Function and method.options[0].symbol.flags & Flag.ASYNC:
                value = self.apply(user, "await", value)
            if step and type(instance) is Instance and type(start) is Instance:
                value = self._inside(start, instance.symbol, value)
        return value

    def _inside(self, container: Instance, iterator: Symbol, element: Value) -> Value:
        """An iterator that is nested in its container's type uses that type's variables."""
        hierarchy, outer = self._resolver.hierarchy, iterator.parent
        if outer is None or not outer.definition.type_parameters:
            return element
        seen = hierarchy.as_ancestor(container, hierarchy.canonical(outer))
        return substitute(element, hierarchy.bindings(seen)) if seen else element

    def read(self, member: Symbol, owner: Symbol, field: Value) -> Value:
        """What an instance gets for a field of its class, which may hold a descriptor."""
        names = member.unit.language.operators.get("read")
        if names and type(field) is Outside and not member.flags & Flag.TYPED:
            # A framework's field, such as a foreign key, in a subclass of that framework's model.
            is_model = field.is_instance and self._resolver.hierarchy.lineage(owner).outside
            return FOREIGN if is_model else field
        if not names or type(field) is not Instance or not (field.symbol.id or field.arguments):
            return field
        getter = self._resolver.members.of_instance(field, field, names[0], Space.CALL)
        if type(getter) is not Function:
            return field
        # The overload for the class itself comes first.
        return self._resolver.calls.result(member.unit, Function(getter.options[-1:]), None)
