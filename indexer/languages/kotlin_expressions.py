"""Kotlin's types and values. Its grammar has few field names, so children go by position."""

import re
from collections.abc import Iterator
from functools import partial

from tree_sitter import Node

from indexer.facts import TRAILING, TYPE_ARGUMENTS, Op, Space
from indexer.kinds import FUNCTION_KINDS, TYPE_KINDS
from indexer.languages import forms
from indexer.languages.base import Read, Split, Step
from indexer.languages.forms import child_of_type, parts
from indexer.languages.reader import Draft, Reader

TYPE_NODES = ("user_type", "nullable_type", "function_type", "parenthesized_type")
_CALL_LENGTH = 200
_TESTS = ("comparison", "equality", "conjunction", "disjunction", "check")
# What these return is known even where their receiver is not.
_CONVERSIONS = {"toString": "String"} | {
    f"to{name.title()}": name for name in ("byte", "short", "int", "long", "float", "double")
}


# Types.


def _user_type(reader: Reader, node: Node) -> int:
    first, *rest = [reader.text(one) for one in node.children if one.type == "type_identifier"]
    named = forms.dotted(reader, reader.name(first, node, Space.TYPE), rest, Space.TYPE)
    last = node.children[-1]
    arguments = parts(last) if last.type == "type_arguments" else []
    return forms.instance(reader, named, *map(reader.type, arguments))


def _function_type(reader: Reader, node: Node) -> int:
    listed = parts(child_of_type(node, "function_type_parameters"))
    parameters = [reader.type(one) for one in listed if one.type != "type_modifiers"]
    if receiver := node.child_by_field_name("receiver"):
        parameters.append(forms.builtin(reader, "Receiver_", reader.type(receiver)))
    return forms.signature(reader, reader.type(forms.child(-1)(node)), parameters)


def _split_type(node: Node) -> tuple[Node | None, Node | None]:
    names = [one for one in node.children if one.type == "type_identifier"]
    return (names[-2] if len(names) > 1 else None), names[-1]


# Values.


def _split_navigation(node: Node) -> tuple[Node | None, Node | None]:
    return node.children[0], node.children[-1].children[-1]


def _split_reference(node: Node) -> tuple[Node | None, Node | None]:
    return child_of_type(node, "type_identifier"), node.children[-1]


def _split_infix(node: Node) -> tuple[Node | None, Node | None]:
    return forms.child(0)(node), forms.child(1)(node)


def _navigation(reader: Reader, node: Node) -> int:
    owner, name = MEMBERS[node.type](node)
    if name is None or name.type == "class":
        return forms.builtin(reader, "KClass", reader.type(owner))
    if reader.source.endswith(b"::class.java", 0, node.end_byte) and owner:
        return forms.builtin(reader, "Class", *reader.expression(reader.value(owner))[3])
    if (sign := name.prev_sibling) and sign.type == "::":
        return reader.callee(node)
    return reader.tested(forms.member(reader, reader.value(owner), reader.text(name)), node)


def _callee(reader: Reader, node: Node) -> int:
    """`List(n) { }` is a function that shares its name with a type."""
    if node.type == "simple_identifier" and reader.text(node) in ("List", "MutableList", "Array"):
        return reader.name(f"filled{reader.text(node).removeprefix('Mutable')}_", node, Space.CALL)
    if node.type == "elvis_expression":  # misread, since it has type arguments
        return reader.callee(node.children[-1])
    return reader.callee(node) if node.type != "infix_expression" else Op.UNKNOWN


def _call(reader: Reader, node: Node) -> int:
    callee, suffix = node.children[0], node.children[-1]
    operands = [_callee(reader, callee)]
    converted = _CONVERSIONS.get(reader.expression(operands[0])[1])
    if converted and reader.text(suffix) == "()":
        return forms.builtin(reader, converted)
    operands += map(reader.value, parts(child_of_type(suffix, "value_arguments")))
    if closure := child_of_type(suffix, "annotated_lambda"):
        operands.append(forms.wrap(reader, Op.KEYWORD, reader.value(closure), TRAILING))
    if types := child_of_type(suffix, "type_arguments"):
        listed = forms.tuple_of_types(reader, types)
        operands.append(forms.wrap(reader, Op.KEYWORD, listed, TYPE_ARGUMENTS))
    return reader.emit(Op.CALL, "", 0, tuple(operands))


def _argument(reader: Reader, node: Node) -> int:
    passed = reader.value(forms.child(-1)(node))
    label = node.children[0] if child_of_type(node, "=") else None
    return forms.wrap(reader, Op.KEYWORD, passed, reader.text(label)) if label else passed


def _this(reader: Reader, node: Node) -> int:
    label = child_of_type(node, "type_identifier")
    draft: Draft | None = reader.enclosing(node)
    named = draft
    while label and named and not _has_label(reader, named, reader.text(label)):
        named = named.parent
    return _receiver(reader, named or draft)


def _has_label(reader: Reader, draft: Draft, label: str) -> bool:
    """A lambda has the one written before it, or that of the function that it is passed to."""
    if draft.node.type != "lambda_literal":
        return draft.definition.name == label
    ending = rf"\b{re.escape(label)}(?:@|\([^{{}}]*\))? *$".encode()
    return bool(re.search(ending, call_before(reader, draft.node)))


def call_before(reader: Reader, closure: Node) -> bytes:
    return reader.source[max(0, closure.start_byte - _CALL_LENGTH) : closure.start_byte]


def wanted_of_lambda(reader: Reader, node: Node) -> int:
    place = node.parent
    if place and place.type == "property_declaration":
        return reader.type(child_of_type(child_of_type(place, "variable_declaration"), *TYPE_NODES))
    if place and place.type == "assignment" and len(target := parts(parts(place)[0])) == 1:
        return reader.value(target[0])
    results = reader.enclosing(node).captures.get("result")
    is_result = place and place.type in ("jump_expression", "function_body")
    return reader.type(results[0]) if results and is_result else Op.UNKNOWN


def _receiver(reader: Reader, draft: Draft | None) -> int:
    """`this` in a definition. A lambda has one of its own only if its place gives it one."""
    if draft is None:
        return Op.UNKNOWN
    kind = draft.definition.kind
    if kind in TYPE_KINDS:
        return forms.wrap(reader, Op.SELF, reader.emit(Op.DEFINITION, "", draft.index))
    outer = _receiver(reader, draft.parent)
    if kind not in FUNCTION_KINDS or not draft.bases:
        return outer
    own = draft.bases[0]()
    return forms.with_fallback(reader, own, outer) if kind == "lambda" else own


def _branches(reader: Reader, node: Node) -> int:
    """The value of an `if`, a `when` or a `try`, or that of one of their branches."""
    wanted = ("control_structure_body", "when_entry", "statements")
    branches = [part for part in parts(node) if part.type in wanted][: forms.SAMPLED_ELEMENTS]
    # A branch that is a smart cast has a lambda as its value, so go by what it holds.
    bodies = (parts(one)[-1] if one.type == "when_entry" else one for one in branches)
    return reader.union(_last(reader, body) for body in bodies)


def _last(reader: Reader, node: Node) -> int:
    return reader.value(forms.child(-1)(node))


def _initial_value(reader: Reader, node: Node) -> int:
    if delegate := child_of_type(node, "property_delegate"):
        getter = forms.member(reader, _last(reader, delegate), "getValue", Space.CALL)
        return forms.call_of(reader, getter, ())
    sign = child_of_type(node, "=")
    value = sign and sign.next_named_sibling
    while value and value.is_extra:
        value = value.next_named_sibling
    return reader.value(value)


def _real(reader: Reader, node: Node) -> int:
    return forms.builtin(reader, "float" if reader.text(node)[-1:] in "fF" else "double")


def components(reader: Reader, node: Node) -> Iterator[tuple[Node, Step | None]]:
    """`(a, b)` calls `component1` and `component2`."""

    def component(number: int, whole: int) -> int:
        return forms.call_of(
            reader, forms.member(reader, whole, f"component{number}", Space.CALL), ()
        )

    for number, part in enumerate(parts(node), 1):
        yield part, partial(component, number)


MEMBERS: dict[str, Split] = {
    "navigation_expression": _split_navigation,
    "callable_reference": _split_reference,
    "infix_expression": _split_infix,
    "user_type": _split_type,
}

VALUES: dict[str, Read] = {
    "call_expression": _call,
    "infix_expression": lambda r, node: forms.call_of(r, r.callee(node), parts(node)[2:]),
    "navigation_expression": _navigation,
    "callable_reference": _navigation,
    "value_argument": _argument,
    "spread_expression": forms.spread,
    "this_expression": _this,
    "this": forms.this,
    **dict.fromkeys(("super_expression", "super"), forms.super_),
    "as_expression": forms.type_in(-1),
    "elvis_expression": forms.either(0, -1),
    "indexing_expression": forms.operator("index", 0),
    "postfix_expression": forms.either(0),
    "property_declaration": _initial_value,
    "range_expression": lambda r, node: forms.builtin(r, "List", r.value(node.children[0])),
    **dict.fromkeys(("additive_expression", "multiplicative_expression"), forms.either(0)),
    **dict.fromkeys(("if_expression", "when_expression", "try_expression"), _branches),
    **dict.fromkeys(("control_structure_body", "statements"), _last),
    **dict.fromkeys(("annotated_lambda", "prefix_expression"), _last),
    **dict.fromkeys(("null_literal", "jump_expression"), forms.nothing),
    **dict.fromkeys((f"{test}_expression" for test in _TESTS), forms.Literal("boolean")),
    **dict.fromkeys(("integer_literal", "hex_literal", "bin_literal"), forms.Literal("int")),
    "boolean_literal": forms.Literal("boolean"),
    "long_literal": forms.Literal("long"),
    "real_literal": _real,
    "character_literal": forms.Literal("char"),
    "string_literal": forms.Literal("String"),
}

TYPES: dict[str, Read] = {
    "user_type": _user_type,
    "function_type": _function_type,
    **dict.fromkeys(
        ("nullable_type", "parenthesized_type", "receiver_type", "type_projection", "parameter"),
        forms.type_in(-1),
    ),
    **dict.fromkeys(
        ("delegation_specifier", "constructor_invocation", "explicit_delegation"), forms.type_in(0)
    ),
}
