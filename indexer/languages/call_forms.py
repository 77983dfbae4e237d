"""What a function takes and what a call passes, read from their syntax.

The facts keep neither in full: linking needs arguments only where they choose an overload.
Every reader returns None where the syntax does not tell.
"""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from tree_sitter import Node

from indexer.languages.forms import child_of_type, parts


class Slot(NamedTuple):
    """A parameter."""

    name: str
    is_required: bool = True
    by_position: bool = True
    by_name: bool = False


class Takes(NamedTuple):
    slots: tuple[Slot, ...] = ()  # without the receiver
    more_positions: bool = False
    more_names: bool = False
    has_receiver: bool = False  # only read where a path can call a method, as in Rust


class Passes(NamedTuple):
    positions: int = 0
    names: tuple[str, ...] = ()
    is_spread: bool = False  # there may be any number more
    first_is_receiver: bool | None = None  # should the callee have one; None: it does not show


class CallForms(NamedTuple):
    calls: tuple[str, ...]  # node types
    takes: Callable[[Node], Takes | None]  # from the node that holds a function's name
    passes: Callable[[Node], Passes | None]
    # Named arguments are one hash to a function that has no named parameter.
    gathers_names: bool = False


def _text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def _field(node: Node, name: str) -> str:
    return _text(node.child_by_field_name(name))


def _arguments(call: Node) -> list[Node]:
    return parts(call.child_by_field_name("arguments"))


# Python.

_KEEPS_PARAMETERS = re.compile(
    r"(?:static|class|abstract)method|overload|override|final|deprecated"
    r"|(?:async)?contextmanager|total_ordering"
)
# Other libraries use these names for decorators that do change the parameters.
_STANDARD_HOMES = {"cache": "functools", "lru_cache": "functools", "dataclass": "dataclasses"}
_WITH_RECEIVER = re.compile(r"\bdef \w+\(\s*(?:self|cls)\b")
_FIELD_OPTION = re.compile(r"\b(?:init|kw_only) *=|\bKW_ONLY\b|\*\*")
_WITHOUT_DEFAULT = re.compile(r"(?:\w+\.)?field\((?!(?s:.*)\bdefault(?:_factory)? *=)")


def python_decorators(definition: Node) -> list[str] | None:
    """Their last names. None if one of them may change what the definition takes."""
    around = definition.parent
    nodes = parts(around)[:-1] if around and around.type == "decorated_definition" else []
    dotted = [re.split(r"[(#]", _text(one))[0].strip("@ ").rpartition(".") for one in nodes]
    is_kept = all(_keeps_parameters(owner, name, definition) for owner, _, name in dotted)
    return [name for _, _, name in dotted] if is_kept else None


def _keeps_parameters(owner: str, name: str, definition: Node) -> bool:
    if not (home := _STANDARD_HOMES.get(name)):
        return bool(_KEEPS_PARAMETERS.fullmatch(name))
    if owner:
        return owner == home
    *_, module = ancestors(definition)
    imports = (one for one in module.children if _field(one, "module_name") == home)
    return any(name in map(_text, one.children_by_field_name("name")) for one in imports)


def _python_takes(node: Node) -> Takes | None:
    decorators = python_decorators(node)
    if node.type == "class_definition":
        return _python_fields(node, decorators)
    if node.type != "function_definition" or decorators is None or _is_rebound(node):
        return None
    slots: list[Slot] = []
    is_named_only = more_positions = more_names = False
    for one in parts(node.child_by_field_name("parameters")):
        name = re.split(r"[\s:=]", _text(one))[0]
        if one.type == "positional_separator":
            slots = [slot._replace(by_name=False) for slot in slots]
        elif name.startswith("**"):
            more_names = True
        elif name.startswith("*"):
            is_named_only, more_positions = True, one.type != "keyword_separator"
        else:
            slots.append(Slot(name, "default" not in one.type, not is_named_only, by_name=True))
    is_static = "staticmethod" in decorators or _field(node, "name") == "__new__"
    has_receiver = _is_in_python_class(node) and not is_static
    if has_receiver and not (slots and slots[0].by_position):
        return None  # the receiver goes to `*args`, or the function is no method after all
    if has_receiver and slots[0].name not in ("self", "cls") and _leaves_out_receivers(node):
        return None
    return Takes(tuple(slots[has_receiver:]), more_positions, more_names)


def _leaves_out_receivers(method: Node) -> bool:
    """A supertype may make a class a mere list of signatures, as `zope.interface` does."""
    owner = next(one for one in ancestors(method) if one.type == "class_definition")
    return bool(_field(owner, "superclasses")) and not _WITH_RECEIVER.search(_text(owner))


def _is_rebound(function: Node) -> bool:
    """As in `parse = staticmethod(parse)`."""
    name, after = _field(function, "name"), function.next_named_sibling
    return bool(after and after.type == "assignment" and _field(after, "left") == name)


def _is_in_python_class(node: Node) -> bool:
    holders = (one.type for one in ancestors(node))
    kinds = ("class_definition", "function_definition")
    return next((kind for kind in holders if kind in kinds), "") == "class_definition"


def _python_fields(node: Node, decorators: list[str] | None) -> Takes | None:
    """The parameters that a dataclass or a named tuple gets from its own body."""
    is_tuple = re.fullmatch(r"\((?:\w+\.)?NamedTuple\)", _field(node, "superclasses"))
    if decorators is None or not (is_tuple or "dataclass" in decorators):
        return None
    whole = node.parent if decorators else node
    statements = parts(node.child_by_field_name("body"))
    heads = [_text(one) for one in parts(whole)[:-1]] if decorators else []
    fields = [one for one in statements if one.type == "assignment" and _field(one, "type")]
    if any(map(_FIELD_OPTION.search, heads + [_text(one) for one in fields])):
        return None
    if any(one.type in ("if_statement", "try_statement") for one in statements):
        return None
    return Takes(
        tuple(
            Slot(_field(one, "left"), not value or bool(_WITHOUT_DEFAULT.match(value)), True, True)
            for one in fields
            for value in [_field(one, "right")]
            if "ClassVar" not in _field(one, "type")
        )
    )


def _python_passes(call: Node) -> Passes:
    listed = call.child_by_field_name("arguments")
    if listed and listed.type == "generator_expression":
        return Passes(1)
    arguments = parts(listed)
    names = [_field(one, "name") for one in arguments if one.type == "keyword_argument"]
    spreads = sum(_text(one).startswith("*") for one in arguments)
    is_self = (bool(arguments) and _text(arguments[0]) == "self") or None
    return Passes(len(arguments) - len(names) - spreads, tuple(names), bool(spreads), is_self)


# Ruby.

_RUBY_TARGETS = ("left_assignment_list", "destructured_left_assignment", "rest_assignment")
_RUBY_EVALS = re.compile(r"(?:instance|class|module)_(?:eval|exec)")


def _ruby_takes(node: Node) -> Takes | None:
    if node.type not in ("method", "singleton_method"):
        return None
    listed = parts(node.child_by_field_name("parameters"))
    kinds = {one.type for one in listed}
    slots = []
    for one in listed:
        name, is_required = _field(one, "name") or _text(one), not _field(one, "value")
        if one.type == "keyword_parameter":
            slots.append(Slot(name, is_required, by_position=False, by_name=True))
        elif one.type in ("identifier", "destructured_parameter", "optional_parameter"):
            slots.append(Slot(name, is_required))
    # Arguments go to the required parameters first, wherever those stand.
    slots.sort(key=lambda slot: not slot.is_required)
    more_positions = bool(kinds & {"splat_parameter", "forward_parameter"})
    return Takes(tuple(slots), more_positions, "hash_splat_parameter" in kinds)


def _may_change_self(block: Node) -> bool:
    """As in `Mail.new do … end`: a block that is given no object may be run by one."""
    if block.type not in ("block", "do_block") or not block.parent:
        return False
    is_builder = _field(block.parent, "receiver")[:1].isupper() and not _field(block, "parameters")
    return is_builder or bool(_RUBY_EVALS.fullmatch(_field(block.parent, "method")))


def _ruby_passes(call: Node) -> Passes | None:
    around = call.parent or call
    is_target = "assignment" in around.type and call == around.child_by_field_name("left")
    if is_target or around.type in _RUBY_TARGETS:
        return None
    for outer in ancestors(call):
        is_run = outer.type != "unary" or _field(outer, "operator") != "defined?"
        if not is_run or (_may_change_self(outer) and not _field(call, "receiver")):
            return None
    if _field(call, "method") == "super" and not _field(call, "arguments"):
        return None  # it passes on what its method was given
    arguments = [one for one in _arguments(call) if one.type != "block_argument"]
    keys = [one.child_by_field_name("key") for one in arguments if one.type == "pair"]
    if any(not key or key.type not in ("hash_key_symbol", "simple_symbol") for key in keys):
        return None
    spreads = sum(one.type.endswith(("splat_argument", "forward_argument")) for one in arguments)
    names = tuple(_text(key).lstrip(":") for key in keys)
    return Passes(len(arguments) - len(names) - spreads, names, bool(spreads))


# PHP.


def _php_takes(node: Node) -> Takes | None:
    """PHP passes over the arguments that no parameter takes, unless they have names."""
    if not (listed := node.child_by_field_name("parameters")):
        return None
    fixed = [one for one in parts(listed) if one.type != "variadic_parameter"]
    slots = (
        Slot(_field(one, "name").lstrip("&$ "), not _field(one, "default_value"), by_name=True)
        for one in fixed
    )
    return Takes(tuple(slots), True, len(fixed) < len(parts(listed)))


def _php_passes(call: Node) -> Passes:
    arguments = parts(child_of_type(call, "arguments"))
    names = tuple(filter(None, (_field(one, "name") for one in arguments)))
    spreads = sum(_text(one).startswith("...") for one in arguments)
    return Passes(len(arguments) - len(names) - spreads, names, bool(spreads))


# TypeScript.


def _typescript_takes(node: Node) -> Takes | None:
    function = node
    if value := node.child_by_field_name("value"):
        if _field(node, "type") or value.type not in ("arrow_function", "function_expression"):
            return None
        function = value
    if not (listed := function.child_by_field_name("parameters")):
        return None
    generic = " ".join(_field(one, "type_parameters") for one in ancestors(function))
    may_be_void = {"void", *re.findall(r"[<,]\s*(\w+)", generic)}
    slots: list[Slot] = []
    for one in parts(listed):
        name = _field(one, "pattern")
        if name.startswith("..."):
            return Takes(tuple(slots), more_positions=True)
        if name != "this":
            written = _field(one, "type").lstrip(":")
            options = [] if "=>" in written else written.split("|")
            is_void = any(option.strip() in may_be_void for option in options)
            is_required = one.type == "required_parameter" and not _field(one, "value")
            slots.append(Slot(name if name.isidentifier() else "", is_required and not is_void))
    return Takes(tuple(slots))


def _typescript_passes(call: Node) -> Passes | None:
    listed = call.child_by_field_name("arguments")
    if listed and listed.type == "template_string":
        return None
    spreads = sum(one.type == "spread_element" for one in parts(listed))
    return Passes(len(parts(listed)) - spreads, (), bool(spreads))


# Go, Rust and C.

_PLAIN_ATTRIBUTE = re.compile(
    r"#\[(?:allow|cfg|cfg_attr|cold|deny|deprecated|doc|expect|inline|must_use|no_mangle|rustfmt"
    r"|track_caller|warn|(?:tracing::)?instrument)\b"
)


def _go_takes(node: Node) -> Takes | None:
    if not (listed := node.child_by_field_name("parameters")):
        return None
    fixed = [one for one in parts(listed) if one.type == "parameter_declaration"]
    names = (n for one in fixed for n in [*map(_text, one.children_by_field_name("name"))] or [""])
    return Takes(tuple(map(Slot, names)), len(fixed) < len(parts(listed)))


def _go_passes(call: Node) -> Passes:
    """A sole call may give several values."""
    operand = call.child_by_field_name("operand")  # `f[T](x)` reads as a conversion
    arguments = [operand] if operand else _arguments(call)
    is_open = [one.type for one in arguments] == ["call_expression"]
    return Passes(len(arguments), (), is_open)


def _rust_takes(node: Node) -> Takes | None:
    above = node.prev_named_sibling
    while above and above.type.endswith(("attribute_item", "comment")):
        if above.type == "attribute_item" and not _PLAIN_ATTRIBUTE.match(_text(above)):
            return None  # a macro, which may write another signature
        above = above.prev_named_sibling
    listed = node.child_by_field_name("parameters")
    if not listed or any(one.type not in ("parameter", "self_parameter") for one in parts(listed)):
        return None
    names = [_field(one, "pattern") or "self" for one in parts(listed)]
    slots = (Slot(name if name.isidentifier() else "") for name in names if name != "self")
    return Takes(tuple(slots), has_receiver="self" in names)


def _rust_passes(call: Node) -> Passes | None:
    arguments, callee = _arguments(call), call.child_by_field_name("function")
    if not callee or any(one.type == "attribute_item" for one in arguments):
        return None
    callee = callee.child_by_field_name("function") or callee  # before type arguments
    return Passes(len(arguments), first_is_receiver=callee.type != "field_expression")


def _c_takes(node: Node) -> Takes | None:
    """An empty list says nothing in C."""
    listed = parts(node.child_by_field_name("parameters"))
    fixed = [one for one in listed if one.type == "parameter_declaration"]
    is_variadic = bool(listed) and listed[-1].type == "variadic_parameter"
    if not fixed or len(fixed) + is_variadic < len(listed):
        return None
    names = (re.search(r"\w*$", _field(one, "declarator")) for one in fixed if _text(one) != "void")
    return Takes(tuple(Slot(name[0] if name else "") for name in names), is_variadic)


def _c_passes(call: Node) -> Passes:
    """A macro may stand for several arguments."""
    arguments = _arguments(call)
    return Passes(len(arguments), (), any("__VA_ARGS__" in _text(one) for one in arguments))


def ancestors(node: Node) -> Iterator[Node]:
    while parent := node.parent:
        yield parent
        node = parent


_TYPESCRIPT = CallForms(
    ("call_expression", "new_expression"), _typescript_takes, _typescript_passes
)
_PHP_CALLS = ("function_call", "member_call", "nullsafe_member_call", "scoped_call")
# By language. JavaScript takes any arguments, and where there are overloads the linker reads them.
CALL_FORMS = {
    "python": CallForms(("call",), _python_takes, _python_passes),
    "ruby": CallForms(("call",), _ruby_takes, _ruby_passes, gathers_names=True),
    "php": CallForms(
        tuple(f"{kind}_expression" for kind in (*_PHP_CALLS, "object_creation")),
        _php_takes,
        _php_passes,
    ),
    "typescript": _TYPESCRIPT,
    "tsx": _TYPESCRIPT,
    "go": CallForms(("call_expression", "type_conversion_expression"), _go_takes, _go_passes),
    "rust": CallForms(("call_expression",), _rust_takes, _rust_passes),
    "c": CallForms(("call_expression",), _c_takes, _c_passes),
}
