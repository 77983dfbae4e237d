"""Functions that lost their body while a prototype stays, which only the linker would notice."""

import re
from collections.abc import Iterator

from indexer.analysis.change.edits import Edit
from indexer.analysis.change.tree import Tree
from indexer.analysis.check.findings import Finding
from indexer.kinds import Flag

_ASSEMBLY = (".s", ".asm")


def lost_bodies(tree: Tree, edits: list[Edit]) -> Iterator[Finding]:
    for old in (edit.old for edit in edits):
        if not (old and old.language and old.language.family == "c"):
            continue
        for body in old.facts.outlines:
            if body.kind != "function" or body.flags & (Flag.DECLARATION | Flag.PRIVATE):
                continue
            left = [one for one in tree.graph.named(body.name) if one.family == "c"]
            if any(not one.flags & Flag.DECLARATION for one in left):
                continue
            calls = tree.graph.calls_to([one.row for one in left])
            if calls and not _may_be_unseen(tree, body.name):
                message = f"`{body.name}` is still used, but {old.path} no longer has its body"
                yield from (Finding(call.file, call.line, "removed", message) for call in calls)


def _may_be_unseen(tree: Tree, name: str) -> bool:
    """In assembly, behind a syntax error, or made by a macro at the top level."""
    top_level = re.compile(rf"(?m)^(?:#\s*define\s+|\w+\(.*)\b{re.escape(name)}\b")
    paths = [p for p, file in tree.files.items() if file.family == "c" or _is_assembly(p)]
    return any(
        _is_assembly(path) or tree.files[path].error_line or top_level.search(tree.read(path))
        for path, _ in tree.holding({name}, paths)
    )


def _is_assembly(path: str) -> bool:
    return path.lower().endswith(_ASSEMBLY)
