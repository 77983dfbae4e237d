"""What holds a JavaScript value, past casts and wrappers such as `debounce(…)`."""

import re

from tree_sitter import Node

from indexer.languages.forms import parts
from indexer.languages.reader import Reader

EXPORT_OBJECTS = ("exports", "module.exports")
FUNCTIONS = frozenset({"arrow_function", "function_expression", "generator_function"})
_TRANSPARENT = ("parenthesized_expression", "as_expression", "satisfies_expression")
_MAX_WRAPPER_NAME = 24
# What these return stands for the function that they are given.
_OF_REACT = rb"(?:React\.)?(?:memo|forwardRef|useCallback|observer)\b"
_WRAPPER = re.compile(
    _OF_REACT + rb"|use(?:Debounce|Throttle)(?:Fn|dCallback)"
    rb"|(?:_\.|lodash\.)?(?:debounce|throttle|memoize(?:One)?)"
    rb"|(?:expressA|a)sync(?:Handler|Wrapper)|(?:catch|wrap)Async(?:Errors?)?"
)


def holder_of(reader: Reader, value: Node) -> Node | None:
    """The node that may give a value its name."""
    node = value
    while holder := node.parent:
        kind, outer = holder.type, holder.parent
        if kind == "arguments" and value.type in FUNCTIONS and outer:
            if (
                not is_wrapper(outer)
                or parts(holder)[0] != node
                or _keeps_its_result(reader, outer)
            ):
                break
            holder = outer
        elif kind == "assignment_expression":  # `var app = module.exports = {}`
            outer = outer.parent if outer and outer.type == "parenthesized_expression" else outer
            is_chained = outer and outer.type in ("variable_declarator", kind)
            if not is_chained or reader.text(parts(holder)[0]) not in EXPORT_OBJECTS:
                break
        elif kind == "binary_expression":  # `var app = app || {}`
            if value.type != "object" or not _is_reopened(reader, holder):
                break
        elif kind not in _TRANSPARENT:
            break
        node = holder
    return holder


def unwrapped(value: Node) -> Node:
    """The function of `debounce(() => {})`, or else the value itself."""
    if value.type == "call_expression" and is_wrapper(value):
        first = next(iter(parts(value.child_by_field_name("arguments"))), value)
        return first if first.type in FUNCTIONS else value
    return value


def is_wrapper(call: Node) -> bool:
    function = call.child_by_field_name("function")
    is_name = function is not None and function.end_byte - function.start_byte < _MAX_WRAPPER_NAME
    return bool(function and is_name and _WRAPPER.fullmatch(function.text or b""))


def _keeps_its_result(reader: Reader, wrapper: Node) -> bool:
    """A variable whose members are used, as in `save.cancel()`, holds more than the function."""
    holder = wrapper.parent
    name = holder and holder.type == "variable_declarator" and holder.child_by_field_name("name")
    if not name or re.match(_OF_REACT, wrapper.text or b""):
        return False
    return f"{reader.text(name)}.".encode() in reader.source


def _is_reopened(reader: Reader, fallback: Node) -> bool:
    name = fallback.parent and fallback.parent.child_by_field_name("name")
    return name is not None and reader.text(parts(fallback)[0]).rpartition(".")[2] == reader.text(
        name
    )
