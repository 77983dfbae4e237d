"""What an agent is told when its notes do something that it may not expect."""

import shutil

import pytest

from indexer.index import Index
from indexer.render.resume import render_noted, render_resume
from tests.support import git, mapgen
from tests.tasks.conftest import commit


@pytest.fixture
def warnings():
    return []


@pytest.fixture
def index(root, warnings):
    index = Index(root, on_warning=warnings.append)
    index.note("goal", "Fix rounding")
    return index


def flags(index):
    return [flag for note in index.resume().notes for flag in note.flags]


def test_a_failure_is_softened_while_its_check_last_passed(index, root):
    failed = index.note("done", "Round once", verify="test -e fixed")
    assert "note the same text again" in render_noted(failed)
    index.note("done", "Unrelated", verify="true")
    assert flags(index) == ["NOT DONE: its check failed (exit 1)"]
    (root / "fixed").touch()
    passed = index.note("done", "Round once, refunds too", verify="test -e fixed").note
    assert flags(index) == [f"its check failed then, but passed for [{passed.id}]"]
    (root / "fixed").unlink()
    index.note("done", "Round once", verify="test -e fixed")
    assert flags(index) == ["NOT DONE: its check failed (exit 1)"]


def test_a_check_in_another_folder_is_another_check(index, root):
    for name in ("web", "api"):
        (root / name).mkdir()
    (root / "api/fixed").touch()
    Index(root / "web").note("done", "Round in the form", verify="test -e fixed")
    Index(root / "api").note("done", "Round in the handler", verify="test -e fixed")
    assert flags(index) == ["NOT DONE: its check failed (exit 1)"]
    assert "`test -e fixed` in api/ passed" in mapgen(root, "resume").stdout
    (root / "web/fixed").touch()
    passed = Index(root / "web").note("done", "Round in the cart", verify="test -e fixed").note
    assert flags(index) == [f"its check failed then, but passed for [{passed.id}]"]


def test_a_repeat_does_not_show_old_evidence_as_new(index):
    index.note("done", "Round once", verify="true")
    assert "`true` passed when it was noted" in render_noted(index.note("done", "Round once"))


@pytest.mark.parametrize(
    ("command", "result"),
    [
        ("false; echo exit=$?", "failed (exit 1)"),
        ('false 2>&1 | tail -3; echo "exit: $?"', "failed (exit 1)"),
        ('false\necho "exit $?"', "failed (exit 1)"),
        ("false; echo $?;", "failed (exit 1)"),
        ('false; echo "exit: $? (0 is ok)"', "failed (exit 1)"),
        ('false | tail -1; echo "rc=${PIPESTATUS[0]}"', "failed (exit 1)"),
        ("false; printf '%s\\n' $?", "failed (exit 1)"),
        ('false; echo "rc $?" >&2', "failed (exit 1)"),
        ("test -d . \\\n; echo $?", "passed"),
        ("true &&\necho $?", "passed"),
        ("true; echo $?", "passed"),
        ("false; echo over", "passed"),
        ("sh -c 'true; echo $?'", "passed"),
    ],
)
def test_an_echo_of_the_exit_code_does_not_decide(index, command, result):
    assert index.note("done", "Step", verify=command).note.value("result") == result


def test_a_note_about_what_was_removed_is_not_stale(index, root, warnings):
    index.note("gotcha", "`round_line` rounds refunds")
    (root / "shop/cart.py").write_text("class Cart: ...\n")
    index.note("constraint", "Do not bring back `round_line`")
    assert warnings == ["the code no longer has round_line"]
    assert [(one.kind, one.flags) for one in index.resume().notes if one.kind != "goal"] == [
        ("constraint", []),
        ("gotcha", ["stale: round_line no longer exists"]),
    ]


def test_a_new_plan_names_the_open_steps_that_it_drops(index, warnings):
    for text in "ABC":
        index.note("next", text)
    index.note("done", "A, in other words")
    index.note("next", "Detour")
    assert warnings == [
        "this step starts a new plan; note again what should stay of the old one: B; C"
    ]
    assert "(3 of earlier plans, not marked as done, in" in render_resume(index.resume())
    index.note("next", "B")
    assert [one.text for one in index.resume().notes if one.kind == "next"] == ["Detour", "B"]


def test_steps_that_were_finished_in_other_words_bring_no_warning(index, warnings):
    for step in "ABC":
        index.note("next", f"Do {step}")
        index.note("done", f"Did {step}")
    assert warnings == []


def test_superseding_says_what_it_may_not_have_meant(index, warnings):
    first = index.note("decision", "Use A").note
    second = index.note("decision", "Use B", supersedes=[first.id]).note
    rule = index.note("constraint", "No floats").note
    assert warnings == []
    index.note("decision", "Use C", supersedes=[first.id])
    index.note("done", "Cents", supersedes=[rule.id])
    assert warnings == [
        f"[{first.id}] was already replaced by [{second.id}], which still holds: Use B",
        f"this step retires the constraint [{rule.id}]: No floats",
    ]


def test_notes_that_were_cleaned_away_are_missed(index, root, warnings):
    git(root, "clean", "-fdq")
    assert index.resume() is None
    assert warnings == [".mapgen/tasks/fix-rounding/ is gone with its notes, as after `git clean`"]


def test_the_uncommitted_task_of_another_branch_is_named(index, root, warnings):
    git(root, "checkout", "-qb", "receipts")
    assert (index.resume().task, warnings) == ("fix-rounding", [])
    index.card("Print receipts", name="receipts")
    warnings.clear()
    git(root, "checkout", "-q", "-")
    assert index.resume().task == "receipts"
    assert ["`mapgen tasks switch fix-rounding`" in one for one in warnings] == [True]
    index.switch_task("receipts")
    warnings.clear()
    assert (index.resume().task, warnings) == ("receipts", [])


def test_a_task_that_is_not_current_says_so(index):
    index.note("goal", "Print receipts", task="receipts")
    assert "# Task: receipts (not the current one" in render_resume(index.resume("receipts"))
    assert "# Current task: fix-rounding" in render_resume(index.resume("fix-rounding"))


def test_a_clone_is_told_of_its_open_tasks(index, root):
    shutil.rmtree(root / ".mapgen/local")
    assert "`mapgen tasks switch fix-rounding`" in mapgen(root, "resume").stderr


def test_a_new_card_says_that_it_drops_the_check(index, warnings):
    index.card("Fix rounding", verify="pytest -q")
    index.card("Fix rounding")
    assert warnings == [
        "unlike its earlier card, the task has no check; --verify keeps `pytest -q`"
    ]


def test_notes_that_another_branch_has_are_not_missed(index, root, warnings):
    git(root, "checkout", "-qb", "fix")
    commit(root)
    git(root, "checkout", "-q", "-")
    assert (index.resume(), warnings) == (None, [])


def test_a_long_summary_keeps_something_of_each_kind(index):
    for kind in ("done", "decision", "gotcha", "next"):
        for number in range(3):
            index.note(kind, f"The {kind} number {number} " + "and so on " * 6)
    after = index.card("Print receipts", after="fix-rounding").after
    assert len(after) <= 600
    assert all(f"The {kind} number 2" in after for kind in ("done", "decision", "gotcha", "next"))
