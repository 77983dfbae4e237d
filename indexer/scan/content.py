"""The one safe way to read a file of the tree, and the reasons not to index what it holds."""

import functools
import hashlib
import os
import re
import stat
from codecs import BOM_UTF8
from typing import NamedTuple

import webencodings

from indexer.model import OVERSIZED
from indexer.scan.minified import is_minified
from indexer.scan.paths import disk_path, index_path
from indexer.settings import SETTINGS_FILE, Settings

_REPLACEMENT = "\ufffd"
_CONTROL_BYTES = bytes(code for code in range(0x20) if code not in b"\t\n\v\f\r\x1b")
_LINE_END = re.compile(r"\r\r?\n")
_TEXT_LIKE_BINARIES = ("%PDF-",)
_SAMPLE_CHARACTERS = 8000
_MAX_CONTROL_SHARE = 0.05
_DIGEST_LENGTH = 32


class Content(NamedTuple):
    """A file's text, or why it has none. `skipped` is a kind, then perhaps `: ` and a detail."""

    digest: str
    text: str
    skipped: str | None = None
    warning: str | None = None


def read_content(
    root: str, path: str, settings: Settings, real_folders: set[str] | None = None
) -> Content:
    """What the index takes from a file. Links are not followed: a file counts once.

    `real_folders` fills with those found to be no links. Links come and go, so keep it briefly.
    """
    content = _read(root, path, settings, real_folders, follow_links=False)
    if is_minified(path, content.text):
        return Content(content.digest, "", "minified")
    return content


def read_text(root: str, path: str, settings: Settings) -> str | None:
    """The text of a file inside the root, also through a link; None when there is none to read."""
    content = _read(root, path, settings, None, follow_links=True)
    return None if content.skipped else content.text


def _read(
    root: str, path: str, settings: Settings, real_folders: set[str] | None, follow_links: bool
) -> Content:
    if "\0" in path:
        return _not_read("not a regular file")
    try:
        inside = _real_root(root)
        named = os.path.normpath(disk_path(inside, path))
        real = _resolve(named, set() if real_folders is None else real_folders)
        if not (real + os.sep).startswith(inside):
            return _not_read("link that leaves the root")
        if real != named and not follow_links:
            return _not_read(f"link: to {index_path(os.path.relpath(real, inside))}")
        return _read_file(real, path, settings)
    except FileNotFoundError:
        return _not_read("unreadable: deleted since it was listed")
    except OSError as error:
        warning = f"{path} cannot be read ({error.strerror}); check its permissions or exclude it"
        return _not_read(f"unreadable: {error.strerror}", warning)


@functools.lru_cache(maxsize=1)
def _real_root(root: str) -> str:
    return os.path.join(os.path.realpath(root), "")


def _resolve(path: str, real_folders: set[str]) -> str:
    """`realpath` of a normal, absolute path, but faster."""
    unchecked, checked = path, []
    while unchecked and unchecked not in real_folders:
        # On Windows, more than links can redirect a path.
        if os.name != "posix" or os.path.islink(unchecked):
            return os.path.realpath(path)
        unchecked = unchecked.rpartition("/")[0]
        checked.append(unchecked)
    real_folders.update(checked)
    return path


def _read_file(real: str, path: str, settings: Settings) -> Content:
    status = os.stat(real)
    if stat.S_ISDIR(status.st_mode):
        os.scandir(real).close()  # The survey lists a folder only when it cannot be read: say why.
    if not stat.S_ISREG(status.st_mode):
        return _not_read("not a regular file")
    if status.st_size > settings.max_file_bytes:
        return _not_read(f"{OVERSIZED}: over max_file_bytes = {settings.max_file_bytes}")
    with open(real, "rb") as file:
        return _decode(file.read(status.st_size), path, settings)


def _decode(data: bytes, path: str, settings: Settings) -> Content:
    label = _label(data, path, settings)
    text, encoding = webencodings.decode(data, label)
    if _is_binary(text[:_SAMPLE_CHARACTERS]):
        return Content(_digest(data), "", "binary")
    warning = None
    if _REPLACEMENT in text and not _strict_encoding(data, label):
        warning = f"{path} is not valid {encoding.name}; set `encoding` in {SETTINGS_FILE}"
    is_other = encoding.name == label != "utf-8" and not data.isascii()
    if is_other and _strict_encoding(data, "utf-8") == "utf-8":
        warning = f"{path} is read as {label}, by `encoding`; if it is UTF-8, save it with a BOM"
    text = _with_line_feeds(text)  # a checkout's line ends must not tell two copies apart
    return Content(_digest(text.encode()), text, None, warning)


def past_text(data: bytes, path: str, settings: Settings) -> str:
    """A file's bytes from git's history as text; empty if the index would not read so many."""
    if len(data) > settings.max_file_bytes:
        return ""
    return _with_line_feeds(webencodings.decode(data, _label(data, path, settings))[0])


def is_read_as_utf8(root: str, path: str, settings: Settings) -> bool:
    """For a program that reads an indexed file by itself."""
    try:
        with open(disk_path(root, path), "rb") as file:
            data = file.read(-1 if _may_be_utf8(path) else len(BOM_UTF8))
    except OSError:
        return False  # the program meets the same error, and reports it
    return data.startswith(BOM_UTF8) or _label(data, path, settings) == "utf-8"


def _label(data: bytes, path: str, settings: Settings) -> str:
    """The encoding of a file that has no BOM."""
    is_excepted = settings.encoding != "utf-8" and _may_be_utf8(path)
    return "utf-8" if is_excepted and _strict_encoding(data, "utf-8") else settings.encoding


def _may_be_utf8(path: str) -> bool:
    """Programs write these as UTF-8, whatever the sources are saved in."""
    return path.lower().endswith((".json", ".toml"))


def _with_line_feeds(text: str) -> str:
    """Among line feeds a lone CR ends no line, for ripgrep, git and most compilers."""
    if "\r" not in text:
        return text
    return _LINE_END.sub("\n", text).replace("\r", " " if "\n" in text else "\n")


def program_text(data: bytes, settings: Settings) -> str:
    """An argument, or what a program wrote. It runs for each line of a log, so it decodes once."""
    try:
        return data.decode().removeprefix("\ufeff")
    except UnicodeDecodeError:
        return str(webencodings.decode(data, settings.encoding)[0])


def _strict_encoding(data: bytes, label: str) -> str | None:
    """The encoding of its BOM, or else the label's, if the data is valid in that."""
    try:
        return str(webencodings.decode(data, label, "strict")[1].name)
    except UnicodeDecodeError:
        return None


def _is_binary(sample: str) -> bool:
    # One NUL alone proves nothing: source code can have it in a string literal.
    if _REPLACEMENT in sample and ("\0" in sample or sample.startswith(_TEXT_LIKE_BINARIES)):
        return True
    encoded = sample.encode(errors="replace")
    controls = len(encoded) - len(encoded.translate(None, _CONTROL_BYTES))
    return controls > len(sample) * _MAX_CONTROL_SHARE


def _not_read(reason: str, warning: str | None = None) -> Content:
    return Content(_digest(b"\0skipped " + reason.encode()), "", reason, warning)


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:_DIGEST_LENGTH]  # most processors have it built in
