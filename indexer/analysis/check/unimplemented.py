"""The types that a change leaves without a method that a supertype requires."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache

from indexer.analysis.change.edits import Edit
from indexer.analysis.change.tree import Tree
from indexer.analysis.check.findings import Finding
from indexer.analysis.check.past import Past
from indexer.analysis.check.requirements import JUDGED, Requirements, is_anonymous
from indexer.analysis.inheritance import Inheritance
from indexer.kinds import FUNCTION_KINDS, TYPE_KINDS, Flag
from indexer.link.memo import TooDeepError
from indexer.link.resolver import Resolver
from indexer.link.units import Symbol, Unit

_MAX_NAMED = 3
_IMPL_BLOCK = r"(?m)^([ \t]*)(?:unsafe )?HEADING\b[^{;]*\{(?:\}|(?s:.*?)^\1\})"
# The base of `outer.new Inner() {}` may be taken for a namesake.
_PREFIXED_NEW = re.compile(r"[\w)]\.new ")
_ABSTRACT_NAME = re.compile(r"Abstract|Base|Mixin|Interface")


def concerns_types(edits: list[Edit]) -> bool:
    versions = (e.new for e in edits if e.new and e.new.language and e.new.language.name in JUDGED)
    return any(o.kind in TYPE_KINDS for new in versions for o in new.facts.interface.definitions)


class Unimplemented:
    def __init__(self, tree: Tree, resolver: Resolver, past: Past) -> None:
        self._tree = tree
        self._resolver = resolver
        self._past = past
        self._inheritance = Inheritance(tree.graph)
        version = cache(tree.version)  # a file that did not change is parsed once for both
        self._now = Requirements(resolver, version)
        self._then = Requirements(past.resolver, lambda path: past.version(path) or version(path))

    def findings(self, edits: list[Edit], known: list[Finding]) -> Iterator[Finding]:
        """A type that has a `known` finding for a method's old name needs none for the new one."""
        stale = [one for one in known if one.rule == "removed"]
        for path in sorted({path for edit in edits for path in self._concerned(edit)}):
            unit = self._resolver.project.unit(path)
            if not unit or unit.language.name not in JUDGED:
                continue
            for symbol, members in self._newly_unmet(unit):
                lines = self._lines(symbol, members[0])
                if lines and not any(one.file == path and one.line in lines for one in stale):
                    yield Finding(path, lines[0], "missing", _message(symbol, members))

    def _concerned(self, edit: Edit) -> Iterator[str]:
        """The files of the types that the edit reshapes, and of their subtypes."""
        unit = self._resolver.project.unit(edit.path) if edit.new else None
        if not unit or unit.language.name not in JUDGED:
            return
        old = self._past.unit(unit)
        before = {self._then.shape(one) for one in old.of_kinds(TYPE_KINDS)} if old else set()
        for symbol in unit.of_kinds(TYPE_KINDS):
            if self._now.shape(symbol) in before:
                continue
            yield edit.path
            if unit.language.impl_blocks and symbol.kind == "trait":
                found = self._tree.holding({symbol.name}, self._tree.of_family("rust"))
                yield from (path for path, _ in found)
            elif symbol.id and not unit.language.impl_blocks:
                below = self._tree.graph.symbols(self._inheritance.subtypes(symbol.id))
                yield from (one.file for one in below)
                if unit.language.name == "java":  # an anonymous class is no subtype in the index
                    made = self._tree.graph.calls_to([symbol.id, *(one.row for one in below)])
                    yield from (one.file for one in made if one.kind == "construct")

    def _newly_unmet(self, unit: Unit) -> Iterator[tuple[Symbol, list[Symbol]]]:
        unmet = dict(_unmet(self._now, unit)) if unit.entry.role in ("source", "test") else {}
        old = self._past.unit(unit) if unmet else None
        then = _unmet(self._then, old) if old else ()
        before = {(symbol.name, one.name) for symbol, members in then for one in members}
        for symbol, members in unmet.items():
            added = [one for one in members if (symbol.name, one.name) not in before]
            # In Python, a class that lacked some before is abstract on purpose.
            was_abstract = unit.language.name == "python" and len(added) < len(members)
            if added and not was_abstract and not self._may_be_meant_as_abstract(symbol):
                yield symbol, added

    def _may_be_meant_as_abstract(self, symbol: Symbol) -> bool:
        """Python and C++ object only when one is made, and a test may expect just that."""
        if symbol.unit.language.name == "cpp":  # a subclass's constructor makes one too
            is_meant = self._inheritance.subtypes(symbol.id) or self._now.asked_by(symbol)
            return bool(is_meant) or not self._is_made(symbol)
        if symbol.unit.language.name != "python":
            return False
        if symbol.unit.entry.role == "test" and "TypeError" in self._tree.read(symbol.unit.path):
            return True
        is_base = self._inheritance.subtypes(symbol.id) or _ABSTRACT_NAME.search(symbol.name)
        methods = [one for one in symbol.unit.members(symbol) if one.kind in FUNCTION_KINDS]
        is_static = methods and all(o.flags & (Flag.STATIC | Flag.CLASS_METHOD) for o in methods)
        return bool(is_base or is_static) and not self._is_made(symbol)

    def _is_made(self, symbol: Symbol) -> bool:
        rows = [symbol.id]
        if symbol.unit.language.overloads:  # there the chosen constructor takes the call
            rows += (one.row for one in self._inheritance.constructors(symbol.id))
        calls = self._tree.graph.calls_to(rows)
        return any(one.kind == "construct" and one.caller not in rows[1:] for one in calls)

    def _lines(self, symbol: Symbol, member: Symbol) -> range:
        for stored in self._tree.graph.symbols([symbol.id]):
            return range(stored.line, stored.end_line + 1)
        if is_anonymous(symbol):
            if _PREFIXED_NEW.search(self._tree.read(symbol.unit.path)):
                return range(0)
            own = self._tree.graph.symbols(one.id for one in symbol.unit.members(symbol))
            starts = [one.start_line for one in own]
            return range(min(starts), max(one.end_line for one in own) + 1) if own else range(0)
        # A Rust `impl` is no symbol. One that a macro writes is not found here either.
        assert member.parent
        trait, name = re.escape(member.parent.name), re.escape(symbol.name)
        heading = r"\b[^{;]*\b".join(["impl", trait, "for", name])
        text = self._tree.read(symbol.unit.path)
        for found in re.finditer(_IMPL_BLOCK.replace("HEADING", heading), text):
            if not re.search(rf"\bfn {re.escape(member.name)}\b", found[0]):
                first = text.count("\n", 0, found.start()) + 1
                return range(first, first + found[0].count("\n") + 1)
        return range(0)


def _unmet(requirements: Requirements, unit: Unit) -> Iterator[tuple[Symbol, list[Symbol]]]:
    for symbol in unit.of_kinds(TYPE_KINDS):
        with suppress(TooDeepError, RecursionError):
            if members := requirements.unmet(symbol):
                yield symbol, members


def _message(symbol: Symbol, members: list[Symbol]) -> str:
    holder = members[0].parent
    assert holder
    names = sorted(one.name for one in members if one.parent is holder)
    listed = ", ".join(f"`{name}`" for name in names[:_MAX_NAMED])
    if len(names) > _MAX_NAMED:
        listed += f" and {len(names) - _MAX_NAMED} more"
    owing = symbol.name or "the anonymous class"
    return f"{owing} lacks {listed}, which {holder.name} ({holder.unit.path}) requires"
