"""Memoised queries that record what they looked up and end on cycles.

A result never depends on what was asked before it. That is what makes an incremental index equal
a full one, and it takes some care: a result that was cut short by a cycle or by the depth limit
is only good for the place where it was computed.
"""

from array import array
from collections.abc import Callable, Collection, Hashable
from typing import Any, TypeVar

from msgspec import Struct, field

from indexer.facts import bundle_key

# Queries inside queries: an import of a variable that holds the result of a method of a base...
MAX_DEPTH = 80

# More keys than this are kept once, as a bundle, and the queries above hold only its key.
MAX_LOOSE_KEYS = 48

_T = TypeVar("_T")
_NO_CYCLE: frozenset[Hashable] = frozenset()


class TooDeepError(Exception):
    """The answer lies more than MAX_DEPTH queries away."""


class _Running(Struct, eq=False, gc=False):
    depth: int
    low: int  # the depth of the outermost running query that this one ran into
    keys: set[int] = field(default_factory=set)
    height: int = 0
    cyclic: frozenset[Hashable] = _NO_CYCLE  # the queries on cycles below this one
    provisional: tuple[Hashable, ...] = ()


class Memo:
    def __init__(self) -> None:
        self._done: dict[Hashable, tuple[Any, tuple[int, ...], int, frozenset[Hashable]]] = {}
        self._provisional: dict[Hashable, tuple[Any, _Running]] = {}
        self._open: dict[Hashable, int] = {}
        self._bundles: set[bytes] = set()
        self._new_bundles: list[bytes] = []
        self._top = _Running(0, 0)
        self.keys = self._top.keys

    def __len__(self) -> int:
        return len(self._done) + len(self._bundles)

    def start(self) -> None:
        """Begin a file."""
        self._top = _Running(0, 0)
        self.keys = self._top.keys

    def looked_up(self) -> tuple[bytes, list[bytes]]:
        """The keys that the answers since `start` depend on, and the bundles that are new."""
        bundles, self._new_bundles = self._new_bundles, []
        return array("I", self.keys).tobytes(), bundles

    def packed(self, keys: Collection[int]) -> Collection[int]:
        """Keys that many queries will depend on, in a form that is cheap to add to each."""
        return (self._bundled(keys),) if len(keys) > MAX_LOOSE_KEYS else keys

    def _bundled(self, keys: Collection[int]) -> int:
        bundle = array("I", sorted(keys)).tobytes()
        if bundle not in self._bundles:
            self._bundles.add(bundle)
            self._new_bundles.append(bundle)
        return bundle_key(bundle)

    def get(self, query: Hashable, on_cycle: _T, compute: Callable[..., _T], *args: Any) -> _T:
        top = self._top
        value: _T
        if done := self._done.get(query):
            value, keys, height, cyclic = done
            if not cyclic or not self._open or cyclic.isdisjoint(self._open):
                top.keys.update(keys)
                if top.depth:
                    self._absorb(height, cyclic)
                return value
        if depth := self._open.get(query):
            top.low = min(top.low, depth)
            top.cyclic |= {query}
            return on_cycle
        if query in self._provisional:
            value, running = self._provisional[query]
            top.keys |= running.keys
            top.low = min(top.low, running.low)
            self._absorb(running.height, running.cyclic)
            return value
        return self._compute(query, compute, args)

    def _absorb(self, height: int, cyclic: frozenset[Hashable]) -> None:
        top = self._top
        if top.depth + height >= MAX_DEPTH:
            raise TooDeepError
        if height >= top.height:
            top.height = height + 1
        if cyclic and not cyclic <= top.cyclic:
            top.cyclic = top.cyclic | cyclic if top.cyclic else cyclic

    def _compute(self, query: Hashable, compute: Callable[..., _T], args: tuple[Any, ...]) -> _T:
        outer = self._top
        if outer.depth >= MAX_DEPTH:
            raise TooDeepError
        self._top = running = _Running(outer.depth + 1, outer.depth + 1)
        self.keys = running.keys
        self._open[query] = running.depth
        try:
            value = compute(*args)
        except (TooDeepError, RecursionError):
            self._provisional.clear()
            raise
        finally:
            del self._open[query]
            self._top, self.keys = outer, outer.keys
            if len(running.keys) > MAX_LOOSE_KEYS:
                running.keys = {self._bundled(running.keys)}
            outer.keys |= running.keys
        if running.low < running.depth:  # good only until the head of its cycle ends
            running.cyclic |= {query}
            self._provisional[query] = value, running
            outer.low = min(outer.low, running.low)
            outer.provisional += (query, *running.provisional)
        else:
            for inner in running.provisional:
                self._provisional.pop(inner, None)
            self._done[query] = value, tuple(running.keys), running.height, running.cyclic
        if outer.depth:
            self._absorb(running.height, running.cyclic)
        return value
