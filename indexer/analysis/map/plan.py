"""All that a map could say, in the order in which it earns its place.

Any number of picks from the start makes a map, so a budget is met by cutting the list short.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from math import log2
from typing import Literal, NamedTuple

from indexer.analysis.areas import is_past_migration, links_folders
from indexer.analysis.map.parts import cut, is_utility, private_files
from indexer.analysis.map.ranking import FolderGraph, Ranked, member_points
from indexer.analysis.map.records import Map, MappedFile, MappedFolder, Named
from indexer.analysis.map.scope import Scope
from indexer.scan.paths import folder_of
from indexer.store import structure
from indexer.store.graph import Graph

# A folder is opened when its fair share of the budget would be more tokens than this.
_PART_TOKENS = 220
_MAX_USES = 3
_MAX_ALSO = 14
_MAX_MEMBERS = 6
# Past a name for this many tokens of the budget, one of several parts is just being listed.
_TOKENS_A_NAME, _FEW_PARTS = 50, 3
# How fast the claim of a part, a file and a type falls with each name that it has been given.
_PART_DECAY, _FILE_DECAY, _MEMBER_DECAY = 0.6, 0.85, 0.4
_UTILITY_CLAIM = 0.7
# A private file's symbol needs this share of the points of its part's best. With less, it is left
# to the map of a folder, where it comes last.
_CENTRAL_SHARE, _PRIVATE_CLAIM = 0.5, 0.02
# A part's claim grows with a root of its mass, so that no large one takes all.
_MASS_STEPS, _MASS_POWER = 2, 0.4
_CENTRALITY_STEPS, _CENTRALITY_WORTH = 4, 0.1
_OUTERMOST_WORTH = 100  # a newcomer sees these folders first, however small
_MEMBER_USE = (0.2, 0.55, 0.85, 1.1, 1.3)  # by its points
# A pick's worth, as a share of that of the pick that it adds to.
_MEMBER_WORTH, _USES_WORTH, _FILE_PURPOSE_WORTH, _NAME_WORTH = 0.7, 0.6, 0.15, 6.0


class _Pick(NamedTuple):
    worth: float
    kind: Literal["folder", "name", "uses", "symbol", "member", "file", "purpose"]
    part: str
    path: str = ""
    symbol: Ranked | None = None
    member: tuple[int, str] = (0, "")


class Plan:
    def __init__(self, graph: Graph, top: str, budget: int, read: Callable[[str], str]) -> None:
        self._scope = scope = Scope(graph, top, read)
        self._graph = FolderGraph(structure.folder_links(graph, top, links_folders))
        self._parts = cut(top, scope.masses(), _PART_TOKENS / budget)
        self._part_of = cache(self._parts.holding)
        self._uses = self._graph.dependencies(self._part_of)
        self._purpose = cache(scope.purpose)
        self._head = scope.head()
        # No pick costs less than a token.
        self._picks = sorted(self._all_picks(budget), key=lambda pick: -round(pick.worth, 9))[
            :budget
        ]

    def __len__(self) -> int:
        return len(self._head) + len(self._picks)

    def take(self, count: int) -> Map:
        """The map of the first `count` picks."""
        made = Map(self._scope.top, self._scope.code_files)
        for addition in self._head[:count]:
            made = replace(made, **addition)
        picks = self._picks[: max(count - len(self._head), 0)]
        return replace(made, folders=self._folders(picks)) if picks else made

    def _all_picks(self, most: int) -> Iterator[_Pick]:
        symbols: defaultdict[str | None, list[Ranked]] = defaultdict(list)
        for symbol in self._scope.symbols:
            if self._is_listed(symbol.path):
                symbols[self._part_of(folder_of(symbol.path))].append(symbol)
        bare: defaultdict[str | None, list[str]] = defaultdict(list)
        for path in filter(self._is_listed, self._scope.files_without_symbols):
            bare[self._part_of(folder_of(path))].append(path)
        if len(symbols) > _FEW_PARTS:
            most //= _TOKENS_A_NAME
        centrality = self._graph.centrality(self._part_of)
        for part, mass in sorted(self._parts.masses.items()):
            if not mass:
                continue
            # Both to whole steps, so that one more link seldom moves them.
            size = 2 ** (round(log2(mass) * _MASS_STEPS) / _MASS_STEPS)
            doublings = int(centrality.get(part, 0) * _CENTRALITY_STEPS).bit_length()
            weight = size**_MASS_POWER * (1 + doublings * _CENTRALITY_WORTH)
            is_outermost = self._parts.parents.get(part) == self._scope.top
            yield _Pick(
                weight * _NAME_WORTH * (_OUTERMOST_WORTH if is_outermost else 1), "name", part
            )
            yield _Pick(weight, "folder", part)
            yield _Pick(weight * _USES_WORTH, "uses", part)
            yield from self._symbol_picks(part, weight, symbols[part][:most])
            for place, path in enumerate(bare[part][:most], len(symbols[part]) + 1):
                yield _Pick(weight / place**2, "file", part, path)

    def _is_listed(self, path: str) -> bool:
        """Migrations that have run are all alike, so only their own folder's map names them."""
        return not is_past_migration(path[len(self._scope.top) :])

    def _symbol_picks(self, part: str, weight: float, symbols: list[Ranked]) -> Iterator[_Pick]:
        seen: Counter[str] = Counter()
        claims = []
        private = private_files({symbol.path for symbol in symbols})
        for symbol in symbols:
            claim = symbol.points * _FILE_DECAY ** seen[symbol.path]
            if symbol.path in private and symbol.points < _CENTRAL_SHARE * symbols[0].points:
                if not self._scope.top:
                    continue
                claim *= _PRIVATE_CLAIM
            claims.append(
                (claim * (_UTILITY_CLAIM if is_utility(symbol.path[len(part) :]) else 1), symbol)
            )
            seen[symbol.path] += 1
        claims.sort(key=lambda claim: -claim[0])
        for place, (claim, symbol) in enumerate(claims, 1):
            worth = weight * claim / claims[0][0] / place**_PART_DECAY
            yield _Pick(worth, "symbol", part, symbol.path, symbol)
            if seen.pop(symbol.path, 0) and not is_utility(symbol.path[len(self._scope.top) :]):
                yield _Pick(worth * _FILE_PURPOSE_WORTH, "purpose", part, symbol.path, symbol)
            for rank, member in enumerate(symbol.members[:_MAX_MEMBERS], 1):
                share = _MEMBER_WORTH * _MEMBER_USE[member_points(member)] / rank**_MEMBER_DECAY
                yield _Pick(
                    worth * share, "member", part, symbol.path, symbol, (member.line, member.name)
                )

    def _folders(self, picks: list[_Pick]) -> list[MappedFolder]:
        folders = {self._scope.top: MappedFolder(self._scope.top)}
        files: dict[str, MappedFile] = {}
        members: defaultdict[tuple[str, str], list[tuple[int, str]]] = defaultdict(list)
        for pick in picks:
            if pick.kind == "name" or (pick.symbol and self._scope.is_demo(pick.symbol)):
                continue
            folder = folders.setdefault(pick.part, MappedFolder(pick.part))
            if pick.kind == "folder" and pick.part != self._scope.top:
                folder.purpose = self._purpose(pick.part)
            elif pick.kind == "uses":
                folder.uses = sorted(self._uses.get(pick.part, [])[:_MAX_USES])
            if pick.path and pick.path not in files:
                files[pick.path] = MappedFile(pick.path)
                folder.files.append(files[pick.path])
            if pick.kind == "purpose":
                files[pick.path].purpose = self._scope.file_purpose(pick.path)
            elif pick.symbol and pick.kind == "symbol":
                files[pick.path].symbols.append(Named(pick.symbol.name, pick.symbol.line))
            elif pick.symbol:
                members[pick.path, pick.symbol.name].append(pick.member)
        for file in files.values():
            file.symbols.sort(key=lambda symbol: symbol.line)
            for symbol in file.symbols:
                symbol.members = [name for _, name in sorted(members[file.path, symbol.name])]
        self._name_the_rest(folders, [pick.part for pick in picks if pick.kind == "name"])
        for folder in folders.values():
            folder.files.sort(key=lambda file: file.path)
        return [one for _, one in sorted(folders.items()) if one != MappedFolder(self._scope.top)]

    def _name_the_rest(self, folders: dict[str, MappedFolder], named: list[str]) -> None:
        """A part with no line of its own is named, or at least counted, on the nearest above it."""
        wanted = set(named)
        rest = sorted(
            part for part, mass in self._parts.masses.items() if mass and part not in wanted
        )
        for part in (*named, *rest):
            if part in folders:
                continue
            above = part
            while above not in folders:
                above = self._parts.parents[above]
            if part in wanted and len(folders[above].also) < _MAX_ALSO:
                folders[above].also = sorted([*folders[above].also, part])
            else:
                folders[above].also_omitted += 1
