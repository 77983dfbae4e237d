"""The ways in which a type can have a member that the resolver does not find."""

import re

from indexer.analysis.change.tree import Tree
from indexer.analysis.check import lombok
from indexer.analysis.check.absences import Absence
from indexer.analysis.check.guards import OPEN_AT_RUN_TIME
from indexer.analysis.check.hidden import Hidden
from indexer.analysis.check.meanings import is_typescript, live_symbol
from indexer.analysis.check.supertypes import is_enumerator
from indexer.analysis.inheritance import Inheritance
from indexer.kinds import Flag
from indexer.languages.ruby_library import CORE_TYPES
from indexer.link.resolver import Resolver
from indexer.link.units import Symbol
from indexer.link.values import NOTHING, Instance, Outside

_FILLS_TYPE = re.compile(
    r"\bsetattr\((?:self|cls)\b|\b__setattr__\(self|\b(?:self|cls)\.__dict__\s*(?:\[|=|\.update)"
    r"|\bvars\(self\)|\b(?:locals|vars)\(\)\[|\bdef __new__\b|\bclass \w+\(cls,"
    r"|\b(?:assign|extend|defineProperty|defineProperties)\(\s*this\b|\bthis\[.*\]\s*=[^=]"
    r"|\bnew Proxy\b|^\s*\[\w+: string\]",
    re.MULTILINE,
)
_COMPUTED_MEMBER = re.compile(r"[{;,\n]\s*\[(?!Symbol\.)[\w.]+\]\??:")
# What a class, or an interface with a call signature, has without saying so.
_OF_FUNCTIONS = ("call", "apply", "bind")
# Of a record's components, only a variadic one is no symbol.
_VARIADIC_RECORD = re.compile(r"\brecord \w+\s*[(<][^{]*\.\.\.")
# The family, what shows in the type's file, and the names.
_GENERATED_MEMBERS = (
    ("jvm", "data class ", re.compile(r"copy|component\d+")),
    ("swift", "struct ", re.compile(r"init")),
    ("swift", "CaseIterable", re.compile(r"allCases")),
    ("php", "\nenum ", re.compile(r"name|value")),
    ("ruby", "delegate_missing_to", re.compile(r".+")),
    ("ruby", "delegate(*", re.compile(r".+")),
    ("ruby", "delegate *", re.compile(r".+")),
    ("csharp", "[ObservableProperty", re.compile(r"[A-Z]\w*")),
)
_CHANGES_CLASS = re.compile(r"\.__class__\s*=[^=]|\bsetPrototypeOf\((?!this)")
# It stands in for a type of the platform, which has more members.
_POLYFILL = re.compile(r"\s*\(?(?:globalThis|global|window)\b[^=\n]*=")
_SAYS_MIXIN = re.compile(r"mix-?in", re.IGNORECASE)
_MIXIN = re.compile(r"mix-?in|^abstract|^base|base$", re.IGNORECASE)
# A computed key, or a cast.
_OPENS_OBJECT = re.compile(
    r"[{,]\s*+(?>(?://.*\s*+)*)(?:async |get )?\[|\}\)? as (?!const\b)|<any> *\{"
)
_OF_OBJECTS = ("constructor", "toLocaleString", "isPrototypeOf", "propertyIsEnumerable")
_ASSERTION = re.compile(r"assert[A-Z]")


class TypeDoubts:
    def __init__(self, tree: Tree, resolver: Resolver, hidden: Hidden) -> None:
        self._tree = tree
        self._resolver = resolver
        self._hidden = hidden

    def parts(self, symbol: Symbol) -> list[Symbol]:
        """The definitions that give a type its members."""
        hierarchy = self._resolver.hierarchy
        types = hierarchy.lineage(symbol).types
        return [part for one in types for part in hierarchy.parts(one.symbol)]

    def relatives(self, symbol: Symbol, *, is_super: bool) -> tuple[set[Symbol], bool]:
        """The types that may answer in place of this one, and whether an outside one may.

        They are its subtypes and their other parents; for a call through `super`, only the latter.
        """
        below, lineage = self._subtypes(symbol), self._resolver.hierarchy.lineage
        line = {symbol, *(below if is_super else ()), *(o.symbol for o in lineage(symbol).types)}
        others = {one.symbol for sub in below for one in lineage(sub).types} - line
        outside = {base for sub in below for base in lineage(sub).outside}
        return others, not outside.issubset(lineage(symbol).outside)

    def may_have(self, absence: Absence, symbol: Symbol, was_there: bool) -> bool:
        name, parts = absence.name, self.parts(symbol)
        if self._hidden.is_in_type(parts, name) or any(map(self._has_unknown_base, parts)):
            return True
        family = symbol.unit.language.family
        if family == "ruby" and symbol.name in CORE_TYPES:
            return True
        is_extended = family == "jvm" and lombok.may_extend(self._tree.read(absence.user.path))
        if is_extended or any(self._generates(part, name) for part in parts):
            return True
        if not was_there and (
            not self._is_plain(absence, symbol) or any(map(self._is_dynamic, parts))
        ):
            return True
        if family not in OPEN_AT_RUN_TIME:
            return False
        # Kept in a class, a descriptor reads as whatever it returns.
        if not absence.is_on_self and any("__get__" in part.inside for part in parts):
            return True
        if not was_there and _CHANGES_CLASS.search(self._tree.read(absence.user.path)):
            return True
        is_function = symbol.kind == "interface" or (absence.is_static and family == "javascript")
        if (name in _OF_FUNCTIONS and is_function) or (name in _OF_OBJECTS and not was_there):
            return True
        if not absence.is_renamed and any(_may_set(self._text(part), name) for part in parts):
            return True
        if not absence.is_renamed and any(self._is_lent(part, name) for part in parts):
            return True
        is_of_metaclass = name == "register" and absence.is_static and not was_there
        if is_of_metaclass and any("ABC" in self._text(part) for part in parts):
            return True
        below = self._subtypes(symbol)
        if absence.is_on_self and not (was_there or below) and self._is_mixin(symbol, name):
            return True
        members = self._resolver.members
        if absence.is_super:  # only another parent of some subtype can answer
            others, is_open = self.relatives(symbol, is_super=True)
            is_answered = is_open or any(members.has(one, name) for one in others)
            return is_answered or (not was_there and self._may_be_combined(absence, parts, below))
        is_mixed_in = absence.is_on_self and not was_there
        return any(members.has(one, name) or (is_mixed_in and self._is_open(one)) for one in below)

    def _may_be_combined(self, call: Absence, above: list[Symbol], below: list[Symbol]) -> bool:
        """Whether a class that calls `super` may get a further parent which no heading shows."""
        if not call.user.language.ordered_bases:
            return False
        graph = self._tree.graph
        near = graph.symbols([one.id for one in below if one.unit is call.user])
        callers = [one for one in near if one.start_line <= call.line <= one.end_line]
        lineage = (*callers, *graph.symbols([one.id for one in above]))
        if any(_SAYS_MIXIN.search(f"{one.name} {one.doc}") for one in lineage):
            return True
        # It passes its own call on, and a class that `type(…)` may put after it has the method.
        holders = {one.parent for one in graph.named(call.name) if one.kind == "method"}
        is_passed_on = any(one.row in holders for one in callers)
        is_elsewhere = bool(holders.difference(one.id for one in below))
        return (is_passed_on and is_elsewhere) or any(map(self._has_unknown_base, below))

    def _is_lent(self, part: Symbol, name: str) -> bool:
        """`Object.assign(Store.prototype, more)` may bring what some object of the tree has."""
        if part.unit.language.family != "javascript":
            return False
        mixes = rf"(?:assign|extend|mixin)\(\s*{re.escape(part.name)}\.prototype\s*,"
        return bool(
            re.search(mixes, self._tree.read(part.unit.path)) and self._tree.graph.named(name)
        )

    def _is_plain(self, absence: Absence, symbol: Symbol) -> bool:
        """Whether a type of its kind has only the members that it and its supertypes declare."""
        if symbol.unit.language.family == "jvm" and absence.user.language.name != "java":
            return False  # in Kotlin, an extension from outside can add to any type
        if is_typescript(absence.user) and _is_closed_literal(symbol):
            is_open = symbol.kind == "object" and _OPENS_OBJECT.search(self._text(symbol))
            return not (is_open or absence.is_on_self)  # a literal's `this` may be anything
        if absence.is_static and is_enumerator(self._resolver, symbol, absence.name):
            return True
        return symbol.kind in ("class", "struct", "interface") and not symbol.flags & Flag.LOCAL

    def _is_mixin(self, symbol: Symbol, wanted: str) -> bool:
        """Its name or its doc says so, or it asserts like a test case that it is not."""
        stored = self._tree.graph.symbols([symbol.id])
        is_told = _MIXIN.search(symbol.name) or any("mixin" in one.doc.lower() for one in stored)
        return bool(is_told or _ASSERTION.match(wanted))

    def _is_open(self, symbol: Symbol) -> bool:
        lineage = self._resolver.hierarchy.lineage(symbol)
        is_filled = any(map(self._is_dynamic, self.parts(symbol)))
        return bool(lineage.outside) or lineage.is_dynamic or is_filled

    def _generates(self, part: Symbol, name: str) -> bool:
        """Whether the compiler or a generator writes a member of this name for the type."""
        text = self._tree.read(part.unit.path)
        if part.unit.language.name == "kotlin" and _is_kotlin_accessor(text, name):
            return True
        if lombok.may_write(part, text, name):
            return True
        if name.endswith("?") and re.search(rf"class_attribute.*:{re.escape(name[:-1])}\b", text):
            return True
        return any(
            family == part.unit.language.family and sign in text and names.fullmatch(name)
            for family, sign, names in _GENERATED_MEMBERS
        )

    def _has_unknown_base(self, part: Symbol) -> bool:
        bases = self._resolver.hierarchy.bases(part)
        return any(not (isinstance(one, (Instance, Outside)) or one is NOTHING) for one in bases)

    def _is_dynamic(self, part: Symbol) -> bool:
        if part.unit.language.name == "java":  # where the flag means Lombok, whose names are known
            return bool(_VARIADIC_RECORD.search(self._tree.read(part.unit.path)))
        if part.flags & Flag.DYNAMIC or part.kind == "function":
            return True
        if part.unit.language.family not in OPEN_AT_RUN_TIME:
            return False
        name, text = re.escape(part.name), self._tree.read(part.unit.path)
        outside = rf"\(\s*{name}\.prototype\b|\bsetattr\(\s*{name}\b"
        if "setattr(" in text:  # a function that is given the class may be the one to call it
            outside += rf"|\n\w+\({name}[,)]"
        own = self._text(part)
        if part.kind == "interface" and _COMPUTED_MEMBER.search(own):
            return True
        return bool(_FILLS_TYPE.search(own) or _POLYFILL.match(own) or re.search(outside, text))

    def _text(self, symbol: Symbol) -> str:
        text = self._tree.read(symbol.unit.path)
        for stored in self._tree.graph.symbols([symbol.id]):
            return "\n".join(text.split("\n")[stored.start_line - 1 : stored.end_line])
        return text

    def _subtypes(self, symbol: Symbol) -> list[Symbol]:
        graph = self._tree.graph
        stored = graph.symbols(Inheritance(graph).subtypes(symbol.id))
        return [found for one in stored if (found := live_symbol(self._resolver, one))]


def _is_closed_literal(symbol: Symbol) -> bool:
    """TypeScript's `{ … }` as an alias with no index signature, or as an untyped value."""
    if not is_typescript(symbol.unit) or symbol.unit.is_prelude or "[]" in symbol.inside:
        return False
    definition = symbol.definition
    if symbol.kind == "object":
        return bool(symbol.id) and not (definition.expected or definition.bases)
    # One that is written in place may be a mere bound, as in `T extends { id: string }`.
    is_aliased = symbol.parent is not None and symbol.parent.kind == "type"
    return is_aliased and symbol.kind == "interface"


def _is_kotlin_accessor(text: str, name: str) -> bool:
    """Java's name for a property that the resolver does not tie to it, such as a companion's."""
    rest = re.escape(name[3:])
    is_usual = name.startswith(("get", "set")) and re.search(
        rf"\bva[lr] (?:is)?(?i:{rest})\b", text
    )
    return bool(is_usual) or f'JvmName("{name}")' in text


def _may_set(text: str, name: str) -> bool:
    as_keyword = rf"(?:__dict__|\bvars\(self\))\.update\([^)]*\b{re.escape(name)} *="
    return is_quoted(text, name) or bool(re.search(as_keyword, text))


def is_quoted(text: str, word: str) -> bool:
    return f'"{word}"' in text or f"'{word}'" in text
