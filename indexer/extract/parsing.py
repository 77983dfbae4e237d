"""Text to a syntax tree, through the rewrites that its grammar needs."""

from functools import cache
from typing import NamedTuple

from tree_sitter import Node

from indexer.extract.grammar import grammar_of
from indexer.extract.recovery import broken_rows
from indexer.languages.base import Language
from indexer.languages.newer_syntax import in_older_syntax


class Parsed(NamedTuple):
    source: bytes  # as rewritten, with every line in its place
    root: Node


def parsed(text: str, language: Language, *, expand: bool = True) -> Parsed:
    """Without `expand`, macro calls and type comments stay as they are written."""
    parser, syntax = grammar_of(language).parser, language.syntax

    def parse(rewritten: str) -> Parsed:
        source = rewritten.encode(errors="replace")
        if expand and syntax.expand:
            source = syntax.expand(source, lambda piece: parser.parse(piece).root_node)
        return Parsed(source, parser.parse(source).root_node)

    prepared = syntax.prepare(text) if syntax.prepare else text
    first = parse(prepared)
    if not first.root.has_error:
        return first
    older = in_older_syntax(prepared, language.name, cache(lambda: broken_rows(parser, *first)))
    return first if older == prepared else parse(older)
