"""The templates, settings and strings that still name what a change removed.

No parser links these, so a line counts only where nothing else in the tree can be meant.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from indexer.analysis.areas import is_illustration, is_migration
from indexer.analysis.change.edits import Edit
from indexer.analysis.change.lost import Lost, lost_names
from indexer.analysis.change.renames import is_plain_rename
from indexer.analysis.change.tree import Tree
from indexer.analysis.change.version import name_pattern, whole_name
from indexer.analysis.inheritance import Inheritance
from indexer.analysis.spelling import module_segments, name_segments
from indexer.analysis.text_spellings import Spelling, Spellings, is_distinctive, stem_of
from indexer.extract.hosts import code_in, host_of, template_names
from indexer.kinds import FUNCTION_KINDS, TYPE_KINDS
from indexer.store.lookups import hosts_naming, hosts_with_word
from indexer.store.relevance import code_with_word

_OPEN_MODULE = re.compile(r"import \*|\b__getattr__\b|\bglobals\(\)|sys\.modules")
# Around a name that a template itself gives a value.
_BINDING = (
    r"(?:\b(?:let|as|var|const|set|macro|function|def)[ -]+|\s#|\bfor\b[\w ,(]{{,80}}?){0}"
    r"|\b(?:with|blocktrans\w*) [^%]{{,200}}?{0} *=|(?:\bwindow\.|- ){0} *=[^=]"
    r"|(?:\bdo|\{{) *\|[\w ,(*]{{,80}}?{0}"
)
# `config.json` is a file.
_LIKE_AN_EXTENSION = re.compile(r"[a-z\d]{,4}|sqlite3?|local|example")


class Leftover(NamedTuple):
    lost: Lost
    file: str
    line: int


def left_in_text(tree: Tree, edits: list[Edit]) -> Iterator[Leftover]:
    lost = lost_names(tree, edits)
    search = _Search(tree, edits, lost)
    for one in lost:
        for path, line in search.places(one):
            yield Leftover(one, path, line)


class _Search:
    def __init__(self, tree: Tree, edits: list[Edit], lost: list[Lost]) -> None:
        self._tree, self._edits = tree, edits
        self._binds = cache(self._has_binding)
        self._is_lost_behind = cache(self._find_lost_behind)
        self._is_surely_gone = cache(self._find_surely_gone)
        self._spellings = Spellings(tree.read)
        self._is_provided = cache(self._may_be_provided)
        self._code: dict[str, list[str]] = {}  # by name: the parsed source files that have it
        words = {name for one in lost for name in template_names(one.name, one.family)}
        families = {one.family for one in lost}
        source = [p for p, f in tree.files.items() if f.family in families and f.role == "source"]
        for path, names in tree.holding(words, source):
            for name in names:
                self._code.setdefault(name, []).append(path)

    def places(self, lost: Lost) -> Iterator[tuple[str, int]]:
        for name in template_names(lost.name, lost.family):
            paths = hosts_naming(self._tree.graph, name, lost.family)
            for path in sorted({*paths, *self._code.get(name, ())}):
                if is_migration(path) or (
                    is_illustration(path) and not is_illustration(lost.edit.path)
                ):
                    continue
                for one in self._spellings.of(path, name, lost.family):
                    if self._is_broken(lost, name, path, one):
                        yield path, one.line

    def _is_broken(self, lost: Lost, name: str, path: str, one: Spelling) -> bool:
        if not one.is_code:
            return name == lost.name and self._is_dead_path(lost, one.qualifiers)
        host = host_of(path)
        if not (host and host.is_view) or lost.kind in ("import", "file", *TYPE_KINDS):
            return False
        is_own = one.qualifiers in ((), ("this",))
        if is_own and self._binds(path, name):
            return False
        if is_own and lost.owner and stem_of(path) == stem_of(lost.old.path):
            return name == lost.name and not one.is_filter and self._is_lost_behind(lost)
        if lost.kind not in FUNCTION_KINDS or not is_distinctive(name):
            return False
        is_helper = lost.family == "ruby" or (one.is_called and not lost.owner)
        has_its_form = bool(lost.owner) if one.qualifiers else is_helper
        return has_its_form and self._is_surely_gone(lost, name)

    def _find_surely_gone(self, lost: Lost, spelled: str) -> bool:
        """A framework may have what the tree merely drops, but no one renames an override."""
        is_renamed = is_plain_rename(lost.edit, lost.name, self._edits)
        if self._is_provided(spelled, lost.name, is_renamed=is_renamed) or lost.may_override:
            return False
        return lost.stands_alone or is_renamed

    def _is_dead_path(self, lost: Lost, qualifiers: tuple[str, ...]) -> bool:
        """Whether it is the whole dotted path of what is gone, and leads to nothing else."""
        path = (*lost.place, lost.owner) if lost.owner else lost.place
        if not qualifiers or path[-len(qualifiers) :] != qualifiers:
            return False
        if lost.owner:
            return self._is_surely_gone(lost, lost.name)
        if lost.family == "python":
            is_file = (
                len(qualifiers) == 1 and lost.qualified and _LIKE_AN_EXTENSION.fullmatch(lost.name)
            )
            if is_file or self._is_pinned(".".join((*qualifiers, lost.name)), lost.name):
                return False
            return self._is_top_package(path, qualifiers) and not self._has_path(lost, qualifiers)
        graph, namespace = self._tree.graph, list(qualifiers)
        spaces = (space for one in graph.named(lost.name) for space in graph.namespaces(one.row))
        return qualifiers == path and namespace not in map(name_segments, spaces)

    def _is_pinned(self, dotted: str, name: str) -> bool:
        """As a task is that keeps its old path for its name."""
        naming = re.compile(rf"""\bname *= *["']{re.escape(dotted)}["']""")
        return any(naming.search(self._tree.read(path)) for path in self._code.get(name, ()))

    def _is_top_package(self, path: tuple[str, ...], qualifiers: tuple[str, ...]) -> bool:
        above = "/".join(path[: -len(qualifiers)])
        return not above or f"{above}/__init__.py" not in self._tree.files

    def _has_path(self, lost: Lost, module: tuple[str, ...]) -> bool:
        """Whether a Python module of this name may have the name, or a submodule of it."""
        inner = "/".join(("", *module, lost.name, ""))
        has_name = re.compile(rf"(?<![\w.'\"]){name_pattern(lost.name)}").search
        for path in self._tree.of_family("python"):
            place = "/".join(("", *module_segments(path), ""))
            text = self._tree.read(path) if place.endswith(inner[: -len(lost.name) - 1]) else ""
            if inner in place or has_name(text) or _OPEN_MODULE.search(text):
                return True
        return False

    def _has_binding(self, path: str, name: str) -> bool:
        return bool(re.search(_BINDING.format(name_pattern(name)), self._tree.read(path)))

    def _find_lost_behind(self, lost: Lost) -> bool:
        """Whether the class behind a template has nothing of the name, not even by inheritance."""
        graph, new = self._tree.graph, lost.edit.new
        if not (new and stem_of(new.path) == stem_of(lost.old.path)):
            return False
        if any(one.name == lost.name for one in new.facts.interface.definitions):
            return False
        types = [one for one in graph.in_file(new.path) if one.kind in TYPE_KINDS]
        headings = {one.signature for one in lost.old.facts.outlines}
        if any(one.signature not in headings for one in types if one.name == lost.owner):
            return False  # a new supertype may be a library's
        bases = graph.symbols(
            row for one in types for row in Inheritance(graph).supertypes(one.row)
        )
        is_inherited = any(whole_name(lost.name).search(self._tree.read(o.file)) for o in bases)
        return not (is_inherited or lost.may_override)

    def _may_be_provided(self, *names: str, is_renamed: bool) -> bool:
        """Whether any code has the name other than as the call or the read of a member.

        After a rename, a bare word of Ruby is such a call too.
        """
        tree = self._tree
        for name in set(names):
            word = name_pattern(name)
            named = rf"[\s(]:{word}|{word}\s*[:=][^=:]"
            giving = re.compile(rf"(?<![.>:#@])(?<!\w){word}|{named}")
            in_ruby = re.compile(rf"""(?:\b(?:def|alias) |["']|%[iw].*){word}|{named}""")
            hosts = hosts_with_word(tree.graph, name)
            paths = {*self._code.get(name, ()), *code_with_word(tree.graph, name), *hosts}
            for path in paths:
                if (host := host_of(path)) and host.is_view:
                    is_given = self._binds(path, name)
                else:
                    pattern = (
                        in_ruby if is_renamed and tree.files[path].family == "ruby" else giving
                    )
                    is_given = bool(pattern.search(code_in("script", tree.read(path))))
                if is_given:
                    return True
        return False
