"""Which of the tree's namesakes a file can mean, where the tree holds several projects."""

from collections.abc import Callable
from functools import cache
from math import inf

from indexer.kinds import Flag
from indexer.languages.base import Language
from indexer.languages.layout import closeness
from indexer.languages.projects import are_nested, holds
from indexer.link import keys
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

    def taken_in(self, unit: Unit, symbols: list[Symbol]) -> list[Symbol]:
        """Like `seen`, but without the projects that merely lie inside its own."""
        return self._kept(unit, symbols, self._takes_in)

    def _takes_in(self, language: Language, user: str, other: str) -> bool:
        is_shared = holds(other, user) or not self._project.projects(language).has_manifest(user)
        return is_shared or other in self._project.used_projects(language, user)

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
        if language.closed_modules:
            shared = [one for one in namesakes if not self._is_kept_from(here, one)]
            if not (namesakes := shared):
                return [], False  # but the user may take in that very file
        seen = self.seen(user, namesakes)
        if self._project.projects(language).use_all_libraries:
            if user.entry.role != "test" and (real := [o for o in namesakes if not _is_test(o)]):
                namesakes, seen = real, [one for one in seen if not _is_test(one)]
            if not seen:
                return self._nearest_first(here, namesakes), False
        kept = seen or namesakes
        if len(kept) < 2 or not all(one.flags & Flag.PARTIAL for one in kept):
            return kept, True
        kept = self._nearest_first(here, kept)
        return kept, self.are_one_type(user, kept)

    def _nearest_first(self, here: str, symbols: list[Symbol]) -> list[Symbol]:
        return sorted(symbols, key=lambda one: -_nearness(self.home(one.unit), here))

    def _is_kept_from(self, user: str, symbol: Symbol) -> bool:
        is_private = bool(symbol.flags & Flag.OWNER_ONLY)
        return is_private and not are_nested(user, self.home(symbol.unit))

    def are_one_type(self, user: Unit, parts: list[Symbol]) -> bool:
        """Whether the first part surely belongs to the type that the user means."""
        first, homes = self.home(parts[0].unit), {self.home(one.unit) for one in parts}
        is_own = first == self.home(user)
        return is_own or all(self.are_related(user.language, first, one) for one in homes)

    def may_be_strangers(self, user: Unit, name: str) -> bool:
        """Whether a name that is not found may be loaded from an application out of sight."""
        language, projects = user.language, self._project.projects(user.language)
        if not (projects.use_all_libraries and projects.are_several):
            return False
        homes = map(projects.of, self._project.declaring(language, keys.CALLABLES, name))
        return not all(self.sees(language, self.home(user), one) for one in set(homes))

    def added(self, user: Unit, method: Value) -> Value:
        """Without what unrelated projects add to a type; only likely if nothing else is left."""
        if type(method) is not Function or not self._project.projects(user.language).are_several:
            return method
        kept = tuple(one for one in method.options if not self._is_strangers(user, one))
        if len(kept) == len(method.options):
            return method
        if kept:
            return Function(kept)
        here = self.home(user)
        nearest = max(method.options, key=lambda one: _nearness(self.home(one.symbol.unit), here))
        return union([Function((nearest,)), UNKNOWN])

    def _is_strangers(self, user: Unit, method: Option) -> bool:
        owner, symbol = method.owner, method.symbol
        home = self.home(symbol.unit)
        is_added = owner is not None and home != self.home(owner.unit)
        is_added |= self._project.projects(user.language).use_all_libraries  # all types are open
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


def _is_test(symbol: Symbol) -> bool:
    return symbol.unit.entry.role == "test"


def _nearness(home: str, here: str) -> float:
    return inf if home == here else closeness(f"{home}/", f"{here}/")
