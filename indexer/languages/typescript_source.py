"""Rewrites the TypeScript that its grammar misreads. Every line stays where it was."""

import re

_TYPE_PARAMETERS = re.compile(r"\n[ \t]*+<(?:(?:const )?[A-Z][^\n]*>\(|[ \t\r]*+\n)")
_ENDS_A_TYPE = re.compile(r"[\w\])}]$|(?<!=)>$")
_LINE_COMMENT = re.compile(r"(?<!\S)//.*")
# How far to look back, which keeps the pass linear.
_NEARBY = 4000


def prepare(text: str) -> str:
    return _with_ended_members(text.replace("export type * ", "export * "))


def _with_ended_members(text: str) -> str:
    """Ends the member before a generic call signature, whose `<` would go on with its type."""
    pieces, done = [], 0
    for match in _TYPE_PARAMETERS.finditer(text):
        start = max(done, match.start() - _NEARBY)
        before = text[start : match.start()].rstrip()
        while comment := _last_comment(before):
            before = before[: -len(comment)].rstrip()
        if _ENDS_A_TYPE.search(before[-2:]):
            pieces.append(text[done : start + len(before)])
            done = start + len(before)
    return ";".join([*pieces, text[done:]])


def _last_comment(text: str) -> str:
    if text.endswith("*/") and "/*" in text:
        return text[text.rindex("/*") :]
    found = _LINE_COMMENT.search(text, text.rfind("\n") + 1)
    return found[0] if found else ""
