"""JavaScript's many ways to name a function, a class or an object."""

import re
from collections import Counter
from collections.abc import Callable
from functools import lru_cache, partial

from tree_sitter import Node

from indexer.facts import DEFAULT_EXPORT, Op, Space
from indexer.kinds import FUNCTION_KINDS, TYPE_KINDS, Flag
from indexer.languages import forms, javascript_docs
from indexer.languages.forms import parts
from indexer.languages.reader import Draft, Reader
from indexer.languages.typescript_merges import merge_in_module, merge_standard

_FUNCTIONS = frozenset({"arrow_function", "function_expression", "generator_function"})
_DEFINED_CODE = _FUNCTIONS | {"class", "method_definition"}
_CODE = _DEFINED_CODE | {"identifier", "shorthand_property_identifier", "new_expression"}
_RESULTS = frozenset({"call_expression", "await_expression", "spread_element", "as_expression"})
_KEEPS_RESULTS = (
    "return_statement",
    "arrow_function",
    "variable_declarator",
    "public_field_definition",
)
_VALUE_NODES = _FUNCTIONS | {"class", "object"}
_OBJECT_NODES = ("object", "call_expression")  # a literal, or `Object.create(base)`
_TRANSPARENT = ("parenthesized_expression", "as_expression", "satisfies_expression")
# The field that names a value, by the type of the node that holds both.
_NAMED_BY = {
    "variable_declarator": "name",
    "public_field_definition": "name",
    "field_definition": "property",
    "pair": "key",
}
_UNNAMED_MEMBERS = {"call_signature": "()", "construct_signature": "new()", "index_signature": "[]"}
EXPORT_OBJECTS = ("exports", "module.exports")
GLOBAL_OBJECTS = ("window", "globalThis", "global")
GLOBAL_TYPE = "Window"
_SPREADS = "spreads"
_MAX_OBJECT_DEPTH = 3
_MAX_WRAPPER_NAME = 24
# What these return stands for the function that they are given.
_OF_REACT = rb"(?:React\.)?(?:memo|forwardRef|useCallback|observer)\b"
_WRAPPER = re.compile(
    _OF_REACT + rb"|use(?:Debounce|Throttle)(?:Fn|dCallback)"
    rb"|(?:_\.|lodash\.)?(?:debounce|throttle|memoize(?:One)?)"
    rb"|(?:expressA|a)sync(?:Handler|Wrapper)|(?:catch|wrap)Async(?:Errors?)?"
)
_TYPED_COMMENT = re.compile(rb"@(?:[a-z]+\s*\{|template)")
_DOCUMENTED_KINDS = FUNCTION_KINDS | {"class"}
_COMMONJS = re.compile(rb"\brequire\s*\(|\bexports\b")
_GIVEN_METHOD = re.compile(rb"(?<![\w$.])([\w$]+)\.[\w$]+\s*=\s*(?:async\b|function\b|\(|\w+ ?=>)")
# A name in lower case that is used as a class is.
_MADE = re.compile(rb"(?:\n(?=[\w$]+\.prototype\b)|[=(] ?new )([a-z][\w$]*+)(?=\(|\.prototype)")
_CAST = re.compile(rb"[\s)]*as\s+(?!const\b|\s)")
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
    if kind in _OBJECT_NODES and not _has_code(reader, node):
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
    if _is_passing_data(reader, draft):
        draft.definition.flags |= Flag.HIDDEN


def _has_code(reader: Reader, node: Node) -> bool:
    is_literal = node.type == "object"
    if is_literal and (_holds_code(node, _MAX_OBJECT_DEPTH) or _holds_results(reader, node)):
        return True
    return _gains_code(reader, node)


def _holds_results(reader: Reader, literal: Node) -> bool:
    """As in `return { ...state, user: load() }`. Only TypeScript holds a key to its first type."""
    holder = _holder(reader, literal) if reader.path.endswith(("ts", "tsx")) else None
    if holder is None or holder.type not in _KEEPS_RESULTS or holder.child_by_field_name("type"):
        return False
    if _CAST.match(reader.source, literal.end_byte):
        return False
    values = [(one.child_by_field_name("value") or one).type for one in parts(literal)]
    return "spread_element" not in values[1:] and not _RESULTS.isdisjoint(values)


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
            kind == "function_declaration" and definition.name in _found(_MADE, reader.source)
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


@lru_cache(maxsize=4)
def _found(pattern: re.Pattern[bytes], source: bytes) -> Counter[str]:
    return Counter(match.decode() for match in pattern.findall(source))


def _gains_code(reader: Reader, node: Node) -> bool:
    """Whether the object is that of `app = {}`, in a file that goes on `app.start = () => {}`."""
    holder = _holder(reader, node)
    name = holder and holder.type == "variable_declarator" and holder.child_by_field_name("name")
    if not name or (holder and holder.child_by_field_name("type")):
        return False
    return reader.text(name) in _found(_GIVEN_METHOD, reader.source)


def _is_passing_data(reader: Reader, draft: Draft) -> bool:
    """An inner object that only mentions other code is needed for linking, but is no symbol."""
    is_inner = draft.definition.flags & Flag.LOCAL or (
        draft.parent and draft.parent.definition.kind == "object"
    )
    if not is_inner or _gains_code(reader, draft.node):
        return False
    return not _holds_code(draft.node, _MAX_OBJECT_DEPTH, _DEFINED_CODE)


def _has_typed_comments(reader: Reader) -> bool:
    return reader.path.endswith(("js", "jsx")) and bool(_found(_TYPED_COMMENT, reader.source))


def _binds_this(reader: Reader, function: Node) -> bool:
    return bool(_BINDS_THIS.match(reader.source, function.end_byte))


def _refine_namespace(reader: Reader, draft: Draft) -> None:
    """Each block of a namespace sees the names of the others."""
    if _found(_NAMESPACE, reader.source)[draft.definition.name] > 1:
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
        and definition.name in _found(_TOP_CLASS, reader.source)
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


def _holds_code(node: Node, depth: int, code: frozenset[str] = _CODE) -> bool:
    """Whether an object literal is more than data."""
    for part in node.named_children:
        value = _unwrapped(part.child_by_field_name("value") or part)
        if value.type in code or (code is _CODE and _is_required(value)):
            return True
        if value.type == "object" and depth and _holds_code(value, depth - 1, code):
            return True
    return False


def defines_methods(literal: Node) -> bool:
    return _holds_code(literal, 0, _DEFINED_CODE)


def _is_required(value: Node) -> bool:
    """`require("./x")`, or a member of that."""
    call = value.child_by_field_name("object") or value
    function = call.child_by_field_name("function")
    return function is not None and function.type == "identifier" and function.text == b"require"


def _classify_method(draft: Draft) -> None:
    definition = draft.definition
    if definition.name.startswith("#"):
        definition.flags |= Flag.DIRECT
    definition.name = definition.name.strip("\"'") or definition.name
    if definition.name == "constructor":
        definition.kind = "constructor"
    elif forms.child_of_type(draft.node, "get", "set"):
        definition.kind = "property"


def is_wrapper(call: Node) -> bool:
    function = call.child_by_field_name("function")
    is_name = function is not None and function.end_byte - function.start_byte < _MAX_WRAPPER_NAME
    return bool(function and is_name and _WRAPPER.fullmatch(function.text or b""))


def _keeps_its_result(reader: Reader, wrapper: Node) -> bool:
    """A variable whose members are used, as in `save.cancel()`, holds more than the function."""
    holder = wrapper.parent
    name = holder and holder.type == "variable_declarator" and holder.child_by_field_name("name")
    if not name or re.match(_OF_REACT, wrapper.text or b""):
        return False
    return f"{reader.text(name)}.".encode() in reader.source


def _unwrapped(value: Node) -> Node:
    """The function of `debounce(() => {})`, or else the value itself."""
    if value.type == "call_expression" and is_wrapper(value):
        first = next(iter(parts(value.child_by_field_name("arguments"))), value)
        return first if first.type in _FUNCTIONS else value
    return value


def _holder(reader: Reader, value: Node) -> Node | None:
    """The node that may give a value its name."""
    node = value
    while holder := node.parent:
        kind, outer = holder.type, holder.parent
        if kind == "arguments" and value.type in _FUNCTIONS and outer:
            if (
                not is_wrapper(outer)
                or parts(holder)[0] != node
                or _keeps_its_result(reader, outer)
            ):
                break
            holder = outer
        elif kind == "assignment_expression":  # `var app = module.exports = {}`
            outer = outer.parent if outer and outer.type == "parenthesized_expression" else outer
            is_chained = outer and outer.type in ("variable_declarator", kind)
            if not is_chained or reader.text(parts(holder)[0]) not in EXPORT_OBJECTS:
                break
        elif kind == "binary_expression":  # `var app = app || {}`
            if value.type != "object" or not _is_reopened(reader, holder):
                break
        elif kind not in _TRANSPARENT:
            break
        node = holder
    return holder


def _is_reopened(reader: Reader, fallback: Node) -> bool:
    name = fallback.parent and fallback.parent.child_by_field_name("name")
    return name is not None and reader.text(parts(fallback)[0]).rpartition(".")[2] == reader.text(
        name
    )


def _name_value(reader: Reader, draft: Draft) -> None:
    """A function, class or object takes the name that it is given to."""
    definition, holder = draft.definition, _holder(reader, draft.node)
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
        is_data = value and value.type == "object" and not _has_code(reader, value)
        if key and value and (is_data or _unwrapped(value).type not in _VALUE_NODES):
            reader.add_member(
                draft, reader.text(key).strip("\"'"), key, partial(any_value, reader, value)
            )
        elif part.type == "spread_element":
            draft.bases.append(partial(reader.value, forms.child(0)(part)))


def any_value(reader: Reader, node: Node) -> int:
    return reader.value(node, Space.ANY)
