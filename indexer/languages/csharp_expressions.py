"""C#'s types and values."""

import re
from functools import partial

from tree_sitter import Node

from indexer.facts import Op, Space
from indexer.languages import forms
from indexer.languages.base import Read, Split
from indexer.languages.forms import child_of_type, parts
from indexer.languages.reader import Reader

ARRAY = "Array_"
# A whole number as an argument converts to each of these types that can hold it.
LARGEST = {"sbyte": 127, "byte": 255, "short": 32_767, "ushort": 65_535, "uint": 2**31 - 1}
_CLASS_KEYWORDS = {"string": "String", "object": "Object"}
_COMPARISONS = frozenset({"==", "!=", "<", ">", "<=", ">=", "&&", "||"})
_TESTS = ("is_pattern_expression", "switch_expression", "switch_statement")
# From a pattern up to its test. Under `and`, the left side may have narrowed the type.
_SAME_SUBJECT = (
    "property_pattern_clause",
    "recursive_pattern",
    "negated_pattern",
    "or_pattern",
    "parenthesized_pattern",
    "switch_expression_arm",
    "switch_section",
    "switch_body",
)
_OR_METHOD = Space.VALUE | Space.CALL
_OPENS_TYPES = re.compile(rb"\s*<")
_SUFFIXES = {
    "l": "long",
    "u": "uint",
    "ul": "ulong",
    "lu": "ulong",
    "d": "double",
    "f": "float",
    "m": "decimal",
}


def type_arguments(name: Node | None) -> Node | None:
    """Those of `f<T>`, `a.f<T>` or `a?.f<T>`."""
    if name and name.type != "generic_name":
        name = name.child_by_field_name("name")
    return child_of_type(name, "type_argument_list")


def space_of(listed: Node) -> int:
    """That of the types with this list of type parameters or arguments, also if it is `<,>`."""
    return Space.generic(1 + sum(child.type == "," for child in listed.children))


def access(reader: Reader, owner: int | None, name: str, token: Node, space: int) -> int | None:
    if name == "global" and reader.source.startswith(b"::", token.end_byte):
        return reader.emit(Op.NAMESPACE)
    if space == Space.CALL or not _OPENS_TYPES.match(reader.source, token.end_byte):
        return None
    listed = token.next_sibling
    if listed is None or listed.type != "type_argument_list":
        return None
    space = space & Space.CALL | space_of(listed)
    if owner is None:
        return reader.name(name, token, space)
    return forms.member(reader, owner, name, space)


def _named_type(reader: Reader, node: Node) -> int:
    if reader.text(node) == "dynamic":
        return Op.UNKNOWN
    arguments = parts(type_arguments(node))
    named = reader.value(node, Space.TYPE)
    return forms.instance(reader, named, *map(reader.type, arguments))


def _keyword_type(reader: Reader, node: Node) -> int:
    name = reader.text(node)
    return forms.builtin(reader, _CLASS_KEYWORDS.get(name, name))


def nullable(name: str) -> str:
    return f"Nullable_{name}"


def constant(smallest: str) -> str:
    return f"Constant_{smallest}"


def _nullable_type(reader: Reader, node: Node) -> int:
    """`int?` is a type of its own, which overloads tell from `int`."""
    inner = node.children[0]
    is_number = inner.type == "predefined_type" and reader.text(inner) not in _CLASS_KEYWORDS
    return forms.builtin(reader, nullable(reader.text(inner))) if is_number else reader.type(inner)


def _tested(node: Node) -> Node | None:
    """What stands before the `?` that a `.name` or an `[index]` follows."""
    while parent := node.parent:
        if parent.type == "conditional_access_expression" and parent.children[0] != node:
            return parent.children[0]
        node = parent
    return None


def _call(callee: str, space: int, reader: Reader, node: Node) -> int:
    named = node.child_by_field_name(callee)
    if (
        space == Space.CALL
        and named
        and named.type == "identifier"
        and reader.text(named) == "nameof"
    ):
        return forms.builtin(reader, "String")
    target = reader.callee(named) if space == Space.CALL else reader.value(named, space)
    arguments = parts(node.child_by_field_name("arguments"))
    return forms.call_of(reader, target, arguments, type_arguments(named))


def _creation(reader: Reader, node: Node) -> int:
    made = node.child_by_field_name("type")
    if made and made.type in ("array_type", "predefined_type"):
        return reader.type(made)
    return _call("type", Space.TYPE, reader, node)


def _member(reader: Reader, node: Node) -> int:
    """A number type's constants, such as `int.MaxValue`, are of that type."""
    owner, name = node.children[0], node.children[-1]
    if owner.type == "predefined_type" and reader.text(owner) not in _CLASS_KEYWORDS:
        return reader.type(owner)
    listed = type_arguments(name)
    space = space_of(listed) if listed else Space.VALUE
    return forms.member(reader, reader.value(owner), reader.text(name).partition("<")[0], space)


def _last(reader: Reader, node: Node) -> int:
    """By all children, since `this` is not a named one."""
    return reader.value(node.children[-1])


def _type_of_constant(literal: str) -> str:
    digits = literal.replace("_", "")
    try:
        number = int(digits, 10 if digits.isdecimal() else 0)
    except ValueError:
        return "int"
    return next((constant(name) for name, most in LARGEST.items() if number <= most), "long")


def _argument(reader: Reader, node: Node) -> int:
    label, last = node.child_by_field_name("name"), node.children[-1]
    # The type of `out var` follows from the call, so it cannot help to choose that.
    is_declared = last.type == "declaration_expression"
    space = _OR_METHOD if last.type == "identifier" else Space.VALUE
    passed = reader.type(last.children[0]) if is_declared else reader.value(last, space)
    if last.type == "integer_literal" and reader.expression(passed)[1] == "int":
        passed = forms.builtin(reader, _type_of_constant(reader.text(last)))
    return forms.wrap(reader, Op.KEYWORD, passed, reader.text(label)) if label else passed


def _wanted_as_argument(reader: Reader, node: Node) -> int:
    argument = node.parent
    listed = argument and argument.parent
    call = reader.value(listed and listed.parent)
    if argument is None or listed is None:
        return Op.UNKNOWN
    return forms.expected_argument(reader, call, forms.position_in(listed, argument))


def initialised(reader: Reader, name: Node) -> int:
    """The member that `{ name = ... }` sets."""
    listed = name.parent and name.parent.parent
    made = listed and listed.parent
    place = made and made.parent
    owner: int = Op.UNKNOWN
    if made and made.type == "object_creation_expression":
        owner = reader.value(made)
    elif made and made.type == "assignment_expression":  # `Inner = { name = ... }`
        is_nested = made.children[0].type == "identifier"
        owner = initialised(reader, made.children[0]) if is_nested else owner
    elif made and place and made.type == "implicit_object_creation_expression":
        owner = _wanted_by(reader, place, made)
    return forms.member(reader, owner, reader.text(name))


def wanted_of_lambda(reader: Reader, node: Node) -> int:
    return _wanted_by(reader, node.parent, node) if node.parent else Op.UNKNOWN


def _wanted_by(reader: Reader, place: Node, made: Node) -> int:
    """What `new()` makes."""
    if place.type == "argument":
        return _wanted_as_argument(reader, made)
    if place.type in ("variable_declarator", "property_declaration"):
        typed = place.parent if place.type == "variable_declarator" else place
        return reader.type(typed and typed.child_by_field_name("type"))
    if place.type == "assignment_expression":
        left = place.children[0]
        is_inside = place.parent and place.parent.type == "initializer_expression"
        return (
            initialised(reader, left)
            if is_inside and left.type == "identifier"
            else reader.value(left)
        )
    results = reader.enclosing(made).captures.get("result")
    is_result = place.type in ("return_statement", "arrow_expression_clause")
    return reader.type(results[0]) if results and is_result else Op.UNKNOWN


def _matched(reader: Reader, node: Node) -> int:
    """`value is var name` and `value is { } name` keep the value's type."""
    test = node.parent
    if test and test.type == "negated_pattern":
        test = test.parent
    is_test = test and test.type == "is_pattern_expression"
    return reader.value(test.children[0]) if test and is_test else Op.UNKNOWN


def tested_member(reader: Reader, name: Node) -> int:
    """The member that `{ name: ... }` tests."""
    names, node = [reader.text(name)], name.parent and name.parent.parent
    owner: int = Op.UNKNOWN
    while node:
        kind = node.type
        if kind == "recursive_pattern" and (declared := node.child_by_field_name("type")):
            owner = reader.type(declared)
            break
        if kind in _TESTS:
            owner = reader.value(node.child_by_field_name("value") or node.children[0])
            break
        if kind == "subpattern" and node.children[0].type == "identifier":
            names.append(reader.text(node.children[0]))
        elif kind not in _SAME_SUBJECT:
            break
        node = node.parent
    return forms.dotted(reader, owner, names[::-1], Space.VALUE)


def _binary(reader: Reader, node: Node) -> int:
    get = node.child_by_field_name
    sign = operator.type if (operator := get("operator")) else ""
    if sign in _COMPARISONS:
        return forms.builtin(reader, "bool")
    text, right = forms.builtin(reader, "String"), reader.value(get("right"))
    if right == text:
        return text
    left = get("left")
    is_widened = left is not None and left.type == "integer_literal" and sign not in ("<<", ">>")
    return reader.union((reader.value(left), right)) if is_widened else reader.value(left)


def _number(plain: str, reader: Reader, node: Node) -> int:
    text = reader.text(node).lower()
    suffix = text.lstrip("0123456789abcdefx_" if "x" in text else "0123456789be_.+-")
    return forms.builtin(reader, _SUFFIXES.get(suffix, plain))


def _switch(reader: Reader, node: Node) -> int:
    arms = [part for part in parts(node) if part.type == "switch_expression_arm"]
    return reader.union(_last(reader, arm) for arm in arms[: forms.SAMPLED_ELEMENTS])


def _query(reader: Reader, node: Node) -> int:
    selected = child_of_type(node, "select_clause")
    return forms.builtin(reader, "IEnumerable", _last(reader, selected) if selected else Op.UNKNOWN)


def _implicit_array(reader: Reader, node: Node) -> int:
    return forms.collection(ARRAY)(reader, node.children[-1])


MEMBERS: dict[str, Split] = {
    "member_access_expression": forms.fields("expression", "name"),
    "member_binding_expression": lambda node: (_tested(node), node.child_by_field_name("name")),
    "qualified_name": forms.fields("qualifier", "name"),
    "alias_qualified_name": forms.fields("alias", "name"),
}

_TEXTS = ("string_literal", "verbatim_string_literal", "raw_string_literal")

VALUES: dict[str, Read] = {
    "invocation_expression": partial(_call, "function", Space.CALL),
    "object_creation_expression": _creation,
    "member_access_expression": _member,
    "argument": _argument,
    "declaration_expression": _wanted_as_argument,
    "this": forms.this,
    "base": forms.super_,
    "predefined_type": lambda r, node: forms.wrap(r, Op.STATIC, _keyword_type(r, node)),
    "element_access_expression": forms.operator("index", "expression"),
    "element_binding_expression": lambda r, node: forms.operate(r, "index", r.value(_tested(node))),
    "await_expression": forms.operator("await", 0),
    "as_expression": forms.type_in("right"),
    "conditional_expression": forms.either("consequence", "alternative"),
    "assignment_expression": forms.either("left"),
    "switch_expression": _switch,
    "query_expression": _query,
    "binary_expression": _binary,
    "tuple_expression": forms.tuple_of_values,
    "implicit_array_creation_expression": _implicit_array,
    "sizeof_expression": forms.Literal("int"),
    "stackalloc_expression": lambda r, node: forms.builtin(
        r, "Span", forms.operate(r, "element", r.type(node.child_by_field_name("type")))
    ),
    "typeof_expression": forms.Literal("Type"),
    "character_literal": forms.Literal("char"),
    "integer_literal": partial(_number, "int"),
    "real_literal": partial(_number, "double"),
    **dict.fromkeys(("declaration_pattern", "recursive_pattern"), _matched),
    **dict.fromkeys(("conditional_access_expression", "prefix_unary_expression"), _last),
    **dict.fromkeys(
        ("postfix_unary_expression", "with_expression", "checked_expression"), forms.either(0)
    ),
    **dict.fromkeys(
        ("cast_expression", "default_expression", "array_creation_expression"),
        forms.type_in("type"),
    ),
    **dict.fromkeys(("null_literal", "throw_expression"), forms.nothing),
    **dict.fromkeys(
        ("boolean_literal", "is_expression", "is_pattern_expression"), forms.Literal("bool")
    ),
    **dict.fromkeys((*_TEXTS, "interpolated_string_expression"), forms.Literal("String")),
}

TYPES: dict[str, Read] = {
    **dict.fromkeys(
        ("identifier", "generic_name", "qualified_name", "alias_qualified_name"), _named_type
    ),
    "predefined_type": _keyword_type,
    "nullable_type": _nullable_type,
    "array_type": forms.container_type(ARRAY, "type"),
    "tuple_type": forms.labelled_tuple,
    **dict.fromkeys(
        ("ref_type", "pointer_type", "scoped_type", "tuple_element"),
        forms.type_in("type"),
    ),
    "primary_constructor_base_type": forms.type_in("type"),
}
