"""Findings in the text that no parser links."""

from collections.abc import Collection, Iterator

from indexer.analysis.change.edits import Edit
from indexer.analysis.change.left_in_text import left_in_text
from indexer.analysis.change.lost import Lost
from indexer.analysis.change.tree import Tree
from indexer.analysis.check.findings import Finding
from indexer.analysis.check.removals import still_used


def stale_texts(tree: Tree, edits: list[Edit], known: Collection[Finding]) -> Iterator[Finding]:
    reported = {(one.file, one.line) for one in known if one.rule == "removed"}
    for lost, path, line in left_in_text(tree, edits):
        if (path, line) not in reported:
            yield Finding(path, line, "removed", _message(lost))


def _message(lost: Lost) -> str:
    edit, was = lost.edit, lost.old.path
    if edit.new and edit.path != was:
        return f"`{lost.name}` is still named by its old path, but {was} is now {edit.path}"
    if lost.qualified or edit.new:
        return still_used(edit, lost.name)
    return f"`{lost.name}` is still named, but {was} is removed"
