"""The names that a change takes away."""

import posixpath
import re
from collections import defaultdict
from functools import cache

from indexer.analysis.change.edits import Edit
from indexer.analysis.change.renames import (
    definitions_of,
    is_plain_rename,
    likely_successor,
    may_override,
    successor_of,
)
from indexer.analysis.change.version import WORD, Version, module_name, name_pattern, whole_name
from indexer.analysis.check.absences import Absence
from indexer.analysis.check.c_text import is_conditional
from indexer.facts import DEFAULT_EXPORT, Op
from indexer.kinds import Flag
from indexer.languages.go_imports import module_path
from indexer.languages.java_accessors import accessors_of
from indexer.languages.layout import ancestors
from indexer.languages.ruby_library import CORE_TYPES
from indexer.link.values import Instance

_GLOB = re.compile(r"(?:::|[{,] ?)\*[;,}]")
_PUBLIC_GLOB = re.compile(r"\bpub use [^;]*\*")
# Elsewhere a bare name can mean a library's function with no import of that name.
_IMPORTING_BY_NAME = ("python", "javascript")
_BY_PACKAGE = ("go", "java", "kotlin", "csharp", "php")
_POLYFILL_PREFIXES = ("str_", "array_", "mb_", "json_")
_POLYFILL_PATH = re.compile(r"(?i)polyfill|compat|shim")
_SYSTEM_INCLUDE = re.compile(r"#\s*include\s*<")
_NAMES = ("identifier", "type_identifier", "simple_identifier", "name")


class Removals:
    def __init__(self, edits: list[Edit]) -> None:
        # By family: what to search the tree for. A module goes by its file's or folder's name.
        self.words: dict[str, set[str]] = defaultdict(set)
        self._change = edits
        self._is_renamed = cache(self._find_renamed)
        self.fields: set[str] = set()
        self._edits: dict[tuple[str, str], list[Edit]] = defaultdict(list)
        self._locals: dict[str, set[str]] = {}
        self._neighbours: dict[str, set[str]] = {}
        self._accessed: dict[str, str] = {}  # a lost field by the name of its accessor
        self._has_new_glob = any(_GLOB.search(edit.new_text) for edit in edits)
        self._go_modules: dict[str, str] = {}  # the new name by the old
        for edit in edits:
            self._add_go_module(edit)
            if not (edit.old and edit.old.language):
                continue
            family = edit.old.language.family
            is_gone = not edit.new or edit.old.path != edit.path
            lost = _offered(edit.old) - (set() if is_gone else _offered(edit.new))
            names = {name for _, name, _ in lost}
            self.add(edit, family, names - _harmless(edit, family, names))
            self.fields |= names & _fields(edit.old)
            if family == "jvm":
                self._add_accessors(edit, names)
            self._add_locals(edit, family)
            self._add_neighbours(edit)
            if is_gone and family == "python":  # `from package import module`
                self.add(edit, family, {module_name(edit.old.path)})
            # An import of the default export need not spell its name.
            if is_gone or any(is_default_export(family, name) for _, name, _ in lost):
                self.words[family].update(module_words(edit.old.path))

    def add(self, edit: Edit, family: str, names: set[str]) -> None:
        for name in names:
            self._edits[family, name].append(edit)
            self.words[family].add(name)

    def _add_accessors(self, edit: Edit, lost: set[str]) -> None:
        """Java calls a field of Kotlin's or Lombok's by these."""
        assert edit.old
        fields = (one for _, one in definitions_of(edit.old) if one.name in lost)
        found = {name: one.name for one in fields for name in accessors_of(one.name, one.flags)}
        self._accessed |= found
        self.add(edit, "jvm", set(found))

    def _add_go_module(self, edit: Edit) -> None:
        if edit.old and edit.new and posixpath.basename(edit.path) == "go.mod":
            old, new = module_path(edit.old.text), module_path(edit.new.text)
            if old and new and old != new:
                self._go_modules[old] = new
                self.words["go"].add(old)

    def _add_locals(self, edit: Edit, family: str) -> None:
        """Nested definitions. A name that the file also took from outside may still mean that."""
        if edit.old and edit.new and edit.new.language and family in _IMPORTING_BY_NAME:
            lost = _nested_names(edit.old) - _nested_names(edit.new) - _free_names(edit.old)
            lost |= _renamed_variables(edit.old, edit.new) if family == "javascript" else set()
            self._locals[edit.path] = lost
            for name in lost:
                self._edits[family, name].append(edit)

    def _add_neighbours(self, edit: Edit) -> None:
        """A file that leaves its package loses the names that it took from there unasked."""
        old, new = edit.old, edit.new
        if not (old and old.language and new and old.language.name in _BY_PACKAGE and new.language):
            return
        if edit.leaves_go_package or not old.namespaces <= new.namespaces:
            self._neighbours[edit.path] = {
                one.text
                for one in new.tokens
                if one.node.type in _NAMES
                # Kotlin's other names may be those of a lambda's receiver.
                if old.language.name != "kotlin" or one.text[0].isupper()
            }

    def may_be_globbed(self, name: str) -> bool:
        """Whether a Rust glob may stand in for the name: a new one, or a public one beside it.

        An old one also does for a `use` that is dropped.
        """
        losers = [edit.old for edit in self._edits["rust", name] if edit.old]
        kinds = {one.kind for old in losers for _, one in definitions_of(old) if one.name == name}
        is_public = any(_PUBLIC_GLOB.search(old.text) for old in losers)
        is_module = any(re.search(rf"\bmod {name_pattern(name)}", old.text) for old in losers)
        return ("import" in kinds and not is_module) or is_public or self._has_new_glob

    def was_named_after_type(self, family: str, name: str) -> bool:
        """As C#'s property `Version Version`, whose type is still there when it is gone."""
        declared = re.compile(rf"{name_pattern(name)}\?? +{name_pattern(name)}")
        losers = self._edits.get((family, name), ()) if family == "csharp" else ()
        return any(edit.old and declared.search(edit.old.text) for edit in losers)

    def renamed_module(self, family: str, specifier: str) -> str | None:
        """The new name of the Go module whose old one an import starts with."""
        starts = (specifier, *ancestors(specifier)) if family == "go" else ()
        return next(filter(None, map(self._go_modules.get, starts)), None)

    def locals_of(self, path: str) -> set[str]:
        return self._locals.get(path, set())

    def neighbours_of(self, path: str) -> set[str]:
        return self._neighbours.get(path, set())

    def has(self, family: str, name: str) -> bool:
        return (family, name) in self._edits

    def is_renamed(self, absence: Absence) -> bool:
        """Whether the change gave a member another name."""
        is_member = isinstance(absence.owner, Instance)
        return is_member and self._is_renamed(absence.user.language.family, absence.name)

    def is_renamed_whole(self, family: str, name: str) -> bool:
        """Whether it was renamed, and nothing in it pointed to a supertype's of that name."""
        olds = (edit.old for edit in self._edits.get((family, name), ()) if edit.old)
        return self._is_renamed(family, name) and not any(may_override(old, name) for old in olds)

    def _find_renamed(self, family: str, name: str) -> bool:
        edits = self._edits.get((family, name), ())
        return any(is_plain_rename(edit, name, self._change) for edit in edits)

    def describe(self, family: str, name: str, likely_path: str) -> str:
        edits = self._edits[family, name]
        edit = next((one for one in edits if one.path == likely_path), edits[0])
        assert edit.old
        if is_default_export(family, name):
            return f"{edit.old.path} no longer has the default export that is imported here"
        if family == "python" and name == module_name(edit.old.path) and not _defines(edit, name):
            fate = f"is now {edit.path}" if edit.new else "is removed"
            return f"`{name}` is still imported, but {edit.old.path} {fate}"
        if family == "jvm" and name in self._accessed and _defines(edit, self._accessed[name]):
            return _lost_accessor(edit, name, self._accessed[name])
        if home := self._new_home(edit, name):
            return f"{no_longer_provided(name, edit.old.path, None)}; moved to {home}?"
        if all(one.kind == "import" for _, one in definitions_of(edit.old) if one.name == name):
            renaming = (one for one in edits if _is_followed(edit, likely_successor(one, name)))
            edit = next(renaming, edit)
        return still_used(edit, name)

    def _new_home(self, loser: Edit, name: str) -> str | None:
        """The one other file that has gained a definition of the same name and kind."""

        def kinds(version: Version | None) -> set[str]:
            return {one.kind for _, one in definitions_of(version) if one.name == name}

        lost = kinds(loser.old) - {"import", "field", "method", "property"}
        others = (one for one in self._change if one is not loser and name in one.new_text)
        homes = [one.path for one in others if lost & (kinds(one.new) - kinds(one.old))]
        return homes[0] if len(homes) == 1 else None


def _lost_accessor(edit: Edit, name: str, field: str) -> str:
    assert edit.old
    text = f"`{name}` is still used, but {edit.old.path} no longer has its field `{field}`"
    successor = likely_successor(edit, field)
    return f"{text}; renamed to `{successor}`?" if successor else text


def _is_followed(importer: Edit, successor: str | None) -> bool:
    return bool(successor and whole_name(successor).search(importer.new_text))


def still_used(edit: Edit, name: str, how: str = "used") -> str:
    assert edit.old
    return no_longer_provided(name, edit.old.path, likely_successor(edit, name), how)


def no_longer_provided(name: str, path: str, successor: str | None, how: str = "used") -> str:
    text = f"`{name}` is still {how}, but {path} no longer provides it"
    return f"{text}; renamed to `{successor}`?" if successor else text


def _is_built_in(family: str, name: str) -> bool:
    """Whether the language has it even where the tree does not write it."""
    if family == "c":
        return name.startswith(("~", "operator="))
    if family == "javascript":
        return name == "exports"
    return family == "ruby" and name in CORE_TYPES


def _harmless(edit: Edit, family: str, lost: set[str]) -> set[str]:
    """Of the names that a file lost, those that no other file need miss."""
    kinds = {(one.name, one.kind) for _, one in definitions_of(edit.old) if one.name in lost}
    return {
        name
        for name, kind in kinds
        if _is_built_in(family, name)
        # Unless it is renamed, a namespace that a file no longer opens may be a library's.
        or (kind == "namespace" and not successor_of(edit, name))
        or (family == "c" and _is_left_to_library(edit, name, kind))
        or (family == "php" and kind == "method" and _is_kept_by_php(edit, name))
        or (family == "php" and kind == "function" and _was_polyfill(edit, name))
        # A Ruby script's variables are symbols, but no other file sees them.
        or (family == "ruby" and kind == "variable" and name[0].islower())
    }


def _was_polyfill(edit: Edit, function: str) -> bool:
    """Helpers stand under `function_exists` too, so its name or its path must say so."""
    named = (one for _, one in definitions_of(edit.old) if one.name == function)
    is_told = function.startswith(_POLYFILL_PREFIXES) or _POLYFILL_PATH.search(edit.path)
    is_guarded = any(one.flags & Flag.FALLBACK for one in named)
    return is_guarded and bool(is_told) and not successor_of(edit, function)


def _is_kept_by_php(edit: Edit, method: str) -> bool:
    """It calls a method in any letter case, and gives an enum some."""
    now = [one for _, one in definitions_of(edit.new)]
    if method in ("cases", "from", "tryFrom") and any(one.kind == "enum" for one in now):
        return True
    return any(
        one.name != method and one.name.lower() == method.lower()
        for one in now
        if one.kind == "method"
    )


def _is_left_to_library(edit: Edit, name: str, kind: str) -> bool:
    """Whether a name of C or C++ gives way to that of a library."""
    if re.search(rf"\busing (?:\w+::)+{name_pattern(name)};", edit.new_text):
        return True
    is_macro = kind in ("macro", "variable")  # one that renames a function is a variable
    is_stand_in = is_macro and is_conditional(edit.old.text if edit.old else "", name)
    is_replaced = kind in ("macro", "function", "type") and _SYSTEM_INCLUDE.search(edit.new_text)
    return bool(is_stand_in or is_replaced) and not successor_of(edit, name)


def is_default_export(family: str, name: str) -> bool:
    return (family, name) == ("javascript", DEFAULT_EXPORT)


def module_words(path: str) -> list[str]:
    """The words of which an import of this file has at least one."""
    *folders, name = path.split("/")
    return WORD.findall(" ".join([*folders[-1:], name.partition(".")[0]]))


def _defines(edit: Edit, name: str) -> bool:
    return any(one.name == name for _, one in definitions_of(edit.old))


def _fields(version: Version) -> set[str]:
    return {one.name for _, one in definitions_of(version) if one.kind in ("field", "variable")}


def _free_names(version: Version) -> set[str]:
    pool = version.facts.interface.expressions + version.facts.body.expressions
    return {name for op, name, _, _ in pool if op == Op.NAME}


def _renamed_variables(old: Version, new: Version) -> set[str]:
    """Those of a function whose old name is still used. A dropped one may have hidden a global."""
    freed = {name for name in _free_names(new) - _free_names(old) if name in old.text}
    if not (lost := freed and freed & (old.local_spans.keys() - new.local_spans.keys())):
        return set()
    gained = (whole_name(one) for one in new.local_spans.keys() - old.local_spans.keys())
    lines = {tuple(word.split(line)) for word in gained for line in new.lines if word.search(line)}
    return {one for one in lost if any(tuple(whole_name(one).split(o)) in lines for o in old.lines)}


def _nested_names(version: Version) -> set[str]:
    local = (one for one in version.facts.interface.definitions if one.flags & Flag.LOCAL)
    return {one.name for one in local if one.name and one.kind in ("function", "class")}


def _offered(version: Version | None) -> set[tuple[str, str, tuple[int, int]]]:
    """With who can use each name, and as what: a field does not stand in for a method."""
    return {
        (holder, one.name, (one.flags & Flag.PRIVATE, one.spaces))
        for holder, one in definitions_of(version)
    }
