"""Task folders: names, cards, the current task, and writing notes beside hand edits."""

import codecs
import shutil
import sys

import pytest

from indexer.errors import MapgenError
from indexer.index import Index
from indexer.tasks.notes import Note, in_force
from indexer.tasks.store import CardScope, TaskStore, task_name
from tests.support import git, mapgen


@pytest.fixture
def store(tmp_path):
    store = TaskStore(str(tmp_path))
    store.save_card("cart", "# Card\n", "Fix the total\nIt is off.", ["cart.py"], ["old_cart.py"])
    return store


def add(store, kind, text, **fields):
    return store.add("cart", Note(kind, "", text, {key: [one] for key, one in fields.items()}))


def texts(store):
    return [one.text for one in in_force(store.notes("cart"))]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Fix Cart.total()!", "fix-cart-total"),
        ("修复订单的总价，含税", "修复订单的总价-含税"),
        ("../../up", "up"),
        ("कुल ठीक करें", "कुल-ठीक-करें"),
    ],
)
def test_a_name_is_the_words_of_the_text(text, name):
    assert task_name(text) == name


@pytest.mark.parametrize("text", ["", "???", "nul", "订" * 500, "word " * 500, "\udcff"])
def test_any_text_gives_a_short_valid_name(store, text):
    assert store.spelled(task_name(text)) == task_name(text)
    assert len(task_name(text)) <= 45


def test_tasks_that_begin_alike_get_their_own_names():
    start = "Traceback (most recent call last): File x line"
    assert task_name(f"{start} KeyError") != task_name(f"{start} ValueError")


@pytest.mark.parametrize("name", ["", ".", "..", "a/b", "a\\b", "-x", "a b", "CON", "x" * 300])
def test_a_bad_name_is_refused(store, name):
    with pytest.raises(MapgenError, match="cannot name a task"):
        store.save_card(name, "", "", [], [])


def test_a_new_card_leaves_the_notes_alone(store, tmp_path):
    add(store, "constraint", "Keep the API")
    before = (tmp_path / ".mapgen/tasks/cart/GOAL.md").read_bytes()
    store.save_card("CART", "# New\n", "Other", ["tax.py"], [])
    assert store.names() == ["cart"]
    assert (tmp_path / ".mapgen/tasks/cart/GOAL.md").read_bytes() == before
    assert (tmp_path / ".mapgen/tasks/cart/CARD.md").read_text() == "# New\n"
    assert store.current_card() == CardScope(["tax.py"], [])


def test_the_current_task_is_neither_committed_nor_cached(store, tmp_path):
    git(tmp_path, "init", "-q")
    git(tmp_path, "add", "-A")
    assert git(tmp_path, "ls-files").split() == [
        ".mapgen/tasks/cart/CARD.md",
        ".mapgen/tasks/cart/task.json",
    ]
    shutil.rmtree(tmp_path / ".mapgen/cache", ignore_errors=True)
    assert store.current() == "cart"


def test_a_summary_tells_what_was_done_and_decided(store):
    add(store, "done", "Rounded once.")
    add(store, "decision", "Use Decimal", why="floats drift")
    assert store.summary("cart", 600) == "Fix the total. Done: Rounded once. Decided: Use Decimal."
    with pytest.raises(MapgenError, match="no task"):
        store.summary("other", 600)


def test_a_repeat_is_not_added_and_new_details_replace_the_entry(store):
    first, _ = add(store, "decision", "Use Decimal", why="floats drift")
    assert add(store, "decision", "Use Decimal", why="floats drift") == (first, False)
    assert add(store, "decision", "Use Decimal") == (first, False)
    add(store, "decision", "Use Decimal", rejected="cents")
    (live,) = in_force(store.notes("cart"))
    assert live.fields == {"why": ["floats drift"], "rejected": ["cents"], "supersedes": [first.id]}


def test_a_superseded_decision_can_be_taken_again(store):
    first, _ = add(store, "decision", "A")
    second, _ = add(store, "decision", "B", supersedes=first.id)
    assert texts(store) == ["B"]
    add(store, "decision", "A", supersedes=second.id)
    assert texts(store) == ["A"]


@pytest.mark.parametrize(
    "saved",
    [
        b"My words",
        codecs.BOM_UTF8 + b"My words\r\n",
        codecs.BOM_UTF16_LE + "My words\r\n".encode("utf-16-le"),
        codecs.BOM_UTF16_BE + "My words\n".encode("utf-16-be"),
    ],
)
def test_hand_edits_keep_their_bytes(store, tmp_path, saved):
    path = tmp_path / ".mapgen/tasks/cart/GOTCHAS.md"
    path.write_bytes(saved)
    add(store, "gotcha", "时区 is UTC")
    assert path.read_bytes().startswith(saved)
    assert path.read_bytes().count(b"\r") in (0, path.read_bytes().count(b"\n"))
    assert texts(store) == ["My words", "时区 is UTC"]


def test_a_reworded_copy_of_an_entry_outlives_the_original(store, tmp_path):
    copied = "- constraint 1a2b: Old\n- constraint 1a2b: Mine\n"
    (tmp_path / ".mapgen/tasks/cart/GOAL.md").write_text(copied)
    add(store, "constraint", "New", supersedes="1a2b")
    assert texts(store) == ["Mine", "New"]


def test_a_later_format_is_read_with_a_warning_and_not_written(store, tmp_path):
    (tmp_path / ".mapgen/tasks/cart/GOAL.md").write_text("<!-- mapgen notes 2 -->\n- goal: Go\n")
    warnings = []
    assert texts(TaskStore(str(tmp_path), warnings.append)) == ["Go"]
    assert "upgrade mapgen" in warnings[0]
    with pytest.raises(MapgenError, match="upgrade mapgen"):
        add(store, "constraint", "Stop")


def test_a_linked_notes_file_is_not_read(store, tmp_path):
    (tmp_path / "elsewhere.md").write_text("private")
    (tmp_path / ".mapgen/tasks/cart/GOAL.md").symlink_to(tmp_path / "elsewhere.md")
    with pytest.raises(MapgenError, match="link"):
        store.notes("cart")


def test_unreadable_output_of_a_check_does_not_spoil_the_notes(tmp_path):
    warnings = []
    index = Index(tmp_path, on_warning=warnings.append)
    command = f'"{sys.executable}" -c "import os; os.write(1, bytes([99, 233, 99]))"'
    index.note("done", "it prints", verify=command, task="bytes")
    assert index.resume("bytes").notes[0].value("output") == "c?c"
    assert warnings == []


def test_a_repeated_decision_keeps_what_it_rejected_before(tmp_path):
    index = Index(tmp_path)
    index.note("decision", "Round once", rejected=["each line"])
    index.note("decision", "Round once", rejected=["never"])
    assert [one.fields["rejected"] for one in index.resume().notes] == [["each line", "never"]]


def test_a_card_says_when_it_sets_notes_aside(tmp_path):
    (tmp_path / "cart.py").write_text("def total(): pass\n")
    warnings = []
    index = Index(tmp_path, on_warning=warnings.append)
    index.card("Fix total", name="first")
    index.card("Fix total", name="second")
    index.note("constraint", "No new tables")
    index.card("Where is total", save=False)
    index.card("Fix total", name="second")
    assert warnings == []
    index.card("Where is total")
    assert ["`mapgen tasks switch second`" in one for one in warnings] == [True]


def test_a_note_may_start_with_a_dash(tmp_path):
    assert mapgen(tmp_path, "note", "gotcha", "--force wipes the database").returncode == 0
    assert [one.text for one in Index(tmp_path).resume().notes] == ["--force wipes the database"]


def test_a_check_may_leave_a_server_running(tmp_path):
    server = "for n in $(seq 200); do [ -e stop ] && exit; sleep 0.1; done; touch gave-up"
    noted = Index(tmp_path).note("done", "It serves", verify=f"({server}) & echo ok")
    (tmp_path / "stop").touch()
    assert noted.note.value("output") == "ok"
    assert not (tmp_path / "gave-up").exists()


def test_a_pointer_that_lists_only_names_still_gives_the_current_task(store, tmp_path):
    (tmp_path / ".mapgen/local/current-task").write_bytes(b"elsewhere\r\ncart\r\n")
    assert store.current() == "cart"


def test_a_state_that_does_not_parse_is_replaced_only_by_a_card(store, tmp_path):
    path = tmp_path / ".mapgen/tasks/cart/task.json"
    path.write_text(broken := '{"base": "abc123", "goal": "Fix the total",}')
    with pytest.raises(MapgenError, match="does not parse"):
        store.close("cart")
    store.switch("cart")
    assert path.read_text() == broken
    store.save_card("cart", "# Card\n", "Again", [], [])
    assert (store.state("cart").goal, store.state("cart").base) == ("Again", "abc123")


def test_a_card_says_when_it_opens_a_closed_task(tmp_path):
    warnings = []
    index = Index(tmp_path, on_warning=warnings.append)
    index.card("Fix total")
    index.close_task()
    index.card("Fix total")
    assert ["closed task fix-total is open again" in one for one in warnings] == [True]


def test_no_entry_is_added_where_it_could_not_be_read(store, tmp_path):
    path = tmp_path / ".mapgen/tasks/cart/GOTCHAS.md"
    path.write_bytes(mixed := "- one\n".encode("utf-16") + b"- four\n")
    with pytest.raises(MapgenError, match="only in part UTF-16"):
        add(store, "gotcha", "Never drop the table")
    assert path.read_bytes() == mixed


@pytest.mark.parametrize("text", ['{"goal": "\\ud83d"}', "[" * 100_000], ids=["surrogate", "deep"])
def test_a_state_that_is_no_text_is_named(store, tmp_path, text):
    (tmp_path / ".mapgen/tasks/cart/task.json").write_text(text)
    with pytest.raises(MapgenError, match="does not parse"):
        store.close("cart")


def test_a_card_says_when_another_issue_has_its_title(tmp_path):
    (tmp_path / "cart.py").write_text("def subtotal(): ...\n")
    (tmp_path / "mail.py").write_text("def receipt(): ...\n")
    warnings = []
    index = Index(tmp_path, on_warning=warnings.append)
    index.card("Regression in 2.0\nsubtotal is wrong")
    index.note("constraint", "Keep it exact")
    index.card("Regression in 2.0\nsubtotal is off by a cent")
    assert warnings == []
    index.card("Regression in 2.0\nreceipt is sent twice")
    assert ["takes over its notes" in one for one in warnings] == [True]
