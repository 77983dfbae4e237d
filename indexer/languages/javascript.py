"""JavaScript and TypeScript: their expressions and types."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from tree_sitter import Node

from indexer.facts import Op, Space
from indexer.languages import (
    flow_source,
    forms,
    javascript_docs,
    javascript_source,
    typescript_source,
)
from indexer.languages.base import Language, Step, Syntax
from indexer.languages.forms import parts
from indexer.languages.javascript_definitions import GLOBAL_OBJECTS, GLOBAL_TYPE, refine
from indexer.languages.javascript_exports import HOOKS, required_module
from indexer.languages.javascript_imports import DECLARED_IN, JavaScriptFinder
from indexer.languages.javascript_places import expected_of
from indexer.languages.javascript_types import TYPES, flow_type, property_of
from indexer.languages.reader import Captures, Reader

_GLOBALS = """
    AbortController ArrayBuffer BigInt Blob Boolean Buffer CustomEvent DataView Date Error Event
    File Float32Array Float64Array FormData Function Headers Int32Array Intl JSON Math Number Proxy
    RangeError Reflect RegExp Request Response String Symbol SyntaxError TextDecoder TextEncoder
    TypeError URL URLSearchParams Uint8Array Uint16Array Uint32Array WeakRef WeakSet WebSocket
    XMLHttpRequest __dirname __filename alert arguments atob btoa cancelAnimationFrame clearInterval
    clearTimeout console crypto decodeURI decodeURIComponent document encodeURI encodeURIComponent
    eval fetch global globalThis isFinite isNaN localStorage location module navigator parseFloat
    parseInt performance process queueMicrotask require requestAnimationFrame self setImmediate
    setInterval setTimeout structuredClone window
    AbortSignal AggregateError Audio BroadcastChannel DOMException DOMParser EventSource EventTarget
    FileReader HTMLElement Image Int8Array Int16Array IntersectionObserver KeyboardEvent
    MessageChannel MouseEvent MutationObserver ReadableStream ReferenceError ResizeObserver
    TransformStream URIError Uint8ClampedArray Worker WritableStream XMLSerializer clearImmediate
    confirm getComputedStyle matchMedia prompt requestIdleCallback sessionStorage
    after afterAll afterEach before beforeAll beforeEach describe expect it jest test
"""
# Those of `Object`, `Array`, `Math` and their like that polyfills and shims replace.
_STANDARD_FUNCTIONS = """
    allSettled any captureStackTrace cbrt clz32 create cwd defineProperty exit freeze from
    fromCodePoint fromEntries getOwnPropertyDescriptors getOwnPropertyNames getPrototypeOf groupBy
    hasOwn hrtime hypot imul is isArray isInteger isSafeInteger listenerCount listeners log10 log2
    nextTick now of random removeListener setPrototypeOf sign stringify trunc withResolvers
"""
# Their methods that the prelude does not list.
_OF_PRIMITIVES = re.compile(
    r"(?:to|pad|trim|char|codePoint|locale|last|match|replace|isWell)[A-Z]\w*|substr|normalize"
)
_COLLECTION = forms.collection("Array", "spread_element")
# As a key, such a string means an element, or an entry that hides what every object has.
_NO_MEMBER = re.compile(rb"\d+|toString|toJSON|valueOf|hasOwnProperty|constructor|prototype")


def _call(reader: Reader, node: Node) -> int:
    get = node.child_by_field_name
    function, arguments = get("function"), parts(get("arguments"))
    if module := required_module(reader, node):
        is_dynamic = function and function.type == "import" and not _is_in_type(node)
        return forms.builtin(reader, "Promise", module) if is_dynamic else module
    if function and function.type == "identifier" and function.text == b"await":
        return reader.value(arguments[-1] if arguments else None)
    method = function.child_by_field_name("property") if function else None
    if function and method and reader.text(method) == "bind":
        return _bind(reader, function, arguments, get("type_arguments"))
    if (
        function
        and arguments
        and arguments[0].type == "array"
        and reader.text(function) == "Promise.all"
    ):
        return _all_awaited(reader, arguments[0])
    result = forms.call_of(reader, reader.callee(function), arguments, get("type_arguments"))
    is_awaited = (function and function.type == "await_expression") or _ends_await(reader, node)
    return forms.operate(reader, "await", result) if is_awaited else result


def _ends_await(reader: Reader, call: Node) -> bool:
    """The grammar reads `await (a).b()` as a chain that starts with a call of `await`."""
    if not reader.source.startswith((b"await (", b"await("), call.start_byte):
        return False
    return call.parent is None or call.parent.type not in ("member_expression", "call_expression")


def _bind(reader: Reader, method: Node, arguments: list[Node], types: Node | None) -> int:
    bound = method.child_by_field_name("object")
    if bound and arguments and reader.text(bound) in ("_", "lodash", "goog"):
        return reader.value(arguments[0])
    if arguments and arguments[0].type in ("this", "null", "undefined"):
        return reader.value(bound)
    call = forms.call_of(reader, reader.callee(method), arguments, types)
    return reader.emit(Op.BOUND, "", 0, (reader.value(bound), call))


def _is_in_type(node: Node) -> bool:
    """`import("x").T` and `typeof import("x")` mean the module itself, not a promise of it."""
    while node.parent and node.parent.type == "member_expression":
        node = node.parent
    return node.parent is not None and "type" in node.parent.type.split("_")


def _imported_type(reader: Reader, keyword: Node, captures: Captures) -> None:
    call = keyword.parent
    if call and _is_in_type(call) and call.parent:
        name = parts(call.parent)[-1]
        text = reader.text(name)
        reader.add_site(
            "reference",
            text,
            name,
            lambda: forms.member(reader, reader.value(call), text, Space.ANY),
        )


def _misplaced_callee(prefixed: Node) -> Node | None:
    """The grammar reads `await f<T>()` as `(await f)<T>()`, and `!f<T>()` likewise."""
    is_called = prefixed.parent and prefixed.parent.type == "call_expression"
    return forms.child(0)(prefixed) if is_called else None


def _all_awaited(reader: Reader, array: Node) -> int:
    items = (forms.operate(reader, "await", reader.value(item)) for item in parts(array))
    return forms.builtin(reader, "Promise", reader.emit(Op.TUPLE, "", 0, tuple(items)))


def _array(reader: Reader, node: Node) -> int:
    """Positions count in `[a, b] as const`, and in one that is returned or taken apart at once."""
    count, holder = node.named_child_count, node.parent
    if holder and 1 < count <= forms.SAMPLED_ELEMENTS:
        target = holder.child_by_field_name("name") or holder.child_by_field_name("left")
        is_tuple = target is not None and target.type == "array_pattern"
        if holder.type in ("return_statement", "arrow_function"):  # a list of one class may grow
            made = (one.child_by_field_name("constructor") or one for one in parts(node))
            is_tuple = len(set(map(reader.text, made))) > 1
        is_tuple = is_tuple or reader.source.startswith(b" as const", node.end_byte)
        if is_tuple and not forms.child_of_type(node, "spread_element"):
            return forms.tuple_of_values(reader, node)
    return _COLLECTION(reader, node)


def _subscript(reader: Reader, node: Node) -> int:
    get = node.child_by_field_name
    whole, index = reader.value(get("object")), get("index")
    if index and index.type == "number" and (digit := reader.text(index)) in tuple("012345"):
        return forms.item(reader, int(digit), whole)
    if name := _by_string(node)[1]:
        return property_of(reader, reader.text(name), whole)
    return forms.operate(reader, "index", whole)


def _by_string(subscript: Node) -> tuple[Node | None, Node | None]:
    """`object["name"]`, which is also how a test reaches a private method."""
    index = subscript.child_by_field_name("index")
    if index and index.type == "string" and index.named_child_count == 1:
        name = index.named_children[0]
        if not _NO_MEMBER.fullmatch(name.text or b""):
            return subscript.child_by_field_name("object"), name
    return None, None


def _new(reader: Reader, node: Node) -> int:
    get = node.child_by_field_name
    # As a type, a plain function is the class of what it constructs.
    made = forms.wrap(reader, Op.STATIC, forms.instance(reader, reader.callee(get("constructor"))))
    return forms.call_of(reader, made, parts(get("arguments")), get("type_arguments"))


def _exports(reader: Reader, owner: int) -> int:
    """`module.exports` is this file, as others see it."""
    is_module = reader.expression(owner)[:2] == (Op.NAME, "module")
    return reader.emit(Op.DEFINITION) if is_module else forms.member(reader, owner, "exports")


def _binary(reader: Reader, node: Node) -> int:
    get = node.child_by_field_name
    sign = operator.type if (operator := get("operator")) else ""
    if sign in ("||", "??"):
        return reader.union((reader.value(get("left")), reader.value(get("right"))))
    return reader.value(get("right")) if sign == "&&" else forms.builtin(reader, "string")


def _unary(reader: Reader, node: Node) -> int:
    return Op.NOTHING if forms.child_of_type(node, "void") else Op.UNKNOWN


def _cast(reader: Reader, node: Node) -> int:
    """`value as Type`, or Flow's `(value: Type)`. `as const` names no type."""
    sides = parts(node)
    return reader.type(sides[1]) if len(sides) > 1 else reader.value(next(iter(sides), None))


def _object_pattern(reader: Reader, node: Node) -> Iterator[tuple[Node, Step | None]]:
    for part in parts(node):
        get = part.child_by_field_name
        key, target = get("key") or get("left") or part, get("value") or get("left") or part
        if part.type == "rest_pattern":
            yield from ((name, None) for name in parts(part))
        elif key.type == "computed_property_name":
            yield target, lambda whole: Op.UNKNOWN
        else:
            yield target, partial(property_of, reader, reader.text(key).strip("'\""))


def _read_keys(reader: Reader, node: Node, captures: Captures) -> None:
    """Each key of a pattern reads a property, whatever becomes of its variable."""
    for target, step in _object_pattern(reader, node):
        if step and "value" in captures:
            read = partial(_part_of, reader, step, captures["value"][0])
        elif step and target.type in _SYNTAX.names:
            read = partial(reader.name, reader.text(target), captures["body"][0], Space.VALUE)
        else:
            continue
        key = target.parent and target.parent.child_by_field_name("key")
        reader.add_site("reference", reader.text(key or target), target, read)


def _part_of(reader: Reader, step: Step, whole: Node) -> int:
    return step(reader.value(whole))


def _primitive_lacks(type_name: str, member: str) -> bool:
    return type_name in ("string", "number", "boolean") and not _OF_PRIMITIVES.fullmatch(member)


_SYNTAX = Syntax(
    names=frozenset(
        {
            "identifier",
            "type_identifier",
            "property_identifier",
            "private_property_identifier",
            "shorthand_property_identifier",
            "shorthand_property_identifier_pattern",
        }
    ),
    members={
        "member_expression": forms.fields("object", "property"),
        "subscript_expression": _by_string,
        "nested_identifier": forms.fields("object", "property"),
        "nested_type_identifier": forms.fields("module", "name"),
    },
    reserved=frozenset({"this", "super", "null", "undefined", "true", "false", "import", "new"}),
    special_members={
        "prototype": forms.instance,
        "constructor": forms.class_of,
        "exports": _exports,
    },
    wrappers=dict.fromkeys(
        (
            "parenthesized_expression",
            "non_null_expression",
            "satisfies_expression",
            "instantiation_expression",
            "as_expression",
        ),
        forms.child(0),
    )
    | dict.fromkeys(("await_expression", "unary_expression"), _misplaced_callee)
    | {"sequence_expression": forms.child(-1)},
    values={
        "call_expression": _call,
        "new_expression": _new,
        "binary_expression": _binary,
        "unary_expression": _unary,
        "as_expression": _cast,
        "type_assertion": lambda reader, node: reader.type(forms.child(0)(parts(node)[0])),
        "subscript_expression": _subscript,
        "await_expression": forms.operator("await", 0),
        "ternary_expression": forms.either("consequence", "alternative"),
        "assignment_expression": forms.either("right"),
        "augmented_assignment_expression": forms.either("left", "right"),
        "spread_element": forms.spread,
        "this": forms.this,
        "super": forms.super_,
        "array": _array,
        "regex": forms.Literal("RegExp"),
        "number": forms.Literal("number"),
        # `false` often keeps the place of an object, as null does.
        **dict.fromkeys(("null", "undefined", "false"), forms.nothing),
        "true": forms.Literal("boolean"),
        **dict.fromkeys(("string", "template_string"), forms.Literal("string")),
    },
    types={**TYPES, "new_expression": _new},
    patterns={
        "object_pattern": _object_pattern,
        "array_pattern": partial(forms.with_rest, "rest_pattern", "Array"),
        "assignment_pattern": forms.inner("left"),
    },
    calls=frozenset({"call_expression", "new_expression"}),
    blocks=frozenset(
        {"statement_block", "if_statement", "else_clause", "switch_case", "switch_default"}
    ),
    branches=frozenset(
        {
            *(f"{word}_statement" for word in ("if", "for", "for_in", "while")),
            *(f"{word}_expression" for word in ("ternary", "binary", "augmented_assignment")),
            "arrow_function",
        }
    ),
    exits=frozenset(
        {"return_statement", "throw_statement", "continue_statement", "break_statement"}
    ),
    envelopes=frozenset(
        {
            "export_statement",
            "ambient_declaration",
            "lexical_declaration",
            "variable_declaration",
            "variable_declarator",
            "assignment_expression",
            "expression_statement",
            "public_field_definition",
            "field_definition",
            "pair",
            "arguments",
            "call_expression",
        }
    ),
    annotations=frozenset({"decorator"}),
    hooks={**HOOKS, "imported_type": _imported_type, "read_keys": _read_keys},
    refine=refine,
    expectation=expected_of,
)

TYPESCRIPT = Language(
    name="typescript",
    family="javascript",
    grammar="typescript",
    queries=("ecmascript", "typescript"),
    prelude="typescript",
    syntax=replace(
        _SYNTAX, prepare=typescript_source.prepare, expand=typescript_source.nest_namespaces
    ),
    finder=JavaScriptFinder,
    spaces={
        **dict.fromkeys(("interface", "type"), Space.TYPE),
        "variable": Space.VALUE | Space.CALL,
        "module": Space.VALUE | Space.TYPE,
    },
    defaults_see_parameters=True,
    assigns_fields=True,
    explicit_exports=True,
    statics_apart=True,
    typed_literals=True,
    quoted_types=True,
    private_imports=True,
    builtins=frozenset([*_GLOBALS.split(), "await"]),  # which may pass for a call
    standard_functions=frozenset(_STANDARD_FUNCTIONS.split()),
    builtin_lacks=_primitive_lacks,
    global_objects=(*GLOBAL_OBJECTS, "self"),
    global_type=GLOBAL_TYPE,
    infers_results=True,
    gets_own_back=True,
    operators={
        "element": ("element",),
        "own element": ("[Symbol.iterator]", "element"),
        "index": ("at",),
        "entry": ("[]",),
        "await": ("awaited",),
        "call": ("()",),
        "construct": ("new()",),
        "guard": ("guarded",),
    },
    fallback_members={"at": "[]", "[Symbol.iterator]": "[Symbol.asyncIterator]"},
    forwarders=("call", "apply"),
    future="Promise",
    declares_future=True,
    generator="Iterator",
    variadic="Array",
    top_type="Object",
)
TSX = replace(TYPESCRIPT, name="tsx", grammar="tsx", queries=("ecmascript", "typescript", "jsx"))
_FLOW = replace(
    TSX,
    name="javascript",
    syntax=replace(
        _SYNTAX,
        values={**_SYNTAX.values, "parenthesized_expression": _cast},
        types={**_SYNTAX.types, "type_identifier": flow_type},
        prepare=flow_source.prepare,
    ),
)
JAVASCRIPT = replace(
    TYPESCRIPT,
    declaration_files=tuple(DECLARED_IN.values()),
    syntax=replace(
        _SYNTAX,
        values={**_SYNTAX.values, "parenthesized_expression": javascript_docs.parenthesized},
        types={**_SYNTAX.types, "comment": javascript_docs.announced},
        hooks={**_SYNTAX.hooks, "declare": javascript_docs.declare},
        prepare=javascript_source.prepare,
    ),
    spaces={},
    name="javascript",
    grammar="javascript",
    dialect=lambda text: _FLOW if flow_source.is_flow(text) else None,
    queries=("ecmascript", "javascript", "jsx"),
)
