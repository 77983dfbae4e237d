"""The abstract members that a concrete type owes its supertypes, and does not have."""

import re
from collections import Counter
from collections.abc import Callable, Hashable
from functools import cache

from indexer.analysis.change.version import WORD, Version, whole_name
from indexer.analysis.check.c_text import MACRO_LINE
from indexer.analysis.check.headings import Headings, without_brackets
from indexer.analysis.check.meanings import is_universal
from indexer.analysis.check.supertypes import EMPTY_INTERFACES
from indexer.analysis.check.type_doubts import is_quoted
from indexer.facts import Space
from indexer.kinds import Flag
from indexer.link.resolver import Resolver
from indexer.link.units import Symbol
from indexer.link.values import Instance, Outside

JUDGED = ("python", "typescript", "tsx", "java", "kotlin", "csharp", "php", "swift", "rust", "cpp")
_CONTRACTS = ("interface", "trait")
_NOT_CONCRETE = frozenset({"abstract", "declare", "expect", "external"})
# A member with no body that asks for none.
_NOT_REQUIRED = frozenset({"optional", "native", "extern", "partial", "private", "cfg"})
_ABSTRACT_DECORATOR = re.compile(r"\babstract(?:class|static)?(?:method|property)\b")
# What may write a type's members for it: Lombok and its kin, delegation, a macro, a mixin.
_GENERATORS = {
    "java": re.compile(r"@(?!Deprecated|SuppressWarnings|Component|Service|Repository)\w"),
    "kotlin": re.compile(r"\bby\b|@Parcelize"),
    "csharp": re.compile(r"\bpartial\b|\brecord\b"),
    "swift": re.compile(r"@(?!available|MainActor|objc|usableFromInline|frozen|unchecked|_)\w"),
    "python": re.compile(r"@(?!(?:\w+\.)?(?:dataclass|final)\b)"),
}
_PURE = re.compile(r"\)[\w\s&]*= *0\s*;")
_WITH_BARE_ACCESSORS = r"([^{};]{,200})\bNAME\s*\{\s*(?:(?:get|set|init);\s*)+\}"
_RENAMED_BY_USE = re.compile(r"\buse [^;{]+\{[^}]*\bas\b")
_CSHARP_INTERFACE = re.compile(r"I[A-Z][a-z]")
_PYTHON_MARKERS = frozenset({"ABC", "Generic", "Protocol", "object"})


def is_anonymous(symbol: Symbol) -> bool:
    """Java's `new Listener() { … }`."""
    is_java_class = symbol.unit.language.name == "java" and symbol.kind == "class"
    return (
        is_java_class
        and not symbol.name
        and symbol.parent is not None
        and symbol.parent.kind != "enum"
    )


class Requirements:
    """For one state of the tree."""

    def __init__(self, resolver: Resolver, version_of: Callable[[str], Version]) -> None:
        self._resolver = resolver
        self._headings = Headings(version_of)
        self.asked_by = cache(self._find_asked_by)

    def unmet(self, symbol: Symbol) -> list[Symbol]:
        """Of a class, a struct, an object or a Rust `impl` block."""
        if symbol.unit.language.impl_blocks:
            lacking, parts = self._unmet_by_impl(symbol), [symbol]
        else:
            lineage = self._resolver.hierarchy.lineage(symbol)
            types = [one.symbol for one in lineage.types]
            parts = self._resolver.hierarchy.inherited_parts(symbol)
            asked = {one.name: one for part in reversed(parts) for one in self.asked_by(part)}
            lacking = [one for one in asked.values() if not self._is_given(parts, one)]
            if lacking and symbol.unit.language.family == "javascript":
                lacking = self._owed_in_script(parts, lacking)
            if not lacking or lineage.is_computed or not self._is_concrete(symbol, types):
                return []
            if any(self._has_outside_class(one) for one in types):
                return []
        return [] if lacking and any(map(self._may_hide_members, parts)) else lacking

    def shape(self, symbol: Symbol) -> Hashable:
        """It differs whenever an edit of the type can change what it or a subtype lacks."""
        asked = frozenset(one.name for one in self.asked_by(symbol))
        bases = len(symbol.definition.bases)
        return symbol.name, bases, self._headings.of_type(symbol), frozenset(symbol.inside), asked

    def _owed_in_script(self, parts: list[Symbol], lacking: list[Symbol]) -> list[Symbol]:
        """`Partial<Hooks>` owes nothing to Hooks, and a string may name a member."""
        headings = [self._headings.of_type(one).partition(one.name)[2] for one in parts if one.name]
        named = {word for one in headings for word in WORD.findall(without_brackets("<>", one))}
        if not named.issuperset(one.name for one in parts[1:]):
            return []
        text = self._headings.file(parts[0]).text
        return [one for one in lacking if not is_quoted(text, one.name)]

    def _unmet_by_impl(self, block: Symbol) -> list[Symbol]:
        bases = self._resolver.hierarchy.bases(block) if block.kind == "extension" else []
        traits = [one.symbol for one in bases if isinstance(one, Instance)]
        # The block may be for another build's variant of the trait.
        if len(traits) != 1 or (block.flags | traits[0].flags) & Flag.UNSELECTED:
            return []
        return [one for one in self.asked_by(traits[0]) if one.name not in block.inside]

    def _find_asked_by(self, holder: Symbol) -> list[Symbol]:
        if holder.unit.is_prelude or holder.unit.language.name not in JUDGED:
            return []
        members = holder.unit.members(holder)
        asked = [one for one in members if one.kind in ("method", "property") and one.id]
        return [one for one in asked if self._is_abstract(holder, one)]

    def _is_abstract(self, holder: Symbol, member: Symbol) -> bool:
        language = member.unit.language.name
        if language == "python":
            is_possible = "abstract" in self._headings.file(member).text
            return is_possible and bool(
                _ABSTRACT_DECORATOR.search(self._headings.modifiers(member))
            )
        is_bare = member.flags & Flag.DECLARATION
        if language == "csharp" and member.kind == "property":
            is_bare = self._asks_for_accessors(holder, member)
        if not is_bare or member.flags & (Flag.UNSELECTED | Flag.FALLBACK):
            return False
        if language == "cpp":
            is_pure = _PURE.search(self._text(member))
            is_named = member.name.isidentifier()  # every class has a destructor
            return bool(is_pure) and is_named and not self._headings.is_conditional(holder, member)
        words = set(WORD.findall(self._headings.modifiers(member)))
        if words & _NOT_REQUIRED or f"{member.name}?" in self._headings.outline(member).signature:
            return False
        # An operator may be a free function.
        if self._headings.is_conditional(holder, member) or not member.name.isidentifier():
            return False
        is_contract = holder.kind == "interface" or (holder.kind == "trait" and language == "rust")
        return is_contract or "abstract" in words

    def _asks_for_accessors(self, holder: Symbol, member: Symbol) -> bool:
        """In C#, `{ get; }` is also how a class or a static property gets its own."""
        bare = _WITH_BARE_ACCESSORS.replace("NAME", re.escape(member.name))
        if not (own := re.search(bare, self._text(member))):
            return False
        said = own[1].split()
        return "abstract" in said or (holder.kind == "interface" and "static" not in said)

    def _text(self, member: Symbol) -> str:
        outline, lines = self._headings.outline(member), self._headings.file(member).lines
        return " ".join(lines[outline.line - 1 : outline.end_line])

    def _is_given(self, parts: list[Symbol], wanted: Symbol) -> bool:
        language = parts[0].unit.language
        if language.name not in ("python", "php") and is_universal(
            self._resolver, parts[0].unit, wanted.name
        ):
            return True
        spellings = {wanted.name}
        for respell in filter(None, {language.respell, wanted.unit.language.respell}):
            spellings.update(respell(wanted.name, Space.VALUE), respell(wanted.name, Space.CALL))
        if language.name == "php":
            spellings |= {
                n for one in parts for n in one.inside if n.lower() == wanted.name.lower()
            }
        return any(
            part.unit.symbol(position) not in self.asked_by(part)
            for part in parts
            for name in spellings
            for position in part.inside.get(name, ())
        )

    def _is_concrete(self, symbol: Symbol, lineage: list[Symbol]) -> bool:
        if symbol.kind not in ("class", "struct", "object") or not symbol.id:
            return is_anonymous(symbol)
        heading = self._headings.of_type(symbol)
        if symbol.unit.language.name == "python":  # only this metaclass enforces the rule
            is_meant = not self.asked_by(symbol) and not re.search(r"\b(?:ABC|Protocol)", heading)
            return is_meant and any(
                re.search(r"\bABC", self._headings.of_type(one)) for one in lineage
            )
        if symbol.unit.language.family == "javascript":  # an interface of its name adds to it
            text = self._headings.file(symbol).text
            if ".d." in symbol.unit.path or whole_name(f"interface {symbol.name}").search(text):
                return False
        words = WORD.findall(self._headings.modifiers(symbol))
        return _NOT_CONCRETE.isdisjoint(words) and not (
            symbol.unit.language.name == "kotlin" and "sealed" in words
        )

    def _has_outside_class(self, symbol: Symbol) -> bool:
        """Whether a library's supertype may bring code, as its mere interfaces do not."""
        language = symbol.unit.language.name
        if symbol.unit.is_prelude:
            return symbol.kind not in _CONTRACTS
        hierarchy = self._resolver.hierarchy
        bases = [base for part in hierarchy.parts(symbol) for base in hierarchy.bases(part)]
        names = {one.name for one in bases if isinstance(one, Outside)} - EMPTY_INTERFACES
        if language == "python":
            return not names <= _PYTHON_MARKERS
        if language == "csharp":
            return not all(map(_CSHARP_INTERFACE.match, names))
        if names and language in ("java", "php") and symbol.kind == "interface":
            return False
        if names and language in ("java", "php", "typescript", "tsx"):
            heading = self._headings.of_type(symbol)
            interfaces = WORD.findall(heading.partition("implements")[2])
            own = Counter(one.symbol.name for one in bases if isinstance(one, Instance))
            outside = Counter(o.name for o in bases if isinstance(o, Outside) and o.name in names)
            return not outside <= Counter(interfaces) - own
        return bool(names)

    def _may_hide_members(self, part: Symbol) -> bool:
        if part.unit.is_prelude:
            return False
        version, language = self._headings.file(part), part.unit.language.name
        if version.facts.error_line or (part.flags & Flag.DYNAMIC and language != "php"):
            return True
        if language == "cpp" and part.id:
            outline = self._headings.outline(part)
            return any(map(MACRO_LINE.match, version.lines[outline.line : outline.end_line]))
        if language == "php":  # `use Saves { store as save; }`
            return bool(_RENAMED_BY_USE.search(version.text))
        generator = None if part.kind in _CONTRACTS else _GENERATORS.get(language)
        return bool(generator and generator.search(self._headings.of_type(part)))
