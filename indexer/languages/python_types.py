"""Python's annotations, also those in quotes."""

import re

from tree_sitter import Node

from indexer.facts import ONE_VALUE, Op, Space
from indexer.languages import forms
from indexer.languages.base import Read
from indexer.languages.forms import parts
from indexer.languages.reader import Reader

# Annotations that only say something about their first argument.
_QUALIFIERS = frozenset(
    {"Optional", "ClassVar", "Final", "Annotated", "Required", "NotRequired", "ReadOnly", "InitVar"}
)
SPECIAL_FORMS = _QUALIFIERS | {"Union", "Type", "type", "Tuple", "tuple", "Callable", "Literal"}
_VAGUE_TYPES = frozenset({"Any", "object", "TypeAlias", "_TypeAlias", "Callable", *_QUALIFIERS})
_TYPE_TOKEN = re.compile(r"[\w.]+|[\[\],|]")
_MAX_QUOTED_TOKENS = 60


def last_name(reader: Reader, node: Node | None) -> str:
    if node is None or node.type not in ("identifier", "attribute"):
        return ""
    return reader.text(node).rpartition(".")[2]


def self_type(reader: Reader, at: Node) -> int:
    """An instance, in a class method too."""
    receiver = reader.this(at)
    op, _, _, operands = reader.expression(receiver)
    return operands[0] if op == Op.STATIC else receiver


def _apply(reader: Reader, name: str, base: int, arguments: list[int], at: Node) -> int:
    """`name[arguments]`, where the arguments may be none."""
    if name in ("Self", "None", "NoReturn", "Never"):
        return self_type(reader, at) if name == "Self" else Op.NOTHING
    if not arguments:
        is_any_class = name in ("Type", "type") and not _is_argument(at)
        return Op.UNKNOWN if is_any_class or name in _VAGUE_TYPES else forms.instance(reader, base)
    if name in _QUALIFIERS:
        return arguments[0]
    if name == "Union":
        return reader.union(arguments)
    if name in ("Type", "type"):
        return forms.wrap(reader, Op.STATIC, arguments[0])
    if name in ("Tuple", "tuple"):
        if arguments[1:] == [Op.NOTHING]:
            return forms.builtin(reader, "tuple", arguments[0])
        return reader.emit(Op.TUPLE, "", 0, tuple(arguments))
    if name == "Callable":
        op, _, _, parameters = reader.expression(arguments[0])
        return forms.signature(reader, arguments[-1], parameters if op == Op.TUPLE else ())
    if name == "Literal":
        return reader.emit(Op.BUILTIN, "str", ONE_VALUE)
    return forms.instance(reader, base, *arguments)


def _is_argument(node: Node) -> bool:
    """True for a base class too."""
    return node.parent is not None and node.parent.type == "argument_list"


def _named_type(reader: Reader, node: Node) -> int:
    return _apply(reader, last_name(reader, node), reader.value(node, Space.TYPE), [], node)


def subscripted_type(reader: Reader, node: Node) -> int:
    base, *arguments = parts(node)
    if node.type == "generic_type" and arguments:
        arguments = parts(arguments[0])
    types = [reader.type(argument) for argument in arguments]
    return _apply(reader, last_name(reader, base), reader.value(base, Space.TYPE), types, node)


def _quoted_type(reader: Reader, node: Node) -> int:
    tokens = _TYPE_TOKEN.findall(reader.text(node))[::-1]
    return _read_tokens(reader, tokens, node) if len(tokens) <= _MAX_QUOTED_TOKENS else Op.UNKNOWN


def _read_tokens(reader: Reader, tokens: list[str], at: Node) -> int:
    """One type from the end of a reversed token list."""
    name = tokens.pop() if tokens and tokens[-1] != "[" else ""
    arguments = []
    if tokens and tokens[-1] == "[":
        while tokens and tokens.pop() != "]":
            if tokens and tokens[-1] != "]":
                arguments.append(_read_tokens(reader, tokens, at))
    first, *rest = name.split(".")
    if first:
        base = forms.dotted(reader, reader.name(first, at, Space.TYPE), rest, Space.TYPE)
        found = _apply(reader, name.rpartition(".")[2], base, arguments, at)
    else:
        found = Op.NOTHING if name else reader.emit(Op.TUPLE, "", 0, tuple(arguments))
    if tokens and tokens[-1] == "|":
        tokens.pop()
        return reader.union((found, _read_tokens(reader, tokens, at)))
    return found


TYPES: dict[str, Read] = {
    "type": forms.type_in(0),
    "parenthesized_expression": forms.type_in(0),
    "identifier": _named_type,
    "attribute": _named_type,
    "generic_type": subscripted_type,
    "subscript": subscripted_type,
    "string": _quoted_type,
    "dotted_name": _quoted_type,
    "member_type": _quoted_type,
    "list": forms.tuple_of_types,
    **dict.fromkeys(("none", "ellipsis"), forms.nothing),
    **dict.fromkeys(("union_type", "binary_operator", "tuple"), forms.union_of_types),
}
