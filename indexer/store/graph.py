"""Reading index.db: symbols, calls and relations."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from indexer.kinds import SLOT_BITS, Flag
from indexer.model import CONFIDENCES, Confidence, Role, Symbol

_ROLE = f"iif(s.flags & {Flag.TEST} AND f.role = 'source', 'test', f.role)"
_SYMBOLS = f"""
SELECT s.id, s.parent, s.name, s.qualified, s.kind, s.line, s.start_line, s.end_line, s.signature,
       s.doc, s.flags, f.path, {_ROLE}, f.family
FROM symbols s JOIN files f ON f.id = s.id >> {SLOT_BITS}
"""
_CALLS = f"""
SELECT f.path, {_ROLE}, c.line, c.site, c.name, c.kind, c.caller, s.qualified, c.target,
       c.confidence, c.receiver
FROM calls c JOIN files f ON f.id = c.file JOIN symbols s ON s.id = c.caller
"""
# A list of any length as one parameter; pass it through `as_list`.
IN_LIST = "IN (SELECT value FROM json_each(?))"


def as_list(values: Iterable[int | str]) -> str:
    return json.dumps(list(values))


def symbol_id(path: str, qualified: str) -> str:
    return f"{path}::{qualified}" if qualified else path


def span(row: int) -> tuple[int, int]:
    """The first and last row number that a symbol in the same file can have."""
    first = row >> SLOT_BITS << SLOT_BITS
    return first, first + (1 << SLOT_BITS) - 1


class StoredSymbol(NamedTuple):
    row: int
    parent: int
    name: str
    qualified: str
    kind: str
    line: int
    start_line: int
    end_line: int
    signature: str
    doc: str
    flags: int
    file: str
    role: Role
    family: str | None

    @property
    def id(self) -> str:
        return symbol_id(self.file, self.qualified)

    @property
    def is_prototype(self) -> bool:
        return self.family == "c" and bool(self.flags & Flag.DECLARATION)

    @property
    def is_component(self) -> bool:
        """Whether it stands for a whole file of Vue or Svelte."""
        is_offered = self.kind == "class" and bool(self.flags & Flag.EXPORT_ONLY)
        return is_offered and self.file.lower().endswith((".vue", ".svelte"))

    def public(self) -> Symbol:
        place = self.file, self.line, self.end_line
        return Symbol(self.id, self.name, self.kind, *place, self.signature, self.doc, self.role)


class StoredCall(NamedTuple):
    file: str
    role: Role
    line: int
    site: int
    name: str
    kind: str
    caller: int
    caller_name: str
    target: int
    rank: int
    receiver: int

    @property
    def confidence(self) -> Confidence:
        return CONFIDENCES[self.rank]


class Graph:
    """One consistent view of the index. Other modules of this package query `database` too."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self.database = database
        self._named: dict[str, list[StoredSymbol]] = {}

    def meta(self, key: str) -> Any:
        row = self.database.execute("SELECT value FROM meta WHERE key = ?", (key,)).fetchone()
        return row[0] if row else None

    def select_symbols(self, condition: str, *values: object) -> list[StoredSymbol]:
        rows = self.database.execute(f"{_SYMBOLS} WHERE {condition}", values)
        return list(map(StoredSymbol._make, rows))

    def symbols(self, rows: Iterable[int]) -> list[StoredSymbol]:
        return self.select_symbols(f"s.id {IN_LIST}", as_list(rows))

    def named(self, name: str) -> list[StoredSymbol]:
        if name not in self._named:
            self._named[name] = self.select_symbols("s.name = ?", name)
        return self._named[name][:]

    def qualified_as(self, tail: str) -> list[StoredSymbol]:
        """Those whose id ends with these names, to the letter. This reads every symbol."""
        return self.select_symbols("substr('.' || s.qualified, -length(?1)) = ?1", f".{tail}")

    def file_row(self, path: str) -> int | None:
        """The row of a file's own symbol."""
        row = self.database.execute("SELECT id FROM files WHERE path = ?", (path,)).fetchone()
        return row[0] << SLOT_BITS if row else None

    def in_file(self, path: str) -> list[StoredSymbol]:
        """A file's symbols in the order of its text, its own first."""
        row = self.file_row(path)
        order = "s.id BETWEEN ? AND ? ORDER BY s.kind != 'file', s.line, s.qualified"
        return self.select_symbols(order, *span(row)) if row else []

    def paths(self, containing: str = "") -> list[str]:
        query = "SELECT path FROM files WHERE instr(path, ?) ORDER BY path"
        return [path for (path,) in self.database.execute(query, (containing,))]

    def names(self, shortest: int, longest: int) -> list[str]:
        query = "SELECT DISTINCT name FROM symbols WHERE length(name) BETWEEN ? AND ?"
        return [name for (name,) in self.database.execute(query, (shortest, longest))]

    def select_calls(self, condition: str, *values: object) -> Iterator[StoredCall]:
        return map(StoredCall._make, self.database.execute(f"{_CALLS} WHERE {condition}", values))

    def calls_to(self, rows: Iterable[int]) -> list[StoredCall]:
        return list(self.select_calls(f"c.target != 0 AND c.target {IN_LIST}", as_list(rows)))

    def possible_calls(self, name: str, family: str | None) -> list[StoredCall]:
        return list(self.select_calls("c.target = 0 AND c.name = ? AND f.family = ?", name, family))

    def calls_in(self, path: str) -> list[StoredCall]:
        """A file's resolved calls, in the order of its text."""
        return list(self.select_calls("f.path = ? AND c.target != 0 ORDER BY c.site", path))

    def count_calls_to(self, rows: Iterable[int]) -> dict[int, int]:
        query = f"""SELECT target, count(*) FROM calls WHERE target != 0 AND target {IN_LIST}
                    GROUP BY 1"""
        return dict(self.database.execute(query, (as_list(rows),)))

    def imports_of(self, file_row: int) -> list[tuple[str, Role, int]]:
        """The path, role and line of each import of a file, or of a name that it defines."""
        query = """SELECT DISTINCT f.path, f.role, i.line
                   FROM imports i JOIN files f ON f.id = i.file
                   WHERE i.module = ? OR i.target BETWEEN ? AND ?"""
        return self.database.execute(query, (file_row >> SLOT_BITS, *span(file_row))).fetchall()

    def imported_as(self, path: str, name: str) -> list[StoredSymbol]:
        """What a file imports under a name, which is how a package offers it again."""
        return self.select_symbols(
            """s.id IN (SELECT target FROM imports
                        WHERE name = ? AND file = (SELECT id FROM files WHERE path = ?))""",
            name,
            path,
        )

    def related(self, kind: str, rows: Iterable[int], *, backwards: bool = False) -> list[int]:
        """The other ends of the relations of one kind; see model.RelationRow."""
        start, end = ("target", "source") if backwards else ("source", "target")
        query = f"SELECT {end} FROM relations WHERE kind = ? AND {start} {IN_LIST} ORDER BY rowid"
        return [row for (row,) in self.database.execute(query, (kind, as_list(rows)))]

    def namespaces(self, row: int) -> list[str]:
        """Those that the file of this symbol puts something in."""
        query = "SELECT DISTINCT substr(kind, 4) FROM relations WHERE file = ? AND kind GLOB 'in *'"
        return [name for (name,) in self.database.execute(query, (row >> SLOT_BITS,))]

    def children(self, parent: int) -> list[StoredSymbol]:
        condition = "s.id BETWEEN ? AND ? AND s.parent = ? AND s.id != s.parent ORDER BY s.line"
        return self.select_symbols(condition, *span(parent), parent)

    def file_counts(self) -> list[tuple[str | None, Role, str | None, int, int, int]]:
        """By language, role and reason for skipping: files, lines, and files with syntax errors."""
        query = """SELECT language, role, skipped, count(*), sum(lines), sum(error_line > 0)
                   FROM files GROUP BY 1, 2, 3"""
        return self.database.execute(query).fetchall()

    def totals(self) -> tuple[int, int]:
        """How many symbols and resolved calls there are."""
        query = """SELECT (SELECT count(*) FROM symbols WHERE name != ''),
                          (SELECT count(*) FROM calls WHERE target != 0)"""
        symbols, calls = self.database.execute(query).fetchone()
        return symbols, calls
