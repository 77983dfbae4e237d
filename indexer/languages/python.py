"""Python: values, decorators and `__all__`."""

import builtins
import re
from collections.abc import Iterator
from functools import lru_cache, partial

from tree_sitter import Node

from indexer.facts import Op, Space
from indexer.kinds import TYPE_KINDS, Flag
from indexer.languages import forms, python_type_comments
from indexer.languages.base import Language, Step, Syntax
from indexer.languages.forms import parts
from indexer.languages.python_fixtures import (
    declare_fixture,
    is_pytest_scope,
    request_by_name,
    request_fixtures,
)
from indexer.languages.python_imports import PythonFinder
from indexer.languages.python_types import (
    SPECIAL_FORMS,
    TYPES,
    last_name,
    self_type,
    subscripted_type,
)
from indexer.languages.reader import Captures, Draft, Reader

# By a method, or in a branch or a function, where the query does not look.
_ADDS_TO_ALL = re.compile(rb"__all__(?:\.(?:append|extend|insert)\(|(?<=[ \t]__all__) *\+?=)")
# Unlike typing's, the `Protocol` of a network library has members.
_OTHER_PROTOCOL = re.compile(
    rb"(?:asyncio|protocols?)(?:\.Protocol\b| import (?:\([^)]*|.*)\bProtocol\b)"
)
_PROPERTY = re.compile(r"(?:property|[._]attribute|_attr|\.[gs]etter|\.deleter)$", re.IGNORECASE)
_DECORATOR_FLAGS = {
    "staticmethod": Flag.STATIC,
    "classmethod": Flag.CLASS_METHOD,
    "classproperty": Flag.CLASS_METHOD,
    "overload": Flag.DECLARATION,
}
_IMPLICIT_CLASS_METHODS = ("__new__", "__init_subclass__", "__class_getitem__")
_CONTEXT_DECORATORS = ("contextmanager", "asynccontextmanager")
_CONTAINERS = frozenset({"list", "dict", "set", "frozenset"})
_ENUM_BASE = re.compile(r"(?:Int|Str)?(?:Enum|Flag)|(?:Text|Integer)Choices")
_TYPE_VARIABLE = re.compile(r"_?(?:[A-Z]{1,2}\d?|T[A-Z_]\w+|\w+[a-z]T)(?:_co|_contra)?")
_DECLARED_VARIABLE = re.compile(rb"TypeVar\(\s*[\"'](\w+)")
_RECEIVER_TYPE = re.compile(r"[\"']?(?:(?:\w+\.)?[Tt]ype\[[\"']?)?(\w+)[\]\"']*")
_LITERALS = frozenset({"string", "integer", "float", "true", "false", "none", "dictionary"})
# The methods of an exit stack or a test case that do what `with` does.
_STACKED = {"enter_context": "enter", "enterContext": "enter", "enter_async_context": "async enter"}
_SPECIAL_CALLS = frozenset(
    {"super", "type", "cast", "NewType", "import_module", "TypeVar", "__new__", *_STACKED}
)
_ENTRIES = ("pair", "dictionary_splat")
_NOT_EVERYWHERE = ("WindowsError", "PythonFinalizationError")
_OPERATOR_METHODS = {
    "+": "__add__",
    "-": "__sub__",
    "*": "__mul__",
    "/": "__truediv__",
    "%": "__mod__",
    "|": "__or__",
    "&": "__and__",
}
_UNARY_METHODS = {"-": "__neg__", "~": "__invert__"}
_PLAIN_OF_ASYNC = {"__aiter__": "__iter__", "__anext__": "__next__", "__aenter__": "__enter__"}


# Values.


def _call(reader: Reader, node: Node) -> int:
    function, listed = node.child_by_field_name("function"), node.child_by_field_name("arguments")
    arguments = [listed] if listed and listed.type == "generator_expression" else parts(listed)
    name = last_name(reader, function)
    if (
        name in _SPECIAL_CALLS
        and (found := _special_call(reader, node, name, arguments)) is not None
    ):
        return found
    callee = reader.callee(function)
    if reader.expression(callee)[0] == Op.TYPE and function and function.type == "subscript":
        callee = forms.wrap(reader, Op.STATIC, callee)  # `Box[int](…)`
    operands, is_cut = [callee], False
    for argument in arguments:
        value = (
            argument.child_by_field_name("value") if argument.type == "keyword_argument" else None
        )
        # No type of the tree flows from a keyword's literal, and they are half of all arguments.
        if value is not None and value.type in _LITERALS:
            is_cut = True
        else:
            operands.append(reader.value(argument))
    if is_cut:
        operands.append(forms.spread(reader, node))
    call = reader.emit(Op.CALL, "", 0, tuple(operands))
    op, _, _, owners = reader.expression(callee)
    if name == "get" and op == Op.MEMBER and arguments:
        return _by_key(reader, owners[0], arguments[0], call)
    return call


def _by_key(reader: Reader, whole: int, key: Node | None, otherwise: int) -> int:
    if otherwise and key and key.type == "string" and key.named_child_count == 3:
        return reader.emit(Op.ENTRY, reader.text(key)[1:-1], 0, (whole, otherwise))
    return otherwise


def _special_call(reader: Reader, node: Node, name: str, arguments: list[Node]) -> int | None:
    if name == "super":
        return _super(reader, node, arguments)
    if name == "type" and len(arguments) == 1:
        return forms.wrap(reader, Op.STATIC, reader.value(arguments[0]))
    if name == "cast" and len(arguments) == 2:
        return reader.type(arguments[0])
    if name == "NewType" and len(arguments) == 2:
        return reader.value(arguments[1])
    if name == "import_module" and len(arguments) == 1 and _is_plain_string(arguments[0]):
        return reader.emit(Op.MODULE, reader.text(parts(arguments[0])[1]))
    if name == "__new__" and arguments:
        return forms.instance(reader, reader.value(arguments[0]))
    if name in _STACKED and len(arguments) == 1:
        return forms.operate(reader, _STACKED[name], reader.value(arguments[0]))
    if name == "TypeVar" and arguments:
        bounds = (a.child_by_field_name("value") for a in arguments if a.type == "keyword_argument")
        variable = reader.text(arguments[0]).strip("\"'")
        return forms.wrap(reader, Op.TYPE_VARIABLE, reader.type(next(bounds, None)), variable)
    return None


def _super(reader: Reader, call: Node, arguments: list[Node]) -> int:
    """`super(Other, self)` starts after Other, which need not be the class around it."""
    around = reader.enclosing(call).nearest(TYPE_KINDS)
    if arguments and not (around and around.definition.name == last_name(reader, arguments[0])):
        return forms.wrap(reader, Op.SUPER, forms.instance(reader, reader.value(arguments[0])))
    return forms.super_(reader, call)


def _is_plain_string(node: Node) -> bool:
    return [part.type for part in parts(node)[1:-1]] == ["string_content"]


def _starred(reader: Reader, node: Node) -> int:
    """The grammar may read `*a.b()` as `(*a).b()`."""
    if node.parent and node.parent.type in ("attribute", "subscript", "call"):
        return reader.value(forms.child(0)(node))
    return forms.spread(reader, node)


def _subscript(reader: Reader, node: Node) -> int:
    whole, key = node.child_by_field_name("value"), node.child_by_field_name("subscript")
    name = last_name(reader, whole)
    if name in SPECIAL_FORMS or (name[:1].isupper() and not name.isupper()):
        return subscripted_type(reader, node)  # an alias, or a generic class about to be called
    if name in _CONTAINERS and whole and whole.type == "identifier":
        return subscripted_type(reader, node)
    if key and key.type == "slice":
        return reader.value(whole)
    if key and key.type == "integer" and (digit := reader.text(key)) in "012345":
        return forms.item(reader, int(digit), reader.value(whole))
    value = reader.value(whole)
    return _by_key(reader, value, key, forms.operate(reader, "index", value))


def _binary(reader: Reader, node: Node) -> int:
    """Arithmetic mostly keeps the left type; `A | B` between capitalised names is a type."""
    left, sign = node.child_by_field_name("left"), node.child_by_field_name("operator")
    if sign and sign.type == "|" and left and re.match(r"[A-Z][a-z]", reader.text(left)):
        return forms.union_of_types(reader, node)
    method = _OPERATOR_METHODS.get(sign.type if sign else "")
    # In `2 * size` it is the right side that decides.
    if method is None or (left and left.type in ("integer", "float")):
        return Op.UNKNOWN
    return forms.wrap(reader, Op.CALL, forms.member(reader, reader.value(left), method))


def _unary(reader: Reader, node: Node) -> int:
    method = _UNARY_METHODS.get(node.children[0].type)
    operand = reader.value(node.child_by_field_name("argument"))
    return forms.wrap(reader, Op.CALL, forms.member(reader, operand, method)) if method else operand


def _comprehension(name: str, reader: Reader, node: Node) -> int:
    return forms.builtin(reader, name, reader.value(node.child_by_field_name("body")))


def _dictionary(reader: Reader, node: Node) -> int:
    entries = [part for part in parts(node)[: forms.MAX_MIXED + 1] if part.type in _ENTRIES]

    def of_side(side: str, operator: str) -> Iterator[int]:
        for entry in entries:
            if own := entry.child_by_field_name(side):
                yield reader.value(own)
            else:
                yield forms.operate(reader, operator, reader.value(forms.child(0)(entry)))

    keys = forms.sampled(reader, of_side("key", "element"))
    return forms.builtin(reader, "dict", keys, forms.sampled(reader, of_side("value", "index")))


def _yielded(reader: Reader, node: Node) -> int:
    value = reader.value(forms.child(0)(node))
    value = forms.operate(reader, "element", value) if forms.child_of_type(node, "from") else value
    # What comes back is up to the generator's driver, which often hands the same value back.
    is_taken = node.parent is not None and node.parent.type.endswith(("assignment", "expression"))
    return reader.union((value, Op.UNKNOWN)) if is_taken else value


def _in_parentheses(reader: Reader, node: Node) -> Iterator[tuple[Node, Step | None]]:
    """Only a comma makes it a tuple."""
    if forms.child_of_type(node, ","):
        return _unpacked(reader, node)
    return ((part, None) for part in parts(node))


_unpacked = partial(forms.with_rest, "list_splat_pattern", "list")


def _builtin_lacks(type_name: str, member: str) -> bool:
    """Literals of bytes and floats are read as `str` and `int`."""
    found = vars(builtins).get(type_name)
    is_plain = isinstance(found, type) and found not in (type, object, super)
    return is_plain and not any(hasattr(one, member) for one in (found, bytes, float))


# Definitions and hooks.


def _refine(reader: Reader, draft: Draft) -> bool:
    definition, node = draft.definition, draft.node
    body = draft.captures["body"][0] if "body" in draft.captures else node
    draft.doc = _docstring(reader, body)
    if definition.kind == "method" and definition.name == "__init__":
        definition.kind = "constructor"
    if draft.parent is None:
        draft.on_ready = partial(request_by_name, reader, node)
    elif definition.kind == "class":
        draft.on_ready = partial(_complete_class, reader, draft)
    elif definition.name.startswith("test_") and is_pytest_scope(draft.parent):
        draft.on_ready = partial(request_fixtures, reader, draft)
    if definition.name in _IMPLICIT_CLASS_METHODS:
        definition.flags |= Flag.CLASS_METHOD
    elif definition.name.startswith("__") and not definition.name.endswith("__"):
        definition.flags |= Flag.DIRECT  # its real name includes its class's
    if "decorated" in draft.captures:
        draft.heading = draft.captures["decorated"][0]
        for part in parts(draft.heading)[-2::-1]:
            decorator = reader.text(part)[1:].partition("(")[0].split("#")[0].strip()
            _apply_decorator(reader, draft, decorator)
    return True


def _complete_class(reader: Reader, draft: Draft) -> None:
    _add_type_parameters(reader, draft)
    bases = parts(draft.node.child_by_field_name("superclasses"))
    names = [last_name(reader, base) for base in bases]
    if any(map(_ENUM_BASE.fullmatch, names)):
        draft.definition.kind = "enum"
    if "Protocol" in names and _has_other_protocol(reader.source):
        draft.bases.append(partial(forms.builtin, reader, "a library's Protocol"))
    if "NamedTuple" in names:
        types = (one.child_by_field_name("type") for one in parts(draft.captures["body"][0]))
        for position, node in enumerate(filter(None, types)):
            reader.add_member(draft, str(position), node, partial(reader.type, node))


@lru_cache(maxsize=1)
def _has_other_protocol(source: bytes) -> bool:
    return bool(_OTHER_PROTOCOL.search(source))


def _add_type_parameters(reader: Reader, draft: Draft) -> None:
    """`class Box(Generic[T])`. A TypeVar may be imported, so only its name can tell."""
    definition = draft.definition
    bases = [
        b for b in parts(draft.node.child_by_field_name("superclasses")) if b.type == "subscript"
    ]
    listing = [b for b in bases if last_name(reader, parts(b)[0]) in ("Generic", "Protocol")]
    names = [reader.text(argument) for base in listing or bases for argument in parts(base)[1:]]
    variables = [name for name in names if listing or _TYPE_VARIABLE.fullmatch(name)]
    definition.type_parameters = definition.type_parameters or tuple(dict.fromkeys(variables))


def _apply_decorator(reader: Reader, draft: Draft, decorator: str) -> None:
    definition, name = draft.definition, decorator.rpartition(".")[2]
    definition.flags |= _DECORATOR_FLAGS.get(name, 0)
    if definition.kind == "method" and _PROPERTY.search(decorator):
        definition.kind = "property"
    elif definition.kind == "class" and name not in ("dataclass", "final"):
        definition.flags |= Flag.DYNAMIC
    elif name in _CONTEXT_DECORATORS:
        draft.yields_into = "ContextManager"
    elif name == "fixture" and definition.kind != "class":
        draft.on_ready = partial(declare_fixture, reader, draft)


def _docstring(reader: Reader, body: Node) -> str:
    first = body.named_child(0) if body.named_child_count else None
    while first and first.is_extra:
        first = first.next_named_sibling
    if first is None or first.type != "string" or body.type not in ("block", "module"):
        return ""
    content = forms.child_of_type(first, "string_content")
    return reader.text(content) if content else ""


def _import(reader: Reader, node: Node, captures: Captures) -> None:
    """`import a.b` binds `a`."""
    path = "".join(reader.text(node).split())
    top = path.partition(".")[0]
    reader.bind(top, node, partial(reader.emit, Op.MODULE, top))
    reader.add_site("import", path, node, partial(reader.emit, Op.MODULE, path))


def _matched_class(reader: Reader, node: Node, captures: Captures) -> None:
    """`case shapes.Circle():` names its class with a node that is no attribute."""
    names = parts(node)
    first, *rest = map(reader.text, names)

    def read() -> int:
        return forms.dotted(reader, reader.name(first, node), rest, Space.VALUE)

    reader.add_site("reference", reader.text(names[-1]), names[-1], read)


def _first_type(reader: Reader, node: Node, captures: Captures) -> None:
    """After `self: T` or `cls: type[T]`, the type variable means `Self`."""
    written = _RECEIVER_TYPE.fullmatch(reader.text(node))
    if written and reader.enclosing(node).definition.flags & Flag.RECEIVER:
        name = written[1]
        if _TYPE_VARIABLE.fullmatch(name) or name in _declared_variables(reader.source):
            reader.bind(name, node, lambda: forms.class_of(reader, self_type(reader, node)))


@lru_cache(maxsize=1)
def _declared_variables(source: bytes) -> frozenset[str]:
    return frozenset(name.decode() for name in _DECLARED_VARIABLE.findall(source))


def _all(reader: Reader, node: Node, captures: Captures) -> None:
    items = parts(node)
    is_plain = node.type in ("list", "tuple") and all(item.type == "string" for item in items)
    if is_plain:
        reader.limit_wildcards(reader.text(item).strip("\"'") for item in items)
    if not is_plain or _ADDS_TO_ALL.search(reader.source):
        reader.limit_wildcards(["*"])  # computed, so it may hold any name


_SYNTAX = Syntax(
    names=frozenset({"identifier"}),
    members={"attribute": forms.fields("object", "attribute")},
    reserved=frozenset({"None", "True", "False"}),
    special_members={"__class__": forms.class_of},
    wrappers=dict.fromkeys(("parenthesized_expression", "list_splat"), forms.child(0)),
    values={
        "call": _call,
        "subscript": _subscript,
        "binary_operator": _binary,
        "unary_operator": _unary,
        "await": forms.operator("await", 0),
        "yield": _yielded,
        "assignment": forms.either("right"),
        "named_expression": forms.either("value"),
        "conditional_expression": forms.either(0, 2),
        "boolean_operator": forms.either("left", "right"),
        "keyword_argument": forms.keyword("name", "value"),
        "list_splat": _starred,
        "dictionary_splat": forms.spread,
        "none": forms.nothing,
        "tuple": forms.tuple_of_values,
        "expression_list": forms.tuple_of_values,
        "list": forms.collection("list", "list_splat"),
        "set": forms.collection("set", "list_splat"),
        "dictionary": _dictionary,
        "list_comprehension": partial(_comprehension, "list"),
        "set_comprehension": partial(_comprehension, "set"),
        "generator_expression": partial(_comprehension, "Generator"),
        "dictionary_comprehension": _dictionary,
        **dict.fromkeys(("string", "concatenated_string"), forms.Literal("str")),
        **dict.fromkeys(("integer", "float"), forms.Literal("int")),
        **dict.fromkeys(("true", "false", "not_operator"), forms.Literal("bool")),
    },
    types=TYPES,
    patterns={
        **dict.fromkeys(("pattern_list", "list_pattern"), _unpacked),
        # The grammar reads the target of `with … as` as an expression.
        **dict.fromkeys(("tuple", "list"), partial(forms.with_rest, "list_splat", "list")),
        **dict.fromkeys(("tuple_pattern", "parenthesized_expression"), _in_parentheses),
    },
    calls=frozenset({"call"}),
    exits=frozenset(
        {"return_statement", "raise_statement", "continue_statement", "break_statement"}
    ),
    hooks={
        "import": _import,
        "all": _all,
        "matched_class": _matched_class,
        "first_type": _first_type,
    },
    refine=_refine,
    expand=python_type_comments.expand,
)

PYTHON = Language(
    name="python",
    family="python",
    grammar="python",
    queries=("python",),
    prelude="python",
    syntax=_SYNTAX,
    finder=PythonFinder,
    sequential=True,
    assignment_declares=True,
    assigns_fields=True,
    explicit_self=True,
    builtins=frozenset({*vars(builtins), "__file__", "__path__", *_NOT_EVERYWHERE}),
    builtin_lacks=_builtin_lacks,
    closed_types=True,
    ordered_bases=True,
    assigned_enums=True,
    quoted_types=True,
    dynamic=True,
    infers_results=True,
    operators={
        "element": ("__iter__", "__next__"),
        "index": ("__getitem__",),
        "await": ("__await__",),
        "enter": ("__enter__",),
        "async enter": ("__aenter__",),
        "async element": ("__aiter__", "__anext__"),
        "call": ("__call__",),
        "read": ("__get__",),
        "guard": ("guarded",),
    },
    # The prelude's types and generators have only the plain ones, and stand for both kinds.
    fallback_members=_PLAIN_OF_ASYNC | {plain: one for one, plain in _PLAIN_OF_ASYNC.items()},
    future="Awaitable",
    generator="Generator",
    variadic="tuple",
    keywords="dict",
    top_type="object",
    marker_types=frozenset({"object", "Generic", "Protocol", "ABC"}),
    keyed_type="TypedDict",
    missing_member_hooks=("__getattr__", "__getattribute__"),
    private_prefix="_",
)
