"""Java types that a change leaves without the import that other files have for them."""

import re
from collections.abc import Iterator
from itertools import islice

from tree_sitter import Node

from indexer.analysis.change.edits import Edit
from indexer.analysis.change.tree import Tree
from indexer.analysis.change.version import Token, Version
from indexer.analysis.check.findings import Finding
from indexer.kinds import TYPE_KINDS
from indexer.languages.forms import ancestors

_PACKAGE = re.compile(r"(?m)^[ \t]*package +([\w.]+)")
_WILDCARD = re.compile(r"(?m)(?:^|(?<=;))[ \t]*import (?:module |[\w. ]+\*)")
_SUPERTYPES = ("superclass", "super_interfaces", "extends_interfaces")
_IMPORT = re.compile(r"(?m)(?:^|(?<=;))[ \t]*import +(?:static +)?([\w.]+)\.([A-Z]\w*)\b(?!\.)")
_DECLARATIONS = ("_declaration", "_declarator", "_parameter", "enum_constant")
# What Android generates in a package, and the types of `java.lang`, which libraries repeat.
_NEEDS_NONE = re.compile(
    r"B?R|BuildConfig|Manifest|Boolean|Byte|Char(?:acter|Sequence)|Class\w*|Compiler|Deprecated"
    r"|Double|Enum|Float|IO|Integer|Long|Math|Module\w*|Number|Object|Override|Package|Process\w*"
    r"|Record|Runtime|SecurityManager|Short|Stack\w+|String\w*|Suppress\w+|System|Thread\w*|Void"
    r"|\w*(?:able|Error|(?<!IO)Exception)"
)


def unimported_types(tree: Tree, edits: list[Edit]) -> Iterator[Finding]:
    lacking = {edit.path: _newly_bare(edit) for edit in edits if _is_judged(tree, edit)}
    names = {name for bare in lacking.values() for name in bare}
    sources: dict[str, set[str]] = {}
    holders = tree.holding(names, tree.of_family("jvm")) if names else ()
    olds = (edit.old.text for edit in edits if edit.old and edit.path in lacking)
    for text in (*(tree.read(path) for path, _ in holders), *olds):
        for package, name in _IMPORT.findall(text):
            sources.setdefault(name, set()).add(package)
    for path, bare in lacking.items():
        for name, line in bare.items():
            packages = sources.get(name, set())
            if packages and not _may_be_at_hand(tree, path, name, packages):
                source = " or ".join(f"{one}.{name}" for one in sorted(packages)[:2])
                yield Finding(path, line, "missing", f"`{name}` is not imported; add {source}?")


def _is_judged(tree: Tree, edit: Edit) -> bool:
    file = tree.files[edit.path] if edit.new else None
    if file is None or file.language != "java" or file.error_line:
        return False
    return file.role in ("source", "test") and "/resources/" not in edit.path


def _newly_bare(edit: Edit) -> dict[str, int]:
    assert edit.new
    now = _bare_types(edit.new)
    before = _bare_types(edit.old) if now and edit.old and edit.old.language else {}
    return {name: line for name, line in now.items() if name not in before}


def _bare_types(version: Version) -> dict[str, int]:
    """The first line of each type that the file uses, and neither declares nor imports."""
    if _WILDCARD.search(version.text) or not _PACKAGE.search(version.text):
        return {}
    given = {name for _, name in _IMPORT.findall(version.text)}
    used: dict[str, int] = {}
    for token in version.tokens:
        if token.is_name and token.text[0].isupper() and token.text not in given:
            if _declares(token):
                given.add(token.text)
            elif _names_type(token):
                used.setdefault(token.text, token.line)
    return {name: line for name, line in used.items() if name not in given}


def _declares(token: Token) -> bool:
    holder = token.node.parent
    if holder is None or not holder.type.endswith(_DECLARATIONS):
        return False
    return holder.type == "type_parameter" or holder.child_by_field_name("name") == token.node


def _names_type(token: Token) -> bool:
    node, holder = token.node, token.node.parent
    if holder is None or (node.prev_sibling and node.prev_sibling.type == "."):
        return False
    if node.type == "type_identifier":  # in `outer.new Inner()` it is a member
        return holder.type != "object_creation_expression" or holder.children[0].type == "new"
    is_owner = holder.child_by_field_name("object") == node and not token.text.isupper()
    return is_owner or holder.type in ("annotation", "marker_annotation")


def _may_be_at_hand(tree: Tree, path: str, name: str, packages: set[str]) -> bool:
    """As a type that its own package has or generates, or a nested one that it inherits."""
    own = _PACKAGE.findall(tree.read(path))
    is_nested = any(one.rpartition(".")[2][:1].isupper() for one in packages)
    if is_nested or not packages.isdisjoint(own) or _NEEDS_NONE.fullmatch(name):
        return True
    # A library's class may have a `Context` or a `Type` inside it.
    may_be_nested = name[1:].islower() and not packages <= {"java.util"}
    if may_be_nested and _may_inherit_unseen(tree, path):
        return True
    types = (one for one in tree.graph.named(name) if one.family in ("jvm", "proto"))
    return any(
        one.family == "proto"
        or one.qualified != name
        or _PACKAGE.findall(tree.read(one.file)) == own
        for one in types
        if one.kind in TYPE_KINDS or one.kind == "field"
    )


def _may_inherit_unseen(tree: Tree, path: str) -> bool:
    """Unless each supertype in the file is the tree's, and has none of its own."""
    for name in _supertypes(tree.version(path)):
        homes = [one.file for one in tree.graph.named(name) if one.kind in TYPE_KINDS]
        if not homes or any(_supertypes(tree.version(home)) for home in homes if home != path):
            return True
    return False


def _supertypes(version: Version) -> set[str]:
    """The names in `extends` and `implements`, and those of anonymous classes."""

    def is_inherited(written: Node) -> bool:
        is_made = written.type == "object_creation_expression"
        return written.type in _SUPERTYPES or (
            is_made and written.children[-1].type == "class_body"
        )

    types = (one for one in version.tokens if one.node.type == "type_identifier")
    return {one.text for one in types if any(map(is_inherited, islice(ancestors(one.node), 3)))}
