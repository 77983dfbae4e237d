"""The constructors that a type has without a definition that the facts show."""

import re
from collections.abc import Callable

from indexer.link.arguments import Arguments
from indexer.link.units import Symbol

_INHERITING = re.compile(r"\busing (?:[^;=]*::)?(\w+)(?:<[^;]*>)?::\1\s*;")
# Of Decodable, RawRepresentable and NSCoding.
_SYNTHESISED_LABELS = ("from", "rawValue", "coder")


def may_be_implicit(known: Symbol, arguments: Arguments, read: Callable[[str], str]) -> bool:
    """Whether a call may mean one of them, and not `known`."""
    made, passed = known.parent, arguments.without_types()
    labels = [one.keyword for one in passed]
    if known.kind != "constructor" or made is None:
        return False
    text, language = read(made.unit.path), made.unit.language.name
    if language == "cpp":  # one argument may be copied, unless it is a number or a text
        is_copy = len(passed) == 1 and not arguments.is_literal(passed[0])
        return is_copy or bool(_INHERITING.search(text))
    if language == "swift":  # with only convenience initialisers, a class gets the others
        is_synthesised = len(labels) == 1 and labels[0] in _SYNTHESISED_LABELS
        return is_synthesised or (made.kind == "class" and "convenience " in text)
    if language == "kotlin":
        return False
    primary = rf"\b(?:record|class|struct) {re.escape(made.name)}\s*(?:<[^(){{}}]*>\s*)?\("
    return (made.kind == "struct" and not labels) or bool(re.search(primary, text))
