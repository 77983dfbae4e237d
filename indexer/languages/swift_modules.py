"""Swift's modules: the folders under Sources and Tests. Package.swift names the true ones."""

import re
from functools import cache, partial

from tree_sitter import Node

from indexer.facts import Op, Space
from indexer.kinds import Flag
from indexer.languages import forms
from indexer.languages.layout import Layout, ModuleFinder
from indexer.languages.reader import Captures, Reader

_FOLDER = re.compile(r"(|.*/)(?:Sources|Tests)/([^/.]+)/")
_TYPE_WORDS = ("class", "struct", "enum", "protocol", "typealias")
_TARGET = re.compile(
    r'\.(?:\w*[tT]arget|macro|plugin)\((?>(?:\s|//.*+|/\*(?s:.*?)\*/)*)name:\s*+"([^"\n]+)"'
)


def module_of(path: str, declared: str) -> str:
    """Other layouts have one module."""
    found = _FOLDER.match(path)
    return found[2].replace("-", "_") if found else ""


class Targets(ModuleFinder):
    boundary = "<target>"

    def __init__(self, layout: Layout) -> None:
        super().__init__(layout)
        self._targets = cache(lambda manifest: _TARGET.findall(layout.read(manifest)))

    def find(self, importer: str, specifier: str) -> str | None:
        found = _FOLDER.match(importer)
        manifest = f"{found[1]}Package.swift" if found else ""
        return manifest if found and found[2] in self._targets(manifest) else None


def import_module(reader: Reader, node: Node, captures: Captures) -> None:
    module = partial(reader.emit, Op.NAMESPACE, reader.text(node))
    statement = captures["_import"][0]
    is_passed_on = reader.text(statement).startswith("@_exported")
    if forms.child_of_type(statement, *_TYPE_WORDS) and (last := node.next_named_sibling):
        name = reader.text(last)  # it goes before a namesake in any other module
        reader.bind(name, statement, lambda: forms.member(reader, module(), name, Space.TYPE))
    reader.add_wildcard(node, module, flags=Flag.GLOBAL * is_passed_on)
    reader.add_site("import", reader.text(node), node, module)
