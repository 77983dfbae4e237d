"""The type that a key belongs to, in a literal of Go, Rust or C++, or in a pattern of Rust."""

import re

from tree_sitter import Node

from indexer.languages.call_forms.base import text_of
from indexer.languages.forms import ancestors, parts

# By language, what a key looks like in the text. It spares most files a parse.
KEY_SHAPES = {
    "go": re.compile(r"\b(\w++)\s*:(?!=)"),
    "rust": re.compile(r"(?<![\w.:])(\w++)\s*(?::(?!:)|[,}])"),
    "cpp": re.compile(r"[{,]\s*\.(\w++)"),
}
_RUST_KEYS = ("field_initializer", "shorthand_field_initializer", "field_pattern")


def type_of_key(key: Node) -> str:
    """Its names joined by dots. Empty if the node is no key, or the type is not written."""
    pair = key.parent
    if pair is None:
        return ""
    if pair.type in _RUST_KEYS:
        is_key = key == (pair.child_by_field_name("name") or pair.named_children[0])
        return _rust_type(pair) if is_key else ""
    if pair.type == "field_designator":
        return _designated_type(pair)
    is_key = pair.type == "literal_element" and text_of(pair.next_sibling) == ":"
    return _go_type(pair) if is_key else ""


def _dotted(written: Node | None) -> str:
    return text_of(written).partition("<")[0].removesuffix("::").replace("::", ".")


def _rust_type(pair: Node) -> str:
    whole = next((o for o in ancestors(pair) if o.type.startswith("struct_")), pair)
    name = _dotted(whole.child_by_field_name("name") or whole.child_by_field_name("type"))
    return (name == "Self" and own_type(whole)) or name


def own_type(node: Node) -> str:
    """What Rust's `Self` stands for."""
    block = next((one for one in ancestors(node) if one.type == "impl_item"), None)
    return _dotted(block.child_by_field_name("type")) if block else ""


def _designated_type(designator: Node) -> str:
    """For the `.size` of `Box box{.size = 1}` or `Box{.size = 1}`."""
    pair = designator.parent
    holder = pair.parent.parent if pair and pair.parent and not designator.prev_sibling else None
    if holder and holder.type == "init_declarator":
        holder = holder.parent
    return _dotted(holder.child_by_field_name("type")) if holder else ""


def _go_type(element: Node) -> str:
    """`pkg.T` for the `Name` of `pkg.T{Name: 1}` or `[]pkg.T{{Name: 1}}`."""
    written = _type_around(element)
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
