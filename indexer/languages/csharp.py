"""C#: namespaces and `using`, partial types, properties, delegates and extension methods."""

import re
from functools import partial

from tree_sitter import Node

from indexer.facts import Op, Space
from indexer.kinds import TYPE_KINDS, Flag
from indexer.languages import forms
from indexer.languages.base import Language, Syntax
from indexer.languages.c_branches import regions
from indexer.languages.csharp_expressions import (
    ARRAY,
    LARGEST,
    MEMBERS,
    TYPES,
    VALUES,
    access,
    constant,
    initialised,
    nullable,
    space_of,
    tested_member,
    type_arguments,
    wanted_of_lambda,
)
from indexer.languages.csharp_projects import CSharpFinder
from indexer.languages.csharp_source import calls_left_out, predefined, prepare
from indexer.languages.csharp_usings import NAMED, extern_alias, using
from indexer.languages.forms import child_of_type
from indexer.languages.namespaces import widening
from indexer.languages.reader import Captures, Draft, Later, Reader

_GIVES_VALUE = re.compile(rb"\breturn\b(?!\s*;)")
_FEWEST_STUBS = 3
_OPEN = frozenset({"public", "protected", "internal", "partial"})
_DISPATCHED = frozenset({"virtual", "abstract", "override"})
_OBJECT_METHODS = "Equals GetHashCode GetType MemberwiseClone ReferenceEquals ToString nameof"
_REALS = ("float", "double", "decimal")
_WIDER = {
    **widening("sbyte short int long", *_REALS),
    "byte": ("short", "ushort", "int", "uint", "long", "ulong", *_REALS),
    "char": ("ushort", "int", "uint", "long", "ulong", *_REALS),
    "ushort": ("int", "uint", "long", "ulong", *_REALS),
    "uint": ("long", "ulong", *_REALS),
    "ulong": _REALS,
    **widening("float double"),
    "decimal": (),
    "bool": (),
}
_CONSTANTS = {
    constant(name): ("int", *list(LARGEST)[at:], "long", "ulong", *_REALS)
    for at, name in enumerate(LARGEST)
}
_CONVERSIONS = {
    **{n: (nullable(n), *wider, *map(nullable, wider)) for n, wider in _WIDER.items()},
    **{nullable(n): tuple(map(nullable, wider)) for n, wider in _WIDER.items()},
    **{n: (*wider, *map(nullable, wider)) for n, wider in _CONSTANTS.items()},
    "String": ("IEnumerable", "ReadOnlySpan", "IComparable"),
}


def _refine(reader: Reader, draft: Draft) -> bool:
    node, definition = draft.node, draft.definition
    if definition.spaces & Space.TYPE and (listed := child_of_type(node, "type_parameter_list")):
        definition.spaces = space_of(listed)
    modifiers = _modifiers(reader, node)
    if _is_private(draft, modifiers):
        definition.flags |= Flag.OWNER_ONLY
    if definition.kind in TYPE_KINDS:
        is_listed = reader.file.definition.flags & Flag.PRIVATE
        definition.flags |= Flag.PARTIAL if "partial" in modifiers and not is_listed else 0
        draft.on_ready = partial(_add_primary_parameters, reader, draft)
    elif definition.kind == "file":
        definition.flags |= Flag.PRIVATE if _is_listing(reader.source) else 0
        draft.on_ready = partial(_add_calls_left_out, reader)
    elif definition.kind == "namespace":
        definition.flags |= Flag.HIDDEN
    elif definition.kind == "type":
        draft.value = partial(_delegate, reader, draft)
    elif definition.kind == "property" and draft.name_node:
        body = draft.name_node.next_sibling
        draft.captures["body"] = [body or draft.name_node]
        definition.flags &= ~Flag.DECLARATION
        draft.on_ready = partial(_bind_value, reader, draft)
    elif definition.kind == "lambda":
        _refine_lambda(reader, draft, modifiers)
    elif node.type == "destructor_declaration":
        definition.name = f"~{definition.name}"
    elif node.type == "conversion_operator_declaration" and child_of_type(node, "implicit"):
        definition.spaces = Space.APART
    elif definition.kind == "method":
        first = forms.child(0)(node.child_by_field_name("parameters") or node)
        if (modifier := child_of_type(first, "modifier")) and reader.text(modifier) == "this":
            draft.on_ready = partial(_make_extension, reader, draft)
    if definition.kind in ("method", "property"):
        _refine_member(draft, modifiers)
    return True


def _is_listing(source: bytes) -> bool:
    """.NET's tools list a library's API as partial types whose bodies are `throw null`."""
    stubs = source.count(b"{ throw null; }")
    if stubs < _FEWEST_STUBS or b"public partial " not in source:
        return False
    return stubs > 4 * source.count(b"return ") and 2 * stubs > source.count(b");")


def _add_calls_left_out(reader: Reader) -> None:
    for name, position in calls_left_out(reader.source):
        reader.add_mention("method", name, position)


def _refine_lambda(reader: Reader, draft: Draft, modifiers: set[str]) -> None:
    body = draft.captures["body"][0]
    ends_normally = body.type == "block" and not child_of_type(body, "throw_statement")
    if "async" in modifiers:
        draft.definition.flags |= Flag.ASYNC
    elif ends_normally and not _GIVES_VALUE.search(reader.source, *body.byte_range):
        draft.value = partial(forms.builtin, reader, "void")


def _is_private(draft: Draft, modifiers: set[str]) -> bool:
    is_member = draft.parent is not None and draft.parent.definition.kind in ("class", "struct")
    return is_member and modifiers.isdisjoint(_OPEN)


def _refine_member(draft: Draft, modifiers: set[str]) -> None:
    definition = draft.definition
    if "static" in modifiers and definition.kind == "method":
        definition.flags |= Flag.STATIC
    is_required = draft.parent is not None and draft.parent.definition.kind == "interface"
    if not is_required and modifiers.isdisjoint(_DISPATCHED):
        definition.flags |= Flag.DIRECT
    if child_of_type(draft.node, "explicit_interface_specifier"):
        definition.spaces = 0  # only a call through the interface reaches it


def _modifiers(reader: Reader, node: Node) -> set[str]:
    return {reader.text(one) for one in node.children if one.type == "modifier"}


def _make_extension(reader: Reader, draft: Draft) -> None:
    if draft.parameters and "type" in draft.parameters[0]:
        draft.bases.append(partial(reader.type, draft.parameters[0]["type"][0]))
        draft.definition.flags |= Flag.RECEIVER


def _delegate(reader: Reader, draft: Draft) -> int:
    types = (captures["type"][0] for captures in draft.parameters if "type" in captures)
    result = reader.type(draft.node.child_by_field_name("type"))
    return forms.signature(reader, result, map(reader.type, types))


def _bind_value(reader: Reader, draft: Draft) -> None:
    """A setter's `value`."""
    if accessors := draft.node.child_by_field_name("accessors"):
        reader.bind("value", accessors, partial(reader.type, draft.captures["result"][0]))


def _add_primary_parameters(reader: Reader, draft: Draft) -> None:
    for captures in draft.parameters:
        if "type" in captures:
            name = captures["name"][0]
            reader.add_member(
                draft, reader.text(name), name, partial(reader.type, captures["type"][0])
            )


def _attribute(reader: Reader, node: Node, captures: Captures) -> None:
    name = _attribute_name(reader, node)
    reader.add_site("decorator", name, node, partial(_attribute_class, reader, node))


def _attribute_name(reader: Reader, node: Node) -> str:
    return reader.text(node).partition("<")[0].rpartition(".")[2]


def _attribute_class(reader: Reader, node: Node) -> int:
    """`[Route]` is a RouteAttribute."""
    name = _attribute_name(reader, node)
    listed = type_arguments(node)
    space = space_of(listed) if listed else Space.TYPE
    return reader.name(name.removesuffix("Attribute") + "Attribute", node, space)


def _attribute_property(reader: Reader, node: Node, captures: Captures) -> None:
    """`[Route(Order = 1)]` sets a property."""
    name, listed = reader.text(node), node.parent and node.parent.parent
    if attribute := listed and listed.prev_named_sibling:

        def target() -> int:
            made = forms.instance(reader, _attribute_class(reader, attribute))
            return forms.member(reader, made, name)

        reader.add_site("reference", name, node, target)


def _initializer(reader: Reader, node: Node, captures: Captures) -> None:
    """`new Cart { Owner = ... }` sets a property of the new object."""
    reader.add_site("reference", reader.text(node), node, partial(initialised, reader, node))


def _with(reader: Reader, node: Node, captures: Captures) -> None:
    """`cart with { Owner = ... }` sets a property of the copy."""
    name, copy = reader.text(node), node.parent and node.parent.parent
    reader.add_site("reference", name, node, lambda: forms.member(reader, reader.value(copy), name))


def _subpattern(reader: Reader, node: Node, captures: Captures) -> None:
    """`cart is { Total: 0 }` reads a property."""
    reader.add_site("reference", reader.text(node), node, partial(tested_member, reader, node))


def _new_result(reader: Reader, node: Node, captures: Captures) -> None:
    """`return new()` makes the declared result."""
    for result in reader.enclosing(node).captures.get("result", ()):
        _add_creation(reader, node, partial(reader.type, result))


def _new_value(reader: Reader, node: Node, captures: Captures) -> None:
    _add_creation(reader, node, partial(reader.value, captures["target"][0]))


def _add_creation(reader: Reader, node: Node, made: Later) -> None:
    reader.add_site("construct", "new", node, lambda: forms.wrap(reader, Op.STATIC, made()))


_SYNTAX = Syntax(
    names=frozenset({"identifier", "implicit_parameter"}),
    members=MEMBERS,
    access=access,
    wrappers={
        "parenthesized_expression": lambda node: node.children[-2],
        "generic_name": forms.child(0),
    },
    values=VALUES,
    types=TYPES,
    patterns={
        "declaration_expression": forms.inner(-1),
        "parenthesized_variable_designation": forms.by_position,
    },
    calls=frozenset({"invocation_expression", "object_creation_expression"}),
    blocks=frozenset({"block", "switch_section"}),
    hooks={
        "using": using,
        "extern_alias": extern_alias,
        "attribute": _attribute,
        "attribute_property": _attribute_property,
        "initializer": _initializer,
        "with": _with,
        "subpattern": _subpattern,
        "new_result": _new_result,
        "new_value": _new_value,
    },
    wanted_by=wanted_of_lambda,
    refine=_refine,
    prepare=prepare,
    regions=partial(regions, predefined),
)

CSHARP = Language(
    name="csharp",
    family="csharp",
    finder=CSharpFinder,
    grammar="csharp",
    queries=("csharp",),
    prelude="csharp",
    syntax=_SYNTAX,
    spaces={
        **dict.fromkeys(("method", "function"), Space.CALL),
        "constructor": Space.APART,  # its name means the class
        **dict.fromkeys(("field", "variable", "property"), Space.VALUE | Space.CALL),
        **dict.fromkeys(("class", "struct", "interface", "enum", "type"), NAMED),
    },
    implicit_self=True,
    redeclares=True,
    private_imports=True,
    shared_namespaces=True,
    nested_namespaces=True,
    implicit_namespace="System",
    builtins=frozenset(_OBJECT_METHODS.split()),
    overloads=True,
    reified=True,
    exact_generics=True,
    extension_functions=True,
    static_outside=True,
    operators={
        "element": ("GetEnumerator", "Current"),
        "index": ("this",),
        "await": ("GetResult",),
        "convert": ("operator",),
    },
    variadic=ARRAY,
    top_type="Object",
    exception_bases=("Exception",),
    conversions=_CONVERSIONS,
)
