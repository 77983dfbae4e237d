"""Members that a type does not declare: extension functions, and accessors by another spelling.

An extension function's one base is the type of its receiver. So is that of a lambda which its
place gives a receiver.
"""

from typing import TYPE_CHECKING

from indexer.facts import Op, Space
from indexer.kinds import FUNCTION_KINDS, Flag
from indexer.languages.java_accessors import flag_of
from indexer.languages.layout import closeness
from indexer.link import keys
from indexer.link.holders import DATA_KINDS
from indexer.link.units import Symbol, Unit
from indexer.link.values import (
    FOREIGN,
    NOTHING,
    UNKNOWN,
    Function,
    Instance,
    Missing,
    Module,
    Namespace,
    Option,
    Outside,
    Signature,
    Static,
    Value,
    is_vague,
    options_of,
    union,
    upper_bound,
)

if TYPE_CHECKING:
    from indexer.link.resolver import Resolver


class Extensions:
    def __init__(self, resolver: "Resolver") -> None:
        self._resolver = resolver

    def complete(self, user: Unit, owner: Value, name: str, space: int, found: Value) -> Value:
        """What `owner.name` means, given what the owner's own members make of it."""
        if type(found) is Function:
            is_standard = found.options[0].symbol.unit.is_prelude
            is_method = space == Space.CALL and (user.language.exact_generics or not is_standard)
            more = self._fitting(user, owner, name, space) if is_method else None
            if more and found.options[0].symbol.kind == "property":
                return more
            return Function(found.options + more.options) if type(more) is Function else found
        if not (is_vague(found) or (type(found) is Outside and not found.is_instance)):
            return found
        if type(owner) is Static and space & Space.CALL:  # as in `User::getName`
            return self.accessor(user, owner, name) or found
        is_outside_type = type(owner) is Outside and owner.name and not owner.is_instance
        if found is NOTHING or is_outside_type or type(owner) in (Static, Namespace, Module):
            return found
        return (
            self._respelled(user, owner, name, space)
            or self._fitting(user, owner, name, space)
            or found
        )

    def in_scope(self, scope: Symbol, name: str, space: int, found: Value) -> Value:
        """The same for a bare name inside a type, an extension function or a lambda."""
        resolver, unit = self._resolver, scope.unit
        if scope.kind in FUNCTION_KINDS:
            owner = self._receiver(scope)
            if is_vague(owner):
                return found
            found = resolver.members.declared(unit, owner, name, space)
            holder = upper_bound(owner) if space == Space.VALUE and type(found) is Missing else None
            if type(holder) is Instance and resolver.members.has(holder.symbol, name):
                field = resolver.members.get(unit, owner, name, space)  # of a type from outside
                found = field if type(field) is Outside else found
        else:
            owner = resolver.receiver(scope)
        better = self.complete(unit, owner, name, space, found)
        return found if better is FOREIGN or UNKNOWN in options_of(better) else better

    def _receiver(self, function: Symbol) -> Value:
        resolver = self._resolver
        resolver.memo.keys.add(function.key)
        frame, position = resolver.frame(function.unit), function.definition.bases[0]
        return resolver.memo.get(("receiver", function), UNKNOWN, resolver.value, frame, position)

    def _respelled(self, user: Unit, owner: Value, name: str, space: int) -> Value | None:
        """A field by the name of its accessor, or a getter by the name of its field."""
        accessor = self.accessor(user, owner, name) if space & Space.CALL else None
        resolver, respell = self._resolver, user.language.respell
        if accessor or space == Space.CALL or not respell:
            return accessor
        for other in respell(name, space) if type(upper_bound(owner)) is Instance else ():
            getter = resolver.members.declared(user, owner, other, Space.CALL)
            if type(getter) is Function:
                return resolver.calls.result(user, getter, None)
        return None

    def accessor(self, user: Unit, owner: Value, name: str) -> Value | None:
        """The method of this name that a compiler or a generator writes for a field."""
        members, respell = self._resolver.members, user.language.respell
        receiver = owner.of if type(owner) is Static else owner
        if not (respell and type(instance := upper_bound(receiver)) is Instance):
            return None
        for other in respell(name, Space.CALL):
            holders = members.holders.find(instance.symbol, other, Space.VALUE, False)
            for _, _, (field, *_) in holders:
                if not field.flags & flag_of(name):
                    continue
                held = members.get(user, receiver, other, Space.VALUE)
                if field.kind == "property":
                    return held  # its getter is what runs
                if field.kind in DATA_KINDS:
                    # A setter that returns anything returns its receiver.
                    is_setter = flag_of(name) == Flag.SETTER
                    return Signature(
                        receiver if is_setter else self._resolver.force(held), (), field
                    )
        return None

    def may_be_accessor(self, user: Unit, name: str) -> bool:
        """Whether any field of the tree has one of this name."""
        language, declaring = user.language, self._resolver.project.declaring
        fields = language.respell(name, Space.CALL) if language.respell else ()
        return any(declaring(language, keys.ACCESSED, one) for one in fields)

    def _fitting(self, user: Unit, owner: Value, name: str, space: int) -> Value | None:
        """The extensions that take this receiver, nearest first; with UNKNOWN if in doubt."""
        resolver, language = self._resolver, user.language
        if not language.extension_functions:
            return None
        query, nobody = ("extensions", user, name), list[tuple[Symbol, bool]]()
        ranked = []
        for symbol, is_visible in resolver.memo.get(query, nobody, self._in_reach, user, name):
            if symbol.definition.spaces & space:
                cost, is_sure = resolver.calls.overloads.distances.of_receiver(
                    language, self._receiver(symbol), owner
                )
                if cost is not None and (is_sure or is_visible):
                    ranked.append((not (is_sure and is_visible), cost, symbol))
        if not ranked:
            return None
        ranked.sort(key=lambda entry: entry[:2])
        in_doubt = ranked[0][0]
        costs = {symbol: cost for doubt, cost, symbol in ranked if doubt == in_doubt}
        symbols = list(costs)
        if in_doubt and not self._is_telling(user, name, symbols):
            return None if symbols[0].unit.is_prelude else FOREIGN
        found = Function(tuple(self._option(user, one, owner, costs[one]) for one in symbols))
        return union([found, UNKNOWN]) if in_doubt else found

    def _is_telling(self, user: Unit, name: str, extensions: list[Symbol]) -> bool:
        """Whether the name alone speaks for an extension whose receiver may or may not fit."""
        project, language = self._resolver.project, user.language
        if name in project.common_names(language):
            return False
        files = [
            project.declaring(language, one, name) for one in (keys.CALLABLES, keys.EXTENSIONS)
        ]
        extensions = self._resolver.sight.seen(user, extensions) or extensions
        is_one = extensions[0].unit is extensions[-1].unit
        return extensions[0].unit is user or (is_one and files[0] == files[1])

    def _option(self, user: Unit, symbol: Symbol, owner: Value, cost: float) -> Option:
        bindings: dict[str, Value] = {}
        if symbol.definition.type_parameters:
            self._resolver.calls.inference.unify(user, self._receiver(symbol), owner, bindings)
        skipped = -1 if symbol.flags & Flag.RECEIVER else 0
        return Option(symbol, tuple(bindings.items()), None, skipped, cost)

    def _in_reach(self, user: Unit, name: str) -> list[tuple[Symbol, bool]]:
        """The extensions of a name, each with whether the file is seen to import it."""
        project, language = self._resolver.project, user.language
        listed = [
            one
            for one in project.declared(language, keys.EXTENSIONS, name)
            if one.unit is user or not one.flags & (Flag.PRIVATE | Flag.LOCAL)
        ]
        listed.sort(key=lambda one: (one.unit is not user, -closeness(one.unit.path, user.path)))
        seen = self._namespaces(user, name) if listed else set()
        found = [(one, one.unit is user or _namespace_of(one) in seen) for one in listed]
        prelude = project.prelude(language)
        standard = prelude.named(name) if prelude else []
        return found + [(one, True) for one in standard if one.definition.bases]

    def _namespaces(self, user: Unit, name: str) -> set[str]:
        """Those that a file is in, takes everything from, or takes this name from."""
        resolver = self._resolver
        resolver.memo.keys.add(user.file.key)
        seen = {""}
        for definition in user.definitions:
            namespace = definition.namespace
            while namespace:
                seen.add(namespace)
                namespace = namespace.rpartition(".")[0] if user.language.nested_namespaces else ""
        imports = resolver.project.children(user.file, name, Space.ANY)
        sources = [(user, one.definition.value) for one in imports if one.kind == "import"]
        for unit in (user, *resolver.namespaces.importers_for(user)):
            sources += [(unit, wildcard.source) for wildcard in unit.interface.wildcards]
        for unit, position in sources:
            expressions = unit.interface.expressions
            while expressions[position][0] == Op.MEMBER:
                position = expressions[position][3][0]
            seen.add(expressions[position][1])
        return seen


def _namespace_of(symbol: Symbol) -> str:
    while symbol.parent and symbol.kind != "namespace":
        symbol = symbol.parent
    return symbol.definition.namespace
