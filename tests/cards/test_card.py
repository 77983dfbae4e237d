"""The rest of a card, its options and its Markdown."""

import json

import pytest
from markdown_it import MarkdownIt

from indexer.index import Index
from indexer.render.card import render_card
from indexer.render.text import estimate_tokens
from tests.support import git, mapgen, write_tree

TASK = "Cart.total loses pennies"


def as_json(root, *arguments, stdin=None):
    done = mapgen(root, "card", "--json", "--no-save", *arguments, stdin=stdin)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_the_printed_card_is_the_saved_one(shop):
    printed = mapgen(shop, "card", "--name", "pennies", TASK).stdout
    assert printed == (shop / ".mapgen/tasks/pennies/CARD.md").read_text("utf-8")
    for line in (
        "# Cart.total loses pennies",
        "- shop/cart.py:5-7 `Cart.total(self, tax)`",
        "- `Cart.total`: called by `confirm` (shop/checkout.py:5); "
        "overridden by shop/cart.py::GiftCart.total",
        "- shop/cart_pb2.py: generated",
        "- shop/vendor/: vendored",
        "- tests/test_cart.py: calls Cart.total",
        "`pytest tests/test_cart.py`",
    ):
        assert line in printed.split("\n")
    assert "conftest" not in printed


def test_json_limits_and_no_save(shop):
    card = as_json(shop, "--files", "1", "--functions", "1", TASK)
    assert [file["path"] for file in card["files"]] == ["shop/cart.py"]
    assert [(one["id"], one["file"], one["line"]) for one in card["functions"]] == [
        ("shop/cart.py::Cart.total", "shop/cart.py", 5)
    ]
    assert not (shop / ".mapgen/tasks").exists()


def test_a_pasted_issue_with_a_bom_and_crlf(shop):
    pasted = as_json(shop, "-", stdin=f"\ufeff\r\n# {TASK}\r\n\r\nIt does.\r\n")
    assert pasted == as_json(shop, f"{TASK}\nIt does.")


def test_a_task_may_start_with_a_dash(shop):
    card = as_json(shop, "--verify=make check", "--files is ignored by send_receipt")
    assert (card["goal"], card["verify"]) == ("--files is ignored by send_receipt", "make check")


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        ([" \n"], 2, "the task is empty"),
        (["-"], 2, "the task is empty"),
        ([TASK, "--avoid", "shop/nothing"], 2, "cannot avoid 'shop/nothing'"),
        ([TASK, "--avoid", ".."], 2, "cannot avoid '..'"),
        ([TASK, "--name", "../out"], 2, "cannot name a task"),
        ([TASK, "--after", "never"], 2, "there is no task never"),
        ([TASK, "--focus", "Cart.totl"], 1, "shop/cart.py::Cart.total"),
    ],
)
def test_bad_input_saves_nothing(shop, arguments, code, message):
    done = mapgen(shop, "card", *arguments, stdin="")
    assert (done.returncode, done.stdout) == (code, "")
    assert message in done.stderr
    assert not (shop / ".mapgen/tasks").exists()


@pytest.mark.parametrize(
    ("focus", "first"),
    [
        ("shop/stock.py", "shop/stock.py"),
        ("reserve", "shop/stock.py"),
        ("locale/de.po", "locale/de.po"),
        ("deploy", "deploy/nginx.conf"),
    ],
)
def test_focus_comes_first(shop, focus, first):
    card = Index(shop).card(f"{TASK}\nFor a large body.", focus=[focus], save=False)
    assert [one.path for one in card.files[:2]] == [first, "shop/cart.py"]
    assert "in focus" in card.files[0].why


def test_a_test_named_after_the_file_is_related(shop):
    write_tree(shop, "=== tests/shop/stock_test.py\n=== tests/legacy/stock_test.py\n")
    tests = Index(shop).card("reserve is slow").tests
    assert [(one.path, one.why) for one in tests[:1]] == [
        ("tests/shop/stock_test.py", "named after a file above")
    ]


def test_a_test_in_focus_is_the_first_to_run(shop):
    assert Index(shop).card(TASK, focus=["test_it_arrives"]).tests[0].path == "tests/test_mail.py"


def test_a_function_in_focus_comes_first(shop):
    assert Index(shop).card(TASK, focus=["reserve"]).functions[0].id == "shop/stock.py::reserve"


def test_avoid_verify_and_after(shop):
    index = Index(shop)
    index.card("Send the receipt twice", name="first")
    card = index.card(TASK, avoid=["./shop/cart.py", "tests"], verify="make check", after="first")
    assert "shop/cart.py" not in [one.path for one in card.files] + [o.file for o in card.functions]
    assert [one.path for one in card.avoid[:2]] == ["shop/cart.py", "tests/"]
    assert card.tests == []
    text = render_card(card, 1200)
    assert "## Verify\n`make check`" in text
    assert "## Previous step\nSend the receipt twice." in text


@pytest.mark.parametrize(
    ("options", "dropped"),
    [
        ([], "shop/cart.py, tests/"),
        (["--avoid", "tests"], "shop/cart.py"),
        (["--avoid", "tests", "--avoid", "shop"], ""),
        (["--no-save"], ""),
        (["--name", "other"], ""),
    ],
)
def test_a_new_card_says_what_it_no_longer_avoids(shop, options, dropped):
    Index(shop).card(TASK, avoid=["shop/cart.py", "tests"])
    said = mapgen(shop, "card", TASK, *options).stderr
    assert (
        (f"no longer avoids {dropped};" in said and said.count("\n") == 1) if dropped else not said
    )


def test_look_alikes_are_told_apart(shop):
    write_tree(shop, "=== shop/mail_old.py\ndef send_fax(number):\n    return number\n")
    card = Index(shop).card("send_receipt times out", files=1)
    [(own, other)] = (group.files for group in card.look_alikes)
    assert (own.path, other.path) == ("shop/mail.py", "shop/mail_old.py")
    assert "send_fax" in other.differs
    assert f"\n  - shop/mail_old.py: {other.differs}\n" in render_card(card, 1200)


@pytest.mark.parametrize("below", ["", "app"])
def test_files_that_change_together(tmp_path, below):
    root = tmp_path / below
    (root / ".mapgen").mkdir(parents=True)
    git(tmp_path, "init", "-q")
    for number, other in enumerate(["docs/é [1].md", "once.txt", "docs/é [1].md"]):
        write_tree(root, f"=== [a].py\ndef pay(): return {number}\n=== {other}\n{number}\n")
        git(tmp_path, "add", "-A")
        git(tmp_path, "commit", "-qm", "change")
    assert as_json(root, "pay fails")["changes_with"] == [
        {"path": "docs/é [1].md", "of": "[a].py", "together": 2, "commits": 3}
    ]


@pytest.mark.parametrize("goal", [TASK, f"Cart.total {'库存' * 200}"], ids=["short", "long"])
def test_the_budget_is_kept_and_cuts_are_told(shop, goal):
    card = Index(shop).card(goal, save=False)
    whole = render_card(card, 10_000)
    assert "--budget" not in whole
    for budget in range(100, estimate_tokens(whole), 25):
        text = render_card(card, budget)
        assert estimate_tokens(text) <= budget
        assert "`--budget`" in text or text.split("\n")[0].endswith("…")
    assert "- shop/cart.py: " in render_card(card, 400)


def test_text_stays_text_in_markdown(shop):
    card = Index(shop).card("Cart <b>x</b> [a](b) \x1b[2J", verify="a `b`\n# c", save=False)
    text = render_card(card, 1200)
    html = MarkdownIt().render(text)
    assert html.count("<h1>") == 1
    assert "<b>" not in html
    assert "<a " not in html
    assert "\x1b" not in text


def test_terminal_colours_in_a_task_change_nothing(shop):
    index = Index(shop)
    assert index.card(f"\x1b[1;31m{TASK}\x1b[0m", save=False) == index.card(TASK, save=False)


def test_translated_messages_are_left_out_but_the_english_ones_are_not(tmp_path):
    kept = [
        "locales/en.json",
        "locales/en/api.json",
        "i18n/messages_en_GB.properties",
        "ui/de.json",
    ]
    left_out = ["locales/de.json", "locales/pt-BR/api.json", "i18n/messages_fr.properties"]
    for path in kept + left_out:
        write_tree(tmp_path, f"=== {path}\nzeppelin {len(path)}\n")
    card = Index(tmp_path).card("zeppelin", files=20, save=False)
    assert sorted(one.path for one in card.files) == sorted(kept)


def test_another_projects_tests_count_only_if_they_use_the_code(tmp_path):
    test = "def test_invoice_rounding_loses_pennies(): ...\n"
    write_tree(
        tmp_path,
        f"""
=== billing/pyproject.toml
=== billing/invoice.py
def invoice_rounding(pennies): ...
=== billing/tests/test_sums.py
{test}=== reports/pyproject.toml
=== reports/chart.py
def draw(): ...
=== reports/tests/test_invoice.py
{test}""",
    )

    def tests():
        card = Index(tmp_path).card("invoice rounding loses pennies", save=False)
        return [one.path for one in card.tests]

    assert tests() == ["billing/tests/test_sums.py"]
    (tmp_path / "billing/tests/test_sums.py").unlink()
    assert tests() == []
    write_tree(tmp_path, f"=== reports/tests/test_invoice.py\nimport billing.invoice\n{test}")
    assert "reports/tests/test_invoice.py" in tests()


def test_one_shared_word_names_no_test(tmp_path):
    tree = '''
        === tado/flow.py
        def step_reauth():
            """Reauth flow for Tado."""
        === tests/test_satellite.py
        def test_ping():
            set().add(1)
        '''
    card = Index(write_tree(tmp_path, tree)).card("Add a reauth flow to Tado")
    assert (card.files[0].path, card.tests) == ("tado/flow.py", [])


def test_a_guessed_caller_is_marked_and_comes_last(tmp_path):
    tree = """
        === a.py
        class Cover:
            def set_tilt(self): ...
        def guessed(device): device.set_tilt()
        def sure(cover: Cover): cover.set_tilt()
        """
    text = mapgen(write_tree(tmp_path, tree), "card", "Cover.set_tilt is wrong").stdout
    assert "called by `sure` (a.py:4), `guessed` (a.py:3, likely)" in text


def test_an_unknown_focus_still_gets_json(shop):
    done = mapgen(shop, "card", TASK, "--focus", "Cart.totl", "--json")
    assert (done.returncode, json.loads(done.stdout)["nearest"][0]) == (
        1,
        "shop/cart.py::Cart.total",
    )


def test_an_overload_is_named_once(tmp_path):
    tree = "=== Till.java\nclass Till {\nvoid refund() {}\nvoid refund(int cents) {}\n}\n"
    card = mapgen(write_tree(tmp_path, tree), "card", "Till.refund fails").stdout
    assert "Till.java:3-3 `Till.refund(int cents) -> void`" in card
