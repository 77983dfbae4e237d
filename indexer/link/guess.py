"""The `likely` tier: a method on a receiver of unknown type, singled out by other evidence."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cached_property, lru_cache

from indexer.facts import SELF, Op, Space
from indexer.kinds import FUNCTION_KINDS, TYPE_KINDS, Flag
from indexer.link import keys
from indexer.link.blankets import Blankets
from indexer.link.reach import Reach
from indexer.link.resolver import Frame, Resolver
from indexer.link.units import Symbol
from indexer.link.values import (
    FOREIGN,
    UNKNOWN,
    Function,
    Instance,
    Missing,
    Module,
    Option,
    Outside,
    Static,
    TypeVariable,
    Value,
    options_of,
    union,
    upper_bound,
)

# A name defined in more files than this is too common for anything but an import to settle.
MAX_FILES = 24
MAX_OTHER_MEMBERS = 8
_OF_ALL_CLASSES = ("Module", "Class")
_NOBODY: list[Symbol] = []
_NOT_A_LETTER = re.compile(r"[\W_\d]")


class Guesser:
    def __init__(self, resolver: Resolver, frame: Frame) -> None:
        self._resolver = resolver
        self._frame = frame
        self._unit = frame.unit
        self._reach = Reach(resolver, frame.unit)
        self._blankets = Blankets(resolver, frame.unit, self._reach)
        self._candidates: dict[str, tuple[list[Symbol], Symbol | None]] = {}
        self._known_by_name: dict[str, list[Symbol]] = {"": []}

    def __call__(self, receiver: int, name: str, failure: Value) -> Value:
        """The method in a union with UNKNOWN, which marks all that follows from it as a guess."""
        if not self._resolver.project.declaring(self._unit.language, keys.CALLABLES, name):
            return failure
        if self._unit.language.impl_blocks and failure not in (UNKNOWN, Missing()):
            blanket = self._blankets.method(name)
            return union([blanket, UNKNOWN]) if type(blanket) is Function else blanket or failure
        is_outside = type(failure) is Outside or failure is FOREIGN
        owner = None if is_outside else self._owner(self._untested(receiver), name, failure)
        if owner is None:
            return self.added(name, failure) if self._unit.language.extends_outside else failure
        instance = Instance(owner)
        method = self._resolver.members.of_instance(instance, instance, name, Space.CALL)
        return union([method, UNKNOWN]) if method else failure

    def added(self, name: str, failure: Value) -> Value:
        """A method that the tree adds to an outside type, of which the receiver may be one."""
        resolver = self._resolver
        if self._is_common(name) or (failure is UNKNOWN and any(o.id for o in self._owners(name))):
            return failure
        added = resolver.hierarchy.added_outside(self._unit.language, name)
        added = resolver.sight.related(self._unit, added)
        if len({one.parent and one.parent.name for one in added}) != 1:
            return failure
        return union([Function(tuple(map(Option, added))), UNKNOWN])

    def subtypes_with(self, name: str, owner: Value) -> list[Symbol]:
        """The subtypes that have a method which the receiver's own type lacks."""
        paths = self._resolver.project.declaring(self._unit.language, keys.CALLABLES, name)
        if not paths:
            return []
        owners = self._owners_in(paths, name) if len(paths) <= MAX_FILES else self._owners(name)
        is_subtype = self._resolver.hierarchy.is_subtype
        return [one for one in owners if is_subtype(Instance(one), owner)]

    def mixins_with(self, name: str) -> list[Symbol]:
        """Those that any class may be given at run time, and what the tree adds to all classes."""
        owners = self._owners(name) if self._unit.language.class_objects else ()
        return [one for one in owners if one.kind == "trait" or one.name in _OF_ALL_CLASSES]

    def _in_reach(self, owners: list[Symbol]) -> list[Symbol]:
        """Test code is in reach only of tests that define or import it."""
        is_test = self._unit.entry.role == "test"
        return [o for o in owners if o.unit.entry.role != "test" or (is_test and self._knows(o))]

    def _owner(self, receiver: int, name: str, failure: Value) -> Symbol | None:
        if isinstance(failure, Missing):
            if failure.owner is None or self._unit.language.static_outside:
                return None
            if failure.is_open and self._resolver.frameworks.use(self._unit.language, name):
                return None
            if subtypes := self.subtypes_with(name, failure.owner):
                is_test = self._unit.entry.role == "test"
                return self._only_root(subtypes if is_test else self._in_reach(subtypes))
            is_self = isinstance(failure.owner, TypeVariable) and failure.owner.name == SELF
            if self._unit.language.class_objects and self._has_known_class(failure.owner):
                return self._mixed_in(name, failure.owner)
            # Only a mixin's `self` can turn out to be of an unrelated type.
            if failure.is_open or not is_self:
                return None
        if self._is_common(name):
            named = self._known_like(self._receiver_name(receiver))
            return self._only_root([one for one in named if self._has(one, name)])
        if name not in self._candidates:
            self._candidates[name] = self._find_candidates(name)
        owners, root = self._candidates[name]
        if self._resolver.frameworks.use(self._unit.language, name):
            return self._only_root(_named_like(self._receiver_name(receiver), owners))
        if root or not owners:
            return root
        if root := self._only_root(_named_like(self._receiver_name(receiver), owners)):
            return root
        fitting = self._having_the_rest(receiver, name, owners)
        if self._unit.language.class_objects:  # with no imports, it knows only its own types
            return self._only_root(fitting)
        return self._only_root(fitting) or self._only_root([o for o in fitting if self._knows(o)])

    def _has_known_class(self, receiver: Value) -> bool:
        """The `self` of a mixin has none, nor has that of a class with a computed superclass."""
        bound = upper_bound(receiver)
        if type(bound) is not Instance or (bound.symbol.kind == "trait" and bound.symbol.id):
            return False
        return not self._resolver.hierarchy.lineage(bound.symbol).is_computed

    def _mixed_in(self, name: str, receiver: Value) -> Symbol | None:
        """On another object than `self`, a name of one word is more likely a library's."""
        is_self = type(receiver) is not Instance or not receiver.symbol.id
        if self._is_common(name) or not (is_self or "_" in name):
            return None
        return self._only_root(self._in_reach(self.mixins_with(name)))

    def _is_common(self, name: str) -> bool:
        """Such a name needs a receiver that is named after a type which this file knows."""
        project, language = self._resolver.project, self._unit.language
        is_widespread = len(self._reach.files_with(name)) > MAX_FILES
        return is_widespread or name in project.common_names(language)

    def _find_candidates(self, name: str) -> tuple[list[Symbol], Symbol | None]:
        """The types that this file could mean, and their one root."""
        owners = self._in_reach(self._owners(name))
        return owners, self._only_root(owners)

    def _owners(self, name: str) -> list[Symbol]:
        """The types that define a method of this name; none when there are too many."""
        paths = self._reach.files_with(name)
        return self._owners_in(paths, name) if len(paths) <= MAX_FILES else _NOBODY

    def _owners_in(self, paths: Sequence[str], name: str) -> list[Symbol]:
        query = "owners", name, *paths
        return self._resolver.memo.get(query, _NOBODY, self._find_owners, frozenset(paths), name)

    def _find_owners(self, paths: frozenset[str], name: str) -> list[Symbol]:
        resolver, owners = self._resolver, dict[Symbol, None]()
        for method in resolver.project.declared(self._unit.language, keys.CALLABLES, name, paths):
            parent = method.parent
            is_member = method.kind in FUNCTION_KINDS and not method.flags & Flag.LOCAL
            if (
                is_member
                and parent
                and (parent.kind in TYPE_KINDS or parent.flags & Flag.CONSTRUCTS)
            ):
                resolver.memo.keys.add(parent.key)
                if isinstance(owner := upper_bound(resolver.receiver(parent)), Instance):
                    owners[owner.symbol] = None
        return list(owners)

    def _only_root(self, owners: list[Symbol]) -> Symbol | None:
        """The one type that the others inherit the method from, if there is one."""
        if len(owners) < 2:
            return owners[0] if owners else None
        query = "root", *owners
        return self._resolver.memo.get(query, None, self._find_root, owners)

    def _find_root(self, owners: list[Symbol]) -> Symbol | None:
        lineage, listed = self._resolver.hierarchy.lineage, set(owners)
        roots = [o for o in owners if not any(t.symbol in listed for t in lineage(o).types[1:])]
        return roots[0] if len(roots) == 1 else None

    def _untested(self, receiver: int) -> int:
        """A type test that tells nothing leaves what else is known of a receiver."""
        while (expression := self._frame.expressions[receiver])[0] in (Op.EXCLUDE, Op.NARROW):
            receiver = expression[3][0]
        return receiver

    def _receiver_name(self, receiver: int) -> str:
        op, name, number, operands = self._frame.expressions[receiver]
        if op == Op.PARAMETER:
            function = self._unit.definitions[self._frame.expressions[operands[0]][2]]
            return "".join(one.name for one in function.parameters[number : number + 1])
        return name if op in (Op.NAME, Op.MEMBER) else ""

    def _known_like(self, name: str) -> list[Symbol]:
        if name not in self._known_by_name:
            self._known_by_name[name] = _named_like(name, self._known_types)
        return self._known_by_name[name]

    def _having_the_rest(self, receiver: int, name: str, owners: list[Symbol]) -> list[Symbol]:
        """The types that also have most of the other members used on the same receiver."""
        others = self._members_used.get(receiver, set()) - {name}
        if not receiver or not others or len(owners) < 2:
            return owners
        scores = dict.fromkeys(owners, 0)
        for other in sorted(others)[:MAX_OTHER_MEMBERS]:
            query = "having", other, *owners
            for owner in self._resolver.memo.get(query, _NOBODY, self._having, other, owners):
                scores[owner] += 1
        best = max(scores.values())
        return [owner for owner in owners if scores[owner] == best]

    def _having(self, name: str, owners: list[Symbol]) -> list[Symbol]:
        return [owner for owner in owners if self._has(owner, name)]

    def _has(self, owner: Symbol, name: str) -> bool:
        return self._resolver.members.has(owner, name)

    def _knows(self, owner: Symbol) -> bool:
        return owner.unit is self._unit or owner in self._known_types

    @cached_property
    def _members_used(self) -> dict[int, set[str]]:
        used = defaultdict(set)
        for op, name, _, operands in self._frame.expressions:
            if op == Op.MEMBER:
                used[self._untested(operands[0])].add(name)
        return used

    @cached_property
    def _known_types(self) -> dict[Symbol, None]:
        """The types that this file defines or imports by name."""
        resolver, known = self._resolver, dict[Symbol, None]()
        for position, definition in enumerate(self._unit.definitions):
            if definition.kind == "import" or definition.kind in ("class", "struct", "interface"):
                for value in options_of(resolver.of_symbols([self._unit.symbol(position)])):
                    value = resolver.default_of(value) if isinstance(value, Module) else value
                    if isinstance(value, Static) and isinstance(value.of, Instance):
                        known[value.of.symbol] = None
        return known


def _named_like(name: str, owners: Collection[Symbol]) -> list[Symbol]:
    """`self.query.add_filter()` most likely means a class called Query."""
    letters = _letters(name)
    alike = [one for one in owners if _letters(one.name).endswith(letters)] if letters else []
    same = [one for one in alike if _letters(one.name) == letters]
    return same if same or len(letters) <= 3 else alike


@lru_cache(maxsize=4096)
def _letters(name: str) -> str:
    return _NOT_A_LETTER.sub("", name).lower()
