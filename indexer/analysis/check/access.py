"""Who may call each function of a file, as its modifiers or its section say."""

import re
from enum import IntEnum
from itertools import takewhile

from tree_sitter import Node

from indexer.analysis.change.version import Version
from indexer.analysis.spelling import without_overloads
from indexer.languages.call_forms.base import text_of
from indexer.languages.forms import ancestors
from indexer.model import Outline

JUDGED = ("java", "kotlin", "csharp", "php", "typescript", "tsx", "ruby", "rust", "cpp")
_RUBY_SECTIONS = ("private", "protected", "public")


class Access(IntEnum):
    """Only Java has the two in the middle. Elsewhere they count as public."""

    PRIVATE = 0
    PACKAGE = 1
    PROTECTED = 2
    PUBLIC = 3

    @property
    def word(self) -> str:
        return "package-private" if self == Access.PACKAGE else self.name.lower()


def accesses(version: Version) -> dict[str, Access]:
    """By plain name, the widest of its overloads."""
    assert version.language
    language, found = version.language.name, dict[str, Access]()
    kinds = ("method", "function") if language == "rust" else ("method", "property")
    for one in version.facts.outlines:
        if one.kind in kinds:
            name = without_overloads(one.qualified)
            found[name] = max(found.get(name, Access.PRIVATE), _access(version, language, one))
    return found


def _access(version: Version, language: str, function: Outline) -> Access:
    tokens = version.tokens_between(function.start_line, function.line)
    before = list(takewhile(lambda one: one.text != function.name, tokens))
    if len(before) == len(tokens):
        return Access.PUBLIC
    name = tokens[len(before)].node
    own = set(takewhile(lambda text: text not in ("{", "}", ";"), (o.text for o in before[::-1])))
    match language:
        case "java":
            return _in_java(name, own)
        case "rust":
            is_private = "pub" not in own and not _is_of_trait(name)
        case "cpp":
            is_private = _cpp_section(name) == "private"
        case "ruby":
            is_private = _is_private_in_ruby(version, name, own)
        case _:
            is_private = "private" in own and "protected" not in own
    return Access.PRIVATE if is_private else Access.PUBLIC


def _in_java(name: Node, modifiers: set[str]) -> Access:
    for one in (Access.PRIVATE, Access.PROTECTED, Access.PUBLIC):
        if one.word in modifiers:
            return one
    body = name.parent and name.parent.parent
    is_implied = body is None or body.type not in ("class_body", "enum_body_declarations")
    is_method = name.parent is not None and name.parent.type == "method_declaration"
    return Access.PACKAGE if is_method and not is_implied else Access.PUBLIC


def _is_of_trait(name: Node) -> bool:
    return any(o.type == "trait_item" or o.child_by_field_name("trait") for o in ancestors(name))


def _cpp_section(name: Node) -> str:
    """Empty outside a class, as for a method's body."""
    member = name
    while member.parent and member.parent.type != "field_declaration_list":
        member = member.parent
    holder = member.parent and member.parent.parent
    if not (member.parent and holder) or holder.has_error:
        return ""
    above = (one for one in member.parent.children if one.start_byte < member.start_byte)
    labels = [text_of(one) for one in above if one.type == "access_specifier"]
    return labels[-1] if labels else "private" if holder.type == "class_specifier" else "public"


def _is_private_in_ruby(version: Version, name: Node, modifiers: set[str]) -> bool:
    method = name.parent
    if not (method and method.parent and method.type == "method"):
        return False
    if "private" in modifiers or re.search(
        rf"(?m)^\s*private[ (].*:{re.escape(text_of(name))}(?![\w?!=])", version.text
    ):
        return True
    above = (one for one in method.parent.children if one.start_byte < method.start_byte)
    words = (text_of(one) for one in above if one.type == "identifier")
    return [one for one in words if one in _RUBY_SECTIONS][-1:] == ["private"]
