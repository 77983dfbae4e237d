"""Methods that stand in for those of an unrelated type, since a subtype inherits from both.

After `class Page(Mixin, View)`, a call of `View.dispatch` may run `Mixin.dispatch`, and a
call on `super` in Mixin may run `View.dispatch`.
"""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from indexer.analysis.inheritance import Inheritance
from indexer.kinds import Flag
from indexer.model import LIKELY, ON_SUPER
from indexer.store.graph import Graph, StoredCall, StoredSymbol
from indexer.store.lookups import calls_between, with_several_supertypes

# In C++ and Rust, the members of two supertypes never override each other.
_APART_FAMILIES = ("c", "rust")
# In these, `super` goes on in the order of the receiver's class, not in that of the caller's.
_ORDERED_FAMILIES = ("python", "ruby")
_MEMBER_KINDS = ("method", "property", "constructor")
_MAX_HEIRS = 200
_MAX_DEPTH = 80
# A method that the code names, and the receivers on which its calls may arrive at the other.
Route = tuple[StoredSymbol, set[int]]


class _Namesakes(NamedTuple):
    methods: list[StoredSymbol]
    owners: set[int]


class Joins:
    def __init__(self, graph: Graph, inheritance: Inheritance) -> None:
        self._graph = graph
        self._inheritance = inheritance
        self._order = cache(self._search_order)
        self._entered: set[int] = set()
        self._below = cache(lambda row: set(inheritance.subtypes(row)))
        self._namesakes = cache(self._find_namesakes)

    def routes(self, method: StoredSymbol) -> Iterator[Route]:
        is_method = method.kind in ("method", "property") and not method.flags & Flag.DECLARATION
        if not is_method or method.family in _APART_FAMILIES:
            return
        owner = self._inheritance.owner(method)
        if method.family == "go":
            yield from self._through_interfaces(method, owner)
        elif self._graph.related("extends", [owner], backwards=True):
            yield from self._through_heirs(method, owner)

    def stand_ins(self, base: StoredSymbol) -> list[StoredSymbol]:
        """The methods that have a route from this one."""
        inheritance = self._inheritance
        owner = inheritance.owner(base)
        below = self._below(owner) if base.kind in ("method", "property") else set()
        beside = set(inheritance.supertypes(*below)).difference(inheritance.lineage(owner))
        named = self._namesakes(base.name, base.family).methods if beside else []
        candidates = (one for one in named if inheritance.owner(one) in beside)
        return [one for one in candidates if base in dict(self.routes(one))]

    def super_calls(self, method: StoredSymbol) -> Iterator[tuple[StoredCall, str | None]]:
        """Those in the classes that a subclass puts before the method's, and what they name."""
        if method.family not in _ORDERED_FAMILIES or method.kind not in _MEMBER_KINDS:
            return
        if method.family == "ruby" and method.flags & Flag.CLASS_METHOD:  # the order is instances'
            return
        named = self._namesakes(method.name, method.family).methods
        targets = {one.row: one.qualified for one in named if one != method}
        heirs = self._below(self._inheritance.owner(method))
        for one in self._graph.symbols(self._directly_before(method)):
            for call in calls_between(self._graph, one):
                holder, _, caller = call.caller_name.rpartition(".")
                if holder != one.qualified:
                    continue
                # An heir's call that targets another method has skipped this one.
                if call.receiver == ON_SUPER and call.target in targets and one.row not in heirs:
                    yield call, targets[call.target]
                elif (call.name, call.target, caller) == ("super", 0, method.name):
                    yield call._replace(rank=LIKELY), None

    def _directly_before(self, method: StoredSymbol) -> set[int]:
        """The classes beside its own from which the search for its name next finds this method."""
        owner = self._inheritance.owner(method)
        below, found = self._below(owner), set[int]()
        for heir in with_several_supertypes(self._graph, below)[:_MAX_HEIRS]:
            order = self._order(heir)
            for one in reversed(order[: order.index(owner)] if owner in order else ()):
                found.add(one)
                if one in self._namesakes(method.name, method.family).owners:
                    break
        return found

    def _find_namesakes(self, name: str, family: str | None) -> _Namesakes:
        methods = self._inheritance.functions_named(name, family)
        apart = self._graph.related("member", [one.row for one in methods])
        return _Namesakes(methods, {*apart, *(one.parent for one in methods)})

    def _through_interfaces(self, method: StoredSymbol, owner: int) -> Iterator[Route]:
        """A Go interface may embed the one that has the method, and a struct the type."""
        inheritance = self._inheritance
        named, overriding = self._namesakes(method.name, method.family)
        asked = [one for one in named if one.flags & Flag.DECLARATION]
        heirs = sorted(inheritance.heirs(owner, overriding))[:_MAX_HEIRS] if asked else []
        offers = list(map(inheritance.method_names, heirs))

        def is_met(interface: int) -> bool:
            return any(map(inheritance.method_names(interface).issubset, offers))

        for base in asked:
            if is_met(base.parent):
                wider = self._graph.symbols(inheritance.subtypes(base.parent))
                met = (one.row for one in wider if one.kind != "interface" or is_met(one.row))
                yield base, {base.parent, *met}

    def _through_heirs(self, method: StoredSymbol, owner: int) -> Iterator[Route]:
        inheritance = self._inheritance
        named, overriding = self._namesakes(method.name, method.family)
        heirs = inheritance.heirs(owner, overriding) if len(named) > 1 else set()
        others = set(inheritance.supertypes(*heirs)) - heirs - set(inheritance.supertypes(owner))
        for base in inheritance.overridable(method, others, named):
            holder = inheritance.owner(base)
            common = sorted(heirs & self._below(holder))[:_MAX_HEIRS]
            if method.family == "python" or self._are_modules(method, owner, holder):
                common = [one for one in common if self._comes_first(owner, holder, one)]
            elif not self._outranks(owner, holder, base):
                continue
            if common:
                yield base, set(inheritance.supertypes(*common))

    def _are_modules(self, method: StoredSymbol, *rows: int) -> bool:
        kinds = (one.kind for one in self._graph.symbols(rows))
        return method.family == "ruby" and set(kinds) == {"trait"}

    def _comes_first(self, own: int, other: int, heir: int) -> bool:
        order = self._order(heir)
        return own in order and other in order[order.index(own) :]

    def _outranks(self, own: int, other: int, base: StoredSymbol) -> bool:
        """Where the kinds of two supertypes decide between them, whatever their order."""
        kinds = {one.row: one.kind for one in self._graph.symbols((own, other))}
        is_mixed_in = (kinds.get(own), kinds.get(other)) == ("trait", "class")
        return is_mixed_in or kinds.get(other) == "interface" or bool(base.flags & Flag.DECLARATION)

    def _search_order(self, row: int) -> list[int]:
        """Depth first, with a shared supertype at its last place: nearly always Python's own."""
        if row in self._entered or len(self._entered) > _MAX_DEPTH:  # a cycle, or nearly
            return []
        self._entered.add(row)
        above = [one for base in self._graph.related("extends", [row]) for one in self._order(base)]
        self._entered.remove(row)
        return [row, *reversed(dict.fromkeys(reversed(above)))]
