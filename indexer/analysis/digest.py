"""What matters in the output of a build or a test: its first errors and its end."""

import re
import sys
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field

FIRST_ERRORS = 10
_HINT = re.compile(
    r"rror|ERR|FAIL|ail|xception|atal|FATAL|panic|not ok|undefined|^E  |[●✕✗✖]|\.go:|\*\*\*|ld: "
    r"|not found|fault|^\w+\.\w|^e: "
    r"|^[A-Z]+\d+ |\d: [A-Z]+\d"
)
_ERROR = re.compile(
    r"""(?:^|[\s:\[)])(?:error|Error|ERROR|fatal|FATAL)(?:\[\w+\]|\ [A-Z]+\d+)?[:\]]  # compilers
      | ^\s*(?:ERROR|FAIL|FAILED|FAILURE|Failure|---\ FAIL|not\ ok|npm\ ERR!|[●✕✗])(?:[:\s]|$)
      | \s(?:FAILED|ERROR)(?:\s+\[|$)                             # a test's line in a verbose run
      | ^\s*(?:Caused\ by:\ )?[\w.$]*(?:Error|Exception)(?::|$)   # the end of a traceback
      | ^E\ {2,}\S | ^panic: | \ panicked\ at\ | undefined\ reference | :\d+:\d+:\ undefined:
      | ^\s*(?:Uncaught\ )?\w*Error\ \[\w+\]: | ==ERROR: | ^✖\  | ^e:\ \S+\.kts?:
      | ^(?:vet:\ )?\S+\.go:\d+:\d+:\  | (?:^|/)ld:\ (?!warning) | ^CMake\ Error
      | ^\s+\d+:\d+\s+error\s | ^\S+:\d+:\d+:\ [A-Z]+\d{3,4}:?[ ]
      | ^[A-Z]{1,4}\d{3,4}\ (?!\w+:|\d)                      # Ruff
    """,
    re.VERBOSE,
)
# These also occur in harmless lines, or only repeat an error, so they get the places that are left.
_DOUBTFUL = re.compile(
    r"^g?make(?:\[\d+\])?: \*\*\*|: (?:command )?not found$|Segmentation fault"
    r"|^(?:[a-z_]\w*\.)+[A-Z]\w+: "  # as in `subprocess.TimeoutExpired:`
)
# So do a runner's roll call and the program's own log.
_MINOR = re.compile(
    r"\.\.\. (?:FAILED|ERROR)$|\s(?:FAILED|ERROR)\s+\[ *\d+%|^\s*✕|^(?:ERROR|FATAL):\w[\w.]*:"
    r"|^\[?\d{4}-\d\d-\d\d.{,20}\b(?:ERROR|FATAL)\b"
)
# An error's line that leaves what went wrong to the next ones.
_LABEL = re.compile(
    r"\s*(?:--- FAIL|[●✖] |error: [|>]-?$|(?:\d+\) )?(?:Failure|Error):$|CMake Error.*:$"
    r"|thread .* panicked at \S+:$)"
)
_NO_DETAIL = re.compile(r"\s*(?:$|[-+] (?:Expected|Received) |note: run with)")
_NEXT_TEST = re.compile(r"\s*(?:=== [A-Z]|--- [A-Z]|---- )")
_DETAILS = 3
_PLACE = re.compile(r"[\w)]\.\w+[:(]\[?\d")
# Where an error's own line has no place, tools give one below it, or else above it.
_PLACE_BELOW = re.compile(
    r"\s*(?:-->|\u276f|at) (?!.*(?:node_modules|node:|org\.junit|java\.base)).*\.\w+:\d"
    r"|\S+\.py:\d+: \w+$"
)
_PLACE_ABOVE = re.compile(
    r'\s+File ".*", line \d|\s+\S+_test\.go:\d+: |\S+:\d+: +required from here'
)
_FILE_HEADING = re.compile(r"(?:[A-Z]:)?[/\\].*\.\w+$")  # above the rows of ESLint
_UNDER_HEADING = re.compile(r"\s+\d+:\d+\s")
_MAX_DISTANCE = 40  # lines from an error to its place


@dataclass(frozen=True)
class LogLine:
    line: int
    text: str


@dataclass(frozen=True)
class LogError(LogLine):
    details: list[str] = field(default_factory=list)  # the lines after a mere label, and its place


@dataclass(frozen=True)
class Digest:
    lines: int
    total_errors: int
    errors: list[LogError]  # the first few, each once
    tail: list[LogLine]


class _Errors:
    """Each error stays open for the lines that say more of it, until the next one comes."""

    def __init__(self) -> None:
        self.total = 0
        self._kept: dict[tuple[str, ...], LogError] = {}
        self._doubtful: dict[str, LogError] = {}
        self._open: LogError | None = None
        self._is_label = self._lacks_place = False
        self._above = deque[LogLine](maxlen=_DETAILS)
        self._heading = ""

    def first(self) -> list[LogError]:
        self._close()
        found = [*self._kept.values(), *self._doubtful.values()]
        return sorted(found[:FIRST_ERRORS], key=lambda one: one.line)

    def read(self, number: int, text: str) -> None:
        is_hinted = _HINT.search(text)
        is_error = is_hinted and _ERROR.search(text)
        if is_error and not _MINOR.search(text):
            self.total += 1
            if len(self._kept) < FIRST_ERRORS:
                self._start(number, text)
            return
        is_detail = not is_error and self._add_to_open(number, text)
        if not is_detail and (is_error or (is_hinted and _DOUBTFUL.search(text))):
            self.total += 1
            if len(self._doubtful) < FIRST_ERRORS:
                self._doubtful.setdefault(text, LogError(number, text))
        elif not is_detail and len(self._kept) < FIRST_ERRORS:
            self._note_place(number, text)

    def _start(self, number: int, text: str) -> None:
        if (last := self._open) and self._lacks_place and last.text[:2] == text[:2] == "E ":
            last.details.extend([text] if len(last.details) < _DETAILS else [])  # pytest goes on
            return
        self._close()
        above = [one.text for one in self._above if number - one.line <= _MAX_DISTANCE]
        above = above if "--- FAIL" in text else above[-1:]
        if _UNDER_HEADING.match(text):
            above = [self._heading] if self._heading else []
        self._above.clear()
        self._open = LogError(number, text, above)
        self._is_label = bool(_LABEL.match(text))
        self._lacks_place = not (above or _PLACE.search(text))

    def _add_to_open(self, number: int, text: str) -> bool:
        error = self._open
        if error and (number - error.line > _MAX_DISTANCE or _NEXT_TEST.match(text)):
            self._close()
        if not (error and self._open) or _NO_DETAIL.match(text):
            return False
        is_place = self._lacks_place and _PLACE_BELOW.match(text)
        if not (is_place or (self._is_label and len(error.details) < _DETAILS)):
            return False
        error.details.append(text.strip())
        self._lacks_place &= not is_place
        return True

    def _note_place(self, number: int, text: str) -> None:
        if _PLACE_ABOVE.match(text) and not (self._open and self._is_label):
            self._above.append(LogLine(number, text.strip()))
        elif _NEXT_TEST.match(text):
            self._above.clear()
        elif _FILE_HEADING.match(text):
            self._heading = text

    def _close(self) -> None:
        if error := self._open:
            self._kept.setdefault((error.text, *error.details), error)
        self._open = None


def digest(lines: Iterable[str], tail: int | None) -> Digest:
    last, errors = deque[tuple[int, str]](maxlen=tail and min(tail, sys.maxsize)), _Errors()
    number = 0
    for number, text in enumerate(lines, 1):
        last.append((number, text))
        errors.read(number, text)
    return Digest(number, errors.total, errors.first(), [LogLine(*one) for one in last])
