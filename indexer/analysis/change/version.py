"""One version of one file: its text, its facts and its tokens."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

from tree_sitter import Node

from indexer.extract.file import Extracted, extract
from indexer.extract.grammar import grammar_of
from indexer.languages import registry
from indexer.model import Outline

WORD = re.compile(r"[\w$]+")
_WORD_OR_SIGN = re.compile(r"[\w$]+|\S")
MEMBER_MARKS = frozenset({".", "?.", "->", "::", "&."})
_IMPORT_WORDS = ("import", "include", "use_declaration", "using_directive")
# A Python docstring is a string that stands as a statement.
_STATEMENT_HOLDERS = ("block", "module")


class Token(NamedTuple):
    line: int
    text: str
    node: Node

    @property
    def is_name(self) -> bool:
        return self.node.type.endswith(("identifier", "name", "constant"))

    @property
    def is_in_import(self) -> bool:
        node: Node | None = self.node
        while node and not any(word in node.type for word in _IMPORT_WORDS):
            node = node.parent
        return node is not None


class Version:
    """All but `path`, `text`, `lines` and `language` is only for files that have a language."""

    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.text = text
        name = registry.language_of(path, text)
        self.language = registry.load(name) if name else None

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def facts(self) -> Extracted:
        assert self.language
        return extract(self.path, self.text, self.language)

    @cached_property
    def _prepared(self) -> str:
        assert self.language
        prepare = self.language.syntax.prepare
        return prepare(self.text) if prepare else self.text

    @cached_property
    def root(self) -> Node:
        assert self.language
        parser = grammar_of(self.language).parser
        return parser.parse(self._prepared.encode(errors="replace")).root_node

    @cached_property
    def _rewritten(self) -> dict[int, list[str]]:
        """The words and signs of each line that was rewritten for the parser, like a `#define`."""
        pairs = enumerate(zip(self.lines, self._prepared.split("\n"), strict=False), 1)
        found = {line: _WORD_OR_SIGN.findall(own) for line, (own, parsed) in pairs if own != parsed}
        return {line: words for line, words in found.items() if words}

    @cached_property
    def tokens(self) -> list[Token]:
        """The code, without comments and docstrings."""
        return [
            Token(node.start_point[0] + 1, (node.text or b"").decode(errors="replace"), node)
            for node in _leaves(self.root)
        ]

    def tokens_between(self, first: int, last: int) -> list[Token]:
        tokens, line = self.tokens, attrgetter("line")
        return tokens[bisect_left(tokens, first, key=line) : bisect_right(tokens, last, key=line)]

    @cached_property
    def code(self) -> dict[int, str]:
        """By line: its code, the same however it is spaced or commented."""
        found: dict[int, list[str]] = {}
        for line, text, node in self.tokens:
            found.setdefault(line, [" " * node.start_point[1]]).append(text)
        return {line: " ".join(texts) for line, texts in sorted((found | self._rewritten).items())}

    @cached_property
    def owners(self) -> dict[int, Outline]:
        """By line: the innermost symbol."""
        outer_first = sorted(
            self.facts.outlines, key=lambda one: (one.kind != "file", one.start_line - one.end_line)
        )
        return {
            line: one for one in outer_first for line in range(self._start(one), one.end_line + 1)
        }

    def _start(self, outline: Outline) -> int:
        """Rust's grammar leaves an item's attributes outside it."""
        line = outline.start_line
        while line > 1 and self.lines[line - 2].lstrip().startswith("#["):
            line -= 1
        return line

    @property
    def namespaces(self) -> set[str]:
        return {one.namespace for one in self.facts.interface.definitions}


def _leaves(root: Node) -> Iterator[Node]:
    waiting = [root]
    while waiting:
        node = waiting.pop()
        children = node.children
        is_prose = "comment" in node.type and not (node.text or b"").startswith(b"//go:")
        if is_prose or node.start_byte == node.end_byte:
            continue
        if node.type in _STATEMENT_HOLDERS:
            children = [child for child in children if child.type != "string"]
        elif not children or _has_own_text(node):
            yield node
            continue
        waiting += reversed(children)


def _has_own_text(node: Node) -> bool:
    """Whether a string holds text that none of its children covers, as around an escape."""
    sizes = (child.end_byte - child.start_byte for child in node.children)
    return "string" in node.type and sum(sizes) < node.end_byte - node.start_byte
