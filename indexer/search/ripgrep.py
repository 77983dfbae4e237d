"""The only use of ripgrep and ripgrepy: a query goes in, and matching lines stream out."""

import base64
import json
import os
import re
import subprocess
import tempfile
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

from ripgrepy import RipGrepNotFound, Ripgrepy

from indexer.errors import MapgenError
from indexer.scan.content import is_read_as_utf8
from indexer.scan.paths import GIT_ENTRY, OUTPUT_FOLDER, disk_path, index_path
from indexer.settings import Settings

# Characters of paths in one command: Windows allows 32,767 in all, and others 128 KB or more.
_BATCH_CHARACTERS = 24_000 if os.name == "nt" else 100_000
_MAX_PATTERN = 4000
_COUNT = re.compile(rb"([^\0]+)\0(\d+)\r?\n")
_UTF8 = "utf-8"
_REGEX_SIGN = re.compile(r"[|*+?^$(\[\\]")
_BEGIN, _MATCH = b'{"type":"begin"', b'{"type":"match"'
_LINE_KEY = b'"line_number":'


@dataclass(frozen=True)
class Query:
    pattern: str
    regex: bool = False
    word: bool = False
    ignore_case: bool = False


class Hit(NamedTuple):
    """A matching line. Most are only counted, so its text is decoded on demand."""

    path: str
    line: int
    message: bytes

    def read(self) -> tuple[str, list[tuple[int, int]]]:
        """The line, and the start and end of the first few matches in it."""
        data = json.loads(self.message)["data"]
        raw = _bytes(data["lines"])
        spans = [
            (len(_text(raw[: one["start"]])), len(_text(raw[: one["end"]])))
            for one in data["submatches"][:8]
        ]
        return _text(raw).rstrip("\r\n"), spans or [(0, 0)]


def _is_several_lines(message: bytes) -> bool:
    raw = _bytes(json.loads(message)["data"]["lines"])
    return b"\r" in raw[:-1] and not raw.endswith(b"\n")


def _bytes(field: dict[str, str]) -> bytes:
    return field["text"].encode() if "text" in field else base64.b64decode(field["bytes"])


def _text(raw: bytes) -> str:
    return raw.decode(errors="replace")


def _index_path(raw: bytes) -> str:
    return index_path(os.fsdecode(raw)).removeprefix("./")


class Ripgrep:
    def __init__(
        self, root: str, query: Query, settings: Settings, warn: Callable[[str], None]
    ) -> None:
        pattern = query.pattern
        if not pattern:
            raise MapgenError("the pattern is empty; give the text to find")
        if "\n" in pattern or "\0" in pattern or len(pattern) > _MAX_PATTERN:
            raise MapgenError("the pattern is not one short line of text; search for a part of it")
        self._root, self._query, self._settings, self._warn = root, query, settings, warn
        self._encoding = settings.encoding
        # An empty input shows whether ripgrep accepts the pattern; later errors are about files.
        trial = [*self._command(self._encoding).command, "-"]
        done = subprocess.run(trial, input=b"", capture_output=True, check=False)
        if done.returncode not in (0, 1):
            raise self._failure(_text(done.stderr))

    def counts(self, paths: Collection[str]) -> dict[str, int]:
        """How many lines match, for each of these files that has any."""
        output = b"".join(self._search(paths, "--count", "--with-filename", "--null"))
        return {_index_path(path): int(number) for path, number in _COUNT.findall(output)}

    def hits(self, paths: Collection[str]) -> Iterator[Hit]:
        """The matching lines of these files. Each file's come together and in order."""
        path = ""
        for message in self._search(paths, "--json", "--line-number"):
            if message.startswith(_MATCH):
                start = message.index(_LINE_KEY) + len(_LINE_KEY)
                hit = Hit(path, int(message[start : message.index(b",", start)]), message)
                if hit.line == 1 and _is_several_lines(message):
                    self._warn(f"{path} ends lines with CR alone, so search reads them as one")
                yield hit
            elif message.startswith(_BEGIN):
                path = _index_path(_bytes(json.loads(message)["data"]["path"]))

    def _search(self, paths: Collection[str], *output: str) -> Iterator[bytes]:
        # Given an encoding, ripgrep lets UTF-16's BOM overrule it, but not UTF-8's.
        by_encoding: dict[str, list[str]] = {}
        for path in paths:
            is_utf8 = self._encoding == _UTF8 or is_read_as_utf8(self._root, path, self._settings)
            by_encoding.setdefault(_UTF8 if is_utf8 else self._encoding, []).append(path)
        for encoding, group in by_encoding.items():
            command = [*self._command(encoding).text().command, *output, "--"]
            for batch in _batches(group):
                yield from self._run([*command, *batch])

    def looser_options(self, paths: Collection[str]) -> dict[str, int]:
        """Each change of one option that finds something, and how many lines."""
        query = self._query
        changes = {
            "with -i": replace(query, ignore_case=True),
            "without -w": replace(query, word=False),
        }
        if _REGEX_SIGN.search(query.pattern):
            told = "without --regex" if query.regex else "with --regex"
            changes[told] = replace(query, regex=not query.regex)
        if "\\|" in query.pattern:  # as grep writes it
            either = query.pattern.replace("\\|", "|")
            changes["with --regex, and | for \\|"] = replace(query, pattern=either, regex=True)
        found = {}
        for told, other in changes.items():
            with suppress(MapgenError):  # plain text need not be a valid regex
                if other != query:
                    ripgrep = Ripgrep(self._root, other, self._settings, self._warn)
                    found[told] = sum(ripgrep.counts(paths).values())
        return {told: lines for told, lines in found.items() if lines}

    def files_anywhere(self) -> Iterator[str]:
        """Every text file under the root that has a match, whatever ignores it."""
        command = self._command(self._encoding).json().max_count(1).no_ignore().hidden()
        command.no_messages().glob(f"!{GIT_ENTRY}").glob(f"!{OUTPUT_FOLDER}")
        for message in self._run([*command.command, "--", "."]):
            if message.startswith(_BEGIN):
                yield _index_path(_bytes(json.loads(message)["data"]["path"]))

    def _command(self, encoding: str) -> Ripgrepy:
        query = self._query
        try:
            command = Ripgrepy(query.pattern, self._root).no_config().crlf()
        except RipGrepNotFound:
            raise MapgenError(
                "search needs ripgrep, and `rg` is not on the PATH; install it with "
                "`apt install ripgrep`, `brew install ripgrep` or `winget install ripgrep`"
            ) from None
        if not query.regex:
            command.fixed_strings()
        if query.word:
            command.word_regexp()
        if query.ignore_case:
            command.ignore_case()
        if encoding != _UTF8:
            command.encoding(encoding)
        return command.regexp(query.pattern)

    def _run(self, command: list[str]) -> Iterator[bytes]:
        with tempfile.TemporaryFile() as errors:
            with subprocess.Popen(
                command,
                cwd=self._root,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=errors,
            ) as process:
                yield from process.stdout or ()
            errors.seek(0)
            complaint = _text(errors.readline())
        if process.returncode < 0:
            raise MapgenError("ripgrep was stopped before it had finished; search again")
        if complaint:
            self._warn(f"ripgrep: {complaint.strip()}")

    def _failure(self, complaint: str) -> MapgenError:
        lines = complaint.strip().splitlines() or ["it was stopped"]
        cause = next((line for line in lines if line.startswith("error: ")), lines[0])
        cause = cause.removeprefix("error: ").removeprefix("rg: ")[:200]
        if self._query.regex:
            return MapgenError(f"bad regex: {cause}; mend it, or drop --regex to find plain text")
        return MapgenError(f"ripgrep failed: {cause}; check the pattern and `rg --version`")


def _batches(paths: Iterable[str]) -> Iterator[list[str]]:
    batch: list[str] = []
    size = 0
    for path in paths:
        # With `./`, a file named `-` is not standard input.
        batch.append(disk_path(".", path) if "\\" in path or not path.isascii() else f"./{path}")
        size += len(path) + 12
        if size > _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
