"""C#'s `#if`: lets the grammar read more than the first branch, and knows the frameworks' names."""

import re
from dataclasses import dataclass

from indexer.languages.c_conditions import UNDEFINED, Macro
from indexer.languages.c_tokens import COMMENT, LITERAL

_DIRECTIVE = re.compile(r"(\n[ \t]*+#[ \t]*+(?:if|elif|else|endif)\b[^\n]*+)")
_NOT_CODE = re.compile(rf'{COMMENT}|@"[^"]*+"|{LITERAL}|\n[ \t]*+#[^\n]*+')
# What a statement, a member, an attribute or an element of a list ends with.
_ENDINGS = (";", "}", "]", ",")
_CONTINUATION = re.compile(r"\s*+(?:else|catch|finally)\b")
_OPENINGS = ("", "{", ":")
# The usual build is for a current .NET.
_CURRENT = re.compile(r"true|NET|NETCOREAPP|(?:NET\d+_\d|NETCOREAPP\d_\d)_OR_GREATER")
_OLDER = re.compile(
    r"false|NET[1-4]\d+(?:_OR_GREATER)?|NET(?:FRAMEWORK|STANDARD|FX)\w*|(?:PORTABLE|SILVERLIGHT)\w*"
)


def predefined(name: str) -> Macro | None:
    if _CURRENT.fullmatch(name):
        return Macro(1, 1)
    return UNDEFINED if _OLDER.fullmatch(name) else None


@dataclass
class _Branch:
    opening: int  # where its directive is among the pieces
    depth: int  # of the brackets at its start
    last_code: int  # the last piece before it that has any
    may_join: bool  # whether all the branches before it stand by themselves


def prepare(text: str) -> str:
    """Drops each `#else` or `#elif` whose branch can stand beside those before it."""
    pieces = _DIRECTIVE.split("\n" + text)
    branches: list[_Branch] = []
    depth, last_code, ending = 0, 0, ""
    for at in range(1, len(pieces), 2):
        if code := _NOT_CODE.sub("", pieces[at - 1]).strip():
            depth += sum(map(code.count, "({")) - sum(map(code.count, ")}"))
            last_code, ending = at, code[-1]
        keyword = pieces[at].lstrip("\n\t #")
        if keyword.startswith("if"):
            branches.append(_Branch(0, depth, last_code, ending in _ENDINGS + _OPENINGS))
        elif branches:
            ended = branches.pop()
            is_whole = depth == ended.depth and (last_code == ended.last_code or ending in _ENDINGS)
            may_join = ended.may_join and is_whole and not _continues(pieces, ended.opening)
            if may_join and ended.opening:
                pieces[ended.opening] = "\n"
            elif ended.opening:
                depth = ended.depth  # the grammar skips it
            if not keyword.startswith("endif"):
                branches.append(_Branch(at, depth, last_code, may_join))
    return "".join(pieces)[1:]


def _continues(pieces: list[str], opening: int) -> bool:
    """Whether an `#else` branch goes on with a statement that began before the `#if`."""
    return bool(opening and _CONTINUATION.match(_NOT_CODE.sub("", pieces[opening + 1])))
