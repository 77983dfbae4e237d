"""Rewrites the Kotlin that the grammar misreads. Lines stay where they are."""

import re

from indexer.languages.newer_syntax import PARENTHESES

# The grammar takes the body in `class A : B by b {` for a lambda that is passed to `b`.
_DELEGATE = re.compile(
    r"(?<=[\w>] )by [\w.]++((?:<.{0,200}>)?\(.{0,400}\))?(?=\s*+(?:/\*.*?\*/\s*+)?\{)"
)
_PROPERTY = re.compile(r"^\s*+$|\bva[lr] (?>(?:<.*>|[^(),=])*)$")
# It also takes a statement that starts with `(` for the arguments of the one above, and the last
# branch of a `when` for that of an `if`.
_NEW_STATEMENT = re.compile(
    r"""^(?![ \t]*+@) ((?:(?!//).)* (?:[)}"] | [.=@][ ]?\w++)) [ \t]*+ (?://.*)? \n
    (?>(?:[ \t]*+(?://.*+)?\n)*) (?=[ \t]*+(?:\( | else[ ]->))""",
    re.MULTILINE | re.VERBOSE,
)
_CONDITION = re.compile(rf"\b(?:if|for|while) ?{PARENTHESES}$")
_WRAPPED_CHARACTERS = 600  # how far back a condition over several lines may start
# It ends a statement at these line breaks, unless they are inside a comment.
_CLASS_HEADER = re.compile(
    r"""^[ \t]*+ (?:[\w@]+[ ])*? class[ ]\w++ (?>(?:<.*>)?)
    (?>(?: \s++ (?:@[\w.:]++ (?>(?:\(.*\))?) | //.*+ | public|private|protected|internal|actual) )*)
    \s++ constructor\b""",
    re.MULTILINE | re.VERBOSE,
)
_CONTINUED = re.compile(
    r"^(?![ \t]*+/?\*)(?>(?:(?!//).)*)\n(?=[ \t]*+(?:as\??|by) \w)", re.MULTILINE
)
_LINE_END = re.compile(r"(?://.*)?\n")
# No call depends on the `<` of a range, or on a `when` branch's first `in` or last comma.
_UNPARSED = re.compile(r"(?<=\.\.)<|^[ \t]*+!?in (?=.* ->)|,(?=\s*+->)", re.MULTILINE)
# At the start of a line, `!isEmpty()` is read as the operator `!is`.
_NEGATION = re.compile(r"^([ \t]*+!)(?=i[ns]\w)", re.MULTILINE)
# `find<View>(id).show()` is read as two comparisons, unless a comma ends the argument.
_TYPED_CALL = re.compile(
    r"(?<=\w)<[A-Z][\w.<>?*, ]{,100}>\((?= *[^\s)/])"
    r"(?>(?:[^()\n,]|\([^()\n]*+\)){1,200})(?=\)[?!]*\s*\.)"
)
_ANNOTATIONS = rf"(?:@[\w.]++(?>(?:{PARENTHESES})?)\s++(?>(?://.*+\s++)*)){{1,12}}"
# At the top of a file, `@A @B private fun show() {}` passes for an infix call of `fun`, unless a
# modifier comes first. So does `@A get() {}` for a call of `get`.
_ANNOTATED = re.compile(
    rf"""^(?: (?={_ANNOTATIONS} (?:[a-z]++\s){{0,4}} (?:fun|class|object|interface|va[lr])[ ])
            | [ ]{{2,4}}+ (?={_ANNOTATIONS} get\(\)[ ][={{]) )""",
    re.MULTILINE | re.VERBOSE,
)


def prepare(text: str) -> str:
    clear = _NEW_STATEMENT.sub(_ended, _DELEGATE.sub(_apart_from_body, text))
    clear = _CONTINUED.sub(_joined, _CLASS_HEADER.sub(_joined, clear))
    clear = _TYPED_CALL.sub(r"\g<0>,", _ANNOTATED.sub(r"\g<0>final ", clear))
    return _UNPARSED.sub("", _NEGATION.sub(r"\1 ", clear))


def _apart_from_body(delegate: re.Match[str]) -> str:
    text, start = delegate.string, delegate.start()
    if _PROPERTY.search(text[text.rfind("\n", 0, start) + 1 : start]):
        return delegate[0]
    return f"{delegate[0]}, Any" if delegate[1] else ""  # which keeps a call


def _ended(line: re.Match[str]) -> str:
    start = min(line.start(), line.end(1) - _WRAPPED_CHARACTERS)
    code = _LINE_END.sub(" ", line.string[max(start, 0) : line.end(1)])
    return line[0] if _CONDITION.search(code) else f"{line[0]};"


def _joined(lines: re.Match[str]) -> str:
    return _LINE_END.sub("/*\n*/ ", lines[0])
