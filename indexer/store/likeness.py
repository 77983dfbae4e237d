"""Reading index.db for files and symbols that can be taken for one another."""

import json
from collections.abc import Collection, Iterable
from typing import NamedTuple

from indexer.kinds import OPTION_SECTIONS, SLOT_BITS, Flag
from indexer.model import Role
from indexer.store.graph import IN_LIST, Graph, as_list, span

# What a file offers by name: its top-level functions and types that have a body.
_OFFERED = f"""
s.kind IN ('function', 'class', 'interface', 'struct', 'enum', 'trait', 'object')
AND s.flags & {Flag.LOCAL | Flag.PRIVATE | Flag.DECLARATION | Flag.PARTIAL | Flag.TEST} = 0
AND (s.name = s.qualified OR s.parent & {(1 << SLOT_BITS) - 1} = 0)
AND NOT (s.kind = 'object' AND s.name IN {OPTION_SECTIONS})
AND s.name != '' AND substr(s.name, 1, 1) != '_'
"""
# As `List<Id>` in C++, which has its name from the template.
_SPECIALISATION = "(f.family = 'c' AND instr(s.signature, s.name || '<') = 1)"
_FILES = "SELECT id, path, role, family, lines, skipped, digest FROM files"


class File(NamedTuple):
    id: int
    path: str
    role: Role
    family: str | None
    lines: int
    skipped: str | None
    digest: str


def files(graph: Graph, containing: Collection[str] = ("",)) -> list[File]:
    """The files, other than tests, whose path holds one of these texts in any ASCII case."""
    query = f"""{_FILES} WHERE role != 'test'
                AND EXISTS (SELECT 1 FROM json_each(?) WHERE files.path LIKE '%' || value || '%')"""
    return list(map(File._make, graph.database.execute(query, (as_list(containing),))))


def files_at(graph: Graph, paths: Iterable[str]) -> list[File]:
    rows = graph.database.execute(f"{_FILES} WHERE path {IN_LIST}", (as_list(paths),))
    return list(map(File._make, rows))


def sketches(graph: Graph, holding: Collection[bytes] | None = None) -> dict[str, bytes]:
    """Sketches by path: all, or those that hold one of these checksums."""
    query = "SELECT path, sketch FROM sketches JOIN files ON id = file"
    if holding is None:
        return dict(graph.database.execute(query))
    condition = " OR ".join(["0", *["instr(sketch, ?)"] * len(holding)])
    return dict(graph.database.execute(f"{query} WHERE {condition}", tuple(holding)))


def sketch_of(graph: Graph, file: File) -> bytes:
    row = graph.database.execute(
        "SELECT sketch FROM sketches WHERE file = ?", (file.id,)
    ).fetchone()
    return bytes(row[0]) if row else b""


def offered(graph: Graph, file: File) -> list[str]:
    """A file's top-level functions and types: the most imported first, then the largest types."""
    query = f"""SELECT name FROM symbols s WHERE id BETWEEN ? AND ? AND {_OFFERED} GROUP BY name
                ORDER BY max((SELECT count(*) FROM imports WHERE target = s.id)) DESC,
                         min(kind = 'function'), min(line), name"""
    return [name for (name,) in graph.database.execute(query, span(file.id << SLOT_BITS))]


def name_users(graph: Graph, file: File, *, tests: bool = True) -> dict[str, int]:
    """How many other files import or call each name that a file offers."""
    role = "" if tests else "AND (SELECT role FROM files WHERE id = file) != 'test'"
    query = f"""SELECT name, max((SELECT count(*) FROM (
                    SELECT file FROM imports WHERE target = s.id
                    UNION SELECT file FROM calls WHERE target = s.id AND target != 0
                ) WHERE file != ? {role}))
                FROM symbols s WHERE id BETWEEN ? AND ? AND {_OFFERED} GROUP BY name"""
    return dict(graph.database.execute(query, (file.id, *span(file.id << SLOT_BITS))))


def first_variable(graph: Graph, file: File) -> str:
    """The first that a Go file exports. Reads of it leave no edge."""
    query = """SELECT name FROM symbols WHERE id BETWEEN ? AND ? AND kind = 'variable'
               AND name = qualified AND name GLOB '[A-Z]*' ORDER BY line"""
    rows = graph.database.execute(query, span(file.id << SLOT_BITS)) if file.family == "go" else ()
    return next((str(name) for (name,) in rows), "")


def methods(graph: Graph, file: File) -> list[str]:
    query = f"""SELECT name FROM symbols WHERE id BETWEEN ? AND ? AND kind = 'method'
                AND flags & {Flag.LOCAL} = 0 AND substr(name, 1, 2) != '__'
                GROUP BY name ORDER BY substr(name, 1, 1) = '_', min(line), name"""
    return [name for (name,) in graph.database.execute(query, span(file.id << SLOT_BITS))]


def namesakes(graph: Graph, most: int, names: Iterable[str] | None) -> list[tuple[str, list[str]]]:
    """The names that from two to `most` source files of one language offer, with those files."""
    # A scan of the table is much faster than a walk through all of the index by name.
    source = "symbols NOT INDEXED" if names is None else f"symbols WHERE name {IN_LIST}"
    query = f"""SELECT s.name, json_group_array(DISTINCT f.path)
                FROM (SELECT * FROM {source}) s CROSS JOIN files f ON f.id = s.id >> {SLOT_BITS}
                WHERE {_OFFERED} AND f.role = 'source' AND NOT {_SPECIALISATION}
                GROUP BY s.name, f.family HAVING count(*) > 1 AND min(f.id) != max(f.id)"""
    rows = graph.database.execute(query, () if names is None else (as_list(names),))
    found = ((name, sorted(json.loads(paths))) for name, paths in rows)
    return [(name, paths) for name, paths in found if len(paths) <= most]


def count_definers(graph: Graph, prefix: str, most: int) -> int:
    """How many files, up to `most`, define a name that starts so."""
    query = f"""SELECT count(*) FROM (SELECT DISTINCT id >> {SLOT_BITS} FROM symbols
                                      WHERE name > :prefix AND name < :prefix || '~' LIMIT :most)"""
    return int(graph.database.execute(query, {"prefix": prefix, "most": most}).fetchone()[0])


def importers(graph: Graph, file: File) -> dict[str, Role]:
    return {
        path: role for path, role, _ in graph.imports_of(file.id << SLOT_BITS) if path != file.path
    }


def calling_files(graph: Graph, file: File) -> dict[str, Role]:
    """A call of a class runs its constructor, which may be in another file than the class."""
    query = """SELECT path, role FROM files WHERE id != ?1 AND id IN (
                   SELECT file FROM calls WHERE target != 0 AND target BETWEEN ?2 AND ?3
                   UNION SELECT c.file FROM symbols s
                   CROSS JOIN relations r ON r.source = s.id AND r.kind = 'member'
                   CROSS JOIN calls c ON c.target != 0 AND c.target = r.target
                   WHERE s.id BETWEEN ?2 AND ?3 AND s.kind = 'constructor')"""
    return dict(graph.database.execute(query, (file.id, *span(file.id << SLOT_BITS))))
