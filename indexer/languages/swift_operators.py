"""Swift's operators, which its grammar nests without regard to precedence.

It reads `a + b.c()` as `(a + b).c()`, so an operand's true owner is its last part.
"""

from tree_sitter import Node

from indexer.facts import Op
from indexer.languages import forms
from indexer.languages.reader import Reader


def _expressions(names: str) -> frozenset[str]:
    return frozenset(f"{name}_expression" for name in names.split())


_TESTS = _expressions("comparison equality conjunction disjunction check")
_RANGES = _expressions("range open_end_range open_start_range") | {"fully_open_range"}
ARITHMETIC = _expressions("additive multiplicative") | {"bitwise_operation"}
BINARY = ARITHMETIC | _expressions(
    "comparison equality conjunction disjunction nil_coalescing infix range"
)
PREFIXED = _expressions("try await")
OPERATIONS = BINARY | PREFIXED | _expressions("ternary open_start_range")
SUFFIXED = _expressions("call navigation postfix")
LITERALS = frozenset({"array_literal", "dictionary_literal", "tuple_expression"})
WITH_OWN_TYPE = _TESTS | _RANGES | ARITHMETIC | _expressions("infix")
_NUMBERS = {"real_literal": 1, "integer_literal": 2}
_TEST_SIGNS = ("!=", "!==", ">=", "<=", "~=")


def last_operand(node: Node | None) -> Node | None:
    while node and (
        node.type in OPERATIONS or (node.type == "prefix_expression" and not is_implicit(node))
    ):
        node = node.children[-1]
    return node


def is_implicit(prefixed: Node) -> bool:
    """`.name`, a member of whichever type its place expects."""
    return prefixed.children[0].type == "."


def is_comparison(reader: Reader, node: Node) -> bool:
    if node.type == "infix_expression":
        return reader.text(node.children[1]) in _TEST_SIGNS
    return node.type in ("comparison_expression", "equality_expression")


def operation(reader: Reader, node: Node) -> int:
    """Arithmetic mostly keeps the type of its first operand."""
    if node.type in _TESTS or is_comparison(reader, node):
        return forms.builtin(reader, "Bool")
    if node.type in _RANGES:
        ends = [reader.value(one) for one in forms.parts(node)[:1]]
        closed = "ClosedRange" if forms.child_of_type(node, "...") else "Range"
        return forms.builtin(reader, closed if node.child_count == 3 else "PartialRangeFrom", *ends)
    if node.type not in ARITHMETIC:
        return Op.UNKNOWN
    return first_typed(reader, node.children[0], node.children[-1])


def first_typed(reader: Reader, *operands: Node | None) -> int:
    """A number takes the type of what it is combined with."""
    first, last = sorted(operands, key=lambda one: _NUMBERS.get(one.type if one else "", 0))
    return forms.with_fallback(reader, whole(reader, first) if first else 0, reader.value(last))


def whole(reader: Reader, node: Node) -> int:
    """The value of an entire expression, whose outermost operator may lie at its start."""
    start = node
    while start.type in SUFFIXED or start.type in PREFIXED:
        start = start.children[-1 if start.type in PREFIXED else 0]
    if start.type in ARITHMETIC and start != node:
        first = start.children[0]
        if first.type not in (*_NUMBERS, *ARITHMETIC):
            return forms.with_fallback(reader, reader.value(first), reader.value(node))
    elif start.type in WITH_OWN_TYPE:
        return reader.value(start)
    return reader.value(node)
