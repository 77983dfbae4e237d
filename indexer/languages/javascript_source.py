"""Rewrites the JavaScript that its grammar misreads. Every line stays where it was."""

import re

_CLAUSE = re.compile(r"(?:export|import(?:\s+[\w$]+\s*,)?)\s*\{[^{}]*\}")
_RESERVED = re.compile(
    r"(?<![\w$\"'])(?:break|case|catch|class|const|continue|debugger|delete|do|else|export|extends"
    r"|false|finally|for|function|if|import|in|instanceof|new|null|return|super|switch|this|throw"
    r"|true|try|typeof|var|void|while|with)(?=\s*[,}]|\s+as\s)"
)


def prepare(text: str) -> str:
    """`export { remove as delete }` parses only with the reserved word in quotes."""
    return _CLAUSE.sub(lambda clause: _RESERVED.sub(r'"\g<0>"', clause[0]), text)
