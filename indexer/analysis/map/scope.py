"""The folder that is being mapped: its code, and what is said of it as a whole."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Callable
from functools import cache
from typing import Any

from indexer.analysis.areas import is_aside, is_test_kit
from indexer.analysis.manifests import read_project
from indexer.analysis.manifests.tree import Tree
from indexer.analysis.map import purposes
from indexer.analysis.map.parts import is_utility
from indexer.analysis.map.places import places_of
from indexer.analysis.map.ranking import Ranked, rank_symbols
from indexer.analysis.map.records import Entry
from indexer.languages.registry import COUNTS_AS
from indexer.model import ROLES, Role
from indexer.scan.paths import folder_of, parent_folders
from indexer.store import structure
from indexer.store.graph import Graph
from indexer.store.structure import TreeFile

_MAX_LANGUAGES = 4
_MAX_PLACES = 4
_MAX_NAME = 60
_MIN_LANGUAGE_SHARE = 0.05
# With less of the code than this outside its docs, examples and tools, those are the product.
_MIN_PRODUCT_SHARE = 0.1
# A file in a language with no parser weighs as much as a few symbols that are little used.
_UNPARSED_MASS = 300
# A few central symbols outweigh many minor ones.
_POINTS_POWER = 3
_UTILITY_MASS = 0.1
# A type that so many others extend is no utility, wherever it lies.
_FRAMEWORK_SUBTYPES = 32
_MIN_FILE_PURPOSE_WORDS = 4
_UNPARSED_CODE = frozenset(
    f".{extension}"
    for extensions in (
        "scala groovy clj ex exs erl hs ml fs dart lua pl pm r jl zig nim d m mm vb",
        "sql tf sol v sv vhd f f90 pas ada adb cob el lisp scm tcl ps1 cu pyx asm s",
        "zsh fish vim awk",
    )
    for extension in extensions.split()
)
_BOILERPLATE = ("__init__.py", "setup.py", "conftest.py")
_WHEN_RUN = re.compile(r"""(?m)^if\b.*__name__ *== *["']__main__["'].*(?:\n(?:[ \t\r#].*)?$)*""")
_LEGAL = re.compile(r"(?i)\bcopyright\b|\ball rights reserved\b")


class Scope:
    def __init__(self, graph: Graph, top: str, read: Callable[[str], str]) -> None:
        self.top = top
        everything = structure.tree_files(graph)
        self._tree = Tree({file.path for file in everything}, read)
        self._lines_when_run = cache(self._find_lines_when_run)
        self._files = {file.path: file for file in everything if file.path.startswith(top)}
        self._in_folder: defaultdict[str, list[TreeFile]] = defaultdict(list)
        for file in self._files.values():
            self._in_folder[folder_of(file.path)].append(file)
        self._title = purposes.readme_title(self._tree, self._in_folder[top])
        self._role, self._code = self._main_code()
        paths = {file.id: file.path for file in self._code}
        self.symbols = rank_symbols(structure.used_symbols(graph, top, self._role), paths)
        with_symbols = {symbol.path for symbol in self.symbols}
        self.files_without_symbols = [
            path
            for path in paths.values()
            if path not in with_symbols and not path.endswith(_BOILERPLATE)
        ]
        self.code_files = len(with_symbols) + len(self.files_without_symbols)

    def _main_code(self) -> tuple[Role, list[TreeFile]]:
        """The product's source; in a folder that has none, whatever there is."""
        readable = [file for file in self._files.values() if not file.skipped]
        code = [file for file in readable if _language(file)] or readable
        role: Role = next(
            (role for role in ROLES if any(file.role == role for file in code)), "source"
        )
        code = [file for file in code if file.role == role]
        product = [file for file in code if not self._is_aside(file.path)]
        return role, product if len(product) >= _MIN_PRODUCT_SHARE * len(code) else code

    def _is_aside(self, path: str) -> bool:
        below = path[len(self.top) :]
        # Only at the root are `tools/` and the like known to be no part of the product.
        return is_aside(f"_/{below}" if self.top else below) or is_test_kit(below)

    def masses(self) -> dict[str, float]:
        """How much each folder's own files matter."""
        masses: defaultdict[str, float] = defaultdict(float)
        for symbol in self.symbols:
            folder = folder_of(symbol.path)
            share = 1 if symbol.subtypes >= _FRAMEWORK_SUBTYPES else self._share(folder)
            masses[folder] += share * symbol.points**_POINTS_POWER
        for path in self.files_without_symbols:
            folder, mass = folder_of(path), 1 if self._files[path].language else _UNPARSED_MASS
            masses[folder] += self._share(folder) * mass
        return dict(masses)

    def _share(self, folder: str) -> float:
        return _UTILITY_MASS if is_utility(folder[len(self.top) :]) else 1

    def is_demo(self, symbol: Ranked) -> bool:
        """Defined only when its file is run as a script, so that no other code can use it."""
        return symbol.path.endswith(".py") and symbol.line in self._lines_when_run(symbol.path)

    def _find_lines_when_run(self, path: str) -> range:
        text = self._tree.text(path)
        if "__main__" not in text or not (block := _WHEN_RUN.search(text)):
            return range(0)
        return range(text.count("\n", 0, block.start()) + 1, text.count("\n", 0, block.end()) + 2)

    def purpose(self, folder: str) -> str:
        said = purposes.purpose(self._tree, folder, self._in_folder[folder])
        return "" if said.rstrip(".").lower() == self._title.lower() else said

    def file_purpose(self, path: str) -> str:
        file = self._files[path]
        # In these, a comment at the top is most often about the first definition.
        said = (
            "" if _language(file) in ("javascript", "typescript") else purposes.sentence(file.doc)
        )
        is_label = said.isascii() and len(said.split()) < _MIN_FILE_PURPOSE_WORDS
        return (
            "" if is_label or _LEGAL.search(said) or said == self.purpose(folder_of(path)) else said
        )

    def head(self) -> list[dict[str, Any]]:
        """The fields of a map that are about all of it, the most needed first."""
        # A published package's manifest may be a generated file.
        sources = {
            path: file.language if file.role == self._role else None
            for path, file in self._files.items()
            if file.role in (self._role, "generated")
        }
        project = read_project(self._tree, self.top, sources)
        name = project.name or self._title
        files = list(self._files.values())
        places: dict[str, list[str]] = {
            role: places_of(role, self.top, files) for role in ROLES[1:] if role != self._role
        }
        places["other"] = self._asides()
        shown = {kind: found[:_MAX_PLACES] for kind, found in places.items() if found}
        omitted = {kind: n for kind in shown if (n := len(places[kind]) - len(shown[kind]))}
        entries = [Entry(*one) for one in project.entries if self._files[one[0]].role == self._role]
        return [
            {"name": name if len(name) <= _MAX_NAME else "", "languages": self._languages()},
            {"description": purposes.sentence(project.description) or self.purpose(self.top)},
            {
                "commands": {
                    kind: commands for kind, commands in project.commands.items() if commands
                },
                "projects_omitted": project.others,
            },
            {"broken_manifests": project.broken},
            {"entries": entries},
            {"places": shown, "places_omitted": omitted},
        ]

    def _languages(self) -> list[str]:
        counts = Counter(filter(None, map(_language, self._code)))
        main = (
            name for name, files in counts.items() if files >= _MIN_LANGUAGE_SHARE * counts.total()
        )
        return sorted(main, key=lambda name: (-counts[name], name))[:_MAX_LANGUAGES]

    def _asides(self) -> list[str]:
        """The folders that the layout leaves out: docs, examples, tools and data. Largest first."""
        mapped = {folder for file in self._code for folder in parent_folders(file.path)}
        sizes: Counter[str] = Counter()
        for path, file in self._files.items():
            outside = (
                one
                for one in parent_folders(path)
                if one not in mapped and len(one) > len(self.top)
            )
            folder = next(outside, "") if file.role == self._role else ""
            if (
                folder
                and "/." not in f"/{folder}"
                and (file.language or folder_of(folder) == self.top)
            ):
                sizes[folder] += 1
        return sorted(sizes, key=lambda folder: (-sizes[folder].bit_length(), folder))


def _language(file: TreeFile) -> str | None:
    """The name of a file's language or, when it has no parser, its extension."""
    extension = posixpath.splitext(file.path)[1].lower()
    if file.language:
        return COUNTS_AS.get(file.language, file.language)
    return extension if extension in _UNPARSED_CODE else None
