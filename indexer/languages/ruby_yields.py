"""What a Ruby block is given: an element, the receiver, or what the method yields."""

from functools import partial
from itertools import zip_longest

from tree_sitter import Node

from indexer.facts import Op
from indexer.kinds import Flag
from indexer.languages import forms
from indexer.languages import ruby_blocks as blocks
from indexer.languages.forms import parts
from indexer.languages.reader import Captures, Draft, Reader
from indexer.languages.ruby_expressions import CONSTANTS, self_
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
    call, name = block.node.parent, blocks.taker(reader, block.node)
    if not (call and name and block.parameters):
        return Op.UNKNOWN
    receiver = call.child_by_field_name("receiver")
    owner = reader.value(receiver) if receiver else self_(reader, call)
    if not owner:
        return Op.UNKNOWN
    if name in ("tap", "then"):
        return forms.signature(reader, Op.UNKNOWN, [owner])
    is_on_class = reader.expression(owner)[0] == Op.STATIC
    is_on_class |= receiver is not None and receiver.type in CONSTANTS
    own = forms.member(reader, owner, _member_name(name, is_on_class))
    if name not in ITERATORS or (len(block.parameters) > 1 and "_with_" not in name):
        return own  # several parameters take an element apart
    element = forms.signature(reader, Op.UNKNOWN, [forms.operate(reader, "element", owner)])
    return reader.union((own, element))
