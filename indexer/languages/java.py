"""Java: packages, classes without names, records, and the types that choose an overload."""

from collections.abc import Iterator
from functools import partial

from tree_sitter import Node

from indexer.facts import Op, Space
from indexer.kinds import Flag
from indexer.languages import forms
from indexer.languages.base import SEPARATE_CALL_SPACE, Language, Step, Syntax
from indexer.languages.forms import parts
from indexer.languages.java_accessors import fields_of
from indexer.languages.java_lombok import accessor_flags
from indexer.languages.java_places import expected_of
from indexer.languages.namespaces import import_path, widening
from indexer.languages.reader import Captures, Draft, Reader

_ARRAY = "Array_"
_COMPARISONS = frozenset({"==", "!=", "<", ">", "<=", ">=", "&&", "||"})
_SHIFTS = frozenset({"<<", ">>", ">>>"})
_OBJECT_METHODS = "clone equals finalize getClass hashCode notify notifyAll toString wait"
_NUMBERS = widening("byte short int long float double")
_PRIMITIVES = _NUMBERS | {"char": _NUMBERS["short"], "boolean": ()}
_BOXES = {name: name.title() for name in _PRIMITIVES} | {"int": "Integer", "char": "Character"}


def _conversions() -> dict[str, tuple[str, ...]]:
    """Widening comes before boxing, and a box's supertypes before unboxing."""
    above = ("Comparable", "Serializable", "Object")
    table: dict[str, tuple[str, ...]] = {"String": ("CharSequence", *above)}
    for name, wider in _PRIMITIVES.items():
        supertypes = ("Number", *above) if name in _NUMBERS else above
        table[name] = (*wider, _BOXES[name], *supertypes)
        table[_BOXES[name]] = (*supertypes, name, *wider)
    return table


def _field_names(name: str, space: int) -> tuple[str, ...]:
    return fields_of(name) if space == Space.CALL else ()


# Types.


def _named_type(reader: Reader, node: Node) -> int:
    name = reader.text(node)
    if name in ("var", "val"):  # the second is Lombok's
        return Op.UNKNOWN
    return forms.instance(reader, reader.name(name, node, Space.TYPE))


def _array_of(reader: Reader, node: Node, element: int) -> int:
    """The element type inside as many arrays as the node has pairs of brackets."""
    for dimensions in node.children_by_field_name("dimensions"):
        for _ in range(
            reader.text(dimensions).count("[") if dimensions.type == "dimensions" else 1
        ):
            element = forms.builtin(reader, _ARRAY, element)
    return element


def _array(field: str, reader: Reader, node: Node) -> int:
    return _array_of(reader, node, reader.type(node.child_by_field_name(field)))


def _wildcard(reader: Reader, node: Node) -> int:
    """`? super T` counts as T, since that is what a lambda is given."""
    bound = forms.child(-1)(node)
    return reader.type(bound) if bound else forms.builtin(reader, "Object")


def _declarator(reader: Reader, node: Node) -> Iterator[tuple[Node, Step | None]]:
    if name := node.child_by_field_name("name"):
        has_brackets = node.child_by_field_name("dimensions") is not None
        yield name, partial(_array_of, reader, node) if has_brackets else None


# Values.


def _invocation(reader: Reader, node: Node) -> int:
    get = node.child_by_field_name
    return forms.call_of(
        reader, reader.callee(node), parts(get("arguments")), get("type_arguments")
    )


def _creation(reader: Reader, node: Node) -> int:
    made = node.child_by_field_name("type")
    if body := forms.child_of_type(node, "class_body"):
        return reader.type(body)
    given = forms.child(1)(made) if made and made.type == "generic_type" else None
    arguments = parts(node.child_by_field_name("arguments"))
    is_diamond = not parts(given)
    return forms.call_of(reader, _made_type(reader, node), arguments, None if is_diamond else given)


def _made_type(reader: Reader, creation: Node) -> int:
    """In `outer.new Inner()` the type is a member of the object."""
    made, first = creation.child_by_field_name("type"), creation.children[0]
    if made and first.type != "new":
        return forms.member(reader, reader.value(first), reader.text(_last_name(made)), Space.TYPE)
    return reader.value(made, Space.TYPE)


def _last_name(written: Node) -> Node:
    named = written.children[0] if written.type == "generic_type" else written
    return named.children[-1] if named.children else named


def _field(reader: Reader, node: Node) -> int:
    owner, name = node.child_by_field_name("object"), node.child_by_field_name("field")
    if name is None or name.type == "this":
        return reader.type(owner)
    return forms.member(reader, reader.value(owner), reader.text(name))


def _split_reference(node: Node) -> tuple[Node | None, Node | None]:
    """`Type::new` names the type."""
    owner, last = node.children[0], node.children[-1]
    return (None, owner) if last.type == "new" else (owner, last)


def _split_scoped(node: Node) -> tuple[Node | None, Node | None]:
    return node.children[0], node.children[-1]


def _binary(reader: Reader, node: Node) -> int:
    get = node.child_by_field_name
    sign = operator.type if (operator := get("operator")) else ""
    if sign in _COMPARISONS:
        return forms.builtin(reader, "boolean")
    text, right = forms.builtin(reader, "String"), reader.value(get("right"))
    if right == text or (left := reader.value(get("left"))) == text:
        return text
    # An argument must fit with each of these, which leaves the widest.
    sides = (left,) if sign in _SHIFTS else (left, right)
    return reader.union(sides if sign in "+&|^" else (*sides, forms.builtin(reader, "int")))


def _number(plain: str, reader: Reader, node: Node) -> int:
    suffixes = {"l": "long"} if plain == "int" else {"f": "float"}
    return forms.builtin(reader, suffixes.get(reader.text(node)[-1:].lower(), plain))


def _switch(reader: Reader, node: Node) -> int:
    rules = parts(node.child_by_field_name("body"))[: forms.SAMPLED_ELEMENTS]
    results = (forms.child(-1)(rule) for rule in rules)
    values = [parts(one)[0] for one in results if one and one.type == "expression_statement"]
    return reader.union(map(reader.value, values)) if values else Op.UNKNOWN


# Definitions and hooks.


def _refine(reader: Reader, draft: Draft) -> bool:
    node, definition = draft.node, draft.definition
    if node.type == "method_declaration":
        if forms.child_of_type(forms.child_of_type(node, "modifiers"), "static"):
            definition.flags |= Flag.STATIC
    elif node.type == "class_body" and node.parent:
        extended = node.parent.child_by_field_name("type")
        base = partial(reader.type, extended) if extended else partial(reader.this, node.parent)
        draft.bases.append(base)
    elif node.type == "enum_declaration":
        draft.bases.append(lambda: forms.builtin(reader, "Enum", reader.type(node)))
    elif node.type == "record_declaration":
        draft.on_ready = partial(_add_components, reader, draft)
    elif node.type == "formal_parameter":  # a record's component, as its accessor
        definition.flags &= ~Flag.DECLARATION
        draft.on_ready = draft.parameters.clear
        return not (draft.parent and _has_accessor(reader, draft.parent, definition.name))
    return True


def _has_accessor(reader: Reader, record: Draft, name: str) -> bool:
    return any(
        reader.text(member.child_by_field_name("name") or member) == name
        and not parts(member.child_by_field_name("parameters"))
        for member in parts(record.captures["body"][0])
        if member.type == "method_declaration"
    )


def _add_components(reader: Reader, record: Draft) -> None:
    for component in parts(record.node.child_by_field_name("parameters")):
        if name := component.child_by_field_name("name"):
            reader.add_member(record, reader.text(name), name, partial(reader.type, component))


def _import(reader: Reader, node: Node, captures: Captures) -> None:
    import_path(reader, captures["name"][0], takes_all=bool(forms.child_of_type(node, "asterisk")))


def _prefixed_creation(reader: Reader, node: Node, captures: Captures) -> None:
    """An object, an annotation or type arguments stand before the type."""
    name, target = _last_name(captures["type"][0]), partial(_made_type, reader, node)
    reader.add_site("construct", reader.text(name), name, target, captures["arguments"][0])


def _constant(reader: Reader, name: Node, captures: Captures) -> None:
    """An enum's constants are the only callers of its constructor."""
    enum = partial(reader.emit, Op.DEFINITION, "", reader.enclosing(name).index)
    reader.add_site("construct", reader.text(name), name, enum, captures["arguments"][0])


_INTEGERS = [f"{base}_integer_literal" for base in ("decimal", "hex", "octal", "binary")]
_FLOATS = [f"{base}_floating_point_literal" for base in ("decimal", "hex")]

_SYNTAX = Syntax(
    names=frozenset({"identifier", "type_identifier"}),
    members={
        "method_invocation": forms.fields("object", "name"),
        "field_access": forms.fields("object", "field"),
        "method_reference": _split_reference,
        **dict.fromkeys(("scoped_identifier", "scoped_type_identifier"), _split_scoped),
    },
    wrappers={
        "parenthesized_expression": forms.child(0),
        "generic_type": forms.child(0),
        "annotated_type": forms.child(-1),
    },
    values={
        "method_invocation": _invocation,
        "object_creation_expression": _creation,
        "field_access": _field,
        "method_reference": lambda reader, node: reader.callee(node),
        "this": forms.this,
        "super": forms.super_,
        "cast_expression": forms.type_in("type"),
        "array_access": forms.operator("index", "array"),
        "array_creation_expression": partial(_array, "type"),
        "class_literal": forms.container_type("Class", 0),
        "ternary_expression": forms.either("consequence", "alternative"),
        "assignment_expression": forms.either("left"),
        "switch_expression": _switch,
        "binary_expression": _binary,
        "unary_expression": forms.either("operand"),
        "update_expression": forms.either(0),
        "null_literal": forms.nothing,
        "string_literal": forms.Literal("String"),
        "character_literal": forms.Literal("char"),
        **dict.fromkeys(("true", "false", "instanceof_expression"), forms.Literal("boolean")),
        **dict.fromkeys(_INTEGERS, partial(_number, "int")),
        **dict.fromkeys(_FLOATS, partial(_number, "double")),
    },
    types={
        "type_identifier": _named_type,
        "generic_type": forms.generic(0, 1),
        "annotated_type": forms.type_in(-1),
        "array_type": partial(_array, "element"),
        "formal_parameter": partial(_array, "type"),
        "wildcard": _wildcard,
        "catch_type": forms.union_of_types,
        **dict.fromkeys(
            ("integral_type", "floating_point_type", "boolean_type", "void_type"), forms.primitive
        ),
    },
    patterns={"variable_declarator": _declarator},
    calls=frozenset({"method_invocation", "object_creation_expression"}),
    blocks=frozenset({"block", "constructor_body", "switch_block"}),
    exits=frozenset(f"{word}_statement" for word in ("return", "throw", "continue", "break")),
    hooks={"import": _import, "constant": _constant, "creation": _prefixed_creation},
    refine=_refine,
    accessor_flags=accessor_flags,
    expectation=expected_of,
)

JAVA = Language(
    name="java",
    family="jvm",
    grammar="java",
    queries=("java",),
    prelude="java",
    syntax=_SYNTAX,
    spaces=SEPARATE_CALL_SPACE | {"constructor": Space.CALL},
    implicit_self=True,
    redeclares=True,
    private_imports=True,
    shared_namespaces=True,
    implicit_namespace="java.lang",
    builtins=frozenset(_OBJECT_METHODS.split()),
    overloads=True,
    respell=_field_names,
    static_outside=True,
    operators={"element": ("iterator", "next"), "index": ("get",)},
    variadic=_ARRAY,
    top_type="Object",
    exception_bases=("Exception", "Throwable"),
    conversions=_conversions(),
)
