"""What matters in the output of a build or a test: its first errors and its end."""

import re
import sys
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field

FIRST_ERRORS = 10
_HINT = re.compile(
    r"rror|ERR|FAIL|ail|xception|atal|FATAL|panic|not ok|undefined|^E  |[●✕✗✖]|\.go:|\*\*\*|ld: "
    r"|not found|fault|^\w+\.\w|^e: |\d: [A-Z]+\d"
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
_NEXT_TEST = re.compile(r"\s*(?:=== [A-Z]|--- [A-Z]|---- |={5}|_{3,} |Traceback )")
_DETAILS = 3
_PLACE = re.compile(r"[\w)]\.\w+[:(]\[?\d")
# Where an error's own line has no place, tools give one below it, or else above it.
_PLACE_BELOW = re.compile(
    r"\s*(?:-->|\u276f|at) (?!.*(?:node_modules|node:|org\.junit|java\.base)).*\.\w+:\d"
    r"|\S+\.py:\d+: \w+$"
)
_PLACE_ABOVE = re.compile(r'\s+File ".*", line \d|\S+\.py:\d+: in |\S+:\d+: +required from here')
_IN_LIBRARY = re.compile(r"[/\\](?:site-packages|lib[/\\]python[\d.]+)[/\\]")
_FILE_HEADING = re.compile(r"(?:[A-Z]:)?[/\\].*\.\w+$")  # above the rows of ESLint
_UNDER_HEADING = re.compile(r"\s+\d+:\d+\s")
_GO_TEST = re.compile(r"\s*(?:=== (?:RUN|CONT|NAME)|--- (?:FAIL|PASS|SKIP):) +(\S+)")
_GO_MESSAGE = re.compile(r"\s+\S+_test\.go:\d+: ")
_RULE = re.compile(r"[A-Z]+\d{3,4} ")  # of Ruff, if an arrow follows
_MAX_DISTANCE = 40  # lines from an error to its place
_MAX_REPEATS = 3  # of one text in several places, before the others get their turn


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


class _Above:
    """What the lines so far say of the place of an error that is yet to come."""

    def __init__(self) -> None:
        self._frame: LogLine | None = None
        self._heading = self._go_test = ""
        self._go_messages: dict[str, list[str]] = {}  # `go test -v` gives them before the verdict

    def read(self, number: int, text: str) -> None:
        if _PLACE_ABOVE.match(text):
            if not (self._frame and _IN_LIBRARY.search(text)):
                self._frame = LogLine(number, text.strip())
        elif _NEXT_TEST.match(text):
            self._frame = None
            if test := _GO_TEST.match(text):
                self._go_test = test[1] if text.startswith("===") else ""
                if not self._go_test:
                    self._go_messages.pop(test[1], None)
        elif _FILE_HEADING.match(text):
            self._heading = text
        elif self._go_test and _GO_MESSAGE.match(text):
            known = self._go_messages.get(self._go_test, [])
            self._go_messages[self._go_test] = [*known, text.strip()][-_DETAILS:]

    def take(self, number: int, error: str) -> list[str]:
        frame, self._frame = self._frame, None
        if test := _GO_TEST.match(error):
            return self._go_messages.pop(test[1], [])
        if _UNDER_HEADING.match(error):
            return [self._heading] if self._heading else []
        return [frame.text] if frame and number - frame.line <= _MAX_DISTANCE else []


class _Errors:
    """Each error stays open for the lines that say more of it, until the next one comes."""

    def __init__(self) -> None:
        self.total = 0
        self._kept: list[LogError] = []
        self._spare: dict[tuple[str, ...], LogError] = {}  # for the places that are left
        self._open: LogError | None = None
        self._is_label = self._lacks_place = False
        self._above = _Above()
        self._previous = ""

    def first(self) -> list[LogError]:
        self._close()
        found = [*self._kept, *self._spare.values()]
        return sorted(found[:FIRST_ERRORS], key=lambda one: one.line)

    def read(self, number: int, text: str) -> None:
        previous, self._previous = self._previous, text
        if "--> " in text and _RULE.match(previous):
            self._start(number - 1, previous)
        is_hinted = _HINT.search(text)
        if self._open and previous.startswith("E") and text.startswith("E  "):  # pytest goes on
            self._open.details.extend([text] if len(self._open.details) < _DETAILS else [])
        elif is_hinted and _ERROR.search(text):
            (self._add_doubtful if _MINOR.search(text) else self._start)(number, text)
        elif not (self._open and self._takes(self._open, number, text)):
            if is_hinted and _DOUBTFUL.search(text):
                self._add_doubtful(number, text)
            elif len(self._kept) < FIRST_ERRORS:
                self._above.read(number, text)

    def _start(self, number: int, text: str) -> None:
        self.total += 1
        self._close()
        if len(self._kept) < FIRST_ERRORS:
            self._open = LogError(number, text, self._above.take(number, text))
            self._is_label = bool(_LABEL.match(text))
            self._lacks_place = not (self._open.details or _PLACE.search(text))

    def _add_doubtful(self, number: int, text: str) -> None:
        self.total += 1
        self._keep_spare(LogError(number, text, self._above.take(number, text)))

    def _takes(self, error: LogError, number: int, text: str) -> bool:
        """Whether the line is a detail of the open error."""
        if number - error.line > _MAX_DISTANCE or _NEXT_TEST.match(text):
            self._close()
            return False
        is_place = self._lacks_place and _PLACE_BELOW.match(text)
        is_said = self._is_label and len(error.details) < _DETAILS and not _NO_DETAIL.match(text)
        if is_place or is_said:
            error.details.append(text.strip())
            self._lacks_place &= not is_place
        return bool(is_place or is_said)

    def _close(self) -> None:
        error, self._open = self._open, None
        alike = [one.details for one in self._kept if error and one.text == error.text]
        if error and error.details not in alike:
            (self._kept.append if len(alike) < _MAX_REPEATS else self._keep_spare)(error)

    def _keep_spare(self, error: LogError) -> None:
        if len(self._spare) < FIRST_ERRORS:
            self._spare.setdefault((error.text, *error.details), error)


def digest(lines: Iterable[str], tail: int | None) -> Digest:
    last, errors = deque[tuple[int, str]](maxlen=tail and min(tail, sys.maxsize)), _Errors()
    number = 0
    for number, text in enumerate(lines, 1):
        last.append((number, text))
        errors.read(number, text)
    return Digest(number, errors.total, errors.first(), [LogLine(*one) for one in last])
