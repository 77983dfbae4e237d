"""Inserting many rows that share one value, such as the file that they belong to."""

import sqlite3
from collections.abc import Sequence
from functools import cache
from itertools import chain

# Each length of batch is a statement, and all of them must fit sqlite3's cache of 128.
_BATCH = 16


def insert_rows(
    database: sqlite3.Connection,
    table: str,
    values: str,
    shared: int,
    rows: Sequence[Sequence[object]],
) -> None:
    """`values` is the SQL of one row. It starts with `?1`, which is `shared`; the rest are `?`."""
    for start in range(0, len(rows), _BATCH):
        batch = rows[start : start + _BATCH]
        database.execute(_statement(table, values, len(batch)), (shared, *chain(*batch)))


@cache
def _statement(table: str, values: str, rows: int) -> str:
    # A row that is given twice must not end a build. IGNORE also spares each statement a journal.
    return f"INSERT OR IGNORE INTO {table} VALUES " + ", ".join([f"({values})"] * rows)
