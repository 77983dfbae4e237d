"""The definitions that the text has and the index lacks: behind a syntax error or a macro."""

import re
from functools import cache

from indexer.analysis.change.tree import Tree
from indexer.analysis.change.version import name_pattern, whole_name
from indexer.analysis.check.absences import Absence
from indexer.analysis.check.c_text import constants_in, is_macro_field
from indexer.analysis.unlisted import behind_syntax_error
from indexer.link.units import Symbol, Unit


class Hidden:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self.is_constant = cache(self._find_constant)
        self.is_macro_field = cache(self._find_macro_field)
        self.is_in_broken_block = cache(self._find_in_broken_block)
        self._is_in_broken_file = cache(self._find_in_broken_file)
        self._macro_text = cache(self._find_macro_text)

    def is_in_file(self, unit: Unit, name: str) -> bool:
        """Whether a syntax error, or a Rust macro among the items, may hide the definition."""
        file = self._tree.files.get(unit.path)
        if file and unit.language.name == "rust":
            uncalled = rf"(?:fn|struct) {name_pattern(name)}|{name_pattern(name)}(?!\()"
            if re.search(uncalled, self._macro_text(unit.path)):
                return True
        return bool(file and file.error_line) and _has_word(self._tree.read(unit.path), name)

    def is_in_type(self, parts: list[Symbol], name: str) -> bool:
        """C++ declares every member in its class, whatever other files hold the bodies."""
        whole = (
            one for one in parts if not (one.kind == "extension" and one.unit.language.includes)
        )
        return any(self.is_in_file(one.unit, name) for one in whole)

    def is_anywhere(self, absence: Absence) -> bool:
        """Where a name is shared between files, a definition in any of them would do."""
        language = absence.user.language
        only = None if language.shared_namespaces else absence.user.path
        return self._is_in_broken_file(language.family, absence.name, only)

    def _find_in_broken_file(self, family: str, name: str, only: str | None) -> bool:
        paths = [only] if only else self._tree.of_family(family)
        broken = (self._tree.read(path) for path in paths if self._tree.files[path].error_line)
        word = name_pattern(name)
        if family == "c":  # before a name or a star, it only gives a type
            word += r"(?![ \t]*+(?!final\b|__)[*&\w])"
        defining = re.compile(rf"^\S.*{word}", re.MULTILINE)
        return any(name in text and defining.search(text) for text in broken)

    def _find_in_broken_block(self, name: str) -> bool:
        return behind_syntax_error(self._tree.graph, name, self._tree.read) is not None

    def _find_macro_text(self, path: str) -> str:
        items = self._tree.version(path).root.children
        calls = [one for one in items if one.type in ("macro_invocation", "expression_statement")]
        rules = [one for one in items if one.type == "macro_definition"] if calls else []
        return b"\n".join(one.text or b"" for one in calls + rules).decode(errors="replace")

    def _find_constant(self, name: str) -> bool:
        """In C and C++, neither an enumerator nor a `#define` with no parameters is a symbol."""
        holders = self._tree.holding({name}, self._tree.of_family("c"))
        return any(name in constants_in(self._tree.read(path)) for path, _ in holders)

    def _find_macro_field(self, name: str) -> bool:
        holders = self._tree.holding({name}, self._tree.of_family("c"))
        return any(is_macro_field(self._tree.read(path), name) for path, _ in holders)


def _has_word(text: str, word: str) -> bool:
    # PHP declares the property `size` as `$size`.
    return any(whole_name(one).search(text) for one in (word, f"${word}"))
