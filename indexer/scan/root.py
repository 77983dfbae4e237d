"""Where a repository begins."""

import os
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from indexer.errors import MapgenError
from indexer.scan.paths import GIT_ENTRY, OUTPUT_FOLDER
from indexer.settings import SETTINGS_FILE


def find_root(start: str) -> str:
    """The nearest folder at or above `start` that holds `.git` or `.mapgen/`, else `start`."""
    try:
        folder = os.path.realpath(start, strict=True)
        os.scandir(folder).close()
    except FileNotFoundError as error:
        raise MapgenError(f"{start!r} does not exist; give -C an existing folder") from error
    except NotADirectoryError as error:
        raise MapgenError(f"{start!r} is not a folder; give -C the repository's folder") from error
    except OSError as error:
        raise MapgenError(
            f"{start!r} cannot be read ({error.strerror}); check the path and its permissions"
        ) from error
    return next(filter(_is_root, folders_upward(folder)), folder)


def is_accidental(root: str) -> bool:
    """Whether only a query's cache makes it a root, below a folder that is indexed too."""
    if any(os.path.exists(os.path.join(root, name)) for name in (GIT_ENTRY, SETTINGS_FILE)):
        return False
    above = next(filter(_is_root, islice(folders_upward(root), 1, None)), None)
    if above is None or not os.path.isdir(os.path.join(above, OUTPUT_FOLDER)):
        return False
    with suppress(OSError):
        return os.listdir(os.path.join(root, OUTPUT_FOLDER)) == ["cache"]
    return False


def folders_upward(folder: str) -> Iterator[str]:
    """The absolute `folder`, then each folder above it."""
    yield folder
    while (parent := os.path.dirname(folder)) != folder:
        yield (folder := parent)


def _is_root(folder: str) -> bool:
    return os.path.exists(os.path.join(folder, GIT_ENTRY)) or os.path.isdir(
        os.path.join(folder, OUTPUT_FOLDER)
    )
