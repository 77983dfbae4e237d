"""A call's arguments, and how they line up with a function's parameters."""

from collections.abc import Iterator
from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple

from indexer.facts import IN_ASYNC, SPREAD, TRAILING, TYPE_ARGUMENTS, WANTED, Op
from indexer.link.units import Symbol
from indexer.link.values import Option, Signature, Tuple, Value, mentions_tree

if TYPE_CHECKING:
    from indexer.link.resolver import Frame, Resolver


_KEYWORD, _IS_VARIADIC, _IS_OPTIONAL = map(attrgetter, ("keyword", "variadic", "optional"))
_NO_ARGUMENTS = (TYPE_ARGUMENTS, IN_ASYNC, WANTED)


class Argument(NamedTuple):
    keyword: str
    position: int  # of its expression
    number: int  # among the call's operands


class Arguments:
    """A call's arguments. Each is evaluated only if something asks for it."""

    def __init__(self, resolver: "Resolver", frame: "Frame", positions: tuple[int, ...]) -> None:
        self._resolver = resolver
        self._frame = frame
        self._positions = positions
        self._listed: list[Argument] | None = None
        self._passed: list[Argument] | None = None
        self.user = frame.unit

    def listed(self) -> list[Argument]:
        if self._listed is None:
            expressions = self._frame.expressions
            self._listed = [
                Argument(name if op == Op.KEYWORD else "", position, number)
                for number, position in enumerate(self._positions)
                for op, name, _, _ in [expressions[position]]
            ]
        return self._listed

    def without_types(self) -> list[Argument]:
        if self._passed is None:
            self._passed = [one for one in self.listed() if one.keyword not in _NO_ARGUMENTS]
        return self._passed

    def has_spread(self) -> bool:
        return any(one.keyword == SPREAD for one in self.listed())

    def is_async(self) -> bool:
        return any(one.keyword == IN_ASYNC for one in self.listed())

    def wanted_result(self) -> Value | None:
        return next((self.value(one) for one in self.listed() if one.keyword == WANTED), None)

    def value(self, argument: Argument) -> Value:
        return self._resolver.value(self._frame, argument.position)

    def is_literal(self, argument: Argument) -> bool:
        op, _, _, operands = self._frame.expressions[argument.position]
        return op == Op.BUILTIN and not operands

    def type_arguments(self) -> tuple[Value, ...]:
        given = [self.value(one) for one in self.listed()[-1:] if one.keyword == TYPE_ARGUMENTS]
        return given[0].items if given and isinstance(given[0], Tuple) else ()

    def name_tree_type(self) -> bool:
        """Whether a type of the tree is passed, as a type argument, a class literal or a result."""
        expressions = self._frame.expressions
        literals = (p for p in self._positions if expressions[p][0] == Op.BUILTIN)
        values = (self._resolver.value(self._frame, p) for p in literals if expressions[p][3])
        return mentions_tree((*self.type_arguments(), *values, *self._results_of_lambdas()))

    def _results_of_lambdas(self) -> Iterator[Value]:
        expressions, unit = self._frame.expressions, self._frame.unit
        for position in self._positions:
            op, _, _, operands = expressions[position]
            op, _, number, _ = expressions[operands[0] if op == Op.KEYWORD else position]
            if op == Op.DEFINITION and (function := unit.symbol(number)).kind == "lambda":
                yield self._resolver.result_of(function)

    def passed_to(self, option: Option) -> list[tuple[int, Argument]] | None:
        """Each argument with its parameter's position. None when the counts do not fit."""
        parameters = option.symbol.definition.parameters
        listed, first = self.without_types()[max(option.skipped, 0) :], int(option.skipped < 0)
        if option.symbol.unit.language.labelled:
            return self._by_label(option.symbol, listed)
        if not (any(map(_KEYWORD, listed)) or any(map(_IS_VARIADIC, parameters))):  # most calls
            end = first + len(listed)
            fits = end <= max(len(parameters), first) and all(map(_IS_OPTIONAL, parameters[end:]))
            return list(enumerate(listed, first)) if fits else None
        names = [parameter.name for parameter in parameters]
        rest = next((n for n, parameter in enumerate(parameters) if parameter.variadic), None)
        pairs: list[tuple[int, Argument]] = []
        for count, argument in enumerate(listed, first):
            if argument.keyword == SPREAD:
                return pairs
            if argument.keyword and argument.keyword in names:
                at = names.index(argument.keyword)
            elif argument.keyword and option.symbol.unit.language.keywords:
                at = len(parameters) - (rest is not None)  # `**rest`, or beyond the last
            else:
                at = count if rest is None else min(count, rest)
            if argument.keyword == TRAILING and (rest is not None or at < len(parameters)):
                at = len(parameters) - 1
            if at >= len(parameters):
                return None
            pairs.append((at, argument))
        filled = {*range(first), *(at for at, _ in pairs)}
        needed = (n for n, one in enumerate(parameters) if not one.optional and not one.variadic)
        return pairs if filled.issuperset(needed) else None

    def _by_label(
        self, function: Symbol, listed: list[Argument]
    ) -> list[tuple[int, Argument]] | None:
        pairs: list[tuple[int, Argument]] = []
        for at, parameter in enumerate(function.definition.parameters):
            before = len(pairs)
            for argument in listed[before:]:
                if len(pairs) > before:
                    fits = parameter.variadic and not argument.keyword
                elif argument.keyword == TRAILING:
                    fits = self._takes_closure(function, at, len(listed) - before)
                elif argument.keyword:
                    fits = argument.keyword == parameter.name.strip("`")
                else:  # the parameters of a closure or a subscript have names, but need no label
                    fits = parameter.name in ("_", "") or function.name in ("", "subscript")
                if not fits:
                    break
                pairs.append((at, argument))
            if len(pairs) == before and not (parameter.optional or parameter.variadic):
                return None
        return pairs if len(pairs) == len(listed) else None

    def _takes_closure(self, function: Symbol, at: int, closures: int) -> bool:
        """The first parameter that can, unless a later one needs it."""
        parameter, *later = function.definition.parameters[at:]
        if not (parameter.optional or parameter.variadic):
            return True
        if sum(not (one.optional or one.variadic) for one in later) >= closures:
            return False
        return (
            type(self._resolver.calls.parameter_types(function)[at]) is Signature
            or len(later) < closures
        )
