"""Which task is current in a worktree, also after a change of branch."""

from collections.abc import Callable, Collection
from typing import NamedTuple

from indexer.scan.git import run_git

_AWAY = "away"
_MAX_STASHES = 3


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
    branch = _branch(root) if back else ""
    return next((one.task for one in [*(o for o in back if o.branch == branch), *here]), None)


def with_turn(root: str, turns: list[Turn], task: str, present: Collection[str]) -> list[Turn]:
    """Only a task of another branch can become current again by itself."""
    branch = _branch(root)
    kept = [
        one._replace(was_away=one.task not in present and one.branch != branch)
        for one in turns
        if one.task not in present or one.branch not in (branch, "")
    ]
    return [Turn(task, branch), *kept]


def stash_with(root: str, folder: str) -> str | None:
    """The latest stash that took a folder away, as `git stash -u` does with uncommitted notes."""
    stashes = (run_git(root, "log", "-g", "--format=%gd", "refs/stash", "--") or "").split()
    for stash in stashes[:_MAX_STASHES]:
        # Its third parent has the untracked files, and its first is the commit that it stands on.
        untracked, own, base = (
            run_git(root, "rev-parse", "--verify", "-q", f"{stash}{part}:./{folder}")
            for part in ("^3", "", "^1")
        )
        if untracked or (own and not base):
            return stash
    return None


def _branch(root: str) -> str:
    return (run_git(root, "symbolic-ref", "--quiet", "HEAD") or "").strip()
