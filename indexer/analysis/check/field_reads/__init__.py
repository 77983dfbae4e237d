"""The uses of fields that the index has no site for, since they can be no edge.

Each query in this folder makes references of them, for the few files that a removal concerns.
"""

import re
from dataclasses import replace
from pathlib import Path

from indexer.analysis.change.version import Version
from indexer.extract.file import extract
from indexer.facts import Body

_QUERIES = {path.stem: str(path.with_suffix("")) for path in Path(__file__).parent.glob("*.scm")}
_READ = re.compile(r"(?:\.|::)\s*(\w++)(?!\s*\()")


def body_with_reads(version: Version, fields: set[str]) -> Body | None:
    """None if the index's own has all the uses of these fields."""
    language = version.language
    query = _QUERIES.get(language.name) if language and fields else None
    if not (language and query) or fields.isdisjoint(_READ.findall(version.text)):
        return None
    wider = replace(language, queries=(*language.queries, query))
    return extract(version.path, version.text, wider).body
