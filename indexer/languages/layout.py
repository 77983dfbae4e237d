"""The tree as import resolution sees it: which files exist, and what the manifests say."""

import os
import posixpath
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Set
from functools import cached_property, lru_cache
from itertools import filterfalse

from indexer.languages.registry import usual_spelling
from indexer.scan.manifests import can_redirect_imports, projects_in

# The specifier by which a module finds the file that declares its types, if its language has such.
DECLARATIONS = "declarations:"


class Layout:
    def __init__(
        self, paths: Collection[str], read: Callable[[str], str | None], package: str = ""
    ) -> None:
        self.package = package  # the name under which the root itself is imported
        # Finders know a source file by its usual spelling too, so that `cart.PY` is `cart.py`.
        usual = {usual_spelling(path): path for path in sorted(filterfalse(str.islower, paths))}
        self._real = {one: path for one, path in usual.items() if one not in paths}
        self.paths = {*paths, *self._real} if self._real else paths
        self._read = read

    def real(self, path: str) -> str:
        return self._real.get(path, path)

    def read(self, path: str) -> str:
        """A manifest's text. Other files read as empty, since a change to them relinks nothing."""
        is_watched = path in self.paths and can_redirect_imports(path)
        return (self._read(self.real(path)) or "") if is_watched else ""

    @cached_property
    def folders(self) -> set[str]:
        folders = {path.rpartition("/")[0] for path in self.paths}
        return folders.union(*map(ancestors, folders))

    @cached_property
    def projects(self) -> dict[tuple[str, str], list[str]]:
        return projects_in(self.paths)

    def named(self, name: str) -> list[str]:
        """The files with this base name, in order."""
        return self._by_name.get(name, [])

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        by_name = defaultdict(list)
        for path in sorted(self.paths):
            by_name[path.rpartition("/")[2]].append(path)
        return by_name


def root_package(root: str, paths: Collection[str]) -> str:
    """A root that is a Python package has its folder's name."""
    return os.path.basename(root) if "__init__.py" in paths else ""


class ModuleFinder:
    """Import specifier to path. This default suits languages that import by namespace alone."""

    # A specifier whose answer changes whenever that of `for_platforms` may, and is None for none.
    census = ""
    # A specifier that is found for a file whose module sees only the modules that it imports.
    boundary = ""
    # A specifier whose answer lists the namespaces that a manifest imports into the file.
    preamble = ""
    # The specifier of the module whose imports may serve the whole project.
    top = ""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout

    def locate(self, importer: str, specifier: str) -> str | None:
        """`find`, from and to paths as the tree spells them."""
        found = self.find(usual_spelling(importer), specifier)
        return found and self.layout.real(found)

    def find(self, importer: str, specifier: str) -> str | None:
        """A file, a folder (ending in `/`), or None for a module outside the tree."""
        return None

    def goes_by_name(self, paths: Set[str]) -> bool:
        """Whether these files, which came or went and are no manifests, can change the answer
        only where the specifier or the importer's path has one of their names, up to its dot."""
        return False

    def child(self, path: str, name: str) -> str | None:
        """The specifier by which the module at `path` finds its submodule, if it can have any."""
        return None

    def variants(self, found: str) -> Mapping[str, str]:
        """Where `find` named a file for each platform: each platform's folder, and its file."""
        return {}

    def for_platforms(self, importer: str, specifier: str) -> list[str]:
        """The specifiers that a bundler tries before this one, each for its own platform."""
        return []

    def root(self, name: str) -> str | None:
        """The specifier of a module that code may name with no import, if there are any."""
        return None

    def adopter(self, importer: str, specifier: str) -> str | None:
        """The specifier of a file that is meant instead, if it declares the importer's module."""
        return None

    def doubt(self, specifier: str) -> str | None:
        """A specifier that `find` answers if the given one, not found, may yet be of the tree."""
        return None

    def guess(self, specifier: str) -> str | None:
        """A specifier that finds the file that the given one, not found, likely means."""
        return None

    def is_local(self, specifier: str) -> bool:
        """Whether the specifier can only mean a file of this tree."""
        return specifier.startswith(".")

    def own_places(self, importer: str, specifier: str) -> list[str]:
        """Where the module would be, if a manifest gives the start of its name to this tree."""
        return []

    def is_dependency(self, specifier: str) -> bool:
        """Whether it is a library's, even if its name starts like that of a module of the tree."""
        return False


def ancestors(path: str) -> Iterator[str]:
    """The folders around a path, from the nearest to the root, which is the empty string."""
    while path:
        path = path.rpartition("/")[0]
        yield path


def join(folder: str, *parts: str) -> str:
    joined = posixpath.normpath(posixpath.join(folder, *parts))
    return "" if joined == "." else joined


def closeness(one: str, other: str) -> int:
    """How many leading folders two paths share."""
    return _shared_folders(one[: one.rfind("/") + 1], other[: other.rfind("/") + 1])


@lru_cache(maxsize=4096)  # a name may have thousands of definitions in a few folders
def _shared_folders(one: str, other: str) -> int:
    return posixpath.commonprefix([one, other]).count("/")


def nearest(paths: Iterable[str], to: str) -> str | None:
    return min(paths, key=lambda path: (-closeness(path, to), path.count("/"), path), default=None)
