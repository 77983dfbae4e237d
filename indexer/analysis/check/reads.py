"""The reads of fields and variables that the index has no site for, since they can be no edge.

Each query in queries/reads/ makes references of them, for the few files that a change concerns.
"""

import re
from dataclasses import replace

from indexer.analysis.change.version import Version
from indexer.extract.file import Extracted, extract
from indexer.extract.grammar import QUERIES

_QUERIES = {path.stem: f"reads/{path.stem}" for path in QUERIES.glob("reads/*.scm")}
_QUERIES["tsx"] = _QUERIES["typescript"]
_READ = re.compile(r"(?:\.|::\$?|->)\s*(\w++)(?!\s*\()")
_IN_PATTERN = re.compile(r"(\w++)\s*[,}:=]")


def may_read(version: Version, fields: set[str]) -> bool:
    is_script = version.language and version.language.family == "javascript"
    reading = _IN_PATTERN if is_script else _READ
    return bool(fields) and not fields.isdisjoint(reading.findall(version.text))


def with_reads(version: Version) -> Extracted | None:
    """None if the language has no such query."""
    language = version.language
    if not (language and (query := _QUERIES.get(language.name))):
        return None
    wider = replace(language, queries=(*language.queries, query))
    return extract(version.path, version.text, wider)
