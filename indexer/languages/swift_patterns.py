"""Swift's patterns: the names that they bind, and the enum cases that they mention."""

from collections.abc import Iterator
from functools import partial
from itertools import takewhile

from tree_sitter import Node

from indexer.facts import Op, Space
from indexer.languages import forms
from indexer.languages.base import Step
from indexer.languages.forms import parts
from indexer.languages.reader import Captures, Later, Reader

_MAX_DEPTH = 8
_CONDITIONALS = ("if_statement", "guard_statement", "while_statement")


def destructure(reader: Reader, node: Node) -> Iterator[tuple[Node, Step | None]]:
    """Of a declaration or a loop, which has only names and tuples."""
    if not (node.text or b"").startswith(b"case "):
        inner = [part for part in parts(node) if part.type in ("pattern", "simple_identifier")]
        if any(part.type == "pattern" for part in inner):
            inner = [part for part in inner if part.type == "pattern"]  # the rest are labels
        for position, part in enumerate(inner):
            yield part, partial(forms.item, reader, position) if len(inner) > 1 else None


def match_switch(reader: Reader, pattern: Node, captures: Captures) -> None:
    _Matcher(reader).match(pattern.children, partial(reader.value, captures["subject"][0]))


def match_loop(reader: Reader, pattern: Node, captures: Captures) -> None:
    def element() -> int:
        return forms.operate(reader, "element", reader.value(captures["subject"][0]))

    first, *rest = pattern.children  # with `as`, the keyword lies one level further in
    _Matcher(reader).match([*first.children[1:], *rest], element)


def hide_in_else(reader: Reader, keyword: Node, captures: Captures) -> None:
    """What the conditions of an `if` or a `guard` bind, its `else` does not see."""
    statement = keyword.parent
    if statement and statement.type == "if_statement":
        reader.hide(statement, keyword.start_byte, None)
    elif statement and (body := forms.child_of_type(statement, "statements")):
        reader.hide(statement, keyword.start_byte, body)


def match_error(reader: Reader, pattern: Node, captures: Captures) -> None:
    _Matcher(reader).match(pattern.children, partial(forms.builtin, reader, "Error"))


def bind_error(reader: Reader, body: Node, captures: Captures) -> None:
    """A `catch` with no pattern."""
    reader.declare("error", body, partial(forms.builtin, reader, "Error"), 0)


def match_optional_tuple(reader: Reader, keyword: Node, captures: Captures) -> None:
    if reader.source.startswith((b" (", b"("), keyword.end_byte):
        statement, before = keyword.parent, keyword.prev_sibling
        if statement and statement.type in _CONDITIONALS and before and before.type != "case":
            match_condition(reader, keyword, captures)


def match_condition(reader: Reader, start: Node, captures: Captures) -> None:
    """`if case let .name(a) = subject` and `if let (a, b) = subject` have no node of their own."""
    tokens, part = [], start if start.is_named else start.next_sibling
    while part and part.type != "=":
        tokens.append(part)
        part = part.next_sibling
    if part and (subject := part.next_named_sibling):
        _Matcher(reader, subject).match(tokens, partial(reader.value, subject))


class _Matcher:
    def __init__(self, reader: Reader, subject: Node | None = None) -> None:
        self._reader = reader
        self._after = subject  # which may still use an outer variable of a bound name

    def match(self, tokens: list[Node], value: Later, binds: bool = False, depth: int = 0) -> None:
        reader = self._reader
        if tokens and tokens[0].type == "value_binding_pattern":
            tokens, binds = tokens[1:], True
        tokens = [one for one in tokens if one.type != "?" and not one.is_extra]
        kinds = [one.type for one in tokens]
        if not tokens or depth > _MAX_DEPTH:
            return
        if "as" in kinds:
            value, tokens = partial(reader.type, tokens[-1]), tokens[: kinds.index("as")]
        head = list(takewhile(lambda one: one.type != "(", tokens))
        if len(head) == len(tokens) == 1:
            self._match_one(tokens[0], value, binds, depth)
        elif len(head) < len(tokens):
            self._match_items(head, tokens[len(head) :], value, binds, depth + 1)

    def _match_one(self, node: Node, value: Later, binds: bool, depth: int) -> None:
        reader = self._reader
        if node.type == "simple_identifier" and binds:
            reader.declare(
                reader.text(node).strip("`"), node, value, (self._after or node).end_byte
            )
        elif node.type == "pattern":
            self.match(node.children, value, binds, depth + 1)

    def _match_items(
        self, head: list[Node], tokens: list[Node], value: Later, binds: bool, depth: int
    ) -> None:
        reader, items = self._reader, [one for one in tokens if one.type == "pattern"]
        case = reader.text(head[-1]).strip("`") if head else "some"

        def enum() -> int:
            return reader.type(head[0]) if head[0].type == "user_type" else value()

        def item(position: int) -> int:
            if case == "some":
                return forms.item(reader, position, value()) if len(items) > 1 else value()
            # The subject may know the type arguments, or be only an `Error`.
            payloads = (
                forms.member(reader, one, f"{case}.{position}") for one in (value(), enum())
            )
            return forms.with_fallback(reader, *payloads)

        def target() -> int:
            owner = reader.emit(Op.IMPLIED, case, 0, (enum(),))
            return forms.member(reader, owner, case, Space.CALL)

        if len(head) == 1:  # with no dot it is an expression
            reader.add_site("call", case, head[0], partial(reader.callee, head[0]))
        elif case != "some":
            reader.add_site("reference", case, head[-1], target)
        for position, part in enumerate(items):
            self.match(part.children, partial(item, position), binds, depth)
