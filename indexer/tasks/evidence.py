"""What stands behind a "done": the commit, the changed files and the result of a check."""

import os
import tempfile
from collections import deque

from indexer.analysis.diff import old_contents
from indexer.analysis.logs import displayed_lines
from indexer.errors import MapgenError
from indexer.scan.paths import index_path
from indexer.settings import Settings
from indexer.tasks.notes import CUT_SHORT, PASSED, PASSED_LATER, Note, tidy
from indexer.tasks.shell import exit_code
from indexer.tasks.store import head_commit

MAX_CHANGED = 20
_COMMIT_DIGITS = 12
_OUTPUT_LINES, _OUTPUT_WIDTH = 3, 200


def changes_since(root: str, *commits: str) -> dict[str, bytes | None]:
    """The changed files' old contents, since the first of these commits that git still has."""
    for commit in (*filter(None, commits), None):
        try:
            return old_contents(root, commit)
        except MapgenError:
            continue
    return {}


def work_done(root: str, earlier: list[Note], base: str) -> dict[str, list[str]]:
    """The fields for the commit, and for the files changed since the last step's commit."""
    commits = [one.value("commit") for one in earlier if "commit" in one.fields]
    changed = list(changes_since(root, *commits[-1:], base))
    shown = [tidy(path) for path in changed[:MAX_CHANGED]]
    if len(changed) > MAX_CHANGED:
        shown.append(f"and {len(changed) - MAX_CHANGED:,} more")
    return {"commit": [head_commit(root)[:_COMMIT_DIGITS]], "changed": [", ".join(shown)]}


def run_check(command: str, root: str, folder: str, settings: Settings) -> dict[str, list[str]]:
    """Run the user's own command, and give the fields for its result."""
    # A pipe would stay open for as long as a server that the command leaves running.
    with tempfile.TemporaryFile("a+b") as log:
        code = exit_code(command, folder, log)
        log.seek(0)
        last = list(deque(filter(None, displayed_lines(log, settings)), _OUTPUT_LINES))
    result = CUT_SHORT if code is None else f"failed (exit {code})" if code else PASSED
    kept = last[0 if code else -1 :]
    output = "\n".join(line.strip()[:_OUTPUT_WIDTH] for line in kept)
    place = index_path(os.path.relpath(os.path.realpath(folder), os.path.realpath(root)))
    return {
        "verify": [tidy(command)],
        "verified-in": [] if place == "." else [tidy(place)],
        "result": [result],
        "output": [tidy(output)],
    }


def doubts(note: Note, later: list[Note]) -> list[str]:
    if note.has_failed:
        again = list(filter(note.has_check_of, later))
        if again and not again[-1].has_failed:
            return [f"{PASSED_LATER} [{again[-1].id}]"]
        return [f"NOT DONE: its check {note.value('result')}"]
    if note.kind != "done" or note.value("result"):
        return []
    return ["no evidence: no check was run" + ("" if "changed" in note.fields else ", no change")]
