"""Build files that still list a file which the change moved or removed."""

import posixpath
import re
from collections.abc import Iterator

from indexer.analysis.change.edits import Edit
from indexer.analysis.change.tree import Tree
from indexer.analysis.check.findings import Finding
from indexer.analysis.check.unindexed import Unindexed
from indexer.languages.layout import join

_BUILD_FILE = re.compile(
    r"(?:^|/)(?:CMakeLists\.txt|meson\.build|(?:GNUm|M)akefile(?:\.am)?|BUILD(?:\.bazel|\.gn)?"
    r"|Dockerfile|package\.json|Cargo\.toml|[^/]+\.gyp)$"
)
_WORKFLOW = re.compile(r"\.github/workflows/[^/]+\.ya?ml")
_OWN_FOLDER = re.compile(r"\$\{CMAKE_CURRENT_(?:SOURCE|LIST)_DIR\}/|\$\(srcdir\)/")
_PATH = re.compile(r"[^\s\"'(),;:=\[\]]*[})][^\s\"'(),;:=\[\]]+|[^\s\"'(),;:=\[\]]+")
# After these, a path may start in another folder, or need not exist.
_LOOSE = re.compile(r"(?i)\b(?:cd|rm|exclude|exists|wildcard|remove_item|clean\w*)\b|--from=| -C ")


def stale_paths(tree: Tree, edits: list[Edit]) -> Iterator[Finding]:
    gone = {edit.old.path: edit for edit in edits if edit.old and edit.old.path not in tree.files}
    unindexed = Unindexed(tree)
    for path in tree.files if gone else ():
        is_build = _BUILD_FILE.search(path) or _WORKFLOW.fullmatch(path)
        if not is_build or tree.files[path].role in ("generated", "vendored"):
            continue
        for line, place in _listed(path, tree.read(path)):
            edit = gone.get(place)
            if edit and not (_may_be_made(tree, edits, path, place) or unindexed.is_ignored(place)):
                fate = f"is now {edit.path}" if edit.new else "is removed"
                yield Finding(path, line, "removed", f"{place} is still named, but {fate}")


def _listed(path: str, text: str) -> Iterator[tuple[int, str]]:
    is_workflow = bool(_WORKFLOW.fullmatch(path))
    if is_workflow and re.search(r"working-directory|\bcd ", text):
        return
    folder = "" if is_workflow else posixpath.dirname(path)
    for number, line in enumerate(text.split("\n"), 1):
        code = _OWN_FOLDER.sub("", line.partition("#")[0])
        for word in () if _LOOSE.search(code) else _PATH.findall(code):
            if "." in word or "/" in word:
                yield number, join(folder, word)


def _may_be_made(tree: Tree, edits: list[Edit], build_file: str, place: str) -> bool:
    """By a rule, or from a file of the same stem, such as `version.h.in` or `index.ts`."""
    name = re.escape(posixpath.basename(place))
    if re.search(
        rf"(?m)^\S*{name}[^:=\n]*:|\b(?:OUTPUT|outs?|output)\b.*{name}", tree.read(build_file)
    ):
        return True
    stem = posixpath.splitext(place)[0]
    sources = (f"{place}.in", *(stem + end for end in (".ts", ".tsx", ".y", ".l", ".pyx", ".rl")))
    written = (one.new_text for one in edits if one.path == build_file)
    return any(one in tree.files for one in sources) or any(re.search(name, one) for one in written)
