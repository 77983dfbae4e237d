"""Finds the types in a Flow file and rewrites them as TypeScript. Every line stays where it was."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from indexer.languages import typescript_source
from indexer.languages.flow_types import NoTypeError, TypeReader

_PRAGMA = re.compile(r"@(?:no)?flow\b")
_HEAD = 3000  # characters, which is room for a licence above the pragma
# A project may check every file, with no pragma. GraphQL's `type Name {` is no sign.
_TYPED_LINE = re.compile(
    r"\n(?:import type(?:of)? (?!from\b)[\w{]|(?:export (?:default )?)?"
    r"(?:type \w++ ?[<=]|interface \w++<|(?:async )?function [\w$]++(?:<|\(\s*+[\w$]++\??:)))"
)
_TOKEN = re.compile(
    r"(?P<comment>//.*|(?<!\w)/\*(?s:.*?)(?:\*/|\Z))"
    r"""|"(?>(?:\\.|[^"\\\n])*)"?|'(?>(?:\\.|[^'\\\n])*)'?|`(?>(?s:\\.|[^`\\])*)`?"""
    r"|(?:(?<=[(=!])|(?<=[,=:&|] )|(?<=return )|(?<==> ))/(?>(?:\\.|[^/\\\n]){1,200})/"
    r"|[\w$]+|=>|\.\.\.|\?[?.]|\S"
)
_DECLARING = ("const", "let", "var")
_BEFORE_A_MEMBER = ("{", "}", ";", "static")
_BEFORE_AN_ARROW = ("async", "return", "default")


def is_flow(text: str) -> bool:
    return bool(_PRAGMA.search(text, 0, _HEAD) or _TYPED_LINE.search("\n" + text))


def prepare(text: str) -> str:
    reader = TypeReader([token for token in _TOKEN.finditer(text) if not token["comment"]])
    _Code(reader).read()
    pieces, done = list[str](), 0
    for start, end, new in reader.edits:
        pieces += text[done:start], new, "\n" * text.count("\n", start, end)
        done = end
    return typescript_source.prepare("".join([*pieces, text[done:]]))


@dataclass
class _Bracket:
    kind: str  # the opening sign, "class", "pattern", or "parameters" after a name
    unanswered: int = 0  # each `?` and `case` that still waits for its `:`
    has_class: bool = False  # the next `{` opens its body
    is_component: bool = False


class _Code:
    """Walks the code between the types, only far enough to tell which `:` starts one."""

    def __init__(self, reader: TypeReader) -> None:
        self._reader = reader
        self._open = [_Bracket("{")]
        self._closed = _Bracket("")
        self._is_component = False

    def read(self) -> None:
        reader = self._reader
        while word := reader.peek():
            before = reader.at
            if not word.isalpha():
                self._sign(word)
            elif reader.peek(-1) != ".":
                self._word(word)
            reader.at = max(reader.at, before + 1)

    def _attempt(self, read: Callable[[], object]) -> None:
        reader = self._reader
        at, count = reader.at, len(reader.edits)
        try:
            read()
        except NoTypeError:
            reader.at = at
            del reader.edits[count:]

    def _word(self, word: str) -> None:
        reader, around = self._reader, self._open[-1]
        is_declaration = reader.is_name(1) and reader.peek(2) in ("(", "<")
        if word == "case":
            around.unanswered += 1
        elif word == "class" and reader.peek(1) != ":":
            around.has_class = True
        elif word in ("type", "opaque") and reader.is_name(1):
            self._attempt(self._alias)
        elif word == "interface" and reader.is_name(1):
            self._attempt(self._with_members)
        elif word == "declare":
            self._attempt(self._declared)
        elif word in ("component", "hook") and is_declaration:
            reader.swap((word,), "function")
            self._is_component = word == "component"
        elif word == "as" and around.kind != "parameters":
            reader.at += 1
            self._attempt(reader.type)

    def _sign(self, sign: str) -> None:
        reader, around = self._reader, self._open[-1]
        if sign in "([{":
            self._open.append(self._opened(sign))
        elif sign in ")]}":
            self._closed = self._open.pop() if len(self._open) > 1 else _Bracket("")
            reader.at += 1
            if self._closed.is_component:
                self._attempt(reader.rendered)
        elif sign == "?":
            around.unanswered += reader.peek(1) not in ":,)"
        elif sign == ";":
            around.unanswered = 0
        elif sign == ":":
            self._colon(around)
        elif sign == "<":
            if (reader.is_name(-1) and reader.is_attached()) or ":" in map(reader.peek, (2, 3)):
                self._attempt(reader.angled)
        elif sign == "%" and reader.peek(1) == "checks":
            reader.at += 2
            reader.replace(reader.at - 2, "")
        elif self._marks_member(sign):
            reader.swap((sign,))

    def _marks_member(self, sign: str) -> bool:
        """A class's `+field` and `@@iterator`."""
        before, after = self._reader.peek(-1), self._reader.peek(1)
        if sign == "@":
            return "@" in (before, after)
        return sign in "+-" and self._open[-1].kind == "class" and before in _BEFORE_A_MEMBER

    def _opened(self, sign: str) -> _Bracket:
        reader, around = self._reader, self._open[-1]
        before = reader.peek(-1)
        if sign == "{" and around.has_class:
            around.has_class = False
            return _Bracket("class")
        if before in _DECLARING:
            return _Bracket("pattern")
        is_named = reader.is_name(-1) or (before == ">" and around.kind == "class")
        if sign == "(" and ((is_named and before not in _BEFORE_AN_ARROW) or self._is_component):
            is_component, self._is_component = self._is_component, False
            return _Bracket("parameters" if is_component else "named", is_component=is_component)
        return _Bracket(sign)

    def _colon(self, around: _Bracket) -> None:
        reader, before = self._reader, self._reader.peek(-1)
        if around.unanswered:
            around.unanswered -= 1
            return
        is_variable = reader.peek(-2) in _DECLARING or (
            before in "]}" and self._closed.kind == "pattern"
        )
        if before == ")" and reader.peek(1) == "%":  # `): %checks {` has no type
            reader.swap((":",))
        elif before == ")" or is_variable or around.kind not in ("{", "[", "pattern"):
            colon = reader.at
            reader.at += 1
            may_be_function = before != ")" or self._closed.kind != "("
            self._attempt(partial(reader.type, may_be_function=may_be_function))
            if is_variable and reader.peek() in ("of", "in"):
                reader.replace(colon, "")

    def _alias(self) -> None:
        reader = self._reader
        reader.swap(("opaque",))
        reader.expect("type")
        reader.at += 1
        if reader.peek() == "<":
            reader.angled()
        first = reader.at
        if reader.take(":"):
            reader.type()
            reader.replace(first, "")
        if reader.peek() == ";":
            reader.swap((";",), " = any;")
        else:
            reader.expect("=")
            reader.type()

    def _with_members(self) -> None:
        """An interface, or a class that is only declared."""
        reader = self._reader
        reader.at += 1
        while reader.peek() != "{":
            if reader.peek() == "<":
                reader.angled()
            elif reader.is_name() or reader.peek() in (".", ","):
                reader.at += 1
            else:
                raise NoTypeError
        reader.members()

    def _declared(self) -> None:
        reader = self._reader
        if reader.peek(1) == "export":
            reader.swap(("declare",))
        reader.at += 1
        reader.take("default")
        if reader.peek() == "class":
            self._with_members()
        elif reader.peek() == "function":
            reader.at += 2
            reader.name_parameters(reader.signature(0))
            reader.expect(":")
            reader.type()
