"""Why a path is not among the files of the survey."""

import os
import posixpath

from indexer.scan.git import outside_sparse_checkout
from indexer.scan.listing import RESERVED_NAMES, Listing, ignored_by, list_tree
from indexer.scan.paths import disk_path, index_path, parent_folders
from indexer.scan.sparse import SPARSE
from indexer.settings import Settings


def why_left_out(root: str, settings: Settings, path: str) -> str | None:
    """The reason that a file or a whole folder is left out; None when it is in."""
    path = posixpath.normpath(path)
    parts = path.split("/")
    if os.path.isabs(path) or parts[0] == "..":
        return "outside the root"
    if path == ".":
        return None
    for part in parts:
        if part in RESERVED_NAMES:
            return f"{RESERVED_NAMES[part]} ({part})"
    for folder in parent_folders(path):
        if os.path.islink(disk_path(root, folder[:-1])):
            return f"behind the link {folder[:-1]}, which is not followed"
    if not os.path.lexists(disk_path(root, path)):
        is_sparse = any(f"{one}/".startswith(f"{path}/") for one in outside_sparse_checkout(root))
        return SPARSE if is_sparse else "no such file"
    return _listed_reason(list_tree(root, settings), disk_path("", path).replace(os.sep, "/"))


def _listed_reason(listing: Listing, path: str) -> str | None:
    parents = parent_folders(path)
    for place in (*parents, path, path + "/"):
        if place in listing.left_out:
            return listing.left_out[place]
    if path in listing.files or path + "/" in listing.folders:
        return None
    for top in (*reversed(parents), ""):
        if top in listing.checkouts:
            for rule in listing.checkouts[top].ignore_rules([path[len(top) :]]).values():
                return ignored_by(top, rule)
            break
    for folder in parents:
        if listing.folders.get(folder, []) is None:
            return f"in {index_path(folder)}, which cannot be listed"
    return "not a regular file, or spelled otherwise on disk"
