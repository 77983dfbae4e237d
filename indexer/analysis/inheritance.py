"""Supertypes, subtypes and overrides, from the stored relations."""

import re
from collections.abc import Collection
from functools import cache

from indexer.analysis.signatures import parameter_types, takes_more
from indexer.kinds import FUNCTION_KINDS, TYPE_KINDS, Flag
from indexer.store.graph import Graph, StoredSymbol

# In these families a type has an interface as soon as it has the interface's methods.
_STRUCTURAL_FAMILIES = ("go",)
# In these too, but most types name their interfaces, so one that only fits is a mere possibility.
_DUCK_FAMILIES = ("javascript", "python")
_PROTOCOL = re.compile(r"[( ](?:typing\w*\.|t\.)?Protocol[\[),]")
# In these an override has the very parameters of what it overrides.
OVERLOADING_FAMILIES = ("jvm", "csharp", "c", "swift")


def is_interface(symbol: StoredSymbol) -> bool:
    return symbol.kind in ("interface", "type") or bool(_PROTOCOL.search(symbol.signature))


class Inheritance:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self.method_names = cache(self._find_method_names)
        self._asked_for = cache(self._find_asked_for)

    def _closure(self, rows: Collection[int], *, backwards: bool) -> list[int]:
        seen, layer = dict.fromkeys(rows), list(rows)
        while layer:
            found = self._graph.related("extends", layer, backwards=backwards)
            layer = [one for one in dict.fromkeys(found) if one not in seen]
            seen.update(dict.fromkeys(layer))
        return list(seen)[len(rows) :]

    def supertypes(self, *rows: int) -> list[int]:
        """Nearest first."""
        return self._closure(rows, backwards=False)

    def lineage(self, row: int) -> list[int]:
        """A type, and then its supertypes."""
        return [row, *self.supertypes(row)]

    def subtypes(self, row: int) -> list[int]:
        return self._closure([row], backwards=True)

    def heirs(self, row: int, overriding: set[int]) -> set[int]:
        """A type, and the subtypes that inherit a member which the `overriding` ones replace."""
        found, layer = set[int](), {row}
        while layer:
            found |= layer
            layer = set(self._graph.related("extends", layer, backwards=True)) - found - overriding
        return found

    def implementers(self, interface: StoredSymbol) -> list[int]:
        """The types that have an interface without saying so."""
        if interface.kind != "interface" or interface.family not in _STRUCTURAL_FAMILIES:
            return []
        wanted = self.method_names(interface.row)
        methods = self._graph.named(min(wanted)) if wanted else []
        owners = {self.owner(one) for one in methods if one.family == interface.family}
        return [row for row in sorted(owners - {interface.row}) if wanted <= self.method_names(row)]

    def owner(self, member: StoredSymbol) -> int:
        return next(iter(self._graph.related("member", [member.row])), member.parent)

    def members(self, row: int) -> list[StoredSymbol]:
        apart = self._graph.related("member", [row], backwards=True)
        return self._graph.children(row) + self._graph.symbols(apart)

    def constructors(self, row: int) -> list[StoredSymbol]:
        """What runs when a type is called: its constructors, or the nearest inherited ones."""
        for each in self.lineage(row):
            if found := [one for one in self.members(each) if one.kind == "constructor"]:
                return found
        return []

    def _members_of(self, types: list[int], named: list[StoredSymbol]) -> list[StoredSymbol]:
        """Those of the symbols that belong to one of the types, in the order of the types."""
        order = {row: position for position, row in enumerate(types)}
        apart = set(self._graph.related("member", types, backwards=True))
        found = [one for one in named if one.parent in order or one.row in apart]
        return sorted(found, key=lambda one: order.get(self.owner(one), len(order)))

    def inherited(self, row: int, named: list[StoredSymbol]) -> list[StoredSymbol]:
        """Of same-named symbols, the one that a type has."""
        return self._members_of(self.lineage(row), named)[:1]

    def above(self, method: StoredSymbol) -> list[int]:
        """The supertypes of its type, also where that has no name or is from outside."""
        filled = list(dict.fromkeys(self._graph.related("fills", [method.row])))
        # A Rust impl holds the methods of its own trait alone.
        further = [] if method.family == "rust" else self.supertypes(*filled)
        return [*self.supertypes(self.owner(method)), *filled, *further]

    def overridden(self, method: StoredSymbol) -> list[StoredSymbol]:
        """The methods of supertypes and interfaces through which a call can reach this one."""
        if method.kind not in ("method", "property"):
            return []
        owner = self.owner(method)
        named = [one for one in self._namesakes(method) if one.row != method.row]
        is_structural = method.family in _STRUCTURAL_FAMILIES
        above = self._satisfied_interfaces(owner, named) if is_structural else self.above(method)
        bases = [one for one in self._members_of(above, named) if self._gives_way(one, method)]
        if self.is_default(method):
            bases += (one for one in named if one.parent == owner and one.flags & Flag.DECLARATION)
        return self._same_overload(method, bases, named)

    def overridable(
        self, method: StoredSymbol, types: Collection[int], named: list[StoredSymbol]
    ) -> list[StoredSymbol]:
        """The namesakes that it would override if these types were its supertypes."""
        members = self._members_of(sorted(types), named) if types else []
        bases = [one for one in members if self._gives_way(one, method)]
        return self._same_overload(method, bases, named)

    def is_default(self, member: StoredSymbol) -> bool:
        """Whether a Swift extension gives it to all that conform to a protocol."""
        if member.family != "swift" or member.flags & Flag.DECLARATION:
            return False
        return any(map(is_interface, self._graph.symbols([self.owner(member)])))

    def fitted(self, method: StoredSymbol) -> list[StoredSymbol]:
        """The methods of the interfaces that its type fits, and so may be passed as."""
        if method.kind != "method" or method.family not in _DUCK_FAMILIES + _STRUCTURAL_FAMILIES:
            return []
        asked = self._asked_for(method.name, method.family)
        if not asked or method in asked:
            return []
        own = self.method_names(owner := self.owner(method))
        wanted = ((one, self.method_names(one.parent)) for one in asked)
        if method.family in _STRUCTURAL_FAMILIES:  # what it embeds may have the other public ones
            is_open = self._graph.related("open", self.lineage(owner))
            return [
                one for one, names in wanted if is_open and all(n[0].isupper() for n in names - own)
            ]
        # Some of an interface's methods may be optional, or be filled by fields.
        return [one for one, names in wanted if 2 * len(names & own) >= len(names)]

    def _find_asked_for(self, name: str, family: str | None) -> list[StoredSymbol]:
        named = [o for o in self._graph.named(name) if (o.kind, o.family) == ("method", family)]
        owners = self._graph.symbols({one.parent for one in named})
        asking = {one.row for one in owners if is_interface(one)}
        # The methods of an inline type, such as a parameter's, are stored under what has it.
        inline = {one.row for one in owners if one.kind not in TYPE_KINDS}
        return [
            one
            for one in named
            if one.parent in asking or (one.parent in inline and one.flags & Flag.DECLARATION)
        ]

    def overrides(self, method: StoredSymbol) -> list[StoredSymbol]:
        if method.kind not in ("method", "property"):
            return []
        named = [one for one in self._namesakes(method) if one.row != method.row]
        if method.family in _STRUCTURAL_FAMILIES:
            return [one for one in named if self._satisfied_interfaces(self.owner(one), [method])]
        below = [
            one for one in self.below(self.owner(method), named) if self._gives_way(method, one)
        ]
        return self._same_overload(method, below, named)

    def below(self, row: int, named: list[StoredSymbol]) -> list[StoredSymbol]:
        """Those of the methods that belong to a type's subtypes, also to ones with no name."""
        subtypes = self.subtypes(row) if named else []
        filling = set(self._graph.related("fills", [row, *subtypes], backwards=True))
        members = self._members_of(subtypes, named)
        return members + [one for one in named if one.row in filling and one not in members]

    def _gives_way(self, base: StoredSymbol, method: StoredSymbol) -> bool:
        """A method that cannot be overridden overrides none, but it may fill an interface."""
        if method.family == "rust":  # a type may have the name for itself, and for several traits
            return base.parent in self._graph.related("fills", [method.row])
        if method.family == "ruby" and (base.flags ^ method.flags) & Flag.CLASS_METHOD:
            owners = self._graph.symbols(map(self.owner, (base, method)))
            return any(one.kind == "trait" for one in owners)  # which a class may `extend`
        if base.flags & Flag.DIRECT or not method.flags & Flag.DIRECT:
            return not base.flags & Flag.DIRECT
        return any(one.kind != "class" for one in self._graph.symbols([self.owner(base)]))

    def may_only_hide(self, method: StoredSymbol) -> bool:
        """Whether no `virtual` is seen for a C++ method. A macro or an outside base may have it."""
        if method.family != "c":
            return False
        owner = self.owner(method)
        relatives = self._members_of(self.lineage(owner), self._namesakes(method))
        return not any(one.flags & Flag.VIRTUAL for one in relatives)

    def _same_overload(
        self, method: StoredSymbol, relatives: list[StoredSymbol], named: list[StoredSymbol]
    ) -> list[StoredSymbol]:
        """Without the relatives that only share the method's name."""
        if method.family not in OVERLOADING_FAMILIES:
            return relatives
        relatives = [o for o in relatives if not (takes_more(o, method) or takes_more(method, o))]
        if (types := parameter_types(method)) is None or not relatives:
            return relatives
        owners = {one.row: self.owner(one) for one in relatives}
        beside = set(map(parameter_types, self._members_of([self.owner(method)], named)))
        matched = {owners[one.row] for one in relatives if parameter_types(one) == types}

        def fits(other: StoredSymbol) -> bool:
            theirs = parameter_types(other)
            if theirs is None or theirs == types:
                return True
            # A type variable or an alias may make two spellings the same, unless either is taken.
            is_taken = theirs in beside or owners[other.row] in matched
            return len(theirs) == len(types) and not is_taken

        return list(filter(fits, relatives))

    def _namesakes(self, method: StoredSymbol) -> list[StoredSymbol]:
        return self.functions_named(method.name, method.family)

    def functions_named(self, name: str, family: str | None) -> list[StoredSymbol]:
        named = self._graph.named(name)
        return [one for one in named if one.kind in FUNCTION_KINDS and one.family == family]

    def _satisfied_interfaces(self, row: int, named: list[StoredSymbol]) -> list[int]:
        asking = {one.parent for one in named if one.flags & Flag.DECLARATION}
        own = self.method_names(row) if asking else set()
        return [one for one in sorted(asking) if self.method_names(one) <= own]

    def _find_method_names(self, row: int) -> set[str]:
        members = (one for each in self.lineage(row) for one in self.members(each))
        return {member.name for member in members if member.kind == "method"}
