"""Which module an import's specifier means."""

from functools import partial
from typing import TYPE_CHECKING

from indexer.facts import key
from indexer.kinds import Flag
from indexer.languages import registry
from indexer.languages.base import Language
from indexer.link import keys
from indexer.link.units import Symbol, Unit
from indexer.link.values import (
    FOREIGN,
    NOT_FOUND,
    Module,
    Namespace,
    Outside,
    Value,
    union,
)

if TYPE_CHECKING:
    from indexer.link.resolver import Resolver


class Modules:
    def __init__(self, resolver: "Resolver") -> None:
        self._resolver = resolver
        self._memo = resolver.memo
        self._project = resolver.project

    def named(self, importer: Unit, specifier: str) -> Value:
        language = importer.language
        path = self._project.probe(language, importer.path, specifier)
        finder = self._project.finder(language)
        if adopter := finder.adopter(registry.usual_spelling(importer.path), specifier):
            parent = self.named(importer, adopter)
            if type(parent) is Module and self.declarations_of(importer, parent.symbol):
                return parent
        if finder.census and self._project.probe(language, importer.path, finder.census):
            probe = partial(self._project.probe, language, importer.path)
            others = map(probe, finder.for_platforms(importer.path, specifier))
            if paths := [one for one in (path, *others) if one and one != importer.path]:
                return union([self.at(language, one) for one in paths])
        if path is not None:
            return self.at(language, path)
        if finder.is_local(specifier):
            return NOT_FOUND
        guess = finder.guess(specifier)
        path = guess and self._project.probe(language, importer.path, guess)
        if path and path != importer.path:
            return union([self.at(language, path), FOREIGN])
        doubt = finder.doubt(specifier)
        is_doubtful = doubt and self._project.probe(language, importer.path, doubt)
        return FOREIGN if is_doubtful else Outside(specifier, is_module=True)

    def declarations_of(self, module: Unit, parent: Symbol) -> list[Symbol]:
        """The parent's `mod` lines that lead to a file."""
        members = parent.unit.members(parent)
        modules = [one for one in members if one.kind == "import" and one.flags & Flag.DECLARATION]
        self._memo.keys.update(one.key for one in modules)
        return [one for one in modules if self._resolver.value_of(one) == Module(module.file)]

    def variants(self, importer: Unit, specifier: str) -> list[Unit]:
        """The files that a specifier means, where it means another on each platform."""
        language = importer.language
        found = self._project.probe(language, importer.path, specifier)
        paths = self._project.finder(language).variants(found or "").values()
        modules = (self.at(language, path) for path in paths)
        return [module.symbol.unit for module in modules if type(module) is Module]

    def at(self, language: Language, path: str) -> Value:
        if path.endswith("/"):
            return Namespace(path)
        unit = self._project.unit(path)
        self._memo.keys.add(unit.file.key if unit else key(keys.WHOLE_FILE, key(path)))
        return Module(unit.file) if unit and unit.language.family == language.family else FOREIGN

    def submodule(self, language: Language, path: str, name: str) -> Value | None:
        specifier = self._project.finder(language).child(registry.usual_spelling(path), name)
        found = specifier and self._project.probe(language, path, specifier)
        return self.at(language, found) if found else None
