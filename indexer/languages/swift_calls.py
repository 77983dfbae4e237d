"""Swift's calls: of functions, subscripts and attributes, with labels and trailing closures."""

from tree_sitter import Node

from indexer.facts import IN_ASYNC, TRAILING, WANTED, Op, Space
from indexer.kinds import Flag
from indexer.languages import forms
from indexer.languages.forms import parts
from indexer.languages.reader import Reader
from indexer.languages.swift_operators import (
    LITERALS,
    OPERATIONS,
    PREFIXED,
    SUFFIXED,
    is_implicit,
    last_operand,
    whole,
)

_CALLS = ("call_expression", "constructor_expression")
_SAMPLE = 12  # of a literal's parts
_BODIES = ("function_body", "computed_property", "computed_getter", "lambda_literal")


def call(reader: Reader, node: Node) -> int:
    node = with_callee(node)
    callee = node.children[0]
    if callee.type in ("array_literal", "dictionary_literal") and not _is_subscript(reader, node):
        return _named_collection(reader, callee)  # `[Element]()`
    passed = arguments(reader, node)
    if passed and passed[0][0] == "of" and reader.text(callee) == "type":
        return forms.class_of(reader, reader.value(passed[0][1]))
    return _call_with(reader, node, [(label, whole(reader, value)) for label, value in passed])


def expected_argument(reader: Reader, node: Node, argument: Node) -> int:
    """Asked of the call without the arguments that depend on it, since the call holds those."""
    node = with_callee(node)
    passed = arguments(reader, node)
    position = next((at for at, (_, one) in enumerate(passed) if one == argument), None)
    if position is None:
        return Op.UNKNOWN
    values = [(label, _independent(reader, value)) for label, value in passed]
    return reader.emit(Op.EXPECTED, "", position, (_call_with(reader, node, values),))


def _independent(reader: Reader, argument: Node) -> int:
    name = leading_member(reader, argument)
    if name is None:
        return whole(reader, argument)
    if argument.type == "array_literal":
        return forms.builtin(reader, "Array")
    return reader.emit(Op.IMPLIED, name, 0, (Op.UNKNOWN,)) if name else Op.UNKNOWN


def leading_member(reader: Reader, node: Node) -> str | None:
    """`name` if the expression starts with `.name`, "" if its type needs its place otherwise."""
    waiting, is_start = [node], True
    while waiting:
        node = waiting.pop()
        if node.type == "key_path_expression":
            return ""
        if node.type == "prefix_expression" and is_implicit(node):
            return reader.text(node.children[-1]).strip("`") if is_start else ""
        if node.type in SUFFIXED:
            waiting.append(node.children[0])
        elif node.type in LITERALS or node.type in OPERATIONS:
            is_start &= node.type == "ternary_expression" or node.type.startswith(("try", "await"))
            sample = map(node.named_child, reversed(range(min(node.named_child_count, _SAMPLE))))
            waiting += filter(None, sample)
    return None


def _call_with(reader: Reader, node: Node, passed: list[tuple[str, int]]) -> int:
    is_async = bool(reader.enclosing(node).definition.flags & Flag.ASYNC)
    if wanted := _wanted_result(reader, node, is_async=is_async):
        passed = [*passed, (WANTED, wanted)]
    if is_async:
        passed = [*passed, (IN_ASYNC, Op.UNKNOWN)]
    operands = [forms.wrap(reader, Op.KEYWORD, v, label) if label else v for label, v in passed]
    return reader.emit(Op.CALL, "", 0, (_callee(reader, node), *operands))


def _wanted_result(reader: Reader, call: Node, *, is_async: bool) -> int:
    node, place = call, call.parent
    while place and (place.type in PREFIXED or with_callee(place) == call):
        node, place = place, place.parent
    if is_async and place and place.type == "navigation_expression":
        # `await close().get()` means no asynchronous overload, unless its result has `get`.
        return reader.emit(Op.IMPLIED, reader.text(place.children[-1])[1:], 0, (Op.UNKNOWN,))
    if place is None or (place.type == "statements" and place.named_child_count > 1):
        return Op.UNKNOWN
    if place.type == "statements":
        node, place = place, place.parent or place
    return declared_for(reader, place, node)


def declared_for(reader: Reader, place: Node, node: Node) -> int:
    """The type that a declaration, an assignment, a cast or a function's result asks of a value."""
    kind, before = place.type, node.prev_sibling
    if kind == "assignment":
        return reader.value(place.children[0]) if before and before.type == "=" else Op.UNKNOWN
    if kind == "as_expression":
        return reader.type(place.children[-1]) if reader.text(place.children[1]) == "as" else 0
    if before and before.type == "=" and (declared := before.prev_named_sibling):
        if declared.type == "pattern" and (count := len(parts(declared))) > 1:
            return reader.emit(Op.TUPLE, "", 0, (Op.UNKNOWN,) * count)
        is_typed = declared.type in ("parameter", "type_annotation")
        return reader.type(parts(declared)[-1]) if is_typed else Op.UNKNOWN
    if is_result(place, node):
        return reader.type(next(iter(reader.enclosing(node).captures.get("result", ())), None))
    return Op.UNKNOWN


def is_result(place: Node, node: Node) -> bool:
    if place.type == "control_transfer_statement":
        return place.children[0].type == "return"
    return place.type in _BODIES and node.type == "statements"


def _callee(reader: Reader, node: Node) -> int:
    first = node.children[node.type == "attribute"]
    if first.type == "user_type":
        return forms.class_of(reader, reader.type(first))
    if _is_subscript(reader, node):
        return forms.member(reader, reader.value(last_operand(first)), "subscript", Space.CALL)
    return reader.callee(first)


def _is_subscript(reader: Reader, node: Node) -> bool:
    return reader.source.startswith(b"[", node.children[-1].start_byte)


def _named_collection(reader: Reader, literal: Node) -> int:
    name = "Array" if literal.type == "array_literal" else "Dictionary"
    return forms.builtin(reader, name, *map(reader.type, parts(literal)))


def with_callee(node: Node) -> Node:
    """The grammar may read a trailing closure as a call of the call before it."""
    is_split = node.type == "call_expression" and _is_only_closures(node.children[-1])
    inner = last_operand(node.children[0]) if is_split else None
    return inner if inner and inner.type in _CALLS else node


def _is_only_closures(suffix: Node) -> bool:
    return suffix.type == "call_suffix" and suffix.children[0].type == "lambda_literal"


def arguments(reader: Reader, node: Node) -> list[tuple[str, Node]]:
    """Each with its label."""
    if node.type == "attribute":
        return _labelled(reader, node.children[2:], "")
    suffix, outer = node.children[-1], node.parent
    listed = parts(forms.child_of_type(suffix, "value_arguments"))
    passed = [pair for one in listed for pair in _labelled(reader, one.children, "")]
    trailing = [one for one in suffix.children if one.type != "value_arguments"]
    while outer and outer.type in OPERATIONS and outer.end_byte == node.end_byte:
        outer = outer.parent
    if outer and outer.type == "call_expression" and with_callee(outer) == node:
        trailing += outer.children[-1].children
    return passed + _labelled(reader, trailing, TRAILING)


def _labelled(reader: Reader, tokens: list[Node], default: str) -> list[tuple[str, Node]]:
    """A label with no value, as in the name `move(to:)`, stands for its argument."""
    passed: list[tuple[str, Node]] = []
    is_labelled = False
    for token in tokens:
        if token.type == ":" and passed:
            passed[-1], is_labelled = (reader.text(passed[-1][1]).strip("`"), token), True
        elif token.type not in ("(", ",", ")", ":") and not token.is_extra:
            if is_labelled and token.type != "value_argument_label":
                passed[-1] = passed[-1][0], token
            else:
                passed.append((default, token))
            is_labelled = False
    return passed
