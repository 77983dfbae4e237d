"""Calls: which overload they choose, what they return, and what they expect of a lambda."""

from itertools import takewhile
from typing import TYPE_CHECKING

from msgspec.structs import replace

from indexer.facts import SELF, Space
from indexer.kinds import Flag
from indexer.link.arguments import Arguments
from indexer.link.inference import Inference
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


class Calls:
    def __init__(self, resolver: "Resolver") -> None:
        self._resolver = resolver
        self.overloads = Overloads(resolver)
        self.inference = Inference(resolver)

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
            held = self._resolver.exports.default_of(callee, is_held=True)
            return self.result(user, held, arguments)
        if signatures := self._call_signatures(user, callee):
            return self.result(user, signatures, arguments)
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
            self.inference.unify(user, wanted, arguments.value(argument), found)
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
        bindings = self.inference.bindings(user, option, arguments, wanted)
        own = (*symbol.definition.type_parameters, *(n for n in wanted if ":" in n))
        for name in own:
            if name in wanted and name not in bindings:
                bound = substitute(wanted[name].bound, bindings)
                is_kept = type(bound) is Instance and user.language.infers_results
                bindings[name] = TypeVariable(UNFILLED, bound) if is_kept else bound
        return substitute(result, bindings)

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
                options = [one for one in found.options if one.owner is found.options[0].owner]
                return Function(tuple(Option(one.symbol) for one in options))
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
        bindings = self.inference.bindings(user, chosen[0], arguments, wanted) if chosen else {}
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
        callee = self._call_signatures(user, callee) or callee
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
                    wanted, self.inference.bindings(user, option, arguments, variables, number)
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

    def _call_signatures(self, user: Unit, value: Value) -> Function | None:
        """Those of a callable object, if its arguments choose among them or fill their types."""
        names = user.language.operators.get("call")
        if type(value) is not Instance or not names or user.language.overloads:
            return None
        found = self._resolver.members.of_instance(value, value, names[0], Space.CALL)
        if type(found) is not Function:
            return None
        first, *others = found.options
        return found if others or first.symbol.definition.type_parameters else None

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


def _unfilled(constructor: Option) -> Option:
    """Without the type variables that its arguments have to fill."""
    kept = tuple(pair for pair in constructor.bindings if pair[1] != TypeVariable(pair[0]))
    return replace(constructor, bindings=kept)
