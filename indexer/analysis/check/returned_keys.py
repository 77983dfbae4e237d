"""Uses of a key that a script's function no longer returns, as a hook or a composable does.

Such an object has no name, and mostly no declared type, so the syntax of its literal decides.
"""

from collections import defaultdict
from collections.abc import Iterator

from tree_sitter import Node

from indexer.analysis.change.edits import Edit
from indexer.analysis.change.tree import Tree
from indexer.analysis.change.version import Version
from indexer.analysis.check.findings import Finding
from indexer.languages.call_forms.base import field_text, text_of
from indexer.languages.forms import ancestors, parts
from indexer.model import EXACT
from indexer.store.graph import StoredSymbol

_FUNCTIONS = ("function_declaration", "function_expression", "arrow_function", "method_definition")
_WRAPPERS = ("parenthesized_expression", "await_expression", "non_null_expression")
_OF_PROMISES = frozenset({"then", "catch", "finally"})
_KEYS = ("property_identifier", "shorthand_property_identifier", "string")


def lost_keys(tree: Tree, edits: list[Edit]) -> Iterator[Finding]:
    # A test may have been changed to see that the key is gone.
    tests = (one for one in edits if one.new and tree.files[one.path].role == "test")
    written = {(one.path, line) for one in tests for line in one.new_lines}
    for maker, lost, added in _losers(tree, edits):
        hint = f"; renamed to `{min(added)}`?" if len(added) == len(lost) == 1 else ""
        for path, key in _keys_in_use(tree, maker):
            name, line = text_of(key), key.start_point[0] + 1
            if name in lost and (path, line) not in written:
                gone = f"`{name}` is still used, but {maker.id} no longer returns it"
                yield Finding(path, line, "removed", gone + hint)


def _losers(tree: Tree, edits: list[Edit]) -> Iterator[tuple[StoredSymbol, set[str], set[str]]]:
    """Each function that lost keys, with those and with the ones that it gained."""
    for edit, old, new in tree.rewritten(edits):
        if tree.files[edit.path].family != "javascript" or not (after := dict(_makers(new.root))):
            continue
        before = dict(_makers(old.root))
        for maker in (one for one in tree.graph.in_file(edit.path) if one.qualified in after):
            then, now = before.get(maker.qualified, set()) - _OF_PROMISES, after[maker.qualified]
            if then - now:
                yield maker, then - now, now - then


def _keys_in_use(tree: Tree, maker: StoredSymbol) -> Iterator[tuple[str, Node]]:
    sites: dict[str, set[tuple[int, str]]] = defaultdict(set)
    for call in tree.graph.calls_to([maker.row]):
        if (call.rank, call.kind) == (EXACT, "call") and call.role in ("source", "test"):
            sites[call.file].add((call.line, call.name))
    for path, own in sites.items():
        yield from ((path, key) for key in _keys_taken(tree.version(path), own))


def _makers(root: Node) -> Iterator[tuple[str, set[str]]]:
    """The top-level functions that return only literals, and the keys that any of those has."""
    for statement in root.named_children:
        declared = statement.child_by_field_name("declaration") or statement
        is_list = declared.type == "lexical_declaration"
        for one in declared.named_children if is_list else [declared]:
            function = _function_of(one.child_by_field_name("value") or one)
            is_typed = function and function.child_by_field_name("return_type")
            if function and not (is_typed or one.child_by_field_name("type")):
                keys = [_keys_of(value) for value in _results(function)]
                if keys and None not in keys:
                    yield field_text(one, "name"), set().union(*filter(None, keys))


def _function_of(value: Node) -> Node | None:
    """A store of Pinia has the keys that its function returns."""
    if field_text(value, "function") == "defineStore":
        listed = value.child_by_field_name("arguments")
        return next((o for o in listed.children if o.type in _FUNCTIONS), None) if listed else None
    return value if value.type in _FUNCTIONS else None


def _results(function: Node) -> Iterator[Node]:
    body = function.child_by_field_name("body")
    if body and body.type != "statement_block":
        yield body
        return
    waiting = [body] if body else []
    while waiting:
        node = waiting.pop()
        if node.type == "return_statement":
            yield from parts(node)[:1]
        elif node.type not in _FUNCTIONS:
            waiting += node.named_children


def _keys_of(value: Node) -> set[str] | None:
    """None unless it is a literal that shows all of them."""
    while value.type == "parenthesized_expression" and value.named_children:
        value = value.named_children[-1]
    if value.type != "object":
        return None
    keys = [
        o.child_by_field_name("key") or o.child_by_field_name("name") or o for o in parts(value)
    ]
    return (
        {text_of(key).strip("'\"") for key in keys} if all(o.type in _KEYS for o in keys) else None
    )


def _keys_taken(version: Version, sites: set[tuple[int, str]]) -> Iterator[Node]:
    """From the results of the calls with these lines and names."""
    for token in (one for one in version.tokens if (one.line, one.text) in sites):
        call = token.node.parent
        call = call.parent if call and call.type == "member_expression" else call
        function = call and call.child_by_field_name("function")
        if call and function and function.end_byte == token.node.end_byte:
            yield from _taken_from(version, call, may_be_named=True)


def _taken_from(version: Version, value: Node, *, may_be_named: bool) -> Iterator[Node]:
    while value.parent and value.parent.type in _WRAPPERS:
        value = value.parent
    if not (user := value.parent):
        return
    get = user.child_by_field_name
    if user.type == "member_expression" and get("object") == value:
        yield from filter(None, [get("property")])
    elif user.type == "variable_declarator" and get("value") == value and (name := get("name")):
        if name.type == "object_pattern":  # a key with a default has a node of another type
            yield from (one.child_by_field_name("key") or one for one in name.named_children)
        elif may_be_named and not get("type"):
            for use in _uses_of(version, name):
                yield from _taken_from(version, use, may_be_named=False)


def _uses_of(version: Version, variable: Node) -> list[Node]:
    """In its block. None if it may get another value or more keys there."""
    block = next((o for o in ancestors(variable) if o.type == "statement_block"), version.root)
    tokens = version.tokens_between(block.start_point[0] + 1, block.end_point[0] + 1)
    uses = [one.node for one in tokens if one.text == text_of(variable) and one.node != variable]
    uses = [one for one in uses if "property_identifier" not in one.type or "pattern" in one.type]
    return uses if all(map(_only_reads, uses)) else []


def _only_reads(use: Node) -> bool:
    place = use.parent
    if not (place and (outer := place.parent)):
        return False
    if place.type == "arguments":
        return not field_text(outer, "function").endswith(("assign", "extend"))
    is_set = "assignment" in outer.type and outer.child_by_field_name("left") == place
    return place.type == "member_expression" and not is_set
