"""The records of parameters and arguments, and what their readers share."""

from collections.abc import Callable
from typing import NamedTuple

from tree_sitter import Node

from indexer.languages.forms import parts


class Slot(NamedTuple):
    """A parameter."""

    name: str
    is_required: bool = True
    by_position: bool = True
    by_name: bool = False
    types: tuple[str, ...] = ()  # only read where a type can make it optional, as in TypeScript


class Takes(NamedTuple):
    slots: tuple[Slot, ...] = ()  # without the receiver
    more_positions: bool = False
    more_names: bool = False
    has_receiver: bool = False  # only read where a path can call a method, as in Rust
    is_bound: bool = False  # a call on the class passes no receiver, as for a `classmethod`
    results: int | None = None  # how many it gives, where a call must take them all, as in Go


class Passes(NamedTuple):
    positions: int = 0
    names: tuple[str, ...] = ()
    is_spread: bool = False  # there may be any number more
    first_is_receiver: bool | None = None  # should the callee have one; None: it does not show
    results: int | None = None  # how many the place of the call takes


class CallForms(NamedTuple):
    calls: tuple[str, ...]  # node types
    takes: Callable[[Node], Takes | None]  # from the node that holds a function's name
    passes: Callable[[Node], Passes | None]
    # Named arguments are one hash to a function that has no named parameter.
    gathers_names: bool = False


def text_of(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def field_text(node: Node, name: str) -> str:
    return text_of(node.child_by_field_name(name))


def arguments_of(call: Node) -> list[Node]:
    return parts(call.child_by_field_name("arguments"))
