"""What one shared namespace, which spans files, holds under a name for a given file."""

from typing import TYPE_CHECKING

from indexer.facts import Space, key
from indexer.kinds import Flag
from indexer.languages.base import Language
from indexer.link import includes, keys
from indexer.link.include_graph import IncludeGraph
from indexer.link.namesakes import preferred
from indexer.link.units import Symbol, Unit
from indexer.link.values import FOREIGN, NOT_FOUND, UNKNOWN, Namespace, Value, union

if TYPE_CHECKING:
    from indexer.link.resolver import Resolver


class Namespaces:
    def __init__(self, resolver: "Resolver") -> None:
        self._resolver = resolver
        self._memo = resolver.memo
        self._project = resolver.project
        self._sight = resolver.sight
        self._wildcards = resolver.wildcards
        self._graph = IncludeGraph(resolver.project, resolver.memo)

    def exists(self, user: Unit, namespace: str) -> bool:
        return bool(self._project.declaring(user.language, keys.NAMESPACES, namespace))

    def find(
        self, user: Unit, namespace: str, name: str, space: int, own: list[Symbol] | None = None
    ) -> Value:
        language = user.language
        listed = self._project.listed(language, namespace, name)
        symbols = [symbol for symbol in listed if symbol.definition.spaces & space]
        is_settled = True
        if symbols and self._project.projects(language).are_several:
            symbols, is_settled = self._in_sight(user, symbols, (namespace, name, space))
        if not language.shared_namespaces and not user.file.flags & Flag.GLOBAL:
            # Only scripts count on one another's names.
            symbols = [one for one in symbols if not one.unit.file.flags & Flag.GLOBAL]
        if language.global_objects and user.entry.role == "source":  # a test's stub is not there
            symbols = [one for one in symbols if one.unit.entry.role != "test"]
        if not namespace and symbols and self._is_bounded(user):
            symbols = [one for one in symbols if not self._needs_import(one.unit)]
        if language.includes and language.nested_namespaces:
            own = self._unlisted(user, namespace, name, space)
        symbols += [symbol for symbol in own or () if symbol not in symbols]
        kept, is_sure = preferred(user, symbols, self._graph) if symbols else ([], False)
        if kept:
            is_sure |= namespace.endswith("/")  # a folder's namesakes are variants of one thing
            if not is_sure and language.includes and includes.are_too_many(kept):
                return UNKNOWN
            value = self._resolver.of_symbols(kept)
            return value if is_sure and is_settled else union([value, UNKNOWN])
        if not is_settled:
            return FOREIGN
        inner = f"{namespace}.{name}" if namespace else name
        if language.shared_namespaces and space != Space.CALL and self.exists(user, inner):
            return Namespace(inner)
        return NOT_FOUND

    def _in_sight(
        self, user: Unit, listed: list[Symbol], asked: tuple[str, str, int]
    ) -> tuple[list[Symbol], bool]:
        """The same for all files of a project and role. The caller records the keys of `listed`."""
        query = "meant", user.language.family, self._sight.home(user), user.entry.role, *asked
        meant, is_settled = self._memo.get(query, (listed, True), self._sight.meant, user, listed)
        return list(meant), is_settled

    def importers_for(self, user: Unit) -> list[Unit]:
        """The files with imports that hold for all files of the user's project."""
        query = "importers", user.language.family, self._sight.home(user)
        return self._memo.get(query, list[Unit](), self._importers_for, user)

    def _importers_for(self, user: Unit) -> list[Unit]:
        files = self._project.declared(user.language, keys.GLOBAL_IMPORTERS, "")
        return self._units_of(self._sight.taken_in(user, files))

    def _units_of(self, files: list[Symbol]) -> list[Unit]:
        self._memo.keys.update(one.key for one in files)
        return [one.unit for one in files]

    def _is_bounded(self, unit: Unit) -> bool:
        boundary = self._project.finder(unit.language).boundary
        return bool(boundary and self._project.probe(unit.language, unit.path, boundary))

    def _needs_import(self, home: Unit) -> bool:
        """Unless any module passes its names on."""
        query, language = ("passed on", home.language.family), home.language
        passed_on = self._memo.get(query, set[Value](), self._passed_on, language)
        return self._is_bounded(home) and Namespace(home.file.definition.namespace) not in passed_on

    def _passed_on(self, language: Language) -> set[Value]:
        files = self._project.declared(language, keys.GLOBAL_IMPORTERS, "")
        return {
            self._wildcards.source(importer, number)
            for importer in self._units_of(files)
            for number, wildcard in enumerate(importer.interface.wildcards)
            if wildcard.flags & Flag.GLOBAL
        }

    def _unlisted(self, user: Unit, namespace: str, name: str, space: int) -> list[Symbol]:
        """The file's own, from any block of the namespace, and bodies written as `space::name`."""
        self._memo.keys.add(key(name, user.key))
        found = self._inside(user.blocks.get(namespace, []), name, space)
        if space != Space.TYPE:
            asked = namespace, name, space
            query = "qualified bodies", user.language.family, *asked
            found += self._memo.get(query, list[Symbol](), self._bodies, user.language, *asked)
        return found

    def _bodies(self, language: Language, namespace: str, name: str, space: int) -> list[Symbol]:
        query = "qualified blocks", language.family, namespace
        blocks = self._memo.get(query, list[Symbol](), self._blocks, language, namespace)
        return self._inside(blocks, name, space)

    def _blocks(self, language: Language, namespace: str) -> list[Symbol]:
        hierarchy, home = self._resolver.hierarchy, Namespace(namespace)
        parts = hierarchy.listed_parts(language, namespace.rpartition(".")[2])
        return [one for one in parts if hierarchy.named_by(one) == home]

    def _inside(self, blocks: list[Symbol], name: str, space: int) -> list[Symbol]:
        found = (one for block in blocks for one in self._project.children(block, name, space))
        return [one for one in found if one.kind != "namespace"]
