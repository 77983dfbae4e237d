"""How a symbol of the resolver is written: what its facts leave out."""

import re
from collections.abc import Callable
from functools import cache

from indexer.analysis.change.version import Version
from indexer.link.units import Symbol
from indexer.model import Outline

_MAX_LINES = 100


class Headings:
    """For one state of the tree."""

    def __init__(self, version_of: Callable[[str], Version]) -> None:
        self._version = cache(version_of)
        self._outlines = cache(lambda path: {o.slot: o for o in self._version(path).facts.outlines})

    def file(self, symbol: Symbol) -> Version:
        return self._version(symbol.unit.path)

    def outline(self, symbol: Symbol) -> Outline:
        return self._outlines(symbol.unit.path)[symbol.definition.slot]

    def modifiers(self, symbol: Symbol) -> str:
        return self.file(symbol).modifiers(symbol.definition.slot)

    def of_type(self, symbol: Symbol) -> str:
        """Its text up to its body."""
        if not symbol.id:
            return ""
        outline, lines = self.outline(symbol), self.file(symbol).lines
        opening = ":" if symbol.unit.language.name == "python" else "{"
        rest = " ".join(lines[outline.line - 1 : outline.end_line][:_MAX_LINES])
        if symbol.unit.language.name == "kotlin":  # a parameter's default may have braces
            rest = without_brackets("()", rest)
        rest = rest.partition(opening)[0]
        return " ".join([*lines[outline.start_line - 1 : outline.line - 1], rest])

    def is_conditional(self, holder: Symbol, member: Symbol) -> bool:
        """Whether an `#if` inside its type encloses it."""
        if not holder.id:
            return False
        above = self.file(member).lines[self.outline(holder).line : self.outline(member).line]
        starts = map(str.lstrip, above)
        return sum(line.startswith("#if") - line.startswith("#endif") for line in starts) != 0


def without_brackets(pair: str, text: str) -> str:
    opening, closing = map(re.escape, pair)
    innermost = re.compile(f"{opening}[^{opening}{closing}]*{closing}")
    while innermost.search(text):
        text = innermost.sub(" ", text)
    return text
