"""Python's import rules, without running anything: source roots are inferred from the layout."""

import re
import sys
from collections import defaultdict
from collections.abc import Set
from functools import cache, cached_property
from itertools import takewhile

from indexer.languages.layout import (
    DECLARATIONS,
    Layout,
    ModuleFinder,
    ancestors,
    closeness,
    join,
    nearest,
)
from indexer.languages.projects import Projects, are_nested
from indexer.languages.python_manifests import package_folders, required_names, source_folders
from indexer.scan.manifests import PYTHON_PROJECT_FILES

_SUFFIXES = ("/__init__.py", ".py", "/__init__.pyi", ".pyi")
_PRIVATE_FOLDER = re.compile(r"(?:.*?/)??(?:tests?|testing|fixtures|examples?|docs?)/")
_LINKED = "?"  # before a name: look for a file of just that name
_ANYWHERE = "*"  # before a module: look in every folder
_FOLDER_MARKS = ("__init__.py", "__init__.pyi", "wsgi.py", "manage.py")
_SOURCE_FOLDERS = ("", "src", "lib", "python")


class PythonFinder(ModuleFinder):
    def __init__(self, layout: Layout) -> None:
        super().__init__(layout)
        self._find_from = cache(self._find)
        self._module = cache(self._find_module)
        self._roots = cache(self._find_roots)

    def find(self, importer: str, specifier: str) -> str | None:
        if specifier == DECLARATIONS:
            return f"{importer}i" if f"{importer}i" in self.layout.paths else None
        return self._find_from(importer[: importer.rfind("/") + 1] + "_", specifier)

    def _find(self, importer: str, specifier: str) -> str | None:
        if specifier.startswith(_LINKED):
            places = (join(folder, specifier[1:]) for folder in ancestors(importer))
            return next((path for path in places if path in self.layout.paths), None)
        if specifier.startswith(_ANYWHERE):
            return self._anywhere(importer, specifier[1:])
        name = specifier.lstrip(".")
        relative = name.replace(".", "/")
        if level := len(specifier) - len(name):
            folders = list(ancestors(importer))
            if level > len(folders):
                return None
            stem = join(folders[level - 1], relative)
            return self._module(stem) or self._in_other_portion(importer, stem)
        top, dot, inside = name.partition(".")
        roots = self._roots(importer, top, bool(dot))
        found = (self._module(join(root, relative)) for root in roots)
        is_root = top == self.layout.package and top not in sys.stdlib_module_names
        in_root = self._module(inside.replace(".", "/")) if is_root else None
        return next(filter(None, found), None) or self._in_given_folder(importer, name) or in_root

    def _in_given_folder(self, importer: str, name: str) -> str | None:
        stems = (
            join(folder, *name.removeprefix(package).split("."))
            for package, folder in self._package_folders
            if package and f"{name}.".startswith(f"{package}.")
            if self._is_in_reach(folder, importer)
        )
        return nearest(filter(None, map(self._module, stems)), importer)

    def _anywhere(self, importer: str, name: str) -> str | None:
        """The one file that can be meant, if its folder is put on the path at run time."""
        if self.is_dependency(name):
            return None
        ending = "/" + name.replace(".", "/")
        stems = self._stems_by_name.get(name.rpartition(".")[2], ())
        roots = [
            root
            for root in (stem.removesuffix(ending) for stem in stems if stem.endswith(ending))
            # Inside a package, one word is too often the name of the library that a module wraps.
            if ("." in name or not self._inside_package(root))
            and self._is_in_reach(root, importer)
            and self._is_used(root, importer)
        ]
        return self._module(roots[0] + ending) if len(roots) == 1 else None

    def guess(self, specifier: str) -> str | None:
        return self.doubt(specifier) and _ANYWHERE + specifier

    def is_dependency(self, specifier: str) -> bool:
        top = specifier.partition(".")[0]
        return top in sys.stdlib_module_names or top.lower() in self._required

    def doubt(self, specifier: str) -> str | None:
        """A link to a folder is listed as a file, and its target under another name."""
        top = specifier.partition(".")[0]
        return None if top in sys.stdlib_module_names else _LINKED + top

    def goes_by_name(self, paths: Set[str]) -> bool:
        """Unless one makes its folder a package, a root or a folder of code, or takes its place."""
        staying = (one for one in self.layout.paths if one.endswith(".py") and one not in paths)
        with_code = {one.rpartition("/")[0] for one in staying}
        given = {folder for _, folder in self._package_folders}
        for path in (one for one in paths if one.endswith(_SUFFIXES)):
            folder, _, name = path.rpartition("/")
            is_given = path.rpartition(".")[0] in given
            if is_given or folder not in with_code or name in _FOLDER_MARKS:
                return False
        return True

    def child(self, path: str, name: str) -> str | None:
        is_package = path.endswith(("/", "__init__.py", "__init__.pyi"))
        return f".{name}" if is_package else None

    def _find_module(self, stem: str) -> str | None:
        for suffix in _SUFFIXES:
            if (path := (stem + suffix).lstrip("/")) in self.layout.paths:
                return path
        return f"{stem}/" if stem in self._code_folders else None

    def _is_package(self, folder: str) -> bool:
        return join(folder, "__init__.py") in self.layout.paths

    def _find_roots(self, importer: str, top: str, has_children: bool) -> list[str]:
        """The folders that may hold the top-level module `top`, most likely first."""
        around = [folder for folder in ancestors(importer) if not self._inside_package(folder)]
        # What a project keeps in `src` is a package, even with no __init__.py.
        src = next((one for one in around[1:] if one in self._src_folders), None)
        if src and (top in sys.stdlib_module_names or importer.startswith(f"{src}/{top}/")):
            around = around[around.index(src) :]
        if top in sys.stdlib_module_names:
            # Only the importer's own root comes before the standard library.
            own = [root for root in around[:1] if not self._is_package(root)]
            return [root for root in own if self._is_regular(root, top)]
        roots = [*around, *self._holders(importer, top)]
        # A folder with no __init__.py counts only when no regular module has the name.
        regular = [root for root in roots if self._is_regular(root, top)]
        if has_children:  # which `top.py` cannot have
            regular = [root for root in regular if self._is_package(join(root, top))]
        if regular and regular[0] not in around and not self._is_used(regular[0], importer):
            project = self._dependencies.of(importer)
            regular = [project, join(project, "src"), *regular]
        return regular or roots

    def _holders(self, importer: str, top: str) -> list[str]:
        """The source roots with a module `top`. Those of the projects in use come first."""
        roots = [
            one for one in self._roots_by_name.get(top, ()) if self._is_in_reach(one, importer)
        ]
        if len(roots) < 2:
            return roots

        def distance(root: str) -> tuple[bool, int, int, str]:
            is_unused = not self._is_used(root, importer)
            return is_unused, -closeness(f"{root}/", importer), root.count("/"), root

        return sorted(roots, key=distance)

    def _is_used(self, root: str, importer: str) -> bool:
        projects = self._dependencies
        own, other = projects.of(importer), projects.of(f"{root}/")
        return are_nested(own, other) or other in projects.used_by(own)

    def _is_in_reach(self, root: str, importer: str) -> bool:
        """A package among tests or examples is on the path of its neighbours only."""
        private = _PRIVATE_FOLDER.match(f"{root}/")
        if not private or importer.startswith(private[0]):
            return True
        is_library = private[0].endswith("testing/") and private[0][:-1] in self._projects
        return is_library and not _PRIVATE_FOLDER.match(f"{root}/", private.end())

    def _in_other_portion(self, importer: str, stem: str) -> str | None:
        """Several projects may each hold a part of a package that has no __init__.py."""
        for folder in takewhile(lambda one: one and not self._is_package(one), ancestors(stem)):
            own, _, top = folder.rpartition("/")
            if own in self._roots_by_name.get(top, ()) and top not in _SOURCE_FOLDERS:
                roots = (
                    one for one in self._holders(importer, top) if not self._is_regular(one, top)
                )
                places = (join(root, stem.removeprefix(own).lstrip("/")) for root in roots)
                return next(filter(None, map(self._module, places)), None)
        return None

    def _is_regular(self, root: str, top: str) -> bool:
        return not (self._module(join(root, top)) or "/").endswith("/")

    def _inside_package(self, folder: str) -> bool:
        return bool(folder) and self._is_package(folder) and folder not in self._django_projects

    @cached_property
    def _django_projects(self) -> set[str]:
        """Such a folder is on the path, even with a stray __init__.py."""
        folders = {join(path, "../..") for path in self.layout.named("wsgi.py")}
        return {one for one in folders if join(one, "manage.py") in self.layout.paths}

    @cached_property
    def _code_folders(self) -> set[str]:
        folders = {path.rpartition("/")[0] for path in self.layout.paths if path.endswith(".py")}
        return folders.union(*map(ancestors, folders))

    @cached_property
    def _stems_by_name(self) -> dict[str, list[str]]:
        stems = defaultdict(list)
        for path in self.layout.paths:
            if path.endswith(".py"):
                stem = path.removesuffix(".py").removesuffix("/__init__")
                stems[stem.rpartition("/")[2]].append(stem)
        return stems

    @cached_property
    def _projects(self) -> set[str]:
        named = map(self.layout.named, PYTHON_PROJECT_FILES)
        return {join(path, "..") for paths in named for path in paths}

    @cached_property
    def _dependencies(self) -> Projects:
        return Projects(self.layout, "python")

    @cached_property
    def _src_folders(self) -> set[str]:
        return {join(project, "src") for project in self._projects}

    @cached_property
    def _package_folders(self) -> list[tuple[str, str]]:
        return list(package_folders(self.layout))

    @cached_property
    def _required(self) -> set[str]:
        return set(required_names(self.layout))

    @cached_property
    def _roots_by_name(self) -> dict[str, set[str]]:
        """For each importable top-level name, the folders that hold it."""
        sources = {join(one, name) for one in {"", *self._projects} for name in _SOURCE_FOLDERS}
        sources.update(source_folders(self.layout))
        sources.update(folder for package, folder in self._package_folders if not package)
        roots = defaultdict(set)
        for folder in self._code_folders - {""}:
            parent, _, name = folder.rpartition("/")
            is_top = self._is_package(folder) and not any(
                map(self._inside_package, ancestors(folder))
            )
            if is_top or parent in sources:
                roots[name].add(parent)
        for path in self.layout.paths:
            parent, _, name = path.rpartition("/")
            if parent in sources and name.endswith(".py"):
                roots[name.removesuffix(".py")].add(parent)
        return roots
