"""The uses, in other files, of a method that the change makes private."""

import re
from collections.abc import Iterator

from indexer.analysis.change.edits import Edit
from indexer.analysis.change.tree import Tree
from indexer.analysis.change.version import Version
from indexer.analysis.check.findings import Finding
from indexer.analysis.check.type_doubts import is_quoted
from indexer.analysis.spelling import plain_name
from indexer.kinds import Flag
from indexer.model import EXACT
from indexer.store.graph import StoredSymbol

_JUDGED = ("java", "kotlin", "csharp", "php", "typescript", "tsx")
_PRIVATE = re.compile(r"""(?<![\w"'.])(?<!protected )private (?!protected\b)""")
# A way round the compiler, or a catch-all that answers in the method's place.
_EXCUSES = re.compile(
    r"@ts-(?:expect-error|ignore|nocheck)|INVISIBLE_|\b__call(?:Static)?\(|::bind\("
)


def hidden_methods(tree: Tree, edits: list[Edit]) -> Iterator[Finding]:
    for edit, old, new in tree.rewritten(edits):
        if tree.files[edit.path].language not in _JUDGED or "private" not in new.text:
            continue
        before, after = _methods(old), _methods(new)
        hidden = {name for name in before.keys() & after.keys() if after[name] and not before[name]}
        for method in tree.graph.in_file(edit.path) if hidden else ():
            if plain_name(method) in hidden and _ends_with_its_file(tree, method):
                yield from _outside_uses(tree, method)


def _methods(version: Version) -> dict[str, bool]:
    """Whether each is private, in all of its overloads."""
    found: dict[str, bool] = {}
    for one in version.facts.outlines:
        if one.kind in ("method", "property"):
            name = re.split(r"[(#]", one.qualified)[0]
            is_private = bool(_PRIVATE.search(version.modifiers(one.slot)))
            found[name] = found.get(name, True) and is_private
    return found


def _ends_with_its_file(tree: Tree, method: StoredSymbol) -> bool:
    """Unlike a PHP trait or a partial class."""
    (holder,) = tree.graph.symbols([method.parent])
    is_shared = holder.kind == "trait" or holder.flags & Flag.PARTIAL
    return not (is_shared or _EXCUSES.search(tree.read(method.file)))


def _outside_uses(tree: Tree, method: StoredSymbol) -> Iterator[Finding]:
    for call in tree.graph.calls_to([method.row]):
        is_judged = tree.files[call.file].language in _JUDGED and call.role in ("source", "test")
        is_sure = is_judged and call.rank == EXACT and call.file != method.file
        text = tree.read(call.file) if is_sure else ""
        # TypeScript lets `cart["total"]()` through.
        if is_sure and not (_EXCUSES.search(text) or is_quoted(text, method.name)):
            message = f"`{method.name}` is still used, but {method.file} has made it private"
            yield Finding(call.file, call.line, "removed", message)
