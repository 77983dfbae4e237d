"""Grammars and compiled queries. The only place that loads either."""

from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import cast

from tree_sitter import Node, Parser, Query, QueryCursor
from tree_sitter_language_pack import SupportedLanguage, get_language

from indexer.languages.base import Language
from indexer.languages.reader import Captures

_PACKAGE = Path(__file__).parent.parent
# Inside the package in a wheel, beside it in a checkout.
QUERIES = next(
    path for path in (_PACKAGE / "queries", _PACKAGE.parent / "queries") if path.is_dir()
)

# Each pattern has one capture whose first word is one of these; its other captures are details.
_LEADING = frozenset(
    [
        "definition",
        "scope",
        "parameter",
        "type_parameter",
        "base",
        "return",
        "yield",
        "flag",
        "package",
        "bind",
        "assign",
        "outer",
        "narrow",
        "import",
        "call",
        "construct",
        "decorator",
        "tag",
        "reference",
        "hook",
    ]
)

# (the leading capture's second word, its node, all captures of the match)
Match = tuple[str, Node, Captures]


class Grammar:
    def __init__(self, name: str, queries: tuple[str, ...]) -> None:
        language = get_language(cast("SupportedLanguage", name))
        self.parser = Parser(language)
        source = "\n".join((QUERIES / f"{query}.scm").read_text("utf-8") for query in queries)
        self._query = Query(language, source)
        self._leading: list[tuple[str, str, str] | None] = [None] * self._query.pattern_count

    def matches(self, root: Node) -> tuple[dict[str, list[Match]], list[Node]]:
        """The query's matches, grouped by the first word of their leading capture.

        Plain references are half of all, and come apart as bare nodes.
        """
        groups, references = defaultdict(list), []
        known = self._leading
        for pattern, captures in QueryCursor(self._query).matches(root):
            if "reference" in captures:
                references += captures["reference"]
            elif leading := known[pattern] or self._learn(pattern, captures):
                capture, group, variant = leading
                groups[group].append((variant, captures[capture][0], captures))
        return groups, references

    def _learn(self, pattern: int, captures: Captures) -> tuple[str, str, str] | None:
        for capture in captures:
            group, _, variant = capture.partition(".")
            if group in _LEADING:
                self._leading[pattern] = capture, group, variant
        return self._leading[pattern]


_load = cache(Grammar)


def grammar_of(language: Language) -> Grammar:
    return _load(language.grammar, language.queries)


def prelude_text(name: str) -> str:
    return (QUERIES / "preludes" / f"{name}.txt").read_text("utf-8")
