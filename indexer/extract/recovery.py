"""Keeps a syntax error from costing more than the broken part of a file.

The parser often recovers by itself. When an error swallows what follows it, such as after an
unclosed bracket, the blocks at fault are blanked out and the file is parsed again.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain
from operator import attrgetter
from typing import NamedTuple

from tree_sitter import Node, Parser

from indexer.extract.indentation import Block, Indentation

# The search for faults may parse this many times a file's size, and at the least this many bytes.
EFFORT, MIN_EFFORT = 4, 1_000_000
# An error outside the blocks at fault is the end of misread code, and counts as this many bytes.
STRAY_ERROR = 1000
# Of the blanked blocks, this many of the largest are put back on trial.
MAX_TRIALS = 3
_PARSE_OVERHEAD = 100  # in bytes
_CONFLICT_MARKER = re.compile(rb"^(?:(?:<{7}|>{7}|\|{7})(?: .*)?|={7})$", re.MULTILINE)
_NOT_NEWLINE = re.compile(rb"[^\n]")
_START, _SIZE = attrgetter("start"), attrgetter("size")
_Span = tuple[int, int]


class Recovered(NamedTuple):
    root: Node  # its positions are those of the source
    blanked: Sequence[Block] = ()


def errors(root: Node) -> Iterator[Node]:
    """The outermost broken nodes, in order."""
    waiting = [root] if root.has_error else []
    while waiting:
        node = waiting.pop()
        inside = [] if node.is_error else [child for child in node.children if child.has_error]
        if not inside:
            yield node
        waiting += reversed(inside)


def recovered(parser: Parser, source: bytes, root: Node) -> Recovered:
    """The tree that keeps most of the file. Of a merge conflict, it has both sides."""
    if markers := [found.span() for found in _CONFLICT_MARKER.finditer(source)]:
        source = _blanked(source, markers)
        root = parser.parse(source).root_node
    culprits = _Search(parser, source, root).culprits()
    best = Recovered(root)
    least = _cost(best, culprits)

    def consider(blocks: Sequence[Block]) -> None:
        nonlocal best, least
        if 0 < sum(map(_SIZE, blocks)) < least:
            text = _blanked(source, [(one.start, one.end) for one in blocks])
            found = Recovered(parser.parse(text).root_node, blocks)
            if (cost := _cost(found, culprits)) < least:
                best, least = found, cost

    consider(spilling := [one for one in culprits if _spills(root, one)])
    if spilling != culprits:
        consider(culprits)
    for block in sorted(best.blanked, key=_SIZE, reverse=True)[:MAX_TRIALS]:
        consider([one for one in best.blanked if one != block])
    return best


def broken_rows(parser: Parser, source: bytes, root: Node) -> set[int]:
    """Those of the blocks at fault or, where none is found, of the errors."""
    spans = [(one.start, one.end - 1) for one in _Search(parser, source, root).culprits()]
    breaks = [found.start() for found in re.finditer(b"\n", source)]
    return {
        row
        for start, last in spans or [one.byte_range for one in errors(root)]
        for row in range(bisect_left(breaks, start), bisect_left(breaks, last) + 1)
    }


def _cost(tree: Recovered, culprits: list[Block]) -> int:
    """About how many bytes of the file it loses."""
    cost = sum(map(_SIZE, tree.blanked))
    for error in errors(tree.root):
        start, end = error.byte_range
        before = bisect_right(culprits, start, key=_START)
        is_stray = not before or culprits[before - 1].end < end
        cost += end - start + STRAY_ERROR * is_stray
    return cost


def _spills(root: Node, block: Block) -> bool:
    """Whether the tree has the block run on into the code after it."""
    both = root.descendant_for_byte_range(block.end - 1, block.next_token + 1) or root
    return both.is_error or both.start_byte > block.start


class _Search:
    """Parses each doubtful block with only the headings and closers that stand around it."""

    def __init__(self, parser: Parser, source: bytes, root: Node) -> None:
        self._parser = parser
        self._root = root
        self._indentation = Indentation(source)
        if flat := list(self._indentation.flat_braces()):
            source = _blanked(source, flat)
            self._indentation = Indentation(source)
        self._source = source
        self._errors = list(errors(root))
        self._budget = max(MIN_EFFORT, EFFORT * len(source))

    def culprits(self) -> list[Block]:
        """The innermost broken blocks, in order."""
        return self._inside(b"", self._indentation.whole(), b"")

    def _inside(self, head: bytes, outer: Block, tail: bytes) -> list[Block]:
        """None, if the fault is in the outer block's own lines."""
        source, blocks = self._source, self._indentation.inside(outer)
        cuts = chain.from_iterable((one.line_start, one.end) for one in blocks)
        between = [source[start:end] for start, end in _pairs([outer.line_start, *cuts, outer.end])]
        frame = b"".join([head, *between, tail])
        if not blocks or self._is_broken(frame):
            return []
        found = []
        for block, place in zip(blocks, accumulate(map(len, between)), strict=False):
            if self._budget > 0 and self._is_doubtful(block):
                before, after = frame[: len(head) + place], frame[len(head) + place :]
                if self._is_broken(before + source[block.line_start : block.end] + after):
                    found += self._inside(before, block, after) or [block]
        return found

    def _is_doubtful(self, block: Block) -> bool:
        first = bisect_left(self._errors, block.start, key=attrgetter("end_byte"))
        is_touched = first < len(self._errors) and self._errors[first].start_byte < block.end
        # An unclosed quote further up may have made text of it.
        around = self._root.descendant_for_byte_range(block.start, block.end) or self._root
        return is_touched or "string" in around.type or _spills(self._root, block)

    def _is_broken(self, text: bytes) -> bool:
        self._budget -= len(text) + _PARSE_OVERHEAD
        return self._parser.parse(text).root_node.has_error


def parsed_alone(parser: Parser, source: bytes, spans: list[_Span]) -> Node:
    """A tree of just these parts, each in its place."""
    between = _pairs([0, *chain.from_iterable(spans), len(source)])
    return parser.parse(_blanked(source, between)).root_node


def _pairs(borders: list[int]) -> list[_Span]:
    return list(zip(borders[::2], borders[1::2], strict=True))


def _blanked(source: bytes, spans: list[_Span]) -> bytes:
    copy = bytearray(source)
    for start, end in spans:
        copy[start:end] = _NOT_NEWLINE.sub(b" ", source[start:end])
    return bytes(copy)
