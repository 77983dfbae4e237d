"""Signs in a file's text that a receiver need not be of the type that the resolver gives it."""

import re

from indexer.analysis.change.version import Version, name_pattern
from indexer.analysis.check.absences import Absence
from indexer.analysis.check.meanings import is_typescript
from indexer.link.values import Instance
from indexer.store.graph import Graph

# Names, with any flat brackets after them: `rows[0].cells()`.
_CHAIN = r"(?<![\w$])[\w$]++(?:\??\.[\w$]++|\[[^\[\]]*+\]|\([^()]*+\))*?"
_LOOP = re.compile(r"\s*(?:async for|for|while)\b")
_MAX_LINE = 400
_MAX_PATTERN_LINES = 40


def may_be_of_other_type(absence: Absence, user: Version, graph: Graph) -> bool:
    line, language = user.lines[absence.line - 1][:_MAX_LINE], absence.user.language.name
    receivers = re.findall(rf"({_CHAIN})[?!]?\.{name_pattern(absence.name)}", line)
    if language == "python":
        is_test = absence.user.entry.role == "test"
        owner = user.owners.get(absence.line)
        above = "\n".join(user.lines[owner.start_line - 1 if owner else 0 : absence.line])
        below = "\n".join(user.lines[absence.line : owner.end_line if owner else None])
        return any(
            _is_tested(one, above)
            or _is_slice(one, above)
            or _is_converted(one, above)
            or _is_set_later(one, above, below)
            or (is_test and _is_replaced(one, user.text))
            for one in receivers
        )
    if not is_typescript(absence.user):
        return False
    above = "\n".join(user.lines[: absence.line])
    if not receivers:  # a key of a pattern
        below = "\n".join(user.lines[absence.line - 1 :][:_MAX_PATTERN_LINES])
        receivers = re.findall(r"\A[^;]*?\} = ([\w$.]+)", below)
    is_literal = isinstance(absence.owner, Instance) and not absence.owner.symbol.name
    return any(
        _is_any(one, above)
        or _is_guarded(one, above, graph)
        or (is_literal and _is_narrowed(one, above))
        for one in receivers
    )


def _is_narrowed(receiver: str, above: str) -> bool:
    """A string, an array or a library's object may fit a literal type, and a test tells which."""
    word = re.escape(receiver)
    return bool(re.search(rf"\b{word} instanceof |typeof {word} [=!]=|isArray\({word}\)", above))


def _is_guarded(receiver: str, above: str, graph: Graph) -> bool:
    """By what may be a type guard, just above."""
    near = "\n".join(above.rsplit("\n", 3)[-3:])
    tests = map(graph.named, re.findall(rf"\b(is[A-Z]\w*)\({re.escape(receiver)}\)", near))
    return any(not (one and all(o.signature.endswith("boolean") for o in one)) for one in tests)


def _is_tested(receiver: str, text: str) -> bool:
    """By a function that may be a `TypeGuard`, or where `isinstance` is not followed."""
    test = r"is_\w+" if receiver[-1] not in "])" else r"is(?:instance|_\w+)"
    return bool(re.search(rf"\b_?{test}\({re.escape(receiver)}[,)]", text))


def _is_slice(receiver: str, above: str) -> bool:
    index = re.search(r"\[(\w+)\]$", receiver)
    return bool(index and re.search(rf"\b{index[1]}(?:: *| = )slice\b", above))


def _is_converted(receiver: str, above: str) -> bool:
    """After `value = parse(value)`, the resolver may have nothing but the declared type."""
    word = re.escape(receiver)
    return bool(re.search(rf"[(,\s]{word}: (?s:.*)\n\s*{word} = [\w.]+\({word}\b", above))


def _is_set_later(receiver: str, above: str, below: str) -> bool:
    """Further down in a loop around the use, whose next round then has that value."""
    outermost, depth = None, len(above)
    for line in filter(str.strip, reversed(above.split("\n"))):
        if (indent := len(line) - len(line.lstrip())) < depth:
            depth = indent
            outermost = indent if _LOOP.match(line) else outermost
    if outermost is None:
        return False
    rest = re.split(rf"(?m)^[ \t]{{,{outermost}}}[^\s#]", below, maxsplit=1)[0]
    return bool(re.search(rf"(?m)^[ \t]*{re.escape(receiver)} = ", rest))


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
