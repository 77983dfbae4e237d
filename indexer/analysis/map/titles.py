"""The tests that have a title and no name, as in Jest, RSpec, Ginkgo, Kotest and Catch2."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from indexer.analysis.change.version import Version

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


class Titled(NamedTuple):
    title: str
    is_group: bool
    line: int
    end_line: int


def titled_tests(path: str, text: str) -> list[Titled]:
    """The title is read from the text, since C's macros lose their arguments before the parse."""
    version, found = Version(path, text), dict[int, Titled]()
    for call in _calls(version.root):
        row = call.start_point[0]
        head = _HEAD.match(" ".join(one[:_MAX_HEAD] for one in version.lines[row : row + 2]))
        if head and (title := head["title"] or (head["group"] and head["subject"])):
            titled = Titled(title[:MAX_TITLE], bool(head["group"]), row + 1, call.end_point[0] + 1)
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
