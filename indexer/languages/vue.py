"""Vue: what a component's options give to its template and to `this`."""

import re
from dataclasses import replace
from functools import partial

from tree_sitter import Node

from indexer.facts import Op, Space
from indexer.kinds import OPTION_SECTIONS, Flag
from indexer.languages import components, forms
from indexer.languages.component_source import OPTIONS
from indexer.languages.javascript import TSX
from indexer.languages.reader import Captures, Draft, Later, Reader
from indexer.languages.vue_source import TEMPLATE, vue_as_script

# Options whose results' keys are the component's too.
_MAKERS = ("setup", "data")
# The field that declares names, where it is not `name`.
_DECLARES = {
    "for_in_statement": "left",
    "arrow_function": "parameter",
    "required_parameter": "pattern",
    "pair_pattern": "value",
}


def _refine(reader: Reader, draft: Draft) -> bool:
    if not components.refine(reader, draft):
        return False
    definition, parent = draft.definition, draft.parent
    if parent is None:
        _find_parts(reader, draft)
    elif definition.name == TEMPLATE:
        definition.name, definition.kind, definition.flags = "", "namespace", Flag.HIDDEN
    elif definition.kind == "object" and definition.name in OPTION_SECTIONS:
        _join_section(reader, draft, parent)
    elif definition.kind == "method" and (options := _options_around(draft)):
        draft.captures.setdefault("this", [options.node])
    elif (
        definition.kind == "method"
        and definition.name in _MAKERS
        and parent.definition.kind == "object"
    ):
        draft.on_ready = partial(_join_results, reader, draft, parent)
        if parent.definition.flags & Flag.HIDDEN:
            definition.spaces = 0  # `this.data` is a prop, if it is anything
    return True


def _is_template(draft: Draft) -> bool:
    return draft.definition.kind == "namespace" and not draft.definition.name


def _options_around(method: Draft) -> Draft | None:
    """Those whose section has the method, perhaps inside `{ get, set }` or `{ handler }`."""
    section = None if method.definition.flags & Flag.OUTER_THIS else method.parent
    if section and method.definition.name in ("get", "set", "handler"):
        section = section if section.definition.name in OPTION_SECTIONS else section.parent
    if section is None or section.definition.name not in OPTION_SECTIONS:
        return None
    options = section.parent
    is_options = options and options.definition.kind == section.definition.kind == "object"
    return options if is_options else None


def _join_section(reader: Reader, section: Draft, options: Draft) -> None:
    section.definition.flags |= Flag.DYNAMIC
    options.definition.flags |= Flag.DYNAMIC
    if section.definition.name != "watch":
        options.bases.append(lambda: reader.emit(Op.DEFINITION, "", section.index))


def _join_results(reader: Reader, maker: Draft, options: Draft) -> None:
    """A literal that holds only data is no definition, and has nothing to call."""
    for result in maker.results:
        literal = result.named_children[0] if result.type == "parenthesized_expression" else result
        if literal.type != "object":
            continue
        if reader.enclosing(literal.children[-1]).node == literal:
            options.bases.append(partial(reader.value, literal))
            _offer(reader, options.node, partial(reader.value, literal))
        else:
            _declare_unknown(reader, options.node, literal)


def _find_parts(reader: Reader, file: Draft) -> None:
    """The body of the namespace that the template has become, and the script's default export."""
    for statement in file.node.named_children:
        inner = forms.child_of_type(statement, "internal_module", "variable_declarator")
        name = reader.text(n) if (n := (inner or statement).child_by_field_name("name")) else ""
        if name in (TEMPLATE, OPTIONS):
            file.notes[name] = [(inner or statement).children[-1]]


def _part(reader: Reader, name: str) -> Node | None:
    """What the file's notes have under the name."""
    return next(iter(reader.file.notes.get(name, ())), None)


def _are_own(reader: Reader, options: Node) -> bool:
    """Whether an object is the options of the file's component, or a mixin among them."""
    exported = _part(reader, OPTIONS)
    if exported is None:
        return False
    for node in (options, *forms.ancestors(options)):
        if node == exported:
            return True
        if node.type == "pair" and _key(reader, node) not in ("mixins", "extends"):
            return False
        if node.type in ("variable_declarator", "function_declaration"):
            name = re.escape(_key(reader, node))
            using = rf"(?:^|^[\w.]++\(|extends: *+|mixins: *+\[[^]]*){name}\b"
            return bool(re.search(using, reader.text(exported)))
    return False


def _inside_template(reader: Reader, options: Node) -> Node | None:
    """A place in its scope, if these options are the template's."""
    place = _template_start(reader)
    return place if place and _are_own(reader, options) else None


def _template_start(reader: Reader) -> Node | None:
    template = _part(reader, TEMPLATE)
    return template.child(0) if template and template.child_count else None


def _holder(section: Node) -> Node:
    """The object that has it as a value."""
    assert section.parent
    assert section.parent.parent
    return section.parent.parent


def _key(reader: Reader, part: Node) -> str:
    key = part.child_by_field_name("name") or part.child_by_field_name("key") or part
    return reader.text(key).strip("'\"")


def _offer(reader: Reader, options: Node, members: Later) -> None:
    """The template has these by their bare names, before the script's own. The script has not."""
    if place := _inside_template(reader, options):
        reader.add_wildcard(place, members)


def _offer_props(reader: Reader, declared: Node, captures: Captures) -> None:
    """The template has the members of `defineProps<T>()` by their bare names."""
    if place := _template_start(reader):
        reader.add_wildcard(place, partial(reader.type, declared))


def _declare_given(reader: Reader, names: Node, captures: Captures) -> None:
    """Props and what is injected, whose values are the parent's to choose."""
    _declare_unknown(reader, _holder(names), names)


def _declare_unknown(reader: Reader, options: Node, names: Node) -> None:
    place = _inside_template(reader, options)
    for part in forms.parts(names):
        if place and (name := _key(reader, part)).isidentifier():
            reader.add_member(reader.enclosing(place), name, part, lambda: Op.UNKNOWN)


def _offer_section(reader: Reader, section: Node, captures: Captures) -> None:
    _offer(reader, _holder(section), partial(reader.value, section))


def _offer_class(reader: Reader, node: Node, captures: Captures) -> None:
    if reader.text(captures["_holder"][0]) == OPTIONS:
        _offer(reader, node, lambda: forms.instance(reader, reader.value(node)))


def _read_at(reader: Reader, name: Node) -> Node | None:
    """In the template, reading a bare name may run a computed property."""
    parent = name.parent if any(map(_is_template, reader.enclosing(name).outwards())) else None
    if parent is None:
        return None
    is_declared = parent.child_by_field_name(_DECLARES.get(parent.type, "name")) == name
    return None if is_declared or parent.type.endswith(("pattern", "namespace_name")) else name


def _add_call(reader: Reader, owner: Node | None, name: Node) -> None:
    text = reader.text(name)
    reader.add_site("call", text, name, lambda: forms.member(reader, reader.value(owner), text))


def _call_filters(reader: Reader, section: Node, captures: Captures) -> None:
    """`value | name` and `value | name(argument)`."""
    keys = {_key(reader, part) for part in forms.parts(section)}
    pending = forms.parts(_part(reader, TEMPLATE))
    while pending:
        node = pending.pop()
        pending += node.named_children
        if (sign := node.prev_sibling) and sign.type == "|":
            name = node.child_by_field_name("function") or node
            if reader.text(name) in keys:
                _add_call(reader, section, name)


def _call_watchers(reader: Reader, section: Node, captures: Captures) -> None:
    """`key: "method"` and `key: { handler: "method" }`."""
    options = _holder(section)
    for watcher in forms.parts(section):
        value = watcher.child_by_field_name("value")
        for option in forms.parts(value) if value and value.type == "object" else ():
            if (key := option.child_by_field_name("key")) and reader.text(key) == "handler":
                value = option.child_by_field_name("value")
        if name := forms.child_of_type(value, "string_fragment"):
            _add_call(reader, options, name)


def _register(reader: Reader, section: Node, captures: Captures) -> None:
    file = reader.file
    for part in forms.parts(section) if _are_own(reader, _holder(section)) else ():
        name = components.pascal_case(_key(reader, part))
        file.notes[f"tag {name}"] = [part.child_by_field_name("value") or part]


def _tag(reader: Reader, tag: Node, captures: Captures) -> None:
    """`<date-picker>` is registered as `datePicker` or `DatePicker`, or is the script's own."""
    written = reader.text(tag)
    name = components.pascal_case(written)

    def target() -> int:
        registered = _part(reader, f"tag {name}")
        return reader.callee(registered) if registered else reader.name(name, tag, Space.CALL)

    reader.add_site("tag", written, tag, target)


VUE = replace(
    TSX,
    name="vue",
    queries=(*TSX.queries, "vue"),
    builtins=components.BUILTINS,
    syntax=replace(
        TSX.syntax,
        hooks={
            **TSX.syntax.hooks,
            "section": _offer_section,
            "class": _offer_class,
            "props": _offer_props,
            "given": _declare_given,
            "components": _register,
            "tag": _tag,
            "filters": _call_filters,
            "watch": _call_watchers,
        },
        prepare=vue_as_script,
        read_at=_read_at,
        refine=_refine,
    ),
)
