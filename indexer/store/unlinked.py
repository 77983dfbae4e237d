"""What the search for calls with no row reads from the index."""

from collections.abc import Iterable
from typing import NamedTuple

from indexer.extract.terms import Field
from indexer.store.graph import IN_LIST, Graph, as_list
from indexer.store.relevance import files_with_word

_FILES = "SELECT path, family, facts FROM files WHERE facts AND"


class File(NamedTuple):
    path: str
    family: str
    facts: int  # their row


def files_with_words(graph: Graph, hint: str, name: str, families: Iterable[str]) -> list[File]:
    """Those that may hold both. Of a test only the start is indexed, so the hint must do."""
    having = files_with_word(graph, f"{hint} {name}") | files_with_word(graph, hint, Field.TEST)
    query = f"{_FILES} id {IN_LIST} AND family {IN_LIST} ORDER BY role != 'source', path"
    rows = graph.database.execute(query, (as_list(having), as_list(families)))
    return list(map(File._make, rows))


def importing(graph: Graph, names: Iterable[str], family: str) -> list[File]:
    """Those that take one of the names from outside the tree."""
    query = f"""{_FILES} family = ? AND id IN (
                    SELECT file FROM imports WHERE target = 0 AND name {IN_LIST}) ORDER BY path"""
    return list(map(File._make, graph.database.execute(query, (family, as_list(names)))))


def linked_lines(graph: Graph, path: str, name: str, *, with_possible: bool) -> set[int]:
    """Where a file's calls and imports of a name lead into the tree."""
    query = """SELECT line FROM calls
               WHERE file = (SELECT id FROM files WHERE path = ?1) AND name = ?2 AND (target OR ?3)
               UNION SELECT line FROM imports
               WHERE file = (SELECT id FROM files WHERE path = ?1) AND name = ?2
                 AND (target OR module OR namespace != '')"""
    return {line for (line,) in graph.database.execute(query, (path, name, with_possible))}
