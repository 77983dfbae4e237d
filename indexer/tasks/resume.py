"""A task's notes, checked against the code."""

from functools import cache

from indexer.scan.content import past_text, read_text
from indexer.settings import Settings
from indexer.tasks.evidence import changes_since, doubts
from indexer.tasks.mentions import MentionChecker
from indexer.tasks.notes import in_force, up_to_date
from indexer.tasks.records import CheckedNote, Resume
from indexer.tasks.store import TaskStore, shown_path


def resume_task(root: str, settings: Settings, store: TaskStore, name: str) -> Resume:
    state, everything = store.state(name), store.notes(name)
    store.warn_of_stashed(name, everything)
    # A task may be older than the first commit, and git may have lost the one that it began at.
    changes = changes_since(root, state.base, *(one.value("commit") for one in everything))
    before = {path: past_text(data or b"", path, settings) for path, data in changes.items()}
    read = cache(lambda path: read_text(root, path, settings) or "")
    kept = up_to_date(everything)
    checker = MentionChecker(root, kept, read, before)
    return Resume(
        task=name,
        folder=shown_path(name),
        card_goal=state.goal,
        notes=[CheckedNote(**vars(one), flags=doubts(one) + checker.flags(one)) for one in kept],
        earlier_next=len(in_force(everything)) - len(kept),
        changed=[path for path in changes if checker.exists(path)],
        deleted=[path for path in changes if not checker.exists(path)],
        read_first=list(filter(checker.exists, state.files)),
        avoid=state.avoid,
        card_details=state.details,
        verify=state.verify,
    )
