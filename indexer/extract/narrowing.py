"""Where a type test is known to have passed. Grammars agree enough for one rule to serve all."""

from collections.abc import Iterator

from tree_sitter import Node

from indexer.extract.scopes import leaves
from indexer.languages.base import Syntax

_NOT = ("not", "!")
# The operator across which a test's outcome still holds, by that outcome.
_JOINS = {True: ("and", "&&"), False: ("or", "||")}


def where_true(test: Node, outcome: bool, syntax: Syntax) -> Iterator[tuple[int, int]]:
    """Byte ranges that control reaches only when the test had this outcome."""
    node = test  # the test passed whenever `node` has `outcome`
    while parent := node.parent:
        tokens = [child.type for child in parent.children[:2]]
        if parent.child_count == 2 and tokens[0] in _NOT:
            outcome = not outcome
        elif tokens[-1] in _JOINS[outcome]:
            yield node.end_byte, parent.end_byte
        elif parent.type not in syntax.wrappers:
            yield from _branches(parent, node, outcome, syntax)
            return
        node = parent


def _branches(
    statement: Node, condition: Node, outcome: bool, syntax: Syntax
) -> Iterator[tuple[int, int]]:
    get = statement.child_by_field_name
    rest = statement.end_byte, (statement.parent or statement).end_byte
    if get("condition") == condition:
        outcome ^= statement.type.startswith(("unless", "until"))
        taken, other = get("consequence") or get("body"), get("alternative")
        if outcome and taken:
            yield taken.start_byte, taken.end_byte
        elif other:
            yield other.start_byte, statement.end_byte
        failed = other if outcome else taken
        if failed and (leaves(failed, syntax) or (not outcome and "while" in statement.type)):
            yield rest
    elif statement.type == "case_clause":
        yield condition.end_byte, statement.end_byte
    elif outcome and statement.children[0].type == "assert":
        yield rest
    elif outcome and (before := condition.prev_sibling) and before.type == "if":
        yield statement.start_byte, before.start_byte  # `value if test else other`
