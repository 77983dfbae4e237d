"""Which impl blocks answer for a receiver: one may hold only for certain type arguments."""

from typing import TYPE_CHECKING

from msgspec.structs import replace

from indexer.facts import SELF, Op, Space
from indexer.kinds import Flag
from indexer.link import keys
from indexer.link.units import Symbol, Unit
from indexer.link.values import (
    FOREIGN,
    UNKNOWN,
    Function,
    Instance,
    Outside,
    Static,
    Tuple,
    TypeVariable,
    Value,
    is_vague,
    mentions_tree,
    options_of,
    union,
    upper_bound,
)

if TYPE_CHECKING:
    from indexer.link.resolver import Resolver

# Each impl of a type that does not take all type arguments, with those that it names.
_Narrow = tuple[tuple[Symbol, tuple[Value, ...]], ...]


class Impls:
    def __init__(self, resolver: "Resolver") -> None:
        self._resolver = resolver
        self._hierarchy = resolver.hierarchy

    def excluded(self, instance: Instance) -> tuple[Symbol, ...]:
        """The impls of an instance's type that are for other type arguments."""
        symbol, given = instance.symbol, instance.arguments
        narrow: _Narrow = self._resolver.memo.get(("narrow", symbol), (), self._narrow, symbol)
        if not narrow:
            return ()
        # What a pointer holds may have the method too, so there a doubt speaks against the impl.
        in_doubt = not self._is_pointer(symbol)
        return tuple(part for part, wanted in narrow if not self._all_fit(wanted, given, in_doubt))

    def _narrow(self, symbol: Symbol) -> _Narrow:
        found = []
        for part in self._hierarchy.parts(symbol)[1:]:
            target = self._hierarchy.extended(part)
            if type(target) is Instance and not all(map(is_vague, target.arguments)):
                found.append((part, target.arguments))
        return tuple(found)

    def _is_pointer(self, symbol: Symbol) -> bool:
        """Whether it is a standard type that leads to its own type argument."""
        if not symbol.unit.is_prelude:
            return False
        own = self._hierarchy.lineage(symbol).types
        return any(
            one.arguments == own[0].arguments and name in one.symbol.inside
            for name in symbol.unit.language.operators["deref"]
            for one in own
            if one.symbol.unit.is_prelude
        )

    def _all_fit(self, wanted: tuple[Value, ...], given: tuple[Value, ...], in_doubt: bool) -> bool:
        return all(
            any(self._fits(one, option, in_doubt) for option in options_of(other))
            for one, other in zip(wanted, given, strict=False)
        )

    def _fits(self, wanted: Value, given: Value, in_doubt: bool) -> bool:
        if type(wanted) is TypeVariable:
            # A derive may meet a bound unseen, so only a pointer is held to it.
            bounds = (one for one in options_of(wanted.bound) if type(one) is Instance)
            return in_doubt or all(self._meets(given, one) for one in bounds if one.symbol.id)
        given = upper_bound(given)
        if type(wanted) is Instance and type(given) is Instance:
            if wanted.symbol is given.symbol:
                return self._all_fit(wanted.arguments, given.arguments, True)
            return in_doubt and self._hierarchy.is_subtype(wanted, given)  # only a bound is known
        if type(wanted) is Tuple and type(given) is Tuple:
            is_same = len(wanted.items) == len(given.items)
            return is_same and self._all_fit(wanted.items, given.items, True)
        if not (_is_known(wanted) and _is_known(given)):
            return in_doubt or any(one == given for one in options_of(wanted))
        return type(wanted) is Outside and type(given) is Outside and wanted.name == given.name

    def _meets(self, given: Value, bound: Instance) -> bool:
        return any(self._hierarchy.is_subtype(one, bound) for one in options_of(upper_bound(given)))

    def is_for_wrapped(self, found: Value, instance: Instance, receiver: Value) -> bool:
        """`self: Pin<&mut Self>` makes a call on a pointer mean the method of what it holds."""
        is_self = type(receiver) is TypeVariable and receiver.name == SELF
        return not is_self and is_wrapped(found) and self._is_pointer(instance.symbol)

    def weighed(self, found: Value, *, is_outside: bool) -> Value:
        """The methods that impls offer for a receiver, with the doubt that is left."""
        if type(found) is not Function:
            return found
        methods = [option.symbol for option in found.options]
        if is_outside and any(one.flags & Flag.FORWARDS for one in methods):
            return FOREIGN  # the type has a method of that name, which goes first
        if len(methods) < 2:
            return found
        parts = [one.parent for one in methods if one.parent and one.parent.kind == "extension"]
        targets = [self._hierarchy.extended(one) for one in parts if not one.definition.bases]
        written = {one.arguments for one in targets if type(one) is Instance}
        are_rivals = sum(not all(map(is_vague, one)) for one in written) > 1
        return union([found, UNKNOWN]) if are_rivals else found

    def for_trait(self, user: Unit, trait: Value, receiver: Value, name: str) -> Value | None:
        """The method of an impl that `Trait::name(receiver)` means."""
        named = trait.of if type(trait) is Static else trait
        if not mentions_tree((named, receiver)):
            return None  # most such impls are outside the tree too
        methods = self._resolver.members.get(user, receiver, name, Space.CALL)
        offered = methods.options if type(methods) is Function else ()
        options = [replace(one, skipped=1) for one in offered if self._fills(one.symbol, trait)]
        return self.weighed(Function(tuple(options)), is_outside=False) if options else None

    def _fills(self, method: Symbol, trait: Value) -> bool:
        impl = method.parent
        if not (impl and impl.kind == "extension" and method.flags & Flag.RECEIVER):
            return False
        return _trait_named(trait) in map(_trait_named, self._hierarchy.bases(impl))

    def of_outside(self, found: list[tuple[Symbol, Value]]) -> Value:
        """An outside type's arguments are not kept, so an impl that names some is only likely."""
        part, first = found[0]
        if type(first) is not Function:
            return first
        offered = (one for _, value in found if type(value) is Function for one in value.options)
        options = {one.symbol: replace(one, owner=part) for one in offered}  # so they are rivals
        value = self.weighed(Function(tuple(options.values())), is_outside=True)
        if len(options) == 1 and value is not FOREIGN and self._names_arguments(part):
            return union([value, UNKNOWN])
        return value

    def _names_arguments(self, part: Symbol) -> bool:
        self._resolver.memo.keys.add(keys.value_key(part.key))
        expressions = part.unit.interface.expressions
        arguments = (expressions[one] for one in expressions[part.definition.value][3][1:])
        named = (expressions[one[3][0]] if one[0] == Op.TYPE else one for one in arguments)
        return any(one[0] != Op.TYPE_VARIABLE for one in named)


def is_wrapped(called: Value) -> bool:
    """Whether a method of the tree, called on a value, takes that inside a pointer."""
    method = called.options[0].symbol if type(called) is Function else None
    return bool(method and method.id and not method.flags & Flag.RECEIVER)


def may_be_trait(value: Value) -> bool:
    named = _trait_named(value)
    return named.kind == "trait" if isinstance(named, Symbol) else bool(named)


def _trait_named(value: Value) -> Symbol | str:
    value = value.of if type(value) is Static else value
    if type(value) is Instance:
        return value.symbol
    return value.name if type(value) is Outside else ""


def _is_known(value: Value) -> bool:
    return type(value) in (Instance, Tuple) or (type(value) is Outside and bool(value.name))
