"""Small pieces that every kind of output shares."""

import re
import sys
from collections.abc import Mapping

_BULK = 0.75
FOLDED_FOLDERS = 6
_NAMED_PATHS = 3
_CONTROL = re.compile(r"[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029]")
_TOKEN = re.compile(r"[A-Z]?[a-z]{1,6}|[A-Z]{1,3}|\d{1,3}|\n| {2,}|[^\s\w]{1,2}|\S")


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def with_owner(owner: str, name: str, signature: str) -> str:
    """A signature such as `TEST_F(Suite, name)` has its owner already."""
    is_macro = signature.endswith(f", {name})") and not signature.startswith(name)
    return f"{owner}.{signature}" if owner and not is_macro else signature


def one_line(text: str, most: int = 200) -> str:
    """Text from a repository, unable to start a new line or to drive the terminal."""
    text = _CONTROL.sub(" ", text)
    return text if len(text) <= most else text[: most - 1] + "…"


def command_line(command: str) -> str:
    """A shell command on one line that does the same. Joining its lines would not."""
    if "\n" not in command:
        return one_line(command, sys.maxsize)
    escaped = re.sub(r"[\\']", r"\\\g<0>", command).replace("\n", "\\n").replace("\t", "\\t")
    return one_line(f"bash -c $'{escaped}'", sys.maxsize)


def estimate_tokens(text: str) -> int:
    """A cautious count: real tokenizers need fewer for code, paths and prose."""
    return len(_TOKEN.findall(text)) + len(text) - len(text.encode("ascii", "ignore"))


def fold(counts: Mapping[str, int], most: int = FOLDED_FOLDERS) -> list[tuple[str, int, int]]:
    """Counts by file as (folder, sum, files) under at most `most` folders, in the files' order."""
    groups, total = {"": list(counts)}, sum(counts.values())
    tried: set[str] = set()
    while untried := [folder for folder in groups if folder not in tried]:
        folder = max(untried, key=lambda one: sum(counts[path] for path in groups[one]))
        tried.add(folder)
        inside: dict[str, list[str]] = {}
        for path in groups[folder]:
            below, slash, _ = path[len(folder) :].partition("/")
            inside.setdefault(folder + below + slash if slash else folder, []).append(path)
        room = most - len(groups) + 1
        is_bulk = sum(counts[path] for path in groups[folder]) >= _BULK * total
        if len(inside) > room and (len(groups) == 1 or (is_bulk and room > 2)):
            # One count for nearly all says nothing: name the largest folders, and sum the rest.
            by_size = sorted(inside, key=lambda one: -sum(counts[path] for path in inside[one]))
            inside = {one: inside[one] for one in [o for o in by_size if o != folder][: room - 1]}
            named = tuple(inside)
            inside[folder] = [path for path in groups[folder] if not path.startswith(named)]
        if len(groups) + len(inside) - 1 <= most:
            del groups[folder]
            groups |= inside
    order = {path: position for position, path in enumerate(counts)}
    return [
        (folder or "./", sum(counts[path] for path in paths), len(paths))
        for folder, paths in sorted(groups.items(), key=lambda group: order[group[1][0]])
    ]


def some(paths: list[str]) -> str:
    """For a warning of one line."""
    return listed(paths[:_NAMED_PATHS], len(paths))


def listed(names: list[str], total: int) -> str:
    more = f" and {total - len(names):,} more" if total > len(names) else ""
    return ", ".join(names) + more
