"""The `possible` tier: the uses that have no sure target, and may mean a definition of the tree."""

from functools import cached_property

from indexer.facts import DEFAULT_EXPORT, Op, Space, Use
from indexer.kinds import TYPE_KINDS, Flag
from indexer.link import keys
from indexer.link.clues import has_several_words
from indexer.link.members import is_mixin
from indexer.link.owners import Owners
from indexer.link.resolver import Frame, Resolver
from indexer.link.units import Symbol
from indexer.link.values import (
    FOREIGN,
    NOTHING,
    UNKNOWN,
    Instance,
    Missing,
    Outside,
    Static,
    TypeVariable,
    Value,
    Variable,
    is_vague,
    options_of,
    upper_bound,
)

_NO_TYPES = frozenset[Symbol]()
_UNTYPED = frozenset({UNKNOWN, FOREIGN})


class Possibilities:
    def __init__(self, resolver: Resolver, frame: Frame, owners: Owners) -> None:
        self._resolver = resolver
        self._frame = frame
        self._owners = owners
        self._unit = frame.unit

    def may_be_code(self, name: str) -> bool:
        """Most members that are only mentioned are data, and need no evaluation."""
        return (
            name == DEFAULT_EXPORT
            or self._is_declared(keys.CALLABLES, name)
            or self._is_declared(keys.PROPERTIES, name)
        )

    def may_be_meant(self, use: Use, value: Value) -> bool:
        """Whether a use with no target may mean a definition of its name."""
        op, name, space, operands = self._frame.expressions[use.target]
        if op == Op.UNPARSED:
            return self.may_be_code(use.name)
        if use.name == "init" and self._unit.language.labelled:  # of a type that is not known
            is_super = op == Op.MEMBER and self._frame.expressions[operands[0]][0] == Op.SUPER
            return not (is_super and type(value) is Missing and value.is_open)
        if op == Op.NAME and self._are_only_methods(name):
            return False
        if op not in (Op.NAME, Op.MEMBER):
            return use.kind != "reference" and self._may_hold_namesake(use.name, value)
        if use.kind == "reference" and space == Space.CALL:  # as in a pattern
            return is_vague(value) and self._is_declared(keys.CALLABLES, name)
        if use.kind == "reference":
            if op == Op.MEMBER and self._is_filled_elsewhere(operands[0], value):
                value = UNKNOWN
            # Reading a property runs it, so an unresolved read is a possible use.
            is_unknown = op == Op.MEMBER and not _UNTYPED.isdisjoint(options_of(value))
            is_possible = is_unknown and self._is_declared(keys.PROPERTIES, name)
            # So is passing a method on. A name of one word more likely means a field.
            is_passed = value is UNKNOWN or self._is_on_loose_this(use, value)
            is_passed = is_passed and has_several_words(name)
            # An object's methods may be mixed into another, which has more members.
            if op == Op.MEMBER and (is_passed or _is_absent_from_object(value)):
                is_possible = is_possible or self._is_declared(keys.CALLABLES, name)
        elif type(value) is not Missing or (value.is_open and self._may_be_any_type(value.owner)):
            is_possible = self._is_declared(keys.CALLABLES, name)
        elif value.is_open:
            subtypes = value.owner and self._owners.subtypes_with(name, value.owner)
            is_possible = bool(subtypes or self._owners.mixins_with(name))
            is_possible = is_possible or self._may_be_duck(name, value.owner)
        else:
            return True
        return bool(is_possible)

    def _is_filled_elsewhere(self, owner: int, member: Value) -> bool:
        """Whether the owner starts out empty, or is the `self` of a mixin that lacks the member."""
        held = self._resolver.value(self._frame, owner)
        return held is NOTHING or (type(member) is Missing and _is_self_of_mixin(held))

    def may_be_overridden(self, use: Use) -> bool:
        """Whether a standard method is called on a type of the tree, whose subtypes have one."""
        op, name, _, operands = self._frame.expressions[use.target]
        if op != Op.MEMBER:
            return False
        owner = upper_bound(self._resolver.value(self._frame, operands[0]))
        is_own = type(owner) is Instance and owner.symbol.id
        return bool(is_own and self._owners.subtypes_with(name, owner))

    def may_be_computed(self, use: Use, field: str = "") -> bool:
        """Whether a field that is read, or whose accessor is called, is a property in one of the
        receiver's subtypes."""
        op, written, _, operands = self._frame.expressions[use.target]
        name = field or written
        is_member = op == Op.MEMBER or (op == Op.NAME and self._unit.language.implicit_self)
        if not (is_member and self._is_declared(keys.PROPERTIES, name)):
            return False
        query = "above properties", self._unit.language.family, name
        above = self._resolver.memo.get(query, _NO_TYPES, self._above_properties, name)
        held = self._resolver.value(self._frame, operands[0])  # for a bare name, its class
        owners = map(upper_bound, options_of(held.of if type(held) is Static else held))
        return any(type(one) is Instance and one.symbol in above for one in owners)

    def _above_properties(self, name: str) -> frozenset[Symbol]:
        properties = self._resolver.project.declared(self._unit.language, keys.PROPERTIES, name)
        holders = [one.parent for one in properties if one.parent and one.parent.kind in TYPE_KINDS]
        self._resolver.memo.keys.update(one.key for one in holders)
        wholes = (upper_bound(self._resolver.receiver(one)) for one in holders)
        lineage = self._resolver.hierarchy.lineage
        lineages = (lineage(one.symbol) for one in wholes if type(one) is Instance)
        return frozenset(one.symbol for each in lineages for one in each.types)

    def _are_only_methods(self, name: str) -> bool:
        """Where a bare name is never a member, PHP's `trim()` is not the tree's `Text::trim`."""
        language = self._unit.language
        if language.implicit_self or not language.shared_namespaces:
            return False
        namesakes = self._resolver.project.declared(language, keys.CALLABLES, name)
        return {one.kind for one in namesakes} == {"method"}

    def _is_on_loose_this(self, use: Use, value: Value) -> bool:
        """In `App.Form = function () {…}`, `this` is no App once it is called with `new`."""
        if self._unit.language.name != "javascript" or not is_vague(value):
            return False
        expressions = self._frame.expressions
        op, _, _, operands = expressions[use.target]
        return op == Op.MEMBER and expressions[operands[0]][0] == Op.STATIC

    def _may_hold_namesake(self, local: str, value: Value) -> bool:
        """As after `step = function step() {}` or `OrderLine = get_model(…)`."""
        is_loose = not self._unit.language.static_outside and is_vague(value)
        is_named = is_loose and (local[:1].isupper() or has_several_words(local))
        return local in self._inner_functions or bool(
            is_named and self._is_declared(keys.CALLABLES, local)
        )

    def _may_be_duck(self, name: str, receiver: Value | None) -> bool:
        """Where nothing checks types, a value may be of another than the one that is written."""
        is_other = type(receiver) is Instance and self._unit.language.dynamic
        is_other = is_other or _is_self_of_mixin(receiver)
        is_telling = is_other and has_several_words(name) and not self._owners.is_common(name)
        return bool(is_telling and self._owners.candidates(name)[0])

    def may_be_on_own_object(self, use: Use) -> bool:
        """Whether a call that seems to leave the tree may have a receiver of the tree."""
        language, project = self._unit.language, self._resolver.project
        _, name, _, operands = self._frame.expressions[use.target]
        owner = self._frame.values.get(operands[0])
        if use.kind != "call" or owner is None:
            return False
        if language.builtin_lacks and self._is_declared(keys.CALLABLES, name):
            held = _builtin_name(self._resolver.force(owner))
            if held and name not in project.common_names(language):
                return language.builtin_lacks(held, name)  # so the value only kept a place
        return type(owner) is Outside and (
            self._may_hold_own_object(owner, name) or self._may_be_handed_back(operands[0], name)
        )

    def _may_be_handed_back(self, receiver: int, name: str) -> bool:
        """As in `assertNotNull(queue).drainAll()`, where the argument has such a method."""
        op, _, _, operands = self._frame.expressions[receiver]
        if (
            op != Op.CALL
            or not has_several_words(name)
            or not self._is_declared(keys.CALLABLES, name)
        ):
            return False
        if not operands[1:] or self._owners.is_common(name):
            return False
        passed = upper_bound(self._resolver.value(self._frame, operands[1]))
        return type(passed) is Instance and self._resolver.members.has(passed.symbol, name)

    def _may_hold_own_object(self, owner: Outside, name: str) -> bool:
        """As a name from outside may, such as `current_user`, on which `name` is called."""
        language, project = self._unit.language, self._resolver.project
        # Kotlin reads the objects that generated code holds, as in `binding.chart.redraw()`.
        is_held = language.name == "kotlin" and not owner.name
        if owner.is_module or (owner.is_instance and not is_held):
            return False
        if project.declaring(language, keys.EXTENSIONS, name):  # it was no type, but a property
            return True
        if language.dynamic and owner.name[:1].isupper() and has_several_words(name):
            # An import may lead into the tree by a path that only the running program has.
            methods = project.declared(language, keys.CALLABLES, name)
            return any(one.parent and one.parent.name == owner.name for one in methods)
        has_paths = language.closed_modules or language.includes
        if (
            has_paths
            or not (is_held or owner.name[:1].islower())
            or owner.name in language.builtins
        ):
            return False
        # A name of one word more likely means a function of a library's inner module.
        is_telling = has_several_words(name) and name not in project.common_names(language)
        namesakes = project.declared(language, keys.CALLABLES, name) if is_telling else []
        return any(one.kind == "method" for one in namesakes)

    def may_mean_namesake(self, use: Use, value: Value, targets: list[Symbol]) -> bool:
        """A guess at the receiver does not rule out the other methods of the name."""
        op, name, _, _ = self._frame.expressions[use.target]
        if op != Op.MEMBER or use.kind == "reference" or not any(map(is_vague, options_of(value))):
            return False
        project, language = self._resolver.project, self._unit.language
        if self._resolver.extensions.may_be_accessor(self._unit, name):
            return True
        homes = {one.unit.path for one in targets}
        if not homes.issuperset(project.declaring(language, keys.CALLABLES, name)):
            return True
        return any(one not in targets for one in project.declared(language, keys.CALLABLES, name))

    def may_pass_on(self, use: Use, value: Value) -> bool:
        """As after `const { save } = useStore()` at the top of a file, where that has no type."""
        if type(value) is not Variable or not is_vague(self._resolver.force(value)):
            return False
        held = value.symbol.unit.interface.expressions[value.symbol.definition.value]
        return held[:2] == (Op.MEMBER, use.name) and self._is_declared(keys.CALLABLES, use.name)

    def may_be_added(self, use: Use) -> bool:
        """Whether the tree adds the method to an outside type, whose subtypes are not known."""
        added = self._resolver.hierarchy.added_outside
        return use.kind != "reference" and bool(added(self._unit.language, use.name))

    def _may_be_any_type(self, owner: Value | None) -> bool:
        """True for an interface that a type need not name, and for a mixin."""
        bound, language = owner and upper_bound(owner), self._unit.language
        kind = bound.symbol.kind if type(bound) is Instance else ""
        is_unnamed = kind == "interface" and language.implicit_interfaces
        return is_unnamed or (kind == "trait" and language.class_objects)

    @cached_property
    def _inner_functions(self) -> set[str]:
        inner = (one for one in self._unit.definitions if one.flags & Flag.LOCAL)
        return {one.name for one in inner if one.kind == "function"}

    def _is_declared(self, container: str, name: str) -> bool:
        resolver, unit = self._resolver, self._unit
        if resolver.project.declaring(unit.language, container, name):
            return True
        is_sought = unit.language.respell is not None and container == keys.CALLABLES
        return is_sought and resolver.extensions.may_be_accessor(unit, name)


def _is_self_of_mixin(value: Value | None) -> bool:
    own = upper_bound(value) if type(value) is TypeVariable else None
    return type(own) is Instance and is_mixin(own.symbol)


def _builtin_name(value: Value) -> str:
    """The type of an instance from outside the tree."""
    if type(value) is Instance and value.symbol.unit.is_prelude:
        return value.symbol.name
    return value.name if type(value) is Outside and value.is_instance else ""


def _is_absent_from_object(value: Value) -> bool:
    owner = value.owner if type(value) is Missing else None
    bound = owner.bound if type(owner) is TypeVariable else None
    return type(bound) is Instance and bound.symbol.kind == "object"
