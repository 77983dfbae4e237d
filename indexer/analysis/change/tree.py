"""The tree as it is now: its index, its text, and which files hold a name."""

from collections.abc import Callable, Collection, Iterator
from functools import cache, cached_property, partial
from posixpath import dirname

from indexer.analysis.change.edits import Edit, read_edits
from indexer.analysis.change.version import WORD, Version, whole_name
from indexer.analysis.diff import old_contents
from indexer.languages.registry import language_of
from indexer.scan.formats import is_strict_manifest, manifest_error_line
from indexer.scan.roles import RoleRules
from indexer.settings import Settings
from indexer.store.changes import broken_importers, indexed_files
from indexer.store.graph import Graph
from indexer.store.lookups import file_at
from indexer.store.relevance import may_have_name

# With more words than this, splitting a text once is faster than searching it for each.
_MAX_SEARCHES = 40


class Tree:
    def __init__(
        self,
        root: str,
        graph: Graph,
        settings: Settings,
        read: Callable[[str], str],
        warn: Callable[[str], None],
    ) -> None:
        self.root = root
        self.graph = graph
        self.settings = settings
        self.read = read
        self._warn = warn
        self.files = indexed_files(graph)
        self.of_family = cache(self._paths_of)
        self.importers = cache(self._find_importers)
        self._may_have = cache(partial(may_have_name, graph))
        self.changes = cache(partial(old_contents, root, warn=warn))

    def edits(self, since: str | None) -> list[Edit]:
        edits = read_edits(self.root, self.changes(since), self.settings, self.files, self.read)
        for path in (edit.path for edit in edits if edit.new and language_of(edit.path, "")):
            file = None if self.files[path].language else file_at(self.graph, path)
            if file and file.skipped and file.role in ("source", "test"):
                self._warn(f"the change to {path} is not followed: it is skipped ({file.skipped})")
        return edits

    def new_error_line(self, edit: Edit) -> int:
        """The first syntax error, unless the file had one before: that is a gap in the grammar."""
        if edit.new and is_strict_manifest(edit.path):
            was_broken = edit.old and manifest_error_line(edit.path, edit.old.text)
            return 0 if was_broken else manifest_error_line(edit.path, edit.new.text)
        had_one = edit.old and edit.old.language and edit.old.facts.error_line
        return self.files[edit.path].error_line if edit.new and not had_one else 0

    def rewritten(self, edits: list[Edit]) -> Iterator[tuple[Edit, Version, Version]]:
        """Each edit of code that is still there and parses whole, with its old and new version.

        Macros leave an error in many a sound file of C or C++, so there only a new one counts.
        """
        for edit in edits:
            old, new = edit.old, edit.new
            if old and old.language and new and new.language:
                file = self.files[new.path]
                if not (self.new_error_line(edit) if file.family == "c" else file.error_line):
                    yield edit, old, new

    def role_before(self, edit: Edit) -> str:
        """A deleted file goes by its path alone."""
        file = self.files.get(edit.path)
        return file.role if file else RoleRules().role(edit.path, "")

    def version(self, path: str) -> Version:
        return Version(path, self.read(path))

    def _paths_of(self, family: str | None) -> list[str]:
        return [path for path, file in self.files.items() if file.family == family]

    def in_folder(self, folder: str) -> list[str]:
        """Without those in its subfolders. The folder has no `/` at its end."""
        return self._by_folder.get(folder, [])

    def package(self, family: str | None, folder: str) -> list[str]:
        return [path for path in self.in_folder(folder) if self.files[path].family == family]

    @cached_property
    def _by_folder(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path in self.files:
            found.setdefault(dirname(path), []).append(path)
        return found

    def including(self, path: str) -> set[str]:
        """A file of C or C++, and those that include it, also through others."""
        found, waiting = {path}, [path]
        while waiting:
            fresh = self.importers(waiting.pop()) - found
            found |= fresh
            waiting += fresh
        return found

    def _find_importers(self, path: str) -> set[str]:
        row = self.graph.file_row(path)
        return {one for one, _, _ in self.graph.imports_of(row)} if row is not None else set()

    @cached_property
    def _broken_importers(self) -> dict[str, set[int]]:
        return broken_importers(self.graph)

    def failing_to_import(self, name: str) -> list[int]:
        """The own symbols of the files whose import of this name, or module, leads nowhere."""
        return sorted(self._broken_importers.get(name, ()))

    def without_sigils(self, path: str) -> str:
        """Kotlin's `"$a"`, Svelte's and Swift's `$a` and PHP's `::$a` are uses of the bare name."""
        text, file = self.read(path), self.files.get(path)
        language = file and file.language
        if language in ("kotlin", "svelte", "swift"):
            return text.replace("$", " ")
        return text.replace("::$", ":: ") if language == "php" else text

    def holding(self, names: set[str], paths: Collection[str]) -> Iterator[tuple[str, set[str]]]:
        """Each of the files that has some of the names, and which."""
        words = set(filter(WORD.fullmatch, names)) if len(names) > _MAX_SEARCHES else set()
        searches = {name: whole_name(_as_used(name)).search for name in names - words}
        for path in self._worth_reading(names, paths) if names and paths else ():
            text = self.without_sigils(path)
            found = {name for name, search in searches.items() if search(text)}
            if words:
                found |= words.intersection(WORD.findall(text))
            if found:
                yield path, found

    def _worth_reading(self, names: set[str], paths: Collection[str]) -> Iterator[str]:
        """The index has every word of the source code, but only the opening of other files."""
        candidates: set[int] = set()
        for files in map(self._may_have, names):
            if files is None:
                return iter(paths)
            candidates.update(files)
        return (
            path
            for path in paths
            if not (file := self.files.get(path))
            or file.id in candidates
            or not (file.language and file.role == "source")
        )


def _as_used(name: str) -> str:
    """The setter `size=` is called by `size = 1`."""
    return name[:-1] if name.endswith("=") and WORD.fullmatch(name[:-1]) else name
