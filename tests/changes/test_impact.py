"""What `impact` reaches, and how it prints that."""

import json
from pathlib import Path

import pytest

from indexer.analysis.impact import reach
from indexer.errors import MapgenError
from indexer.render.impact import render_impact
from tests.support import mapgen

TEXT = """=== text.py
from string import capwords

WIDTH = 10

def slug(text):
    return text.lower()

def wrap(text):
    return text[: WIDTH + 1]

def title(text):
    return capwords(text)
"""
TREE = f"""{TEXT}=== pytest.ini
=== post.py
from text import slug

class Post:
    def __str__(self):
        return "post"

    def url(self):
        return slug("a")
=== tests/conftest.py
import pytest
from post import Post

@pytest.fixture
def link():
    return Post().url()
=== tests/test_text.py
import text

def test_slug():
    text.slug("A")

def test_wrap():
    text.wrap("A")

def test_title():
    text.title("a")
=== tests/test_post.py
import unittest
from post import Post

def test_link(link): ...

class Printing(unittest.TestCase):
    def setUp(self):
        self.post = Post()

    def test_str(self):
        str(self.post)
"""


def names(reached):
    return [one.id.partition("::")[2] for one in reached]


def test_an_edit_reaches_only_what_uses_that_symbol(change):
    answer = change(TREE, TEXT.replace("lower", "upper")).impact()
    assert answer.changed == ["text.py::slug"]
    assert names(answer.code) == ["Post.url"]
    assert names(answer.tests) == ["test_slug", "test_link"]
    chain = [one.partition("::")[2] for one in answer.tests[1].chain]
    assert chain == ["test_link", "link", "Post.url", "slug"]
    assert answer.command.endswith("pytest tests/test_text.py tests/test_post.py")


@pytest.mark.parametrize(
    ("old", "new", "tests"),
    [
        ("= 10", "= 20", ["test_wrap"]),
        ("from string", "from other", ["test_title"]),
        ("import capwords", "import capwords, digits", []),
        ("text.lower()", "text.lower( )  # why", []),
        ("def wrap(text):", 'def wrap(text):\n    """A docstring."""', []),
        ("def wrap(", "def fold(", ["test_wrap"]),
    ],
)
def test_kinds_of_edit(change, old, new, tests):
    assert names(change(TREE, TEXT.replace(old, new)).impact().tests) == tests


def test_a_deleted_file_reaches_its_importers(change):
    answer = change(TREE, delete=["text.py"]).impact()
    assert (answer.changed, answer.removed[0]) == ([], "text.py")
    assert "tests/test_text.py" in answer.test_files
    assert "post.py" in [one.file for one in answer.code]


def test_an_operator_is_reached_through_its_class_and_the_set_up(change):
    (test, *_) = (one for one in change(TREE).impact(["Post.__str__"]).tests if "str" in one.id)
    assert test.confidence == "possible"
    assert "tests/test_post.py::Printing.setUp" in test.chain


def test_tests_without_names_are_whole_files(change):
    tree = """
        === a.ts
        export function used() {}
        export function other() {}
        === a.test.ts
        import { used } from './a';
        it('works', () => used());
        === b.test.ts
        import { other } from './a';
        it('works', () => other());
        """
    assert [one.id for one in change(tree).impact(["used"]).tests] == ["a.test.ts"]


C_FILE = """=== a.c
#define LIMIT 10
int capped(int n) { return n > LIMIT; }
int other(void) {
#ifdef FAST
    return 1;
#endif
    return 0; /* slow */
}
=== b.c
#include "a.c"
int near(void) { return LIMIT - 1; }
int far(void) { return 0; }
"""
VUE_FILE = "=== Box.vue\n<template>\n  <p>Hello</p>\n</template>\n<script setup>\n</script>\n"


@pytest.mark.parametrize(
    ("tree", "old", "new", "changed"),
    [
        (C_FILE, "LIMIT 10", "LIMIT 20", ["a.c", "a.c::capped", "b.c::near"]),
        (C_FILE, "#ifdef FAST", "#ifndef FAST", ["a.c::other"]),
        (C_FILE, "#define LIMIT 10", "#  define LIMIT   10", []),
        (C_FILE, "slow", "the slow way", []),
        (VUE_FILE, "Hello", "Goodbye", ["Box.vue"]),
    ],
)
def test_text_that_the_parser_is_spared_still_counts(change, tree, old, new, changed):
    answer = change(tree, tree.replace(old, new)).impact()
    assert sorted(answer.changed) == changed


def test_a_platforms_header_reaches_the_shared_code_that_includes_it(change):
    headers = "".join(f"=== ports/{one}/include/cpu/io.h\nint width = 1;\n" for one in "abc")
    users = "=== core.c\n#include <cpu/io.h>\n=== ports/a/boot.c\n#include <cpu/io.h>\n"
    index = change(
        headers + users, "=== ports/b/include/cpu/io.h\n#pragma pack(1)\nint width = 1;\n"
    )
    shown = render_impact(index.impact())
    assert "core.c" in shown
    assert "boot.c" not in shown


def test_the_walk_stops_at_a_depth_or_where_it_gets_wide_and_says_so(change, monkeypatch):
    index = change(TREE)
    assert names(index.impact(["slug"], depth=1).tests) == ["test_slug"]
    monkeypatch.setattr(reach, "MAX_REACHED", 3)
    assert "--depth 0 follows all" in render_impact(index.impact(["slug"]))
    assert index.impact(["slug"], depth=0).is_complete


def test_a_doubtful_chain_passes_a_hub_only_for_want_of_other_tests(change, monkeypatch):
    index = change(
        TREE, "=== tests/test_direct.py\nimport post\ndef test_it():\n    post.Post.__str__(1)\n"
    )
    monkeypatch.setattr(reach, "MAX_DOUBTFUL_USERS", 1)
    answer = index.impact(["Post.__str__"])
    assert (names(answer.tests), answer.is_complete) == (["test_it"], False)
    Path(index.root, "tests/test_direct.py").unlink()
    assert "Printing.test_str" in names(index.impact(["Post.__str__"]).tests)


def test_the_command_needs_no_git_for_a_named_file(tmp_path):
    long = "deep_" * 40
    (tmp_path / "a.py").write_text("def f():\n    f()\n")
    (tmp_path / "tests").mkdir()
    for number in range(60):
        text = f"from a import f\ndef test_{long}():\n    f()\n"
        (tmp_path / "tests" / f"test_{long}{number}.py").write_text(text)
        (tmp_path / f"{long}{number}.py").write_text(text)
    printed = mapgen(tmp_path, "impact", "a.py").stdout
    assert len(printed) < 10_000
    assert "of 60 in 60 files" in printed
    assert "--limit 0" in printed
    assert (
        len(json.loads(mapgen(tmp_path, "impact", "f", "--json", "--limit=0").stdout)["tests"])
        == 60
    )
    assert mapgen(tmp_path, "impact", "nothing").returncode == 1
    assert mapgen(tmp_path, "impact").returncode == 2


def test_targets_and_since_exclude_each_other(change):
    with pytest.raises(MapgenError, match="drop one"):
        change(TREE).impact(["slug"], since="HEAD")


def test_a_class_that_outside_code_makes_reaches_its_tests(change):
    tree = """
        === forms.py
        from pydantic import BaseModel, field_validator
        class Order(BaseModel):
            @field_validator("name")
            def named(cls, value): ...
        === test_forms.py
        from forms import Order
        def test_order():
            Order.model_validate({})
        """
    assert [one.id for one in change(tree).impact(["Order.named"]).tests] == [
        "test_forms.py::test_order"
    ]


def test_a_test_that_a_macro_defines(change):
    tree = """
        === calc.h
        inline int add(int a, int b) { return a + b; }
        === calc_test.cc
        #include "calc.h"
        namespace calc {
        TEST(Calc, Adds) { EXPECT_EQ(add(1, 2), 3); }
        TEST(Calc, Idles) {}
        }
        """
    assert [one.id for one in change(tree).impact(["add"]).tests] == ["calc_test.cc::Calc.Adds"]


def test_an_inherited_test_runs_in_its_heirs(change):
    tree = """
        === src/main/java/P.java
        class P { static void run() {} }
        === src/test/java/BaseTest.java
        abstract class BaseTest { @Test void runs() { P.run(); } }
        === src/test/java/ImplTest.java
        class ImplTest extends BaseTest {}
        """
    files = change(tree).impact(["P.run"]).test_files
    assert files == ["src/test/java/BaseTest.java", "src/test/java/ImplTest.java"]
