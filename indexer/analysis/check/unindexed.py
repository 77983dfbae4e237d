"""Modules that the index lacks, but that are on the disk or are likely the result of a build."""

import os
import posixpath
import re
from functools import cache, cached_property

from indexer.analysis.change.tree import Tree
from indexer.languages.javascript_imports import files_for
from indexer.languages.layout import join
from indexer.scan.git import Checkout, open_checkout
from indexer.scan.paths import disk_path

_BUILD_FILE = re.compile(r"(?:^|/)(?:setup\w*\.(?:py|cfg)|meson\.build|CMakeLists\.txt|\w+\.toml)$")
_RESULT_SETTING = re.compile(
    r"\b(?:name|target|path|file|write[_-]to|output|sources?) *= *(?:\[[^\]]*\]|.*)"
)
_MAKES_FILES = re.compile(
    r"(?i)extension|ext_modules|cffi|cython|cmdclass|write|versionfile|copy|subprocess|system\("
)
_PYTHON_PATH = re.compile(r"""["'/]\w+\.py["']""")
# These share a module's stem, and no import of that stem means them.
_COMPANION = re.compile(r"\.(?:test|spec|stories|cy|bench)\.|\.(?:s?css|md|rst|txt|html)$")
# What a compiler writes beside the sources. It would excuse an import of any name.
_BLANKET_RULE = re.compile(r": (?:\*\*/)?(?:\*\.d\.[cm]?ts|index\.[\w.]+)$")
_GENERATED_ENDINGS = ("_pb2", "_pb2_grpc", "_version")


class Unindexed:
    """A stem is the path at which an import looks, before the language adds an extension."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._entries = cache(self._find_entries)

    def may_have_python(self, stem: str) -> bool:
        # A deleted package leaves its folder of bytecode behind.
        is_package = set(self._entries(stem)) - {"__pycache__"}
        return bool(is_package) or self._has_file(stem) or self._is_built(stem, [f"{stem}.py"])

    def may_have_script(self, stem: str) -> bool:
        name, files = posixpath.basename(stem), files_for(stem)
        # Some bundlers take a folder's namesake for its index.
        indexes = (join(stem, one) for one in ("index", "package.json", name))
        is_there = any(map(self._has_file, (stem, *indexes, *files)))
        return is_there or self._is_built(stem, files)

    def may_have_go_package(self, folder: str, *, was_there: bool) -> bool:
        name = posixpath.basename(folder)
        # A file of another kind may be a generator's input, or keep the folder for its output.
        own = (one for one in self._entries(folder) if self._is_file(join(folder, one)))
        if any(one.endswith(".go") or not was_there for one in own):
            return True
        # Where git ignores all `*.pb.go`, only a schema tells this package from an invented one.
        schemas = [path for path in self._tree.files if path.endswith(".proto")]
        endings = (".go", ".pb.go") if any(self._tree.holding({name}, schemas)) else (".go",)
        return self._is_out_of_sight(folder, [join(folder, name + ending) for ending in endings])

    def is_ignored(self, path: str) -> bool:
        return self._is_out_of_sight(path, [])

    def _has_file(self, stem: str) -> bool:
        folder, name = posixpath.split(stem)
        named = (one for one in self._entries(folder) if one == name or one.startswith(f"{name}."))
        kept = (one for one in named if not _COMPANION.search(one, len(name)))
        return any(self._is_file(join(folder, one)) for one in kept)

    def _is_built(self, stem: str, files: list[str]) -> bool:
        name = posixpath.basename(stem)
        if name.endswith(_GENERATED_ENDINGS) or self._is_out_of_sight(stem, files):
            return True
        built = re.compile(rf"""["'./]{re.escape(name)}(?:\.py)?["']""")
        return any(map(built.search, self._build_steps))

    def _is_out_of_sight(self, stem: str, files: list[str]) -> bool:
        if self._is_outside(stem):
            return True
        rules = self._checkout.ignore_rules([stem, *files]) if self._checkout else {}
        name = posixpath.basename(stem)
        return any(f": {name}" in rule or not _BLANKET_RULE.search(rule) for rule in rules.values())

    def _is_outside(self, path: str) -> bool:
        real = os.path.realpath(disk_path(self._tree.root, path))
        return not os.path.join(real, "").startswith(os.path.join(self._tree.root, ""))

    def _is_file(self, path: str) -> bool:
        return not os.path.isdir(disk_path(self._tree.root, path))

    def _find_entries(self, folder: str) -> list[str]:
        place = disk_path(self._tree.root, folder)
        try:
            return [] if self._is_outside(folder) else os.listdir(place)
        except OSError:
            return []

    @cached_property
    def _build_steps(self) -> list[str]:
        """The text that may name a build's results, without lists of keywords or dependencies."""
        steps: list[str] = []
        for path in filter(_BUILD_FILE.search, self._tree.files):
            text = self._tree.read(path)
            steps += _PYTHON_PATH.findall(text)
            if path.endswith(".toml"):
                steps += _RESULT_SETTING.findall(text)
            elif "setup" not in posixpath.basename(path) or _MAKES_FILES.search(text):
                steps.append(text)
        return steps

    @cached_property
    def _checkout(self) -> Checkout | None:
        return open_checkout(self._tree.root)
