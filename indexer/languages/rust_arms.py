"""Rewrites the macros whose arguments hold patterns into the Rust that binds the same names."""

from collections.abc import Iterator

from tree_sitter import Node

# The bytes from a start to an end, and what takes their place.
_Change = tuple[int, int, bytes]


def with_patterns(name: bytes, tokens: Node, source: bytes) -> bytes | None:
    """An expression for what the brackets of `matches!` or `select!` hold."""
    inside = [one for one in tokens.children[1:-1] if not one.is_extra]
    if name.endswith(b"matches!"):
        before, changes, after = b"match(", list(_of_matches(inside)), b"=>0}"
    elif name.endswith((b"select!", b"select_biased!")):
        before, changes, after = b"{", list(_of_select(inside)), b"}"
    else:
        return None
    pieces, done = [before], tokens.start_byte + 1
    for start, end, text in changes:
        pieces += source[done:start], text
        done = end
    return b"".join((*pieces, source[done : tokens.end_byte - 1], after)) if changes else None


def _of_matches(tokens: list[Node]) -> Iterator[_Change]:
    commas = [one for one in tokens if one.type == ","]
    if commas:
        yield *commas[0].byte_range, b"){"
        if tokens[-1] in commas[1:]:
            yield *tokens[-1].byte_range, b""


def _of_select(tokens: list[Node]) -> Iterator[_Change]:
    """`pattern = future => body,` becomes `if let pattern = (future).await { body };`."""
    if [one.text for one in tokens[:2]] == [b"biased", b";"]:
        yield from ((*one.byte_range, b"") for one in tokens[:2])
        tokens = tokens[2:]
    while arrow := _first(tokens, "=>"):
        head, rest = tokens[:arrow], tokens[arrow + 1 :]
        if not rest:
            return
        yield from _of_head(head, tokens[arrow])
        is_block = rest[0].type == "token_tree" and rest[0].children[0].type == "{"
        end = 1 if is_block else _first(rest, ",") or len(rest)
        yield rest[end - 1].end_byte, rest[end - 1].end_byte, b"};"
        tokens = rest[end:]
        if tokens and tokens[0].type == ",":
            yield *tokens.pop(0).byte_range, b""


def _of_head(head: list[Node], arrow: Node) -> Iterator[_Change]:
    equals, comma = _first(head, "="), _first(head, ",")
    if not equals and head[0].text not in (b"else", b"default", b"complete"):
        return  # another library's macro, whose arms then do not parse
    if not equals:
        yield from ((*one.byte_range, b"") for one in head if one.type != "token_tree")
        yield *arrow.byte_range, b";{"
        return
    yield head[0].start_byte, head[0].start_byte, b"if let "
    yield *head[equals].byte_range, b"=("
    if comma > equals and (guard := head[comma + 1 : comma + 2]):
        yield *head[comma].byte_range, b").await"
        yield *guard[0].byte_range, b"&&("
    yield *arrow.byte_range, b"){" if comma > equals else b").await{"


def _first(tokens: list[Node], kind: str) -> int:
    """0 if there is none, as no such token comes first."""
    return next((at for at, one in enumerate(tokens) if one.type == kind), 0)
