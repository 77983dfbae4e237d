"""Cards for what people paste: stack traces, failing tests, and messages."""

import pytest

from indexer.analysis.relevance.places import read_places
from indexer.index import Index
from tests.support import write_tree

TRACES = {
    "Go": "x/a.(*T).inner(0x1, {0x0})\n\t/b/in.go:4 +0x1d\nx/a.outer(...)\n\t/b/out.go:7",
    "Ruby": "app/in.rb:4:in `block (2 levels) in inner'\n\tfrom app/out.rb:7:in 'A::B#outer'",
    "Rust": "  4: a::T::inner\n   at ./src/in.rs:4:5\n  5: a::outer::{{closure}}\n at o.rs:7",
    "a sanitizer": "  #0 0x55d1 in inner /a/in.c:4:10\n  #1 0x55d2 in T::outer(int) /a/out.cc:7:3",
    "gdb": "#0  inner (s=0x0) at in.c:4\n#1  0x0001 in outer () at out.c:7",
    "Firefox": "inner@https://a.test/in.js:4:2\nT.outer@https://a.test/out.js:7:1",
    "Java": "\tat a.B.outer(Out.java:7)\nCaused by: E\n\tat m@1.0/a.A.inner(In.java:4)",
    "Node's cause": " at outer (out.js:7:1)\n  [cause]: Error\n at inner (in.js:4:1)",
    "Ruby's cause": "out.rb:7:in `outer': wrapped (A)\nin.rb:4:in `inner': root (B::C)",
    "a suppressed cause": "\tat A.inner(In.java:4)\n\tCaused by: E\n\t\tat B.outer(Out.java:7)",
    "pytest": "out.py:7: in outer\n    inner()\nin.py:4: in inner",
}


@pytest.mark.parametrize("name", TRACES)
def test_frames_come_innermost_first(name):
    frames = [one for one in read_places(TRACES[name], "") if one.is_frame]
    assert [(one.function, one.line) for one in frames] == [("inner", 4), ("outer", 7)]


TREE = """
=== src/shop/Store.java
package com.shop;
class Store { void load() {} }
=== src/shop/Request.java
package com.shop;
class Request { void send() { fail(text("req.late")); } }
=== src/shop/Strings.properties
req.late=Cannot open {0} once the answer has left
=== Code/Reader.cs
namespace N.Code { class Reader { void Next() {} } }
=== src/Url.php
<?php namespace App\\Web;
class Url { function to($name) { throw new E("Route [{$name}] not defined."); } }
=== src/Text.php
<?php class Text { static function dashed($s) {} }
=== src/Checks.php
<?php class Checks { /* Failed asserting that two strings are identical: failure */ }
=== tests/TextTest.php
<?php class TextTest extends TestCase {
  function testSpaces() { Text::dashed("a b"); }
}
=== app/issue.rb
class Issue
  def overdue?; end
end
=== app/report.rb
class Report
  def overdue; end
end
=== test/issue_test.rb
class IssueTest < TestCase
  def test_reopen; end
end
=== db/head.go
package db
type head struct{}
func (h *head) Append() {}
=== db/wal.go
package db
type wal struct{}
func (w *wal) Append() {}
=== Sources/Fmt/Print/Printer.swift
func emit() {}
"""


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    return Index(write_tree(tmp_path_factory.mktemp("reports"), TREE))


@pytest.mark.parametrize(
    ("text", "path", "why"),
    [
        ("Crash\n   at N.Code.Reader.Next(Int32 n)", "Code/Reader.cs", "in the traceback"),
        ("Crash\nPHP Fatal error:  Uncaught E in /w/src/Url.php:2", "src/Url.php", "in the trace"),
        ("Route [login] not defined.", "src/Url.php", "has text that the task quotes"),
        ("I get: Cannot open x once the answer has left", "src/shop/Request.java", "uses req.late"),
        (
            "There was 1 failure:\n\n1) TextTest::testSpaces\nFailed asserting that two strings",
            "src/Text.php",
            "the task names its test",
        ),
        ("test/issue_test.rb:2 fails", "app/issue.rb", "the task names its test"),
        ("overdue? is wrong at midnight", "app/issue.rb", "defines Issue.overdue?"),
        ("db.(*head).Append is slow", "db/head.go", "defines head, head.Append"),
        ("Fmt/Printer.swift:1: Fatal error", "Sources/Fmt/Print/Printer.swift", "the task names"),
    ],
)
def test_the_first_file_and_its_reason(index, text, path, why):
    first = index.card(text, save=False).files[0]
    assert (first.path, first.why[: len(why)]) == (path, why)


@pytest.mark.parametrize("frame", ["top(draw+0x4a)[0x55d0]", "#0  0x55d0 in draw ()"])
def test_a_native_frame_needs_no_path(tmp_path, frame):
    tree = "=== a.c\nvoid draw() {}\n=== b.c\nvoid paint() { draw(); }"
    card = Index(write_tree(tmp_path, tree)).card(f"It fails\n{frame}")
    assert card.files[0].path == "a.c"
    assert "in the traceback (draw)" in card.files[0].why


def test_a_test_that_is_only_an_example_leads_nowhere(index):
    text = "Append is slow\n\nWrite a test like test/issue_test.rb."
    assert not any("its test" in one.why for one in index.card(text, save=False).files)


def test_a_frame_of_another_package_is_not_in_its_namesake(index):
    text = (
        "Crash\n\tat org.web.Request.send(Request.java:2)\n\tat com.shop.Store.load(Store.java:2)"
    )
    files = index.card(text, save=False).files
    assert [one.path for one in files if "traceback" in one.why] == ["src/shop/Store.java"]


VERIFIED = {
    "cargo test --lib -- cart": """
=== Cargo.toml
[package]
name = "a"
=== src/lib.rs
pub mod cart;
=== src/cart.rs
pub fn total() {}
#[test]
fn total_is_right() { total() }
""",
    "gradle :app:testDebugUnitTest --tests CartTest": """
=== settings.gradle
=== app/build.gradle
android { namespace "a" }
=== app/src/main/java/Cart.kt
fun total() = 1
=== app/src/test/java/CartTest.kt
class CartTest { @Test fun adds() { total() } }
""",
    "gradle :test": """
=== build.gradle
android { productFlavors { free {} paid {} } }
=== src/main/java/Cart.kt
fun total() = 1
=== src/test/java/CartTest.kt
class CartTest { @Test fun adds() { total() } }
""",
    "gradle :jvmTest --tests CartTest": """
=== build.gradle.kts
plugins { kotlin("multiplatform") }
kotlin { jvm() }
android {}
=== src/commonMain/kotlin/Cart.kt
fun total() = 1
=== src/commonTest/kotlin/CartTest.kt
class CartTest { @Test fun adds() { total() } }
""",
    "npm test -- --watch=false --include=src/cart.spec.ts": """
=== package.json
{"scripts": {"test": "ng test"}, "devDependencies": {"jasmine": "4"}}
=== src/cart.ts
export function total() {}
=== src/cart.spec.ts
import { total } from './cart';
it('adds', () => total());
""",
    None: """
=== lib/cart.rb
def total; end
=== src/lib.rs
#[cfg(test)]
fn make_total() {}
=== test/test_helper.rb
def make_cart; total; end
""",
}


@pytest.mark.parametrize("command", VERIFIED)
def test_the_command_to_verify(tmp_path, command):
    card = Index(write_tree(tmp_path, VERIFIED[command])).card("total is wrong", save=False)
    assert card.verify == command
    assert [one.id.partition("::")[2] for one in card.functions] == ["total"]


def test_a_rust_module_is_no_test_by_its_name_alone(tmp_path):
    write_tree(tmp_path, "=== src/cargo_test.rs\npub fn run_docs() {}\n")
    assert Index(tmp_path).card("run_docs hangs", save=False).files[0].path == "src/cargo_test.rs"
