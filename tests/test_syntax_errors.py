"""A syntax error costs the broken statement, and hides no use of a name."""

import pytest

from indexer.extract.indentation import Indentation
from indexer.index import Index
from tests.support import mapgen, unmet_expectations, write_tree

# Each class has two broken methods, one of them its last, with a whole one between them.
HALF_WRITTEN = {
    "python": '''
        === shop.py
        def tax(): ...  # [def tax]

        class Cart:
            """A text whose lines
        stand in any column (or
            are no code."""

            def first(self):
                tax()  # [call tax tax]
                total = max({ 1,

            @staticmethod
            def whole():  # [def whole]
                tax()  # [call tax tax]

            def last(self):
                print("unclosed, self)
                self.whole(
                self.whole()  # [call whole whole]
        ''',
    "typescript": """
        === shop.ts
        function tax() {} // [def tax]
        export class Cart {
          first() {
            tax(); // [call tax tax]
            const total = Math.max({ 1,
          }
          whole() {} // [def whole]
          last() {
            this.first([{
            this.whole(); // [call whole whole]
          }
        }
        """,
    "java": """
        === Cart.java
        /*
        A comment (with no stars.
        */
        class Cart {
          void first() {
            whole(); // [call whole whole]
            System.out.println("unclosed);
          }
          @Deprecated
          void whole() {} // [def whole]
          void last() {
            if (true) {
              first({
            } else {
              whole(); // [call whole whole]
            }
          }
        }
        """,
    "php": """
        === Cart.php
        <?php
        class Cart {
            function first() {
                $text = strlen("unclosed);
                $this->whole(); // [call whole whole]
            }
            function whole() {} // [def whole]
            function last() {
                $this->first([
                $this->whole(); // [call whole whole]
            }
        }
        """,
    "ruby": """
        === cart.rb
        module Shop
          class Cart
            def first
              puts(<<TEXT)
        a here document (in the first column
        TEXT
              puts("unclosed)
              whole # [call whole whole]
            end

            def whole # [def whole]
            end

            def last
              first({
              whole # [call whole whole]
            end
          end
        end
        """,
    "go": """
        === cart.go
        package shop

        func first(n int) {
        \tswitch n {
        \tcase 1:
        \t\tfirst([]int{
        \tdefault:
        \t\twhole() // [call whole whole]
        \t}
        }

        func whole() {} // [def whole]

        func last() {
        \tfirst(func() {
        \twhole() // [call whole whole]
        }
        """,
    "c": """
        === cart.c
        struct cart *whole(int n);

        void first(void)
        {
        \twhole(({ 1;
        }

        struct cart *
        whole(int n) // [def whole]
        {
        \treturn 0;
        }

        void last(void)
        {
        \tif (whole("unclosed)) {
        \t}
        \twhole(1); // [call whole whole]
        }
        """,
    "rust": """
        === lib.rs
        struct Cart;
        impl Cart {
            fn first(&self) {
                println!("unclosed);
                self.whole(); // [call whole whole]
            }
            #[inline]
            fn whole(&self) {} // [def whole]
            fn last(&self) {
                self.first({
                self.whole(); // [call whole whole]
            }
        }
        """,
}


@pytest.mark.parametrize("language", HALF_WRITTEN)
def test_the_code_around_several_faults_is_read(tmp_path, language):
    root = write_tree(tmp_path, HALF_WRITTEN[language])
    assert unmet_expectations(root) == []
    assert "syntax error" in mapgen(root, "build").stdout


def test_a_missing_brace_does_not_nest_the_methods_after_it(tmp_path):
    root = write_tree(
        tmp_path,
        """
        === Cart.java
        class Cart {
          void first() {
            if (true) {
              last();
          }
          void last() {}
        }
        class Till {
          void open() {}
        }
        """,
    )
    ids = {one["id"] for one in Index(root).export() if one["type"] == "symbol"}
    assert {f"Cart.java::{name}" for name in ("Cart.first", "Cart.last", "Till.open")} <= ids


@pytest.mark.parametrize(
    ("heading", "closers"),
    [
        ("namespace shop {\nnamespace till {", "}  // till\n}"),
        ("namespace shop { namespace till {", "} }"),
        ("namespace shop::till\n{", "}"),
    ],
)
def test_an_unindented_namespace_outlives_the_faults_in_it(tmp_path, heading, closers):
    faults = "void broken() {\n  go(first_of_several_arguments, {\n}\n" * 5
    text = f"""=== a.cc
namespace shop {{ struct Cart {{ void add(); }}; }}  // [def add]
struct Cart {{ void add(); }};
{heading}
{faults}
void fill(Cart cart) {{
  cart.add();  // [call add add]
}}
int last(int a,
         int b);
{closers}
"""
    assert unmet_expectations(write_tree(tmp_path, text)) == []


def test_the_markers_of_a_merge_conflict_do_not_end_a_type(tmp_path):
    conflict = "<<<<<<< ours\n        if a {\n=======\n        if b {\n>>>>>>> theirs\n"
    (tmp_path / "lib.rs").write_text(
        f"struct Cart;\nimpl Cart {{\n    fn first() {{\n{conflict}        }}\n    }}\n"
        "    fn last() {}\n}\n"
    )
    ids = {one["id"] for one in Index(tmp_path).export() if one["type"] == "symbol"}
    assert {"lib.rs::Cart.first", "lib.rs::Cart.last"} <= ids


def test_a_use_in_a_broken_block_is_a_possible_caller(tmp_path):
    root = write_tree(
        tmp_path,
        """
        === shop.py
        def tax(): ...
        def on_change(): ...
        def unused(): ...
        def half(): ...
        def shown(): ...

        def total(items):
            for item in sorted({ items:
                # unused() is only named here
                print("and unused here", 10 // half(), f"{shown()}")
                item.subscribe(on_change)
                tax()
            return items

        def after(): ...
        """,
    )

    def callers(name):
        (called,) = Index(root).callers(name).definitions
        return [(one.line, one.caller, one.confidence, one.kind) for one in called.callers]

    assert callers("tax") == [(12, "shop.py::total", "possible", "call")]
    assert callers("on_change") == [(11, "shop.py::total", "possible", "reference")]
    assert callers("half") == callers("shown") == [(10, "shop.py::total", "possible", "call")]
    assert callers("unused") == []


@pytest.mark.parametrize("command", ["callers", "show"])
def test_a_definition_with_a_broken_heading_is_not_just_denied(tmp_path, command):
    text = "=== shop.py\nx = 1\ndef total(items:\n if print(1):  # {\n  x(1,\ndef after(): ...\n"
    root = write_tree(tmp_path, text)
    assert "may hide a definition at shop.py:2" in mapgen(root, command, "total").stderr
    assert "may hide" not in mapgen(root, command, "print").stderr


@pytest.mark.parametrize("lead_in", ["static struct cart *", "@Override", "#[inline]"])
def test_a_definition_is_one_block_with_the_line_above_its_name(lead_in):
    source = f"int before;\n{lead_in}\nmake(int size)\n{{\n\tgo();\n}}\nint after;\n".encode()
    cut = Indentation(source)
    starts = [source[one.start :].partition(b"\n")[0] for one in cut.inside(cut.whole())]
    assert starts == [b"int before;", lead_in.encode(), b"int after;"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.js", ".function={}"),
        ("a.ts", "function tend(:const[first=bag;"),
        ("a.go", "package;"),
        ("a.swift", "func run(){switch event{(_,}"),
        ("a.vue", "<script >defineComponent({:{count(){}}{)"),
        ("a.vue", "<script>defineProps<{>()</script<template< @=/"),
    ],
)
def test_a_node_that_lacks_a_part_does_not_cost_the_file(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    warnings = []
    assert {one["file"] for one in Index(tmp_path, on_warning=warnings.append).export()} == {name}
    assert warnings == []
