"""The text of PHP's doc comments: their tags, and where a type ends."""

import re
from functools import lru_cache
from typing import NamedTuple

from indexer.languages.type_text import outside_brackets

# A longer type is cut off, and so unknown. This also bounds how deep types nest.
MAX_TYPE = 300
_TAG = re.compile(r"@(phpstan-|psalm-)?([a-z-]+)[ \t]+")
_MARGIN = re.compile(r"\n[ \t]*\*(?!/)")
_VARIABLE = re.compile(r"[ \t]*[&.]*(\$\w+)")
_SYNONYMS = {
    "template-covariant": "template",
    "template-contravariant": "template",
    "property-read": "property",
    "import-type": "type",
    **dict.fromkeys(
        ("implements", "use", "template-extends", "template-implements", "template-use"), "extends"
    ),
}


class Tag(NamedTuple):
    type: str
    rest: str  # of its line

    @property
    def variable(self) -> str:
        found = _VARIABLE.match(self.rest)
        return found[1] if found else ""


@lru_cache(maxsize=64)
def tags(comment: str) -> dict[str, list[Tag]]:
    """By name. Those meant for a type checker come first, since they say more."""
    text = _MARGIN.sub("\n", comment.removesuffix("*/"))
    found: dict[str, list[Tag]] = {}
    for tag in sorted(_TAG.finditer(text), key=lambda one: not one[1]):
        type_, rest = leading_type(text[tag.end() : tag.end() + MAX_TYPE])
        if tag[2] == "var" and type_.startswith("$") and rest.strip():  # `@var $name Type`
            type_, rest = leading_type(rest.strip())[0], type_
        found.setdefault(_SYNONYMS.get(tag[2], tag[2]), []).append(Tag(type_, rest))
    return found


def leading_type(text: str) -> Tag:
    """A type ends at a space, unless that is in brackets or next to `|` or a callable's `:`."""
    for mark in outside_brackets(text):
        before, after = text[: mark.start()], text[mark.end() :]
        if mark[0].isspace() and not before.endswith(("|", "):")) and not after.startswith("|"):
            return Tag(before, text[mark.start() :].partition("\n")[0])
    return Tag(text, "")
