"""index.db: its tables, and the one transaction that changes them."""

import sqlite3
from array import array
from collections.abc import Collection, Iterable, Iterator, Sequence
from hashlib import blake2b
from typing import NamedTuple

from indexer.extract.terms import FileTerms
from indexer.facts import bundle_key
from indexer.kinds import SLOT_BITS
from indexer.model import FileRow, Links, Outline, Probe
from indexer.store import terms
from indexer.store.cache import begin_writing, commit, run_script
from indexer.store.rows import insert_rows

# Every file that was read has a symbol of kind "file" in slot 0. The columns of calls, imports
# and relations are those of the records in model.py. A site may be a possible call of several
# names, such as a getter's and its property's.
_TABLES = """
CREATE TABLE meta (key TEXT PRIMARY KEY, value BLOB);
CREATE TABLE files (
    id INTEGER PRIMARY KEY AUTOINCREMENT, path TEXT UNIQUE, digest TEXT, role TEXT, language TEXT,
    family TEXT, skipped TEXT, lines INTEGER, error_line INTEGER, facts INTEGER
);
CREATE TABLE sketches (file INTEGER PRIMARY KEY, sketch BLOB);
CREATE TABLE symbols (
    id INTEGER PRIMARY KEY, parent INTEGER, name TEXT, qualified TEXT, kind TEXT, line INTEGER,
    start_line INTEGER, end_line INTEGER, signature TEXT, doc TEXT, flags INTEGER
);
CREATE TABLE calls (
    file INTEGER, site INTEGER, line INTEGER, caller INTEGER, name TEXT, kind TEXT, target INTEGER,
    confidence INTEGER, receiver INTEGER, PRIMARY KEY (file, site, target, name)
) WITHOUT ROWID;
CREATE TABLE imports (
    file INTEGER, line INTEGER, name TEXT, specifier TEXT, module INTEGER, target INTEGER,
    namespace TEXT, is_missing INTEGER
);
CREATE TABLE relations (file INTEGER, kind TEXT, source INTEGER, target INTEGER);
CREATE TABLE lookups (file INTEGER PRIMARY KEY, keys BLOB);
CREATE TABLE bundles (digest INTEGER PRIMARY KEY, keys BLOB);
CREATE TABLE link_faults (file INTEGER PRIMARY KEY, fault TEXT);
CREATE TABLE probes (
    language TEXT, importer TEXT, specifier TEXT, found TEXT, PRIMARY KEY (importer, specifier)
) WITHOUT ROWID
"""
# Made last in a first build, which is much faster than keeping them up to date.
_INDEXES = """
CREATE INDEX symbols_by_name ON symbols (name);
CREATE INDEX calls_by_target ON calls (target) WHERE target != 0;
CREATE INDEX possible_calls ON calls (name) WHERE target = 0;
CREATE INDEX imports_by_file ON imports (file);
CREATE INDEX imports_by_module ON imports (module);
CREATE INDEX imports_by_target ON imports (target);
CREATE INDEX relations_by_file ON relations (file);
CREATE INDEX relations_by_source ON relations (source);
CREATE INDEX relations_by_target ON relations (target)
"""


class StoredFile(NamedTuple):
    id: int
    digest: str
    role: str
    language: str | None
    facts: int | None


class IndexWriter:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self.is_new = begin_writing(database, f"{_TABLES}; {terms.SCHEMA}")

    def files(self) -> dict[str, StoredFile]:
        rows = self._database.execute("SELECT path, id, digest, role, language, facts FROM files")
        return {row[0]: StoredFile._make(row[1:]) for row in rows}

    def put_file(self, known_id: int | None, file: FileRow, facts: int | None) -> int:
        """Add or replace a file. It keeps its number, which other files' edges point to."""
        if known_id:
            self._clear(known_id)
        query = "INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
        return self._database.execute(query, (known_id, *file, facts)).lastrowid or 0

    def put_contents(
        self,
        file: int,
        outlines: Sequence[Outline],
        words: FileTerms | None,
        sketch: bytes,
    ) -> None:
        values = "?1 | ?, ?1 | ?, ?, ?, ?, ?, ?, ?, ?, ?, ?"
        insert_rows(self._database, "symbols", values, file << SLOT_BITS, outlines)
        if sketch:
            self._database.execute("INSERT INTO sketches VALUES (?, ?)", (file, sketch))
        if words:
            terms.add(self._database, file, words)

    def remove_file(self, file: int, path: str) -> None:
        self._clear(file)
        self._database.execute("DELETE FROM files WHERE id = ?", (file,))
        self._database.execute("DELETE FROM probes WHERE importer = ?", (path,))

    def _clear(self, file: int) -> None:
        span = file << SLOT_BITS, (file + 1 << SLOT_BITS) - 1
        terms.remove(self._database, file)
        self._database.execute("DELETE FROM symbols WHERE id BETWEEN ? AND ?", span)
        self._database.execute("DELETE FROM sketches WHERE file = ?", (file,))
        self._clear_links(file)

    def _clear_links(self, file: int) -> None:
        for table in ("calls", "imports", "relations", "lookups", "link_faults"):
            self._database.execute(f"DELETE FROM {table} WHERE file = ?", (file,))

    def put_links(self, links: Links) -> None:
        file, database = links.file, self._database
        if not self.is_new:
            self._clear_links(file)
        insert_rows(database, "calls", "?1, ?, ?, ?, ?, ?, ?, ?, ?", file, links.calls)
        insert_rows(database, "imports", "?1, ?, ?, ?, ?, ?, ?, ?", file, links.imports)
        insert_rows(database, "relations", "?1, ?, ?, ?", file, links.relations)
        database.execute("INSERT INTO lookups VALUES (?, ?)", (file, links.looked_up))
        bundles = ((_digest(bundle), bundle) for bundle in links.bundles)
        database.executemany("INSERT OR IGNORE INTO bundles VALUES (?, ?)", bundles)
        if links.fault:
            database.execute("INSERT INTO link_faults VALUES (?, ?)", (file, links.fault))
        self.put_probes(links.probes)

    def probes(self) -> Iterator[Probe]:
        return map(Probe._make, self._database.execute("SELECT * FROM probes"))

    def put_probes(self, probes: Iterable[Probe]) -> None:
        self._database.executemany("INSERT OR REPLACE INTO probes VALUES (?, ?, ?, ?)", probes)

    def invalidate(self, keys: Collection[int]) -> set[int]:
        """The files that have to be linked again, since they looked up one of these keys."""
        wanted = set(keys)
        while wanted and (bundles := self._drop_bundles(wanted)):
            wanted.update(map(bundle_key, bundles))
        rows = self._database.execute("SELECT file, keys FROM lookups") if wanted else ()
        return {file for file, blob in rows if not wanted.isdisjoint(array("I", blob))}

    def _drop_bundles(self, keys: set[int]) -> list[bytes]:
        """Those with any of the keys. Linking brings back the ones that are still in use."""
        rows = self._database.execute("SELECT keys FROM bundles")
        found = [bundle for (bundle,) in rows if not keys.isdisjoint(array("I", bundle))]
        digests = ((_digest(bundle),) for bundle in found)
        self._database.executemany("DELETE FROM bundles WHERE digest = ?", digests)
        return found

    def set_meta(self, key: str, value: bytes | str) -> None:
        self._database.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", (key, value))

    def commit(self) -> None:
        if self.is_new:
            run_script(self._database, _INDEXES)
        commit(self._database)


def _digest(bundle: bytes) -> int:
    return int.from_bytes(blake2b(bundle, digest_size=7).digest())
