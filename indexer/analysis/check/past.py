"""The resolver for the tree as it was before the change, to ask what a name meant then."""

from collections.abc import Iterable
from functools import cache

from indexer.analysis.change.edits import Edit
from indexer.analysis.change.version import Version
from indexer.analysis.check.absences import Absence
from indexer.analysis.check.meanings import (
    is_left_to_glob,
    is_left_to_libraries,
    is_member_in,
    is_stand_in,
    is_undefined,
    starred_types,
    types_around,
    wildcard_sources,
)
from indexer.facts import Interface, Space
from indexer.kinds import Flag
from indexer.languages.layout import Layout
from indexer.link.keys import declared_keys
from indexer.link.resolver import Resolver
from indexer.link.units import FactSource, FileEntry, Symbol, Unit
from indexer.link.values import (
    NOTHING,
    Instance,
    Missing,
    Module,
    Namespace,
    Outside,
    Static,
    symbol_of,
)


def inherited_names(resolver: Resolver, symbol: Symbol) -> set[str]:
    bases = (one.symbol for one in resolver.hierarchy.lineage(symbol).types[1:])
    parts = (part for base in bases for part in resolver.hierarchy.parts(base))
    return {name for part in parts if not part.unit.is_prelude for name in part.inside}


def starred_names(resolver: Resolver, unit: Unit) -> set[str]:
    """Those that a file's wildcards may bring, also through other modules' wildcards."""
    seen, waiting = set[Unit](), [unit]
    while waiting:
        for source in wildcard_sources(resolver, waiting.pop()):
            if isinstance(source, Module) and source.symbol.unit not in seen:
                seen.add(source.symbol.unit)
                waiting.append(source.symbol.unit)
    members = (one for unit in seen for one in unit.members(unit.file))
    return {one.name for one in members if one.kind != "import" or not one.flags & Flag.PRIVATE}


def decorators(version: Version, symbol: Symbol) -> set[str]:
    """Their code, however it is laid out."""
    slot = symbol.definition.slot
    outlines = (one for one in version.facts.outlines[1:] if one.slot == slot)
    above = (version.tokens_between(one.start_line, one.line - 1) for one in outlines)
    return set("".join(token.text for tokens in above for token in tokens).split("@")[1:])


class _OldFacts:
    """Today's facts, with those of the changed files put back."""

    def __init__(self, now: FactSource, edits: list[Edit]) -> None:
        self._now = now
        self._changed = {edit.path for edit in edits}
        self._old: dict[str, Version] = {}
        self._declared: dict[int, list[str]] = {}
        self.files = {path: one for path, one in now.files.items() if path not in self._changed}
        for number, edit in enumerate(edits, 1):
            if edit.old and (language := edit.old.language):
                path, today = edit.old.path, now.files.get(edit.path)
                self._old[path] = edit.old
                self.files[path] = FileEntry(
                    -number, language.name, today.role if today else "source"
                )
                for key in declared_keys(edit.old.facts.interface, language):
                    self._declared.setdefault(key, []).append(path)

    def interface(self, path: str) -> Interface:
        return self._old[path].facts.interface if path in self._old else self._now.interface(path)

    def prelude(self, name: str) -> Interface:
        return self._now.prelude(name)

    def declaring(self, declared_key: int) -> Iterable[str]:
        kept = [path for path in self._now.declaring(declared_key) if path not in self._changed]
        return kept + self._declared.get(declared_key, [])


class Past:
    """Takes today's files and symbols, and answers for their old selves."""

    def __init__(self, now: FactSource, layout: Layout, edits: list[Edit]) -> None:
        self._old = {edit.old.path: edit.old for edit in edits if edit.old}
        texts = {path: version.text for path, version in self._old.items()}
        paths = {*layout.paths} - {edit.path for edit in edits} | texts.keys()
        self._moved = {edit.path: edit.old.path for edit in edits if edit.old}
        self._same = cache(self._find_same)
        self.layout = Layout(paths, lambda p: texts.get(p) or layout.read(p), layout.package)
        self.resolver = Resolver(_OldFacts(now, edits), self.layout)

    def text(self, unit: Unit) -> str:
        """Of an old file; empty if the change left it alone."""
        return self._old[unit.path].text if unit.path in self._old else ""

    def version(self, path: str) -> Version | None:
        """Of an old file, if the change touched it."""
        return self._old.get(path)

    def unit(self, unit: Unit) -> Unit | None:
        return self.resolver.project.unit(self._moved.get(unit.path, unit.path))

    def module(self, user: Unit, specifier: str) -> str | None:
        """The file or folder that an import led to."""
        path = self._moved.get(user.path, user.path)
        return self.resolver.project.probe(user.language, path, specifier)

    def has_name(self, scope: Symbol, name: str) -> bool:
        then = self._same(scope) or self._same(scope.unit.file)
        if then is None:
            return False
        if not is_undefined(self.resolver, then, name):
            return not self._is_state_of_component(then, name)
        # The resolver passes over a static import of a field whose type is a library's.
        return any(name in one.inside for one in starred_types(self.resolver, then.unit))

    def _is_state_of_component(self, scope: Symbol, name: str) -> bool:
        """A prop or data of Vue, which a spread or a call may bring just as well."""
        unit = scope.unit
        if unit.language.name != "vue" or not is_undefined(self.resolver, unit.file, name):
            return False
        named = unit.named(name)
        is_computed = any(one.parent and one.parent.name == "computed" for one in named)
        return not (is_computed or any(one.kind == "method" for one in named))

    def has_member_in(self, scope: Symbol, name: str) -> bool:
        then = self._same(scope)
        if then is None:
            return False
        accessor, types = self.resolver.extensions.accessor, types_around(self.resolver, then)
        return is_member_in(self.resolver, then, name) or any(
            accessor(scope.unit, Instance(one), name) for one in types
        )

    def outside_supertypes(self, symbol: Symbol) -> tuple[str, ...]:
        then = self._same(symbol)
        return self.resolver.hierarchy.lineage(then).outside if then else ()

    def member(self, symbol: Symbol, name: str) -> Symbol | None:
        """What a type had under a name."""
        then = self._same(symbol)
        for part in self.resolver.hierarchy.inherited_parts(then) if then else ():
            for member in part.unit.children(part, name, Space.ANY):
                return member
        return None

    def modifiers(self, member: Symbol) -> str:
        """The text that stood before the name of an old member."""
        old = self._old.get(member.unit.path)
        return old.modifiers(member.definition.slot) if old else ""

    def decorators(self, symbol: Symbol) -> set[str]:
        """Those that a type in a changed file had."""
        then = self._same(symbol)
        old = self._old.get(then.unit.path) if then else None
        return decorators(old, then) if old and then else set()

    def overloads(self, symbol: Symbol, name: str) -> list[Symbol]:
        """A type's own methods of a name."""
        then = self._same(symbol)
        return then.unit.children(then, name, Space.CALL | Space.APART) if then else []

    def home_of(self, user: Unit, name: str) -> str | None:
        """The file that defined what a name meant at the top of another."""
        then = self._same(user.file)
        found = then and symbol_of(self.resolver.names.lookup(then, name, Space.ANY))
        return found.unit.path if found else None

    def has_member(self, absence: Absence) -> bool:
        owner = absence.owner
        if isinstance(owner, (Module, Instance)):
            then = self._same(owner.symbol)
            if then is None:
                return False
            owner = type(owner)(then)
        elif not isinstance(owner, Namespace):
            return False
        elif package := self.resolver.project.unit(f"{owner.name}__init__.py"):
            owner = Module(package.file)
        receiver = Static(owner) if absence.is_static else owner
        found = self.resolver.members.get(absence.user, receiver, absence.name, absence.space)
        if absence.space & Space.CALL and isinstance(found, Missing):
            found = self.resolver.extensions.accessor(absence.user, receiver, absence.name) or found
        is_guessed = isinstance(found, Outside) and is_left_to_libraries(
            self.resolver, absence.user, owner, absence.name
        )
        is_guessed |= is_left_to_glob(self.resolver, owner, absence.name)
        is_guessed |= is_stand_in(owner, found)
        return not (is_guessed or found is NOTHING or isinstance(found, Missing))

    def inherited(self, symbol: Symbol) -> set[str]:
        """The names that a type had from its supertypes."""
        then = self._same(symbol)
        return inherited_names(self.resolver, then) if then else set()

    def starred(self, unit: Unit) -> set[str]:
        """The names that a file had from its wildcard imports."""
        then = self._same(unit.file)
        return starred_names(self.resolver, then.unit) if then else set()

    def _find_same(self, symbol: Symbol) -> Symbol | None:
        unit = self.unit(symbol.unit)
        if unit is None or symbol.parent is None:
            return unit.file if unit else None
        wanted = symbol.definition.qualified
        return next((o for o in unit.named(symbol.name) if o.definition.qualified == wanted), None)
