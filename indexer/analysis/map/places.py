"""Where the tests, the generated and the vendored code lie, in few words."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache

from indexer.analysis.areas import is_aside
from indexer.model import Role
from indexer.scan.paths import folder_of, parent_folders
from indexer.store.structure import TreeFile

# From this many on, scattered places are named by what their names have in common.
_MIN_PATTERN = 3
_AFFIX = re.compile(r"^(test_).*(\.\w+)$|^().+?([._-][a-z2]+(?:\.\w+)+|(?<=[a-z])Tests?\.\w+)$")
_METADATA = re.compile(r"\.(?:egg|dist)-info/")


def places_of(role: Role, top: str, files: list[TreeFile]) -> list[str]:
    """The outermost folders with no source in them, and patterns for files that lie among source.

    The largest come first. `files` are all under `top`.
    """
    if not any(one.role == role for one in files):
        return []
    # A library that tests bring along does not make their folder something else.
    written = [one.path for one in files if one.role == "source"]
    mixed = _folders_around(written)
    if role != "test":
        mixed |= _folders_around(one.path for one in files if one.role == "test")
        written += (one.path for one in files if one.role == "test")
        tests = tuple(places_of("test", top, files))
        files = [one for one in files if not one.path.startswith(tests)]

    @cache
    def outermost(folder: str) -> str:
        pure = (one for one in parent_folders(f"{folder}_") if one not in mixed)
        return next((one for one in pure if len(one) > len(top)), "")

    sizes = Counter(
        outermost(folder_of(one.path)) or (one.path if one.language else "")
        for one in files
        if one.role == role and not _METADATA.search(one.path)
    )
    for place in [one for one in sizes if not one or is_aside(one[len(top) :])]:
        del sizes[place]
    alike: defaultdict[str, list[str]] = defaultdict(list)
    for place in sizes:
        alike[_pattern(place)].append(place)
    # A pattern must not take in any file that people write.
    frequent = {name: places for name, places in alike.items() if len(places) >= _MIN_PATTERN}
    taken = set(map(_pattern, {*written, *mixed})) if frequent else set()
    for pattern, places in frequent.items():
        if pattern not in taken:
            common = posixpath.commonprefix([folder_of(place) for place in places])
            sizes[common[: common.rfind("/") + 1] + pattern] = sum(map(sizes.pop, places))
    return sorted(sizes, key=lambda place: (-sizes[place].bit_length(), place))


def _folders_around(paths: Iterable[str]) -> set[str]:
    folders: set[str] = set()
    for folder in set(map(folder_of, paths)):
        while folder not in folders:
            folders.add(folder)
            folder = folder_of(folder)
    return folders


def _pattern(place: str) -> str:
    name = place.rstrip("/").rpartition("/")[2]
    if place.endswith("/"):
        return f"**/{name}/"
    affix = _AFFIX.match(name)
    return f"**/{affix[1] or ''}*{affix[2] or affix[4]}" if affix else f"**/{name}"
