"""Rewrites Python's `# type:` comments as annotations, with every line kept in place."""

import re
from collections.abc import Callable, Iterator

from tree_sitter import Node

from indexer.languages.forms import parts

_TYPE_COMMENT = re.compile(rb"#[ \t]*type:[ \t]*+(?!ignore\b)([^#\r\n]+)")
_TARGETS = ("identifier", "attribute")
_UNTYPED = ("identifier", "default_parameter", "list_splat_pattern", "dictionary_splat_pattern")
_Parse = Callable[[bytes], Node]
# The node that gets an annotation behind it, the sign between the two, and the type.
_Annotation = tuple[Node, bytes, bytes]


def expand(source: bytes, parse: _Parse) -> bytes:
    comments = list(_TYPE_COMMENT.finditer(source))
    if not comments:
        return source
    root, added = parse(source), dict[int, bytes]()
    for comment in comments:
        for node, sign, written in _annotations(root, comment, parse):
            if _expression(written, parse):
                added.setdefault(node.end_byte, sign + written)
    cuts = sorted(added)
    pieces = zip([0, *cuts], [*cuts, len(source)], strict=True)
    return b"".join(source[start:end] + added.get(end, b"") for start, end in pieces)


def _annotations(root: Node, comment: re.Match[bytes], parse: _Parse) -> Iterator[_Annotation]:
    start, written = comment.start(), comment[1].strip()
    node = root.descendant_for_byte_range(start, start + 1)
    if node is None or node.type != "comment" or node.start_byte != start:
        return
    before = node.prev_sibling
    while before and (before.is_extra or before.type == ","):
        before = before.prev_sibling
    if before is None or before.parent is None:
        return
    if before.type == ":" and before.parent.type == "function_definition":
        yield from _of_function(before.parent, written, parse)
    elif before.end_point[0] != node.start_point[0]:
        return
    elif before.parent.type == "parameters" and before.type in _UNTYPED:
        yield _name_of(before), b": ", written
    elif target := _assigned(before):
        yield target, b": ", written


def _of_function(function: Node, written: bytes, parse: _Parse) -> Iterator[_Annotation]:
    """`(int, *str) -> bool`. It may leave out the receiver, or with `...` every parameter."""
    listed, arrow, result = written.rpartition(b"->")
    parameters, call = function.child_by_field_name("parameters"), _expression(b"_" + listed, parse)
    if not (arrow and parameters and call and call.type == "call"):
        return
    if function.child_by_field_name("return_type") is None:
        yield parameters, b" -> ", result.strip()
    types = [one for one in parts(call.child_by_field_name("arguments")) if one.type != "ellipsis"]
    named = [one for one in parts(parameters) if not one.type.endswith("separator")]
    if len(named) - len(types) in (0, 1):
        for parameter, given in zip(reversed(named), reversed(types), strict=False):
            if parameter.type in _UNTYPED:
                yield _name_of(parameter), b": ", (given.text or b"").lstrip(b"*")


def _name_of(parameter: Node) -> Node:
    return parameter.child_by_field_name("name") or parameter


def _assigned(statement: Node) -> Node | None:
    """The one target of an assignment that has no annotation."""
    get = statement.child_by_field_name
    if statement.type != "assignment" or get("type"):
        return None
    target, value = get("left"), get("right")
    return (
        target
        if target and target.type in _TARGETS and value and value.type != "assignment"
        else None
    )


def _expression(text: bytes, parse: _Parse) -> Node | None:
    """None if the text is not just one expression, so that prose adds no syntax error."""
    root = parse(b"_[" + text + b"]")
    whole = None if root.has_error or root.child_count != 1 else root.child(0)
    found = whole.children_by_field_name("subscript") if whole else []
    return (
        found[0]
        if len(found) == 1 and found[0].text == text.strip() and found[0].type != "slice"
        else None
    )
