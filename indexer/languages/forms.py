"""Ready-made entries for a language's Syntax tables."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import filterfalse, islice
from operator import attrgetter

from tree_sitter import Node

from indexer.facts import SPREAD, TYPE_ARGUMENTS, Op, Space
from indexer.languages.base import Destructure, Pick, Read, Split, Step
from indexer.languages.reader import Draft, Reader

# A literal of a thousand rows has the element type of its first few.
SAMPLED_ELEMENTS = 6
MAX_MIXED = 32
MAX_RESULTS = 16
_IS_EXTRA = attrgetter("is_extra")


def parts(node: Node | None) -> list[Node]:
    """The named children, without comments."""
    return list(filterfalse(_IS_EXTRA, node.named_children)) if node else []


def position_in(holder: Node | None, node: Node) -> int:
    """Among the `parts`, which a node that is a syntax error is not one of."""
    return sum(one.start_byte < node.start_byte for one in parts(holder))


def child(which: str | int) -> Pick:
    """Picks a child by its field name, or by its position among the named ones."""
    if isinstance(which, str):
        return lambda node: node.child_by_field_name(which)

    def pick(node: Node) -> Node | None:
        children = parts(node)
        return children[which] if -len(children) <= which < len(children) else None

    return pick


def ancestors(node: Node) -> Iterator[Node]:
    while parent := node.parent:
        yield parent
        node = parent


def child_of_type(node: Node | None, *types: str) -> Node | None:
    return next((child for child in node.children if child.type in types), None) if node else None


def fields(owner: str, name: str) -> Split:
    return lambda node: (node.child_by_field_name(owner), node.child_by_field_name(name))


# Expressions.


def member(reader: Reader, owner: int, name: str, space: int = Space.VALUE) -> int:
    return reader.emit(Op.MEMBER, name, space, (owner,))


def dotted(reader: Reader, owner: int, names: Iterable[str], space: int = Space.ANY) -> int:
    for name in names:
        owner = member(reader, owner, name, space)
    return owner


def instance(reader: Reader, of: int, *arguments: int) -> int:
    return reader.emit(Op.TYPE, "", 0, (of, *arguments))


def builtin(reader: Reader, name: str, *arguments: int) -> int:
    return reader.emit(Op.BUILTIN, name, 0, arguments)


def wrap(reader: Reader, op: int, operand: int, name: str = "") -> int:
    return reader.emit(op, name, 0, (operand,))


def expected_argument(reader: Reader, call: int, position: int) -> int:
    is_call = reader.expression(call)[0] == Op.CALL
    return reader.emit(Op.EXPECTED, "", position, (call,)) if is_call else Op.UNKNOWN


def class_of(reader: Reader, value: int) -> int:
    return wrap(reader, Op.STATIC, value)


def item(reader: Reader, position: int, of: int) -> int:
    return reader.emit(Op.ITEM, "", position, (of,))


def operate(reader: Reader, name: str, operand: int) -> int:
    return reader.emit(Op.OPERATOR, name, 0, (operand,)) if operand else Op.UNKNOWN


def with_fallback(reader: Reader, value: int, fallback: int) -> int:
    return reader.emit(Op.FIRST_KNOWN, "", 0, (value, fallback))


def returned_by(reader: Reader, function: Draft) -> int:
    return reader.union(map(reader.value, function.results[-MAX_RESULTS:]))


def signature(reader: Reader, result: int, parameters: Iterable[int]) -> int:
    return reader.emit(Op.SIGNATURE, "", 0, (result, *parameters))


def call_of(
    reader: Reader, callee: int, arguments: Iterable[Node], type_arguments: Node | None = None
) -> int:
    operands = [callee, *map(reader.value, arguments)]
    if type_arguments:
        types = reader.emit(Op.TUPLE, "", 0, tuple(map(reader.type, parts(type_arguments))))
        operands.append(wrap(reader, Op.KEYWORD, types, TYPE_ARGUMENTS))
    return reader.emit(Op.CALL, "", 0, tuple(operands))


# Entries for Syntax.values and Syntax.types.


def nothing(reader: Reader, node: Node) -> int:
    return Op.NOTHING


def this(reader: Reader, node: Node) -> int:
    return reader.this(node)


def super_(reader: Reader, node: Node) -> int:
    return wrap(reader, Op.SUPER, reader.this(node))


def spread(reader: Reader, node: Node) -> int:
    return wrap(reader, Op.KEYWORD, Op.UNKNOWN, SPREAD)


def primitive(reader: Reader, node: Node) -> int:
    return builtin(reader, reader.text(node))


def tuple_of_values(reader: Reader, node: Node) -> int:
    return reader.emit(Op.TUPLE, "", 0, tuple(map(reader.value, parts(node)[:SAMPLED_ELEMENTS])))


def tuple_of_types(reader: Reader, node: Node) -> int:
    return reader.emit(Op.TUPLE, "", 0, tuple(map(reader.type, parts(node))))


def labelled_tuple(reader: Reader, node: Node) -> int:
    """A tuple type whose items may have a field `name`."""
    items = parts(node)
    names = (item.child_by_field_name("name") for item in items)
    labels = ",".join(reader.text(name).replace(",", "") if name else "" for name in names)
    return reader.emit(
        Op.TUPLE, labels if labels.strip(",") else "", 0, tuple(map(reader.type, items))
    )


def tuple_or_group(reader: Reader, node: Node, read: Read = tuple_of_types) -> int:
    """For grammars that read `(T)` as a tuple."""
    items = parts(node)
    return reader.type(items[0]) if len(items) == 1 else read(reader, node)


def union_of_types(reader: Reader, node: Node) -> int:
    return reader.union(map(reader.type, parts(node)))


@dataclass(frozen=True)
class Literal:
    """Any node of its type is an instance of the language's own type `name`."""

    name: str

    def __call__(self, reader: Reader, node: Node) -> int:
        return builtin(reader, self.name)


def collection(name: str, spread: str = "") -> Read:
    """A literal whose children are its elements. One of the type `spread` holds several."""

    def read(reader: Reader, node: Node) -> int:
        elements = (
            operate(reader, "element", reader.value(child(0)(part)))
            if part.type == spread
            else reader.value(part)
            for part in parts(node)
        )
        return builtin(reader, name, sampled(reader, elements))

    return read


def sampled(reader: Reader, values: Iterator[int]) -> int:
    """A union for which the first values stand, unless they name different things."""
    sample = list(islice(values, SAMPLED_ELEMENTS))
    if len(sample) == SAMPLED_ELEMENTS and len({_named_by(reader, one) for one in sample}) > 1:
        sample += islice(values, MAX_MIXED - SAMPLED_ELEMENTS)
        sample += (Op.UNKNOWN for _ in islice(values, 1))
    return reader.union(sample)


def _named_by(reader: Reader, value: int) -> int:
    """The name that a value is, or is made by; 0 for any other."""
    op, _, _, operands = reader.expression(value)
    if op in (Op.CALL, Op.STATIC, Op.TYPE):
        return _named_by(reader, operands[0])
    return value if op in (Op.NAME, Op.MEMBER, Op.DEFINITION) else 0


def container_type(name: str, *which: str | int) -> Read:
    """A type with syntax of its own, such as `T[]`."""
    picks = [child(one) for one in which]
    return lambda reader, node: builtin(reader, name, *(reader.type(p(node)) for p in picks))


def call(callee: str, arguments: str, type_arguments: str = "type_arguments") -> Read:
    def read(reader: Reader, node: Node) -> int:
        get = node.child_by_field_name
        return call_of(
            reader, reader.callee(get(callee)), parts(get(arguments)), get(type_arguments)
        )

    return read


def keyword(name: str, value: str) -> Read:
    def read(reader: Reader, node: Node) -> int:
        label = node.child_by_field_name(name)
        passed = reader.value(node.child_by_field_name(value))
        return wrap(reader, Op.KEYWORD, passed, reader.text(label)) if label else passed

    return read


def operator(name: str, operand: str | int) -> Read:
    pick = child(operand)
    return lambda reader, node: operate(reader, name, reader.value(pick(node)))


def either(*which: str | int) -> Read:
    """The value of any of these children, as in `a if c else b`."""
    picks = [child(one) for one in which]
    return lambda reader, node: reader.union(reader.value(pick(node)) for pick in picks)


def type_in(which: str | int) -> Read:
    """The type that a child names: for casts, and for types that only decorate another."""
    pick = child(which)
    return lambda reader, node: reader.type(pick(node))


def generic(name: str | int, arguments: str | int) -> Read:
    pick_name, pick_arguments = child(name), child(arguments)

    def read(reader: Reader, node: Node) -> int:
        base = reader.value(pick_name(node), Space.TYPE)
        return instance(reader, base, *map(reader.type, parts(pick_arguments(node))))

    return read


# Entries for Syntax.patterns.


def by_position(reader: Reader, node: Node) -> Iterator[tuple[Node, Step | None]]:
    position = 0  # counted by commas, since a place may be left empty
    for part in node.children:
        if part.type == ",":
            position += 1
        elif part.is_named and not part.is_extra:
            yield part, partial(item, reader, position)


def with_rest(
    rest: str, container: str, reader: Reader, node: Node
) -> Iterator[tuple[Node, Step | None]]:
    """Like `by_position`, but a part of the type `rest` holds other elements in a `container`."""

    def others(whole: int) -> int:
        return builtin(reader, container, operate(reader, "element", whole))

    def any_element(whole: int) -> int:
        return operate(reader, "element", whole)

    is_after = False  # where positions count from the end
    for part, step in by_position(reader, node):
        if part.type == rest:
            is_after = True
            yield from ((name, others) for name in parts(part))
        else:
            yield part, any_element if is_after else step


def inner(which: str | int, step: Callable[[Reader, int], int] | None = None) -> Destructure:
    """A pattern around one other pattern."""
    pick = child(which)

    def destructure(reader: Reader, node: Node) -> Iterator[tuple[Node, Step | None]]:
        if part := pick(node):
            yield part, step and partial(step, reader)

    return destructure


def unknown_part(reader: Reader, whole: int) -> int:
    return Op.UNKNOWN


def doc_above(node: Node) -> Node | None:
    """The comment above a node. Line comments, such as a linter's, may follow a `/**` one."""
    nearest = above = node.prev_named_sibling
    while above and above.type == "comment":
        if (above.text or b"").startswith(b"/**"):
            return above
        above = above.prev_named_sibling
    return nearest if nearest and nearest.type == "comment" else None
