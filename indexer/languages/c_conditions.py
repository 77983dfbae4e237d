"""The value of an `#if` condition, or None where it depends on a macro that is not known."""

import operator
import re
from collections.abc import Callable
from typing import NamedTuple, TypeAlias

# Longer conditions are unknown, which bounds the recursion and the size of the numbers.
MAX_LENGTH = 2000

Number: TypeAlias = int | None


class Macro(NamedTuple):
    is_defined: Number
    value: Number


UNDEFINED, UNKNOWN = Macro(0, 0), Macro(None, None)


def both(one: Number, other: Number) -> Number:
    return 0 if 0 in (one, other) else None if None in (one, other) else 1


def negated(one: Number) -> Number:
    return None if one is None else int(not one)


_TOKEN = re.compile(r"\w+|&&|\|\||[<>=!]=|<<|>>|\S")
_INTEGER = re.compile(r"(?:0x([\da-f]+)|0([0-7]+)|(\d+))[ul]*", re.IGNORECASE)
# From the loosest to the tightest. No condition that chooses a platform needs the others.
_LEVELS = (("||",), ("&&",), ("==", "!="), ("<", "<=", ">", ">="), ("+", "-"), ("*",))
_ARITHMETIC: dict[str, Callable[[int, int], int]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
}


def evaluate(text: str, macro: Callable[[str], Macro]) -> Number:
    if len(text) > MAX_LENGTH:
        return None
    parser = _Parser(text, macro)
    try:
        value = parser.binary(0)
    except ValueError:
        return None
    return value if parser.take("") and (value is None or value.bit_length() <= 64) else None


class _Parser:
    def __init__(self, text: str, macro: Callable[[str], Macro]) -> None:
        self._tokens = ["", *reversed(_TOKEN.findall(text))]
        self._macro = macro

    def take(self, token: str) -> bool:
        is_next = self._tokens[-1] == token
        if is_next:
            self._tokens.pop()
        return is_next

    def _next(self) -> str:
        if not self._tokens[-1]:
            raise ValueError("the condition stops short")
        return self._tokens.pop()

    def binary(self, level: int) -> Number:
        if level == len(_LEVELS):
            return self._operand()
        left = self.binary(level + 1)
        while self._tokens[-1] in _LEVELS[level]:
            left = _apply(self._next(), left, self.binary(level + 1))
        return left

    def _operand(self) -> Number:
        token = self._next()
        if token == "!":
            return negated(self._operand())
        if token == "(":
            return self._closed(self.binary(0))
        if token == "defined":
            is_wrapped = self.take("(")
            is_defined = self._macro(self._next()).is_defined
            return self._closed(is_defined) if is_wrapped else is_defined
        if digits := _INTEGER.fullmatch(token):
            kind = digits.lastindex or 0
            return int(digits[kind], (0, 16, 8, 10)[kind])
        if not token.isidentifier():
            raise ValueError(f"`{token}` is no operand")
        if not self.take("("):
            return self._macro(token).value
        depth = 1  # a call such as `__has_include(<x.h>)`
        while depth:
            depth += {"(": 1, ")": -1}.get(self._next(), 0)
        return None

    def _closed(self, value: Number) -> Number:
        if not self.take(")"):
            raise ValueError("a parenthesis is left open")
        return value


def _apply(sign: str, left: Number, right: Number) -> Number:
    if sign == "&&":
        return both(left, right)
    if sign == "||":
        return negated(both(negated(left), negated(right)))
    return None if left is None or right is None else int(_ARITHMETIC[sign](left, right))
