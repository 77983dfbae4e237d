"""The type that a key of a TypeScript literal, or a JSX attribute, has to belong to."""

import re
from collections.abc import Callable

from tree_sitter import Node

from indexer.analysis.change.tree import Tree
from indexer.analysis.spelling import owner_name
from indexer.facts import Space
from indexer.kinds import Flag
from indexer.languages.call_forms.base import text_of
from indexer.languages.forms import ancestors, parts
from indexer.link.resolver import Resolver
from indexer.link.units import Symbol, Unit
from indexer.link.values import UNKNOWN, Function, Instance, Static, Value, upper_bound

# What the call or the tag of this name on this line names.
Callee = Callable[[str, int], Value]
_FUNCTIONS = (
    "function_declaration",
    "function_expression",
    "arrow_function",
    "method_definition",
    "generator_function",
    "generator_function_declaration",
)
_KEEPING_KEYS = ("Promise", "Partial", "Readonly", "Required")
_OF_ANY_TAG = ("key", "ref")
_TAGS = ("jsx_opening_element", "jsx_self_closing_element")
_OF_LIBRARIES = ("css", "sx", "tw", "slot", "class", "className", "style")
# A variable whose type may allow more than its function takes.
_RETYPED = re.compile(
    r"\A[^=(]*[\w$]: *+(?!(?:React\.)?(?:FC|FunctionComponent)<\w+> *=)"
    r"|\) as .*\Z"
)


class TypedKeys:
    def __init__(self, tree: Tree, resolver: Resolver, user: Unit, callee: Callee) -> None:
        self._tree, self._resolver, self._user, self._callee = tree, resolver, user, callee

    def owner(self, key: Node, *, is_new: bool) -> Value:
        """It takes more to say that a new key is made up than that an old one is gone."""
        holder = key.parent
        if holder and holder.type in ("pair", "jsx_attribute") and holder.children[0] == key:
            holder = holder.parent
        elif key.type != "shorthand_property_identifier":
            return UNKNOWN
        if holder and holder.type in _TAGS:
            return self._props(holder, text_of(key), is_new)
        place = holder.parent if holder and holder.type == "object" else None
        if not (holder and place):
            return UNKNOWN
        if place.type == "arguments" and (call := place.parent):
            named = call.child_by_field_name("function") or call.child_by_field_name("constructor")
            return self._parameter(self._called(named), parts(place).index(holder), is_new)
        name, resolver = _type_name(_written_type(place)), self._resolver
        is_local = any(one.flags & Flag.LOCAL for one in self._user.named(name))
        if not name or is_local or name in _type_variables(place):
            return UNKNOWN
        return resolver.instance(resolver.names.lookup(self._user.file, name, Space.TYPE))

    def _props(self, tag: Node, prop: str, is_new: bool) -> Value:
        if prop in _OF_ANY_TAG or (is_new and self._is_added(prop)):
            return UNKNOWN
        component = self._called(tag.child_by_field_name("name"))
        # A class's props are its base's type argument, whatever its constructor takes.
        if is_new and isinstance(component, Static):
            return UNKNOWN
        return self._parameter(component, 0, is_new)

    def _is_added(self, prop: str) -> bool:
        """To every tag: by a library, or by the tree's own part of React's `Attributes`."""
        owners = (owner_name(one) for one in self._tree.graph.named(prop))
        return prop in _OF_LIBRARIES or any(one.endswith("Attributes") for one in owners)

    def _called(self, named: Node | None) -> Value:
        if named is None:
            return UNKNOWN
        named = named.child_by_field_name("property") or named
        return self._callee(text_of(named), named.start_point[0] + 1)

    def _parameter(self, called: Value | None, number: int, is_new: bool) -> Value:
        """A parameter whose type is a variable takes any further key, so it gives no type."""
        resolver = self._resolver
        if isinstance(called, Static) and isinstance(made := upper_bound(called.of), Instance):
            called = resolver.calls.constructor(self._user, made)
        if not (isinstance(called, Function) and len(called.options) == 1):
            return UNKNOWN
        function = called.options[0].symbol
        types = resolver.calls.parameter_types(function)
        if expected := function.definition.expected:  # as in `const Tab: FC<Props> = (props) => …`
            wanted = resolver.value(resolver.frame(function.unit), expected)
            signature = resolver.calls.expected_signature(function.unit, wanted)
            types = signature.parameters if signature else ()
        if number >= len(types) or (is_new and self._is_retyped(function)):
            return UNKNOWN
        return types[number]

    def _is_retyped(self, function: Symbol) -> bool:
        for stored in self._tree.graph.symbols([function.id]):
            lines = self._tree.read(stored.file).split("\n")[stored.line - 1 : stored.end_line]
            return bool(_RETYPED.search("\n".join([*lines[:1], *lines[-1:]])))
        return True


def _written_type(place: Node) -> Node | None:
    if place.type == "satisfies_expression":
        return parts(place)[-1]
    if place.type == "array" and place.parent:
        listed = _unwrapped(_written_type(place.parent))
        return parts(listed)[0] if listed and listed.type == "array_type" else None
    is_body = (
        place.type == "parenthesized_expression"
        and place.parent
        and place.parent.type == "arrow_function"
    )
    if place.type == "return_statement" or is_body:
        function = next((one for one in ancestors(place) if one.type in _FUNCTIONS), None)
        return function.child_by_field_name("return_type") if function else None
    return place.child_by_field_name("type")


def _type_variables(place: Node) -> list[str]:
    lists = (one.child_by_field_name("type_parameters") for one in ancestors(place))
    return [
        text_of(one.child_by_field_name("name") or one) for each in lists for one in parts(each)
    ]


def _unwrapped(written: Node | None) -> Node | None:
    """Without what leaves a type's keys as they are."""
    while written and written.type in ("type_annotation", "generic_type"):
        first, *rest = parts(written)
        written = parts(rest[0])[0] if rest and text_of(first) in _KEEPING_KEYS else first
    return written


def _type_name(written: Node | None) -> str:
    written = _unwrapped(written)
    return text_of(written) if written and written.type == "type_identifier" else ""
