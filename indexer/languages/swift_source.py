"""Rewrites what Swift's grammar rejects or misreads, and finds the branches that are not built."""

import re

from indexer.languages import c_branches
from indexer.languages.base import Region
from indexer.languages.c_conditions import UNDEFINED, Macro

# Every `#if` branch counts.
_UNPARSED = re.compile(
    r"""^[ \t]*\#(?:(?:if|elseif|else|endif)\b|(?:error|warning)[ ]?\().*
    | \bnonisolated\(\w+\)[ ] | \bisolated[ ](?=deinit) | (?<=\bthrows)\([\w. ]+\) | @_\w+[ ]
    | @(?:_specialize|backDeployed)\(.*\)(?=[ \t]*\r?$)
    | (?<=[:>][ ])(?:sending|borrowing|consuming|__owned|__shared|_const)[ ](?=[\w@(\[])
    | (?:(?<=\bif[ ])|(?<=\bwhile[ ]))(?:try[?!]?[ ])?await[ ]
    | \b__consuming[ ] | \btry[?!]?[ ](?=await[ ])
    | ~(?=[A-Z][\w.]*\.self\b) | (?<=\breturn[ ])\(\)(?=[ \t]*\r?$)
    | (?<=[=:(][ ])(?:consume|copy)[ ](?=\w+[ \t]*(?:[,)]|\r?$))""",
    re.MULTILINE | re.VERBOSE,
)
_NO_FUNCTION_TYPE = r"(?![ \t]*(?:->|throws\b|async\b))"
_BARE_ATTRIBUTE = re.compile(rf"(@[A-Z]\w*)\(\){_NO_FUNCTION_TYPE}")
_VOID = re.compile(
    r"""\(\)(?:(?<=\w\(\(\))(?=\)) | (?<=[,:][ ]\(\))(?=[,)])
    | (?:(?<=[ \t]{2}\(\))|(?<=\t\(\))|(?<=:[ ]\(\))|(?<=\bin[ ]\(\))|(?<=\{[ ]\(\)))
      (?=[ \t]*(?:\}|//|\r?$)))""",
    re.MULTILINE | re.VERBOSE,
)
# The grammar may read the brackets of `Box<T>.make()` and `Box<T> { … }` as comparisons.
_TYPE_ARGUMENTS = r"<(?:[^<>\n{}=;]|->|<(?:[^<>\n{}=;]|<[^<>\n{}=;]*+>)*+>)*+>"
_GENERIC_VALUE = re.compile(
    rf"""//.* | (?<![\w.\\])(?<!case[ ])((?:[A-Z_]\w*+\.)*+[A-Z_]\w*+{_TYPE_ARGUMENTS})
    (?:(?=\.(?:[a-z_]|\w++\())|([ ]\{{))""",
    re.VERBOSE,
)
_STARTS_VALUE = re.compile(r"(?:[^=]= |\(|\breturn |\btry )$")
_RARE_PLATFORM = re.compile(
    r"\bos\((?:Windows|WASI|Android|\w+BSD|Cygwin)\)|\bcanImport\((?:WinSDK|ucrt|CRT|WASILibc)\)"
)


def prepare(text: str) -> str:
    text = _VOID.sub("Void", _BARE_ATTRIBUTE.sub(r"\1", _UNPARSED.sub("", text)))
    return _GENERIC_VALUE.sub(_unambiguous, text)


def _unambiguous(found: re.Match[str]) -> str:
    if found[1] and not found[2]:
        return f"(0 as {found[1]}.Type)"
    is_made = found[2] and _STARTS_VALUE.search(found.string, found.start() - 8, found.start())
    return f"{found[1]}() {{" if is_made else found[0]


def regions(text: str) -> list[Region]:
    """The usual build is for one of Apple's platforms or for Linux, with no flags of its own."""
    if "#if" not in text:
        return []
    return c_branches.regions(_flag, _RARE_PLATFORM.sub("0", text.replace("#elseif", "#elif")))


def _flag(name: str) -> Macro | None:
    if name in ("DEBUG", "SWIFT_PACKAGE") or not (name.isupper() or name == "false"):
        return None
    return UNDEFINED
