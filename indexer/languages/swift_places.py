"""The type that a place in Swift code expects, which `.member`, a key path and a closure need.

It is read as the value of an expression's opening token, so that the reader remembers it.
"""

from tree_sitter import Node

from indexer.facts import Op
from indexer.languages import forms
from indexer.languages.forms import parts
from indexer.languages.reader import Reader
from indexer.languages.swift_calls import declared_for, expected_argument, is_result, leading_member
from indexer.languages.swift_operators import (
    BINARY,
    LITERALS,
    PREFIXED,
    SUFFIXED,
    is_comparison,
    last_operand,
)

_CHAINS = SUFFIXED | PREFIXED | {"prefix_expression", "ternary_expression"}
_BRANCHES = frozenset({"if_statement", "switch_entry", "switch_statement", "statements"})
_MAX_STEPS = 48  # outwards, such as the links of a chain


def expected(reader: Reader, node: Node) -> int:
    """Of a closure or a literal."""
    return reader.value(node.child(0))


def of_dot(reader: Reader, dot: Node) -> int:
    name = reader.text(dot.next_sibling or dot).strip("`")
    return reader.emit(Op.IMPLIED, name, 0, (of_token(reader, dot),))


def of_key_path(reader: Reader, root: Node) -> int:
    """`\\Type.name`, or `\\.name` in the place of a function."""
    if written := parts(root):
        return reader.type(written[0])
    wanted = of_token(reader, root.children[0])
    return wanted and forms.item(reader, 0, wanted)


def of_token(reader: Reader, token: Node) -> int:
    """An instance of the type that is wanted of the expression which the token opens."""
    node = token.parent
    for _ in range(_MAX_STEPS):
        if not (node and (place := node.parent)):
            break
        if place.type in BINARY:
            if (other := _other_operand(reader, place, node)) is not None:
                return other
        elif place.type in LITERALS:
            return _item(reader, place, node)
        elif not _hands_down(place, node):
            return _asked_by(reader, place, node)
        node = place
    return Op.UNKNOWN


def _other_operand(reader: Reader, operation: Node, node: Node) -> int | None:
    """None if the place of the whole operation decides."""
    first, is_compared = operation.children[0], is_comparison(reader, operation)
    if node == first and not is_compared:
        return None
    other = operation.children[-1] if node == first else last_operand(first)
    if other and leading_member(reader, other) is None:
        return reader.value(other)
    return Op.UNKNOWN if is_compared else None


def _hands_down(place: Node, node: Node) -> bool:
    """Whether what is expected of the place is expected of this part of it."""
    if place.type == "statements":
        return place.named_child_count < _MAX_STEPS and len(parts(place)) == 1
    return place.type in _CHAINS or (place.type in _BRANCHES and node.type in _BRANCHES)


def _item(reader: Reader, literal: Node, node: Node) -> int:
    whole = expected(reader, literal)
    if not whole:
        return Op.UNKNOWN
    if literal.type == "tuple_expression":
        items = literal.children_by_field_name("value")
        is_item = len(items) > 1 and node in items
        return forms.item(reader, items.index(node), whole) if is_item else whole
    label = "arrayLiteral" if literal.type == "array_literal" else "dictionaryLiteral"
    passed = forms.wrap(reader, Op.KEYWORD, Op.UNKNOWN, label)
    made = reader.emit(Op.CALL, "", 0, (forms.class_of(reader, whole), passed))
    item = reader.emit(Op.EXPECTED, "", 0, (made,))
    if literal.type == "array_literal":
        return item
    return forms.item(reader, int((node.prev_sibling or node).type == ":"), item)


def _asked_by(reader: Reader, place: Node, node: Node) -> int:
    if place.type in ("value_argument", "call_suffix", "constructor_suffix", "attribute"):
        call: Node | None = place
        while call and not call.type.endswith(("_expression", "attribute", "invocation")):
            call = call.parent
        return expected_argument(reader, call, node) if call else Op.UNKNOWN
    if place.type == "assignment" and node != place.children[0]:  # also `+=`
        return reader.value(place.children[0])
    declared = declared_for(reader, place, node)
    if declared or not is_result(place, node):
        return declared
    function = reader.enclosing(node)
    signature = expected(reader, function.node) if function.definition.kind == "lambda" else 0
    return signature and reader.emit(Op.CALL, "", 0, (signature,))
