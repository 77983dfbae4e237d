"""Which task is current in a worktree, also after a change of branch."""

import re
from collections.abc import Callable, Collection
from typing import NamedTuple

from indexer.scan.git import run_git

_AWAY = "away"
_HEADS = "refs/heads/"
_MAX_STASHES, _MAX_MOVES = 3, 500
_CHECKOUT = re.compile(r"(?m)^checkout: moving from (\S+) to (\S+)$")


class Turn(NamedTuple):
    """A task that was made current. Turns are listed from the latest back."""

    task: str
    branch: str = ""
    was_away: bool = False  # at the latest turn, on another branch, its folder was not there


def read_turns(text: str) -> list[Turn]:
    rows = filter(None, map(str.split, text.splitlines()))
    return [Turn(row[0], "".join(row[1:2]), row[2:] == [_AWAY]) for row in rows]


def write_turns(turns: list[Turn]) -> str:
    rows = ((one.task, one.branch, _AWAY if one.was_away and one.branch else "") for one in turns)
    return "".join(" ".join(row).rstrip() + "\n" for row in rows)


def current_task(
    root: str, turns: list[Turn], present: Collection[str], is_closed: Callable[[str], bool]
) -> str | None:
    """An open task that came back with its branch, or else the latest that the checkout has."""
    here = [one for one in turns if one.task in present]
    back = [one for one in here if one.was_away and not is_closed(one.task)]
    branch = _continued(root, {one.branch for one in turns}) if back else ""
    return next((one.task for one in [*(o for o in back if o.branch == branch), *here]), None)


def task_of_branch(root: str, turns: list[Turn], current: str) -> str:
    """The task that was last current on this branch, if `current` never was."""
    if len({one.branch for one in turns}) < 2 or not (branch := _branch(root)):
        return ""
    own = [one.task for one in turns if one.branch == branch]
    return own[0] if own and current not in own else ""


def with_turn(root: str, turns: list[Turn], task: str, present: Collection[str]) -> list[Turn]:
    """Only a task of another branch can become current again by itself."""
    branch = _branch(root)
    kept = [
        one._replace(was_away=one.task not in present and one.branch != branch)
        for one in turns
        if one.task not in present or one.branch not in (branch, "")
    ]
    return [Turn(task, branch), *kept]


def is_in_git(root: str, folder: str) -> bool:
    """Whether any branch or stash has held the folder."""
    held = run_git(root, "rev-list", "--all", "-1", "--", folder)
    return bool(held or stash_with(root, folder))


def stash_with(root: str, folder: str) -> str | None:
    """The latest stash that took a folder away, as `git stash -u` does with uncommitted notes."""
    for stash in _stashes(root):
        # Its third parent has the untracked files, and its first is the commit that it stands on.
        untracked, own, base = (
            run_git(root, "rev-parse", "--verify", "-q", f"{stash}{part}:./{folder}")
            for part in ("^3", "", "^1")
        )
        if untracked or (own and not base):
            return stash
    return None


def stash_with_notes(root: str, folder: str, known: Collection[str]) -> str | None:
    """The latest stash that holds an entry of a task whose id is not among the `known`."""

    def ids_in(commit: str) -> set[str]:
        found = run_git(root, "grep", "-hoE", "^- [a-z]+ [0-9a-f]{4}:", commit, "--", folder)
        return set(re.findall(r"(\w+):", found or ""))

    for stash in _stashes(root):
        if (ids_in(stash) | ids_in(f"{stash}^3")).difference(ids_in(f"{stash}^1"), known):
            return stash
    return None


def is_on_other_branch(root: str, turns: list[Turn], task: str, path: str) -> bool:
    """Whether a file of the task is committed on a branch where it was current, and not here."""
    own = {one.branch for one in turns if one.task == task}
    branches = [one for one in own - {_branch(root)} if one.startswith(_HEADS)]
    return any(run_git(root, "rev-parse", "--verify", "-q", f"{one}:./{path}") for one in branches)


def _stashes(root: str) -> list[str]:
    listed = run_git(root, "log", "-g", f"-{_MAX_STASHES}", "--format=%gd", "refs/stash", "--")
    return (listed or "").split()


def _continued(root: str, known: Collection[str]) -> str:
    """The branch whose work goes on: in a rebase, on a detached head, or under a new name."""
    if (branch := _branch(root)) and branch in known:
        return branch
    moves = [[_HEADS + one for one in move] for move in _CHECKOUT.findall(_reflog(root, "HEAD"))]
    if not branch:
        visited = (one for move in moves for one in reversed(move))
        return next((one for one in visited if one in known), "")
    history = _reflog(root, branch)
    origins = re.findall(r"(?m)^Branch: renamed (\S+) to", history)
    origins += (_HEADS + one for one in re.findall(r"(?m)^branch: Created from (\S+)", history))
    if _HEADS + "HEAD" in origins:
        origins += [start for start, end in moves if end == branch][-1:]
    return next((one for one in origins if one in known), branch)


def _reflog(root: str, reference: str) -> str:
    return run_git(root, "log", "-g", f"-{_MAX_MOVES}", "--format=%gs", reference, "--") or ""


def _branch(root: str) -> str:
    return (run_git(root, "symbolic-ref", "--quiet", "HEAD") or "").strip()
