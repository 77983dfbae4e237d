"""Swift: modules by target folder, extensions, argument labels and trailing closures."""

from functools import partial

from tree_sitter import Node

from indexer.facts import Op, Space
from indexer.languages import forms, swift_patterns, swift_places
from indexer.languages.base import Language, Syntax
from indexer.languages.forms import parts
from indexer.languages.reader import Captures, Reader
from indexer.languages.swift_calls import arguments, call
from indexer.languages.swift_definitions import bind_accessor, bind_untyped, expectation, refine
from indexer.languages.swift_modules import Targets, import_module, module_of
from indexer.languages.swift_operators import (
    OPERATIONS,
    WITH_OWN_TYPE,
    first_typed,
    is_implicit,
    last_operand,
    operation,
)
from indexer.languages.swift_source import prepare, regions, without_misread_arguments
from indexer.languages.swift_types import function_type, optional_type, split_type, user_type

_OWN_INITS = (b"self.init", b"super.init")
_BUILTINS = "print fatalError precondition assert min max abs zip type defer"
_VALUE_PLACES = ("value_argument", "statements", "assignment", "switch_entry", "where_clause")
_NAMING_PLACES = ("key_path_expression", "selector_expression")
_STRINGS = ("line_string_literal", "multi_line_string_literal", "raw_string_literal")
_WRAPPED_TYPES = ("type_annotation", "opaque_type", "existential_type", "tuple_type_item")
_TEXTS = ("StringLiteral", "StringInterpolation", "ExtendedGraphemeClusterLiteral")


def _split_navigation(node: Node) -> tuple[Node | None, Node | None]:
    suffix = node.child_by_field_name("suffix")
    return last_operand(node.named_child(0)), suffix and suffix.children[-1]


def _split_prefixed(node: Node) -> tuple[Node | None, Node | None]:
    operand = node.children[-1]
    if is_implicit(node):
        return node.children[0], operand
    if operand.type == "navigation_expression":
        return _split_navigation(operand)
    return None, operand if operand.type == "simple_identifier" else None


def _read_at(reader: Reader, name: Node) -> Node | None:
    """The expression that reads a bare name or `.name`. None where it declares or labels."""
    place, before, after = name.parent, name.prev_sibling, name.next_sibling
    if not place or (before and before.type == "value_binding_pattern"):
        return None
    if place.type == "prefix_expression":
        return place
    if before and before.type == ".":  # as in `if case .name = value`
        return None
    if place.type == "tuple_expression" and after and after.type == ":":
        return None
    is_value = place.type.endswith(("_expression", "_literal", "_statement"))
    is_value |= place.type in _VALUE_PLACES or bool(before and before.type == "=")
    return name if is_value and place.type not in _NAMING_PLACES else None


def _access(reader: Reader, owner: int | None, name: str, token: Node, space: int) -> int | None:
    if owner is not None:
        if name == "self":
            return _as_type(reader, owner)
        is_made = name == "init" and not reader.source.endswith(_OWN_INITS, 0, token.end_byte)
        return owner if is_made else None
    if name == "Self":
        return forms.class_of(reader, _instance(reader, token))
    if name.startswith("$") and name[1:].isdecimal():
        closure = reader.emit(Op.DEFINITION, "", reader.enclosing(token).index)
        return reader.emit(Op.PARAMETER, "", int(name[1:]), (closure,))
    if space == Space.TYPE and reader.source.endswith(b".", 0, token.start_byte):
        return _nested_type(reader, token)
    if space == Space.TYPE or not name.lstrip("_")[:1].isupper():
        return None
    # A type, which may be an outside one or a variable.
    named = reader.name(name, token, space | Space.TYPE)
    is_variable = reader.expression(named)[:2] == (Op.TYPE_VARIABLE, name)
    return forms.class_of(reader, named) if is_variable else named


def _nested_type(reader: Reader, token: Node) -> int:
    """`B` in the type `A.B.C`, which has no node for `A.B`."""
    outer = token.prev_named_sibling
    outer = outer.prev_named_sibling if outer and outer.type == "type_arguments" else outer
    return forms.member(reader, reader.value(outer, Space.TYPE), reader.text(token), Space.TYPE)


def _as_type(reader: Reader, owner: int) -> int:
    """In `[Disk].self` the grammar sees a list of values."""
    op, name, _, operands = reader.expression(owner)
    if op != Op.BUILTIN or not operands:
        return owner
    elements = (forms.instance(reader, _as_type(reader, one)) for one in operands)
    return forms.class_of(reader, forms.builtin(reader, name, *elements))


def _instance(reader: Reader, at: Node) -> int:
    receiver = reader.this(at)
    op, _, _, operands = reader.expression(receiver)
    return operands[0] if op == Op.STATIC else receiver


def _navigation(reader: Reader, node: Node) -> int:
    """A key path counts as the function that follows it."""
    owner, token = _split_navigation(node)
    if token is None:
        return Op.UNKNOWN
    holder, name = reader.value(owner), reader.text(token).strip("`")
    found = _access(reader, holder, name, token, Space.VALUE)
    found = forms.member(reader, holder, name) if found is None else found
    is_path = reader.source.startswith(b"\\", node.start_byte)
    if is_path and node.parent and node.parent.type == "value_argument":
        return forms.signature(reader, found, [Op.UNKNOWN])
    return found


def _named_type(reader: Reader, node: Node) -> int:
    return forms.class_of(reader, reader.type(node))


def _array_type(reader: Reader, node: Node) -> int:
    """Before a dot, the grammar also takes the list `[disk]` for a type."""
    element = parts(node)[0]
    if element.type != "user_type" or not reader.text(element)[:1].islower():
        return _named_type(reader, node)
    first, *rest = parts(element)
    held = forms.dotted(reader, reader.value(first), map(reader.text, rest), Space.VALUE)
    return forms.builtin(reader, "Array", held)


def _tuple(reader: Reader, node: Node) -> int:
    items = tuple(map(reader.value, node.children_by_field_name("value")[: forms.SAMPLED_ELEMENTS]))
    names = node.children_by_field_name("name")
    labels = ",".join(map(reader.text, names)) if len(names) == len(items) else ""
    return items[0] if len(items) == 1 else reader.emit(Op.TUPLE, labels, 0, items)


def _dictionary(reader: Reader, node: Node) -> int:
    sides = (node.children_by_field_name(which) for which in ("key", "value"))
    sampled = (forms.sampled(reader, map(reader.value, side)) for side in sides)
    return forms.builtin(reader, "Dictionary", *sampled)


def _first_known(first: str, second: str, reader: Reader, node: Node) -> int:
    return first_typed(reader, *map(node.child_by_field_name, (first, second)))


def _first_branch(reader: Reader, node: Node) -> int:
    """An `if` or a `switch` as a value."""
    branch = forms.child_of_type(forms.child_of_type(node, "switch_entry") or node, "statements")
    return reader.value(forms.child(0)(branch)) if branch else Op.UNKNOWN


def _macro(reader: Reader, node: Node) -> int:
    passed = arguments(reader, node) if reader.text(node.children[1]) == "require" else []
    return reader.value(passed[0][1]) if passed else Op.UNKNOWN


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
    quote="`",
    read_at=_read_at,
    access=_access,
    wrappers={
        "postfix_expression": forms.child("target"),
        "directly_assignable_expression": forms.child(0),
        **dict.fromkeys(OPERATIONS, last_operand),
    },
    values={
        ".": swift_places.of_dot,
        **dict.fromkeys("([{", swift_places.of_token),
        "key_path_expression": swift_places.of_key_path,
        "navigation_expression": _navigation,
        **dict.fromkeys(("user_type", "dictionary_type"), _named_type),
        "array_type": _array_type,
        **dict.fromkeys(("call_expression", "constructor_expression", "attribute"), call),
        "macro_invocation": _macro,
        "tuple_expression": _tuple,
        "as_expression": forms.type_in(-1),
        "self_expression": forms.this,
        "super_expression": forms.super_,
        "nil": forms.nothing,
        "nil_coalescing_expression": partial(_first_known, "value", "if_nil"),
        "ternary_expression": partial(_first_known, "if_true", "if_false"),
        **dict.fromkeys(("if_statement", "switch_statement"), _first_branch),
        "array_literal": forms.collection("Array"),
        "dictionary_literal": _dictionary,
        **dict.fromkeys(("integer_literal", "hex_literal", "bin_literal"), forms.Literal("Int")),
        "real_literal": forms.Literal("Double"),
        **dict.fromkeys(_STRINGS, forms.Literal("String")),
        "boolean_literal": forms.Literal("Bool"),
        **dict.fromkeys(WITH_OWN_TYPE, operation),
    },
    types={
        "user_type": user_type,
        "tuple_type": partial(forms.tuple_or_group, read=forms.labelled_tuple),
        "function_type": function_type,
        "array_type": forms.container_type("Array", 0),
        "dictionary_type": forms.container_type("Dictionary", 0, 1),
        "protocol_composition_type": forms.union_of_types,
        "metatype": lambda reader, node: forms.class_of(reader, reader.type(parts(node)[0])),
        "optional_type": optional_type,
        **dict.fromkeys(_WRAPPED_TYPES, forms.type_in(-1)),
    },
    patterns={"pattern": swift_patterns.destructure},
    calls=frozenset({"call_expression", "constructor_expression", "attribute"}),
    blocks=frozenset({"statements"}),
    hooks={
        "import": import_module,
        "switch": swift_patterns.match_switch,
        "condition": swift_patterns.match_condition,
        "binding": swift_patterns.match_optional_tuple,
        "loop": swift_patterns.match_loop,
        "catch": swift_patterns.match_error,
        "error": swift_patterns.bind_error,
        "else": swift_patterns.hide_in_else,
        "accessor": bind_accessor,
        "untyped": bind_untyped,
        "selector": _selector,
    },
    refine=refine,
    expectation=expectation,
    prepare=prepare,
    expand=without_misread_arguments,
    regions=regions,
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
    package=module_of,
    finder=Targets,
    builtins=frozenset(_BUILTINS.split()),
    overloads=True,
    labelled=True,
    extends_outside=True,
    associated_types=True,
    operators={"element": ("makeIterator", "next"), "call": ("callAsFunction",)},
    fallback_members={"makeIterator": "makeAsyncIterator"},
    variadic="Array",
    top_type="Optional",
    marker_types=frozenset({"Sendable", "Equatable", "Hashable", "AnyObject", "Identifiable"}),
    conversions={
        "Int": ("ExpressibleByIntegerLiteral",),
        "Double": ("ExpressibleByFloatLiteral",),
        "CGFloat": ("Double",),
        "Bool": ("ExpressibleByBooleanLiteral",),
        "String": tuple(f"ExpressibleBy{one}" for one in _TEXTS),
        "Array": ("ExpressibleByArrayLiteral",),
        "Dictionary": ("ExpressibleByDictionaryLiteral",),
    },
)
