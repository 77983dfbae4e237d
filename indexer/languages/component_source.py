"""Rewrites a Vue or Svelte file as TSX: its scripts, and its template's expressions and tags.

Every line stays where it was. A loop or a slot becomes a block, so that its names are in scope.
"""

import re
from abc import ABC, abstractmethod
from collections import Counter
from typing import NamedTuple

from indexer.languages import typescript_source

# Stand in for the component, whose name only the path tells, and for its own default export.
COMPONENT = "__component"
OPTIONS = "__options"

STRING = r""""(?>(?:[^"\\\n]|\\.)*)"|'(?>(?:[^'\\\n]|\\.)*)'|`(?>(?:[^`\\]|\\(?s:.))*)`"""
COMMENT = r"/\*(?s:.*?)(?:\*/|\Z)|(?<!\S)//[^\n]*"
PATH = re.compile(r"\s*+[A-Za-z_$][\w$.]*+\s*+")
VALUE = re.compile(r""""([^"]*+)"?|'([^']*+)'?|((?>(?:[^\s>/]|/(?!>))*))""")
_LINE_COMMENT = re.compile(rf"({STRING}|/\*(?s:.*?)(?:\*/|\Z))|{COMMENT}")
_MARKUP = re.compile(r"<!--(?s:.*?)(?:-->|\Z)|<(/?)([A-Za-z][\w.:-]*+)|\{")
_ATTRIBUTE = re.compile(r"""\s*+(?:(/?>|\Z)|(?=\{)|([^\s=>{/]++|(?s:.))(\s*+=\s*+)?)""")
_DEFAULT_EXPORT = re.compile(r"(?m)^([ \t]*+)export[ \t]+default\b")
_DECORATOR = re.compile(r"(?m)^[ \t]*+(?=@[A-Z])")
_VOID_ELEMENTS = re.compile(r"area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr")


class Code(NamedTuple):
    position: int
    text: str


class Attribute(NamedTuple):
    name: str
    position: int
    has_value: bool
    code: list[Code]  # the expressions in its value


class Translator(ABC):
    def __init__(self, text: str) -> None:
        self.text = text
        self._pieces = [f"export default function {COMPONENT}() {{}};"]
        self._done = 0  # the line breaks before this have been written
        self._open: list[str] = []  # the elements around the place that is being read
        self._blocks: list[int] = []  # how many blocks each of them opened
        self._open_count = Counter[str]()

    @abstractmethod
    def start_tag(self, name: str, position: int, attributes: list[Attribute]) -> None:
        """Write what the tag uses, and open a block for each thing that it binds."""

    @abstractmethod
    def braces(self, start: int) -> int:
        """Read what starts at an opening brace in the text, and return where it ends."""

    @abstractmethod
    def value(self, start: int) -> tuple[list[Code], int]:
        """The code in the attribute's value that starts here, and where that value ends."""

    def is_raw(self, name: str) -> bool:
        """Whether what an element holds is no markup."""
        return name in ("script", "style", "SCRIPT", "STYLE")  # `<Style>` is a component

    def translate(self) -> str:
        position = 0
        while match := _MARKUP.search(self.text, position):
            position = match.end()
            if match[0] == "{":
                position = self.braces(match.start())
            elif match[1]:
                self.leave(match[2])
            elif match[2]:
                position = self._element(match[2], position)
        self.leave_all()
        self.write(len(self.text), "")
        return "".join(self._pieces)

    def _element(self, name: str, start: int) -> int:
        attributes, position = [], start
        while (match := _ATTRIBUTE.match(self.text, position)) and match[1] is None:
            has_value = bool(match[3] or not match[2])  # Svelte's `{name}` is a value alone
            code, position = self.value(match.end()) if has_value else ([], match.end())
            at = max(match.start(2), match.start())
            attributes.append(Attribute(match[2] or "", at, has_value, code))
        position = match.end() if match else position
        is_empty = (match and match[1] == "/>") or _VOID_ELEMENTS.fullmatch(name)
        if self.is_raw(name):
            return position if is_empty else self._raw(name, start, position)
        self.enter(name)
        self.start_tag(name, start, attributes)
        if is_empty:
            self.leave(name)
        return position

    def _raw(self, name: str, start: int, inside: int) -> int:
        closing = re.compile(f"(?i)</{re.escape(name)}|\\Z").search(self.text, inside)
        end = closing.start() if closing else inside
        if name.lower() == "script" and "json" not in self.text[start:inside]:
            if self.text.endswith("\n<", 0, start - len(name)):
                self.leave_all()  # an end tag is missing above
            script = typescript_source.prepare(self.text[inside:end])
            self.write(inside, _hold_default_export(script) + ";")
        return end

    @property
    def depth(self) -> int:
        return len(self._open)

    def enter(self, name: str) -> None:
        self._open.append(name)
        self._blocks.append(0)
        self._open_count[name] += 1

    def leave(self, name: str) -> None:
        """Close the innermost element of a name, if there is one, with all left open inside it."""
        count = self._open_count[name]
        while count and self._open_count[name] == count:
            self._open_count[self._open.pop()] -= 1
            self._pieces.append("}" * self._blocks.pop())

    def leave_all(self) -> None:
        while self._open:
            self.leave(self._open[-1])

    def write(self, position: int, code: str) -> None:
        """Put code on the line of a position. Its own line breaks stand for the source's."""
        missing = self.text.count("\n", self._done, position) if position > self._done else 0
        self._pieces += "\n" * missing, code
        self._done = max(self._done, position)
        for _ in range(code.count("\n")):
            self._done = self.text.find("\n", self._done) + 1 or len(self.text)

    def open_block(self, position: int, head: str = "") -> None:
        """It ends with the innermost element."""
        self._blocks[-1] += 1
        self.write(position, f"{head}{{")

    def bind(self, position: int, pattern: str) -> None:
        """Open a block in which the names of a pattern have values of an unknown type."""
        self.open_block(position, f"for (const [{' '.join(pattern.split())}] of _)")

    def loop(self, position: int, names: str, items: str) -> None:
        """The first name, or pattern, is the element. Those after it are counters."""
        element = re.sub(r"(?:,\s*+[\w$]++){1,2}\s*+$", "", names.strip())
        self.open_block(position, f"for (const {' '.join(element.split())} of {items})")
        if counters := names.strip()[len(element) + 1 :]:
            self.bind(position, counters)

    def expression(self, code: Code) -> None:
        """In brackets, a name is read."""
        self.write(code.position, f"[{code.text}];")

    def handler(self, code: Code) -> None:
        """One that is given by name is called with any arguments."""
        if PATH.fullmatch(code.text):
            self.write(code.position, f"{code.text}(...[]);")
        else:
            self.expression(code)


def _hold_default_export(script: str) -> str:
    """The file's default export is the component, so the script's own goes into a constant."""
    export = _DEFAULT_EXPORT.search(script)
    if export is None:
        return script
    start = export.end(1)
    if script[export.end() :].lstrip().startswith("class"):
        after_last_class = max(script.rfind("class ", 0, start), 0)
        decorators = _DECORATOR.finditer(script, after_last_class, start)
        indent = export[1]
        start = next((one.end() for one in decorators if one[0] == indent), start)
    decorated = script[start : export.end(1)]
    return f"{script[:start]}const {OPTIONS} = {decorated}{script[export.end() :]}"


def is_component(tag: str) -> bool:
    return ":" not in tag and (tag[0].isupper() or "." in tag)


def without_line_comments(code: str) -> str:
    """One at the end would swallow the code that is written after it."""
    return _LINE_COMMENT.sub(r"\1", code) if "//" in code else code
