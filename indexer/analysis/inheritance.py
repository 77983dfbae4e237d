"""Supertypes, subtypes and overrides, from the stored relations."""

from functools import cache

from indexer.kinds import FUNCTION_KINDS, Flag
from indexer.store.graph import Graph, StoredSymbol

# In these families a type has an interface as soon as it has the interface's methods.
_STRUCTURAL_FAMILIES = ("go",)


class Inheritance:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._method_names = cache(self._find_method_names)

    def _closure(self, row: int, *, backwards: bool) -> list[int]:
        seen, layer = {row: None}, [row]
        while layer:
            found = self._graph.related("extends", layer, backwards=backwards)
            layer = [one for one in dict.fromkeys(found) if one not in seen]
            seen.update(dict.fromkeys(layer))
        return list(seen)[1:]

    def supertypes(self, row: int) -> list[int]:
        """Nearest first."""
        return self._closure(row, backwards=False)

    def subtypes(self, row: int) -> list[int]:
        return self._closure(row, backwards=True)

    def implementers(self, interface: StoredSymbol) -> list[int]:
        """The types that have an interface without saying so."""
        if interface.kind != "interface" or interface.family not in _STRUCTURAL_FAMILIES:
            return []
        wanted = self._method_names(interface.row)
        methods = self._graph.named(min(wanted)) if wanted else []
        owners = {self.owner(one) for one in methods if one.family == interface.family}
        return [
            row for row in sorted(owners - {interface.row}) if wanted <= self._method_names(row)
        ]

    def owner(self, member: StoredSymbol) -> int:
        return next(iter(self._graph.related("member", [member.row])), member.parent)

    def members(self, row: int) -> list[StoredSymbol]:
        apart = self._graph.related("member", [row], backwards=True)
        return self._graph.children(row) + self._graph.symbols(apart)

    def _members_of(self, types: list[int], named: list[StoredSymbol]) -> list[StoredSymbol]:
        """Those of the symbols that belong to one of the types, in the order of the types."""
        order = {row: position for position, row in enumerate(types)}
        apart = set(self._graph.related("member", types, backwards=True))
        found = [one for one in named if one.parent in order or one.row in apart]
        return sorted(found, key=lambda one: order.get(self.owner(one), len(order)))

    def inherited(self, row: int, named: list[StoredSymbol]) -> list[StoredSymbol]:
        """Of same-named symbols, the one that a type has."""
        return self._members_of([row, *self.supertypes(row)], named)[:1]

    def overridden(self, method: StoredSymbol) -> list[StoredSymbol]:
        """The methods of supertypes and interfaces through which a call can reach this one."""
        if method.kind not in ("method", "property"):
            return []
        owner = self.owner(method)
        named = [one for one in self._namesakes(method) if one.row != method.row]
        above = self.supertypes(owner) + self._graph.related("fills", [method.row])
        if method.family in _STRUCTURAL_FAMILIES:
            above = self._satisfied_interfaces(owner, named)
        return _same_overload(method, self._members_of(above, named))

    def overrides(self, method: StoredSymbol) -> list[StoredSymbol]:
        if method.kind not in ("method", "property"):
            return []
        named = [one for one in self._namesakes(method) if one.row != method.row]
        if method.family in _STRUCTURAL_FAMILIES:
            return [one for one in named if self._satisfied_interfaces(self.owner(one), [method])]
        return _same_overload(method, self._members_of(self.subtypes(self.owner(method)), named))

    def _namesakes(self, method: StoredSymbol) -> list[StoredSymbol]:
        named = self._graph.named(method.name)
        return [one for one in named if one.kind in FUNCTION_KINDS and one.family == method.family]

    def _satisfied_interfaces(self, row: int, named: list[StoredSymbol]) -> list[int]:
        asking = {one.parent for one in named if one.flags & Flag.DECLARATION}
        own = self._method_names(row) if asking else set()
        return [one for one in sorted(asking) if self._method_names(one) <= own]

    def _find_method_names(self, row: int) -> set[str]:
        members = (one for each in (row, *self.supertypes(row)) for one in self.members(each))
        return {member.name for member in members if member.kind == "method"}


def _same_overload(method: StoredSymbol, others: list[StoredSymbol]) -> list[StoredSymbol]:
    """Where one type has several of the name, those with as many parameters as the method."""
    parents = [one.parent for one in others]
    commas = method.signature.count(",")
    return [o for o in others if parents.count(o.parent) == 1 or o.signature.count(",") == commas]
