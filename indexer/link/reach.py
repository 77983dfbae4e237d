"""The files in which a guess looks for a method: an unrelated project's are no candidates."""

from collections.abc import Sequence
from functools import cached_property

from indexer.link import keys
from indexer.link.resolver import Resolver
from indexer.link.units import Unit
from indexer.link.values import options_of, symbol_of


class Reach:
    def __init__(self, resolver: Resolver, user: Unit) -> None:
        self._resolver = resolver
        self._user = user
        self._projects = resolver.project.projects(user.language)

    def files_with(self, name: str) -> Sequence[str]:
        language = self._user.language
        paths = self._resolver.project.declaring(language, keys.CALLABLES, name)
        if not (self._projects.are_several and self._homes):
            return paths
        query = "in reach", language.family, name, self._homes
        return self._resolver.memo.get(query, paths, self._in_reach, name)

    def _in_reach(self, name: str) -> list[str]:
        language, sees = self._user.language, self._resolver.sight.sees
        paths = self._resolver.project.declaring(language, keys.CALLABLES, name)
        others = set(map(self._projects.of, paths))
        seen = {one for one in others if any(sees(language, home, one) for home in self._homes)}
        return [path for path in paths if self._projects.of(path) in seen]

    @cached_property
    def _homes(self) -> tuple[str, ...]:
        """The file's project, then those that it imports from though no manifest says so."""
        resolver, user, sight = self._resolver, self._user, self._resolver.sight
        if not (here := sight.home(user)):
            return ()
        values = map(resolver.value_of, user.of_kinds({"import"}))
        symbols = (symbol_of(option) for value in values for option in options_of(value))
        imported = {sight.home(one.unit) for one in symbols if one}
        return here, *sorted(one for one in imported if not sight.sees(user.language, here, one))
