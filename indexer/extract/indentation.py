"""Cuts source into blocks by its indentation, which holds where its syntax does not."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

# What is no code, as most languages write it. An unclosed quote ends with its line.
STRING_OR_COMMENT = rb"""
    (?P<long>"{3}|'{3}|`) (?s:\\.|.)*? (?:(?P=long)|\Z)
    | (?<=[\s(])<<[<~-]?["']?(?P<word>[A-Z_]++) (?s:.*?) (?:^[ \t]*+(?P=word)\b|\Z)
    | /\* (?s:.*?) (?:\*/|\Z) | //.* | (?<!\S)\#[ \t].*
    | "(?>(?:\\.|[^"\\\n])*)"? | '(?>(?:\\.|[^'\\\n])*)'?
"""
# A comment or a directive may stand in any column, so it is no line here.
_LINES = re.compile(
    rb"^(?P<indent>[ \t]*+)(?!//|/\*|\#(?!\[))(?=\S) |" + STRING_OR_COMMENT,
    re.MULTILINE | re.VERBOSE,
)
_GOES_ON = re.compile(
    rb"[)\]}{.?:|&=>+,]|<\?|\w+:[ \t]*$"
    rb"|(?:else|elif|elsif|except|catch|rescue|ensure|finally|end|case|when|where|fi|done|esac)\b",
    re.MULTILINE,
)
# A line that belongs to the definition below it: an annotation, or the type of its result.
_LEAD_IN = re.compile(
    rb"(?:@[A-Za-z_][\w.]*+(?:\(.*)?|#?\[.*\]|template ?<.*>)[ \t]*$"
    rb"|[\w \t*&:<>,]++\n[ \t]*+[\w:~]++ ?\([^;{}]{0,500}+\{",
    re.MULTILINE,
)
_NAMESPACES = re.compile(
    rb'(?>(?:(?:(?:inline )?namespace\b[\w:. ]*+|extern "C")\s*+\{[ \t]*+)+)(?=[\n/])'
)
_CLOSERS = re.compile(rb"\}[} ]*+")
_NOT_CODE = re.compile(STRING_OR_COMMENT, re.MULTILINE | re.VERBOSE)


class Block(NamedTuple):
    """A statement or a definition. In bytes, from its first token to the end of its last line."""

    start: int
    end: int
    indent: int
    next_token: int  # of the code after it

    @property
    def line_start(self) -> int:
        return self.start - max(self.indent, 0)

    @property
    def size(self) -> int:
        return self.end - self.start


class Indentation:
    def __init__(self, source: bytes) -> None:
        self._source = source
        spans = (found.span("indent") for found in _LINES.finditer(source))
        self._lines = [(at, at - start) for start, at in spans if start >= 0]

    def flat_braces(self) -> Iterator[tuple[int, int]]:
        """The headings and closers of namespaces whose contents are not indented."""
        source, level, start = self._source, None, 0
        for at, indent in self._lines:
            heading = _NAMESPACES.match(source, at)
            if heading and self._indent_after(heading.end()) <= indent:
                level, start = indent, heading.end()
                yield heading.span()
            elif indent == level and (closers := _CLOSERS.match(source, at)):
                code = _NOT_CODE.sub(b"", source[start:at])
                if code.count(b"{") <= code.count(b"}"):
                    yield closers.span()
                start = at + 1
            elif indent == level and not _GOES_ON.match(source, at):
                start = at

    def _indent_after(self, position: int) -> int:
        following = bisect_left(self._lines, (position, 0))
        return self._lines[following][1] if following < len(self._lines) else 0

    def whole(self) -> Block:
        return Block(0, len(self._source), -1, len(self._source))

    def inside(self, outer: Block) -> list[Block]:
        """The outermost blocks in it. Its heading, its `else` and its closers are in none."""
        source = self._source
        first, last = (bisect_left(self._lines, (at, 0)) for at in (outer.start, outer.end))
        lines = self._lines[first:last]
        openers = (n for at, n in lines if n > outer.indent and not _GOES_ON.match(source, at))
        level, blocks = min(openers, default=-1), []
        start, is_lead_in = None, False
        for at, indent in (*lines, (outer.next_token, -2)):
            opens = indent == level and not _GOES_ON.match(source, at)
            if start is not None and (indent < level or (opens and not is_lead_in)):
                blocks.append(Block(start, min(at - indent, outer.end), level, at))
                start = None
            if opens:
                start = at if start is None else start
                is_lead_in = bool(_LEAD_IN.match(source, at))
        return blocks
