"""The notes' format. Users keep these files, so format-1/ must never be edited or removed."""

import shutil
from pathlib import Path

import pytest

from indexer.index import Index
from indexer.tasks.notes import Note, read_notes, tidy, write_note
from tests.support import write_tree

SAMPLE = Path(__file__).parent / "format-1"
CART = "=== shop/cart.py\nclass Cart:\n    def total(self): ...\n"
AWKWARD = [
    "two\n\nparagraphs\n    and an indent",
    "x\n- why: not a field\n  \\- result: nor this\n* **supersedes**: 1a2b",
    "x\n- constraint 1a2b: not an entry\n# not a heading\n<!-- mapgen notes 9 -->",
    "```\nan open fence",
    "- why: first line",
    "[x] goal: a label",
    "*args and **kwargs",
    "订单\u2028二\r\n三",
]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_the_first_format_still_opens_and_takes_notes(tmp_path, line_end):
    shutil.copytree(SAMPLE, write_tree(tmp_path, CART) / ".mapgen/tasks")
    for path in (tmp_path / ".mapgen/tasks").glob("*/*"):
        path.write_text(path.read_text("utf-8"), "utf-8-sig", newline=line_end)
    warnings = []
    index = Index(tmp_path, on_warning=warnings.append)
    index.note("gotcha", "New", task="fix-rounding")
    resume = index.resume()
    assert [(one.kind, one.text, one.flags) for one in resume.notes] == [
        ("goal", "Invoices add up to the cent", []),
        ("constraint", "Keep the signature of `Cart.total`", []),
        ("constraint", "不要改动数据库结构", []),
        ("constraint", "Ask Maria before any change\nto the tax tables.", []),
        ("decision", "Round once, at the end", []),
        ("done", "Round in `Cart.total`", []),
        ("done", "Round refunds", ["NOT DONE: its check failed (exit 1)"]),
        ("next", "Mend the refunds", []),
        (
            "gotcha",
            "The fixture's log has two lines:\n- result: 0.30000000000000004\n\ntotal: 0.3",
            [],
        ),
        ("gotcha", "New", []),
    ]
    assert resume.notes[4].fields == {
        "why": ["lines drift,\nby a cent each"],
        "rejected": ["integer cents", "banker's rounding"],
        "supersedes": ["5e6f"],
    }
    assert (resume.read_first, resume.avoid, warnings) == (["shop/cart.py"], ["shop/gen/"], [])


@pytest.mark.parametrize("text", AWKWARD)
def test_any_text_reads_back_as_one_entry(text):
    notes = [
        Note("decision", "00ff", tidy(text), {"why": [tidy(text)]}),
        Note("decision", "0100", "Later"),
    ]
    assert read_notes("DECISIONS.md", "".join(map(write_note, notes))) == notes


@pytest.mark.parametrize(
    ("file", "text", "entries"),
    [
        (
            "GOAL.md",
            "# Goal\nShip it\n\n## Constraints\n1. No new tables\n* **Goal:** Be fast",
            [("goal", "Ship it"), ("constraint", "No new tables"), ("goal", "Be fast")],
        ),
        (
            "GOAL.md",
            "- goal 1a2b: Ship it\nCONSTRAINT：只读\n## Constraint: no network",
            [("goal", "Ship it"), ("constraint", "只读"), ("constraint", "no network")],
        ),
        (
            "PROGRESS.md",
            "- [x] One\n- [ ] Two\n\n## Next steps\nThree",
            [("done", "One"), ("next", "Two"), ("next", "Three")],
        ),
        (
            "GOTCHAS.md",
            "Run:\n```\n# as root\n- gotcha 1a2b: Later",
            [("gotcha", "Run:\n```\n# as root"), ("gotcha", "Later")],
        ),
        (
            "DECISIONS.md",
            "<<<<<<< HEAD\n- decision 1a2b: A\n=======\n- decision 3c4d: B\n>>>>>>> topic\n",
            [("decision", "A"), ("decision", "B")],
        ),
        (
            "PROGRESS.md",
            "<<<<<<< HEAD\n- next 1a2b: A\n||||||| a8518e6\n=======\n- next 3c4d: B\n>>>>>>> f\n",
            [("next", "A"), ("next", "B")],
        ),
        (
            "PROGRESS.md",
            "## To do:\n- tests\n## Completed\n- code\n## Remaining work\n- docs\n",
            [("next", "tests"), ("done", "code"), ("next", "docs")],
        ),
    ],
)
def test_text_written_by_hand_becomes_entries(file, text, entries):
    assert [(one.kind, one.text) for one in read_notes(file, text)] == entries


def test_text_between_two_comments_is_kept():
    [note] = read_notes("GOAL.md", "<!-- a --> <!-- b -->\n\n<!-- a --> Keep it <!-- b -->\n")
    assert "Keep it" in note.text
