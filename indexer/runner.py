"""Running the user's command with its whole output kept in a log."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import BinaryIO

from indexer.analysis.digest import Digest, digest
from indexer.analysis.logs import displayed_lines
from indexer.errors import MapgenError
from indexer.settings import Settings
from indexer.store.cache import Cache

KEPT_LOGS = 20
# As in a shell, a command that a signal ended exits with this plus the signal's number.
_SIGNAL_BASE = 128
_INTERRUPTED = 130


@dataclass(frozen=True)
class Run(Digest):
    exit_code: int
    log: str  # relative to the root, unless the checkout is read-only


def run(
    root: str, folder: str, command: Sequence[str], tail: int | None, settings: Settings
) -> Run:
    if not command or not command[0]:
        raise MapgenError("no command was given; write it after `--`, as in `mapgen run -- make`")
    if any("\0" in word for word in command):
        raise MapgenError("the command has a NUL in it, which no program can be given")
    logs = _log_folder(root)
    descriptor, path = tempfile.mkstemp(".log", time.strftime("%Y%m%d-%H%M%S-"), logs)
    os.close(descriptor)
    try:
        # No pipe: Node drops what it has queued for one when it exits, and a server holds it open.
        with open(path, "a+b") as log:
            code = _execute(command, folder, log)
            if not os.path.exists(path):  # as after `git clean -x`
                log.seek(0)
                _log_folder(root)
                with open(path, "wb") as restored:
                    shutil.copyfileobj(log, restored)
    except MapgenError:
        with suppress(FileNotFoundError):
            os.remove(path)
        raise
    with open(path, "rb") as log:
        found = digest(displayed_lines(log, settings), tail)
    _prune(logs)
    shown = path.removeprefix(os.path.join(root, "")).replace(os.sep, "/")
    return Run(**vars(found), exit_code=code, log=shown)


def _log_folder(root: str) -> str:
    logs = os.path.join(Cache(root).folder, "logs")
    if os.path.islink(logs):
        raise MapgenError(f"{logs} is a link; remove it")
    os.makedirs(logs, exist_ok=True)
    return logs


def _execute(command: Sequence[str], folder: str, log: BinaryIO) -> int:
    # Windows finds `npm.cmd` for `npm` only when asked. A prompt would wait unseen at a terminal.
    program = command[0] if os.path.dirname(command[0]) else shutil.which(command[0]) or command[0]
    stdin = subprocess.DEVNULL if sys.stdin is None or sys.stdin.isatty() else None
    try:
        code = subprocess.call(
            [program, *command[1:]], cwd=folder, stdin=stdin, stdout=log, stderr=subprocess.STDOUT
        )
    except KeyboardInterrupt:
        return _INTERRUPTED
    except OSError as error:
        mend = "check its name and the PATH"
        if " " in command[0] or "=" in command[0]:
            mend = "give its words apart, or use `mapgen run -- sh -c '...'`"
        raise MapgenError(f"cannot run {command[0][:200]!r} ({error.strerror}); {mend}") from None
    return code if code >= 0 else _SIGNAL_BASE - code


def _prune(logs: str) -> None:
    with suppress(OSError), os.scandir(logs) as entries:  # another run may prune at the same time
        for entry in sorted(entries, key=lambda one: one.stat().st_mtime_ns)[:-KEPT_LOGS]:
            os.remove(entry.path)
