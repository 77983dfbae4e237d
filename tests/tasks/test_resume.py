"""`note`, `resume` and `tasks`, as an agent uses them."""

import json
import re
import shutil
import subprocess
import sys

import pytest

from indexer.index import Index, MapgenError
from indexer.render.resume import POINTER, render_resume, resume_json
from indexer.render.text import estimate_tokens
from indexer.tasks.notes import CUT_SHORT
from tests.support import COMMAND, ENVIRONMENT, git, mapgen, write_tree
from tests.tasks.conftest import commit

PYTHON = f'"{sys.executable}" -c'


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


@pytest.mark.parametrize("cause", ["syntax error", "size"])
def test_a_name_in_a_file_that_cannot_be_read_whole_is_not_stale(root, index, cause):
    index.note("constraint", "Keep `round_line` as it is")
    if cause == "size":
        (root / "mapgen.toml").write_text("max_file_bytes = 50")
    else:
        edit(root / "shop/cart.py", "round_line(price):", "round_line(price:")
    assert flags(index) == []


def test_a_stored_id_without_its_objects_name_is_stale_only_when_the_method_goes(root, index):
    write_tree(root, "=== api.ts\nexport const api: Api = { load() {} }\n")
    append(root, "GOTCHAS.md", "- gotcha 0001: `load` is slow\n  - mentions: api.ts::load\n")
    assert flags(index) == []
    edit(root / "api.ts", "load()", "reload()")
    assert flags(index) == ["stale: load no longer exists"]


HEIRS = """
=== shop/base.py
class Base:
    def __init__(self):
        self.item_count = 0
    def save(self): ...
=== shop/order.py
from shop.base import Base
class Order(Base):
    def __init__(self):
        self.due_at: int = 0
    def pay(self): ...
"""


@pytest.mark.parametrize(
    ("name", "has_git"),
    [
        ("Order.save", False),
        ("Order.due_at", False),
        ("Order.item_count", False),
        ("shop/order.py::Order.due_at", False),
        ("Order.save", True),
        ("due_at", True),
        ("self.due_at", True),
    ],
)
def test_an_inherited_method_or_a_field_that_is_gone_is_flagged(root, name, has_git):
    commit(write_tree(root, HEIRS))
    if not has_git:
        shutil.rmtree(root / ".git")
    index = Index(root)
    index.note("gotcha", f"Mind `{name}` and `Order.pay`")
    assert flags(index) == []
    for file in ("base.py", "order.py"):
        edit(root / "shop" / file, name.rpartition(".")[2], "renamed")
    assert flags(index) == [f"stale: {name} no longer exists"]


@pytest.mark.parametrize(
    ("name", "edits"),
    [
        ("Order.save", [("base.py", "save", "other"), ("order.py", "pay", "save")]),
        ("Order.save", [("base.py", "Base", "Root"), ("order.py", "Base", "Root")]),
        ("Order.due_at", [("order.py", "self.due_at", "self.x"), ("order.py", "pay", "due_at")]),
    ],
)
def test_a_member_that_its_class_has_in_another_way_still_exists(root, name, edits):
    commit(write_tree(root, HEIRS))
    index = Index(root)
    index.note("gotcha", f"Mind `{name}`")
    for file, old, new in edits:
        edit(root / "shop" / file, old, new)
    assert flags(index) == []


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
    assert "(1 of earlier plans, not marked as done, in PROGRESS.md)" in render_resume(
        index.resume()
    )
    index.note("next", "B")
    assert plan() == ["C", "B"]


def next_steps(index):
    return [one.text for one in index.resume().notes if one.kind == "next"]


@pytest.mark.parametrize("finished", ["A", "Did A"])
def test_steps_that_are_noted_again_belong_to_the_new_plan(index, finished):
    for step in "ABC":
        index.note("next", step)
    index.note("done", finished)
    index.note("next", "B")
    assert next_steps(index) == ["B", "C"]
    assert [index.note("next", step).added for step in "BCD"] == [False, True, True]
    assert next_steps(index) == ["B", "C", "D"]


@pytest.mark.parametrize(("noted", "plan"), [("BXC", "BXCD"), ("BC", "BCD"), ("BDC", "BDC")])
def test_a_plan_that_is_noted_again_has_its_new_order(index, noted, plan):
    for step in "ABCD":
        index.note("next", step)
    index.note("done", "A")
    for step in noted:
        index.note("next", step)
    assert next_steps(index) == list(plan)


def test_rewording_a_step_keeps_the_rest_of_the_plan(index):
    ids = [index.note("next", step).note.id for step in "ABC"]
    index.note("done", "A")
    index.note("next", "B, with tests", supersedes=ids[1])
    index.note("next", "D")
    assert next_steps(index) == ["B, with tests", "C", "D"]


@pytest.mark.parametrize("kind", ["next", "gotcha"])
def test_a_step_whose_check_failed_retires_nothing_until_it_passes(index, kind):
    def texts():
        return [one.text for one in index.resume().notes if one.kind != "goal"]

    index.note("done", "Did A", verify="exit 1", supersedes=index.note(kind, "A").note.id)
    index.note("done", "Did A", verify="exit 2")
    assert sorted(texts()) == ["A", "Did A"]
    index.note("done", "Did A", verify="exit 0")
    assert texts() == ["Did A"]


def test_a_checklist_may_be_ticked_out_of_order(index, root):
    write_tree(root, "=== .mapgen/tasks/job/PROGRESS.md\n- [ ] A\n- [x] B\n- [ ] C\n")
    index.switch_task("job")
    assert next_steps(index) == ["A", "C"]


@pytest.mark.parametrize(
    ("command", "output"),
    [
        (r"printf 'Error: boom\n10%%\r50%%\r90%%\r100%%'; exit 1", "Error: boom 100%"),
        (r"printf 'step %s\r' $(seq 2000); echo Error: full; exit 1", "Error: full"),
        (r"printf '3 passed\n\033[0m\n'", "3 passed"),
    ],
)
def test_a_check_keeps_what_a_terminal_would_show(index, command, output):
    assert index.note("done", "A", verify=command).note.value("output").split() == output.split()


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
def test_a_check_may_be_written_for_bash(index, root):
    (root / "activate").write_text("READY=yes\n")
    noted = index.note("done", "A", verify="source ./activate && [[ $READY == yes ]]")
    assert noted.note.value("result") == "passed"


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
@pytest.mark.parametrize(
    ("command", "result"),
    [
        ("(exit 3) | tail", "failed (exit 3)"),
        ("(exit 3) |\n  tail", "failed (exit 3)"),
        ("(exit 3) | LC_ALL=C /usr/bin/sort # a | b", "failed (exit 3)"),
        ("(echo a; exit 3) 2>&1 | grep -v noise | tee log 2>&1", "failed (exit 3)"),
        ("(exit 3) |& cat && echo fine", "failed (exit 3)"),
        ("(seq 200000; exit 3) | head -1", "failed (exit 3)"),
        ("echo fine | head -1", "passed"),
        ("while echo tick; do sleep 0.1; done | head -1", CUT_SHORT),
        ("(seq 200000 && exit 3) | head -1 | tee log", CUT_SHORT),
        ("seq 200000 | head -5 | grep -q 3", "passed"),
        ("seq 1000000 | grep -q 5 && true | tail -1", "passed"),
        ("yes | true | tail && false", "failed (exit 141)"),
        ("yes | true | tail", "passed"),
        ("(echo refused; exit 3) | tee log | grep -q refused", "passed"),
        ("(echo '| tail;'; exit 3) | grep -qF '| tail;' || cat absent", "passed"),
    ],
)
def test_a_filter_does_not_decide_a_checks_result(index, command, result):
    note = index.note("done", "A", verify=command).note
    assert (note.value("verify"), note.value("result")) == (command, result)


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
def test_a_check_that_was_cut_short_leaves_its_step_open(index):
    index.note("next", "A")
    index.note("done", "A", verify="seq 200000 | head -1")
    text = render_resume(index.resume())
    assert "!! NOT DONE: its check gave no verdict" in text
    assert "## Next" in text


def test_without_bash_a_check_with_a_filter_still_runs(index, monkeypatch):
    monkeypatch.setattr("shutil.which", lambda name: None)
    note = index.note("done", "A", verify="echo ok | tail").note
    assert (note.value("result"), note.value("output")) == ("passed", "ok")


def test_the_api_takes_one_text_for_a_list_and_a_path_object_for_a_path(index, root):
    noted = index.note("decision", "Round once", rejected="cents")
    assert noted.note.fields["rejected"] == ["cents"]
    card = index.card("the total", focus="shop/tax.py", avoid=[root / "shop/cart.py"], save=False)
    assert [one.path for one in card.files] == ["shop/tax.py"]
    assert index.map(root / "shop") == index.map("shop")
    assert index.impact([root / "shop/tax.py"]) == index.impact("shop/tax.py")
    with pytest.raises(MapgenError, match="give its words apart"):
        index.run("echo hi")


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


@pytest.mark.parametrize("constraints", [0, 300])
@pytest.mark.parametrize("first", ["is short", "is long " * 2000])
def test_a_plan_over_the_budget_keeps_its_start(index, root, constraints, first):
    append(root, "GOAL.md", "".join(f"- constraint: Rule {n} holds\n" for n in range(constraints)))
    steps = [first, *(f"goes {'on and ' * (n % 9)}on" for n in range(300))]
    append(root, "PROGRESS.md", "".join(f"- [ ] Step {n} {one}\n" for n, one in enumerate(steps)))
    index.note("next", "Step 301 needs round_line")
    edit(root / "shop/cart.py", "round_line", "rounded")
    resume = index.resume()
    for text in (render_resume(resume, 500), render_resume(resume), resume_json(resume)):
        shown = list(map(int, re.findall(r"Step (\d+)", text)))
        assert shown == list(range(len(shown) or 1))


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
    assert json.loads(mapgen(root, "tasks", "switch", "csv", "--json").stdout) == {"current": "csv"}
    assert json.loads(mapgen(root, "tasks", "--json", "close").stdout) == {"closed": "csv"}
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


def test_what_a_sparse_checkout_leaves_out_is_not_stale(index, root):
    index.note("constraint", "Keep `Cart.total` and shop/tax.py")
    git(root, "sparse-checkout", "set", "--cone", "docs")
    assert not (root / "shop").exists()
    assert flags(index) == []


def test_a_task_older_than_the_first_commit_counts_changes_from_its_first_step(root):
    shutil.rmtree(root / ".git")
    index = Index(root)
    index.note("goal", "Round once")
    git(root, "init", "-q")
    commit(root)
    index.note("done", "Import the code")
    edit(root / "shop/tax.py", "1", "2")
    commit(root)
    assert index.resume().changed == ["shop/tax.py"]


def test_the_latest_steps_are_shown_before_older_flagged_ones(index):
    for number in range(30):
        index.note("done", f"Early step {number}: " + "read the navigation code " * 8)
    index.note("done", "The latest step", verify="true")
    text = render_resume(index.resume())
    assert "The latest step" in text
    assert "Early step 0:" not in text


def test_the_cards_details_and_command_outlive_a_further_goal(root):
    index = Index(root)
    index.card("Fix this bug\n\nCart.total is a cent off.", verify="make test-cart")
    index.note("goal", "Also update the changelog")
    text = render_resume(index.resume())
    assert "\n- At first, by the card: Fix this bug | Cart.total is a cent off.\n- [" in text
    assert "## Verify\nmake test-cart" in text


def test_a_step_that_is_planned_again_can_be_done_again(index):
    index.note("done", "Run the suite", verify="true")
    index.note("next", "Run the suite")
    assert index.note("done", "Run the suite", verify="true").added
    assert [one.kind for one in index.resume().notes] == ["goal", "done"]


def test_a_step_without_a_check_does_not_repeat_an_old_failure(index):
    index.note("done", "Fix tax", verify="false")
    assert "result" not in index.note("done", "Fix tax").note.fields
    assert index.resume().notes[-1].flags[0].startswith("no evidence")


def test_a_method_named_alone_outlives_the_name_of_its_class(index, root):
    index.note("constraint", "Keep `total`")
    index.note("gotcha", "`Cart.total` rounds")
    edit(root / "shop/cart.py", "Cart", "Basket")
    assert [one.flags for one in index.resume().notes[1:]] == [
        [],
        ["stale: Cart.total no longer exists"],
    ]


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
@pytest.mark.parametrize(
    "command",
    ["echo 'a  b'", '# first\necho "it\'s"', "for n in 1 2; do\n\techo $n \\\n x\ndone"],
)
def test_a_command_is_printed_back_as_one_that_does_the_same(index, root, command):
    index.card("the total", name="job", verify=command)
    card = (root / ".mapgen/tasks/job/CARD.md").read_text()
    printed = [
        re.search("## Verify\n+`(.*)`", card)[1],
        re.search("## Verify\n(.*)", render_resume(index.resume()))[1],
    ]
    outputs = [subprocess.check_output(["bash", "-c", one]) for one in [command, *printed]]
    assert outputs == [outputs[0]] * 3


def test_titles_that_differ_in_an_operator_are_two_tasks(index):
    titles = ["total if x > 0", "total if x < 0", "Total if x < 0.", "total if x > 0!"]
    names = []
    for title in titles:
        index.card(title)
        names.append(index.resume().task)
    assert names[0] == names[3] == "total-if-x-0"
    assert names[1] == names[2] != names[0]
