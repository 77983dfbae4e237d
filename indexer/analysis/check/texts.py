"""Findings in the text that no parser links."""

from collections.abc import Collection, Iterator

from indexer.analysis.change.edits import Edit
from indexer.analysis.change.left_in_text import left_in_text
from indexer.analysis.change.tree import Tree
from indexer.analysis.check.findings import Finding
from indexer.analysis.check.removals import still_used


def stale_texts(tree: Tree, edits: list[Edit], known: Collection[Finding]) -> Iterator[Finding]:
    reported = {(one.file, one.line) for one in known if one.rule == "removed"}
    for edit, name, qualified, path, line in left_in_text(tree, edits):
        assert edit.old
        if (path, line) in reported:
            continue
        if edit.new and edit.path != edit.old.path:
            message = (
                f"`{name}` is still named by its old path, but {edit.old.path} is now {edit.path}"
            )
        elif qualified or edit.new:
            message = still_used(edit, name)
        else:
            message = f"`{name}` is still named, but {edit.old.path} is removed"
        yield Finding(path, line, "removed", message)
