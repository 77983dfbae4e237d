"""Rewrites the JavaScript that its grammar misreads. Every line stays where it was."""

import re

_CLAUSE = re.compile(r"(?:export|import(?:\s+[\w$]+\s*,)?)\s*\{[^{}]*\}")
_WORDS = (
    "break|case|catch|class|const|continue|debugger|default|delete|do|else|export|extends|false"
    "|finally|for|function|if|import|in|instanceof|new|null|return|super|switch|this|throw|true"
    "|try|typeof|var|void|while|with"
)
_RESERVED = re.compile(rf"(?<![\w$\"'])(?!default)(?:{_WORDS})(?=\s*[,}}]|\s+as\s)")
# Nor does the grammar take a reserved word for the name of an attribute or an element.
_RESERVED_IN_JSX = re.compile(
    rf"""\s(?:{_WORDS})(?=(?::[\w-]++)?=["'{{])(?!=(?:"[^"\n]*+"|'[^'\n]*+'|\{{\}});)"""
    r"""|\s(?<!export )default(?=\s*+/?>|\s++[\w-]++=["'{])"""
    r"|</?(?:switch|var)(?=[\s/>])"
)
# In JSX the grammar takes each `&` for the start of an entity: in an attribute, or in text.
_AMPERSAND = re.compile(
    r'&(?:(?<=[^\s&]&)(?=\w++=[^"\s<>]{0,300}+"[\s/>])|(?<!&&)(?=[^<>{}()=;&]{0,300}+</))'
)
_OLD_ATTRIBUTES = re.compile(r"assert(?<=[\"'] assert)(?= ?\{ ?type\b)")
_LONGEST_LINE = 300


def prepare(text: str) -> str:
    # `export { remove as delete }` parses only with the reserved word in quotes.
    text = _CLAUSE.sub(lambda clause: _RESERVED.sub(r'"\g<0>"', clause[0]), text)
    if _may_have_jsx(text):
        text = in_code(_RESERVED_IN_JSX, r"\g<0>_", text)
    return without_ampersands(_OLD_ATTRIBUTES.sub("with", text))


def _may_have_jsx(text: str) -> bool:
    return "</" in text or "/>" in text


def without_ampersands(text: str) -> str:
    return in_code(_AMPERSAND, "+", text) if _may_have_jsx(text) else text


def in_code(pattern: re.Pattern[str], replacement: str, text: str) -> str:
    """Substitutes on the lines that are no comments, since docs are read from the result."""

    def replaced(match: re.Match[str]) -> str:
        before = text[max(match.end() - _LONGEST_LINE, 0) : match.end()].rpartition("\n")[2]
        return match[0] if before.lstrip().startswith(("*", "/")) else match.expand(replacement)

    return pattern.sub(replaced, text)
