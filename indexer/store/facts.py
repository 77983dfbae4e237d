"""facts.db: the facts of each parsed file and prelude, and the tree-wide index of names.

Rows are only added while a refresh runs, and the graph says which of them are current. So the
facts can be committed first, and a refresh that dies leaves nothing but unused rows.
"""

import sqlite3
from array import array
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple, TypeVar

import msgspec

from indexer.extract.file import prelude
from indexer.facts import Body, Interface
from indexer.languages.base import Language
from indexer.link.units import FileEntry
from indexer.store.cache import StaleCacheError, begin_writing, commit, connect
from indexer.store.packing import compressed, expanded
from indexer.store.rows import insert_rows

_SCHEMA = """
CREATE TABLE facts (
    id INTEGER PRIMARY KEY AUTOINCREMENT, keys BLOB, interface BLOB, body BLOB
);
CREATE INDEX facts_by_id ON facts (id); -- lists the rows without paging through their blobs
CREATE TABLE preludes (name TEXT PRIMARY KEY, interface BLOB);
CREATE TABLE declared (key INTEGER, facts INTEGER, PRIMARY KEY (key, facts)) WITHOUT ROWID
"""
_T = TypeVar("_T")
_INTERFACE, _BODY = msgspec.msgpack.Decoder(Interface), msgspec.msgpack.Decoder(Body)


class PackedFacts(NamedTuple):
    keys: bytes
    interface: bytes
    body: bytes


def pack(keys: Collection[int], interface: Interface, body: Body) -> PackedFacts:
    return PackedFacts(array("I", keys).tobytes(), _packed(interface), _packed(body))


def _packed(facts: Interface | Body) -> bytes:
    return compressed(msgspec.msgpack.encode(facts))


def _unpack(decoder: "msgspec.msgpack.Decoder[_T]", row: tuple[bytes] | None) -> _T:
    if row is None:
        raise StaleCacheError("part of it is missing")
    try:
        return decoder.decode(expanded(row[0]))
    except msgspec.DecodeError as error:
        raise StaleCacheError("part of it is damaged") from error


class FactWriter:
    def __init__(self, path: str, current: Collection[int]) -> None:
        """Opens a transaction, and first drops the rows that the graph no longer points to."""
        self._database = database = connect(path)
        begin_writing(database, _SCHEMA)
        self._preludes = {name for (name,) in database.execute("SELECT name FROM preludes")}
        stored = {row for (row,) in database.execute("SELECT id FROM facts")}
        if not stored.issuperset(current):
            database.close()
            raise StaleCacheError("part of it is missing")
        for row in stored.difference(current):
            (keys,) = database.execute("SELECT keys FROM facts WHERE id = ?", (row,)).fetchone()
            database.executemany(
                "DELETE FROM declared WHERE key = ? AND facts = ?", _pairs(keys, row)
            )
            database.execute("DELETE FROM facts WHERE id = ?", (row,))

    def add(self, facts: PackedFacts) -> int:
        row = (
            self._database.execute("INSERT INTO facts VALUES (NULL, ?, ?, ?)", facts).lastrowid or 0
        )
        keys = [(key,) for key in array("I", facts.keys)]
        insert_rows(self._database, "declared (facts, key)", "?1, ?", row, keys)
        return row

    def keep_preludes(self, language: Language) -> None:
        """To extract one takes a compiled query, which can cost more than the rest of a refresh."""
        for name in (language.prelude, language.further_prelude):
            if name and name not in self._preludes:
                row = name, _packed(prelude(name))
                self._database.execute("INSERT INTO preludes VALUES (?, ?)", row)
                self._preludes.add(name)

    def interface(self, row: int) -> Interface:
        return _interface(self._database, row)

    def commit(self) -> None:
        commit(self._database)

    def close(self) -> None:
        self._database.close()


def _pairs(keys: bytes, row: int) -> Iterator[tuple[int, int]]:
    return ((key, row) for key in array("I", keys))


def _interface(database: sqlite3.Connection, row: int) -> Interface:
    found = database.execute("SELECT interface FROM facts WHERE id = ?", (row,)).fetchone()
    return _unpack(_INTERFACE, found)


class FactReader:
    """The linker's FactSource."""

    def __init__(self, path: str, files: Mapping[str, FileEntry], rows: Mapping[str, int]) -> None:
        self.files = files
        self._rows = rows
        self._paths = {row: path for path, row in rows.items()}
        self._database = connect(path)
        self._database.execute("BEGIN")  # or each of many small reads would take the locks anew

    def interface(self, path: str) -> Interface:
        return _interface(self._database, self._rows[path])

    def prelude(self, name: str) -> Interface:
        """An older state of the tree may need one that no file of the cache has needed."""
        query = "SELECT interface FROM preludes WHERE name = ?"
        row = self._database.execute(query, (name,)).fetchone()
        return _unpack(_INTERFACE, row) if row else prelude(name)

    def body(self, path: str) -> Body:
        query = "SELECT body FROM facts WHERE id = ?"
        return _unpack(_BODY, self._database.execute(query, (self._rows[path],)).fetchone())

    def declaring(self, declared_key: int) -> list[str]:
        rows = self._database.execute("SELECT facts FROM declared WHERE key = ?", (declared_key,))
        return [self._paths[row] for (row,) in rows if row in self._paths]

    def close(self) -> None:
        self._database.close()
