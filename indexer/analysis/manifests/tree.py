"""The files around a project, and the words of a command that runs among them."""

import re
import shlex
from collections.abc import Callable, Collection
from dataclasses import dataclass

from indexer.scan.paths import parent_folders

_NODE_LOCKS = {
    "pnpm-lock.yaml": "pnpm",
    "yarn.lock": "yarn",
    "bun.lock": "bun",
    "bun.lockb": "bun",
    "pnpm-workspace.yaml": "pnpm",
}
_DECLARED_MANAGER = re.compile(r'"packageManager"\s*:\s*"(npm|pnpm|yarn|bun)@')


@dataclass(frozen=True)
class Tree:
    paths: Collection[str]
    read: Callable[[str], str]

    def text(self, path: str) -> str:
        """Empty for a file that the index does not know, such as an ignored one."""
        return self.read(path) if path in self.paths else ""

    def above(self, path: str, *names: str) -> list[str]:
        """The folders around a file that hold one of these files, nearest first."""
        folders = reversed(["", *parent_folders(path)])
        return [one for one in folders if any(one + name in self.paths for name in names)]

    def nearest(self, path: str, *names: str) -> str:
        return next(iter(self.above(path, *names)), "")

    def node_manager(self, path: str) -> str:
        for folder in self.above(path, "package.json"):
            if declared := _DECLARED_MANAGER.search(self.text(folder + "package.json")):
                return declared[1]
        folder = self.nearest(path, *_NODE_LOCKS)
        return next(
            (tool for lock, tool in _NODE_LOCKS.items() if folder + lock in self.paths), "npm"
        )

    def wrapper(self, folder: str, script: str, tool: str) -> str:
        return f"./{script}" if folder + script in self.paths else tool


def in_folder(folder: str, command: str) -> str:
    return f"(cd {shlex.quote(argument(folder.rstrip('/')))} && {command})" if folder else command


def argument(path: str) -> str:
    """A path that no program takes for an option, or for a file of options."""
    return f"./{path}" if path.startswith(("-", "@")) else path
