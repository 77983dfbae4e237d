"""The folders under `.mapgen/tasks/`, and which task is current in this worktree."""

import json
import os
import re
import unicodedata
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import webencodings

from indexer.errors import MapgenError
from indexer.scan.git import run_git
from indexer.store.cache import BUSY_SECONDS, FOLDER, own_folder
from indexer.store.files import write_atomically
from indexer.tasks import notes
from indexer.tasks.current import (
    Turn,
    current_task,
    is_in_git,
    is_on_other_branch,
    read_turns,
    stash_with,
    stash_with_notes,
    task_of_branch,
    with_turn,
    write_turns,
)
from indexer.tasks.notes import Note
from indexer.tasks.surprises import surprises

CARD_FILE = "CARD.md"
STATE_FILE = "task.json"
# What belongs to one worktree. It ignores itself in git, and is not part of the cache.
_LOCAL = "local"
_NAME_WORDS, _NAME_LENGTH, _MAX_NAME_BYTES = 6, 40, 200
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)  # no folder on Windows
_SIGN = re.compile(r"!?[<>=+&|%]|(?<=\w)#|(?<!\w)-(?=\d)")
_BASE = re.compile(rb'"base": "([0-9a-f]+)"')
_SUMMARY_NOTES = 3
_REASONS = ("why", "rejected")
# These may differ between two runs of the same command.
_INCIDENTAL_FIELDS = ("output", "mentions", "already-gone")


@dataclass(frozen=True)
class CardScope:
    files: list[str]
    avoid: list[str]


@dataclass(frozen=True)
class TaskState:
    """What task.json holds: the latest card's findings, and the commit at the task's start."""

    goal: str = ""
    files: list[str] = field(default_factory=list)
    avoid: list[str] = field(default_factory=list)
    base: str = ""
    closed: bool = False
    details: str = ""
    verify: str = ""


def task_name(text: str) -> str:
    """A short folder name. When it leaves words out, a checksum keeps two tasks apart."""
    text = unicodedata.normalize("NFKC", text).lower()
    words = "".join(one if _is_letter(one) else " " for one in text).split()
    name = "-".join(words[:_NAME_WORDS])[:_NAME_LENGTH].rstrip("-")
    if name and name == "-".join(words) and not _DEVICE.fullmatch(name):
        return name
    return _with_checksum(name or "task", text)


def _with_checksum(name: str, text: str) -> str:
    checksum = zlib.crc32(" ".join(text.split()).encode(errors="replace"))
    return f"{name}-{checksum & 0xFFFF:04x}"


def _is_letter(character: str) -> bool:
    return unicodedata.category(character)[0] in "LMN"


def _is_name(name: str) -> bool:
    return (
        all(_is_letter(one) or one in "._-" for one in name)
        and 0 < len(name.encode()) <= _MAX_NAME_BYTES
        and name == name.strip(".").lstrip("-")
        and not _DEVICE.fullmatch(name)
    )


def shown_path(name: str, file: str = "") -> str:
    return f"{FOLDER}/tasks/{name}/{file}"


def head_commit(root: str) -> str:
    return (run_git(root, "rev-parse", "--verify", "--quiet", "HEAD") or "").strip()


class TaskStore:
    def __init__(self, root: str, warn: Callable[[str], None] = lambda _: None) -> None:
        self._root = root
        self._warn = cache(warn)  # each message once

    def names(self) -> list[str]:
        try:
            with os.scandir(own_folder(self._root, "tasks")) as entries:
                folders = [one.name for one in entries if one.is_dir(follow_symlinks=False)]
        except FileNotFoundError:
            return []
        return sorted(filter(_is_name, folders))

    def open_names(self) -> list[str]:
        return [one for one in self.names() if not self._is_closed(one)]

    def spelled(self, name: str) -> str:
        """A valid name, in the letter case of the task's folder if there is one."""
        if not _is_name(name):
            raise MapgenError(
                f"{name[:60]!r} cannot name a task; use a short name of letters, digits and -"
            )
        names = self.names()
        alike = (one for one in names if _folded(one) == _folded(name))
        return name if name in names else next(alike, name)

    def name_for(self, goal: str) -> str:
        """`x > 0` is another task than `x < 0`, though their words are the same."""
        name, signs = self.spelled(task_name(goal)), _SIGN.findall(goal)
        earlier = (self._parsed_state(name) or {}).get("goal")
        is_taken = isinstance(earlier, str) and earlier and _SIGN.findall(earlier) != signs
        return self.spelled(_with_checksum(name, " ".join(signs))) if is_taken else name

    def existing(self, name: str) -> str:
        if (name := self.spelled(name)) not in self.names():
            raise MapgenError(f"there is no task {name}; `mapgen tasks` lists them")
        return name

    def current(self) -> str | None:
        turns = self._turns()
        present = self._present(turns)
        name = current_task(self._root, turns, present, self._is_closed)
        is_gone = turns and (latest := turns[0].task) not in present
        if is_gone and (stash := stash_with(self._root, shown_path(latest))):
            self._warn(f"the task {latest} is in {stash}; `git stash pop {stash}` restores it")
        return name if name and not self._is_closed(name) else None

    def warn_of_uncommitted(self, current: str | None) -> None:
        """Notes that git does not have are lost to `git clean`, and follow to every branch."""
        root, turns, names = self._root, self._turns(), self.names()
        latest = turns[0].task if turns else ""
        if latest and latest not in names and not is_in_git(root, shown_path(latest)):
            self._warn(f"{shown_path(latest)} is gone with its notes, as after `git clean`")
        if current is None:
            return
        own = task_of_branch(root, turns, current)
        if own in names and not self._is_closed(own) and not is_in_git(root, shown_path(current)):
            self._warn(
                f"the current task, {current}, is from another branch; "
                f"`mapgen tasks switch {own}` goes back to this branch's"
            )

    def _present(self, turns: list[Turn]) -> list[str]:
        """Not a task of which a checkout has left only the uncommitted files behind."""
        recent = {one.task for one in turns}
        return [
            name
            for name in self.names()
            if name not in recent
            or self.has(name, STATE_FILE)
            or not is_on_other_branch(self._root, turns, name, shown_path(name, STATE_FILE))
        ]

    def warn_of_stashed(self, name: str, known: list[Note]) -> None:
        if stash := stash_with_notes(self._root, shown_path(name), {one.id for one in known}):
            self._warn(f"notes of {name} are in {stash}; `git stash pop {stash}` restores them")

    def _is_closed(self, name: str) -> bool:
        return self.state(name).closed

    def _turns(self) -> list[Turn]:
        listed = _read(own_folder(self._root, _LOCAL, "current-task"))
        return read_turns(listed.decode(errors="surrogateescape"))

    def current_card(self) -> CardScope | None:
        name = self.current()
        state = self.state(name) if name else TaskState()
        return CardScope(state.files, state.avoid) if state.files or state.avoid else None

    def has(self, name: str, file: str) -> bool:
        return os.path.isfile(self._path(name, file))

    def state(self, name: str) -> TaskState:
        saved = self._saved_state(name)
        known = {
            key: [one for one in value if isinstance(one, str)] if type(value) is list else value
            for key, usual in vars(TaskState()).items()
            if type(value := saved.get(key)) is type(usual)
        }
        return TaskState(**known)  # type: ignore[arg-type]

    def notes(self, name: str) -> list[Note]:
        """Every entry of a task, the superseded ones too."""
        found = []
        for file in notes.TITLES:
            text = webencodings.decode(_read(self._path(name, file)), "utf-8")[0]
            if "\ufffd" in text:
                self._warn(f"{shown_path(name, file)} has text that is not UTF-8; save it as UTF-8")
            if notes.format_of(text) > notes.FORMAT:
                self._warn(_too_new(name, file))
            found += notes.read_notes(file, text)
        notes.separate_ids(found)
        return found

    def summary(self, name: str, room: int) -> str:
        """One paragraph on what an earlier task was for, did and decided, with as many of the
        latest notes of each kind as fit in so many characters."""
        name = self.existing(name)
        live, stated = notes.up_to_date(self.notes(name)), self.state(name).goal.partition("\n")[0]
        versions = [_summary(live, stated or name, most) for most in range(_SUMMARY_NOTES, 0, -1)]
        return next((one for one in versions if len(one) <= room), versions[-1])

    def save_card(
        self,
        name: str,
        markdown: str,
        goal: str,
        files: list[str],
        avoid: list[str],
        details: str = "",
        verify: str = "",
    ) -> None:
        """Write a task's card, and make the task current. The notes stay as they are."""
        name = self.spelled(name)
        texts = {"goal": goal, "details": details, "verify": verify}
        tidied = {key: notes.tidy(text) for key, text in texts.items()}
        with self._locked():
            self._update(name, **tidied, files=files, avoid=avoid, closed=False)
            write_atomically(self._path(name, CARD_FILE), markdown)
            self._make_current(name)

    def start(self, name: str) -> str:
        """The current task, which is this new one unless another writer was faster."""
        with self._locked():
            if current := self.current():
                return current
            name = self.spelled(name)
            if self.state(name).closed or not self.has(name, STATE_FILE):
                self._update(name, closed=False)
            self._make_current(name)
        return name

    def switch(self, name: str) -> None:
        name = self.existing(name)
        with self._locked():
            if self.state(name).closed:
                self._update(name, closed=False)
            self._make_current(name)

    def close(self, name: str) -> None:
        name = self.existing(name)
        with self._locked():
            if self._parsed_state(name) is None:
                raise MapgenError(_unparsed(name))
            self._update(name, closed=True)

    def add(self, name: str, note: Note) -> tuple[Note, bool]:
        """Append an entry and give it its id. For a repeat: the earlier entry, and False."""
        name = self.spelled(name)
        with self._locked():
            known = self.notes(name)
            self.warn_of_stashed(name, known)
            live = notes.in_force(known)
            same = [one for one in live if (one.kind, one.text) == (note.kind, note.text)]
            for one in same:
                if _says_all_of(one, note) and notes.needs_no_repeat(one, known):
                    return one, False
            ids = {one.id for one in known}
            if unknown := [one for one in note.fields.get("supersedes", ()) if one not in ids]:
                raise MapgenError(
                    f"task {name} has no note {unknown[0]!r}; `mapgen resume` shows the ids"
                )
            note_id = notes.note_id(note.kind, note.text, ids)
            note = Note(note.kind, note_id, note.text, _fields_replacing(same, note))
            if not self.has(name, STATE_FILE):
                self._update(name)
            self._append(name, notes.FILE_OF[note.kind], notes.write_note(note))
            for surprise in surprises(note, known):
                self._warn(surprise)
            if self.current() is None and not self.state(name).closed:
                self._make_current(name)
        return note, True

    def _append(self, name: str, file: str, entry: str) -> None:
        """The bytes that are there stay, and the entry follows their encoding and line ends."""
        data = _read(self._path(name, file))
        text, encoding = webencodings.decode(data, "utf-8")
        if notes.format_of(text) > notes.FORMAT:
            raise MapgenError(_too_new(name, file))
        if encoding.name.startswith("utf-16") and len(data) % 2:
            message = f"{shown_path(name, file)} is only in part UTF-16; save it as UTF-8"
            raise MapgenError(message)  # an entry after it could not be read
        if not text:
            entry = f"{notes.new_file(file)}\n{entry}"
        elif not text.endswith("\n"):
            entry = f"\n{entry}"
        if "\r\n" in text:
            entry = entry.replace("\n", "\r\n")
        data += webencodings.encode(entry, encoding)
        write_atomically(self._path(name, file), data.decode("utf-8", "surrogateescape"))

    def _parsed_state(self, name: str) -> dict[str, Any] | None:
        with suppress(ValueError, RecursionError):
            saved = json.loads(_read(self._path(name, STATE_FILE)) or "{}")
            json.dumps(saved, ensure_ascii=False).encode()  # half a surrogate pair is no text
            return saved if isinstance(saved, dict) else None
        return None

    def _saved_state(self, name: str) -> dict[str, Any]:
        """Of a file that does not parse, only the commit: a new card gives all the rest."""
        if (saved := self._parsed_state(name)) is not None:
            return saved
        self._warn(_unparsed(name))
        base = _BASE.search(_read(self._path(name, STATE_FILE)))
        return {"format": notes.FORMAT, "base": base[1].decode()} if base else {}

    def _update(self, name: str, **changes: object) -> None:
        """Keys that a later release added are kept."""
        saved = self._saved_state(name) or {"format": notes.FORMAT, "base": head_commit(self._root)}
        text = json.dumps(saved | changes, ensure_ascii=False, indent=2)
        write_atomically(self._path(name, STATE_FILE), text + "\n")

    def _make_current(self, name: str) -> None:
        turns = self._turns()
        turns = with_turn(self._root, turns, name, {name, *self._present(turns)})
        write_atomically(own_folder(self._root, _LOCAL, "current-task"), write_turns(turns))

    def _path(self, name: str, file: str) -> str:
        return own_folder(self._root, "tasks", name, file)

    @contextmanager
    def _locked(self) -> Iterator[None]:
        from filelock import FileLock, Timeout

        os.makedirs(own_folder(self._root, _LOCAL), exist_ok=True)
        try:
            with FileLock(own_folder(self._root, _LOCAL, "lock"), timeout=BUSY_SECONDS):
                write_atomically(own_folder(self._root, _LOCAL, ".gitignore"), "*\n")
                yield
        except Timeout as error:
            raise MapgenError("another mapgen is still writing the notes; try again") from error


def _summary(live: list[Note], goal: str, most: int) -> str:
    def latest(kind: str) -> str:
        texts = [
            one.text.rstrip(".") + (" (its check did not pass)" if one.has_failed else "")
            for one in live
            if one.kind == kind
        ]
        return "; ".join(texts[-most:])

    labels = {"done": "Done", "decision": "Decided", "gotcha": "Beware", "next": "Left"}
    parts = [f"{label}: {latest(kind)}" for kind, label in labels.items() if latest(kind)]
    return " ".join((". ".join([latest("goal") or goal.rstrip("."), *parts]) + ".").split())


def _says_all_of(old: Note, new: Note) -> bool:
    if old.has_failed and "verify" not in new.fields:
        return False  # or the old failure would be shown as if it were new
    if "verify" in new.fields and not new.has_check_of(old):
        return False
    told = (key for key in new.fields if key not in _INCIDENTAL_FIELDS)
    return all(old.fields.get(key) == new.fields[key] for key in told)


def _fields_replacing(same: list[Note], new: Note) -> dict[str, list[str]]:
    """The same words with new details supersede the old entry, and keep its reasons."""
    fields = {key: old.fields[key] for old in same for key in _REASONS if key in old.fields}
    rejected = [*fields.get("rejected", ()), *new.fields.get("rejected", ())]
    fields |= new.fields
    if rejected:
        fields["rejected"] = list(dict.fromkeys(rejected))
    if replaced := [*new.fields.get("supersedes", ()), *(old.id for old in same)]:
        fields["supersedes"] = list(dict.fromkeys(replaced))
    return fields


def _read(path: str) -> bytes:
    try:
        with open(path, "rb") as file:
            return file.read()
    except FileNotFoundError:
        return b""


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def _unparsed(name: str) -> str:
    return (
        f"{shown_path(name, STATE_FILE)} does not parse, as after a merge conflict; "
        "mend it, or make the task's card again"
    )


def _too_new(name: str, file: str) -> str:
    return f"{shown_path(name, file)} is in the format of a later mapgen; upgrade mapgen"
