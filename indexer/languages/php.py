"""PHP: namespaces and `use`, traits, promoted properties and callables."""

import re
from functools import partial

from tree_sitter import Node

from indexer.facts import WRITTEN_CLASS, Op, Space
from indexer.kinds import TYPE_KINDS, Flag
from indexer.languages import forms, php_docs, php_flow, php_names, php_types
from indexer.languages.base import Language, Syntax
from indexer.languages.forms import parts
from indexer.languages.layout import ModuleFinder, join
from indexer.languages.reader import Captures, Draft, Later, Reader

_METHOD_CALLS = ("member_call_expression", "nullsafe_member_call_expression")
_PROPERTIES = ("member_access_expression", "nullsafe_member_access_expression")
_QUALIFIED = ("qualified_name", "relative_name")
_POSITIONS = frozenset(map(str, range(forms.SAMPLED_ELEMENTS)))
_REQUIRED = re.compile(r"""\w+[\s(]*(?:__DIR__\s*\.\s*)?['"]/?([\w./-]+)['"][\s)]*""")

_HANDLER = re.compile(r"'\\?([A-Z][\w\\]*)(?:::?|@)(\w+)'")


class PhpFinder(ModuleFinder):
    def find(self, importer: str, specifier: str) -> str | None:
        paths = join(importer, "..", specifier), join(specifier)
        return next((path for path in paths if path in self.layout.paths), None)

    def is_local(self, specifier: str) -> bool:
        return False  # such as an autoloader that is made on installing


def _access(reader: Reader, owner: int | None, name: str, token: Node, space: int) -> int | None:
    if token.type == "variable_name":
        if owner is not None:  # `$object->$name`
            return Op.UNKNOWN
        return reader.this(token) if name == "$this" else None
    if owner is not None:
        if name == "class" and space != Space.CALL:
            return owner
        return None if token.type == "name" else Op.UNKNOWN
    parent = token.parent
    if parent and parent.type in _QUALIFIED:
        name, parent = reader.text(parent), parent.parent
    is_function = parent and parent.type == "function_call_expression"
    if name in ("self", "static") and space == Space.CALL and _is_in_trait(reader, token):
        return Op.UNKNOWN  # `new static` makes the class that takes the trait
    return php_names.named(reader, name, token, Space.CALL if is_function else Space.TYPE)


def _is_in_trait(reader: Reader, at: Node) -> bool:
    around = reader.enclosing(at).nearest(TYPE_KINDS)
    return around is not None and around.definition.kind == "trait"


def _split_static(node: Node) -> tuple[Node | None, Node | None]:
    name = node.child_by_field_name("name")
    return node.child_by_field_name("scope"), forms.child_of_type(name, "name")


def _relative_scope(reader: Reader, node: Node) -> int:
    if reader.text(node) == "parent":
        return forms.super_(reader, node)
    is_fixed = reader.text(node) == "self" and not _is_in_trait(reader, node)
    return forms.wrap(reader, Op.STATIC, php_names.this(reader, node), WRITTEN_CLASS * is_fixed)


def _method_call(reader: Reader, node: Node) -> int:
    return forms.call_of(reader, reader.callee(node), parts(node.child_by_field_name("arguments")))


def _property(reader: Reader, node: Node) -> int:
    name = node.child_by_field_name("name")
    if name is None or name.type != "name":
        return Op.UNKNOWN
    return forms.member(reader, reader.value(node.child_by_field_name("object")), reader.text(name))


def _subscript(reader: Reader, node: Node) -> int:
    whole, key = reader.value(node.named_child(0)), parts(node)[-1]
    if key.type == "integer" and reader.text(key) in _POSITIONS:
        return forms.item(reader, int(reader.text(key)), whole)
    return forms.operate(reader, "index", whole)


def _array(reader: Reader, node: Node) -> int:
    """A short array with no keys is often a tuple."""
    items = parts(node)
    if 1 < len(items) <= forms.SAMPLED_ELEMENTS and all(len(parts(one)) == 1 for one in items):
        return forms.tuple_of_values(reader, node)
    return php_types.array_of(reader, forms.sampled(reader, map(reader.value, items)))


def _new(reader: Reader, node: Node) -> int:
    return forms.instance(reader, reader.value(node.named_child(0), Space.TYPE))


def _function_call(reader: Reader, node: Node) -> int:
    get = node.child_by_field_name
    return forms.call_of(reader, reader.callee(get("function")), parts(get("arguments")))


def _binary(reader: Reader, node: Node) -> int:
    sign, left, right = map(node.child_by_field_name, ("operator", "left", "right"))
    if sign and sign.type == "??":
        return reader.union((reader.value(left), reader.value(right)))
    return forms.builtin(reader, "string")


def _conditional(reader: Reader, node: Node) -> int:
    get = node.child_by_field_name
    return reader.union(map(reader.value, (get("body") or get("condition"), get("alternative"))))


def _match(reader: Reader, node: Node) -> int:
    arms = parts(node.child_by_field_name("body"))
    results = (arm.child_by_field_name("return_expression") for arm in arms)
    return forms.sampled(reader, map(reader.value, results))


# Definitions and hooks.


def _refine(reader: Reader, draft: Draft) -> bool:
    definition = draft.definition
    if definition.kind == "namespace":
        definition.name = definition.name.replace("\\", ".")
    elif definition.name == "__construct":
        definition.kind = "constructor"
    elif definition.kind == "trait":
        definition.flags |= Flag.DYNAMIC  # it may use what the class that takes it has
    elif draft.node.type == "function_definition" and reader.path:
        definition.flags |= _stand_in_flag(reader, draft.node)
    php_docs.describe(reader, draft)
    return True


def _stand_in_flag(reader: Reader, function: Node) -> int:
    """For an empty stub, or a polyfill under `if (!function_exists(…))`."""
    if not parts(function.child_by_field_name("body")):
        return Flag.DECLARATION | Flag.FALLBACK
    guard = function.parent and function.parent.parent
    condition = guard and guard.child_by_field_name("condition")
    return Flag.FALLBACK if condition and "function_exists" in reader.text(condition) else 0


def _require(reader: Reader, node: Node, captures: Captures) -> None:
    if path := _REQUIRED.fullmatch(reader.text(node)):
        required = partial(reader.emit, Op.MODULE, path[1])
        reader.add_site("import", path[1], node, required)
        reader.add_wildcard(node, required, flags=Flag.EXPORT_ONLY)  # it only picks among namesakes


def _base(reader: Reader, node: Node, captures: Captures) -> None:
    reader.enclosing(node).bases.append(partial(php_docs.supertype, reader, node))


def _trait(reader: Reader, node: Node, captures: Captures) -> None:
    """A trait's methods come before those of the parent class."""
    reader.enclosing(node).bases.insert(0, partial(php_docs.supertype, reader, node))


def _trait_rule(reader: Reader, rule: Node, captures: Captures) -> None:
    """`Trait::name insteadof Other` and `name as alias` give the class a trait's method."""
    method, last = parts(rule)[0], parts(rule)[-1]
    if method.type == "name":
        traits = parts(captures["_use"][0])[:-1]
    else:
        traits, method = [method.children[0]], method.children[-1]

    def value() -> int:
        owner = reader.union(map(reader.type, traits))
        return forms.member(reader, owner, reader.text(method), Space.CALL)

    if last.type != "visibility_modifier":
        reader.bind(reader.text(last if rule.type == "use_as_clause" else method), rule, value)


def _promoted(reader: Reader, node: Node, captures: Captures) -> None:
    name, declared = captures["name"][0], node.child_by_field_name("type")
    if owner := reader.enclosing(node).parent:
        value = partial(reader.type, declared or node.child_by_field_name("name"))
        reader.add_member(owner, reader.text(name), name, value)


def _add_method_reference(reader: Reader, at: Node, owner: Later, name: str) -> None:
    reader.add_site("reference", name, at, lambda: forms.member(reader, owner(), name, Space.CALL))


def _callable(reader: Reader, node: Node, captures: Captures) -> None:
    """`[$object, 'name']` and `[Type::class, 'name']` stand for a method."""
    name, owner = reader.text(node), captures["owner"][0]
    is_constant = owner.type == "class_constant_access_expression"
    if name.isidentifier() and (not is_constant or reader.text(owner).endswith("::class")):
        _add_method_reference(reader, node, partial(reader.value, owner), name)


def _own_callable(reader: Reader, node: Node, captures: Captures) -> None:
    """`[__CLASS__, 'name']`, also with `get_class($this)`."""
    if (name := reader.text(node)).isidentifier():
        _add_method_reference(reader, node, partial(php_names.this, reader, node), name)


def _handler(reader: Reader, node: Node, captures: Captures) -> None:
    """Routers take a method as `'App\\Pages:show'`, also with `::` or `@`."""
    if written := _HANDLER.fullmatch(reader.text(node).replace("\\\\", "\\")):
        owner = partial(php_names.named, reader, f"\\{written[1]}", node)
        _add_method_reference(reader, node, owner, written[2])


def _function(reader: Reader, node: Node, captures: Captures) -> None:
    """A string that is given to `array_map` or its like names a function."""
    if (name := reader.text(node)).isidentifier():
        reader.add_site("reference", name, node, partial(reader.name, name, node, Space.CALL))


def _alias(reader: Reader, node: Node, captures: Captures) -> None:
    """`class_alias(Event::class, 'Old_Event')`, for an alias in no namespace."""
    name, original = reader.text(node).lstrip("\\"), captures["original"][0]
    written = reader.text(original).replace("\\\\", "\\")
    if original.type == "string":
        written = "\\" + written.strip("'").lstrip("\\")
    elif not written.endswith("::class"):
        return
    if name.isidentifier():
        alias = reader.define("type", name, node, reader.file)
        alias.definition.flags |= Flag.GLOBAL
        named = partial(php_names.named, reader, written.removesuffix("::class"), original)
        alias.value = lambda: forms.instance(reader, named())


_SYNTAX = Syntax(
    names=frozenset({"name", "variable_name"}),
    members={
        **dict.fromkeys((*_METHOD_CALLS, *_PROPERTIES), forms.fields("object", "name")),
        **dict.fromkeys(_QUALIFIED, lambda node: (None, node.children[-1])),
        "scoped_call_expression": forms.fields("scope", "name"),
        "scoped_property_access_expression": _split_static,
        "class_constant_access_expression": lambda node: (node.children[0], node.children[-1]),
    },
    access=_access,
    wrappers={"parenthesized_expression": forms.child(0)},
    values={
        **dict.fromkeys(_METHOD_CALLS, php_flow.narrowed(_method_call)),
        **dict.fromkeys(_PROPERTIES, php_flow.narrowed(_property)),
        "scoped_call_expression": _method_call,
        "function_call_expression": _function_call,
        "object_creation_expression": _new,
        "relative_scope": _relative_scope,
        "binary_expression": _binary,
        "conditional_expression": _conditional,
        "match_expression": _match,
        "subscript_expression": php_flow.narrowed(_subscript),
        "array_creation_expression": _array,
        "arguments": php_flow.asserted,
        "expression_statement": php_flow.extended,
        "comment": php_flow.retyped,
        **dict.fromkeys(("null", "boolean", "throw_expression"), forms.nothing),
        **dict.fromkeys(("string", "encapsed_string", "heredoc"), forms.Literal("string")),
        **dict.fromkeys(("integer", "float"), forms.Literal("int")),
        **dict.fromkeys(
            (
                "argument",
                "array_element_initializer",
                "clone_expression",
                "error_suppression_expression",
                "yield_expression",
                "assignment_expression",
                "augmented_assignment_expression",
            ),
            forms.either(-1),
        ),
    },
    types={
        "variable_name": php_docs.undeclared,
        "comment": php_flow.announced,
        **dict.fromkeys(
            (
                "named_type",
                "optional_type",
                "primitive_type",
                "union_type",
                "intersection_type",
                "disjunctive_normal_form_type",
                "type_list",
            ),
            php_docs.declared,
        ),
    },
    patterns={
        "list_literal": forms.by_position,
        "pair": forms.inner(-1),
        "by_ref": forms.inner(0),
    },
    calls=frozenset({*_METHOD_CALLS, "scoped_call_expression", "function_call_expression"}),
    blocks=frozenset(
        {"compound_statement", "case_statement", "default_statement", "colon_block", "catch_clause"}
    ),
    branches=frozenset(
        {
            *(f"{word}_statement" for word in ("if", "for", "foreach", "while")),
            *(f"{word}_expression" for word in ("conditional", "binary", "augmented_assignment")),
            "else_clause",
            "else_if_clause",
        }
    ),
    exits=frozenset(
        {
            "return_statement",
            "continue_statement",
            "break_statement",
            "exit_statement",
            "throw_expression",
        }
    ),
    hooks={
        "use": php_names.use,
        "require": _require,
        "base": _base,
        "trait": _trait,
        "trait_rule": _trait_rule,
        "tested": php_flow.note_test,
        "promoted": _promoted,
        "callable": _callable,
        "own_callable": _own_callable,
        "function": _function,
        "alias": _alias,
        "handler": _handler,
    },
    refine=_refine,
)

PHP = Language(
    name="php",
    family="php",
    grammar="php",
    queries=("php",),
    prelude="php",
    syntax=_SYNTAX,
    finder=PhpFinder,
    spaces={
        "function": Space.CALL,
        "method": Space.CALL,
        "field": Space.VALUE,
        "variable": Space.VALUE | Space.CALL,
        **dict.fromkeys(("class", "interface", "trait", "enum"), Space.TYPE),
    },
    assignment_declares=True,
    assigned_enums=True,
    assigns_fields=True,
    private_imports=True,
    shared_namespaces=True,
    variable_prefix="$",
    package=lambda path, name: name.replace("\\", "."),
    builtins=frozenset({"isset", "empty", "unset", "list", "exit", "die"}),
    dynamic=True,
    infers_results=True,
    operators={
        "element": ("getIterator", "current"),
        "index": ("offsetGet",),
        "call": ("__invoke",),
    },
    generator="Traversable",
    variadic="Traversable",
    marker_types=frozenset({"Stringable", "Countable", "JsonSerializable", "ArrayAccess"}),
    missing_member_hooks=("__call", "__callStatic", "__get"),
)
