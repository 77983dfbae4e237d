"""The accessors that Lombok writes for a field, by its annotations and those of its class."""

from tree_sitter import Node

from indexer.kinds import Flag
from indexer.languages.forms import child_of_type, parts
from indexer.languages.reader import Reader

_OF_FIELD = {"Getter": Flag.GETTER, "Setter": Flag.SETTER}
_OF_CLASS = {"Data": Flag.GETTER | Flag.SETTER, "Value": Flag.GETTER} | _OF_FIELD


def accessor_flags(reader: Reader, field: Node) -> int:
    modifiers, owner = child_of_type(field, "modifiers"), reader.enclosing(field).node
    flags = 0
    if not child_of_type(modifiers, "static"):
        flags = _annotated(reader, child_of_type(owner, "modifiers"), _OF_CLASS, flags)
    flags = _annotated(reader, modifiers, _OF_FIELD, flags)
    return flags & ~Flag.SETTER if child_of_type(modifiers, "final") else flags


def _annotated(reader: Reader, modifiers: Node | None, meanings: dict[str, int], flags: int) -> int:
    """`@Setter(AccessLevel.NONE)` takes back what another annotation gives."""
    refused = 0
    for annotation in parts(modifiers):
        name = reader.text(annotation.child_by_field_name("name") or annotation)
        given = meanings.get(name.removeprefix("lombok."), 0)
        flags |= given
        refused |= given if "NONE" in reader.text(annotation) else 0
    return flags & ~refused
