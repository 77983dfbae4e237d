"""Signs in a file's text that a receiver need not be of the type that the resolver gives it."""

import re

from indexer.analysis.change.version import Version, name_pattern
from indexer.analysis.check.absences import Absence

# Names, with any flat brackets after them: `rows[0].cells()`.
_CHAIN = r"(?<![\w$])[\w$]++(?:\??\.[\w$]++|\[[^\[\]]*+\]|\([^()]*+\))*?"
_MAX_LINE = 400


def may_be_of_other_type(absence: Absence, user: Version) -> bool:
    line, language = user.lines[absence.line - 1][:_MAX_LINE], absence.user.language.name
    receivers = re.findall(rf"({_CHAIN})[?!]?\.{name_pattern(absence.name)}", line)
    if language == "python":
        is_test = absence.user.entry.role == "test"
        owner = user.owners.get(absence.line)
        above = "\n".join(user.lines[owner.start_line - 1 if owner else 0 : absence.line])
        return any(
            _is_tested(one, above) or (is_test and _is_replaced(one, user.text))
            for one in receivers
        )
    is_typed = language in ("typescript", "tsx")
    return is_typed and any(_is_any(o, "\n".join(user.lines[: absence.line])) for o in receivers)


def _is_tested(receiver: str, text: str) -> bool:
    """By a function that may be a `TypeGuard`, or where `isinstance` is not followed."""
    test = r"is_\w+" if receiver[-1] not in "])" else r"is(?:instance|_\w+)"
    return bool(re.search(rf"\b_?{test}\({re.escape(receiver)}[,)]", text))


def _is_replaced(receiver: str, text: str) -> bool:
    """A test may put a fake in the place of another object's field, or of a module's variable."""
    _, dot, field = receiver.rpartition(".")
    word = re.escape(field)
    replacing = rf"(?<!\bself)\.{word} *= |\b(?:patch|object|setattr)\([^()]*\b{word}['\"]"
    return bool(dot and re.search(replacing, text))


def _is_any(receiver: str, above: str) -> bool:
    """By its nearest declaration. The resolver goes by the value, which the compiler does not."""
    first = name_pattern(re.split(r"[^\w$]", receiver.removeprefix("this."))[0])
    declared = re.findall(rf"(?:\b(?:let|var|const) {first}|{first}(?=\??:))\??(;|: *\w+|)", above)
    return bool(declared) and declared[-1].lstrip(": ") in (";", "any")
