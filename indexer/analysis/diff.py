"""Which files differ from a commit, and what they held then.

`git diff` and `git status` run the programs that a repository configures as filters. So git only
lists and reads objects here, and the files are compared by this module.
"""

import hashlib
import os
import re
import stat
from collections.abc import Callable

import webencodings

from indexer.analysis.git_objects import (
    as_checked_out,
    commit_named,
    former_submodule,
    read_blobs,
    tree_of,
)
from indexer.errors import MapgenError
from indexer.scan.git import SPARSE_TAG, Checkout, open_checkout, outside_sparse_checkout, run_git
from indexer.scan.paths import GIT_ENTRY, OUTPUT_FOLDER, index_path

_SHA1_DIGITS = 40
_SHOWN_DIGITS = 12
_SECOND_NS = 1_000_000_000
# An entry of `ls-files -t --stage --debug`. Should the format change, every file is hashed.
_INDEX_ENTRY = re.compile(
    r"(?P<tag>\w) \d+ (?P<blob>\w+) 0\t(?P<path>[^\0]*)\0"
    r"  ctime: (\d+):(\d+)\n  mtime: (\d+):(\d+)\n"
)
_LFS_POINTER = re.compile(rb"version \S+/spec/v1\noid sha256:(\w+)\n")


def old_contents(
    root: str, since: str | None, warn: Callable[[str], None] = lambda _: None
) -> dict[str, bytes | None]:
    """By changed path, in order: what the file held at the commit, or None if it is new."""
    checkout = open_checkout(root)
    if checkout is None:
        raise MapgenError(
            f"git shows no history of {root} to compare with; mend what `git status` objects to, "
            "such as another user's checkout, or else install git, `git init` and commit"
        )
    found = _compare(checkout, _base_commit(root, since, warn), warn)
    return dict(sorted((index_path(path), data) for path, data in found.items()))


def _base_commit(root: str, since: str | None, warn: Callable[[str], None]) -> str | None:
    """Where the current branch left `since`, so that others' later work is not in the change."""
    head = commit_named(root, "HEAD")
    if since is None:
        return head
    named = commit_named(root, since)
    if named is None:
        advice = "give a branch, a tag or a commit"
        if _is_shallow(root):
            advice = "this clone is shallow, so fetch that branch or run `git fetch --unshallow`"
        raise MapgenError(f"--since {since!r}: no such commit; {advice}")
    # In the middle of a merge the files already hold the other side's work.
    parents = filter(None, (head, commit_named(root, "MERGE_HEAD")))
    fork = run_git(root, "merge-base", named, *parents) if head else None
    if head and not fork:
        cure = "; this clone is shallow, so run `git fetch --unshallow`" * _is_shallow(root)
        warn(f"HEAD and {since} share no commit, so the work on both counts as the change{cure}")
    return (fork or named).strip()


def _is_shallow(root: str) -> bool:
    return run_git(root, "rev-parse", "--is-shallow-repository") == "true\n"


def _compare(
    checkout: Checkout, commit: str | None, warn: Callable[[str], None]
) -> dict[str, bytes | None]:
    folder = checkout.folder
    blobs, submodules = tree_of(folder, commit) if commit else ({}, {})
    untouched = _untouched(checkout)
    changed: dict[str, bytes | None] = {}
    suspects, nested = {}, set()
    for path in {*checkout.paths, *blobs}:
        blob = blobs.get(path)
        if path.startswith(f"{OUTPUT_FOLDER}/") or (blob and untouched.get(path) == blob):
            continue
        if blob is None:
            if _is_file(folder, path):
                changed[path] = None
            elif os.path.lexists(os.path.join(folder, path, GIT_ENTRY)):
                nested.add(path.rstrip("/"))
        elif (data := _on_disk(folder, path)) is None or _blob_id(data, blob) != blob:
            suspects[path] = blob
    olds = read_blobs(folder, suspects.values())
    if olds is None:  # as in a partial clone
        raise MapgenError(
            "git lacks the old version of a changed file; "
            f"run `git diff --stat {(commit or '')[:_SHOWN_DIGITS]}` in {folder}, which fetches it"
        )
    for path, old in as_checked_out(folder, dict(zip(suspects, olds, strict=True))).items():
        new = _on_disk(folder, path)
        if new is None or not _is_same(old, new):
            changed[path] = old
    return changed | _compare_inner(checkout, submodules, nested, warn)


def _compare_inner(
    checkout: Checkout, submodules: dict[str, str], nested: set[str], warn: Callable[[str], None]
) -> dict[str, bytes | None]:
    """`submodules` has the commits that were pinned; `nested`, the repositories there are now."""
    changed: dict[str, bytes | None] = {}
    gone = {p: c for p, c in submodules.items() if not os.path.lexists(f"{checkout.folder}/{p}")}
    for path in gone.keys() - outside_sparse_checkout(checkout.folder) if gone else ():
        if (files := former_submodule(checkout, gone[path])) is None:
            warn(f"git has no copy of the former submodule {path}, so its uses are not followed")
        changed |= {f"{path}/{one}": old for one, old in (files or {}).items()}
    for path in sorted(nested):
        place = os.path.join(checkout.folder, path)
        inner = open_checkout(place) if os.path.realpath(place) == place else None
        if inner is None or inner.common_folder == checkout.common_folder:
            continue
        base = commit_named(place, pinned := submodules.get(path, "HEAD"))
        if path not in submodules and any(commit_named(place, one) for one in gone.values()):
            base = None  # it has moved here, so all its files are new
        elif base is None and path in submodules:
            warn(
                f"the submodule {path} lacks its old commit, so only its uncommitted edits count; "
                f"run `git fetch origin {pinned}` in it"
            )
            base = commit_named(place, "HEAD")
        changed |= {f"{path}/{one}": old for one, old in _compare(inner, base, warn).items()}
    return changed


def _is_same(stored: bytes, on_disk: bytes) -> bool:
    if pointer := _LFS_POINTER.match(stored):
        return pointer[1].decode() == hashlib.sha256(on_disk).hexdigest()
    return _normalised(stored) == _normalised(on_disk)


def _normalised(data: bytes) -> str:
    """Without what an editor or git changes by itself: line ends, a BOM, UTF-16 for UTF-8."""
    text: str = webencodings.decode(data, "utf-8", "backslashreplace")[0]
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _untouched(checkout: Checkout) -> dict[str, str]:
    """The blob of each file that still has the times that git's index noted."""
    listing = run_git(checkout.folder, "ls-files", "-z", "-t", "--stage", "--debug") or ""
    # A file that changed in the tick in which the index was written may have changed again.
    written = os.stat(checkout.controls[0]).st_mtime_ns if listing else 0
    blobs = {}
    for tag, blob, path, *times in _INDEX_ENTRY.findall(listing):
        ctime, mtime = (int(times[n]) * _SECOND_NS + int(times[n + 1]) for n in (0, 2))
        try:
            status = os.lstat(os.path.join(checkout.folder, path))
            is_same = (status.st_ctime_ns, status.st_mtime_ns) == (ctime, mtime) and mtime < written
        except OSError:
            is_same = tag == SPARSE_TAG
        if is_same:
            blobs[path] = blob
    return blobs


def _is_file(folder: str, path: str) -> bool:
    place = os.path.join(folder, path)
    return os.path.islink(place) or os.path.isfile(place)


def _on_disk(folder: str, path: str) -> bytes | None:
    """What git would store for a path: a file's bytes, or where a link points."""
    place = os.path.normpath(os.path.join(folder, path))
    if os.path.realpath(parent := os.path.dirname(place)) != parent:
        return None  # a folder on the way has become a link
    try:
        mode = os.lstat(place).st_mode
        if stat.S_ISLNK(mode):
            return os.fsencode(os.readlink(place))
        if not stat.S_ISREG(mode):
            return None
        with open(place, "rb") as file:
            return file.read()
    except OSError:
        return None


def _blob_id(data: bytes, like: str) -> str:
    algorithm = "sha1" if len(like) == _SHA1_DIGITS else "sha256"
    return hashlib.new(algorithm, b"blob %d\0" % len(data) + data).hexdigest()
