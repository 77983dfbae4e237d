"""Rust's module tree and Cargo's workspaces, as far as paths and manifests show them."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import product
from typing import Any

from indexer.languages.layout import ModuleFinder, ancestors, join, nearest
from indexer.languages.tables import table
from indexer.scan.formats import parsed

# Specifiers. A folder may hold a library and a program, and a module may belong to either.
CRATE, SUPER, IN_PROGRAM = "crate", "super", "@main"
MODULE, FILE, EXTERN = "./", "path:", "extern:"

_ROOTS = ("lib.rs", "main.rs")
_TARGET_FOLDERS = ("src/bin", "tests", "examples", "benches")
_DEPENDENCIES = ("dependencies", "dev-dependencies", "build-dependencies")


class RustFinder(ModuleFinder):
    top = CRATE

    def find(self, importer: str, specifier: str) -> str | None:
        if specifier.startswith(MODULE):
            return self._module(join(self._folder_of(importer), specifier))
        if specifier.startswith(FILE):
            return self._first(join(importer, "..", specifier.removeprefix(FILE)))
        if specifier.startswith(EXTERN):
            return self._extern(importer, specifier.removeprefix(EXTERN))
        roots = _ROOTS[::-1] if specifier.endswith(IN_PROGRAM) else _ROOTS
        if specifier.startswith(CRATE):
            return self._crate(importer, roots)
        folder = join(self._folder_of(importer), *[".."] * specifier.count(SUPER))
        return self._module(folder) or self._root_in(folder, roots)

    def child(self, path: str, name: str) -> str | None:
        return MODULE + name if name.islower() else None  # a macro may have declared it

    def adopter(self, importer: str, specifier: str) -> str | None:
        """`a.rs` often keeps its tests in `a_tests.rs`, through `#[path]`."""
        is_parent = specifier.removesuffix(IN_PROGRAM) == SUPER
        tests = re.search(r"([^/]+)_tests?\.rs$", importer) if is_parent else None
        return f"{FILE}{tests[1]}.rs" if tests else None

    def doubt(self, specifier: str) -> str | None:
        return CRATE if specifier.startswith(SUPER) else None

    def is_local(self, specifier: str) -> bool:
        return specifier.startswith((".", EXTERN))

    def root(self, name: str) -> str | None:
        return EXTERN + name if name.islower() else None

    def _first(self, *paths: str) -> str | None:
        return next((path for path in paths if path in self.layout.paths), None)

    def _module(self, stem: str) -> str | None:
        return self._first(f"{stem}.rs", join(stem, "mod.rs"))

    def _folder_of(self, path: str) -> str:
        """Where the files of a file's submodules lie."""
        if path.endswith("/"):
            return path
        owns_folder = path.rpartition("/")[2] == "mod.rs" or self._is_root(path)
        return join(path, "..") if owns_folder else path.removesuffix(".rs")

    def _is_root(self, path: str) -> bool:
        folder, _, name = path.rpartition("/")
        if path in self._declared_roots or (name in _ROOTS and not self._module(folder)):
            return True
        package = self._package(path)
        is_target = _holds_targets(package, folder)
        return (is_target and name != "mod.rs") or path == join(package, "build.rs")

    def _root_in(self, folder: str, names: tuple[str, ...]) -> str | None:
        declared = self._declared_in.get(folder, ())
        return self._first(*(join(folder, name) for name in names), *declared)

    def _crate(self, path: str, names: tuple[str, ...]) -> str | None:
        if self._is_root(path):
            return path
        package = self._package(path)
        for folder in ancestors(path):
            if (root := self._root_in(folder, names)) and self._is_root(root):
                return root
            # tests/NAME.rs may keep its modules in tests/NAME/, through `#[path]`.
            if (root := self._first(f"{folder}.rs")) and self._is_root(root):
                return root
            # Any of the programs in it may be the root. All find the same modules.
            if _holds_targets(package, folder):
                return f"{folder}/"
            if folder == package:
                break
        return None

    def _extern(self, importer: str, name: str) -> str | None:
        manifest = self._manifests.get(self._package(importer), {})
        wanted = name
        for folder, dependency in self._dependencies(importer, name):
            place = dependency.get("path")
            if isinstance(place, str) and (library := self._library(join(folder, place))):
                return library
            wanted = _crate_name(dependency.get("package", wanted))
        if found := nearest(self._libraries.get(wanted, ()), importer):
            return found
        # Before the 2018 edition, a path in `use` starts at the crate's root.
        is_old = table(manifest, "package").get("edition", "2015") == "2015"
        root = self._crate(importer, _ROOTS) if is_old else None
        return root and self._module(join(root.rpartition("/")[0], name))

    def _package(self, path: str) -> str:
        return next((folder for folder in ancestors(path) if folder in self._manifests), "")

    def _dependencies(self, path: str, name: str) -> Iterator[tuple[str, dict[str, Any]]]:
        """What a file's package and its workspace say of a crate, each with its folder."""
        package = self._package(path)
        manifest = self._manifests.get(package, {})
        tables = [(package, one) for one in (manifest, *table(manifest, "target").values())]
        tables += ((one, table(self._manifests.get(one), "workspace")) for one in ancestors(path))
        for (folder, holder), kind in product(tables, _DEPENDENCIES):
            listed = table(holder, kind)
            yield from ((folder, table(listed, one)) for one in listed if _crate_name(one) == name)

    def _library(self, package: str) -> str | None:
        root = table(self._manifests.get(package), "lib").get("path", "src/lib.rs")
        return self._first(join(package, str(root)))

    @cached_property
    def _manifests(self) -> dict[str, dict[str, Any]]:
        return {
            join(path, ".."): table(parsed(self.layout.read(path), toml=True))
            for path in self.layout.named("Cargo.toml")
        }

    @cached_property
    def _declared_roots(self) -> dict[str, None]:
        roots: dict[str, None] = {}
        for folder, manifest in self._manifests.items():
            for kind in ("lib", "bin", "test", "example", "bench"):
                listed = manifest.get(kind)
                for target in listed if isinstance(listed, list) else [listed]:
                    if isinstance(target, dict) and "path" in target:
                        roots[join(folder, str(target["path"]))] = None
        return roots

    @cached_property
    def _declared_in(self) -> dict[str, list[str]]:
        by_folder: dict[str, list[str]] = {}
        for path in self._declared_roots:
            by_folder.setdefault(join(path, ".."), []).append(path)
        return by_folder

    @cached_property
    def _libraries(self) -> dict[str, list[str]]:
        libraries: dict[str, list[str]] = {}
        for folder, manifest in self._manifests.items():
            if root := self._library(folder):
                for named in (table(manifest, "lib"), table(manifest, "package")):
                    libraries.setdefault(_crate_name(named.get("name")), []).append(root)
        return libraries


def _holds_targets(package: str, folder: str) -> bool:
    return any(folder == join(package, one) for one in _TARGET_FOLDERS)


def _crate_name(package: object) -> str:
    return str(package).replace("-", "_")
