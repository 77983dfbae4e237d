"""Uses of a C macro to which the change gives another number of parameters."""

import re
from collections.abc import Iterator

from indexer.analysis.change.edits import Edit
from indexer.analysis.change.tree import Tree
from indexer.analysis.change.version import Version, name_pattern
from indexer.analysis.check.arguments.fit import counted
from indexer.analysis.check.c_text import code_of
from indexer.analysis.check.findings import Finding

_MACRO = re.compile(r"(?m)^[ \t]*#[ \t]*define[ \t]+(\w+)\(([^)]*)\)")
_UNDEFINED = re.compile(r"#\s*undef\s+(\w+)")
_SIGN = re.compile(r"[(),#]|__VA_")


def unfit_macros(tree: Tree, edits: list[Edit]) -> Iterator[Finding]:
    for edit, old, new in tree.rewritten(edits):
        if tree.files[edit.path].family != "c":
            continue
        before, after = _counts(old), _counts(new)
        changed = {name for name in before.keys() & after.keys() if before[name] != after[name]}
        # Another build may have a function or a macro of its own by that name.
        sole = {name for name in changed if after[name] is not None and _is_sole(tree, name)}
        for path, names in tree.holding(sole, tree.including(edit.path) if sole else ()):
            code = code_of(tree.read(path))
            for name in sorted(names - set(_UNDEFINED.findall(code))):
                for use in re.finditer(rf"(?<!#){name_pattern(name)}\s*\(", code):
                    given, taken = _arguments(code, use.end()), after[name] or 0
                    # `NAME()` passes no argument, or one that is empty.
                    if given and given == max(before[name] or 0, 1) != max(taken, 1):
                        message = f"`{name}` ({edit.path}) takes {counted(taken)}, not {given}"
                        line = code.count("\n", 0, use.start()) + 1
                        yield Finding(path, line, "arguments", message)


def _counts(version: Version) -> dict[str, int | None]:
    """None for a variadic macro."""
    return {
        name: None if "..." in listed else len(re.findall(r"\w+", listed))
        for name, listed in _MACRO.findall(code_of(version.text))
    }


def _is_sole(tree: Tree, name: str) -> bool:
    return sum(one.family == "c" for one in tree.graph.named(name)) == 1


def _arguments(code: str, start: int) -> int | None:
    """As the preprocessor counts them, for which only round brackets hold a comma."""
    depth, commas = 0, 0
    for sign in _SIGN.finditer(code, start):
        if sign[0] in ("#", "__VA_"):
            break
        if sign[0] == ")" and not depth:
            return commas + 1
        depth += (sign[0] == "(") - (sign[0] == ")")
        commas += sign[0] == "," and not depth
    return None
