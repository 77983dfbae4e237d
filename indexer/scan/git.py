"""The only calls to git for listing files. None runs a program that a repository configures."""

import os
import shutil
import subprocess
from typing import NamedTuple

from indexer.scan.paths import GIT_ENTRY, IGNORE_FILE, index_path
from indexer.scan.root import folders_upward
from indexer.scan.snapshot import join_names

_SAFE_OPTIONS = ("--no-pager", "-c", "core.fsmonitor=", "-c", f"core.hooksPath={os.devnull}")
# A partial clone would fetch a missing object through a transport that its configuration names.
_SAFE_ENVIRONMENT = {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": ""}
# Git's other variables, as set inside a hook, would point at another repository or index.
_KEPT_VARIABLES = ("GIT_CONFIG_", "GIT_CEILING_DIRECTORIES", "GIT_EXEC_PATH")
_PLACES = ("--show-toplevel", "--git-dir", "--git-common-dir")
_FIELDS_A_MATCH = 4
SPARSE_TAG = "S"
SUBMODULE_MODE = "160000"


def run_git(folder: str, *arguments: str, stdin: bytes = b"") -> str | None:
    """Git's output, or None when git is missing or fails. Exit code 1 means "none found".

    Commands that compare file contents (`status`, `diff`) run configured filters even so.
    """
    program = shutil.which("git")
    if program is None:
        return None
    environment = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("GIT_") or name.startswith(_KEPT_VARIABLES)
    }
    try:
        result = subprocess.run(
            [program, *_SAFE_OPTIONS, "-C", folder, *arguments],
            input=stdin,
            capture_output=True,
            env=environment | _SAFE_ENVIRONMENT,
            check=False,
        )
    except OSError:
        return None
    return os.fsdecode(result.stdout) if result.returncode in (0, 1) else None


class Checkout(NamedTuple):
    """Git's view from one folder. Paths given and returned are relative to that folder."""

    folder: str
    # The same for all worktrees of one repository.
    common_folder: str
    # Tracked files, even deleted ones, untracked files that are not ignored, nested repositories.
    paths: list[str]
    # Absolute paths of the files outside the listing that shape it.
    controls: list[str]

    def ignore_rules(self, paths: list[str]) -> dict[str, str]:
        """For each of `paths` that an ignore rule covers: the rule, with its file and line."""
        if not paths:
            return {}
        request = join_names(f"./{path}" for path in paths) + b"\0"
        command = ("check-ignore", "--no-index", "--verbose", "-z", "--stdin")
        fields = (run_git(self.folder, *command, stdin=request) or "").split("\0")
        matches = zip(*[iter(fields)] * _FIELDS_A_MATCH, strict=False)
        return {
            path.removeprefix("./"): f"{source}:{line}: {pattern}"
            for source, line, pattern, path in matches
            if not pattern.startswith("!")
        }


def open_checkout(folder: str) -> Checkout | None:
    """Git's view of `folder`; None when git has none, or ignores the whole folder."""
    folder = os.path.realpath(folder)
    above = list(folders_upward(folder))
    if not any(os.path.lexists(os.path.join(parent, GIT_ENTRY)) for parent in above):
        return None
    places = run_git(folder, "rev-parse", *_PLACES)
    lines = (places or "").split("\n")[:-1]
    if len(lines) != len(_PLACES):
        return None
    top, own, common = (os.path.realpath(os.path.join(folder, line)) for line in lines)
    if top not in above:
        return None
    listed = run_git(folder, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    if listed is None:
        return None
    controls = [
        os.path.join(own, "index"),
        os.path.join(common, "config"),
        os.path.join(common, "info", "exclude"),
        *(os.path.join(parent, IGNORE_FILE) for parent in above[1 : above.index(top) + 1]),
        *_user_files(top),
    ]
    checkout = Checkout(folder, common, listed.split("\0")[:-1], controls)
    return None if top != folder and checkout.ignore_rules(["."]) else checkout


def outside_sparse_checkout(folder: str) -> set[str]:
    """The tracked files that git was told not to put on the disk."""
    if run_git(folder, "config", "--bool", "core.sparseCheckout") != "true\n":
        return set()  # listing the files takes far longer
    entries = (run_git(folder, "ls-files", "-z", "-t") or "").split("\0")
    return {index_path(one[2:]) for one in entries if one.startswith(SPARSE_TAG)}


def submodules(folder: str) -> list[str]:
    if not os.path.lexists(os.path.join(folder, ".gitmodules")):
        return []  # listing the files takes far longer
    entries = (run_git(folder, "ls-files", "-z", "--stage") or "").split("\0")
    return [index_path(one.partition("\t")[2]) for one in entries if one.startswith(SUBMODULE_MODE)]


def superproject(folder: str) -> str:
    """The absolute path of the repository that has this one as a submodule, if any."""
    if not os.path.isfile(os.path.join(folder, GIT_ENTRY)):
        return ""
    return (run_git(folder, "rev-parse", "--show-superproject-working-tree") or "").rstrip("\n")


def folder_in_repository(folder: str) -> str:
    """From git's top level, with a closing `/`. Empty at the top, and without git."""
    is_inside = open_checkout(folder) is not None
    return (run_git(folder, "rev-parse", "--show-prefix") or "").rstrip("\n") if is_inside else ""


def _user_files(top: str) -> list[str]:
    """The user's own ignore file, and the configuration files that can name another."""
    home = os.path.expanduser("~")
    config = os.path.join(os.environ.get("XDG_CONFIG_HOME") or os.path.join(home, ".config"), "git")
    named = (run_git(top, "config", "--path", "core.excludesFile") or "").rstrip("\n")
    return [
        os.path.join(top, named or os.path.join(config, "ignore")),
        os.path.join(config, "config"),
        os.path.join(home, ".gitconfig"),
    ]
