"""Tasks across branches, stashes and submodules."""

import pytest

from indexer.index import Index
from tests.support import git, mapgen, write_tree
from tests.tasks.conftest import SHOP, commit


def test_a_submodule_points_to_the_tasks_around_it(root, index, tmp_path_factory):
    library = write_tree(tmp_path_factory.mktemp("library"), SHOP)
    git(library, "init", "-q")
    commit(library)
    git(root, "-c", "protocol.file.allow=always", "submodule", "add", str(library), "lib")
    assert f"run mapgen in {root}" in mapgen(root / "lib", "resume").stderr
    assert f"run mapgen in {root}" in mapgen(root / "lib", "note", "next", "Patch it").stderr
    assert mapgen(library, "resume").stderr == ""


def test_a_task_is_current_again_on_its_own_branch(tmp_path):
    index = Index(write_tree(tmp_path, SHOP))
    git(tmp_path, "init", "-q", "-b", "main")
    git(tmp_path, "commit", "-qm", "start", "--allow-empty")
    git(tmp_path, "checkout", "-qb", "feature")
    index.note("goal", "feature")
    git(tmp_path, "add", ".mapgen")
    git(tmp_path, "commit", "-qm", "notes")
    git(tmp_path, "checkout", "-q", "main")
    index.note("goal", "hotfix")
    git(tmp_path, "add", ".mapgen")
    git(tmp_path, "commit", "-qm", "notes")
    for branch, task in [("feature", "feature"), ("main", "hotfix")]:
        git(tmp_path, "checkout", "-q", branch)
        assert index.resume().task == task


def test_neither_a_closed_task_nor_a_stashed_one_displaces_the_current_one(root, index):
    git(root, "branch", "old")
    git(root, "checkout", "-qb", "new")
    index.close_task()
    commit(root)
    git(root, "checkout", "-q", "old")
    index.card("total", name="second")
    git(root, "checkout", "-q", "new")
    assert index.resume().task == "second"
    git(root, "stash", "-qu")
    index.card("rate", name="third")
    git(root, "stash", "pop", "-q")
    assert index.resume().task == "third"


def test_a_branch_that_inherits_a_task_leaves_it_current_on_the_old_one(root, index):
    def task_on(branch):
        git(root, "checkout", "-q", branch)
        return index.resume().task

    git(root, "checkout", "-qb", "old")
    index.card("total", name="first")
    commit(root)
    git(root, "checkout", "-qb", "new")
    index.card("rate", name="second")
    assert [task_on("old"), task_on("new")] == ["second", "second"]  # its folder comes along
    commit(root)
    assert task_on("old") == "first"
    index.switch_task("first")
    assert [task_on("new"), task_on("old")] == ["second", "first"]
    git(root, "merge", "-q", "new")
    assert index.resume().task == "first"


@pytest.mark.parametrize("is_staged", [False, True])
def test_a_stashed_task_is_named(root, index, is_staged):
    task = index.resume().task
    if is_staged:
        git(root, "add", ".mapgen/tasks")
    git(root, "stash", "-qu")
    (root / "shop/tax.py").write_text("RATE = 2\n")
    git(root, "stash", "-q")
    assert f"the task {task} is in stash@{{1}}" in mapgen(root, "resume").stderr
    git(root, "stash", "clear")
    assert "is gone with its notes" in mapgen(root, "resume").stderr


@pytest.mark.parametrize("move", ["checkout -qb more", "checkout -q --detach", "branch -m new"])
def test_a_task_stays_current_where_its_branch_goes_on(root, move):
    index = Index(root)
    git(root, "branch", "other")
    git(root, "checkout", "-qb", "feature")
    index.note("goal", "feature")
    commit(root)
    git(root, "checkout", "-q", "other")
    index.note("goal", "hotfix")
    commit(root)
    git(root, "checkout", "-q", "feature")
    git(root, "merge", "-q", "--no-edit", "other")
    git(root, *move.split())
    assert index.resume().task == "feature"
    git(root, "checkout", "-q", "other")
    git(root, "merge", "-q", "-")
    git(root, "branch", "after")
    git(root, "checkout", "-q", "-")
    git(root, "checkout", "-q", "after")
    assert index.resume().task == "hotfix"


def test_an_uncommitted_note_does_not_bring_its_task_to_another_branch(root, index):
    commit(root)
    git(root, "checkout", "-qb", "feature")
    index.card("total", name="second")
    commit(root)
    index.note("gotcha", "Refunds too")
    git(root, "checkout", "-q", "-")
    assert index.note("next", "Go on").task == "fix-rounding"
    git(root, "checkout", "-q", "feature")
    assert [one.text for one in index.resume().notes] == ["Refunds too"]


@pytest.mark.parametrize("kind", ["constraint", "gotcha"])  # in a tracked file, and in a new one
def test_stashed_notes_of_a_committed_task_are_named(root, index, kind):
    commit(root)
    index.note(kind, "Never round twice")
    git(root, "stash", "-qu")
    assert "notes of fix-rounding are in stash@{0}" in mapgen(root, "resume").stderr
    git(root, "stash", "apply", "-q")
    assert mapgen(root, "resume").stderr == ""


def test_code_in_a_submodule_that_is_not_checked_out_is_not_stale(root, index, tmp_path_factory):
    library = write_tree(tmp_path_factory.mktemp("library"), "=== pad.py\ndef pad_left(): ...")
    git(library, "init", "-q")
    commit(library)
    git(root, "-c", "protocol.file.allow=always", "submodule", "add", str(library), "lib")
    commit(root)
    assert index.note("constraint", "Keep pad_left in lib/pad.py").note.fields["mentions"]
    git(root, "submodule", "deinit", "-q", "lib")
    assert [one.flags for one in index.resume().notes] == [[], []]
