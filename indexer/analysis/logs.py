"""The output of a build or a test, as a terminal would show it."""

import re
from collections.abc import Iterator
from functools import partial
from io import BytesIO
from typing import IO

from indexer.scan.content import program_text
from indexer.settings import Settings

_LINE_BYTES = 4096
# From where x-user-defined puts a byte to where `surrogateescape` finds it.
_UNDECODED = {0xF700 + byte: 0xDC00 + byte for byte in range(0x80, 0x100)}
_LAST_CHARACTER = re.compile(rb"[\xc0-\xff][\x80-\xbf]{0,3}\Z")
ESCAPES = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\))")


def displayed_lines(log: IO[bytes], settings: Settings) -> Iterator[str]:
    """Without colours, and without what a progress bar wrote over. A huge line is cut short."""
    line = b""
    for piece in _pieces(log):
        line += piece
        if len(line) > _LINE_BYTES:
            line = line[line.rstrip().rfind(b"\r") + 1 :][:_LINE_BYTES]
        if piece.endswith(b"\n"):
            yield _displayed(line, settings)
            line = b""
    if line:
        yield _displayed(line, settings)


def _pieces(log: IO[bytes]) -> Iterator[bytes]:
    """Lines, or parts of them: as UTF-8 after a byte order mark, and else as they were written."""
    import webencodings

    blocks = iter(partial(log.read, _LINE_BYTES), b"")
    for text in webencodings.iter_decode(blocks, "x-user-defined")[0]:
        yield from BytesIO(text.translate(_UNDECODED).encode(errors="surrogateescape"))


def _displayed(line: bytes, settings: Settings) -> str:
    if len(line) == _LINE_BYTES:  # half a character would make all of it invalid UTF-8
        line = _LAST_CHARACTER.sub(b"", line)
    return ESCAPES.sub("", program_text(line, settings)).rstrip().rpartition("\r")[2]
