"""Rust: impl blocks, bounds, patterns, and the values of blocks and macros."""

import re
from collections.abc import Iterable
from functools import partial

from tree_sitter import Node

from indexer.facts import Op, Space
from indexer.kinds import Flag
from indexer.languages import forms, rust_paths
from indexer.languages.base import Language, Syntax
from indexer.languages.forms import parts
from indexer.languages.reader import Captures, Draft, Reader
from indexer.languages.rust_attributes import attribute_flags, attributes
from indexer.languages.rust_macros import expand
from indexer.languages.rust_modules import SUPER, RustFinder
from indexer.languages.rust_types import PATTERNS, TYPES, first_known, real_bounds

_VALUES = Space.VALUE | Space.CALL
# The associated types that the prelude's traits take as their argument.
_CARRIED = ("Item", "Target", "Output")
_DIVERGING = frozenset({"panic", "unreachable", "todo", "unimplemented", "bail"})
_OWN_CALL = re.compile(rb"(?:\bself\s*\.|\(\*self\)\.|\b(\w+)>?::)(\w+)\(")
_TRAIT_CALL = re.compile(
    rb"(?:\w++::)*?(?!Self:)[A-Z]\w++::(?!new\(|from\()[a-z_]\w++\(\s*+[&*a-z]"
)
_INTEGER_SUFFIX = re.compile(r"[iu](?:\d+|size)$")
# An inline module's macros also reach the files of its submodules.
_PASSES_MACROS_ON = re.compile(rb"#!\[macro_use|\bmod \w+;")
_RECEIVER = re.compile(rb"\bself\s*[,:)]")
_TYPE_NAME = re.compile(r"(?:&|'\w+|\*const|\*mut|mut\b|dyn\b|\s|(?:\w*::))*(\[|\w*)")


def _access(reader: Reader, owner: int | None, name: str, token: Node, space: int) -> int | None:
    if owner is None:
        return forms.wrap(reader, Op.STATIC, reader.this(token)) if name == "Self" else None
    if name == "default" and reader.expression(owner)[1] == "Default":
        return forms.member(reader, _defaulted(reader, token) or owner, name, space)
    if space in (Space.VALUE, Space.ANY) and reader.source[token.start_byte - 1] == ord(":"):
        return forms.member(reader, owner, name, _in_path(name, token.parent, space | _VALUES))
    if space == Space.CALL and (trait := _chosen_trait(reader, token)):
        return reader.emit(Op.MEMBER, name, space, (owner, forms.instance(reader, owner), trait))
    if space == Space.CALL and (receiver := _passed_receiver(reader, token)):
        return reader.emit(Op.MEMBER, name, space, (owner, receiver))
    return None


def _in_path(name: str, path: Node | None, space: int) -> int:
    """A path cannot name a field, so `map(Cart::total)` passes the getter."""
    is_passed = path and path.parent and path.parent.type == "arguments"
    return Space.CALL if is_passed and name.islower() else space


def _chosen_trait(reader: Reader, token: Node) -> int:
    """The trait of `<Type as Trait>::method`."""
    path = token.parent if reader.source.endswith(b">::", 0, token.start_byte) else None
    bracketed = path and path.child_by_field_name("path")
    qualified = bracketed and forms.child_of_type(bracketed, "qualified_type")
    return reader.type(qualified.child_by_field_name("alias")) if qualified else Op.UNKNOWN


def _passed_receiver(reader: Reader, token: Node) -> int:
    """The `x` of what may be `Trait::method(x)`."""
    path = token.parent if reader.source[token.start_byte - 1] == ord(":") else None
    if path is None or not _TRAIT_CALL.match(reader.source, path.start_byte):
        return Op.UNKNOWN
    return reader.value(forms.child(0)(path.next_named_sibling or path))


def _defaulted(reader: Reader, token: Node) -> int:
    """The type that `Default::default()` makes, where its place says."""
    call = token.parent and token.parent.parent
    place = call and call.parent
    if place is None:
        return Op.UNKNOWN
    wanted = reader.type(place.child_by_field_name("type"))
    if place.type.endswith("field_initializer") and place.parent:
        wanted = reader.value(place.parent.parent)
        if field := place.child_by_field_name("field"):
            wanted = forms.member(reader, wanted, reader.text(field))
    elif place.type == "block" and place.parent and place.parent.type == "function_item":
        wanted = reader.type(place.parent.child_by_field_name("return_type"))
    return wanted and forms.wrap(reader, Op.STATIC, wanted)


# Values.


def _type_itself(reader: Reader, node: Node) -> int:
    return forms.wrap(reader, Op.STATIC, reader.type(node))


def _self(reader: Reader, node: Node) -> int:
    is_path = reader.source.startswith(b"::", node.end_byte)
    return _keyword_path(reader, node) if is_path else reader.this(node)


def _keyword_path(reader: Reader, node: Node) -> int:
    return rust_paths.path(reader, rust_paths.segments(reader.text(node)), node, Space.TYPE)


def _split_path(node: Node) -> tuple[Node | None, Node | None]:
    name = node.child_by_field_name("name")
    return (
        (None, None) if name and name.type == "super" else (node.child_by_field_name("path"), name)
    )


def _path(reader: Reader, node: Node) -> int:
    """A path as a value, or as the owner in a longer one."""
    owner, name = _split_path(node)
    if name is None:
        return _keyword_path(reader, node)
    space = Space.TYPE if reader.source.startswith(b"::", node.end_byte) else _VALUES
    if owner is None:
        return reader.name(reader.text(name), name, space)
    space = _in_path(reader.text(name), node, space) if space == _VALUES else space
    if node.parent and node.parent.type.startswith("generic_type"):
        space = Space.TYPE
    return forms.member(reader, reader.value(owner, Space.TYPE), reader.text(name), space)


def _call(reader: Reader, node: Node) -> int:
    function, arguments = (
        node.child_by_field_name("function"),
        node.child_by_field_name("arguments"),
    )
    if function and function.type == "macro_invocation":
        return _macro(reader, function, parts(arguments))
    is_path = function and function.type == "scoped_identifier"
    if is_path and arguments and reader.source.endswith(b"::clone", 0, arguments.start_byte):
        return reader.value(arguments.named_child(0) if arguments.named_child_count else None)
    types = function and function.child_by_field_name("type_arguments")
    return forms.call_of(reader, reader.callee(function), parts(arguments), types)


def _macro(reader: Reader, node: Node, arguments: Iterable[Node] = ()) -> int:
    name = reader.text(node).partition("!")[0].rpartition("::")[2]
    first = next(iter(arguments), None)
    if name == "vec":
        return forms.builtin(reader, "Vec", reader.value(first))
    if name == "format":
        return forms.builtin(reader, "String")
    if name in ("try", "r#try", "ready"):
        return forms.operate(reader, "unwrap", reader.value(first))
    return Op.NOTHING if name in _DIVERGING else Op.UNKNOWN


def _struct(reader: Reader, node: Node) -> int:
    return forms.call_of(reader, reader.callee(node.child_by_field_name("name")), ())


def _match(reader: Reader, node: Node) -> int:
    arms = parts(node.child_by_field_name("body"))[: forms.SAMPLED_ELEMENTS]
    return first_known(reader, (reader.value(arm.child_by_field_name("value")) for arm in arms))


def _if(reader: Reader, node: Node) -> int:
    branches = map(node.child_by_field_name, ("consequence", "alternative"))
    return first_known(reader, map(reader.value, branches))


def _assigned(reader: Reader, node: Node) -> int:
    """A variable keeps its type, which an assignment may be the first to show."""
    return first_known(reader, map(reader.value, map(node.child_by_field_name, ("left", "right"))))


def _pushed(reader: Reader, arguments: Node) -> int:
    """A vector that was made empty holds what is pushed onto it."""
    method = arguments.prev_named_sibling
    vector = reader.value(method and method.child_by_field_name("value"))
    op, name, _, operands = reader.expression(vector)
    if op == Op.CALL and (made := reader.expression(operands[0]))[0] == Op.MEMBER:
        name = reader.expression(made[3][0])[1]
    if name != "Vec":
        return vector
    filled = forms.builtin(reader, "Vec", reader.value(forms.child(0)(arguments)))
    return first_known(reader, (vector, filled))


def _index(reader: Reader, node: Node) -> int:
    whole = reader.value(node.named_child(0))
    is_slice = parts(node)[-1].type == "range_expression"
    return forms.operate(reader, "deref" if is_slice else "index", whole)


def _range(reader: Reader, node: Node) -> int:
    has_start, has_end = (node.children[at].is_named for at in (0, -1))
    if has_start and has_end:
        name = "RangeInclusive" if forms.child_of_type(node, "..=") else "Range"
    else:
        name = "RangeFrom" if has_start else "RangeTo" if has_end else "RangeFull"
    return forms.builtin(reader, name)


def _unary(reader: Reader, node: Node) -> int:
    """References are not told from what they refer to, so only a second `*` leaves a pointer."""
    value = reader.value(parts(node)[-1])
    is_double = reader.source.startswith(b"**", node.start_byte)
    return forms.operate(reader, "deref", value) if is_double else value


def _binary(reader: Reader, node: Node) -> int:
    sign = node.child_by_field_name("operator")
    if sign and sign.type in ("+", "-", "*", "/", "|", "&"):
        return reader.value(node.child_by_field_name("left"))
    return forms.builtin(reader, "bool")


def _integer(reader: Reader, node: Node) -> int:
    suffix = _INTEGER_SUFFIX.search(reader.text(node))
    return forms.builtin(reader, suffix[0] if suffix else "i32")


def _string(reader: Reader, node: Node) -> int:
    if reader.source.startswith(b"b", node.start_byte):
        return forms.builtin(reader, "slice", forms.builtin(reader, "u8"))
    return forms.builtin(reader, "str")


def _async(reader: Reader, node: Node) -> int:
    return forms.builtin(reader, "Future", reader.value(parts(node)[-1]))


# Definitions and hooks.


def _refine(reader: Reader, draft: Draft) -> bool:
    definition, node = draft.definition, draft.node
    if draft.parent and definition.kind != "lambda":
        definition.flags |= draft.parent.definition.flags & (Flag.UNSELECTED | Flag.TEST)
        definition.flags |= attribute_flags(reader, node)
    if definition.kind == "file":
        definition.spaces = Space.TYPE
    elif definition.kind == "extension":
        _refine_impl(reader, draft)
    elif definition.kind == "method" and _forwards(reader, draft):
        definition.flags |= Flag.FORWARDS
    elif definition.kind == "constructor":  # an enum's variant
        definition.flags &= ~Flag.DECLARATION
        draft.value = partial(reader.this, node)
    elif definition.kind == "macro":
        definition.flags &= ~Flag.DECLARATION
        if any("macro_export" in text for text in attributes(reader, node)):
            definition.flags |= Flag.GLOBAL
        elif _leaves_its_module(reader, draft):
            definition.flags |= Flag.GLOBAL | Flag.OWNER_ONLY
        draft.captures["body"] = (
            [draft.name_node.next_sibling or node] if draft.name_node else [node]
        )
    return True


def _leaves_its_module(reader: Reader, macro: Draft) -> bool:
    """At a file's top level it may: the `#[macro_use]` would be in another file."""
    around = macro.parent
    while around and around.parent:
        is_passed_on = _PASSES_MACROS_ON.search(reader.source, *around.node.byte_range)
        if not (is_passed_on or any("macro_use" in one for one in attributes(reader, around.node))):
            return False
        around = around.parent
    return True


def _forwards(reader: Reader, method: Draft) -> bool:
    """Whether a trait's method calls its own name on its own type, which then has a namesake."""
    impl, body = method.parent, method.node.child_by_field_name("body")
    if not (impl and body and impl.node.child_by_field_name("trait")):
        return False
    if not _RECEIVER.search(reader.source, method.node.start_byte, body.start_byte):
        return False  # `from` may call another `from`
    calls = _OWN_CALL.findall(reader.source, body.start_byte, body.end_byte)
    name, owner = method.definition.name.encode(), impl.definition.name.encode()
    return any(called == name and path in (b"", b"Self", owner) for path, called in calls)


def _refine_impl(reader: Reader, draft: Draft) -> None:
    get = draft.node.child_by_field_name
    name = _type_name(reader, get("type"))
    # `impl<T: Bound> Trait for T` adds to whatever meets the bound. With the trait itself as the
    # bound, it only passes calls on from a reference.
    bound = _first_bound(reader, draft.node, name)
    is_blanket = bound and bound != _type_name(reader, get("trait"))
    draft.definition.name = bound if is_blanket else name or "impl"
    if trait := get("trait"):
        draft.bases.append(partial(_implemented, reader, trait, get("body")))


def _first_bound(reader: Reader, impl: Node, name: str) -> str:
    """Empty unless the name is one of the impl's type variables."""
    parameters = parts(impl.child_by_field_name("type_parameters"))
    if name not in (_type_name(reader, one) for one in parameters):
        return ""
    for one in (*parameters, *parts(forms.child_of_type(impl, "where_clause"))):
        bounds = one.child_by_field_name("bounds") if _type_name(reader, one) == name else None
        if bounds and (real := real_bounds(reader, bounds)):
            return _type_name(reader, real[0])
    return ""


def _type_name(reader: Reader, node: Node | None) -> str:
    found = _TYPE_NAME.match(reader.text(node)) if node else None
    return found[1].replace("[", "slice") if found else ""


def _implemented(reader: Reader, trait: Node, body: Node | None) -> int:
    if trait.type != "generic_type":
        for item in parts(body):
            name = item.child_by_field_name("name") if item.type == "type_item" else None
            if name and reader.text(name) in _CARRIED:
                carried = reader.type(item.child_by_field_name("type"))
                return forms.instance(reader, reader.value(trait, Space.TYPE), carried)
    return reader.type(trait)


def _fields(reader: Reader, node: Node, captures: Captures) -> None:
    """A tuple struct's fields go by position, and a variant's are its enum's `Variant.field`."""
    owner, prefix = reader.enclosing(node), ""
    if owner.definition.kind == "constructor" and owner.parent:
        owner, prefix = owner.parent, f"{owner.definition.name}."
    for position, type_ in enumerate(node.children_by_field_name("type")):
        reader.add_member(owner, f"{prefix}{position}", type_, partial(reader.type, type_))
    for field in parts(node):
        if field.type == "field_declaration" and (name := field.child_by_field_name("name")):
            value = partial(reader.type, field.child_by_field_name("type"))
            reader.add_member(owner, prefix + reader.text(name), name, value)


_SYNTAX = Syntax(
    names=frozenset(
        {"identifier", "type_identifier", "field_identifier", "shorthand_field_identifier"}
    ),
    members={
        "field_expression": forms.fields("value", "field"),
        "scoped_identifier": _split_path,
        "scoped_type_identifier": _split_path,
    },
    paths=frozenset({"scoped_identifier", "scoped_type_identifier"}),
    access=_access,
    wrappers={
        "generic_function": forms.child("function"),
        "generic_type_with_turbofish": forms.child("type"),
    },
    values={
        "call_expression": _call,
        "macro_invocation": _macro,
        "struct_expression": _struct,
        "scoped_identifier": _path,
        "self": _self,
        "match_expression": _match,
        "if_expression": _if,
        "assignment_expression": _assigned,
        "arguments": _pushed,
        "index_expression": _index,
        "unary_expression": _unary,
        "binary_expression": _binary,
        "async_block": _async,
        "try_expression": forms.operator("unwrap", 0),
        "await_expression": forms.operator("await", 0),
        "type_cast_expression": forms.type_in("type"),
        "tuple_expression": forms.tuple_of_values,
        "array_expression": lambda reader, node: forms.builtin(
            reader, "slice", reader.value(forms.child(0)(node))
        ),
        "range_expression": _range,
        "integer_literal": _integer,
        "boolean_literal": forms.Literal("bool"),
        "char_literal": forms.Literal("char"),
        **dict.fromkeys(("string_literal", "raw_string_literal"), _string),
        **dict.fromkeys(("crate", "super"), _keyword_path),
        **dict.fromkeys(("generic_type", "bracketed_type"), _type_itself),
        **dict.fromkeys(
            ("return_expression", "break_expression", "continue_expression"), forms.nothing
        ),
        **dict.fromkeys(
            (
                "block",
                "unsafe_block",
                "else_clause",
                "expression_statement",
                "reference_expression",
                "parenthesized_expression",
            ),
            forms.either(-1),
        ),
    },
    types=TYPES,
    patterns=PATTERNS,
    calls=frozenset({"call_expression"}),
    annotations=frozenset({"attribute_item"}),
    hooks={
        "use": rust_paths.use,
        "module": rust_paths.module,
        "crate": rust_paths.crate,
        "macro": rust_paths.macro,
        "macro_body": rust_paths.macro_body,
        "attribute": rust_paths.attribute,
        "fields": _fields,
    },
    refine=_refine,
    expand=expand,
)

RUST = Language(
    name="rust",
    family="rust",
    grammar="rust",
    queries=("rust",),
    prelude="rust",
    syntax=_SYNTAX,
    finder=RustFinder,
    spaces={
        "function": _VALUES,
        "variable": _VALUES,
        "method": Space.CALL,
        "field": Space.VALUE,
        "macro": Space.APART,
        "constructor": _VALUES,
        **dict.fromkeys(("module", "trait", "enum"), Space.TYPE),
        **dict.fromkeys(("struct", "type"), _VALUES | Space.TYPE),
    },
    redeclares=True,
    closed_modules=True,
    parent_module=SUPER,
    impl_blocks=True,
    alias_owners=True,
    builtins=rust_paths.STANDARD_CRATES | {"drop", "size_of"},
    operators={
        "element": ("into_iter", "next", "unwrap"),
        "index": ("index",),
        "await": ("awaited",),
        "unwrap": ("unwrap",),
        "error": ("unwrap_err",),
        "deref": ("deref",),
        "extract": ("extracted",),
    },
    future="Future",
    top_type="Any",
)
