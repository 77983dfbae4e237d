"""Catching another program's output in a file."""

import os
import shutil
import subprocess
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

# Only a server that the program leaves running keeps the pipe open for longer.
_DRAIN_SECONDS = 2


@contextmanager
def pipe_into(log: IO[bytes]) -> Iterator[IO[bytes]]:
    """Were the program given the file itself, `echo x > /dev/stderr` would empty it.

    The copier is a process of its own, so that such a server can go on writing after we exit.
    """
    if not (cat := shutil.which("cat", path=os.defpath)):  # Windows has no such path either
        yield log
        return
    copier = subprocess.Popen(
        [cat], stdin=subprocess.PIPE, stdout=log, stderr=subprocess.DEVNULL, start_new_session=True
    )
    assert copier.stdin
    try:
        with copier.stdin as pipe:
            yield pipe
    finally:
        waiter = threading.Thread(target=copier.wait, daemon=True)
        waiter.start()
        waiter.join(_DRAIN_SECONDS)
