"""How far an assignment holds, given the branch around it and the way in which that ends."""

import re
from typing import NamedTuple

from tree_sitter import Node

from indexer.languages.base import Syntax

EVERYWHERE = 1 << 62
_CONDITIONAL_FIELDS = ("body", "consequence", "alternative", "right")
_LOOP = r"(?:^|_)(?:for(?:each|_in)?|while|until|do{})(?:_statement|_block)?$"
# By the first word of a jump, the types of the nodes that it may leave.
_JUMPS = {
    b"break": re.compile(_LOOP.format("|switch")),
    b"continue": re.compile(_LOOP.format("")),
    b"next": re.compile(_LOOP.format("")),
}
_RUBY_RAISE = (b"raise ", b"raise(")
_FIRST_WORD = re.compile(rb"\w*")
_FUNCTION = re.compile("function|method|lambda")
_REPEATS = re.compile(f"{_LOOP.format('')}|{_FUNCTION.pattern}|block_body|(?:while|until)_modifier")
_JUMPS_BACK = re.compile(rb"(?m)^\s*retry(?:\s*$| if | unless )|\bgoto \w+;")
_MAX_CLIMB = 24  # a step up the tree costs as much as the tree is deep
# Branches that stand side by side in their parent, which runs only one of them.
_ARMS = frozenset({"case_clause", "elif_clause", "else_if_clause", "when", "in_clause"})


class Reach(NamedTuple):
    """In bytes. Control that has passed the assignment skips from `end` to `goes_on_at`."""

    end: int
    goes_on_at: int = 0
    handlers: range = range(0)  # but it may arrive in these: the rest of a `try` statement


def reach_of(assignment: Node, syntax: Syntax) -> Reach:
    if assignment.type in syntax.branches:  # as `a ||= b`, it may not assign at all
        return Reach(assignment.end_byte)
    inner = assignment
    while node := inner.parent:
        kind = node.type
        if kind in syntax.branches and inner in map(node.child_by_field_name, _CONDITIONAL_FIELDS):
            return Reach(inner.end_byte)
        if kind in syntax.blocks:
            last = _exit(node, syntax)
            return _after_exit(node, last) if last else Reach(node.end_byte)
        inner = node
    return Reach(EVERYWHERE)


def is_apart(assignment: Node, position: int, since: int) -> bool:
    """Whether, of the two places, only one can run after the byte `since` has been passed."""
    path = [assignment, assignment]
    while path[-1].start_byte >= since or path[-1].end_byte <= position:
        if len(path) > _MAX_CLIMB or not (parent := path[-1].parent):
            return False
        path.append(parent)
    fork = next(step for step, node in enumerate(path) if node.end_byte > position)
    if fork < 2 or not _is_one_branch(*path[fork - 2 : fork + 1]):
        return False
    # What a `for` sets in its heading is not set anew in each round.
    is_set_once = any(map(path[-1].child_by_field_name, ("initializer", "initialize")))
    if is_set_once or _JUMPS_BACK.search(path[-1].text or b""):
        return False
    return not any(_REPEATS.search(node.type) for node in path[fork:-1])


def _is_one_branch(part: Node, branch: Node, whole: Node) -> bool:
    """Whether what follows the branch inside the whole does not run when that part of it has."""
    if branch.type in _ARMS:
        return part in map(branch.child_by_field_name, ("body", "consequence"))
    get = whole.child_by_field_name
    return branch == (get("consequence") or (get("body") if whole.type == "if_statement" else None))


def _after_exit(block: Node, last: Node) -> Reach:
    """A value outlives the loop that it breaks from, and the closure that it returns from."""
    word = _FIRST_WORD.match(last.text or b"")
    left = _JUMPS.get(word[0]) if word else None
    inner, handlers = block, range(0)
    while node := inner.parent:
        kind = node.type
        if kind == "try_statement" and not handlers and inner == node.child_by_field_name("body"):
            handlers = range(inner.end_byte, node.end_byte)
        if (left and left.search(kind)) or _FUNCTION.search(kind):
            return Reach(block.end_byte, node.end_byte, handlers)
        inner = node
    return Reach(block.end_byte, EVERYWHERE, handlers)


def leaves(block: Node, syntax: Syntax) -> bool:
    """Ruby's `raise` counts only here: an assignment before it may reach a `rescue`."""
    last = block if block.type == "call" else (block.named_children or [block])[-1]
    is_raise = last.type == "call" and (last.text or b"").startswith(_RUBY_RAISE)
    return (is_raise and not block.child_by_field_name("condition")) or bool(_exit(block, syntax))


def _exit(block: Node, syntax: Syntax) -> Node | None:
    """The statement with which control leaves a block, if it cannot run off its end."""
    if block.child_by_field_name("condition"):  # as in `if (done) return;`
        return None
    count = block.named_child_count
    last = block.named_child(count - 1) if count else None
    while last is not None and last.is_extra:  # a comment
        count -= 1
        last = block.named_child(count - 1) if count else None
    is_block = last is not None and last.type in syntax.blocks
    if last and is_block and all(one.is_extra for one in block.named_children[: count - 1]):
        return _exit(last, syntax)
    if last is not None and last.type == "expression_statement":  # where `throw` is an expression
        last = last.named_child(0) if last.named_child_count else None
    if block.type in syntax.exits:
        return block
    return last if last is not None and last.type in syntax.exits else None
