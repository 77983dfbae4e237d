"""Uses of a `#define` or an enumerator that the change takes away. Neither is a symbol in C."""

import re
from collections.abc import Iterator

from indexer.analysis.change.edits import Edit
from indexer.analysis.change.tree import Tree
from indexer.analysis.change.version import Version, name_pattern, whole_name
from indexer.analysis.check.c_text import code_of, is_conditional
from indexer.analysis.check.findings import Finding
from indexer.analysis.check.hidden import Hidden
from indexer.analysis.check.removals import no_longer_provided
from indexer.analysis.impact.shifts import c_constants

# A variable may share a name that has no capital, or only one or two letters.
_CONSTANT = re.compile(r"(?=\w*[A-Z])\w{3,}")
_TEST = r"#[ \t]*(?:(?:el)?if|undef).*"
_PROSE = re.compile(r"(?i)\.(?:md|rst|adoc|html|texi)$|(?:^|/)(?:change|news|readme|docs?/)")


def stale_constants(tree: Tree, edits: list[Edit]) -> Iterator[Finding]:
    hidden = Hidden(tree)
    for edit, old, new in tree.rewritten(edits):
        before, after = dict(c_constants(old)), dict(c_constants(new))
        lost = set(filter(_CONSTANT.fullmatch, before.keys() - after.keys()))
        users = tree.holding(lost, tree.including(edit.path) if lost else ())
        for path, names in users:
            for name in sorted(names):
                successor = _successor(name, before, after)
                lines = _uses(code_of(tree.read(path)), name, is_renamed=bool(successor))
                if lines and not (
                    hidden.is_constant(name)
                    or _may_be_defined(tree, name, edits)
                    or (not successor and _may_come_from_library(edit, old, name))
                    or _may_come_from_build(tree, name, edits if successor else None)
                ):
                    message = no_longer_provided(name, old.path, successor)
                    yield from (Finding(path, line, "removed", message) for line in lines)


def _successor(name: str, before: dict[str, str], after: dict[str, str]) -> str | None:
    """The one new constant that has the value of the one that is lost."""
    lost, gained = (
        [one for one in own.keys() - other.keys() if own[one] == before[name]]
        for own, other in ((before, after), (after, before))
    )
    return gained[0] if len(gained) == 1 == len(lost) else None


def _uses(code: str, name: str, *, is_renamed: bool) -> list[int]:
    """To remove a switch turns it off, but a test of a renamed one is a slip."""
    word = name_pattern(name)
    if not is_renamed and re.search(_TEST + word, code):
        return []
    # After a type, it is being declared. After a dot or a scope, it is another's member.
    if re.search(
        rf"\b(?!return\b|case\b|else\b|if|defined\b|sizeof\b|undef\b)\w+ {word} *[=;[]", code
    ):
        return []
    uses = re.finditer(rf"(?<![.:#])(?<!->){word}(?!::|##)", code)
    return sorted({code.count("\n", 0, one.start()) + 1 for one in uses})


def _may_be_defined(tree: Tree, name: str, edits: list[Edit]) -> bool:
    """As another kind of thing, or by a macro that makes a list of names."""
    if any(one.family == "c" for one in tree.graph.named(name)):
        return True
    listed = re.compile(rf"(?m)^(?:#define \w+\(\w+\))?\s*\w+\(\s*{name_pattern(name)}[^;]*$")
    pasted = (one.new_text for one in edits if "##" in one.new_text and "#define" in one.new_text)
    if any(_may_paste(text, name) for text in pasted):
        return True
    return any(listed.search(one.new_text) for one in edits)


def _may_come_from_build(tree: Tree, name: str, among: list[Edit] | None) -> bool:
    """By a flag or a generator, in any file or in those of some edits."""
    paths = tree.files if among is None else [one.path for one in among if one.new]
    others = (one for one in paths if tree.files[one].family != "c" and not _PROSE.search(one))
    given = re.compile(rf"(?:\b|[-/]D){re.escape(name)}\b")
    return any(name in (text := tree.read(path)) and given.search(text) for path in others)


def _may_paste(text: str, name: str) -> bool:
    starts, ends = re.findall(r"(\w+)\s*##", text), re.findall(r"##\s*(\w+)", text)
    return name.startswith(tuple(starts)) or name.endswith(tuple(ends))


def _may_come_from_library(edit: Edit, old: Version, name: str) -> bool:
    is_named_anew = whole_name(name).search(code_of(edit.new_text))
    return bool(is_named_anew) or "#include" in edit.new_text or is_conditional(old.text, name)
