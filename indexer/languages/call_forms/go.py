"""The parameters, arguments and results of Go."""

from tree_sitter import Node

from indexer.languages.call_forms.base import Passes, Slot, Takes, arguments_of, text_of
from indexer.languages.forms import ancestors, parts

_FUNCTIONS = ("function_declaration", "method_declaration", "func_literal")
# The places of a call that take exactly one value.
_OPERATIONS = (
    "binary_expression",
    "unary_expression",
    "selector_expression",
    "index_expression",
    "type_assertion_expression",
    "literal_element",
    "range_clause",
)


def go_takes(node: Node) -> Takes | None:
    if not (listed := node.child_by_field_name("parameters")):
        return None
    is_variadic = any(one.type != "parameter_declaration" for one in parts(listed))
    return Takes(tuple(map(Slot, _names(listed))), is_variadic, results=_results(node))


def _names(listed: Node) -> list[str]:
    fixed = (one for one in parts(listed) if one.type == "parameter_declaration")
    return [n for one in fixed for n in [*map(text_of, one.children_by_field_name("name"))] or [""]]


def _results(function: Node) -> int:
    result = function.child_by_field_name("result")
    return len(_names(result)) if result and result.type == "parameter_list" else int(bool(result))


def go_passes(call: Node) -> Passes:
    """A sole call may give several values."""
    operand = call.child_by_field_name("operand")  # `f[T](x)` reads as a conversion
    arguments = [operand] if operand else arguments_of(call)
    is_open = [one.type for one in arguments] == ["call_expression"]
    return Passes(len(arguments), (), is_open, results=_taken(call))


def _taken(call: Node) -> int | None:
    place = call.parent
    if place is None or place.type not in ("expression_list", "argument_list"):
        is_operand = place and (
            place.type in _OPERATIONS or place.child_by_field_name("condition") == call
        )
        return 1 if is_operand else None
    if len(parts(place)) > 1:
        return 1
    match (statement := place.parent or place).type:
        case "short_var_declaration" | "assignment_statement":
            return len(parts(statement.child_by_field_name("left")))
        case "var_spec":
            return sum(one.is_named for one in statement.children_by_field_name("name"))
        case "return_statement":
            return next((_results(one) for one in ancestors(call) if one.type in _FUNCTIONS), None)
    return None
