"""Which of a file's wildcard imports may bring a name. A barrel file has hundreds."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from indexer.facts import Wildcard
from indexer.kinds import Flag
from indexer.link import keys
from indexer.link.units import Unit
from indexer.link.values import NOTHING, Module, Value

if TYPE_CHECKING:
    from indexer.link.resolver import Resolver

# Up to so many, asking each source is faster than asking the tree's index of names.
FEW = 16


class _Sorted(NamedTuple):
    by_path: dict[str, list[int]]  # those of files that offer only the names in their own text
    others: list[int]


class Wildcards:
    def __init__(self, resolver: "Resolver") -> None:
        self._resolver = resolver
        self._memo = resolver.memo

    def for_name(self, unit: Unit, name: str) -> Iterable[int]:
        """Their positions, in the order in which they count."""
        count, language = len(unit.interface.wildcards), unit.language
        if count <= FEW or not keys.lists_offers(language):
            return range(count)[::-1] if language.sequential else range(count)
        known = self._memo.get(("wildcards", unit), None, self._sorted, unit)
        if known is None:
            return range(count)
        paths = self._resolver.project.declaring(language, keys.OFFERED, name)
        return sorted([*known.others, *(n for path in paths for n in known.by_path.get(path, ()))])

    def source(self, unit: Unit, number: int) -> Value:
        return self._memo.get((unit, number), NOTHING, self._source, unit, number)

    def _source(self, unit: Unit, number: int) -> Value:
        position = unit.interface.wildcards[number].source
        return self._resolver.value(self._resolver.frame(unit), position)

    def _sorted(self, unit: Unit) -> _Sorted | None:
        self._memo.keys.add(unit.file.key)
        found = _Sorted({}, [])
        for number, wildcard in enumerate(unit.interface.wildcards):
            source = self.source(unit, number)
            if type(source) is Module and self._passes_nothing_on(source, skipped(unit, wildcard)):
                found.by_path.setdefault(source.symbol.unit.path, []).append(number)
            else:
                found.others.append(number)
        return found

    def _passes_nothing_on(self, source: Module, left_out: int) -> bool:
        home = source.symbol.unit
        self._memo.keys.add(home.file.key)
        is_whole_file = source.symbol is home.file and home.interface.wildcard_names is None
        is_listed = is_whole_file and keys.lists_offers(home.language)
        is_listed = is_listed and not self._resolver.exports.declaration_file(source.symbol)
        return is_listed and all(one.flags & left_out for one in home.interface.wildcards)


def skipped(importer: Unit, wildcard: Wildcard) -> int:
    """The flags of those wildcards of its source that it does not take."""
    is_outsider = importer.language.closed_modules and not wildcard.flags & Flag.INSIDER
    return Flag.PRIVATE | Flag.OWNER_ONLY if is_outsider else Flag.PRIVATE
