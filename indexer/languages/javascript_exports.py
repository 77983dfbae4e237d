"""What a JavaScript file exports and loads: ES modules, CommonJS and UMD."""

import re
from functools import lru_cache, partial

from tree_sitter import Node

from indexer.facts import DEFAULT_EXPORT, ON_CLASS, ON_INSTANCES, Op, Space
from indexer.kinds import Flag
from indexer.languages import forms
from indexer.languages.forms import parts
from indexer.languages.javascript_definitions import any_value
from indexer.languages.javascript_holders import EXPORT_OBJECTS, is_wrapper
from indexer.languages.reader import Captures, Reader

# Functions that take a component and give back one that renders it.
_ENHANCER = re.compile(r"with[A-Z]\w*|connect\(")
_USING_A_VALUE = ("call_expression", "arguments", "array", "pair", "parenthesized_expression")
_EXPORTS_ALIAS = re.compile(rb"\n(?:var|let|const) ([\w$]+) ?= ?(?:module\.)?exports *[;,\n]")


def required_module(reader: Reader, call: Node) -> int:
    """The module of `require("x")` or `import("x")`, else unknown."""
    function = call.child_by_field_name("function")
    if function and function.type in ("identifier", "import"):
        arguments = parts(call.child_by_field_name("arguments"))
        is_loader = reader.text(function) in ("require", "import")
        if is_loader and arguments and arguments[0].type in ("string", "template_string"):
            specifier = reader.text(arguments[0])[1:-1]
            return Op.UNKNOWN if "${" in specifier else reader.emit(Op.MODULE, specifier)
    return Op.UNKNOWN


def _require(reader: Reader, call: Node, captures: Captures) -> None:
    module = required_module(reader, call)
    reader.add_site("import", reader.expression(module)[1], call, lambda: module)
    if "_name" in captures and call.parent and call.parent.type in _USING_A_VALUE:
        _loaded_default(reader, call, captures)


def _loaded_default(reader: Reader, call: Node, captures: Captures) -> None:
    """A module's default export is used with no name: `require("./plugin")(app)`."""
    if module := required_module(reader, call):
        default = partial(forms.member, reader, module, DEFAULT_EXPORT, Space.ANY)
        is_called = call.parent is not None and call.parent.type == "call_expression"
        reader.add_site(
            "call" if is_called else "reference", reader.text(call.children[0]), call, default
        )


def _exported(reader: Reader, value: Node) -> int:
    """An exported value, seen through the calls that only wrap it."""
    while value.type == "call_expression":
        function = value.child_by_field_name("function")
        arguments = parts(value.child_by_field_name("arguments"))
        if function is None:
            break
        if not arguments:
            factory = _factory(reader, function)
            return (
                forms.call_of(reader, reader.value(factory), ()) if factory else reader.value(value)
            )
        is_component = (
            arguments[0].type == "call_expression" or reader.text(arguments[0])[0].isupper()
        )
        if not (is_wrapper(value) or (is_component and _ENHANCER.match(reader.text(function)))):
            break
        value = arguments[0]
    return any_value(reader, value)


def _factory(reader: Reader, name: Node) -> Node | None:
    """In `(function (factory) { ... })(make)`, what the parameter `name` is given."""
    function = reader.enclosing(name).node
    call = function.parent
    if call and call.type == "parenthesized_expression":
        call = call.parent
    parameters = map(reader.text, parts(function.child_by_field_name("parameters")))
    arguments = parts(call and call.child_by_field_name("arguments"))
    return dict(zip(parameters, arguments, strict=False)).get(reader.text(name))


def _export_as(reader: Reader, name: str, at: Node, value: Node) -> None:
    reader.bind(name, at, partial(_exported, reader, value), flags=Flag.EXPORT_ONLY)


def _export(reader: Reader, statement: Node, captures: Captures) -> None:
    get = statement.child_by_field_name
    exported = get("declaration") or get("value")
    if exported and forms.child_of_type(statement, "default"):
        _export_as(reader, DEFAULT_EXPORT, statement, exported)
    elif exported:
        reader.export(exported)
    elif forms.child_of_type(statement, "="):
        _export_whole(reader, statement, parts(statement)[-1])
    for specifier in parts(forms.child_of_type(statement, "export_clause")):
        if name := specifier.child_by_field_name("name"):
            alias = specifier.child_by_field_name("alias") or name
            _export_as(reader, reader.text(alias).strip("\"'"), specifier, name)


def _export_whole(reader: Reader, at: Node, value: Node) -> None:
    if value.type == "call_expression" and (module := required_module(reader, value)):
        default = partial(forms.member, reader, module, DEFAULT_EXPORT, Space.ANY)
        reader.bind(DEFAULT_EXPORT, at, default, flags=Flag.EXPORT_ONLY)
    else:
        _export_as(reader, DEFAULT_EXPORT, at, value)
    _export_members(reader, at, value)


def _export_members(reader: Reader, at: Node, value: Node) -> None:
    spreads = [part for part in parts(value) if part.type == "spread_element"]
    for source in (value, *(inner for spread in reversed(spreads) for inner in parts(spread))):
        reader.add_wildcard(at, partial(_exported, reader, source), flags=Flag.EXPORT_ONLY)


def _assign_exports(reader: Reader, call: Node, captures: Captures) -> None:
    for source in parts(call.child_by_field_name("arguments"))[1:]:
        _export_members(reader, call, source)


def _commonjs_export(reader: Reader, assignment: Node, captures: Captures) -> None:
    target, value = reader.text(captures["_target"][0]), assignment.child_by_field_name("right")
    owner, _, name = target.rpartition(".")
    if value and target == "module.exports":
        _export_whole(reader, assignment, value)
    elif value and owner in EXPORT_OBJECTS:
        _export_as(reader, name, assignment, value)
    if owner == "exports":  # so that the file can call `exports.name()` itself
        reader.bind("exports", assignment, partial(reader.emit, Op.DEFINITION))


def _attach(reader: Reader, value: Node, captures: Captures) -> None:
    """`api.start = …` after `var api = module.exports`, or `Socket.Server = Server`."""
    owner, name = captures["owner"][0], captures["name"][0]
    text = reader.text(owner)
    if text in _aliases_of_exports(reader.source):
        _export_as(reader, reader.text(name), name, value)
    elif text[:1].isupper() and reader.text(name) != "prototype" and _names_code(reader, value):
        side = ON_INSTANCES if text.endswith(".prototype") else ON_CLASS
        extension = reader.extension(parts(owner)[0] if side == ON_INSTANCES else owner)
        held = partial(any_value, reader, value)
        reader.add_member(extension, side + reader.text(name), name, held)


def _names_code(reader: Reader, value: Node) -> bool:
    if value.type == "call_expression":
        return bool(required_module(reader, value))
    return value.type in ("identifier", "member_expression")


@lru_cache(maxsize=1)
def _aliases_of_exports(source: bytes) -> list[str]:
    return [name.decode() for name in _EXPORTS_ALIAS.findall(b"\n" + source)]


def _inherits(reader: Reader, call: Node, captures: Captures) -> None:
    parent = captures["parent"][0]
    extension = reader.extension(captures["child"][0])
    extension.bases.append(lambda: forms.instance(reader, reader.value(parent)))


HOOKS = {
    "export": _export,
    "commonjs_export": _commonjs_export,
    "assign_exports": _assign_exports,
    "require": _require,
    "loaded_default": _loaded_default,
    "attach": _attach,
    "inherits": _inherits,
}
