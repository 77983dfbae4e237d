"""Rewrites what Swift's grammar rejects or misreads, and finds the code for rare platforms."""

import re

from indexer.kinds import Flag
from indexer.languages.base import Region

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
_DIRECTIVE = re.compile(r"^[ \t]*#(if|elseif|else|endif)\b([^/\r\n]*)", re.MULTILINE)
_RARE = (
    r"(?:os\((?:Windows|WASI|Android|\w+BSD|Cygwin)\)|canImport\((?:WinSDK|ucrt|CRT|WASILibc)\))"
)
_ONLY_RARE = re.compile(rf"{_RARE}(?: ?\|\| ?{_RARE})*(?: ?&&[^|]*)?")
_ALL_BUT_RARE = re.compile(rf"!{_RARE}(?: ?&& ?!{_RARE})*")


def prepare(text: str) -> str:
    text = _VOID.sub("Void", _BARE_ATTRIBUTE.sub(r"\1", _UNPARSED.sub("", text)))
    return _GENERIC_VALUE.sub(_unambiguous, text)


def _unambiguous(found: re.Match[str]) -> str:
    if found[1] and not found[2]:
        return f"(0 as {found[1]}.Type)"
    is_made = found[2] and _STARTS_VALUE.search(found.string, found.start() - 8, found.start())
    return f"{found[1]}() {{" if is_made else found[0]


def rare_regions(text: str) -> list[Region]:
    """The `#if` branches that neither Apple's platforms nor Linux compile."""
    regions = []
    branches: list[tuple[int, bool, bool]] = []  # the first line; is it rare; are all later ones
    line, done = 1, 0
    for found in _DIRECTIVE.finditer(text):
        line, done = line + text.count("\n", done, found.start()), found.start()
        word, condition, is_rest_rare = found[1], found[2].strip(), False
        if word != "if" and branches:
            first, is_rare, is_rest_rare = branches.pop()
            regions += [Region(first, line, Flag.UNSELECTED)] * is_rare
        if word != "endif":
            is_rare = is_rest_rare or bool(_ONLY_RARE.fullmatch(condition))
            branches.append(
                (line, is_rare, is_rest_rare or bool(_ALL_BUT_RARE.fullmatch(condition)))
            )
    return regions
