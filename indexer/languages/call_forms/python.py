"""Python's parameters and arguments, with those that a dataclass gets."""

import re

from tree_sitter import Node

from indexer.languages.call_forms.base import Passes, Slot, Takes, field_text, text_of
from indexer.languages.forms import ancestors, parts

_KEEPS_PARAMETERS = re.compile(
    r"(?:static|class|abstract)method|overload|override|final|deprecated"
    r"|(?:async)?contextmanager|total_ordering"
)
# Other libraries use these names for decorators that do change the parameters.
_STANDARD_HOMES = {"cache": "functools", "lru_cache": "functools", "dataclass": "dataclasses"}
_WITH_RECEIVER = re.compile(r"\bdef \w+\(\s*(?:self|cls)\b")
_ON_CLASS = re.compile(r"[A-Z]\w*\.\w+")
_FIELD_OPTION = re.compile(r"\b(?:init|kw_only) *=|\bKW_ONLY\b|\*\*")
_WITHOUT_DEFAULT = re.compile(r"(?:\w+\.)?field\((?!(?s:.*)\bdefault(?:_factory)? *=)")


def _decorators(definition: Node) -> list[str] | None:
    """Their last names. None if one of them may change what the definition takes."""
    around = definition.parent
    nodes = parts(around)[:-1] if around and around.type == "decorated_definition" else []
    dotted = [re.split(r"[(#]", text_of(one))[0].strip("@ ").rpartition(".") for one in nodes]
    is_kept = all(_keeps_parameters(owner, name, definition) for owner, _, name in dotted)
    return [name for _, _, name in dotted] if is_kept else None


def _keeps_parameters(owner: str, name: str, definition: Node) -> bool:
    if not (home := _STANDARD_HOMES.get(name)):
        return bool(_KEEPS_PARAMETERS.fullmatch(name))
    if owner:
        return owner == home
    *_, module = ancestors(definition)
    imports = (one for one in module.children if field_text(one, "module_name") == home)
    return any(name in map(text_of, one.children_by_field_name("name")) for one in imports)


def python_takes(node: Node) -> Takes | None:
    decorators = _decorators(node)
    if node.type == "class_definition":
        return _fields(node, decorators)
    if node.type != "function_definition" or decorators is None or _is_rebound(node):
        return None
    slots: list[Slot] = []
    is_named_only = more_positions = more_names = False
    for one in parts(node.child_by_field_name("parameters")):
        name = re.split(r"[\s:=]", text_of(one))[0]
        if one.type == "positional_separator":
            slots = [slot._replace(by_name=False) for slot in slots]
        elif name.startswith("**"):
            more_names = True
        elif name.startswith("*"):
            is_named_only, more_positions = True, one.type != "keyword_separator"
        else:
            slots.append(Slot(name, "default" not in one.type, not is_named_only, by_name=True))
    is_static = "staticmethod" in decorators or field_text(node, "name") == "__new__"
    owner = None if is_static else _class_of(node)
    has_receiver = owner is not None
    if has_receiver and not (slots and slots[0].by_position):
        return None  # the receiver goes to `*args`, or the function is no method after all
    if owner and slots[0].name not in ("self", "cls") and _leaves_out_receivers(owner):
        return None
    is_bound = is_static or "classmethod" in decorators
    return Takes(tuple(slots[has_receiver:]), more_positions, more_names, is_bound=is_bound)


def _leaves_out_receivers(owner: Node) -> bool:
    """A supertype may make a class a mere list of signatures, as `zope.interface` does."""
    return bool(field_text(owner, "superclasses")) and not _WITH_RECEIVER.search(text_of(owner))


def _is_rebound(function: Node) -> bool:
    """As in `parse = staticmethod(parse)`."""
    name, around = field_text(function, "name"), function.parent
    if not (around and f"{name} =".encode() in (around.text or b"")):
        return False
    later = (one for one in around.children if one.start_byte > function.start_byte)
    return any(one.type == "assignment" and field_text(one, "left") == name for one in later)


def _class_of(function: Node) -> Node | None:
    kinds = ("class_definition", "function_definition")
    holder = next((one for one in ancestors(function) if one.type in kinds), None)
    return holder if holder and holder.type == "class_definition" else None


def _fields(node: Node, decorators: list[str] | None) -> Takes | None:
    """The parameters that a dataclass or a named tuple gets from its own body."""
    is_tuple = re.fullmatch(r"\((?:\w+\.)?NamedTuple\)", field_text(node, "superclasses"))
    if decorators is None or not (is_tuple or "dataclass" in decorators):
        return None
    whole = node.parent if decorators else node
    statements = parts(node.child_by_field_name("body"))
    heads = [text_of(one) for one in parts(whole)[:-1]] if decorators else []
    fields = [one for one in statements if one.type == "assignment" and field_text(one, "type")]
    if any(map(_FIELD_OPTION.search, heads + [text_of(one) for one in fields])):
        return None
    if any(one.type in ("if_statement", "try_statement") for one in statements):
        return None
    return Takes(
        tuple(
            Slot(
                field_text(one, "left"),
                not value or bool(_WITHOUT_DEFAULT.match(value)),
                True,
                True,
            )
            for one in fields
            for value in [field_text(one, "right")]
            if "ClassVar" not in field_text(one, "type")
        )
    )


def python_passes(call: Node) -> Passes:
    listed = call.child_by_field_name("arguments")
    if listed and listed.type == "generator_expression":
        return Passes(1)
    arguments = parts(listed)
    names = [field_text(one, "name") for one in arguments if one.type == "keyword_argument"]
    spreads = sum(text_of(one).startswith("*") for one in arguments)
    is_on_class = bool(_ON_CLASS.fullmatch(field_text(call, "function")))
    is_unbound = is_on_class or (bool(arguments) and text_of(arguments[0]) == "self") or None
    return Passes(len(arguments) - len(names) - spreads, tuple(names), bool(spreads), is_unbound)
