"""`mapgen map`: what it chooses, its budget, zooming and outlines."""

import json

import pytest

from indexer.analysis.map.scope import Scope
from indexer.index import Index, MapgenError, NotFoundError
from indexer.render.markdown import bare, code, plain
from indexer.render.text import estimate_tokens
from tests.support import mapgen, write_tree

SHOP = '''
    === README.md
    # The shop
    [![build](https://ci.example.test/b.svg)](https://ci.example.test)

    An **online** [shop](https://example.test) back end. It has more to say.
    === shop/billing/__init__.py
    """Invoices and tax."""
    === shop/billing/invoice.py
    from shop.db.session import Session
    class Invoice:
        """A bill for one order."""
        def issue(self, db: Session, copies=2):
            def helper(): pass
        def _hidden(self): pass
    === shop/db/README.md
    Storage
    =======

    Sessions and migrations.
    === shop/db/session.py
    class Session: pass
    === shop/api_pb2.py
    class Wire: pass
    === engine/Solver.scala
    object Solver
    === third_party/lib/big.js
    export function vendoredThing() {}
    === examples/demo.py
    def demo_thing(): pass
    === tests/helpers.py
    def make_invoice(): pass
'''


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    return Index(write_tree(tmp_path_factory.mktemp("shop"), SHOP))


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    """One huge package, a utility package that everything imports, and six small subsystems."""
    files = {f"app/huge/m{n}.py": f"class Huge{n}: pass" for n in range(150)}
    files |= {f"app/utils/u{n}.py": f"def tool{n}(): pass" for n in range(30)}
    tools = "".join(f"from app.utils.u{n} import tool{n}\n" for n in range(30))
    for n in range(6):
        user = f"from app.part{(n + 1) % 6}.core import Core{(n + 1) % 6}\n"
        files[f"app/part{n}/core.py"] = f"{tools}{user}class Core{n}: pass"
    text = "".join(f"=== {path}\n{content}\n" for path, content in files.items())
    return Index(write_tree(tmp_path_factory.mktemp("large"), text))


def test_the_map_says_what_the_authors_said(shop):
    lines = shop.map().split("\n")
    assert lines[:2] == ["# The shop", "An online shop back end. Python, .scala files."]
    assert "- shop/billing/: Invoices and tax. Uses db." in lines
    assert "- shop/db/: Sessions and migrations." in lines
    assert "  - invoice.py: Invoice (issue)" in lines
    assert "  - Solver.scala" in lines


def test_other_code_is_placed_but_not_mapped(shop):
    text = shop.map()
    assert "Not mapped: examples/\nTests: tests/\n" in text
    assert "Generated, do not edit: shop/api_pb2.py\nVendored, do not edit: third_party/\n" in text
    assert not any(name in text for name in ("Wire", "vendoredThing", "demo_thing", "make_invoice"))


def test_zooming_maps_one_folder_whatever_its_role(shop):
    assert "Invoice" in shop.map("shop/billing/")
    assert "Session" not in shop.map("shop/billing")
    assert "make_invoice" in shop.map("tests")


def test_a_file_gives_its_outline(shop):
    assert shop.map("invoice.py").split("\n")[2:] == [
        "- 2-6 class `Invoice`: A bill for one order.",
        "  - 4-5 `issue(self, db: Session, copies=2)`",
        "  - 6 `_hidden(self)`",
        "",
    ]


def test_an_outline_has_the_local_class_of_a_method(tmp_path):
    write_tree(tmp_path, "=== a.py\ndef make():\n  class Draft:\n    def set(self): ...\n")
    listed = json.loads(mapgen(tmp_path, "map", "a.py", "--json").stdout)["symbols"]
    assert [one["name"] for one in listed] == ["make", "Draft", "set"]


def test_neither_a_disclaimer_nor_the_text_under_a_heading_is_a_purpose(tmp_path):
    write_tree(tmp_path, "=== a.ts\n// Copyright A\n\n// NO WARRANTY\n\nlet a\n")
    write_tree(tmp_path, "=== b.rs\n//! # Carts\n//! It is\nfn f() {}\n")
    outlines = (mapgen(tmp_path, "map", path, "--json").stdout for path in ("a.ts", "b.rs"))
    assert [json.loads(one)["doc"] for one in outlines] == ["", "Carts"]


def test_a_small_outline_keeps_names_before_signatures(shop):
    text = shop.map("shop/billing/invoice.py", budget=45)
    assert "_hidden" in text
    assert "copies" not in text


def test_an_unknown_path_names_the_nearest(shop):
    with pytest.raises(NotFoundError) as raised:
        shop.map("billing")
    assert raised.value.nearest == ("shop/billing/",)


def test_json_has_the_same_records(shop):
    made = json.loads(mapgen(shop.root, "map", "shop/db", "--json").stdout)
    assert made["folders"][0]["files"][0]["symbols"] == [
        {"name": "Session", "line": 1, "members": []}
    ]


@pytest.mark.parametrize("budget", [80, 150, 400, 2000])
def test_the_budget_is_a_ceiling_on_the_whole_file(large, budget):
    large.build(budget=budget)
    for name in ("MAP.md", "CONFUSABLES.md"):
        with open(f"{large.root}/.mapgen/{name}", encoding="utf-8") as file:
            assert estimate_tokens(file.read()) <= budget
    assert budget / 2 < estimate_tokens(large.map("app/huge", budget=budget)) <= budget


def test_a_budget_that_holds_nothing_is_an_error(large):
    with pytest.raises(MapgenError, match="give at least"):
        large.map(budget=5)


def test_neither_utilities_nor_one_large_package_take_the_budget(large):
    text = large.map(budget=500)
    assert all(f"Core{n}" in text for n in range(6))
    assert "Huge" in text
    assert text.count("tool") <= 10


def test_scattered_tests_are_named_by_a_pattern(tmp_path):
    names = ("a", "b", "c")
    write_tree(
        tmp_path, "".join(f"=== src/{n}.ts\nlet x\n=== src/{n}.test.ts\nlet y\n" for n in names)
    )
    assert "Tests: `src/**/*.test.ts`" in Index(tmp_path).map()


def test_no_docstring_or_file_name_leaves_its_place(tmp_path):
    write_tree(tmp_path, '=== pkg/__init__.py\n"""Opens <!-- mapgen:notes --> a | [comment."""\n')
    (tmp_path / "pkg" / "a`\n# b.py").write_text("def odd(): pass\n")
    text = Index(tmp_path).map()
    assert r"Opens \<!-- mapgen:notes --> a \| \[comment." in text
    assert "  - ``a` # b.py``: odd" in text


@pytest.mark.parametrize(
    ("escape", "text", "escaped"),
    [
        (code, "`a``\nb", "``` `a`` b ```"),
        (plain, "# a_b _c_ *d*", r"\# a_b \_c\_ \*d\*"),
        (plain, "1. <b>&amp;", r"1\. \<b>\&amp;"),
        (bare, "src/a_b.py", "src/a_b.py"),
        (bare, "__init__.py", "`__init__.py`"),
    ],
)
def test_markdown_escapes(escape, text, escaped):
    assert escape(text) == escaped


def test_what_is_inside_a_function_stays_off_the_map(tmp_path):
    source = "/** Waits for the first value. */\nexport function first(s) { s.on({ next() {} }) }\n"
    assert "  - wait.ts: first\n" in Index(write_tree(tmp_path, f"=== wait.ts\n{source}")).map()


def named_in(root, path="", budget=None):
    folders = Index(root).map_data(path, budget=budget).folders
    return {one.name for folder in folders for file in folder.files for one in file.symbols}


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_names_of_a_script_block_are_left_out(tmp_path, line_end):
    lines = [
        "class Before: pass",
        "if __name__ == '__main__':",
        "",
        "# shows it",
        "    class Demo:",
    ]
    lines += ["        pass", "", "class After: pass"]
    (tmp_path / "panel.py").write_bytes(line_end.join(lines).encode())
    assert named_in(tmp_path) == {"Before", "After"}


def test_minor_private_files_come_last_and_central_ones_do_not(tmp_path):
    tree = "=== kit/_core.py\nclass Core: pass\n=== kit/_pick.py\ndef choose(): pass\n"
    tree += "=== kit/user.py\nfrom kit._pick import choose\n"
    for n in range(20):
        tree += f"=== kit/part{n}.py\nfrom kit._core import Core\ndef work{n}(): Core()\n"
    write_tree(tmp_path, tree)
    assert named_in(tmp_path, "kit") - named_in(tmp_path) == {"choose"}
    tight = named_in(tmp_path, "kit", 500)
    assert {"Core", "work0"} <= tight
    assert "choose" not in tight


@pytest.mark.parametrize(
    ("file", "purpose"),
    [
        ("Makefile\n# SPDX: MIT\n#\n# Makefile for the memory\n# manager.\n", "Memory manager."),
        ('Kconfig\n# SPDX: MIT\n\nmenuconfig MM\n\tbool "Memory support"\n', "Memory support"),
        ('Kconfig\nmenu "Memory options"\n', "Memory options"),
        ('Kconfig\nconfig SWAP\n\tbool "Just one option"\nmenu "Later menu"\n', ""),
        ("Makefile\n# Makefile for the tiny system.\n", ""),  # it says only the project's name
        ("Makefile\nall:\n# Makefile for the old days\n", ""),
        ("README\nMemory\n======\n\nPages and slabs.\n", "Pages and slabs."),
        ("README\n# MM\n\n## Building\n\nYou need a compiler.\n", ""),
        ("README\n# MM\n## Usage\nRun it twice.\n## Overview\nFree pages.", "Free pages."),
    ],
)
def test_a_readme_or_build_file_may_say_what_a_folder_is(tmp_path, file, purpose):
    code = "=== mm/page.c\nvoid alloc_page(void) {}\n=== fs/open.c\nvoid open_file(void) {}\n"
    write_tree(tmp_path, f"=== README.md\n# Tiny System\n{code}=== mm/{file}")
    assert {one.path: one.purpose for one in Index(tmp_path).map_data().folders}["mm/"] == purpose


def test_code_in_a_comment_is_not_a_purpose(tmp_path):
    write_tree(tmp_path, '=== a.go\n// const Key = "secret"\npackage a\nfunc Spin() {}\n')
    text = Index(tmp_path).map()
    assert "Spin" in text
    assert "secret" not in text


def test_a_notice_without_the_word_copyright_is_not_a_purpose(tmp_path):
    write_tree(tmp_path, "=== a.c\n/* top - a.c\n(C) 2004-2011 The top team */\n\nint spin() {}")
    assert "- a.c: spin\n" in Index(tmp_path).map()


def test_a_rust_program_in_a_folder_is_an_entry(tmp_path):
    tree = "=== Cargo.toml\n=== src/bin/cat/main.rs\nfn main() {}\n=== src/bin/cat/app.rs\n"
    assert "Entry: src/bin/cat/main.rs\n" in Index(write_tree(tmp_path, tree)).map()


def test_a_licence_is_not_a_purpose(tmp_path):
    write_tree(tmp_path, '=== a.py\n"""Taken from x, Copyright (c) Someone."""\nclass Spin: pass')
    text = Index(tmp_path).map()
    assert "Spin" in text
    assert "Copyright" not in text


@pytest.mark.parametrize(
    ("name", "good"), [("package.json", '{"name": "shop"}'), ("pyproject.toml", "[project]")]
)
def test_a_manifest_that_does_not_parse_is_named(tmp_path, name, good):
    write_tree(tmp_path, f"=== a.py\n=== a.js\n=== {name}\n{good},")
    assert f"{name} has a syntax error" in Index(tmp_path).map()
    write_tree(tmp_path, f"=== {name}\n{good}")
    assert "syntax error" not in Index(tmp_path).map()


def test_c_is_mapped_by_its_main_structs_and_one_variant_of_each_function(tmp_path):
    def struct(name, fields):
        return f"struct {name} {{\n" + "".join(f"int f{n};\n" for n in range(fields)) + "};\n"

    tree = f"=== core/task.h\nvoid relax(void);\n{struct('point', 2)}{struct('task', 40)}"
    for path in ("core/relax.c", "ports/arm/relax.c"):
        tree += f'=== {path}\n#include "task.h"\nvoid relax(void) {{}}\n'
    for n in range(6):
        tree += f'=== user{n}.c\n#include "task.h"\nstatic void run(void) {{ relax(); }}\n'
    index = Index(write_tree(tmp_path, tree))
    assert "- core/\n  - relax.c: relax\n" in index.map()
    assert index.map().count(": relax") == 1
    symbols = index._ask(lambda graph: Scope(graph, "core/", lambda path: "").symbols)
    assert [one.name for one in symbols] == ["task", "relax", "point"]


def test_the_base_types_of_many_plug_ins_are_no_utilities(tmp_path):
    bases = [f"Base{n}" for n in range(6)]
    files = {f"app/helpers/{name.lower()}x.py": f"class {name}: pass" for name in bases}
    imports = "".join(f"from app.helpers.{name.lower()}x import {name}\n" for name in bases)
    for n in range(40):
        classes = (f"class Own{n}{name[-1]}({name}): pass" for name in bases)
        files[f"app/plugins/p{n}/own{n}0.py"] = imports + "\n".join(classes)
        for user in range(4):
            files[f"app/plugins/p{n}/use{user}.py"] = f"from .own{n}0 import Own{n}0"
    tree = "".join(f"=== {path}\n{content}\n" for path, content in files.items())
    text = Index(write_tree(tmp_path, tree)).map(budget=400)
    assert [name for name in bases if name not in text] == []


def test_associated_types_and_boilerplate_members_are_left_out(tmp_path):
    tree = """
        === src/walk.rs
        pub struct Walk;
        impl Iterator for Walk { type Item = u8; fn next(&mut self) -> Option<u8> { None } }
        === src/log.h
        class Log { public: ~Log(); Log& operator=(const Log&) = delete; void flush(); };
        """
    text = Index(write_tree(tmp_path, tree)).map()
    assert "walk.rs: Walk (next)\n" in text
    assert "log.h: Log (flush)\n" in text


def test_a_gem_is_mapped_by_its_classes_and_not_by_the_module_around_them(tmp_path):
    write_tree(
        tmp_path,
        """
        === README.rdoc
        = Shop

        A small shop.
        === lib/shop/cart.rb
        module Shop
          class Cart; end
        end
        """,
    )
    lines = Index(tmp_path).map().splitlines()
    assert lines[0] == "# Shop"
    assert lines[1].startswith("A small shop.")
    assert "  - cart.rb: Cart" in lines


def test_a_pattern_for_generated_files_takes_in_no_written_test(tmp_path):
    generated = "// Code generated by a script. DO NOT EDIT.\npackage p\n"
    tree = "=== p/a.go\npackage p\n=== p/a_test.go\npackage p\n"
    write_tree(tmp_path, tree + "".join(f"=== p/g{n}_test.go\n{generated}" for n in range(3)))
    assert Index(tmp_path).map_data().places["generated"] == [f"p/g{n}_test.go" for n in range(3)]


def test_a_short_title_and_the_doc_of_a_first_item_describe_nothing(tmp_path):
    tree = "=== README.md\njq\n==\n\nIt reads JSON.\n"
    tree += "=== a.rs\n/// Pulls the version from the manifest.\npub fn version() {}\n"
    text = Index(write_tree(tmp_path, tree)).map()
    assert text.startswith("# jq\nIt reads JSON.")
    assert "Pulls" not in text


def test_past_migrations_are_named_only_in_their_own_folders_map(tmp_path):
    steps = "".join(f"=== shop/migrations/000{n}_step.py\nclass Migration: ...\n" for n in range(3))
    index = Index(write_tree(tmp_path, f"=== shop/cart.py\ndef total(): ...\n{steps}"))
    assert "migrations" in index.map()
    assert "0001" not in index.map()
    write_tree(tmp_path, "=== shop/migrate/v2/engine.py\ndef rewind(): ...\n")
    assert "rewind" in index.map()
    assert "0001_step.py" in index.map("shop/migrations")


@pytest.mark.parametrize(
    ("readme", "opening"),
    [
        ("![logo](a.svg)|It sells fine tea.|### Our story", "# Repository map|It sells fine tea."),
        ("<h1>Tea</h1>|## Installation", "# Repository map|Python."),
        ("![logo](a.svg)|## Tea|_It sells fine tea._", "# Tea|It sells fine tea."),
        ("This fork is a draft.|# Tea", "# Tea|"),
    ],
)
def test_a_section_of_the_readme_is_not_the_name(tmp_path, readme, opening):
    tree = "=== a.py\ndef brew(): ...\n=== README.md\n" + readme.replace("|", "\n\n") + "\n"
    assert Index(write_tree(tmp_path, tree)).map().startswith(opening.replace("|", "\n"))
