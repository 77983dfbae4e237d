"""What marks in a fixture cannot say about Rust, Ruby, PHP and Swift."""

import pytest

from indexer.extract.file import extract
from indexer.index import Index
from indexer.languages import registry
from tests.support import mapgen, write_tree


def outlines(language, source):
    facts = extract("file", source, registry.load(language))
    assert not facts.error_line
    return {one.qualified: (one.signature, one.doc) for one in facts.outlines}


@pytest.mark.parametrize(
    ("language", "source", "qualified", "signature"),
    [
        (
            "rust",
            "impl<T> Cart<T> {\n/// Adds it.\n#[inline]\npub fn add(&self, item: T) -> u8 { 0 }\n}",
            "Cart.add",
            "add(&self, item: T) -> u8",
        ),
        ("rust", "cfg_net! {\n/// Adds it.\nfn add() {}\n}", "add", "add()"),
        (
            "ruby",
            "module Shop\nclass Cart\n# Adds it.\n# rubocop:off\ndef add(item)\nend\nend\nend",
            "Shop.Cart.add",
            "add(item)",
        ),
        ("ruby", "class Cart\nA = 1\n# Adds it.\nprivate def add; end\nend", "Cart.add", "add"),
        (
            "php",
            "<?php namespace A;\nclass Cart {\n/** Adds it. */\nfunction add(int $n): void {}\n}",
            "Cart.add",
            "add(int $n): void",
        ),
        (
            "swift",
            "extension Cart {\nfunc add() {}\n/// Adds it.\nfunc add(item: sending Item) {}\n}",
            "Cart.add(item:)",
            "add(item: Item)",
        ),
        (
            "kotlin",
            "/** Adds it. */\nclass Add\nconstructor(n: Int) {\n}\n",
            "Add",
            "Add constructor(n: Int)",
        ),
        (
            "typescript",
            'export type * from "a"\n/** Adds it. */\nfunction add() {}',
            "add",
            "add()",
        ),
        ("swift", "/// Adds it.\nfunc add() {\nuse([~Item.self])\nreturn ()\n}", "add", "add()"),
    ],
)
def test_ids_signatures_and_docs(language, source, qualified, signature):
    assert outlines(language, source)[qualified] == (signature, "Adds it.")


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_rewriting_macros_keeps_lines_and_valid_syntax(newline):
    source = """fn run(kind: Token![,]) -> Of!(a(), b()) {
        option!(-c --config <FILE>
            "text" // a comment
        );
        lock! { let a = 1;
            first(a) }
        odd! { # (second(), é) ; @ third() }
        let shape!(x, y) = last();
    }""".replace("\n", newline)
    facts = extract("file", source, registry.load("rust"))
    lines = {use.name: line for use, line in facts.body.sites() if use.kind == "call"}
    assert not facts.error_line
    assert (lines["first"], lines["second"], lines["last"]) == (6, 7, 8)


def test_a_variant_for_another_platform_still_lists_its_callers(tmp_path):
    tree = """\
        === lib.rs
        #[cfg(all(unix, not(feature = "small")))]
        fn home() {}
        #[cfg(any(windows, feature = "small"))]
        fn home() {}
        fn run() { home(); }
        """
    found = Index(write_tree(tmp_path, tree)).callers("home").definitions
    confidences = {one.line: [caller.confidence for caller in one.callers] for one in found}
    assert confidences == {2: ["possible"], 4: ["exact"]}


def test_a_broken_cargo_manifest_leaves_the_crate_linked(tmp_path):
    tree = """\
        === Cargo.toml
        [package
        === src/lib.rs
        mod a;
        fn start() {}
        === src/a.rs
        fn run() { crate::start(); }
        """
    (start,) = Index(write_tree(tmp_path, tree)).callers("start").definitions
    assert [(one.file, one.confidence) for one in start.callers] == [("src/a.rs", "exact")]


def test_unit_tests_inside_a_source_file_are_tests(tmp_path):
    tree = """\
        === lib.rs
        fn home() {}
        #[cfg(test)]
        mod tests {
            fn helper() { super::home(); }
        }
        #[test]
        fn bare() { home(); }
        #[cfg(not(test))]
        fn run() { home(); }
        """
    (called,) = Index(write_tree(tmp_path, tree)).callers("home").definitions
    roles = [(one.line, one.role) for one in called.callers]
    assert roles == [(9, "source"), (4, "test"), (7, "test")]


def callers_by_line(tmp_path, source, name):
    definitions = Index(write_tree(tmp_path, source)).callers(name).definitions
    return {one.line: [(c.line, c.confidence) for c in one.callers] for one in definitions}


def test_a_call_through_a_swift_protocol_reaches_its_default(tmp_path):
    source = """
        === a.swift
        protocol Job { func run() }
        protocol Chore: Job {}
        extension Job { func run() {} }
        struct Plain: Job {}
        struct Own: Job { func run() {} }
        func start(job: Job, chore: Chore) {
          job.run()
          chore.run()
          Plain().run()
          Own().run()
        }
        """
    found = callers_by_line(tmp_path, source, "run")
    assert {line: [at for at, _ in callers] for line, callers in found.items()} == {
        1: [7, 8],
        3: [7, 8, 9],
        5: [7, 10],
    }


def test_a_swift_initialiser_has_the_callers_whose_labels_choose_it(tmp_path):
    source = """
        === a.swift
        protocol Sized {}
        extension Sized { init(bytes: Int) {} }
        struct Disk: Sized { let name: String }
        extension Disk { init(path: String) { self.init(name: path) } }
        func make() {
          _ = Disk(bytes: 1)
          _ = Disk(name: "a")
          _ = Disk(path: "a")
          outside(.init(bytes: 2))
        }
        """
    assert callers_by_line(tmp_path, source, "init") == {
        2: [(6, "exact"), (8, "possible"), (9, "possible")],
        4: [(8, "exact"), (6, "possible"), (9, "possible")],
    }


@pytest.mark.parametrize(
    ("comment", "doc"),
    [
        ("/// Step two: sending the request.", "Step two: sending the request."),
        ("/** Only under #if DEBUG. */", "Only under #if DEBUG."),
        ("/**\n * Logs the #error (red) tag.\n */", "Logs the #error (red) tag."),
    ],
)
def test_swift_comments_are_not_rewritten(comment, doc):
    found = extract("a.swift", f"{comment}\nfunc send() {{}}\n", registry.load("swift"))
    assert (found.error_line, found.outlines[-1].doc) == (0, doc)


def test_a_swift_chain_beyond_the_depth_limit_costs_no_other_call(tmp_path):
    source = f"""
        === a.swift
        enum Edge {{ case top(Int) }}
        struct Box {{ func pad(_ edge: Edge) -> Box {{ self }} }}
        func other() {{}}
        func draw(box: Box) {{ other(); box{".pad(.top(1))" * 60} }}
        """
    assert callers_by_line(tmp_path, source, "other") == {3: [(4, "exact")]}


@pytest.mark.parametrize(
    "written", ["Level.default", "Level.`default`", "a.swift::Level.`default`"]
)
def test_a_swift_keyword_names_a_symbol_with_or_without_its_backticks(tmp_path, written):
    index = Index(write_tree(tmp_path, "=== a.swift\nenum Level { case `default` }\n"))
    assert [one.id for one in index.callers(written).definitions] == ["a.swift::Level.default"]


def test_a_frameworks_own_source_keeps_its_callers(tmp_path):
    tree = """
        === lib/active_record.rb
        module ActiveRecord
          class Base
            def destroy_all; end
          end
        end
        === test/use.rb
        class Post < ActiveRecord::Base; end
        Post.where(open: true).destroy_all
        """
    (called,) = Index(write_tree(tmp_path, tree)).callers("destroy_all").definitions
    assert [one.confidence for one in called.callers] == ["likely"]


def test_a_template_counts_as_ruby_and_is_not_said_to_be_unused(tmp_path):
    tree = """
        === views/edit.html.erb
        <%= form_tag do %>Édit<% end %>
        === views/_edit.html.erb
        <% case kind %><% when :a %>form<% end
        """
    write_tree(tmp_path, tree)
    assert "No syntax errors" in mapgen(tmp_path, "status").stdout
    assert "\nRuby." in mapgen(tmp_path, "map").stdout
    assert "edit.html.erb" in mapgen(tmp_path, "search", "--lang", "ruby", "form_tag").stdout
    assert "only its name and text differ" in mapgen(tmp_path, "confusables").stdout


def test_a_swift_operator_is_named_by_its_sign(tmp_path):
    write_tree(tmp_path, "=== a.swift\nstruct V { static func == (a: V, b: V) -> Bool { true } }\n")
    assert "a.swift::V.==" in [one.get("id") for one in Index(tmp_path).export()]
