"""What JSDoc comments add to JavaScript's definitions and values."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import partial

from tree_sitter import Node

from indexer.facts import DEFAULT_EXPORT, Op, Space
from indexer.kinds import Flag
from indexer.languages import forms
from indexer.languages.javascript_doc_types import DocTypes
from indexer.languages.javascript_tags import MAX_TYPE, Tag, of_kind, tags
from indexer.languages.reader import RESULT, Captures, Draft, Reader
from indexer.languages.type_text import split

_DECLARING = ("typedef", "callback")
_TEMPLATE = re.compile(r"\s*(?:\[([\w$]+)\s*=(.*)\]|([\w$]+(?:\s*,\s*[\w$]+)*))")
_IMPORT = re.compile(
    r"(?:(?P<default>[\w$]++)[\s,]++)?(?:\*\s*as\s+(?P<whole>[\w$]++)|\{(?P<listed>[^}]*+)\})?"
    r"\s*+from\s*[\"'](?P<module>[^\"']+)"
)
# From a function to its statement: a declarator, a declaration, an export.
_STEPS_TO_STATEMENT = 3


def describe(reader: Reader, draft: Draft) -> None:
    """Give a function or a class what the comment above it says."""
    comment = _comment_above(draft.node)
    found = tags(reader.text(comment)) if comment else []
    if comment is None or any(tag.kind in _DECLARING for tag in found):
        return
    types = DocTypes(reader, comment, draft, may_define=True)
    _add_templates(types, found)
    if draft.definition.kind == "class":
        _add_supertypes(types, found)
        return
    written = _named_types(types, of_kind(found, "param"))
    for position, captures in enumerate(draft.parameters):
        name = captures["name"][0]
        # A pattern has no name, so its tag is known by its place.
        by_place = list(written)[position:] if name.type.endswith("pattern") else []
        value = written.get(by_place[0] if by_place else reader.text(name))
        if value and "type" not in captures:
            draft.documented[str(position)] = value
    # `return this` says more than any class that the comment names.
    is_chained = draft.results and all(result.type == "this" for result in draft.results)
    if not is_chained and "result" not in draft.captures:
        draft.documented[RESULT] = _first_type(types, found, "returns")
    if draft.definition.kind == "property":
        draft.documented[RESULT] = draft.documented.get(RESULT) or _first_type(types, found, "type")
    else:
        draft.definition.expected = _first_type(types, found, "type")


def _comment_above(function: Node) -> Node | None:
    node = function
    for _ in range(_STEPS_TO_STATEMENT + 1):
        if above := forms.doc_above(node):
            return above
        parent = node.parent
        if parent is None or parent.end_byte > function.end_byte + len(";"):
            break
        if parent.child_by_field_name("body") == node or parent.type.endswith(("block", "body")):
            break  # what stands above that describes the code around it
        node = parent
    return None


def _first_type(types: DocTypes, found: list[Tag], kind: str) -> int:
    value = next((types.read(tag.type) for tag in of_kind(found, kind)), Op.UNKNOWN)
    return Op.UNKNOWN if value == Op.NOTHING else value


def _named_types(types: DocTypes, listed: list[Tag]) -> dict[str, int]:
    """The tags `options.size` and `options.colour` make `options` a type with members."""
    written = {tag.name: tag.type for tag in listed if tag.name}
    members: dict[str, dict[str, int]] = defaultdict(dict)
    for path in sorted(written, key=lambda one: -one.count(".")):
        is_record = path in members and written[path].strip("?!=").lower() == "object"
        owner, _, name = path.rpartition(".")
        value = types.record(members[path].items()) if is_record else types.read(written[path])
        members[owner][name] = value
    return members[""]


def _add_templates(types: DocTypes, found: list[Tag]) -> None:
    draft, defaults = types.owner, list[int]()
    for tag in of_kind(found, "template"):
        if written := _TEMPLATE.match(tag.rest):
            for name in split(written[1] or written[3], ","):
                bound = draft.documented[f"<{name}>"] = types.read(tag.type)
                defaults.append(types.read(written[2]) if written[2] else bound)
                draft.definition.type_parameters += (name,)
    if any(defaults) and draft.definition.kind in ("class", "interface"):
        draft.definition.expected = types.reader.emit(Op.TUPLE, "", 0, tuple(defaults))


def _add_supertypes(types: DocTypes, found: list[Tag]) -> None:
    """The code names the parent, and a tag gives it type arguments."""
    reader, draft = types.reader, types.owner
    heritage = forms.parts(forms.child_of_type(draft.node, "class_heritage"))
    for tag in of_kind(found, "extends"):
        name, bracket, _ = tag.type.partition("<")
        if bracket and heritage and reader.text(heritage[0]) == name.removesuffix("."):
            draft.bases = [partial(int, types.read(tag.type))]


# Types that a comment declares.


def declare(reader: Reader, comment: Node, captures: Captures) -> None:
    """`@typedef`, `@callback` and `@import`, which hold for the whole file."""
    found = tags(reader.text(comment))
    file = reader.file
    starts = [at for at, tag in enumerate(found) if tag.kind in _DECLARING]
    for start, end in zip(starts, [*starts[1:], len(found)], strict=False):
        head, *details = found[start:end]
        is_record = head.kind == "typedef" and (
            _is_braced(head.type) or of_kind(details, "property")
        )
        if head.name:
            draft = reader.define("interface" if is_record else "type", head.name, comment, file)
            draft.definition.flags |= Flag.EXPORT
            types = DocTypes(reader, comment, draft, may_define=True)
            _add_templates(DocTypes(reader, comment, draft), found)
            draft.on_ready = partial(_complete, types, head, details)
    for tag in of_kind(found, "import"):
        for alias, value in _imports(reader, tag):
            reader.define("import", alias, comment, file).value = partial(int, value)


def _is_braced(text: str) -> bool:
    return text.startswith("{") and text.endswith("}") and len(split(text, "|&")) == 1


def _complete(types: DocTypes, head: Tag, details: list[Tag]) -> None:
    draft = types.owner
    if head.kind == "callback":
        parameters = list(_named_types(types, of_kind(details, "param")).values())
        result = _first_type(types, details, "returns")
        draft.value = partial(forms.signature, types.reader, result, parameters)
    elif draft.definition.kind == "type":
        draft.value = partial(int, types.read(head.type))
    elif _is_braced(head.type):
        types.fill(draft, types.members(head.type))
    else:
        types.fill(draft, _named_types(types, of_kind(details, "property")).items())


def _imports(reader: Reader, tag: Tag) -> Iterator[tuple[str, int]]:
    """The tag may have had its leading braces taken for a type."""
    found = _IMPORT.match(f"{{{tag.type}}}{tag.rest}" if tag.type else tag.rest)
    if found is None:
        return
    module = reader.emit(Op.MODULE, found["module"])
    if found["whole"]:
        yield found["whole"], module
    if found["default"]:
        yield found["default"], forms.member(reader, module, DEFAULT_EXPORT, Space.ANY)
    for words in filter(None, map(str.split, (found["listed"] or "").split(","))):
        yield words[-1], forms.member(reader, module, words[0], Space.ANY)


# `@type`.


def announced(reader: Reader, comment: Node) -> int:
    """The type of the variable or field below a comment. Its value serves if that is unknown."""
    below: Node | None = comment.next_named_sibling
    while below and below.type.endswith(("statement", "declaration")):
        below = forms.child(0)(below)
    value = below and (below.child_by_field_name("value") or below.child_by_field_name("right"))
    return _typed(reader, reader.text(comment), comment, value)


def parenthesized(reader: Reader, node: Node) -> int:
    """`/** @type {Type} */ (value)` is a cast."""
    inner, before = (
        forms.child(0)(node),
        reader.source[max(node.start_byte - 80, 0) : node.start_byte],
    )
    if before.rstrip().endswith(b"*/"):
        start = reader.source.rfind(b"/*", max(node.start_byte - MAX_TYPE, 0), node.start_byte)
        comment = reader.source[start : node.start_byte].decode(errors="replace").rstrip()
        return _typed(reader, comment, node, inner) or reader.value(inner)
    return reader.value(inner)


def _typed(reader: Reader, comment: str, at: Node, value: Node | None) -> int:
    written = _first_type(DocTypes(reader, at, reader.enclosing(at)), tags(comment), "type")
    held = reader.value(value) if written else Op.UNKNOWN
    if held in (Op.UNKNOWN, Op.NOTHING):
        return written
    return reader.emit(Op.DOCUMENTED, "", 0, (written, held))
