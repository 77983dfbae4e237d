"""The type that a key of a TypeScript literal, or a JSX attribute, has to belong to."""

from collections.abc import Callable

from tree_sitter import Node

from indexer.facts import Space
from indexer.languages.call_forms.base import text_of
from indexer.languages.forms import ancestors, parts
from indexer.link.resolver import Resolver
from indexer.link.units import Unit
from indexer.link.values import UNKNOWN, Function, Instance, Static, Value, upper_bound

# What the call or the tag of this name on this line names.
Callee = Callable[[str, int], Value]
_FUNCTIONS = ("function_declaration", "function_expression", "arrow_function", "method_definition")
_OF_ANY_TAG = ("key", "ref")
_TAGS = ("jsx_opening_element", "jsx_self_closing_element")


def type_of_typed_key(resolver: Resolver, user: Unit, key: Node, callee: Callee) -> Value:
    holder = key.parent
    if holder and holder.type in ("pair", "jsx_attribute") and holder.children[0] == key:
        holder = holder.parent
    elif key.type != "shorthand_property_identifier":
        return UNKNOWN
    if holder and holder.type in _TAGS:
        tag = None if text_of(key) in _OF_ANY_TAG else holder.child_by_field_name("name")
        return _parameter(resolver, user, tag, 0, callee)
    place = holder.parent if holder and holder.type == "object" else None
    if not (holder and place):
        return UNKNOWN
    if place.type == "arguments" and (call := place.parent):
        named = call.child_by_field_name("function") or call.child_by_field_name("constructor")
        return _parameter(resolver, user, named, parts(place).index(holder), callee)
    name = _type_name(_written_type(place))
    return (
        resolver.instance(resolver.names.lookup(user.file, name, Space.TYPE)) if name else UNKNOWN
    )


def _written_type(place: Node) -> Node | None:
    if place.type == "satisfies_expression":
        return parts(place)[-1]
    if place.type == "return_statement":
        function = next((one for one in ancestors(place) if one.type in _FUNCTIONS), None)
        return function.child_by_field_name("return_type") if function else None
    return place.child_by_field_name("type")


def _type_name(written: Node | None) -> str:
    while written and written.type in ("type_annotation", "generic_type"):
        written = parts(written)[0]
    return text_of(written) if written and written.type == "type_identifier" else ""


def _parameter(
    resolver: Resolver, user: Unit, named: Node | None, number: int, callee: Callee
) -> Value:
    """A parameter whose type is a variable takes any further key, so it gives no type."""
    if not (named := named and (named.child_by_field_name("property") or named)):
        return UNKNOWN
    called: Value | None = callee(text_of(named), named.start_point[0] + 1)
    if isinstance(called, Static) and isinstance(made := upper_bound(called.of), Instance):
        called = resolver.calls.constructor(user, made)
    if not (isinstance(called, Function) and len(called.options) == 1):
        return UNKNOWN
    types = resolver.calls.parameter_types(called.options[0].symbol)
    return types[number] if number < len(types) else UNKNOWN
