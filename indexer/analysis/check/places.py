"""Edits to files that should have been left alone."""

import posixpath
import re
from collections.abc import Collection, Iterable, Iterator
from itertools import zip_longest

from indexer.analysis import confusables
from indexer.analysis.change.edits import Edit
from indexer.analysis.change.tree import Tree
from indexer.analysis.check.findings import Finding
from indexer.scan.conventions import LOCK_FILE

# Generated files that a tool rewrites in the ordinary course of a change.
_KEPT_BY_TOOLS = re.compile(
    rf"{LOCK_FILE}|[.-]lock\b|shrinkwrap|\.egg-info/|PKG-INFO$|\.(?:sum|resolved|snap|mo)$"
)
_HEADER_LINES = 30
_TELLS_ORIGIN = re.compile(r"(?i)generat|\bsource:|\bedit\b")
_FILE = re.compile(r"(?<![\w-])[\w-]+(?:\.[\w-]+)+")
_AVOID = "the current card says to avoid {}"


def wrong_places(
    tree: Tree, edits: list[Edit], card_files: list[str], avoid: Collection[str]
) -> Iterator[Finding]:
    changed = {edit.path for edit in edits}
    twins = _twins(tree, card_files, changed)
    sources = {_stem(p) for p in changed if p in tree.files and tree.files[p].role == "source"}
    for edit in edits:
        path, line = edit.path, _first_changed_line(edit)
        role = tree.files[path].role if edit.old and edit.new else None
        is_kept = role != "generated" or _KEPT_BY_TOOLS.search(path) or _stem(path) in sources
        if not (is_kept or _follows_its_source(tree, edit, edits)):
            message = "generated code is edited; change its source and generate it again"
            yield Finding(path, line, "generated", message)
        elif role == "vendored":
            message = "vendored code is edited; the next update of the copy will undo this"
            yield Finding(path, line, "vendored", message)
        elif path in twins:
            message = f"the card names {twins[path]}, which is unchanged; this is its look-alike"
            yield Finding(path, line, "look-alike", message)
        elif place := _covering(path, avoid) or (edit.old and _covering(edit.old.path, avoid)):
            yield Finding(path, line, "avoid", _AVOID.format(place))


def _follows_its_source(tree: Tree, generated: Edit, edits: list[Edit]) -> bool:
    """Whether a file that its header names changed or, with no such file, a directive's."""
    header = generated.new.lines[:_HEADER_LINES] if generated.new else []
    named = {name for line in header if _TELLS_ORIGIN.search(line) for name in _FILE.findall(line)}
    written = [one.new for one in edits if one.new and tree.files[one.path].role != "generated"]
    if any(posixpath.basename(one.path) in named for one in written):
        return True
    folder = posixpath.dirname(generated.path)
    beside = (one for one in written if posixpath.dirname(one.path) == folder)
    has_directive = any("\n//go:generate " in one.text for one in beside)
    others = (posixpath.basename(path) for path in tree.files if path != generated.path)
    return has_directive and named.isdisjoint(others)


def avoided_unindexed(paths: Iterable[str], avoid: Collection[str]) -> Iterator[Finding]:
    """Changed files that the settings exclude are part of no other rule."""
    for path in paths:
        if place := _covering(path, avoid):
            yield Finding(path, 1, "avoid", _AVOID.format(place))


def _twins(tree: Tree, card_files: list[str], changed: set[str]) -> dict[str, str]:
    """For each look-alike that the card does not name: the card's file, if that is unchanged."""
    twins: dict[str, str] = {}
    for group in confusables.twins(tree.graph, card_files) if card_files and changed else ():
        paths = {member.path for member in group.files}
        named = [path for path in card_files if path in paths]
        if changed.isdisjoint(named):
            twins |= dict.fromkeys(paths.difference(named), named[0])
    return twins


def _stem(path: str) -> str:
    """What a generated file's name shares with its source's, as `api_pb2.py` with `api.proto`."""
    return posixpath.basename(path).partition(".")[0].partition("_pb")[0].removesuffix("_grpc")


def _covering(path: str, places: Collection[str]) -> str | None:
    inside = (one for one in places if f"{path}/".startswith(posixpath.join(one, "")))
    return next(inside, None)


def _first_changed_line(edit: Edit) -> int:
    if not (edit.old and edit.new):
        return 1
    pairs = enumerate(zip_longest(edit.old.lines, edit.new.lines), 1)
    return min(next((n for n, (old, new) in pairs if old != new), 1), len(edit.new.lines))
