"""The full-text index behind task cards: its tables, and adding and removing a file.

FTS5 serves as the inverted index only. Each term is stored once a file, with its count in the
token, so that ranking reads one row for each file that has the term. The tokens are kept, packed,
because FTS5 must be told them again to remove a file.
"""

import sqlite3

from indexer.extract.terms import COUNT_MARK, FileTerms
from indexer.store.packing import compressed, expanded

SCHEMA = f"""
CREATE VIRTUAL TABLE terms USING fts5 (
    postings, content = '', detail = none, columnsize = 0,
    tokenize = "ascii tokenchars '{COUNT_MARK}'"
);
CREATE VIRTUAL TABLE postings USING fts5vocab (terms, instance);
CREATE VIRTUAL TABLE term_files USING fts5vocab (terms, row);
CREATE TABLE term_lengths (file INTEGER PRIMARY KEY, text INTEGER, names INTEGER, path INTEGER);
CREATE TABLE packed_terms (file INTEGER PRIMARY KEY, postings BLOB)
"""


def add(database: sqlite3.Connection, file: int, terms: FileTerms) -> None:
    postings, *lengths = terms
    packed = compressed(postings.encode())
    database.execute("INSERT INTO terms (rowid, postings) VALUES (?, ?)", (file, postings))
    database.execute("INSERT INTO term_lengths VALUES (?, ?, ?, ?)", (file, *lengths))
    database.execute("INSERT INTO packed_terms VALUES (?, ?)", (file, packed))


def remove(database: sqlite3.Connection, file: int) -> None:
    row = database.execute("SELECT postings FROM packed_terms WHERE file = ?", (file,)).fetchone()
    if row is None:
        return
    forget = "INSERT INTO terms (terms, rowid, postings) VALUES ('delete', ?, ?)"
    database.execute(forget, (file, expanded(row[0]).decode()))
    database.execute("DELETE FROM term_lengths WHERE file = ?", (file,))
    database.execute("DELETE FROM packed_terms WHERE file = ?", (file,))
