"""Swift: modules by target folder, extensions, argument labels and trailing closures."""

import re
from collections.abc import Iterator
from functools import partial

from tree_sitter import Node

from indexer.facts import TRAILING, Op, Space
from indexer.languages import forms
from indexer.languages.base import Language, Step, Syntax
from indexer.languages.forms import parts
from indexer.languages.reader import Captures, Reader
from indexer.languages.swift_definitions import (
    bind_condition,
    bind_payload,
    import_module,
    refine,
    split_type,
)

_TARGET = re.compile(r"(?:^|.*/)(?:Sources|Tests)/([^/.]+)/")
# What the grammar does not take, and no call depends on. Every `#if` branch counts.
_UNPARSED = re.compile(
    r"""^[ \t]*\#(?:if|elseif|else|endif)\b.*
    | \bnonisolated\(\w+\)[ ] | \bisolated[ ](?=deinit) | (?<=\bthrows)\([\w. ]+\) | @_\w+[ ]
    | (?<=[:>][ ])(?:sending|borrowing|consuming)[ ](?=[A-Z@(\[])
    | (?:(?<=\btry[ ])|(?<=\btry[?!][ ]))await[ ]
    | ~(?=[A-Z][\w.]*\.self\b) | (?<=\breturn[ ])\(\)(?=[ \t]*\r?$)
    | (?<=[=:(][ ])(?:consume|copy)[ ](?=\w+[ \t]*(?:[,)]|\r?$))""",
    re.MULTILINE | re.VERBOSE,
)
_VOID_ARGUMENT = re.compile(r"\(\)(?:(?<=\w\(\(\))|(?<=returning: \(\)))(?=\))")
_OWN_INITS = (b"self.init", b"super.init")
_CHAIN_LINKS = ("prefix", "call", "navigation", "try", "await")
_NUMBERS = ("Int", "Int8", "Int16", "Int32", "Int64", "UInt", "UInt8", "UInt16", "UInt32", "UInt64")
_FRACTIONS = ("Double", "Float", "CGFloat", "TimeInterval")
# The grammar reads `a + b.c()` as `(a + b).c()`, so an operand's true owner is its last part.
_OPERATIONS = frozenset(
    f"{name}_expression"
    for name in (
        "additive",
        "multiplicative",
        "comparison",
        "equality",
        "conjunction",
        "disjunction",
        "nil_coalescing",
        "infix",
        "range",
        "ternary",
        "try",
        "await",
    )
) | {"bitwise_operation"}


def _prepare(text: str) -> str:
    return _VOID_ARGUMENT.sub("nil", _UNPARSED.sub("", text))


def _target(path: str, declared: str) -> str:
    """A package's module is a folder under Sources or Tests. Other layouts have one module."""
    found = _TARGET.match(path)
    return found[1].replace("-", "_") if found else ""


def _last_operand(node: Node | None) -> Node | None:
    while node and (
        node.type in _OPERATIONS or (node.type == "prefix_expression" and not _is_implicit(node))
    ):
        node = node.children[-1]
    return node


def _is_implicit(prefixed: Node) -> bool:
    """`.name`, a member of whichever type its place expects."""
    return prefixed.children[0].type == "."


def _split_navigation(node: Node) -> tuple[Node | None, Node | None]:
    suffix = node.child_by_field_name("suffix")
    return _last_operand(node.named_child(0)), suffix and suffix.children[-1]


def _split_prefixed(node: Node) -> tuple[Node | None, Node | None]:
    operand = node.children[-1]
    if _is_implicit(node):
        return node.children[0], operand
    if operand.type == "navigation_expression":
        return _split_navigation(operand)
    return None, operand if operand.type == "simple_identifier" else None


def _access(reader: Reader, owner: int | None, name: str, token: Node, space: int) -> int | None:
    if owner is not None:
        is_made = name == "init" and not reader.source.endswith(_OWN_INITS, 0, token.end_byte)
        return owner if is_made or name == "self" else None
    if name == "Self":
        return forms.wrap(reader, Op.STATIC, _instance(reader, token))
    if space == Space.CALL and name[:1].isupper():  # a type, which may be an outside one
        return reader.name(name, token, Space.CALL | Space.TYPE)
    if name.startswith("$") and name[1:].isdecimal():
        closure = reader.emit(Op.DEFINITION, "", reader.enclosing(token).index)
        return reader.emit(Op.PARAMETER, "", int(name[1:]), (closure,))
    return None


def _instance(reader: Reader, at: Node) -> int:
    receiver = reader.this(at)
    op, _, _, operands = reader.expression(receiver)
    return operands[0] if op == Op.STATIC else receiver


def _expected_type(reader: Reader, dot: Node) -> int:
    """The type before a leading dot, where a declaration gives it."""
    place = dot.parent
    while place and place.type.removesuffix("_expression") in _CHAIN_LINKS:
        place = place.parent
    wanted: int = Op.UNKNOWN
    if place and place.type == "property_declaration":
        wanted = reader.type(forms.child_of_type(place, "type_annotation"))
    elif place and place.type == "value_argument":
        wanted = _expected_argument(reader, place)
    elif place and place.type == "assignment":
        wanted = reader.value(place.child_by_field_name("target"))
    elif place and place.type in ("control_transfer_statement", "statements"):
        wanted = reader.type(next(iter(reader.enclosing(dot).captures.get("result", ())), None))
    return wanted and forms.wrap(reader, Op.STATIC, wanted)


def _expected_argument(reader: Reader, argument: Node) -> int:
    """Asked of the same call with only its labels, since the call itself holds the argument."""
    call = argument.parent and argument.parent.parent and argument.parent.parent.parent
    if call is None or call.type != "call_expression":
        return Op.UNKNOWN
    listed = parts(argument.parent)
    labels = [_labelled(reader, one, Op.UNKNOWN) for one in listed]
    labels += [forms.wrap(reader, Op.KEYWORD, Op.UNKNOWN, TRAILING)] * len(
        _trailing(call.children[-1])
    )
    bare = reader.emit(Op.CALL, "", 0, (reader.callee(call.children[0]), *labels))
    return reader.emit(Op.EXPECTED, "", listed.index(argument), (bare,))


# Types.


def _user_type(reader: Reader, node: Node) -> int:
    named, arguments = Op.UNKNOWN, list[int]()
    for part in parts(node):
        if part.type == "type_arguments":
            arguments = [reader.type(one) for one in parts(part)]
        elif not named:
            named = reader.value(part, Space.TYPE)
        elif reader.text(part) == "Type":
            return forms.wrap(reader, Op.STATIC, forms.instance(reader, named))
        else:
            named, arguments = forms.member(reader, named, reader.text(part), Space.TYPE), []
    if reader.expression(named)[1] in ("Any", "AnyObject"):
        return Op.UNKNOWN
    return forms.instance(reader, named, *arguments)


def _function_type(reader: Reader, node: Node) -> int:
    taken, *_, result = parts(node)
    listed = parts(taken) if taken.type == "tuple_type" else [taken]
    return forms.signature(reader, reader.type(result), map(reader.type, listed))


# Values.


def _trailing(suffix: Node | None) -> list[Node]:
    return [part for part in parts(suffix) if part.type == "lambda_literal"]


def _call(reader: Reader, node: Node) -> int:
    callee, suffix = node.children[0], node.children[-1]
    if reader.source.startswith(b"[", suffix.start_byte):
        return forms.operate(reader, "index", reader.value(_last_operand(callee)))
    if callee.type == "array_literal":  # `[Element]()`
        return forms.builtin(reader, "Array", reader.type(callee.named_child(0)))
    if callee.type == "dictionary_literal":
        return forms.builtin(reader, "Dictionary", *map(reader.type, parts(callee)))
    listed = forms.child_of_type(suffix, "value_arguments")
    if listed and callee.type == "simple_identifier" and reader.text(callee) == "type":
        return forms.wrap(reader, Op.STATIC, reader.value(forms.child(0)(listed)))
    if listed is None and callee.type == "call_expression":
        return reader.value(callee)  # only its trailing closure
    closures, outer = _trailing(suffix), node.parent
    if outer and outer.type == "call_expression":
        after = outer.children[-1]
        closures += _trailing(after) if after.children[0].type == "lambda_literal" else []
    arguments = [reader.value(argument) for argument in parts(listed)]
    arguments += (forms.wrap(reader, Op.KEYWORD, reader.value(one), TRAILING) for one in closures)
    return reader.emit(Op.CALL, "", 0, (reader.callee(callee), *arguments))


def _argument(reader: Reader, node: Node) -> int:
    return _labelled(reader, node, reader.value(node.children[-1]))


def _labelled(reader: Reader, argument: Node, value: int) -> int:
    label = forms.child_of_type(argument, "value_argument_label")
    return forms.wrap(reader, Op.KEYWORD, value, reader.text(label).strip("`")) if label else value


def _tuple(reader: Reader, node: Node) -> int:
    items = tuple(map(reader.value, node.children_by_field_name("value")[: forms.SAMPLED_ELEMENTS]))
    return items[0] if len(items) == 1 else reader.emit(Op.TUPLE, "", 0, items)


def _first_known(first: str, second: str, reader: Reader, node: Node) -> int:
    options = (reader.value(node.child_by_field_name(which)) for which in (first, second))
    return reader.emit(Op.FIRST_KNOWN, "", 0, tuple(options))


def _pattern(reader: Reader, node: Node) -> Iterator[tuple[Node, Step | None]]:
    inner = [part for part in parts(node) if part.type in ("pattern", "simple_identifier")]
    is_tuple = len(inner) > 1
    for position, part in enumerate(inner):
        yield part, partial(forms.item, reader, position) if is_tuple else None


def _selector(reader: Reader, node: Node, captures: Captures) -> None:
    """`#selector(name)` means a method, and `#selector(getter: name)` a property."""
    name, before = reader.text(node), node.prev_sibling
    space = Space.CALL if before and before.type == "(" else Space.VALUE
    reader.add_site("reference", name, node, partial(reader.name, name, node, space))


_SYNTAX = Syntax(
    names=frozenset({"simple_identifier", "type_identifier"}),
    members={
        "navigation_expression": _split_navigation,
        "prefix_expression": _split_prefixed,
        "user_type": split_type,
    },
    access=_access,
    wrappers={
        "postfix_expression": forms.child("target"),
        "directly_assignable_expression": forms.child(0),
        **dict.fromkeys(_OPERATIONS, _last_operand),
    },
    values={
        ".": _expected_type,
        "call_expression": _call,
        "call_suffix": lambda reader, node: reader.value(node.parent),
        "constructor_expression": forms.type_in(0),
        "value_argument": _argument,
        "tuple_expression": _tuple,
        "as_expression": forms.type_in(-1),
        "self_expression": forms.this,
        "super_expression": forms.super_,
        "nil": forms.nothing,
        "nil_coalescing_expression": partial(_first_known, "value", "if_nil"),
        "ternary_expression": partial(_first_known, "if_true", "if_false"),
        "array_literal": forms.collection("Array"),
        "integer_literal": forms.Literal("Int"),
        "real_literal": forms.Literal("Double"),
        **dict.fromkeys(
            ("line_string_literal", "multi_line_string_literal"), forms.Literal("String")
        ),
        **dict.fromkeys(("boolean_literal", "check_expression"), forms.Literal("Bool")),
        **dict.fromkeys(("range_expression", "infix_expression"), lambda reader, node: Op.UNKNOWN),
    },
    types={
        "user_type": _user_type,
        "tuple_type": partial(forms.tuple_or_group, read=forms.labelled_tuple),
        "function_type": _function_type,
        "array_type": forms.container_type("Array", 0),
        "dictionary_type": forms.container_type("Dictionary", 0, 1),
        "protocol_composition_type": forms.union_of_types,
        "metatype": lambda reader, node: forms.wrap(
            reader, Op.STATIC, reader.type(node.children[0])
        ),
        **dict.fromkeys(
            (
                "type_annotation",
                "optional_type",
                "opaque_type",
                "existential_type",
                "tuple_type_item",
            ),
            forms.type_in(-1),
        ),
    },
    patterns={"pattern": _pattern},
    calls=frozenset({"call_expression", "call_suffix"}),
    blocks=frozenset({"statements"}),
    hooks={
        "import": import_module,
        "case": bind_payload,
        "if_case": bind_condition,
        "selector": _selector,
    },
    refine=refine,
    prepare=_prepare,
)

SWIFT = Language(
    name="swift",
    family="swift",
    grammar="swift",
    queries=("swift",),
    prelude="swift",
    syntax=_SYNTAX,
    spaces={
        "method": Space.CALL,
        "constructor": Space.CALL,
        "property": Space.VALUE,
        **dict.fromkeys(("function", "field", "variable"), Space.VALUE | Space.CALL),
    },
    redeclares=True,
    implicit_self=True,
    shared_namespaces=True,
    package=_target,
    builtins=frozenset(
        {
            "print",
            "fatalError",
            "precondition",
            "assert",
            "min",
            "max",
            "abs",
            "zip",
            "type",
            "defer",
        }
    ),
    overloads=True,
    labelled=True,
    extends_outside=True,
    operators={
        "element": ("makeIterator", "next"),
        "index": ("subscript",),
        "call": ("callAsFunction",),
    },
    top_type="Optional",
    marker_types=frozenset({"Sendable", "Equatable", "Hashable", "AnyObject", "Identifiable"}),
    conversions={"Int": (*_NUMBERS, *_FRACTIONS), "Double": _FRACTIONS, "Bool": ()},
)
