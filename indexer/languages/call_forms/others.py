"""The parameters and arguments of PHP, TypeScript, Rust, C and Java's records."""

import re

from tree_sitter import Node

from indexer.languages.call_forms.base import Passes, Slot, Takes, arguments_of, field_text, text_of
from indexer.languages.forms import ancestors, child_of_type, parts
from indexer.languages.rust_attributes import attribute_nodes

# PHP.


def php_takes(node: Node) -> Takes | None:
    """PHP passes over the arguments that no parameter takes, unless they have names."""
    if not (listed := node.child_by_field_name("parameters")):
        return None
    if "#[Scope]" in field_text(node, "attributes"):  # Laravel passes the query itself
        return None
    fixed = [one for one in parts(listed) if one.type != "variadic_parameter"]
    slots = (
        Slot(
            field_text(one, "name").lstrip("&$ "),
            not field_text(one, "default_value"),
            by_name=True,
        )
        for one in fixed
    )
    return Takes(tuple(slots), True, len(fixed) < len(parts(listed)))


def php_passes(call: Node) -> Passes:
    arguments = parts(child_of_type(call, "arguments"))
    names = tuple(filter(None, (field_text(one, "name") for one in arguments)))
    spreads = sum(text_of(one).startswith("...") for one in arguments)
    return Passes(len(arguments) - len(names) - spreads, names, bool(spreads))


# TypeScript.


def typescript_takes(node: Node) -> Takes | None:
    function = node
    if value := node.child_by_field_name("value"):
        if field_text(node, "type") or value.type not in ("arrow_function", "function_expression"):
            return None
        function = value
    if not (listed := function.child_by_field_name("parameters")):
        return None
    generic = " ".join(field_text(one, "type_parameters") for one in ancestors(function))
    may_be_void = {"void", *re.findall(r"[<,]\s*(\w+)", generic)}
    slots: list[Slot] = []
    for one in parts(listed):
        name = field_text(one, "pattern")
        if name.startswith("..."):
            return Takes(tuple(slots), more_positions=True)
        if name != "this":
            types = typescript_options(one.child_by_field_name("type"))
            is_required = one.type == "required_parameter" and not field_text(one, "value")
            is_required &= may_be_void.isdisjoint(types)
            slots.append(Slot(name if name.isidentifier() else "", is_required, types=types))
    return Takes(tuple(slots))


def typescript_options(written: Node | None) -> tuple[str, ...]:
    """The last names of the types that a type may stand for."""
    if written is None:
        return ()
    match written.type:
        case "type_identifier" | "predefined_type":
            return (text_of(written),)
        case "generic_type" | "nested_type_identifier":
            return typescript_options(written.child_by_field_name("name"))
        case "conditional_type":
            inner = parts(written)[-2:]
        case "type_annotation" | "parenthesized_type" | "union_type":
            inner = parts(written)
        case _:
            return ()
    return tuple(name for one in inner for name in typescript_options(one))


def typescript_passes(call: Node) -> Passes | None:
    listed = call.child_by_field_name("arguments")
    if listed and listed.type == "template_string":
        return None
    spreads = sum(one.type == "spread_element" for one in parts(listed))
    return Passes(len(parts(listed)) - spreads, (), bool(spreads))


# Rust and C.

_PLAIN_ATTRIBUTE = re.compile(
    r"#\[(?:allow|cfg|cfg_attr|cold|deny|deprecated|doc|expect|inline|must_use|no_mangle|rustfmt"
    r"|track_caller|warn|(?:tracing::)?instrument)\b"
)


def rust_takes(node: Node) -> Takes | None:
    if node.type in ("enum_variant", "struct_item"):
        return _tuple_takes(node.child_by_field_name("body"))
    if not all(_PLAIN_ATTRIBUTE.match(text_of(one)) for one in attribute_nodes(node)):
        return None  # a macro, which may write another signature
    listed = node.child_by_field_name("parameters")
    if not listed or any(one.type not in ("parameter", "self_parameter") for one in parts(listed)):
        return None
    names = [field_text(one, "pattern") or "self" for one in parts(listed)]
    slots = (Slot(name if name.isidentifier() else "") for name in names if name != "self")
    return Takes(tuple(slots), has_receiver="self" in names)


def _tuple_takes(fields: Node | None) -> Takes | None:
    """An attribute may leave a field out of a build."""
    if not fields or fields.type != "ordered_field_declaration_list" or "cfg" in text_of(fields):
        return None
    return Takes(tuple(Slot("") for _ in fields.children_by_field_name("type")))


def _is_among_globs(node: Node) -> bool:
    """The linker gives a function's `use Enum::*` to all of its file."""
    return any(one.type == "function_item" and "::*;" in text_of(one) for one in ancestors(node))


def rust_passes(call: Node) -> Passes | None:
    if call.type == "tuple_struct_pattern":
        if call.children[0].type == "identifier" and _is_among_globs(call):
            return None
        fields = [one for one in call.children[1:] if one.type not in "()," and not one.is_extra]
        named = [one for one in fields if one.type != "remaining_field_pattern"]
        return Passes(len(named), (), len(named) < len(fields))
    arguments, callee = arguments_of(call), call.child_by_field_name("function")
    if not callee or any(one.type == "attribute_item" for one in arguments):
        return None
    if ".." in map(text_of, arguments):
        return None  # perhaps a pattern, as in `Pair(first, ..) = pair`
    callee = callee.child_by_field_name("function") or callee  # before type arguments
    return Passes(len(arguments), first_is_receiver=callee.type != "field_expression")


def c_takes(node: Node) -> Takes | None:
    """An empty list says nothing in C."""
    listed = parts(node.child_by_field_name("parameters"))
    fixed = [one for one in listed if one.type == "parameter_declaration"]
    is_variadic = bool(listed) and listed[-1].type == "variadic_parameter"
    if not fixed or len(fixed) + is_variadic < len(listed):
        return None
    names = (
        re.search(r"\w*$", field_text(one, "declarator")) for one in fixed if text_of(one) != "void"
    )
    return Takes(tuple(Slot(name[0] if name else "") for name in names), is_variadic)


def c_passes(call: Node) -> Passes:
    """A macro may stand for several arguments."""
    arguments = arguments_of(call)
    return Passes(len(arguments), (), any("__VA_ARGS__" in text_of(one) for one in arguments))


# Java.


def java_record_takes(record: Node) -> list[Takes]:
    """What its components take, and then each constructor that has a list of its own."""
    members = parts(record.child_by_field_name("body"))
    written = (one for one in members if one.type == "constructor_declaration")
    return [_java_takes(one) for one in (record, *written)]


def _java_takes(node: Node) -> Takes:
    listed = parts(node.child_by_field_name("parameters"))
    slots = (Slot(field_text(one, "name")) for one in listed if one.type == "formal_parameter")
    return Takes(tuple(slots), any(one.type == "spread_parameter" for one in listed))
