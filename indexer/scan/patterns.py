"""Patterns in `.gitignore` syntax, from ignore files and settings. The only use of pathspec."""

import re
from collections.abc import Iterable
from functools import cache
from itertools import islice, pairwise, product

from indexer.errors import MapgenError
from indexer.settings import SETTINGS_FILE, Settings

# No file has this name.
_END_MARK = "\0"
_CHOICES = re.compile(r"(?<!\\)\{([^{},]*+,[^{}]*+)\}")
_MAX_CHOICES = 256
_GROUP_NAME = re.compile(r"\(\?P<\w+>")  # it may stand only once in a regex
# Git knows POSIX's classes, as in `my[[:space:]]file`, and pathspec does not.
_CLASSES = {
    "space": " \t",
    "blank": " \t",
    "digit": "0-9",
    "xdigit": "0-9a-fA-F",
    "lower": "a-z",
    "upper": "A-Z",
    "alpha": "a-zA-Z",
    "alnum": "a-zA-Z0-9",
}
_RESPELLINGS = (
    (r"(?<!\\)\\(?=\w)", "/"),  # Windows' separator; a letter needs no escape
    (r"^(!?)\./?$", r"\1*"),
    (r"^(!?)\./", r"\1/"),
    (r"/\*\*/$", "/*/"),  # pathspec would also match the files beside those folders
)
# After `*`, these only let the walk go on, so that a later `!` can reach a file.
_ENTER_FOLDERS = ("!*/", "!**/")


def pattern_regex(pattern: str) -> str | None:
    """A regex to search a path with; None for a pattern that is empty or malformed."""
    from pathspec import GitIgnoreSpec  # slow to import, and most trees need it for nothing

    for name, characters in _CLASSES.items():
        pattern = pattern.replace(f"[:{name}:]", characters)
    try:
        compiled = GitIgnoreSpec.from_lines([pattern], backend="simple").patterns
    except (ValueError, re.error):
        return None
    return next((item.regex.pattern for item in compiled if item.regex is not None), None)


def setting_regex(key: str, pattern: str) -> str:
    """The regex of a pattern from the settings, where a bad one is an error."""
    regexes = [pattern_regex(_as_meant(one)) or "" for one in spelled_out(pattern)]
    if not all(regexes):
        raise MapgenError(
            f"{SETTINGS_FILE}: {pattern!r} in {key} is not a pattern; write it as in .gitignore, "
            "with / between folders"
        )
    return _any_of(regexes)


def spelled_out(pattern: str) -> list[str]:
    """The pattern as it is, and one for each choice in braces, as in `*.{ts,tsx}`."""
    pieces = _CHOICES.split(pattern)
    options = [one.split(",") if at % 2 else [one] for at, one in enumerate(pieces)]
    chosen = map("".join, islice(product(*options), _MAX_CHOICES))
    return list(dict.fromkeys([pattern, *filter(None, chosen)]))


class IgnoreFile:
    """One ignore file, asked about each entry on the way down. As in git, bad lines are void."""

    def __init__(self, text: str) -> None:
        self._rules = [
            (number, line, regex)
            for number, line in enumerate((line.rstrip(" ") for line in text.split("\n")), 1)
            if pattern_regex(line) and (regex := pattern_regex(_for_the_entry_itself(line)))
        ]
        self._compiled = cache(re.compile)
        # Few entries match any line, and most lines are about a name, which is quick to search.
        self._any_name = re.compile(_any_of(r for _, line, r in self._rules if _is_of_name(line)))
        self._any_path = re.compile(
            _any_of(r for _, line, r in self._rules if not _is_of_name(line))
        )

    def deciding_line(self, path: str) -> tuple[int, str] | None:
        """The number and text of the last line that matches. A folder's path ends in `/`."""
        entry = path.rstrip("/")
        marked = f"{entry}/{_END_MARK}"
        if self._any_name.match(marked[entry.rfind("/") + 1 :]) or self._any_path.search(marked):
            for number, line, regex in reversed(self._rules):
                is_of_kind = path.endswith("/") or not line.endswith("/")
                if is_of_kind and self._compiled(regex).search(marked):
                    return number, line
        return None


def _any_of(regexes: Iterable[str]) -> str:
    return "|".join(_GROUP_NAME.sub("(?:", one) for one in regexes) or "(?!)"


def _is_of_name(line: str) -> bool:
    return "/" not in line.rstrip("/")


def _for_the_entry_itself(line: str) -> str:
    """pathspec lets a pattern match all below a folder; for git, `!src/` says nothing of that."""
    pattern = line.removeprefix("!").rstrip("/")
    if _is_of_name(pattern):
        pattern = "**/" + pattern
    if pattern.endswith("/**"):
        pattern += "/*"
    return f"{pattern}/{_END_MARK}"


class _SettingPatterns:
    """A list of patterns from the settings, where `!` can also reach inside a covered folder."""

    def __init__(self, key: str, patterns: tuple[str, ...]) -> None:
        pairs = pairwise(("", *patterns))
        chosen = (one for last, one in pairs if not (last == "*" and one in _ENTER_FOLDERS))
        self._rules = [(pattern, re.compile(setting_regex(key, pattern))) for pattern in chosen]

    def covering(self, path: str) -> str | None:
        """The pattern that covers a path, unless a later `!` takes it back."""
        for pattern, regex in reversed(self._rules):
            if regex.search(path):
                return None if pattern.startswith("!") else pattern
        return None


NOT_INCLUDED = f"matches nothing under `include` in {SETTINGS_FILE}"


class Selection:
    """The `include` and `exclude` settings."""

    def __init__(self, settings: Settings) -> None:
        self._include = _SettingPatterns("include", settings.include) if settings.include else None
        self._exclude = _SettingPatterns("exclude", settings.exclude)
        self._has_exceptions = any(pattern.startswith("!") for pattern in settings.exclude)

    def why_not(self, path: str) -> str | None:
        """Why the settings leave out a file, or all of a folder (whose path ends in `/`)."""
        is_folder = path.endswith("/")
        if is_folder and self._has_exceptions:
            return None
        if pattern := self._exclude.covering(path):
            return f"excluded by {pattern!r} under `exclude` in {SETTINGS_FILE}"
        if self._include and not is_folder and not self._include.covering(path):
            return NOT_INCLUDED
        return None


def _as_meant(pattern: str) -> str:
    for written, meant in _RESPELLINGS:
        pattern = re.sub(written, meant, pattern)
    return pattern
