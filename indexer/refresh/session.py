"""Hands out a view of the index that matches the tree, refreshing it first when it must."""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, nullcontext
from dataclasses import dataclass

from indexer.errors import MapgenError
from indexer.refresh.changes import Changes, Progress
from indexer.scan.snapshot import is_current
from indexer.store.cache import (
    BUSY_SECONDS,
    Cache,
    StaleCacheError,
    blaming_damage,
    connect,
    is_created,
    is_damage,
)
from indexer.store.graph import Graph

MAX_WARNINGS = 5
# A database that is busy for longer is in its first build, and the lock is the place to wait.
_GLANCE_SECONDS = 0.5
# How often a command starts again because the cache was deleted under it.
_MAX_DELETIONS = 2
Chore = Callable[[], object]


@dataclass
class Session:
    root: str
    jobs: int | None
    warn: Callable[[str], None]
    progress: Progress

    def open(
        self, meanwhile: Chore | None = None, *, with_data: bool = True
    ) -> tuple[Graph, Changes]:
        """The caller closes the graph's database. Until then, no other process changes its view.

        `meanwhile` may run during the commit of a first build, which leaves Python idle.
        Without `with_data`, an edit of a data file alone is no reason to refresh.
        """
        for _ in range(_MAX_DELETIONS):
            cache = Cache(self.root)
            try:
                return self._open(cache, meanwhile, with_data)
            except (sqlite3.Error, OSError, MapgenError):
                if not cache.was_deleted():
                    raise
        return self._open(Cache(self.root), meanwhile, with_data)

    def _open(
        self, cache: Cache, meanwhile: Chore | None, with_data: bool
    ) -> tuple[Graph, Changes]:
        if graph := self._open_if_current(cache, with_data):
            return graph, Changes()
        from filelock import FileLock

        with FileLock(cache.lock_path):
            _confirm(cache)
            changes = self._refresh_or_rebuild(cache, meanwhile)
            _confirm(cache)
            return Graph(_begin_reading(cache)), changes

    def discard(self, error: sqlite3.DatabaseError) -> None:
        """Drop a cache that failed while it was being read, if a new one can mend that."""
        from filelock import FileLock

        cache = Cache(self.root)
        with FileLock(cache.lock_path):
            self._discard(cache, error)

    def _discard(self, cache: Cache, error: sqlite3.DatabaseError) -> None:
        _confirm(cache)
        if not is_damage(error):
            message = (
                f"cannot use the cache in {cache.folder} ({error}); check space and permissions"
            )
            raise MapgenError(message) from error
        self.warn(f"rebuilding the cache: {error}")
        cache.discard()

    def _open_if_current(self, cache: Cache, with_data: bool) -> Graph | None:
        if not os.path.lexists(cache.index_path):
            return None  # to open it would leave an empty one, which looks truncated
        database = None
        try:
            database = _begin_reading(cache, _GLANCE_SECONDS)
            graph = Graph(database)
            if is_created(database) and is_current(
                self.root, graph.meta("snapshot") or b"", with_data=with_data
            ):
                return graph
        except sqlite3.DatabaseError:
            pass  # the refresh meets it again, with the lock held
        if database:
            database.close()
        return None

    def _refresh_or_rebuild(self, cache: Cache, meanwhile: Chore | None) -> Changes:
        try:
            # SQLite takes a file of less than two bytes for a new database.
            if os.path.isfile(cache.index_path) and os.path.getsize(cache.index_path) < 2:
                raise StaleCacheError("it is empty")
            return self._refresh(cache, meanwhile)
        except sqlite3.DatabaseError as error:
            self._discard(cache, error)
        return self._refresh(cache, meanwhile)

    def _refresh(self, cache: Cache, meanwhile: Chore | None) -> Changes:
        from indexer.languages.layout import root_package
        from indexer.refresh.update import Update
        from indexer.scan.survey import survey
        from indexer.settings import load_settings
        from indexer.store.writer import IndexWriter

        # Loaded under the lock, since the snapshot vouches for the settings file too.
        settings = load_settings(self.root)
        with closing(connect(cache.index_path)) as database, blaming_damage(database):
            writer, graph = IndexWriter(database), Graph(database)
            found = survey(self.root, settings, graph.meta("snapshot"))
            package = root_package(self.root, found.paths)
            reading = f"{settings.encoding} {settings.max_file_bytes} {package!a}"
            update = Update(self.root, cache, writer, settings, found)
            changes = update.run(self.jobs, self.progress, reread=graph.meta("reading") != reading)
            if changes.read or changes.removed or writer.is_new:
                writer.set_meta("generation", os.urandom(8).hex())
            writer.set_meta("snapshot", found.snapshot)
            writer.set_meta("reading", reading)
            writer.set_meta("used_git", "yes" if found.used_git else "")
            with _beside(meanwhile) if meanwhile and writer.is_new else nullcontext():
                writer.commit()
        for warning in changes.warnings[:MAX_WARNINGS]:
            self.warn(warning)
        if len(changes.warnings) > MAX_WARNINGS:
            self.warn(f"and {len(changes.warnings) - MAX_WARNINGS} more files like these")
        return changes


def _confirm(cache: Cache) -> None:
    if cache.was_deleted():
        raise MapgenError(f"{cache.folder} was deleted while it was in use; try again")


@contextmanager
def _beside(chore: Chore) -> Iterator[None]:
    from threading import Thread

    thread = Thread(target=chore)
    thread.start()
    try:
        yield
    finally:
        thread.join()


def _begin_reading(cache: Cache, patience: float = BUSY_SECONDS) -> sqlite3.Connection:
    database = connect(cache.index_path, patience)
    try:
        database.execute("BEGIN")
        database.execute("SELECT count(*) FROM sqlite_master")  # this fixes the view
    except sqlite3.DatabaseError:
        database.close()
        raise
    return database
