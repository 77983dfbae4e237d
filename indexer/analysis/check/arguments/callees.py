"""The definitions that a call's arguments have to fit."""

from functools import cache, lru_cache
from typing import NamedTuple

from tree_sitter import Node

from indexer.analysis.change.tree import Tree
from indexer.analysis.change.version import Version
from indexer.analysis.check.arguments.nodes import takes_at
from indexer.facts import Op, Space, Use
from indexer.languages.call_forms.base import CallForms, Passes, Slot, Takes
from indexer.link.resolver import Frame, Resolver
from indexer.link.units import Symbol
from indexer.link.values import (
    UNKNOWN,
    Function,
    Instance,
    Outside,
    Static,
    Super,
    Value,
    upper_bound,
)
from indexer.store.graph import StoredSymbol

# These make the instance, and need not pass their arguments on.
_OWN_MAKERS = {"python": "__new__", "ruby": "new"}
_NAMES = (Op.NAME, Op.DEFINITION)
_KEPT_TREES = 32


class Callee(NamedTuple):
    named: Symbol  # the function or the class that the call names
    sources: tuple[Symbol, ...]  # the definitions that list the parameters
    takes: tuple[Takes, ...]  # the call has to fit one of them
    skipped: int = 0  # 1: the first argument is the receiver
    receiver: Value = UNKNOWN
    is_named: bool = True  # the receiver is a name, not a member or a result

    def readings(self, takes: Takes, passes: Passes) -> list[Takes]:
        """With the receiver as a parameter where the call passes it. Both where that is unsure."""
        language = self.named.unit.language
        own = Slot("self", by_name=language.explicit_self)
        unbound = takes._replace(slots=(own, *takes.slots))
        if language.impl_blocks:
            return [unbound if passes.first_is_receiver and takes.has_receiver else takes]
        if not self.skipped or takes.is_bound or self.named.name == "__new__":
            return [takes]
        # What looks like a class is often replaced by its instance, as with a form's widget.
        return [unbound] if passes.first_is_receiver and self.is_named else [unbound, takes]


class Call(NamedTuple):
    callee: Callee
    node: Node
    passes: Passes
    forms: CallForms
    user: Version


class Callees:
    def __init__(self, tree: Tree, resolver: Resolver) -> None:
        self._tree = tree
        self._resolver = resolver
        self._version = lru_cache(_KEPT_TREES)(tree.version)
        self.takes = cache(self._find_takes)
        self._of_class = cache(self._find_constructor)

    def of(self, frame: Frame, use: Use) -> Callee | None:
        """None unless the tree shows all that the call can mean."""
        value = called_value(self._resolver, frame, use)
        op, name, _, operands = frame.expressions[use.target]
        if isinstance(value, Static) and isinstance(made := upper_bound(value.of), Instance):
            callee = self._of_class(made.symbol)
            is_named = use.name in (made.symbol.name, "super", "self") or (
                use.name == "new" and isinstance(value.of, Instance)
            )
            return callee if is_named or not callee else callee._replace(receiver=value)
        if not isinstance(value, Function):
            return None
        first = value.options[0]
        receiver = self._resolver.value(frame, operands[0]) if op == Op.MEMBER else UNKNOWN
        # A function that is kept under another name may have been bound, or not.
        is_kept = first.owner is None and isinstance(upper_bound(receiver), (Instance, Static))
        is_aliased = name != first.symbol.name and use.name != first.symbol.name
        if is_kept or (is_aliased and first.symbol.kind != "function"):
            return None
        if first.symbol.kind == "method" and op != Op.MEMBER and not first.owner:
            return None
        if self._is_behind_outside(type_of(receiver), first.owner):
            return None
        callee = self._callee(first.symbol, [one.symbol for one in value.options])
        is_named = op == Op.MEMBER and frame.expressions[operands[0]][0] in _NAMES
        if is_named and first.skipped and (owner := type_of(receiver)):
            is_named = not self._resolver.hierarchy.lineage(owner).is_dynamic  # as a singleton is
        return callee and Callee(*callee[:3], first.skipped, receiver, is_named)

    def _callee(self, named: Symbol, sources: list[Symbol]) -> Callee | None:
        takes = [self.takes(one) for one in sources if one.kind not in ("property", "macro")]
        known = tuple(one for one in takes if one is not None)
        return Callee(named, tuple(sources), known) if len(known) == len(sources) else None

    def _find_takes(self, symbol: Symbol) -> Takes | None:
        for stored in self._tree.graph.symbols([symbol.id]):
            return self.takes_of(stored)
        return None

    def takes_of(self, stored: StoredSymbol) -> Takes | None:
        if self._tree.files[stored.file].error_line and stored.family != "c":
            return None
        return takes_at(self._version(stored.file), stored.line, stored.name)

    def _find_constructor(self, made: Symbol) -> Callee | None:
        hierarchy, language = self._resolver.hierarchy, made.unit.language
        lineage = hierarchy.lineage(made)
        maker = _OWN_MAKERS.get(language.name, "")
        if made.kind == "struct" and language.impl_blocks:
            return self._callee(made, [made])
        if made.kind != "class" or self._resolver.members.has(made, maker):
            return None
        if language.name == "python" and lineage.is_dynamic:
            return None
        for holder in (one.symbol for one in lineage.types):
            members = (one for part in hierarchy.parts(holder) for one in part.unit.members(part))
            own = [one for one in members if one.kind == "constructor" or one.name == "__init__"]
            if self._is_behind_outside(made, holder):
                return None
            if own:
                return self._callee(made, own)
            if language.name == "python" and self._has_fields(holder):
                return self._from_fields(made, holder)
        is_plain = language.name == "python" and not self._is_behind_outside(made, made.unit.file)
        return Callee(made, (made,), (Takes(),)) if is_plain else None

    def _has_fields(self, holder: Symbol) -> bool:
        for stored in self._tree.graph.symbols([holder.id]):
            heading = self._version(stored.file).lines[stored.start_line - 1 : stored.line]
            return any("dataclass" in line or "NamedTuple" in line for line in heading)
        return True

    def _from_fields(self, made: Symbol, holder: Symbol) -> Callee | None:
        """A dataclass has the fields of its supertypes first."""
        lineage = self._resolver.hierarchy.lineage(holder)
        sources = [one.symbol for one in lineage.types[::-1] if self._has_fields(one.symbol)]
        each = self._callee(made, sources)
        if not each or set(lineage.outside) - {"NamedTuple", "typing.NamedTuple"}:
            return None
        slots = {slot.name: slot for takes in each.takes for slot in takes.slots}
        # A field that is declared again keeps its place and its default.
        for name in {o.name for takes in each.takes for o in takes.slots if not o.is_required}:
            slots[name] = slots[name]._replace(is_required=False)
        # Any supertype's attribute serves as a default.
        for base in (one.symbol for one in lineage.types[1:] if one.symbol not in sources):
            for name in slots.keys() & base.inside.keys():
                slots[name] = slots[name]._replace(is_required=False)
        return each._replace(takes=(Takes(tuple(slots.values())),))

    def _is_behind_outside(self, symbol: Symbol | None, holder: Symbol | None) -> bool:
        """Whether a supertype outside the tree is asked for a member before `holder` is."""
        hierarchy = self._resolver.hierarchy
        if symbol and symbol.unit.language.nearest_base_first:
            return holder is not symbol and bool(hierarchy.lineage(symbol).outside)
        if not (symbol and holder and symbol.unit.language.dynamic):
            return False
        for one in hierarchy.lineage(symbol).types:
            if one.symbol is holder:
                break
            for base in hierarchy.bases(one.symbol):
                if isinstance(base, Instance) and not base.symbol.unit.is_prelude:
                    if any(t.symbol is holder for t in hierarchy.lineage(base.symbol).types):
                        break
                elif not _is_marker(symbol, base):
                    return True
        return False

    def namesakes_in(self, symbol: Symbol, callee: Callee) -> list[Symbol]:
        """What a type has under the name of the callee."""
        parts, name = self._resolver.hierarchy.parts(symbol), callee.named.name
        return [one for part in parts for one in part.unit.children(part, name, Space.ANY)]


def called_value(resolver: Resolver, frame: Frame, use: Use) -> Value:
    """What a call names. For `super(...)` that is the first supertype."""
    value = resolver.reference(frame, use.target)
    if not (isinstance(value, Super) and isinstance(own := upper_bound(value.receiver), Instance)):
        return value
    above = next(iter(resolver.hierarchy.bases(own.symbol)), UNKNOWN)
    is_known = isinstance(above, Instance) and frame.expressions[use.target][0] == Op.SUPER
    return Static(above) if is_known else UNKNOWN


def _is_marker(symbol: Symbol, base: Value) -> bool:
    name = base.name.rpartition(".")[2] if isinstance(base, Outside) else ""
    return name in symbol.unit.language.marker_types


def type_of(receiver: Value) -> Symbol | None:
    receiver = receiver.receiver if isinstance(receiver, Super) else receiver
    instance = upper_bound(receiver.of if isinstance(receiver, Static) else receiver)
    return instance.symbol if isinstance(instance, Instance) else None
