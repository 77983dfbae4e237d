"""Rewrites what Swift's grammar rejects or misreads, and finds the branches that are not built."""

import re
from collections.abc import Callable
from functools import cache, partial

from tree_sitter import Node

from indexer.kinds import Flag
from indexer.languages import c_branches
from indexer.languages.base import Region
from indexer.languages.c_conditions import UNDEFINED, Macro

# What no call depends on. Each starts with plain text, which makes its search fast.
_UNPARSED = [
    re.compile(pattern, re.MULTILINE)
    for pattern in (
        r"#(?:(?:if|elseif|else|endif)\b|(?:error|warning) ?\().*",  # all branches count
        r"/\*(?<![^\s]/\*)[^*\n]*\*/(?= ?\w)",
        r"nonisolated\(\w+\) ",
        r"isolated (?<!\wisolated )(?=deinit)",
        r"\((?<=\bthrows\()[\w. ]+\)",
        r"@(?:_(?!exported|disfav)\w+ |(?:_specialize|backDeployed)\(.*\)(?=[ \t]*\r?$))",
        r"__consuming ",
        r"try(?<!\wtry)[?!]? (?=await )",
        r"await (?:(?<=\bif await )|(?<=\bwhile await ))",
        r"~(?=[A-Z][\w.]*\.self\b)",
        r"\(\)(?<=\breturn \(\))(?=[ \t]*\r?$)",
        r"co(?<=[=:(] co)(?:nsume|py) (?=\w+[ \t]*(?:[,)]|\r?$))",
    )
]
_OWNERSHIP = re.compile(
    r"([:>] )(?:(?:sending|borrowing|consuming|isolated|__owned|__shared|_const) ){1,2}(?=[\w@(\[])"
)
_STAR_IN_STRING = re.compile(r'\*(?<=[")]/\*)(?!.*\*/)(?=.*")')  # `"/*"` is read as a comment
# The start of a line, up to a place in a comment or a string.
_NO_CODE = re.compile(r'\s*+\*.*|(?>(?:[^"/]|"(?>(?:[^"\\]|\\.)*)"|/\*.*?\*/|/(?![/*]))*)["/].*')
_LOOK_BACK = 400
_NO_FUNCTION_TYPE = r"(?![ \t]*(?:->|throws\b|async\b))"
_BARE_ATTRIBUTE = re.compile(rf"(@[A-Z]\w*)\(\){_NO_FUNCTION_TYPE}")
_VOID = re.compile(
    r"""\(\)(?:(?<=\w\(\(\))(?=[,)]) | (?<=[,:][ ]\(\))(?=[,)])
    | (?:(?<=[ \t]{2}\(\))|(?<=\t\(\))|(?<=[:=][ ]\(\))|(?<=\bin[ ]\(\))|(?<=\{[ ]\(\)))
      (?=[ \t]*(?:\}|//|\r?$)))""",
    re.MULTILINE | re.VERBOSE,
)
# The grammar wants a name after `_` in a function's type, as in `done: (_: Int) -> Void`.
_NAMELESS = re.compile(r"_: (?:(?<=\(_: )|(?<=, _: ))(?=[^()\n]*\) ?(?:async |throws )*->)")
_IN_FUNCTION_TYPE = re.compile(r"(?:: |\(|@\w+ |\w = |-> )\([^()]*$")
_REWRITES = [
    *((pattern, "") for pattern in _UNPARSED),
    (_OWNERSHIP, r"\1"),
    (_BARE_ATTRIBUTE, r"\1"),
    (_VOID, "Void"),
]
_BRACKETS = rb"<(?>(?:[^<>\n{}=;-]|->|<(?>(?:[^<>\n{}=;]|<[^<>\n{}=;]*+>)*)>)*)>"
_GENERIC_VALUE = re.compile(
    rb"\b_?[A-Z]\w*+(%b)(?=[.(])|(?:= |\()[A-Z][\w.]*+(%b)(?= \{)" % (_BRACKETS, _BRACKETS)
)
_RARE_PLATFORM = re.compile(
    r"\bos\((?:Windows|WASI|Android|\w+BSD|Cygwin)\)|\bcanImport\((?:WinSDK|ucrt|CRT|WASILibc)\)"
)
_VERSION = re.compile(r"\b(?:swift|compiler)\( ?(>=|<)[ \d.]+\)")


def prepare(text: str) -> str:
    for pattern, replacement in _REWRITES:
        text = pattern.sub(partial(_in_code, replacement), text)
    text = _NAMELESS.sub(lambda one: "" if _IN_FUNCTION_TYPE.search(_before(one)) else one[0], text)
    return _STAR_IN_STRING.sub("", text)


def _in_code(replacement: str, found: re.Match[str]) -> str:
    return found[0] if _NO_CODE.fullmatch(_before(found)) else found.expand(replacement)


def _before(found: re.Match[str]) -> str:
    return found.string[max(0, found.start() - _LOOK_BACK) : found.start()].rpartition("\n")[2]


def without_misread_arguments(source: bytes, parse: Callable[[bytes], Node]) -> bytes:
    """The grammar may take the brackets of `Box<T>.make()` or `Box<T> { … }` for comparisons."""
    root = cache(partial(parse, source))

    def mended(found: re.Match[bytes]) -> bytes:
        start = found.start(found.lastindex or 0)
        bracket = root().descendant_for_byte_range(start, start + 1)
        around = bracket.parent if bracket and bracket.type == "<" else None
        is_misread = around and (around.is_error or around.type == "comparison_expression")
        return source[found.start() : start] if is_misread else found[0]

    return _GENERIC_VALUE.sub(mended, source)


def regions(text: str) -> list[Region]:
    """The usual build has a current compiler, an Apple platform or Linux, and no flags."""
    if "#if" not in text:
        return []
    text = _VERSION.sub(lambda found: "0" if found[1] == "<" else "1", text)
    text = _RARE_PLATFORM.sub("0", text.replace("#elseif", "#elif"))
    # What is left out whatever the flags counts only where nothing else does.
    never = c_branches.regions(lambda name: None, text)
    return c_branches.regions(_flag, text) + [one._replace(flags=Flag.FALLBACK) for one in never]


def _flag(name: str) -> Macro | None:
    if name in ("DEBUG", "SWIFT_PACKAGE") or not (name.isupper() or name == "false"):
        return None
    return UNDEFINED
