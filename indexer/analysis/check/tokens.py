"""What the tokens around a name show of its place, in any language."""

import re

from indexer.analysis.change.version import MEMBER_MARKS, Token

# Next to one of these, a name may be declared or be a label, rather than be used.
_BINDS_BEFORE = frozenset({"as", "for", "var", "let", "const", "val", "mut", "global", "goto"})
_BINDS_AFTER = frozenset({"=", ":=", "=>", "->"})
_TYPE_BINDERS = ("type_parameter", "infer_type", "mapped_type_clause")
_DEFINES = re.compile("parameter|alias|type_(?:item|binding)|associated")  # a type, before `=`
_BINDERS = ("pattern", "parameter", "declarator", "export_specifier", "label", "exception_variable")
# Ruby's `in name` and `name += 1`.
_BINDING_FIELDS = {"in_clause": "pattern", "operator_assignment": "left"}


def qualifier_of(tokens: list[Token], number: int) -> str:
    """The names before a member, joined by dots. Empty if anything else is among them."""
    names: list[str] = []
    while number > 1 and tokens[number - 1].text in MEMBER_MARKS:
        number -= 2
        names.insert(0, tokens[number].text)
    return ".".join(names) if len(names) == 1 or all(map(str.isidentifier, names)) else ""


def starts_assignment(token: Token) -> bool:
    """As a statement, and so neither as a named argument nor in an object's initialiser."""
    assignment = token.node.parent
    statement = assignment and assignment.parent
    is_left = assignment is not None and token.node == assignment.child_by_field_name("left")
    return is_left and statement is not None and statement.type == "expression_statement"


def is_literal_key(token: Token, after: Token) -> bool:
    """Go's `T{Name: 1}` most often names a field."""
    parent = token.node.parent
    return after.text == ":" and parent is not None and parent.type == "literal_element"


def may_bind(before: Token, token: Token, after: Token) -> bool:
    node, parent = token.node, token.node.parent
    is_pointer = after.text == "->" and parent is not None and parent.type == "field_expression"
    if is_pointer or node.type == "constant":  # Ruby's are definitions
        return False
    if parent is None or token.is_in_import:
        return True
    if node.type == "type_identifier":
        is_binder = parent.type in _TYPE_BINDERS or (
            after.text == "=" and _DEFINES.search(parent.type)
        )
        return bool(is_binder) and node == parent.named_children[0]
    if before.text in _BINDS_BEFORE or after.text in _BINDS_AFTER:
        return True
    if node == parent.child_by_field_name("value") or before.text == "=":
        return False
    if parent.type == "assignment" and after.text == ":":  # Python's `name: Type = value`
        return True
    if field := _BINDING_FIELDS.get(parent.type):
        return node == parent.child_by_field_name(field)
    is_label = node in (parent.child_by_field_name("key"), parent.child_by_field_name("label"))
    is_target = after.text == "," and parent.type == "expression_list"
    is_target &= parent.parent is None or parent.parent.type != "expression_case"
    return is_label or is_target or any(binder in parent.type for binder in _BINDERS)
