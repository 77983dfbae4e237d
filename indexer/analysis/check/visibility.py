"""The uses, in other files, of a function that the change hides from them."""

import re
from collections.abc import Iterator
from posixpath import dirname

from indexer.analysis.change.edits import Edit
from indexer.analysis.change.tree import Tree
from indexer.analysis.change.version import name_pattern
from indexer.analysis.check.access import JUDGED, Access, accesses
from indexer.analysis.check.findings import Finding
from indexer.analysis.check.type_doubts import is_quoted
from indexer.analysis.prototypes import bodies_of
from indexer.analysis.spelling import module_segments, plain_name
from indexer.kinds import Flag
from indexer.model import EXACT
from indexer.store.graph import StoredCall, StoredSymbol

_TRAIT = re.compile(r"\btrait \w+\s*\{")  # in PHP, its code joins the class that uses it
# A way round the compiler, or a catch-all that answers in the method's place.
_EXCUSES = re.compile(
    r"@ts-(?:expect-error|ignore|nocheck)|INVISIBLE_|\b__call(?:Static)?\(|::bind\("
    r"|^\s*(?:template.*)?\bfriend\b|FRIEND_TEST|define private|\bdef method_missing"
    r"|NoMethodError|#\[path\b|\binclude!",
    re.MULTILINE,
)
_SUBCLASS = re.compile(r"\bextends\b|\bnew [\w.<>]+\([^;]*\) *\{")
_CHILD_MODULE = re.compile(r"\bmod (?:r#)?(\w+)")
_PACKAGE = re.compile(r"(?m)^package ([\w.]+)")


def hidden_methods(tree: Tree, edits: list[Edit]) -> Iterator[Finding]:
    for edit, old, new in tree.rewritten(edits):
        if tree.files[edit.path].language not in JUDGED:
            continue
        before, after = accesses(old), accesses(new)
        hidden = {name for name in before.keys() & after.keys() if after[name] < before[name]}
        for method in tree.graph.in_file(edit.path) if hidden else ():
            if plain_name(method) in hidden and _ends_with_its_file(tree, method):
                yield from _outside_uses(tree, method, after[plain_name(method)])


def _ends_with_its_file(tree: Tree, method: StoredSymbol) -> bool:
    """Unlike that of a PHP trait or a partial class, or one that a Kotlin extension replaces."""
    if method.family == "jvm" and any(o.kind == "function" for o in tree.graph.named(method.name)):
        return False
    if method.family == "rust" and any(
        o.flags & Flag.DECLARATION for o in tree.graph.named(method.name)
    ):
        return False  # a trait's method may take its place
    if method.family == "ruby":
        reopened = re.compile(rf"\bpublic[ (].*(?:\*|:{name_pattern(method.name)})")
        holders = tree.holding({method.name}, tree.of_family("ruby"))
        if any(reopened.search(tree.read(path)) for path, _ in holders):
            return False
    (holder,) = tree.graph.symbols([method.parent])
    is_shared = holder.kind == "trait" or holder.flags & Flag.PARTIAL
    return not ((is_shared and method.family != "ruby") or _EXCUSES.search(tree.read(method.file)))


def _outside_uses(tree: Tree, method: StoredSymbol, access: Access) -> Iterator[Finding]:
    targets = [method, *(bodies_of(tree.graph, method) if method.is_prototype else ())]
    for call in tree.graph.calls_to(one.row for one in targets):
        is_judged = tree.files[call.file].language in JUDGED and call.role in ("source", "test")
        if not is_judged or call.rank != EXACT or call.file == method.file:
            continue
        if not (_EXCUSES.search(tree.read(call.file)) or _may_see(tree, call, method, access)):
            message = f"`{method.name}` is still used, but {method.file} has made it {access.word}"
            yield Finding(call.file, call.line, "removed", message)


def _may_see(tree: Tree, call: StoredCall, method: StoredSymbol, access: Access) -> bool:
    text = tree.read(call.file)
    match method.family:
        case "rust":  # a module's children see all that it has
            children = _CHILD_MODULE.findall(tree.read(method.file))
            return not set(children).isdisjoint(module_segments(call.file))
        case "ruby":  # a call with no receiver may be private
            line = text.split("\n")[call.line - 1]
            return not re.search(rf"(?<!\bself)\.{re.escape(method.name)}(?![\w?!])", line)
        case "c":  # its class's other methods may lie anywhere
            return plain_name(method).split(".")[-2] in re.split(r"[.(#]", call.caller_name)
    if access > Access.PRIVATE:
        is_beside = dirname(call.file) == dirname(method.file)
        is_beside |= _PACKAGE.findall(text) == _PACKAGE.findall(tree.read(method.file))
        may_inherit = tree.files[call.file].language != "java" or _SUBCLASS.search(text)
        return is_beside or (access == Access.PROTECTED and bool(may_inherit))
    # TypeScript lets `cart["total"]()` through.
    return bool(_TRAIT.search(text) or is_quoted(text, method.name))
