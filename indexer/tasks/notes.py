"""The notes' format, as docs/long-tasks.md states it: Markdown to entries and back. No I/O.

Users keep these files, so reading never fails: text that is not an entry of ours becomes one.
"""

import re
import zlib
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from indexer.errors import MapgenError

FORMAT = 1
FILE_OF = {
    "goal": "GOAL.md",
    "constraint": "GOAL.md",
    "decision": "DECISIONS.md",
    "done": "PROGRESS.md",
    "next": "PROGRESS.md",
    "gotcha": "GOTCHAS.md",
}
KINDS = tuple(FILE_OF)
TITLES = {
    "GOAL.md": "Goal and constraints",
    "DECISIONS.md": "Decisions",
    "PROGRESS.md": "Progress",
    "GOTCHAS.md": "Gotchas",
}
PASSED = "passed"
PASSED_LATER = "its check failed then, but passed for"
CUT_SHORT = "gave no verdict (`head` cut it short; use `tail`)"

_FIELDS = (
    "why|rejected|supersedes|commit|changed|verify|verified-in|result|output|mentions|already-gone"
)
_TAKEN_BY = {"why": ("decision", "constraint"), "rejected": ("decision",), "verify": ("done",)}
_KINDS = "|".join(KINDS)
_BULLET = r"(?:[-*+]|\d{1,3}[.)])[ \t]+"
_COLON = r"\**[:\uff1a]\**\s*"
_ITEM = re.compile(rf"{_BULLET}(?:\[(?P<box>[ xX])\]\s+)?")
_LABEL = re.compile(rf"(?i)\**({_KINDS})(?: ([0-9a-f]{{4}}))?{_COLON}")
_FIELD = re.compile(rf"(?i)\s+{_BULLET}\**({_FIELDS}){_COLON}(.*)")
# A line of text that would read as a field is written behind one more backslash.
_LIKE_FIELD = re.compile(rf"(?i)(\n[^\S\n]*)(\\*{_BULLET}\**(?:{_FIELDS})\b)")
_ESCAPED = re.compile(rf"(?i)(\n[^\S\n]*)\\(\\*{_BULLET}\**(?:{_FIELDS})\b)")
_HEADING = re.compile(r"#{1,6}\s")
_KIND_WORD = re.compile(rf"(?i)\b({_KINDS})s?\b")
_OTHER_WORDS = {
    **dict.fromkeys(("todo", "todos", "plan", "remaining", "left", "open", "pending"), "next"),
    **dict.fromkeys(("inprogress", "remainingwork", "remainingsteps", "lefttodo"), "next"),
    **dict.fromkeys(("completed", "finished"), "done"),
}
_VERSION = re.compile(r"(?im)^<!--\s*mapgen notes (\d{1,6})\s*-->")
_NO_CONTENT = re.compile(
    r"(?>(?:<!--(?>(?:(?!-->).)*)-->\s*+)+)|[-*_=]{3,}|[-*+]|(?:<{7}|\|{7}|>{7})(?: .*)?"
)
_FENCES = ("```", "~~~")
_ID_COUNT = 0x10000
# A longer heading says something of its own.
_MAX_LABEL_WORDS = 3


@dataclass
class Note:
    kind: str
    id: str
    text: str
    fields: dict[str, list[str]] = field(default_factory=dict)

    def value(self, name: str) -> str:
        return "; ".join(self.fields.get(name, ()))

    @property
    def superseded(self) -> list[str]:
        return re.findall(r"\w+", self.value("supersedes").lower())

    @property
    def has_failed(self) -> bool:
        return self.value("result").lower() not in ("", PASSED)

    def has_check_of(self, other: "Note") -> bool:
        """In another folder, `npm test` is another check."""
        names = "verify", "verified-in"
        return "verify" in self.fields and all(self.value(n) == other.value(n) for n in names)


def new_note(
    kind: str, text: str, why: str, rejected: Sequence[str], supersedes: Sequence[str], verify: str
) -> Note:
    """An entry with no id yet. Raises MapgenError for a detail that its kind does not take."""
    if kind not in KINDS:
        raise MapgenError(f"{kind!r} is no kind of note; use one of {', '.join(KINDS)}")
    if not tidy(text):
        raise MapgenError("the note is empty; give its text")
    for name, value in {"why": why, "rejected": rejected, "verify": verify}.items():
        if value and kind not in _TAKEN_BY[name]:
            takers = " or ".join(_TAKEN_BY[name])
            raise MapgenError(f"only a {takers} note takes --{name}; put it in the text instead")
    ids = [one.strip("[] ").lower() for one in supersedes]
    given = {"why": [why], "rejected": rejected, "supersedes": ids}
    fields = {name: list(filter(None, map(tidy, values))) for name, values in given.items()}
    return Note(kind, "", tidy(text), fields)


def new_file(name: str) -> str:
    return f"<!-- mapgen notes {FORMAT} -->\n# {TITLES[name]}\n"


def format_of(text: str) -> int:
    """A file without the mark is of the first format."""
    mark = _VERSION.search(text)
    return int(mark[1]) if mark else 1


def tidy(text: str) -> str:
    """Text as it reads back from a file."""
    lines = text.encode(errors="replace").decode().strip().strip("\ufeff").splitlines()
    # In a file, U+FFFD is taken for a sign that it was saved in another encoding.
    return "\n".join(line.rstrip() for line in lines).replace("\ufffd", "?")


def note_id(kind: str, text: str, taken: Collection[str] = ()) -> str:
    """Made from the text, so that notes added on two branches merge without a clash."""
    number = zlib.crc32(f"{kind} {text}".encode())
    ids = (f"{(number + step) % _ID_COUNT:04x}" for step in range(_ID_COUNT))
    return next(one for one in ids if one not in taken)


def write_note(note: Note) -> str:
    lines = [f"- {note.kind} {note.id}: {_indented(note.text, 2)}"]
    for name, values in note.fields.items():
        lines += (f"  - {name}: {_indented(value, 4)}" for value in values)
    return "\n".join(lines) + "\n"


def _indented(text: str, width: int) -> str:
    return re.sub(r"\n(?=.)", "\n" + " " * width, _LIKE_FIELD.sub(r"\1\\\2", text))


def read_notes(file: str, text: str) -> list[Note]:
    """A file's entries in order. One with no label has the kind that its heading or file gives."""
    kind = next(kind for kind, name in FILE_OF.items() if name == file)
    notes = []
    for block in _ticked_first(_blocks(text)):
        if not _HEADING.match(block[0]):
            notes.append(_read_note(block, kind))
            continue
        title = block[0].strip("# ")
        said = _OTHER_WORDS.get(re.sub(r"\W", "", title.lower()), title.lower())
        named = [one for one in _KIND_WORD.findall(said) if FILE_OF[one] == file]
        kind = named[-1] if named else kind
        is_label = title.lower() == TITLES[file].lower() or (
            named and len(title.split()) <= _MAX_LABEL_WORDS and ":" not in title.rstrip(":")
        )
        if not is_label:
            notes.append(_read_note([title], kind))
    return [note for note in notes if note.text or note.fields]


def _blocks(text: str) -> Iterator[list[str]]:
    """Headings, list items and paragraphs, each with the lines that belong to it."""
    block: list[str] = []
    fence = ""
    for line in map(str.rstrip, text.splitlines()):
        is_ours = line.startswith("- ") and (label := _LABEL.match(line, 2)) and label[2]
        if fence and not is_ours:  # a fence that was left open must not swallow later entries
            block.append(line)
            fence = "" if line.startswith(fence) else fence
            continue
        fence = line[:3] if line.startswith(_FENCES) else ""
        if _NO_CONTENT.fullmatch(line):
            line = ""
        if block and not _continues(block, line):
            yield block
            block = []
        if block or line:
            block.append(line if block else line.lstrip())
    if block:
        yield block


def _ticked_first(blocks: Iterable[list[str]]) -> Iterator[list[str]]:
    """A checklist is one plan, in whatever order its boxes were ticked."""

    def box(block: list[str]) -> str:
        return ((item := _ITEM.match(block[0])) and item["box"]) or ""

    for _, run in groupby(blocks, lambda block: bool(box(block))):
        yield from sorted(run, key=lambda block: box(block) == " ")


def _continues(block: list[str], line: str) -> bool:
    if _HEADING.match(block[0]):
        return False
    if not line or line[0].isspace() or line.startswith(_FENCES):
        return True
    is_start = _ITEM.match(line) or _HEADING.match(line) or _LABEL.match(line)
    return not is_start and bool(block[-1]) and not _ITEM.match(block[0])


def _read_note(block: list[str], kind: str) -> Note:
    first, written_id = block[0], ""
    item = _ITEM.match(first)
    first = first[item.end() :] if item else first
    if label := _LABEL.match(first):
        kind, written_id, first = label[1].lower(), (label[2] or "").lower(), first[label.end() :]
    if item and item["box"] and FILE_OF[kind] == FILE_OF["next"]:
        kind = "next" if item["box"] == " " else "done"
    parts = [("", [first])]
    for line in block[1:]:
        if named := _FIELD.fullmatch(line):
            parts.append((named[1].lower(), [named[2]]))
        else:
            parts[-1][1].append(re.sub(r"^ {1,4}" if parts[-1][0] else r"^ {1,2}", "", line))
    (_, text), *rest = (
        (name, _ESCAPED.sub(r"\1\2", "\n".join(lines)).strip()) for name, lines in parts
    )
    note = Note(kind, written_id or note_id(kind, text), text)
    for name, value in rest:
        note.fields.setdefault(name, []).append(value)
    return note


def separate_ids(notes: list[Note]) -> None:
    """An entry that was copied and reworded must not be superseded with its original."""
    texts: dict[str, str] = {}
    taken = {note.id for note in notes}
    for note in notes:
        if texts.setdefault(note.id, note.text) != note.text:
            note.id = note_id(note.kind, note.text, taken)
            taken.add(note.id)


def in_force(notes: list[Note]) -> list[Note]:
    """Without the superseded entries, and without the next steps that were done since."""
    last_done = {
        note.text: place
        for place, note in enumerate(notes)
        if note.kind == "done" and not note.has_failed
    }
    attempts = {note.id for note in notes if note.kind == "done"}
    # Until a failed step is noted again and passes, it replaces only an earlier attempt.
    gone = {
        one
        for place, note in enumerate(notes)
        for one in note.superseded
        if not note.has_failed or one in attempts or last_done.get(note.text, 0) > place
    }
    kept = {
        (note.id, note.text): note
        for place, note in enumerate(notes)
        if note.id not in gone and not (note.kind == "next" and last_done.get(note.text, 0) > place)
    }
    return list(kept.values())


def up_to_date(notes: list[Note]) -> list[Note]:
    """The entries in force, and of the next steps only the latest plan, in its order."""
    plan = {step.id: place for place, step in enumerate(_latest_plan(notes)[0])}
    kept = [one for one in in_force(notes) if one.kind != "next" or one.id in plan]
    steps = iter(sorted((one for one in kept if one.kind == "next"), key=lambda one: plan[one.id]))
    return [next(steps) if one.kind == "next" else one for one in kept]


def needs_no_repeat(note: Note, notes: list[Note]) -> bool:
    """A step that is noted again after a finished one says that the plan goes on from there."""
    later = notes[notes.index(note) + 1 :]
    if note.has_failed and any(map(note.has_check_of, later)):
        return False  # or another step's run of the check would count as the latest
    if note.kind == "done":  # unless it was planned again since
        return not any((one.kind, one.text) == ("next", note.text) for one in in_force(notes))
    plan, carried = _latest_plan(notes)
    return note.kind != "next" or (note in plan and note.id not in carried)


def _latest_plan(notes: list[Note]) -> tuple[list[Note], set[str]]:
    """Its steps, and the ids of those from before the last finished one.

    A plan is a run of next steps that were noted with no finished step between them. A step that
    supersedes one of them takes its place, and the plan goes on.
    """
    plan: list[Note] = []
    carried: set[str] = set()
    is_over = False
    for note in notes:
        if note.kind == "next":
            gone = note.superseded
            at = next((at for at, step in enumerate(plan if gone else ()) if step.id in gone), None)
            if at is None:
                plan = [note] if is_over else [*plan, note]
            elif plan[at].text != note.text or plan[at].id not in carried:
                plan[at] = note
            else:  # noted again, so it comes next, and brings the old steps after it along
                later = [step for step in plan[at + 1 :] if step.id in carried]
                newer = [step for step in plan[at + 1 :] if step.id not in carried]
                plan = [*([] if is_over else plan[:at]), *newer, note, *later]
            is_over = False
        elif note.kind == "done" and not note.has_failed:
            is_over, carried = True, {step.id for step in plan}
    return plan, carried
