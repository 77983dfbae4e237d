"""Comparing the tree with a snapshot: the files to index, and which of them to read again."""

import hashlib
import json
import os
import time
from typing import NamedTuple

from indexer.scan.paths import index_path
from indexer.scan.roles import PatternRule, RoleRules
from indexer.scan.snapshot import (
    MISSING,
    RACY,
    Snapshot,
    Stamps,
    folder_entries,
    join_names,
    pack_stamps,
    parse_snapshot,
    root_entries,
    split_names,
    take_stamps,
    unpack_stamps,
)
from indexer.settings import Settings

_ENTRIES_DIGEST_BYTES = 8
_UNKNOWN_ENTRIES = ""


class Survey(NamedTuple):
    """The tree now. Store `snapshot` together with what is read from the `suspects`."""

    paths: list[str]
    suspects: set[str]
    snapshot: bytes
    roles: RoleRules
    used_git: bool


class _Notes(NamedTuple):
    """What lets a later survey do without listing the tree."""

    settings: str
    used_git: bool
    roles: RoleRules
    # A digest of each folder's entries: saving by rename changes a folder's times, but not these.
    entries: list[str]


class _State(NamedTuple):
    snapshot: Snapshot
    notes: _Notes
    # The files' stamps as found, racy or not.
    stamps: list[int]


def survey(root: str, settings: Settings, previous: bytes | None) -> Survey:
    """Look at the tree. Load `settings` just before, as the snapshot vouches for their file."""
    started_ns = time.time_ns()
    before = _load(root, previous, settings) if previous else None
    now = (before and _restamp(root, before, started_ns)) or _relist(root, settings, started_ns)
    paths = _index_paths(now.snapshot)
    known = {}
    if before and before.notes.roles == now.notes.roles:
        known = dict(zip(_index_paths(before.snapshot), before.stamps, strict=True))
    suspects = {
        path for path, stamp in zip(paths, now.stamps, strict=True) if known.get(path) != stamp
    }
    snapshot = now.snapshot._replace(notes=json.dumps(now.notes).encode())
    return Survey(paths, suspects, snapshot.to_bytes(), now.notes.roles, now.notes.used_git)


def _load(root: str, previous: bytes, settings: Settings) -> _State | None:
    """The previous state, if it is whole and was made here with these settings."""
    snapshot = parse_snapshot(root, previous)
    if snapshot is None:
        return None
    try:
        used_settings, used_git, (rules, packages), entries = json.loads(snapshot.notes)
        roles = RoleRules(tuple(PatternRule(*rule) for rule in rules), tuple(packages))
    except (ValueError, TypeError):
        return None
    if used_settings != repr(settings):
        return None
    notes = _Notes(used_settings, used_git, roles, entries)
    return _State(snapshot, notes, unpack_stamps(snapshot.file_stamps))


def _restamp(root: str, before: _State, started_ns: int) -> _State | None:
    """The previous list of files with new stamps; None when the list itself may have changed."""
    old = before.snapshot
    controls = take_stamps(root, split_names(old.controls), started_ns, follow_links=True)
    if pack_stamps(controls.found) != old.control_stamps or root_entries(root) != old.root_entries:
        return None
    names = split_names(old.folders)
    folders = take_stamps(root, names, started_ns)
    for name, stamp, old_stamp, old_entries in zip(
        names, folders.found, unpack_stamps(old.folder_stamps), before.notes.entries, strict=True
    ):
        if stamp != old_stamp:
            entries = folder_entries(os.path.join(root, os.fsdecode(name)))
            if _digest(entries) != old_entries:
                return None
    files = take_stamps(root, split_names(old.files), started_ns)
    if MISSING in files.found:
        return None
    snapshot = old._replace(
        file_stamps=pack_stamps(files.to_store), folder_stamps=pack_stamps(folders.to_store)
    )
    return _State(snapshot, before.notes, files.found)


def _relist(root: str, settings: Settings, started_ns: int) -> _State:
    from indexer.scan.data import is_data
    from indexer.scan.listing import list_tree
    from indexer.scan.role_sources import read_role_rules

    def stamp(names: list[str], follow_links: bool = False) -> Stamps:
        return take_stamps(root, split_names(join_names(names)), started_ns, follow_links)

    entries_of_root = root_entries(root)
    listing = list_tree(root, settings)
    candidates = sorted(listing.files, key=index_path)
    stamps = stamp(candidates)
    present = [number for number, found in enumerate(stamps.found) if found != MISSING]
    files = [candidates[number] for number in present]
    # Without its last slash, a folder that became a link is not followed.
    folders = sorted(folder[:-1] for folder in listing.folders if folder)
    folder_stamps = stamp(folders).to_store
    controls = sorted(listing.controls)
    snapshot = Snapshot(
        root=os.fsencode(root),
        root_entries=entries_of_root,
        files=join_names(files),
        file_stamps=pack_stamps(stamps.to_store[number] for number in present),
        not_data=bytes(not is_data(index_path(name)) for name in files),
        folders=join_names(folders),
        folder_stamps=pack_stamps(folder_stamps),
        controls=join_names(controls),
        control_stamps=pack_stamps(stamp(controls, follow_links=True).to_store),
        notes=b"",
    )
    # A folder that changed during the listing may hold an entry that git did not see.
    entries = [
        _UNKNOWN_ENTRIES if folder_stamp == RACY else _digest(listing.folders[folder + "/"])
        for folder, folder_stamp in zip(folders, folder_stamps, strict=True)
    ]
    roles = read_role_rules(root, settings, _index_paths(snapshot), controls)
    notes = _Notes(repr(settings), "" in listing.checkouts, roles, entries)
    return _State(snapshot, notes, [stamps.found[number] for number in present])


def _index_paths(snapshot: Snapshot) -> list[str]:
    return index_path(os.fsdecode(snapshot.files)).split("\0") if snapshot.files else []


def _digest(entries: list[str] | None) -> str:
    return hashlib.blake2b(ascii(entries).encode(), digest_size=_ENTRIES_DIGEST_BYTES).hexdigest()
