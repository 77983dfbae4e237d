"""The type that a key of a Go literal belongs to."""

from tree_sitter import Node

from indexer.languages.call_forms.base import text_of
from indexer.languages.forms import parts


def type_of_key(key: Node) -> str:
    """`pkg.T` for the `Name` of `pkg.T{Name: 1}` or `[]pkg.T{{Name: 1}}`. Else empty."""
    written = _type_around(key.parent) if key.parent else None
    if written and written.type == "generic_type":
        written = written.child_by_field_name("type")
    is_named = written and written.type in ("type_identifier", "qualified_type")
    return text_of(written) if is_named else ""


def _type_around(element: Node) -> Node | None:
    pair = element.parent
    value = pair.parent if pair and pair.type == "keyed_element" else pair
    holder = value.parent if value else None
    if holder is None:
        return None
    if holder.type == "composite_literal":
        return holder.child_by_field_name("type")
    # An inner literal may leave out its type, which is then that of the outer one's items.
    outer = _type_around(holder) if holder.type == "literal_element" else None
    if outer is None:
        return None
    is_key = holder.next_sibling is not None and holder.next_sibling.type == ":"
    item = outer.child_by_field_name("element") or outer.child_by_field_name(
        "key" if is_key else "value"
    )
    return parts(item)[0] if item and item.type == "pointer_type" else item
