"""Keeps a syntax error from costing more than the broken part of a file.

The parser usually recovers by itself. When an error swallows what follows it, such as after an
unclosed bracket, the block at fault is blanked out and the file is parsed again.
"""

import re
from collections.abc import Iterator
from itertools import chain, pairwise

from tree_sitter import Node, Parser

# An error of fewer bytes has stayed where it is.
MIN_DAMAGE = 40
# The extra parsing that one file may cost, in multiples of its size, and at the least in bytes.
EFFORT, MIN_EFFORT = 4, 1_000_000
_NOT_NEWLINE = re.compile(rb"[^\n]")
_LINE_START = re.compile(
    rb"^([ \t]*)(?!else\b|elif\b|except\b|finally\b|end\b)[A-Za-z_@]", re.MULTILINE
)
_Span = tuple[int, int]


def errors(root: Node) -> Iterator[Node]:
    """The outermost broken nodes, in order."""
    waiting = [root] if root.has_error else []
    while waiting:
        node = waiting.pop()
        inside = [] if node.is_error else [child for child in node.children if child.has_error]
        if not inside:
            yield node
        waiting += reversed(inside)


def _damage(root: Node) -> int:
    return sum(node.end_byte - node.start_byte for node in errors(root) if node.is_error)


def _blocks(source: bytes, start: int, end: int, deeper_than: int) -> list[_Span]:
    """The span cut at its least indented lines. A decorator stays with what follows it."""
    lines = [m for m in _LINE_START.finditer(source, start, end) if len(m[1]) > deeper_than]
    indent = min((len(line[1]) for line in lines), default=0)
    lines = [line for line in lines if len(line[1]) == indent]
    cuts = [line.start() for before, line in pairwise(lines) if not before[0].endswith(b"@")]
    return list(pairwise([lines[0].start(), *cuts, end])) if lines else []


def _blanked(source: bytes, spans: list[_Span]) -> bytes:
    copy = bytearray(source)
    for start, end in spans:
        copy[start:end] = _NOT_NEWLINE.sub(b" ", source[start:end])
    return bytes(copy)


class _Search:
    def __init__(self, parser: Parser, source: bytes) -> None:
        self._parser = parser
        self._budget = max(MIN_EFFORT, EFFORT * len(source))

    def is_broken(self, text: bytes) -> bool:
        self._budget -= len(text)
        return self._budget < 0 or self._parser.parse(text).root_node.has_error

    def fault(self, block: bytes) -> _Span:
        """The smallest inner block without which this one parses; else all of it."""
        found, indent = (0, len(block)), 0
        while inner := _blocks(block, *found, indent):
            culprit = next((s for s in inner if not self.is_broken(_blanked(block, [s]))), None)
            if culprit is None:
                break
            found = culprit
            indent = len(line[1]) if (line := _LINE_START.match(block, found[0])) else indent + 1
        return found


def recovered(parser: Parser, source: bytes, root: Node) -> Node:
    """The tree that keeps most of the file. Positions are the same in either."""
    damage = _damage(root)
    if damage < MIN_DAMAGE:
        return root
    broken = [(node.start_byte, node.end_byte) for node in errors(root)]
    search, spans = _Search(parser, source), []
    for start, end in _blocks(source, 0, len(source), -1):
        is_touched = any(first < end and start < last for first, last in broken)
        if is_touched and search.is_broken(source[start:end]):
            first, last = search.fault(source[start:end])
            spans.append((start + first, start + last))
    lost = sum(end - start for start, end in spans)
    if not spans or lost >= damage:
        return root
    again = parser.parse(_blanked(source, spans)).root_node
    return again if lost + _damage(again) < damage else root


def parsed_alone(parser: Parser, source: bytes, spans: list[_Span]) -> Node:
    """A tree of just these parts, each in its place."""
    borders = [0, *chain.from_iterable(spans), len(source)]
    between = list(zip(borders[::2], borders[1::2], strict=True))
    return parser.parse(_blanked(source, between)).root_node
