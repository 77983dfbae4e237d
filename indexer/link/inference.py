"""What a call's receiver and arguments say of its type variables."""

from typing import TYPE_CHECKING

from indexer.facts import SELF, Space
from indexer.kinds import Flag
from indexer.link.arguments import Arguments
from indexer.link.units import Symbol, Unit
from indexer.link.values import (
    UNKNOWN,
    Function,
    Instance,
    Option,
    Signature,
    Static,
    Tuple,
    TypeVariable,
    Union,
    Value,
    is_vague,
    substitute,
    union,
    upper_bound,
    variables_of,
)

if TYPE_CHECKING:
    from indexer.link.resolver import Resolver

_CALLABLES = (Function, Signature, Static)


class Inference:
    def __init__(self, resolver: "Resolver") -> None:
        self._resolver = resolver

    def bindings(
        self,
        user: Unit,
        option: Option,
        arguments: Arguments | None,
        wanted: dict[str, TypeVariable],
        before: int | None = None,
    ) -> dict[str, Value]:
        """What the receiver and the arguments say of the wanted type variables."""
        if not user.language.associated_types:
            return self._inferred(user, option, arguments, wanted, before)
        roots = {name.partition(".")[0]: variable for name, variable in wanted.items()}
        found = self._inferred(user, option, arguments, roots, before)
        if arguments and (declared := arguments.wanted_result()):
            self.unify(user, self._resolver.result_of(option.symbol), declared, found)
        return self._resolver.associated.completed(found, wanted)

    def _inferred(
        self,
        user: Unit,
        option: Option,
        arguments: Arguments | None,
        wanted: dict[str, TypeVariable],
        before: int | None,
    ) -> dict[str, Value]:
        names = option.symbol.definition.type_parameters
        hidden = () if option.owner is None and option.symbol.definition.bases else names
        known = {name: value for name, value in option.bindings if name not in hidden}
        unfilled: dict[str, Value] = {}
        parent = option.symbol.parent
        if parent and parent.kind == "extension" and not option.symbol.flags & Flag.RECEIVER:
            # `Type::new(x)` names no type arguments, so its own arguments give them.
            unfilled = {name: known.pop(name) for name in list(known) if known[name] is UNKNOWN}
        if arguments is None or wanted.keys() <= known.keys():
            return unfilled | known
        known.update(zip(names, arguments.type_arguments(), strict=False))
        types, inferred = self._resolver.calls.parameter_types(option.symbol), dict[str, Value]()
        passed = arguments.passed_to(option)
        if passed is None and before is None and len(listed := arguments.without_types()) == 1:
            # In Go, the results of one call may be all the arguments of another.
            self.unify(user, Tuple(types), arguments.value(listed[0]), inferred)
        for at, argument in passed or ():
            if argument.number == before:
                continue  # what is expected of an argument does not follow from itself
            if at < len(types) and (wanted.keys() - known.keys()) & variables_of(types[at]).keys():
                value = arguments.value(argument)
                if type(value) is Function and (owner := value.options[0].owner):
                    value = self._on_first(user, value, owner, types[at], known) or value
                if len(passed or ()) == at + 1 and _is_all_the_rest(user, option.symbol, at, value):
                    value = self._resolver.operators.apply(user, "element", value)
                if before is None or argument.number < before or type(value) is not Function:
                    self.unify(user, types[at], value, inferred)
        return unfilled | inferred | known

    def _on_first(
        self, user: Unit, method: Function, owner: Symbol, wanted: Value, known: dict[str, Value]
    ) -> Value | None:
        """`List::stream` gets its type's arguments from the receiver that it is called with."""
        names, option = owner.definition.type_parameters, method.options[0]
        filled = (value for name, value in option.bindings if name != SELF)
        if not names or any(value is not UNKNOWN for value in filled):
            return None
        signature = self._resolver.calls.as_signature(user, substitute(wanted, known))
        first = upper_bound(signature.parameters[0]) if signature and signature.parameters else None
        if type(first) is not Instance or not self._resolver.hierarchy.as_ancestor(first, owner):
            return None
        return self._resolver.members.of_instance(first, first, option.symbol.name, Space.CALL)

    def unify(self, user: Unit, wanted: Value, given: Value, found: dict[str, Value]) -> None:
        """Match a parameter's type against an argument, and note each type variable's value."""
        if type(wanted) is TypeVariable:
            if not is_vague(given) or type(given) is TypeVariable:
                found.setdefault(wanted.name, given)
            if isinstance(wanted.bound, (Signature, Instance)):
                self.unify(user, wanted.bound, given, found)
            return
        pairs: list[tuple[Value, Value]] = []
        if type(wanted) is Union:
            # A bare type variable takes what the more specific options leave.
            ordered = sorted(wanted.options, key=lambda one: type(one) is TypeVariable)
            pairs = [(option, given) for option in ordered]
        elif type(given) is Union:
            self._unify_each(user, wanted, given, found)
        elif type(wanted) is Static and type(given) is Static:
            pairs = [(wanted.of, given.of)]
        elif type(wanted) is Tuple and type(given) is Tuple:
            pairs = list(zip(wanted.items, given.items, strict=False))
        elif type(given) in _CALLABLES and (
            signature := self._resolver.calls.as_signature(user, wanted)
        ):
            pairs = [(signature.result, self._resolver.calls.result(user, given, None))]
        elif type(wanted) is Instance:
            pairs = self._argument_pairs(user, wanted, given)
        for inner_wanted, inner_given in pairs:
            self.unify(user, inner_wanted, inner_given, found)

    def _unify_each(self, user: Unit, wanted: Value, given: Union, found: dict[str, Value]) -> None:
        """In a script the options need have no type in common, so each counts."""
        each: dict[str, list[Value]] = {}
        for option in given.options:
            own: dict[str, Value] = {}
            self.unify(user, wanted, option, own)
            for name, value in own.items():
                each.setdefault(name, []).append(value)
        for name, values in each.items():
            found.setdefault(name, union(values) if user.language.gets_own_back else values[0])

    def _argument_pairs(
        self, user: Unit, wanted: Instance, given: Value
    ) -> list[tuple[Value, Value]]:
        resolver, instance = self._resolver, upper_bound(given)
        if wanted.symbol.kind == "interface" and user.language.associated_types:
            associated = resolver.associated.arguments(given, wanted)
            return list(zip(wanted.arguments, associated, strict=False))
        seen = type(instance) is Instance and resolver.hierarchy.as_ancestor(
            instance, wanted.symbol
        )
        if seen:
            return list(zip(wanted.arguments, seen.arguments, strict=False))
        if not wanted.symbol.unit.is_prelude:
            return []
        if len(wanted.arguments) == 1:  # anything iterable will do
            element = resolver.operators.apply(user, "element", wanted)
            if element == wanted.arguments[0]:
                return [(element, resolver.operators.apply(user, "element", given))]
        if entry := user.language.operators.get("entry"):  # and any index signature for a `Record`
            held, offered = (
                resolver.operators.through(user, entry, one) for one in (wanted, given)
            )
            return [(held, offered)] if held and offered else []
        return []


def _is_all_the_rest(user: Unit, function: Symbol, at: int, argument: Value) -> bool:
    """In `Stream.of(array)`, an array stands for its elements."""
    is_array = type(argument) is Instance and argument.symbol.name == user.language.variadic
    is_spread = is_array and user.language.name in ("java", "csharp")
    return is_spread and function.definition.parameters[at].variadic
