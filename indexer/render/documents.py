"""The committed documents as files: the notes that people keep in them, and how they changed."""

import re
from functools import partial
from itertools import islice

from indexer.render.text import count, one_line

NOTES_START = "<!-- mapgen:notes Builds rewrite all above this line, and keep all below. -->"
NOTES_END = "<!-- /mapgen:notes -->"
EMPTY_NOTES = f"{NOTES_START}\n{NOTES_END}\n"
LAST_LINE_START = "More: `mapgen "
_DIFF_LINES = 20
_MARKER = re.compile(r"(?im)^[ \t]*<!--\s*(/?)mapgen:notes\b.*-->")
_CONFLICT = re.compile(
    r"(?ms)^<{7} [^\n]*\n(?P<ours>.*?)(?:^\|{7} .*?)?^={7}\n(?P<theirs>.*?)^>{7} [^\n]*\n?"
)


def with_notes(generated: str, old: str) -> tuple[str, bool]:
    """The new file, with the notes of the old one; and whether text was moved.

    Text between the map and the notes, or all that may be a person's if the marker that opens the
    notes is gone, is moved into them. So are the other side's notes in a merge conflict.
    """
    ours, theirs = (_CONFLICT.sub(partial(_side, side), old) for side in ("ours", "theirs"))
    notes, strays = _notes_in(ours, generated)
    if theirs != ours:
        their_notes, their_strays = _notes_in(theirs, generated)
        their_text = _MARKER.sub("", f"{their_strays}\n{their_notes}").strip()
        if f"\n{their_text}\n" not in f"\n{strays}\n{notes}\n":
            strays = f"{strays}\n{their_text}".strip()
    opening, ending, rest = notes.partition("\n")
    notes = f"{opening}\n{strays}\n{rest}" if strays else opening + ending + rest
    return f"{generated}\n{notes}", bool(strays)


def _side(side: str, conflict: re.Match[str]) -> str:
    """A conflict that lies wholly in the notes is a person's to settle."""
    return conflict[side] if _MARKER.search(conflict[0]) else conflict[0]


def _notes_in(old: str, generated: str) -> tuple[str, str]:
    """The notes from their marker on, and what else may be a person's."""
    marker = _MARKER.search(old)
    at = marker.start() if marker and not marker[1] else len(old)
    lines, notes = old[:at].split("\n"), old[at:]
    # What stands above the last generated line is generated, if that line or a marker is there.
    ends = (number for number, line in enumerate(lines, 1) if line.startswith(LAST_LINE_START))
    below = lines[next(ends, len(lines) if notes else 0) :]
    known = {*generated.split("\n"), NOTES_START, NOTES_END} - {""}
    return notes or EMPTY_NOTES, "\n".join(line for line in below if line not in known).strip()


def short_diff(old: str, new: str) -> str:
    from difflib import unified_diff

    lines = islice(unified_diff(old.splitlines(), new.splitlines(), n=0), 2, None)
    changed = [one_line(line) for line in lines if not line.startswith("@@")]
    more = len(changed) - _DIFF_LINES
    return "\n".join(
        changed[:_DIFF_LINES] + ([f"and {count(more, 'more line')}"] if more > 0 else [])
    )
