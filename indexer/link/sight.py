"""Which of the tree's namesakes a file can mean, where the tree holds several projects."""

from collections.abc import Callable
from functools import cache
from math import inf

from indexer.kinds import Flag
from indexer.languages.base import Language
from indexer.languages.layout import closeness
from indexer.languages.projects import are_nested
from indexer.link.units import Project, Symbol, Unit
from indexer.link.values import UNKNOWN, Function, Option, Value, union


class Sight:
    def __init__(self, project: Project) -> None:
        self._project = project

    def home(self, unit: Unit) -> str:
        """The folder of its project."""
        projects = self._project.projects(unit.language)
        return projects.of(unit.path) if projects.are_several else ""

    def sees(self, language: Language, user: str, other: str) -> bool:
        """Whether one project may use another."""
        return are_nested(user, other) or other in self._project.used_projects(language, user)

    def are_related(self, language: Language, one: str, other: str) -> bool:
        return self.sees(language, one, other) or self.sees(language, other, one)

    def seen(self, user: Unit, symbols: list[Symbol]) -> list[Symbol]:
        """Those of its own project, then those of the projects that this may use."""
        return self._kept(user, symbols, self.sees)

    def related(self, unit: Unit, symbols: list[Symbol]) -> list[Symbol]:
        """Also those of the projects that may use its own."""
        return self._kept(unit, symbols, self.are_related)

    def beside(self, unit: Unit, symbols: list[Symbol]) -> list[Symbol]:
        """Those that may be compiled together with it."""
        return self._kept(unit, symbols, lambda _, one, other: are_nested(one, other))

    def _kept(
        self, unit: Unit, symbols: list[Symbol], counts: Callable[[Language, str, str], bool]
    ) -> list[Symbol]:
        projects = self._project.projects(unit.language)
        if not projects.are_several:
            return symbols
        here, own, others = projects.of(unit.path), [], []
        for symbol in symbols:
            if (home := projects.of(symbol.unit.path)) == here:
                own.append(symbol)
            elif counts(unit.language, here, home):
                others.append(symbol)
        return own + others

    def meant(self, user: Unit, namesakes: list[Symbol]) -> tuple[list[Symbol], bool]:
        """Those in sight or, since a build may add more, all. With False, they are only likely."""
        language, here = user.language, self.home(user)
        if language.closed_modules and here:
            namesakes = [
                one
                for one in namesakes
                if not one.flags & Flag.OWNER_ONLY or self.home(one.unit) == here
            ]
        seen = self.seen(user, namesakes)
        if not seen and self._project.projects(language).use_all_libraries:
            return namesakes, False
        kept = seen or namesakes
        if len(kept) < 2 or not all(one.flags & Flag.PARTIAL for one in kept):
            return kept, True
        kept = sorted(kept, key=lambda one: -_nearness(self.home(one.unit), here))
        return kept, self.are_one_type(user, kept)

    def are_one_type(self, user: Unit, parts: list[Symbol]) -> bool:
        """Whether the first part surely belongs to the type that the user means."""
        first, homes = self.home(parts[0].unit), {self.home(one.unit) for one in parts}
        is_own = first == self.home(user)
        return is_own or all(self.are_related(user.language, first, one) for one in homes)

    def added(self, user: Unit, method: Value) -> Value:
        """Without what unrelated projects add to a type; only likely if nothing else is left."""
        if type(method) is not Function or not self._project.projects(user.language).are_several:
            return method
        kept = tuple(one for one in method.options if not self._is_strangers(user, one))
        if len(kept) == len(method.options):
            return method
        return Function(kept) if kept else union([method, UNKNOWN])

    def _is_strangers(self, user: Unit, method: Option) -> bool:
        owner, symbol = method.owner, method.symbol
        if owner is None or symbol.parent is owner:
            return False
        home = self.home(symbol.unit)
        is_added = home != self.home(owner.unit)
        return is_added and not self.are_related(user.language, self.home(user), home)

    def of_one_type(self, language: Language, here: str, parts: list[Symbol]) -> list[Symbol]:
        """Of the parts that share a full name, those that make the type which a project has.

        The first one stands for them all, so its own project must have the very same parts. That of
        a library has more, if two programs reopen its class.
        """
        homes = {part: self.home(part.unit) for part in parts}
        everywhere = {*homes.values()}

        @cache
        def view(home: str) -> set[str]:
            return {one for one in everywhere if self.are_related(language, home, one)}

        kept = [one for one in parts if homes[one] in view(here)]
        is_one = self._project.projects(language).use_all_libraries
        is_one = is_one or all(are_nested(here, one) for one in view(here))
        for first in kept:
            if homes[first] == here or (is_one and view(homes[first]) == view(here)):
                return [first, *(one for one in kept if one is not first)]
        return kept


def _nearness(home: str, here: str) -> float:
    return inf if home == here else closeness(f"{home}/", f"{here}/")
