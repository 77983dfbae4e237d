"""The uses, in other files, of a method that the change makes private."""

import re
from collections.abc import Iterator
from itertools import takewhile

from indexer.analysis.change.edits import Edit
from indexer.analysis.change.tree import Tree
from indexer.analysis.change.version import Version
from indexer.analysis.check.findings import Finding
from indexer.analysis.check.type_doubts import is_quoted
from indexer.analysis.spelling import plain_name
from indexer.kinds import Flag
from indexer.model import EXACT, Outline
from indexer.store.graph import StoredSymbol

_JUDGED = ("java", "kotlin", "csharp", "php", "typescript", "tsx")
_TRAIT = re.compile(r"\btrait \w+\s*\{")  # its code joins the class that uses it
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
            found[name] = found.get(name, True) and _is_private(version, one)
    return found


def _is_private(version: Version, method: Outline) -> bool:
    tokens = (one.text for one in version.tokens_between(method.start_line, method.line))
    before = list(takewhile(lambda text: text != method.name, tokens))
    own = set(takewhile(lambda text: text not in ("{", "}", ";"), reversed(before)))
    return "private" in own and "protected" not in own


def _ends_with_its_file(tree: Tree, method: StoredSymbol) -> bool:
    """Unlike that of a PHP trait or a partial class, or one that a Kotlin extension replaces."""
    if method.family == "jvm" and any(o.kind == "function" for o in tree.graph.named(method.name)):
        return False
    (holder,) = tree.graph.symbols([method.parent])
    is_shared = holder.kind == "trait" or holder.flags & Flag.PARTIAL
    return not (is_shared or _EXCUSES.search(tree.read(method.file)))


def _outside_uses(tree: Tree, method: StoredSymbol) -> Iterator[Finding]:
    for call in tree.graph.calls_to([method.row]):
        is_judged = tree.files[call.file].language in _JUDGED and call.role in ("source", "test")
        if not is_judged or call.rank != EXACT or call.file == method.file:
            continue
        text = tree.read(call.file)
        # TypeScript lets `cart["total"]()` through.
        if not (_EXCUSES.search(text) or _TRAIT.search(text) or is_quoted(text, method.name)):
            message = f"`{method.name}` is still used, but {method.file} has made it private"
            yield Finding(call.file, call.line, "removed", message)
