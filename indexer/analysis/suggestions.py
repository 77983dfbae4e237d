"""What a name that is not in the tree may have meant."""

import re
from difflib import SequenceMatcher, get_close_matches

from indexer.analysis.inheritance import Inheritance
from indexer.analysis.limits import NEAREST
from indexer.analysis.spelling import module_segments, name_segments, plain_name
from indexer.kinds import Flag
from indexer.store.graph import Graph, StoredSymbol

# How alike two spellings must be, from 0 to 1.
_RELATED, _ALIKE, _TYPO = 0.6, 0.7, 0.85
# What these add to the likeness of a name. Source offers what is not local to a function.
_SAME_CASE, _LIKE_OWNER, _NOT_OFFERED = 0.05, 0.2, -0.15
_MAX_NAMESAKES = 200


def nearest_names(graph: Graph, text: str, owners: list[StoredSymbol]) -> list[str]:
    """The ids of a few real symbols. `owners` is what the text means without its last name."""
    *outer, name = name_segments(text)
    names = graph.names(len(name) * 2 // 3, len(name) * 3 // 2 + 2)
    alike = get_close_matches(name.lower(), set(map(str.lower, names)), 2 * NEAREST, _ALIKE)
    close = [one for one in names if one.lower() in alike]
    symbols = [symbol for one in close for symbol in graph.named(one)[:_MAX_NAMESAKES]]
    calls = graph.count_calls_to(one.row for one in symbols)
    symbols.sort(key=lambda one: (-_fit(one, outer, name), -calls.get(one.row, 0), one.id))
    # Where the name exists, a wrong owner is likelier than anything but a typo.
    members = _nearest_members(graph, owners, name, _TYPO if name in close else _RELATED)
    return list(dict.fromkeys([*members, *(one.id for one in symbols)]))[:NEAREST]


def _fit(symbol: StoredSymbol, outer: list[str], name: str) -> float:
    """Mostly by the name. An owner or a folder adds to it only if it is much like the one given."""
    around = [*module_segments(symbol.file), *plain_name(symbol).split(".")[:-1]]
    owner = max((_likeness(one, last) for last in outer[-1:] for one in around), default=0)
    fit = _likeness(symbol.name, name) + (_SAME_CASE if symbol.name == name else 0)
    if owner >= _ALIKE:
        fit += _LIKE_OWNER * owner
    if symbol.role != "source" or symbol.flags & Flag.LOCAL:
        fit += _NOT_OFFERED
    return round(fit, 2)


def _likeness(one: str, other: str) -> float:
    return SequenceMatcher(None, one.lower(), other.lower()).ratio()


def _nearest_members(
    graph: Graph, owners: list[StoredSymbol], name: str, likeness: float
) -> list[str]:
    """Where the class or module is real, its own members are the best guesses."""
    inheritance = Inheritance(graph)
    rows = [row for one in owners[:NEAREST] for row in inheritance.lineage(one.row)]
    members = {one.name: one.id for row in reversed(rows) for one in inheritance.members(row)}
    return [members[one] for one in get_close_matches(name, members, NEAREST - 2, likeness)]


def nearest_paths(graph: Graph, text: str) -> list[str]:
    """For text that ends like one of the tree's files: the paths most like it."""
    path = re.sub(r":[\d:-]*$", "", text)
    name = path.rpartition("/")[2]
    if "." not in name or "::" in path:
        return []
    paths = [one for one in graph.paths() if one.endswith(name[name.rindex(".") :])]
    close = get_close_matches(name, {one.rpartition("/")[2] for one in paths}, NEAREST, _ALIKE)
    found = [one for one in paths if one.rpartition("/")[2] in close]
    return sorted(found, key=lambda one: -SequenceMatcher(None, path, one).ratio())[:NEAREST]
