"""PHP's types, read from their text in the code or in a doc comment."""

import re

from tree_sitter import Node

from indexer.facts import Op
from indexer.languages import forms
from indexer.languages.php_names import named, this
from indexer.languages.php_tags import Tag, tags
from indexer.languages.reader import Reader
from indexer.languages.type_text import split

LISTS = frozenset({"array", "iterable", "list", "non-empty-array", "non-empty-list"})
ITERABLE = LISTS | {"Traversable", "Iterator", "Generator"}
VAGUE = frozenset({"mixed", "object", "callable"})
_SCALARS = frozenset({"string", "int", "integer", "float", "bool", "boolean", "true", "resource"})
_EMPTY = frozenset({"null", "void", "never", "false"})
# The prelude gives these one type parameter, for their values.
_KEYED = re.compile(
    r"\\?(?:Traversable|Generator|(?:Array)?Iterator|IteratorAggregate|ArrayObject)"
)
_NAMED = re.compile(r"(?s)(\$this|[\w\\-]+)(?:<(.*)>)?")
_CALLABLE = re.compile(r"(?s)(?:callable|\\?Closure)\([^()]*\):(.+)")
_SHAPE = re.compile(r"(?s)(?:array|list)\{(.*)\}")
_BOUND = re.compile(r"\s+(?:of|as)\s+([\w\\]+)")


def comment_above(reader: Reader, declaration: Node | None) -> str:
    above = declaration and forms.doc_above(declaration)
    return reader.text(above) if above else ""


def tags_above(reader: Reader, declaration: Node | None, name: str) -> list[Tag]:
    return tags(comment_above(reader, declaration)).get(name, [])


def from_text(reader: Reader, text: str, at: Node, bound: int = Op.UNKNOWN) -> int:
    """`bound` serves for a template that has none of its own."""
    options = [one.lstrip("?") for one in split(text, "|&")]
    if any(one.endswith("[]") for one in options):  # `Item[]|Traversable` holds items either way
        options = [one for one in options if one.lstrip("\\") not in ITERABLE]
    return reader.union(_option(reader, one, at, bound) for one in options)


def _option(reader: Reader, text: str, at: Node, bound: int) -> int:
    if found := _NAMED.fullmatch(text):
        arguments = [from_text(reader, one, at) for one in split(found[2], ",")] if found[2] else []
        return _applied(reader, found[1], arguments, at, bound)
    if found := _CALLABLE.fullmatch(text):
        return forms.signature(reader, from_text(reader, found[1], at), ())
    if text.endswith("[]"):
        return array_of(reader, _option(reader, text[:-2], at, Op.UNKNOWN))
    if text.startswith("(") and text.endswith(")"):
        return from_text(reader, text[1:-1], at, bound)
    if found := _SHAPE.fullmatch(text):  # an entry with a name for its key is unknown
        entries = enumerate(split(found[1], ","))
        items = (from_text(reader, one.removeprefix(f"{n}:"), at) for n, one in entries)
        return reader.emit(Op.TUPLE, "", 0, tuple(items))
    return Op.UNKNOWN


def _applied(reader: Reader, name: str, arguments: list[int], at: Node, bound: int) -> int:
    values = arguments[1:2] or arguments
    element = values[0] if values else Op.UNKNOWN
    if name in LISTS:
        return array_of(reader, element)
    if name == "class-string":
        return element and forms.class_of(reader, element)
    if name in _SCALARS or "-" in name:  # such as `positive-int`
        return forms.builtin(reader, name)
    if name in _EMPTY or name in VAGUE:
        return Op.NOTHING if name in _EMPTY else Op.UNKNOWN
    if name in ("self", "static", "$this"):
        return this(reader, at)
    if name == "parent":
        return forms.wrap(reader, Op.SUPER, this(reader, at))
    for draft in reader.enclosing(at).outwards():
        if name in draft.definition.type_parameters:
            own = template_bound(reader, name, draft.node)
            return forms.wrap(reader, Op.TYPE_VARIABLE, own or bound, name)
        if f"type {name}" in draft.notes:
            return Op.UNKNOWN
    given = values if _KEYED.fullmatch(name) else arguments
    return forms.instance(reader, named(reader, name, at), *given)


def array_of(reader: Reader, element: int) -> int:
    return forms.builtin(reader, "Traversable", element)


def template_bound(reader: Reader, name: str, declaration: Node) -> int:
    templates = tags_above(reader, declaration, "template")
    for tag in templates:
        found = _BOUND.match(tag.rest) if tag.type == name else None
        if found and not any(found[1] == other.type for other in templates):
            # Read from outside the declaration, so that no bound can lead back to itself.
            return from_text(reader, found[1], declaration)
    return Op.UNKNOWN
