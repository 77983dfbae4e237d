"""What the text of C and C++ shows without a parse."""

import re
from functools import lru_cache

from indexer.analysis.change.version import name_pattern
from indexer.extract.hosts import blanked
from indexer.languages.c_tokens import COMMENT, LITERAL

_SWITCHED_OFF = r"(?m:^[ \t]*#[ \t]*if 0\b(?s:.*?)^[ \t]*#[ \t]*(?:endif|el))"
_OPENS_BRANCH = re.compile(r"(?m)^[ \t]*#\s*if")
_CLOSES_BRANCH = re.compile(r"(?m)^[ \t]*#\s*endif")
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
