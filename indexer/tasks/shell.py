"""Running a check so that its exit code is the check's, not that of a `| tail` after it."""

import os
import re
import shutil
import subprocess
from typing import IO

_NO_SYNTAX = re.compile(r"""\\.|'[^']*'|"(?:\\.|[^"\\])*"|(?<!\S)#[^\n]*""", re.DOTALL)
_SEPARATOR = re.compile(r"&&|\|\||[;\n)]")
# These only pass text on. After `| grep`, the filter's own verdict is the one that was asked for.
_BEFORE_NAME = r"&?\s*+(?>(?:\w+=\S*+\s++)*)(?:\S*/)?"  # as in `LC_ALL=C /usr/bin/sort`
_FILTER = re.compile(rf"{_BEFORE_NAME}(?:tail|head|tee|cat|less|more|cut|sort|uniq|tr)\b")
_HEAD = re.compile(rf"\|{_BEFORE_NAME}head\b")
_LAST_ECHO = re.compile(r"[;\n]\s*+(?:echo|printf)\s[^;&|<>()`'\"\n]*+(?:>&2)?[;\s]*+\Z")
_EXIT_CODE = re.compile(r"\$\{?(?:\?|PIPESTATUS)")
_BROKEN_PIPE = 141


def exit_code(command: str, folder: str, log: IO[bytes]) -> int | None:
    """None if `head` ended the check, so that no one knows how it would have ended."""
    # Agents write for bash, as in `source .venv/bin/activate`, which a plain `sh` may lack.
    shell = shutil.which("bash") if os.name == "posix" else None
    command = _without_echoed_code(command)
    syntax = re.sub(r"\|\s*\n", "| ", _NO_SYNTAX.sub("", command))
    ends = [part.rpartition("|")[2] for part in _SEPARATOR.split(syntax) if "|" in part]
    is_filtered = bool(shell and ends and all(map(_FILTER.match, ends)))
    code = subprocess.call(
        f"set -o pipefail; {command}" if is_filtered else command,
        shell=True,
        executable=shell,
        cwd=folder,
        stdin=subprocess.DEVNULL,
        stdout=log,
        stderr=log,
    )
    if not (is_filtered and code == _BROKEN_PIPE):
        return code
    if _HEAD.search(syntax):
        return None
    # A broken pipe is how `yes | …` ends. It is harmless unless a later part was skipped for it.
    return code if "&&" in syntax.partition("|")[2] else 0


def _without_echoed_code(command: str) -> str:
    """In `pytest; echo $?`, the `echo` would decide."""
    echo = _LAST_ECHO.search(_NO_SYNTAX.sub(lambda text: "_" * len(text[0]), command))
    if not (echo and _EXIT_CODE.search(command, echo.start())):
        return command
    check = command[: echo.start()]
    return command if check.rstrip().endswith(("&&", "|")) else check
