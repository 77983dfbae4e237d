"""The changed files, each with its two versions. A moved file is one edit, not two."""

import os
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from posixpath import dirname
from typing import ClassVar

from indexer.analysis.change.version import Version
from indexer.extract.file import Extracted
from indexer.refresh import workers
from indexer.scan.content import past_text
from indexer.scan.paths import disk_path
from indexer.settings import Settings
from indexer.store.changes import IndexedFile

# The share of lines that a new file has from a deleted one, for it to count as moved.
MIN_KEPT_LINES = 0.5


@dataclass(frozen=True)
class Edit:
    path: str  # the new one, unless the file is deleted
    old: Version | None
    new: Version | None

    @property
    def leaves_go_package(self) -> bool:
        """Go names a package by its folder."""
        old = self.old
        if not (old and old.language and old.language.name == "go"):
            return False
        return dirname(old.path) != dirname(self.path)

    @cached_property
    def new_lines(self) -> list[int]:
        """The lines that the old version does not have, or has less often."""
        before = Counter(line.strip() for line in self.old.lines) if self.old else Counter[str]()
        after = [line.strip() for line in self.new.lines] if self.new else []
        added = Counter(after) - before
        return [number for number, line in enumerate(after, 1) if line and line in added]

    @cached_property
    def new_text(self) -> str:
        return "\n".join(self.new.lines[line - 1] for line in self.new_lines) if self.new else ""


def read_edits(
    root: str,
    old_contents: Mapping[str, bytes | None],
    settings: Settings,
    indexed: Mapping[str, IndexedFile],
    read: Callable[[str], str],
) -> list[Edit]:
    """The change, in the order of its paths. Files that the settings exclude are not part of it."""
    edits, deleted, added = [], [], []
    for path, data in old_contents.items():
        old = None if data is None else Version(path, past_text(data, path, settings))
        if path not in indexed:
            deleted += [old] if old and not os.path.isfile(disk_path(root, path)) else []
        elif old:
            edits.append(Edit(path, old, Version(path, read(path))))
        else:
            added.append(Version(path, read(path)))
    edits += _pair_moves(deleted, added)
    for edit in edits:
        if edit.new and not indexed[edit.path].language:  # the index skipped it
            for version in filter(None, (edit.old, edit.new)):
                version.language = None
    _parse([edit.old for edit in edits if edit.old and edit.old.language])
    return sorted(edits, key=lambda edit: edit.path)


@dataclass
class _ParseJob:
    """Holds the texts itself: as items they would fill a worker's pipe while it sends results."""

    result_type: ClassVar = Extracted | None

    files: list[tuple[str, str]]

    def __call__(self, position: int) -> Extracted | None:
        try:
            return Version(*self.files[position]).facts
        except Exception:  # as in the index, odd syntax costs only its own file
            return None

    def failed(self, position: int) -> None:
        return None


def _parse(versions: list[Version]) -> None:
    """In workers, since no refresh has shown that the parser survives these texts."""
    job = _ParseJob([(version.path, version.text) for version in versions])
    results = list(workers.run(job, range(len(versions)), workers.usable_cores()))
    for version, facts in zip(versions, results, strict=True):
        if facts:
            version.facts = facts
        else:
            version.language = None


def _pair_moves(deleted: list[Version], added: list[Version]) -> list[Edit]:
    holders: dict[str, list[Version]] = {}
    sizes = {}
    for old in deleted:
        sizes[old] = len(lines := _distinct_lines(old))
        for line in lines:
            holders.setdefault(line, []).append(old)
    pairs = []
    for new in added if deleted else ():
        lines = _distinct_lines(new)
        shared = Counter(old for line in lines for old in holders.get(line, ()))
        pairs += [
            (share, old, new)
            for old, number in shared.items()
            if (share := number / max(len(lines), sizes[old])) >= MIN_KEPT_LINES
        ]
    edits, used = [], set[Version]()
    for _, old, new in sorted(pairs, key=lambda pair: (-pair[0], pair[1].path, pair[2].path)):
        if used.isdisjoint((old, new)):
            used |= {old, new}
            edits.append(Edit(new.path, old, new))
    edits += [Edit(old.path, old, None) for old in deleted if old not in used]
    return edits + [Edit(new.path, None, new) for new in added if new not in used]


def _distinct_lines(version: Version) -> set[str]:
    return {line.strip() for line in version.lines} - {""}
