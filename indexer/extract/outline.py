"""Definitions as people see them: ids, signatures and first doc lines."""

import re
from itertools import takewhile

from tree_sitter import Node

from indexer.extract.bindings import BindingReader
from indexer.facts import key
from indexer.kinds import FUNCTION_KINDS, SLOT_BITS, Flag
from indexer.languages.base import LEFT_OUT
from indexer.languages.reader import Draft
from indexer.model import Outline

MAX_SIGNATURE = 240
MAX_DOC = 160
_WITH_SIGNATURES = ("python", "javascript")  # which stand right above their function
_SLOT_MASK = (1 << SLOT_BITS) - 1
_COMMENT_MARKS = re.compile(r"^\s*(?:/\*+[!<]?|//[/!]?|#+:?|\*+(?!/))?\s*|\s*\*+/\s*$|</?summary>")
# Javadoc's and XML documentation's tags, with the words that they stand for.
_MARKUP = re.compile(
    r'\{@\w+\s+#?([^}]*)\}|<(?:see|\w*paramref) \w+="([^"]*)" ?/>'
    r"|</?(?:b|i|p|c|em|code|para)>|<inheritdoc\b[^>]*/>|\{@inherit[Dd]oc\}"
    r"|[@\\](?:brief|summary|desc(?:ription)?|fileoverview)\b:?[ \t]*"
)
_LEFT_OUT = re.compile(rf"{re.escape(LEFT_OUT)}.*?(?:\*/|$)", re.DOTALL)
_STRING = re.compile(r'"(?:\\.|[^"\\])*"')
_NOT_PROSE = re.compile(
    r"rubocop:|swiftlint:|phpcs:|frozen_string_literal|MARK:|ReSharper |"
    r"(?:istanbul|c8|v8) ignore|(?:biome|deno-lint)-ignore|<(?:\w*param|returns|exception)\b|"
    r"[@!]|\\[a-z]|\+[\w.:-]+(?:=|$)|nolint|-\*-|eslint|prettier|pylint|noqa|type:|go:|\+build|[\W_]*$"
)
_LICENCE = re.compile(
    r"(?i)copyright|licen[cs]e|spdx|(?:\(c\)|©) ?\d{4}|released under|(?-i:WARRANT)"
)
# These run on every definition. A search is fast only if each branch starts with a literal.
_SENTENCE_END = re.compile(r"\.(?<!\be\.g\.)(?<!\bi\.e\.)(?=\s)|。")
_PARAGRAPH_END = re.compile(r"\n\s*(?:\n|[-=~]{3})")
# Headings of Markdown that say nothing of what a thing is.
_SECTION = re.compile(r"# (?:Safety|Errors|Panics|Examples?)\s*\n")
_BARE_TITLE = re.compile(r"\A# [a-z]\S*\n\s*(?=[^\s#])")
_LOOSE_BRACKET = re.compile(r" (?<=[(\[] )|, (?=[)\]])| (?=[)\]])")
_SIGNATURE_COMMENT = re.compile(r"(?s)(?:^|\s)(?:#|//)[^\n]*|/\*.*?\*/")
_QUOTED = r"""(?:"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|`[^`]*`)"""
# Strings that are assigned or passed, as in a pattern's default or an annotation's arguments.
_STRING_VALUES = re.compile(rf"([=(]\s*)[a-zA-Z]{{0,2}}{_QUOTED}(?:\s*,\s*{_QUOTED})*")
_OPEN_STRING = re.compile(r"""(?s)(=\s*+)[a-zA-Z]{0,2}["'`].*""")
_ELEMENT = re.compile(r"(?s)(=\s*+)<[\w>].*</[\w.]*+>")
_QUOTE = re.compile(rb"[\"'`]")
# Also `%q(…)`, a here document and a regex.
_TEXT_LITERAL = re.compile(rb"[\"'`]|%[a-zA-Z]?[^\w\s]|<<[<~-]|/\S.*/")


def name_definitions(reader: BindingReader) -> None:
    """Give every definition a qualified name and a slot that are unique in the file."""
    taken: set[str] = set()
    repeats: dict[str, int] = {}
    slots = {0}
    prefixes = {reader.file: ""}
    # Symbols go first, so that a hidden definition never takes the plain id.
    for draft in sorted(reader.drafts[1:], key=_is_hidden):
        definition = draft.definition
        plain = _prefix(reader, draft.parent, prefixes) + (definition.name or "<>")
        is_hidden = definition.flags & Flag.HIDDEN
        if is_hidden:
            plain += "?"
        elif plain in taken and reader.language.overloads and definition.kind in FUNCTION_KINDS:
            plain += f"({','.join(_parameter_types(reader, draft))})"
        qualified, count = plain, 1
        while qualified in taken:
            count = repeats[plain] = repeats.get(plain, 1) + 1
            qualified = f"{plain}#{count}"
        taken.add(qualified)
        definition.qualified = qualified
        if not is_hidden:
            slot = key(qualified) & _SLOT_MASK
            while slot in slots:
                slot = (slot + 1) & _SLOT_MASK
            slots.add(slot)
            definition.slot = slot


def _is_hidden(draft: Draft) -> bool:
    return bool(draft.definition.flags & Flag.HIDDEN)


def _prefix(reader: BindingReader, draft: Draft | None, known: dict[Draft, str]) -> str:
    chain = []
    while draft is not None and draft not in known:
        chain.append(draft)
        draft = draft.parent
    prefix = known[draft] if draft else ""
    for link in reversed(chain):
        name = reader.text(link.held_by) if link.held_by else link.definition.name
        # A namespace is part of where a symbol lives, like its path, not of its name.
        if name and link.definition.kind != "namespace":
            prefix = f"{prefix}{name}."
        known[link] = prefix
    return prefix


def _parameter_types(reader: BindingReader, draft: Draft) -> list[str]:
    if reader.language.labelled:
        labels = (one.get("label") or one.get("name", []) for one in draft.parameters)
        return ["".join(f"{reader.text(node)}:" for label in labels for node in label)]
    nodes = (captures["type"][0] for captures in draft.parameters if "type" in captures)
    return ["".join(reader.text(node).split()).partition("<")[0] for node in nodes]


def symbol_around(draft: Draft | None) -> int:
    """The slot of the nearest definition, from this one outwards, that is a symbol."""
    while draft is not None and draft.definition.flags & Flag.HIDDEN:
        draft = draft.parent
    return draft.definition.slot if draft else 0


def outlines(reader: BindingReader) -> list[Outline]:
    found: list[Outline] = []
    signatures: list[Outline] = []  # of overloads, since the last symbol
    for draft in reader.drafts:
        flags = draft.definition.flags
        if not flags & Flag.HIDDEN:
            found.append(_outline(reader, draft))
            while signatures and _stands_above(reader, last := signatures.pop(), found[-1]):
                own = found[-1]
                found[-1] = own._replace(start_line=last.start_line, doc=own.doc or last.doc)
            signatures.clear()
        elif flags & Flag.DECLARATION and reader.language.family in _WITH_SIGNATURES:
            signatures.append(_outline(reader, draft))
    return found


def _stands_above(reader: BindingReader, signature: Outline, function: Outline) -> bool:
    """With only comments in between."""
    if (signature.name, signature.parent_slot) != (function.name, function.parent_slot):
        return False
    has_gap = function.start_line > signature.end_line + 1
    lines = reader.source.split(b"\n", function.start_line) if has_gap else []
    between = lines[signature.end_line : function.start_line - 1]
    return all(line.lstrip()[:1] in b"#/*" for line in between)


def _outline(reader: BindingReader, draft: Draft) -> Outline:
    definition, node = draft.definition, draft.node
    outer = draft.heading or node
    if draft.parent and reader.syntax.envelopes:
        while (parent := outer.parent) and parent.type in reader.syntax.envelopes:
            if _is_group(parent, outer):
                break
            outer = parent
    line = (draft.name_node or node).start_point[0] + 1 if draft.parent else 1
    end_row, end_column = (draft.extent or node).end_point
    first = _first_annotation(reader, outer) if reader.syntax.annotations else outer
    doc = draft.doc if draft.doc is not None else _comment(reader, draft, outer)
    return Outline(
        definition.slot,
        symbol_around(draft.parent),
        definition.name,
        definition.qualified,
        definition.kind,
        line,
        min(line, first.start_point[0] + 1),
        max(line, end_row + (1 if end_column else 0)),
        _signature(reader, draft) if draft.parent else "",
        _first_sentence(doc) if doc else "",
        definition.flags,
    )


def _first_annotation(reader: BindingReader, definition: Node) -> Node:
    """Some grammars put them before a definition's node, with comments in between."""
    first, above = definition, definition.prev_named_sibling
    while above and (above.type in reader.syntax.annotations or "comment" in above.type):
        first = first if "comment" in above.type else above
        above = above.prev_named_sibling
    return first


def _is_group(envelope: Node, inner: Node) -> bool:
    """Whether the envelope opens above a definition and closes below it."""
    return (
        envelope.start_point[0] < inner.start_point[0]
        and envelope.end_point[0] > inner.end_point[0]
    )


def _signature(reader: BindingReader, draft: Draft) -> str:
    """From the name to the body. No string value is kept, since signatures get committed."""
    name, node, definition = draft.name_node, draft.node, draft.definition
    if draft.signature is not None:
        return _shortened(" ".join(_SIGNATURE_COMMENT.sub("", draft.signature).split()))
    if name is None or draft in reader.assignments or definition.kind in ("object", "type"):
        return definition.name
    body = draft.captures.get("body")
    start, end = max(name.end_byte, node.start_byte), body[0].start_byte if body else node.end_byte
    pieces: list[bytes] = []
    for captures in draft.parameters:
        for default in captures.get("default", ()):
            if _TEXT_LITERAL.search(reader.source, default.start_byte, default.end_byte):
                pieces += reader.source[start : default.start_byte], "…".encode()
                start = default.end_byte
                if reader.source.startswith(b"<<", default.start_byte) and default.parent:
                    end = (default.parent.parent or default).end_byte  # its text follows the list
    pieces.append(reader.source[start : min(end, start + 8 * MAX_SIGNATURE)])
    written = b"".join(pieces)
    text = written.decode(errors="replace")
    if _QUOTE.search(written):
        text = _STRING_VALUES.sub(r"\1…", text)
        text = _OPEN_STRING.sub(r"\1…", text) if node.has_error else text
    if "</" in text:
        text = _ELEMENT.sub(r"\1…", text)
    if not reader.language.quoted_types:
        text = _STRING.sub("…", text)
    if "#" in text or "/" in text:
        text = _SIGNATURE_COMMENT.sub("", text)
    if name.end_byte <= node.start_byte:  # the definition is a value given to the name
        text = re.sub(r"(?s)^lambda\b ?(.*):\s*$", r"(\1)", text)
        text = re.sub(r"^(?:async\s+)?([\w$]+)\s*=>\s*$", r"(\1)", text)
        text = re.sub(r"^(?:async\b\s*)?(?:(?:function\b\*?|class\b)\s*[\w$]*)?", "", text)
    text = " ".join((definition.name + text).split()).removesuffix("=>").rstrip(" :;{=")
    return _shortened(_with_leading_types(reader, draft, name, text))


def _with_leading_types(reader: BindingReader, draft: Draft, name: Node, signature: str) -> str:
    """An extension's receiver, and a result that is written before the name."""
    for extended in map(reader.text, draft.captures.get("extended", ())):
        if "(" not in extended:  # or it would be read as the parameters
            signature = f"{' '.join(extended.split())}.{signature}"
    for result in draft.captures.get("result", ()):
        if result.end_byte <= name.start_byte:
            signature += f" -> {' '.join(reader.text(result).split())}"
    return signature


def _shortened(signature: str) -> str:
    text = _LOOSE_BRACKET.sub("", signature)
    return text if len(text) <= MAX_SIGNATURE else text[: MAX_SIGNATURE - 1] + "…"


def _comment(reader: BindingReader, draft: Draft, outer: Node) -> str:
    """The comment right above a definition, or at the top of the file."""
    if draft.parent is None:
        return _file_comment(reader, outer)
    comments, below = [], outer
    if (body := outer.parent) and body.start_byte == outer.start_byte:
        below = body  # a comment on the first statement of a body with no brackets lies outside it
    while (above := below.prev_named_sibling) and above.end_point[0] >= below.start_point[0] - 1:
        above = _swallowed_comment(above) or above
        if "comment" in above.type:
            line_start = reader.source.rfind(b"\n", 0, above.start_byte) + 1
            is_trailing = reader.source[line_start : above.start_byte].strip()
            if is_trailing or above.child_by_field_name("inner"):  # that is the module's own doc
                break
            comments.append(reader.text(above).rstrip())
        elif above.type not in reader.syntax.annotations:
            break
        below = above
    return _without_marks("\n".join(reversed(comments)))


def _file_comment(reader: BindingReader, root: Node) -> str:
    """Comments that the grammar marks as the file's own doc go before any others."""
    heading = []
    node = root.named_child(0) if root.named_child_count else None
    while node and ("comment" in node.type or node.type == "inner_attribute_item"):
        if node.child_by_field_name("outer"):  # it is about the item below
            break
        heading.append(node)
        node = node.next_named_sibling
    docs = [one for one in heading if one.child_by_field_name("inner")]
    blocks, row = list[str](), -2
    for comment in docs or takewhile(lambda one: "comment" in one.type, heading):
        text = reader.text(comment).rstrip()
        start = blocks.pop() + "\n" if comment.start_point[0] <= row + 1 else ""
        blocks.append(start + text)
        row = comment.start_point[0] + text.count("\n")
    return _without_marks("\n".join(one for one in blocks if not _LICENCE.search(one)))


def _swallowed_comment(node: Node) -> Node | None:
    """Some grammars count the comment after a statement as its last part."""
    last: Node | None = node
    while last and last.child_count and "comment" not in last.type:
        last = last.child(last.child_count - 1)
    return last if last and "comment" in last.type else None


def _without_marks(comment: str) -> str:
    if not comment:
        return ""
    comment = _LEFT_OUT.sub("", comment[: 8 * MAX_DOC])
    comment = _MARKUP.sub(lambda tag: tag[1] or tag[2] or "", comment)
    lines = (_COMMENT_MARKS.sub("", line) for line in comment.split("\n"))
    return "\n".join("" if _NOT_PROSE.match(line) else line for line in lines)


def _first_sentence(doc: str) -> str:
    doc = doc[: 8 * MAX_DOC].strip()
    if doc.startswith("# "):
        doc = "" if _SECTION.match(doc) else _BARE_TITLE.sub("", doc)
    paragraph = _PARAGRAPH_END.split(doc, 1)[0]
    if paragraph.startswith("# ") and paragraph[2:3].isupper():  # a heading of Markdown
        paragraph = paragraph[2:].partition("\n")[0]
    text = " ".join(paragraph.split())
    if end := _SENTENCE_END.search(text):
        text = text[: end.end()]
    return text if len(text) <= MAX_DOC else text[: MAX_DOC - 1] + "…"
