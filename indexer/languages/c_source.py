"""Stands in for the preprocessor: rewrites C and C++ so that the grammars can parse them.

Conditionals go, so that every branch is read. So do object-like macros, and the macros that
decorate declarations. Every line stays where it was.
"""

import re

from indexer.languages.c_macros import as_comments, macro_edits, with_plain_parameters
from indexer.languages.c_tokens import COMMENT, KEPT_CALL, LITERAL

_RAW_STRING = r'"(?<=R")(?P<fence>[^\s()\\"]{0,16})\((?s:.*?)(?:\)(?P=fence)"|\Z)'
_DIRECTIVE = rf"""\#(?>(?:[^\n\\/"']++|\\[ \t\r]*\n|{COMMENT}|{LITERAL}|[\\/'])*)"""
_ATTRIBUTE = r"\[\[[\w:]++[^\]\n]{0,200}+\]\]"
# A header may declare Objective-C's classes among its functions.
_OBJECTIVE_C = (
    r"@(?:class|protocol) [\w\s,<>()]++;"
    r"|@(?:interface|protocol) (?>(?:[^@]++|@(?!end\b|interface |protocol ))*)@end\b"
)
_NOT_CODE = re.compile(
    f"{_DIRECTIVE}|{_ATTRIBUTE}|{_OBJECTIVE_C}|{COMMENT}|{_RAW_STRING}|{LITERAL}"
)
_COMMENT_OR_LITERAL = re.compile(f"{COMMENT}|{LITERAL}")
_DIRECTIVE_PARTS = re.compile(r"#\s*(\w*)\s*(\w*)(\([^)]*\))?(.*)", re.DOTALL)
_INCLUDED = re.compile(r'#\s*\w+\s*("[^"\n]+"|<[^>\n]+>)')
_ALIASED = re.compile(r"\s+([A-Za-z_]\w*)\s*(?:/[/*]|\Z)")
_ALIASED_NAMESPACE = re.compile(r"\s+([a-z]\w*+(?>(?:::[a-z]\w*+)+))\s*(?:/[/*]|\Z)")
_NAMED_REST = re.compile(r"\w+\s*(?=\.\.\.)")
_TYPE_HEAD = re.compile(r"\b(?:class|struct|union)\)?\s++\w[^{(]{0,300}+\Z")
_ENTRY = re.compile(r"(?:^|[{,=&])\s*+([a-z_]\w*+)(?=\s*+[,}])")


# In prepared text.
DEFINITION_LINES = re.compile(rf"{COMMENT}|{LITERAL}|(#define (?>(?:[^\n\\]++|\\\n?)*)\n)".encode())


def prepare(text: str) -> str:
    # The leading line break lets patterns start with a literal, which is far faster than `^`.
    text, code = _without_directives("\n" + with_plain_parameters(text))
    pieces: list[str] = []
    done = 0
    for start, end, replacement in sorted(macro_edits(code), key=lambda edit: edit[0]):
        if start >= done:
            lost_lines = text.count("\n", start, end) - replacement.count("\n")
            pieces += text[done:start], replacement, "\n" * lost_lines
            done = end
    return ("".join(pieces) + text[done:])[1:] + "\n"


class _Conditional:
    """An open `#if`. Its branches are kept side by side wherever their brackets allow."""

    def __init__(self, start: int, is_dead: bool) -> None:
        self.start = start  # the first piece of the current branch
        self.is_dead = is_dead
        self.has_branch = False

    def end_branch(self, text: list[str], code: list[str]) -> None:
        branch = "".join(code[self.start :]) if self.has_branch else ""
        opened = branch.count("{") - branch.count("}")
        if opened == 1 and branch.rstrip().endswith("{") and not _leaves_open(branch):
            last = max(n for n in range(self.start, len(code)) if "{" in code[n])
            at = code[last].rindex("{")
            for pieces in (text, code):
                pieces[last] = f"{pieces[last][:at]};{pieces[last][at + 1 :]}"
        elif self.is_dead or opened or _leaves_open(branch):
            lines = "\n" * sum(piece.count("\n") for piece in text[self.start :])
            text[self.start :] = code[self.start :] = [lines]
        self.has_branch |= not self.is_dead
        self.start, self.is_dead = len(text), False


def _leaves_open(branch: str) -> bool:
    """Whether a branch stops inside parentheses, or between a head and its body."""
    if branch.count("(") != branch.count(")"):
        return True
    is_top_level = branch.lstrip("\r\n")[:1].isalpha()
    is_head = branch.rstrip().endswith(")") or bool(_TYPE_HEAD.search(branch))
    return is_top_level and is_head and ";" not in branch and "}" not in branch


def _without_directives(source: str) -> tuple[str, str]:
    """The text, and a copy of the same length with all but its plain code blanked."""
    text: list[str] = []
    code: list[str] = []
    conditionals: list[_Conditional] = []
    done = 0
    for match in _NOT_CODE.finditer(source):
        plain, token, done = source[done : match.start()], match[0], match.end()
        text.append(plain)
        code.append(plain)
        if token[0] == "#" and (parts := _DIRECTIVE_PARTS.match(token)):
            if parts[1].startswith("if"):
                conditionals.append(_Conditional(len(text), (parts[1], parts[2]) == ("if", "0")))
            elif conditionals and parts[1].startswith(("el", "endif")):
                conditional = conditionals.pop() if parts[1] == "endif" else conditionals[-1]
                conditional.end_branch(text, code)
            kept = _directive(parts)
            token = kept + "\n" * (token.count("\n") - kept.count("\n"))
        elif token[0] in "[@":
            token = " " + "\n" * token.count("\n")
        text.append(token)
        code.append(('"' if token[:1] in ('"', "'") else " ") * len(token))
    return "".join(text) + source[done:], "".join(code) + source[done:]


def _directive(parts: re.Match[str]) -> str:
    """What is worth parsing of a directive: includes, the macros that code can call, and calls."""
    keyword, name, parameters, body = parts.groups()
    if keyword in ("include", "include_next", "import"):
        included = _INCLUDED.match(parts[0])
        return f"#include {included[1]}" if included else ""
    if keyword in ("if", "elif"):
        return _kept_calls(parts[0][parts.end(1) :])
    if keyword != "define" or not name:
        return ""
    if parameters:
        rest = _COMMENT_OR_LITERAL.sub(_inside_macro, _NAMED_REST.sub("", parameters) + body)
        rest = "\\\n".join(line.rstrip(" \t\r\\") + " " for line in rest.split("\n"))
        return f"#define {name}{rest};"
    aliased = (_ALIASED_NAMESPACE if name.isupper() else _ALIASED).match(body)
    return f"#define {name} {aliased[1]}" if aliased and aliased[1] != name else _kept_calls(body)


def _kept_calls(body: str) -> str:
    """The calls and table entries of a directive that makes way, each on its own line still."""
    if "(" not in body and "{" not in body:
        return ""
    lines = _COMMENT_OR_LITERAL.sub(_inside_macro, body).split("\n")
    kept = (as_comments(line) + _table_entries(line) * ("{" in body) for line in lines)
    # An empty comment goes first, since only a comment that starts its line can be a doc comment.
    return "\n".join(calls and f"/**/{calls}" for calls in kept)


def _table_entries(code: str) -> str:
    return "".join(f"{KEPT_CALL}={name},*/" for name in _ENTRY.findall(code))


def _inside_macro(token: re.Match[str]) -> str:
    return (" " if token[0][0] == "/" else '""') + "\n" * token[0].count("\n")
