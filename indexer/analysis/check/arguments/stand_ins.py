"""The ways in which a call that does not fit its resolved callee can work all the same."""

import re
from functools import cache

from indexer.analysis.change.tree import Tree
from indexer.analysis.change.version import name_pattern
from indexer.analysis.check.arguments.callees import Call, Callee, Callees, type_of
from indexer.analysis.check.arguments.fit import misfit
from indexer.analysis.check.arguments.nodes import spans_directive
from indexer.analysis.check.arguments.voids import VoidAliases
from indexer.analysis.check.doubts import Doubts
from indexer.analysis.check.guards import OPEN_AT_RUN_TIME
from indexer.kinds import FUNCTION_KINDS, Flag
from indexer.languages.call_forms.base import Takes
from indexer.languages.forms import parts
from indexer.link.resolver import Resolver
from indexer.link.units import Symbol
from indexer.link.values import Instance, Static, Super

_MACRO_USE = re.compile(rb"(\w+)\s*(\((?s:.*))?")
_BRACKETS = re.compile(r"\([^()]*\)|\{[^{}]*\}|\"(?:\\.|[^\"\\])*\"|'.'|/\*.*?\*/|//.*")
_RECEIVER_NAME = re.compile(rb"[^(]*?([\w$#]+)\s*[?!]?\.\s*[\w$]+\s*[(<]")


class StandIns:
    def __init__(self, tree: Tree, resolver: Resolver, callees: Callees, doubts: Doubts) -> None:
        self._tree = tree
        self._resolver = resolver
        self._callees = callees
        self._doubts = doubts
        self._voids = VoidAliases(tree)
        self._matches = cache(self._find_matches)

    def may_be_misread(self, call: Call) -> bool:
        """Whether the call may have another callee, or other arguments, than it seems to."""
        match call.callee.named.unit.language.family:
            case "javascript":
                return (
                    self._may_be_bound(call.callee)
                    or self._may_have_wider_type(call)
                    or _is_typed_by_its_place(call.callee.named)
                    or any(_may_fit(self._voids.allowed_for(o), call) for o in call.callee.takes)
                )
            case "ruby":
                return self._is_out_of_reach(call) or self._has_data_namesake(call.callee)
            case "python":
                return self._has_data_namesake(call.callee)
            case "rust":
                return self._may_mean_other_item(call)
            case "c":
                return spans_directive(call.user, call.node) or self._may_expand(call)
        return False

    def may_answer(self, call: Call) -> bool:
        """Whether something else may take the call. That excuses none that fitted before."""
        family = call.callee.named.unit.language.family
        if family == "rust":  # a library's trait may have a method of the function's name
            return _lacks_receiver(call)
        return family in OPEN_AT_RUN_TIME and (
            self._is_mocked(call)
            or self._doubts.is_patched(family, call.callee.named.name)
            or self._may_mean_relative(call)
        )

    def _find_matches(self, family: str, name: str, pattern: str) -> list[str]:
        holders = self._tree.holding({name}, self._tree.of_family(family))
        return [
            found for path, _ in holders for found in re.findall(pattern, self._tree.read(path))
        ]

    def _may_mean_other_item(self, call: Call) -> bool:
        """A variant that a glob brings in place of a struct, or a trait's method."""
        named, graph = call.callee.named, self._tree.graph
        others = [one for one in graph.named(named.name) if one.row != named.id]
        if named.kind == "struct":
            return "::*" in call.user.text and any(one.kind == "constructor" for one in others)
        holders = graph.symbols(one.parent for one in others) if _lacks_receiver(call) else []
        return any(one.kind == "trait" for one in holders)

    def _may_be_bound(self, callee: Callee) -> bool:
        """The linker takes `f.bind(x, 1)` for `f`."""
        name = callee.named.name
        return bool(self._matches("javascript", name, rf"{name_pattern(name)}\.bind\([^()]*,"))

    def _may_have_wider_type(self, call: Call) -> bool:
        """A method may take fewer arguments than the type under which it is called."""
        callee, found = call.callee, _RECEIVER_NAME.match(call.node.text or b"")
        is_extra = all(call.passes.positions > len(one.slots) for one in callee.takes)
        holder = found[1].decode(errors="replace") if found else ""
        if not is_extra or callee.named.kind != "method" or holder in ("this", "super"):
            return False
        if holder and re.search(rf"{name_pattern(holder)}[?!]?\s*:\s*any\b", call.user.text):
            return True
        graph, owner = self._tree.graph, callee.named.parent
        named = [one for one in graph.named(callee.named.name) if one.family == "javascript"]
        declared = (one for one in named if one.flags & Flag.DECLARATION or one.kind == "field")
        is_literal = owner is not None and owner.kind == "object"
        return is_literal or any(_may_fit(self._callees.takes_of(one), call) for one in declared)

    def _is_out_of_reach(self, call: Call) -> bool:
        """A function of a Ruby script that is not required, or a mixin's own class method."""
        named, graph = call.callee.named, self._tree.graph
        if named.kind == "function" and named.unit.path != call.user.path:
            importers = graph.imports_of(named.unit.file.id)
            return all(path != call.user.path for path, _, _ in importers)
        if not (named.flags & Flag.CLASS_METHOD and named.parent and named.parent.kind == "trait"):
            return False
        return type_of(call.callee.receiver) is not self._resolver.hierarchy.canonical(named.parent)

    def _has_data_namesake(self, callee: Callee) -> bool:
        """An attribute or an alias, which takes the method's place."""
        owner = type_of(callee.receiver) or callee.named.parent
        if owner is None or callee.named.kind != "method":
            return False
        return any(
            one.flags & Flag.HIDDEN and one.kind not in FUNCTION_KINDS
            for holder in self._resolver.hierarchy.lineage(owner).types
            for one in self._callees.namesakes_in(holder.symbol, callee)
        )

    def _may_expand(self, call: Call) -> bool:
        """Whether an argument may be a C macro that stands for several."""
        for argument in parts(call.node.child_by_field_name("arguments")):
            if used := _MACRO_USE.fullmatch(argument.text or b""):
                name, line = used[1].decode(), argument.start_point[0] + 1
                if any(line in span for span in call.user.local_spans.get(name, ())):
                    continue
                defining = rf"#\s*define\s+{name}\b(?:\([^)]*\))?((?:\\\r?\n|.)*)"
                bodies = self._matches("c", name, defining)
                if any(map(_is_list, bodies)) or (used[2] and name.isupper() and not bodies):
                    return True
        return False

    def _is_mocked(self, call: Call) -> bool:
        callee, user = call.callee, call.user
        names = "|".join(re.escape(one.name) for one in (callee.named, *callee.sources))
        patching = rf"""patch\b[^()]*\([^()]*["'.](?:{names})["']"""
        return self._tree.files[user.path].role == "test" and bool(re.search(patching, user.text))

    def _may_mean_relative(self, call: Call) -> bool:
        """An override, the method of a subtype's other parent, or that of a prepended module."""
        callee = call.callee
        receiver = type_of(callee.receiver)
        if receiver is None or callee.named.kind == "class":
            return receiver is not None
        others, is_open = self._mixins(receiver), False
        if not (isinstance(callee.receiver, Static) and isinstance(callee.receiver.of, Instance)):
            is_super = isinstance(callee.receiver, Super)
            relatives, is_open = self._doubts.types.relatives(receiver, is_super=is_super)
            others |= relatives
        namesakes = (one for other in others for one in self._callees.namesakes_in(other, callee))
        return is_open or any(_may_fit(self._callees.takes(one), call) for one in namesakes)

    def _mixins(self, symbol: Symbol) -> set[Symbol]:
        """The linker does not tell Ruby's `prepend` from `include`."""
        types = self._resolver.hierarchy.lineage(symbol).types
        is_ruby = symbol.unit.language.family == "ruby"
        return {one.symbol for one in types if is_ruby and one.symbol.kind == "trait"}


def _lacks_receiver(call: Call) -> bool:
    is_method_call = call.passes.first_is_receiver is False
    return is_method_call and not any(one.has_receiver for one in call.callee.takes)


def _may_fit(takes: Takes | None, call: Call) -> bool:
    return takes is None or not misfit(takes, call.passes, call.forms)


def _is_list(macro_body: str) -> bool:
    count = 1
    while count:
        macro_body, count = _BRACKETS.subn("", macro_body)
    return "," in macro_body


def _is_typed_by_its_place(method: Symbol) -> bool:
    """In a literal of a declared type, that type says which parameters are optional."""
    is_in_literal = method.parent is not None and method.parent.kind == "object"
    return is_in_literal and bool(method.definition.expected)
