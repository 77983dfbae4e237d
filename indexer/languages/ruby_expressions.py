"""Ruby's expressions: what `self` is, and whether a bare word is a variable or a call."""

import re

from tree_sitter import Node

from indexer.facts import Op, Space
from indexer.kinds import TYPE_KINDS
from indexer.languages import forms
from indexer.languages.forms import parts
from indexer.languages.reader import Draft, Reader

_ASSIGNED = re.compile(rb"[ \t]*=(?![=~>])")
_BLOCKS = ("block", "do_block")


def self_(reader: Reader, at: Node) -> int:
    """In a class's own statements it is the class; their blocks mostly run on an instance."""
    this, draft = reader.this(at), reader.enclosing(at)
    if draft.definition.kind not in TYPE_KINDS:
        return this
    node = at.parent
    while node and node != draft.node and node.type not in _BLOCKS:
        node = node.parent
    return this if node and node.type in _BLOCKS else forms.wrap(reader, Op.STATIC, this)


def method_of(reader: Reader, owner: int | None, name: str, at: Node) -> int:
    if owner is None:
        owner = self_(reader, at)
        if not owner:
            return reader.name(name, at, Space.CALL)
    if name == "new":
        return owner and forms.wrap(reader, Op.STATIC, forms.instance(reader, owner))
    return forms.member(reader, owner, name, Space.CALL)


def _is_set(reader: Reader, token: Node) -> bool:
    if reader.source.startswith(b",", token.end_byte):
        listed = token.parent and token.parent.parent
        return listed is not None and listed.type == "left_assignment_list"
    return bool(_ASSIGNED.match(reader.source, token.end_byte))


def access(reader: Reader, owner: int | None, name: str, token: Node, space: int) -> int | None:
    if token.type == "constant":
        is_method = space == Space.CALL and token.parent and token.parent.type == "call"
        if is_method:
            return method_of(reader, owner, name, token)
        if owner is None:
            return reader.name(name, token, Space.TYPE)
        return forms.member(reader, owner, name, Space.TYPE)
    if owner is not None:
        return method_of(reader, owner, f"{name}=" if _is_set(reader, token) else name, token)
    local = reader.name(name, token)
    if reader.expression(local)[:2] == (Op.NAME, name):
        method = method_of(reader, None, name, token)
        if space == Space.CALL:
            return method if reader.this(token) else reader.name(name, token, Space.ANY)
        result = forms.call_of(reader, method, ())
        return result if reader.this(token) else reader.emit(Op.FIRST_KNOWN, "", 0, (local, result))
    if space != Space.CALL:
        return local
    is_call = reader.source.startswith(b"(", token.end_byte)
    return method_of(reader, None, name, token) if is_call else Op.UNKNOWN


def call_result(reader: Reader, node: Node) -> int:
    get = node.child_by_field_name
    method, receiver = get("method"), get("receiver")
    name = reader.text(method) if method else "call"
    if name == "class" and receiver:
        return forms.wrap(reader, Op.STATIC, reader.value(receiver))
    if name == "raise" or method is None:
        return Op.NOTHING if method else Op.UNKNOWN
    if name == "super":
        return super_call(reader, method)
    block = get("block")
    arguments = [block] if block else parts(get("arguments"))
    return forms.call_of(reader, reader.callee(node), arguments)


def overridden(reader: Reader, at: Node) -> int:
    draft: Draft | None = reader.enclosing(at)
    while draft and not draft.definition.name:
        draft = draft.parent
    if draft is None:
        return Op.UNKNOWN
    return forms.member(reader, forms.super_(reader, at), draft.definition.name, Space.CALL)


def super_call(reader: Reader, node: Node) -> int:
    return forms.call_of(reader, overridden(reader, node), ())


def field(reader: Reader, node: Node) -> int:
    return forms.member(reader, reader.this(node), reader.text(node))


def last_statement(reader: Reader, node: Node) -> int:
    statements = [one for one in parts(node) if one.type not in ("rescue", "ensure")]
    return reader.value(statements[-1]) if statements else Op.NOTHING


def branches(reader: Reader, node: Node) -> int:
    branches = map(node.child_by_field_name, ("consequence", "alternative", "body"))
    return reader.union(reader.value(branch) for branch in branches if branch)


def case(reader: Reader, node: Node) -> int:
    branches = [one for one in parts(node) if one.type in ("when", "else")]
    return reader.union(map(reader.value, branches[: forms.SAMPLED_ELEMENTS]))


def binary(reader: Reader, node: Node) -> int:
    sign, left, right = map(node.child_by_field_name, ("operator", "left", "right"))
    if sign and sign.type in ("||", "or"):
        return reader.union((reader.value(left), reader.value(right)))
    return reader.value(right) if sign and sign.type in ("&&", "and") else Op.UNKNOWN


def returned(reader: Reader, node: Node) -> int:
    values = parts(node)
    return reader.value(values[0]) if len(values) == 1 else forms.tuple_of_values(reader, node)
