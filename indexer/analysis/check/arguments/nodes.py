"""From a name on a line to the syntax of the call or the definition that it belongs to."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from indexer.analysis.change.version import Version, whole_name
from indexer.languages.call_forms import CALL_FORMS
from indexer.languages.call_forms.base import CallForms, Takes

_CALLEE_FIELDS = ("function", "method", "name", "constructor", "type")
_WITH_TYPE_ARGUMENTS = ("generic_function", "generic_type", "index_expression")
_NAME_FIELDS = ("name", "declarator", "key")
_TYPED_SCRIPT = re.compile(r"""(?i)<script\b[^>]{,500}?\slang=["']?(?:tsx?|typescript)\b""")


def forms_of(version: Version | None) -> CallForms | None:
    if not (version and version.language):
        return None
    name = version.language.name
    is_untyped = name in ("vue", "svelte") and not _TYPED_SCRIPT.search(version.text)
    return None if is_untyped else CALL_FORMS.get(name)


def takes_at(version: Version, line: int, name: str) -> Takes | None:
    """What the one definition of a name on a line takes."""
    forms = forms_of(version)
    holders = [
        token.parent
        for token in _tokens(version, line, name)
        if token.parent and _is_field(token, _NAME_FIELDS)
        if forms and token.parent.type not in forms.calls and "parameter" not in token.parent.type
    ]
    is_plain = len(holders) == 1 and not spans_directive(version, holders[0])
    return forms.takes(holders[0]) if forms and is_plain else None


def definition_at(version: Version, line: int, name: str, node_type: str) -> Node | None:
    named = (token.parent for token in _tokens(version, line, name))
    return next((one for one in named if one and one.type == node_type), None)


def spans_directive(version: Version, node: Node) -> bool:
    """Whether an `#if` may decide what a C list holds."""
    lines = version.lines[node.start_point[0] : node.end_point[0]]
    is_c = version.language is not None and version.language.includes
    return is_c and any(line.lstrip().startswith("#") for line in lines)


def calls_at(version: Version, line: int, name: str, forms: CallForms) -> list[Node]:
    """In the order of their names."""
    return list(filter(None, (_call_of(token, forms) for token in _tokens(version, line, name))))


def _tokens(version: Version, line: int, name: str) -> Iterator[Node]:
    text = version.parsed_lines[line - 1] if line <= len(version.parsed_lines) else ""
    for found in whole_name(name).finditer(text):
        start, end = (len(text[:at].encode(errors="replace")) for at in found.span())
        node = version.root.descendant_for_point_range((line - 1, start), (line - 1, end))
        if node and node.end_byte - node.start_byte == end - start:
            yield node


def _is_field(node: Node, fields: tuple[str, ...]) -> bool:
    return any(node.parent and node.parent.child_by_field_name(one) == node for one in fields)


def _call_of(token: Node, forms: CallForms) -> Node | None:
    node = token
    while parent := node.parent:
        if parent.type in forms.calls:
            is_made = parent.type == "object_creation_expression"
            if is_made or _is_field(node, _CALLEE_FIELDS):
                return parent
            break
        is_head = parent.type in _WITH_TYPE_ARGUMENTS and parent.start_byte == node.start_byte
        if parent.end_byte != node.end_byte and not is_head:
            break
        node = parent
    # A bare word is a call in Ruby.
    is_bare = forms.gathers_names and token.type == "identifier"
    return token if is_bare and not _is_field(token, _NAME_FIELDS) else None
