"""Look-alikes by what they hold: near copies, and names that are defined more than once."""

import posixpath
from collections.abc import Iterator

from indexer.analysis.areas import is_aside
from indexer.analysis.confusables.evidence import Evidence
from indexer.analysis.confusables.records import MAX_GROUP, Suspect, word_set
from indexer.extract.sketch import checksums, likeness
from indexer.languages.registry import C_HEADERS
from indexer.store import likeness as stored
from indexer.store.likeness import File

# Near copies have at least this part of their lines in common.
MIN_LIKENESS = 0.6
# Files are compared if they share one of this many smallest checksums. At the least likeness,
# about one pair in 250 does not.
_PROBES = 6
# A line that is among the smallest of more files than this is boilerplate.
_MAX_BUCKET = 3 * MAX_GROUP
_MAX_DEFINITIONS = 4
_MIN_NAME_LENGTH = 4
# Each program, plug-in or package has its own.
_CONVENTIONAL = word_set(
    "main init setup teardown default run register handler config configure options command "
    "migration error result builder context client parse load create index props state"
)


def near_copies(evidence: Evidence, files: list[File] | None) -> Iterator[Suspect]:
    """Each of these files, or of all, with the files that are nearly the same."""
    graph = evidence.graph
    if files is None:
        sketches = stored.sketches(graph)
    else:
        probes = {one for file in files for one in _probes(stored.sketch_of(graph, file))}
        sketches = stored.sketches(graph, probes)
    buckets: dict[bytes, list[str]] = {}
    for path, sketch in sketches.items():
        for probe in _probes(sketch):
            buckets.setdefault(probe, []).append(path)
    waiting = (
        list(sketches) if files is None else [one.path for one in files if one.path in sketches]
    )
    seen: set[str] = set()
    for start in waiting:
        paths = [] if start in seen else [start]
        seen.add(start)
        for path in paths:  # grows: the copy of a copy belongs to the same group
            near = (buckets[probe] for probe in _probes(sketches[path]))
            others = {one for bucket in near if len(bucket) <= _MAX_BUCKET for one in bucket} - seen
            copies = [
                one for one in others if likeness(sketches[path], sketches[one]) >= MIN_LIKENESS
            ]
            seen.update(copies)
            paths += copies
        if 1 < len(paths) <= MAX_GROUP:
            group = evidence.files(sorted(paths))
            if any(file.role == "source" for file in group) and not _is_convention(group, evidence):
                yield Suspect("copy", tuple(file.path for file in group))


def _is_convention(group: list[File], evidence: Evidence) -> bool:
    """Numbered files, like migrations, and those of a name that many folders have."""
    names = {posixpath.basename(file.path) for file in group}
    if any(file.role != "source" for file in group):
        return False
    if len(names) == 1:
        return evidence.name_counts[min(names)] > MAX_GROUP
    return all(name[0].isdigit() for name in names)


def _probes(sketch: bytes) -> list[bytes]:
    return checksums(sketch)[:_PROBES]


def shared_symbols(evidence: Evidence, files: list[File] | None) -> Iterator[Suspect]:
    """The sets of files that define the same names: those of these files, or any."""
    names = None if files is None else {name for file in files for name in evidence.offered(file)}
    shared: dict[tuple[str, ...], list[str]] = {}
    for name, paths in stored.namesakes(evidence.graph, _MAX_DEFINITIONS, names):
        if len(name) < _MIN_NAME_LENGTH or name.lower() in _CONVENTIONAL:
            continue
        in_product = _without_stubs(tuple(path for path in paths if not is_aside(path)), evidence)
        if len(in_product) > 1 and not _is_hook(name, in_product, evidence):
            shared.setdefault(in_product, []).append(name)
    for group, common in shared.items():
        yield Suspect("symbol", group, tuple(sorted(common)))


def _without_stubs(paths: tuple[str, ...], evidence: Evidence) -> tuple[str, ...]:
    """A body's own header defines the function only for the builds that leave that body out."""
    headers = evidence.files(path for path in paths if path.lower().endswith(C_HEADERS))
    stubs = {one.path for one in headers if not evidence.importers(one).keys().isdisjoint(paths)}
    return tuple(path for path in paths if path not in stubs)


def _is_hook(name: str, paths: tuple[str, ...], evidence: Evidence) -> bool:
    """With a prefix that many files use, and named only by tests: a framework calls it."""
    prefix, underscore, _ = name.partition("_")
    return (
        bool(underscore)
        and stored.count_definers(evidence.graph, f"{prefix}_", MAX_GROUP + 1) > MAX_GROUP
        and not any(
            evidence.name_users(file, tests=False).get(name) for file in evidence.files(paths)
        )
    )
