"""The API's part for task notes, and for setting up the agents that use them."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING

from indexer.errors import MapgenError
from indexer.index.base import IndexBase, several

if TYPE_CHECKING:
    from indexer.integrations.apply import Edit
    from indexer.settings import Settings
    from indexer.tasks.notes import Note
    from indexer.tasks.records import Noted, Resume, Task
    from indexer.tasks.store import TaskStore

# The task of a note that comes before any card or goal.
_FIRST_TASK = "notes"
_PICK_ONE = (
    "no task is current in this worktree; "
    "pick one, as in `mapgen tasks switch {}`, or give --task NAME"
)


class MemoryQueries(IndexBase):
    def note(
        self,
        kind: str,
        text: str,
        *,
        why: str = "",
        rejected: Sequence[str] = (),
        supersedes: Sequence[str] = (),
        verify: str = "",
        task: str | None = None,
    ) -> "Noted":
        """Add an entry to a task's notes (default: the current task's).

        `kind` is goal, constraint, decision, done, next or gotcha. `supersedes` has the ids of
        entries that no longer hold. `verify` is a shell command, which is run.
        """
        from indexer.tasks import evidence, notes
        from indexer.tasks.mentions import names_in
        from indexer.tasks.records import Noted
        from indexer.tasks.resume import already_gone
        from indexer.tasks.store import shown_path

        note = notes.new_note(kind, text, why, several(rejected), several(supersedes), verify)
        store = self._task_store()
        name = store.spelled(task) if task is not None else self._task_for(store, note)
        state = store.state(name)
        if kind == "done":
            earlier = [one for one in store.notes(name) if one.text != note.text]
            note.fields |= evidence.work_done(self.root, earlier, state.base)
        if verify:
            note.fields |= evidence.run_check(verify, self.root, self._start, self._any_settings())
        note.fields["mentions"] = self._mentions(note, state.files)
        may_be_gone = kind != "done" and len(note.fields["mentions"]) < len(names_in(note))
        if may_be_gone and (
            gone := already_gone(self.root, self._any_settings(), store, name, note)
        ):
            note.fields["already-gone"] = gone
            self._warn(f"the code no longer has {', '.join(gone)}")
        note.fields = {key: values for key, values in note.fields.items() if any(values)}
        note, added = store.add(name, note)
        return Noted(name, shown_path(name, notes.FILE_OF[kind]), note, added)

    def resume(self, task: str | None = None) -> "Resume | None":
        """A task's notes, checked against the code; None with no task. It needs no index."""
        from indexer.tasks.resume import resume_task

        store = self._task_store()
        current = store.current()
        if task is None:
            store.warn_of_uncommitted(current)
        if name := current if task is None else store.existing(task):
            settings = self._any_settings()
            return resume_task(self.root, settings, store, name, is_current=name == current)
        self._warn_if_submodule()
        if waiting := store.open_names():
            self._warn(_PICK_ONE.format(waiting[0]))
        return None

    def tasks(self) -> "list[Task]":
        """The current task, the other open ones, then the closed ones."""
        from indexer.tasks.notes import in_force
        from indexer.tasks.records import Task

        store = self._task_store()
        current, found = store.current(), []
        for name in store.names():
            state, live = store.state(name), in_force(store.notes(name))
            goal = next((one.text for one in live if one.kind == "goal"), state.goal)
            found.append(Task(name, goal, len(live), name == current, state.closed))
        return sorted(found, key=lambda one: (not one.current, one.closed))

    def switch_task(self, name: str) -> None:
        """Make a task the current one of this worktree, opening it again if it was closed."""
        self._task_store().switch(name)

    def close_task(self, name: str | None = None) -> str:
        """Close a task (default: the current one) and give its name. Its files stay."""
        store = self._task_store()
        if (name := store.current() if name is None else store.existing(name)) is None:
            raise MapgenError("no task is current; name one of `mapgen tasks`")
        store.close(name)
        return name

    def install(self, target: str, *, source: str = "", dry_run: bool = False) -> "list[Edit]":
        """Set up claude, codex, cursor or github. `source` is what the workflow gives to pip."""
        from indexer.integrations.apply import install

        self._announce_root("installing")
        return install(self.root, target, source, dry_run)

    def uninstall(self, target: str, *, dry_run: bool = False) -> "list[Edit]":
        """Take out what `install` put in."""
        from indexer.integrations.apply import uninstall

        self._announce_root("uninstalling")
        return uninstall(self.root, target, dry_run)

    def _announce_root(self, action: str) -> None:
        if self.root == os.path.realpath(self._start):
            return
        if self.root == os.path.realpath(os.path.expanduser("~")):
            raise MapgenError(
                f"the root is your home folder, {self.root}, where agents keep their global "
                "settings; run `git init` or `mkdir .mapgen` in the project first"
            )
        self._warn(f"{action} at the root, {self.root}")

    def _task_store(self) -> "TaskStore":
        from indexer.tasks.store import TaskStore

        return TaskStore(self.root, self._warn)

    def _task_for(self, store: "TaskStore", note: "Note") -> str:
        from indexer.tasks.store import task_name

        if current := store.current():
            return current
        self._warn_if_submodule()
        name = task_name(note.text) if note.kind == "goal" else _FIRST_TASK
        others = [one for one in store.open_names() if one != name]
        # Of writers that start together, one may have made its task current by now.
        if others and note.kind != "goal" and not store.current():
            raise MapgenError(_PICK_ONE.format(others[0]))
        return store.start(name)

    def _warn_if_submodule(self) -> None:
        from indexer.scan.git import superproject

        if outer := superproject(self.root):
            self._warn(
                "this submodule has tasks of its own; "
                f"for those of the repository around it, run mapgen in {outer}"
            )

    def _mentions(self, note: "Note", near: list[str]) -> list[str]:
        from indexer.tasks.mentions import names_in, resolve

        if not (names := names_in(note)):
            return []
        try:
            return self._ask(lambda graph: resolve(graph, names, near, self._reader()))
        except MapgenError as error:  # the note matters more than its check
            self._warn(str(error))
            return []

    def _any_settings(self) -> "Settings":
        """A mistake in the settings must not cost an agent its memory."""
        from indexer.settings import Settings

        try:
            return self._settings()
        except MapgenError as error:
            self._warn(str(error))
            return Settings()
