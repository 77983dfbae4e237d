"""Build files that still list a file of code which the change moved or removed."""

import posixpath
import re
from collections.abc import Iterator

from indexer.analysis.change.edits import Edit
from indexer.analysis.change.tree import Tree
from indexer.analysis.check.findings import Finding
from indexer.analysis.check.unindexed import Unindexed
from indexer.languages.layout import join

_WORKFLOW = r"\.github/workflows/[^/]+\.ya?ml"
# By a build file's path: the lines on which a path starts at its folder, and has to exist.
_STRICT_LINES = {
    r"(?:.*/)?(?:CMakeLists\.txt|meson\.build|BUILD(?:\.bazel|\.gn)?|[^/]+\.gyp)": "",
    r"(?:.*/)?(?:(?:GNUm|M)akefile(?:\.am)?|package\.json)": "",
    r"(?:.*/)?Cargo\.toml": r"\s*(?:path|build) *=",
    "Dockerfile": r"(?:COPY|ADD) (?!--from)",
    _WORKFLOW: r"(?!\s*- *\S+\s*$)",
}
_BUILD_FILE = re.compile("|".join(_STRICT_LINES))
_OWN_FOLDER = re.compile(r"\$\{CMAKE_CURRENT_(?:SOURCE|LIST)_DIR\}/|\$\(srcdir\)/")
_PATH = re.compile(r"(?:\)(?=\S))?[^\s\"'(),;:=\[\]]+")
_LOOSE = re.compile(
    r"(?i)(?<![\w./-])(?:cd|rm|exclude|exists|wildcard|remove_item|\w*cleanfiles|hashFiles)(?![\w.])"
    r"| -[Cfe] "
)
# With these, any path of the file may start in another folder.
_OTHER_FOLDER = re.compile(r"(?i)\b(?:vpath|addprefix|working-directory)\b|\(TRANSFORM\b")
_NEW_RULE = re.compile(r"(?m)^\S[^=\n]*:(?!=)|custom_|configure_file|genrule")
_SOURCES = (".ts", ".tsx", ".y", ".l", ".pyx", ".rl")


def stale_paths(tree: Tree, edits: list[Edit]) -> Iterator[Finding]:
    of_code = ((edit.old.path, edit) for edit in edits if edit.old and edit.old.language)
    gone = {path: edit for path, edit in of_code if path not in tree.files}
    unindexed = Unindexed(tree)
    for path in filter(_BUILD_FILE.fullmatch, tree.files if gone else ()):
        if tree.files[path].role in ("generated", "vendored"):
            continue
        written = "".join(edit.new_text for edit in edits if edit.path == path)
        for line, place in _listed(path, tree.read(path)):
            edit = gone.get(place)
            if edit and not (
                _may_be_made(tree, path, written, place) or unindexed.is_ignored(place)
            ):
                fate = f"is now {edit.path}" if edit.new else "is removed"
                yield Finding(path, line, "removed", f"{place} is still named, but {fate}")


def _listed(path: str, text: str) -> Iterator[tuple[int, str]]:
    is_workflow = re.fullmatch(_WORKFLOW, path)
    if _OTHER_FOLDER.search(text) or (is_workflow and re.search(r"\bcd ", text)):
        return
    if re.search(r"(?mi)^project *\(", text):
        text = text.replace("${PROJECT_SOURCE_DIR}/", "")
    strict = next(lines for name, lines in _STRICT_LINES.items() if re.fullmatch(name, path))
    folder = "" if is_workflow else posixpath.dirname(path)
    for number, line in enumerate(text.split("\n"), 1):
        code = _OWN_FOLDER.sub("", line.partition("#")[0])
        if re.match(strict, code) and not _LOOSE.search(code):
            paths = (word for word in _PATH.findall(code) if "." in word or "/" in word)
            yield from ((number, join(folder, word)) for word in paths)


def _may_be_made(tree: Tree, build_file: str, written: str, place: str) -> bool:
    """By a rule, or from a file of the same stem, such as `version.h.in` or `index.ts`."""
    name, stem = posixpath.basename(place), posixpath.splitext(place)[0]
    if any(one in tree.files for one in (f"{place}.in", *(stem + end for end in _SOURCES))):
        return True
    word = re.escape(name)
    rule = re.compile(rf"(?m)^\S*{word}[^:=\n]*:|\b(?:OUTPUT|outs?|output)\b.*{word}")
    return bool(name in written or _NEW_RULE.search(written) or rule.search(tree.read(build_file)))
