"""How well a value suits a type, where protocols and literals widen the choice."""

from typing import TYPE_CHECKING

from indexer.facts import SELF, Space
from indexer.link.units import Unit
from indexer.link.values import (
    UNKNOWN,
    Function,
    Instance,
    Missing,
    Outside,
    Signature,
    Special,
    Static,
    Tuple,
    TypeVariable,
    Union,
    Value,
    is_untyped,
    is_vague,
    options_of,
    static,
    upper_bound,
)

if TYPE_CHECKING:
    from indexer.link.resolver import Resolver

_SUPERTYPE, _PROTOCOL, _GENERIC, _UNBOUND, _ANY, _LITERAL = 1, 10, 20, 40, 50, 60
UNTYPED = 1_000  # the value's type is not known
DOUBTFUL = 2_000  # it fits only if a type outside the tree has the right supertypes
MISMATCH = 3_000
_MAX_DEPTH = 4


class Conformance:
    def __init__(self, resolver: "Resolver") -> None:
        self._resolver = resolver

    def cost(self, user: Unit, wanted: Value, given: Value, depth: int = 0) -> int:
        if wanted == given or depth > _MAX_DEPTH:
            return 0
        if type(wanted) is TypeVariable:
            if is_vague(wanted):
                return _UNBOUND
            if is_untyped(given) and not _is_opaque(given):
                return UNTYPED
            return self.cost(user, wanted.bound, given, depth) + _GENERIC * (wanted.name != SELF)
        if is_vague(wanted):
            return _ANY
        if type(wanted) is Union:  # `A & B` asks for more than either
            costs = [self.cost(user, one, given, depth) for one in wanted.options]
            return max(costs) if max(costs) >= UNTYPED else max(0, min(costs) - 1)
        if member := implied_member(given):
            return self._implied(user, wanted, member)
        if _is_opaque(given):
            return DOUBTFUL
        known = [one for one in options_of(upper_bound(given)) if not is_untyped(one)]
        # Of what takes a value of an unknown type, the generic is the likelier.
        each = (self._between(user, wanted, one, depth) for one in known)
        return min(each, default=UNTYPED + _GENERIC)

    def _implied(self, user: Unit, wanted: Value, member: str) -> int:
        found = self._resolver.members.declared(user, static(wanted), member, Space.ANY)
        if type(found) is not Missing:
            return UNTYPED if member == "init" else 0
        is_outside = type(wanted) is Outside or (type(wanted) is Instance and not wanted.symbol.id)
        return DOUBTFUL if is_outside else MISMATCH

    def _between(self, user: Unit, wanted: Value, given: Value, depth: int) -> int:
        if type(wanted) is Signature and type(given) is not Outside:
            return _as_function(wanted, given)
        if type(wanted) is Static and type(given) is Static:
            return self.cost(user, wanted.of, given.of, depth + 1)
        if type(wanted) is Tuple and type(given) is Tuple:
            if len(wanted.items) != len(given.items):
                return MISMATCH
            return self._all(user, wanted.items, given.items, depth)
        if type(given) is Instance:
            return self._of_instance(user, wanted, given, depth)
        if type(given) is Outside:
            return self._of_outside(user, wanted, given)
        return DOUBTFUL if type(wanted) is Outside else MISMATCH

    def _all(
        self, user: Unit, wanted: tuple[Value, ...], given: tuple[Value, ...], depth: int
    ) -> int:
        pairs = zip(wanted, given, strict=False)
        return max((self.cost(user, *pair, depth + 1) for pair in pairs), default=0)

    def _of_instance(self, user: Unit, wanted: Value, given: Instance, depth: int) -> int:
        resolver, language = self._resolver, user.language
        lineage = resolver.hierarchy.lineage(given.symbol)
        if type(wanted) is Outside:
            if wanted.name in lineage.outside or wanted.name in language.marker_types:
                return _PROTOCOL
            return DOUBTFUL + _ANY if lineage.is_open or lineage.is_dynamic else MISMATCH
        if type(wanted) is not Instance:
            return MISMATCH
        ancestors = [one.symbol for one in lineage.types]
        if wanted.symbol in ancestors:
            held = resolver.associated.arguments(given, wanted)
            # A protocol that asks for more is the nearer one.
            refined = len(resolver.hierarchy.lineage(wanted.symbol).types)
            steps = max(_PROTOCOL - refined, 2) if wanted.symbol.kind == "interface" else _SUPERTYPE
            is_any = wanted.symbol.definition.type_parameters and not wanted.arguments
            inner = _ANY if is_any else self._all(user, wanted.arguments, held, depth)
            return steps * (wanted.symbol is not given.symbol) + _damped(inner)
        theirs = resolver.hierarchy.lineage(wanted.symbol)
        literals = language.conversions.get(given.symbol.name, ()) if not given.symbol.id else ()
        if not {*theirs.outside, *(one.symbol.name for one in theirs.types)}.isdisjoint(literals):
            return _LITERAL
        may_conform = wanted.symbol.kind == "interface" and (lineage.outside or lineage.is_dynamic)
        return DOUBTFUL if may_conform and not wanted.symbol.id else MISMATCH

    def _of_outside(self, user: Unit, wanted: Value, given: Outside) -> int:
        if type(wanted) is Outside:
            is_marker = wanted.name in user.language.marker_types
            return 0 if wanted.name == given.name else _PROTOCOL if is_marker else DOUBTFUL
        if type(wanted) is not Instance or not wanted.symbol.id:
            return MISMATCH if type(wanted) in (Tuple, Static) else DOUBTFUL
        hierarchy = self._resolver.hierarchy
        parts = hierarchy.outside_parts(user.language, given.name, None)
        if any(
            hierarchy.is_subtype(base, wanted) for one in parts for base in hierarchy.bases(one)
        ):
            return _PROTOCOL
        return DOUBTFUL if wanted.symbol.kind == "interface" else MISMATCH


def implied_member(value: Value) -> str:
    """The name in `.name`, of whose type nothing else is known."""
    return value.name[1:] if type(value) is Special and value.name.startswith(".") else ""


def _damped(cost: int) -> int:
    """`[T]` is nearer to a list than `T` is."""
    return cost - cost % UNTYPED + cost % UNTYPED // 4


def _is_opaque(value: Value) -> bool:
    """A generic function's own `T`, of which its body knows nothing."""
    return type(value) is TypeVariable and value.name.isidentifier() and value.bound is UNKNOWN


def _as_function(wanted: Signature, given: Value) -> int:
    if type(given) is not Function or given.options[0].symbol.kind != "lambda":
        return 0 if type(given) in (Function, Signature, Static) else MISMATCH
    count = len(given.options[0].symbol.definition.parameters)
    if count == len(wanted.parameters):
        return 0
    return _SUPERTYPE if count > 1 and len(wanted.parameters) == 1 else MISMATCH
