"""The types of TypeScript and Flow."""

import re

from tree_sitter import Node

from indexer.facts import ONE_VALUE, Op, Space
from indexer.languages import forms
from indexer.languages.base import Read
from indexer.languages.forms import parts
from indexer.languages.reader import Reader

_WORD = re.compile(r"[\w$]+")


def property_of(reader: Reader, name: str, whole: int) -> int:
    return forms.member(reader, whole, name, Space.VALUE | Space.CALL)


def _predefined(reader: Reader, node: Node) -> int:
    name = reader.text(node)
    if name in ("any", "unknown", "object"):
        return Op.UNKNOWN
    return Op.NOTHING if name in ("void", "never") else forms.builtin(reader, name)


def flow_type(reader: Reader, node: Node) -> int:
    is_any = reader.text(node) in ("Object", "mixed", "$FlowFixMe")
    return Op.UNKNOWN if is_any else forms.instance(reader, reader.value(node, Space.TYPE))


def _generic_type(reader: Reader, node: Node) -> int:
    name, *_, arguments = parts(node)
    utility = reader.text(name)
    if utility not in ("ReturnType", "InstanceType", "Awaited"):
        return forms.generic("name", "type_arguments")(reader, node)
    of = reader.type(forms.child(0)(arguments))
    return (
        forms.operate(reader, "await", of)
        if utility == "Awaited"
        else forms.call_of(reader, of, ())
    )


def _object_type(reader: Reader, node: Node) -> int:
    """It is generic in those type variables of the code around it that it names."""
    draft, *around = reader.enclosing(node.children[0]).outwards()
    outer = dict.fromkeys(name for one in around for name in one.definition.type_parameters)
    words = set(_WORD.findall(reader.text(node))) if outer else ()
    names = draft.definition.type_parameters = tuple(one for one in outer if one in words)
    variables = (reader.name(name, node, Space.TYPE) for name in names)
    return forms.instance(reader, reader.value(node, Space.TYPE), *variables)


def _lookup_type(reader: Reader, node: Node) -> int:
    """`Props["user"]`, or `Users[number]`."""
    whole, key = forms.child(0)(node), forms.child(-1)(node)
    if key and forms.child_of_type(key, "string"):
        return property_of(reader, reader.text(key)[1:-1], reader.type(whole))
    return forms.operate(reader, "index", reader.type(whole))


def _literal_type(reader: Reader, node: Node) -> int:
    value = reader.value(forms.child(0)(node))
    op, name, _, _ = reader.expression(value)
    return reader.emit(op, name, ONE_VALUE) if op == Op.BUILTIN else value


def _extends(reader: Reader, node: Node) -> int:
    get = node.child_by_field_name
    arguments = map(reader.type, parts(get("type_arguments")))
    return forms.instance(reader, reader.value(get("value")), *arguments)


def _function_type(reader: Reader, node: Node) -> int:
    get = node.child_by_field_name
    parameters = [
        reader.type(parameter.child_by_field_name("type"))
        for parameter in parts(get("parameters"))
        if not forms.child_of_type(parameter, "this")
    ]
    return forms.signature(reader, reader.type(get("return_type") or get("type")), parameters)


TYPES: dict[str, Read] = {
    **dict.fromkeys(
        ("type_annotation", "parenthesized_type", "readonly_type", "type_predicate_annotation"),
        forms.type_in(0),
    ),
    **dict.fromkeys(("asserts_annotation", "asserts", "flow_maybe_type"), forms.type_in(0)),
    **dict.fromkeys(("union_type", "intersection_type"), forms.union_of_types),
    **dict.fromkeys(("function_type", "constructor_type"), _function_type),
    "generic_type": _generic_type,
    "object_type": _object_type,
    "lookup_type": _lookup_type,
    "default_type": forms.type_in(0),
    **dict.fromkeys(("required_parameter", "optional_parameter"), forms.type_in("type")),
    "array_type": forms.container_type("Array", 0),
    "type_predicate": forms.container_type("TypeGuard", "type"),
    "tuple_type": forms.tuple_of_types,
    "type_query": forms.either(0),
    "predefined_type": _predefined,
    "literal_type": _literal_type,
    "this_type": forms.this,
    "extends_clause": _extends,
}
