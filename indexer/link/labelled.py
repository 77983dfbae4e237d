"""Overloads where arguments carry labels, protocols give defaults and literals take many types."""

from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple

from indexer.facts import SELF, Op, Space
from indexer.kinds import Flag
from indexer.link.conformance import DOUBTFUL, MISMATCH, UNTYPED, Conformance, implied_member
from indexer.link.units import Symbol, Unit
from indexer.link.values import (
    UNKNOWN,
    Function,
    Instance,
    Option,
    Outside,
    Value,
    is_vague,
    options_of,
    upper_bound,
    variables_of,
)

if TYPE_CHECKING:
    from indexer.link.arguments import Arguments
    from indexer.link.resolver import Resolver

_OWN, _IMPORTED, _UNIMPORTED, _STANDARD = range(4)
_MAX_RIVALS = 3  # with more, the best is no likelier than the rest
_MANY, _TOO_MANY = 12, 100
_RANK = attrgetter("rank")


class _Rank(NamedTuple):
    """The least wins."""

    mismatches: int
    has_other_result: bool  # than its place declares
    doubts: int  # types that fit only if one from outside has the right supertypes
    misplaced: int  # static for an instance, asynchronous in code that is not, or the reverse
    is_disfavoured: bool
    cost: int
    is_unimported: bool
    depth: int  # of its type among the receiver's supertypes
    is_variadic: bool
    defaults: int
    is_unconditional: bool
    module_distance: int
    # Its type variables and optional parameters. What would choose by them is not known.
    tie_breaker: int


class _Candidate(NamedTuple):
    rank: _Rank
    option: Option
    wanted: tuple[Value, ...]  # of each argument
    unsettled: frozenset[int]  # the arguments whose type does not show whether they fit


class Labelled:
    def __init__(self, resolver: "Resolver") -> None:
        self._resolver = resolver
        self._conformance = Conformance(resolver)

    def contenders(self, function: Function, arguments: "Arguments") -> tuple[list[Option], bool]:
        """The best definition for a call, then those that may be better after all."""
        options = self._fitting(function, arguments)
        if len(options) < 2:
            return options, True
        best, *others = self._ranked(options, arguments)
        rivals = [one.option for one in others if _may_win(one, best)]
        return [best.option, *rivals[:_MAX_RIVALS]], not rivals

    def targets(
        self, function: Function, arguments: "Arguments | None"
    ) -> tuple[list[Option], bool]:
        """The definition that a use means and its variants, and whether there is no doubt."""
        if arguments is None:
            # `.seconds` on an outside type is its own case, not the tree's instance method.
            own = (o for o in function.options if not (o.distance and self._may_have_rivals(o)))
            return _mentioned(list(own))
        options = self._fitting(function, arguments)
        options = [one for one in options if _is_on_protocol(one) or not _is_requirement(one)]
        if not options:  # an initialiser that is not seen is still no other type's
            first = function.options[0]
            return [], first.symbol.name == "init" and _is_own(first)
        if len(options) == 1 and not self._may_have_rivals(options[0]):
            return options, True
        best, *others = candidates = self._ranked(options, arguments)
        if self._may_have_rivals(best.option) and not self._is_singled_out(best, arguments):
            return [], False
        rivals = [one for one in others if _may_win(one, best)]
        standard = [one.option for one in rivals if one.option.symbol.unit.is_prelude]
        if standard and best.unsettled and not _is_own(best.option):
            return standard[:1], False
        if best.option.symbol.unit.is_prelude:  # its types are too rough to rule out a type's own
            return [], not rivals and not any(map(_is_own, options))
        variants = [one.option for one in rivals if self._is_variant(one, best)]
        if best.unsettled and len(rivals) - len(variants) > _MAX_RIVALS:
            return [], False
        chosen = [_dispatched(candidates), *variants]
        usual = [one for one in chosen if not one.symbol.flags & Flag.UNSELECTED]
        may_be_inherited = best.rank.doubts and best.option.symbol.flags & Flag.VIRTUAL
        is_alone = len(rivals) == len(variants) and len(usual) < 2
        return chosen, is_alone and not (best.rank.mismatches or may_be_inherited)

    def _fitting(self, function: Function, arguments: "Arguments") -> list[Option]:
        user = arguments.user
        self._resolver.memo.keys.add(user.file.key)  # its imports have a say
        options = [one for one in self._in_reach(function, user) if _is_visible(one.symbol, user)]
        if len(options) > _MANY and len(passed := arguments.without_types()) == 1:
            options = self._taking(options, arguments.value(passed[0])) or options
        options = [one for one in options if arguments.passed_to(one) is not None]
        return options if len(options) <= _TOO_MANY else []

    def _taking(self, options: list[Option], given: Value) -> list[Option]:
        """A visitor has hundreds of overloads, of which a glance rules out nearly all."""
        if type(given) is not Instance or not given.symbol.id:
            return options
        types = self._resolver.calls.parameter_types
        ancestors = {one.symbol for one in self._resolver.hierarchy.lineage(given.symbol).types}
        return [
            option
            for option in options
            if any(
                type(one) is not Instance or one.symbol in ancestors for one in types(option.symbol)
            )
        ]

    def _ranked(self, options: list[Option], arguments: "Arguments") -> list[_Candidate]:
        owners = [one.owner and one.owner.name for one in options]
        placed = zip(options, map(owners.index, owners), strict=True)
        return sorted((self._weighed(*pair, arguments) for pair in placed), key=_RANK)

    def _in_reach(self, function: Function, user: Unit) -> list[Option]:
        """A module's functions do not hide their namesakes in those that it imports."""
        options, first = list(function.options), function.options[0].symbol
        if first.parent is not first.unit.file:
            return options
        project = self._resolver.project
        listed = project.listed(user.language, "", first.name)
        listed = self._resolver.sight.seen(user, listed)
        others = [one for one in listed if _module_distance(one.unit, user) <= _IMPORTED]
        if prelude := project.prelude(user.language):
            others += prelude.children(prelude.file, first.name, Space.CALL)
        return list(dict.fromkeys(options + [Option(o) for o in others if o.kind == "function"]))

    def _weighed(self, option: Option, depth: int, arguments: "Arguments") -> _Candidate:
        resolver, symbol, fit = self._resolver, option.symbol, self._conformance.cost
        parameters, pairs = symbol.definition.parameters, arguments.passed_to(option) or []
        own = symbol.definition.type_parameters
        known = {k: v for k, v in option.bindings if v is not UNKNOWN and k not in own}
        types = resolver.calls.parameter_types(symbol)
        wanted = tuple(resolver.associated.substitute(types[at], known) for at, _ in pairs)
        given = (arguments.value(one) for _, one in pairs)
        costs = [fit(arguments.user, *pair) for pair in zip(wanted, given, strict=True)]
        asked = self._asked(symbol)
        checks = costs + self._conditions(arguments.user, option, asked)
        distance = _module_distance(symbol.unit, arguments.user)
        rank = _Rank(
            sum(cost >= MISMATCH for cost in checks),
            self._has_other_result(option, arguments),
            sum(DOUBTFUL <= cost < MISMATCH for cost in checks),
            2 * int(option.distance) + (bool(symbol.flags & Flag.ASYNC) != arguments.is_async()),
            symbol.flags & (Flag.FALLBACK | Flag.UNSELECTED) == Flag.FALLBACK,
            sum(cost % UNTYPED for cost in costs),
            distance >= _UNIMPORTED,
            depth,
            any(one.variadic for one in parameters),
            len(parameters) - len({at for at, _ in pairs}),
            not asked,
            distance,
            len(own) + sum(_is_optional(symbol, at) for at, _ in pairs),
        )
        unsettled = (n for n, cost in enumerate(checks) if cost >= UNTYPED)
        return _Candidate(rank, option, (*wanted, *asked.values()), frozenset(unsettled))

    def _has_other_result(self, option: Option, arguments: "Arguments") -> bool:
        wanted = arguments.wanted_result()
        is_unread = type(wanted) is Outside and not wanted.is_instance
        if wanted is None or is_unread or option.symbol.kind == "constructor":
            return False
        if not option.symbol.flags & Flag.TYPED:
            return bool(implied_member(wanted)) or not is_vague(wanted)
        result = self._resolver.result_of(option.symbol)
        # Its own variables can be anything that they allow.
        is_open = implied_member(wanted) or variables_of(result)
        pair = (result, wanted) if is_open else (wanted, result)
        return self._conformance.cost(arguments.user, *pair) >= DOUBTFUL

    def _asked(self, method: Symbol) -> dict[str, Value]:
        conditions, part = self._resolver.associated.conditions, method.parent
        return (conditions(part) if part and part.kind == "extension" else {}) | conditions(method)

    def _conditions(self, user: Unit, option: Option, asked: dict[str, Value]) -> list[int]:
        """How the receiver meets each `where`."""
        receiver, of = dict(option.bindings).get(SELF, UNKNOWN), self._resolver.associated.of
        return [
            self._conformance.cost(user, wanted, receiver if name == SELF else of(receiver, name))
            for name, wanted in asked.items()
        ]

    def _is_variant(self, other: _Candidate, best: _Candidate) -> bool:
        """As in another branch of an `#if`."""
        one, another, result = best.option.symbol, other.option.symbol, self._resolver.result_of
        is_alike = (other.rank, other.wanted) == (best.rank, best.wanted)
        return is_alike and result(one) == result(another)

    def _may_have_rivals(self, option: Option) -> bool:
        """Whether it is added to a type from outside, or overrides one's method."""
        symbol, owner = option.symbol, option.owner
        if not (symbol.id and owner):
            return False
        if symbol.flags & Flag.VIRTUAL:
            return bool(self._resolver.hierarchy.lineage(owner).outside)
        return owner.kind == "extension" or owner.unit.is_prelude

    def _is_singled_out(self, candidate: _Candidate, arguments: "Arguments") -> bool:
        """Whether its name, labels or types tell it from what the outside type itself may have."""
        common = self._resolver.project.common_names(arguments.user.language)
        is_telling = candidate.option.symbol.name not in common or not candidate.unsettled
        has_label = any(one.keyword for one in arguments.without_types())
        return not candidate.rank.mismatches and (is_telling or has_label)


def _mentioned(options: list[Option]) -> tuple[list[Option], bool]:
    """With no arguments to go by. A pattern means an enum's case."""
    options = [one for one in options if one.symbol.kind == "constructor"] or options
    labels = {tuple(p.name for p in one.symbol.definition.parameters) for one in options}
    return options[:1], len(labels) == 1


def _may_win(other: _Candidate, best: _Candidate) -> bool:
    """Whether what is not known, or not read, could make it the better one."""
    mine, theirs = best.rank, other.rank
    if theirs[:2] > mine[:2] or theirs.misplaced > mine.misplaced:
        return False
    own, others = (dict(enumerate(one.wanted)) for one in (best, other))
    if any(own.get(at) != others.get(at) for at in best.unsettled):
        return True
    is_default = (best.option.symbol.flags ^ other.option.symbol.flags) & Flag.DECLARATION
    return mine._replace(tie_breaker=theirs.tie_breaker) == theirs and not is_default


def _dispatched(ranked: list[_Candidate]) -> Option:
    """A call through a protocol names its requirement, even if that has a default."""
    alike = (one.option for one in ranked if _shape(one) == _shape(ranked[0]))
    return next(filter(_is_requirement, alike), ranked[0].option)


def _is_own(option: Option) -> bool:
    """A member of a type of the tree."""
    return bool(option.owner and option.owner.id)


def _is_requirement(option: Option) -> bool:
    return bool(option.symbol.id and option.symbol.flags & Flag.DECLARATION)


def _is_on_protocol(option: Option) -> bool:
    """On any other receiver, a call means what fills the requirement, wherever that is."""
    types = options_of(upper_bound(dict(option.bindings).get(SELF, UNKNOWN)))
    return any(type(one) is Instance and one.symbol.kind == "interface" for one in types)


def _shape(candidate: _Candidate) -> tuple[object, ...]:
    """Equal for a requirement and what fills it."""
    labels = [one.name for one in candidate.option.symbol.definition.parameters]
    return labels, candidate.rank[:6]


def _is_optional(function: Symbol, at: int) -> bool:
    written = function.unit.interface.expressions[function.definition.parameters[at].type]
    return written[0] == Op.UNION and Op.NOTHING in written[3]


def _is_visible(symbol: Symbol, user: Unit) -> bool:
    return symbol.unit is user or not symbol.flags & Flag.PRIVATE


def _module_distance(home: Unit, user: Unit) -> int:
    """A module's own definition hides an imported one, and that the standard library's."""
    module, interface = home.file.definition.namespace, user.interface
    if home.is_prelude:
        return _STANDARD
    if module == user.file.definition.namespace:
        return _OWN
    imports = (interface.expressions[one.source] for one in interface.wildcards)
    return _IMPORTED if any(name == module for _, name, _, _ in imports) else _UNIMPORTED
