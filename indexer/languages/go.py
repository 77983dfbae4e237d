"""Go: packages are folders, methods stand apart from their types, and embedding is inheritance."""

import re
from collections.abc import Iterator
from functools import partial

from tree_sitter import Node

from indexer.facts import TYPE_ARGUMENTS, Op, Space
from indexer.kinds import Flag
from indexer.languages import forms
from indexer.languages.base import Language, Step, Syntax
from indexer.languages.forms import parts
from indexer.languages.go_imports import GoFinder, usual_name
from indexer.languages.reader import Captures, Draft, Reader

# A namespace inside a package's folder, which holds nothing but the package's own name.
_OWN_NAME = "package/"
# No member and no part of a path, but it may follow the dots of a variadic parameter.
_QUALIFIER = rb"NAME\.(?<![\w/]NAME\.)(?<![^.]\.NAME\.)\s*[A-Z]"
# The hidden method by which a value of a named function type is called.
_CALL = "()"
_CALLS = ("call_expression", "type_conversion_expression")
# The grammar takes only a type there, but since Go 1.26 it may be a value.
_NEW_VALUE = re.compile(
    r"(\.\s*+new\b)|\bnew"
    r"(?=\((?:[\"'`\d-]|(?!func\b|struct\b|interface\b)[\w.]++[({]))"
)
_BUILTINS = """any append bool byte cap clear close comparable complex complex64 complex128 copy
    delete error float32 float64 imag int int8 int16 int32 int64 len make max min new panic print
    println real recover rune string uint uint8 uint16 uint32 uint64 uintptr"""


def _prepare(text: str) -> str:
    return _NEW_VALUE.sub(lambda found: found[1] or "(new)", text) if "new(" in text else text


def _package(path: str, name: str) -> str:
    folder = path.rpartition("/")[0]
    is_apart = name.endswith("_test") and path.endswith("_test.go")
    return f"{folder}/{name}/" if is_apart else f"{folder}/"


# Types and values.


def _types_listed(reader: Reader, node: Node | None) -> list[int]:
    """One type for each name of `(a, b int, c string)`."""
    return [
        reader.type(part.child_by_field_name("type"))
        for part in parts(node)
        for _ in part.children_by_field_name("name") or (part,)
    ]


def _one_or_tuple(reader: Reader, items: list[int]) -> int:
    return items[0] if len(items) == 1 else reader.emit(Op.TUPLE, "", 0, tuple(items))


def _function_type(reader: Reader, node: Node) -> int:
    get = node.child_by_field_name
    parameters = _types_listed(reader, get("parameters"))
    return forms.signature(reader, reader.type(get("result")), parameters)


def _call(reader: Reader, node: Node) -> int:
    get = node.child_by_field_name
    function, arguments = get("function"), parts(get("arguments"))
    if function and arguments and function.type in ("identifier", "parenthesized_expression"):
        name = reader.text(function)
        if name == "(new)":
            return reader.value(arguments[0])
        if name in ("make", "new"):
            return reader.type(arguments[0])
        if name == "append":
            return reader.value(arguments[0])
    if function and function.type == "index_expression":  # `f[T]()`, or `functions[i]()`
        operand = reader.value(function.child_by_field_name("operand"))
        return _instantiated(reader, operand, parts(function)[1:], arguments)
    return forms.call_of(reader, reader.callee(function), arguments, get("type_arguments"))


def _instantiated(reader: Reader, callee: int, types: list[Node], arguments: list[Node]) -> int:
    listed = reader.emit(Op.TUPLE, "", 0, tuple(map(reader.type, types)))
    passed = (*map(reader.value, arguments), forms.wrap(reader, Op.KEYWORD, listed, TYPE_ARGUMENTS))
    element = reader.emit(Op.CALL, "", 0, (forms.operate(reader, "index", callee),))
    return reader.emit(Op.NARROW, "", 0, (element, reader.emit(Op.CALL, "", 0, (callee, *passed))))


def _conversion(reader: Reader, node: Node) -> int:
    """The grammar also reads `f[T](x)` as a conversion."""
    target = node.child_by_field_name("type")
    if target is None or target.type != "generic_type":
        return reader.type(target)
    types = parts(target.child_by_field_name("type_arguments"))
    return _instantiated(reader, reader.value(target), types, parts(node)[1:])


def _unary(reader: Reader, node: Node) -> int:
    """A pointer has the members of what it points to."""
    operand = reader.value(node.child_by_field_name("operand"))
    return forms.operate(reader, "key", operand) if node.children[0].type == "<-" else operand


def _binary(reader: Reader, node: Node) -> int:
    """Both sides have one type, unless one is a literal."""
    sides = [side for side in parts(node) if not side.type.endswith("literal")]
    return reader.value(sides[0]) if sides else forms.builtin(reader, "int")


def _constant(reader: Reader, node: Node) -> int:
    """With no value, a constant repeats the one above it."""
    if declared := node.child_by_field_name("type"):
        return reader.type(declared)
    if value := node.child_by_field_name("value"):
        return reader.value(forms.child(0)(value))
    above = node.prev_named_sibling
    while above and above.is_extra:
        above = above.prev_named_sibling
    return reader.value(above)


def _targets(reader: Reader, node: Node) -> Iterator[tuple[Node, Step | None]]:
    """The names on the left of `:=`, or those of a `var`."""
    is_var = node.type == "var_spec"
    statement = node if is_var else node.parent or node
    names = [part for part in parts(node) if part.type == "identifier"]
    right = statement.child_by_field_name("value" if is_var else "right")
    values = parts(right) if right and right.type == "expression_list" else []
    is_tuple = len(values) > 1 or any(value.type in _CALLS for value in values)
    for position, name in enumerate(names):
        if reader.text(name) == "_":
            continue
        if statement.type == "range_clause":
            yield name, partial(forms.operate, reader, "index" if position else "key")
        elif is_tuple and len(names) > 1:
            yield name, partial(forms.item, reader, position)
        else:  # a second name says whether a look-up, an assertion or a receive went well
            yield name, (lambda _: forms.builtin(reader, "bool")) if position else None


# Definitions and hooks.


def _refine(reader: Reader, draft: Draft) -> bool:
    definition, node = draft.definition, draft.node
    if node.type in ("package_clause", "package_identifier"):
        return _name_package(reader, draft)
    if node.type in ("struct_type", "interface_type"):
        if node.type == "struct_type":
            draft.on_ready = partial(_add_unnamed_fields, reader, draft)
        return node.parent is not None and node.parent.type != "type_spec"
    if node.type == "function_type":
        definition.name = _CALL
        definition.flags |= Flag.HIDDEN
    elif node.type == "method_declaration":
        definition.flags |= Flag.RECEIVER
        draft.on_ready = partial(_bind_receiver_types, reader, draft.captures["owner"][0])
    elif node.type == "method_elem":
        definition.flags |= Flag.RECEIVER
    elif definition.kind == "class":
        underlying = node.child_by_field_name("type")
        if underlying and underlying.type != "function_type":
            draft.bases.append(partial(reader.type, underlying))
    return True


def _name_package(reader: Reader, draft: Draft) -> bool:
    """A package whose name its import path may not tell says it under _OWN_NAME."""
    name = "".join(reader.text(draft.node).split()[-1:])
    folder = reader.path.rpartition("/")[0]
    draft.definition.flags |= Flag.HIDDEN
    if draft.definition.kind == "namespace":
        draft.definition.name = _OWN_NAME
    else:
        draft.definition.flags |= Flag.ALIAS
        draft.value = partial(reader.emit, Op.MODULE, ".")
    return name not in ("", "main", usual_name(folder)) and not reader.path.endswith("_test.go")


def _add_unnamed_fields(reader: Reader, draft: Draft) -> None:
    """The fields of a struct with no name are no symbols."""
    for field in parts(draft.captures["body"][0]):
        read = partial(reader.type, field.child_by_field_name("type"))
        for name in field.children_by_field_name("name"):
            reader.add_member(draft, reader.text(name), name, read)


def _bind_receiver_types(reader: Reader, owner: Node) -> None:
    """`func (s *Stack[T])` declares T."""
    for argument in parts(owner.child_by_field_name("type_arguments")):
        name = reader.text(argument)
        reader.bind(name, argument, partial(forms.wrap, reader, Op.TYPE_VARIABLE, Op.UNKNOWN, name))


def _embedded(reader: Reader, node: Node, captures: Captures) -> None:
    owner, read = reader.enclosing(node), partial(reader.type, node)
    owner.bases.append(read)
    reader.add_member(owner, reader.text(node).partition("[")[0].rpartition(".")[2], node, read)
    plain = node.child_by_field_name("type") or node  # without its type arguments
    name = plain.child_by_field_name("name") or plain
    reader.add_site("reference", reader.text(name), name, partial(reader.value, node, Space.TYPE))


def _type_switch(reader: Reader, node: Node, captures: Captures) -> None:
    name, subject = reader.text(captures["name"][0]), captures["value"][0]
    for case in node.named_children:
        if case.type in ("type_case", "default_case"):
            types = [one for one in case.children_by_field_name("type") if one.is_named]
            is_single = len(types) == 1 and reader.text(types[0]) != "nil"
            read = partial(reader.type, types[0]) if is_single else partial(reader.value, subject)
            reader.bind(name, case.children[0], read)


def _import(reader: Reader, node: Node, captures: Captures) -> None:
    """Every import is used, so one whose usual name is not must go by another."""
    specifier = reader.text(node).strip('"`')
    module, name = partial(reader.emit, Op.MODULE, specifier), usual_name(specifier)
    reader.add_site("import", specifier, node, module)
    rest = reader.source[node.end_byte :]
    is_used = re.search(_QUALIFIER.replace(b"NAME", re.escape(name.encode())), rest)
    if is_used or "/" not in specifier:
        reader.bind(name, node, module)
    else:
        reader.add_wildcard(node, lambda: forms.member(reader, module(), _OWN_NAME))


_SYNTAX = Syntax(
    prepare=_prepare,
    names=frozenset({"identifier", "type_identifier", "package_identifier", "field_identifier"}),
    reserved=frozenset({"nil", "true", "false", "iota"}),
    members={
        "selector_expression": forms.fields("operand", "field"),
        "qualified_type": forms.fields("package", "name"),
    },
    wrappers={"parenthesized_expression": forms.child(0), "generic_type": forms.child("type")},
    values={
        "call_expression": _call,
        "type_conversion_expression": _conversion,
        "composite_literal": forms.type_in("type"),
        "type_assertion_expression": forms.type_in("type"),
        "index_expression": forms.operator("index", "operand"),
        "slice_expression": forms.either("operand"),
        "unary_expression": _unary,
        "binary_expression": _binary,
        "const_spec": _constant,
        "expression_list": lambda reader, node: _one_or_tuple(
            reader, [reader.value(part) for part in parts(node)]
        ),
        "variadic_argument": forms.spread,
        "nil": forms.nothing,
        "interpreted_string_literal": forms.Literal("string"),
        **dict.fromkeys(("int_literal", "iota"), forms.Literal("int")),
    },
    types={
        **dict.fromkeys(
            ("pointer_type", "parenthesized_type", "type_elem", "type_constraint", "negated_type"),
            forms.type_in(0),
        ),
        **dict.fromkeys(
            ("slice_type", "array_type", "implicit_length_array_type"),
            forms.container_type("slice_", "element"),
        ),
        "map_type": forms.container_type("map_", "key", "value"),
        "channel_type": forms.container_type("chan_", "value"),
        "generic_type": forms.generic("type", "type_arguments"),
        "function_type": _function_type,
        "parameter_list": lambda reader, node: _one_or_tuple(reader, _types_listed(reader, node)),
    },
    patterns={"expression_list": _targets, "var_spec": _targets},
    calls=frozenset({"call_expression"}),
    envelopes=frozenset({"type_declaration", "var_declaration", "const_declaration"}),
    hooks={"embedded": _embedded, "type_switch": _type_switch, "import": _import},
    refine=_refine,
)

GO = Language(
    name="go",
    family="go",
    grammar="go",
    queries=("go",),
    prelude="go",
    syntax=_SYNTAX,
    finder=GoFinder,
    spaces={"variable": Space.VALUE | Space.CALL},
    redeclares=True,
    private_imports=True,
    shared_namespaces=True,
    package=_package,
    builtins=frozenset(_BUILTINS.split()),
    alias_owners=True,
    implicit_interfaces=True,
    nearest_base_first=True,
    static_outside=True,
    operators={"key": ("range_key",), "index": ("range_value",), "call": (_CALL,)},
    variadic="slice_",
)
