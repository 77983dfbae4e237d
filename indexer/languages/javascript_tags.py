"""The tags of a JSDoc comment."""

import re
from functools import lru_cache
from typing import NamedTuple

# A longer type is unknown.
MAX_TYPE = 2000
_TAG = re.compile(r"(?<![^\s*])@([a-zA-Z]+)\s*")
_MARGIN = re.compile(r"\n[ \t]*\*")
_BRACE = re.compile(r"[{}]")
_NAME = re.compile(r"\s*(?:\[\s*)?([\w$.\[\]]*[\w$])")
_SYNONYMS = {
    "return": "returns",
    "arg": "param",
    "argument": "param",
    "prop": "property",
    "augments": "extends",
}


class Tag(NamedTuple):
    kind: str
    type: str  # without its braces
    rest: str  # up to the next tag

    @property
    def name(self) -> str:
        found = _NAME.match(self.rest)
        return found[1] if found else ""


@lru_cache(maxsize=16)
def tags(comment: str) -> list[Tag]:
    if not comment.startswith("/**"):
        return []
    _, *pieces = _TAG.split(_MARGIN.sub("\n", comment.removesuffix("*/")))
    return [
        Tag(_SYNONYMS.get(kind, kind), *_type_and_rest(text))
        for kind, text in zip(pieces[::2], pieces[1::2], strict=True)
    ]


def _type_and_rest(text: str) -> tuple[str, str]:
    depth = 0
    for brace in _BRACE.finditer(text, 0, MAX_TYPE) if text.startswith("{") else ():
        depth += 1 if brace[0] == "{" else -1
        if not depth:
            return text[1 : brace.start()].strip(), text[brace.end() :]
    return "", text


def of_kind(found: list[Tag], kind: str) -> list[Tag]:
    return [tag for tag in found if tag.kind == kind]
