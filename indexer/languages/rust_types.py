"""Rust's types, and the patterns that take values of them apart."""

from collections.abc import Iterable, Iterator
from functools import partial

from tree_sitter import Node

from indexer.facts import Op, Space
from indexer.languages import forms
from indexer.languages.base import Destructure, Read, Step
from indexer.languages.forms import parts
from indexer.languages.reader import Reader
from indexer.languages.rust_macros import PERHAPS

# Bounds that bring no method worth following.
_MARKERS = frozenset({"Send", "Sync", "Sized", "Unpin", "Copy", "Clone", "Debug", "Eq", "Hash"})


def first_known(reader: Reader, options: Iterable[int]) -> int:
    """All branches have one type, so any that is known will do."""
    found: int = Op.NOTHING
    for option in list(options)[: forms.SAMPLED_ELEMENTS][::-1]:
        if found == Op.NOTHING or (found == Op.UNKNOWN and option != Op.NOTHING):
            found = option
        elif option not in (Op.UNKNOWN, Op.NOTHING, found):
            found = forms.with_fallback(reader, option, found)
    return found


# Types.


def _named_type(reader: Reader, node: Node) -> int:
    name = reader.text(node)
    if name == "_":
        return _collected(reader, node)
    if name != "Self":
        return forms.instance(reader, reader.value(node, Space.TYPE))
    # Spelt out, the type's variables can be inferred from a constructor's arguments.
    impl = reader.enclosing(node).parent
    if impl and impl.definition.kind == "extension":
        written = impl.captures["type"][0]
        if written.type == "generic_type":
            return reader.type(written)
    return reader.this(node)


def _collected(reader: Reader, hole: Node) -> int:
    """The `_` in `Vec<_>` is the element of the iterator that is collected into it."""
    place: Node | None = hole
    depth = 0
    while place and place.type in ("type_identifier", "type_arguments", "generic_type"):
        depth += place.type == "generic_type"
        place = place.parent
    if place and place.type == "let_declaration":
        place = place.child_by_field_name("value")
    method = place and place.child_by_field_name("function")
    if not method or not reader.source.endswith(b".collect", 0, method.end_byte):
        return Op.UNKNOWN
    if hole.prev_named_sibling or hole.next_named_sibling:
        return Op.UNKNOWN
    element = forms.operate(reader, "element", reader.value(method.child_by_field_name("value")))
    # `Result<Vec<_>>` holds what the elements unwrap to.
    return element if depth == 1 else forms.operate(reader, "unwrap", element)


def _generic_type(reader: Reader, node: Node) -> int:
    name, listed = node.child_by_field_name("type"), node.child_by_field_name("type_arguments")
    arguments = [reader.type(one) for one in parts(listed) if one.type != "lifetime"]
    if name and reader.text(name) == PERHAPS:
        return reader.union((*arguments, Op.UNKNOWN))
    holds_function = len(arguments) == 1 and reader.expression(arguments[0])[0] == Op.SIGNATURE
    if holds_function and name and reader.text(name) in ("Box", "Rc", "Arc"):
        return arguments[0]
    return forms.instance(reader, reader.value(name, Space.TYPE), *arguments)


def _function_type(reader: Reader, node: Node) -> int:
    get = node.child_by_field_name
    parameters = map(reader.type, parts(get("parameters")))
    return forms.signature(reader, reader.type(get("return_type")), parameters)


def real_bounds(reader: Reader, node: Node) -> list[Node]:
    return [
        bound
        for bound in parts(node)
        if bound.type not in ("lifetime", "removed_trait_bound", "use_bounds")
        and reader.text(bound).rpartition("::")[2] not in _MARKERS
    ]


def _bounds(reader: Reader, node: Node) -> int:
    kept = [reader.type(bound) for bound in real_bounds(reader, node)]
    if len(kept) > 1 and node.type == "bounded_type":
        return forms.wrap(reader, Op.TYPE_VARIABLE, reader.union(kept), "dyn")
    return reader.union(kept) if kept else Op.UNKNOWN


def _qualified(reader: Reader, node: Node) -> int:
    """`<T as Trait>`: the type or, where that is not known, the trait."""
    get = node.child_by_field_name
    return first_known(reader, (reader.type(get("type")), reader.type(get("alias"))))


# Patterns.


def _fields_pattern(reader: Reader, node: Node) -> Iterator[tuple[Node, Step | None]]:
    head, *fields = _places(node)
    for position, field in _numbered(fields):
        name = field.child_by_field_name("name") if field.type == "field_pattern" else None
        label = reader.text(name) if name else str(position)
        target = (field.child_by_field_name("pattern") or name) if name else field
        yield target or field, partial(_field_of, reader, head, label)


def _field_of(reader: Reader, head: Node, label: str, whole: int) -> int:
    """A field of the struct or of the enum's variant that a pattern names."""
    name = reader.text(head).rpartition("::")[2]
    if name in ("Some", "Ok"):
        return forms.operate(reader, "unwrap", whole)
    if name == "Err":
        return forms.operate(reader, "error", whole)
    found = forms.member(reader, whole, f"{name}.{label}")
    if name in ("State", "Json", "Extension"):
        found = first_known(reader, (forms.operate(reader, "extract", whole), found))
    if owner := head.child_by_field_name("path"):
        enum = forms.instance(reader, reader.value(owner, Space.TYPE))
        found = first_known(reader, (found, forms.member(reader, enum, f"{name}.{label}")))
        if reader.text(owner).rpartition("::")[2][:1].isupper():  # no module, so no struct follows
            return found
    struct = forms.instance(reader, reader.value(head, Space.TYPE))
    fields = (forms.member(reader, one, label) for one in ((whole,) if owner else (whole, struct)))
    return first_known(reader, (found, *fields))


def _same_value(reader: Reader, node: Node) -> Iterator[tuple[Node, Step | None]]:
    return ((part, None) for part in parts(node))


def _elements(reader: Reader, node: Node) -> Iterator[tuple[Node, Step | None]]:
    return ((part, partial(forms.operate, reader, "element")) for part in parts(node))


def _by_position(reader: Reader, node: Node) -> Iterator[tuple[Node, Step | None]]:
    return ((part, partial(forms.item, reader, at)) for at, part in _numbered(_places(node)))


def _numbered(places: list[Node]) -> Iterator[tuple[int, Node]]:
    """What follows `..` counts from the end."""
    rest = (at for at, one in enumerate(places) if one.type == "remaining_field_pattern")
    known = next(rest, len(places))
    return ((at if at < known else at - len(places), one) for at, one in enumerate(places))


def _places(node: Node) -> list[Node]:
    """`_` is no named node, but it takes a position."""
    return [one for one in node.children if one.type == "_" or (one.is_named and not one.is_extra)]


TYPES: dict[str, Read] = {
    "type_identifier": _named_type,
    "primitive_type": forms.primitive,
    "generic_type": _generic_type,
    "qualified_type": _qualified,
    "function_type": _function_type,
    "tuple_type": forms.tuple_or_group,
    "array_type": forms.container_type("slice", "element"),
    "bracketed_type": forms.type_in(0),
    **dict.fromkeys(("never_type", "lifetime", "removed_trait_bound"), forms.nothing),
    **dict.fromkeys(("trait_bounds", "bounded_type"), _bounds),
    **dict.fromkeys(("dynamic_type", "abstract_type"), forms.type_in("trait")),
    **dict.fromkeys(
        (
            "reference_type",
            "pointer_type",
            "type_binding",
            "higher_ranked_trait_bound",
            "parameter",
        ),
        forms.type_in("type"),
    ),
}
PATTERNS: dict[str, Destructure] = {
    "tuple_pattern": _by_position,
    "slice_pattern": _elements,
    "scoped_identifier": lambda reader, node: (),
    **dict.fromkeys(("tuple_struct_pattern", "struct_pattern"), _fields_pattern),
    **dict.fromkeys(
        ("ref_pattern", "mut_pattern", "reference_pattern", "captured_pattern", "or_pattern"),
        _same_value,
    ),
}
