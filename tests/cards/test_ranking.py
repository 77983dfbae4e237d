"""Which files and functions a card puts first, and the reasons it gives."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from indexer.analysis.areas import is_aside
from indexer.index import Index
from tests.support import write_tree


def card(root, text, **options):
    return Index(root).card(text, save=False, **options)


def paths(entries):
    return [entry.path for entry in entries]


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("receipts are not retried after a timeout", "shop/mail.py"),
        ("sendReceipt is slow", "shop/mail.py"),
        ("修复send_receipt的问题", "shop/mail.py"),
        ("库存扣减有问题", "shop/stock.py"),
        ("请修改shop/money.py里的问题", "shop/money.py"),
        ("look at shop/订单.py", "shop/订单.py"),
        ("see https://example.test/shop/blob/main/shop/stock.py#L2", "shop/stock.py"),
        (r"C:\work\Shop\Checkout.py is broken", "shop/checkout.py"),
        ("shop.stock is wrong", "shop/stock.py"),
        ("raise the nginx body size", "deploy/nginx.conf"),
        ('I get "an amount below zero cannot be paid"', "shop/money.py"),
    ],
)
def test_first_file(shop, text, first):
    assert card(shop, text).files[0].path == first


@pytest.mark.parametrize("opening", ["Fix ", "Crash\nsee ", "Receipts lose their total: "])
def test_the_function_around_a_line_of_the_title_comes_first(shop, opening):
    assert card(shop, f"{opening}shop/cart.py:10").functions[0].id == "shop/cart.py::Cart.empty"


def test_a_callee_that_shares_no_word_is_reached(shop):
    answer = card(shop, "Cart.total loses pennies")
    assert answer.functions[0].id == "shop/cart.py::Cart.total"
    assert "shop/money.py::nearest" in [one.id for one in answer.functions]
    reasons = {one.path: one.why for one in answer.files}
    assert reasons["shop/money.py"] == "Cart.total uses its nearest"
    assert "shop/stock.py" not in reasons


@pytest.mark.parametrize(
    "frame",
    [
        '  File "/srv/app/shop/cart.py", line 2, in empty',
        '  File "C:\\My Apps\\shop\\cart.py", line 10, in empty',
        "shop/cart.py:10: in empty",
        "    at Cart.empty (/srv/shop/cart.py:10:3)",
        "\tat shop.Cart.empty(cart.py:10)",
        "File ~/app/shop/cart.py:10, in Cart.empty(self)",
        "/srv/shop/cart.py in empty(self)",
    ],
)
def test_traceback_frames(shop, frame):
    answer = card(shop, f"It crashes\n{frame}\nKeyError: 1")
    assert answer.files[0].why.startswith("in the traceback (Cart.empty)")
    assert answer.functions[0].id == "shop/cart.py::Cart.empty"


def test_a_frame_of_another_project_is_not_ours(shop):
    answer = card(shop, 'It crashes\n  File "/usr/lib/other/cart.py", line 10, in empty')
    assert not any("traceback" in one.why for one in answer.files)


def test_a_bare_traceback_has_its_error_as_the_goal(shop):
    text = 'Traceback (most recent call last):\n  File "shop/money.py", line 3, in nearest\nOops: x'
    assert card(shop, text).goal == "Oops: x"


@pytest.mark.parametrize(
    "opening",
    [
        "### Describe the bug\n\n",
        "## 问题描述\n\n",
        "Hi team,\n\n",
        "**What happened?**\r\n",
        "### Prerequisites\n- [x] I searched the tracker\n\nDescription:\n",
    ],
)
def test_the_goal_is_the_first_line_after_a_templates_headings(shop, opening):
    answer = card(shop, f"{opening}The total is off\nBy a cent.")
    assert (answer.goal, answer.details) == ("The total is off", "By a cent.")


@pytest.mark.parametrize(
    ("text", "goal"),
    [
        ("# The bug in totals\nBy a cent.", "The bug in totals"),
        ("## Summary\n- [ ] round the total\nThanks!", "round the total"),
        ("## Steps to reproduce\n```py\nimport os\n```", "Steps to reproduce"),
        ("Error:\n```\nTraceback (most recent call last):\nOops: x\n```\nThanks!", "Oops: x"),
    ],
)
def test_the_goal_is_neither_code_nor_a_closing_line(shop, text, goal):
    assert card(shop, text).goal == goal


def test_the_fields_of_a_piped_issue_are_no_part_of_the_task(shop):
    fields = "title:\tThe total is off\nstate:\tOPEN\nlabels:\t\nnumber:\t7\n--\n"
    answer = card(shop, f"{fields}By a cent.")
    assert (answer.goal, answer.details) == ("The total is off", "By a cent.")


def test_a_failing_test_leads_to_the_code_that_it_calls(shop):
    answer = card(shop, "FAILED tests/test_mail.py::test_it_arrives")
    assert answer.functions[0].id == "shop/mail.py::send_receipt"
    assert paths(answer.tests) == ["tests/test_mail.py"]


def test_stories_come_after_the_code_unless_the_task_names_them(tmp_path):
    tree = """
        === src/useDelete.ts
        export function useDelete(optimistic) {}
        === src/useDelete.stories.tsx
        export function OptimisticDelete() { return "optimistic delete" }
        """
    root = write_tree(tmp_path, tree)
    first = [
        Index(root).card(f"{start}optimistic delete is slow", save=False).files[0].path
        for start in ("", "Story: ")
    ]
    assert first == ["src/useDelete.ts", "src/useDelete.stories.tsx"]


def test_go_hides_its_examples_behind_an_underscore():
    assert is_aside("_examples/clone/main.go")
    assert not is_aside("shop/_cart/total.go")


def test_only_source_is_listed_and_examples_come_after_it(shop):
    answer = card(shop, "Deliver the receipt, retrying when the server times out")
    assert paths(answer.files) == ["shop/mail.py", "examples/receipts.py"]


@pytest.mark.parametrize("text", ["zeppelin", "it is what it is", "???"])
def test_no_match_names_nothing(shop, text):
    answer = card(shop, text)
    assert answer.evidence == "none"
    assert answer.files == answer.functions == answer.tests == answer.avoid == []
    assert answer.verify is None


def test_weak_evidence_is_told_from_strong(shop):
    assert card(shop, "kubernetes helm autoscaler address").evidence == "weak"
    assert card(shop, "send_receipt times out").evidence == "strong"


@pytest.mark.parametrize(
    "text",
    [
        '" OR * NEAR( -x ^ : AND',
        "'; DROP TABLE files; --",
        "a\0b \udcff",
        "a." * 50_000,
        "/" * 9999,
    ],
    ids=["fts", "sql", "bytes", "dots", "slashes"],
)
def test_any_text_is_safe(shop, text):
    assert "shop/mail.py" in paths(card(shop, f"send_receipt\n{text}").files)


def test_a_function_inside_an_anonymous_wrapper_is_found(tmp_path):
    source = "(function () {\n  function parseColor(hex) { return hex; }\n})();\n"
    write_tree(tmp_path, f"=== color.js\n{source}")
    assert [one.line for one in card(tmp_path, "parsing a color fails").functions] == [2]


def test_code_without_a_parser_is_found_by_all_of_its_text(shop):
    write_tree(shop, f"=== game/enemy.lua\n{'local x = 1' * 2000}\nfunction respawn() end\n")
    assert paths(card(shop, "respawn is late").files) == ["game/enemy.lua"]


def test_docs_count_when_the_title_asks_for_them(shop):
    write_tree(shop, "=== README.md\nThe receipt comes by mail.\n")
    assert card(shop, "explain the receipt").files[0].path == "shop/mail.py"
    assert card(shop, "explain the receipt in the README").files[0].path == "README.md"


def test_an_updated_index_equals_a_fresh_one(shop, tmp_path_factory):
    def state(root):
        answer = card(root, "Cart.total and the receipt for the stock", files=0, functions=0)
        with closing(sqlite3.connect(root / ".mapgen/cache/index.db")) as database:
            query = "SELECT term, path FROM postings LEFT JOIN files ON id = doc ORDER BY 1, 2"
            (lengths,) = database.execute("SELECT count(*) FROM term_lengths").fetchone()
            return answer, database.execute(query).fetchall(), lengths

    before = state(shop)
    fresh = tmp_path_factory.mktemp("fresh")
    (shop / "shop/stock.py").unlink()
    write_tree(shop, "=== shop/mail.py\ndef post(): 'receipt'\n=== a.py\ndef stock(): 'cart'\n")
    shutil.copytree(shop, fresh, ignore=shutil.ignore_patterns(".mapgen"), dirs_exist_ok=True)
    assert before != state(shop) == state(fresh)
