"""Vue and Svelte. A file is read as TSX, and defines a component that is named after it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from tree_sitter import Node

from indexer.facts import Op, Space
from indexer.kinds import Flag
from indexer.languages import forms, javascript_definitions
from indexer.languages.component_source import COMPONENT, OPTIONS, svelte_as_script, vue_as_script
from indexer.languages.javascript import TSX
from indexer.languages.reader import Captures, Draft, Reader

# Options of a Vue component whose functions all have the component as their `this`.
_SECTIONS = ("methods", "computed", "watch")
_NAMES = ("identifier", "shorthand_property_identifier")
# The field that declares names, where it is not `name`.
_DECLARES = {
    "for_in_statement": "left",
    "arrow_function": "parameter",
    "required_parameter": "pattern",
}
_COMPILER_NAMES = """
    defineProps defineEmits defineExpose defineModel defineOptions defineSlots withDefaults
    $emit $t $state $derived $effect $props $bindable $inspect $host
"""


def _pascal_case(name: str) -> str:
    return "".join(word[:1].upper() + word[1:] for word in re.split(r"[-_. ]", name))


def _component_name(path: str) -> str:
    *folders, name = path.rpartition(".")[0].split("/")
    return _pascal_case(folders[-1] if name == "index" and folders else name) or name


def _refine(reader: Reader, draft: Draft) -> bool:
    if not javascript_definitions.refine(reader, draft):
        return False
    definition, parent = draft.definition, draft.parent
    if definition.name == COMPONENT:
        definition.name, definition.kind = _component_name(reader.path), "class"
        definition.flags = Flag.EXPORT_ONLY | Flag.DYNAMIC
        draft.signature = definition.name
        # Its template may use it, unless the script gives the name to something else.
        draft.on_ready = partial(
            reader.add_wildcard, draft.node, partial(reader.emit, Op.DEFINITION)
        )
    elif definition.name == OPTIONS:
        definition.name = _component_name(reader.path)
        definition.flags |= Flag.HIDDEN | Flag.EXPORT_ONLY | Flag.DYNAMIC
    elif definition.kind == "object" and definition.name in _SECTIONS and parent:
        _join_section(reader, draft, parent)
    elif definition.kind == "method" and (options := _options_around(draft)):
        draft.captures.setdefault("this", [options.node])
    return True


def _options_around(method: Draft) -> Draft | None:
    """Those whose section has the method, perhaps inside `{ get, set }` or `{ handler }`."""
    section = None if method.definition.flags & Flag.OUTER_THIS else method.parent
    if section and method.definition.name in ("get", "set", "handler"):
        section = section if section.definition.name in _SECTIONS else section.parent
    if section is None or section.definition.name not in _SECTIONS:
        return None
    options = section.parent
    is_options = options and options.definition.kind == section.definition.kind == "object"
    return options if is_options else None


def _join_section(reader: Reader, section: Draft, options: Draft) -> None:
    section.definition.flags |= Flag.DYNAMIC
    options.definition.flags |= Flag.DYNAMIC
    if section.definition.name != "watch":
        options.bases.append(lambda: reader.emit(Op.DEFINITION, "", section.index))


def _offer_methods(reader: Reader, methods: Node, captures: Captures) -> None:
    """The template calls a component's methods by their bare names."""
    reader.add_wildcard(_root(methods), partial(reader.value, methods))


def _root(node: Node) -> Node:
    while node.parent:
        node = node.parent
    return node


def _template_names(reader: Reader, section: Node) -> Iterator[Node]:
    """Where the template spells a key of the section. In the script it would be another name."""
    keys = {
        reader.text(part.child_by_field_name("name") or part.child_by_field_name("key") or part)
        for part in forms.parts(section)
    }
    pending = [
        statement
        for statement in _root(section).named_children
        if reader.source.startswith((b"[", b"for (const "), statement.start_byte)
    ]
    while pending:
        node = pending.pop()
        declared = node.child_by_field_name(_DECLARES.get(node.type, "name"))
        pending += (child for child in node.named_children if child != declared)
        if node.type in _NAMES and reader.text(node) in keys:
            yield node


def _add_use(reader: Reader, kind: str, owner: Node | None, name: Node) -> None:
    text = reader.text(name)

    def target() -> int:
        is_free = reader.expression(reader.name(text, name))[:2] == (Op.NAME, text)
        is_meant = is_free or kind == "call"  # a loop's variable hides only what is read
        return forms.member(reader, reader.value(owner), text) if is_meant else Op.UNKNOWN

    reader.add_site(kind, text, name, target)


def _read_computed(reader: Reader, section: Node, captures: Captures) -> None:
    for name in _template_names(reader, section):
        _add_use(reader, "reference", section, name)


def _call_filters(reader: Reader, section: Node, captures: Captures) -> None:
    """`value | name` and `value | name(argument)`."""
    for name in _template_names(reader, section):
        piped = name.parent if name.parent and name.parent.type == "call_expression" else name
        if (sign := piped.prev_sibling) and sign.type == "|":
            _add_use(reader, "call", section, name)


def _call_watchers(reader: Reader, section: Node, captures: Captures) -> None:
    """`key: "method"` and `key: { handler: "method" }`."""
    options = section.parent and section.parent.parent
    for watcher in forms.parts(section):
        value = watcher.child_by_field_name("value")
        for option in forms.parts(value) if value and value.type == "object" else ():
            if (key := option.child_by_field_name("key")) and reader.text(key) == "handler":
                value = option.child_by_field_name("value")
        if name := forms.child_of_type(value, "string_fragment"):
            _add_use(reader, "call", options, name)


def _dashed_tag(reader: Reader, tag: Node, captures: Captures) -> None:
    name = reader.text(tag)
    reader.add_site("tag", name, tag, partial(reader.name, _pascal_case(name), tag, Space.CALL))


_SYNTAX = replace(
    TSX.syntax,
    hooks={
        **TSX.syntax.hooks,
        "methods": _offer_methods,
        "dashed_tag": _dashed_tag,
        "computed": _read_computed,
        "filters": _call_filters,
        "watch": _call_watchers,
    },
    refine=_refine,
)
_COMPONENT = replace(TSX, builtins=TSX.builtins | frozenset(_COMPILER_NAMES.split()))

VUE = replace(
    _COMPONENT,
    name="vue",
    queries=(*TSX.queries, "vue"),
    syntax=replace(_SYNTAX, prepare=vue_as_script),
)
SVELTE = replace(_COMPONENT, name="svelte", syntax=replace(_SYNTAX, prepare=svelte_as_script))
