"""Finding a tree's files, the folders in which more could appear, and why others are left out.

Paths here are root-relative and spelled as the operating system gives them, but with `/`.
A folder's path ends in `/`, and the root's is empty.
"""

import os
from dataclasses import dataclass, field

from indexer.scan import manifests
from indexer.scan.content import read_text
from indexer.scan.git import Checkout, open_checkout
from indexer.scan.paths import (
    ATTRIBUTES_FILE,
    GIT_ENTRY,
    IGNORE_FILE,
    OUTPUT_FOLDER,
    folder_of,
    index_path,
    parent_folders,
)
from indexer.scan.patterns import NOT_INCLUDED, IgnoreFile, Selection
from indexer.scan.snapshot import folder_entries
from indexer.settings import SETTINGS_FILE, Settings

RESERVED_NAMES = {GIT_ENTRY: "git's own data", OUTPUT_FOLDER: "mapgen's own output"}
# Where git is no guide, these are left out even if no ignore file says so.
_TOOL_FOLDERS = {
    "node_modules/": "installed packages (node_modules)",
    "__pycache__/": "Python's bytecode cache",
    ".hg/": "Mercurial's own data",
    ".svn/": "Subversion's own data",
    ".jj/": "Jujutsu's own data",
}
_ENVIRONMENT_MARKERS = ("pyvenv.cfg", "conda-meta/")

# The ignore files that apply in a folder, innermost first, each with its own folder.
_IgnoreFiles = tuple[tuple[str, IgnoreFile], ...]


@dataclass
class Listing:
    """What one pass over the tree found."""

    files: set[str] = field(default_factory=set)
    # Each folder to watch, with its entries (None when it cannot be listed).
    folders: dict[str, list[str] | None] = field(default_factory=dict)
    controls: set[str] = field(default_factory=lambda: {SETTINGS_FILE})
    # Reasons for files and whole folders. Single files that git ignores are not recorded.
    left_out: dict[str, str] = field(default_factory=dict)
    checkouts: dict[str, Checkout] = field(default_factory=dict)


def list_tree(root: str, settings: Settings) -> Listing:
    """List the tree as git sees it or, where git cannot, by its ignore files."""
    lister = _Lister(root, settings)
    checkout = open_checkout(root)
    if checkout:
        lister.add_checkout("", checkout)
    else:
        lister.walk("")
    if settings.include:
        _add_manifests(root, lister.listing)
    return lister.listing


def _add_manifests(root: str, listing: Listing) -> None:
    """Imports cannot be followed without the manifests above the included files."""
    above = {"", *(folder for path in listing.files for folder in parent_folders(path))}
    outside = {path for path, reason in listing.left_out.items() if reason == NOT_INCLUDED}
    added = {p for p in outside if folder_of(p) in above and manifests.is_named(p)}
    pending = list(filter(manifests.is_script_config, listing.files | added))
    while pending:
        listing.controls.add(config := pending.pop())
        text = read_text(root, index_path(config), Settings()) or ""
        more = manifests.configs_named_in(config, text) & outside - added
        added |= more
        pending += more
    listing.files |= added
    for path in added:
        del listing.left_out[path]


class _Lister:
    def __init__(self, root: str, settings: Settings) -> None:
        self.listing = Listing()
        self._root = root
        self._selection = Selection(settings)

    def add_checkout(self, top: str, checkout: Checkout) -> None:
        self.listing.checkouts[top] = checkout
        self.listing.controls.update(checkout.controls)
        listed = {top + path.rstrip("/") for path in checkout.paths}
        holders = {folder_of(path) for path in listed}
        holders.update(*map(parent_folders, list(holders)))
        pending = [top]
        while pending:
            # Git does not list folders, yet a file can appear in any that it does not ignore.
            unlisted = self._watch_holders(pending, holders, listed, checkout)
            ignored = checkout.ignore_rules([folder[len(top) : -1] for folder in unlisted])
            for path, rule in ignored.items():
                self.listing.left_out[f"{top}{path}/"] = ignored_by(top, rule)
            pending = [folder for folder in unlisted if folder not in self.listing.left_out]
        reachable = set(filter(self._is_reachable, holders))
        for path in listed:
            if folder_of(path) in reachable and not self._is_seen_folder(path + "/"):
                self._add_file(path)

    def _is_reachable(self, folder: str) -> bool:
        """Whether a folder that git names is ours to index, and is behind no link."""
        if folder in self.listing.folders:
            return True
        # On macOS and Windows, git may spell a folder otherwise than the disk does.
        return RESERVED_NAMES.keys().isdisjoint(folder.split("/")) and not any(
            parent in self.listing.left_out or os.path.islink(os.path.join(self._root, parent[:-1]))
            for parent in (*parent_folders(folder), folder)
        )

    def _watch_holders(
        self, pending: list[str], holders: set[str], listed: set[str], checkout: Checkout
    ) -> list[str]:
        """Watch folders down through those with listed files; return the other subfolders."""
        unlisted = []
        while pending:
            folder = pending.pop()
            for child in self._subfolders(folder, self._watch(folder)):
                if child in holders:
                    pending.append(child)
                elif child[:-1] in listed:
                    self._add_nested(child, checkout)
                else:
                    unlisted.append(child)
        return unlisted

    def _add_nested(self, folder: str, outer: Checkout) -> None:
        """Add a submodule, or a repository that lies inside another."""
        inner = self._own_checkout(folder)
        if inner is None:
            self.walk(folder)
        elif inner.common_folder == outer.common_folder:
            self.listing.left_out[folder] = "another worktree of this repository"
            self.listing.controls.add(folder + GIT_ENTRY)
        else:
            self.add_checkout(folder, inner)

    def _own_checkout(self, folder: str) -> Checkout | None:
        place = os.path.join(self._root, folder)
        return open_checkout(place) if os.path.lexists(os.path.join(place, GIT_ENTRY)) else None

    def walk(self, top: str) -> None:
        pending: list[tuple[str, _IgnoreFiles]] = [(top, ())]
        while pending:
            folder, ignore_files = pending.pop()
            entries = self._watch(folder)
            if folder != top and any(marker in entries for marker in _ENVIRONMENT_MARKERS):
                self.listing.left_out[folder] = "a virtual environment"
                continue
            if IGNORE_FILE in entries:
                ignore_files = ((folder, self._ignore_file(folder, entries)), *ignore_files)
            kept = [name for name in entries if self._keeps(folder, name, ignore_files)]
            for name in kept:
                if not name.endswith("/"):
                    self._add_file(folder + name)
            for child in self._subfolders(folder, kept):
                if checkout := self._own_checkout(child):
                    self.add_checkout(child, checkout)
                else:
                    pending.append((child, ignore_files))

    def _ignore_file(self, folder: str, entries: list[str]) -> IgnoreFile:
        text = read_text(self._root, index_path(folder + IGNORE_FILE), Settings()) or ""
        rules = IgnoreFile(text)
        lines = map(rules.deciding_line, entries)
        if folder or not all(line and not line[1].startswith("!") for line in lines):
            return rules
        # Packagers add `/*` for their own repository. An unpacked tree is not meant to be empty.
        return IgnoreFile("\n".join("" if line == "/*" else line for line in text.split("\n")))

    def _keeps(self, folder: str, name: str, ignore_files: _IgnoreFiles) -> bool:
        path = folder + name
        reason = _TOOL_FOLDERS.get(name)
        for base, ignore_file in ignore_files:
            if line := ignore_file.deciding_line(path[len(base) :]):
                number, pattern = line
                rule = f"{IGNORE_FILE}:{number}: {pattern}"
                reason = None if pattern.startswith("!") else ignored_by(base, rule)
                break
        if reason:
            self.listing.left_out[path] = reason
        return reason is None

    def _watch(self, folder: str) -> list[str]:
        entries = self.listing.folders[folder] = folder_entries(os.path.join(self._root, folder))
        if entries is None:
            self._add_file(folder[:-1])  # Reading it gives the user a warning.
            return []
        controls = (IGNORE_FILE, ATTRIBUTES_FILE, GIT_ENTRY)
        self.listing.controls.update(folder + name for name in controls if name in entries)
        return entries

    def _subfolders(self, folder: str, entries: list[str]) -> list[str]:
        return [
            folder + name for name in entries if name.endswith("/") and self._selects(folder + name)
        ]

    def _is_seen_folder(self, folder: str) -> bool:
        return folder in self.listing.folders or folder in self.listing.left_out

    def _add_file(self, path: str) -> None:
        if self._selects(path):
            self.listing.files.add(path)

    def _selects(self, path: str) -> bool:
        if path.rstrip("/").rpartition("/")[2] in RESERVED_NAMES:
            return False
        if reason := self._selection.why_not(path):
            self.listing.left_out[path] = reason
        return reason is None


def ignored_by(folder: str, rule: str) -> str:
    """The reason for a rule, `file:line: pattern`, whose file is named relative to `folder`."""
    return index_path(f"ignored by {rule if os.path.isabs(rule) else folder + rule}")
