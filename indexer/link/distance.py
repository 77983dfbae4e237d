"""How far an argument's type is from its parameter's. The call that costs least wins."""

from typing import TYPE_CHECKING

from indexer.facts import Op, Space
from indexer.kinds import Flag
from indexer.languages.base import Language
from indexer.link.units import Symbol
from indexer.link.values import (
    NOTHING,
    UNKNOWN,
    Function,
    Instance,
    Outside,
    Signature,
    Tuple,
    TypeVariable,
    Value,
    is_untyped,
    is_vague,
    options_of,
    upper_bound,
)

if TYPE_CHECKING:
    from indexer.link.resolver import Resolver

SAME, UNSURE, TOP_TYPE, MISMATCH = 0, 20, 30, 1_000_000
GENERIC = 0.125  # a type variable yields to the very type, but not to a supertype
HINT = GENERIC / 64  # it orders the overloads that tie, but leaves the doubt
DOUBTFUL = 150  # it fits only if a type outside the tree has the right supertypes
_CONVERTED = DOUBTFUL - 1  # by an operator of the tree, which no receiver is
_VOID = "void"


class Distances:
    def __init__(self, resolver: "Resolver") -> None:
        self._resolver = resolver

    def of_receiver(
        self, language: Language, wanted: Value, given: Value
    ) -> tuple[float | None, bool]:
        """None when the receiver is not of the type, and whether that is sure."""
        wanted = upper_bound(wanted)
        if is_vague(wanted) or type_name(wanted) == language.top_type:
            return TOP_TYPE, True
        known = [one for one in map(upper_bound, options_of(given)) if not is_untyped(one)]
        costs = (self.between(language, w, one) for w in options_of(wanted) for one in known)
        cost = min((MISMATCH if one == _CONVERTED else one for one in costs), default=DOUBTFUL)
        return cost if cost < MISMATCH else None, cost < DOUBTFUL

    def between(self, language: Language, wanted: Value, given: Value) -> float:
        wanted_name, given_name = type_name(wanted), type_name(given)
        conversions = language.conversions
        if wanted_name in (wider := conversions.get(given_name, ())):
            return wider.index(wanted_name) + 1
        if is_vague(wanted) or wanted_name == language.top_type:
            return TOP_TYPE
        if given is NOTHING:
            return MISMATCH if wanted_name in conversions and wanted_name.islower() else SAME
        if isinstance(given, (Function, Signature)):
            return self._of_callback(language, wanted, given)
        if isinstance(given, Instance) and isinstance(wanted, Instance):
            cost = self._of_subtype(language, wanted, given)
            if cost is not None:
                return cost
        if given_name and given_name == wanted_name and not isinstance(given, Instance):
            return SAME
        if type(given) is Tuple and type(wanted) is Tuple and language.exact_generics:
            is_alike = len(given.items) == len(wanted.items)
            return self._of_each(language, wanted.items, given.items) if is_alike else MISMATCH
        if type(given) is Tuple and language.impl_blocks:
            is_alike = type(wanted) is Tuple and len(given.items) == len(wanted.items)
            return SAME if is_alike else MISMATCH
        if self._is_convertible(language, wanted, given):
            return _CONVERTED
        if given_name in conversions or wanted_name in conversions or is_in_tree(wanted):
            return MISMATCH
        if language.variadic in (given_name, wanted_name) and conversions:
            return MISMATCH
        return self._to_outside(language, wanted, given)

    def _to_outside(self, language: Language, wanted: Value, given: Value) -> float:
        """The supertypes of types from outside are not known."""
        wanted_name, given_name = type_name(wanted), type_name(given)
        if is_in_tree(given) and isinstance(given, Instance):
            lineage = self._resolver.hierarchy.lineage(given.symbol)
            if wanted_name in lineage.outside:
                return UNSURE - 1
            is_open = lineage.is_open or lineage.is_dynamic
            is_enum = given.symbol.kind == "enum" and wanted_name == "Enum"
            return UNSURE if is_enum else DOUBTFUL if is_open else MISMATCH
        if is_exception(given) and wanted_name in language.exception_bases:
            return UNSURE - 1 - language.exception_bases[::-1].index(wanted_name)
        if Outside not in (type(wanted), type(given)):
            return MISMATCH
        # A `FileReader` is rather a `Reader` than a `File`.
        return DOUBTFUL + HINT * (not given_name.endswith(wanted_name))

    def _is_convertible(self, language: Language, *types: Value) -> bool:
        """Whether one of them declares a conversion, which may be the one between them."""
        find = self._resolver.members.holders.find
        return any(
            find(one.symbol, name, Space.APART, False)
            for name in language.operators.get("convert", ())
            for one in types
            if type(one) is Instance
        )

    def _of_subtype(self, language: Language, wanted: Instance, given: Instance) -> float | None:
        is_array = given.symbol.name == language.variadic
        if is_array and given.arguments and wanted.symbol.name == language.variadic:
            return self._of_elements(language, wanted, given)
        ancestors = [one.symbol for one in self._resolver.hierarchy.lineage(given.symbol).types]
        if wanted.symbol not in ancestors:
            return None
        steps = min(ancestors.index(wanted.symbol), UNSURE - 1)
        if is_array and wanted.symbol is not given.symbol:
            steps = UNSURE + 1  # an array suits any array of its elements better
        elif self._holds_other(wanted, given):
            return DOUBTFUL
        if language.exact_generics and wanted.arguments:
            seen = self._resolver.hierarchy.as_ancestor(given, wanted.symbol) or given
            return steps + self._of_each(language, wanted.arguments, seen.arguments)
        return steps

    def _holds_other(self, wanted: Instance, given: Instance) -> bool:
        """Whether type arguments of the tree's rule it out, as a `List<A>` for a `List<B>`."""
        hierarchy = self._resolver.hierarchy
        seen = hierarchy.as_ancestor(given, wanted.symbol) if wanted.arguments else None
        return any(
            is_in_tree(one)
            and is_in_tree(other)
            and not (hierarchy.is_subtype(other, one) or hierarchy.is_subtype(one, other))
            for one, other in zip(wanted.arguments, seen.arguments if seen else (), strict=False)
        )

    def _of_each(
        self, language: Language, wanted: tuple[Value, ...], given: tuple[Value, ...]
    ) -> float:
        pairs = zip(wanted, given, strict=False)
        return sum(self._of_type_argument(language, one, other) for one, other in pairs)

    def _of_type_argument(self, language: Language, wanted: Value, given: Value) -> float:
        """No number converts here, but a supertype may do, in either direction."""
        if type(wanted) is TypeVariable:
            return GENERIC
        if type(given) is TypeVariable:
            return 2 * GENERIC
        if is_untyped(wanted) or is_untyped(given):
            return SAME
        names = type_name(wanted), type_name(given)
        if any(_is_number(language, name) for name in names):
            return SAME if names[0] == names[1] else DOUBTFUL
        cost = self.between(language, wanted, given)
        return cost if cost < 1 else 1 if cost < DOUBTFUL else UNSURE

    def _of_elements(self, language: Language, wanted: Instance, given: Instance) -> float:
        """An array of numbers converts to no other array."""
        written = (*wanted.arguments, UNKNOWN)[0]
        if language.exact_generics and type(written) is TypeVariable and is_vague(written):
            return GENERIC
        one, other = upper_bound(given.arguments[0]), upper_bound(written)
        if _is_number(language, type_name(one)):
            return SAME if type_name(one) == type_name(other) else MISMATCH
        cost = SAME if is_untyped(one) else self.between(language, other, one)
        return cost if cost >= MISMATCH else min(cost, UNSURE)

    def _of_callback(self, language: Language, wanted: Value, given: Value) -> float:
        if isinstance(wanted, Outside):
            return MISMATCH if wanted.name in language.conversions else UNSURE
        if isinstance(wanted, Signature) and isinstance(given, Signature):
            return self._of_signature(language, wanted, given)
        if not isinstance(given, Function):
            return MISMATCH
        signature = self._resolver.calls.as_signature(given.options[0].symbol.unit, wanted)
        if signature is None:
            return MISMATCH
        options = given.options if language.exact_generics else given.options[:1]
        return min(self._of_function(language, signature, one.symbol) for one in options)

    def _of_signature(self, language: Language, wanted: Signature, given: Signature) -> float:
        is_same_count = len(wanted.parameters) == len(given.parameters)
        if not language.exact_generics:
            return SAME if is_same_count else UNSURE
        if not is_same_count or _is_void(wanted.result) != _is_void(given.result):
            return MISMATCH
        types = ((one.result, *one.parameters) for one in (wanted, given))
        return self._of_each(language, *types)

    def _of_function(self, language: Language, wanted: Signature, function: Symbol) -> float:
        parameters, count = function.definition.parameters, len(wanted.parameters)
        if count != sum(not one.optional for one in parameters):
            if count == len(parameters):
                return SAME + 1
            # `delegate { }` suits any count.
            is_sure = parameters or function.kind != "lambda"
            return MISMATCH if language.exact_generics and is_sure else UNSURE
        if not language.exact_generics:
            return SAME
        if function.flags & Flag.ASYNC and function.kind == "lambda":
            is_task = type_name(wanted.result).endswith("Task")
            return SAME if is_task else 1 + _is_void(wanted.result)
        result = self.plain_result(function)
        if result is None:  # any value suits a type variable, and any call suits `void`
            return GENERIC * (0 if is_vague(wanted.result) else 2 if _is_void(wanted.result) else 3)
        if _is_void(result) != _is_void(wanted.result):
            return UNSURE if _is_void(wanted.result) else DOUBTFUL
        if type(wanted.result) is TypeVariable or is_untyped(result):
            return GENERIC
        return min(self.between(language, wanted.result, upper_bound(result)), DOUBTFUL)

    def plain_result(self, function: Symbol) -> Value | None:
        """None where it would follow from the very call that is being chosen."""
        definition = function.definition
        op, _, _, operands = function.unit.interface.expressions[definition.value]
        is_typed = function.flags & Flag.TYPED or all(one.type for one in definition.parameters)
        if function.flags & Flag.ASYNC or not (is_typed or (op == Op.BUILTIN and not operands)):
            return None
        result = self._resolver.result_of(function)
        return None if type(result) is not TypeVariable and is_untyped(result) else result


def type_name(value: Value) -> str:
    if isinstance(value, Outside):
        return value.name
    return value.symbol.name if isinstance(value, Instance) else ""


def is_in_tree(value: Value) -> bool:
    return isinstance(value, Instance) and not value.symbol.unit.is_prelude


def is_exception(value: Value) -> bool:
    return type_name(value).endswith("Exception")


def _is_number(language: Language, name: str) -> bool:
    return name in language.conversions and name.islower()


def _is_void(value: Value) -> bool:
    return type_name(value) == _VOID
