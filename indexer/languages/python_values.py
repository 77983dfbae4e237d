"""Python's expressions, and the patterns that unpack them."""

import re
from collections.abc import Iterator
from functools import partial

from tree_sitter import Node

from indexer.facts import Op
from indexer.kinds import TYPE_KINDS
from indexer.languages import forms
from indexer.languages.base import Destructure, Read, Step
from indexer.languages.forms import parts
from indexer.languages.python_cases import captured
from indexer.languages.python_types import SPECIAL_FORMS, last_name, subscripted_type
from indexer.languages.reader import Reader

_POSITIONS = ("-1", *"012345")
_CONTAINERS = frozenset({"list", "dict", "set", "frozenset"})
_LITERALS = frozenset({"string", "integer", "float", "true", "false", "none", "dictionary"})
# The methods of an exit stack or a test case that do what `with` does.
_STACKED = {"enter_context": "enter", "enterContext": "enter", "enter_async_context": "async enter"}
_SPECIAL_CALLS = frozenset(
    {"super", "type", "cast", "NewType", "import_module", "TypeVar", "__new__", *_STACKED}
)
_ENTRIES = ("pair", "dictionary_splat")
_OPERATOR_METHODS = {
    "+": "__add__",
    "-": "__sub__",
    "*": "__mul__",
    "/": "__truediv__",
    "%": "__mod__",
    "|": "__or__",
    "&": "__and__",
}
_UNARY_METHODS = {"-": "__neg__", "~": "__invert__"}


def _call(reader: Reader, node: Node) -> int:
    function, listed = node.child_by_field_name("function"), node.child_by_field_name("arguments")
    arguments = [listed] if listed and listed.type == "generator_expression" else parts(listed)
    name = last_name(reader, function)
    if (
        name in _SPECIAL_CALLS
        and (found := _special_call(reader, node, name, arguments)) is not None
    ):
        return found
    callee = reader.callee(function)
    if reader.expression(callee)[0] == Op.TYPE and function and function.type == "subscript":
        callee = forms.wrap(reader, Op.STATIC, callee)  # `Box[int](…)`
    operands, is_cut = [callee], False
    for argument in arguments:
        value = (
            argument.child_by_field_name("value") if argument.type == "keyword_argument" else None
        )
        # No type of the tree flows from a keyword's literal, and they are half of all arguments.
        if value is not None and value.type in _LITERALS:
            is_cut = True
        else:
            operands.append(reader.value(argument))
    if is_cut:
        operands.append(forms.spread(reader, node))
    call = reader.emit(Op.CALL, "", 0, tuple(operands))
    op, _, _, owners = reader.expression(callee)
    if name == "get" and op == Op.MEMBER and arguments:
        return _by_key(reader, owners[0], arguments[0], call)
    return call


def _by_key(reader: Reader, whole: int, key: Node | None, otherwise: int) -> int:
    if otherwise and key and key.type == "string" and key.named_child_count == 3:
        return reader.emit(Op.ENTRY, reader.text(key)[1:-1], 0, (whole, otherwise))
    return otherwise


def _special_call(reader: Reader, node: Node, name: str, arguments: list[Node]) -> int | None:
    if name == "super":
        return _super(reader, node, arguments)
    if name == "type" and len(arguments) == 1:
        return forms.wrap(reader, Op.STATIC, reader.value(arguments[0]))
    if name == "cast" and len(arguments) == 2:
        return reader.type(arguments[0])
    if name == "NewType" and len(arguments) == 2:
        return reader.value(arguments[1])
    if name == "import_module" and len(arguments) == 1 and _is_plain_string(arguments[0]):
        return reader.emit(Op.MODULE, reader.text(parts(arguments[0])[1]))
    if name == "__new__" and arguments:
        return forms.instance(reader, reader.value(arguments[0]))
    if name in _STACKED and len(arguments) == 1:
        return forms.operate(reader, _STACKED[name], reader.value(arguments[0]))
    if name == "TypeVar" and arguments:
        bounds = (a.child_by_field_name("value") for a in arguments if a.type == "keyword_argument")
        variable = reader.text(arguments[0]).strip("\"'")
        return forms.wrap(reader, Op.TYPE_VARIABLE, reader.type(next(bounds, None)), variable)
    return None


def _super(reader: Reader, call: Node, arguments: list[Node]) -> int:
    """`super(Other, self)` starts after Other, which need not be the class around it."""
    around = reader.enclosing(call).nearest(TYPE_KINDS)
    if arguments and not (around and around.definition.name == last_name(reader, arguments[0])):
        return forms.wrap(reader, Op.SUPER, forms.instance(reader, reader.value(arguments[0])))
    return forms.super_(reader, call)


def _is_plain_string(node: Node) -> bool:
    return [part.type for part in parts(node)[1:-1]] == ["string_content"]


def _starred(reader: Reader, node: Node) -> int:
    """The grammar may read `*a.b()` as `(*a).b()`."""
    if node.parent and node.parent.type in ("attribute", "subscript", "call"):
        return reader.value(forms.child(0)(node))
    return forms.spread(reader, node)


def _subscript(reader: Reader, node: Node) -> int:
    whole, key = node.child_by_field_name("value"), node.child_by_field_name("subscript")
    name = last_name(reader, whole)
    if name in SPECIAL_FORMS or (name[:1].isupper() and not name.isupper()):
        return subscripted_type(reader, node)  # an alias, or a generic class about to be called
    if name in _CONTAINERS and whole and whole.type == "identifier":
        return subscripted_type(reader, node)
    if key and key.type == "slice":
        return reader.value(whole)
    if key and key.end_byte - key.start_byte < 3 and (digit := reader.text(key)) in _POSITIONS:
        return forms.item(reader, int(digit), reader.value(whole))
    value = reader.value(whole)
    return _by_key(reader, value, key, forms.operate(reader, "index", value))


def _binary(reader: Reader, node: Node) -> int:
    """Arithmetic mostly keeps the left type; `A | B` between capitalised names is a type."""
    left, sign = node.child_by_field_name("left"), node.child_by_field_name("operator")
    if sign and sign.type == "|" and left and re.match(r"[A-Z][a-z]", reader.text(left)):
        return forms.union_of_types(reader, node)
    method = _OPERATOR_METHODS.get(sign.type if sign else "")
    # In `2 * size` it is the right side that decides.
    if method is None or (left and left.type in ("integer", "float")):
        return Op.UNKNOWN
    return forms.wrap(reader, Op.CALL, forms.member(reader, reader.value(left), method))


def _unary(reader: Reader, node: Node) -> int:
    method = _UNARY_METHODS.get(node.children[0].type)
    operand = reader.value(node.child_by_field_name("argument"))
    return forms.wrap(reader, Op.CALL, forms.member(reader, operand, method)) if method else operand


def _comprehension(name: str, reader: Reader, node: Node) -> int:
    return forms.builtin(reader, name, reader.value(node.child_by_field_name("body")))


def _dictionary(reader: Reader, node: Node) -> int:
    entries = [part for part in parts(node)[: forms.MAX_MIXED + 1] if part.type in _ENTRIES]

    def of_side(side: str, operator: str) -> Iterator[int]:
        for entry in entries:
            if own := entry.child_by_field_name(side):
                yield reader.value(own)
            else:
                yield forms.operate(reader, operator, reader.value(forms.child(0)(entry)))

    keys = forms.sampled(reader, of_side("key", "element"))
    return forms.builtin(reader, "dict", keys, forms.sampled(reader, of_side("value", "index")))


def _yielded(reader: Reader, node: Node) -> int:
    value = reader.value(forms.child(0)(node))
    value = forms.operate(reader, "element", value) if forms.child_of_type(node, "from") else value
    # What comes back is up to the generator's driver, which often hands the same value back.
    is_taken = node.parent is not None and node.parent.type.endswith(("assignment", "expression"))
    return reader.union((value, Op.UNKNOWN)) if is_taken else value


def _in_parentheses(reader: Reader, node: Node) -> Iterator[tuple[Node, Step | None]]:
    """Only a comma makes it a tuple."""
    if forms.child_of_type(node, ","):
        return _unpacked(reader, node)
    return ((part, None) for part in parts(node))


_unpacked = partial(forms.with_rest, "list_splat_pattern", "list")


VALUES: dict[str, Read] = {
    "call": _call,
    "subscript": _subscript,
    "binary_operator": _binary,
    "unary_operator": _unary,
    "await": forms.operator("await", 0),
    "yield": _yielded,
    "assignment": forms.either("right"),
    "named_expression": forms.either("value"),
    "conditional_expression": forms.either(0, 2),
    "boolean_operator": forms.either("left", "right"),
    "keyword_argument": forms.keyword("name", "value"),
    "list_splat": _starred,
    "dictionary_splat": forms.spread,
    "none": forms.nothing,
    "tuple": forms.tuple_of_values,
    "expression_list": forms.tuple_of_values,
    "list": forms.collection("list", "list_splat"),
    "set": forms.collection("set", "list_splat"),
    "dictionary": _dictionary,
    "list_comprehension": partial(_comprehension, "list"),
    "set_comprehension": partial(_comprehension, "set"),
    "generator_expression": partial(_comprehension, "Generator"),
    "dictionary_comprehension": _dictionary,
    **dict.fromkeys(("string", "concatenated_string"), forms.Literal("str")),
    **dict.fromkeys(("integer", "float"), forms.Literal("int")),
    **dict.fromkeys(("true", "false", "not_operator"), forms.Literal("bool")),
}
PATTERNS: dict[str, Destructure] = {
    **dict.fromkeys(("pattern_list", "list_pattern"), _unpacked),
    # The grammar reads the target of `with … as` as an expression.
    **dict.fromkeys(("tuple", "list"), partial(forms.with_rest, "list_splat", "list")),
    **dict.fromkeys(("tuple_pattern", "parenthesized_expression"), _in_parentheses),
    "case_pattern": captured,
}
