"""Kotlin: properties, companions, extensions, lambdas with receivers, and its faces to Java."""

import re
from dataclasses import replace
from functools import partial

from tree_sitter import Node

from indexer.facts import Op, Space
from indexer.kinds import TYPE_KINDS, Flag
from indexer.languages import forms
from indexer.languages.base import Syntax
from indexer.languages.forms import child_of_type, parts
from indexer.languages.java import JAVA
from indexer.languages.kotlin_expressions import (
    MEMBERS,
    TYPE_NODES,
    TYPES,
    VALUES,
    call_before,
    components,
    wanted_of_lambda,
)
from indexer.languages.kotlin_source import prepare
from indexer.languages.namespaces import import_path
from indexer.languages.reader import Captures, Draft, Reader

_JVM_NAME = re.compile(rb'@file:\s*JvmName\("(\w+)"')
_MODIFIER_FLAGS = {"private": Flag.PRIVATE | Flag.DIRECT, "actual": Flag.UNSELECTED}
_WITHOUT_ACCESSORS = frozenset({"private", "const", "@JvmField"})
_BUILTINS = """assert buildList buildMap check error print println readLine readln repeat require
    TODO Deprecated JvmField JvmName JvmOverloads JvmStatic OptIn Suppress Throws
    Volatile IllegalArgumentException IllegalStateException UnsupportedOperationException"""
_VALUE_PLACES = frozenset(
    """assignment collection_literal control_structure_body do_while_statement explicit_delegation
    for_statement function_body function_value_parameters indexing_suffix property_declaration
    property_delegate range_test statements string_literal when_condition when_subject
    while_statement""".split()  # noqa: SIM905
)
_GIVES_RECEIVER = re.compile(rb"(?:\.apply|\.run|\bwith\([^{}]*\)) *$")
# In the lambda of one of these, `it` is that of a lambda further out.
_GIVES_NO_IT = re.compile(
    rb"\b(?:apply|run|runCatching|runBlocking|with|withContext|launch|async|coroutineScope|lazy"
    rb"|getOrPut|synchronized|build(?:String|List|Map))(?:\((?:[^(){}]|\([^(){}]*\))*\))? *$"
)
_IT = re.compile(rb"\bit\b")


def _getter_names(name: str, space: int) -> tuple[str, ...]:
    """A Java getter is read as a property."""
    is_read = space != Space.CALL and name[:1].islower()
    return (f"get{name[0].upper()}{name[1:]}",) if is_read else ()


def _refine(reader: Reader, draft: Draft) -> bool:
    node, definition = draft.node, draft.definition
    if definition.kind == "file":
        draft.on_ready = partial(_add_file_class, reader, draft)
    elif node.type == "lambda_literal":
        _refine_lambda(reader, draft)
    elif "smart_cast" in draft.captures:
        _refine_smart_cast(reader, draft)
    elif node.type == "getter":
        return _refine_getter(reader, draft)
    elif definition.kind in TYPE_KINDS:
        _refine_type(reader, draft)
    elif node.type == "primary_constructor":
        definition.name = "constructor"
        definition.flags |= Flag.HIDDEN
        draft.on_ready = partial(_complete_constructor, reader, draft)
    elif definition.kind == "type":
        _read_modifiers(reader, draft, node)
    else:
        if definition.kind == "constructor":
            definition.flags &= ~Flag.DECLARATION
        _read_heading(reader, draft, node, node)
        draft.on_ready = partial(_add_defaults, draft)
    return True


def _refine_type(reader: Reader, draft: Draft) -> None:
    node, definition = draft.node, draft.definition
    _read_modifiers(reader, draft, node)
    if child_of_type(node, "interface"):
        definition.kind = "interface"
        if not child_of_type(node, "fun"):  # its name is free for a factory function
            definition.spaces &= ~Space.CALL
    elif child_of_type(node, "enum"):
        definition.kind = "enum"
        draft.bases.append(lambda: forms.builtin(reader, "Enum", reader.type(node)))
    elif node.type == "class_body" and node.parent:  # of an enum's entry
        draft.bases.append(partial(reader.this, node.parent))
    elif node.type == "object_declaration":
        own = partial(reader.value, node)
        draft.on_ready = partial(reader.add_member, draft, "INSTANCE", node, own)


def _read_modifiers(reader: Reader, draft: Draft, declaration: Node) -> None:
    """An `actual` is one platform's variant of its `expect`."""
    for modifier in parts(child_of_type(declaration, "modifiers")):
        draft.definition.flags |= _MODIFIER_FLAGS.get(reader.text(modifier), 0)


def _read_heading(reader: Reader, draft: Draft, declaration: Node, typed: Node) -> None:
    """The result type, and the type that an extension is for."""
    _read_modifiers(reader, draft, declaration)
    if result := child_of_type(typed, *TYPE_NODES):
        draft.captures["result"] = [result]
    if receiver := declaration.child_by_field_name("receiver"):
        draft.bases.append(partial(reader.type, receiver))
        draft.captures["extended"] = [receiver]


def _refine_getter(reader: Reader, draft: Draft) -> bool:
    """A getter stands for its property, which the grammar puts around it or before it."""
    holder = draft.node.parent
    if holder and holder.type != "property_declaration":
        holder = draft.node.prev_named_sibling
        while holder and (holder.is_extra or holder.type == "setter"):
            holder = holder.prev_named_sibling
    variable = child_of_type(holder, "variable_declaration")
    if holder is None or variable is None:
        return False
    draft.heading, draft.name_node = holder, variable.children[0]
    draft.definition.name = reader.text(draft.name_node)
    draft.definition.flags |= _accessor_flags(reader, holder)
    _read_heading(reader, draft, holder, variable)
    return True


def _accessor_flags(reader: Reader, declaration: Node) -> int:
    keyword = child_of_type(declaration, "binding_pattern_kind")
    modifiers = map(reader.text, parts(child_of_type(declaration, "modifiers")))
    if keyword is None or not _WITHOUT_ACCESSORS.isdisjoint(modifiers):
        return 0
    return Flag.GETTER | Flag.SETTER if reader.text(keyword) == "var" else Flag.GETTER


def _refine_lambda(reader: Reader, draft: Draft) -> None:
    node = draft.node
    draft.definition.flags &= ~Flag.DECLARATION
    draft.results += parts(child_of_type(node, "statements"))[-1:]
    draft.on_ready = partial(_complete_lambda, reader, draft)


def _complete_lambda(reader: Reader, draft: Draft) -> None:
    """With no parameters written there may be `it`; a receiver comes after the parameters."""
    node, own = draft.node, reader.emit(Op.DEFINITION, "", draft.index)
    count = len(draft.parameters)
    if not count:
        has_it = _IT.search(reader.source, node.start_byte, node.end_byte)
        is_inner = has_it and draft.parent and draft.parent.nearest(("lambda",))
        has_it = None if is_inner and _GIVES_NO_IT.search(call_before(reader, node)) else has_it
        draft.parameters.append({} if has_it else {"optional": [node]})
        if has_it:
            reader.bind("it", node.children[0], partial(reader.emit, Op.PARAMETER, "", 0, (own,)))
    places = [reader.emit(Op.PARAMETER, "", at, (own,)) for at in (count, count or 1)]
    receivers = tuple(forms.operate(reader, "receiver", place) for place in places)
    draft.bases.append(partial(reader.emit, Op.FIRST_KNOWN, "", 0, receivers))


def _refine_smart_cast(reader: Reader, draft: Draft) -> None:
    """Code that runs after `this is Type` is read as a lambda with that receiver."""
    draft.bases.append(partial(reader.type, draft.captures["smart_cast"][0]))


def _add_defaults(draft: Draft) -> None:
    for captures in draft.parameters:
        parameter = captures["name"][0].parent
        sign = child_of_type(parameter, "=") or (parameter and parameter.next_sibling)
        if sign and sign.type == "=" and (default := sign.next_named_sibling):
            captures["default"] = [default]


def _complete_constructor(reader: Reader, draft: Draft) -> None:
    """Initialisers see every parameter, and those of a data class are its components."""
    _add_defaults(draft)
    owner = draft.parent or draft
    modifiers = child_of_type(owner.node, "modifiers")
    is_data = modifiers and any(reader.text(one) == "data" for one in modifiers.children)
    for number, captures in enumerate(draft.parameters, 1):
        name = captures["name"][0]
        read = partial(reader.type, child_of_type(name.parent, *TYPE_NODES))
        if "field" not in captures:
            reader.add_member(owner, reader.text(name), name, read)
            owner.notes[f"parameter {reader.text(name)}"] = []
        elif is_data:
            getter = partial(lambda result: forms.signature(reader, result(), ()), read)
            reader.add_member(owner, f"component{number}", name, getter)


def _add_file_class(reader: Reader, file: Draft) -> None:
    """Java finds the top-level functions in a class named after the file."""
    if child_of_type(file.node, "function_declaration"):
        stem = re.sub(r"\W", "_", reader.path.rpartition("/")[2].rpartition(".")[0])
        chosen = _JVM_NAME.search(reader.source)
        name = chosen[1].decode() if chosen else f"{stem[:1].upper()}{stem[1:]}Kt"
        reader.add_member(file, name, file.node, partial(reader.emit, Op.DEFINITION, "", 0))


def _companion(reader: Reader, node: Node, captures: Captures) -> None:
    """Its members count as those of the class, which is how they are called."""
    owner, name = reader.enclosing(node), child_of_type(node, "type_identifier")
    value = partial(reader.value, owner.node)
    reader.add_member(owner, reader.text(name) if name else "Companion", node, value)


def _when(reader: Reader, node: Node, captures: Captures) -> None:
    """`is Type ->` narrows the subject."""
    first = node.parent and node.parent.named_child(0)
    subject = forms.child(0)(first) if first and first.type == "when_subject" else None
    if subject and subject.type in ("simple_identifier", "variable_declaration"):
        tested = captures["type"][0]
        reader.bind(reader.text(subject), tested, partial(reader.type, tested))


def _read_at(reader: Reader, name: Node) -> Node | None:
    """The name itself, unless it declares, labels or follows a dot."""
    around = next(o for o in reader.enclosing(name).outwards() if o.definition.name or not o.parent)
    if f"parameter {reader.text(name)}" in around.notes:  # which hides the property of its name
        return None
    place = name.parent.type if name.parent else ""
    if place == "directly_assignable_expression" and _is_set_on_receiver(reader, name):
        return None
    if place in ("value_argument", "class_parameter"):
        return None if name.next_sibling else name
    return name if place.endswith("_expression") or place in _VALUE_PLACES else None


def _is_set_on_receiver(reader: Reader, name: Node) -> bool:
    """In `view.apply { name = 1 }` a library's type may have it, and not the class around."""
    around = (one.node for one in reader.enclosing(name).outwards())
    calls = (call_before(reader, one) for one in around if one.type == "lambda_literal")
    return not name.next_sibling and any(map(_GIVES_RECEIVER.search, calls))


def _assigned_bare(reader: Reader, node: Node, captures: Captures) -> None:
    if _is_set_on_receiver(reader, node):
        name = reader.text(node)
        reader.add_site("reference", name, node, partial(forms.member, reader, Op.UNKNOWN, name))


def _assigned(reader: Reader, node: Node, captures: Captures) -> None:
    """The grammar gives the steps of `a.b.c = 1` no nodes of their own."""
    first, *steps = parts(node.parent and node.parent.parent)

    def target() -> int:
        found = reader.value(first)
        for step in (one for one in steps if one.start_byte <= node.start_byte):
            if step.type == "navigation_suffix":
                found = forms.member(reader, found, reader.text(step.children[-1]))
            elif reader.text(step) != "!!":
                found = Op.UNKNOWN
        return found

    reader.add_site("reference", reader.text(node), node, target)


def _import(reader: Reader, node: Node, captures: Captures) -> None:
    alias = child_of_type(child_of_type(node, "import_alias"), "type_identifier")
    takes_all = bool(child_of_type(node, "wildcard_import"))
    name = reader.text(alias) if alias else ""
    import_path(reader, captures["name"][0], alias=name, takes_all=takes_all)


_SYNTAX = Syntax(
    names=frozenset({"simple_identifier", "type_identifier", "interpolated_identifier"}),
    members=MEMBERS,
    wrappers={"parenthesized_expression": forms.child(0)},
    values=VALUES,
    types=TYPES,
    patterns={"variable_declaration": forms.inner(0), "multi_variable_declaration": components},
    calls=frozenset({"call_expression", "infix_expression"}),
    blocks=frozenset({"statements"}),
    exits=frozenset({"jump_expression"}),
    hooks={
        "import": _import,
        "companion": _companion,
        "when": _when,
        "assigned": _assigned,
        "assigned_bare": _assigned_bare,
    },
    read_at=_read_at,
    wanted_by=wanted_of_lambda,
    refine=_refine,
    accessor_flags=_accessor_flags,
    prepare=prepare,
)

KOTLIN = replace(
    JAVA,
    name="kotlin",
    grammar="kotlin",
    queries=("kotlin",),
    prelude="kotlin",
    further_prelude="java",
    syntax=_SYNTAX,
    spaces={"function": Space.CALL, "method": Space.CALL, "constructor": Space.CALL}
    | {"property": Space.VALUE}
    | dict.fromkeys(("field", "variable"), Space.VALUE | Space.CALL),
    respell=_getter_names,
    builtins=JAVA.builtins | frozenset(_BUILTINS.split()),
    defaults_see_parameters=True,
    outer_overloads=True,
    infers_results=True,
    extension_functions=True,
    operators={**JAVA.operators, "receiver": ("receiver_",), "call": ("invoke",)},
)
