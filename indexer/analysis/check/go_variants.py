"""Go functions that a change takes from one platform's file, and leaves in another's."""

from collections.abc import Iterator
from posixpath import dirname

from indexer.analysis.change.edits import Edit
from indexer.analysis.change.tree import Tree
from indexer.analysis.change.version import Version
from indexer.analysis.check.findings import Finding
from indexer.analysis.check.removals import still_used
from indexer.analysis.commands.go_tags import constraint_of
from indexer.model import EXACT


def lost_variants(tree: Tree, edits: list[Edit]) -> Iterator[Finding]:
    """A caller with no constraint of its own is built with each of them."""
    edited = {edit.path for edit in edits}
    for edit, old, new in tree.rewritten(edits):
        is_go = tree.files[edit.path].language == "go" and old.path == new.path
        constraint = constraint_of(old.path, old.text) if is_go else ""
        if constraint in ("", "ignore") or constraint != constraint_of(new.path, new.text):
            continue
        for name in _functions(old) - _functions(new):
            beside = (o for o in tree.graph.named(name) if dirname(o.file) == dirname(edit.path))
            left = [one for one in beside if one.qualified == name]
            if all(_is_variant(tree, one.file, old) and one.file not in edited for one in left):
                for call in tree.graph.calls_to(one.row for one in left):
                    if call.rank == EXACT and not constraint_of(call.file, tree.read(call.file)):
                        yield Finding(call.file, call.line, "removed", still_used(edit, name))


def _is_variant(tree: Tree, path: str, of: Version) -> bool:
    other = tree.version(path)
    return bool(constraint_of(path, other.text)) and other.namespaces == of.namespaces


def _functions(version: Version) -> set[str]:
    """Not the methods, since an embedded type's may take the place of one."""
    return {one.name for one in version.facts.outlines if one.kind == "function"}
