"""What an expression can evaluate to."""

from collections.abc import Mapping, Sequence
from typing import TypeAlias, final

from msgspec import Struct
from msgspec.structs import replace

from indexer.facts import SELF
from indexer.link.units import Symbol

MAX_OPTIONS = 8
# Type arguments nested deeper than this are unknown, so recursive types stay finite.
MAX_NESTING = 5
# Names a type variable that no argument has filled, so that the value may be any of its subtypes.
UNFILLED = "?"


class Value(Struct, frozen=True, gc=False):
    """Tested with `type(value) is`, which is several times faster than isinstance here."""


Bindings: TypeAlias = tuple[tuple[str, Value], ...]


@final
class Special(Value, frozen=True):
    name: str


UNKNOWN: Value = Special("unknown")
FOREIGN: Value = Special("foreign")  # unknown, but made by code outside the tree
NOTHING: Value = Special("nothing")  # null, or the way back into a cycle; a union drops it


@final
class Missing(Value, frozen=True):
    """A name that its owner does not have, as far as the tree shows."""

    owner: Value | None = None
    is_open: bool = False  # a supertype outside the tree may have it


NOT_FOUND = Missing()


@final
class Outside(Value, frozen=True):
    """Something defined outside the tree."""

    name: str = ""
    is_instance: bool = False
    wraps_tree: bool = False  # a type argument is of the tree, so a method may return that
    may_stand_for: Symbol | None = None  # its first type argument, if it could be a proxy of that
    is_module: bool = False


@final
class Module(Value, frozen=True):
    symbol: Symbol  # a file, or a module inside one


@final
class Namespace(Value, frozen=True):
    name: str  # dotted, or a folder's path ending in `/`


@final
class Instance(Value, frozen=True):
    symbol: Symbol
    arguments: tuple[Value, ...] = ()


@final
class Static(Value, frozen=True):
    """A type itself, rather than one of its instances."""

    of: Value


@final
class Super(Value, frozen=True):
    receiver: Value


class Option(Struct, frozen=True, gc=False):
    """One definition of a function, with what its receiver says of its type variables."""

    symbol: Symbol
    bindings: Bindings = ()
    owner: Symbol | None = None
    skipped: int = 0  # 1: the first argument is the receiver; -1: the first parameter is
    distance: float = 0  # what it costs a call before any argument is weighed


@final
class Function(Value, frozen=True):
    options: tuple[Option, ...]


@final
class Variable(Value, frozen=True):
    """A top-level variable, whose value is worked out only when it is needed."""

    symbol: Symbol


@final
class Signature(Value, frozen=True):
    result: Value
    parameters: tuple[Value, ...]
    accessed: Symbol | None = None  # the field, if it is an accessor that no source shows


@final
class Tuple(Value, frozen=True):
    items: tuple[Value, ...]
    labels: tuple[str, ...] = ()


@final
class TypeVariable(Value, frozen=True):
    name: str
    bound: Value = UNKNOWN


@final
class Union(Value, frozen=True):
    options: tuple[Value, ...]


OUTSIDE = Outside()


def union(values: Sequence[Value]) -> Value:
    if len(values) == 1:
        return values[0]
    distinct: list[Value] = []
    for value in values:
        for option in value.options if type(value) is Union else (value,):
            if option is not NOTHING and option not in distinct:
                if len(distinct) == MAX_OPTIONS:
                    return UNKNOWN
                distinct.append(option)
    if len(distinct) == 1:
        return distinct[0]
    return Union(tuple(distinct)) if distinct else NOTHING


def merged(found: list[Value]) -> Value | None:
    """The first of the members that share a name or, if it is a function, all the overloads."""
    functions = [one for one in found if type(one) is Function]
    if functions and type(found[0]) is Function:
        return Function(tuple(option for one in functions for option in one.options))
    return found[0] if found else None


def options_of(value: Value) -> tuple[Value, ...]:
    return value.options if type(value) is Union else (value,)


def upper_bound(value: Value) -> Value:
    while type(value) is TypeVariable:
        value = value.bound
    return value


def is_vague(value: Value) -> bool:
    kind = type(upper_bound(value) if type(value) is TypeVariable else value)
    return kind is Special or kind is Missing


def is_untyped(value: Value) -> bool:
    """Vague, or from outside and no instance of a type with a name."""
    return is_vague(value) or (type(value) is Outside and not (value.name and value.is_instance))


def is_unfilled(value: Value) -> bool:
    """Unknown, or a container that says nothing of its elements, like `[]`."""
    value = upper_bound(value)
    if type(value) is Instance and value.symbol.unit.is_prelude:
        symbol = value.symbol
        is_plain = symbol.unit.language.labelled and not symbol.definition.type_parameters
        return not is_plain and all(map(is_vague, value.arguments))
    return is_vague(value)


def mentions_tree(values: tuple[Value, ...]) -> bool:
    """Whether any of the values, or of their type arguments, is of a type of the tree."""
    return any(
        not one.symbol.unit.is_prelude or mentions_tree(one.arguments)
        for one in map(upper_bound, values)
        if type(one) is Instance
    )


def outside_instance(of: Outside, arguments: tuple[Value, ...]) -> Outside:
    if not (arguments and mentions_tree(arguments)):
        return Outside(of.name, is_instance=True)
    first = upper_bound(arguments[0])
    held = first.symbol if type(first) is Instance else None
    may_be_proxy = held and held.id and not held.unit.language.static_outside
    return Outside(of.name, True, True, held if may_be_proxy else None)


def substitute(value: Value, bindings: Mapping[str, Value], room: int = MAX_NESTING) -> Value:
    """Replace type variables, all at once, and cut off what is nested too deeply."""
    if type(value) is TypeVariable:
        bound = bindings.get(value.name)
        # Inside its own type a variable stands for itself, and keeps its bound.
        is_same = type(bound) is TypeVariable and bound == TypeVariable(value.name)
        return value if bound is None or is_same else substitute(bound, {}, room)
    if type(value) is Instance:
        if not value.arguments:
            return value
        return Instance(value.symbol, _each(value.arguments, bindings, room - 1))
    if type(value) is Union:
        return union(_each(value.options, bindings, room))
    if type(value) is Tuple:
        return Tuple(_each(value.items, bindings, room - 1), value.labels)
    if type(value) is Static:
        inner = substitute(value.of, bindings, room)
        return static(inner)
    if type(value) is Signature:
        result, *parameters = _each((value.result, *value.parameters), bindings, room - 1)
        return Signature(result, tuple(parameters))
    if type(value) is Function and bindings and room > 1:
        return Function(tuple(_rebound(option, bindings) for option in value.options))
    return value


def _each(values: tuple[Value, ...], bindings: Mapping[str, Value], room: int) -> tuple[Value, ...]:
    return tuple([substitute(value, bindings, room) if room else UNKNOWN for value in values])


def _rebound(option: Option, bindings: Mapping[str, Value]) -> Option:
    own = {name: substitute(value, bindings, 2) for name, value in option.bindings}
    outer = {name: value for name, value in bindings.items() if type(value) is not Function}
    return replace(option, bindings=tuple((outer | own).items()))


def variables_of(
    value: Value, found: dict[str, TypeVariable] | None = None
) -> dict[str, TypeVariable]:
    found = {} if found is None else found
    inner: tuple[Value, ...] = ()
    if type(value) is TypeVariable:
        found[value.name] = value
        inner = (value.bound,) if value.name != SELF else ()
    elif type(value) is Instance:
        inner = value.arguments
    elif type(value) is Union:
        inner = value.options
    elif type(value) is Tuple:
        inner = value.items
    elif type(value) is Static:
        inner = (value.of,)
    elif type(value) is Signature:
        inner = (value.result, *value.parameters)
    for one in inner:
        variables_of(one, found)
    return found


def static(value: Value) -> Value:
    """The type of an instance."""
    if isinstance(value, (Instance, TypeVariable)):
        return Static(value)
    if type(value) is Union:
        return union([static(option) for option in value.options])
    if type(value) is Outside:
        return Outside(value.name, wraps_tree=value.wraps_tree)
    return value if type(value) in (Special, Signature) else UNKNOWN  # such as `new () => T`


def own_instance(symbol: Symbol) -> Instance:
    """An instance as the type's own code sees it, with its type variables unfilled."""
    return Instance(symbol, tuple(map(TypeVariable, symbol.definition.type_parameters)))


def symbol_of(value: Value) -> Symbol | None:
    value = value.of if type(value) is Static else value
    if type(value) is Function:
        return value.options[-1].symbol
    return value.symbol if isinstance(value, (Instance, Module, Variable)) else None
