"""Rewrites a Vue or Svelte file as TSX: its scripts, and its template's expressions and tags.

Every line stays where it was. A loop or a slot becomes a block, so that its names are in scope.
"""

import re
from abc import ABC, abstractmethod

# Stand in for the component, whose name only the path tells, and for its own default export.
COMPONENT = "__component"
OPTIONS = "__options"

_STRING = r""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|`(?:[^`\\]|\\(?s:.))*+`"""
_BRACE = re.compile(rf"[{{}}]|{_STRING}|/\*(?s:.*?)(?:\*/|\Z)|(?<!\S)//[^\n]*")
_MARKUP = re.compile(r"<!--(?s:.*?)(?:-->|\Z)|<(/?)([A-Za-z][\w.:-]*+)|\{")
_ATTRIBUTE = re.compile(r"""\s*+(?:(/?>|\Z)|(\{)|([^\s=>{/]++|(?s:.))(\s*+=\s*+)?)""")
_VALUE = re.compile(r""""([^"]*+)"?|'([^']*+)'?|([^\s>]*+)""")
_DEFAULT_EXPORT = re.compile(r"(?m)^([ \t]*+)export[ \t]+default\b")
_PATH = re.compile(r"\s*+[A-Za-z_$][\w$.]*+\s*+")
_VOID_ELEMENTS = re.compile(r"area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr")
_VUE_LOOP = re.compile(r"\s*+\(?(.*?)\)?\s(?:in|of)\s(.*)", re.DOTALL)
_SVELTE_BLOCK = re.compile(r"\s*+([#:/@])(\w++)(.*)", re.DOTALL)
_SVELTE_LOOP = re.compile(r"(.*)\sas\s([^(]*+)(.*)", re.DOTALL)
# `$: name = value` declares the name.
_REACTIVE = re.compile(r"(?m)^([ \t]*+)\$:[ \t]*+(?=[A-Za-z_]\w*+[ \t]*+=(?!=))")
_SVELTE_CALLS = ("use", "transition", "in", "out", "animate")


class _Translator(ABC):
    def __init__(self, text: str) -> None:
        self.text = text
        self._pieces = [f"export default function {COMPONENT}() {{}};"]
        self._done = 0  # the line breaks before this have been written
        self._open_blocks = 0

    def write(self, position: int, code: str) -> None:
        """Put code on the line of a position. Its own line breaks stand for the source's."""
        missing = self.text.count("\n", self._done, position) if position > self._done else 0
        self._pieces += "\n" * missing, code
        self._done = max(self._done, position)
        for _ in range(code.count("\n")):
            self._done = self.text.find("\n", self._done) + 1 or len(self.text)

    def open_block(self, position: int, head: str) -> None:
        self._open_blocks += 1
        self.write(position, f"{head}{{")

    def close_blocks(self, count: int) -> None:
        count = min(count, self._open_blocks)
        self._open_blocks -= count
        self._pieces.append("}" * count)

    def expression(self, position: int, code: str, *, is_handler: bool = False) -> None:
        """A handler given by name is called with any arguments. In brackets, a name is read."""
        if is_handler and _PATH.fullmatch(code):
            self.write(position, f"{code}(...[]);")
        else:
            self.write(position, f"[{code.replace(';', ',') if '{' not in code else code}];")

    def translate(self) -> str:
        position = 0
        while match := _MARKUP.search(self.text, position):
            position = match.end()
            if match[0] == "{":
                position = self.braces(match.start())
            elif match[1]:
                self.end_element(match[2])
            elif match[2]:
                position = self._element(match[2], position)
        self.close_blocks(self._open_blocks)
        self.write(len(self.text), "")
        return "".join(self._pieces)

    def _element(self, name: str, start: int) -> int:
        is_raw = name.lower() in ("script", "style")
        if not is_raw:
            self.start_element(name, start)
        position = start
        while (match := _ATTRIBUTE.match(self.text, position)) and match[1] is None:
            if match[2]:
                position = self.braces(match.start(2))
            else:
                position = self.attribute(match[3], match.end(), has_value=bool(match[4]))
        position = match.end() if match else position
        if (match and match[1] == "/>") or _VOID_ELEMENTS.fullmatch(name):
            self.end_element(name)
        elif is_raw:
            closing = re.compile(f"(?i)</{name}|\\Z").search(self.text, position)
            end = closing.start() if closing else position
            if name.lower() == "script" and "json" not in self.text[start:position]:
                script = _DEFAULT_EXPORT.sub(rf"\1const {OPTIONS} =", self.text[position:end])
                self.write(position, f"{script};")
            return end
        return position

    def start_element(self, name: str, position: int) -> None:
        if ":" not in name and (name[0].isupper() or "." in name):
            self.write(position, f"<{name}/>;")

    @abstractmethod
    def end_element(self, name: str) -> None: ...

    @abstractmethod
    def braces(self, start: int) -> int:
        """Read what starts at an opening brace, and return where it ends."""

    @abstractmethod
    def attribute(self, name: str, start: int, *, has_value: bool) -> int:
        """Read the value that starts here, and return where it ends."""


class _Vue(_Translator):
    def __init__(self, text: str) -> None:
        super().__init__(text)
        self._names: list[str] = []  # of the open elements
        self._blocks: list[int] = []  # how many blocks each of them opened
        self._last_close = text.rfind("}}")

    def start_element(self, name: str, position: int) -> None:
        self._names.append(name)
        self._blocks.append(0)
        if "-" in name and ":" not in name:
            self.write(position, f"<{name}/>;")
        else:
            super().start_element(name, position)

    def end_element(self, name: str) -> None:
        is_open = name in self._names[-8:]  # HTML lets a few end tags be left out
        while is_open:
            self.close_blocks(self._blocks.pop())
            is_open = self._names.pop() != name

    def braces(self, start: int) -> int:
        if not self.text.startswith("{{", start) or start >= self._last_close:
            return start + 1
        end = self.text.find("}}", start)
        self.expression(start, self.text[start + 2 : end])
        return end + 2

    def attribute(self, name: str, start: int, *, has_value: bool) -> int:
        value = _VALUE.match(self.text, start) if has_value else None
        if value is None:
            return start
        code = value[value.lastindex or 0]
        if name == "v-for" and (loop := _VUE_LOOP.fullmatch(code)):
            self._open(start, _loop_head(loop[1], loop[2]))
        elif name.startswith(("#", "v-slot", "slot-scope")):
            self._open(start, f"for (const [{code}] of _)")
        elif name.startswith((":", "@", "v-")):
            self.expression(start, code, is_handler=name.startswith(("@", "v-on:")))
        return value.end()

    def _open(self, position: int, head: str) -> None:
        if self._blocks:
            self._blocks[-1] += 1
            self.open_block(position, head)


class _Svelte(_Translator):
    def end_element(self, name: str) -> None:
        """Only its blocks bind names."""

    def braces(self, start: int, *, is_handler: bool = False) -> int:
        depth, end = 0, len(self.text)
        for match in _BRACE.finditer(self.text, start):
            depth += (match[0] == "{") - (match[0] == "}")
            if not depth:
                end = match.start()
                break
        code = self.text[start + 1 : end]
        if block := _SVELTE_BLOCK.fullmatch(code):
            self._block(start + 1 + block.start(3), *block.groups())
        else:
            self.expression(start, code, is_handler=is_handler)
        return min(end + 1, len(self.text))

    def _block(self, position: int, sign: str, keyword: str, code: str) -> None:
        if sign == "/":
            self.close_blocks(1)
        elif keyword == "each" and (loop := _SVELTE_LOOP.fullmatch(code)):
            self.open_block(position, _loop_head(loop[2], loop[1]))
        elif keyword == "snippet":
            self.open_block(position, f"function {code}")
        elif keyword == "const":
            self.write(position, f"const {code};")
        elif keyword in ("then", "catch"):
            self.write(position, f"const [{code}] = _;")
        else:
            self.expression(position, re.sub(r"^\s*if\b|\s(?:then|catch)\b[^)]*$", "", code))
            if sign == "#":
                self.open_block(position, "")

    def attribute(self, name: str, start: int, *, has_value: bool) -> int:
        directive, _, subject = name.partition("|")[0].partition(":")
        if directive in _SVELTE_CALLS and _PATH.fullmatch(subject):
            self.expression(start, subject, is_handler=True)
        if not has_value:
            return start
        if self.text.startswith("{", start):
            return self.braces(start, is_handler=directive.startswith("on"))
        quote = self.text[start : start + 1]
        if quote not in ('"', "'"):
            return value.end() if (value := _VALUE.match(self.text, start)) else start
        position, stops = start + 1, re.compile(f"[{quote}{{]")
        while (stop := stops.search(self.text, position)) and stop[0] == "{":
            position = self.braces(stop.start(), is_handler=directive.startswith("on"))
        return stop.end() if stop else len(self.text)


def _loop_head(names: str, items: str) -> str:
    """The first name, or pattern, is the element. Those after it are counters."""
    element = re.sub(r"(?:,\s*+[\w$]++){1,2}\s*+$", "", names.strip())
    return f"for (const {' '.join(element.split())} of {items})"


def vue_as_script(text: str) -> str:
    return _Vue(text).translate()


def svelte_as_script(text: str) -> str:
    return _REACTIVE.sub(r"\1var ", _Svelte(text).translate())
