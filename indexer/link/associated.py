"""Associated types: `T.Element` is a type variable, which the value of `T` fills."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from indexer.facts import SELF, Space
from indexer.kinds import Flag
from indexer.link.units import Symbol
from indexer.link.values import (
    UNKNOWN,
    Function,
    Instance,
    Tuple,
    TypeVariable,
    Value,
    is_vague,
    options_of,
    own_instance,
    substitute,
    union,
    upper_bound,
    variables_of,
)

if TYPE_CHECKING:
    from indexer.link.resolver import Resolver

# A sequence that does not name its element shows it in the results of these.
_ELEMENT_WITNESSES = ("next", "makeIterator", "makeAsyncIterator", "subscript")


class Associated:
    def __init__(self, resolver: "Resolver") -> None:
        self._resolver = resolver

    def substitute(self, value: Value, bindings: Mapping[str, Value]) -> Value:
        return substitute(value, self.completed(bindings, variables_of(value)))

    def completed(
        self, bindings: Mapping[str, Value], wanted: Mapping[str, TypeVariable]
    ) -> dict[str, Value]:
        """The bindings, with those of the wanted associated types."""
        found = dict(bindings)
        for name, variable in wanted.items():
            root, *path = name.split(".")
            if path and root in bindings and found.get(name, UNKNOWN) is UNKNOWN:
                owner = bindings[root]
                for step in path:
                    owner = self.of(owner, step)
                found[name] = variable.bound if owner is UNKNOWN else owner
        return found

    def of(self, owner: Value, name: str) -> Value:
        bound, is_abstract = UNKNOWN, type(owner) is TypeVariable
        for instance in options_of(upper_bound(owner)):
            if type(instance) is not Instance:
                continue
            given = self._resolver.hierarchy.bindings(instance)
            for spelling in (name, f"{SELF}.{name}"):
                if given.get(spelling, UNKNOWN) is not UNKNOWN:
                    return given[spelling]
            query = "associated", instance.symbol, name
            own = self._resolver.memo.get(query, UNKNOWN, self._declared, instance.symbol, name)
            if type(own) is TypeVariable and own.name == f"{SELF}.{name}":
                bound = self.substitute(own.bound, {SELF: owner}) if own.bound != owner else owner
            elif own is not UNKNOWN:
                return self.substitute(own, given | {SELF: owner})
            is_abstract &= instance.symbol.kind == "interface"
        if is_abstract and type(owner) is TypeVariable:
            return TypeVariable(f"{owner.name}.{name}", bound)
        return bound

    def arguments(self, owner: Value, ancestor: Instance) -> tuple[Value, ...]:
        """What a value has in the place of each of its supertype's arguments."""
        names = _variables(ancestor.symbol)[: len(ancestor.arguments)]
        return tuple(self.of(owner, name) for name in names)

    def _declared(self, symbol: Symbol, name: str) -> Value:
        """In terms of the type's own variables."""
        resolver = self._resolver
        holders = resolver.members.holders.find(symbol, name, Space.TYPE, False)
        if not holders:
            return UNKNOWN
        holder, _, (member, *_) = holders[0]
        value = resolver.instance(resolver.of_symbols([member]))
        if not member.flags & Flag.DECLARATION:
            return substitute(value, resolver.hierarchy.bindings(holder))
        for base in resolver.hierarchy.lineage(symbol).types[1:]:  # as in `Sequence<Int>`
            given = resolver.hierarchy.bindings(base).get(f"{SELF}.{name}", UNKNOWN)
            if given is not UNKNOWN and given != TypeVariable(f"{SELF}.{name}"):
                return given
        is_inferred = name == "Element" and symbol.kind != "interface"
        return (is_inferred and self._witnessed(symbol)) or value

    def _witnessed(self, sequence: Symbol) -> Value | None:
        resolver, own = self._resolver, own_instance(sequence)
        for name in _ELEMENT_WITNESSES:
            found = resolver.members.of_instance(own, own, name, Space.CALL)
            method = found.options[0].symbol if type(found) is Function else None
            if method and method.id:
                result = resolver.result_of(method)
                return self.of(result, "Element") if name.startswith("make") else result
        return None

    def conditions(self, part: Symbol) -> dict[str, Value]:
        """What the `where` of an extension or a method asks of its type's variables."""
        if not part.definition.expected and part.kind != "extension":
            return {}
        return self._resolver.memo.get(("where", part), {}, self._conditions, part)

    def _conditions(self, part: Symbol) -> dict[str, Value]:
        resolver = self._resolver
        resolver.memo.keys.add(part.key)
        asked = resolver.value(resolver.frame(part.unit), part.definition.expected)
        found = dict(zip(asked.labels, asked.items, strict=False)) if type(asked) is Tuple else {}
        target = resolver.hierarchy.extended(part) if part.kind == "extension" else None
        if type(target) is Instance:  # as in `extension [Disk]`
            found.update(zip(_variables(target.symbol), target.arguments, strict=False))
        return found

    def only_for(self, extension: Symbol, receiver: Value) -> Value:
        """`where Self == Plain` lets `.plain` stand where any type of the protocol may."""
        asked, known = self.conditions(extension).get(SELF), upper_bound(receiver)
        is_chosen = type(asked) is Instance and asked.symbol.kind != "interface"
        is_open = type(known) is Instance and known.symbol.kind == "interface"
        return asked if asked and is_chosen and is_open else receiver

    def inside(self, extension: Symbol) -> Value:
        """An instance of the extended type, as the extension's own code sees it."""
        target = self._resolver.hierarchy.extended(extension)
        asked = self.conditions(extension)
        if type(target) is Instance and not target.arguments:
            names = target.symbol.definition.type_parameters
            arguments = (
                TypeVariable(name, asked.get(short) or self._bound(target.symbol, short))
                for name, short in zip(names, _variables(target.symbol), strict=True)
            )
            target = Instance(target.symbol, tuple(arguments))
        further = asked.get(SELF) or asked.get("Wrapped", UNKNOWN)  # an optional is what it holds
        return target if is_vague(further) else union([further, target])

    def _bound(self, owner: Symbol, variable: str) -> Value:
        resolver = self._resolver
        members = resolver.project.children(owner, variable, Space.TYPE)
        return upper_bound(resolver.value_of(members[0])) if members else UNKNOWN


def _variables(owner: Symbol) -> list[str]:
    return [name.removeprefix(f"{SELF}.") for name in owner.definition.type_parameters]
