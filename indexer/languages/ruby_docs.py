"""The types that YARD comments give: `@param name [Type]` and `@return [Type]`."""

import re

from tree_sitter import Node

from indexer.facts import Op, Space
from indexer.languages import forms
from indexer.languages.reader import Reader
from indexer.languages.ruby_library import CORE_TYPES

_CONSTANT = re.compile(r"(?:::)?([A-Z]\w*(?:::[A-Z]\w*)*)(?:<(.*)>|\{.*\})?")
_OPTION = re.compile(r"(?:[^,<{(\s]|<.*>|\{.*\}|\(.*\))+")
# They say nothing of the value, or name no class.
_VAGUE = ("Object", "Class", "Module", "Boolean", "Bool", "Enumerable")
_MAX_LINES = 200


def result_type(reader: Reader, definition: Node) -> int:
    return _tagged(reader, definition, r"@return +\[(.{1,200}?)\]")


def parameter_type(reader: Reader, definition: Node, name: str) -> int:
    word, types = re.escape(name), r"\[([^\]\n]{1,200})\]"
    return _tagged(reader, definition, rf"@param +(?:{word}:? +{types}|{types} +{word}\b)")


def _tagged(reader: Reader, definition: Node, tag: str) -> int:
    comment = _comment_above(reader.source, definition.start_byte)
    if "@" not in comment or "@overload" in comment:
        return Op.UNKNOWN
    written = (one[one.lastindex or 0] for one in re.finditer(tag, comment))
    found = [_types(reader, one, definition) for one in written]
    return reader.union(found) if found and all(found) else Op.UNKNOWN


def _comment_above(source: bytes, position: int) -> str:
    start = end = source.rfind(b"\n", 0, position) + 1
    for _ in range(_MAX_LINES):
        above = source.rfind(b"\n", 0, max(start - 1, 0)) + 1
        if not source[above:start].lstrip().startswith(b"#"):
            break
        start = above
    return source[start:end].decode(errors="replace")


def _types(reader: Reader, written: str, at: Node) -> int:
    """Unknown if any option is, since a duck type may be anything."""
    options = [_type(reader, one, at) for one in _OPTION.findall(written) if one != "nil"]
    return reader.union(options) if options and all(options) else Op.UNKNOWN


def _type(reader: Reader, written: str, at: Node) -> int:
    match = _CONSTANT.fullmatch(written)
    if match is None or match[1] in _VAGUE:
        return Op.UNKNOWN
    if match[1] == "Array" and match[2]:
        return forms.builtin(reader, "Array", _types(reader, match[2], at))
    if match[1] in CORE_TYPES:
        return forms.builtin(reader, match[1])
    first, *rest = match[1].split("::")
    named = forms.dotted(reader, reader.name(first, at, Space.TYPE), rest, Space.TYPE)
    return forms.instance(reader, named)
