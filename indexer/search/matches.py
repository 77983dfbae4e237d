"""Choosing the files to search, and counting, ranking and labelling what ripgrep finds."""

import heapq
import posixpath
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cache
from itertools import chain, groupby
from operator import attrgetter

from indexer.analysis.lookup import innermost, is_under
from indexer.errors import MapgenError
from indexer.languages.registry import COUNTS_AS
from indexer.model import ROLES, FileRow, Role
from indexer.scan.patterns import spelled_out
from indexer.search.ripgrep import Hit, Ripgrep
from indexer.store.graph import Graph
from indexer.store.lookups import all_files, defined_names

MAX_TEXT = 160
_NAMED_UNSEARCHED = 3
_FIRST_ROUND, _GROWTH = 16, 4
_WORD = re.compile(r"\w")
# A file's role, whether it is prose or data rather than code, and its path.
_Place = tuple[int, bool, str]
# Whether the match is a mere use, its file and its line; then the text.
_Ranked = tuple[bool, _Place, int, str]


@dataclass(frozen=True)
class Match:
    file: str
    line: int
    text: str  # without its indentation, and clipped around the match
    symbol: str  # the enclosing symbol's name within the file; empty at the top level
    role: Role
    is_definition: bool


@dataclass(frozen=True)
class Matches:
    """Definitions first, then source, tests, generated and vendored code."""

    total: int  # of matching lines
    matches: list[Match]
    by_file: dict[str, int]
    # With no match: how many files that were not searched hold one, and the reasons for a few.
    total_unsearched: int
    unsearched: dict[str, str]
    # With no match: how many there are with one option changed, such as "with -i".
    other_options: dict[str, int]


def search(
    graph: Graph,
    ripgrep: Ripgrep,
    *,
    places: Sequence[str],
    languages: Sequence[str],
    limit: int,
    why_left_out: Callable[[str], str | None],
) -> Matches:
    files = all_files(graph)
    chosen = {file.path: _place(file) for file in _chosen(files, places, languages)}
    counts = ripgrep.counts(chosen)
    order = sorted(counts, key=chosen.__getitem__)
    best = _best(graph, ripgrep, [chosen[path] for path in order], limit or sum(counts.values()))
    symbols = cache(graph.in_file)
    matches = []
    for is_use, (role, _, path), line, text in best:
        symbol = innermost(symbols(path), line)
        name = symbol.qualified if symbol else ""
        matches.append(Match(path, line, text, name, ROLES[role], not is_use))
    others = [] if counts else sorted(set(ripgrep.files_anywhere()) - set(chosen))
    known = {file.path: file.skipped or "outside the filter" for file in files}
    reasons = {
        path: known.get(path) or why_left_out(path) or "not indexed"
        for path in sorted(others, key=lambda path: path not in known)[:_NAMED_UNSEARCHED]
    }
    by_file = {path: counts[path] for path in order}
    options = {} if counts else ripgrep.looser_options(chosen)
    return Matches(sum(counts.values()), matches, by_file, len(others), reasons, options)


def _place(file: FileRow) -> _Place:
    return ROLES.index(file.role), not file.language, file.path


def _chosen(files: list[FileRow], places: Sequence[str], languages: Sequence[str]) -> list[FileRow]:
    readable = [file for file in files if not file.skipped]
    paths = [file.path for file in readable]
    inside = {path for place in places for path in _paths_in(paths, place)}
    wanted = {language.lower().removeprefix(".") for language in languages}
    if wanted and (unknown := wanted.difference(*map(_language_names, readable))):
        present = sorted({file.language for file in readable if file.language})
        raise MapgenError(
            f"no indexed file is in the language {min(unknown)!r}; "
            f"give {', '.join([*present, 'or a file extension'])}"
        )
    return [
        file
        for file in readable
        if (not places or file.path in inside)
        and (not wanted or not wanted.isdisjoint(_language_names(file)))
    ]


def _paths_in(paths: list[str], place: str) -> list[str]:
    """Brackets that a real path has, as in `app/[id]/page.tsx`, are no pattern."""
    if (found := [path for path in paths if is_under(path, place)]) or not place:
        return found
    for pattern in dict.fromkeys((place.replace("[", "[[]"), place)):
        choices = spelled_out(pattern)
        if found := [path for path in paths if any(_is_in(path, one) for one in choices)]:
            return found
    raise MapgenError(f"{place}: no indexed file is there; `mapgen status PATH` says why")


def _is_in(path: str, place: str) -> bool:
    """A place is a file, a folder, or a pattern whose `*` also matches `/`."""
    if is_under(path, place):
        return True
    head, stars, tail = place.rpartition("**/")
    if stars:  # it stands for some folders, or for none
        return _is_in(path, head + tail) or _is_in(path, f"{head}*/{tail}")
    patterns = (place, f"*/{place}") if "*" in place else (place,)
    return any(fnmatchcase(path, one) or fnmatchcase(path, f"{one}/*") for one in patterns)


def _language_names(file: FileRow) -> tuple[str | None, ...]:
    extension = posixpath.splitext(file.path)[1][1:].lower()
    return file.language, extension, COUNTS_AS.get(file.language or "")


def _best(graph: Graph, ripgrep: Ripgrep, files: list[_Place], limit: int) -> list[_Ranked]:
    """Read the files in their order, in growing rounds, while they can still change the list."""
    best: list[_Ranked] = []
    size = _FIRST_ROUND
    while files and (len(best) < limit or best[-1][0]):
        room = limit - len(best)
        # Once the list is full, only a definition can enter it, and prose has none.
        places = {place[2]: place for place in files[:size] if room or not place[1]}
        ranked = _ranked(graph, ripgrep.hits(places), places, room)
        best = heapq.nsmallest(limit, chain(best, ranked))
        files, size = files[size:], size * _GROWTH
    return best


def _ranked(
    graph: Graph, hits: Iterator[Hit], places: dict[str, _Place], room: int
) -> Iterator[_Ranked]:
    """Each file's definitions, and the first `room` of its other matches."""
    for path, group in groupby(hits, attrgetter("path")):
        place, names = places[path], defined_names(graph, path)
        for position, hit in enumerate(group):
            if position < room or hit.line in names:
                text, spans = hit.read()
                defined = names.get(hit.line, ())
                is_use = not any(_defines(text, spans, one, ROLES[place[0]]) for one in defined)
                if position < room or not is_use:
                    yield is_use, place, hit.line, _clipped(text, *spans[0])


def _defines(text: str, spans: list[tuple[int, int]], name: str, role: Role) -> bool:
    """Whether a match is on the name that the line defines. Tests repeat the name of what they
    test inside their own, so outside source the match must cover all of it."""
    start = _find_word(text, name)
    end = start + len(name)
    if role == "source":
        return start >= 0 and any(left < end and start < right for left, right in spans)
    return start >= 0 and any(left <= start and end <= right for left, right in spans)


def _find_word(text: str, word: str) -> int:
    start = text.find(word)
    while start >= 0 and _WORD.search(text[start - 1 : start] + text[start + len(word) :][:1]):
        start = text.find(word, start + 1)
    return start


def _clipped(text: str, start: int, end: int) -> str:
    if len(text.strip()) <= MAX_TEXT:
        return text.strip()
    indent = len(text) - len(text.lstrip())
    before = max(0, MAX_TEXT - (end - start)) // 2
    left = max(indent, min(start - before, len(text) - MAX_TEXT))
    right = left + MAX_TEXT
    return "…" * (left > indent) + text[left:right] + "…" * (right < len(text))
