"""Chooses among the functions that share a name, by the count and the types of the arguments."""

from typing import TYPE_CHECKING

from msgspec.structs import replace

from indexer.kinds import Flag
from indexer.languages.base import Language
from indexer.link.labelled import Labelled
from indexer.link.units import Symbol
from indexer.link.values import (
    NOTHING,
    UNKNOWN,
    Function,
    Instance,
    Option,
    Outside,
    Signature,
    Static,
    Tuple,
    TypeVariable,
    Value,
    Variable,
    is_untyped,
    is_vague,
    options_of,
    substitute,
    upper_bound,
)

if TYPE_CHECKING:
    from indexer.link.arguments import Arguments
    from indexer.link.resolver import Resolver

# What an argument costs, by how far its type is from the parameter's. The cheapest call wins.
_SAME, _UNSURE, _TOP_TYPE, _VARIADIC, _MISMATCH = 0, 20, 30, 100, 1_000_000
_DOUBTFUL = 150  # it fits only if a type outside the tree has the right supertypes
_EXTENSION = 1_000  # a type's own method goes first
_OUTER_SCOPE = 10_000  # and an inner scope's function before both


def with_outer(inner: Value, outer: Value) -> Value:
    """A scope's functions, then those further out. A function goes before a variable."""
    functions = [one for one in options_of(inner) if type(one) is Function]
    if not functions or any(type(one) not in (Function, Variable) for one in options_of(inner)):
        return inner
    near = {option.symbol: option for function in functions for option in function.options}
    further = (
        replace(option, distance=option.distance + _OUTER_SCOPE)
        for option in (outer.options if type(outer) is Function else ())
        if option.symbol not in near
    )
    return Function((*near.values(), *further))


class Overloads:
    def __init__(self, resolver: "Resolver") -> None:
        self._resolver = resolver
        self._labelled = Labelled(resolver)

    def choose(
        self, function: Function, arguments: "Arguments | None"
    ) -> tuple[list[Option], bool]:
        """The definitions that a call means, and whether the arguments left no doubt."""
        options = list(function.options)
        language = options[0].symbol.unit.language
        if language.labelled and arguments:
            return self._labelled.contenders(function, arguments)
        if len(options) == 1:
            return options, True
        signatures = [one for one in options if one.symbol.flags & Flag.DECLARATION]
        if not language.overloads and _are_rivals(variants := _variants(options)):
            options = variants
            if arguments is None:
                return options[:1], False
        elif not language.overloads:
            if not signatures or arguments is None:
                return _variants(options), True
            options = signatures
        if arguments is None:
            return options[:1], len({self._shape(option) for option in options}) == 1
        costs = [self._cost(language, option, arguments) for option in options]
        best = min(cost for cost, _ in costs)
        winner, (_, doubts) = next(p for p in zip(options, costs, strict=True) if p[1][0] == best)
        if best >= _MISMATCH and language.includes:
            # A constructor may convert the argument, so only the count rules a function out.
            fitting = {self._shape(one) for one in options if arguments.passed_to(one) is not None}
            if len(fitting) == 1:
                return [one for one in options if arguments.passed_to(one) is not None][:1], True
        # A dearer option is out, unless an argument of unknown type may suit it better.
        rivals = {
            self._shape(option)
            for option, (cost, wanted) in zip(options, costs, strict=True)
            if cost == best or (cost < _MISMATCH and wanted != doubts)
        }
        if language.outer_overloads:
            winner = self._nearest_override(winner, options)
            # Neighbours that tie differ in what is not read, such as a `?`.
            tied = (one for one, (cost, _) in zip(options, costs, strict=True) if cost == best)
            if sum(one.symbol.parent is winner.symbol.parent for one in tied) > 1:
                return [winner], False
        return [winner], best < _MISMATCH and len(rivals) == 1

    def _nearest_override(self, method: Option, options: list[Option]) -> Option:
        """An override takes the default arguments of what it overrides, without repeating them."""
        shape, before = self._shape(method), options[: options.index(method)]
        nearer = (one for one in before if one.owner and one.owner is not method.owner)
        same = (
            one for one in nearer if (one.distance, self._shape(one)) == (method.distance, shape)
        )
        return next(same, method) if method.owner else method

    def fit(self, language: Language, wanted: Value, given: Value) -> tuple[int | None, bool]:
        """How far a receiver is from a type, None when it is not one, and whether that is sure."""
        wanted = upper_bound(wanted)
        if is_vague(wanted) or _name(wanted) == language.top_type:
            return _TOP_TYPE, True
        known = [one for one in map(upper_bound, options_of(given)) if not is_untyped(one)]
        costs = (self._distance(language, w, one) for w in options_of(wanted) for one in known)
        cost = min(costs, default=_DOUBTFUL)
        return cost if cost < _MISMATCH else None, cost < _DOUBTFUL

    def targets(
        self, function: Function, arguments: "Arguments | None"
    ) -> tuple[list[Option], bool]:
        """Like `choose`, but with each signature replaced by its body where there is one."""
        first = function.options[0]
        language = first.symbol.unit.language
        if not language.overloads:
            if len(function.options) == 1 and arguments is None:
                return [first], True
            variants = _variants(list(function.options))
            if arguments and all(map(_fills_interface, variants)):
                variants = [one for one in variants if self._accepts(one, arguments)]
            if _are_rivals(variants):
                return self.choose(Function(tuple(variants)), arguments)
            return variants, True
        if language.labelled:
            return self._labelled.targets(function, arguments)
        is_extension = language.extension_functions and first.symbol.definition.bases
        may_have_more = language.outer_overloads or is_extension
        may_have_more = may_have_more or self._inherits_unseen(first)
        passed = arguments if may_have_more else None
        if passed and all(passed.passed_to(one) is None for one in function.options):
            return [], False  # one with other parameters, which the tree does not show
        (chosen,), is_sure = self.choose(function, arguments)
        has_branches = bool(language.syntax.regions)
        if not has_branches and any(one.symbol.flags & Flag.UNSELECTED for one in function.options):
            siblings = (one for one in function.options if one.owner is chosen.owner)
            return [one for one in siblings if self._is_variant(one, chosen)], is_sure
        if not (has_branches or chosen.symbol.flags & Flag.DECLARATION):
            return [chosen], is_sure
        count = len(chosen.symbol.definition.parameters)
        bodies = [
            one
            for one in function.options
            if not one.symbol.flags & Flag.DECLARATION
            and one.owner is chosen.owner
            and len(one.symbol.definition.parameters) == count
        ]
        same = [one for one in bodies if one is chosen or self._shape(one) == self._shape(chosen)]
        if has_branches and same:
            # They differ in what is not read: `const`, `&`, type arguments or an `#if`.
            body = (chosen if chosen in same else same[0]).symbol
            twins = [one for one in same if _is_twin(one.symbol, body)]
            usual = [one for one in twins if not one.symbol.flags & Flag.UNSELECTED]
            return twins, is_sure and (len(usual) < 2 or chosen.symbol.kind == "macro")
        elsewhere = [one for one in bodies if one.symbol.parent is not chosen.symbol.parent]
        return (same or elsewhere or [chosen])[:1], is_sure

    def _is_variant(self, one: Option, other: Option) -> bool:
        """Their types may be variants too, so the parameters' names have to tell."""
        return one is other or (
            one.symbol.unit is not other.symbol.unit
            and [p.name for p in one.symbol.definition.parameters]
            == [p.name for p in other.symbol.definition.parameters]
        )

    def _inherits_unseen(self, option: Option) -> bool:
        symbol, lineage = option.symbol, self._resolver.hierarchy.lineage
        is_universal = symbol.name in symbol.unit.language.builtins  # the top type has it too
        return bool(symbol.id and option.owner and (is_universal or lineage(option.owner).outside))

    def _accepts(self, option: Option, arguments: "Arguments") -> bool:
        """An outside type has its own methods of the name, so there the arguments must be known."""
        cost, doubts = self._cost(option.symbol.unit.language, option, arguments)
        return cost < _MISMATCH and (not doubts or bool(option.owner and option.owner.id))

    def _types(self, option: Option) -> list[Value]:
        types = self._resolver.calls.parameter_types(option.symbol)
        bindings = {name: value for name, value in option.bindings if not is_vague(value)}
        return [substitute(one, bindings) for one in types]

    def _shape(self, option: Option) -> tuple[object, ...]:
        """Equal for a method and its override, and for a prototype and its body."""
        symbol = option.symbol
        types = self._types(option)[option.skipped < 0 :]
        has_rest = any(one.variadic for one in symbol.definition.parameters)
        return (*map(_erased, types), has_rest)

    def _cost(
        self, language: Language, option: Option, arguments: "Arguments"
    ) -> tuple[int, list[object]]:
        """How badly the arguments fit, and what is wanted of those whose type is unknown."""
        pairs = arguments.passed_to(option)
        if pairs is None:
            # A prelude leaves out the parameters that no type flows through.
            is_bare = option.symbol.unit.is_prelude and not option.symbol.definition.parameters
            return _DOUBTFUL if is_bare else 2 * _MISMATCH, []
        types, parameters = self._types(option), option.symbol.definition.parameters
        total = 0
        if any(parameter.variadic for parameter in parameters):
            rest = [_name(arguments.value(one)) for at, one in pairs if parameters[at].variadic]
            total = 0 if language.conversions and rest == [language.variadic] else _VARIADIC
        total += option.distance + (_EXTENSION if option.symbol.definition.bases else 0)
        total += max(len(parameters) - len(pairs) - (option.skipped < 0), 0)  # defaults needed
        explicit = len(arguments.type_arguments()) if language.extension_functions else 0
        if explicit and explicit != len(option.symbol.definition.type_parameters):
            total += _MISMATCH
        doubts = []
        # Where types are checked, an argument has to fit whichever of its options it is.
        combine = max if language.conversions else min
        for at, argument in pairs:
            given = [upper_bound(one) for one in options_of(arguments.value(argument))]
            known = [one for one in given if one is NOTHING or not is_untyped(one)]
            if not known:
                doubts.append(_erased(types[at]) if at < len(types) else None)
            if known and at < len(types):
                wanted = [upper_bound(one) for one in options_of(types[at])]
                is_lambda = language.outer_overloads and type(known[0]) is Function
                if is_lambda and type(wanted[0]) is Outside:  # which need not be a function type
                    doubts.append(_erased(types[at]))
                if parameters[at].variadic:  # it also takes them all in one array
                    wanted.append(self._resolver.builtin(language, language.variadic, types[at]))
                total += combine(
                    min(self._distance(language, each, one) for each in wanted) for one in known
                )
        return total, doubts

    def _distance(self, language: Language, wanted: Value, given: Value) -> int:
        wanted_name, given_name = _name(wanted), _name(given)
        conversions = language.conversions
        if wanted_name in (wider := conversions.get(given_name, ())):
            return wider.index(wanted_name) + 1
        if is_vague(wanted) or wanted_name == language.top_type:
            return _TOP_TYPE
        if given is NOTHING:
            return _MISMATCH if wanted_name in conversions and wanted_name.islower() else _SAME
        if isinstance(given, (Function, Signature)):
            return self._callback_distance(language, wanted, given)
        if isinstance(given, Instance) and isinstance(wanted, Instance):
            if given_name == wanted_name == language.variadic and given.arguments:
                return self._element_distance(language, wanted, given)
            ancestors = [one.symbol for one in self._resolver.hierarchy.lineage(given.symbol).types]
            if wanted.symbol in ancestors:
                if given_name == language.variadic != wanted_name:
                    return _UNSURE + 1  # an array suits any array of its elements better
                steps = min(ancestors.index(wanted.symbol), _UNSURE - 1)
                return _DOUBTFUL if self._holds_other(wanted, given) else steps
        if given_name and given_name == wanted_name and not isinstance(given, Instance):
            return _SAME
        if given_name in conversions or wanted_name in conversions or _is_in_tree(wanted):
            return _MISMATCH
        if language.variadic in (given_name, wanted_name) and conversions:
            return _MISMATCH
        if _is_in_tree(given) and isinstance(given, Instance):
            lineage = self._resolver.hierarchy.lineage(given.symbol)
            if wanted_name in lineage.outside:
                return _UNSURE - 1
            return _DOUBTFUL if lineage.is_open or lineage.is_dynamic else _MISMATCH
        return _DOUBTFUL if Outside in (type(wanted), type(given)) else _MISMATCH

    def _holds_other(self, wanted: Instance, given: Instance) -> bool:
        """Whether type arguments of the tree's rule it out, as a `List<A>` for a `List<B>`."""
        hierarchy = self._resolver.hierarchy
        seen = hierarchy.as_ancestor(given, wanted.symbol) if wanted.arguments else None
        return any(
            _is_in_tree(one)
            and _is_in_tree(other)
            and not (hierarchy.is_subtype(other, one) or hierarchy.is_subtype(one, other))
            for one, other in zip(wanted.arguments, seen.arguments if seen else (), strict=False)
        )

    def _element_distance(self, language: Language, wanted: Instance, given: Instance) -> int:
        """An array of numbers converts to no other array."""
        one, other = upper_bound(given.arguments[0]), upper_bound((*wanted.arguments, UNKNOWN)[0])
        if _name(one) in language.conversions and _name(one).islower():
            return _SAME if _name(one) == _name(other) else _MISMATCH
        cost = _SAME if is_untyped(one) else self._distance(language, other, one)
        return cost if cost >= _MISMATCH else min(cost, _UNSURE)

    def _callback_distance(self, language: Language, wanted: Value, given: Value) -> int:
        if isinstance(wanted, Outside):
            return _MISMATCH if wanted.name in language.conversions else _UNSURE
        user = given.options[0].symbol.unit if isinstance(given, Function) else None
        signature = self._resolver.calls.as_signature(user, wanted) if user else None
        if isinstance(wanted, Signature) and isinstance(given, Signature):
            return _SAME if len(wanted.parameters) == len(given.parameters) else _UNSURE
        if signature is None or not isinstance(given, Function):
            return _MISMATCH
        parameters, count = given.options[0].symbol.definition.parameters, len(signature.parameters)
        if count == sum(not one.optional for one in parameters):
            return _SAME
        return _SAME + 1 if count == len(parameters) else _UNSURE


def _variants(options: list[Option]) -> list[Option]:
    """With no overloading, definitions of one name in one place are alternatives of each other."""
    nearest = [one for one in options if one.owner is options[0].owner]
    if (parent := nearest[0].symbol.parent) and parent.kind == "trait" and parent.id:
        # Its own method goes before one that a blanket impl gives to all that have the trait.
        nearest = [one for one in nearest if not _fills_interface(one)]
    bodies = [one for one in nearest if not one.symbol.flags & Flag.DECLARATION]
    if len(bodies) > 1:
        bodies = [one for one in bodies if not _fills_interface(one)] or bodies
    if bodies and bodies[0].symbol.kind == "property":
        return [min(bodies, key=lambda one: len(one.symbol.definition.parameters))]  # the getter
    return bodies or nearest[:1]


def _is_twin(one: Symbol, other: Symbol) -> bool:
    arities = {len(each.definition.type_parameters) for each in (one, other)}
    return one.unit is other.unit and len(arities) == 1


def _fills_interface(option: Option) -> bool:
    parent = option.symbol.parent
    return bool(parent and parent.kind == "extension" and parent.definition.bases)


def _are_rivals(options: list[Option]) -> bool:
    """Methods of one name for different interfaces, or for different uses of a generic one."""
    return len({one.symbol.parent for one in options}) > 1 and all(map(_fills_interface, options))


def _name(value: Value) -> str:
    if isinstance(value, Outside):
        return value.name
    return value.symbol.name if isinstance(value, Instance) else ""


def _is_in_tree(value: Value) -> bool:
    return isinstance(value, Instance) and not value.symbol.unit.is_prelude


def _erased(value: Value) -> object:
    if isinstance(value, (TypeVariable, Static, Tuple, Signature)):
        return type(value)
    if type(value) is not Instance:
        return _name(value) or value
    language = value.symbol.unit.language
    is_array = value.symbol.name == language.variadic
    kept = [one for one in value.arguments if is_array or (language.reified and _is_in_tree(one))]
    return (value.symbol, *map(_erased, kept)) if kept or is_array else value.symbol
