"""A subtype's method gets its base's calls only if it overrides, and does not just hide."""

import pytest

from indexer.index import Index
from tests.support import write_tree

# Each file calls the base's methods on line 2. The hiding names come after the source.
HIDING = {
    "java": (
        """class Base { private void own() {} static void make() {} void show() {}
          void go() { own(); make(); show(); } }
        class Sub extends Base { private void own() {} static void make() {} void show() {} }""",
        ["own", "make"],
    ),
    "cs": (
        """class Base { void own() {} public int size => 1; public virtual void anew() {}
          public virtual void show() {} int go() { own(); anew(); show(); return size; } }
        class Sub : Base { void own() {} public new int size => 2; public new void anew() {}
          public override void show() {} }""",
        ["own", "size", "anew"],
    ),
    "kt": (
        """open class Base { private fun own() {}
          fun go() { own(); show() }
          open fun show() {} }
        class Sub : Base() { private fun own() {}
          override fun show() {} }""",
        ["own"],
    ),
    "swift": (
        """class Base { private func own() {}
          func go() { own(); show() }
          func show() {} }
        class Sub: Base { private func own() {}
          override func show() {} }""",
        ["own"],
    ),
    "php": (
        """<?php class Base { private function own() {} function show() {}
          function go() { $this->own(); $this->show(); } }
        class Sub extends Base { private function own() {} function show() {} }""",
        ["own"],
    ),
    "ts": (
        """class Base { #own() {} show() {}
          go() { this.#own(); this.show(); } }
        class Sub extends Base { #own() {} show() {} }""",
        ["#own"],
    ),
    "py": (
        "class Base:\n  def go(self): self.__own(); self.show()\n"
        "  def __own(self): pass\n  def show(self): pass\n"
        "class Sub(Base):\n  def __own(self): pass\n  def show(self): pass\n",
        ["__own"],
    ),
}


def callers(root, symbol):
    (called,) = Index(root).callers(symbol).definitions
    return [(one.line, one.confidence) for one in called.callers]


@pytest.mark.parametrize("extension", HIDING)
def test_a_method_that_hides_gets_none_of_the_bases_calls(tmp_path, extension):
    source, hiding = HIDING[extension]
    write_tree(tmp_path, f"=== a.{extension}\n{source}\n")
    assert callers(tmp_path, "Sub.show") == [(2, "exact")]
    for name in hiding:
        assert callers(tmp_path, f"Base.{name}") == [(2, "exact")]
        assert callers(tmp_path, f"Sub.{name}") == []


@pytest.mark.parametrize(
    "tree",
    [
        "=== a.cs\ninterface Base { void show(); }\n"
        "class Use { void go(Base b) { b.show(); } }\nclass Sub : Base { public void show() {} }",
        "=== a.php\n<?php trait Base { private function show() {}\n"
        "function go() { $this->show(); } }\nclass Sub { use Base; private function show() {} }",
    ],
)
def test_a_plain_method_still_fills_an_interface_or_replaces_a_traits(tmp_path, tree):
    assert callers(write_tree(tmp_path, tree), "Sub.show") == [(2, "exact")]


def test_in_cpp_a_call_through_the_base_is_only_possible_with_no_virtual_in_sight(tmp_path):
    write_tree(
        tmp_path,
        """
        === a.cpp
        struct Top { virtual void far(); };
        struct Base : Top, Outside { void plain(); virtual void near(); void far(); void said(); };
        void Base::near() {}
        struct Sub : Base { void plain() {} void near() {} void far() {} void said() override {} };
        void go(Base& b) { b.plain(); b.near(); b.far(); b.said(); }
        """,
    )
    assert callers(tmp_path, "Sub.plain") == [(5, "possible")]
    for name in ("near", "far", "said"):
        assert callers(tmp_path, f"Sub.{name}") == [(5, "exact")]
