"""The tests that have a title and no name, as in Jest, RSpec, Ginkgo, Kotest and Catch2."""

import re
from typing import NamedTuple

MAX_TITLE = 100
_MAX_LINE = 1000
_GROUPS = "describe|context|suite|feature|shared_examples(?:_for)?|Describe|Context|When|SCENARIO"
_TESTS = "it|test|specify|scenario|It|Specify|TEST_CASE|SECTION"
_START = re.compile(
    rf"""([ \t]*)(?:RSpec\.|test\.|var _ = )?(?:({_GROUPS})|{_TESTS})"""
    r"""(?:\.(?:only|skip|concurrent))?[ (]\s*"""
    r"""(?:(["'`])((?>(?:\\.|(?!\3).)*))\3|([A-Z][\w:]*)(?=,| do\b))"""
)
_CLOSER = re.compile(r"[})]|end\b")


class Titled(NamedTuple):
    title: str
    is_group: bool
    line: int
    end_line: int


def titled_tests(text: str) -> list[Titled]:
    """A block ends where the indentation does."""
    found: list[Titled] = []
    still_open: list[tuple[int, int]] = []  # the indentation, and the place in `found`
    for number, line in enumerate(text.split("\n"), 1):
        if not (code := line.strip()):
            continue
        indent = len(line) - len(line.lstrip())
        is_opener = code == "{"
        while still_open and indent <= still_open[-1][0] and not is_opener:
            outer, place = still_open.pop()
            if outer == indent and _CLOSER.match(code):
                found[place] = found[place]._replace(end_line=number)
        for _, place in still_open:
            found[place] = found[place]._replace(end_line=number)
        start = _START.match(line[:_MAX_LINE])
        if start and (title := start[4] or (start[2] and start[5])):
            still_open.append((indent, len(found)))
            found.append(Titled(title[:MAX_TITLE], bool(start[2]), number, number))
    return found
