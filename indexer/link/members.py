"""`value.name`, for every kind of value."""

from functools import partial
from operator import attrgetter
from typing import TYPE_CHECKING

from indexer.facts import METACLASS, SELF, Op, Space
from indexer.kinds import FUNCTION_KINDS, TYPE_KINDS, Flag
from indexer.link import keys
from indexer.link.holders import DATA_KINDS, Holders
from indexer.link.impls import Impls, is_wrapped
from indexer.link.operators import MAX_DEREFERENCES
from indexer.link.outside import WRAPPER_METHOD, OutsideMembers
from indexer.link.patches import Patches
from indexer.link.units import Symbol, Unit
from indexer.link.values import (
    FOREIGN,
    NOTHING,
    OUTSIDE,
    UNKNOWN,
    Function,
    Instance,
    Missing,
    Module,
    Namespace,
    Option,
    Outside,
    Signature,
    Static,
    Super,
    Tuple,
    TypeVariable,
    Union,
    Value,
    is_vague,
    mentions_tree,
    merged,
    options_of,
    static,
    substitute,
    union,
    upper_bound,
    variables_of,
)

if TYPE_CHECKING:
    from indexer.link.resolver import Resolver

_TYPED = (Instance, TypeVariable, Static, Super)


class Members:
    def __init__(self, resolver: "Resolver") -> None:
        self._resolver = resolver
        self._memo = resolver.memo
        self._hierarchy = resolver.hierarchy
        self.holders = Holders(resolver.hierarchy, resolver.memo)
        self.impls = Impls(resolver)
        self._patches = Patches(resolver, self)
        self._outside = OutsideMembers(resolver, self, self._patches)

    def get(self, user: Unit, owner: Value, name: str, space: int) -> Value:
        """The member `name` of a value, as the file `user` sees it."""
        if owner is UNKNOWN:
            return owner
        if type(owner) in _TYPED:
            return self._of_type(user, owner, name, space)
        if type(owner) is Module:
            return self._resolver.exports.in_module(owner.symbol, name, space)
        if type(owner) is Outside:
            return self._outside.get(user, owner, name, space)
        if type(owner) is Namespace:
            return self._resolver.names.in_namespace(user, owner.name, name, space)
        if type(owner) is Union:
            options = owner.options
            if any(
                type(one) is Module for one in options
            ):  # it holds a namesake function's members
                options = tuple(one for one in options if type(one) is not Function)
            return self._of_options(user, options, name, space)
        if type(owner) is Tuple:
            return self._of_tuple(user, owner, name, space)
        if type(owner) is Function:
            found = self._of_type(user, Static(Instance(owner.options[0].symbol)), name, space)
            return FOREIGN if type(found) is Missing else found
        if type(owner) is Signature and name in user.language.operators.get("call", ()):
            return owner
        if owner is FOREIGN or (type(owner) is Missing and owner.is_open):
            return FOREIGN
        return NOTHING if owner is NOTHING and space != Space.CALL else UNKNOWN

    def _of_options(self, user: Unit, options: tuple[Value, ...], name: str, space: int) -> Value:
        """In `Node | list[Node]`, the list is no likelier than a subclass to have an odd name."""
        each = [self.get(user, option, name, space) for option in options]
        best = _best(each)
        if best is not OUTSIDE or name in self._resolver.project.common_names(user.language):
            return best
        is_lacked = user.language.dynamic and any(type(one) is Missing for one in each)
        return FOREIGN if is_lacked else best

    def declared(self, user: Unit, owner: Value, name: str, space: int) -> Value:
        """Like `get`, but Missing unless a definition in the tree answers."""
        found = self.get(user, owner, name, space)
        if all(one in (UNKNOWN, FOREIGN) or type(one) is Outside for one in options_of(found)):
            return Missing(owner, is_open=True)
        return found

    def in_scope(self, owner: Symbol, name: str, space: int) -> Value:
        """A bare name inside a type, in a language where `this` goes without saying."""
        receiver = self._resolver.receiver(owner)
        if space == Space.TYPE and (nested := self._resolver.project.children(owner, name, space)):
            return self._resolver.of_symbols(nested)
        bound = upper_bound(receiver)
        if type(bound) is not Instance:
            is_both = type(bound) is Union and owner.unit.language.labelled
            return self.declared(owner.unit, receiver if is_both else bound, name, space)
        found = self.of_instance(bound, receiver, name, space)
        if type(found) is Static and _is_private_to_other(found.of, bound.symbol):
            found = None
        return self._outside.with_bases(found, bound, name, space) or self._absent(bound, receiver)

    def _of_tuple(self, user: Unit, owner: Tuple, name: str, space: int) -> Value:
        language = user.language
        if name.isdecimal() and int(name) < len(owner.items):
            return owner.items[int(name)]
        if name in owner.labels:
            return owner.items[owner.labels.index(name)]
        if language.static_outside:
            return OUTSIDE if space == Space.CALL else UNKNOWN
        if not language.variadic:
            return OUTSIDE
        sequence = self._resolver.builtin(language, language.variadic, union(owner.items))
        return self.get(user, sequence, name, space)

    def _of_type(self, user: Unit, owner: Value, name: str, space: int) -> Value:
        is_super = type(owner) is Super
        receiver = owner.receiver if type(owner) is Super else owner
        is_static = type(receiver) is Static
        receiver = receiver.of if type(receiver) is Static else receiver
        instance = upper_bound(receiver)
        if space == Space.TYPE and user.language.impl_blocks and _has_outside_bound(receiver):
            return UNKNOWN  # `T::Output` may be any type
        if type(instance) is Union:  # a type variable with several bounds
            return self._of_bounds(user, instance, receiver, name, space, is_static)
        if type(instance) is not Instance:
            is_outside_type = is_static and type(instance) is Outside and user.language.labelled
            return self.get(user, static(instance) if is_outside_type else instance, name, space)
        if instance.symbol.kind == "type":
            aliased = self._resolver.instance(Static(instance))
            return self.get(
                user, Static(aliased) if type(aliased) is Instance else aliased, name, space
            )
        if is_static and space == Space.CALL and user.language.class_objects:
            found = self._of_class(instance, receiver, name, is_super)
        elif user.language.impl_blocks:
            found = self._of_impls(user, instance, receiver, name, space, is_static)
            if type(found) is Function and not is_static:
                found = None if self.impls.is_for_wrapped(found, instance, receiver) else found
        else:
            found = self.of_instance(instance, receiver, name, space, is_super, is_static)
        found = self._patches.applied(user, instance, name, found, is_static=is_static)
        if type(found) is Function:
            first = found.options[0]
            if self._may_be_hidden(instance, first) or self._may_be_replaced(first.symbol):
                return union([found, UNKNOWN])
            if user.language.statics_apart and _is_static(found) != is_static:
                # A static method does not hide the inherited one of the instances.
                found = self.of_instance(instance, receiver, name, space, True, is_static) or found
                if is_static and _may_be_static_below(found, receiver):
                    return FOREIGN
        found = found or (self._of_metaclass(instance, name, space) if is_static else None)
        found = self._outside.with_bases(found, instance, name, space)
        found = found or self._beyond(user, instance, receiver, name, space)
        if is_super and found is UNKNOWN:
            return FOREIGN
        if is_super and type(found) is Missing:
            is_outside = found.is_open and not is_mixin(instance.symbol)
            return Missing(None, True) if is_outside else FOREIGN  # never one of its subtypes
        return found

    def _of_metaclass(self, of: Instance, name: str, space: int) -> Value | None:
        if not of.symbol.unit.language.ordered_bases:
            return None
        meta = self.of_instance(of, of, METACLASS, Space.VALUE, is_static=True)
        return self.of_instance(meta, of, name, space) if type(meta) is Instance else None

    def _of_bounds(
        self, user: Unit, bounds: Union, receiver: Value, name: str, space: int, is_static: bool
    ) -> Value:
        if user.language.labelled:
            types = (one for one in bounds.options if type(one) is Instance)
            own = (self.of_instance(one, receiver, name, space, False, is_static) for one in types)
            if found := merged([one for one in own if one]):
                return found
        each = [self.get(user, one, name, space) for one in bounds.options]
        return next((one for one in each if type(one) is Function), None) or _best(each)

    def _may_be_replaced(self, method: Symbol) -> bool:
        """By what is spread in `{ close() {}, ...options }`."""
        if not (method.flags & Flag.REPLACEABLE and method.parent):
            return False
        spread = self.holders.find(method.parent, method.name, Space.CALL, is_super=True)
        lineage = self._hierarchy.lineage(method.parent)
        return bool(spread) or lineage.is_open or lineage.is_dynamic

    def _may_be_hidden(self, instance: Instance, method: Option) -> bool:
        """In `class Worker(Thread, Mixin)`, the outside base may have a usual name too."""
        language = instance.symbol.unit.language
        if method.owner is instance.symbol or not language.ordered_bases:
            return False
        is_common = method.symbol.name in self._resolver.project.common_names(language)
        return is_common and method.owner in self._hierarchy.lineage(instance.symbol).behind

    def _of_impls(
        self,
        user: Unit,
        instance: Instance,
        receiver: Value,
        name: str,
        space: int,
        is_static: bool = False,
    ) -> Value | None:
        """Like `of_instance`, but only from the impls that hold for its type arguments."""
        without = self.impls.excluded(instance) if instance.arguments else ()
        found = self.of_instance(instance, receiver, name, space, False, is_static, without)
        found = found and self._resolver.sight.added(user, found)
        return found and self.impls.weighed(found, is_outside=instance.symbol.unit.is_prelude)

    def _of_class(self, of: Instance, receiver: Value, name: str, is_super: bool) -> Value | None:
        """A class method, or the method of a mixin that serves the class."""
        if found := self.of_instance(of, receiver, name, Space.APART, is_super):
            return found
        if not self.holders.find(of.symbol, name, Space.CALL, False):
            return None
        lineage = self._hierarchy.lineage(of.symbol)
        mixins = self._hierarchy.class_mixins(of.symbol)
        # Any other may serve the class through a hook, or if nothing from outside can answer.
        is_closed = of.symbol.kind == "trait" or not lineage.outside
        others = (one for one in lineage.types[is_super:] if one.symbol.kind == "trait")
        mixins += tuple(one for one in others if is_closed or self.has(one.symbol, "included"))
        found_in = (self.of_instance(one, Static(receiver), name, Space.CALL) for one in mixins)
        return next(filter(None, found_in), None)

    def _beyond(
        self, user: Unit, instance: Instance, receiver: Value, name: str, space: int
    ) -> Value:
        """A member that the type does not declare: behind a pointer, or of the top type."""
        language, target = user.language, instance
        of_instance = partial(self._of_impls, user) if language.impl_blocks else self.of_instance
        for _ in range(MAX_DEREFERENCES if "deref" in language.operators else 0):
            inner = self._resolver.operators.through(user, language.operators["deref"], target)
            if inner is None:
                break
            bound = upper_bound(inner)
            if type(bound) is not Instance:
                return self.get(user, inner, name, space)
            if found := of_instance(bound, inner, name, space):
                if language.impl_blocks and space == Space.CALL:
                    inherited = self.of_instance(bound, inner, name, space, is_super=True)
                    if inherited and is_wrapped(inherited) and not is_wrapped(found):
                        return union([found, inherited, UNKNOWN])  # which one, the pointer decides
                return found
            target, receiver = bound, inner
        if name in self._resolver.project.common_names(language):
            top = self._resolver.builtin(language, language.top_type)
            if type(top) is Instance and (found := self.of_instance(top, receiver, name, space)):
                return found
        if language.class_objects and type(receiver) is TypeVariable:
            found = self._resolver.names.lookup(user.file, name, space)
            if type(found) is Function:
                return found
        entry = language.operators.get("entry") if space != Space.TYPE else None
        if entry and (found := self._resolver.operators.through(user, entry, target)):
            is_any_function = space == Space.CALL and (type(found) is Outside or is_vague(found))
            return FOREIGN if is_any_function else found
        if language.impl_blocks and any(
            self.holders.find(one.symbol, name, space, False) for one in (instance, target)
        ):
            return FOREIGN  # only an impl that was ruled out has it, perhaps by a misread type
        return self._lacking(target, receiver, name, space)

    def _lacking(self, target: Instance, receiver: Value, name: str, space: int) -> Value:
        language = target.symbol.unit.language
        is_constant = language.class_objects and space == Space.TYPE
        if is_constant and self._hierarchy.is_standard(target.symbol):
            return Outside(name)
        query = "absent", target.symbol
        absent = self._memo.get(query, UNKNOWN, self._any_other_member, target.symbol)
        if absent is OUTSIDE and language.static_outside and mentions_tree(target.arguments):
            return WRAPPER_METHOD
        return Missing(receiver, absent.is_open) if type(absent) is Missing else absent

    def _any_other_member(self, symbol: Symbol) -> Value:
        if any(self.has(symbol, hook) for hook in symbol.unit.language.missing_member_hooks):
            return UNKNOWN
        takes_mixins = symbol.unit.language.class_objects and symbol.definition.bases
        is_standard = symbol.unit.is_prelude and not takes_mixins
        return OUTSIDE if is_standard else self._absent(Instance(symbol), UNKNOWN)

    def _absent(self, instance: Instance, receiver: Value) -> Value:
        return Missing(receiver, self._hierarchy.lineage(instance.symbol).is_open)

    def of_instance(
        self,
        instance: Instance,
        receiver: Value,
        name: str,
        space: int,
        is_super: bool = False,
        is_static: bool = False,
        without: tuple[Symbol, ...] = (),
    ) -> Value | None:
        found = self.holders.find(instance.symbol, name, space, is_super, without)
        if not found:
            return None
        outer = (
            self._hierarchy.bindings(instance) if instance.symbol.definition.type_parameters else {}
        )
        values = []
        for holder, part, symbols in found:
            bindings = {}
            if part.definition.type_parameters or holder.arguments:
                written = self._hierarchy.part_bindings(part, holder)
                bindings = {variable: substitute(v, outer) for variable, v in written.items()}
                if part.kind == "extension":  # it may be for any `T` that meets a bound
                    target = self._hierarchy.extended(part)
                    bindings |= {target.name: receiver} if type(target) is TypeVariable else {}
            bindings[SELF] = receiver
            if is_static and part.kind == "extension" and part.unit.language.associated_types:
                bindings[SELF] = self._resolver.associated.only_for(part, receiver)
            values.append(self.bound(symbols, holder.symbol, bindings, is_static))
        if len(values) == 1 and values[0] is not NOTHING:
            return values[0]
        if all(type(value) is Function for value in values):
            return merged(values)
        if instance.symbol.unit.language.labelled:  # a nested type may have variants
            usual = [v for v, one in zip(values, found, strict=True) if _is_usual(one[2][0])]
            values = usual or values
        types = (symbols[0] for _, _, symbols in found)
        if all(one.flags & Flag.PARTIAL and one.id for one in types) and len({*values}) > 1:
            return union([values[0], UNKNOWN])  # each of several projects has such a type
        known = (value for value in values if not is_vague(value))
        return next(known, UNKNOWN if values[0] is NOTHING and space == Space.CALL else values[0])

    def has(self, symbol: Symbol, name: str) -> bool:
        return bool(self.holders.find(symbol, name, Space.ANY, False))

    def bound(
        self,
        symbols: tuple[Symbol, ...],
        owner: Symbol,
        bindings: dict[str, Value],
        is_static: bool,
    ) -> Value:
        """The value of the members that share a name, given their receiver."""
        resolver, first = self._resolver, symbols[0]
        language = first.unit.language
        if language.labelled and (functions := [s for s in symbols if s.kind in FUNCTION_KINDS]):
            pairs = tuple(bindings.items())
            sides = ((one, _is_other_side(one, is_static)) for one in functions)
            options = (Option(one, pairs, owner, 0, side) for one, side in sides)
            return Function(tuple(sorted(options, key=attrgetter("distance"))))
        if len(symbols) == 1 and first.kind in FUNCTION_KINDS:
            skipped = int(is_static and _takes_receiver(first))
            return Function((Option(first, tuple(bindings.items()), owner, skipped),))
        functions = [one for one in symbols if one.kind in FUNCTION_KINDS]
        if functions:
            if owner.unit.language.statics_apart:
                side = [one for one in functions if bool(one.flags & Flag.STATIC) == is_static]
                functions = side or functions
            pairs = tuple(bindings.items())
            return Function(
                tuple(
                    Option(one, pairs, owner, int(is_static and _takes_receiver(one)))
                    for one in functions
                )
            )
        values = []
        for symbol in symbols:
            if symbol.kind == "type" and language.associated_types:
                values.append(self._member_type(symbol, bindings))
            elif symbol.kind == "type" and len(bindings) > 1 and _is_member_alias(symbol):
                aliased = resolver.force(resolver.value_of(symbol))
                values.append(static(substitute(aliased, bindings)))
                values += [UNKNOWN] * self._may_be_specialised(owner)
            elif symbol.kind not in DATA_KINDS:
                values.append(resolver.of_symbols([symbol]))
            elif symbol.unit.is_prelude and symbol.definition.value in (Op.UNKNOWN, Op.NOTHING):
                values.append(OUTSIDE)
            elif _is_enum_member(symbol) and self._hierarchy.is_enum(owner):
                values.append(Instance(owner))
            else:
                fill = resolver.associated.substitute if language.associated_types else substitute
                held = fill(resolver.force(resolver.value_of(symbol)), bindings)
                is_plain = is_static or symbol.flags & Flag.HIDDEN
                values.append(held if is_plain else resolver.operators.read(symbol, owner, held))
        return union(values)

    def _member_type(self, alias: Symbol, bindings: dict[str, Value]) -> Value:
        """An alias or an associated type, as the receiver fills it."""
        resolver = self._resolver
        named = resolver.of_symbols([alias])
        aliased = UNKNOWN if alias.definition.type_parameters else resolver.instance(named)
        if not variables_of(aliased):
            return named
        return static(resolver.associated.substitute(aliased, bindings))

    def _may_be_specialised(self, template: Symbol) -> bool:
        if template.unit.is_prelude:
            return False
        project, language = self._resolver.project, template.unit.language
        listed = project.listed(language, keys.CALLABLES, template.name)
        return any(one.kind in TYPE_KINDS and not one.definition.spaces for one in listed)


def is_mixin(symbol: Symbol) -> bool:
    """Its subclasses have further bases, which may come before its own from outside."""
    return symbol.unit.language.ordered_bases and symbol.name.endswith("Mixin")


def _is_member_alias(alias: Symbol) -> bool:
    """As `value_type` in a C++ template, which follows the template's arguments."""
    return alias.unit.language.includes and not alias.definition.type_parameters


def _is_private_to_other(nested: Value, owner: Symbol) -> bool:
    """A private type is not inherited, so it hides no namesake further out."""
    if type(nested) is not Instance or not nested.symbol.flags & Flag.OWNER_ONLY:
        return False
    parent = nested.symbol.parent
    return parent is not None and parent.name != owner.name


def _is_usual(member: Symbol) -> bool:
    return not member.flags & Flag.UNSELECTED


def _is_other_side(method: Symbol, is_static: bool) -> bool:
    """A static and an instance method may share a name."""
    return method.kind == "method" and bool(method.flags & Flag.STATIC) != is_static


def _is_static(method: Function) -> bool:
    return bool(method.options[0].symbol.flags & Flag.STATIC)


def _may_be_static_below(found: Value, receiver: Value) -> bool:
    """`this.constructor` may be a subclass, with a static method of an instance method's name."""
    is_self = type(receiver) is TypeVariable and receiver.name == SELF
    return is_self and type(found) is Function and not _is_static(found)


def _has_outside_bound(value: Value) -> bool:
    is_parameter = type(value) is TypeVariable and value.name != SELF
    bounds = options_of(upper_bound(value))
    return is_parameter and not any(type(one) is Instance and one.symbol.id for one in bounds)


def _is_enum_member(field: Symbol) -> bool:
    if field.unit.language.assigned_enums:
        return not field.flags & (Flag.HIDDEN | Flag.TYPED) and not field.name.startswith("_")
    return field.definition.value == Op.NOTHING


def _takes_receiver(function: Symbol) -> bool:
    return function.flags & (Flag.RECEIVER | Flag.CLASS_METHOD | Flag.STATIC) == Flag.RECEIVER


def _best(found: list[Value]) -> Value:
    """A union's member: an option that lacks it is one that the code has ruled out."""
    return union([value for value in found if type(value) is not Missing] or found[:1])
