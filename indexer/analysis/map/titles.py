"""The tests that have a title and no name, as in Jest, RSpec, Ginkgo, Kotest and Catch2."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from tree_sitter import Node

from indexer.analysis.change.version import Version
from indexer.analysis.map.records import OutlinedSymbol
from indexer.kinds import TYPE_KINDS

MAX_TITLE = 100
_MAX_HEAD = 1000
_GROUPS = "describe|context|suite|feature|shared_examples(?:_for)?|Describe|Context|When|SCENARIO"
_TESTS = "it|test|specify|scenario|It|Specify|TEST_CASE"
_HEAD = re.compile(
    rf"""\s*(?:RSpec\.|test\.|var _ = )?(?:(?P<group>{_GROUPS})|{_TESTS})"""
    r"""(?:\.(?:only|skip|concurrent))?(?:\.each\(.*?\))?[ (]\s*"""
    r"""(?:(?P<quote>["'`])(?P<title>(?>(?:\\.|(?!(?P=quote)).)*))(?P=quote)"""
    r"""|(?P<subject>[A-Z][\w:]*)(?=,| do\b))"""
)
_CALLS = ("call", "call_expression", "function_call_expression", "function_definition")


class _Titled(NamedTuple):
    title: str
    is_group: bool
    line: int
    end_line: int


def with_titled_tests(path: str, text: str, symbols: list[OutlinedSymbol]) -> list[OutlinedSymbol]:
    """What a single test defines is left out, like the functions inside a function."""
    tests = _titled_tests(path, text)
    taken = {one.line for one in tests} | _depths(one for one in tests if not one.is_group).keys()
    kept = [one for one in symbols if one.line not in taken]
    groups = _depths(one for one in tests if one.is_group)
    types = _depths(one for one in kept if one.kind in TYPE_KINDS)
    rows = [replace(one, depth=one.depth + groups[one.line]) for one in kept]
    for title, is_group, line, end_line in tests:
        kind, depth = "group" if is_group else "test", groups[line] + types[line]
        rows.append(OutlinedSymbol(f"{path}:{line}", title, kind, line, end_line, depth, "", ""))
    return rows


def _depths(blocks: Iterable[_Titled | OutlinedSymbol]) -> Counter[int]:
    """By line: how many of them it lies inside."""
    return Counter(line for one in blocks for line in range(one.line + 1, one.end_line + 1))


def _titled_tests(path: str, text: str) -> list[_Titled]:
    """The title is read from the text, since C's macros lose their arguments before the parse."""
    version, found = Version(path, text), dict[int, _Titled]()
    for call in _calls(version.root):
        row = call.start_point[0]
        head = _HEAD.match(" ".join(one[:_MAX_HEAD] for one in version.lines[row : row + 2]))
        if head and (title := head["title"] or (head["group"] and head["subject"])):
            titled = _Titled(title[:MAX_TITLE], bool(head["group"]), row + 1, call.end_point[0] + 1)
            found.setdefault(row, titled)
    return list(found.values())


def _calls(root: Node) -> Iterator[Node]:
    """In the order of the text, the outer ones first."""
    waiting = [root]
    while waiting:
        node = waiting.pop()
        if node.type in _CALLS:
            yield node
        waiting += reversed(node.named_children)
