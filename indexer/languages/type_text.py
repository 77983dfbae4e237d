"""The brackets of a type that is written in a comment."""

import re
from collections.abc import Iterator

_MARKS = re.compile(r"=>|[<({\[\])}>|&,;]|\s+")
_OPENING, _CLOSING = frozenset("<({["), frozenset(">)}]")


def split(text: str, separators: str) -> list[str]:
    cuts = [mark.start() for mark in outside_brackets(text) if mark[0] in separators]
    pieces = zip([-1, *cuts], [*cuts, len(text)], strict=True)
    return [text[start + 1 : end].strip() for start, end in pieces]


def outside_brackets(text: str) -> Iterator[re.Match[str]]:
    """The separators, arrows and spaces that no bracket holds."""
    depth = 0
    for mark in _MARKS.finditer(text):
        if mark[0] in _OPENING:
            depth += 1
        elif mark[0] in _CLOSING:
            depth -= 1
        elif not depth:
            yield mark
