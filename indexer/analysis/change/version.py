"""One version of one file: its text, its facts and its tokens."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from operator import attrgetter

from msgspec import Struct
from tree_sitter import Node

from indexer.extract.file import Extracted, extract, local_spans
from indexer.extract.parsing import Parsed, parsed
from indexer.languages import registry
from indexer.model import Outline

WORD = re.compile(r"[\w$]+")
_WORD_OR_SIGN = re.compile(r"[\w$]+|\S")
MEMBER_MARKS = frozenset({".", "?.", "->", "::", "&."})
_MARK = "|".join(map(re.escape, sorted(MEMBER_MARKS)))
# Blanks and comments, up to a length that keeps the search linear.
_GAP = r"(?>(?:[\s\\]++|(?://|#).{,500}|/\*(?s:.{,500}?)\*/){,12})"
_QUALIFIED = re.compile(rf"(?<![\w$])([\w$]++)(?={_GAP}(?:{_MARK}){_GAP}([\w$]+))")
_IMPORT_WORDS = ("import", "include", "use_declaration", "using_directive")
# A Python docstring is a string that stands as a statement.
_STATEMENT_HOLDERS = ("block", "module")


def name_pattern(name: str) -> str:
    """Matches a name, which may have signs in it, where it is not part of a longer word."""
    # A pattern that starts with its literal is far faster than one that looks behind first.
    literal = re.escape(name)
    before = rf"(?<![\w$]{literal})" if WORD.match(name) else ""
    return literal + before + (r"(?![\w$])" if WORD.match(name[-1:]) else "")


def whole_name(name: str) -> re.Pattern[str]:
    return re.compile(name_pattern(name))


def module_name(path: str) -> str:
    return path.removesuffix("/__init__.py").rpartition("/")[2].partition(".")[0]


class Token(Struct, frozen=True, gc=False):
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
        # In a PHP class, `use` takes a trait.
        is_trait = (
            node and node.type == "use_declaration" and not node.child_by_field_name("argument")
        )
        return node is not None and not is_trait


class Version:
    """All but `path`, `text`, `lines` and `language` is only for files that have a language."""

    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.text = text
        name = registry.language_of(path, text)
        self.language = registry.load(name).for_text(text) if name else None

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def facts(self) -> Extracted:
        assert self.language
        return extract(self.path, self.text, self.language)

    @cached_property
    def local_spans(self) -> dict[str, list[range]]:
        assert self.language
        return local_spans(self.path, self.text, self.language)

    @cached_property
    def _parsed(self) -> Parsed:
        assert self.language
        return parsed(self.text, self.language, expand=False)

    @cached_property
    def parsed_lines(self) -> list[str]:
        """The lines as `root` has them."""
        return self._parsed.source.decode().split("\n")

    @property
    def root(self) -> Node:
        return self._parsed.root

    @cached_property
    def qualifiers(self) -> dict[str, set[str]]:
        """For a word, each `a` of an `a.word` in the text. It costs far less than the tokens."""
        assert self.language
        prepare = self.language.syntax.prepare
        text = prepare(self.text) if prepare else self.text
        found: dict[str, set[str]] = defaultdict(set)
        for qualifier, word in set(_QUALIFIED.findall(text)):
            found[word].add(qualifier)
        return found

    @cached_property
    def _rewritten(self) -> dict[int, list[str]]:
        """The words and signs of each line that was rewritten for the parser, like a `#define`."""
        pairs = enumerate(zip(self.lines, self.parsed_lines, strict=False), 1)
        found = {line: _WORD_OR_SIGN.findall(own) for line, (own, parsed) in pairs if own != parsed}
        return {line: words for line, words in found.items() if words}

    @cached_property
    def tokens(self) -> list[Token]:
        """The code, without comments and docstrings."""
        source = self._parsed.source
        return [
            Token(
                node.start_point[0] + 1,
                source[node.start_byte : node.end_byte].decode(errors="replace"),
                node,
            )
            for node in _leaves(self.root)
        ]

    @cached_property
    def token_numbers(self) -> dict[str, list[int]]:
        """By text: the places in `tokens`."""
        found: dict[str, list[int]] = {}
        for number, token in enumerate(self.tokens):
            found.setdefault(token.text, []).append(number)
        return found

    def tokens_between(self, first: int, last: int) -> list[Token]:
        tokens, line = self.tokens, attrgetter("line")
        return tokens[bisect_left(tokens, first, key=line) : bisect_right(tokens, last, key=line)]

    @cached_property
    def code(self) -> dict[int, str]:
        """By line: its code, the same however it is spaced or commented."""
        found: dict[int, list[str]] = {}
        for token in self.tokens:
            if token.line not in found:
                found[token.line] = [" " * token.node.start_point[1]]
            found[token.line].append(token.text)
        return {line: " ".join(texts) for line, texts in sorted((found | self._rewritten).items())}

    @cached_property
    def owners(self) -> dict[int, Outline]:
        """By line: the innermost symbol."""
        outer_first = sorted(
            self.facts.outlines, key=lambda one: (one.kind != "file", one.start_line - one.end_line)
        )
        return {
            line: one for one in outer_first for line in range(one.start_line, one.end_line + 1)
        }

    def modifiers(self, slot: int) -> str:
        """What stands before a symbol's name, from its first annotation on."""
        for one in self.facts.outlines[1:]:
            if one.slot == slot:
                *above, own = self.lines[one.start_line - 1 : one.line]
                return " ".join([*above, whole_name(one.name).split(own)[0]])
        return ""

    @property
    def namespaces(self) -> set[str]:
        return {one.namespace for one in self.facts.interface.definitions}


def _leaves(root: Node) -> Iterator[Node]:
    waiting = [root]
    while waiting:
        node = waiting.pop()
        kind, children = node.type, node.children
        is_prose = "comment" in kind and not (node.text or b"").startswith(b"//go:")
        if is_prose or node.start_byte == node.end_byte:
            continue
        if kind in _STATEMENT_HOLDERS:
            children = [child for child in children if child.type != "string"]
        elif not children or ("string" in kind and _has_own_text(node)):
            yield node
            continue
        waiting += reversed(children)


def _has_own_text(node: Node) -> bool:
    """Whether a string holds text that none of its children covers, as around an escape."""
    sizes = (child.end_byte - child.start_byte for child in node.children)
    return sum(sizes) < node.end_byte - node.start_byte
