"""The type that a place asks of the function or the object that is written there."""

from tree_sitter import Node

from indexer.facts import Op, Space
from indexer.languages import forms
from indexer.languages.forms import parts
from indexer.languages.javascript_literals import defines_methods
from indexer.languages.reader import RESULT, Draft, Reader

_PASSING_ON = ("parenthesized_expression", "ternary_expression", "binary_expression")
_CASTS = ("as_expression", "satisfies_expression")
_MEMBER = Space.VALUE | Space.CALL
_MAX_STEPS = 12
_MAX_ARGUMENTS = 32


def expected_of(reader: Reader, draft: Draft) -> int:
    """Only untyped parameters need it, and an object whose methods may implement a type's."""
    is_object = draft.definition.kind == "object"
    is_untyped = any("type" not in captures for captures in draft.parameters)
    if not (defines_methods(draft.node) if is_object else is_untyped):
        return Op.UNKNOWN
    wanted = _asked_of(reader, draft.node, _MAX_STEPS)
    if is_object and not wanted and (around := draft.parent):
        names = (reader.text(one) for one in around.results if one.type == "identifier")
        if draft.definition.name in names:  # `const store = { … }; return store`
            return _result_of(reader, around, 0)
    return wanted


def _asked_of(reader: Reader, node: Node, steps: int) -> int:
    holder = node.parent
    if holder is None or not steps:
        return Op.UNKNOWN
    kind, steps = holder.type, steps - 1
    if declared := reader.expected.get(node.id):
        return reader.type(declared)
    if kind in _CASTS and len(sides := parts(holder)) > 1:
        return reader.type(sides[1])
    if kind in _PASSING_ON or kind in _CASTS:
        return _asked_of(reader, holder, steps)
    if kind == "object":  # of a method
        return _member(reader, _asked_of(reader, holder, steps), node.child_by_field_name("name"))
    if kind == "pair" and holder.parent:
        whole = _asked_of(reader, holder.parent, steps)
        return _member(reader, whole, holder.child_by_field_name("key"))
    if kind == "array":
        return forms.operate(reader, "element", _asked_of(reader, holder, steps))
    if kind == "arguments" and holder.named_child_count <= _MAX_ARGUMENTS:
        return forms.expected_argument(
            reader, reader.value(holder.parent), forms.position_in(holder, node)
        )
    if kind == "jsx_expression":
        return _of_prop(reader, holder.parent)
    if kind == "return_statement" or holder.child_by_field_name("body") == node:
        return _result_of(reader, reader.enclosing(node), steps)
    return Op.UNKNOWN


def _member(reader: Reader, whole: int, key: Node | None) -> int:
    if not (whole and key):
        return Op.UNKNOWN
    return forms.member(reader, whole, reader.text(key).strip("\"'"), _MEMBER)


def _of_prop(reader: Reader, place: Node | None) -> int:
    """`<Tag name={…}>`, or `<Tag>{…}</Tag>` for its children."""
    if place is None:
        return Op.UNKNOWN
    is_attribute = place.type == "jsx_attribute"
    opening = place.parent if is_attribute else place.child_by_field_name("open_tag")
    tag = opening and opening.child_by_field_name("name")
    if tag is None or (tag.type == "identifier" and reader.text(tag)[:1].islower()):
        return Op.UNKNOWN
    call = reader.emit(Op.CALL, "", 0, (reader.callee(tag), Op.UNKNOWN))
    name = reader.text(parts(place)[0]) if is_attribute else "children"
    return forms.member(reader, forms.expected_argument(reader, call, 0), name, _MEMBER)


def _result_of(reader: Reader, function: Draft, steps: int) -> int:
    if "result" in function.captures:
        declared = reader.type(function.captures["result"][0])
    elif not (declared := function.documented.get(RESULT, Op.UNKNOWN)):
        signature = _asked_of(reader, function.node, steps)
        declared = signature and forms.wrap(reader, Op.CALL, signature)
    return forms.operate(reader, "await", declared)
