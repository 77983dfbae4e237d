"""A Rust file's `mod` lines and tests, with their `cfg` attributes.

They are read from the text, since a card needs them too and a query loads no grammar.
"""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

_STRING = r'"(?>(?:\\.|[^"\\])*)"?'
_TOKEN = re.compile(
    rf"(?P<attribute>#!?\[(?>(?:{_STRING}|[^\[\]\"]|\[[^\[\]]*+\])*)\])"
    r"|\bmod\s+(?P<module>[\w#]+)\s*(?P<end>[;{])|(?P<mark>[;{}])"
    r"|//[^\n]*|/\*.*?(?:\*/|\Z)"
    rf"""|\b[bc]?r(?P<fence>#*)".*?(?:"(?P=fence)|\Z)|{_STRING}|'\\?.'""",
    re.DOTALL,
)
_CONDITION = re.compile(r"#!?\[\s*cfg\s*\(")
_TEST = re.compile(r"#\[\s*(?:[\w:]*test|cfg\b.*\btest\s*[,)])", re.DOTALL)
_PATH = re.compile(r'#\[\s*path\s*=\s*"([^"]+)"')

Gate = tuple[str, ...]  # `cfg` attributes that must all hold


class Declaration(NamedTuple):
    names: tuple[str, ...]  # of the inline modules around it, and its own
    path: str  # of its `#[path]`
    gate: Gate


@dataclass
class Items:
    gate: Gate = ()  # of the whole file
    modules: list[Declaration] = field(default_factory=list)
    tests: list[Gate] = field(default_factory=list)  # of test functions and inline test modules


@lru_cache(maxsize=64)
def read_items(code: str) -> Items:
    items = Items()
    blocks: list[tuple[tuple[str, ...], Gate]] = [((), ())]  # the modules and gate in each
    attributes: list[str] = []
    for token in _TOKEN.finditer(code):
        names, gate = blocks[-1]
        attribute, end = token["attribute"], token["end"] or token["mark"]
        if attribute and not attribute.startswith("#!"):
            attributes.append(attribute)
        elif attribute and _CONDITION.match(attribute):
            blocks[-1] = names, (*gate, attribute)
        if not end:
            continue
        names += (token["module"],) if token["module"] else ()
        gate += tuple(filter(_CONDITION.match, attributes))
        if end == "{":
            blocks.append((names, gate))
            items.tests += [gate] if any(map(_TEST.match, attributes)) else []
        elif token["module"]:
            paths = (found[1] for found in map(_PATH.match, attributes) if found)
            items.modules.append(Declaration(names, next(paths, ""), gate))
        elif end == "}" and len(blocks) > 1:
            blocks.pop()
        attributes = []
    items.gate = blocks[0][1]
    return items
