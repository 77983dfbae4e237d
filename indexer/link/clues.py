"""What a file shows of a receiver whose type is unknown: its name, and the members used on it."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator
from functools import cached_property

from indexer.facts import Op, Space
from indexer.link.resolver import Frame, Resolver
from indexer.link.units import Symbol
from indexer.link.values import Instance, Static, upper_bound

_LAST_WORD = re.compile(r"(?:[A-Z]|(?<![A-Za-z]))[a-z]*$")
_SEVERAL_WORDS = re.compile(r"[a-z\d](?:[A-Z]|_[a-z])")
_MAX_STEPS = 16
_STEPS = (Op.CALL, Op.MEMBER, Op.OPERATOR, Op.ITEM, Op.NARROW, Op.EXCLUDE, Op.UNION)
_NONE: frozenset[str] = frozenset()


def has_several_words(name: str) -> bool:
    return bool(_SEVERAL_WORDS.search(name))


class Clues:
    def __init__(self, resolver: Resolver, frame: Frame) -> None:
        self._resolver = resolver
        self._frame = frame
        self._expressions = frame.expressions
        self._definitions = frame.unit.definitions
        self._tracing: set[int] = set()

    def untested(self, receiver: int) -> int:
        """A type test that tells nothing leaves what else is known of a receiver."""
        while (expression := self._expressions[receiver])[0] in (Op.EXCLUDE, Op.NARROW):
            receiver = expression[3][0]
        return receiver

    def name(self, receiver: int) -> str:
        """Of the parameter, the field or the outer variable."""
        op, name, number, operands = self._expressions[receiver]
        if op == Op.PARAMETER:
            function = self._definitions[self._expressions[operands[0]][2]]
            return "".join(one.name for one in function.parameters[number : number + 1])
        return name if op in (Op.NAME, Op.MEMBER) else ""

    def is_self(self, receiver: int) -> bool:
        return self._expressions[receiver][0] == Op.SELF

    def product(self, receiver: int) -> str:
        """For the result of a call such as `get_user()`, the last word of the function's name."""
        op, _, _, operands = self._expressions[receiver]
        word = _LAST_WORD.search(self.name(operands[0])) if op == Op.CALL else None
        return word[0] if word else ""

    def label(self, receiver: int) -> str:
        return self.name(receiver) or self.product(receiver)

    def origin(self, receiver: int) -> tuple[Symbol | None, bool]:
        """The class that outside code got it from, and whether a call made it.

        As in `Order.rows.get()` and `fetch(Order, 1)`.
        """
        if receiver in self._tracing:  # `self.a = wrap(self.a.b())` leads back to itself
            return None, False
        self._tracing.add(receiver)
        try:
            return self._traced(receiver)
        finally:
            self._tracing.remove(receiver)

    def _traced(self, receiver: int) -> tuple[Symbol | None, bool]:
        is_made = False
        for op, _, _, operands in map(self._expressions.__getitem__, self._steps(receiver)):
            is_made |= op == Op.CALL
            for given in operands[: 2 if op == Op.CALL else 1]:
                if found := self._class_at(given):
                    return found, is_made
        return None, False

    def _steps(self, position: int) -> Iterator[int]:
        """From a receiver back along its chain, and on through this file's fields."""
        for _ in range(_MAX_STEPS):
            op, name, _, operands = self._expressions[position]
            if op not in _STEPS:
                return
            yield position
            position = operands[0]
            if op == Op.MEMBER and self.is_self(position):
                position = self._field_value(position, name)

    def _class_at(self, position: int) -> Symbol | None:
        value = self._resolver.value(self._frame, position)
        made = upper_bound(value.of) if type(value) is Static else None
        return made.symbol if type(made) is Instance and made.symbol.id else None

    def _field_value(self, this: int, name: str) -> int:
        owner = self._frame.unit.symbol(self._expressions[self._expressions[this][3][0]][2])
        fields = (self._definitions[one] for one in owner.inside.get(name, ()))
        return next((one.value for one in fields if one.kind == "field"), Op.UNKNOWN)

    def summary(self, receiver: int) -> Hashable:
        """All that tells one receiver from another, but for its origin."""
        used = self.members(receiver), self.methods(receiver)
        return self.name(receiver), self.product(receiver), self.is_self(receiver), used

    def members(self, receiver: int) -> frozenset[str]:
        return frozenset(self._used.get(receiver, ())) if receiver else _NONE

    def methods(self, receiver: int) -> frozenset[str]:
        return self._called.get(receiver, _NONE) if receiver else _NONE

    def methods_of_namesakes(self, receiver: int) -> frozenset[str]:
        """Within one file, a name mostly stands for one type."""
        return self._called_by_name.get(self.name(receiver).lstrip("_@"), _NONE)

    @cached_property
    def _used(self) -> dict[int, dict[str, bool]]:
        """Each receiver's members, and whether they are called."""
        used: dict[int, dict[str, bool]] = defaultdict(dict)
        for op, name, space, operands in self._expressions:
            if op == Op.MEMBER:
                members = used[self.untested(operands[0])]
                members[name] = space == Space.CALL or members.get(name, False)
        return used

    @cached_property
    def _called(self) -> dict[int, frozenset[str]]:
        return {
            receiver: frozenset(filter(members.get, members))
            for receiver, members in self._used.items()
            if True in members.values()
        }

    @cached_property
    def _called_by_name(self) -> dict[str, frozenset[str]]:
        called: dict[str, frozenset[str]] = {}
        for receiver, methods in self._called.items():
            if name := self.name(receiver).lstrip("_@"):
                called[name] = called.get(name, _NONE) | methods
        return called
