"""Follows a file's `#if` lines, for the branches that the usual build has and where macros count.

Only the file's own macros and the platform's are known. A branch that depends on any other, such
as one from a header or from `configure`, counts as built, and so do its alternatives.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeAlias

from indexer.kinds import Flag
from indexer.languages.base import Region
from indexer.languages.c_conditions import (
    UNDEFINED,
    UNKNOWN,
    Macro,
    Number,
    both,
    evaluate,
    negated,
)
from indexer.languages.c_tokens import COMMENT

# Each level merges all that the ones inside it define, so deeper files are not followed.
MAX_NESTING = 64
# What the usual build says of a macro before the file does. None: it is not known.
Predefined: TypeAlias = Callable[[str], Macro | None]

_DIRECTIVE = re.compile(
    r"\n[ \t]*+#[ \t]*+(if|ifn?def|elif|elifn?def|else|endif|define|undef|include)\b[ \t]*+"
    r"((\w*+)(?>(?:[^\n\\]++|\\[ \t\r]*+\n|\\)*))"
)
_NOISE = re.compile(rf"{COMMENT}|\\")
_NAMESPACE_MACRO = re.compile(
    r"\n(?=[A-Z\d_]*NAMESPACE)[A-Z\d_]*?(?<![A-Z])"
    r"(?:(?P<opens>BEGIN|OPEN|START|ENTER)|END|CLOSE|EXIT|LEAVE)(?![A-Z])"
)
_WORD = re.compile(r"\w+")


def regions(predefined: Predefined, text: str) -> list[Region]:
    text = "\n" + text
    directives = list(_DIRECTIVE.finditer(text))
    build, lender = _Build(directives, predefined), _Lender()
    fallbacks = []
    line = done = 0
    for before, directive in zip([None, *directives], directives, strict=False):
        keyword, rest, name = directive.groups()
        line += text.count("\n", done, directive.start() + 1)
        done = directive.start() + 1
        if keyword in ("define", "undef", "include"):
            build.change(keyword, name, rest[len(name) :])
            lender.note(keyword, name, rest, line, build.branch_start)
            if keyword == "define" and before and _tests_absence(before, name):
                fallbacks.append(_macro_at(line, rest, Flag.FALLBACK))
        else:
            build.branch(keyword, name, rest, line)
    return build.left_out() + lender.lent + fallbacks + _between_namespace_macros(text)


def _between_namespace_macros(text: str) -> list[Region]:
    found, opened = [], list[int]()
    line = done = 0
    for macro in _NAMESPACE_MACRO.finditer(text) if "NAMESPACE" in text else ():
        line += text.count("\n", done, macro.end())
        done = macro.end()
        if macro["opens"]:
            opened.append(line)
        elif opened and (first := opened.pop()) and not opened:
            found.append(Region(first, line, Flag.ENCLOSED))
    return found


def _tests_absence(directive: re.Match[str], name: str) -> bool:
    words = _WORD.findall(_NOISE.sub(" ", directive[2]))
    is_negated = directive[1] == "if" and directive[2].startswith("!")
    return words == ["defined", name] if is_negated else (directive[1], *words) == ("ifndef", name)


def _macro_at(line: int, text: str, flag: int) -> Region:
    return Region(line, line + text.count("\n"), flag)


@dataclass
class _Conditional:
    """An open `#if`, in one of its branches."""

    is_reached: bool  # whether the build may get to it at all
    is_open: Number = 1  # whether no branch so far is taken
    is_taken: Number = 1
    first_line: int = 0
    replaced: dict[str, Macro] = field(default_factory=dict)  # what this branch has changed
    outcomes: list[dict[str, Macro]] = field(default_factory=list)  # of those that may be taken

    @property
    def may_be_built(self) -> bool:
        return self.is_reached and self.is_taken != 0


class _Build:
    def __init__(self, directives: list[re.Match[str]], predefined: Predefined) -> None:
        self._predefined = predefined
        conditions = (one[2] for one in directives if "if" in one[1])
        self._tested = set(_WORD.findall(" ".join(conditions)))
        # What a file defines is its own: a guard, or a default that the usual build takes.
        own = self._tested.intersection(one[3] for one in directives if one[1] == "define")
        self._known = {name: predefined(name) or UNDEFINED for name in own}
        self._stack = [_Conditional(True)]
        self._regions: list[Region] = []
        self._is_followed = True

    @property
    def branch_start(self) -> int:
        return self._stack[-1].first_line

    def left_out(self) -> list[Region]:
        """Nothing if a directive is one too many, as when it stands in a comment."""
        return self._regions if self._is_followed and len(self._stack) == 1 else []

    def change(self, keyword: str, name: str, body: str) -> None:
        if keyword != "include" and name in self._tested and self._stack[-1].may_be_built:
            self._set(
                name,
                Macro(1, self._value(body.strip() or "1")) if keyword == "define" else UNDEFINED,
            )

    def branch(self, keyword: str, name: str, condition: str, line: int) -> None:
        depth, opens = len(self._stack) - 1, keyword.startswith("if")
        self._is_followed &= depth < MAX_NESTING if opens else depth > 0
        if not self._is_followed:
            return
        if opens:
            self._stack.append(_Conditional(self._stack[-1].may_be_built))
        else:
            self._end_branch(line)
        if keyword == "endif":
            self._merge(self._stack.pop())
            return
        current, holds = self._stack[-1], self._test(keyword, name, condition)
        current.is_taken, current.first_line = both(current.is_open, holds), line + 1
        current.is_open = both(current.is_open, negated(holds))

    def _end_branch(self, line: int) -> None:
        current = self._stack[-1]
        if current.may_be_built:
            current.outcomes.append({name: self._known[name] for name in current.replaced})
            self._known.update(current.replaced)
            current.replaced.clear()
        elif current.is_reached:
            self._regions.append(Region(current.first_line, line - 1, Flag.UNSELECTED))

    def _merge(self, ended: _Conditional) -> None:
        """What stays known is what all the ways through a conditional agree on."""
        ways = ended.outcomes + [{}] * (ended.is_open != 0)
        for name in set().union(*ways):
            states = {way.get(name) or self._macro(name) for way in ways}
            parts = (set(part) for part in zip(*states, strict=True))
            self._set(name, Macro(*(part.pop() if len(part) == 1 else None for part in parts)))

    def _test(self, keyword: str, name: str, condition: str) -> Number:
        if keyword.endswith("def"):
            is_defined = self._macro(name).is_defined
            return negated(is_defined) if keyword.endswith("ndef") else is_defined
        return 1 if keyword == "else" else self._value(condition)

    def _value(self, text: str) -> Number:
        return evaluate(_NOISE.sub(" ", text), self._macro)

    def _macro(self, name: str) -> Macro:
        return self._known.get(name) or self._predefined(name) or UNKNOWN

    def _set(self, name: str, macro: Macro) -> None:
        self._stack[-1].replaced.setdefault(name, self._macro(name))
        self._known[name] = macro


class _Lender:
    """Finds the macros that are defined for the files included next, and then removed."""

    def __init__(self) -> None:
        self._defined: dict[tuple[str, int], Region] = {}  # by name and branch
        self._last_include = 0
        self.lent: list[Region] = []

    def note(self, keyword: str, name: str, rest: str, line: int, branch: int) -> None:
        if keyword == "include":
            self._last_include = line
        elif keyword == "undef":
            macro = self._defined.pop((name, branch), None)
            if macro and macro.first_line < self._last_include:
                self.lent.append(macro)
        elif rest.startswith("(", len(name)):
            self._defined[name, branch] = _macro_at(line, rest, Flag.LENT)
