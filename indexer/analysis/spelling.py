"""Names and paths cut into segments, by which what a person wrote compares with a symbol."""

import posixpath
import re

from indexer.store.graph import StoredSymbol

_SEPARATOR = re.compile(r"::\$?|:|->|[./\\]|(?<=[^.:])#")  # a `#` may also start a private name
_POINTER_RECEIVER = re.compile(r"\(\*(\w+)\)(?=\.)")
_OVERLOAD_SUFFIX = re.compile(r"\([^()]*\)|#\d+")
# File names that stand for their folder.
_FOLDER_FILES = ("__init__", "index", "mod", "lib")


def plain_name(symbol: StoredSymbol) -> str:
    """Its qualified name, without what tells overloads apart."""
    return without_overloads(symbol.qualified)


def without_overloads(qualified: str) -> str:
    return _OVERLOAD_SUFFIX.sub("", qualified)


def owner_prefix(symbol: StoredSymbol) -> str:
    """What its qualified name has before its own, with the closing dot."""
    return plain_name(symbol).removesuffix(_OVERLOAD_SUFFIX.sub("", symbol.name))


def owner_name(symbol: StoredSymbol) -> str:
    """The last name before its own; empty at the top level."""
    return name_segments(owner_prefix(symbol))[-1]


def name_segments(text: str) -> list[str]:
    plain = _POINTER_RECEIVER.sub(r"\1", text).removeprefix("crate::").removeprefix("global::")
    return [segment for segment in _SEPARATOR.split(plain) if segment] or [text]


def split_owner(text: str) -> tuple[str, str]:
    """What a text has before its last name, as it is written, and that name."""
    name = name_segments(text.strip())[-1]
    return text.strip().rpartition(name)[0].rstrip(".:#->"), name


def file_stem(path: str) -> str:
    return posixpath.splitext(posixpath.basename(path))[0]


def module_segments(path: str) -> list[str]:
    *folders, name = path.split("/")
    stem = name.partition(".")[0]
    return folders if stem in _FOLDER_FILES else [*folders, stem]


def common_tail(one: list[str], other: list[str]) -> int:
    """How many last segments two paths share."""
    pairs = enumerate(zip(reversed(one), reversed(other), strict=False))
    return next((depth for depth, (a, b) in pairs if a != b), min(len(one), len(other)))
