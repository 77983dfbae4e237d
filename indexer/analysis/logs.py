"""What matters in the output of a build or a test: its first errors and its end."""

import re
import sys
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from io import BytesIO
from typing import IO

from indexer.scan.content import program_text
from indexer.settings import Settings

FIRST_ERRORS = 10
_LINE_BYTES = 4096
# From where x-user-defined puts a byte to where `surrogateescape` finds it.
_UNDECODED = {0xF700 + byte: 0xDC00 + byte for byte in range(0x80, 0x100)}
_LAST_CHARACTER = re.compile(rb"[\xc0-\xff][\x80-\xbf]{0,3}\Z")
ESCAPES = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\))")
_HINT = re.compile(
    r"rror|ERR|FAIL|ail|xception|atal|FATAL|panic|not ok|undefined|^E  |[●✕✗✖]|\.go:|\*\*\*|ld: "
    r"|not found|fault|^\w+\.\w|^e: "
)
_ERROR = re.compile(
    r"""(?:^|[\s:\[)])(?:error|Error|ERROR|fatal|FATAL)(?:\[\w+\]|\ [A-Z]+\d+)?[:\]]  # compilers
      | ^\s*(?:ERROR|FAIL|FAILED|FAILURE|Failure|---\ FAIL|not\ ok|npm\ ERR!|[●✕✗])(?:[:\s]|$)
      | \s(?:FAILED|ERROR)(?:\s+\[|$)                             # a test's line in a verbose run
      | ^\s*(?:Caused\ by:\ )?[\w.$]*(?:Error|Exception)(?::|$)   # the end of a traceback
      | ^E\ {2,}\S | ^panic: | \ panicked\ at\ | undefined\ reference | :\d+:\d+:\ undefined:
      | ^\s*(?:Uncaught\ )?\w*Error\ \[\w+\]: | ==ERROR: | ^✖\  | ^e:\ \S+\.kts?:
      | ^(?:vet:\ )?\S+\.go:\d+:\d+:\  | (?:^|/)ld:\ (?!warning)
    """,
    re.VERBOSE,
)
# These also occur in harmless lines, or only repeat an error, so they get the places that are left.
_DOUBTFUL = re.compile(
    r"^g?make(?:\[\d+\])?: \*\*\*|: (?:command )?not found$|Segmentation fault"
    r"|^(?:[a-z_]\w*\.)+[A-Z]\w+: "  # as in `subprocess.TimeoutExpired:`
)
# An error's line that leaves what went wrong to the next ones.
_LABEL = re.compile(r"\s*(?:--- FAIL|[●✖] |error: [|>]-?$|(?:\d+\) )?(?:Failure|Error):$)")
_DETAILS = 3


@dataclass(frozen=True)
class LogLine:
    line: int
    text: str


@dataclass(frozen=True)
class LogError(LogLine):
    details: list[str] = field(default_factory=list)  # the lines after a mere label


@dataclass(frozen=True)
class Digest:
    lines: int
    total_errors: int
    errors: list[LogError]  # the first few, each text once
    tail: list[LogLine]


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


def digest(lines: Iterable[str], tail: int | None) -> Digest:
    last = deque[tuple[int, str]](maxlen=tail and min(tail, sys.maxsize))
    errors: dict[str, LogError] = {}
    doubtful: dict[str, LogError] = {}
    label: LogError | None = None
    number = total = 0
    for number, text in enumerate(lines, 1):
        last.append((number, text))
        is_hinted = _HINT.search(text)
        if is_hinted and _ERROR.search(text):
            total, label = total + 1, None
            if len(errors) < FIRST_ERRORS and text not in errors:
                errors[text] = LogError(number, text)
                label = errors[text] if _LABEL.match(text) else None
        elif label and text.strip() and len(label.details) < _DETAILS:
            label.details.append(text.strip())
        elif is_hinted and _DOUBTFUL.search(text):
            total += 1
            if len(doubtful) < FIRST_ERRORS:
                doubtful.setdefault(text, LogError(number, text))
    first = sorted([*errors.values(), *doubtful.values()][:FIRST_ERRORS], key=lambda one: one.line)
    return Digest(number, total, first, [LogLine(*one) for one in last])
