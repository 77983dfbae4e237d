"""What ranking reads from the index: postings, the files that have them, and bulk edges."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from indexer.extract.terms import COUNT_MARK, END_OF_COUNTS, Field, count_terms, word_terms, words
from indexer.kinds import FUNCTION_KINDS, SLOT_BITS, Flag
from indexer.model import Role
from indexer.store.graph import IN_LIST, Graph, StoredSymbol, as_list


class Document(NamedTuple):
    """A file that has terms."""

    path: str
    role: Role
    language: str | None
    text_length: int
    names_length: int
    path_length: int


def documents(graph: Graph) -> dict[int, Document]:
    query = """SELECT f.id, f.path, f.role, f.language, t.text, t.names, t.path
               FROM term_lengths t JOIN files f ON f.id = t.file"""
    return {row[0]: Document._make(row[1:]) for row in graph.database.execute(query)}


def _tokens(field: str, term: str) -> tuple[str, str]:
    return field + term + COUNT_MARK, field + term + END_OF_COUNTS


def frequency(graph: Graph, field: str, term: str) -> int:
    """How many files have the term in the field."""
    query = "SELECT total(doc) FROM term_files WHERE term >= ? AND term <= ?"
    return int(graph.database.execute(query, _tokens(field, term)).fetchone()[0])


def postings(graph: Graph, field: str, term: str) -> dict[int, int]:
    """For each file that has the term in the field, how often it does."""
    query = """SELECT doc, CAST(substr(term, length(?1) + 1) AS INTEGER) FROM postings
               WHERE term >= ?1 AND term <= ?2"""
    return dict(graph.database.execute(query, _tokens(field, term)))


def paths_with_word(graph: Graph, word: str, family: str) -> list[str]:
    """The files of a family whose indexed text may hold a word."""
    query = f"SELECT path FROM files WHERE id {IN_LIST} AND family = ? ORDER BY path"
    return [path for (path,) in graph.database.execute(query, (_having(graph, word), family))]


def code_with_word(graph: Graph, word: str) -> list[str]:
    """The same of the source files in any language that is parsed."""
    query = f"SELECT path FROM files WHERE id {IN_LIST} AND family NOTNULL AND role = 'source'"
    return [path for (path,) in graph.database.execute(query, (_having(graph, word),))]


def broken_paths_with_word(graph: Graph, word: str) -> list[str]:
    """The same of the files with a syntax error."""
    query = f"SELECT path FROM files WHERE id {IN_LIST} AND error_line ORDER BY path"
    return [path for (path,) in graph.database.execute(query, (_having(graph, word),))]


def files_with_word(graph: Graph, word: str, field: str = Field.TEXT) -> set[int]:
    """The numbers of all such files. `word` may be several."""
    files = [set(postings(graph, field, term)) for term in count_terms(word)]
    return set.intersection(*files) if files else set()


def may_have_name(graph: Graph, name: str) -> Collection[int] | None:
    """The numbers of the files whose indexed text may spell a name; None if any may."""
    # A word's last term stands for the whole of it, and so is the rarest.
    terms = [term for word in words(name) for term in word_terms(word)[-1:]]
    return postings(graph, Field.TEXT, max(terms, key=len)).keys() if terms else None


def _having(graph: Graph, word: str) -> str:
    return as_list(files_with_word(graph, word))


def definitions_named(graph: Graph, names: Iterable[str]) -> list[StoredSymbol]:
    """The definitions with these names, outside function bodies. Of tests, only the test cases."""
    # Where annotations mark them, one is known by its suite's name, or as `Add_WhenFull_Throws`.
    is_case = f"""s.name GLOB '[Tt]est[A-Z_]?*' OR f.family IN ('jvm', 'csharp', 'c') AND (
        s.name GLOB '[A-Z][a-z]*_[A-Z][a-z]*'
        OR s.kind = 'method' AND substr(s.qualified, 1, instr(s.qualified, '.') - 1) {IN_LIST})"""
    condition = f"""s.name {IN_LIST} AND NOT s.flags & {Flag.LOCAL} AND (f.role != 'test'
                    OR s.kind IN ('function', 'method') AND ({is_case}))"""
    listed = as_list(names)
    return graph.select_symbols(condition, listed, listed)


def inner_functions_named(graph: Graph, names: Iterable[str]) -> list[StoredSymbol]:
    condition = f"s.name {IN_LIST} AND s.flags & {Flag.LOCAL} AND f.role = 'source'"
    found = graph.select_symbols(condition, as_list(names))
    return [one for one in found if one.kind in FUNCTION_KINDS]


def edges_from(graph: Graph, callers: Collection[int]) -> list[tuple[int, int]]:
    """Distinct (caller, target) pairs."""
    query = f"""SELECT DISTINCT caller, target FROM calls
                WHERE file {IN_LIST} AND +caller {IN_LIST} AND +target != 0"""
    files = as_list({row >> SLOT_BITS for row in callers})
    return graph.database.execute(query, (files, as_list(callers))).fetchall()


def tests_calling(graph: Graph, target: int) -> dict[int, int]:
    """For each test file that calls the symbol, how often it does."""
    query = """SELECT c.file, count(*) FROM calls c JOIN files f ON f.id = c.file
               WHERE c.target != 0 AND c.target = ? AND f.role = 'test' GROUP BY 1"""
    return dict(graph.database.execute(query, (target,)))
