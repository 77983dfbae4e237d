"""What a manifest says of its project, and safe ways into the formats that manifests use."""

import re
from dataclasses import dataclass, field
from html import unescape
from typing import Any
from xml.etree import ElementTree

from indexer.languages.tables import at, table

# Maven takes these too.
_HTML_ENTITY = re.compile(r"&(?!lt;|gt;|amp;|quot;|apos;)\w+;")


@dataclass
class Manifest:
    """Commands run in the manifest's folder, and the paths of entry points start there."""

    name: str = ""
    description: str = ""
    build: str = ""
    test: str = ""
    lint: list[str] = field(default_factory=list)
    entries: list[tuple[str, str]] = field(default_factory=list)  # a path and perhaps a symbol


def parsed_xml(text: str) -> ElementTree.Element:
    """An empty element for a broken manifest."""
    try:
        return ElementTree.fromstring(_HTML_ENTITY.sub(lambda one: unescape(one[0]), text.lstrip()))
    except ElementTree.ParseError:
        return ElementTree.Element("")


def tables(value: object, *keys: str) -> list[dict[str, Any]]:
    found = at(value, *keys)
    return list(map(table, found)) if isinstance(found, list) else []


def text(value: object, *keys: str) -> str:
    found = at(value, *keys)
    # An escape can spell half a surrogate pair, which no file can hold.
    return found.encode(errors="replace").decode() if isinstance(found, str) else ""


def texts(value: object, *keys: str) -> list[str]:
    """The strings of a field that may be one string, a list or a table."""
    found = at(value, *keys)
    items = (
        found.values() if isinstance(found, dict) else found if isinstance(found, list) else [found]
    )
    return [item for item in items if isinstance(item, str)]
