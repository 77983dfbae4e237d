"""Groups of files that an agent could edit by mistake, the riskiest first."""

from collections.abc import Iterable

from indexer.analysis.areas import is_aside, is_story
from indexer.analysis.confusables.contents import near_copies, shared_symbols
from indexer.analysis.confusables.describe import describe
from indexer.analysis.confusables.evidence import Evidence
from indexer.analysis.confusables.names import by_name, core_word
from indexer.analysis.confusables.records import Confusables, Group, Kind, Member, Suspect
from indexer.store import likeness
from indexer.store.graph import Graph
from indexer.store.likeness import File

__all__ = ["Confusables", "Group", "Member", "confusables", "look_alikes", "twins"]

# A group's risk is the sum of these points.
_KIND_RISK: dict[Kind, int] = {
    "version": 18,
    "spelling": 16,
    "built": 15,
    "copy": 12,
    "same-name": 6,
    "similar-name": 7,
    "symbol": 3,
}
_MAX_SHARED_RISK = 3
_UNPARSED_RISK, _ASIDE_RISK = -3, -10
# Beyond this many files, one pass over the whole tree is faster than a search for each.
_MAX_SEARCHED = 40
_MANY_NAMES = 3


def twins(graph: Graph, paths: Iterable[str], symbols: Iterable[str] = ()) -> list[Group]:
    """The groups worth a warning to whoever works on these files and, by id, these symbols.

    Files that share just a name or two are alike only to whoever works on those names.
    """
    names = {one.partition("::")[2].partition(".")[0] for one in symbols}
    return [
        group
        for group in look_alikes(graph, paths)
        if group.kind != "symbol" or len(group.shared) >= _MANY_NAMES or names & set(group.shared)
    ]


def look_alikes(graph: Graph, paths: Iterable[str]) -> list[Group]:
    """The groups that hold any of these files."""
    evidence = Evidence(graph)
    files = [file for file in evidence.files(paths) if file.role != "test"]
    wanted = {file.path for file in files}
    suspects = _suspects(evidence, files if len(files) <= _MAX_SEARCHED else None) if files else []
    chosen = [one for one in suspects if not wanted.isdisjoint(one.paths)]
    return [describe(one, evidence) for one in _ranked(chosen, evidence)]


def confusables(graph: Graph, within: str = "", limit: int | None = None) -> Confusables:
    """The groups with a member that is the file, or lies in the folder, `within`."""
    if graph.file_row(within) is not None:
        groups = look_alikes(graph, [within])
        return Confusables(len(groups), groups[:limit])
    evidence = Evidence(graph)
    suspects = _suspects(evidence, None)
    chosen = [one for one in suspects if any(path.startswith(within) for path in one.paths)]
    # Examples repeat one another on purpose, so they count only for whoever asks about them.
    if not is_aside(within):
        chosen = [one for one in chosen if not all(map(is_aside, one.paths))]
    ranked = _ranked(chosen, evidence)
    return Confusables(len(ranked), [describe(one, evidence) for one in ranked[:limit]])


def _suspects(evidence: Evidence, files: list[File] | None) -> list[Suspect]:
    """All groups, or at least those that hold these files."""
    words = {""} if files is None else {core_word(file.path) for file in files}
    named = [one for one in likeness.files(evidence.graph, words) if not is_story(one.path)]
    return [
        *by_name(named, evidence),
        *near_copies(evidence, files),
        *shared_symbols(evidence, files),
    ]


def _ranked(suspects: list[Suspect], evidence: Evidence) -> list[Suspect]:
    """By risk, without the groups that a larger or riskier one holds whole."""
    kept: list[Suspect] = []
    groups_of: dict[str, list[int]] = {}
    for one in sorted(set(suspects), key=lambda one: (-len(one.paths), -_KIND_RISK[one.kind], one)):
        around = (at for at in groups_of.get(one.paths[0], ()) if _covers(kept[at], one))
        if (at := next(around, None)) is None:
            for path in one.paths:
                groups_of.setdefault(path, []).append(len(kept))
            kept.append(one)
        elif kept[at].paths == one.paths or kept[at].kind == "symbol":
            shared = tuple(dict.fromkeys(kept[at].shared + one.shared))
            kept[at] = kept[at]._replace(shared=shared)

    def order(one: Suspect) -> tuple[int, int, tuple[str, ...]]:
        # The more methods there are twice, the likelier a search lands in the wrong file.
        is_parallel = one.shared and one.kind != "symbol"
        methods = evidence.shared_methods(evidence.files(one.paths)) if is_parallel else 0
        return -_risk(one, evidence) - methods.bit_length(), -methods, one.paths

    return sorted(kept, key=order)


def _covers(larger: Suspect, one: Suspect) -> bool:
    is_as_risky = _KIND_RISK[larger.kind] >= _KIND_RISK[one.kind]
    return is_as_risky and set(one.paths) <= set(larger.paths)


def _risk(suspect: Suspect, evidence: Evidence) -> int:
    """Counts enter by their binary digits, so that one more import seldom reorders the list."""
    written = [file for file in evidence.files(suspect.paths) if file.role == "source"]
    risk = _KIND_RISK[suspect.kind] + _both_used(map(evidence.users, written)) // 2
    if suspect.shared:
        uses = (
            (evidence.name_users(file).get(name, 0) for file in written) for name in suspect.shared
        )
        risk += max(map(_both_used, uses)) // 2 + min(len(suspect.shared), _MAX_SHARED_RISK)
    if not any(file.family for file in written):
        risk += _UNPARSED_RISK
    return risk + (_ASIDE_RISK if all(is_aside(file.path) for file in written) else 0)


def _both_used(counts: Iterable[int]) -> int:
    return sum(count.bit_length() for count in sorted(counts)[-2:])
