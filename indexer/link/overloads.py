"""Chooses among the functions that share a name, by the count and the types of the arguments."""

import re
from typing import TYPE_CHECKING

from msgspec.structs import replace

from indexer.facts import ONE_VALUE, SELF, Op
from indexer.kinds import Flag
from indexer.languages.base import Language
from indexer.link.distance import (
    DOUBTFUL,
    GENERIC,
    MISMATCH,
    Distances,
    is_exception,
    is_in_tree,
    type_name,
)
from indexer.link.labelled import Labelled
from indexer.link.units import Symbol
from indexer.link.values import (
    NOTHING,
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

_INTERFACE = re.compile(r"I[A-Z][a-z]")
_VARIADIC = 100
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
        self.distances = Distances(resolver)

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
        tied = [one for one, (cost, _) in zip(options, costs, strict=True) if cost == best]
        if not language.overloads and len(tied) > 1:
            by_literal = [one for one in tied if _takes_literal(one, arguments)]
            if len(by_literal) > 1 and winner in by_literal:
                return by_literal, False
        if best >= MISMATCH and language.reified:
            # The argument may be converted, so only the count rules a function out.
            fitting = {self._shape(one) for one in options if arguments.passed_to(one) is not None}
            if len(fitting) == 1:
                return [one for one in options if arguments.passed_to(one) is not None][:1], True
        # A dearer option is out, unless an argument of unknown type may suit it better.
        rivals = {
            self._shape(option)
            for option, (cost, wanted) in zip(options, costs, strict=True)
            if cost - best < GENERIC / 2
            or (cost < MISMATCH and wanted != doubts and not _is_required_from_outside(option))
        }
        if language.outer_overloads:
            winner = self._nearest_override(winner, options)
            # Neighbours that tie differ in what is not read, such as a `?`.
            if sum(one.symbol.parent is winner.symbol.parent for one in tied) > 1:
                return [winner], False
        return [winner], best < MISMATCH and len(rivals) == 1

    def _nearest_override(self, method: Option, options: list[Option]) -> Option:
        """An override takes the default arguments of what it overrides, without repeating them."""
        shape, before = self._shape(method), options[: options.index(method)]
        nearer = (one for one in before if one.owner and one.owner is not method.owner)
        same = (
            one for one in nearer if (one.distance, self._shape(one)) == (method.distance, shape)
        )
        return next(same, method) if method.owner else method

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
        if arguments and language.exact_generics:
            is_rivalled = self._has_outside_rival(function, chosen, arguments)
            if is_rivalled is None:
                return [], False
            is_sure &= not is_rivalled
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

    def _has_outside_rival(
        self, function: Function, chosen: Option, passed: "Arguments"
    ) -> bool | None:
        """An outside type's own methods go before an extension, and their shapes are not known.
        None if the extension fits so badly that one of them is more likely meant."""
        symbol, language = chosen.symbol, chosen.symbol.unit.language
        if symbol.unit.is_prelude:
            costs = (self._cost(language, one, passed) for one in function.options if one.symbol.id)
            return any(cost < MISMATCH for cost, _ in costs)
        if chosen.skipped >= 0:
            return False
        if any(one.symbol.unit.is_prelude and one.owner for one in function.options):
            return not passed.type_arguments()
        if not _may_be_taken(symbol, upper_bound(self._types(chosen)[0])):
            return False
        if self._cost(language, chosen, passed)[0] - _EXTENSION - chosen.distance >= DOUBTFUL:
            return None
        return any(map(is_untyped, map(passed.value, passed.without_types())))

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
        return cost < MISMATCH and (not doubts or bool(option.owner and option.owner.id))

    def _types(self, option: Option) -> list[Value]:
        types = self._resolver.calls.parameter_types(option.symbol)
        bindings = {name: value for name, value in option.bindings if not is_vague(value)}
        return [substitute(one, bindings) for one in types]

    def _shape(self, option: Option) -> tuple[object, ...]:
        """Equal for a method and its override, and for a prototype and its body."""
        symbol = option.symbol
        types = self._types(option)[option.skipped < 0 :]
        has_rest = any(one.variadic for one in symbol.definition.parameters)
        language = symbol.unit.language
        arity = language.exact_generics and len(symbol.definition.type_parameters)
        return (*(_erased(one, language) for one in types), has_rest, arity)

    def _cost(
        self, language: Language, option: Option, arguments: "Arguments"
    ) -> tuple[float, list[object]]:
        """How badly the arguments fit, and what is wanted of those whose type is unknown."""
        symbol, pairs = option.symbol, arguments.passed_to(option)
        parameters = symbol.definition.parameters
        if pairs is None:
            # A prelude leaves out the parameters that no type flows through.
            return DOUBTFUL if symbol.unit.is_prelude and not parameters else 2 * MISMATCH, []
        types = self._types(option)
        total: float = option.distance + (_EXTENSION if symbol.definition.bases else 0)
        if language.includes and arguments.has_spread():  # a pack is seldom meant to be empty
            has_room = len(pairs) < len(parameters) or any(one.variadic for one in parameters)
            total += 0 if has_room else DOUBTFUL
        total += max(len(parameters) - len(pairs) - (option.skipped < 0), 0)  # defaults needed
        if symbol.flags & Flag.OWNER_ONLY and symbol.unit is not arguments.user:
            total += 0 if symbol.parent and symbol.parent.flags & Flag.PARTIAL else MISMATCH
        if language.extension_functions:
            names, explicit = symbol.definition.type_parameters, arguments.type_arguments()
            total += MISMATCH if explicit and len(explicit) != len(names) else 0
            if language.exact_generics and explicit:
                types = [substitute(one, dict(zip(names, explicit, strict=False))) for one in types]
            elif language.exact_generics and names:
                total += GENERIC if self._can_infer(symbol) else MISMATCH
        rest = [one for at, one in pairs if parameters[at].variadic]
        is_spread = any(one.variadic for one in parameters)
        doubts = []
        for at, argument in pairs:
            wanted, value = types[at] if at < len(types) else None, arguments.value(argument)
            cost, is_sure = self._argument_cost(language, option, wanted, value)
            if wanted and parameters[at].variadic:  # it also takes them all in one array
                array = self._resolver.builtin(language, language.variadic, wanted)
                whole, _ = self._argument_cost(language, option, array, value)
                is_array = len(rest) == 1 and type_name(value) == language.variadic
                is_spread &= not (language.conversions and is_array and whole < MISMATCH)
                cost = min(cost, whole)
            total += cost
            doubts += [] if is_sure else [wanted and _erased(wanted, language)]
        return total + _VARIADIC * is_spread, doubts

    def _can_infer(self, function: Symbol) -> bool:
        """Whether each type parameter occurs in a parameter, as far as their types are known."""
        expressions = function.unit.interface.expressions
        waiting = [one.type for one in function.definition.parameters]
        names = set(function.definition.type_parameters)
        while waiting and names:
            op, name, _, operands = expressions[waiting.pop()]
            if op == Op.TYPE_VARIABLE:
                names.discard(name)
            else:
                waiting += operands
        return not names

    def _argument_cost(
        self, language: Language, option: Option, written: Value | None, value: Value
    ) -> tuple[float, bool]:
        """With whether enough is known of the argument to tell."""
        given = [upper_bound(one) for one in options_of(value)]
        known = [one for one in given if one is NOTHING or not is_untyped(one)]
        if not known or written is None:
            return 0, bool(known)
        wanted = [upper_bound(one) for one in options_of(written)]
        # Where types are checked, an argument has to fit whichever of its options it is.
        # But an alias may name another number type in each build.
        numbers = sum(type_name(one) in language.conversions for one in known)
        may_vary = language.exact_generics and numbers > 1
        cost = (max if language.conversions and not may_vary else min)(
            min(self.distances.between(language, each, one) for each in wanted) for one in known
        )
        if type(known[0]) is Function:
            if language.exact_generics:
                function = known[0].options[0].symbol
                return cost, self.distances.plain_result(function) is not None
            # An outside type need not be a function type.
            return cost, not (language.outer_overloads and type(wanted[0]) is Outside)
        if DOUBTFUL <= cost < MISMATCH and all(map(is_exception, (*wanted, *known))):
            return cost, False  # one may well be the other's supertype
        if language.impl_blocks and type(written) is TypeVariable and written.name != SELF:
            return min(cost, DOUBTFUL), True  # a blanket impl may meet its bound
        if not language.exact_generics:
            return cost, True
        own = option.symbol.definition.type_parameters
        if type(written) is TypeVariable and written.name in own and value is not NOTHING:
            if option.symbol.flags & Flag.CONSTRAINED:
                return cost, False
            cost = GENERIC if cost < DOUBTFUL else cost
        return cost, not may_vary


def _takes_literal(option: Option, arguments: "Arguments") -> bool:
    pool, parameters = option.symbol.unit.interface.expressions, option.symbol.definition.parameters
    types = (pool[parameters[at].type] for at, _ in arguments.passed_to(option) or ())
    return any((op, number) == (Op.BUILTIN, ONE_VALUE) for op, _, number, _ in types)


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


def _is_required_from_outside(option: Option) -> bool:
    """A standard interface's method, which a type of the tree can only have by declaring it."""
    owner = option.owner
    return bool(
        owner
        and owner.unit.is_prelude
        and owner.kind == "interface"
        and owner.unit.language.exact_generics
    )


def _may_be_taken(extension: Symbol, receiver: Value) -> bool:
    """Whether an outside class may well have a method of its name, as one of a single word."""
    if extension.name in extension.unit.language.builtins:
        return True
    is_class = type(receiver) is Outside and not _INTERFACE.match(receiver.name)
    return is_class and extension.name[1:].islower()


def _is_twin(one: Symbol, other: Symbol) -> bool:
    arities = {len(each.definition.type_parameters) for each in (one, other)}
    return one.unit is other.unit and len(arities) == 1


def _fills_interface(option: Option) -> bool:
    parent = option.symbol.parent
    return bool(parent and parent.kind == "extension" and parent.definition.bases)


def _are_rivals(options: list[Option]) -> bool:
    """Methods of one name for different interfaces, or for different uses of a generic one."""
    return len({one.symbol.parent for one in options}) > 1 and all(map(_fills_interface, options))


def _erased(value: Value, language: Language) -> object:
    """What of a parameter's type tells two overloads apart."""
    if type(value) is Signature and language.exact_generics:
        return tuple(_erased(one, language) for one in (value.result, *value.parameters))
    if isinstance(value, (TypeVariable, Static, Tuple, Signature)):
        return type(value)
    if type(value) is not Instance:
        return type_name(value) or value
    is_array = value.symbol.name == language.variadic
    keeps_all = is_array or language.exact_generics
    kept = [one for one in value.arguments if keeps_all or (language.reified and is_in_tree(one))]
    erased = (_erased(one, language) for one in kept)
    return (value.symbol, *erased) if kept or is_array else value.symbol
