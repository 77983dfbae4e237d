"""Which definitions in a type's lineage answer to a name, and which ones they hide."""

from collections.abc import Iterable, Iterator
from zlib import crc32

from indexer.facts import Space
from indexer.kinds import FUNCTION_KINDS, Flag
from indexer.languages.base import Language
from indexer.link.hierarchy import Hierarchy, Lineage
from indexer.link.memo import Memo
from indexer.link.units import Symbol
from indexer.link.values import Instance

DATA_KINDS = ("field", "variable")
_CALLED_KINDS = ("method", "constructor")
# A type in the lineage that has the name, the part that holds it, and the members.
_Holding = tuple[Instance, Symbol, tuple[Symbol, ...]]
_Found = tuple[_Holding, ...]


class Holders:
    def __init__(self, hierarchy: Hierarchy, memo: Memo) -> None:
        self._hierarchy = hierarchy
        self._memo = memo

    def find(
        self,
        symbol: Symbol,
        name: str,
        space: int,
        is_super: bool,
        without: tuple[Symbol, ...] = (),
    ) -> _Found:
        """Not memoised: a few dictionary look-ups cost less than remembering them."""
        found = []
        looked_up, encoded, last, unit = self._memo.keys, name.encode(), None, None
        language, lineage = symbol.unit.language, self._hierarchy.lineage(symbol, without)
        searched: Iterable[tuple[Instance, Symbol]] = lineage.parts
        if lineage.homes:
            searched = self._with_parts(lineage, name, language)
        elif language.extends_outside:
            searched = self._with_extensions(lineage, name)
        for holder, part in searched:
            if last and holder is not last:
                break
            if unit is not part.unit:
                unit = part.unit
                looked_up.add(crc32(encoded, unit.key))
            if name not in part.inside or (is_super and holder.symbol is symbol):
                continue
            if symbols := unit.children(part, name, space):
                found.append((holder, part, tuple(symbols)))
                # Overloads add up over the lineage, and an untyped field may be typed further up.
                for one in symbols:
                    if not (_looks_further(one, language.overloads) or _is_required(one)):
                        last = holder
        if found and language.labelled:
            return _of_one_sort(found, is_called=space == Space.CALL)
        if len(found) < 2:
            return tuple(found)
        found = [entry for entry in found if not _is_required(entry[2][0])] or found[:1]
        if found[-1][2][0].kind == "property" and all(map(_is_only_assigned, found[0][2])):
            return (found[-1],)  # assigning to an inherited property makes no field
        typed = [entry for entry in found if any(one.flags & Flag.TYPED for one in entry[2])]
        is_data = found and all(one.kind in DATA_KINDS for one in found[0][2])
        return tuple(typed if is_data and typed and typed[0][2][0].kind in DATA_KINDS else found)

    def _with_parts(
        self, lineage: Lineage, name: str, language: Language
    ) -> Iterator[tuple[Instance, Symbol]]:
        """A class may have a hundred mixins, so their files rule most of them out first."""
        having = self._hierarchy.homes_of_member(language, name)
        for (holder, part), homes in zip(lineage.parts, lineage.homes, strict=True):
            if homes and not having.isdisjoint(homes):
                yield from ((holder, one) for one in self._hierarchy.parts_with(part, name))
            if homes is None or part.unit.is_prelude:
                yield holder, part

    def _with_extensions(self, lineage: Lineage, name: str) -> Iterator[tuple[Instance, Symbol]]:
        for holder, part in lineage.parts:
            yield holder, part
            yield from ((holder, one) for one in self._hierarchy.extensions_with(part, name))


def _of_one_sort(found: list[_Holding], *, is_called: bool) -> _Found:
    """Its labels tell a method from a property of the same name."""
    kept = (
        (holder, part, tuple(one for one in members if (one.kind in _CALLED_KINDS) == is_called))
        for holder, part, members in found
    )
    return tuple(one for one in kept if one[2]) or tuple(found)


def _looks_further(symbol: Symbol, has_overloads: bool) -> bool:
    if symbol.kind in FUNCTION_KINDS:
        return has_overloads and symbol.kind != "property"
    is_open = symbol.unit.language.labelled or not symbol.flags & Flag.TYPED
    return symbol.kind in DATA_KINDS and is_open


def _is_only_assigned(member: Symbol) -> bool:
    return member.kind == "field" and member.flags & (Flag.HIDDEN | Flag.TYPED) == Flag.HIDDEN


def _is_required(symbol: Symbol) -> bool:
    """A mixin's abstract method, which yields to that of a parent or another mixin."""
    owner = symbol.parent if symbol.flags & Flag.DECLARATION else None
    return owner is not None and owner.kind == "trait" and bool(owner.flags & Flag.DYNAMIC)
