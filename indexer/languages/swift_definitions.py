"""Swift's modifiers, closures, enum payloads and imports."""

from functools import partial

from tree_sitter import Node

from indexer.facts import Op, Parameter
from indexer.kinds import FUNCTION_KINDS, Flag
from indexer.languages import forms
from indexer.languages.forms import parts
from indexer.languages.reader import Captures, Draft, Reader


def split_type(node: Node) -> tuple[Node | None, Node | None]:
    names = [part for part in node.children if part.type == "type_identifier"]
    return (names[-2] if len(names) > 1 else None), (names[-1] if names else None)


def refine(reader: Reader, draft: Draft) -> bool:
    definition, node = draft.definition, draft.node
    if draft.parent is None:
        return True
    definition.name = definition.name.strip("`")
    modifiers = forms.child_of_type(node, "modifiers")
    words = reader.text(modifiers).split() if modifiers else []
    if draft.parent.parent is None:
        is_private = "private" in words or "fileprivate" in words
        # A folder under Sources need not be a module of its own, so others see the name too.
        definition.flags |= Flag.PRIVATE if is_private else Flag.GLOBAL
    if definition.kind == "extension":
        name = split_type(draft.captures["type"][0])[1]
        definition.name = reader.text(name) if name else "Array"
    elif node.type == "enum_type_parameters":
        _refine_case(reader, draft)
    elif definition.kind == "lambda":
        _refine_closure(reader, draft)
    elif definition.kind in FUNCTION_KINDS:
        if "static" in words or "class" in words or forms.child_of_type(node, "class"):
            definition.flags |= Flag.STATIC
        if "private" in words:
            definition.flags |= Flag.DIRECT
        if definition.kind == "constructor":
            draft.value = partial(reader.this, node.children[-1])
        _add_result(draft, node)
        draft.on_ready = partial(_mark_parameters, draft)
    return True


def _add_result(draft: Draft, signature: Node) -> None:
    arrow = forms.child_of_type(signature, "->")
    if result := arrow and arrow.next_named_sibling:
        draft.captures["result"] = [result]


def _mark_parameters(draft: Draft) -> None:
    """The grammar puts a default value beside its parameter."""
    for captures in draft.parameters:
        node = captures[""][0]
        after = node.next_sibling
        if after and after.type == "=" and (default := after.next_sibling):
            captures["default"] = [default]
        if node.children[-1].type == "...":
            captures["variadic"] = [node]


def _refine_closure(reader: Reader, draft: Draft) -> None:
    draft.definition.flags &= ~Flag.DECLARATION
    body = forms.child_of_type(draft.node, "statements")
    if signature := draft.node.child_by_field_name("type"):
        _add_result(draft, signature)
    elif body:
        draft.parameters.append({})  # `$0`
    if body:
        draft.captures["body"] = [body]
        if body.named_child_count == 1 and body.children[0].type != "control_transfer_statement":
            draft.results.append(body.children[0])


def _refine_case(reader: Reader, draft: Draft) -> None:
    """A case with a payload makes its enum, whose hidden `case.0` is the first of the payload."""
    definition, enum = draft.definition, draft.parent
    definition.flags &= ~Flag.DECLARATION
    draft.value = partial(reader.this, draft.node)
    label = "_"
    payload: list[Node] = []
    for part in parts(draft.node):
        if part.type == "simple_identifier":
            label = reader.text(part)
        elif part.type.endswith("_type"):
            definition.parameters += (Parameter(label, optional=True),)
            payload.append(part)
            label = "_"

    def add_payload() -> None:
        for position, part in enumerate(payload if enum else ()):
            name = f"{definition.name}.{position}"
            reader.add_member(enum or draft, name, part, partial(reader.type, part))

    draft.on_ready = add_payload


def bind_payload(reader: Reader, node: Node, captures: Captures) -> None:
    """`case .name(let a, let b)`."""
    _bind_case(reader, node.children, captures["subject"][0])


def bind_condition(reader: Reader, case: Node, captures: Captures) -> None:
    """`if case let .name(a, b) = subject`, whose parts are children of the statement."""
    pattern, part = [], case.next_sibling
    while part and part.type != "=":
        pattern.append(part)
        part = part.next_sibling
    if part and (subject := part.next_named_sibling):
        _bind_case(reader, pattern, subject)


def _bind_case(reader: Reader, pattern: list[Node], subject: Node) -> None:
    case = next((reader.text(one) for one in pattern if one.type == "simple_identifier"), "")

    def payload(position: int) -> int:
        return forms.member(reader, reader.value(subject), f"{case}.{position}")

    for position, part in enumerate(one for one in pattern if one.type == "pattern"):
        name = part.children[-1] if part.child_count else part
        if name.type == "simple_identifier":
            reader.bind(reader.text(name), name, partial(payload, position))


def import_module(reader: Reader, node: Node, captures: Captures) -> None:
    module = partial(reader.emit, Op.NAMESPACE, reader.text(node))
    reader.add_wildcard(node, module)
    reader.add_site("import", reader.text(node), node, module)
