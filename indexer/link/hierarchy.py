"""Types and their relatives: supertypes in lookup order, and parts spread over files."""

from collections.abc import Hashable
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from indexer.facts import Op, Space
from indexer.kinds import Flag
from indexer.languages.base import Language
from indexer.link import keys
from indexer.link.frameworks import is_named_after
from indexer.link.units import Symbol
from indexer.link.values import (
    NOTHING,
    UNKNOWN,
    Instance,
    Outside,
    Static,
    TypeVariable,
    Union,
    Value,
    options_of,
    own_instance,
    substitute,
    union,
    upper_bound,
)

if TYPE_CHECKING:
    from indexer.link.resolver import Resolver


class Lineage(NamedTuple):
    types: tuple[Instance, ...] = ()  # the type itself first, in terms of its own type variables
    outside: tuple[str, ...] = ()  # names of the supertypes that are outside the tree
    is_dynamic: bool = False  # a supertype is unknown, or members are added at run time
    # Each type with each of its parts. One partial definition stands for all in the tree.
    parts: tuple[tuple[Instance, Symbol], ...] = ()
    # If any of them is partial: for each, the files that may have a part of it.
    homes: tuple[frozenset[str] | None, ...] = ()
    behind: frozenset[Symbol] = frozenset()  # the types that are searched after one from outside
    is_computed: bool = False  # code chooses a supertype, so that it may be any

    @property
    def is_partial(self) -> bool:
        return bool(self.homes)

    @property
    def is_open(self) -> bool:
        """Whether it may have members and supertypes that the tree does not show."""
        return bool(self.outside) or any(one.symbol.unit.is_prelude for one in self.types)


FEW_PARTS = 32
_ON_CYCLE = Lineage()
_NO_PARTS: list[Symbol] = []


class Hierarchy:
    def __init__(self, resolver: "Resolver") -> None:
        self._resolver = resolver
        self._memo = resolver.memo

    def canonical(self, symbol: Symbol) -> Symbol:
        """The one part of a partial type that stands for all of them."""
        if not symbol.flags & Flag.PARTIAL:
            return symbol
        return next(iter(self._twins(symbol)), symbol)

    def _twins(self, symbol: Symbol) -> list[Symbol]:
        language, wanted = symbol.unit.language, self._full_name(symbol)
        self._memo.keys.add(symbol.key)
        query = "twins", language.family, wanted
        twins = self._memo.get(query, [symbol], self._find_twins, language, wanted)
        if len(twins) < 2 or not self._resolver.project.projects(language).are_several:
            return twins
        sight = self._resolver.sight
        home = sight.home(symbol.unit)
        return self._memo.get((*query, home), twins, sight.of_one_type, language, home, twins)

    def _find_twins(self, language: Language, wanted: tuple[str, ...]) -> list[Symbol]:
        listed = self.listed_parts(language, wanted[-1])
        listed = listed + self._resolver.frameworks.types_named(language, wanted[-1])
        twins = [p for p in listed if p.flags & Flag.PARTIAL and self._full_name(p) == wanted]
        return sorted(twins, key=_is_away_from_home)

    def _full_name(self, symbol: Symbol, followed: tuple[Symbol, ...] = ()) -> tuple[str, ...]:
        """The namespace, then the names of the types around it, then its own.

        Broken code may extend what lies inside the extension, so each is `followed` just once.
        """
        if symbol.parent is None or symbol.kind == "namespace":
            return (symbol.definition.namespace,)
        is_extension = symbol.kind == "extension" and symbol not in followed
        if is_extension and type(target := self.extended(symbol)) is Instance:
            return self._full_name(target.symbol, (*followed, symbol))
        spaces = symbol.definition.spaces
        arity = (str(spaces),) if Space.is_generic(spaces) else ()
        return (*self._full_name(symbol.parent, followed), *arity, symbol.name)

    def listed_parts(self, language: Language, name: str) -> list[Symbol]:
        return self._resolver.project.listed(language, keys.PARTS, name)

    def extended(self, extension: Symbol) -> Value:
        """An instance of the type that an extension adds to."""
        target = self._resolver.force(self._resolver.value_of(extension))
        if type(target) is not Union or not extension.unit.language.impl_blocks:
            return target
        # Where a name is a type in one build and an alias in another, the impl is for the type.
        known = [one for one in target.options if one is not UNKNOWN]
        place = extension.parent, extension.name
        own = [
            o for o in known if type(o) is Instance and (o.symbol.parent, o.symbol.name) == place
        ]
        return union(own or known)

    def named_by(self, extension: Symbol) -> Value:
        """The type or the namespace that an extension names."""
        return self._memo.get(("named by", extension), NOTHING, self._named_by, extension)

    def _named_by(self, extension: Symbol) -> Value:
        self._memo.keys.add(keys.value_key(extension.key))
        frame = self._resolver.frame(extension.unit)
        op, _, _, operands = frame.expressions[extension.definition.value]
        return self._resolver.value(frame, operands[0]) if op == Op.TYPE else UNKNOWN

    def parts(self, symbol: Symbol) -> tuple[Symbol, ...]:
        """The definitions whose children are this type's members."""
        if symbol.unit.language.closed_types:
            return (symbol,)
        return self._memo.get(("parts", symbol), (symbol,), self._parts, symbol)

    def is_standard(self, symbol: Symbol) -> bool:
        """Whether it is an open type of the prelude, to which the tree at most adds."""
        is_open = bool(symbol.flags & Flag.PARTIAL)
        return is_open and any(part.unit.is_prelude for part in self.parts(symbol))

    def _parts(self, symbol: Symbol) -> tuple[Symbol, ...]:
        own = (self._twins(symbol) if symbol.flags & Flag.PARTIAL else None) or [symbol]
        language = symbol.unit.language
        names = [symbol.name] if symbol.name else []
        if language.alias_owners and symbol.id:
            names += self._resolver.project.aliases_of(language, symbol.name)
        added = (self._extending(symbol, self.listed_parts(language, n), n) for n in names)
        return (*own, *chain.from_iterable(added))

    def _extending(self, symbol: Symbol, listed: list[Symbol], label: Hashable) -> list[Symbol]:
        """Generated code may have thousands of namesakes, whose extensions are sorted just once.
        The label stands for the list."""
        if len(listed) > FEW_PARTS:
            query = "by target", symbol.unit.language.family, label
            if (by_target := self._memo.get(query, None, self._by_target, listed)) is not None:
                return by_target.get(symbol, _NO_PARTS)
        return [one for one in listed if symbol in self._targets(one)]

    def _by_target(self, listed: list[Symbol]) -> dict[Symbol, list[Symbol]] | None:
        found: dict[Symbol, list[Symbol]] = {}
        for part in listed:
            for target in dict.fromkeys(self._targets(part)):
                found.setdefault(target, []).append(part)
        return found

    def _targets(self, part: Symbol) -> list[Symbol]:
        if part.kind != "extension":
            return []
        # The type arguments may have bounds, which lead to many more types and their parts.
        named = self.named_by(part) if part.definition.type_parameters else UNKNOWN
        if type(named) is Static and type(named.of) is Instance and named.of.symbol.kind != "type":
            return [named.of.symbol]
        targets = options_of(upper_bound(self.extended(part)))
        return [target.symbol for target in targets if type(target) is Instance]

    def extensions_with(self, symbol: Symbol, member: str | None) -> list[Symbol]:
        """Those that have the member or, for None, supertypes. `String` may have thousands more."""
        query = "extensions with", symbol, member
        return self._memo.get(query, _NO_PARTS, self._extensions_with, symbol, member)

    def _extensions_with(self, symbol: Symbol, member: str | None) -> list[Symbol]:
        listed = self._listed_with(symbol.unit.language, symbol.name, member)
        return self._extending(symbol, listed, (symbol.name, member))

    def _listed_with(self, language: Language, name: str, member: str | None) -> list[Symbol]:
        listed = self._resolver.project.listed
        if member is None:
            return listed(language, keys.CONFORMING, name)
        holders = (one.parent for one in listed(language, keys.IN_PART + name, member))
        return [one for one in dict.fromkeys(holders) if one]

    def _searched(self, symbol: Symbol) -> list[Symbol]:
        if symbol.unit.language.extends_outside:  # its extensions are found by their members
            return [symbol]
        first, *rest = self.parts(symbol)
        return [first, *(p for p in rest if p.unit.is_prelude or not p.flags & Flag.PARTIAL)]

    def parts_with(self, symbol: Symbol, name: str) -> tuple[Symbol, ...]:
        """The definitions of a partial type that have a member of this name."""
        return self._memo.get(("parts with", symbol, name), (), self._parts_with, symbol, name)

    def _parts_with(self, symbol: Symbol, name: str) -> tuple[Symbol, ...]:
        declared, wanted = self._resolver.project.declared, self._full_name(symbol)
        listed = declared(symbol.unit.language, keys.IN_PART, name, self._homes(symbol))
        members = [one for one in listed if one.parent and self._full_name(one.parent) == wanted]
        members = self._resolver.sight.related(symbol.unit, members)
        is_type = len(members) > 1 and all(one.flags & Flag.PARTIAL for one in members)
        if is_type and self._resolver.sight.are_one_type(symbol.unit, members):
            del members[1:]
        return tuple(dict.fromkeys(one.parent for one in members if one.parent))

    def _homes(self, part: Symbol) -> frozenset[str] | None:
        if not part.flags & Flag.PARTIAL:
            return None
        if part.unit.is_prelude and self.canonical(part) is not part:
            return None
        return self._resolver.project.homes(part.unit.language, keys.PARTS, part.name)

    def homes_of_member(self, language: Language, name: str) -> frozenset[str]:
        """The files in which any partial type has a member of this name."""
        return self._resolver.project.homes(language, keys.IN_PART, name)

    def outside_parts(self, language: Language, name: str, member: str | None) -> list[Symbol]:
        """The extensions of a type from outside, or just those that may give it the member."""
        if language.closed_types or not name:
            return []
        if language.extends_outside:
            some = (self._listed_with(language, name, one) for one in (member, None))
            listed = list(dict.fromkeys(chain.from_iterable(some)))
        else:
            listed = self.listed_parts(language, name)
        return [
            one
            for one in listed
            if one.kind == "extension" and isinstance(self.extended(one), Outside)
        ]

    def added_outside(self, language: Language, name: str) -> list[Symbol]:
        """The methods of this name that the tree adds to outside types, or through aliases."""
        return [
            one
            for one in self._resolver.project.listed(language, keys.CALLABLES, name)
            if one.kind == "method" and one.parent and one.parent.kind == "extension"
            if _is_unlisted(one.parent, self.extended(one.parent))
        ]

    def lineage(self, symbol: Symbol, without: tuple[Symbol, ...] = ()) -> Lineage:
        """`without` leaves out some of the type's extensions."""
        query = "lineage", symbol, without
        return self._memo.get(query, _ON_CYCLE, self._lineage, symbol, without)

    def inherited_parts(self, symbol: Symbol) -> list[Symbol]:
        """The definitions that give a type its members, those of its supertypes included."""
        lineage = self.lineage(symbol)
        if symbol.unit.language.extends_outside:
            return [part for one in lineage.types for part in self.parts(one.symbol)]
        return [part for _, part in lineage.parts]

    def bases(self, part: Symbol) -> list[Value]:
        written = self._written_bases(part)
        if part.unit.language.class_objects:  # its instances look in its class's mixins last
            for_class = [one.of for one in written if type(one) is Static]
            return [*(one for one in written if type(one) is not Static), *for_class]
        return written

    def _written_bases(self, part: Symbol) -> list[Value]:
        resolver, frame = self._resolver, self._resolver.frame(part.unit)
        values = [resolver.value(frame, base) for base in part.definition.bases]
        return [upper_bound(option) for value in values for option in options_of(value)]

    def class_mixins(self, symbol: Symbol) -> tuple[Instance, ...]:
        """The supertypes that serve its class as an object, nearest first."""
        return self._memo.get(("class mixins", symbol), (), self._class_mixins, symbol)

    def _class_mixins(self, symbol: Symbol) -> tuple[Instance, ...]:
        parts = (part for one in self.lineage(symbol).types for part in self.parts(one.symbol))
        bases = (base for part in parts for base in self._written_bases(part))
        return tuple(one.of for one in bases if type(one) is Static and type(one.of) is Instance)

    def _lineage(self, symbol: Symbol, without: tuple[Symbol, ...]) -> Lineage:
        orders: list[list[Instance]] = []
        outside: list[str] = []
        behind: set[Symbol] = set()
        is_dynamic = is_computed = False
        markers, own = symbol.unit.language.marker_types, own_instance(symbol)
        for part in self._with_supertypes(symbol):
            if part in without:
                continue
            is_dynamic |= bool(part.flags & Flag.DYNAMIC)
            for base in self.bases(part):
                base = substitute(base, self.part_bindings(part, own))
                if type(base) is Instance:
                    inherited = self.lineage(base.symbol)
                    bindings = self.bindings(base)
                    orders.append([_filled(one, bindings) for one in inherited.types])
                    behind.update(
                        [one.symbol for one in orders[-1]] if outside else inherited.behind
                    )
                    outside += inherited.outside
                    is_dynamic |= inherited.is_dynamic
                    is_computed |= inherited.is_computed
                elif type(base) is Outside:
                    outside += [] if base.name in markers else [base.name]
                elif base is not NOTHING:
                    is_dynamic = True
                    is_computed |= base is UNKNOWN
        types = [one for one in _merge(orders) if one.symbol is not symbol]
        if len(orders) > 1 and symbol.unit.language.nearest_base_first:
            nearest = self._by_distance(symbol)
            types.sort(key=lambda one: nearest.get(one.symbol, len(nearest)))
        parts = tuple((one, part) for one in (own, *types) for part in self._searched(one.symbol))
        if without:
            parts = tuple(pair for pair in parts if pair[1] not in without)
        is_partial = any(part.flags & Flag.PARTIAL for _, part in parts)
        homes = tuple(self._homes(part) for _, part in parts) if is_partial else ()
        names = tuple(dict.fromkeys(outside))
        return Lineage(
            (own, *types), names, is_dynamic, parts, homes, frozenset(behind), is_computed
        )

    def _with_supertypes(self, symbol: Symbol) -> tuple[Symbol, ...]:
        """The parts of a type that may name some."""
        if symbol.unit.language.extends_outside:
            return (symbol, *self.extensions_with(symbol, None))
        return self.parts(symbol)

    def _by_distance(self, symbol: Symbol) -> dict[Symbol, int]:
        """A type and its supertypes, numbered breadth first."""
        found, waiting = {symbol: 0}, [symbol]
        for one in waiting:
            for base in self.bases(one):
                if type(base) is Instance and base.symbol not in found:
                    found[base.symbol] = len(found)
                    waiting.append(base.symbol)
        return found

    def bindings(self, instance: Instance) -> dict[str, Value]:
        """What an instance says of its type's variables; those that it leaves out are unknown."""
        names, given = instance.symbol.definition.type_parameters, instance.arguments
        if len(given) < len(names) and instance.symbol.definition.expected:
            query, none = ("defaults", instance.symbol), tuple[Value, ...]()
            given += self._memo.get(query, none, self._defaults, instance.symbol)[len(given) :]
        return {name: given[n] if n < len(given) else UNKNOWN for n, name in enumerate(names)}

    def _defaults(self, symbol: Symbol) -> tuple[Value, ...]:
        self._memo.keys.add(symbol.key)
        frame = self._resolver.frame(symbol.unit)
        written = frame.expressions[symbol.definition.expected][3]
        return tuple(self._resolver.value(frame, one) for one in written)

    def part_bindings(self, part: Symbol, instance: Instance) -> dict[str, Value]:
        """The same for one part of the type, since an extension has its own names for them."""
        if part.kind != "extension":
            return self.bindings(instance)
        target = upper_bound(self.extended(part))
        written = target.arguments if type(target) is Instance else ()
        if not written:
            return self.bindings(instance)
        given = [*instance.arguments, *[UNKNOWN] * len(written)]
        pairs = zip(written, given, strict=False)
        return {one.name: value for one, value in pairs if type(one) is TypeVariable}

    def as_ancestor(self, instance: Instance, ancestor: Symbol) -> Instance | None:
        """An instance seen as one of its supertypes, with the type arguments carried along."""
        if instance.symbol is ancestor:
            return instance
        for one in self.lineage(instance.symbol).types:
            if one.symbol is ancestor:
                return _filled(one, self.bindings(instance))
        return None

    def is_enum(self, symbol: Symbol) -> bool:
        if not symbol.unit.language.assigned_enums:
            return symbol.kind == "enum"
        return any(one.symbol.kind == "enum" for one in self.lineage(symbol).types)

    def is_subtype(self, value: Value, of: Value) -> bool:
        value, of = upper_bound(value), upper_bound(of)
        if type(value) is Static and type(of) is Static:
            return self.is_subtype(value.of, of.of)
        if type(value) is Instance and type(of) is Instance:
            return self.as_ancestor(value, of.symbol) is not None
        if type(value) is Instance and type(of) is Outside:
            return of.name in self.lineage(value.symbol).outside
        return value == of


def _is_unlisted(extension: Symbol, target: Value) -> bool:
    """Whether a type may have the extension though its parts do not show it."""
    if type(target) is Instance:
        return target.symbol.unit.is_prelude or target.symbol.name != extension.name
    return type(target) is Outside


def _is_away_from_home(part: Symbol) -> bool:
    """The part in the file that is named after the type stands for it."""
    return not is_named_after(part.unit.path, part.name)


def _filled(instance: Instance, bindings: dict[str, Value]) -> Instance:
    if not instance.arguments or not bindings:
        return instance
    return Instance(instance.symbol, tuple(substitute(one, bindings) for one in instance.arguments))


def _merge(orders: list[list[Instance]]) -> list[Instance]:
    """C3 linearisation: every type comes before its supertypes, and bases keep their order."""
    if len(orders) == 1:
        return orders[0]
    merged = []
    while orders := [order for order in orders if order]:
        later = {one.symbol for order in orders for one in order[1:]}
        head = next((order[0] for order in orders if order[0].symbol not in later), orders[0][0])
        merged.append(head)
        orders = [[one for one in order if one.symbol is not head.symbol] for order in orders]
    return merged
