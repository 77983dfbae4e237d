"""The paths in a task, and the frames of its stack traces, as each language's tools write them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

# A path, and perhaps a line and a function, as tracebacks, compilers and code hosts write them.
_PLACE = r"""(?<![\w./\\@+-]) (?P<path> [\w./\\@+-]{1,300} \.[A-Za-z]\w{0,9} ) \b
    (?: (?: "?,?\ line\ | \ on\ line\ | :line\ | :\[? | \#L | \( ) (?P<line> \d{1,7} ) )?
    (?: [,:]? \ in\ [`']? (?P<function> [\w<>.]+ ) (?P<arguments> \( )? )?"""
# Chinese may touch a path on both sides, or be part of it, so both readings are tried.
_PLACES = (re.compile(_PLACE, re.VERBOSE | re.ASCII), re.compile(_PLACE, re.VERBOSE))
# The frames of traces that list the innermost first, each with the function if it is on that line.
_FRAMES = tuple(
    map(
        re.compile,
        (
            # JavaScript, Java, C# and Rust
            r"\s*at (?:async |new )?(?:(?:[\w.@]+/+)?([\w$.<>`+|\[\],]+) ?\()?",
            r".{0,400}?:\d+:in [`'](?:[\w ()]+ in )*(?:[\w:]+[#.])?([\w?!=]+)?",  # Ruby
            r"\s*#\d+ +\S+\(\d+\): ()",  # PHP, which names the callee
            r".{0,40}Fatal error: +Uncaught ()",
            r"\s*#\d+ +(?:0x\w+ in )?([\w:~]+)",  # debuggers and sanitizers
            r"\s*[^\s(]*\((\w*)\+0x\w+\) ?\[0x",  # glibc
            r"\s+\S+\.go:\d+(?: \+0x\w+)?$()",
            r"\s*([\w$.<>/]*)@(?=\w+://\S+:\d+:\d+$)",  # Firefox and Safari
        ),
    )
)
# After its path and line, what a compiler, a linter or a type checker prints, but no test runner.
_DIAGNOSIS = re.compile(
    r":\d+(?::| - error|$)|,\d+\] |(?:,\d+)?\)?: (?:fatal )?(?:error|warning)\b"
)
# Go and Rust name the function on the line above.
_ABOVE = re.compile(r"\s*(?:\d+: .*::(\w+)(?:::\{\{closure\}\})*|\S*\.(\w+)(?:\[\.\.\.\])?\(.*\))$")
_JVM_FILE = re.compile(r"[\w$]+\.(?:java|kt)")
# After a tab, Java's is that of a suppressed error. Ruby opens each with a frame and its message.
_CAUSE = re.compile(r" *(?:Caused by|\[cause\]): |\S+:\d+:in [`'][^']*': .* \([\w:]+\)$")


class Place(NamedTuple):
    path: str  # empty in a frame that names only its function
    line: int
    function: str
    is_frame: bool
    is_subject: bool  # the task is about it: it is in the title, in a brief, or in a diagnosis
    owner: str = ""  # the dotted name before the function, where it has the package or namespace
    has_source: bool = True  # the trace shows its line of code too


def read_places(text: str, title: str, *, is_brief: bool = False) -> list[Place]:
    """Of a trace, the innermost frame of the root cause comes first."""
    causes: list[list[Place]] = [[]]
    innermost_last: list[Place] = []
    rows, has_error = text.split("\n"), bool(re.search(r"(?i)\berror\b", text))
    for above, row in zip(["", *rows], rows, strict=False):
        if _CAUSE.match(row):
            causes.append([])
        if frame := next(filter(None, (one.match(row) for one in _FRAMES)), None):
            named = _ABOVE.match(above)
            function = frame[1] or (named and (named[1] or named[2])) or ""
            causes[-1] += _in_frame(row, function, title)
        else:
            is_aside = has_error and ": warning" in row
            found = _in_row(row, title, is_brief)
            innermost_last += (one._replace(is_subject=False) if is_aside else one for one in found)
    frames = (place for cause in reversed(causes) for place in cause)
    return list(dict.fromkeys([*frames, *reversed(innermost_last)]))


def _in_row(row: str, title: str, is_brief: bool = False) -> Iterator[Place]:
    for match in (one for pattern in _PLACES for one in pattern.finditer(row)):
        line, function = int(match["line"] or 0), match["function"] or ""
        is_frame = bool((line and function) or match["arguments"])
        name = function.rpartition(".")[2] if is_frame else ""
        is_first = row[: match.start()].strip() in ("", "-->", "[ERROR]", "ERROR in")
        if line and is_first and " line " not in match[0]:
            is_meant = bool(_DIAGNOSIS.match(row.rstrip(), match.end("line")))
        else:
            is_meant = is_brief and bool(line) and "panicked at" not in row
        is_subject = match[0] in title or (is_meant and not is_frame)
        yield Place(match["path"].replace("\\", "/"), line, name, is_frame, is_subject)


def _in_frame(row: str, function: str, title: str) -> list[Place]:
    owner, _, name = function.replace("::", ".").rpartition(".")
    if awaited := re.search(r"[.+]<(\w+)>", function):  # .NET's lambdas and state machines
        owner, name = function[: awaited.start()], awaited[1]
    elif made := re.fullmatch(r"(.*?(\w+))\.\.c?ctor", function):
        owner, name = made[1], made[2]
    elif accessor := re.fullmatch(r"[gs]et_([A-Z]\w*)", name):
        name = accessor[1]
    places = [
        Place(one.path, one.line, name, True, one.is_subject, has_source=False) if one.line else one
        for one in _in_row(row.replace(function + "@", " "), title)
    ]
    if any(one.line for one in places):
        return [p._replace(owner=owner) if _JVM_FILE.fullmatch(p.path) else p for p in places]
    is_native = name and re.search(rf"0x\w+ in {re.escape(name)}\b|\+0x\w+\) ?\[", row)
    if (owner and f"{function}(" in row) or is_native:
        return [Place("", 0, name.partition("[")[0], True, False, owner, has_source=False)]
    return places
