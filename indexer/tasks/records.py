"""What the API answers about tasks."""

from dataclasses import dataclass, field

from indexer.tasks.notes import Note


@dataclass(frozen=True)
class Task:
    name: str
    goal: str
    notes: int
    current: bool
    closed: bool


@dataclass(frozen=True)
class Noted:
    task: str
    file: str
    note: Note
    added: bool  # False for a repeat


@dataclass
class CheckedNote(Note):
    flags: list[str] = field(default_factory=list)  # reasons to doubt it


@dataclass(frozen=True)
class Resume:
    """A task as it stands: its notes in force, oldest first."""

    task: str
    folder: str
    card_goal: str
    notes: list[CheckedNote]
    earlier_next: int  # next steps that a later plan took the place of
    changed: list[str]
    deleted: list[str]
    read_first: list[str]
    avoid: list[str]
    card_details: str = ""
    verify: str = ""  # the card's command
    current: bool = True  # whether new notes go to this task
