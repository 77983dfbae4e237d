"""What the text of C and C++ shows without a parse."""

import re
from functools import lru_cache

from indexer.analysis.change.edits import Edit
from indexer.analysis.change.version import name_pattern
from indexer.extract.hosts import blanked
from indexer.languages.c_tokens import COMMENT, LITERAL

# A line of a type that may stand for any members.
MACRO_LINE = re.compile(r"\s*(?:#\s*include|[A-Z][A-Z\d_]{3,}\s*(?:\(|;|$))")
_SWITCHED_OFF = r"(?m:^[ \t]*#[ \t]*if 0\b(?s:.*?)^[ \t]*#[ \t]*(?:endif|el))"
_OPENS_BRANCH = re.compile(r"(?m)^[ \t]*#\s*if")
_CLOSES_BRANCH = re.compile(r"(?m)^[ \t]*#\s*endif")
_NEW_BRANCH = re.compile(r"(?m)^[ \t]*#\s*(?:if|el)")
_DEFINED = re.compile(r"#\s*define\s+(\w+)")
_MACRO = re.compile(r"#\s*define\b(?:.*\\\n)*.*")
_ENUM_BODY = re.compile(r"\benum\b(?:[^;{()=]|\(\([^;{]*?\)\))*(\{[^}]*)")
# It follows anything but an operator, which would make it part of a value.
_ENUMERATOR = re.compile(r"(?<=[^\s=+|<*:-])\s*\b(\w+)")
_INCLUDE_GUARD = re.compile(r"#\s*if(?:ndef| *! *defined)[ (]+(\w+)\W*#\s*define\s+\1\b(?!\()")


@lru_cache(maxsize=16)
def code_of(text: str) -> str:
    """Without comments, literals and what `#if 0` holds, and with every line in its place."""
    return blanked(_SWITCHED_OFF, blanked(f"{COMMENT}|{LITERAL}", text))


def is_conditional(text: str, name: str) -> bool:
    """A macro that only some builds define stands in for what a library has in the others."""
    before, *after = re.split(rf"#\s*define\s+{name_pattern(name)}", text)
    depth = len(_OPENS_BRANCH.findall(before)) - len(_CLOSES_BRANCH.findall(before))
    guard = _INCLUDE_GUARD.search(text)
    return len(after) == 1 and depth > bool(guard and guard[1] != name)


@lru_cache(maxsize=16)
def conditional_lines(code: str) -> frozenset[int]:
    """Those from an `#if` to its `#endif`, other than the file's guard."""
    depth, found = -1 if _INCLUDE_GUARD.match(code.lstrip()) else 0, set[int]()
    for number, line in enumerate(code.split("\n"), 1):
        depth += bool(_OPENS_BRANCH.match(line)) - bool(_CLOSES_BRANCH.match(line))
        if depth > 0:
            found.add(number)
    return frozenset(found)


def kept_for_old_builds(path: str, edits: list[Edit]) -> frozenset[int]:
    """Where the change writes an `#if`, an old name under one may be there on purpose."""
    edit = next((one for one in edits if one.path == path), None)
    if edit and edit.new and _NEW_BRANCH.search(edit.new_text):
        return conditional_lines(code_of(edit.new.text))
    return frozenset()


def constants_in(text: str) -> set[str]:
    """The names of a file's `#define`s and enumerators."""
    code = code_of(text)
    listed = (name for body in _ENUM_BODY.findall(code) for name in _ENUMERATOR.findall(body))
    return {*_DEFINED.findall(code), *listed}


def is_macro_field(text: str, name: str) -> bool:
    """Whether a macro declares it, for the types that expand that macro."""
    declared = re.compile(rf"\w[ *&]+{name_pattern(name)}\s*(?:[;[=:]|$)")
    return any(map(declared.search, macros_in(text)))


def macros_in(text: str) -> list[str]:
    return _MACRO.findall(code_of(text))
