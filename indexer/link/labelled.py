"""Overloads where arguments carry labels, protocols give defaults and literals take many types."""

from typing import TYPE_CHECKING, NamedTuple

from indexer.facts import SELF, Op, Space
from indexer.kinds import Flag
from indexer.link.conformance import DOUBTFUL, MISMATCH, UNTYPED, Conformance
from indexer.link.units import Symbol, Unit
from indexer.link.values import (
    UNKNOWN,
    Function,
    Instance,
    Option,
    Value,
    options_of,
    upper_bound,
)

if TYPE_CHECKING:
    from indexer.link.arguments import Arguments
    from indexer.link.resolver import Resolver


class _Rank(NamedTuple):
    """The least wins."""

    mismatches: int
    doubts: int  # types that fit only if one from outside has the right supertypes
    is_other_side: bool  # static for an instance, or the reverse
    is_other_colour: bool  # asynchronous in code that is not, or the reverse
    is_disfavoured: bool
    cost: int
    depth: int  # of its type among the receiver's supertypes
    is_variadic: bool
    defaults: int
    is_unconditional: bool
    module_distance: int
    optionals: int  # it is not known which arguments are optional, so this only breaks a tie


class _Candidate(NamedTuple):
    rank: _Rank
    option: Option
    wanted: tuple[Value, ...]  # of each argument
    unsettled: frozenset[int]  # the arguments whose type does not show whether they fit


class Labelled:
    def __init__(self, resolver: "Resolver") -> None:
        self._resolver = resolver
        self._conformance = Conformance(resolver)

    def targets(
        self, function: Function, arguments: "Arguments | None"
    ) -> tuple[list[Option], bool]:
        if arguments:
            return self.choose(function, arguments)
        shapes = {one.symbol.definition.parameters for one in function.options}
        return list(function.options[:1]), len({tuple(p.name for p in one) for one in shapes}) == 1

    def choose(self, function: Function, arguments: "Arguments") -> tuple[list[Option], bool]:
        """The definition that a call means and its variants, and whether there is no doubt."""
        user = arguments.user
        options = [one for one in self._in_reach(function, user) if _is_visible(one.symbol, user)]
        options = [one for one in options if arguments.passed_to(one) is not None]
        if not options or (len(options) == 1 and not self._has_unseen_rival(options[0])):
            return options, bool(options)
        owners = [one.owner and one.owner.name for one in options]
        depths = map(owners.index, owners)
        candidates = [self._weighed(*pair, arguments) for pair in zip(options, depths, strict=True)]
        best = min(candidates, key=lambda one: one.rank)
        if self._has_unseen_rival(best.option) and not _is_singled_out(best, arguments):
            return [], False
        rivals = [one for one in candidates if one is not best and self._may_win(one, best)]
        standard = [one.option for one in rivals if one.option.symbol.unit.is_prelude]
        if standard and best.unsettled and not (best.option.owner and best.option.owner.id):
            return standard[:1], False
        variants = [one.option for one in rivals if self._is_variant(one, best)]
        chosen = [self._dispatched(best, candidates), *variants]
        usual = [one for one in chosen if not one.symbol.flags & Flag.UNSELECTED]
        return chosen, len(rivals) == len(variants) and len(usual) < 2 and not best.rank.mismatches

    def _in_reach(self, function: Function, user: Unit) -> list[Option]:
        """A module's functions do not hide their namesakes in those that it imports."""
        options, first = list(function.options), function.options[0].symbol
        if first.parent is not first.unit.file:
            return options
        project = self._resolver.project
        listed, prelude = (
            project.listed(user.language, "", first.name),
            project.prelude(user.language),
        )
        others = [one for one in listed if _module_distance(one.unit, user) < 2]
        others += prelude.children(prelude.file, first.name, Space.CALL) if prelude else ()
        return options + [
            Option(o) for o in others if o.kind == "function" and Option(o) not in options
        ]

    def _weighed(self, option: Option, depth: int, arguments: "Arguments") -> _Candidate:
        resolver, symbol, fit = self._resolver, option.symbol, self._conformance.cost
        parameters, pairs = symbol.definition.parameters, arguments.passed_to(option) or []
        own = symbol.definition.type_parameters
        known = {k: v for k, v in option.bindings if v is not UNKNOWN and k not in own}
        types = resolver.calls.parameter_types(symbol)
        wanted = tuple(resolver.associated.substitute(types[at], known) for at, _ in pairs)
        given = (arguments.value(one) for _, one in pairs)
        costs = [fit(arguments.user, *pair) for pair in zip(wanted, given, strict=True)]
        conditions = list(self._conditions(arguments.user, option))
        rank = _Rank(
            sum(cost >= MISMATCH for cost in costs + conditions),
            sum(DOUBTFUL <= cost < MISMATCH for cost in costs + conditions),
            bool(option.distance),
            bool(symbol.flags & Flag.ASYNC) != arguments.is_async(),
            bool(symbol.flags & Flag.FALLBACK),
            sum(cost % UNTYPED for cost in costs),
            depth,
            any(one.variadic for one in parameters),
            len(parameters) - len({at for at, _ in pairs}),
            not conditions,
            _module_distance(symbol.unit, arguments.user),
            sum(_is_optional(symbol, at) for at, _ in pairs),
        )
        unsettled = (n for n, cost in enumerate(costs + conditions) if cost >= UNTYPED)
        asked = (*wanted, *self._asked(symbol).values())
        return _Candidate(rank, option, asked, frozenset(unsettled))

    def _asked(self, method: Symbol) -> dict[str, Value]:
        conditions, part = self._resolver.associated.conditions, method.parent
        return (conditions(part) if part and part.kind == "extension" else {}) | conditions(method)

    def _conditions(self, user: Unit, option: Option) -> list[int]:
        """How the receiver meets each `where`."""
        receiver, of = dict(option.bindings).get(SELF, UNKNOWN), self._resolver.associated.of
        return [
            self._conformance.cost(user, wanted, receiver if name == SELF else of(receiver, name))
            for name, wanted in self._asked(option.symbol).items()
        ]

    def _may_win(self, other: _Candidate, best: _Candidate) -> bool:
        """Whether what is not known, or not read, could make it the better one."""
        if other.rank[0] > best.rank[0] or other.rank[2:4] > best.rank[2:4]:
            return False
        if best.unsettled:
            mine, theirs = (dict(enumerate(one.wanted)) for one in (best, other))
            if any(mine.get(at) != theirs.get(at) for at in best.unsettled):
                return True
        if other.rank[:-1] != best.rank[:-1]:
            return False
        return not (best.option.symbol.flags ^ other.option.symbol.flags) & Flag.DECLARATION

    def _is_variant(self, other: _Candidate, best: _Candidate) -> bool:
        """As in another branch of an `#if`."""
        one, another, result = best.option.symbol, other.option.symbol, self._resolver.result_of
        return (other.rank, other.wanted) == (best.rank, best.wanted) and result(one) == result(
            another
        )

    def _dispatched(self, best: _Candidate, candidates: list[_Candidate]) -> Option:
        """A call through a protocol names its requirement, and one on a type the default."""
        receiver = upper_bound(dict(best.option.bindings).get(SELF, UNKNOWN))
        is_abstract = any(
            type(one) is Instance and one.symbol.kind == "interface" for one in options_of(receiver)
        )
        ranked = sorted(candidates, key=lambda one: one.rank)
        alike = (one.option for one in ranked if _shape(one) == _shape(best))
        fitting = (o for o in alike if bool(o.symbol.flags & Flag.DECLARATION) == is_abstract)
        return next(fitting, best.option)

    def _has_unseen_rival(self, option: Option) -> bool:
        """Whether a type from outside may have a member of this name itself."""
        symbol, owner = option.symbol, option.owner
        if not (symbol.id and owner):
            return False
        if owner.kind != "extension" and not owner.unit.is_prelude:
            return False
        return symbol.name in self._resolver.project.common_names(symbol.unit.language)


def _is_singled_out(candidate: _Candidate, arguments: "Arguments") -> bool:
    """By labels or by types."""
    has_label = any(one.keyword for one in arguments.without_types())
    return not candidate.rank.mismatches and (has_label or not candidate.unsettled)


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
        return 3
    if module == user.file.definition.namespace:
        return 0
    imports = (interface.expressions[one.source] for one in interface.wildcards)
    return 1 if any(op == Op.NAMESPACE and name == module for op, name, _, _ in imports) else 2
