"""Which files a file includes, directly or not.

A source file may reach thousands of headers. So each file's reach is one bit set, which its
includers reuse, and an answer depends on one key for each folder reached rather than each file.
"""

from collections.abc import Callable, Collection, Iterator
from posixpath import dirname
from typing import NamedTuple

from indexer.facts import Op
from indexer.link import keys
from indexer.link.memo import Memo
from indexer.link.units import Project, Unit


class _Reach(NamedTuple):
    files: int  # a bit for each
    keys: frozenset[int]
    platforms: frozenset[str]  # the folders of the headers that each platform has its own of


class IncludeGraph:
    def __init__(self, project: Project, memo: Memo) -> None:
        self._project = project
        self._memo = memo
        self._numbers: dict[str, int] = {}
        self._direct: dict[str, tuple[str, ...]] = {}
        self._reaches: dict[str, _Reach] = {}  # of included files only
        self._platforms: dict[str, frozenset[str]] = {}
        self._foreign: tuple[str, ...] = ()  # of the latest user
        self._latest = "", _Reach(0, frozenset(), frozenset())
        self._latest_keys: Collection[int] = ()

    def included_by(self, user: Unit) -> Callable[[Unit], bool]:
        """A test for the files that the user includes. It passes the user too."""
        if self._latest[0] != user.path:
            for path in self._includes(user.path):
                if path not in self._reaches:
                    self._reaches[path] = self._reach(path)
            self._latest = user.path, self._reach(user.path)
            self._foreign = _other_platforms(user.path, self._latest[1].platforms)
            self._latest_keys = self._memo.packed(self._latest[1].keys)
        self._memo.keys.update(self._latest_keys)
        files, numbers, foreign = self._latest[1].files, self._numbers, self._foreign
        return lambda unit: (
            unit.path in numbers
            and bool(files >> numbers[unit.path] & 1)
            and not unit.path.startswith(foreign)
        )

    def includes_directly(self, includer: Unit, paths: Collection[str]) -> bool:
        self._memo.keys.add(keys.includes_key(includer.path))
        return any(path in paths for path in self._includes(includer.path))

    def _reach(self, start: str) -> _Reach:
        files, depended_on, waiting = 0, set[int](), [start]
        platforms: set[str] = set()
        while waiting:
            path = waiting.pop()
            number = self._numbers.setdefault(path, len(self._numbers))
            if files >> number & 1:
                continue
            if known := self._reaches.get(path):
                files |= known.files
                depended_on |= known.keys
                platforms |= known.platforms
            else:
                files |= 1 << number
                depended_on.add(keys.includes_key(path))
                waiting += self._includes(path)
                platforms.update(self._platforms.get(path, ()))
        return _Reach(files, frozenset(depended_on), frozenset(platforms))

    def _includes(self, path: str) -> tuple[str, ...]:
        if path not in self._direct:
            unit = self._project.unit(path)
            self._direct[path] = tuple(self._follow(unit)) if unit else ()
        return self._direct[path]

    def _follow(self, unit: Unit) -> Iterator[str]:
        for wildcard in unit.interface.wildcards:
            op, specifier, _, _ = unit.interface.expressions[wildcard.source]
            if op == Op.MODULE and (
                path := self._project.find(unit.language, unit.path, specifier)
            ):
                if variants := self._project.finder(unit.language).variants(path):
                    self._direct[path] = tuple(variants.values())
                    self._platforms[path] = frozenset(variants)
                yield path


def _other_platforms(path: str, platforms: frozenset[str]) -> tuple[str, ...]:
    """Shared code is built for every platform, but a platform's code only for its own."""
    own = {folder for folder in platforms if path.startswith(folder)}
    parents = {dirname(folder[:-1]) for folder in own}
    return tuple(folder for folder in platforms - own if dirname(folder[:-1]) in parents)
