"""What a sparse checkout keeps off the disk."""

import os
from functools import cache

from indexer.scan.git import outside_sparse_checkout
from indexer.scan.paths import disk_path, parent_folders

SPARSE = "outside the sparse checkout"


def sparse_places(root: str) -> list[str]:
    """The outermost such files and folders. A folder's path ends in `/`."""
    is_there = cache(lambda place: os.path.lexists(disk_path(root, place)))
    chains = ((*parent_folders(path), path) for path in outside_sparse_checkout(root))
    return sorted({next((o for o in chain if not is_there(o)), "") for chain in chains} - {""})
