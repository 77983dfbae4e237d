"""What lies around a card's files and functions: callers, look-alikes, and code to leave be."""

import posixpath
from bisect import bisect_left
from dataclasses import dataclass, replace

from indexer.analysis import confusables
from indexer.analysis.callers import calls_reaching
from indexer.analysis.confusables import Group
from indexer.analysis.inheritance import Inheritance
from indexer.analysis.relevance.ranking import Ranking
from indexer.model import Confidence
from indexer.scan.paths import parent_folders
from indexer.store.graph import Graph, StoredSymbol, symbol_id

MAX_CALLERS = 2
MAX_OVERRIDES = 2
MAX_GUARDED = 4
# Generated or vendored code counts as near when it is among this many best matches.
TEMPTING_MATCHES = 10


@dataclass(frozen=True)
class CardFile:
    path: str
    why: str


@dataclass(frozen=True)
class CallSite:
    id: str
    file: str
    line: int
    confidence: Confidence = "exact"


@dataclass(frozen=True)
class Reach:
    """The main callers of a function outside tests, and the ids of its overrides."""

    id: str
    callers: list[CallSite]
    total_callers: int
    overrides: list[str]
    total_overrides: int


def reach(graph: Graph, functions: list[StoredSymbol]) -> list[Reach]:
    found = (_reach(graph, function) for function in functions)
    return [one for one in found if one.callers or one.overrides]


def _reach(graph: Graph, function: StoredSymbol) -> Reach:
    calls = [call for call, _ in calls_reaching(graph, function) if call.role != "test"]
    use = graph.count_calls_to({call.caller for call in calls})
    sites: dict[int, CallSite] = {}
    for call in sorted(calls, key=lambda o: (o.rank, -use.get(o.caller, 0), o.file, o.line)):
        if call.caller != function.row:
            caller = symbol_id(call.file, call.caller_name)
            sites.setdefault(call.caller, CallSite(caller, call.file, call.line, call.confidence))
    callers = list(sites.values())
    overrides = sorted(o.id for o in Inheritance(graph).overrides(function) if o.role != "test")
    return Reach(
        function.id, callers[:MAX_CALLERS], len(callers), overrides[:MAX_OVERRIDES], len(overrides)
    )


def look_alikes(graph: Graph, paths: list[str], functions: list[StoredSymbol]) -> list[Group]:
    """For each file, the riskiest group that it is in, with the file first."""
    groups = confusables.twins(graph, paths, (one.id for one in functions))
    chosen: dict[int, Group] = {}
    for path in paths:
        for position, group in enumerate(groups):
            members = sorted(group.files, key=lambda member: member.path != path)
            if members[0].path == path:
                chosen.setdefault(position, replace(group, files=members))
                break
    return list(chosen.values())


def not_to_touch(ranking: Ranking, paths: list[str]) -> list[CardFile]:
    """What the user avoids, then generated and vendored code that fits the task or lies close."""
    documents, steering = ranking.evidence.corpus.code, ranking.steering
    everything = ranking.evidence.corpus.documents.values()
    sources = sorted(one.path for one in everything if one.role in ("source", "test"))

    def has_source(folder: str) -> bool:
        position = bisect_left(sources, folder)
        return "".join(sources[position : position + 1]).startswith(folder)

    def place(path: str) -> str:
        """The outermost folder around the file with no source or test in it, or else the file."""
        return next((one for one in parent_folders(path) if not has_source(one)), path)

    evidence = ranking.evidence
    found: dict[str, str] = {}
    for file in evidence.matching[:TEMPTING_MATCHES]:
        if (one := documents[file]).role != "source":
            is_asked_for = evidence.file_signals["asked_for"].get(file, 0) >= 1
            why = f"{one.role}; it defines what the task names" if is_asked_for else one.role
            found.setdefault(place(one.path), why)
    beside = {posixpath.dirname(path) for path in paths}
    below = tuple(beside)
    guarded = (o for o in documents.values() if o.role != "source" and o.path.startswith(below))
    for one in sorted(guarded):
        if posixpath.dirname((around := place(one.path)).rstrip("/")) in beside:
            found.setdefault(around, one.role)
    near = [CardFile(path, role) for path, role in found.items() if not steering.avoids(path)]
    return [CardFile(path, "as requested") for path in steering.avoid] + near[:MAX_GUARDED]
