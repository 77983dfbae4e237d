"""The names in code that a syntax error has cost, each a possible use of its namesakes."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from indexer.extract.indentation import STRING_OR_COMMENT
from indexer.extract.recovery import Recovered, errors

_DEFINED = rb"(?:def|fn|fun|func|function|class)[ ]\w+ | \d\w* |"
_NAME = rb"(?P<name>[\w$\x80-\xff]++)"
_PATTERNS = {
    # A string may hold a call, and `//` may be a division, so only comment lines are left out.
    "call": _DEFINED + rb"^[ \t]*+(?://|/?\*[* ]|\#).* |" + _NAME + rb"(?=\() | \w+",
    "reference": _DEFINED + _NAME + rb"(?!\() | \w+ |" + STRING_OR_COMMENT,
}


def unparsed_names(tree: Recovered, source: bytes) -> Iterator[tuple[int, str, str]]:
    """The first byte of each, "call" or "reference", and the name."""
    for kind, pattern in _PATTERNS.items():
        words = re.compile(pattern, re.MULTILINE | re.VERBOSE).finditer
        for block in tree.blanked:
            for word in words(source, block.start, block.end):
                if name := word["name"]:
                    yield word.start(), kind, name.decode(errors="replace")
    for token in _loose_tokens(tree.root):
        start, end = token.byte_range
        kind = "call" if source.startswith(b"(", end) else "reference"
        yield start, kind, source[start:end].decode(errors="replace")


def _loose_tokens(root: Node) -> Iterator[Node]:
    """Whole nodes inside an error are read like any others."""
    waiting = [root]
    while waiting:
        for error in errors(waiting.pop()):
            for child in error.children:
                if child.child_count and child.has_error:
                    waiting.append(child)
                elif child.child_count == 0 and child.type.endswith(("identifier", "name")):
                    yield child
