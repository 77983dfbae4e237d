"""Python: definitions, decorators and `__all__`."""

import builtins
import re
from functools import lru_cache, partial

from tree_sitter import Node

from indexer.facts import METACLASS, Op
from indexer.kinds import Flag
from indexer.languages import forms, python_type_comments
from indexer.languages.base import Language, Syntax
from indexer.languages.forms import parts
from indexer.languages.python_cases import named_class
from indexer.languages.python_fixtures import (
    declare_fixture,
    is_pytest_scope,
    request_by_name,
    request_fixtures,
)
from indexer.languages.python_imports import PythonFinder
from indexer.languages.python_types import TYPES, last_name, self_type
from indexer.languages.python_values import PATTERNS, VALUES
from indexer.languages.reader import Captures, Draft, Reader

# By a method, or in a branch or a function, where the query does not look.
_ADDS_TO_ALL = re.compile(rb"__all__(?:\.(?:append|extend|insert)\(|(?<=[ \t]__all__) *\+?=)")
# Unlike typing's, the `Protocol` of a network library has members.
_OTHER_PROTOCOL = re.compile(
    rb"(?:asyncio|protocols?)(?:\.Protocol\b| import (?:\([^)]*|.*)\bProtocol\b)"
)
# Only a stub shows the names of such a module: protobuf writes one, and lazy loaders read one.
_FILLS_MODULE = (b"globals()", b"\n__getattr__", b"\ndef __getattr__")
_PROPERTY = re.compile(r"(?:property|[._]attribute|_attr|\.[gs]etter|\.deleter)$", re.IGNORECASE)
_DECORATOR_FLAGS = {
    "staticmethod": Flag.STATIC,
    "classmethod": Flag.CLASS_METHOD,
    "classproperty": Flag.CLASS_METHOD,
    "overload": Flag.DECLARATION,
}
_IMPLICIT_CLASS_METHODS = ("__new__", "__init_subclass__", "__class_getitem__")
_CONTEXT_DECORATORS = ("contextmanager", "asynccontextmanager")
_ENUM_BASE = re.compile(r"(?:Int|Str)?(?:Enum|Flag)|(?:Text|Integer)Choices")
_TYPE_VARIABLE = re.compile(r"_?(?:[A-Z]{1,2}\d?|T[A-Z_]\w+|\w+[a-z]T)(?:_co|_contra)?")
_DECLARED_VARIABLE = re.compile(rb"TypeVar\(\s*[\"'](\w+)")
_RECEIVER_TYPE = re.compile(r"[\"']?(?:(?:\w+\.)?[Tt]ype\[[\"']?)?(\w+)[\]\"']*")
_NOT_EVERYWHERE = ("WindowsError", "PythonFinalizationError")
_PLAIN_OF_ASYNC = {"__aiter__": "__iter__", "__anext__": "__next__", "__aenter__": "__enter__"}


def _builtin_lacks(type_name: str, member: str) -> bool:
    """Literals of bytes and floats are read as `str` and `int`."""
    found = vars(builtins).get(type_name)
    is_plain = isinstance(found, type) and found not in (type, object, super)
    return is_plain and not any(hasattr(one, member) for one in (found, bytes, float))


def _refine(reader: Reader, draft: Draft) -> bool:
    definition, node = draft.definition, draft.node
    body = draft.captures["body"][0] if "body" in draft.captures else node
    draft.doc = _docstring(reader, body)
    if definition.kind == "method" and definition.name == "__init__":
        definition.kind = "constructor"
    if draft.parent is None:
        draft.on_ready = partial(request_by_name, reader, node)
        if any(sign in reader.source for sign in _FILLS_MODULE):
            definition.flags |= Flag.DYNAMIC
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
    for base in bases:
        key = base.child_by_field_name("name") if base.type == "keyword_argument" else None
        if key and reader.text(key) == "metaclass":
            reader.add_member(draft, METACLASS, base, partial(reader.type, parts(base)[-1]))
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
    own = _declared_variables(reader.source) if names else ()
    variables = [name for name in names if listing or name in own or _TYPE_VARIABLE.fullmatch(name)]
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
    name = parts(node)[-1]
    reader.add_site("reference", reader.text(name), name, partial(named_class, reader, node))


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
    values=VALUES,
    types=TYPES,
    patterns=PATTERNS,
    calls=frozenset({"call"}),
    blocks=frozenset({"block", "case_clause"}),
    exits=frozenset(
        {"return_statement", "raise_statement", "continue_statement", "break_statement"}
    ),
    hooks={
        "import": _import,
        "all": _all,
        "matched_class": _matched_class,
        "first_type": _first_type,
    },
    out_of_order=frozenset(
        {
            "conditional_expression",
            "generator_expression",
            *(f"{kind}_comprehension" for kind in ("list", "set", "dictionary")),
        }
    ),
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
    gets_own_back=True,
    operators={
        "element": ("__iter__", "__next__"),
        "index": ("__getitem__",),
        "await": ("__await__",),
        "enter": ("__enter__",),
        "async enter": ("__aenter__",),
        "async element": ("__aiter__", "__anext__"),
        "call": ("__call__",),
        "make": ("__new__",),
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
