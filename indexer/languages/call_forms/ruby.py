"""Ruby's parameters and arguments."""

import re

from tree_sitter import Node

from indexer.languages.call_forms.base import Passes, Slot, Takes, arguments_of, field_text, text_of
from indexer.languages.forms import ancestors, parts

_RUBY_TARGETS = ("left_assignment_list", "destructured_left_assignment", "rest_assignment")
_RUBY_EVALS = re.compile(r"(?:instance|class|module)_(?:eval|exec)")


def ruby_takes(node: Node) -> Takes | None:
    if node.type not in ("method", "singleton_method"):
        return None
    listed = parts(node.child_by_field_name("parameters"))
    kinds = {one.type for one in listed}
    slots = []
    for one in listed:
        name, is_required = field_text(one, "name") or text_of(one), not field_text(one, "value")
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
    is_builder = field_text(block.parent, "receiver")[:1].isupper() and not field_text(
        block, "parameters"
    )
    return is_builder or bool(_RUBY_EVALS.fullmatch(field_text(block.parent, "method")))


def ruby_passes(call: Node) -> Passes | None:
    around = call.parent or call
    is_target = "assignment" in around.type and call == around.child_by_field_name("left")
    if is_target or around.type in _RUBY_TARGETS:
        return None
    for outer in ancestors(call):
        is_run = outer.type != "unary" or field_text(outer, "operator") != "defined?"
        if not is_run or (_may_change_self(outer) and not field_text(call, "receiver")):
            return None
    if field_text(call, "method") == "super" and not field_text(call, "arguments"):
        return None  # it passes on what its method was given
    arguments = [one for one in arguments_of(call) if one.type != "block_argument"]
    keys = [one.child_by_field_name("key") for one in arguments if one.type == "pair"]
    if any(not key or key.type not in ("hash_key_symbol", "simple_symbol") for key in keys):
        return None
    spreads = sum(one.type.endswith(("splat_argument", "forward_argument")) for one in arguments)
    names = tuple(text_of(key).lstrip(":") for key in keys)
    return Passes(len(arguments) - len(names) - spreads, names, bool(spreads))
