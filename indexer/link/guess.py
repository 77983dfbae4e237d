"""The `likely` tier: a method on a receiver of unknown type, singled out by other evidence.

The kinds of evidence are tried in the order of their precision against traced test runs.
"""

from collections import Counter
from collections.abc import Hashable

from indexer.facts import SELF, Space
from indexer.link import keys
from indexer.link.blankets import Blankets
from indexer.link.clues import Clues, has_several_words
from indexer.link.owners import Owners, with_ending, with_name
from indexer.link.reach import Reach
from indexer.link.resolver import Frame, Resolver
from indexer.link.units import Symbol
from indexer.link.values import (
    FOREIGN,
    NOT_FOUND,
    UNKNOWN,
    Function,
    Instance,
    Missing,
    Option,
    Outside,
    TypeVariable,
    Value,
    union,
    upper_bound,
)

MAX_OTHER_MEMBERS = 8
MAX_COMPANY = 32
# A type has to have this share of the methods that are called on a receiver's namesakes.
MIN_COMPANY_SHARE = 0.75
_NOBODY: list[Symbol] = []


class Guesser:
    def __init__(self, resolver: Resolver, frame: Frame) -> None:
        self._resolver = resolver
        self._unit = frame.unit
        self._clues = Clues(resolver, frame)
        reach = Reach(resolver, frame.unit)
        self.owners = Owners(resolver, frame.unit, reach)
        self._blankets = Blankets(resolver, frame.unit, reach)
        self._answers: dict[Hashable, Symbol | None] = {}
        self._suspects: dict[frozenset[str], Counter[Symbol]] = {}

    def __call__(self, receiver: int, name: str, failure: Value) -> Value:
        """The method in a union with UNKNOWN, which marks all that follows from it as a guess."""
        if not self._resolver.project.declaring(self._unit.language, keys.CALLABLES, name):
            return failure
        if self._unit.language.impl_blocks and failure not in (UNKNOWN, NOT_FOUND):
            blanket = self._blankets.method(name)
            return union([blanket, UNKNOWN]) if type(blanket) is Function else blanket or failure
        owner = self._owner(self._clues.untested(receiver), name, failure)
        if owner is None:
            return self.added(name, failure) if self._unit.language.extends_outside else failure
        instance = Instance(owner)
        method = self._resolver.members.of_instance(instance, instance, name, Space.CALL)
        return union([method, UNKNOWN]) if method else failure

    def added(self, name: str, failure: Value) -> Value:
        """A method that the tree adds to an outside type, of which the receiver may be one."""
        resolver, owners = self._resolver, self.owners
        if owners.is_common(name) or (failure is UNKNOWN and any(o.id for o in owners.of(name))):
            return failure
        added = resolver.hierarchy.added_outside(self._unit.language, name)
        added = resolver.sight.related(self._unit, added)
        if len({one.parent and one.parent.name for one in added}) != 1:
            return failure
        return union([Function(tuple(map(Option, added))), UNKNOWN])

    def _owner(self, receiver: int, name: str, failure: Value) -> Symbol | None:
        owners, language = self.owners, self._unit.language
        if type(failure) is Outside or failure is FOREIGN:
            return self._of_foreign(receiver, name) if language.gets_own_back else None
        if isinstance(failure, Missing):
            if failure.owner is None or language.static_outside:
                return None
            if failure.is_open and self._resolver.frameworks.use(language, name):
                return None
            if not language.class_objects and self._has_computed_base(failure.owner):
                return self._of_unknown(receiver, name)
            if subtypes := owners.subtypes_with(name, failure.owner):
                is_test = self._unit.entry.role == "test"
                return owners.topmost(name, subtypes if is_test else owners.in_reach(subtypes))
            is_self = isinstance(failure.owner, TypeVariable) and failure.owner.name == SELF
            if language.class_objects and self._has_known_class(failure.owner):
                return self._mixed_in(name, failure.owner)
            # Only a mixin's `self` can turn out to be of an unrelated type.
            if failure.is_open or not is_self:
                return None
        return self._of_unknown(receiver, name)

    def _has_computed_base(self, receiver: Value) -> bool:
        bound = upper_bound(receiver)
        return (
            type(bound) is Instance and self._resolver.hierarchy.lineage(bound.symbol).is_computed
        )

    def _has_known_class(self, receiver: Value) -> bool:
        """The `self` of a mixin has none, nor has that of a class with a computed superclass."""
        bound = upper_bound(receiver)
        if type(bound) is not Instance or (bound.symbol.kind == "trait" and bound.symbol.id):
            return False
        return not self._has_computed_base(bound)

    def _mixed_in(self, name: str, receiver: Value) -> Symbol | None:
        """On another object than `self`, a name of one word is more likely a library's."""
        is_self = type(receiver) is not Instance or not receiver.symbol.id
        if self.owners.is_common(name) or not (is_self or "_" in name):
            return None
        return self.owners.only_root(self.owners.in_reach(self.owners.mixins_with(name)))

    def _of_unknown(self, receiver: int, name: str) -> Symbol | None:
        """Generated code may have thousands of candidates, and as many receivers that are alike."""
        owners = self.owners
        if self._resolver.extensions.may_be_accessor(self._unit, name):  # which has no candidate
            named = with_name(self._clues.name(receiver), owners.candidates(name)[0])
            return owners.only_root(named)
        if self._is_telling(name) and (root := owners.candidates(name)[1]):
            return root
        question = name, self._clues.summary(receiver)
        if question not in self._answers:
            self._answers[question] = self._by_clues(receiver, name)
        return self._answers[question]

    def _by_clues(self, receiver: int, name: str) -> Symbol | None:
        owners, clues = self.owners, self._clues
        if owners.is_common(name):
            return self._by_company(receiver, name) or self._with_common(receiver, name)
        candidates, written = owners.candidates(name)[0], clues.name(receiver)
        if self._resolver.frameworks.use(self._unit.language, name):
            named = with_name(written, candidates)
            return owners.only_root(named or with_ending(written, candidates))
        if not candidates:
            return None
        found = owners.only_root(with_name(written, candidates))
        found = found or owners.only_with(name, owners.named(written))
        if found := found or owners.topmost(name, with_ending(written, candidates)):
            return found
        fitting = self._having_the_rest(receiver, name, candidates)
        return (
            owners.topmost(name, fitting)
            or self._by_company(receiver, name)
            or owners.only_root(with_name(clues.product(receiver), fitting))
            or self._known(receiver, name, fitting)
        )

    def _of_foreign(self, receiver: int, name: str) -> Symbol | None:
        """What outside code made is more often its own, so a name of one word needs evidence."""
        origin, is_made = self._clues.origin(receiver)
        if origin and is_made and self._has_own(origin, name) and not self.owners.is_common(name):
            return origin
        if not has_several_words(name):
            return origin and self._by_company(receiver, name)
        found = self._of_unknown(receiver, name)
        return found if origin or (found and self._is_borne_out(receiver, found)) else None

    def _is_borne_out(self, receiver: int, owner: Symbol) -> bool:
        """A class that wraps a library's client has namesakes of its methods, but not its name."""
        label = self._clues.label(receiver)
        return owner.unit is not self._unit and bool(with_ending(label, [owner]))

    def _has_own(self, owner: Symbol, name: str) -> bool:
        found = self._resolver.members.holders.find(owner, name, Space.CALL, False)
        return bool(found) and found[0][2][0].kind == "method" and bool(found[0][2][0].id)

    def _with_common(self, receiver: int, name: str) -> Symbol | None:
        """A common name needs a receiver that is named after a type, and used like one."""
        label = self._clues.label(receiver)
        owner = self.owners.only_with(name, self.owners.named(label))
        if owner is None:
            return None
        others = self._clues.methods(receiver) - {name}
        if not all(self._has(owner, one) for one in sorted(others)[:MAX_OTHER_MEMBERS]):
            return None
        # `options` and `text` are most often a standard container, whatever classes there are.
        is_vague = name in self._resolver.project.container_names(self._unit.language)
        return None if is_vague and not self.owners.is_known(owner) else owner

    def _by_company(self, receiver: int, name: str) -> Symbol | None:
        """The type that other methods single out: those of this receiver, or of its namesakes."""
        clues = self._clues
        votes = self._suspects_of(clues.methods(receiver))
        votes = votes or self._suspects_of(clues.methods_of_namesakes(receiver))
        having = [one for one in votes if self._has(one, name)]
        best = max(map(votes.__getitem__, having), default=0)
        return self.owners.only_with(name, [one for one in having if votes[one] == best])

    def _suspects_of(self, methods: frozenset[str]) -> Counter[Symbol]:
        """The types that have most of the methods, with how many only they have."""
        if methods not in self._suspects:
            owners, names = self.owners, sorted(methods)[:MAX_COMPANY] if len(methods) > 1 else []
            telling = (one for one in names if self._is_telling(one))
            votes = Counter(filter(None, (owners.candidates(one)[1] for one in telling)))
            for owner in list(votes):
                if sum(self._has(owner, one) for one in names) < MIN_COMPANY_SHARE * len(names):
                    del votes[owner]
            self._suspects[methods] = votes
        return self._suspects[methods]

    def _is_telling(self, name: str) -> bool:
        is_framework = self._resolver.frameworks.use(self._unit.language, name)
        return not (is_framework or self.owners.is_common(name))

    def _known(self, receiver: int, name: str, fitting: list[Symbol]) -> Symbol | None:
        """A type of the file's own counts only for `self`: it may hand a call on to a namesake."""
        known = [one for one in fitting if self.owners.is_known(one)]
        root = None if self._unit.language.class_objects else self.owners.only_root(known)
        is_meant = root and (root.unit is not self._unit or self._clues.is_self(receiver))
        return self.owners.topmost(name, known) if is_meant else None

    def _having_the_rest(self, receiver: int, name: str, owners: list[Symbol]) -> list[Symbol]:
        """The types that also have most of the other members used on the same receiver."""
        scores = dict.fromkeys(owners, 0)
        for other in sorted(self._clues.members(receiver) - {name})[:MAX_OTHER_MEMBERS]:
            query = "having", other, *owners
            for owner in self._resolver.memo.get(query, _NOBODY, self._having, other, owners):
                scores[owner] += 1
        best = max(scores.values())
        return [owner for owner in owners if scores[owner] == best]

    def _having(self, name: str, owners: list[Symbol]) -> list[Symbol]:
        return [owner for owner in owners if self._has(owner, name)]

    def _has(self, owner: Symbol, name: str) -> bool:
        return self._resolver.members.has(owner, name)
