"""Code that shows its author to expect a missing name, or wrong arguments."""

import re
from functools import lru_cache

from tree_sitter import Node

from indexer.analysis.change.version import Version, name_pattern
from indexer.analysis.check.absences import Absence
from indexer.analysis.check.meanings import is_typescript
from indexer.languages.forms import ancestors

# The families in which names come and go while the program runs.
OPEN_AT_RUN_TIME = ("python", "javascript", "ruby", "php")
# The families in which the tree shows every name that a bare call, a module or a type can offer.
# In the others, globals, macros or extensions from outside add to them.
CLOSED_SCOPES = ("python", "go")
CLOSED_MODULES = ("python", "javascript", "go", "rust")
CLOSED_TYPES = ("python", "javascript", "go", "jvm")
_EXPECTS_FAILURE = re.compile(r"(?:Import|ModuleNotFound|Attribute|Name)Error")
_CATCHES_ALL = re.compile(r"except(?: (?:Base)?Exception\b|:)|catch\b")
# Of a linter's codes, only pyflakes' F8xx and F4xx other than "unused" are about absent names.
_WAIVER = re.compile(
    r"type: *ignore|noqa(?!:? *[A-Z]+\d)|noqa.*\bF(?:8|40[35])|@ts-|pylint: *disable"
    r"|pyright: *ignore|\bas any\b|\bexpectError\b"
)
_EXPECTS_MISFIT = re.compile(
    r"(?<!raise )(?<!new )\b(?:Type|Argument|ArgumentCount)Error\b|[rR]aises\w*\((?:Base)?Exception"
    r"|\bexpectError\b"
)
_HANDLERS = ("except_clause", "rescue", "catch_clause")


def expects_wrong_arguments(call: Node, user: Version) -> bool:
    first, last = call.start_point[0], call.end_point[0]
    if any(map(_WAIVER.search, user.lines[first : last + 1])) or "@ts-" in user.lines[first - 1]:
        return True
    for node in ancestors(call):
        handlers = (one for one in node.children if one.type in _HANDLERS)
        rows = [one.start_point[0] for one in (node, *handlers) if node.parent]
        if node.type == "call":  # `expect { … }.to raise_error(ArgumentError)`
            rows.append(node.end_point[0])
        if any(_EXPECTS_MISFIT.search(user.lines[row]) for row in rows):
            return True
    return False


def is_guarded(absence: Absence, user: Version, *, was_there: bool) -> bool:
    line = absence.line
    above, here = user.lines[max(line - 2, 0)], user.lines[line - 1]
    if "@ts-" in above or _WAIVER.search(here):
        return True
    if absence.use == "mention" and not was_there and "@ts-nocheck" in user.text:
        return True
    if absence.user.language.family not in OPEN_AT_RUN_TIME:
        return False
    if is_asked_for(absence.name, absence.user.language.family, user.text):
        return True
    # In TypeScript such a read compiles only while the member is there.
    is_typed = was_there and is_typescript(absence.user)
    if not is_typed and _is_tested_by_reading(absence.name, user.text):
        return True
    column = len(here) - len(here.lstrip())
    node = user.root.descendant_for_point_range((line - 1, column), (line - 1, column))
    while node and (parent := node.parent):
        is_body = node == parent.child_by_field_name("body")
        if is_body and parent.type in ("try_statement", "with_statement"):
            heads = (one for one in parent.named_children if one != node)
            firsts = ((one.text or b"").decode(errors="replace").split("\n")[0] for one in heads)
            if any(_expects_failure(first, absence) for first in firsts):
                return True
        node = parent
    return False


@lru_cache(maxsize=32)
def is_asked_for(name: str, family: str, text: str) -> bool:
    word = name_pattern(name)
    # Python's `in` asks for a key, which is a name only in a table of names.
    table = r" (?:(?:dir|vars|globals|locals)\(|[\w.]*__)" if family == "python" else r"\b"
    tested = (
        rf"(?:(?:hasattr|getattr|_exists)\(|(?:respond_to|_defined)\?[( ]).*['\":]{word}(?![?!])"
        rf"|['\"]{word}['\"] in{table}|defined\?[( ][\w:.@]*{word}(?![?!])"
        rf"|typeof {word}\)? *[=!]="
    )
    if family == "php" and "__wakeup" in text:  # it may be given an object of an older release
        tested += rf"|isset\(\$this->{word}\)"
    return any(re.search(tested, line) for line in text.split("\n") if name in line)


@lru_cache(maxsize=32)
def _is_tested_by_reading(name: str, text: str) -> bool:
    word = name_pattern(name)
    return bool(re.search(rf"typeof [\w.$]*{word}|\.{word}\s*(?:\?\.\(|&&|\)\s*\{{)", text))


def _expects_failure(handler: str, absence: Absence) -> bool:
    """A handler for every error guards an import; around a call it would only hide the fault."""
    is_named = _EXPECTS_FAILURE.search(handler)
    return bool(is_named or (absence.use == "import" and _CATCHES_ALL.match(handler)))
