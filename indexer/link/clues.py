"""What a file shows of a receiver whose type is unknown: its name, and the members used on it."""

import re
from collections import defaultdict
from functools import cached_property

from indexer.facts import Op, Space
from indexer.link.resolver import Frame

_LAST_WORD = re.compile(r"(?:[A-Z]|(?<![A-Za-z]))[a-z]*$")
_NONE: frozenset[str] = frozenset()


class Clues:
    def __init__(self, frame: Frame) -> None:
        self._expressions = frame.expressions
        self._definitions = frame.unit.definitions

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

    def product(self, receiver: int) -> str:
        """For the result of a call such as `get_user()`, the last word of the function's name."""
        op, _, _, operands = self._expressions[receiver]
        word = _LAST_WORD.search(self.name(operands[0])) if op == Op.CALL else None
        return word[0] if word else ""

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
