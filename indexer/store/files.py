"""Writing the files under `.mapgen/`, so that no reader ever sees half of one."""

import os
import re
import stat
import time
from contextlib import suppress

# An older draft is not one that another process is still writing.
_DRAFT_SECONDS = 60


def write_atomically(path: str | os.PathLike[str], text: str) -> bool:
    """Give the file this text, making its folder if need be. False if it had it already.

    Line endings are written as given. Get a path under `.mapgen/` from `cache.own_folder`.
    """
    data = text.encode("utf-8", "surrogateescape")
    folder, name = os.path.split(os.path.abspath(path))
    _remove_lost_drafts(folder, name)
    mode = None
    with suppress(FileNotFoundError), open(path, "rb") as old:
        if old.read(len(data) + 1) == data:
            return False
        mode = stat.S_IMODE(os.fstat(old.fileno()).st_mode)
    os.makedirs(folder, exist_ok=True)
    draft = os.path.join(folder, f".{name}.{os.urandom(6).hex()}.tmp")
    try:
        with open(draft, "xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if mode is not None:
            os.chmod(draft, mode)
        os.replace(draft, path)
    finally:
        with suppress(FileNotFoundError):
            os.remove(draft)
    return True


def _remove_lost_drafts(folder: str, name: str) -> None:
    """Those of a process that was killed."""
    is_draft = re.compile(rf"\.{re.escape(name)}\.[0-9a-f]{{12}}\.tmp").fullmatch
    with suppress(OSError):
        for draft in (os.path.join(folder, one) for one in os.listdir(folder) if is_draft(one)):
            if os.lstat(draft).st_mtime < time.time() - _DRAFT_SECONDS:
                os.remove(draft)
