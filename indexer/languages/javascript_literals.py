"""Whether a JavaScript object literal is code, or only data."""

import re

from tree_sitter import Node

from indexer.kinds import Flag
from indexer.languages.forms import parts
from indexer.languages.javascript_holders import (
    FUNCTIONS,
    holder_of,
    unwrapped,
)
from indexer.languages.javascript_sightings import sightings
from indexer.languages.reader import Draft, Reader

_DEFINED_CODE = FUNCTIONS | {"class", "method_definition"}
_CODE = _DEFINED_CODE | {"identifier", "shorthand_property_identifier", "new_expression"}
_RESULTS = frozenset({"call_expression", "await_expression", "spread_element", "as_expression"})
_KEEPS_RESULTS = (
    "return_statement",
    "arrow_function",
    "variable_declarator",
    "public_field_definition",
)
_MAX_OBJECT_DEPTH = 3
_GIVEN_METHOD = re.compile(rb"(?<![\w$.])([\w$]+)\.[\w$]+\s*=\s*(?:async\b|function\b|\(|\w+ ?=>)")
_CAST = re.compile(rb"[\s)]*as\s+(?!const\b|\s)")


def has_code(reader: Reader, node: Node) -> bool:
    is_literal = node.type == "object"
    if is_literal and (_holds_code(node, _MAX_OBJECT_DEPTH) or _holds_results(reader, node)):
        return True
    return _gains_code(reader, node)


def defines_methods(literal: Node) -> bool:
    return _holds_code(literal, 0, _DEFINED_CODE)


def is_passing_data(reader: Reader, draft: Draft) -> bool:
    """An inner object that only mentions other code is needed for linking, but is no symbol."""
    is_inner = draft.definition.flags & Flag.LOCAL or (
        draft.parent and draft.parent.definition.kind == "object"
    )
    if not is_inner or _gains_code(reader, draft.node):
        return False
    return not _holds_code(draft.node, _MAX_OBJECT_DEPTH, _DEFINED_CODE)


def _holds_code(node: Node, depth: int, code: frozenset[str] = _CODE) -> bool:
    """Whether an object literal is more than data."""
    for part in node.named_children:
        value = unwrapped(part.child_by_field_name("value") or part)
        if value.type in code or (code is _CODE and _is_required(value)):
            return True
        if value.type == "object" and depth and _holds_code(value, depth - 1, code):
            return True
    return False


def _is_required(value: Node) -> bool:
    """`require("./x")`, or a member of that."""
    call = value.child_by_field_name("object") or value
    function = call.child_by_field_name("function")
    return function is not None and function.type == "identifier" and function.text == b"require"


def _holds_results(reader: Reader, literal: Node) -> bool:
    """As in `return { ...state, user: load() }`. Only TypeScript holds a key to its first type."""
    holder = holder_of(reader, literal) if reader.path.endswith(("ts", "tsx")) else None
    if holder is None or holder.type not in _KEEPS_RESULTS or holder.child_by_field_name("type"):
        return False
    if _CAST.match(reader.source, literal.end_byte):
        return False
    values = [(one.child_by_field_name("value") or one).type for one in parts(literal)]
    return "spread_element" not in values[1:] and not _RESULTS.isdisjoint(values)


def _gains_code(reader: Reader, node: Node) -> bool:
    """Whether the object is that of `app = {}`, in a file that goes on `app.start = () => {}`."""
    holder = holder_of(reader, node)
    name = holder and holder.type == "variable_declarator" and holder.child_by_field_name("name")
    if not name or (holder and holder.child_by_field_name("type")):
        return False
    return reader.text(name) in sightings(_GIVEN_METHOD, reader.source)
