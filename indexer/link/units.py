"""The files' interfaces as the resolver holds them, loaded on demand."""

from collections import defaultdict
from collections.abc import Container, Iterable, Mapping
from functools import cached_property
from typing import NamedTuple, Protocol

from indexer.facts import Definition, Interface, key
from indexer.kinds import SLOT_BITS, TYPE_KINDS, Flag
from indexer.languages import registry
from indexer.languages.base import Language
from indexer.languages.layout import Layout, ModuleFinder
from indexer.languages.projects import USED, Projects
from indexer.link import keys
from indexer.link.memo import Memo
from indexer.model import Probe

_UNNAMEABLE = Flag.LOCAL | Flag.SHADOWED
_NOTHING_INSIDE: dict[str, list[int]] = {}


class FileEntry(NamedTuple):
    id: int
    language: str
    role: str


class FactSource(Protocol):
    """The parsed files of one state of the tree."""

    @property
    def files(self) -> Mapping[str, FileEntry]: ...

    def interface(self, path: str) -> Interface: ...

    def prelude(self, name: str) -> Interface:
        """What the standard library of this language offers."""

    def declaring(self, declared_key: int) -> Iterable[str]:
        """The files that list something under this key."""


class Symbol:
    """A definition in a loaded file. There is one object for each, so identity is equality."""

    __slots__ = (
        "definition", "flags", "id", "inside", "key", "kind", "name", "parent", "position", "unit",
    )  # fmt: skip

    def __init__(self, unit: "Unit", position: int, definition: Definition) -> None:
        self.unit = unit
        self.position = position
        self.definition = definition
        self.name, self.kind, self.flags = definition.name, definition.kind, definition.flags
        self.inside = unit.inside.get(position, _NOTHING_INSIDE)  # positions, by name
        self.parent = unit.symbol(definition.parent) if definition.parent >= 0 else None
        self.key = key(self.name or keys.label(unit.definitions, definition), unit.key)
        is_stored = not unit.is_prelude and not self.flags & Flag.HIDDEN
        self.id = unit.entry.id << SLOT_BITS | definition.slot if is_stored else 0  # its row

    def __repr__(self) -> str:
        return f"{self.unit.path}::{self.definition.qualified}"


class Unit:
    def __init__(self, path: str, entry: FileEntry, interface: Interface) -> None:
        self.path = path
        self.entry = entry
        self.is_prelude = not entry.id
        self.key = key(path)
        self.language = registry.load(entry.language)
        self.interface = interface
        self.definitions = interface.definitions
        self._symbols: dict[int, Symbol] = {}
        self.inside: dict[int, dict[str, list[int]]] = defaultdict(dict)
        for position, one in enumerate(self.definitions):
            if not one.flags & _UNNAMEABLE and one.kind != "extension":
                self.inside[one.parent].setdefault(one.name, []).append(position)
        self.file = self.symbol(0)

    def symbol(self, position: int) -> Symbol:
        symbol = self._symbols.get(position)
        if symbol is None:
            symbol = self._symbols[position] = Symbol(self, position, self.definitions[position])
        return symbol

    def of_kinds(self, kinds: Container[str]) -> list[Symbol]:
        return [self.symbol(at) for at, one in enumerate(self.definitions) if one.kind in kinds]

    def named(self, name: str) -> list[Symbol]:
        return list(map(self.symbol, self._by_name.get(name, ())))

    @cached_property
    def _by_name(self) -> dict[str, list[int]]:
        positions = defaultdict(list)
        for position, one in enumerate(self.definitions):
            positions[one.name].append(position)
        return positions

    def members(self, parent: Symbol) -> list[Symbol]:
        return [self.symbol(position) for named in parent.inside.values() for position in named]

    @cached_property
    def has_private(self) -> bool:
        return keys.has_private(self.definitions)

    @cached_property
    def aliases(self) -> list[tuple[str, str]]:
        return list(keys.aliases(self.interface, self.language))

    @cached_property
    def blocks(self) -> dict[str, list[Symbol]]:
        """The places where the file opens each namespace."""
        blocks = defaultdict(list)
        for position, one in enumerate(self.definitions):
            if one.kind in ("file", "namespace"):
                blocks[one.namespace].append(self.symbol(position))
        return blocks

    def children(self, parent: Symbol, name: str, space: int) -> list[Symbol]:
        found = []
        for position in parent.inside.get(name, ()):
            if self.definitions[position].spaces & space:
                found.append(self.symbol(position))  # noqa: PERF401 (slower for one or none)
        return found


class Project:
    """Every way from one file to another. Each records its key with the running query."""

    def __init__(self, source: FactSource, layout: Layout, memo: Memo) -> None:
        self._source = source
        self._layout = layout
        self._memo = memo
        self._units: dict[str, Unit] = {}
        self._preludes: dict[str, Unit] = {}
        self._common: dict[str, frozenset[str]] = {}
        self._of_containers: dict[str, frozenset[str]] = {}
        self._finders: dict[str, ModuleFinder] = {}
        self._projects: dict[str, Projects] = {}
        self._declaring: dict[tuple[str, str, str], tuple[int, list[str]]] = {}
        self._homes: dict[tuple[str, str, str], frozenset[str]] = {}
        # (importer, specifier) -> what it led to; asked again when files come or go.
        self.probes: dict[tuple[str, str], str | None] = {}
        self.new_probes: list[Probe] = []

    def release(self) -> None:
        """Cut the cycles of the files and the answers, which frees them. Nothing works after it."""
        for holder in (self._memo, *self._units.values(), self):
            vars(holder).clear()

    def unit(self, path: str) -> Unit | None:
        unit = self._units.get(path)
        if unit is None and (entry := self._source.files.get(path)):
            unit = self._units[path] = Unit(path, entry, self._source.interface(path))
        return unit

    def prelude(self, language: Language) -> Unit | None:
        name = language.prelude
        if name and name not in self._preludes:
            entry = FileEntry(0, name, "vendored")
            self._preludes[name] = Unit("", entry, self._source.prelude(name))
        return self._preludes.get(name)

    def common_names(self, language: Language) -> frozenset[str]:
        """The member names that the standard library uses too."""
        if language.prelude not in self._common:
            unit = self.prelude(language)
            symbols = map(unit.symbol, range(len(unit.definitions))) if unit else ()
            standard = (one for one in symbols if not framework_of(one))
            names = frozenset(one.name for one in standard if _is_member(one.definition))
            if further := language.further_prelude:
                names |= self.common_names(registry.load(further))
            self._common[language.prelude] = names
        return self._common[language.prelude]

    def container_names(self, language: Language) -> frozenset[str]:
        """Those of the common names that no catch-all type of the prelude lists."""
        if language.prelude not in self._of_containers:
            unit = self.prelude(language)
            types = unit.of_kinds(TYPE_KINDS) if unit else ()
            loose = {name for one in types if one.name.endswith("Common") for name in one.inside}
            self._of_containers[language.prelude] = self.common_names(language) - loose
        return self._of_containers[language.prelude]

    def abstract_methods(self, interface: Symbol) -> tuple[str, ...]:
        self._memo.keys.add(keys.members_key(interface.key))
        members = interface.unit.members(interface)
        return tuple(one.name for one in members if one.flags & Flag.DECLARATION)

    def finder(self, language: Language) -> ModuleFinder:
        if language.family not in self._finders:
            self._finders[language.family] = language.finder(self._layout)
        return self._finders[language.family]

    def probe(self, language: Language, importer: str, specifier: str) -> str | None:
        self._memo.keys.add(keys.probe_key(importer, specifier))
        return self.find(language, importer, specifier)

    def find(self, language: Language, importer: str, specifier: str) -> str | None:
        """Like `probe`, for a caller that records `keys.includes_key` instead."""
        if (importer, specifier) not in self.probes:
            found = self.probes[importer, specifier] = self.finder(language).locate(
                importer, specifier
            )
            self.new_probes.append(Probe(language.name, importer, specifier, found))
        return self.probes[importer, specifier]

    def projects(self, language: Language) -> Projects:
        """It needs no key: when old files change projects, their whole family is relinked."""
        if language.family not in self._projects:
            self._projects[language.family] = Projects(self._layout, language.family)
        return self._projects[language.family]

    def used_projects(self, language: Language, folder: str) -> frozenset[str]:
        projects, specifier = self.projects(language), USED + language.family
        self._memo.keys.add(keys.probe_key(folder, specifier))
        if (folder, specifier) not in self.probes:
            digest = self.probes[folder, specifier] = projects.digest(folder)
            self.new_probes.append(Probe(language.name, folder, specifier, digest))
        return projects.used_by(folder)

    def children(self, parent: Symbol, name: str, space: int) -> list[Symbol]:
        self._memo.keys.add(key(name, parent.unit.key))
        return parent.unit.children(parent, name, space)

    def declaring(self, language: Language, container: str, name: str) -> list[str]:
        entry = self._declaring.get((language.family, container, name))
        if entry is None:
            declared = keys.declared_key(language.family, container, name)
            entry = declared, sorted(self._source.declaring(declared))
            self._declaring[language.family, container, name] = entry
        self._memo.keys.add(entry[0])
        return entry[1]

    def homes(self, language: Language, container: str, name: str) -> frozenset[str]:
        """Like `declaring`, as a set."""
        paths, query = self.declaring(language, container, name), (language.family, container, name)
        if query not in self._homes:
            self._homes[query] = frozenset(paths)
        return self._homes[query]

    def declared(
        self, language: Language, container: str, name: str, among: frozenset[str] | None = None
    ) -> list[Symbol]:
        """The definitions that the tree-wide index lists under this container and name."""
        found = []
        paths = self.declaring(language, container, name)
        for path in paths if among is None else filter(among.__contains__, paths):
            unit = self.unit(path)
            if unit and unit.language.family == language.family:
                listed = [
                    symbol
                    for symbol in unit.named(name)
                    if container
                    in keys.containers(unit.definitions, symbol.definition, unit.language)
                ]
                # The index answers for a partial type, which may lie in thousands of files.
                if not all(symbol.flags & Flag.PARTIAL for symbol in listed):
                    self._memo.keys.add(key(name, unit.key))
                found += listed
        return found

    def aliases_of(self, language: Language, name: str) -> list[str]:
        """The other names that the tree's type aliases give to types of this name."""
        units = map(self.unit, self.declaring(language, keys.ALIASES, name))
        pairs = (pair for unit in units if unit for pair in unit.aliases)
        return list(dict.fromkeys(alias for target, alias in pairs if target == name))

    def listed(self, language: Language, container: str, name: str) -> list[Symbol]:
        """Like `declared`, but remembered, so the caller must leave the list as it is."""
        query = "listed", language.family, container, name
        return self._memo.get(query, list[Symbol](), self.declared, language, container, name)


def framework_of(symbol: Symbol) -> Symbol | None:
    """The module of a prelude that holds it, where each describes a framework."""
    while symbol.parent and symbol.parent.parent:
        symbol = symbol.parent
    return symbol if symbol.kind == "trait" and symbol.unit.language.class_objects else None


def _is_member(definition: Definition) -> bool:
    return definition.parent > 0 or (definition.kind == "function" and bool(definition.bases))
