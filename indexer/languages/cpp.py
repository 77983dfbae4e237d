"""C++: its expressions and types. A pointer or a reference has the type that it points to."""

import re
from collections.abc import Iterator
from functools import partial

from tree_sitter import Node

from indexer.facts import Op, Space
from indexer.languages import forms
from indexer.languages.base import Language, Step, Syntax
from indexer.languages.c import read_kept_calls, read_uses
from indexer.languages.c_branches import regions
from indexer.languages.c_declarations import SPACES, declarator_of, refine
from indexer.languages.c_library import BUILTINS
from indexer.languages.c_platforms import predefined
from indexer.languages.c_source import DEFINITION_LINES, prepare
from indexer.languages.forms import parts
from indexer.languages.include_paths import IncludeFinder
from indexer.languages.reader import Captures, Draft, Reader

_INTEGER_NAMES = """
    int long unsigned size_t int64_t uint64_t int32_t uint32_t long_long unsigned_long ssize_t
    unsigned_long_long short unsigned_short int16_t uint16_t int8_t uint8_t unsigned_char char bool
"""
_INTEGERS = tuple(name.replace("_", " ").replace(" t", "_t") for name in _INTEGER_NAMES.split())
_NUMBERS = (*_INTEGERS, "double", "float")
_CONVERSIONS = {
    **{name: tuple(other for other in _NUMBERS if other != name) for name in _NUMBERS},
    "double": ("float", *_INTEGERS),
    "float": ("double", *_INTEGERS),
    "char*": ("string_view", "string"),
    "string": ("string_view",),
    **dict.fromkeys(("istringstream", "ifstream"), ("istream",)),
    **dict.fromkeys(("ostringstream", "ofstream"), ("ostream",)),
    **dict.fromkeys(("stringstream", "fstream"), ("iostream", "istream", "ostream")),
}
_COMPARISONS = frozenset({"==", "!=", "<", ">", "<=", ">=", "&&", "||", "!"})
_ARITHMETIC = frozenset("+-*/")
_ARRAY_OR_POINTER = re.compile(
    rb"""[;{(,\n]\s*+(?>(?:(?:const|static|struct)[ ])*)(?!(?:return|else|delete|throw)\b)
    [\w:]++(?:<[^;(){}]{,200}>)?(?:[ ]const)?
    (?:[ ]?\*++[ ]?(?:const[ ])?(\w++)|[ ](\w++)\[[^\]\n]*+\])(?=\s*+[;,={)])""",
    re.VERBOSE,
)
_METHOD_CALL = re.compile(rb"(?:\.|->)([A-Za-z_]\w*+)(?=\s*+\()")
_DECLARED_WITHIN = 4000  # bytes before the use, which keeps the search linear
_STRING_MAKERS = ("std::string", "std::to_string")
_PAIR = ("first", "second")


def _innermost(node: Node) -> Node:
    """The last step of `a::b::c`, which the grammar nests to the right."""
    while (inner := node.child_by_field_name("name")) and inner.type == "qualified_identifier":
        node = inner
    return node


def _qualified(node: Node) -> tuple[Node | None, Node | None]:
    last = _innermost(node)
    return last.child_by_field_name("scope") or last.child(0), last.child_by_field_name("name")


def _field(node: Node) -> tuple[Node | None, Node | None]:
    get = node.child_by_field_name
    name, sign = get("field"), get("operator")
    if name and name.type == "qualified_identifier":
        return _qualified(name)
    return sign if sign and sign.type == "->" else get("argument"), name


def _arrow(reader: Reader, sign: Node) -> int:
    """The `->` token stands for the object that it leads to."""
    pointer = sign.parent and sign.parent.child_by_field_name("argument")
    return _pointed_to(reader, pointer)


def _pointed_to(reader: Reader, pointer: Node | None) -> int:
    value = reader.value(pointer)
    return value if pointer and pointer.type == "this" else forms.operate(reader, "deref", value)


def _scope(reader: Reader, node: Node) -> int:
    """A namespace or a type, with all the qualifiers to its left."""
    name = node.child_by_field_name("name") or node
    left = None
    step = node.parent
    if step and step.child_by_field_name("scope") == node:
        outer = step.parent
        if outer and outer.type == "qualified_identifier":
            left = outer.child_by_field_name("scope") or outer.child(0)
    if left is None:
        return reader.name(reader.text(name), name, Space.TYPE)
    return forms.member(reader, reader.value(left, Space.TYPE), reader.text(name), Space.TYPE)


def _type_arguments(reader: Reader, node: Node | None) -> Iterator[int]:
    return map(reader.type, parts(node and node.child_by_field_name("arguments")))


def _template_type(reader: Reader, node: Node) -> int:
    return forms.instance(reader, _scope(reader, node), *_type_arguments(reader, node))


def _qualified_type(reader: Reader, node: Node) -> int:
    scope, name = _qualified(node)
    if scope and name and scope.type == "template_type" and reader.text(name).endswith("iterator"):
        begin = forms.member(reader, reader.type(scope), "begin", Space.CALL)
        return reader.emit(Op.CALL, "", 0, (begin,))
    return forms.instance(reader, reader.value(node, Space.TYPE), *_type_arguments(reader, name))


def _nested_namespace(reader: Reader, node: Node) -> int:
    first, *rest = "".join(reader.text(node).split()).lstrip(":").split("::")
    return forms.dotted(reader, reader.name(first, node, Space.TYPE), rest, Space.TYPE)


def _basic_type(reader: Reader, node: Node) -> int:
    name = re.sub(r"^signed | int$", "", " ".join(reader.text(node).split()))
    after = node.next_named_sibling if name == "char" else None
    if after and ("pointer" in after.type or "array" in after.type):
        return forms.builtin(reader, "char*")
    return Op.UNKNOWN if name == "void" else forms.builtin(reader, name)


def _tagged_type(reader: Reader, node: Node) -> int:
    if node.child_by_field_name("body"):
        return forms.instance(reader, reader.value(node))
    return reader.type(node.child_by_field_name("name"))


def _call(reader: Reader, node: Node) -> int:
    function = name = node.child_by_field_name("function")
    if function and function.type == "primitive_type":
        return reader.type(function)
    if function and reader.text(function) in _STRING_MAKERS:
        return forms.builtin(reader, "string")
    if function and function.type in ("qualified_identifier", "field_expression"):
        name = (_field if function.type == "field_expression" else _qualified)(function)[1]
    if name and name.type == "dependent_name":
        name = forms.child(0)(name)
    is_template = name is not None and name.type.startswith("template_")
    types = name.child_by_field_name("arguments") if name and is_template else None
    arguments = parts(node.child_by_field_name("arguments"))
    return forms.call_of(reader, reader.callee(function), arguments, types)


def _subscript(reader: Reader, node: Node) -> int:
    """What `operator[]` returns or, for a plain array, the type that it has already."""
    argument = node.child_by_field_name("argument")
    whole = reader.value(argument)
    if argument and argument.type == "identifier" and _is_plain_array(reader, argument):
        return whole
    return forms.with_fallback(reader, forms.operate(reader, "index", whole), whole)


def _is_plain_array(reader: Reader, name: Node) -> bool:
    """Whether the function around a name declares it as an array or a pointer."""
    start = max(reader.enclosing(name).node.start_byte, name.start_byte - _DECLARED_WITHIN)
    return (name.text or b"") in map(
        b"".join, _ARRAY_OR_POINTER.findall(reader.source, start, name.start_byte)
    )


def _pointer(reader: Reader, node: Node) -> int:
    operand, sign = node.child_by_field_name("argument"), node.child(0)
    return _pointed_to(reader, operand) if sign and sign.type == "*" else reader.value(operand)


def _operation(reader: Reader, node: Node) -> int:
    get = node.child_by_field_name
    if (sign := get("operator")) and sign.type in _COMPARISONS:
        return forms.builtin(reader, "bool")
    if not get("left"):
        return reader.value(get("argument"))
    if sign and sign.type == "+" and (right := get("right")) and right.type == "string_literal":
        return forms.builtin(reader, "string")
    if sign and sign.type in _ARITHMETIC and _is_in_receiver(node):
        # `(a - b).length()`: a guess that the operator keeps an operand's type.
        return reader.union([reader.value(get("left")), reader.value(get("right")), Op.UNKNOWN])
    return Op.UNKNOWN


def _is_in_receiver(operation: Node) -> bool:
    outer = operation.parent
    while outer and outer.type in ("parenthesized_expression", "binary_expression"):
        outer = outer.parent
    return outer is not None and outer.type == "field_expression"


def _number(reader: Reader, node: Node) -> int:
    text = reader.text(node).lower()
    if text.startswith("0x") or not re.search("[.e]", text):
        return forms.builtin(reader, "int") if text[-1] not in "ul" else Op.UNKNOWN
    return forms.builtin(reader, "float" if text.endswith("f") else "double")


def _declared(reader: Reader, node: Node) -> Iterator[tuple[Node, Step | None]]:
    name, function, _ = declarator_of(node)
    if name and name.type == "structured_binding_declarator":
        for field, part in zip(_PAIR, parts(name), strict=False):
            yield part, partial(_part_of_pair, reader, field)
    elif name and not function:
        yield name, None


def _part_of_pair(reader: Reader, field: str, whole: int) -> int:
    return forms.member(reader, whole, field)


def _macro_uses(reader: Reader, body: Node, captures: Captures) -> None:
    read_uses(reader, body, captures)
    for call in _METHOD_CALL.finditer(reader.source, body.start_byte, body.end_byte):
        reader.add_mention("method", call[1].decode(), call.start(1))


def _using_namespace(reader: Reader, node: Node, captures: Captures) -> None:
    reader.add_wildcard(node, partial(reader.value, node, Space.TYPE))


def _template_value(reader: Reader, declarator: Node, captures: Captures) -> None:
    """It gets no type, since `template <Drawable T>` reads the same as `template <Size n>`."""
    if name := declarator_of(declarator).name:
        reader.shadow(reader.text(name), name)


def _refine(reader: Reader, draft: Draft) -> bool:
    if draft.parent is None:
        draft.on_ready = partial(read_kept_calls, reader)
    return refine(reader, draft, typed=True)


_SYNTAX = Syntax(
    names=frozenset(
        {"identifier", "type_identifier", "field_identifier", "operator_name", "destructor_name"}
    ),
    members={"field_expression": _field, "qualified_identifier": _qualified},
    wrappers={
        **dict.fromkeys(
            ("template_function", "template_method", "template_type"), forms.child("name")
        ),
        **dict.fromkeys(("parenthesized_expression", "dependent_name"), forms.child(0)),
    },
    values={
        "->": _arrow,
        "::": lambda reader, node: reader.emit(Op.NAMESPACE),
        "namespace_identifier": _scope,
        "nested_namespace_specifier": _nested_namespace,
        "template_type": lambda reader, node: forms.wrap(reader, Op.STATIC, reader.type(node)),
        "call_expression": _call,
        "subscript_expression": _subscript,
        "pointer_expression": _pointer,
        "number_literal": _number,
        "conditional_expression": forms.either("consequence", "alternative"),
        "assignment_expression": forms.either("left"),
        "parameter_pack_expansion": forms.spread,
        "this": forms.this,
        "null": forms.nothing,
        "char_literal": forms.Literal("char"),
        "sizeof_expression": forms.Literal("size_t"),
        **dict.fromkeys(("true", "false"), forms.Literal("bool")),
        **dict.fromkeys(
            ("string_literal", "concatenated_string", "raw_string_literal"), forms.Literal("char*")
        ),
        **dict.fromkeys(("binary_expression", "unary_expression", "update_expression"), _operation),
        **dict.fromkeys(
            ("new_expression", "cast_expression", "compound_literal_expression"),
            forms.type_in("type"),
        ),
    },
    types={
        "type_descriptor": forms.type_in("type"),
        "dependent_type": forms.type_in(0),
        "decltype": forms.either(0),
        "template_type": _template_type,
        "qualified_identifier": _qualified_type,
        **dict.fromkeys(("primitive_type", "sized_type_specifier"), _basic_type),
        **dict.fromkeys(
            ("struct_specifier", "class_specifier", "union_specifier", "enum_specifier"),
            _tagged_type,
        ),
    },
    patterns=dict.fromkeys(
        (
            f"{kind}_declarator"
            for kind in ("init", "pointer", "reference", "array", "function", "structured_binding")
        ),
        _declared,
    ),
    calls=frozenset({"call_expression"}),
    blocks=frozenset({"compound_statement"}),
    envelopes=frozenset(
        {"declaration", "field_declaration", "type_definition", "friend_declaration"}
    ),
    hooks={
        "uses": _macro_uses,
        "using_namespace": _using_namespace,
        "template_value": _template_value,
    },
    refine=_refine,
    prepare=prepare,
    standalone=DEFINITION_LINES,
    regions=partial(regions, predefined),
)

CPP = Language(
    name="cpp",
    family="c",
    grammar="cpp",
    queries=("c-family", "cpp"),
    prelude="cpp",
    syntax=_SYNTAX,
    finder=IncludeFinder,
    spaces=SPACES,
    implicit_self=True,
    shared_namespaces=True,
    nested_namespaces=True,
    standard_namespaces=frozenset(
        {"std", "chrono", "filesystem", "ranges", "views", "this_thread"}
    ),
    includes=True,
    redeclares=True,
    builtins=BUILTINS,
    overloads=True,
    reified=True,
    operators={
        "deref": ("operator->",),
        "index": ("operator[]",),
        "element": ("begin", "operator*"),
        "call": ("operator()",),
    },
    fallback_members={"operator*": "operator->"},
    conversions=_CONVERSIONS,
)
