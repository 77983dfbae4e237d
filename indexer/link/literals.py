"""`const api: Api = { load() {} }`: where the type only has a field, the literal has the code."""

from indexer.facts import Op, Space
from indexer.link.resolver import Frame, Resolver
from indexer.link.values import UNKNOWN, Function, Instance, Value, Variable


def function_in_literal(resolver: Resolver, frame: Frame, owner: int, name: str) -> Function | None:
    """The function `name` of the expression `owner`, which has been evaluated."""
    found = _member(resolver, frame, owner, name)
    return found if type(found) is Function else None


def _member(resolver: Resolver, frame: Frame, owner: int, name: str) -> Value:
    literal = _literal(resolver, frame, owner)
    if type(literal) is not Instance or literal.symbol.kind != "object":
        return UNKNOWN
    return resolver.members.get(frame.unit, literal, name, Space.ANY)


def _literal(resolver: Resolver, frame: Frame, position: int) -> Value:
    value = frame.values.get(position)
    if type(value) is Variable:
        constant = value.symbol
        return resolver.reference(resolver.frame(constant.unit), constant.definition.expected)
    op, name, _, operands = frame.expressions[position]
    return _member(resolver, frame, operands[0], name) if op == Op.MEMBER else UNKNOWN
