"""The names that a `case` pattern binds, and the part of the subject that each one holds."""

from collections.abc import Iterator
from functools import partial

from tree_sitter import Node

from indexer.facts import AT_RUN_TIME, Op, Space
from indexer.languages import forms
from indexer.languages.base import Step
from indexer.languages.forms import parts
from indexer.languages.reader import Later, Reader


def captured(reader: Reader, pattern: Node) -> Iterator[tuple[Node, Step | None]]:
    """Of one pattern right under a `case`. Its value comes from the `match` around it."""
    alternatives: dict[str, list[tuple[Node, Later]]] = {}
    for name, value in _names(reader, pattern, partial(_matched, reader, pattern)):
        alternatives.setdefault(reader.text(name), []).append((name, value))
    for found in alternatives.values():
        yield found[0][0], partial(_any_of, reader, [value for _, value in found])


def named_class(reader: Reader, dotted_name: Node) -> int:
    """`case shapes.Circle():` names its class with a node that is no attribute."""
    first, *rest = map(reader.text, parts(dotted_name))
    return forms.dotted(reader, reader.name(first, dotted_name), rest, Space.VALUE)


def _any_of(reader: Reader, values: list[Later], _: int) -> int:
    return reader.union(value() for value in values)


def _matched(reader: Reader, pattern: Node) -> int:
    """The subject or, after `case a, b`, one item of it."""
    clause = pattern.parent or pattern
    subject = partial(_subject, reader, clause.parent and clause.parent.parent)
    if not forms.child_of_type(clause, ","):
        return subject()
    items = [one for one in parts(clause) if one.type == pattern.type]
    return _part(reader, items, items.index(pattern), subject)


def _subject(reader: Reader, statement: Node | None) -> int:
    subjects = statement.children_by_field_name("subject") if statement else []
    values = tuple(map(reader.value, subjects))
    is_tuple = len(values) != 1 or forms.child_of_type(statement, ",")
    return reader.emit(Op.TUPLE, "", 0, values) if is_tuple else values[0]


def _names(reader: Reader, pattern: Node, held: Later) -> Iterator[tuple[Node, Later]]:
    kind, inner = pattern.type, parts(pattern)
    if kind in ("dotted_name", "splat_pattern"):
        if len(inner) == 1:
            yield inner[0], held
        return
    if kind == "as_pattern":
        yield inner[-1], partial(_passed, reader, inner[0], held)
    for part, value in _parts(reader, pattern, inner, held):
        yield from _names(reader, part, value)


def _parts(
    reader: Reader, pattern: Node, inner: list[Node], held: Later
) -> Iterator[tuple[Node, Later]]:
    kind = pattern.type
    if kind == "class_pattern":
        tested = partial(_passed, reader, pattern, held)
        yield from ((one, partial(_field, reader, one, tested)) for one in inner[1:])
    elif kind == "dict_pattern":
        for value in pattern.children_by_field_name("value"):
            yield value, lambda: forms.operate(reader, "index", held())
        yield from ((one, held) for one in inner if one.type == "splat_pattern")
    elif kind == "list_pattern" or (kind == "tuple_pattern" and forms.child_of_type(pattern, ",")):
        for place, one in enumerate(inner):
            yield one, partial(_part, reader, inner, place, held)
    else:
        yield from ((one, held) for one in inner)


def _part(reader: Reader, items: list[Node], position: int, whole: Later) -> int:
    starred = [bool(forms.child_of_type(one, "splat_pattern")) for one in items[: position + 1]]
    if not any(starred):
        return forms.item(reader, position, whole())
    element = forms.operate(reader, "element", whole())
    return forms.builtin(reader, "list", element) if starred[-1] else element


def _field(reader: Reader, argument: Node, owner: Later) -> int:
    """The grammar reads `name=pattern as alias` as `(name=pattern) as alias`."""
    node = _innermost(argument)
    if node.type != "keyword_pattern":
        return Op.UNKNOWN  # the class's `__match_args__` would say which
    return forms.member(reader, owner(), reader.text(parts(node)[0]))


def _passed(reader: Reader, pattern: Node, held: Later) -> int:
    """What a value is known to be once it has matched the pattern."""
    node = _innermost(pattern)
    if node.type == "keyword_pattern":
        node = parts(node)[-1]
    options = parts(node) if node.type == "union_pattern" else [node]
    if not options or any(one.type != "class_pattern" for one in options):
        return held()
    classes = (forms.instance(reader, named_class(reader, parts(one)[0])) for one in options)
    return reader.emit(Op.NARROW, "", AT_RUN_TIME, (held(), reader.union(classes)))


def _innermost(pattern: Node) -> Node:
    while pattern.type in ("case_pattern", "as_pattern") and pattern.named_child_count:
        pattern = (parts(pattern) or pattern.named_children)[0]
    return pattern
