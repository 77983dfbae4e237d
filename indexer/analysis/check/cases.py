"""The labels of a Java or Swift `switch` that name an enum's removed constant, without the enum."""

from collections.abc import Iterator
from posixpath import dirname

from tree_sitter import Node

from indexer.analysis.change.edits import Edit
from indexer.analysis.change.tree import Tree
from indexer.analysis.change.version import Version, whole_name
from indexer.analysis.check.findings import Finding
from indexer.analysis.check.removals import still_used
from indexer.analysis.text_spellings import is_distinctive
from indexer.languages.call_forms.base import text_of
from indexer.languages.forms import ancestors


def stale_cases(tree: Tree, edits: list[Edit]) -> Iterator[Finding]:
    for edit in edits:
        before, after = _constants(edit.old), _constants(edit.new)
        for enum in sorted(before.keys() & after.keys()):
            lost = {name for name in before[enum] - after[enum] if not tree.graph.named(name)}
            own = tree.files[edit.path]
            for path, _ in tree.holding(lost, tree.of_family(own.family)):
                is_near = dirname(path) == dirname(edit.path)
                if tree.files[path].language == own.language and (
                    is_near or whole_name(enum).search(tree.read(path))
                ):
                    known = before[enum] | after[enum]
                    for line, name in _labels(tree.version(path), enum, lost, known):
                        yield Finding(path, line, "removed", still_used(edit, name))


def _constants(version: Version | None) -> dict[str, set[str]]:
    """By the name of their enum."""
    if not (version and version.language and version.language.name in ("java", "swift")):
        return {}
    definitions = version.facts.interface.definitions
    found: dict[str, set[str]] = {}
    for one in definitions[1:]:
        is_constant = one.name.isupper() or version.language.name == "swift"
        if definitions[one.parent].kind == "enum" and is_constant:
            found.setdefault(definitions[one.parent].name, set()).add(one.name)
    return found


def _labels(user: Version, enum: str, lost: set[str], known: set[str]) -> Iterator[tuple[int, str]]:
    """A library's enum may have the name too, so the other labels must agree."""
    for token in user.tokens:
        if token.text in lost and token.node.parent and token.node.parent.type == "switch_label":
            block = next((one for one in ancestors(token.node) if one.type == "switch_block"), None)
            labels = _labels_in(block) if block else set()
            if labels <= known:
                yield token.line, token.text
        elif token.text in lost and (switch := _swift_switch(token.node)):
            labels = _swift_labels(switch)
            # Libraries have `.failure` and `.center` too.
            is_telling = is_distinctive(token.text) or (len(labels) > 2 and enum in user.text)
            is_own = len(labels) > 1 or whole_name(enum).search(user.text)
            if is_telling and is_own and labels <= known:
                yield token.line, token.text


def _swift_switch(name: Node) -> Node | None:
    pattern = name.parent and name.parent.parent
    entry = pattern.parent if pattern and pattern.type == "switch_pattern" else None
    return entry.parent if entry and text_of(pattern).startswith(".") else None


def _swift_labels(switch: Node) -> set[str]:
    patterns = (one for entry in switch.children for one in entry.children)
    written = (text_of(one) for one in patterns if one.type == "switch_pattern")
    return {one.partition("(")[0].rpartition(".")[2] for one in written}


def _labels_in(block: Node) -> set[str]:
    labels = (one for arm in block.children for one in arm.children if one.type == "switch_label")
    return {text_of(name) for label in labels for name in label.named_children}
