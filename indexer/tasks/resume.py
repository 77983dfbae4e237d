"""A task's notes, checked against the code."""

from functools import cache

from indexer.scan.content import past_text, read_text
from indexer.settings import Settings
from indexer.tasks.evidence import changes_since, doubts
from indexer.tasks.mentions import MentionChecker
from indexer.tasks.notes import Note, in_force, up_to_date
from indexer.tasks.records import CheckedNote, Resume
from indexer.tasks.store import TaskStore, shown_path


def resume_task(
    root: str, settings: Settings, store: TaskStore, name: str, *, is_current: bool
) -> Resume:
    state, everything = store.state(name), store.notes(name)
    store.warn_of_stashed(name, everything)
    kept = up_to_date(everything)
    checker, changes = _checker(root, settings, state.base, everything, kept)
    checked = [
        CheckedNote(**vars(one), flags=doubts(one, kept[place + 1 :]) + checker.flags(one))
        for place, one in enumerate(kept)
    ]
    return Resume(
        task=name,
        folder=shown_path(name),
        card_goal=state.goal,
        notes=checked,
        earlier_next=len(in_force(everything)) - len(kept),
        changed=[path for path in changes if checker.exists(path)],
        deleted=[path for path in changes if not checker.exists(path)],
        read_first=list(filter(checker.exists, state.files)),
        avoid=state.avoid,
        card_details=state.details,
        verify=state.verify,
        current=is_current,
    )


def already_gone(
    root: str, settings: Settings, store: TaskStore, name: str, new: Note
) -> list[str]:
    """The names in a new note that the task has removed, as in "do not bring back X"."""
    checker, _ = _checker(root, settings, store.state(name).base, store.notes(name), [new])
    return checker.gone(new)


def _checker(
    root: str, settings: Settings, base: str, everything: list[Note], checked: list[Note]
) -> tuple[MentionChecker, list[str]]:
    """With the files that the task has changed."""
    # A task may be older than the first commit, and git may have lost the one that it began at.
    changes = changes_since(root, base, *(one.value("commit") for one in everything))
    before = {path: past_text(data or b"", path, settings) for path, data in changes.items()}
    read = cache(lambda path: read_text(root, path, settings) or "")
    return MentionChecker(root, checked, read, before), list(changes)
