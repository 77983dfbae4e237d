"""The types that a file's guess can choose from: by a method that they have, or by their name."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cached_property, lru_cache

from indexer.facts import Space
from indexer.kinds import FUNCTION_KINDS, TYPE_KINDS, Flag
from indexer.link import keys
from indexer.link.reach import Reach
from indexer.link.resolver import Resolver
from indexer.link.units import Symbol, Unit
from indexer.link.values import Instance, Module, Static, Value, options_of, upper_bound

# A name defined in more files than this is too common to be evidence by itself.
MAX_FILES = 24
_OF_ALL_CLASSES = ("Module", "Class")
_MAY_NAME_TYPE = ("import", "class", "struct", "interface")
_EXAMPLE_FOLDERS = frozenset({"examples", "samples", "demos"})
_NOBODY: list[Symbol] = []
_NOT_A_LETTER = re.compile(r"[\W_\d]")
_WORD = re.compile(r"[^\W_]+")


class Owners:
    def __init__(self, resolver: Resolver, user: Unit, reach: Reach) -> None:
        self._resolver = resolver
        self._user = user
        self._reach = reach
        self._candidates: dict[str, tuple[list[Symbol], Symbol | None]] = {}
        self._named: dict[str, list[Symbol]] = {"": []}

    def is_common(self, name: str) -> bool:
        is_standard = name in self._resolver.project.common_names(self._user.language)
        return is_standard or len(self._reach.files_with(name)) > MAX_FILES

    def of(self, name: str) -> list[Symbol]:
        """The types that define a method of this name; none when there are too many."""
        paths = self._reach.files_with(name)
        return self._in(paths, name) if len(paths) <= MAX_FILES else _NOBODY

    def candidates(self, name: str) -> tuple[list[Symbol], Symbol | None]:
        """Those that this file could mean, and their one root."""
        if name not in self._candidates:
            owners = self.in_reach(self.of(name))
            self._candidates[name] = owners, self.only_root(owners)
        return self._candidates[name]

    def subtypes_with(self, name: str, owner: Value) -> list[Symbol]:
        """The subtypes that have a method which the receiver's own type lacks."""
        paths = self._resolver.project.declaring(self._user.language, keys.CALLABLES, name)
        if not paths:
            return []
        owners = self._in(paths, name) if len(paths) <= MAX_FILES else self.of(name)
        is_subtype = self._resolver.hierarchy.is_subtype
        return [one for one in owners if is_subtype(Instance(one), owner)]

    def mixins_with(self, name: str) -> list[Symbol]:
        """Those that any class may be given at run time, and what the tree adds to all classes."""
        owners = self.of(name) if self._user.language.class_objects else ()
        return [one for one in owners if one.kind == "trait" or one.name in _OF_ALL_CLASSES]

    def named(self, name: str) -> list[Symbol]:
        """The types that a variable is named after: this file's choice, or else the tree's."""
        if name not in self._named:
            self._named[name] = self._known_as(name) or self.in_reach(self._declared_as(name))
        return self._named[name]

    def _declared_as(self, name: str) -> list[Symbol]:
        resolver, language = self._resolver, self._user.language
        written = "".join(word[0].upper() + word[1:] for word in _WORD.findall(name))
        if not 0 < len(paths := self._reach.files_with(written)) <= MAX_FILES:
            return _NOBODY
        found = resolver.project.declared(language, keys.CALLABLES, written, frozenset(paths))
        types = (one for one in found if _is_type(one) and one.unit.entry.role != "vendored")
        return list(dict.fromkeys(map(resolver.hierarchy.canonical, types)))

    def in_reach(self, owners: list[Symbol]) -> list[Symbol]:
        return list(filter(self._is_in_reach, owners))

    def _is_in_reach(self, owner: Symbol) -> bool:
        """A test's type is only for tests that know it, and an example's for other examples too."""
        if owner.unit.entry.role == "test":
            return self._user.entry.role == "test" and self.is_known(owner)
        path, user = owner.unit.path, self._user
        is_apart = _is_example(path) and not _is_example(user.path)
        is_apart = is_apart or path.lower().endswith(user.language.declaration_files)
        return not is_apart or self.is_known(owner)

    def is_known(self, owner: Symbol) -> bool:
        return owner.unit is self._user or owner in self._known_as(owner.name)

    def only_root(self, owners: list[Symbol]) -> Symbol | None:
        """The one type that the others inherit the method from, if there is one."""
        if len(owners) < 2:
            return owners[0] if owners else None
        return self._resolver.memo.get(("root", *owners), None, self._find_root, owners)

    def _find_root(self, owners: list[Symbol]) -> Symbol | None:
        lineage, listed = self._resolver.hierarchy.lineage, set(owners)
        roots = [o for o in owners if not any(t.symbol in listed for t in lineage(o).types[1:])]
        return roots[0] if len(roots) == 1 else None

    def only_with(self, name: str, types: list[Symbol]) -> Symbol | None:
        """One of the types, if all that have the method share it or override that one's."""
        find, by_holder = self._resolver.members.holders.find, dict[Symbol, Symbol]()
        for one in types:
            if found := find(one, name, Space.CALL, False):
                by_holder.setdefault(found[0][0].symbol, one)
        root = self.only_root(list(by_holder))
        return root and by_holder[root]

    def topmost(self, name: str, owners: list[Symbol]) -> Symbol | None:
        """The one type whose method they all override. Weak evidence tells no override from it."""
        defining, lineage = set(self.candidates(name)[0]), self._resolver.hierarchy.lineage
        if (root := self.only_root(owners)) is None:
            return None
        return [root, *(one.symbol for one in lineage(root).types if one.symbol in defining)][-1]

    def _in(self, paths: Sequence[str], name: str) -> list[Symbol]:
        query = "owners", name, *paths
        return self._resolver.memo.get(query, _NOBODY, self._find_in, frozenset(paths), name)

    def _find_in(self, paths: frozenset[str], name: str) -> list[Symbol]:
        resolver, owners = self._resolver, dict[Symbol, None]()
        for method in resolver.project.declared(self._user.language, keys.CALLABLES, name, paths):
            parent = method.parent
            is_member = method.kind in FUNCTION_KINDS and not method.flags & Flag.LOCAL
            if is_member and parent and _is_type(parent):
                resolver.memo.keys.add(parent.key)
                if isinstance(owner := upper_bound(resolver.receiver(parent)), Instance):
                    owners[owner.symbol] = None
        return list(owners)

    def _known_as(self, name: str) -> list[Symbol]:
        """The types of such a name that this file defines or imports."""
        resolver, known = self._resolver, dict[Symbol, None]()
        for position in self._names_of_types.get(letters(name), ()):
            for value in options_of(resolver.of_symbols([self._user.symbol(position)])):
                value = resolver.exports.default_of(value) if isinstance(value, Module) else value
                if isinstance(value, Static) and isinstance(value.of, Instance):
                    known[value.of.symbol] = None
        return list(known)

    @cached_property
    def _names_of_types(self) -> dict[str, list[int]]:
        """The definitions that may bring one, by their own name and by the one that they import."""
        positions, expressions = defaultdict(list), self._user.interface.expressions
        for position, one in enumerate(self._user.definitions):
            if one.kind in _MAY_NAME_TYPE:
                for name in {letters(one.name), letters(expressions[one.value][1])} - {""}:
                    positions[name].append(position)
        return positions


def _is_type(symbol: Symbol) -> bool:
    return symbol.kind in TYPE_KINDS or bool(symbol.flags & Flag.CONSTRUCTS)


@lru_cache(maxsize=4096)
def _is_example(path: str) -> bool:
    return not _EXAMPLE_FOLDERS.isdisjoint(path.split("/"))


def with_name(name: str, owners: Collection[Symbol]) -> list[Symbol]:
    """`self.query.add_filter()` most likely means a class called Query."""
    wanted = letters(name)
    return [one for one in owners if letters(one.name) == wanted] if wanted else []


def with_ending(name: str, owners: Collection[Symbol]) -> list[Symbol]:
    """Or else one called SelectQuery."""
    wanted = letters(name)
    return [one for one in owners if letters(one.name).endswith(wanted)] if len(wanted) > 3 else []


@lru_cache(maxsize=4096)
def letters(name: str) -> str:
    return _NOT_A_LETTER.sub("", name).lower()
