"""What a sparse checkout, or a submodule that is not checked out, keeps off the disk."""

import os
from contextlib import suppress
from functools import cache

from indexer.scan.git import outside_sparse_checkout, submodules
from indexer.scan.paths import disk_path, parent_folders

SPARSE = "outside the sparse checkout"
EMPTY_SUBMODULE = "a submodule that is not checked out"


def sparse_places(root: str) -> list[str]:
    """The outermost such files and folders. A folder's path ends in `/`."""
    is_there = cache(lambda place: os.path.lexists(disk_path(root, place)))
    chains = ((*parent_folders(path), path) for path in outside_sparse_checkout(root))
    return sorted({next((o for o in chain if not is_there(o)), "") for chain in chains} - {""})


def empty_submodules(root: str) -> list[str]:
    """Each path ends in `/`."""
    places = ((one, disk_path(root, one)) for one in submodules(root))
    return [f"{one}/" for one, place in places if _is_empty_folder(place)]


def _is_empty_folder(place: str) -> bool:
    with suppress(OSError):
        return not (os.path.islink(place) or os.listdir(place))
    return False
