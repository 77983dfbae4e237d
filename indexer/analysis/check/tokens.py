"""What the tokens around a name show of its place, in any language."""

import re
from typing import NamedTuple

from tree_sitter import Node

from indexer.analysis.change.version import MEMBER_MARKS, Token, Version, whole_name
from indexer.analysis.check.literal_keys import own_type
from indexer.languages.forms import ancestors

# Next to one of these, a name may be declared or be a label, rather than be used.
_BINDS_BEFORE = frozenset({"as", "for", "var", "let", "const", "val", "mut", "global", "goto"})
_BINDS_AFTER = frozenset({"=", ":=", "=>", "->"})
_TYPE_BINDERS = ("type_parameter", "type_parameter_declaration", "infer_type", "mapped_type_clause")
_DEFINES = re.compile("parameter|alias|type_(?:item|binding)|associated")  # a type, before `=`
_BINDERS = ("pattern", "parameter", "declarator", "export_specifier", "label", "exception_variable")
# Ruby's `in name` and `name += 1`.
_BINDING_FIELDS = {"in_clause": "pattern", "operator_assignment": "left"}
# Patterns in which a name is a constant or a type, and places that only look like them.
_READING = (
    "constant_pattern",
    "relational_pattern",
    "type_pattern",
    "as_expression",
    "type_parameter_constraint",
)
_OF_MEMBERS = ("field_identifier", "property_identifier")
# In Rust and PHP, these name a member with a plain identifier.
_DECLARING_MEMBERS = (
    *(f"{kind}_item" for kind in ("function", "function_signature", "const", "type")),
    "associated_type",
    "enum_variant",
    "method_declaration",
    "const_element",
    "enum_case",
)
_WITH_LABELS = ("csharp", "swift", "rust", "javascript")
_BEFORE_LABEL = frozenset("(,{}[_")
# Java's `case RED` may be of any enum.
_OF_OTHER_NAMES = ("switch_label", "attribute", "tuple_element")
_QUOTED_TYPE = re.compile(r"""["']?(?>(?:[\w.\[\]]|, ?| ?\| ?)+)["']?""")


class Appearances(NamedTuple):
    bare: list[int]  # lines
    binders: list[int]  # those of them that may declare it
    # With the token before the dot, and all such names.
    members: list[tuple[Token, str, str]]


def appearances(version: Version, name: str) -> Appearances:
    language, found = version.language, Appearances([], [], [])
    assert language
    is_store = language.name in ("svelte", "swift") and f"${name}" not in language.builtins
    spellings = (name, f"${name}") if is_store else (name,)
    marks = MEMBER_MARKS if language.family in ("c", "php") else MEMBER_MARKS - {"->"}
    if language.name == "python":
        holding = (one for one in version.tokens if name in one.text)
        found.bare.extend(one.line for one in holding if _is_quoted_type(one, name))
    edge = Token(0, "", version.root)
    tokens = [edge, edge, *version.tokens, edge]
    for number in (at + 2 for one in spellings for at in version.token_numbers.get(one, ())):
        before, token, after = tokens[number - 1 : number + 2]
        if before.text in ("\\", "$"):
            continue
        if not token.is_name:
            if token.node.type.endswith("identifier_pattern"):  # `{ name }: Props`
                found.binders.append(token.line)
        elif before.text in marks:
            if after.text not in marks and token.is_in_import:  # of an inner scope
                found.binders.append(token.line)
            found.members.append((token, tokens[number - 2].text, _qualifier_of(tokens, number)))
        elif not (
            _is_member_name(token, after, language.implicit_self)
            or _is_of_other_names(before, token, after, language.family)
        ):
            is_assigned = not language.assignment_declares and _starts_assignment(token)
            is_assigned |= language.name == "swift" and _is_swift_target(token)
            if not is_assigned and _may_bind(before, token, after):
                found.binders.append(token.line)
            found.bare.append(token.line)
    return found


def _is_quoted_type(token: Token, name: str) -> bool:
    """Of Python: in a string that is an annotation, or a part of one."""
    if not (
        name[0].isupper() and "string" in token.node.type and _QUOTED_TYPE.fullmatch(token.text)
    ):
        return False
    texts = [one.text or b"" for one in ancestors(token.node) if one.type == "type"]
    found = whole_name(name).search(token.text)
    if not (texts and found) or re.search(rb"Literal|Annotated|\(|\bL\[", texts[-1]):
        return False
    return not token.text[: found.start()].endswith(".")


def _is_of_other_names(before: Token, token: Token, after: Token, family: str) -> bool:
    """A label, a macro, a tag or the like, which no variable or type can be. A call has a site."""
    parent = token.node.parent or token.node
    if family in _WITH_LABELS and after.text == ":" and before.text in _BEFORE_LABEL:
        return True
    if family == "go":
        return parent.type == "package_clause"
    if family == "rust":
        is_in_attribute = any(one.type == "attribute" for one in ancestors(token.node))
        return after.text == "!" or is_in_attribute or parent.type == "lifetime"
    if parent.type.startswith("jsx") and parent.type.endswith("_element"):
        return token.text.islower()
    is_type = parent.child_by_field_name("type") == token.node
    return family in ("jvm", "csharp") and parent.type in _OF_OTHER_NAMES and not is_type


def _qualifier_of(tokens: list[Token], number: int) -> str:
    """The names before a member, joined by dots. Empty if anything else is among them."""
    names: list[str] = []
    while number > 1 and tokens[number - 1].text in MEMBER_MARKS:
        number -= 2
        names.insert(0, tokens[number].text)
    if names == ["Self"]:
        return own_type(tokens[number].node) or "Self"
    return ".".join(names) if len(names) == 1 or all(map(str.isidentifier, names)) else ""


def _starts_assignment(token: Token) -> bool:
    """As a statement, and so neither as a named argument nor in an object's initialiser."""
    assignment = token.node.parent
    statement = assignment and assignment.parent
    is_left = assignment is not None and token.node == assignment.child_by_field_name("left")
    return is_left and statement is not None and statement.type == "expression_statement"


def _is_swift_target(token: Token) -> bool:
    parent = token.node.parent
    return parent is not None and parent.type == "directly_assignable_expression"


def _is_member_name(token: Token, after: Token, has_implicit_self: bool) -> bool:
    """Where a member is declared, or is a key. Go's `T{Name: 1}` most often names a field."""
    node, parent = token.node, token.node.parent
    if parent is None or has_implicit_self:
        return False
    if after.text == ":" and parent.type == "literal_element":
        return not _is_in_map(parent)
    is_declared = parent.type in _DECLARING_MEMBERS
    return node.type in _OF_MEMBERS or (
        is_declared and node == (parent.child_by_field_name("name") or parent.children[0])
    )


def _is_in_map(key: Node) -> bool:
    literal = next((one for one in ancestors(key) if one.type == "literal_value"), key).parent
    written = literal and literal.child_by_field_name("type")
    return bool(written and written.type.endswith(("map_type", "array_type", "slice_type")))


def _may_bind(before: Token, token: Token, after: Token) -> bool:
    node, parent = token.node, token.node.parent
    is_pointer = after.text == "->" and parent is not None and parent.type == "field_expression"
    if is_pointer or (node.type == "constant" and after.text != "="):
        return False
    if parent is None or token.is_in_import:
        return True
    if node.type == "type_identifier":
        is_binder = parent.type in _TYPE_BINDERS or (
            after.text == "=" and _DEFINES.search(parent.type)
        )
        return bool(is_binder) and node == parent.named_children[0]
    if parent.type in _READING or node in map(parent.child_by_field_name, ("type", "size")):
        return False
    if parent.type in ("match_pattern", "range_pattern") and token.text.isupper():
        return False
    if before.text in _BINDS_BEFORE or after.text in _BINDS_AFTER:
        return True
    if node == parent.child_by_field_name("value") or before.text == "=":
        return False
    if parent.type == "assignment" and after.text == ":":  # Python's `name: Type = value`
        return True
    if binding := _BINDING_FIELDS.get(parent.type):
        return node == parent.child_by_field_name(binding)
    is_label = node == parent.child_by_field_name("label")
    is_target = after.text == "," and parent.type == "expression_list"
    is_target &= parent.parent is None or parent.parent.type != "expression_case"
    return is_label or is_target or any(binder in parent.type for binder in _BINDERS)
