"""Uses of a `#define` or an enumerator that the change takes away. Neither is a symbol in C."""

import re
from collections.abc import Iterator

from indexer.analysis.change.edits import Edit
from indexer.analysis.change.renames import definitions_of
from indexer.analysis.change.tree import Tree
from indexer.analysis.change.version import WORD, Version, name_pattern, whole_name
from indexer.analysis.check.c_text import (
    code_of,
    conditional_lines,
    constants_in,
    is_conditional,
    kept_for_old_builds,
)
from indexer.analysis.check.findings import Finding
from indexer.analysis.check.removals import no_longer_provided
from indexer.analysis.impact.shifts import c_constants
from indexer.kinds import Flag

# A variable may share a name that has no capital, or only one or two letters.
_CONSTANT = re.compile(r"(?=\w*[A-Z])\w{3,}")
_SWITCH_VALUES = ("", "0", "1")
_AFTER_TYPE = r"\b(?!(?:return|case|else|if\w*|defined|sizeof|undef)\b)\w+[ &*]+NAME *[=;,)>[]"
_INCLUDE = re.compile(r"#\s*include.*")
_SYSTEM_INCLUDE = re.compile(r"#\s*include\s*<")
_FIRST_ARGUMENT = re.compile(r"\w\(\s*(\w+)\s*[,)]")
_PROSE = re.compile(r"(?i)\.(?:md|rst|adoc|html|texi)$|(?:^|/)(?:change|news|readme|docs?/)")


def stale_constants(tree: Tree, edits: list[Edit]) -> Iterator[Finding]:
    for edit, old, new in tree.rewritten(edits):
        before, after = dict(c_constants(old)), dict(c_constants(new))
        lost = _undefined(tree, old, before.keys() - after.keys())
        for path, names in tree.holding(lost, tree.including(edit.path) if lost else ()):
            code = _INCLUDE.sub("", code_of(tree.read(path)))
            for name in sorted(names):
                successor = _successor(tree, edits, name, before, after)
                # To remove a constant may turn code off, but a test of a renamed one is a slip.
                spared = kept_for_old_builds(path, edits) if successor else conditional_lines(code)
                lines = _uses(code, name) - spared
                if lines and not (
                    _may_be_made(name, edit, edits)
                    or (not successor and _may_be_optional(name, before, old, edits))
                    or _may_come_from_build(tree, name, edits if successor else None)
                ):
                    message = no_longer_provided(name, old.path, successor)
                    yield from (Finding(path, line, "removed", message) for line in sorted(lines))


def _undefined(tree: Tree, old: Version, names: set[str]) -> set[str]:
    """Those that no file has now. The resolver judges the members of a named enum of C++."""
    resolved = {one.name for _, one in definitions_of(old) if not one.flags & Flag.ALIAS}
    left = set(filter(_CONSTANT.fullmatch, names - resolved))
    for path, _ in tree.holding(set(left), tree.of_family("c")):
        left -= constants_in(tree.read(path))
    return {name for name in left if all(one.family != "c" for one in tree.graph.named(name))}


def _successor(
    tree: Tree, edits: list[Edit], name: str, before: dict[str, str], after: dict[str, str]
) -> str | None:
    """The one new name with the value of the lost one. A switch that is flipped is not new."""
    lost, gained = (
        [one for one in own.keys() - other.keys() if own[one] == before[name]]
        for own, other in ((before, after), (after, before))
    )
    if not len(gained) == 1 == len(lost):
        return None
    if before[name] in _SWITCH_VALUES:
        others = set(tree.of_family("c")) - {one.path for one in edits}
        is_known = any(whole_name(gained[0]).search(one.old.text) for one in edits if one.old)
        is_alike = set(name.split("_")) & set(gained[0].split("_"))
        if is_known or not is_alike or any(tree.holding(set(gained), others)):
            return None
    return gained[0]


def _uses(code: str, name: str) -> set[int]:
    word = name_pattern(name)
    # In capitals, `a * NAME;` is a product. Otherwise it may declare a variable.
    declared = _AFTER_TYPE.replace("[ &*]", " ") if name.isupper() else _AFTER_TYPE
    if re.search(declared.replace("NAME", word), code):
        return set()
    uses = re.finditer(rf"(?<![.:#])(?<!->){word}(?!::|##)", code)
    return {code.count("\n", 0, one.start()) + 1 for one in uses}


def _may_be_made(name: str, loser: Edit, edits: list[Edit]) -> bool:
    """By a macro that makes a list of names, or pastes them together."""
    parts = tuple(_FIRST_ARGUMENT.findall(re.sub(r"#\s*define.*", "", loser.new_text)))
    if name.startswith(parts) or name.endswith(parts):
        return True
    listed = re.compile(rf"(?m)^(?:#define \w+\(\w+\))?\s*\w+\(\s*{name_pattern(name)}[^;]*$")
    texts = [one.new_text for one in edits]
    return any(("##" in text and _may_paste(text, name)) or listed.search(text) for text in texts)


def _may_paste(text: str, name: str) -> bool:
    starts, ends = re.findall(r"(\w+)\s*##", text), re.findall(r"##\s*(\w+)", text)
    return name.startswith(tuple(starts)) or name.endswith(tuple(ends))


def _may_be_optional(name: str, before: dict[str, str], old: Version, edits: list[Edit]) -> bool:
    """A switch, or a macro that a library has too. The tree's own tend to share a prefix."""
    if before[name] in _SWITCH_VALUES or is_conditional(old.text, name):
        return True
    own = next(one for one in edits if one.old is old)
    if name in WORD.findall(code_of(own.new_text)) or _INCLUDE.search(own.new_text):
        return True
    if not re.search(rf"#\s*define\s+{name_pattern(name)}", old.text):
        return False
    prefix = name.partition("_")[0] + "_"
    is_own = any(one.startswith(prefix) for one in before.keys() - {name})
    texts = (old.text, *(one.new_text for one in edits))
    return not is_own and any(map(_SYSTEM_INCLUDE.search, texts))


def _may_come_from_build(tree: Tree, name: str, among: list[Edit] | None) -> bool:
    """By a flag or a generator, in any file or in those of some edits."""
    paths = tree.files if among is None else [one.path for one in among if one.new]
    others = (one for one in paths if tree.files[one].family != "c" and not _PROSE.search(one))
    given = re.compile(rf"(?:\b|[-/]D){re.escape(name)}\b")
    return any(name in (text := tree.read(path)) and given.search(text) for path in others)
