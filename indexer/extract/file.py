"""Extraction from start to end: text in, facts out."""

import re
import sys
from bisect import bisect_left
from functools import cache
from typing import NamedTuple

from tree_sitter import Node

from indexer.extract import interface
from indexer.extract.bindings import BindingReader
from indexer.extract.grammar import Grammar, Match, grammar_of, prelude_text
from indexer.extract.outline import name_definitions, outlines
from indexer.extract.parsing import parsed
from indexer.extract.recovery import errors, parsed_alone, recovered
from indexer.extract.sites import SiteReader
from indexer.extract.unparsed import unparsed_names
from indexer.facts import Body, Interface
from indexer.languages import registry
from indexer.languages.base import Language
from indexer.model import Outline

# Queries take time in the square of a tree's depth. A flat list like `a | b | c` nests too.
MAX_NESTING = 8000
_RECURSION_LIMIT = 20_000


class TooNestedError(Exception):
    pass


class Extracted(NamedTuple):
    interface: Interface
    body: Body
    outlines: list[Outline]
    error_line: int  # of the first syntax error, or 0


def allow_recursion() -> None:
    """Nested syntax and chains of inference both recurse, within limits of their own."""
    sys.setrecursionlimit(max(sys.getrecursionlimit(), _RECURSION_LIMIT))


class _Bound(NamedTuple):
    reader: BindingReader
    matches: dict[str, list[Match]]
    references: list[Node]
    unparsed: list[tuple[int, str, str]]
    error_line: int


def _bound(path: str, text: str, language: Language) -> _Bound:
    """The file with its scopes, and every name bound in them."""
    allow_recursion()
    language = language.for_text(text)
    grammar = grammar_of(language)
    source, root = parsed(text, language)
    if _is_too_deep(root):
        raise TooNestedError(f"over {MAX_NESTING} levels")
    error_line, unparsed = 0, []
    if root.has_error:
        error_line = next(errors(root)).start_point[0] + 1
        tree = recovered(grammar.parser, source, root)
        root, unparsed = tree.root, list(unparsed_names(tree, source))
    matches, references = grammar.matches(root)
    if error_line and (standalone := language.syntax.standalone):
        _add_lost(matches, grammar, source, standalone)

    reader = BindingReader(registry.usual_spelling(path), source, language, root)
    reader.read_definitions(matches["definition"], matches["scope"])
    if regions := language.syntax.regions:
        reader.mark_regions(regions(text))
    reader.attach(matches)
    reader.read_bindings(matches)
    return _Bound(reader, matches, references, unparsed, error_line)


def extract(path: str, text: str, language: Language) -> Extracted:
    reader, matches, references, unparsed, error_line = _bound(path, text, language)
    interface.settle_visibility(reader)
    name_definitions(reader)
    symbols = outlines(reader)
    # The source that was parsed may have a line more than the file.
    symbols[0] = symbols[0]._replace(end_line=text.count("\n", 0, -1) + 1)
    wildcards = interface.complete(reader)
    interface.add_expectations(reader)
    definitions = [draft.definition for draft in reader.drafts]
    offered = Interface(
        definitions, reader.pool[:], wildcards, reader.wildcard_names, reader.package
    )
    body = SiteReader(reader).read(matches, references, unparsed)
    # Pending readings refer back to the reader. With that cycle cut, the tree is freed at once.
    vars(reader).clear()
    return Extracted(offered, body, symbols, error_line)


def local_spans(path: str, text: str, language: Language) -> dict[str, list[range]]:
    """By name, the lines of each function or block that has such a variable or parameter."""
    reader, spans = _bound(path, text, language).reader, dict[str, list[range]]()
    breaks = [found.start() for found in re.finditer(b"\n", reader.source)]
    for scope in reader.scopes.all:
        lines = range(bisect_left(breaks, scope.start) + 1, bisect_left(breaks, scope.end) + 2)
        bound = (name for name, each in scope.names.items() if not all(o.narrows for o in each))
        for name in (*scope.type_variables, *(() if scope.is_container else bound)):
            spans.setdefault(name, []).append(lines)
    return spans


def _add_lost(
    matches: dict[str, list[Match]], grammar: Grammar, source: bytes, standalone: re.Pattern[bytes]
) -> None:
    """Read the standalone definitions that a syntax error has swallowed."""
    read = {node.start_byte for _, node, _ in matches["definition"]}
    found = (one.span(1) for one in standalone.finditer(source) if one[1])
    if lost := [span for span in found if span[0] not in read]:
        for group, more in grammar.matches(parsed_alone(grammar.parser, source, lost))[0].items():
            matches[group] += more


@cache
def prelude(name: str) -> Interface:
    return extract("", prelude_text(name), registry.load(name)).interface


def _is_too_deep(root: Node) -> bool:
    """Visits only the few nodes that have enough descendants to reach the limit."""
    layer = [root]
    for room in range(MAX_NESTING, 0, -1):
        layer = [child for node in layer if node.descendant_count > room for child in node.children]
        if not layer:
            return False
    return True
