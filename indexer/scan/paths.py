r"""Paths as the index spells them, and the way back to the disk.

An index path is relative to the root, uses `/` and is valid Unicode. A byte that is not UTF-8 is
written `\xff`; a real backslash that would read as such an escape is written `\x5c`.
"""

import os
import re

GIT_ENTRY = ".git"
OUTPUT_FOLDER = ".mapgen"
IGNORE_FILE = ".gitignore"
ATTRIBUTES_FILE = ".gitattributes"

_ESCAPE_DIGITS = rb"x(5c|[89a-f][0-9a-f])"


def index_path(os_relative_path: str) -> str:
    """The index's spelling of a root-relative path that the operating system gave."""
    if os_relative_path.isascii() and "\\" not in os_relative_path:
        return os_relative_path
    raw = os.fsencode(os_relative_path.replace(os.sep, "/"))
    if b"\\" in raw:
        raw = re.sub(rb"\\(?=%b)" % _ESCAPE_DIGITS, rb"\\x5c", raw)
    return raw.decode("utf-8", "backslashreplace")


def disk_path(root: str, path: str) -> str:
    """The absolute path to open for an index path."""
    raw = path.encode("utf-8", "surrogateescape")
    if b"\\" in raw:
        raw = re.sub(rb"\\" + _ESCAPE_DIGITS, lambda match: bytes([int(match[1], 16)]), raw)
    return os.path.join(root, os.fsdecode(raw).replace("/", os.sep))


def folder_of(path: str) -> str:
    """The folder that holds a file or a folder."""
    return path[: path.rstrip("/").rfind("/") + 1]


def parent_folders(path: str) -> list[str]:
    """The folders that hold a relative path, outermost first, each ending in `/`."""
    folders, end = [], 0
    while end := path.find("/", end, -1) + 1:
        folders.append(path[:end])
    return folders
