"""What a type test says of its subject, and where. Grammars agree enough for one rule for all."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from functools import partial
from typing import NamedTuple

from tree_sitter import Node

from indexer.extract.exits import EVERYWHERE, leaves
from indexer.extract.expressions import ExpressionReader
from indexer.extract.grammar import Match
from indexer.extract.scopes import Binding
from indexer.facts import AT_RUN_TIME, Op, Space
from indexer.languages import forms
from indexer.languages.base import Syntax
from indexer.languages.reader import Captures, Later

_NOT = ("not", "!")
# The operator across which a test's outcome still holds, by that outcome.
_JOINS = {True: ("and", "&&"), False: ("or", "||")}
_ASSERTS = re.compile(rb"assert(?:\.ok|(?!Not|False)\w*)|invariant")
_MAX_TOKENS = 8  # of a node around a test, with its comments
# Each failed test builds on the one before. A name with more bindings than this gets no more.
_MAX_EXCLUDED = 16
_MAX_TESTS = 400  # the same of any test


class _Stretch(NamedTuple):
    start: int
    until: int
    hole: Node | None = None


def add_test(reader: ExpressionReader, match: Match, assigned: Mapping[str, list[int]]) -> None:
    """`assigned` has, by their target's text, the bytes of the assignments that bind no name."""
    variant, test, captures = match
    subject = captures["name"][0]
    name, scope = reader.text(subject), reader.scopes.at(subject.start_byte)
    if scope.is_container or len(scope.names.get(name, ())) > _MAX_TESTS:
        return

    changes = assigned.get(name, [])
    if variant == "member":
        roots = scope.names.get(name.partition(".")[0], ())
        changes = sorted([*changes, *(one.start for one in roots if not one.narrows)])
    later = bisect_right(changes, test.end_byte)
    changed_at = changes[later] if later < len(changes) else EVERYWHERE

    def bindings(outcome: bool, read: Later) -> Iterator[Binding]:
        for start, end, hole in _where(test, outcome, reader.syntax, name):
            until = min(end, changed_at)
            yield Binding(test, read, start, Space.VALUE, hole=hole, until=until, narrows=True)

    outcome, tested = "not" not in captures, partial(_tested, reader, captures)
    may_exclude = variant != "new" and "type" in captures and "exact" not in captures
    if variant == "member":
        for binding in bindings(outcome, tested):
            reader.add_member_test(name, binding)
        for binding in bindings(not outcome, tested) if may_exclude else ():
            binding.has_failed = True
            reader.add_member_test(name, binding)
        return
    # Read at the test's last byte, where a `:=` inside it has taken effect.
    before = partial(reader.name_at, name, test.end_byte - 1, Space.VALUE)
    passed = tested if variant == "new" else partial(_narrowed, reader, before, tested)
    found = list(bindings(outcome, passed))
    has_room = len(scope.names.get(name, ())) < _MAX_EXCLUDED
    if may_exclude and has_room and subject.type in reader.syntax.names:
        found += bindings(not outcome, partial(_excluded, reader, before, tested))
    for binding in found:
        scope.add(name, binding)


def _tested(reader: ExpressionReader, captures: Captures) -> int:
    if "guard" in captures:
        result = reader.emit(Op.CALL, "", 0, (reader.callee(captures["guard"][0]),))
        return forms.operate(reader, "guard", result)
    if "superclass" in captures:
        return forms.class_of(reader, reader.type(captures["superclass"][0]))
    return reader.type(captures["type"][0])


def _narrowed(reader: ExpressionReader, before: Later, tested: Later) -> int:
    return reader.emit(Op.NARROW, "", AT_RUN_TIME, (before(), tested()))


def _excluded(reader: ExpressionReader, before: Later, tested: Later) -> int:
    value = before()
    is_symbol = reader.expression(value)[0] in (Op.NAME, Op.DEFINITION)  # it stays a target
    return value if is_symbol else reader.emit(Op.EXCLUDE, "", 0, (value, tested()))


def _where(test: Node, outcome: bool, syntax: Syntax, subject: str) -> Iterator[_Stretch]:
    """What control reaches only when the test had this outcome."""
    node = test  # the test had it whenever `node` has `outcome`
    while parent := node.parent:
        tokens = [child.type for child in parent.children[:_MAX_TOKENS] if not child.is_extra]
        if len(tokens) == 2 and tokens[0] in _NOT:
            outcome = not outcome
        elif tokens[:2][-1] in _JOINS[outcome]:
            yield _Stretch(node.end_byte, parent.end_byte)
        elif parent.type not in syntax.wrappers:
            yield from _branches(parent, node, outcome, syntax)
            yield from _arms(parent) if outcome else _after_repair(parent, node, subject)
            return
        node = parent


def _branches(
    statement: Node, condition: Node, outcome: bool, syntax: Syntax
) -> Iterator[_Stretch]:
    get = statement.child_by_field_name
    end, block_end = statement.end_byte, (statement.parent or statement).end_byte
    if get("condition") == condition:
        outcome ^= statement.type.startswith(("unless", "until"))
        taken, other = get("consequence") or get("body"), get("alternative")
        if outcome and taken:
            goes_on = other is not None and leaves(other, syntax)
            yield _Stretch(taken.start_byte, block_end if goes_on else taken.end_byte, other)
        elif statement.type == "while_statement" and b"break" not in (statement.text or b""):
            # It starts early, so that the loop's assignments count too.
            yield _Stretch(condition.end_byte, block_end, taken)
        elif taken and leaves(taken, syntax):
            yield _Stretch(other.start_byte if other else end, block_end)
        elif other:
            yield _Stretch(other.start_byte, end)
    elif outcome and statement.type == "case_clause":
        yield _Stretch(condition.end_byte, end)
    elif outcome and statement.children[0].type == "assert":
        yield _Stretch(end, block_end)
    elif outcome and (asserting := _asserting(statement, condition)):
        yield _Stretch(asserting.end_byte, (asserting.parent or asserting).end_byte)
    elif statement.type == "if_clause":  # of a comprehension, whose element stands before it
        if outcome and (element := forms.child(0)(statement.parent or statement)):
            yield _Stretch(element.start_byte, element.end_byte)
            yield _Stretch(end, block_end)
    elif (before := condition.prev_sibling) and before.type == "if":  # `one if test else other`
        first = _Stretch(statement.start_byte, before.start_byte)
        yield first if outcome else _Stretch(condition.end_byte, end)


def _arms(holder: Node) -> Iterator[_Stretch]:
    """Kotlin's `when { test -> … }` and `require(test)`, and PHP's `match (true)`."""
    arm = holder.parent
    if arm is None or holder.named_child_count != 1:
        return
    if holder.type in ("when_condition", "match_condition_list") and len(forms.parts(arm)) == 2:
        yield _Stretch(holder.end_byte, arm.end_byte)
    call = arm.parent and arm.parent.parent if holder.type == "value_argument" else None
    if call and call.parent and call.children[0].text in (b"require", b"check"):
        yield _Stretch(call.end_byte, call.parent.end_byte)


def _after_repair(statement: Node, condition: Node, subject: str) -> Iterator[_Stretch]:
    """After `if isinstance(path, str): path = Path(path)`, the old value has failed the test."""
    get = statement.child_by_field_name
    body = get("consequence") if get("condition") == condition and not get("alternative") else None
    if body and statement.type == "if_statement" and statement.parent:
        steps = (body, *body.named_children) if body.type.endswith("block") else (body,)
        start = f"{subject} = ".encode()
        if any((one.text or b"").startswith(start) for one in steps):
            # It starts early, so that the assignment counts too.
            yield _Stretch(condition.end_byte, statement.parent.end_byte, body)


def _asserting(holder: Node, condition: Node) -> Node | None:
    """The statement `assert(test)` or `assertTest(name)`, after which the test has passed."""
    call = holder.parent if holder.type == "arguments" else condition
    statement = call and call.parent
    if call is None or statement is None or statement.type != "expression_statement":
        return None
    function = call.child_by_field_name("function")
    return statement if function and _ASSERTS.fullmatch(function.text or b"") else None
