"""Ruby's definitions: types, methods on either side, and those that a call makes."""

from functools import partial

from tree_sitter import Node

from indexer.facts import Op, Space
from indexer.kinds import TYPE_KINDS, Flag
from indexer.languages import forms
from indexer.languages.forms import parts
from indexer.languages.reader import Captures, Draft, Reader


def _type_around(reader: Reader, at: Node) -> Draft | None:
    draft: Draft | None = reader.enclosing(at)
    while draft and draft.definition.kind not in TYPE_KINDS:
        draft = draft.parent
    return draft


def refine(reader: Reader, draft: Draft) -> bool:
    definition, node, captures = draft.definition, draft.node, draft.captures
    if definition.kind == "file" or draft.parent is None:
        return True
    if "maker" in captures:
        return _refine_generated(reader, draft, draft.parent)
    if "body" in captures and definition.kind not in TYPE_KINDS:
        draft.results.append(captures["body"][0])
    captures.setdefault("body", [node.children[-1]])
    definition.flags &= ~Flag.DECLARATION
    if definition.kind in TYPE_KINDS:
        _refine_type(reader, draft, draft.parent)
    elif definition.kind != "lambda":
        _refine_method(reader, draft)
    return True


def _refine_type(reader: Reader, draft: Draft, parent: Draft) -> None:
    definition = draft.definition
    definition.flags |= Flag.PARTIAL | Flag.DYNAMIC
    if definition.name == "ClassMethods" and parent.definition.kind == "trait":
        parent.bases.append(
            lambda: forms.instance(reader, reader.emit(Op.DEFINITION, "", draft.index))
        )
    for listed in draft.captures.get("fields", ()):
        draft.on_ready = partial(_add_struct_fields, reader, draft, listed)


def _add_struct_fields(reader: Reader, draft: Draft, listed: Node) -> None:
    """`Struct.new(:a, :b)` names the fields, and `Class.new(Base)` the superclass."""
    for argument in parts(listed):
        if argument.type in ("constant", "scope_resolution"):
            draft.bases.append(partial(reader.type, argument))
        elif argument.type == "simple_symbol":
            reader.add_member(draft, reader.text(argument)[1:], argument, lambda: Op.UNKNOWN)


def _refine_method(reader: Reader, draft: Draft) -> None:
    definition = draft.definition
    if definition.kind == "function":
        if draft.node.parent and draft.node.parent.type in ("body_statement", "block_body"):
            definition.flags |= Flag.PRIVATE  # a helper of the block around it
    elif draft.node.type == "singleton_method" or _is_in_singleton(draft):
        definition.flags |= Flag.CLASS_METHOD
        definition.spaces = Space.APART
    elif definition.name == "initialize":
        definition.kind = "constructor"


def _is_in_singleton(draft: Draft) -> bool:
    node = draft.node.parent
    while node and node.type not in ("singleton_class", "class", "module"):
        node = node.parent
    return node is not None and node.type == "singleton_class"


def _refine_generated(reader: Reader, draft: Draft, parent: Draft) -> bool:
    """A method that a call such as `attr_reader :name` makes."""
    definition, node = draft.definition, draft.node
    maker = reader.text(draft.captures["maker"][0])
    name = definition.name = definition.name[1:]
    if name.startswith("@") or (parent.definition.kind not in TYPE_KINDS and "let" not in maker):
        return False
    definition.flags &= ~Flag.DECLARATION
    if parent.definition.kind not in TYPE_KINDS:
        definition.kind = "function"
    _refine_method(reader, draft)
    if maker == "scope":
        definition.spaces = Space.APART
        draft.value = lambda: forms.wrap(reader, Op.STATIC, reader.this(node))
    elif maker in ("belongs_to", "has_one"):
        model = name.title().replace("_", "")
        draft.value = lambda: forms.instance(reader, reader.name(model, node, Space.TYPE))
    elif "let" in maker:
        definition.flags |= Flag.PRIVATE
    elif "attr" in maker:
        draft.value = lambda: forms.member(reader, reader.this(node), f"@{name}")
        if not maker.startswith("attr"):
            definition.spaces = Space.CALL | Space.APART
        if maker.endswith("writer"):
            definition.name += "="
        elif not maker.endswith("reader"):
            itself = lambda: reader.emit(Op.DEFINITION, "", draft.index)  # noqa: E731
            draft.on_ready = partial(reader.add_member, parent, f"{name}=", node, itself)
    return True


def add_mixin(reader: Reader, node: Node, captures: Captures) -> None:
    """The module that comes last is searched first, and all before the superclass."""
    if owner := _type_around(reader, node):
        owner.bases.insert(0, partial(reader.type, node))


def add_alias(reader: Reader, node: Node, captures: Captures) -> None:
    new, old = (reader.text(captures[which][0]).lstrip(":") for which in ("name", "value"))
    if owner := _type_around(reader, node):
        spaces = Space.CALL | Space.APART
        reader.add_member(
            owner, new, node, lambda: forms.member(reader, reader.this(node), old, spaces)
        )


def assign_field(reader: Reader, node: Node, captures: Captures) -> None:
    if owner := _type_around(reader, node):
        name = captures["name"][0]
        reader.add_member(
            owner, reader.text(name), name, partial(reader.value, captures["value"][0])
        )
