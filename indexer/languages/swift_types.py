"""Swift's types, with what a `where` clause says of their variables."""

from collections.abc import Iterator
from functools import partial

from tree_sitter import Node

from indexer.facts import SELF, Op, Space
from indexer.kinds import Flag
from indexer.languages import forms
from indexer.languages.forms import parts
from indexer.languages.reader import Draft, Reader


def split_type(node: Node) -> tuple[Node | None, Node | None]:
    names = [part for part in node.children if part.type == "type_identifier"]
    return (names[-2] if len(names) > 1 else None), (names[-1] if names else None)


def user_type(reader: Reader, node: Node) -> int:
    named, arguments = Op.UNKNOWN, list[int]()
    for part in parts(node):
        if part.type == "type_arguments":
            arguments = [reader.type(one) for one in parts(part)]
        elif not named:
            named = reader.value(part, Space.TYPE)
        else:
            owner = forms.instance(reader, named, *arguments)
            if reader.text(part) in ("Type", "Protocol"):
                return forms.class_of(reader, owner)
            is_filled = arguments or reader.expression(named)[0] == Op.TYPE_VARIABLE
            owner = forms.class_of(reader, owner) if is_filled else named
            named, arguments = forms.member(reader, owner, reader.text(part), Space.TYPE), []
    name = reader.expression(named)[1]
    if name in ("Any", "AnyObject"):
        return Op.UNKNOWN
    if name == "Optional" and arguments:
        return arguments[0]
    return forms.instance(reader, named, *(arguments or _constrained_element(reader, node)))


def _constrained_element(reader: Reader, bound: Node) -> list[int]:
    """`T: Sequence where T.Element == Disk` says the same as `T: Sequence<Disk>`."""
    holder = bound.parent
    if holder is None or holder.type not in ("type_parameter", "inheritance_constraint"):
        return []
    wanted = f"{reader.text(holder.children[0])}.Element"
    found = (one for name, one in _constraints(reader, reader.enclosing(bound)) if name == wanted)
    return [reader.type(one) for one in found][:1]


def _constraints(reader: Reader, draft: Draft) -> Iterator[tuple[str, Node]]:
    for listed in parts(forms.child_of_type(draft.node, "type_constraints")):
        if listed.type == "type_constraint" and len(sides := parts(listed.children[0])) > 1:
            yield reader.text(sides[-2]), sides[-1]


def optional_type(reader: Reader, node: Node) -> int:
    """Only a parameter shows its `nil`, since that may tell overloads apart."""
    held = reader.type(parts(node)[0])
    is_parameter = node.parent is not None and node.parent.type == "parameter"
    return reader.emit(Op.UNION, "", 0, (held, Op.NOTHING)) if is_parameter else held


def function_type(reader: Reader, node: Node) -> int:
    taken, *_, result = parts(node)
    listed = parts(taken) if taken.type == "tuple_type" else [taken]
    if any(reader.text(one).startswith("repeat ") for one in listed):
        return Op.UNKNOWN  # it takes any number
    return forms.signature(reader, reader.type(result), map(reader.type, listed))


def conditions(reader: Reader, draft: Draft) -> int:
    """What `where` asks of the variables of the type around: a tuple, labelled with their names."""
    own = draft.definition.type_parameters
    asked: dict[str, list[int]] = {}
    for name, node in _constraints(reader, draft):
        plain = name.removeprefix(f"{SELF}.").removeprefix("Iterator.")
        if "." not in plain and plain not in own:
            asked.setdefault(plain, []).append(reader.type(node))
    types = tuple(map(reader.union, asked.values()))
    return reader.emit(Op.TUPLE, ",".join(asked), 0, types) if asked else Op.UNKNOWN


def refine_associated(reader: Reader, draft: Draft) -> None:
    """An associated type is a variable, which each conforming type fills."""
    draft.definition.flags |= Flag.DECLARATION
    colon = forms.child_of_type(draft.node, ":")
    bound = colon and colon.next_named_sibling
    name = f"{SELF}.{draft.definition.name}"
    draft.value = lambda: reader.emit(Op.TYPE_VARIABLE, name, 0, (reader.type(bound),))


def add_variables(reader: Reader, draft: Draft) -> None:
    """A type's variables are members too, which is how its extensions see them."""
    for listed in parts(forms.child_of_type(draft.node, "type_parameters")):
        if listed.type == "type_parameter":
            name = reader.text(listed.children[0])
            if draft.definition.kind == "interface":  # it names an associated type
                draft.definition.type_parameters += (f"{SELF}.{name}",)
            else:
                member = reader.define("type", name, listed, draft)
                member.value = partial(reader.name, name, listed, Space.TYPE)
