"""What a Ruby block is given: an element, the receiver, or what the method yields."""

from functools import partial, reduce
from itertools import zip_longest

from tree_sitter import Node

from indexer.facts import Op, Space
from indexer.kinds import Flag
from indexer.languages import forms
from indexer.languages import ruby_blocks as blocks
from indexer.languages.forms import parts
from indexer.languages.reader import Captures, Draft, Reader
from indexer.languages.ruby_expressions import CONSTANTS, access, self_
from indexer.languages.ruby_library import ITERATORS


def _member_name(method: str, is_on_class: bool) -> str:
    """The hidden member that holds the signature of a method's block."""
    return f"{'::' if is_on_class else ''}{method} yields"


def add_yield(reader: Reader, node: Node, captures: Captures) -> None:
    method = blocks.outside_blocks(reader.enclosing(node))
    definition, lists = method.definition, method.notes.setdefault("yielded", [])
    if not lists and method.parent and definition.kind in ("method", "constructor"):
        is_on_class = bool(definition.flags & Flag.CLASS_METHOD) or definition.kind == "constructor"
        name = "new" if definition.kind == "constructor" else definition.name
        signature = partial(_signature, reader, lists)
        reader.add_member(method.parent, _member_name(name, is_on_class), node, signature)
    lists.append(node)


def _signature(reader: Reader, lists: list[Node]) -> int:
    places = zip_longest(*map(parts, lists))
    return forms.signature(reader, Op.UNKNOWN, [reader.union(map(reader.value, p)) for p in places])


def expectation(reader: Reader, block: Draft) -> int:
    """The signature that the method wants of its block."""
    call = block.node.parent if block.parameters else None
    return reader.union(_offered(reader, call, len(block.parameters)) or [Op.UNKNOWN])


def first_given(reader: Reader, call: Node | None) -> int:
    """What `&:name` is called on, and what `it` and `_1` stand for."""
    given = [forms.item(reader, 0, one) for one in _offered(reader, call, 1)] or [Op.UNKNOWN]
    return reduce(partial(forms.with_fallback, reader), given)


def with_implicit_parameters(
    reader: Reader, owner: int | None, name: str, token: Node, space: int
) -> int | None:
    """`access`, where a bare `it` or `_1` may be the parameter of the block around it."""
    if owner is None and name in ("it", "_1") and (place := token.parent):
        block = reader.enclosing(token)
        is_plain = block.definition.kind == "lambda" and not block.parameters
        is_free = reader.expression(reader.name(name, token))[0] == Op.NAME
        is_read = place.child_by_field_name("method") != token and "group" not in block.notes
        if is_plain and is_free and is_read and b"_2" not in (block.node.text or b""):
            return Op.UNKNOWN if space == Space.CALL else first_given(reader, block.node.parent)
    return access(reader, owner, name, token, space)


def _offered(reader: Reader, call: Node | None, parameters: int) -> list[int]:
    """The signatures that the called method may want of a block."""
    method = call and call.child_by_field_name("method")
    if not (call and method):
        return []
    name, receiver = reader.text(method), call.child_by_field_name("receiver")
    owner = reader.value(receiver) if receiver else self_(reader, call)
    if not owner:
        return []
    if name in ("tap", "then"):
        return [forms.signature(reader, Op.UNKNOWN, [owner])]
    is_on_class = reader.expression(owner)[0] == Op.STATIC
    is_on_class |= receiver is not None and receiver.type in CONSTANTS
    own = forms.member(reader, owner, _member_name(name, is_on_class))
    if name not in ITERATORS or (parameters > 1 and "_with_" not in name):
        return [own]  # several parameters take an element apart
    return [own, forms.signature(reader, Op.UNKNOWN, [forms.operate(reader, "element", owner)])]
