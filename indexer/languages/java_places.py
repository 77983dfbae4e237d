"""The type that a place asks of the lambda that is written there."""

import re

from tree_sitter import Node

from indexer.facts import Op
from indexer.languages import forms
from indexer.languages.reader import Draft, Reader

_PASSING_ON = ("parenthesized_expression", "ternary_expression")
# These make a comparator or a collector of their lambdas, for the elements of such a receiver.
_OF_ELEMENTS = re.compile(
    r"(?:comparing|thenComparing|summing|averaging|summarizing)(?:Int|Long|Double)?"
    r"|(?:grouping|partitioning)By|to(?:Unmodifiable|Concurrent)?Map|mapping|filtering"
)
_TAKES_THEM = ("collect", "sorted", "sort", "min", "max")
_STANDARD = (b"Comparator", b"Collectors", b"java.util.")
_MAX_STEPS = 8


def expected_of(reader: Reader, draft: Draft) -> int:
    is_untyped = any("type" not in captures for captures in draft.parameters)
    return _asked_of(reader, draft.node, _MAX_STEPS) if is_untyped else Op.UNKNOWN


def _asked_of(reader: Reader, node: Node, steps: int) -> int:
    holder = node.parent
    if holder is None or holder.parent is None or not steps:
        return Op.UNKNOWN
    get, steps = holder.child_by_field_name, steps - 1
    match holder.type:
        case kind if kind in _PASSING_ON:
            return _asked_of(reader, holder, steps)
        case "variable_declarator":
            return reader.type(holder.parent.child_by_field_name("type"))
        case "cast_expression":
            return reader.type(get("type"))
        case "assignment_expression":
            return reader.value(get("left"))
        case "argument_list":
            call, position = holder.parent, forms.position_in(holder, node)
            elements = _on_elements(reader, call) if _has_one_parameter(node) else Op.UNKNOWN
            return elements or forms.expected_argument(reader, reader.value(call), position)
        case "return_statement" | "lambda_expression":
            function = reader.enclosing(node)
            if "result" in function.captures:
                return reader.type(function.captures["result"][0])
            signature = _asked_of(reader, function.node, steps)
            return signature and forms.wrap(reader, Op.CALL, signature)
    return Op.UNKNOWN


def _has_one_parameter(node: Node) -> bool:
    listed = node.child_by_field_name("parameters")
    return listed is not None and listed.named_child_count < 2


def _on_elements(reader: Reader, call: Node) -> int:
    """In `rows.sort(comparing(row -> …).reversed())`, only the outer call knows the type."""
    is_standard = reader.source.startswith(_STANDARD, call.start_byte)
    is_standard = is_standard or b"import static java.util." in reader.source
    if not (is_standard and _OF_ELEMENTS.fullmatch(_name(reader, call))):
        return Op.UNKNOWN
    while call.parent and call.parent.child_by_field_name("object") == call:
        call = call.parent
    outer = call.parent and call.parent.parent
    if outer is None or _name(reader, outer) not in _TAKES_THEM:
        return Op.UNKNOWN
    first = forms.parts(outer.child_by_field_name("arguments"))[:1]
    holder = outer.child_by_field_name("object") if first == [call] else next(iter(first), None)
    element = forms.operate(reader, "element", reader.value(holder))
    return forms.signature(reader, Op.UNKNOWN, [element])


def _name(reader: Reader, call: Node) -> str:
    name = call.child_by_field_name("name")
    return reader.text(name) if name else ""
