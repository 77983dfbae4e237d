"""Who may call each function of a file, as its modifiers or its section say."""

from collections.abc import Callable
from enum import IntEnum
from functools import cache, partial
from itertools import takewhile

from tree_sitter import Node

from indexer.analysis.change.version import Version
from indexer.analysis.check.c_text import MACRO_LINE
from indexer.analysis.spelling import without_overloads
from indexer.languages.call_forms.base import field_text, text_of
from indexer.languages.forms import ancestors, child_of_type, parts
from indexer.model import Outline

JUDGED = ("java", "kotlin", "csharp", "php", "typescript", "tsx", "ruby", "rust", "cpp")
_RUBY_SECTIONS = ("private", "protected", "public", "module_function")
_TYPE_BODIES = ("field_declaration_list", "body_statement")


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
    list_private = _private_in_ruby if language == "ruby" else partial(_private_in_cpp, version)
    private_in = cache(list_private)
    for one in version.facts.outlines:
        if one.kind in kinds:
            name, access = without_overloads(one.qualified), _access(version, one, private_in)
            found[name] = max(found.get(name, Access.PRIVATE), access)
    return found


def _access(version: Version, function: Outline, private_in: Callable[[Node], set[Node]]) -> Access:
    """`private_in` gives the private members of a type's body, where sections decide."""
    tokens = version.tokens_between(function.start_line, function.line)
    before = list(takewhile(lambda one: one.text != function.name, tokens))
    if len(before) == len(tokens) or not version.language:
        return Access.PUBLIC
    name = tokens[len(before)].node
    own = set(takewhile(lambda text: text not in ("{", "}", ";"), (o.text for o in before[::-1])))
    match version.language.name:
        case "java":
            return _in_java(name)
        case "rust":
            is_private = "pub" not in own and not _is_of_trait(name)
        case "cpp" | "ruby":
            members = (o for o in ancestors(name) if o.parent and o.parent.type in _TYPE_BODIES)
            member = next(members, None)
            is_private = bool(member and member.parent and member in private_in(member.parent))
        case _:
            is_private = "private" in own and "protected" not in own
    return Access.PRIVATE if is_private else Access.PUBLIC


def _in_java(name: Node) -> Access:
    method = name.parent
    if not (method and method.parent and method.type == "method_declaration"):
        return Access.PUBLIC
    for one in (Access.PRIVATE, Access.PROTECTED, Access.PUBLIC):
        if child_of_type(child_of_type(method, "modifiers"), one.word):
            return one
    return Access.PUBLIC if method.parent.type == "interface_body" else Access.PACKAGE


def _is_of_trait(name: Node) -> bool:
    return any(o.type == "trait_item" or o.child_by_field_name("trait") for o in ancestors(name))


def _private_in_cpp(version: Version, body: Node) -> set[Node]:
    """A macro may open another section, so after one only a label counts."""
    is_private, found = bool(body.parent and body.parent.type == "class_specifier"), set[Node]()
    row = body.start_point[0]
    for one in () if body.has_error else body.named_children:
        is_private &= not any(
            map(MACRO_LINE.match, version.lines[row + 1 : one.start_point[0] + 1])
        )
        if one.type == "access_specifier":
            is_private = text_of(one) == "private"
        elif is_private:
            found.add(one)
        row = one.end_point[0]
    return found


def _private_in_ruby(body: Node) -> set[Node]:
    is_private, found, methods = False, set[Node](), dict[str, Node]()
    for one in body.named_children:
        if one.type == "identifier" and text_of(one) in _RUBY_SECTIONS:
            is_private = text_of(one) == "private"
        elif one.type == "method":
            methods[f":{field_text(one, 'name')}"] = one
            found.update([one] if is_private else [])
        elif one.type == "call" and (word := field_text(one, "method")) in _RUBY_SECTIONS:
            listed = map(text_of, parts(one.child_by_field_name("arguments")))
            named = {methods.get(name, one) for name in listed}  # `one` holds a `private def`
            found = found | named if word == "private" else found - named
    return found
