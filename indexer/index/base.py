"""What every part of the API stands on: the root, the settings and a fresh view of the graph."""

import os
import re
import sqlite3
from collections.abc import Callable, Iterable
from contextlib import closing
from functools import cache
from typing import TYPE_CHECKING, TypeVar

from indexer.errors import MapgenError
from indexer.refresh.changes import Changes
from indexer.refresh.session import Chore, Session
from indexer.scan.root import find_root, is_accidental
from indexer.store.cache import blaming_damage
from indexer.store.graph import Graph, StoredSymbol

if TYPE_CHECKING:
    from indexer.settings import Settings

_T = TypeVar("_T")


class IndexBase:
    def __init__(
        self,
        path: str | os.PathLike[str] = ".",
        *,
        jobs: int | None = None,
        on_warning: Callable[[str], None] | None = None,
        on_progress: Callable[[str, int, int], None] | None = None,
    ) -> None:
        """The repository at or above `path`. Nothing is read until the first question."""
        if jobs and jobs < 0:
            raise MapgenError(f"jobs is {jobs}; give 1 or more")
        self.root = find_root(os.fspath(path))
        self._start = os.path.abspath(path)
        self._warn = on_warning or _ignore
        self._session = Session(self.root, jobs, self._warn, on_progress or _ignore)
        self._changes = Changes()
        if is_accidental(self.root):
            name = os.path.basename(self.root)
            self._warn(
                f"only {name}/ is indexed, since it has a .mapgen/ of its own; "
                "delete that to use the index above it, or run `mapgen build` here to keep it"
            )

    def _open(self, meanwhile: Chore | None = None, *, with_data: bool = True) -> Graph:
        graph, self._changes = self._session.open(meanwhile, with_data=with_data)
        return graph

    def _ask(
        self,
        question: Callable[[Graph], _T],
        meanwhile: Chore | None = None,
        *,
        with_data: bool = True,
    ) -> _T:
        """Answer from an index that matches the tree; a damaged one is rebuilt and asked again."""
        graph = self._open(meanwhile, with_data=with_data)
        try:
            with closing(graph.database), blaming_damage(graph.database):
                return question(graph)
        except sqlite3.DatabaseError as error:
            self._session.discard(error)
        except IndexError:
            pass  # a file may have been saved shorter since it was indexed
        graph = self._open()
        with closing(graph.database):
            return question(graph)

    def _warn_if_sparse(self, consequence: str) -> None:
        from indexer.render.text import some
        from indexer.scan.sparse import empty_submodules, sparse_places

        if places := sparse_places(self.root):
            self._warn(f"the sparse checkout leaves out {some(places)}, so {consequence}")
        if places := empty_submodules(self.root):
            self._warn(f"the submodule {some(places)} is not checked out, so {consequence}")

    def _warn_if_excluding(self, consequence: str) -> None:
        """The files are not searched: most are left out because there are so many."""
        from indexer.languages.registry import language_of
        from indexer.render.text import some
        from indexer.scan.patterns import spelled_out
        from indexer.settings import SETTINGS_FILE

        def may_cover_code(pattern: str) -> bool:
            kinds = [one for one in spelled_out(pattern) if "{" not in one]
            is_text = all(re.search(r"\*\.\w+$", one) and not language_of(one, "") for one in kinds)
            return not (pattern.startswith("!") or (kinds and is_text))

        settings = self._settings()
        left_out = list(filter(may_cover_code, settings.exclude))
        left_out += ["all that `include` does not name"] if settings.include else []
        if left_out:
            self._warn(f"{SETTINGS_FILE} leaves out {some(left_out)}, so {consequence}")

    def _warn_of_skipped(self, graph: Graph, uncalled: list[StoredSymbol]) -> None:
        from indexer.render.text import some
        from indexer.store.lookups import binary_files, oversized_files

        endings = tuple({os.path.splitext(one.file)[1].lower() for one in uncalled} - {""})
        skipped = {"over max_file_bytes": oversized_files, "not text in one encoding": binary_files}
        for reason, files in skipped.items():
            if unread := [path for path in files(graph) if path.lower().endswith(endings)]:
                self._warn(f"a caller may be in {some(unread)}: {reason}, so not read")

    def _warn_of_unlinked(self, graph: Graph, uncalled: list[StoredSymbol]) -> None:
        from indexer.analysis.unlinked import unlinked_uses
        from indexer.render.text import some

        read = self._reader()
        for symbol in uncalled:
            if places := unlinked_uses(self.root, graph, read, symbol):
                lines = some([f"{path}:{line}" for path, line in places])
                self._warn(f"a use of {symbol.name} was taken for a library's: {lines}")

    def _settings(self) -> "Settings":
        from indexer.settings import load_settings

        return load_settings(self.root)

    def _reader(self) -> Callable[[str], str]:
        """A function from a path to its text (empty if it has none), for one question."""
        from indexer.scan.content import read_text

        settings = self._settings()
        return cache(lambda path: read_text(self.root, path, settings) or "")

    def _places(self, path: str) -> list[str]:
        """Where on disk a path may mean. It may be given from the root or the starting folder."""
        from indexer.scan.paths import disk_path

        # Answers print paths from the root; only a leading `.` or `..` says otherwise.
        is_from_here = path.replace(os.sep, "/").partition("/")[0] in (".", "..")
        bases = (self._start, self.root) if is_from_here else (self.root, self._start)
        # They also escape the bytes of a name that are not UTF-8.
        joins = (os.path.join, disk_path) if path.isprintable() else (os.path.join,)
        return [join(base, path) for join in joins for base in bases]

    def _relative(self, path: str) -> str:
        """A path as the index spells it."""
        from indexer.scan.paths import index_path

        candidates = self._places(os.fspath(path))
        found = next(filter(os.path.lexists, candidates), candidates[0])
        if not f"{os.path.normpath(found)}{os.sep}".startswith(os.path.join(self.root, "")):
            found = os.path.realpath(found)  # the checkout may be reached through a link
        relative = index_path(os.path.relpath(found, self.root).replace(os.sep, "/"))
        return "" if relative == "." else relative


def several(values: str | Iterable[str]) -> list[str]:
    """A text stands for a list of one, not for its letters. Path objects become text."""
    if isinstance(values, (str, os.PathLike)):
        values = [values] if values else []
    return list(map(os.fspath, values))


def check_counts(**counts: int | None) -> None:
    for name, count in counts.items():
        if count and count < 0:
            raise MapgenError(f"{name} is {count}; give 0 or more")


def _ignore(*_: object) -> None:
    pass
