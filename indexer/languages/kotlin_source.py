"""Rewrites the Kotlin that the grammar misreads. Lines stay where they are."""

import re

# The grammar takes the body in `class A : B by b {` for a lambda that is passed to `b`.
_DELEGATE = re.compile(r"(?<=[\w>] )by [\w.]+(?= \{)")
_PROPERTY = re.compile(r"\bva[lr] [^(),]*$")
# It also takes a statement that starts with `(` for the arguments of the one above.
_NEW_STATEMENT = re.compile(r"^((?:(?!//).)*[)}](?: *//.*)?\n\s*)(?=\()", re.MULTILINE)
# And it ends a class at a line break before its constructor, unless that is inside a comment.
_CLASS_HEADER = re.compile(
    r"""^[ \t]*+ (?:[\w@]+[ ])*? class[ ]\w++ (?:<.*>)?+
    (?: \s++ (?:@[\w.:]++ (?:\(.*\))?+ | public | private | protected | internal | actual) )*+
    \s++ constructor\b""",
    re.MULTILINE | re.VERBOSE,
)
# No call depends on the `<` of a range, or on the `in` that starts a branch of a `when`.
_UNPARSED = re.compile(r"(?<=\.\.)<|^[ \t]*+!?in (?=.* ->)", re.MULTILINE)


def prepare(text: str) -> str:
    def blank(match: re.Match[str]) -> str:
        line = text[text.rfind("\n", 0, match.start()) + 1 : match.start()]
        return match[0] if _PROPERTY.search(line) else ""

    clear = _NEW_STATEMENT.sub(r"\1;", _DELEGATE.sub(blank, text))
    clear = _CLASS_HEADER.sub(lambda header: header[0].replace("\n", "/*\n*/ "), clear)
    return _UNPARSED.sub("", clear)
