"""Uses of names that are not there: those that the change adds, and those that it leaves behind.

The files in question are resolved again, since the index does not keep what a name was missing
from. A name that the same owner had before the change is "removed"; any other is "missing".
"""

from collections.abc import Iterator
from contextlib import closing, suppress
from difflib import get_close_matches
from functools import cache, cached_property

from indexer.analysis.change.edits import Edit
from indexer.analysis.change.tree import Tree
from indexer.analysis.check.absences import Absence, FileAbsences, once_per_import
from indexer.analysis.check.arguments.calls import UnfitCalls
from indexer.analysis.check.arguments.overloads import UnfitOverloads
from indexer.analysis.check.c_fields import stale_fields
from indexer.analysis.check.doubts import Doubts
from indexer.analysis.check.findings import Finding
from indexer.analysis.check.go_assertions import broken_assertions
from indexer.analysis.check.heirs import unfit_heirs
from indexer.analysis.check.keyed import keyed_absences
from indexer.analysis.check.meanings import (
    is_left_to_glob,
    is_undefined,
)
from indexer.analysis.check.orphans import orphans
from indexer.analysis.check.overrides import may_be_inherited
from indexer.analysis.check.past import Past, decorators, inherited_names, starred_names
from indexer.analysis.check.quoted import quoted_absences
from indexer.analysis.check.reads import may_read, with_reads
from indexer.analysis.check.removals import Removals, is_default_export
from indexer.analysis.check.script_routes import is_routing, unrouted_imports
from indexer.analysis.check.strays import EXTENDED, stray_lines
from indexer.analysis.check.unimplemented import Unimplemented, concerns_types
from indexer.analysis.text_spellings import is_distinctive
from indexer.facts import DEFAULT_EXPORT
from indexer.kinds import TYPE_KINDS, Flag
from indexer.link.memo import TooDeepError
from indexer.link.resolver import Resolver
from indexer.link.units import FileEntry, Symbol, Unit
from indexer.link.values import Instance, Module, Namespace
from indexer.refresh.jobs import layout_of
from indexer.store.cache import Cache
from indexer.store.facts import FactReader
from indexer.store.graph import StoredSymbol

_OWN_ROLES = ("source", "test")
_MIN_LIKENESS = 0.7


def broken_names(tree: Tree, edits: list[Edit]) -> list[Finding]:
    entries, rows = {}, {}
    for path, file in tree.files.items():
        if file.language and file.facts:
            entries[path], rows[path] = FileEntry(file.id, file.language, file.role), file.facts
    with closing(FactReader(Cache(tree.root).facts_path, entries, rows)) as facts:
        return list(_NameCheck(tree, edits, facts).findings())


class _NameCheck:
    def __init__(self, tree: Tree, edits: list[Edit], facts: FactReader) -> None:
        self._tree = tree
        self._edits = edits
        self._facts = facts
        self._layout = layout_of(tree.root, tree.settings, tree.files)
        self._resolver = Resolver(facts, self._layout)
        self._doubts = Doubts(tree, self._resolver)
        self._removals = Removals(edits)
        self._spellings = cache(lambda old: FileAbsences.spellings(with_reads(old) or old.facts))

    @cached_property
    def _past(self) -> Past:
        return Past(self._facts, self._layout, self._edits)

    def findings(self) -> Iterator[Finding]:
        tree, edited = self._tree, {edit.path: edit for edit in self._edits if edit.new}
        for edit in edited.values():
            with suppress(TooDeepError, RecursionError):
                self._add_disinherited(edit)
                self._add_unstarred(edit)
        mentions: dict[str, set[str]] = {}
        for family, words in self._removals.words.items():
            own = [path for path in tree.of_family(family) if tree.files[path].role in _OWN_ROLES]
            mentions.update(tree.holding(words, own))
        for path in sorted({*edited, *mentions}):
            if path in self._facts.files and tree.files[path].role in _OWN_ROLES:
                removed = mentions.get(path, set()) | self._removals.locals_of(path)
                removed |= self._removals.neighbours_of(path)
                found = list(self._in_file(path, edited.get(path), removed))
                yield from found
                if tree.files[path].language in EXTENDED and path in mentions:
                    yield from self._strays(path, edited.get(path), mentions[path], found)
        heirs = [
            *orphans(tree, self._edits, self._resolver),
            *unfit_heirs(tree, self._edits, self._resolver),
        ]
        yield from heirs
        yield from stale_fields(tree, self._edits, self._resolver)
        if any(map(is_routing, self._edits)):
            yield from unrouted_imports(tree, self._edits, self._past.layout, self._layout)
        if concerns_types(self._edits):
            yield from Unimplemented(tree, self._resolver, self._past).findings(self._edits, heirs)
        if of_go := [one for one in self._edits if one.path.lower().endswith(".go")]:
            yield from broken_assertions(tree, of_go, self._resolver, self._past, heirs)
        change = tree, self._edits, self._resolver, self._facts, lambda: self._past
        yield from UnfitCalls(*change, self._doubts).findings()
        yield from UnfitOverloads(*change).findings()

    def _add_disinherited(self, edit: Edit) -> None:
        """A type that loses a supertype loses its members."""
        unit = self._resolver.project.unit(edit.path)
        if not (unit and edit.old and edit.old.language):
            return
        derived = {one.qualified for one in edit.old.facts.interface.definitions if one.bases}
        for position, one in enumerate(unit.definitions):
            if one.qualified in derived and one.kind in TYPE_KINDS:
                symbol = unit.symbol(position)
                lost = self._past.inherited(symbol) - inherited_names(self._resolver, symbol)
                self._removals.add(edit, unit.language.family, lost)

    def _add_unstarred(self, edit: Edit) -> None:
        """A file that drops a wildcard, or a name from `__all__`, stops passing names on."""
        unit = self._resolver.project.unit(edit.path)
        old = edit.old.facts.interface if edit.old and edit.old.language else None
        if not (unit and old and unit.language.family in ("python", "javascript")):
            return
        lost = (
            self._past.starred(unit) - starred_names(self._resolver, unit)
            if old.wildcards
            else set()
        )
        if (listed := unit.interface.wildcard_names) is not None and "*" not in listed:
            lost |= set(old.wildcard_names or unit.file.inside) - set(listed)
        self._removals.add(edit, unit.language.family, lost - {DEFAULT_EXPORT, "*"})

    def _in_file(self, path: str, edit: Edit | None, removed: set[str]) -> Iterator[Finding]:
        version = self._tree.version(path)
        is_moved = bool(edit and edit.old and edit.old.path != path)
        new_lines = set(edit.new_lines if edit and not self._tree.new_error_line(edit) else ())
        is_read = edit or may_read(version, removed & self._removals.fields)
        wider = with_reads(version) if is_read else None
        body = wider.body if wider else self._facts.body(path)
        file = FileAbsences(self._resolver, version, body, self._was_there)
        imported: set[str] = set()
        absences = once_per_import(file.find(new_lines, removed, every_import=is_moved), version)
        quoted = quoted_absences(self._resolver, version, removed, self._was_there)
        keyed = keyed_absences(
            self._tree, self._resolver, version, file.callee, new_lines, removed, self._was_there
        )
        for absence in (*absences, *quoted, *keyed):
            is_new = absence.may_be_new(new_lines)
            with suppress(TooDeepError, RecursionError):
                if self._was_there(absence):
                    gone = absence._replace(is_renamed=self._removals.is_renamed(absence))
                    if not self._doubts.about(gone, version, was_there=True):
                        yield Finding(path, absence.line, "removed", self._removed(absence))
                elif absence.use == "import" or absence.name not in imported:
                    is_new = is_new and not self._was_missing(absence, edit)
                    if is_new and not self._doubts.about(absence, version, was_there=False):
                        yield Finding(path, absence.line, "missing", self._missing(absence))
            if absence.use == "import":
                imported.add(absence.name)

    def _strays(
        self, path: str, edit: Edit | None, names: set[str], known: list[Finding]
    ) -> Iterator[Finding]:
        family, version = self._tree.files[path].family or "", self._tree.version(path)
        for name in (one for one in sorted(names) if self._removals.is_renamed_whole(family, one)):
            lines = stray_lines(self._tree, self._resolver, self._past, version, edit, name)
            for line in lines - {one.line for one in known if f"`{name}`" in one.message}:
                yield Finding(path, line, "removed", self._removals.describe(family, name, path))

    def _was_there(self, absence: Absence) -> bool:
        user, name = absence.user, absence.name
        if absence.is_module:
            # A file that stayed can be lost to the resolver by an unrelated change of layout.
            place = self._past.module(user, name)
            is_sure = name[:1] == "." or self._removals.renamed_module(user.language.family, name)
            return place is not None and bool(is_sure or not self._exists(user, place))
        is_neighbour = absence.scope and name in self._removals.neighbours_of(user.path)
        if not (is_neighbour or self._removals.has(user.language.family, name)):
            return False
        past, resolver = self._past, self._resolver
        holder = Module(absence.scope) if absence.scope else absence.owner
        if (
            holder
            and is_left_to_glob(resolver, holder, name)
            and self._removals.may_be_globbed(name)
        ):
            return False
        if absence.scope and absence.spelling and name in self._removals.locals_of(user.path):
            return True
        if scope := absence.scope:
            if self._removals.was_named_after_type(user.language.family, name):
                return False
            # That a file has a name is a loose test, so it must fail now to mean anything.
            had_name = past.has_name(scope, name)
            if user.language.labelled and name[0].islower():  # another type's property is no global
                had_name = had_name and past.home_of(user, name) is not None
            is_lost = past.has_member_in(scope, name) or (
                had_name and is_undefined(resolver, scope, name)
            )
        else:
            is_lost = past.has_member(absence)
        if not is_lost or self._has_new_decorator(absence):
            return False
        return not may_be_inherited(resolver, past, absence) or self._was_own(absence)

    def _was_own(self, absence: Absence) -> bool:
        """A name that the tree has once and then renames is hardly that of a library's hook."""
        family, name = absence.user.language.family, absence.name
        is_telling = is_distinctive(name.lower() if name.isupper() else name)
        is_sole = is_telling and all(map(self._only_delegates, self._tree.graph.named(name)))
        return is_sole and self._removals.is_renamed_whole(family, name)

    def _only_delegates(self, method: StoredSymbol) -> bool:
        line = self._tree.read(method.file).split("\n")[method.line - 1]
        return line.lstrip().startswith("delegate ")

    def _has_new_decorator(self, absence: Absence) -> bool:
        """It may make the member now. One that stayed did not make it before, so it will not."""
        owner = absence.owner
        for part in self._doubts.types.parts(owner.symbol) if isinstance(owner, Instance) else ():
            if new := next((one.new for one in self._edits if one.path == part.unit.path), None):
                then = self._past.decorators(part)
                if part.flags & Flag.DYNAMIC and decorators(new, part) - then:
                    return True
        return False

    def _exists(self, user: Unit, place: str) -> bool:
        if user.language.family == "go":  # a folder with no code left is no package
            return bool(self._tree.package("go", place[:-1]))
        return place in self._tree.files or place[:-1] in self._layout.folders

    def _was_missing(self, absence: Absence, edit: Edit | None) -> bool:
        """Whether the file made the same use before, so that the change is not to blame."""
        old = edit.old if edit else None
        if not (old and old.language and absence.name in old.text):
            return False
        return absence.spelling in self._spellings(old)

    def _removed(self, absence: Absence) -> str:
        if absence.is_module:
            if module := self._removals.renamed_module(absence.user.language.family, absence.name):
                return f"`{absence.name}` is still imported, but its module is now `{module}`"
            place = self._past.module(absence.user, absence.name)
            moves = (e.path for e in self._edits if e.old and e.old.path == place != e.path)
            if moved := next(moves, None):
                return f"`{absence.name}` is still imported, but {place} is now {moved}"
            if place and self._exists(absence.user, place):
                return f"`{absence.name}` no longer leads to {place} from this folder"
            return f"`{absence.name}` is still imported, but {place} is removed"
        if not self._removals.has(absence.user.language.family, absence.name):
            return f"`{absence.name}` is still used, but this file has left its package"
        owner = absence.owner
        home = owner.symbol.unit.path if isinstance(owner, (Module, Instance)) else None
        return self._removals.describe(
            absence.user.language.family, absence.name, home or absence.user.path
        )

    def _missing(self, absence: Absence) -> str:
        name, owner = absence.name, absence.owner
        if absence.is_module:
            return f"there is no module `{name}`"
        if isinstance(owner, Module) and is_default_export(owner.symbol.unit.language.family, name):
            return f"{owner.symbol.unit.path} has no default export; import a name in braces"
        if isinstance(owner, Namespace):
            text = f"{owner.name or './'} has no `{name}`"
        elif isinstance(owner, Module):
            text = f"{owner.symbol.name or owner.symbol.unit.path} has no `{name}`"
        elif isinstance(owner, Instance):
            text = f"{_type_name(owner.symbol)} ({owner.symbol.unit.path}) has no `{name}`"
        else:
            text = f"`{name}` is neither defined nor imported here"
        if close := get_close_matches(name, self._names_beside(absence), 1, _MIN_LIKENESS):
            return f"{text}; did you mean `{close[0]}`?"
        family = absence.user.language.family
        named = (one for one in self._tree.graph.named(name) if not one.flags & Flag.LOCAL)
        elsewhere = [one.id for one in named if one.family == family]
        return f"{text}; there is {elsewhere[0]}" if len(elsewhere) == 1 else text

    def _names_beside(self, absence: Absence) -> list[str]:
        owner, holders = absence.owner, [absence.user.file]
        if isinstance(owner, Instance):
            holders = self._doubts.types.parts(owner.symbol)
        elif isinstance(owner, Module):
            holders = [owner.symbol]
        elif isinstance(owner, Namespace):
            inside = self._tree.in_folder(owner.name[:-1])
            holders = [unit.file for unit in map(self._resolver.project.unit, inside) if unit]
        names = {member.name for one in holders for member in one.unit.members(one)}
        return sorted(names - {absence.name})


def _type_name(symbol: Symbol) -> str:
    """A literal goes by the name of its alias."""
    alias = symbol.parent.name if symbol.parent and symbol.parent.kind == "type" else ""
    return symbol.name or alias or "its type"
