"""Calls that a change writes, or whose callee it changes, in the languages with no overloads."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain

from tree_sitter import Node

from indexer.analysis.change.edits import Edit
from indexer.analysis.change.tree import Tree
from indexer.analysis.change.version import Version
from indexer.analysis.check.arguments.callees import Call, Callee, Callees
from indexer.analysis.check.arguments.components import may_be_another
from indexer.analysis.check.arguments.fit import misfit
from indexer.analysis.check.arguments.nodes import calls_at, forms_of, takes_at
from indexer.analysis.check.arguments.stand_ins import StandIns
from indexer.analysis.check.doubts import Doubts
from indexer.analysis.check.findings import Finding
from indexer.analysis.check.guards import expects_wrong_arguments
from indexer.analysis.check.past import Past
from indexer.analysis.commands.go_tags import constraint_of
from indexer.analysis.inheritance import Inheritance
from indexer.facts import Use
from indexer.languages.call_forms.base import Takes
from indexer.link.memo import TooDeepError
from indexer.link.resolver import Frame, Resolver
from indexer.link.values import UNKNOWN, Function
from indexer.model import EXACT, Outline
from indexer.store.facts import FactReader
from indexer.store.graph import StoredSymbol

_KINDS = ("function", "method", "constructor", "class", "struct")
_LAYOUT = re.compile(rb"\s+|,(?=\s*[)\]}])")


class UnfitCalls:
    def __init__(
        self,
        tree: Tree,
        edits: list[Edit],
        resolver: Resolver,
        facts: FactReader,
        past: Callable[[], Past],
        doubts: Doubts,
    ) -> None:
        self._tree = tree
        self._resolver = resolver
        self._facts = facts
        self._past = past
        self._callees = Callees(tree, resolver)
        self._stand_ins = StandIns(tree, resolver, self._callees, doubts)
        self._edits = {edit.path: edit for edit in edits if forms_of(edit.new or edit.old)}
        self._before: dict[int, Takes] = {}  # by row, of the definitions that changed
        self._changed: set[int] = set()  # the rows whose callers may have to change
        self._untouched: dict[str, set[str]] = {}  # by file, the definitions whose text is the same
        for edit in self._edits.values():
            self._compare(edit)

    def findings(self) -> Iterator[Finding]:
        graph, lines = self._tree.graph, defaultdict[str, set[int]](set)
        written = (
            call
            for path, untouched in self._untouched.items()
            for call in graph.calls_in(path)
            if call.caller_name not in untouched or call.name in self._edits[path].new_text
        )
        for call in chain(graph.calls_to(self._changed), written):
            is_pattern = self._tree.files[call.file].language == "rust" and call.name[:1].isupper()
            if call.rank == EXACT and (call.kind != "reference" or is_pattern):
                lines[call.file].add(call.line)
        for path in sorted(lines):
            if self._tree.files[path].role in ("source", "test"):
                yield from self._in_file(path, lines[path])

    def _compare(self, edit: Edit) -> None:
        graph, same = self._tree.graph, _texts(edit.old) & _texts(edit.new)
        self._untouched[edit.path] = untouched = {qualified for qualified, _ in same}
        old, new = _signatures(edit.old, untouched), _signatures(edit.new, untouched)
        stored = {one.qualified: one for one in graph.in_file(edit.path)}
        for qualified, name in {key for key, _ in old.items() ^ new.items()}:
            if symbol := stored.get(qualified):
                self._add_changed(symbol)
                if takes := old.get((qualified, name)):
                    self._before[symbol.row] = takes
            # Its calls now go to another definition: that of a supertype, say.
            elif name in ("__init__", "initialize", "constructor", "__construct"):
                if owner := stored.get(qualified.rpartition(".")[0]):
                    self._add_changed(owner)
            else:
                self._changed.update(one.row for one in graph.named(name))

    def _add_changed(self, symbol: StoredSymbol) -> None:
        self._changed.add(symbol.row)
        if symbol.kind in ("constructor", "class"):
            inheritance = Inheritance(self._tree.graph)
            made = symbol.row if symbol.kind == "class" else inheritance.owner(symbol)
            self._changed.update((made, *inheritance.subtypes(made)))

    def _in_file(self, path: str, lines: set[int]) -> Iterator[Finding]:
        edit, unit = self._edits.get(path), self._resolver.project.unit(path)
        version = self._tree.version(path)
        forms = forms_of(version)
        if not (unit and forms) or (edit and self._tree.new_error_line(edit)):
            return
        body, uses = self._facts.body(path), defaultdict[tuple[int, str, bool], list[Use]](list)
        frame = Frame(unit, unit.interface.expressions + body.expressions)
        for use, line in body.sites():
            is_pattern = unit.language.name == "rust" and use.kind == "reference"
            if line in lines and (use.kind in ("call", "construct") or is_pattern):
                uses[line, use.name, is_pattern].append(use)
        for (line, name, is_pattern), named in uses.items():
            calls = calls_at(version, line, name, forms)
            calls = [one for one in calls if one.type.endswith("_pattern") == is_pattern]
            for use, node in zip(named, calls, strict=True) if len(named) == len(calls) else ():
                with suppress(TooDeepError, RecursionError):
                    if home := self._home_of_new_property(frame, use):
                        message = f"`{name}` ({home}) is now a property, but is still called"
                        yield Finding(path, line, "arguments", message)
                    callee = self._callees.of(frame, use)
                    callee = callee and self._changed_variant(callee, version)
                    passes = forms.passes(node) if callee and not node.has_error else None
                    if not (callee and passes):
                        continue
                    if fault := self._fault(Call(callee, node, passes, forms, version), name):
                        where = callee.sources[-1].unit.path
                        message = f"`{callee.named.name}` ({where}) {fault}"
                        yield Finding(path, line, "arguments", message)

    def _changed_variant(self, callee: Callee, user: Version) -> Callee:
        """A Go file with no constraint has to fit the function of every platform."""
        if len(callee.sources) > 1 and callee.named.unit.language.name == "go":
            for source, takes in zip(callee.sources, callee.takes, strict=True):
                if source.id in self._before and not constraint_of(user.path, user.text):
                    return callee._replace(named=source, sources=(source,), takes=(takes,))
        return callee

    def _home_of_new_property(self, frame: Frame, use: Use) -> str | None:
        """The file of a method that has become a property with the same body."""
        named = self._resolver.reference(frame, use.target) if self._before else UNKNOWN
        getter = named.options[0].symbol if isinstance(named, Function) else None
        if not (getter and getter.kind == "property" and getter.id in self._before):
            return None
        edit, qualified = self._edits[getter.unit.path], getter.definition.qualified
        is_same = _after_name(edit.old, qualified) == _after_name(edit.new, qualified)
        return edit.path if is_same else None

    def _fault(self, call: Call, name: str) -> str | None:
        callee, user = call.callee, call.user

        def faults(each: Iterable[Takes], old: Takes | None = None) -> list[str | None]:
            readings = (one for takes in each for one in callee.readings(takes, call.passes))
            return [misfit(one, call.passes, call.forms, old) for one in readings]

        before = [self._before[one.id] for one in callee.sources if one.id in self._before]
        now = faults(callee.takes, before[-1] if before else None)
        if not all(now) or expects_wrong_arguments(call.node, user):
            return None
        if self._stand_ins.may_be_misread(call) or may_be_another(call):
            return None
        if not all(faults(before)):
            return now[-1]
        # A call that did not fit before either is not the change's fault.
        is_news = callee.named.id in self._changed and not (before and len(callee.sources) == 1)
        is_news = is_news or self._is_new(call, name) or self._leads_elsewhere(call, name)
        return now[-1] if is_news and not self._stand_ins.may_answer(call) else None

    def _is_new(self, call: Call, name: str) -> bool:
        edit = self._edits.get(call.user.path)
        if not (edit and edit.old and edit.old.language):
            return edit is not None
        lines = [number for number, line in enumerate(edit.old.lines, 1) if name in line]
        old = (one for line in lines for one in calls_at(edit.old, line, name, call.forms))
        return _spelling(call.node) not in map(_spelling, old)

    def _leads_elsewhere(self, call: Call, name: str) -> bool:
        """Whether the change imports the name from another module."""
        unit, home = self._resolver.project.unit(call.user.path), call.callee.named.unit.path
        if not (unit and unit.path in self._edits) or call.callee.receiver is not UNKNOWN:
            return False
        was = self._past().home_of(unit, name)
        moved = self._edits[home].old if home in self._edits else None
        return was not in (None, home, moved and moved.path)


def _spelling(call: Node) -> bytes:
    return _LAYOUT.sub(b"", call.text or b"")


def _after_name(version: Version | None, qualified: str) -> list[str]:
    if version is None:
        return []
    named = (one for one in version.facts.outlines if one.qualified == qualified)
    return [
        "".join(version.lines[o.line - 1 : o.end_line]).partition(f"{o.name}(")[2] for o in named
    ]


def _definitions(version: Version | None) -> list[Outline]:
    outlines = version.facts.outlines if version and forms_of(version) else []
    return [one for one in outlines if one.kind in _KINDS and one.name]


def _texts(version: Version | None) -> set[tuple[str, str]]:
    lines = version.lines if version else []
    return {
        (one.qualified, "\n".join(lines[one.start_line - 1 : one.end_line]))
        for one in _definitions(version)
    }


def _signatures(version: Version | None, without: set[str]) -> dict[tuple[str, str], Takes | None]:
    # An edit would keep its own version's syntax tree, and a large change has thousands.
    parsed = version and Version(version.path, version.text)
    return {
        (one.qualified, one.name): takes_at(parsed, one.line, one.name)
        for one in _definitions(version)
        if parsed and one.qualified not in without
    }
