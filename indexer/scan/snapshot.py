"""The stored picture of a tree, and the check that every query makes against it.

A stamp is one number made of a path's mtime, ctime, size and inode. The check costs one `stat` a
path, so this module imports nothing heavy and starts no process.
"""

import os
import struct
import time
import zlib
from array import array
from collections.abc import Iterable, Iterator
from itertools import compress
from operator import eq
from typing import NamedTuple

from indexer.errors import MapgenError
from indexer.scan.paths import OUTPUT_FOLDER

# Stamps with a meaning of their own. RACY equals no stamp that is read from the disk.
RACY, MISSING, UNREADABLE = 0, 1, 2

_SECOND_NS = 1_000_000_000
# File times come from a clock that ticks every 10 ms at worst on Linux, and 16 ms on Windows.
_FINE_TICK_NS = 20_000_000
# Some file systems keep whole seconds only, and FAT only even ones.
_COARSE_TICK_NS = 2 * _SECOND_NS + _FINE_TICK_NS
_STAMP_TYPE = "q"


class Snapshot(NamedTuple):
    """Plain bytes throughout. Names are joined by NUL, and stamps are packed in the same order."""

    root: bytes
    # The root is compared by its entries, as writing `.mapgen/` changes its times.
    root_entries: bytes
    files: bytes
    file_stamps: bytes
    not_data: bytes  # a byte for each file: 0 for data, else 1
    folders: bytes
    folder_stamps: bytes
    # Files that decide what is listed: ignore files, settings, git's index.
    controls: bytes
    control_stamps: bytes
    # What only the next survey needs.
    notes: bytes

    def to_bytes(self) -> bytes:
        body = b"".join((_SIZES.pack(*map(len, self)), *self))
        return _header(body) + body


_SIZES = struct.Struct(f"<{len(Snapshot._fields)}Q")


def _header(body: bytes) -> bytes:
    return b"mapgen snapshot %08x\n" % zlib.crc32(body)


def parse_snapshot(root: str, data: bytes) -> Snapshot | None:
    """The snapshot in `data`; None when it is damaged or of another root."""
    body, offset = data.partition(b"\n")[2], _SIZES.size
    if not data.startswith(_header(body)) or len(body) < offset:
        return None
    sections = []
    for size in _SIZES.unpack_from(body):
        sections.append(body[offset : offset + size])
        offset += size
    snapshot = Snapshot(*sections)
    return snapshot if offset == len(body) and snapshot.root == os.fsencode(root) else None


def is_current(root: str, snapshot: bytes, *, with_data: bool = True) -> bool:
    """Whether the tree is certainly as it was when `snapshot` was taken.

    Without `with_data`, what the data files hold may have changed. They are most of some trees.
    """
    known = parse_snapshot(root, snapshot)
    return (
        known is not None
        and known.root_entries == root_entries(root)
        and _unchanged(root, known.controls, known.control_stamps, follow_links=True)
        and _unchanged(root, known.files, known.file_stamps, None if with_data else known.not_data)
        and _unchanged(root, known.folders, known.folder_stamps)
    )


def _unchanged(
    root: str, names: bytes, stamps: bytes, mask: bytes | None = None, *, follow_links: bool = False
) -> bool:
    paths, known = split_names(names), unpack_stamps(stamps)
    if mask is not None:
        paths, known = list(compress(paths, mask)), list(compress(known, mask))
    found = map(_stamp, _stat_each(root, paths, follow_links))
    return len(paths) == len(known) and all(map(eq, found, known))  # ends at the first change


class Stamps(NamedTuple):
    """Stamps of some paths: as they are on disk, and as they are safe to store."""

    found: list[int]
    to_store: list[int]


def take_stamps(root: str, names: list[bytes], since_ns: int, follow_links: bool = False) -> Stamps:
    """Stamp paths. One that changed after `since_ns`, or within a tick before it, is stored as
    RACY, because a further change might leave its times as they are."""
    stamps = Stamps([], [])
    for status in _stat_each(root, names, follow_links):
        stamp = _stamp(status)
        racy = not isinstance(status, int) and (
            _is_recent(status.st_ctime_ns, since_ns) or _is_recent(status.st_mtime_ns, since_ns)
        )
        stamps.found.append(stamp)
        stamps.to_store.append(RACY if racy else stamp)
    return stamps


def _is_recent(file_time_ns: int, since_ns: int) -> bool:
    tick = _FINE_TICK_NS if file_time_ns % _SECOND_NS else _COARSE_TICK_NS
    # A time in the future, as archives can carry, must not keep a file racy for ever.
    return since_ns - tick < file_time_ns < time.time_ns() + tick


def _stamp(status: os.stat_result | int) -> int:
    if isinstance(status, int):
        return status
    # Hashes of integers are not salted, so they compare across processes.
    return hash((status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino))


def _stat_each(root: str, names: list[bytes], follow_links: bool) -> Iterator[os.stat_result | int]:
    stat = os.stat if follow_links else os.lstat
    if os.stat in os.supports_dir_fd:
        root_fd = os.open(root, os.O_RDONLY)
    else:
        root_fd = None
        names = [os.path.join(os.fsencode(root), name) for name in names]
    try:
        for name in names:
            try:
                yield stat(name, dir_fd=root_fd)
            except (FileNotFoundError, NotADirectoryError):
                yield MISSING
            except OSError:
                yield UNREADABLE
    finally:
        if root_fd is not None:
            os.close(root_fd)


def folder_entries(folder: str) -> list[str] | None:
    """A folder's sorted names, subfolders ending in `/`; None when it cannot be listed."""
    try:
        with os.scandir(folder) as entries:
            return sorted(
                entry.name + "/" if entry.is_dir(follow_symlinks=False) else entry.name
                for entry in entries
                if entry.name != OUTPUT_FOLDER
            )
    except OSError:
        return None


def root_entries(root: str) -> bytes:
    """The root's entries, in the form that a snapshot keeps."""
    entries = folder_entries(root)
    if entries is None:
        raise MapgenError(f"{root!r} cannot be listed; check the path and its permissions")
    return join_names(entries)


def join_names(names: Iterable[str]) -> bytes:
    return os.fsencode("\0".join(names))


def split_names(names: bytes) -> list[bytes]:
    return names.split(b"\0") if names else []


def pack_stamps(stamps: Iterable[int]) -> bytes:
    return array(_STAMP_TYPE, stamps).tobytes()


def unpack_stamps(stamps: bytes) -> list[int]:
    return array(_STAMP_TYPE, stamps).tolist()
