"""Calls: which overload they choose, what they return, and what they expect of a lambda."""

from itertools import takewhile
from typing import TYPE_CHECKING

from msgspec.structs import replace

from indexer.facts import SELF, Space
from indexer.kinds import Flag
from indexer.link.arguments import Arguments
from indexer.link.overloads import Overloads
from indexer.link.units import Symbol, Unit
from indexer.link.values import (
    FOREIGN,
    NOTHING,
    UNFILLED,
    UNKNOWN,
    Function,
    Instance,
    Missing,
    Module,
    Option,
    Outside,
    Signature,
    Static,
    Tuple,
    TypeVariable,
    Union,
    Value,
    is_vague,
    mentions_tree,
    options_of,
    own_instance,
    static,
    substitute,
    union,
    upper_bound,
    variables_of,
)

if TYPE_CHECKING:
    from indexer.link.resolver import Resolver

_CONSTRUCTOR_NAMES = ("__init__", "constructor")
# Their instances pass for the object that they are given.
_STAND_INS = frozenset({"Proxy", "LocalProxy", "ObjectProxy", "SimpleLazyObject"})
_CALLABLES = (Function, Signature, Static)


class Calls:
    def __init__(self, resolver: "Resolver") -> None:
        self._resolver = resolver
        self.overloads = Overloads(resolver)

    def result(self, user: Unit, callee: Value, arguments: Arguments | None) -> Value:
        if type(callee) is Function:
            chosen, is_sure = self.overloads.choose(callee, arguments)
            results = [self._returned(user, option, arguments) for option in chosen]
            is_open = not (is_sure or user.language.overloads) and len({*results}) > 1
            return union([*results, UNKNOWN] if is_open else results or [FOREIGN])
        if type(callee) is Static:
            return self._constructed(user, callee, arguments)
        if type(callee) is Union:
            return union([self.result(user, option, arguments) for option in callee.options])
        if type(callee) is Outside:
            if callee.name in _STAND_INS and user.language.gets_own_back:
                return FOREIGN
            if callee.name[:1].isupper() and not user.language.static_outside:
                return Outside(callee.name, is_instance=True)
            if not user.language.static_outside:
                return FOREIGN
            may_pass_on = callee.wraps_tree or (arguments and arguments.name_tree_type())
            return UNKNOWN if may_pass_on else Outside(is_instance=True)
        if type(callee) is Module:
            if not callee.symbol.definition.spaces & Space.CALL:
                return NOTHING  # it only shares the name of the function
            return self.result(
                user, self._resolver.force(self._resolver.default_of(callee)), arguments
            )
        if signature := self.as_signature(user, callee):
            return self._result_for(user, signature, arguments)
        if callee is FOREIGN or (type(callee) is Missing and callee.is_open):
            return FOREIGN
        return NOTHING if callee is NOTHING else UNKNOWN

    def _result_for(self, user: Unit, signature: Signature, arguments: Arguments | None) -> Value:
        """A function type may have type variables of its own."""
        if arguments is None or not variables_of(signature.result).keys() - {SELF}:
            return signature.result
        found: dict[str, Value] = {}
        plain = takewhile(lambda one: not one.keyword, arguments.listed())
        for wanted, argument in zip(signature.parameters, plain, strict=False):
            self.unify(user, wanted, arguments.value(argument), found)
        return substitute(signature.result, found)

    def is_callable(self, user: Unit, value: Value) -> bool:
        return type(value) in (Function, Static) or self.as_signature(user, value) is not None

    def parameter_types(self, function: Symbol) -> tuple[Value, ...]:
        return self._resolver.memo.get(
            ("parameters", function), (), self._parameter_types, function
        )

    def _parameter_types(self, function: Symbol) -> tuple[Value, ...]:
        resolver, frame = self._resolver, self._resolver.frame(function.unit)
        return tuple(
            resolver.value(frame, parameter.type)
            if parameter.type
            else TypeVariable(self.parameter_variable(function, position))
            for position, parameter in enumerate(function.definition.parameters)
        )

    @staticmethod
    def parameter_variable(function: Symbol, position: int) -> str:
        """An untyped parameter is a type variable, so a function that returns it passes it on."""
        return f"{function!r}:{position}"

    def _returned(self, user: Unit, option: Option, arguments: Arguments | None) -> Value:
        symbol = option.symbol
        result = self._resolver.result_of(symbol)
        wanted = variables_of(result)
        if not wanted:
            return result
        bindings = self._bindings(user, option, arguments, wanted)
        own = (*symbol.definition.type_parameters, *(n for n in wanted if ":" in n))
        for name in own:
            if name in wanted and name not in bindings:
                bound = substitute(wanted[name].bound, bindings)
                is_kept = type(bound) is Instance and user.language.infers_results
                bindings[name] = TypeVariable(UNFILLED, bound) if is_kept else bound
        return substitute(result, bindings)

    def _bindings(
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
        types, inferred = self.parameter_types(option.symbol), dict[str, Value]()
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
        signature = self.as_signature(user, substitute(wanted, known))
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
        elif type(given) in _CALLABLES and (signature := self.as_signature(user, wanted)):
            pairs = [(signature.result, self.result(user, given, None))]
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
        if (
            wanted.symbol.unit.is_prelude and len(wanted.arguments) == 1
        ):  # anything iterable will do
            element = resolver.operators.apply(user, "element", wanted)
            if element == wanted.arguments[0]:
                return [(element, resolver.operators.apply(user, "element", given))]
        entry = user.language.operators.get("entry")
        if entry and wanted.symbol.unit.is_prelude:  # and any index signature for a `Record`
            held, offered = (
                resolver.operators.through(user, entry, one) for one in (wanted, given)
            )
            return [(held, offered)] if held and offered else []
        return []

    def constructor(self, user: Unit, instance: Instance) -> Function | None:
        own = own_instance(instance.symbol)
        if instance.symbol.unit.language.labelled:
            made = instance if instance.arguments else own
            inits = self._resolver.members.get(user, made, "init", Space.CALL)
            if type(inits) is not Function:
                return None
            return inits if instance.arguments else Function(tuple(map(_unfilled, inits.options)))
        for name in (instance.symbol.name, *_CONSTRUCTOR_NAMES):
            found = self._resolver.members.of_instance(own, own, name, Space.CALL | Space.APART)
            if type(found) is Function:
                return Function(tuple(Option(one.symbol) for one in found.options))
        return None

    def _constructed(self, user: Unit, callee: Static, arguments: Arguments | None) -> Value:
        made = self._resolver.instance(callee, arguments.type_arguments() if arguments else ())
        if type(made) is Instance and (other := self._made_instead(user, made, arguments)):
            return other
        if type(made) is not Instance or made.arguments or arguments is None:
            return made
        names = made.symbol.definition.type_parameters
        constructor = self.constructor(user, made) if names else None
        if constructor is None:
            return made
        chosen, _ = self.overloads.choose(constructor, arguments)
        wanted = {name: TypeVariable(name) for name in names}
        bindings = self._bindings(user, chosen[0], arguments, wanted) if chosen else {}
        filled = tuple(bindings.get(name, UNKNOWN) for name in names)
        return substitute(Instance(made.symbol, filled), {})

    def _made_instead(self, user: Unit, made: Instance, passed: Arguments | None) -> Value | None:
        """What a class's own `__new__` declares, unless the class is of that type."""
        resolver, names = self._resolver, user.language.operators.get("make")
        makers = resolver.project.children(made.symbol, names[0], Space.CALL) if names else []
        if len(makers) != 1 or not makers[0].flags & Flag.TYPED:
            return None
        bindings = tuple(resolver.hierarchy.bindings(made).items()) if made.arguments else ()
        result = self._returned(user, Option(makers[0], bindings), passed)
        is_other = (type(result) is Tuple and mentions_tree(result.items)) or (
            type(result) is Instance and not resolver.hierarchy.is_subtype(made, result)
        )
        return result if is_other else None

    def expected(self, user: Unit, callee: Value, arguments: Arguments, number: int) -> Value:
        """The type that a call wants for one of its arguments."""
        callee = options_of(callee)[0]
        if type(callee) is Static and isinstance(made := upper_bound(callee.of), Instance):
            if made.symbol.kind == "type":
                return self.expected(
                    user, static(self._resolver.instance(callee)), arguments, number
                )
            if made.symbol.kind == "interface" and not user.language.labelled:  # it wraps a lambda
                return made
            callee = self.constructor(user, made) or UNKNOWN
        if type(callee) is not Function:
            signature = self.as_signature(user, callee)
            parameters = signature.parameters if signature else ()
            return parameters[number] if number < len(parameters) else UNKNOWN
        chosen, is_sure = self.overloads.choose(callee, arguments)
        chosen = chosen if user.language.labelled or not is_sure else chosen[:1]
        asked = [self._asked_by(user, one, arguments, number) for one in chosen]
        return union(asked or [UNKNOWN]) if user.language.labelled or len({*asked}) < 2 else UNKNOWN

    def _asked_by(self, user: Unit, option: Option, arguments: Arguments, number: int) -> Value:
        types = self.parameter_types(option.symbol)
        for at, argument in arguments.passed_to(option) or ():
            if argument.number == number and at < len(types):
                wanted = self.as_signature(user, types[at]) or types[at]
                taken = Tuple(wanted.parameters) if type(wanted) is Signature else wanted
                variables = variables_of(wanted if user.language.associated_types else taken)
                return substitute(
                    wanted, self._bindings(user, option, arguments, variables, number)
                )
        return UNKNOWN

    def as_signature(self, user: Unit, value: Value) -> Signature | None:
        """How a value can be called: as a function type, or through its type's call method."""
        for option in options_of(upper_bound(value)):
            option = upper_bound(option)
            if type(option) is Signature:
                return option
            if type(option) is Instance and (method := self._call_method(user, option)):
                return self._signature_of(method)
        return None

    def expected_signature(self, user: Unit, wanted: Value) -> Signature | None:
        """Also that of an interface's method, which the method of an object implements."""
        for option in options_of(wanted):
            if type(option) is Function:
                return self._signature_of(option.options[0])
        return self.as_signature(user, wanted)

    def _signature_of(self, method: Option) -> Signature | None:
        result = self._resolver.force(self._resolver.value_of(method.symbol))
        written = Signature(result, self.parameter_types(method.symbol))
        signature = substitute(written, dict(method.bindings))
        return signature if type(signature) is Signature else None

    def _call_method(self, user: Unit, instance: Instance) -> Option | None:
        members, names = self._resolver.members, user.language.operators.get("call", ())
        if not names or (user.language.overloads and not members.has(instance.symbol, names[0])):
            names = self._abstract_methods(instance.symbol)
        if len(names) != 1:
            return None
        found = members.of_instance(instance, instance, names[0], Space.CALL)
        return found.options[0] if type(found) is Function else None

    def _abstract_methods(self, symbol: Symbol) -> tuple[str, ...]:
        """A lambda can stand for an interface that has just one."""
        if symbol.kind != "interface" or not symbol.definition.spaces & Space.CALL:
            return ()
        for holder in self._resolver.hierarchy.lineage(symbol).types:
            if names := self._resolver.project.abstract_methods(holder.symbol):
                return names
        return ()


def _is_all_the_rest(user: Unit, function: Symbol, at: int, argument: Value) -> bool:
    """In `Stream.of(array)`, an array stands for its elements."""
    is_array = type(argument) is Instance and argument.symbol.name == user.language.variadic
    is_spread = is_array and user.language.name in ("java", "csharp")
    return is_spread and function.definition.parameters[at].variadic


def _unfilled(constructor: Option) -> Option:
    """Without the type variables that its arguments have to fill."""
    kept = tuple(pair for pair in constructor.bindings if pair[1] != TypeVariable(pair[0]))
    return replace(constructor, bindings=kept)
