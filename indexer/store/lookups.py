"""The queries behind `callees`, `show`, `search`, `status` and the diagrams."""

from collections.abc import Iterable, Iterator

from indexer.extract.hosts import host_of, host_token
from indexer.kinds import SLOT_BITS, Flag
from indexer.model import EXTRACTION_FAILED, OVERSIZED, PARSER_FAILURE, TOO_NESTED, FileRow
from indexer.store.graph import IN_LIST, Graph, StoredCall, StoredSymbol, as_list

_FILES = "SELECT path, digest, role, language, family, skipped, lines, error_line FROM files"


def all_files(graph: Graph) -> list[FileRow]:
    return list(map(FileRow._make, graph.database.execute(f"{_FILES} ORDER BY path")))


def file_at(graph: Graph, path: str) -> FileRow | None:
    row = graph.database.execute(f"{_FILES} WHERE path = ?", (path,)).fetchone()
    return FileRow._make(row) if row else None


def calls_between(graph: Graph, symbol: StoredSymbol) -> list[StoredCall]:
    """The calls in a symbol and in all that it encloses, resolved or not, in the text's order."""
    condition = """c.file = ? AND c.line BETWEEN ? AND ?
                   AND (? IN ('', s.qualified) OR instr(s.qualified, ?) = 1 OR c.line < ?)
                   ORDER BY c.line, c.site"""
    lines = symbol.start_line, symbol.end_line
    # Decorators stand before the name, and belong to the scope around the symbol.
    owner = symbol.qualified, f"{symbol.qualified}.", symbol.line
    return list(graph.select_calls(condition, symbol.row >> SLOT_BITS, *lines, *owner))


def possible_calls_into(graph: Graph, path: str) -> list[StoredCall]:
    """Those in other files that may mean one of its functions, as when each platform has one."""
    offered = (one for one in graph.in_file(path) if not one.flags & (Flag.PRIVATE | Flag.LOCAL))
    names = dict.fromkeys((one.name, one.family) for one in offered if one.kind == "function")
    return [call for name in names for call in graph.possible_calls(*name) if call.file != path]


def with_several_supertypes(graph: Graph, rows: Iterable[int]) -> list[int]:
    query = f"""SELECT source FROM relations WHERE kind = 'extends' AND source {IN_LIST}
                GROUP BY 1 HAVING count(*) > 1 ORDER BY 1"""
    return [row for (row,) in graph.database.execute(query, (as_list(rows),))]


def defined_names(graph: Graph, path: str) -> dict[int, list[str]]:
    """The names that a file defines, by line."""
    query = f"""SELECT s.line, s.name FROM files f JOIN symbols s
                ON s.id > f.id << {SLOT_BITS} AND s.id < f.id + 1 << {SLOT_BITS} WHERE f.path = ?"""
    names: dict[int, list[str]] = {}
    for line, name in graph.database.execute(query, (path,)):
        names.setdefault(line, []).append(name)
    return names


def unresolved_imports(graph: Graph) -> list[tuple[str, int, str, str, bool]]:
    """Path, line, name and specifier of each import that leads to nothing in the tree, and
    whether it should have: the others are of outside packages."""
    query = """SELECT f.path, i.line, i.name, i.specifier, i.is_missing
               FROM imports i JOIN files f ON f.id = i.file
               WHERE i.is_missing OR (i.module = 0 AND i.target = 0 AND i.namespace = '')
               ORDER BY f.path, i.line, i.name"""
    return graph.database.execute(query).fetchall()


def symbol_edges(graph: Graph) -> Iterator[tuple[int, int, str, int]]:
    """Source row, target row, kind and count of the calls, imports and supertypes."""
    query = f"""
        SELECT caller, target, 'calls', count(*) FROM calls WHERE target != 0 GROUP BY 1, 2
        UNION ALL
        SELECT source, target, 'extends', 1 FROM relations WHERE kind = 'extends' GROUP BY 1, 2
        UNION ALL
        SELECT file << {SLOT_BITS}, iif(target, target >> {SLOT_BITS}, module) << {SLOT_BITS},
               'imports', count(*)
        FROM imports WHERE target != 0 OR module != 0 GROUP BY 1, 2"""
    return graph.database.execute(query)


def hosts_with_word(graph: Graph, word: str) -> list[str]:
    """The templates, settings and scripts whose code may have a word."""
    query = "SELECT f.path FROM postings p JOIN files f ON f.id = p.doc WHERE p.term = ?"
    if not word.isascii():  # the index cuts a name where its script changes
        from indexer.extract.terms import words

        word = max(words(word), key=len, default=word)
    return [path for (path,) in graph.database.execute(query, (host_token(word),))]


def hosts_naming(graph: Graph, word: str, family: str | None) -> list[str]:
    """Of those, the ones that can mean a family's code by it."""
    paths = hosts_with_word(graph, word)
    return [path for path in paths if (host := host_of(path)) and host.can_name(family)]


def code_with_stem(graph: Graph, stem: str) -> set[str]:
    """The parsed source files whose path is this one and any extensions."""
    query = """SELECT path FROM files WHERE path > ?1 || '.' AND path < ?1 || '/'
               AND family NOTNULL AND role = 'source'"""
    return {path for (path,) in graph.database.execute(query, (stem,))}


def unparsed_code(graph: Graph) -> list[str]:
    """The source files that the parser gave up on."""
    return _skipped_as(graph, TOO_NESTED, EXTRACTION_FAILED, PARSER_FAILURE)


def link_faults(graph: Graph) -> dict[str, str]:
    """For each file whose calls could not be linked, the cause."""
    query = "SELECT f.path, l.fault FROM link_faults l JOIN files f ON f.id = l.file"
    return dict(graph.database.execute(query))


def minified_templates(graph: Graph) -> list[str]:
    return [
        one for one in _skipped_as(graph, "minified") if (host := host_of(one)) and host.is_view
    ]


def oversized_files(graph: Graph) -> list[str]:
    return _skipped_as(graph, OVERSIZED)


def binary_files(graph: Graph) -> list[str]:
    return _skipped_as(graph, "binary")


def _skipped_as(graph: Graph, *reasons: str) -> list[str]:
    rows = graph.database.execute("SELECT path, skipped FROM files WHERE skipped IS NOT NULL")
    return sorted(path for path, skipped in rows if skipped.startswith(reasons))
