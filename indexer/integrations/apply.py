"""Reading the user's files, putting mapgen's entries in or taking them out, and writing back."""

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from difflib import unified_diff
from pathlib import Path
from typing import Literal

from indexer.integrations.parts import Part, UneditableError
from indexer.integrations.targets import (
    AGENTS,
    GITHUB,
    check_source,
    instructions,
    parts_of,
    workflow_for,
)
from indexer.scan.git import folder_in_repository
from indexer.store.files import write_atomically

_BOM = "\ufeff"


@dataclass(frozen=True)
class Edit:
    path: str
    action: Literal["create", "update", "delete", "keep", "skip"]
    diff: str = ""
    # For "skip": why the file was left alone, and the entry to add or remove by hand.
    problem: str = ""
    snippet: str = ""


def install(root: str, target: str, source: str, dry_run: bool) -> list[Edit]:
    parts = parts_of(target, source)
    check_source(target, source)
    if target == GITHUB and (folder := folder_in_repository(root)):
        problem = "GitHub reads workflows only at the top of the repository, so put it there"
        return [Edit(parts[0].path, "skip", problem=problem, snippet=workflow_for(source, folder))]
    if target in AGENTS:
        parts.insert(0, instructions())
    return [_edit(root, part, part.add, dry_run) for part in _distinct(root, parts)]


def uninstall(root: str, target: str, dry_run: bool) -> list[Edit]:
    parts = _distinct(root, [instructions(), *parts_of(target)])
    own = {_place(root, part) for part in parts}

    def is_there(part: Part) -> bool:
        return _place(root, part) not in own and bool(_edit(root, part, part.remove, True).diff)

    others = (parts_of(agent) for agent in AGENTS if agent != target)
    # Agents may share a file through a link.
    needed = {
        _place(root, one) for theirs in others if any(map(is_there, theirs)) for one in theirs
    }
    if needed or target not in AGENTS:
        del parts[0]
    return [
        Edit(one.path, "keep")
        if _place(root, one) in needed
        else _edit(root, one, one.remove, dry_run)
        for one in parts
    ]


def _place(root: str, part: Part) -> Path:
    return Path(os.path.realpath(os.path.join(root, part.path)))


def _distinct(root: str, parts: list[Part]) -> list[Part]:
    """One part a file: CLAUDE.md is often a link to AGENTS.md, and must not import itself."""
    by_place: dict[Path, Part] = {}
    for part in parts:
        by_place.setdefault(_place(root, part), part)
    return list(by_place.values())


def _edit(root: str, part: Part, change: Callable[[str], str], dry_run: bool) -> Edit:
    place = _place(root, part)
    try:
        saved = _read(root, place)
        is_crlf = saved.count("\r\n") == saved.count("\n") > 0
        old = saved.removeprefix(_BOM).replace("\r\n" if is_crlf else "\n", "\n")
        new = change(old)
    except UneditableError as error:
        return Edit(part.path, "skip", problem=str(error), snippet=part.add(""))
    if new == old:
        return Edit(part.path, "keep")
    is_deleted = not new and not Path(root, part.path).is_symlink()  # a link keeps its target
    new = new or ("" if is_deleted else part.blank)
    lines = unified_diff(old.splitlines(), new.splitlines(), part.path, part.path, lineterm="")
    action: Literal["create", "update"] = "update" if place.exists() else "create"
    edit = Edit(part.path, "delete" if is_deleted else action, "\n".join(lines))
    if is_deleted and not dry_run:
        _delete(root, place)
    elif not dry_run:
        start = _BOM if saved.startswith(_BOM) else ""
        write_atomically(place, start + new.replace("\n", "\r\n" if is_crlf else "\n"))
    return edit


def _read(root: str, place: Path) -> str:
    if not place.is_relative_to(root):
        raise UneditableError("a link leads it out of the repository")
    try:
        return place.read_bytes().decode()
    except FileNotFoundError:
        return ""
    except UnicodeDecodeError as error:
        raise UneditableError("it is not saved as UTF-8") from error
    except OSError as error:
        raise UneditableError(f"it cannot be read ({error.strerror})") from error


def _delete(root: str, place: Path) -> None:
    """The file, and the folders that this leaves empty, up to one that an agent's link leads to."""
    place.unlink()
    paths = (Path(root, part.path) for agent in AGENTS for part in parts_of(agent))
    linked = {os.path.realpath(one) for path in paths for one in path.parents if one.is_symlink()}
    with suppress(OSError):
        for folder in place.relative_to(root).parents[:-1]:
            if str(Path(root, folder)) in linked:
                break
            Path(root, folder).rmdir()
