"""The modules of a prelude. Each describes a framework, unless the tree is that framework."""

from indexer.languages.base import Language
from indexer.link import keys
from indexer.link.units import Project, Symbol, framework_of


class Frameworks:
    def __init__(self, project: Project) -> None:
        self._project = project

    def types_named(self, language: Language, name: str) -> list[Symbol]:
        """The prelude's, which the tree may reopen."""
        prelude = self._project.prelude(language)
        return [one for one in prelude.named(name) if self._counts(one)] if prelude else []

    def use(self, language: Language, name: str) -> bool:
        """Whether one of them has a method of this name."""
        prelude = self._project.prelude(language) if language.class_objects else None
        methods = prelude.named(name) if prelude else ()
        return any(framework_of(one) and self._counts(one) for one in methods)

    def _counts(self, symbol: Symbol) -> bool:
        if (module := framework_of(symbol)) is None:
            return True
        paths = self._project.declaring(symbol.unit.language, keys.PARTS, module.name)
        # An application's initialiser or patch may have the name too, but not the place.
        homes = (path for path in paths if path.split("/")[-2:-1] in ([], ["lib"]))
        return not any(is_named_after(path, module.name) for path in homes)


def is_named_after(path: str, name: str) -> bool:
    stem = path.rpartition("/")[2].rpartition(".")[0]
    return stem.replace("_", "").lower() == name.lower()
