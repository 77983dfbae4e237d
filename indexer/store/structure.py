"""Reading index.db for the shape of the tree: its files, and what other files use of each.

Uses are counted by file, never by site, so a second call to the same thing changes nothing.
"""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from indexer.kinds import SLOT_BITS, Flag
from indexer.model import Role
from indexer.scan.paths import folder_of
from indexer.store.graph import IN_LIST, Graph, as_list

_UNDER = "substr(f.path, 1, length(:folder)) = :folder"
# Go imports no types by name, and no code makes an interface: only the calls on it show its use.
_GO_RECEIVERS = """
SELECT DISTINCT receiver AS type, file FROM files CROSS JOIN calls ON file = files.id
WHERE family = 'go' AND confidence = 0 AND kind = 'call'
"""
# The rows from the folder's first file to its last. A first build numbers them by their paths.
_SPAN = f"""
SELECT min(id) << {SLOT_BITS}, (max(id) + 1 << {SLOT_BITS}) - 1 FROM files f WHERE {_UNDER}
"""
_IN_SPAN = f"target BETWEEN :first AND :last AND target >> {SLOT_BITS} != file"
# Which other files use each symbol of that span. The pairs come from the index alone, which is
# much faster than the table; the LIMIT keeps that step apart.
# A guess among several namesakes says nothing of how central each one is.
_EDGES = f"""
SELECT target, file FROM (
    SELECT DISTINCT target, file FROM calls INDEXED BY calls_by_target
    WHERE target != 0 AND {_IN_SPAN} LIMIT -1
) pair WHERE EXISTS (
    SELECT 1 FROM calls c INDEXED BY calls_by_target
    WHERE target != 0 AND target = pair.target AND file = pair.file
      AND (confidence = 0 OR NOT EXISTS (
        SELECT 1 FROM calls WHERE file = c.file AND site = c.site AND target NOT IN (0, c.target))))
UNION SELECT target, file FROM imports WHERE {_IN_SPAN}
UNION SELECT target, file FROM relations WHERE kind = 'extends' AND {_IN_SPAN}
UNION SELECT type, file FROM ({_GO_RECEIVERS}) WHERE type >> {SLOT_BITS} NOT IN (0, -1, file)
"""
# C's fields are no symbols, so its lines stand for them.
_FIELDS = "iif(f.language = 'c', s.end_line - s.line - 1, coalesce(fields, 0))"
# Nothing calls a C struct, so a large one counts as used by those that include its header. The
# header's next largest gets half of them, and so on.
_IS_MAIN_STRUCT = f"""f.family = 'c' AND s.kind = 'struct'
                      AND {_FIELDS} >= iif(f.language = 'c', 16, 8)"""
_INCLUDERS = f"""(SELECT count(DISTINCT file) FROM imports CROSS JOIN files ON files.id = file
                  WHERE module = f.id AND target != 0 AND files.role = '{{}}')
    >> (SELECT count(*) FROM symbols o
        WHERE o.id > f.id << {SLOT_BITS} AND o.id < (f.id + 1) << {SLOT_BITS}
          AND o.kind = 'struct' AND o.end_line - o.line > s.end_line - s.line)"""


class TreeFile(NamedTuple):
    id: int
    path: str
    role: Role
    language: str | None
    skipped: str | None
    doc: str


class UsedSymbol(NamedTuple):
    row: int
    owner: int  # the type that it is a member of, or 0
    name: str
    kind: str
    line: int
    users: int  # other source files
    tests: int
    subtypes: int
    fields: int  # of a struct


def tree_files(graph: Graph) -> list[TreeFile]:
    query = f"""SELECT f.id, path, role, language, skipped, coalesce(doc, '')
                FROM files f LEFT JOIN symbols s ON s.id = f.id << {SLOT_BITS} ORDER BY path"""
    return list(map(TreeFile._make, graph.database.execute(query)))


def used_symbols(graph: Graph, folder: str, role: Role) -> list[UsedSymbol]:
    """What the files of one role under a folder offer: all that is public or used elsewhere."""
    query = f"""
    WITH uses AS (
        SELECT target, sum(role = 'source') AS users, sum(role = 'test') AS tests
        FROM ({_EDGES}) CROSS JOIN files ON id = file GROUP BY target
    ), fields AS (
        SELECT parent, count(*) AS fields FROM symbols
        WHERE kind = 'field' AND id BETWEEN :first AND :last GROUP BY parent
    )
    SELECT s.id,
           CASE WHEN p.kind IN ('file', 'namespace', 'module') AND s.kind != 'method'
                     AND (p.kind != 'file' OR instr(s.qualified, '.' || s.name) = 0) THEN 0
                -- In Ruby a module is also the namespace of the types inside it.
                WHEN f.family = 'ruby' AND p.kind = 'trait' AND s.kind IN ('class', 'trait') THEN 0
                -- So is a class, for the one that the file is named after.
                WHEN f.family = 'ruby' AND p.kind = 'class' AND s.kind IN ('class', 'trait')
                     AND replace(f.path, '_', '') LIKE '%/' || s.name || '.rb' THEN 0
                ELSE coalesce((SELECT target FROM relations INDEXED BY relations_by_source
                               WHERE source = s.id AND kind = 'member'), s.parent) END,
           s.name, s.kind, s.line,
           iif({_IS_MAIN_STRUCT}, {_INCLUDERS.format("source")}, coalesce(users, 0)),
           iif({_IS_MAIN_STRUCT}, {_INCLUDERS.format("test")}, coalesce(tests, 0)),
           (SELECT count(*) FROM relations r CROSS JOIN files ON files.id = r.file
            WHERE r.target = s.id AND r.kind = 'extends' AND files.role = 'source'),
           iif(s.kind = 'struct', max({_FIELDS}, 0), 0)
    FROM files f
    CROSS JOIN symbols s ON s.id > f.id << {SLOT_BITS} AND s.id < (f.id + 1) << {SLOT_BITS}
    CROSS JOIN symbols p ON p.id = s.parent
    LEFT JOIN uses ON uses.target = s.id LEFT JOIN fields ON fields.parent = s.id
    WHERE f.role = :role AND {_UNDER} AND s.name != ''
      AND s.flags & {Flag.LOCAL | Flag.SHADOWED | Flag.TEST} = 0
      AND s.kind NOT IN ('field', 'constructor', 'extension', 'namespace', 'import')
      AND NOT (f.family = 'c' AND s.kind = 'function' AND s.flags & {Flag.DECLARATION})
      AND (users > 0 OR s.flags & {Flag.PRIVATE} = 0 AND s.kind NOT IN ('variable', 'macro'))
    """
    first, last = graph.database.execute(_SPAN, {"folder": folder}).fetchone()
    values = {"folder": folder, "role": role, "first": first, "last": last}
    return list(map(UsedSymbol._make, graph.database.execute(query, values)))


def folder_links(
    graph: Graph, folder: str, counts: Callable[[str], bool]
) -> list[tuple[str, str, int]]:
    """For two folders: how many source files of the first use source in the second.

    The first lies under `folder`. `counts` tells by its path whether a file takes part.
    """
    sources = graph.database.execute("SELECT id, path FROM files WHERE role = 'source'")
    folders = {file: folder_of(path) for file, path in sources if counts(path)}
    users = as_list(file for file, own in folders.items() if own.startswith(folder))
    query = f"""
    SELECT file, target >> {SLOT_BITS} FROM calls
    WHERE file {IN_LIST} AND target != 0 AND confidence = 0
    UNION SELECT file, iif(target, target >> {SLOT_BITS}, module) FROM imports WHERE file {IN_LIST}
    """
    pairs = graph.database.execute(query, (users, users))
    uses = {(file, folders[used]) for file, used in pairs if used in folders}
    links = Counter((folders[file], used) for file, used in uses if folders[file] != used)
    return sorted((*link, files) for link, files in links.items())


def file_facts(graph: Graph, path: str) -> tuple[Role, str | None, int, str | None]:
    """A file's role, language, lines and reason for being skipped."""
    query = "SELECT role, language, lines, skipped FROM files WHERE path = ?"
    role, language, lines, skipped = graph.database.execute(query, (path,)).fetchone()
    return role, language, lines, skipped
