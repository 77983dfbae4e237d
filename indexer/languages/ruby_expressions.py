"""Ruby's expressions: what `self` is, and whether a bare word is a variable or a call."""

import re

from tree_sitter import Node

from indexer.facts import Op, Space
from indexer.kinds import TYPE_KINDS
from indexer.languages import forms
from indexer.languages import ruby_blocks as blocks
from indexer.languages.forms import parts
from indexer.languages.reader import Draft, Reader

_ASSIGNED = re.compile(rb"[ \t]*=(?![=~>])")
_BLOCKS = ("block", "do_block")


def self_(reader: Reader, at: Node) -> int:
    """In a class's own statements it is the class; blocks given to it mostly run on an instance."""
    this, draft = reader.this(at), reader.enclosing(at)
    if blocks.is_in_group(draft):
        return Op.UNKNOWN
    outer = blocks.outside_blocks(draft)
    if outer.definition.kind not in TYPE_KINDS:
        if reader.expression(this)[0] == Op.STATIC and any(
            blocks.taker(reader, one.node) == "define_method" for one in blocks.outwards(draft)
        ):
            return reader.expression(this)[3][0]
        return this
    node = at.parent
    while node and node != outer.node:
        call = node.parent if node.type in _BLOCKS else None
        if call and not call.child_by_field_name("receiver"):
            return this
        node = node.parent
    return forms.wrap(reader, Op.STATIC, this)


def method_of(reader: Reader, owner: int | None, name: str, at: Node) -> int:
    if owner is None:
        owner = self_(reader, at)
        if not owner:
            return blocks.group_method(reader, name, at) or reader.name(name, at, Space.CALL)
    if name != "new":
        return forms.member(reader, owner, name, Space.CALL)
    if not owner or _is_mixin_itself(reader, owner, at):
        return Op.UNKNOWN
    return forms.wrap(reader, Op.STATIC, forms.instance(reader, owner))


def _is_mixin_itself(reader: Reader, value: int, at: Node) -> bool:
    """A module makes no instances: there `self` stands for some class that uses it."""
    op, _, _, operands = reader.expression(value)
    if op == Op.STATIC:
        return _is_mixin_itself(reader, operands[0], at)
    around = blocks.type_around(reader.enclosing(at)) if op == Op.SELF else None
    return around is not None and around.definition.kind == "trait"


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
    if not blocks.is_variable(reader, name, token, local):
        method = method_of(reader, None, name, token)
        return method if space == Space.CALL else forms.call_of(reader, method, ())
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
    return forms.call_of(reader, reader.callee(node), parts(get("arguments")))


def overridden(reader: Reader, at: Node) -> int:
    draft: Draft | None = reader.enclosing(at)
    while draft and not draft.definition.name:
        draft = draft.parent
    if draft is None:
        return Op.UNKNOWN
    return forms.member(reader, forms.super_(reader, at), draft.definition.name, Space.CALL)


def super_call(reader: Reader, node: Node) -> int:
    return forms.call_of(reader, overridden(reader, node), ())


def field_name(reader: Reader, node: Node, name: str) -> str:
    """A class's own `@name` is not that of its instances."""
    is_apart = reader.expression(self_(reader, node))[0] == Op.STATIC and name[1] != "@"
    return f"::{name}" if is_apart else name


def field(reader: Reader, node: Node) -> int:
    name = reader.text(node)
    if blocks.is_in_group(reader.enclosing(node)):
        bound = reader.name(name, node)
        return Op.UNKNOWN if reader.expression(bound)[0] == Op.NAME else bound
    return forms.member(reader, reader.this(node), field_name(reader, node, name))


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
