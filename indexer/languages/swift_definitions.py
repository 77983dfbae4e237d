"""Swift's modifiers, closures, and the members that its compiler makes up."""

import re
from functools import partial

from tree_sitter import Node

from indexer.facts import Definition, Op, Space
from indexer.kinds import FUNCTION_KINDS, Flag
from indexer.languages import forms
from indexer.languages.forms import parts
from indexer.languages.reader import Captures, Draft, Reader
from indexer.languages.swift_places import expected
from indexer.languages.swift_types import add_variables, conditions, refine_associated, split_type

_SHORTHAND = re.compile(rb"\$(\d)\b")
_RAW_TYPE = re.compile(r"String|Character|U?Int\d*|Double|Float")
_CONTAINERS = {"array_type": "Array", "dictionary_type": "Dictionary"}


def refine(reader: Reader, draft: Draft) -> bool:
    definition, node = draft.definition, draft.node
    if draft.parent is None:
        draft.on_ready = partial(_add_shorthands, reader, draft)
        return True
    if node.type.endswith("function_declaration"):  # a query cannot capture an operator's token
        keyword = forms.child_of_type(node, "func")
        if not (name := keyword and keyword.next_sibling):
            return False
        draft.name_node, definition.name = name, reader.text(name)
    definition.name = definition.name.strip("`")
    words = _modifiers(reader, node)
    if not words.isdisjoint(("private", "fileprivate")) or _is_in_private_extension(draft):
        definition.flags |= Flag.PRIVATE
    elif draft.parent.parent is None:
        # A folder under Sources need not be a module of its own, so others see the name too.
        definition.flags |= Flag.GLOBAL
    if definition.kind == "extension":
        extended = draft.captures["type"][0]
        name = split_type(extended)[1]
        definition.name = reader.text(name) if name else _CONTAINERS.get(extended.type, "")
    elif node.type == "enum_type_parameters":
        _refine_case(reader, draft)
    elif node.type == "associatedtype_declaration":
        refine_associated(reader, draft)
    elif definition.kind == "lambda":
        _refine_closure(draft)
    elif definition.kind in FUNCTION_KINDS:
        _refine_function(reader, draft, words)
    elif definition.kind == "type":
        draft.on_ready = partial(_hide_rare_alias, definition)
    else:
        draft.on_ready = partial(_complete_type, reader, draft)
    return True


def _modifiers(reader: Reader, node: Node) -> set[str]:
    return set(map(reader.text, parts(forms.child_of_type(node, "modifiers"))))


def _is_in_private_extension(draft: Draft) -> bool:
    owner = (draft.parent or draft).definition
    return owner.kind == "extension" and bool(owner.flags & Flag.PRIVATE)


def expectation(reader: Reader, draft: Draft) -> int:
    kind = draft.definition.kind
    if kind == "lambda":
        return expected(reader, draft.node) if draft.parameters else Op.UNKNOWN
    is_part = kind in ("extension", "method", "constructor")
    return conditions(reader, draft) if is_part else Op.UNKNOWN


# Functions.


def _refine_function(reader: Reader, draft: Draft, words: set[str]) -> None:
    definition, node = draft.definition, draft.node
    if "static" in words or "class" in words or forms.child_of_type(node, "class"):
        definition.flags |= Flag.STATIC
    if "private" in words:
        definition.flags |= Flag.DIRECT
    if "@_disfavoredOverload" in words or "@available(*, unavailable" in " ".join(words):
        definition.flags |= Flag.FALLBACK
    if "override" in words:
        definition.flags |= Flag.VIRTUAL
    if forms.child_of_type(node, "async"):
        definition.flags |= Flag.ASYNC
    if definition.kind == "constructor":
        draft.value = partial(reader.this, node.children[-1])
    _add_result(draft, node)
    draft.on_ready = partial(_mark_parameters, reader, draft)


def _add_result(draft: Draft, signature: Node) -> None:
    arrow = forms.child_of_type(signature, "->")
    result = arrow and arrow.next_named_sibling
    while result and result.type == "type_modifiers":
        result = result.next_named_sibling
    if result:
        draft.captures["result"] = [result]


def _mark_parameters(reader: Reader, draft: Draft) -> None:
    """The grammar puts a default value beside its parameter."""
    for captures in draft.parameters:
        node = captures[""][0]
        after = node.next_sibling
        if after and after.type == "=" and (default := after.next_sibling):
            captures["default"] = [default]
        if node.children[-1].type == "...":
            captures["variadic"] = [node]
        declared = captures.get("type", [node])[0]
        before = reader.source[node.start_byte : declared.start_byte]
        if b"@autoclosure" in before and declared.type == "function_type":
            captures["type"] = parts(declared)[-1:]  # which is what its callers write


def _add_shorthands(reader: Reader, file: Draft) -> None:
    """A closure has a parameter for each `$0`, `$1` and so on."""
    for found in _SHORTHAND.finditer(reader.source):
        name = file.node.descendant_for_byte_range(*found.span())
        closure = reader.enclosing(name) if name and name.type == "simple_identifier" else file
        if closure.definition.kind == "lambda":
            closure.parameters += ({} for _ in range(len(closure.parameters), int(found[1]) + 1))


def _refine_closure(draft: Draft) -> None:
    node = draft.node
    draft.definition.flags &= ~Flag.DECLARATION
    if signature := node.child_by_field_name("type"):
        _add_result(draft, signature)
    if body := forms.child_of_type(node, "statements"):
        draft.captures["body"] = [body]
        statements = parts(body)
        if len(statements) == 1 and statements[0].type != "control_transfer_statement":
            draft.results.append(statements[0])


def bind_accessor(reader: Reader, accessor: Node, captures: Captures) -> None:
    """A setter's or an observer's value, which has the type of its property."""
    own = forms.child_of_type(accessor, "simple_identifier")
    usual = "oldValue" if accessor.type == "didset_clause" else "newValue"
    holder = accessor.parent and accessor.parent.parent
    declared = forms.child_of_type(holder, "type_annotation")
    if declared and (body := forms.child_of_type(accessor, "statements")):
        reader.declare(reader.text(own) if own else usual, body, partial(reader.type, declared), 0)


def bind_untyped(reader: Reader, pattern: Node, captures: Captures) -> None:
    """The `a` of `var a, b: T`, and what a wrapper gives a type, as `@Environment(T.self)` does."""
    declaration, name, after = pattern.parent, reader.text(pattern), pattern.next_sibling
    if not (declaration and name.isidentifier()) or (after and after.type == "type_annotation"):
        return
    later = (one for one in declaration.children if one.start_byte > pattern.start_byte)
    written = next((one for one in later if one.type == "type_annotation"), None)

    def value() -> int:
        if written:
            return reader.type(written)
        wrapper = forms.child_of_type(forms.child_of_type(declaration, "modifiers"), "attribute")
        named = forms.child_of_type(wrapper, "navigation_expression")
        is_type = named is not None and reader.text(named).endswith(".self")
        return forms.instance(reader, reader.value(named)) if is_type else Op.UNKNOWN

    if declaration.parent and declaration.parent.type == "statements":
        reader.declare(name, pattern, value, declaration.end_byte)
    else:
        reader.add_member(reader.enclosing(pattern), name, pattern, value)


# Types.


def _hide_rare_alias(alias: Definition) -> None:
    """It mostly renames a system's type, which other code means as it is."""
    if alias.flags & Flag.FALLBACK:
        alias.spaces = 0


def _complete_type(reader: Reader, draft: Draft) -> None:
    add_variables(reader, draft)
    first = forms.child_of_type(draft.node, "inheritance_specifier")
    if draft.definition.kind == "enum" and first and _RAW_TYPE.fullmatch(reader.text(first)):
        raw = draft.bases[0]
        draft.bases[0] = lambda: forms.builtin(reader, "RawRepresentable", raw())
    body = draft.captures["body"][0]
    if draft.definition.kind == "struct" and not forms.child_of_type(body, "init_declaration"):
        _add_memberwise(reader, draft, body)


def _add_memberwise(reader: Reader, struct: Draft, body: Node) -> None:
    """The initialiser that takes each stored property."""
    initialiser = reader.define("constructor", "init", body, struct)
    initialiser.definition.spaces = Space.CALL
    initialiser.value = partial(reader.this, body)
    for member in body.named_children:
        is_stored = member.type == "property_declaration"
        if is_stored and not member.child_by_field_name("computed_value"):
            words = _modifiers(reader, member)
            is_constant = forms.child_of_type(member, "value_binding_pattern")
            is_fixed = bool(is_constant and reader.text(is_constant) == "let")
            if "static" not in words and not (is_fixed and member.child_by_field_name("value")):
                initialiser.parameters += _stored(reader, member, words)


def _stored(reader: Reader, declaration: Node, words: set[str]) -> list[Captures]:
    declared = [one for one in declaration.children if one.type == "type_annotation"][-1:]
    shared = {"type": declared} if declared else {}
    is_preset = declaration.child_by_field_name("value") or any("@" in one for one in words)
    if is_preset or any(reader.text(one).endswith(("?", "!")) for one in declared):
        shared["optional"] = [declaration]
    return [{"name": [name], **shared} for name in declaration.children_by_field_name("name")]


def _refine_case(reader: Reader, draft: Draft) -> None:
    """A case with a payload makes its enum, whose hidden `case.0` is the first of the payload."""
    definition, enum = draft.definition, draft.parent
    definition.flags &= ~Flag.DECLARATION
    draft.value = partial(reader.this, draft.node)
    label = None
    for part in parts(draft.node):
        if part.type in ("simple_identifier", "wildcard_pattern"):
            label = label or part
        elif part.type.endswith("_type"):
            after = part.next_sibling
            default = {"default": [after]} if after and after.type == "=" else {}
            draft.parameters.append({"label": [label] if label else [], "type": [part], **default})
            label = None

    def add_payload() -> None:
        for position, captures in enumerate(draft.parameters if enum else ()):
            name, part = f"{definition.name}.{position}", captures["type"][0]
            reader.add_member(enum or draft, name, part, partial(reader.type, part))

    draft.on_ready = add_payload
