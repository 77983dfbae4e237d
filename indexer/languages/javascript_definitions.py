"""JavaScript's many ways to name a function, a class or an object."""

import re
from collections.abc import Callable
from functools import partial

from tree_sitter import Node

from indexer.facts import DEFAULT_EXPORT, Op, Space
from indexer.kinds import FUNCTION_KINDS, TYPE_KINDS, Flag
from indexer.languages import forms, javascript_docs
from indexer.languages.forms import parts
from indexer.languages.javascript_holders import (
    EXPORT_OBJECTS,
    FUNCTIONS,
    holder_of,
    unwrapped,
)
from indexer.languages.javascript_literals import has_code, is_passing_data
from indexer.languages.javascript_sightings import sightings
from indexer.languages.reader import Draft, Reader
from indexer.languages.typescript_merges import merge_in_module, merge_standard

_VALUE_NODES = FUNCTIONS | {"class", "object"}
_OBJECT_NODES = ("object", "call_expression")  # a literal, or `Object.create(base)`
# The field that names a value, by the type of the node that holds both.
_NAMED_BY = {
    "variable_declarator": "name",
    "public_field_definition": "name",
    "field_definition": "property",
    "pair": "key",
}
_UNNAMED_MEMBERS = {"call_signature": "()", "construct_signature": "new()", "index_signature": "[]"}
GLOBAL_OBJECTS = ("window", "globalThis", "global")
GLOBAL_TYPE = "Window"
_SPREADS = "spreads"
_TYPED_COMMENT = re.compile(rb"@(?:[a-z]+\s*\{|template)")
_DOCUMENTED_KINDS = FUNCTION_KINDS | {"class"}
_COMMONJS = re.compile(rb"\brequire\s*\(|\bexports\b")
# A name in lower case that is used as a class is.
_MADE = re.compile(rb"(?:\n(?=[\w$]+\.prototype\b)|[=(] ?new )([a-z][\w$]*+)(?=\(|\.prototype)")
_BINDS_THIS = re.compile(rb"\s*\.bind\(\s*this")
_TOP_CLASS = re.compile(rb"\n(?:export |default |declare |abstract )*class ([\w$]+)")
_NAMESPACE = re.compile(rb"namespace ([\w$]+)\s*\{")
# A global declaration of one of these adds to the standard type; it does not replace it.
_STANDARD_TYPES = ("Array", "ReadonlyArray", "Map", "Set", "Promise", "Object", GLOBAL_TYPE)


def refine(reader: Reader, draft: Draft) -> bool:
    definition, node = draft.definition, draft.node
    kind = node.type
    if definition.kind == "file":
        definition.flags |= _script_flags(reader, node)
        draft.is_ambient = bool(definition.flags & Flag.EXPORT)
        return True
    if kind in _OBJECT_NODES and not has_code(reader, node):
        return False
    if result := node.child_by_field_name("return_type") or (
        kind in _UNNAMED_MEMBERS and node.child_by_field_name("type")
    ):
        draft.captures["result"] = [result]
    if kind in _VALUE_NODES or kind in _OBJECT_NODES:
        _name_value(reader, draft)
    if kind in _OBJECT_NODES:
        _refine_object(reader, draft)
    elif kind in _UNNAMED_MEMBERS:
        definition.name = _UNNAMED_MEMBERS[kind]
        definition.flags |= Flag.HIDDEN
    elif kind == "ambient_declaration":
        definition.flags |= Flag.GLOBAL
        draft.is_ambient = True
    elif definition.kind == "method":
        _classify_method(draft)
    elif definition.kind == "module":
        _refine_namespace(reader, draft)
    elif definition.kind in ("class", "interface") and definition.name:
        _refine_type(reader, draft)
    _settle_this(reader, draft)
    if draft.parent and (spreads := draft.parent.notes.get(_SPREADS)):
        definition.flags |= Flag.REPLACEABLE if node.end_byte <= spreads[-1].start_byte else 0
    if definition.kind in _DOCUMENTED_KINDS and _has_typed_comments(reader):
        _when_ready(draft, partial(javascript_docs.describe, reader, draft))
    if draft.parent and draft.parent.is_ambient and definition.name not in _STANDARD_TYPES:
        definition.flags |= Flag.GLOBAL
    return True


def _refine_object(reader: Reader, draft: Draft) -> None:
    if draft.node.type != "object":
        draft.bases.append(partial(reader.value, parts(parts(draft.node)[-1])[0]))
        return
    draft.on_ready = partial(_add_properties, reader, draft)
    spreads = (one for one in draft.node.named_children if one.type == "spread_element")
    # What a call returns, such as Vuex's `mapActions(…)`, adds keys rather than replacing them.
    draft.notes[_SPREADS] = [one for one in spreads if not reader.text(one).endswith(")")]
    if is_passing_data(reader, draft):
        draft.definition.flags |= Flag.HIDDEN


def _when_ready(draft: Draft, step: Callable[[], None]) -> None:
    earlier = draft.on_ready

    def both() -> None:
        if earlier:
            earlier()
        step()

    draft.on_ready = both


def _settle_this(reader: Reader, draft: Draft) -> None:
    definition, node, kind = draft.definition, draft.node, draft.node.type
    first = next(iter(parts(node.child_by_field_name("parameters"))), None)
    if first and forms.child_of_type(first, "this") and (own := first.child_by_field_name("type")):
        draft.captures["this"] = [own]
    if kind == "arrow_function" or (kind == "function_expression" and _binds_this(reader, node)):
        definition.flags |= Flag.OUTER_THIS
    elif definition.kind in ("function", "lambda") and kind != "class_static_block":
        is_class = definition.name[:1].isupper() or (
            kind == "function_declaration" and definition.name in sightings(_MADE, reader.source)
        )
        definition.flags |= Flag.CONSTRUCTS if is_class else Flag.OWN_THIS


def _script_flags(reader: Reader, program: Node) -> int:
    """A file that is no module shares its top-level names with the other scripts.

    A declaration file shares them with modules too, which EXPORT stands for.
    """
    is_module = forms.child_of_type(program, "import_statement", "export_statement")
    if is_module or not reader.path.endswith((".js", ".ts")) or _COMMONJS.search(reader.source):
        return 0
    return Flag.EXPORT if reader.path.endswith(".d.ts") else Flag.GLOBAL


def _has_typed_comments(reader: Reader) -> bool:
    return reader.path.endswith(("js", "jsx")) and bool(sightings(_TYPED_COMMENT, reader.source))


def _binds_this(reader: Reader, function: Node) -> bool:
    return bool(_BINDS_THIS.match(reader.source, function.end_byte))


def _refine_namespace(reader: Reader, draft: Draft) -> None:
    """Each block of a namespace sees the names of the others."""
    if sightings(_NAMESPACE, reader.source)[draft.definition.name] > 1:
        body = draft.captures["body"][0]
        draft.on_ready = partial(reader.add_wildcard, body, partial(_all_blocks, reader, draft))


def _all_blocks(reader: Reader, namespace: Draft) -> int:
    outer = namespace.parent
    if outer and outer.node.type == "internal_module":
        return forms.member(reader, _all_blocks(reader, outer), namespace.definition.name)
    return reader.value(namespace.name_node)


def _refine_type(reader: Reader, draft: Draft) -> None:
    definition = draft.definition
    is_top = draft.parent is not None and draft.parent.parent is None
    if (
        definition.kind == "interface"
        and is_top
        and definition.name in sightings(_TOP_CLASS, reader.source)
    ):
        definition.kind = "extension"  # it adds to the class of its name
        draft.captures["type"] = draft.captures["name"]
    parameters = parts(draft.node.child_by_field_name("type_parameters"))
    defaults = [parameter.child_by_field_name("value") for parameter in parameters]

    def read_defaults() -> None:
        definition.expected = reader.emit(Op.TUPLE, "", 0, tuple(map(reader.type, defaults)))

    if any(defaults):
        draft.on_ready = read_defaults
    if definition.kind == "interface" and (block := draft.parent):
        if definition.name == GLOBAL_TYPE and block.is_ambient:
            _when_ready(draft, partial(merge_standard, reader, draft))
        elif block.definition.kind == "module":
            _when_ready(draft, partial(merge_in_module, reader, draft))


def _classify_method(draft: Draft) -> None:
    definition = draft.definition
    if definition.name.startswith("#"):
        definition.flags |= Flag.DIRECT
    definition.name = definition.name.strip("\"'") or definition.name
    if definition.name == "constructor":
        definition.kind = "constructor"
    elif forms.child_of_type(draft.node, "get", "set"):
        definition.kind = "property"


def _name_value(reader: Reader, draft: Draft) -> None:
    """A function, class or object takes the name that it is given to."""
    definition, holder = draft.definition, holder_of(reader, draft.node)
    if holder is None:
        return
    name = None
    if holder.type in _NAMED_BY:
        name = holder.child_by_field_name(_NAMED_BY[holder.type])
        if definition.kind == "object" and holder.child_by_field_name("type"):
            draft.held_by = name if name and name.type.endswith("identifier") else None
            name = None  # its declared type counts first
        if definition.kind == "lambda" and forms.child_of_type(holder, "static"):
            definition.flags |= Flag.STATIC
    elif holder.type == "arguments" and definition.kind == "object":
        _name_mixin(reader, draft, holder)
    elif holder.type == "assignment_expression":
        name = _assigned_name(reader, draft, holder)
    elif holder.type == "export_statement" and draft.name_node is None:
        definition.name = DEFAULT_EXPORT
        draft.name_node = forms.child_of_type(holder, "default")
    if draft.name_node and definition.kind == "lambda" and holder.type != "export_statement":
        itself = partial(reader.value, draft.node)  # its body has its own name in any case
        _when_ready(draft, partial(reader.bind, definition.name, draft.name_node, itself))
    if name and name.type.endswith(("identifier", "string")):
        draft.name_node, definition.name = name, reader.text(name).strip("\"'")
    elif holder.type != "export_statement" and draft.name_node:
        definition.flags |= Flag.LOCAL  # a function expression's own name is seen only inside it
        draft.is_bound = definition.kind != "lambda" or _is_wrapped_as_itself(reader, draft, holder)
    if definition.kind == "lambda" and definition.name:
        in_type = draft.parent is not None and draft.parent.definition.kind in TYPE_KINDS
        definition.kind = "method" if in_type or "owner" in draft.captures else "function"


def _is_wrapped_as_itself(reader: Reader, function: Draft, arguments: Node) -> bool:
    """`const save = logged(function save() {})`."""
    declarator = arguments.parent and arguments.parent.parent
    name = declarator and declarator.child_by_field_name("name")
    return name is not None and reader.text(name) == function.definition.name


def _assigned_name(reader: Reader, draft: Draft, assignment: Node) -> Node | None:
    left = assignment.child_by_field_name("left")
    if left is None or left.type != "member_expression":
        return None
    owner, name = left.child_by_field_name("object"), left.child_by_field_name("property")
    if owner is None or reader.text(left) == "module.exports":
        if draft.name_node is None and draft.definition.kind != "object":
            draft.definition.name = DEFAULT_EXPORT
        return None
    if reader.text(owner) in EXPORT_OBJECTS:
        draft.definition.flags |= Flag.EXPORT_ONLY
        return name
    if name and reader.text(name) == "prototype":
        _extend(reader, draft, owner)
        return None
    if reader.text(owner).endswith(".prototype"):
        owner = owner.child_by_field_name("object") or owner
    elif owner.type == "this":
        draft.captures["member_of_this"] = [owner]
        return name
    elif draft.definition.kind in FUNCTION_KINDS:
        draft.definition.flags |= Flag.STATIC
    elif draft.definition.flags & Flag.LOCAL:
        return None
    if reader.text(owner) in GLOBAL_OBJECTS and not draft.definition.flags & Flag.LOCAL:
        draft.definition.flags |= Flag.GLOBAL
    draft.captures["owner"] = [owner]
    _add_other_names(reader, draft, assignment, reader.text(left).rpartition(".")[0])
    return name


def _add_other_names(reader: Reader, draft: Draft, assignment: Node, owner: str) -> None:
    """`reply.set = reply.header = function () {}` is one method under two names."""
    names, outer = [], assignment.parent
    while outer and outer.type == assignment.type:
        left = parts(outer)[0]
        if left.type == "member_expression" and reader.text(parts(left)[0]) == owner:
            names.append(parts(left)[-1])
        outer = outer.parent

    def add() -> None:
        assert draft.parent
        for name in names:
            method = partial(reader.emit, Op.DEFINITION, "", draft.index)
            reader.add_member(draft.parent, reader.text(name), name, method)

    if names and draft.definition.kind == "lambda":
        _when_ready(draft, add)


def _name_mixin(reader: Reader, draft: Draft, arguments: Node) -> None:
    """`Object.assign(Shape.prototype, { ... })`."""
    first = parts(arguments)[0]
    owner = first.child_by_field_name("object")
    is_assign = reader.source.endswith((b"assign", b"extend"), 0, arguments.start_byte)
    if is_assign and owner and reader.text(first).endswith(".prototype"):
        _extend(reader, draft, owner)


def _extend(reader: Reader, draft: Draft, owner: Node) -> None:
    draft.definition.kind = "extension"
    draft.definition.name = reader.text(owner).rpartition(".")[2]
    draft.captures["type"] = [owner]


def _add_properties(reader: Reader, draft: Draft) -> None:
    for part in parts(draft.node):
        key, value = part.child_by_field_name("key"), part.child_by_field_name("value")
        if part.type == "shorthand_property_identifier":
            key = value = part
        is_data = value and value.type == "object" and not has_code(reader, value)
        if key and value and (is_data or unwrapped(value).type not in _VALUE_NODES):
            reader.add_member(
                draft, reader.text(key).strip("\"'"), key, partial(any_value, reader, value)
            )
        elif part.type == "spread_element":
            draft.bases.append(partial(reader.value, forms.child(0)(part)))


def any_value(reader: Reader, node: Node) -> int:
    return reader.value(node, Space.ANY)
