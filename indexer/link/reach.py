"""The files in which a guess looks for a method: an unrelated project's are no candidates."""

from collections.abc import Callable, Sequence
from functools import cached_property

from indexer.link import keys
from indexer.link.resolver import Resolver
from indexer.link.units import Unit
from indexer.link.values import options_of, symbol_of

_NONE: tuple[str, ...] = ()


class Reach:
    def __init__(self, resolver: Resolver, user: Unit) -> None:
        self._resolver = resolver
        self._user = user
        self._projects = resolver.project.projects(user.language)

    def files_with(self, name: str) -> Sequence[str]:
        """Those in sight or, failing them, those of the projects that use this one."""
        language = self._user.language
        paths = self._resolver.project.declaring(language, keys.CALLABLES, name)
        if not self._projects.are_several or not (here := self._projects.of(self._user.path)):
            return paths
        memo, query = self._resolver.memo, ("in reach", language.family, name)
        near = memo.get((*query, here), _NONE, self._seen_from, (here,), name)
        if len(near) < len(paths) and self._unlisted:
            near = memo.get(
                (*query, here, *self._unlisted),
                _NONE,
                self._seen_from,
                (here, *self._unlisted),
                name,
            )
        return near or memo.get(
            ("in users", language.family, name, here), _NONE, self._in_users, here, name
        )

    def _seen_from(self, homes: tuple[str, ...], name: str) -> tuple[str, ...]:
        language, sees = self._user.language, self._resolver.sight.sees
        return self._kept(name, lambda other: any(sees(language, one, other) for one in homes))

    def _in_users(self, here: str, name: str) -> tuple[str, ...]:
        language, sees = self._user.language, self._resolver.sight.sees
        return self._kept(name, lambda other: sees(language, other, here))

    def _kept(self, name: str, counts: Callable[[str], bool]) -> tuple[str, ...]:
        paths = self._resolver.project.declaring(self._user.language, keys.CALLABLES, name)
        homes = list(map(self._projects.of, paths))
        kept = set(filter(counts, set(homes)))
        return tuple(path for path, home in zip(paths, homes, strict=True) if home in kept)

    @cached_property
    def _unlisted(self) -> list[str]:
        """The projects that the file imports from, though no manifest says so."""
        resolver, user = self._resolver, self._user
        values = (resolver.value_of(one) for one in user.of_kinds({"import"}))
        symbols = (symbol_of(option) for value in values for option in options_of(value))
        homes = {resolver.sight.home(one.unit) for one in symbols if one} - {""}
        here = resolver.sight.home(user)
        return sorted(one for one in homes if not resolver.sight.sees(user.language, here, one))
