"""`note`, `resume` and `tasks`, as an agent uses them."""

import json
import shutil
import subprocess
import sys

import pytest

from indexer.index import Index, MapgenError
from indexer.render.resume import POINTER, render_resume
from indexer.render.text import estimate_tokens
from tests.support import COMMAND, ENVIRONMENT, git, mapgen, write_tree

SHOP = """
=== shop/cart.py
class Cart:
    def total(self):
        return round_line(1)

def round_line(price):
    return price
=== shop/tax.py
RATE = 1
"""
PYTHON = f'"{sys.executable}" -c'


@pytest.fixture
def root(tmp_path):
    git(write_tree(tmp_path, SHOP), "init", "-q")
    commit(tmp_path)
    return tmp_path


@pytest.fixture
def index(root):
    index = Index(root)
    index.note("goal", "Fix rounding")
    return index


def commit(root):
    git(root, "add", "-A")
    git(root, "commit", "-qm", "work")


def edit(path, old, new):
    path.write_text(path.read_text().replace(old, new))


def flags(index):
    return [flag for note in index.resume().notes for flag in note.flags]


def append(root, file, text):
    with open(root / ".mapgen/tasks/fix-rounding" / file, "a", encoding="utf-8") as notes:
        notes.write(text)


def test_with_no_task_there_is_only_the_pointer(root):
    done = mapgen(root, "resume")
    assert (done.returncode, done.stdout, done.stderr) == (0, POINTER + "\n", "")
    assert not (root / ".mapgen").exists()


def test_done_records_the_commit_the_files_and_the_real_result(index, root):
    edit(root / "shop/tax.py", "1", "2")
    commit(root)
    passed = index.note("done", "Rate", verify=f"{PYTHON} \"print('ok')\"").note
    assert git(root, "rev-parse", "HEAD").startswith(passed.value("commit"))
    assert [passed.value(key) for key in ("changed", "result", "output")] == [
        "shop/tax.py",
        "passed",
        "ok",
    ]
    edit(root / "shop/cart.py", "(1)", "(2)")
    failed = mapgen(root, "note", "done", "Cart", "--verify", f'{PYTHON} "exit(3)"', "--json")
    assert failed.returncode == 1
    assert json.loads(failed.stdout)["note"]["fields"]["changed"] == ["shop/cart.py"]
    index.note("done", "Docs")
    assert flags(index) == ["NOT DONE: its check failed (exit 3)", "no evidence: no check was run"]
    index.note("done", "Cart", verify=f'{PYTHON} "pass"')
    assert flags(index) == ["no evidence: no check was run"]
    assert index.resume().changed == ["shop/cart.py", "shop/tax.py"]


@pytest.mark.parametrize("has_git", [True, False])
def test_a_note_about_code_that_is_gone_is_flagged(root, has_git):
    if not has_git:
        shutil.rmtree(root / ".git")
    index = Index(root)
    index.note("gotcha", "先看round_line和`Cart.total`, then tax.py; not os.path or e.g. `open`")
    assert flags(index) == []
    edit(root / "shop/cart.py", "def round_line", "def rounded")
    (root / "shop/tax.py").unlink()
    shutil.rmtree(root / ".mapgen/cache")
    assert flags(index) == ["stale: round_line no longer exists", "stale: tax.py no longer exists"]
    assert not (root / ".mapgen/cache").exists()


def test_a_symbol_that_moved_still_exists(index, root):
    index.note("gotcha", "round_line is slow")
    index.note("gotcha", "See shop/cart.py::round_line")
    (root / "shop/cart.py").rename(root / "shop/basket.py")
    assert flags(index) == ["stale: shop/cart.py::round_line no longer exists"]


def test_notes_written_by_hand_are_checked_too(index, root):
    append(
        root, "GOAL.md", "Keep `Cart.total` and `Cart`; see shop/rules.py and https://a.test/b.py\n"
    )
    edit(root / "shop/cart.py", "def total", "def sum")
    assert flags(index) == [
        "stale: Cart.total no longer exists",
        "shop/rules.py is not in the tree",
    ]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_line_ends_do_not_hide_what_a_file_had_at_the_start(root, line_end):
    cart = root / "shop/cart.py"
    cart.write_text(f"# Sums.\n{cart.read_text()}", newline=line_end)
    commit(root)
    index = Index(root)
    index.note("goal", "Fix rounding")
    append(root, "GOAL.md", "Keep `Cart.total`\n")
    edit(cart, "def total", "def sum")
    assert flags(index) == ["stale: Cart.total no longer exists"]


def test_next_steps_are_the_latest_plan(index):
    def plan():
        return [one.text for one in index.resume().notes if one.kind == "next"]

    for kind, text in [("next", "A"), ("next", "B"), ("done", "A")]:
        index.note(kind, text)
    assert plan() == ["B"]
    index.note("next", "C")
    assert plan() == ["C"]
    assert "(1 more in PROGRESS.md)" in render_resume(index.resume())
    index.note("next", "B")
    assert plan() == ["C", "B"]


def test_later_notes_leave_the_start_of_the_text_as_it_was(index, root):
    index.note("constraint", "No new tables")
    index.note("decision", "Round once", why="lines drift", rejected=["cents"])
    before = render_resume(index.resume())
    assert "Round once | why: lines drift | rejected: cents" in before
    edit(root / "shop/tax.py", "1", "2")
    index.note("done", "Rate")
    stable, _, request = before.rpartition("\n\n")
    after = render_resume(index.resume())
    assert after.startswith(stable)
    assert after.endswith(request)


@pytest.mark.parametrize("words", ["stands firmly against change " * 4, "必须保持不变" * 3])
@pytest.mark.parametrize("budget", [500, 1500])
@pytest.mark.parametrize("constraints", [2, 300])
def test_the_budget_holds_and_what_is_left_out_is_counted(index, root, budget, constraints, words):
    append(root, "GOAL.md", f"- goal: {'long ' * 3000}\n")
    append(root, "GOAL.md", "".join(f"- Rule {n} {words}\n" for n in range(constraints)))
    for file in ("DECISIONS.md", "GOTCHAS.md", "PROGRESS.md"):
        append(root, file, "".join(f"- Item {n} {words}\n" for n in range(100)))
    text = render_resume(index.resume(), budget)
    assert estimate_tokens(text) <= budget
    assert len(text) < 10_000
    assert all(file in text for file in ("DECISIONS.md", "GOTCHAS.md", "PROGRESS.md"))
    if missing := constraints - text.count("Rule "):
        assert constraints > 2
        assert f"({missing} more CONSTRAINTS did not fit: read GOAL.md" in text
    assert render_resume(index.resume(), 0).count("Item ") == 300


def test_parallel_writers_lose_nothing(root):
    writers = [
        subprocess.Popen([*COMMAND, "-C", root, "note", "gotcha", f"Trap {n}"], env=ENVIRONMENT)
        for n in [*range(8), 0, 0]
    ]
    assert [writer.wait() for writer in writers] == [0] * 10
    assert sorted(one.text for one in Index(root).resume().notes) == [f"Trap {n}" for n in range(8)]


def test_tasks_are_listed_switched_and_closed(index, root):
    index.note("goal", "Export CSV", task="csv")
    assert mapgen(root, "tasks").stdout.splitlines() == [
        "* fix-rounding  (1 note)  Fix rounding",
        "  csv  (1 note)  Export CSV",
    ]
    assert mapgen(root, "tasks", "switch", "csv").returncode == 0
    assert "Export CSV" in mapgen(root, "resume").stdout
    assert "Fix rounding" in mapgen(root, "resume", "--task", "fix-rounding").stdout
    assert mapgen(root, "tasks", "close").stdout == "closed csv\n"
    assert index.resume() is None
    index.switch_task("csv")
    assert index.resume().task == "csv"


def test_each_worktree_has_its_own_current_task(index, root, tmp_path_factory):
    commit(root)
    other = tmp_path_factory.mktemp("worktrees") / "other"
    git(root, "worktree", "add", "-q", str(other))
    assert Index(other).resume() is None
    with pytest.raises(MapgenError, match="tasks switch fix-rounding"):
        Index(other).note("gotcha", "Whose is this?")
    Index(other).note("goal", "Export CSV")
    assert (index.resume().task, Index(other).resume().task) == ("fix-rounding", "export-csv")


def test_broken_settings_cost_no_notes(index, root):
    (root / "mapgen.toml").write_text("exclude = [")
    assert mapgen(root, "note", "constraint", "Keep Cart.total").returncode == 0
    done = mapgen(root, "resume")
    assert "Keep Cart.total" in done.stdout
    assert "mapgen.toml" in done.stderr


@pytest.mark.parametrize(
    "arguments",
    [
        ["note", "gotcha", " "],
        ["note", "gotcha", "x", "--why", "y"],
        ["note", "next", "x", "--verify", "echo"],
        ["note", "decision", "x", "--supersedes", "none"],
        ["note", "goal", "x", "--task", "../x"],
        ["resume", "--task", "unknown"],
        ["resume", "--budget", "5"],
        ["tasks", "switch", "unknown"],
    ],
)
def test_a_mistake_gets_one_line_and_changes_nothing(index, root, arguments):
    before = index.resume()
    done = mapgen(root, *arguments)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert index.resume() == before
