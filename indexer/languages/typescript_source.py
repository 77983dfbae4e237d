"""Rewrites the TypeScript that its grammar misreads. Every line stays where it was."""

import re
from collections.abc import Callable

from tree_sitter import Node

from indexer.languages.forms import child_of_type
from indexer.languages.javascript_source import in_code, without_ampersands

_GOES_ON = re.compile(r"\n[ \t]*+(?:<(?:(?:const )?[A-Z][^\n]*>\(|[ \t\r]*+\n)|in\??:)")
_ENDS_A_TYPE = re.compile(r"[\w\])}]$|(?<!=)>$")
_LINE_COMMENT = re.compile(r"(?<!\S)//.*")
# How far to look back, which keeps the pass linear.
_NEARBY = 4000
_DOTTED_NAMESPACES = [
    re.compile(word + rb" [\w$]+\.[\w$.]+(?=\s*\{)") for word in (b"namespace", b"module")
]
_IMPORTED_TYPE = r"""import\((?<!typeof import\()["'][^()\n]++\)(?!\.then\b)(?>(?:\.[\w$]++)+)"""
_IMPORTED_ARGUMENT = (
    r"(?:typeof )?import\([^()\n]++\)(?>(?:[^<>()\n]|<(?>(?:[^<>\n]|<[^<>\n]*+>)*)>)*)"
)
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"export type \* ", "export * "),
        (r"abstract override\b", "abstract"),
        (r"static accessor (?=[\w#])", "static "),
        (r"([<,\n][ \t]*+)(?:in out|in|out) (?=[A-Z_]\w*+(?: extends\s| =|\s*[,>]))", r"\1"),
        (r"\}>`", "}>()`"),  # a tag with type arguments
        (r"(await [\w$.]++<[^`\n]{1,200}?>)`", r"\1()`"),
        (rf"<(?<=[\w$]<)(?={_IMPORTED_ARGUMENT}>\()", "<|"),  # or it is read as a comparison
        (r"(extends [\w$.]++<)(?=import\()", r"\1|"),
        (rf"keyof ({_IMPORTED_TYPE})(?![<\[])", r"keyof _<\1>"),
        # The grammar takes neither type arguments nor brackets after `import("x").T`.
        (rf"({_IMPORTED_TYPE})<", r"\1 & _<"),
        (rf"({_IMPORTED_TYPE})\[\]", r"Array<\1>"),
        (rf"({_IMPORTED_TYPE})(?=\[)", r"_<\1>"),
    )
]


def prepare(text: str) -> str:
    for pattern, replacement in _REWRITES:
        text = in_code(pattern, replacement, text)
    return _with_ended_members(without_ampersands(text))


def nest_namespaces(source: bytes, parse: Callable[[bytes], Node]) -> bytes:
    """`namespace A.B {}` is short for one namespace inside another."""
    headings = [found for pattern in _DOTTED_NAMESPACES for found in pattern.finditer(source)]
    if not headings:
        return source
    root, edits = parse(source), []
    for heading in headings:
        node = root.descendant_for_byte_range(*heading.span())
        if node is None or node.type not in ("internal_module", "module"):
            continue
        # The body's node may go on past its brace, to the end of a comment.
        if closer := child_of_type(node.child_by_field_name("body"), "}"):
            edits.append((*heading.span(), heading[0].replace(b".", b" {export namespace ")))
            edits.append((closer.end_byte, closer.end_byte, b"}" * heading[0].count(b".")))
    nested = bytearray(source)
    for start, end, text in sorted(edits, reverse=True):
        nested[start:end] = text
    return bytes(nested)


def _with_ended_members(text: str) -> str:
    """Ends the member before `in:` or a generic call signature, which would go on with its type."""
    pieces, done = [], 0
    for match in _GOES_ON.finditer(text):
        start = max(done, match.start() - _NEARBY)
        before = text[start : match.start()].rstrip()
        while comment := _last_comment(before):
            before = before[: -len(comment)].rstrip()
        if _ENDS_A_TYPE.search(before[-2:]):
            pieces.append(text[done : start + len(before)])
            done = start + len(before)
    return ";".join([*pieces, text[done:]])


def _last_comment(text: str) -> str:
    if text.endswith("*/") and "/*" in text:
        return text[text.rindex("/*") :]
    found = _LINE_COMMENT.search(text, text.rfind("\n") + 1)
    return found[0] if found else ""
