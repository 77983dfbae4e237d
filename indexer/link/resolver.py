"""Evaluates expressions. Names, members and calls each have a module of their own."""

from collections.abc import Callable
from typing import TypeAlias

from indexer.facts import AT_RUN_TIME, MAY_BE_STALE, SELF, Expression, Op, Space
from indexer.kinds import FUNCTION_KINDS, TYPE_KINDS, Flag
from indexer.languages.base import Language
from indexer.languages.layout import Layout
from indexer.link import keys
from indexer.link.arguments import Arguments
from indexer.link.associated import Associated
from indexer.link.calls import Calls
from indexer.link.documented import weighed
from indexer.link.exports import Exports
from indexer.link.extensions import Extensions
from indexer.link.frameworks import Frameworks
from indexer.link.hierarchy import Hierarchy
from indexer.link.impls import may_be_trait
from indexer.link.members import Members
from indexer.link.memo import Memo
from indexer.link.modules import Modules
from indexer.link.names import Names
from indexer.link.namespaces import Namespaces
from indexer.link.operators import Operators
from indexer.link.overloads import with_outer
from indexer.link.sight import Sight
from indexer.link.units import FactSource, Project, Symbol, Unit
from indexer.link.values import (
    FOREIGN,
    NOTHING,
    UNKNOWN,
    Function,
    Instance,
    Missing,
    Module,
    Namespace,
    Option,
    Outside,
    Signature,
    Special,
    Static,
    Super,
    Tuple,
    TypeVariable,
    Union,
    Value,
    Variable,
    is_unfilled,
    is_vague,
    options_of,
    outside_instance,
    own_instance,
    static,
    substitute,
    union,
    upper_bound,
    variables_of,
)
from indexer.link.wildcards import Wildcards

Operands: TypeAlias = tuple[int, ...]
_CALLS_VARIABLES = ("python", "javascript")
_FORCED = frozenset({Variable, Union, Function})
# Names a type variable whose bounds are two types that a value has at once, such as a mixin's.
_BOTH = "&"


class Frame:
    """One evaluation of a file's expressions."""

    __slots__ = ("expressions", "guess", "unit", "values")

    def __init__(self, unit: Unit, expressions: list[Expression] | None = None) -> None:
        self.unit = unit
        self.expressions = expressions or unit.interface.expressions
        self.values: dict[int, Value] = {Op.UNKNOWN: UNKNOWN, Op.NOTHING: NOTHING}
        # Only the file being linked guesses, since a guess draws on the whole of its body.
        self.guess: Callable[[int, str, Value], Value] | None = None


class Resolver:
    def __init__(self, source: FactSource, layout: Layout) -> None:
        self.memo = Memo()
        self.project = Project(source, layout, self.memo)
        self.frameworks = Frameworks(self.project)
        self.sight = Sight(self.project)
        self.wildcards = Wildcards(self)
        self.namespaces = Namespaces(self)
        self.modules = Modules(self)
        self.exports = Exports(self)
        self.names = Names(self)
        self.hierarchy = Hierarchy(self)
        self.members = Members(self)
        self.associated = Associated(self)
        self.operators = Operators(self)
        self.calls = Calls(self)
        self.extensions = Extensions(self)
        self._handlers: dict[int, Callable[[Frame, str, int, Operands], Value]] = {
            Op.NAME: self._name,
            Op.MEMBER: self._member,
            Op.DEFINITION: self._definition,
            Op.MODULE: lambda frame, name, number, operands: self.modules.named(frame.unit, name),
            Op.NAMESPACE: lambda frame, name, *_: Namespace(name),
            Op.CALL: self._call,
            Op.KEYWORD: lambda frame, name, number, operands: self.value(frame, operands[0]),
            Op.TYPE: self._type,
            Op.BUILTIN: self._builtin,
            Op.STATIC: lambda frame, name, number, operands: static(self.value(frame, operands[0])),
            Op.SELF: self._self,
            Op.SUPER: lambda frame, name, number, operands: Super(self.value(frame, operands[0])),
            Op.PARAMETER: self._parameter,
            Op.EXPECTED: self._expected,
            Op.OPERATOR: self._operator,
            Op.ITEM: self._item,
            Op.ENTRY: self._entry,
            Op.TUPLE: self._tuple,
            Op.UNION: self._union,
            Op.FIRST_KNOWN: self._first_known,
            Op.DOCUMENTED: self._documented,
            Op.OF_TREE: self._of_tree,
            Op.BOUND: self._bound,
            Op.UNPARSED: lambda *_: UNKNOWN,
            Op.IMPLIED: self._implied,
            Op.INVOKED: self._invoked,
            Op.NARROW: self._narrow,
            Op.EXCLUDE: self._exclude,
            Op.TYPE_VARIABLE: self._type_variable,
            Op.SIGNATURE: self._signature,
        }

    @staticmethod
    def frame(unit: Unit) -> Frame:
        return Frame(unit)

    def reference(self, frame: Frame, position: int) -> Value:
        """What an expression refers to. A top-level variable stays a variable."""
        value = frame.values.get(position)
        if value is None:
            op, name, number, operands = frame.expressions[position]
            value = frame.values[position] = self._handlers[op](frame, name, number, operands)
        return value

    def value(self, frame: Frame, position: int) -> Value:
        """What an expression holds: a variable's value, or what a property returns."""
        value = frame.values.get(position) or self.reference(frame, position)
        return self.force(value) if type(value) in _FORCED else value

    def force(self, value: Value) -> Value:
        if type(value) is Variable:
            symbol = value.symbol
            return self.memo.get(("forced", symbol), NOTHING, self._forced, symbol)
        if type(value) is Function and value.options[0].symbol.kind == "property":
            return self.calls.result(value.options[0].symbol.unit, value, None)
        if type(value) is Union:
            return union([self.force(option) for option in value.options])
        return value

    def result_of(self, function: Symbol) -> Value:
        """Forced through the memo, which ends the cycle of a property that returns itself."""
        value = self.value_of(function)
        if type(value) not in _FORCED:
            return value
        return self.memo.get(("forced", function), NOTHING, self._forced, function)

    def _forced(self, symbol: Symbol) -> Value:
        return self.force(self.value_of(symbol))

    def value_of(self, symbol: Symbol) -> Value:
        """A variable's value, a function's result, or the target of an import or an alias."""
        return self.memo.get(symbol, NOTHING, self._value_of, symbol)

    def _value_of(self, symbol: Symbol) -> Value:
        self.memo.keys.add(keys.value_key(symbol.key))
        return self.reference(Frame(symbol.unit), symbol.definition.value)

    def of_symbols(self, symbols: list[Symbol]) -> Value:
        """The value of a name that these definitions share, outside any type."""
        if len(symbols) == 1:
            only = symbols[0]
            return (
                Function((Option(only),)) if only.kind in FUNCTION_KINDS else self._of_symbol(only)
            )
        functions = tuple(Option(symbol) for symbol in symbols if symbol.kind in FUNCTION_KINDS)
        if not functions and symbols and symbols[0].unit.language.labelled:
            symbols = [one for one in symbols if not self._is_stand_in(one)] or symbols
        others = [self._of_symbol(one) for one in symbols if one.kind not in FUNCTION_KINDS]
        return union([Function(functions), *others] if functions else others)

    def _is_stand_in(self, variant: Symbol) -> bool:
        """An alias for a type of the tree counts in any branch, since a flag may well be set."""
        if not variant.flags & Flag.UNSELECTED:
            return False
        return variant.kind != "type" or type(self.value_of(variant)) is not Instance

    def _of_symbol(self, symbol: Symbol) -> Value:
        kind = symbol.kind
        if kind == "import":
            return self.value_of(symbol)
        if kind == "object":
            return Instance(symbol)
        if kind in TYPE_KINDS or kind == "type":
            return Static(Instance(self.hierarchy.canonical(symbol)))
        if kind in ("file", "module"):
            return Module(symbol)
        if kind == "namespace":
            return Namespace(symbol.definition.namespace)
        if symbol.flags & Flag.ALIAS and not is_vague(value := self.value_of(symbol)):
            # The calls of what is outside would have no target, unless they are the variable's.
            is_outside = type(value) is Outside and not value.is_module
            if not (is_outside and symbol.id and symbol.unit.language.family in _CALLS_VARIABLES):
                return value
        return Variable(symbol)

    def instance(self, of: Value, arguments: tuple[Value, ...] = ()) -> Value:
        """An instance of a type."""
        if type(of) is Static:
            inner = of.of
            if type(inner) is not Instance:
                return inner
            symbol = inner.symbol
            if symbol.kind == "type":
                return self._aliased(symbol, arguments)
            return substitute(Instance(symbol, arguments), {}) if arguments else inner
        if type(of) is Outside:
            return outside_instance(of, arguments)
        if type(of) is Union:
            options = of.options
            if any(type(one) is Static for one in options):  # a namespace may share its name
                options = tuple(one for one in options if not _is_inner_module(one))
            return union([self.instance(option, arguments) for option in options])
        if type(of) is Function:
            return Instance(of.options[0].symbol)
        if type(of) is Module:
            return self.instance(self.exports.default_of(of, is_held=True), arguments)
        # A literal has no construct signature, and searching it would go through all its parts.
        if type(of) is Instance and of.symbol.kind != "object":
            new = of.symbol.unit.language.operators.get("construct")
            return (new and self.operators.through(of.symbol.unit, new, of)) or of
        return UNKNOWN if isinstance(of, (Missing, Namespace)) else of

    def _aliased(self, alias: Symbol, arguments: tuple[Value, ...]) -> Value:
        names, aliased = alias.definition.type_parameters, self.force(self.value_of(alias))
        filled = dict.fromkeys(names, UNKNOWN) | dict(zip(names, arguments, strict=False))
        if names and alias.unit.language.explicit_exports:  # what is not given keeps its bound
            bounds = variables_of(aliased).items()
            filled |= {name: one.bound for name, one in bounds if filled.get(name) is UNKNOWN}
        return substitute(aliased, filled)

    def builtin(self, language: Language, name: str, *arguments: Value) -> Value:
        return self.instance(self.names.standard(language, name), arguments)

    # One handler for each operation.

    def _symbol(self, frame: Frame, position: int) -> Symbol:
        symbol = frame.unit.symbol(frame.expressions[position][2])
        self.memo.keys.add(symbol.key)
        return symbol

    def _values(self, frame: Frame, positions: Operands) -> tuple[Value, ...]:
        return tuple([self.value(frame, position) for position in positions])

    def _name(self, frame: Frame, name: str, space: int, operands: Operands) -> Value:
        scope = self._symbol(frame, operands[0])
        if len(operands) == 1:
            return self.names.lookup(scope, name, space)
        return self.names.behind_variants(self._values(frame, operands[1:]), scope, name, space)

    def _member(self, frame: Frame, name: str, space: int, operands: Operands) -> Value:
        unit, owner = frame.unit, self.value(frame, operands[0])
        if len(operands) > 1:
            trait = self.value(frame, operands[2]) if len(operands) > 2 else owner
            receiver = self.value(frame, operands[1]) if may_be_trait(trait) else None
            if receiver and (method := self.members.impls.for_trait(unit, trait, receiver, name)):
                return method
        found = self.members.get(unit, owner, name, space)
        if space != Space.TYPE and (unit.language.extension_functions or unit.language.respell):
            found = self.extensions.complete(unit, owner, name, space, found)
        if space == Space.CALL and frame.guess:
            may_be_added = unit.language.impl_blocks and type(found) is Outside and not found.name
            if unit.language.extends_outside:
                may_be_added = type(found) is Outside or found is FOREIGN
            is_foreign = found is FOREIGN and unit.language.gets_own_back and is_vague(owner)
            if found is UNKNOWN or type(found) is Missing or may_be_added or is_foreign:
                return frame.guess(operands[0], name, found)
        return found

    def _definition(self, frame: Frame, name: str, position: int, operands: Operands) -> Value:
        symbol = frame.unit.symbol(position)
        self.memo.keys.add(symbol.key)
        return self.of_symbols([symbol])

    def _call(self, frame: Frame, name: str, number: int, operands: Operands) -> Value:
        callee = self.value(frame, operands[0])
        if type(callee) is Outside and _names_type(frame.expressions[operands[0]][2]):
            return self.instance(callee, Arguments(self, frame, operands[1:]).type_arguments())
        return self.calls.result(frame.unit, callee, Arguments(self, frame, operands[1:]))

    def _type(self, frame: Frame, name: str, number: int, operands: Operands) -> Value:
        return self.instance(self.value(frame, operands[0]), self._values(frame, operands[1:]))

    def _builtin(self, frame: Frame, name: str, number: int, operands: Operands) -> Value:
        return self.builtin(frame.unit.language, name, *self._values(frame, operands))

    def _self(self, frame: Frame, name: str, number: int, operands: Operands) -> Value:
        return self.receiver(self._symbol(frame, operands[0]))

    def receiver(self, owner: Symbol) -> Value:
        """`self` inside a type: the type or, once a caller is known, that caller's subtype."""
        if owner.kind == "extension" and owner.unit.language.associated_types:
            return TypeVariable(SELF, self.associated.inside(owner))
        if owner.kind == "extension":
            return TypeVariable(SELF, self.hierarchy.extended(owner))
        return TypeVariable(SELF, own_instance(self.hierarchy.canonical(owner)))

    def _parameter(self, frame: Frame, name: str, position: int, operands: Operands) -> Value:
        function = self._symbol(frame, operands[0])
        parameters = function.definition.parameters
        if position < len(parameters) and (written := parameters[position].type):  # in a comment
            documented = self._expected_type(frame, written)
            if documented is not UNKNOWN and documented is not NOTHING:
                return documented
        if expected := function.definition.expected:
            wanted = self._expected_type(frame, expected)
            signature = self.calls.expected_signature(frame.unit, wanted)
            types = signature.parameters if signature else ()
            if len(types) == 1 < len(parameters) and frame.unit.language.labelled:
                types = types[0].items if type(types[0]) is Tuple else ()
            if position < len(types) and not is_vague(types[position]):
                return types[position]
        return TypeVariable(self.calls.parameter_variable(function, position))

    def _expected_type(self, frame: Frame, position: int) -> Value:
        """The call may use the lambda's own result, so a cycle has to end here."""
        if position not in frame.values:
            frame.values[position] = UNKNOWN
            op, name, number, operands = frame.expressions[position]
            frame.values[position] = self._handlers[op](frame, name, number, operands)
        return self.force(frame.values[position])

    def _expected(self, frame: Frame, name: str, position: int, operands: Operands) -> Value:
        callee, *arguments = frame.expressions[operands[0]][3] or (Op.UNKNOWN,)  # it was too deep
        passed = Arguments(self, frame, tuple(arguments))
        return self.calls.expected(frame.unit, self.value(frame, callee), passed, position)

    def _operator(self, frame: Frame, name: str, number: int, operands: Operands) -> Value:
        return self.operators.apply(frame.unit, name, self.value(frame, operands[0]))

    def _item(self, frame: Frame, name: str, position: int, operands: Operands) -> Value:
        items = []
        for whole in options_of(self.value(frame, operands[0])):
            if type(whole) is Tuple:
                is_there = -len(whole.items) <= position < len(whole.items)
                items.append(whole.items[position] if is_there else UNKNOWN)
            elif type(whole) is Signature:  # a key path starts at its parameter
                items += whole.parameters[position : position + 1]
            elif type(whole) is Instance and (field := self._field_at(whole.symbol, position)):
                items.append(self.members.get(frame.unit, whole, field, Space.VALUE))
            else:
                item = self.operators.apply(frame.unit, "index", whole)
                is_known = not is_vague(item)
                items.append(
                    item if is_known else self.operators.apply(frame.unit, "element", whole)
                )
        return union(items)

    def _field_at(self, owner: Symbol, position: int) -> str:
        names = str(position), f"Item{position + 1}"  # the second is how .NET counts
        return next((name for name in names if self.members.has(owner, name)), "")

    def _entry(self, frame: Frame, name: str, number: int, operands: Operands) -> Value:
        whole, keyed = self.value(frame, operands[0]), frame.unit.language.keyed_type
        types = (one for one in map(upper_bound, options_of(whole)) if type(one) is Instance)
        if any(keyed in self.hierarchy.lineage(one.symbol).outside for one in types):
            found = self.members.get(frame.unit, whole, name, Space.VALUE)
            return UNKNOWN if type(found) is Missing else found
        return self.value(frame, operands[1])

    def _tuple(self, frame: Frame, name: str, number: int, operands: Operands) -> Value:
        labels = tuple(name.split(",")) if name else ()
        return substitute(Tuple(self._values(frame, operands), labels), {})

    def _union(self, frame: Frame, name: str, number: int, operands: Operands) -> Value:
        return union([self.reference(frame, operand) for operand in operands])

    def _first_known(self, frame: Frame, name: str, number: int, operands: Operands) -> Value:
        """An assigned value where it is known and as specific as the declared type."""
        assigned, declared = self._values(frame, operands)
        if is_vague(declared):
            return assigned
        kept = [declared if self._says_less(one, declared) else one for one in options_of(assigned)]
        return union(kept)

    def _says_less(self, assigned: Value, declared: Value) -> bool:
        if not is_unfilled(assigned):
            return False
        return is_vague(assigned) or not all(map(self._is_own_class, options_of(declared)))

    def _is_own_class(self, value: Value) -> bool:
        """One that no string or container of the language's is an instance of."""
        if type(value) is not Instance:
            return value is NOTHING
        return value.symbol.kind == "class" and not self.hierarchy.lineage(value.symbol).is_open

    def _documented(self, frame: Frame, name: str, number: int, operands: Operands) -> Value:
        written, inferred = self._values(frame, operands)
        return weighed(self.hierarchy, written, inferred, may_be_stale=number == MAY_BE_STALE)

    def _of_tree(self, frame: Frame, name: str, number: int, operands: Operands) -> Value:
        value = self.value(frame, operands[0])
        return UNKNOWN if type(value) is Outside or is_vague(value) else value

    def _bound(self, frame: Frame, name: str, number: int, operands: Operands) -> Value:
        method = self.members.get(frame.unit, self.value(frame, operands[0]), "bind", Space.CALL)
        return self.reference(frame, operands[type(method) is Function])

    def _implied(self, frame: Frame, name: str, number: int, operands: Operands) -> Value:
        """Where the type is in doubt, the member's name is all that is known."""
        wanted = self.value(frame, operands[0])
        owner = UNKNOWN if is_vague(wanted) else static(wanted)
        if name == "init" and type(owner) is Union:
            return union([owner.options[0], UNKNOWN])
        found = owner if name == "init" else self.members.get(frame.unit, owner, name, Space.ANY)
        return Special(f".{name}") if is_vague(owner) or type(found) is Missing else owner

    def _invoked(self, frame: Frame, name: str, number: int, operands: Operands) -> Value:
        local, outer = self._values(frame, operands)
        if type(outer) is not Function:
            return local
        if any(self.calls.is_callable(frame.unit, one) for one in options_of(local)):
            return with_outer(local, outer)
        # An outside type may be the alias of a function type.
        return outer if type(local) is Instance else union([outer, UNKNOWN])

    def _narrow(self, frame: Frame, name: str, number: int, operands: Operands) -> Value:
        before, tested = self._values(frame, operands)
        if is_vague(tested):
            return before
        fitting = [option for option in options_of(before) if self._passes(option, tested)]
        if fitting:
            # An intersection is read as a union, and `Base & { more(): void }` adds to a value.
            added = (one for one in options_of(tested) if _is_nameless(one) and one not in fitting)
            return union([*fitting, *added])
        if number != AT_RUN_TIME or frame.unit.language.overloads:
            return tested
        return union([self._both(before, one) for one in options_of(tested)])

    def _both(self, before: Value, tested: Value) -> Value:
        """A value that passes the test for an unrelated type is still of its own."""
        if type(before) is Static and type(tested) is Static:
            return static(self._both(before.of, tested.of))
        known = upper_bound(before)
        is_kept = type(known) is Instance and known.symbol.id and not self._passes(tested, known)
        return TypeVariable(_BOTH, union([tested, known])) if is_kept else tested

    def _exclude(self, frame: Frame, name: str, number: int, operands: Operands) -> Value:
        before = self.value(frame, operands[0])
        if type(before) is not Union:
            return before
        tested = self.value(frame, operands[1])
        left = [one for one in before.options if is_vague(one) or not self._passes(one, tested)]
        return union(left) if left else before

    def _passes(self, value: Value, tested: Value) -> bool:
        return any(self.hierarchy.is_subtype(value, wanted) for wanted in options_of(tested))

    def _type_variable(self, frame: Frame, name: str, number: int, operands: Operands) -> Value:
        return TypeVariable(name, self.value(frame, operands[0]))

    def _signature(self, frame: Frame, name: str, number: int, operands: Operands) -> Value:
        result, *parameters = self._values(frame, operands)
        return substitute(Signature(result, tuple(parameters)), {})


def _names_type(space: int) -> bool:
    return space == Space.TYPE or Space.is_generic(space)


def _is_nameless(value: Value) -> bool:
    return type(value) is Instance and not value.symbol.name


def _is_inner_module(value: Value) -> bool:
    return type(value) is Module and value.symbol.kind == "module"
