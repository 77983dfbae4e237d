"""What git has stored: commits, their trees, and the contents of their files."""

import os
from collections.abc import Iterable
from contextlib import suppress

from indexer.errors import MapgenError
from indexer.scan.git import SUBMODULE_MODE, Checkout, run_git
from indexer.scan.snapshot import join_names


def commit_named(folder: str, name: str) -> str | None:
    if "\0" in name:
        return None
    for suffix in ("", "^{commit}"):  # in two steps, as `:/text` would take the suffix for text
        found = run_git(folder, "rev-parse", "--verify", "-q", "--end-of-options", name + suffix)
        name = (found or "").strip()
        if not name.isalnum():
            return None
    return name


def tree_of(folder: str, commit: str) -> tuple[dict[str, str], dict[str, str]]:
    """The object that a commit has at each path: of its files, and of its submodules."""
    listing = run_git(folder, "ls-tree", "-r", "-z", commit)
    if listing is None:
        raise MapgenError(f"git cannot list the commit {commit}; fetch it, or run `git fsck`")
    return _entries(listing)


def _entries(listing: str) -> tuple[dict[str, str], dict[str, str]]:
    blobs, submodules = dict[str, str](), dict[str, str]()
    for entry in listing.split("\0")[:-1]:
        about, _, path = entry.partition("\t")
        mode, _, name = about.split()
        if ".." not in path.split("/"):
            (submodules if mode == SUBMODULE_MODE else blobs)[path] = name
    return blobs, submodules


def read_blobs(folder: str, names: Iterable[str], *options: str) -> list[bytes] | None:
    """None if one is missing. `options` are git's own."""
    requests = [f"{name}\n".encode() for name in names]
    if not requests:
        return []
    answer = run_git(folder, *options, "cat-file", "--batch", stdin=b"".join(requests))
    output = os.fsencode(answer or "")
    contents, position = [], 0
    for _ in requests:
        start = output.find(b"\n", position) + 1
        size = output[position:start].rpartition(b" ")[2].strip()
        if not size.isdigit():
            return None
        position = start + int(size) + 1
        contents.append(output[start : position - 1])
    return contents


def as_checked_out(folder: str, stored: dict[str, bytes]) -> dict[str, bytes]:
    """Git stores a file that has a `working-tree-encoding` as UTF-8."""
    command = "check-attr", "-z", "--stdin", "working-tree-encoding"
    answer = run_git(folder, *command, stdin=join_names(stored) + b"\0") if stored else None
    fields, converted = (answer or "").split("\0"), {}
    for path, encoding in zip(fields[::3], fields[2::3], strict=False):
        with suppress(LookupError, UnicodeError):  # "unspecified" is no encoding
            converted[path] = stored[path].decode().encode(encoding)
    return stored | converted


def former_submodule(checkout: Checkout, pinned: str) -> dict[str, bytes] | None:
    """The files of a submodule that has left its place, from the copy that git keeps of each."""
    for folder, inner, files in os.walk(os.path.join(checkout.common_folder, "modules")):
        if "HEAD" not in files:
            continue
        inner.clear()
        options = "--git-dir=.", "--work-tree=."  # the one that it has on record may be gone
        if listing := run_git(folder, *options, "ls-tree", "-r", "-z", pinned):
            blobs = _entries(listing)[0]
            if contents := read_blobs(folder, blobs.values(), *options):
                return dict(zip(blobs, contents, strict=True))
    return None
