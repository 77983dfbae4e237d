"""C and C++ functions that lost their body while the declaration stays, or the other way round."""

import re
from collections.abc import Iterator

from indexer.analysis.change.edits import Edit
from indexer.analysis.change.tree import Tree
from indexer.analysis.check.findings import Finding
from indexer.analysis.check.removals import is_built_in
from indexer.kinds import Flag
from indexer.model import Outline
from indexer.store.graph import StoredSymbol

_UNPARSED = (".s", ".asm", ".m", ".mm", ".cu")
_NEEDS_NO_BODY = re.compile(r"=\s*(?:0|default)\s*;")


def lost_bodies(tree: Tree, edits: list[Edit]) -> Iterator[Finding]:
    for old in (edit.old for edit in edits):
        if not (old and old.language and old.language.family == "c"):
            continue
        for was in old.facts.outlines:
            if was.kind not in ("function", "method") or was.flags & Flag.PRIVATE:
                continue
            if is_built_in("c", was.name):
                continue
            left = [one for one in tree.graph.named(was.name) if one.family == "c"]
            if was.kind == "method":
                left = [one for one in left if _member(one.qualified) == _member(was.qualified)]
            if not was.flags & Flag.DECLARATION:
                yield from _without_body(tree, old.path, was, left)
            elif was.kind == "method" and left:
                yield from _undeclared(tree, old.path, was, left)


def _member(qualified: str) -> list[str]:
    """A method's class and name. A body's file may leave out the namespace."""
    return re.split(r"[(#]", qualified)[0].split(".")[-2:]


def _without_body(tree: Tree, path: str, was: Outline, left: list[StoredSymbol]) -> list[Finding]:
    if any(
        not one.flags & Flag.DECLARATION or _NEEDS_NO_BODY.search(_text(tree, one)) for one in left
    ):
        return []
    calls = tree.graph.calls_to([one.row for one in left])
    if not calls or _may_be_unseen(tree, was):
        return []
    message = f"`{was.name}` is still used, but {path} no longer has its body"
    return [Finding(call.file, call.line, "removed", message) for call in calls]


def _undeclared(tree: Tree, path: str, was: Outline, left: list[StoredSymbol]) -> list[Finding]:
    """The bodies of a method that its class no longer names."""
    owner = _member(was.qualified)[0]
    homes = {one.file for one in tree.graph.named(owner) if one.kind in ("class", "struct")}
    if not homes or any(tree.holding({was.name}, homes)):
        return []
    if any(one.flags & Flag.DECLARATION for one in left):
        return []
    message = f"`{was.name}` is still defined, but {path} no longer declares it"
    return [Finding(one.file, one.line, "removed", message) for one in left]


def _text(tree: Tree, symbol: StoredSymbol) -> str:
    return "\n".join(tree.read(symbol.file).split("\n")[symbol.line - 1 : symbol.end_line])


def _may_be_unseen(tree: Tree, function: Outline) -> bool:
    """In a language with no parser, behind a syntax error, or made by a macro at the top level."""
    word = re.escape(function.name)
    top_level = re.compile(rf"(?m)^(?:#\s*define\s+|\w+\(.*)\b{word}\b")
    start = f"::{function.name}" if function.kind == "method" else ""
    paths = [p for p, file in tree.files.items() if file.family == "c" or _is_unparsed(p)]
    return any(
        _is_unparsed(path)
        or (tree.files[path].error_line and start in tree.read(path))
        or top_level.search(tree.read(path))
        for path, _ in tree.holding({function.name}, paths)
    )


def _is_unparsed(path: str) -> bool:
    return path.lower().endswith(_UNPARSED)
