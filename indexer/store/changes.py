"""What `impact` and `check` read from the index, beyond the graph."""

from collections import defaultdict
from typing import NamedTuple

from indexer.kinds import SLOT_BITS
from indexer.model import Role
from indexer.scan.paths import folder_of
from indexer.store.graph import Graph


class IndexedFile(NamedTuple):
    id: int
    role: Role
    language: str | None
    family: str | None
    error_line: int
    facts: int | None


class Import(NamedTuple):
    file: str
    line: int
    name: str  # as its module offers it, or as the file calls a default export
    target: int


def indexed_files(graph: Graph) -> dict[str, IndexedFile]:
    query = "SELECT path, id, role, language, family, error_line, facts FROM files ORDER BY path"
    return {row[0]: IndexedFile._make(row[1:]) for row in graph.database.execute(query)}


def broken_importers(graph: Graph) -> dict[str, set[int]]:
    """The files with an import that leads nowhere, by its name and by its module's last name."""
    query = f"""SELECT file << {SLOT_BITS}, name, specifier, is_missing FROM imports
                WHERE target = 0 AND namespace = ''"""
    found: dict[str, set[int]] = defaultdict(set)
    for row, name, specifier, is_missing in graph.database.execute(query):
        found[specifier.replace("/", ".").rpartition(".")[2]].add(row)
        if is_missing:
            found[name].add(row)
    return found


def taking_from(graph: Graph, path: str, name: str) -> list[tuple[str, bool]]:
    """The files that import this name from a file, or (then True) import that file whole."""
    query = f"""SELECT DISTINCT f.path, i.name != ?2 FROM imports i JOIN files f ON f.id = i.file
                WHERE i.module = (SELECT id FROM files WHERE path = ?1)
                  AND (i.name = ?2 OR i.target = i.module << {SLOT_BITS})"""
    return graph.database.execute(query, (path, name)).fetchall()


def imports_into(graph: Graph, symbol: int) -> list[Import]:
    return _imports(graph, "i.target = ?", symbol)


def imports_from(graph: Graph, file_row: int) -> list[Import]:
    return _imports(graph, "i.module = ?", file_row >> SLOT_BITS)


def _imports(graph: Graph, condition: str, value: int) -> list[Import]:
    query = f"""SELECT f.path, i.line, i.name, i.target FROM imports i JOIN files f ON f.id = i.file
                WHERE {condition}"""
    return list(map(Import._make, graph.database.execute(query, (value,))))


def specifiers_of(graph: Graph, path: str) -> list[tuple[str, str]]:
    """Each file that imports a file, and under which name."""
    query = f"""SELECT DISTINCT f.path, i.specifier FROM imports i JOIN files f ON f.id = i.file
                JOIN files own ON own.path = ?
                WHERE i.module = own.id OR i.target = own.id << {SLOT_BITS}"""
    return graph.database.execute(query, (path,)).fetchall()


def users_of_package(graph: Graph, path: str) -> list[int]:
    """The functions of the files that import a file's folder, or lie in it."""
    query = f"""SELECT s.id FROM files f JOIN symbols s
                ON s.id > f.id << {SLOT_BITS} AND s.id < f.id + 1 << {SLOT_BITS}
                WHERE s.kind IN ('function', 'method') AND (
                    f.id IN (SELECT file FROM imports WHERE namespace = ?1)
                    OR rtrim(f.path, replace(f.path, '/', '')) = ?2)"""
    folder = folder_of(path)
    return [row for (row,) in graph.database.execute(query, (folder or "/", folder))]
