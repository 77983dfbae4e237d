"""Links one file, and turns its calls and references into edges."""

from itertools import count

from indexer.facts import WRITTEN_CLASS, Body, Op, Space, Use
from indexer.kinds import SLOT_BITS, TYPE_KINDS, Flag
from indexer.link.arguments import Arguments
from indexer.link.builds import UsualBuild
from indexer.link.guess import Guesser
from indexer.link.imports import import_rows
from indexer.link.initialisers import initialised
from indexer.link.literals import function_in_literal
from indexer.link.memo import TooDeepError
from indexer.link.patches import is_patch
from indexer.link.possible import Possibilities
from indexer.link.relations import relation_rows
from indexer.link.resolver import Frame, Resolver
from indexer.link.units import Symbol
from indexer.link.values import (
    UNKNOWN,
    Function,
    Instance,
    Missing,
    Module,
    Namespace,
    Outside,
    Signature,
    Special,
    Static,
    Super,
    Union,
    Value,
    Variable,
    is_vague,
    options_of,
    symbol_of,
    upper_bound,
)
from indexer.model import EXACT, LIKELY, NOT_DISPATCHED, ON_SUPER, POSSIBLE, CallRow, Links

# For each target: its row, the confidence, and the receiver, as in a CallRow.
_Outcome = tuple[tuple[int, int, int], ...]
_Edge = tuple[str, str, int, int, int]  # the same, after the name and the kind
_NO_EDGE: _Outcome = ()
_POSSIBLE: _Outcome = ((0, POSSIBLE, 0),)


def link_file(resolver: Resolver, path: str, body: Body) -> Links:
    resolver.memo.start()
    unit = resolver.project.unit(path)
    assert unit is not None
    frame = Frame(unit, unit.interface.expressions + body.expressions)
    frame.guess = guesser = Guesser(resolver, frame)
    imports = import_rows(resolver, frame, body)
    calls = _CallLinker(resolver, frame, guesser).calls(body)
    relations = relation_rows(resolver, unit)
    frame.guess = None  # the two refer to each other
    probes, resolver.project.new_probes = resolver.project.new_probes, []
    return Links(unit.entry.id, calls, imports, relations, *resolver.memo.looked_up(), probes)


def unlinked_calls(file: int, body: Body) -> list[CallRow]:
    """With no resolver, each call may mean any definition of its name."""
    return [
        (number, line, file << SLOT_BITS | caller, use.name, use.kind, *_POSSIBLE[0])
        for number, (use, line), caller in zip(count(), body.sites(), body.callers)
        if use.kind not in ("import", "reference")
    ]


class _CallLinker:
    def __init__(self, resolver: Resolver, frame: Frame, guesser: Guesser) -> None:
        self._resolver = resolver
        self._frame = frame
        self._guesser = guesser
        self._possible = Possibilities(resolver, frame, guesser.owners)
        self._unit = unit = frame.unit
        self._build = UsualBuild(resolver, unit)
        self._has_literals = unit.language.typed_literals
        self._respell = unit.language.respell
        self._has_labels = unit.language.labelled
        self._extends_outside = unit.language.extends_outside

    def calls(self, body: Body) -> list[CallRow]:
        edges = [self._edges(use) for use in body.uses]
        base = self._unit.entry.id << SLOT_BITS
        sites = zip(count(), map(edges.__getitem__, body.used), body.lines, body.callers)
        return [
            (number, line, base | caller, *edge)
            for number, found, line, caller in sites
            if found
            for edge in found
        ]

    def _edges(self, use: Use) -> list[_Edge] | None:
        if use.kind == "import":
            return None
        try:
            outcome = self._outcome(use)
            if not outcome and use.kind == "reference" and self._possible.may_be_computed(use):
                outcome = _POSSIBLE
        except (TooDeepError, RecursionError):
            outcome = _NO_EDGE if use.kind == "reference" else _POSSIBLE
        if outcome and outcome is not _POSSIBLE:
            edges = [(use.name, use.kind, *edge) for edge in outcome]
            is_of_field = self._respell and type(self._frame.values.get(use.target)) is Signature
            return edges + self._of_properties(use) if is_of_field else edges
        edges = [] if use.kind == "reference" else self._lent_receiver(use)
        if outcome:
            name = self._frame.expressions[use.target][1]
            name = name if name.endswith("=") else use.name  # `a.b = 1` may call any `b=`
            edges.append((name, use.kind, *_POSSIBLE[0]))
        return edges + self._of_properties(use) if self._respell else edges

    def _of_properties(self, use: Use) -> list[_Edge]:
        """An accessor's call may run the property of a subtype."""
        fields = self._respell(use.name, Space.CALL) if self._respell and use.kind == "call" else ()
        computed = (one for one in fields if self._possible.may_be_computed(use, one))
        return [(one, use.kind, *_POSSIBLE[0]) for one in computed]

    def _lent_receiver(self, use: Use) -> list[_Edge]:
        """`task.delay()` and `Model.parse()` hand a function or a class to outside code."""
        language, expressions = self._unit.language, self._frame.expressions
        # Where classes cannot gain methods, the name more likely means a namesake from outside.
        if language.static_outside or use.name in language.forwarders:
            return []
        op, _, _, operands = expressions[use.target]
        if op != Op.MEMBER or expressions[operands[0]][0] not in (Op.NAME, Op.DEFINITION):
            return []
        receiver = self._frame.values.get(operands[0], UNKNOWN)
        symbol = symbol_of(receiver) if type(receiver) in (Function, Static) else None
        if symbol is None or not symbol.id or symbol.kind == "property":
            return []
        return [(expressions[operands[0]][1] or symbol.name, "reference", symbol.id, EXACT, 0)]

    def _outcome(self, use: Use) -> _Outcome:
        op, name, _, _ = self._frame.expressions[use.target]
        if use.kind == "reference" and op == Op.MEMBER and not self._possible.may_be_code(name):
            return _NO_EDGE
        value = self._resolver.reference(self._frame, use.target)
        if self._has_labels and use.kind != "reference":
            value = initialised(self._resolver, self._frame, use, value)
            if op == Op.NAME and type(value) in (Outside, Missing):  # on a superclass from outside
                value = self._guesser.added(name, value)
        may_be_filled = self._has_literals and op == Op.MEMBER and type(value) is not Function
        if may_be_filled and use.kind != "reference" and (filled := self._in_literal(use)):
            return filled
        if (
            self._extends_outside
            and type(value) in (Outside, Missing)
            and self._possible.may_be_added(use)
        ):
            return _POSSIBLE
        if type(value) is Outside:
            if self._has_labels and op == Op.NAME and not value.is_instance:
                return self._unlabelled(use)
            return (
                _POSSIBLE
                if op == Op.MEMBER and self._possible.may_be_on_own_object(use)
                else _NO_EDGE
            )
        if type(value) is Special or type(value) is Missing:
            return self._unresolved(use, value)
        targets: dict[int, Symbol] = {}
        is_sure, flags = True, 0
        for option in options_of(value):
            symbols, is_certain = self._targets(option, use)
            for symbol in symbols:
                targets[symbol.id] = symbol
                flags |= symbol.flags
            is_sure &= is_certain
        targets.pop(0, None)
        if not targets:
            return self._standard(use, value) if is_sure else self._unresolved(use, value)
        kept = list(targets.values())
        if len(kept) > 1 and self._unit.entry.role != "test":
            kept = [one for one in kept if not is_patch(one)] or kept
        # Another overload may be meant.
        named = options_of(value) if self._unit.language.outer_overloads else (value,)
        has_others = not is_sure and any(type(o) is Function and len(o.options) > 1 for o in named)
        if flags & (Flag.UNSELECTED | Flag.FALLBACK) or type(value) is Union:
            usual, is_certain = self._build.among(use, value, kept)
            has_others |= len(usual) < len(kept)  # which keeps the call among their callers
            kept, is_sure = usual, is_sure and is_certain
        has_others |= bool(flags & Flag.ALIAS) and self._possible.may_pass_on(use, value)
        # Any script may define what a global declaration describes.
        has_others |= bool(flags & Flag.GLOBAL and flags & Flag.DECLARATION)
        has_others = has_others or (
            not is_sure and self._possible.may_mean_namesake(use, value, kept)
        )
        confidence = EXACT if is_sure else LIKELY
        is_made = len(kept) == 1 and kept[0].kind in TYPE_KINDS
        receiver = self._constructor(use, kept[0]) if is_made else self._receiver(use, flags)
        edges = tuple([(one.id, confidence, receiver) for one in kept])
        return edges + _POSSIBLE if has_others else edges

    def _standard(self, use: Use, value: Value) -> _Outcome:
        is_open = type(value) is Function and self._possible.may_be_overridden(use)
        return _POSSIBLE if is_open else _NO_EDGE

    def _unresolved(self, use: Use, value: Value) -> _Outcome:
        return _POSSIBLE if self._possible.may_be_meant(use, value) else _NO_EDGE

    def _in_literal(self, use: Use) -> _Outcome:
        """Other code may fill the field anew, so the call stays possible for its namesakes."""
        _, name, _, operands = self._frame.expressions[use.target]
        found = function_in_literal(self._resolver, self._frame, operands[0], name)
        row = found.options[-1].symbol.id if found else 0
        return ((row, EXACT, 0), *_POSSIBLE) if row else _NO_EDGE

    def _unlabelled(self, use: Use) -> _Outcome:
        """A method named without its labels, unless an outside supertype has such a property."""
        _, name, space, operands = self._frame.expressions[use.target]
        if use.kind != "reference" or space != Space.VALUE:
            return _NO_EDGE
        scope = self._unit.symbol(self._frame.expressions[operands[0]][2])
        found = self._resolver.names.lookup(scope, name, Space.CALL)
        if type(found) is not Function or found.options[0].symbol.kind != "method":
            return _NO_EDGE
        first, *others = (option.symbol.id for option in found.options)
        owners = (one[3][0] for one in self._frame.expressions if one[0] == Op.MEMBER)
        if not first or use.target in owners:  # what has members is a property
            return _NO_EDGE
        return _POSSIBLE if others else ((first, LIKELY, 0),)

    def _constructor(self, use: Use, made: Symbol) -> int:
        """The row of the one that the arguments choose among a class's constructors, or 0."""
        if use.arguments is None or not made.unit.language.overloads:
            return 0
        calls = self._resolver.calls
        constructors = calls.constructor(self._unit, Instance(made))
        if constructors is None or len(constructors.options) < 2:
            return 0
        arguments = Arguments(self._resolver, self._frame, use.arguments)
        chosen, is_sure = calls.overloads.targets(constructors, arguments)
        return _as_written(chosen[0].symbol).id if is_sure and len(chosen) == 1 else 0

    def _receiver(self, use: Use, target_flags: int) -> int:
        op, _, _, operands = self._frame.expressions[use.target]
        owner = self._resolver.value(self._frame, operands[0]) if op == Op.MEMBER else UNKNOWN
        if type(owner) is Super:
            return ON_SUPER
        if type(owner) is Static and self._frame.expressions[operands[0]][1] == WRITTEN_CLASS:
            return NOT_DISPATCHED
        if type(owner) is Static and type(owner.of) is Instance:
            named = owner.of.symbol
            if not self._is_dispatched(use, named, target_flags):
                return NOT_DISPATCHED
            passed = self._resolver.value(self._frame, operands[1]) if operands[1:] else UNKNOWN
            if type(passed) is Instance:
                return passed.symbol.id or NOT_DISPATCHED
            return NOT_DISPATCHED if type(passed) is Outside else named.id
        owner = upper_bound(owner)
        return owner.symbol.id if type(owner) is Instance else 0

    def _is_dispatched(self, use: Use, named: Symbol, target_flags: int) -> bool:
        """Whether `Shape::area` runs an override, unlike Python's `Shape.area(self)`."""
        language = self._unit.language
        if named.kind in ("interface", "trait") and (
            language.impl_blocks or target_flags & Flag.DECLARATION
        ):
            return True
        return use.kind == "reference" and language.overloads and not target_flags & Flag.STATIC

    def _targets(self, value: Value, use: Use) -> tuple[list[Symbol], bool]:
        """The definitions that a value stands for in a use, and whether that is certain."""
        resolver, is_call = self._resolver, use.kind != "reference"
        if type(value) is Function:
            passed = use.arguments
            arguments = None if passed is None else Arguments(resolver, self._frame, passed)
            chosen, is_sure = resolver.calls.overloads.targets(value, arguments)
            return [_as_written(option.symbol) for option in chosen], is_sure
        if type(value) is Static:
            made = upper_bound(value.of)
            if type(made) is Instance and made.symbol.kind == "type" and is_call:
                made = upper_bound(resolver.instance(value))
            if type(made) is Instance and resolver.hierarchy.is_standard(made.symbol):
                return [], True
            return ([made.symbol], True) if type(made) is Instance else ([], not is_vague(made))
        if type(value) is Variable:
            return ([value.symbol] if is_call else []), True
        if type(value) is Signature and value.accessed:
            return [value.accessed], True
        language = self._unit.language
        if type(value) is Instance and is_call and language.overloads:
            for name in language.operators.get("call", ()):
                if method := resolver.members.of_instance(value, value, name, Space.CALL):
                    return self._targets(method, use)
        if type(value) is Super and isinstance(own := upper_bound(value.receiver), Instance):
            return [one.symbol for one in resolver.hierarchy.lineage(own.symbol).types[1:2]], True
        is_used = is_call or language.explicit_exports  # a CommonJS module may be one function
        if type(value) is Module and is_used and value.symbol.definition.spaces & Space.CALL:
            default = resolver.exports.default_of(value)
            found = [self._targets(one, use) for one in options_of(default)]
            return [one for symbols, _ in found for one in symbols], all(sure for _, sure in found)
        is_other = isinstance(value, (Outside, Module, Namespace)) or not (
            is_call or is_vague(value)
        )
        return [], is_other


def _as_written(function: Symbol) -> Symbol:
    """A type stands for the constructor that the compiler gives it."""
    is_made_up = function.kind == "constructor" and function.flags & Flag.HIDDEN
    return (is_made_up and function.parent) or function
