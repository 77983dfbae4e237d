"""The parameter types that JSDoc comments declare."""

import re

from tree_sitter import Node

from indexer.facts import Op, Space
from indexer.languages import forms
from indexer.languages.reader import Draft, Reader

_PARAMETER = re.compile(r"@param\s+\{([^{}]+)\}\s+\[?([\w$]+)(?![\w$.\[])")
_TYPE = re.compile(
    r"[?!]?(?:Array\.?<)?(?:import\([\"'](?P<module>[^\"']+)[\"']\)\.)?"
    r"(?P<path>[\w$.]+)(?P<end>>|\[\])?(?:=|\s*\|\s*(?:null|undefined))?"
)
_VAGUE_TYPES = ("Object", "Function")
# From a function to its statement: a declarator, a declaration, an export.
_STEPS_TO_STATEMENT = 3


def read_parameter_types(reader: Reader, draft: Draft) -> None:
    comment = _comment_above(draft.node)
    if comment is None:
        return
    written = {name: text for text, name in _PARAMETER.findall(reader.text(comment))}
    names = (reader.text(captures["name"][0]) for captures in draft.parameters)
    types = [_type(reader, written.get(name, ""), comment) for name in names]
    if any(types):
        draft.definition.expected = forms.signature(reader, Op.UNKNOWN, types)


def _comment_above(function: Node) -> Node | None:
    node = function
    for _ in range(_STEPS_TO_STATEMENT + 1):
        if above := forms.doc_above(node):
            return above
        if node.parent is None or node.parent.end_byte > function.end_byte + len(";"):
            break
        node = node.parent
    return None


def _type(reader: Reader, text: str, at: Node) -> int:
    """Read as a value, so that a name which the file never imports stays unknown."""
    match = _TYPE.fullmatch(text.strip())
    if match is None or match["path"] in _VAGUE_TYPES:
        return Op.UNKNOWN
    names = match["path"].split(".")
    if match["module"]:
        owner = reader.emit(Op.MODULE, match["module"])
    else:
        owner = reader.name(names.pop(0), at, Space.VALUE)
    found = forms.instance(reader, forms.dotted(reader, owner, names))
    return forms.builtin(reader, "Array", found) if match["end"] else found
