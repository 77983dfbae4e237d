"""The fields of C's structs, and the struct that an expression is. The index keeps neither."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from tree_sitter import Node

from indexer.analysis.change.tree import Tree
from indexer.analysis.change.version import Version
from indexer.analysis.check.meanings import member_holder
from indexer.facts import Space
from indexer.languages.c_declarations import declarator_of
from indexer.languages.call_forms.base import field_text, text_of
from indexer.languages.forms import ancestors, parts
from indexer.link.resolver import Resolver
from indexer.link.values import Instance, Outside

_STRUCTS = ("struct_specifier", "union_specifier")
_DECLARATIONS = ("declaration", "parameter_declaration")
# The field of each that keeps its struct: stars and brackets make no difference here.
_OPERANDS = {"pointer_expression": "argument", "subscript_expression": "argument"}


class Struct(NamedTuple):
    path: str
    name: str  # `outer.field` for one that is written as the type of a field


class Body(NamedTuple):
    fields: dict[str, Node | None]  # their types
    first: int
    last: int


FOREIGN = Struct("", "")  # a type from outside the tree


def bodies_in(version: Version) -> dict[str, Body]:
    """By name. One that the file has twice, as for two platforms, has the fields of both."""
    found: dict[str, Body] = {}
    for token in version.tokens:
        listed = token.node.parent if token.text == "{" else None
        if listed and listed.parent and listed.parent.type in _STRUCTS:
            name, (first, _), (last, _) = _name(listed.parent), listed.start_point, listed.end_point
            known = found.get(name, Body({}, first + 1, 0))
            found[name] = Body(known.fields | dict(_fields(listed)), known.first, last + 1)
    found.pop("", None)
    return found


def _declared(statement: Node) -> list[str]:
    declarators = statement.children_by_field_name("declarator")
    return [text_of(declarator_of(one).name) for one in declarators]


def _name(struct: Node) -> str:
    """Its tag, or else that of its typedef or its field. One with no field joins its holder."""
    statement = struct.parent
    if (tag := field_text(struct, "name")) or statement is None:
        return tag
    own = _declared(statement)[:1]
    if statement.type != "field_declaration":
        return own[0] if own and statement.type == "type_definition" else ""
    outer = next((_name(one) for one in ancestors(statement) if one.type in _STRUCTS), "")
    return outer and ".".join([outer, *own])


def _fields(listed: Node) -> Iterator[tuple[str, Node | None]]:
    for one in listed.named_children:
        if one.type == "field_declaration":
            yield from ((name, one.child_by_field_name("type")) for name in _declared(one))
        elif one.type.startswith("preproc_"):
            yield from _fields(one)


class Structs:
    def __init__(self, tree: Tree, resolver: Resolver) -> None:
        self._resolver = resolver
        self.bodies = cache(lambda path: bodies_in(tree.version(path)))

    def owner(self, path: str, field: Node) -> Struct | None:
        """For the name in `a->name`, `a.name` or `{.name = 1}`. None if it is not known."""
        use = field.parent
        if use and use.type == "field_expression":
            return self._of_value(path, use.child_by_field_name("argument"))
        is_first = use and use.type == "field_designator" and not use.prev_sibling
        return self._of_list(path, use.parent.parent) if is_first and use and use.parent else None

    def _of_list(self, path: str, listed: Node | None) -> Struct | None:
        holder = listed.parent if listed else None
        if holder and holder.type == "initializer_list" and holder.parent:  # an array's item
            holder = holder.parent if "[" in field_text(holder.parent, "declarator") else None
        if holder and holder.type == "init_declarator":
            holder = holder.parent
        return self._of_type(path, holder.child_by_field_name("type")) if holder else None

    def _of_value(self, path: str, value: Node | None) -> Struct | None:
        if value is None:
            return None
        if value.type == "identifier":
            return self._of_type(path, _declared_type(value))
        if value.type == "cast_expression":
            return self._of_type(path, value.child_by_field_name("type"))
        if value.type == "parenthesized_expression":
            return self._of_value(path, parts(value)[-1])
        if operand := _OPERANDS.get(value.type):
            return self._of_value(path, value.child_by_field_name(operand))
        field = value.child_by_field_name("field")
        outer = self.owner(path, field) if field else None
        if outer in (None, FOREIGN) or not (
            outer and (body := self.bodies(outer.path).get(outer.name))
        ):
            return FOREIGN if outer == FOREIGN else None
        return self._of_type(outer.path, body.fields.get(text_of(field)))

    def _of_type(self, path: str, written: Node | None) -> Struct | None:
        if written and written.type == "type_descriptor":
            written = written.child_by_field_name("type")
        unit = self._resolver.project.unit(path)
        if not (written and unit):
            return None
        if written.child_by_field_name("body"):
            return Struct(path, _name(written))
        name = field_text(written, "name") if written.type in _STRUCTS else text_of(written)
        named = self._resolver.names.lookup(unit.file, name, Space.TYPE)
        made = member_holder(self._resolver.instance(named))
        if isinstance(made, Instance):
            return Struct(made.symbol.unit.path, made.symbol.name)
        return FOREIGN if isinstance(named, Outside) else None


def _declared_type(variable: Node) -> Node | None:
    """That of the nearest declaration above it."""
    name = text_of(variable)
    for block in ancestors(variable):
        function = declarator_of(block.child_by_field_name("declarator")).function
        parameters = parts(function.child_by_field_name("parameters")) if function else []
        for one in reversed([*parameters, *block.named_children]):
            is_above = one.type in _DECLARATIONS and one.start_byte < variable.start_byte
            if is_above and name in _declared(one):
                return one.child_by_field_name("type")
    return None
