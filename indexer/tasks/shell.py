"""Running a check so that its exit code is the check's, not that of a `| tail` after it."""

import os
import re
import shutil
import subprocess
from functools import partial
from typing import IO

_QUOTED = re.compile(r"""\\.|'[^']*'|"(?:\\.|[^"\\])*\"""", re.DOTALL)
_PIPE = r"(?<!\|)\|&?\s*"
# These only pass text on. After `| grep`, the filter's own verdict is the one that was asked for.
_FILTERS = "tail|head|tee|cat|less|more|cut|sort|uniq|tr"
_ENDS_IN_FILTER = re.compile(rf"{_PIPE}(?:{_FILTERS})\b[^|]*?(?:$|&&|\|\||[;\n)])")
_INTO_HEAD = re.compile(rf"{_PIPE}head\b")
_GOES_ON = re.compile(r"&&|[;\n]")
_PIPEFAIL = "set -o pipefail"
# `head` would cut the check short, so it reads on. The bound is for output that never ends.
_PATIENT_HEAD = 'head() { command head "$@" && command head -c 100000000 >/dev/null; }'
_BROKEN_PIPE = 141


def exit_code(command: str, folder: str, log: IO[bytes]) -> int:
    # Agents write for bash, as in `source .venv/bin/activate`, which a plain `sh` may lack.
    shell = shutil.which("bash") if os.name == "posix" else None
    run = partial(
        subprocess.call,
        shell=True,
        executable=shell,
        cwd=folder,
        stdin=subprocess.DEVNULL,
        stdout=log,
        stderr=log,
    )
    syntax = _QUOTED.sub("", command).strip()
    if not (shell and _ENDS_IN_FILTER.search(syntax)):
        return run(command)
    setup = [_PIPEFAIL, _PATIENT_HEAD] if _INTO_HEAD.search(syntax) else [_PIPEFAIL]
    code = run("; ".join([*setup, command]))
    # A broken pipe is how `yes | …` ends. It is harmless unless a later part was skipped for it.
    is_harmless = code == _BROKEN_PIPE and not _GOES_ON.search(syntax.partition("|")[2])
    return 0 if is_harmless else code
