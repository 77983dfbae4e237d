"""Ruby's blocks: which have a scope of their own, and the example groups of a spec."""

import re
from functools import partial

from tree_sitter import Node

from indexer.facts import Op, Space
from indexer.kinds import TYPE_KINDS
from indexer.languages import forms
from indexer.languages.forms import parts
from indexer.languages.reader import Captures, Draft, Later, Reader

_GROUPS = frozenset(
    {"describe", "context", "feature", "shared_examples", "shared_examples_for", "shared_context"}
)
_DEFINITIONS = ("method", "singleton_method", "singleton_class", "class", "module")
_BRANCHES = ("if", "unless", "elsif", "then", "else", "if_modifier", "unless_modifier")
_PATTERNS = tuple(
    f"{kind}_pattern" for kind in ("array", "find", "hash", "keyword", "as", "parenthesized")
)
_MATCHES = re.compile(rb"[ \t]*=~")
_CAPTURE_NAME = re.compile(r"\(\?[<']([a-z_]\w*)[>']")


def outside_blocks(draft: Draft) -> Draft:
    return next(one for one in draft.outwards() if one.definition.kind != "lambda")


def taker(reader: Reader, block: Node) -> str:
    """The name of the method that a block is given to."""
    method = block.parent and block.parent.child_by_field_name("method")
    return reader.text(method) if method else ""


def is_in_group(draft: Draft) -> bool:
    """A group is a class that inherits from the one around it, so its methods nest like names."""
    for one in draft.outwards():
        if one.definition.kind in TYPE_KINDS:
            break
        if "group" in one.notes:
            return True
    return False


def refine_block(reader: Reader, draft: Draft, parent: Draft) -> bool:
    """False for a block that only adds definitions to the type or the file around it."""
    if taker(reader, draft.node) in _GROUPS:
        draft.notes["group"] = []
        draft.on_ready = partial(_bind_described, reader, draft)
        return True
    if parent.definition.kind not in TYPE_KINDS and parent.parent:
        return True
    if draft.node.child_by_field_name("parameters"):
        return True
    call = draft.node.parent
    is_type_body = call is not None and parent.node in (call, call.parent)
    is_type_body &= "fields" in parent.captures or "made" in parent.captures
    return not is_type_body and not any(map(_may_define, parts(draft.captures["body"][0])))


def _may_define(statement: Node) -> bool:
    get = statement.child_by_field_name
    if statement.type in _BRANCHES:
        return any(map(_may_define, parts(statement)))
    if statement.type == "call" and not get("receiver"):
        first = parts(get("arguments"))[:1]
        return any(one.type in ("simple_symbol", "method") for one in first)
    left = get("left")
    return statement.type in _DEFINITIONS or (left is not None and left.type == "constant")


def keep_apart(draft: Draft) -> None:
    """Bind a group's method as `name()`, or an example's `name = …` would assign to it."""
    name = draft.definition.name
    draft.definition.name += "()"
    draft.on_ready = partial(setattr, draft.definition, "name", name)


def group_method(reader: Reader, name: str, at: Node) -> int:
    """The nearest group's method of that name, or UNKNOWN."""
    found = reader.name(f"{name}()", at, Space.CALL)
    return Op.UNKNOWN if reader.expression(found)[0] == Op.NAME else found


def _bind_helper(reader: Reader, name: str, at: Node, result: Later) -> None:
    reader.bind(f"{name}()", at, lambda: forms.signature(reader, result(), ()))


def _bind_described(reader: Reader, group: Draft) -> None:
    call, body = group.node.parent, group.captures["body"][0]
    for named in parts(call and call.child_by_field_name("arguments"))[:1]:
        if named.type in ("constant", "scope_resolution"):
            _bind_helper(reader, "described_class", body, partial(reader.value, named))
            if not any("subject" in one.notes for one in group.outwards()):
                _bind_helper(reader, "subject", body, partial(reader.type, named))


def bind_subject(reader: Reader, node: Node, captures: Captures) -> None:
    group = reader.enclosing(node)
    if "group" in group.notes:
        group.notes["subject"] = []
        _bind_helper(reader, "subject", node, partial(reader.value, captures["value"][0]))


def bind_group_field(reader: Reader, name: Node, value: Node) -> None:
    """What `before` assigns is there for every example of the group."""
    block = reader.enclosing(name).node
    is_shared = taker(reader, block) in ("before", "setup")
    at = block.parent if is_shared and block.parent else name
    reader.bind(reader.text(name), at, partial(reader.value, value))


def add_result(reader: Reader, node: Node, captures: Captures) -> None:
    """A `return` in a block leaves the method around it."""
    for draft in reader.enclosing(node).outwards():
        call = draft.node.parent
        is_lambda = taker(reader, draft.node) == "lambda" or (call and call.type == "lambda")
        if draft.definition.kind != "lambda" or draft.node.type == "lambda" or is_lambda:
            draft.results.append(node)
            return


def note_variable(reader: Reader, node: Node, captures: Captures) -> None:
    """The variables of a file or a class body are left to the linker, as methods are."""
    reader.enclosing(node).notes[f"variable {reader.text(node)}"] = []


def note_pattern(reader: Reader, pattern: Node, captures: Captures) -> None:
    """Each bare word of a pattern is a variable, as is a key with no value."""
    waiting = [pattern]
    while waiting:
        node = waiting.pop()
        if node.type in ("identifier", "hash_key_symbol"):
            note_variable(reader, node, captures)
        elif node.type in _PATTERNS:
            value = node.child_by_field_name("value") if node.type == "keyword_pattern" else None
            waiting += [value] if value else parts(node)


def capture_names(code: str) -> list[str]:
    return _CAPTURE_NAME.findall(code)


def note_named_captures(reader: Reader, regex: Node, captures: Captures) -> None:
    """`/(?<year>.+)/ =~ text` assigns `year`, unless the pattern has an interpolation."""
    is_matched = _MATCHES.match(reader.source, regex.end_byte)
    if is_matched and not forms.child_of_type(regex, "interpolation"):
        for name in capture_names(reader.text(regex)):
            reader.enclosing(regex).notes[f"variable {name}"] = []


def is_variable(reader: Reader, name: str, at: Node, found: int) -> bool:
    if reader.expression(found)[:2] != (Op.NAME, name):
        return True
    for draft in reader.enclosing(at).outwards():
        if f"variable {name}" in draft.notes:
            return True
        if draft.definition.kind != "lambda":
            break
    return False
