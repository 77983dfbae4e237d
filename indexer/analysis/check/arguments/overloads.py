"""Calls that fit none of their callee's overloads, in the languages that have overloads."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache

from msgspec.structs import replace

from indexer.analysis.change.edits import Edit
from indexer.analysis.change.tree import Tree
from indexer.analysis.change.version import Version, name_pattern
from indexer.analysis.check.arguments.callees import called_value, type_of
from indexer.analysis.check.arguments.fit import counted, misfit
from indexer.analysis.check.arguments.implicit import may_be_implicit
from indexer.analysis.check.arguments.records import changed_records, record_constructors
from indexer.analysis.check.findings import Finding
from indexer.analysis.check.meanings import types_around
from indexer.analysis.check.overrides import may_inherit
from indexer.analysis.check.past import Past
from indexer.analysis.check.supertypes import EMPTY_INTERFACES
from indexer.facts import SELF, SPREAD, TRAILING, Op, Use
from indexer.kinds import Flag
from indexer.languages.call_forms.base import Passes
from indexer.link.arguments import Arguments
from indexer.link.hierarchy import Lineage
from indexer.link.memo import TooDeepError
from indexer.link.resolver import Frame, Resolver
from indexer.link.units import Symbol
from indexer.link.values import (
    Function,
    Instance,
    Option,
    Static,
    TypeVariable,
)
from indexer.store.facts import FactReader

_LANGUAGES = ("java", "csharp", "kotlin", "swift", "cpp")
_KINDS = ("function", "method", "constructor")
_MADE_KINDS = ("class", "struct", "enum")
_STATIC_GLOB = re.compile(r"import static [\w.]+\*|using static ")
_UNSEEN_OVERLOADS = re.compile(
    r"lombok\.|\[Optional\b|@JvmOverloads"
    r"|\b(?:actual|expect) (?:\w+ )*?(?:fun|class|object|interface|constructor)\b"
)
# Common supertypes from outside the tree, and all the methods that they bring.
_KNOWN_METHODS = dict.fromkeys(EMPTY_INTERFACES, "") | {
    "AutoCloseable": "close",
    "Callable": "call",
    "Closeable": "close",
    "Comparable": "compareTo",
    "Enum": "compareTo describeConstable getDeclaringClass name ordinal valueOf values",
    "IDisposable": "Dispose",
    "Iterable": "forEach iterator spliterator",
    "Runnable": "run",
}
_NO_NAMES = ("", SPREAD, TRAILING)


class UnfitOverloads:
    def __init__(
        self,
        tree: Tree,
        edits: list[Edit],
        resolver: Resolver,
        facts: FactReader,
        past: Callable[[], Past],
    ) -> None:
        self._tree = tree
        self._resolver = resolver
        self._facts = facts
        self._past = past
        lost = [one for edit in edits for one in _shapes(edit.old) - _shapes(edit.new)]
        self._names = {name for _, name, _ in lost}
        self._names.update(*(changed_records(edit.old, edit.new) for edit in edits))
        self._records = cache(lambda path: record_constructors(tree.version(path)))
        # Only in Java does the tree show every overload, as no extension can add one.
        self._written = {
            edit.path: edit
            for edit in edits
            if edit.new and edit.new.language and edit.new.language.name == "java"
        }

    def findings(self) -> Iterator[Finding]:
        tree, graph = self._tree, self._tree.graph
        left = [one for name in self._names for one in graph.named(name)]
        paths = {call.file for call in graph.calls_to(one.row for one in left)}
        # Where extensions can add overloads, a call that fits none has no target.
        for name, family in {(one.name, one.family) for one in left}:
            paths.update(call.file for call in graph.possible_calls(name, family))
        free = {one.name for one in left if one.kind == "function" and one.family != "c"}
        for family in {one.family for one in left if one.name in free}:
            paths.update(path for path, _ in tree.holding(free, tree.of_family(family)))
        for path in sorted(paths | self._written.keys()):
            if tree.files[path].role in ("source", "test") and not tree.files[path].error_line:
                yield from self._in_file(path)

    def _in_file(self, path: str) -> Iterator[Finding]:
        unit = self._resolver.project.unit(path)
        if unit is None or unit.language.name not in _LANGUAGES:
            return
        body, edit = self._facts.body(path), self._written.get(path)
        frame = Frame(unit, unit.interface.expressions + body.expressions)
        new_lines = set(edit.new_lines if edit else ())
        # A long call can change on a later line than that of its name.
        old = edit.old.facts.body.uses if edit and edit.old and edit.old.language else body.uses
        known = set(map(_call_shape, old))
        for use, line in body.sites():
            is_new = line in new_lines or _call_shape(use) not in known
            is_made = use.kind == "construct" or frame.expressions[use.target][0] == Op.SUPER
            if is_made or (use.kind == "call" and (is_new or use.name in self._names)):
                with suppress(TooDeepError, RecursionError):
                    message = self._fault(frame, use, is_new=is_new)
                    if message := message or self._record_fault(frame, use, is_new=is_new):
                        yield Finding(path, line, "arguments", message)

    def _fault(self, frame: Frame, use: Use, *, is_new: bool) -> str | None:
        if use.arguments is None or (callee := self._callee(frame, use)) is None:
            return None
        arguments, first = Arguments(self._resolver, frame, use.arguments), callee.options[0].symbol
        name = first.parent.name if first.kind == "constructor" and first.parent else use.name
        if not (is_new or name in self._names):
            return None
        if any(_fits(arguments, one) for one in callee.options) or not self._is_whole(callee):
            return None
        if may_be_implicit(first, arguments, self._tree.read):
            return None
        if gone := name in self._names and self._once_fit(callee, arguments):
            if self._may_be_inherited(callee, gone) or self._may_mean_namesake(callee, arguments):
                return None
            return f"`{name}` ({gone.unit.path}) no longer takes these arguments"
        if not is_new or first.unit.language.name != "java":
            return None
        if self._with_unseen(callee) or self._may_look_elsewhere(frame, use):
            return None
        return f"no `{name}` ({first.unit.path}) takes {counted(len(arguments.without_types()))}"

    def _record_fault(self, frame: Frame, use: Use, *, is_new: bool) -> str | None:
        is_judged = frame.unit.language.name == "java" and (is_new or use.name in self._names)
        if use.kind != "construct" or use.arguments is None or not is_judged:
            return None
        value = called_value(self._resolver, frame, use)
        made = type_of(value) if isinstance(value, Static) else None
        file = self._tree.files.get(made.unit.path) if made else None
        if not (made and file) or file.error_line:
            return None
        each = self._records(made.unit.path).get(made.definition.qualified, [])
        passes = Passes(len(Arguments(self._resolver, frame, use.arguments).without_types()))
        if not each or not all(misfit(one, passes) for one in each):
            return None
        return f"no `{made.name}` ({made.unit.path}) takes {counted(passes.positions)}"

    def _callee(self, frame: Frame, use: Use) -> Function | None:
        value = called_value(self._resolver, frame, use)
        if isinstance(value, Static) and isinstance(value.of, Instance):
            made = value.of.symbol
            found = self._resolver.calls.constructor(frame.unit, Instance(made))
            is_own = found and any(one.symbol.parent is made for one in found.options)
            return found if is_own and made.kind in _MADE_KINDS else None
        op, name, space, operands = frame.expressions[use.target]
        if op == Op.MEMBER and not isinstance(value, Function):
            owner = self._resolver.value(frame, operands[0])
            if isinstance(owner, Instance):
                value = self._resolver.members.of_instance(owner, owner, name, space) or value
        return value if isinstance(value, Function) else None

    def _is_whole(self, callee: Function) -> bool:
        """Whether the facts show all the overloads that the tree gives these."""
        tree, first = self._tree, callee.options[0].symbol
        if first.name in first.unit.language.builtins:
            return False  # the top type has it too
        owners = (one.owner for one in callee.options if one.owner)
        parts = self._resolver.hierarchy.inherited_parts
        units = {part.unit for owner in owners for part in parts(owner)}
        paths = {unit.path for unit in units if not unit.is_prelude}
        return all(
            path in tree.files
            and not tree.files[path].error_line
            and not _UNSEEN_OVERLOADS.search(tree.read(path))
            for path in paths | {one.symbol.unit.path for one in callee.options}
        )

    def _with_unseen(self, callee: Function) -> list[Symbol]:
        """The owners to which a supertype outside the tree may add an overload."""
        lineage, name = self._resolver.hierarchy.lineage, callee.options[0].symbol.name
        owners = (one.owner for one in callee.options if one.owner)
        return [one for one in owners if _may_have_unseen(lineage(one), name)]

    def _may_be_inherited(self, callee: Function, gone: Symbol) -> bool:
        owners = self._with_unseen(callee)
        if gone.unit.language.includes:  # a C++ method hides its namesakes in the supertypes
            using = re.compile(rf"\busing [^;=]*::{name_pattern(gone.name)}")
            return any(using.search(self._tree.read(one.unit.path)) for one in owners)
        past = self._past()
        if gone.kind == "constructor":  # a type with one of its own inherits none, but in Swift
            return bool(owners and re.search("override|required", past.modifiers(gone)))
        is_open = gone.unit.language.name == "java" and not gone.flags & Flag.DIRECT
        if owners and is_open and "@Override" not in past.text(gone.unit):
            return True  # this file does not mark its overrides
        return any(may_inherit(self._resolver, past, one, gone) for one in owners)

    def _may_look_elsewhere(self, frame: Frame, use: Use) -> bool:
        """Whether the name may be found in a type that the linker did not ask."""
        op, name, _, operands = frame.expressions[use.target]
        if op == Op.MEMBER:  # a type variable may have a second bound
            receiver = self._resolver.value(frame, operands[0])
            return isinstance(receiver, TypeVariable) and receiver.name != SELF
        if op != Op.NAME or use.kind != "call":
            return False
        scope = frame.unit.symbol(frame.expressions[operands[0]][2])
        for around in types_around(self._resolver, scope):
            if self._resolver.members.has(around, name):
                return False
            if _may_have_unseen(self._resolver.hierarchy.lineage(around), name):
                return True
        return bool(_STATIC_GLOB.search(self._tree.read(frame.unit.path)))

    def _once_fit(self, callee: Function, arguments: Arguments) -> Symbol | None:
        for option in callee.options:
            holder = option.symbol.parent
            for old in self._past().overloads(holder, option.symbol.name) if holder else ():
                if _fits(arguments, replace(option, symbol=old)):
                    return old
        return None

    def _may_mean_namesake(self, callee: Function, arguments: Arguments) -> bool:
        """An extension or a free function, which the overload may have become."""
        first = callee.options[0].symbol
        if first.unit.language.name == "java":
            return False
        paths = {one.file for one in self._tree.graph.named(first.name)}
        units = filter(None, map(self._resolver.project.unit, paths))
        named = [one for unit in units for one in unit.named(first.name) if one.kind in _KINDS]
        free = (
            one
            for one in named
            if one.kind == "function" or one.definition.bases or _is_in_extension(one)
        )
        skips = (0,) if first.kind == "function" else (0, -1)  # -1: it takes the receiver first
        return any(_fits(arguments, Option(one, skipped=n)) for one in free for n in skips)


def _may_have_unseen(lineage: Lineage, name: str) -> bool:
    standard = (one.symbol.name for one in lineage.types if one.symbol.unit.is_prelude)
    outside = (_KNOWN_METHODS.get(base, name).split() for base in (*lineage.outside, *standard))
    return lineage.is_dynamic or lineage.is_partial or any(name in names for names in outside)


def _call_shape(use: Use) -> tuple[str, int]:
    return use.name, len(use.arguments or ())


def _is_in_extension(member: Symbol) -> bool:
    is_added = member.parent is not None and member.parent.kind == "extension"
    return is_added and not member.unit.language.includes  # there it is only a body


def _fits(arguments: Arguments, option: Option) -> bool:
    known = {*_NO_NAMES, *(one.name for one in option.symbol.definition.parameters)}
    is_named = all(one.keyword in known for one in arguments.without_types())
    return is_named and arguments.passed_to(option) is not None


def _shapes(version: Version | None) -> set[tuple[str, str, tuple[tuple[str, bool, bool], ...]]]:
    """Each function's holder, the name that calls it, and its parameters without their types."""
    if not (version and version.language and version.language.name in _LANGUAGES):
        return set()
    definitions = version.facts.interface.definitions
    return {
        (
            holder,
            holder if one.kind == "constructor" else one.name,
            tuple((p.name, p.optional, p.variadic) for p in one.parameters),
        )
        for one in definitions
        if one.kind in _KINDS
        for holder in [definitions[one.parent].name]
    }
