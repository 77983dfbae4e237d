"""What the index holds, what it could not use, and why."""

import shutil
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from indexer.analysis.lookup import is_under
from indexer.model import ROLES, FileRow
from indexer.scan.formats import is_strict_manifest, manifest_error_line
from indexer.store.graph import Graph
from indexer.store.lookups import all_files, link_faults, unresolved_imports

NO_PARSER = "text only"


@dataclass(frozen=True)
class Remark:
    path: str
    line: int  # 0 for a whole file or folder
    detail: str


@dataclass(frozen=True)
class Status:
    """The state of the whole tree, a folder or one file."""

    path: str  # empty for the root
    is_indexed: bool
    reason: str | None  # why it is out, or why a file has its role
    role: str | None  # of a single file
    files: int
    lines: int
    languages: dict[str, dict[str, int]]  # files by language, then by role
    parse_errors: list[Remark]
    unresolved_imports: list[Remark]  # they point into the tree, which lacks the name
    outside_imports: dict[str, int]  # by package, the most imported first
    skipped: list[Remark]  # listed, but not read
    left_out: list[Remark]  # by an ignore rule or the settings
    git: bool
    used_git: bool  # whether git listed the files
    ripgrep: bool
    unlinked: list[Remark]  # read, but their calls are only possible ones


def status(
    graph: Graph,
    path: str,
    text_of: Callable[[str], str],
    *,
    is_indexed: bool,
    reason: str | None,
    left_out: dict[str, str],
) -> Status:
    files = [file for file in all_files(graph) if is_under(file.path, path)]
    files.sort(key=lambda file: ROLES.index(file.role))
    read = [file for file in files if not file.skipped]
    order = {file.path: position for position, file in enumerate(files)}
    imports = sorted(
        (row for row in unresolved_imports(graph) if row[0] in order), key=lambda row: order[row[0]]
    )
    outside = Counter(
        _package(specifier or name) for *_, name, specifier, is_missing in imports if not is_missing
    )
    faults = link_faults(graph)
    return Status(
        path=path,
        is_indexed=is_indexed,
        reason=reason,
        role=next((file.role for file in read if file.path == path), None),
        files=len(read),
        lines=sum(file.lines for file in read),
        languages=_languages(read),
        parse_errors=list(_syntax_errors(read, text_of)),
        unresolved_imports=[
            Remark(
                file, line, f"{name} from {specifier}" if name not in ("", specifier) else specifier
            )
            for file, line, name, specifier, is_missing in imports
            if is_missing
        ],
        outside_imports=dict(outside.most_common()),
        skipped=[
            Remark(file.path, 0, file.skipped or "")
            for file in sorted(files, key=lambda file: file.skipped == "binary")
            if file.skipped
        ],
        left_out=[
            Remark(one, 0, why) for one, why in sorted(left_out.items()) if is_under(one, path)
        ],
        git=bool(shutil.which("git")),
        used_git=bool(graph.meta("used_git")),
        ripgrep=bool(shutil.which("rg")),
        unlinked=[Remark(file.path, 0, faults[file.path]) for file in read if file.path in faults],
    )


def _syntax_errors(files: list[FileRow], text_of: Callable[[str], str]) -> Iterator[Remark]:
    for file in files:
        if file.error_line:
            yield Remark(file.path, file.error_line, "syntax error")
        elif is_strict_manifest(file.path) and (
            line := manifest_error_line(file.path, text_of(file.path))
        ):
            yield Remark(file.path, line, "syntax error, so none of this manifest is used")


def _languages(files: list[FileRow]) -> dict[str, dict[str, int]]:
    roles: dict[str, Counter[str]] = {}
    for file in files:
        roles.setdefault(file.language or NO_PARSER, Counter())[file.role] += 1
    order = sorted(roles, key=lambda name: (name == NO_PARSER, -roles[name].total(), name))
    return {name: dict(roles[name]) for name in order}


def _package(specifier: str) -> str:
    """`os.path` is of `os`; a specifier with slashes is kept, as its parts can mean anything."""
    return specifier if "/" in specifier else specifier.partition(".")[0] or specifier
