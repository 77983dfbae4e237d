"""C#'s `#if`: lets the grammar read more than the first branch, and knows the frameworks' names."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from indexer.languages.base import LEFT_OUT
from indexer.languages.c_conditions import UNDEFINED, Macro
from indexer.languages.c_tokens import COMMENT, LITERAL

_DIRECTIVE = re.compile(r"\n[ \t]*+#[ \t]*+(?:if|elif|else|endif)\b")
_NOT_CODE = re.compile(rf'{COMMENT}|"""(?s:.*?)"""|@\$?"[^"]*+"|{LITERAL}|\n[ \t]*+#[^\n]*+')
# What a statement, a member, an attribute or an element of a list ends with.
_ENDINGS = (";", "}", "]", ",")
_CONTINUATION = re.compile(r"\s*+(?:else|catch|finally)\b")
_OPENINGS = ("", "{", ":")
_ONE_SYMBOL = re.compile(r"if\s*+(!?)\s*+(\w++)\s*+(?://.*)?")
_BRANCH = re.compile(re.escape(LEFT_OUT.encode()) + rb".*?\*/", re.DOTALL)
# What stands after a type is a declaration.
_CALL = re.compile(
    rb'//.*|"[^"\n]*+"|\b(?!(?:return|await|throw|else|new)\b)\w++ \w++ ?\(|\b([A-Z]\w*+) ?\('
)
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
    rival: int = 0  # where the `#if` of an `#else` is, should a build with no flags take the latter


def prepare(text: str) -> str:
    """Drops the directives. Where branches cannot stand side by side, only one stays code."""
    pieces = _split("\n" + text)
    branches: list[_Branch] = []
    depth, last_code, ending = 0, 0, ""
    for at in range(1, len(pieces), 2):
        if code := _NOT_CODE.sub("", pieces[at - 1]).strip():
            depth += sum(map(code.count, "({")) - sum(map(code.count, ")}"))
            last_code, ending = at, code[-1]
        keyword, pieces[at] = pieces[at].lstrip("\n\t #"), "\n"
        if keyword.startswith("if"):
            may_join = ending in _ENDINGS + _OPENINGS
            branches.append(_Branch(0, depth, last_code, may_join, at if _is_off(keyword) else 0))
        elif branches:
            ended = branches.pop()
            is_whole = depth == ended.depth and (last_code == ended.last_code or ending in _ENDINGS)
            may_join = ended.may_join and is_whole and not _continues(pieces, ended.opening)
            if ended.opening and not may_join:
                _comment_out(pieces, *_left_out(pieces, ended, at))
                depth = ended.depth
            if not keyword.startswith("endif"):
                is_second = keyword.startswith("else") and not ended.opening
                branches.append(_Branch(at, depth, last_code, may_join, ended.rival * is_second))
    return "".join(pieces)[1:]


def _split(text: str) -> list[str]:
    """Code and directives in turn. What looks like one in a comment or a string is code."""
    pieces, done = list[str](), 0
    for found in _NOT_CODE.finditer(text) if _DIRECTIVE.search(text) else ():
        if _DIRECTIVE.match(found[0]):
            pieces += text[done : found.start()], found[0]
            done = found.end()
    return [*pieces, text[done:]]


def _left_out(pieces: list[str], last: _Branch, end: int) -> tuple[int, int]:
    """The first branch stays, unless both are just headings and the usual build takes the other."""
    first, second = (last.rival, last.opening), (last.opening, end)
    if not last.rival:
        return second
    marks = _punctuation(pieces, *first)
    return first if marks in ("", "{") and marks == _punctuation(pieces, *second) else second


def _punctuation(pieces: list[str], first: int, end: int) -> str:
    return re.sub(r"[^{};]", "", _NOT_CODE.sub("", "".join(pieces[first:end])))


def _is_off(directive: str) -> bool:
    if not (found := _ONE_SYMBOL.fullmatch(directive)):
        return False
    return bool(found[1]) == bool(_CURRENT.fullmatch(found[2]) or found[2] == "DEBUG")


def _comment_out(pieces: list[str], first: int, end: int) -> None:
    pieces[first:end] = (piece.replace("*/", "  ") for piece in pieces[first:end])
    pieces[first] += LEFT_OUT
    pieces[end - 1] += " */"


def calls_left_out(source: bytes) -> Iterator[tuple[str, int]]:
    """The name and the byte of what looks like a call in a branch that became a comment."""
    for branch in _BRANCH.finditer(source):
        for call in _CALL.finditer(source, *branch.span()):
            if call[1]:
                yield call[1].decode(), call.start(1)


def _continues(pieces: list[str], opening: int) -> bool:
    """Whether an `#else` branch goes on with a statement that began before the `#if`."""
    return bool(opening and _CONTINUATION.match(_NOT_CODE.sub("", pieces[opening + 1])))
