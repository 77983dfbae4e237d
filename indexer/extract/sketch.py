"""A small summary of a file's text, by which copies of it can be found.

A sketch is the smallest checksums of the file's lines of code (a bottom-k MinHash). Two files
share about the same part of their sketches as of their lines.
"""

import re
import struct
from functools import lru_cache
from zlib import crc32

from indexer.model import FileRow

SKETCH_LINES = 48
CHECKSUM_BYTES = 4
# With fewer lines of code, two files are alike by chance.
MIN_LINES = 6
_PROSE_AND_DATA = (".po", ".pot", ".txt", ".md", ".rst", ".json", ".svg", ".csv", ".xml", ".map")
# Short lines, comments and imports are the same in files that have nothing else in common.
_CODE_LINE = re.compile(rb"\n[ \t]*+(?!import |from |using |use |package )([^\s#*/].{8,}\S)")


def sketch(file: FileRow, text: str) -> bytes:
    """Empty for a file whose copies do not matter."""
    name = file.path.rpartition("/")[2].lower()
    # Licences, make files and dot files are copied on purpose.
    may_be_code = "." in name[1:] and not name.endswith(_PROSE_AND_DATA)
    if file.role == "test" or not (file.language or may_be_code):
        return b""
    lines = _CODE_LINE.findall(b"\n" + text.encode(errors="replace"))
    smallest = sorted(set(map(crc32, lines)))[:SKETCH_LINES]
    return struct.pack(f">{len(smallest)}I", *smallest) if len(smallest) >= MIN_LINES else b""


def checksums(sketched: bytes) -> list[bytes]:
    """A sketch's parts, smallest first."""
    return list(struct.unpack(f"{CHECKSUM_BYTES}s" * (len(sketched) // CHECKSUM_BYTES), sketched))


@lru_cache(maxsize=1024)  # a file is compared with each of its neighbours
def _checksum_set(sketched: bytes) -> frozenset[bytes]:
    return frozenset(checksums(sketched))


def likeness(one: bytes, other: bytes) -> float:
    """An estimate of the lines that two files share, as a part of the lines that either has."""
    ours, theirs = _checksum_set(one), _checksum_set(other)
    sample = sorted(ours | theirs)[:SKETCH_LINES]
    return len((ours & theirs).intersection(sample)) / len(sample)
