"""The names in code that a syntax error has cost, so that no answer denies that they are used."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from indexer.extract.indentation import STRING_OR_COMMENT
from indexer.extract.recovery import Recovered, errors

_WORDS = re.compile(
    rb"(?:def|fn|fun|func|function|class)[ ]\w+ | \d\w*"
    rb"| (?P<name>[\w$\x80-\xff]++) |" + STRING_OR_COMMENT,
    re.MULTILINE | re.VERBOSE,
)


def unparsed_names(tree: Recovered, source: bytes) -> Iterator[tuple[int, str, str]]:
    """The first byte of each, "call" or "reference", and the name."""
    spans = [(block.start, block.end) for block in tree.blanked]
    spans += (token.byte_range for token in _loose_tokens(tree.root))
    for span in spans:
        for word in _WORDS.finditer(source, *span):
            if name := word["name"]:
                kind = "call" if source.startswith(b"(", word.end()) else "reference"
                yield word.start(), kind, name.decode(errors="replace")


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
