"""Leaves only the Ruby of an ERB template, with each line where it was."""

import re

# `<%%` is text, and `<%#` a comment.
_TAG = re.compile(r"<%(?![%#])[=-]*+(.*?)(?:-?%>|\Z)|<%#.*?(?:%>|\Z)|<%%", re.DOTALL)
# A comment ends with its tag. After a string, only a `#` between spaces is sure to start one.
_STRING = r""""(?>(?:[^"\\\n]|\\.)*)"|'(?>(?:[^'\\\n]|\\.)*)'"""
_LAST_COMMENT = re.compile(
    rf"""(?m)^([^'"#\n]*+(?=#(?!\{{))|(?>(?:[^'"#\n]|{_STRING})*)(?<= )(?=# ))[^\n]*+\Z"""
)


def prepare(text: str) -> str:
    pieces, end = list[str](), 0
    for tag in _TAG.finditer(text):
        if tag[1] is not None:
            pieces += (
                "\n" * text.count("\n", end, tag.start()),
                _LAST_COMMENT.sub(r"\1", tag[1]),
                ";",
            )
            end = tag.end()
    return "".join(pieces) + "\n" * text.count("\n", end)
