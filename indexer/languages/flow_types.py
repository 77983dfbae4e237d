"""Reads one type in Flow's notation, and notes the edits that make it TypeScript."""

import re
from typing import NamedTuple

_MAX_DEPTH = 40
_PREFIXES = ("typeof", "keyof", "readonly", "infer", "implies", "renders", "-")
_VARIANCE = ("+", "-")
_ANY_MEMBERS = "[_: string]: any"


class Edit(NamedTuple):
    start: int
    end: int
    text: str


class NoTypeError(Exception):
    pass


class TypeReader:
    """A cursor over a file's tokens."""

    def __init__(self, tokens: list[re.Match[str]]) -> None:
        self._tokens = tokens
        self._words = [token[0] for token in tokens]
        self.at = 0
        self.edits: list[Edit] = []

    def peek(self, ahead: int = 0) -> str:
        at = self.at + ahead
        return self._words[at] if 0 <= at < len(self._words) else ""

    def _token(self, at: int) -> re.Match[str]:
        return self._tokens[min(at, len(self._tokens) - 1)]

    def is_name(self, ahead: int = 0) -> bool:
        return self.peek(ahead)[:1].replace("$", "_").isidentifier()

    def is_attached(self) -> bool:
        """Whether no space stands before the next token."""
        return self._token(self.at - 1).end() == self._token(self.at).start()

    def take(self, *words: str) -> bool:
        is_there = self.peek() in words
        self.at += is_there
        return is_there

    def expect(self, word: str) -> None:
        if not self.take(word):
            raise NoTypeError

    def replace(self, first: int, text: str) -> None:
        """Put the text in place of the tokens from `first` up to the cursor."""
        start, end = self._token(first).start(), self._token(self.at - 1).end()
        while self.edits and self.edits[-1].start >= start:
            self.edits.pop()
        self.edits.append(Edit(start, end, text))

    def swap(self, words: tuple[str, ...], text: str = "") -> bool:
        if is_there := self.take(*words):
            self.replace(self.at - 1, text)
        return is_there

    def _insert(self, before: int, text: str) -> None:
        start = self._token(before).start()
        at = len(self.edits)
        while at and self.edits[at - 1].start >= start:
            at -= 1
        self.edits.insert(at, Edit(start, start, text))

    def type(self, depth: int = 0, *, may_be_function: bool = True) -> None:
        """In `(x): T => x`, the arrow belongs to the code."""
        if depth > _MAX_DEPTH:
            raise NoTypeError
        self.take("|", "&")
        self._option(depth + 1, may_be_function)
        while self.peek(1) != "}" and self.take("|", "&", "is"):
            self._option(depth + 1, may_be_function)
        if self.take("extends"):
            for word in ("?", ":"):
                self.type(depth + 1)
                self.expect(word)
            self.type(depth + 1)

    def _option(self, depth: int, may_be_function: bool) -> None:
        first = self.at
        if self.take("?") and (not self.is_name() or self.peek() in _PREFIXES):
            self.replace(first, "")  # the grammar knows `?` only before a name
        while self.peek() in _PREFIXES and self.peek(1) not in ",;)>=:":
            if not self.swap(("implies", "renders")):
                self.at += 1
        self._primary(depth, may_be_function)
        while self.peek() in ("[", "?.") and self.is_attached():
            self.swap(("?.",))
            self.expect("[")
            self._listed("]", depth)
        if may_be_function and self.peek() == "=>":
            self._insert(first, "(_: ")
            self.swap(("=>",), ") =>")
            self.type(depth)

    def _primary(self, depth: int, may_be_function: bool) -> None:
        first, word = self.at, self.peek()
        if word == "component" and self.peek(1) in ("(", "<"):
            self.at += 1
            self.signature(depth)
            self.rendered(depth)
            self.replace(first, "any")
        elif word in ("(", "<") or (word == "hook" and self.peek(1) in ("(", "<")):
            self.swap(("hook",))
            self._function_or_group(depth, may_be_function)
        elif word == "{" or (word == "interface" and self.peek(1) == "{"):
            self.swap(("interface",))
            self.members(depth)
        elif self.take("["):
            self._listed("]", depth)
        elif self.is_name():
            self._name(depth)
        elif word[:1].isdigit() or word[:1] in tuple("'\"*"):
            self.at += 1
        else:
            raise NoTypeError

    def _name(self, depth: int) -> None:
        self.at += 1
        while self.take("."):
            self.at += 1
        if self.peek() == "<":
            self.angled(depth)

    def _listed(self, closing: str, depth: int) -> None:
        while not self.take(closing):
            self.swap(_VARIANCE)
            self.take("...")
            self._label()
            self.type(depth)
            if self.peek() != closing:
                self.expect(",")

    def angled(self, depth: int = 0) -> None:
        """Type arguments, or type parameters with their bounds and defaults."""
        self.expect("<")
        if self.take(">"):
            self.replace(self.at - 2, "")
            return
        while not self.take(">"):
            if self.is_name(1):
                self.swap((*_VARIANCE, "const"))
            if self.peek(1) in (":", "extends") and self.is_name():
                self.at += 2
                self.replace(self.at - 1, " extends" if self.peek(-1) == ":" else "extends")
            self.type(depth)
            if self.take("="):
                self.type(depth)
            if self.peek() != ">":
                self.expect(",")

    def _label(self) -> bool:
        length = 3 if self.peek(1) == "?" else 2
        is_there = self.peek(length - 1) == ":"
        self.at += length if is_there else 0
        return is_there

    def signature(self, depth: int) -> list[int]:
        """Reads `<T>(…)`, and returns where the parameters without a name start."""
        if self.peek() == "<":
            self.angled(depth)
        self.expect("(")
        unnamed = []
        while not self.take(")"):
            self.take("...")
            if not self._label():
                unnamed.append(self.at)
            self.type(depth)
            if self.peek() != ")":
                self.expect(",")
        return unnamed

    def name_parameters(self, starts: list[int]) -> None:
        for start in reversed(starts):
            self._insert(start, "_: ")

    def _function_or_group(self, depth: int, may_be_function: bool) -> None:
        unnamed = self.signature(depth)
        if self.peek() == "=>" and (may_be_function or not unnamed):
            self.name_parameters(unnamed)
            self.at += 1
            self.type(depth, may_be_function=may_be_function)

    def rendered(self, depth: int = 0) -> None:
        """What a component says that it renders."""
        first = self.at
        if self.take("renders"):
            self.take("?", "*")
            self.type(depth)
            self.replace(first, "")

    def members(self, depth: int = 0) -> None:
        self.expect("{")
        self.swap(("|",))
        self.swap(("|",))
        while not self.take("}"):
            first = self.at
            if not self.take("..."):
                self._member(depth)
            elif self.peek() in ",;|}":
                self.take(",", ";")
                self.replace(first, "")
            else:
                self.type(depth)
                self.replace(first, _ANY_MEMBERS)
            self.take(",", ";")
            self.swap(("|",))

    def _member(self, depth: int) -> None:
        if self.peek() in ("static", "get", "set") and self.peek(1) not in "?:(<":
            self.at += 1
        self.swap(_VARIANCE)
        while self.swap(("@",)):
            pass
        if self.take("["):
            if self.peek(1) == "in":
                self.at += 2
            elif not self._label():
                self._insert(self.at, "_: ")
            self.type(depth)
            self.expect("]")
        elif self.peek() not in "(<":
            self.at += 1
        self.take("?")
        if self.peek() != ":":
            self.name_parameters(self.signature(depth))
        self.expect(":")
        self.type(depth)
