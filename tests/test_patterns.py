"""The source's regular expressions mean the same on every Python that mapgen supports."""

import re
from pathlib import Path

import indexer

POSSESSIVE_GROUP = re.compile(r"(?<!\\)\)(?:[*+?]|\{+[\d,]+\}+)\+")


def test_no_group_is_repeated_possessively():
    """Before 3.11.5, as in Debian 12, `(?:ab?c)*+` keeps a failed round. Write `(?>(?:…)*)`."""
    sources = {
        path: path.read_text("utf-8") for path in Path(indexer.__file__).parent.rglob("*.py")
    }
    assert len(sources) > 100
    assert [path.name for path, text in sources.items() if POSSESSIVE_GROUP.search(text)] == []
