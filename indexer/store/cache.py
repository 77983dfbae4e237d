"""Where the cache lives, and opening its two databases.

`index.db` holds the graph that queries read. `facts.db` holds what extraction found. It is apart
so that link workers can read new facts while the graph's one transaction is still open.
"""

import os
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial

from indexer.errors import MapgenError

FOLDER = ".mapgen"
BUSY_SECONDS = 60
_MARKER = ".gitignore"
_WRITTEN = ("index.db", "facts.db", "lock")
_PACKAGE = os.path.dirname(os.path.dirname(__file__))
# The code whose change makes old caches wrong.
_WRITERS = ("extract", "languages", "link", "refresh", "scan", "store", "queries", "../queries")
_SHARED = ("facts.py", "kinds.py", "model.py")
_SHARE_WITH_READERS = "PRAGMA journal_mode = WAL"
_DAMAGE_CODES = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CONSTRAINT)
# These share their code with a fault in a query.
_DAMAGE_WORDS = ("no such", "already exists", "file format", "could not decode", "vtable")


class StaleCacheError(sqlite3.DatabaseError):
    """The cache is from another version of mapgen, or its parts do not belong together."""


def is_damage(error: sqlite3.DatabaseError) -> bool:
    """Whether a new cache can mend the error, unlike one of the disk or of permissions."""
    return (
        isinstance(error, StaleCacheError)
        or getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGE_CODES
        or any(words in str(error).lower() for words in _DAMAGE_WORDS)
    )


@contextmanager
def blaming_damage(database: sqlite3.Connection) -> Iterator[None]:
    """A torn page can read as odd rows. Checking all pages is slow, so it waits for a failure."""
    try:
        yield
    except (TypeError, ValueError, LookupError, AttributeError) as error:
        if database.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
            raise StaleCacheError("a page of it is damaged") from error
        raise


@cache
def code_version() -> int:
    """A checksum of the code that fills the cache, so that no one has to remember to bump it."""
    paths = [os.path.join(_PACKAGE, name) for name in _SHARED]
    in_wheel = os.path.isdir(os.path.join(_PACKAGE, "queries"))
    for top in _WRITERS[:-1] if in_wheel else _WRITERS:
        for folder, folders, names in os.walk(os.path.join(_PACKAGE, top)):
            folders[:] = sorted(name for name in folders if name != "__pycache__")
            paths += (os.path.join(folder, name) for name in sorted(names))
    checksum = 0
    for path in paths:
        with open(path, "rb") as file:
            checksum = zlib.crc32(file.read(), checksum)
    return checksum >> 1 or 1


def own_folder(root: str, *parts: str) -> str:
    """A path under `.mapgen/`, which a link in the repository may not lead elsewhere."""
    path = os.path.join(root, FOLDER, *parts)
    if os.path.realpath(path) != os.path.join(os.path.realpath(root), FOLDER, *parts):
        shown = "/".join((FOLDER, *parts))
        raise MapgenError(f"{shown} is reached through a link; replace the link or remove it")
    return path


class Cache:
    def __init__(self, root: str) -> None:
        self.folder = own_folder(root, "cache")
        if not _prepare(self.folder, own_folder(root, "cache", _MARKER)):
            self.folder = _spare_folder(root)
        self.index_path, self.facts_path, self.lock_path = (
            os.path.join(self.folder, name) for name in _WRITTEN
        )
        self._birth = self._marker_time()

    def was_deleted(self) -> bool:
        """If so, the lock went with it, and the paths may now be another process's."""
        return self._marker_time() != self._birth

    def _marker_time(self) -> int | None:
        with suppress(OSError):
            return os.stat(os.path.join(self.folder, _MARKER)).st_mtime_ns
        return None

    def discard(self) -> None:
        for path in (self.index_path, self.facts_path):
            for ending in ("", "-wal", "-shm", "-journal"):
                with suppress(FileNotFoundError):
                    os.remove(path + ending)


def _prepare(folder: str, marker: str) -> bool:
    """Make a cache's folder if need be. False if this user cannot write to all of it."""
    try:
        if not (os.path.exists(marker) and os.path.getsize(marker)):
            os.makedirs(folder, exist_ok=True)
            with open(marker, "w", encoding="utf-8") as file:
                file.write("*\n")
    except OSError:
        return False
    paths = (folder, *(os.path.join(folder, name) for name in _WRITTEN))
    return all(os.access(path, os.W_OK) or not os.path.exists(path) for path in paths)


def _spare_folder(root: str) -> str:
    """The cache of a read-only checkout: in the user's cache folder, or else for this run only."""
    from platformdirs import user_cache_dir

    name = f"{os.path.basename(root)}-{zlib.crc32(os.fsencode(root)):08x}"
    for place in (partial(user_cache_dir, "mapgen"), _temporary_folder):
        folder = os.path.join(place(), name)
        if _prepare(folder, os.path.join(folder, _MARKER)):
            return folder
    raise MapgenError(f"no cache can be written, here or in {folder}; check space and permissions")


@cache
def _temporary_folder() -> str:
    import atexit
    import shutil
    import tempfile

    folder = tempfile.mkdtemp(prefix="mapgen-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


def connect(path: str, patience: float = BUSY_SECONDS) -> sqlite3.Connection:
    if os.path.islink(path):
        raise StaleCacheError("it is a link")
    database = sqlite3.connect(
        path, timeout=patience, isolation_level=None, check_same_thread=False
    )
    # A cache may come from another machine: its views and triggers get no special functions.
    database.execute("PRAGMA trusted_schema = OFF")
    return database


def is_created(database: sqlite3.Connection) -> bool:
    (version,) = database.execute("PRAGMA user_version").fetchone()
    if version and version != code_version():
        raise StaleCacheError("it is from another version of mapgen")
    return bool(version)


def begin_writing(database: sqlite3.Connection, schema: str) -> bool:
    """Open the one write transaction, with the tables in place. True if they are new.

    A new database has nothing for readers yet. It is locked until it is closed and filled without
    the write-ahead log, which would write every page twice.
    """
    is_new = not is_created(database)
    database.execute("PRAGMA locking_mode = EXCLUSIVE" if is_new else _SHARE_WITH_READERS)
    database.execute("PRAGMA synchronous = NORMAL")
    database.execute("PRAGMA cache_size = -32000")
    database.execute("BEGIN IMMEDIATE")
    if is_new:
        run_script(database, f"{schema}; PRAGMA user_version = {code_version()}")
    return is_new


def commit(database: sqlite3.Connection) -> None:
    database.execute("COMMIT")
    database.execute(_SHARE_WITH_READERS)


def run_script(database: sqlite3.Connection, script: str) -> None:
    """Unlike `executescript`, this leaves the transaction open."""
    for statement in script.split(";"):
        database.execute(statement)
