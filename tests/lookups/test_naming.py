"""Naming a symbol by its namespace or its parameters, and uses that do not spell a call."""

import pytest

from indexer.index import Index, NotFoundError
from tests.support import git, mapgen, write_tree

TREE = r"""
=== a.cs
namespace P.Q;
class R { void M() {} void M(int i) {} class Inner { void Deep() {} } }
class Sub : R {}
=== b.cs
namespace Other { namespace Q { class R { void M() {} } } }
=== u.php
<?php
namespace App\Models;
class U { function save() {} }
=== a.hpp
namespace n { struct A { void m(); }; void loose(const std::string& s) {} void loose(int* i) {} }
namespace x::y { struct A { void m() {} }; }
=== a.cpp
#include "a.hpp"
void n::A::m() {}
=== K.java
class K {
  void f(int i) {}
  void f(String s) {}
  void f() {}
  void g(final Map<String, int[]> m, int[] xs) {}
  void g(Map<String, int[]> m, int x) {}
}
=== k.kt
package some.where
fun h(x: Int, y: String = "") {}
fun h(x: Long) {}
=== s.swift
func move(to x: Int, _ y: Int) {}
func move(by x: Int) {}
=== setter.rb
class Box
  def size=(value)
  end
end
class Bag
  def size=(value)
  end
end
def fill(thing)
  thing.size = 1
  thing.size += 1
end
=== response.rb
class Response
  attr_accessor :head,
                :body
  attr_reader :status
  def initialize(code); end
  def finish; end
  alias to_a finish
  alias_method :close!, :finish
end
class Reply < Response; end
=== test_a.py
class T:
    def m(self): ...
class Again(T): ...
class Table:
    def insert(self): ...
    def insert(self): ...
=== Outer.java
package p;
class Outer {
  static class Inner { void go(int i) {} }
  void parse(Date d) {}
  void parse(java.sql.Date d) {}
  void parse(java.net.URL u, Inner i) {}
}
=== kit/Cargo.toml
[package]
name = "my-kit"
=== kit/src/lib.rs
mod tools;
pub use tools::*;
pub struct X;
=== kit/src/tools.rs
pub struct X;
pub struct Saw;
impl Saw { pub fn cut() {} }
=== elsewhere.rs
pub struct Saw;
pub struct Stray;
=== colors.hpp
namespace paint {
enum Color { Red,  // not Pink, yet
#ifdef MORE
  Green = 2,
#endif
};
struct Brush { enum class Size : int { Thin }; };
enum { MOST_COATS = 3 }; }
"""


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    return Index(write_tree(tmp_path_factory.mktemp("naming"), TREE))


@pytest.mark.parametrize(
    ("symbol", "ids"),
    [
        ("P.Q.R", "a.cs::R"),
        ("global::P.Q.R", "a.cs::R"),
        ("P.Q.R.M", "a.cs::R.M a.cs::R.M(int)"),
        ("P.Q.R.M(int)", "a.cs::R.M(int)"),
        ("P.Q.R.Inner.Deep", "a.cs::R.Inner.Deep"),
        ("P.Q.Sub.M", "a.cs::R.M a.cs::R.M(int)"),
        ("Other.Q.R.M", "b.cs::R.M"),
        (r"App\Models\U", "u.php::U"),
        (r"\App\Models\U::save", "u.php::U.save"),
        ("n::A::m", "a.cpp::A.m"),
        ("::n::A", "a.hpp::A"),
        ("x::y::A::m", "a.hpp::A.m()"),
        ("n::loose(const std::string&)", "a.hpp::loose"),
        ("some.where.h(Int, String)", "k.kt::h"),
        ("K.java::K.f(int)", "K.java::K.f"),
        ("K.java::K.f(String)", "K.java::K.f(String)"),
        ("K.java::K.f()", "K.java::K.f()"),
        ("K.f(int)", "K.java::K.f"),
        ("f(String)", "K.java::K.f(String)"),
        ("K.java::K.g(Map,int[])", "K.java::K.g"),
        ("K.java::K.g(Map<String, int[]>, int)", "K.java::K.g(Map,int)"),
        ("s.swift::move(to:_:)", "s.swift::move"),
        ("test_a.py::T::m", "test_a.py::T.m"),
        ("test_a.py::T::m[a.b/c-1]", "test_a.py::T.m"),
        ("test_a.py::Again::m", "test_a.py::T.m"),
        ("a.cpp::A::m", "a.cpp::A.m"),
        ("Outer$Inner", "Outer.java::Outer.Inner"),
        ("p.Outer$Inner.go(int)", "Outer.java::Outer.Inner.go"),
        ("f(java.lang.String)", "K.java::K.f(String)"),
        ("Outer#parse(java.util.Date)", "Outer.java::Outer.parse"),
        ("parse(java.sql.Date)", "Outer.java::Outer.parse(java.sql.Date)"),
        ("parse(URL, p.Outer$Inner)", "Outer.java::Outer.parse(java.net.URL,Inner)"),
        ("Response.new", "response.rb::Response.initialize"),
        ("Box.new", "setter.rb::Box"),
        ("Response#to_a", "response.rb::Response.finish"),
        ("Reply#close!", "response.rb::Response.finish"),
        ("to_a", "response.rb::Response.finish"),
        ("head=", "response.rb::Response.head"),
        ("Reply#body=", "response.rb::Response.body"),
        ("my_kit", "kit/src/lib.rs"),
        ("my_kit::X", "kit/src/lib.rs::X"),
        ("my_kit::tools::X", "kit/src/tools.rs::X"),
        ("my_kit::Saw", "kit/src/tools.rs::Saw"),
        ("my_kit::Saw::cut", "kit/src/tools.rs::Saw.cut"),
        ("Table.insert#2", "test_a.py::Table.insert#2"),
        ("insert#2", "test_a.py::Table.insert#2"),
    ],
)
def test_a_namespace_or_parameters_single_out_a_symbol(index, symbol, ids):
    assert sorted(one.id for one in index.callers(symbol).definitions) == ids.split()


@pytest.mark.parametrize(
    "symbol",
    [
        *("Wrong.Q.R", "P.R", "x::A::m", "K.java::K.f(long)", "parse(other.URL, Inner)"),
        *("test_a.py::Table::m", "Table.insert#3", "T.new", "Saw::new", "Box#to_a", "status="),
        *("other_kit::X", "my_kit::Stray", "Pink", "MORE", "Size::Red"),
    ],
)
def test_a_wrong_namespace_or_type_finds_nothing(index, symbol):
    with pytest.raises(NotFoundError, match="not in this repository"):
        index.callers(symbol)


@pytest.mark.parametrize(
    ("symbol", "line"),
    [
        ("Red", 2),
        ("paint::Red", 2),
        ("paint::Color::Green", 4),
        ("Brush::Size::Thin", 7),
        ("colors.hpp::MOST_COATS", 8),
    ],
)
def test_an_enumerator_exists(index, symbol, line):
    assert [(one.symbol.file, one.first) for one in index.show(symbol).definitions] == [
        ("colors.hpp", line)
    ]
    with pytest.raises(NotFoundError, match=f"is an enumerator, set at colors.hpp:{line},"):
        index.callers(symbol)


def test_a_card_takes_the_same_spellings(index):
    card = index.card("nothing", focus="my_kit::Saw", save=False)
    assert card.files[0].path == "kit/src/tools.rs"


def test_impact_takes_the_same_spellings(index):
    assert index.impact("Response#to_a").changed == index.impact("Response#finish").changed != []


def test_a_tree_names_the_definitions_that_it_leaves_out(index):
    rows = mapgen(index.root, "callees", "K.f", "--limit", "5").stdout.splitlines()
    assert rows[-3:] == [
        "2 more definitions: name one as path::name.",
        "  K.java::K.f(String)",
        "  K.java::K.f()",
    ]


def test_assigning_through_an_unknown_receiver_may_call_a_setter(index):
    (called,) = index.callers("Box.size=").definitions
    assert [(one.line, one.confidence) for one in called.callers] == [
        (10, "possible"),
        (11, "possible"),
    ]


def test_every_java_object_has_the_methods_of_object(tmp_path):
    write_tree(tmp_path, "=== K.java\nclass K {}\n")
    git(tmp_path, "init", "-q")
    git(tmp_path, "add", "K.java")
    git(tmp_path, "commit", "-qm", "Start")
    calls = "k.wait(); k.wait(1); k.notify(); k.notifyAll(); k.clone(); k.finalize(); k.absent();"
    lines = calls.replace("; ", ";\n")
    write_tree(tmp_path, f"=== K.java\nclass K {{ void go(K k) {{\n{lines}\n}} }}\n")
    report = mapgen(tmp_path, "check").stdout
    assert "absent" in report
    assert not any(name in report for name in ("wait", "notify", "clone", "finalize"))


@pytest.mark.parametrize("wrong", ["b.py::run", "gone.py::Open", "db/gone.go::Open"])
def test_an_id_never_means_another_files_symbol(tmp_path, wrong):
    write_tree(tmp_path, "=== a.go\npackage m\nfunc Open() {}\nfunc run() {}\n=== b.py\nx = 1\n")
    with pytest.raises(NotFoundError):
        Index(tmp_path).show(wrong)


def test_an_unnamed_default_export_goes_by_its_files_name(tmp_path):
    tree = """
        === useThing.ts
        export default (x: number) => x;
        === useThing.spec.ts
        import "./page";
        === page.ts
        import useThing from "./useThing";
        useThing(1);
        """
    (called,) = Index(write_tree(tmp_path, tree)).callers("useThing").definitions
    assert called.id == "useThing.ts::default"
    assert [(one.file, one.line) for one in called.callers] == [("page.ts", 2)]


def test_a_module_with_an_unnamed_export_is_still_a_module(tmp_path):
    tree = """
        === lib/index.js
        export default function () {}
        export function start() {}
        export { helper } from "./util";
        === lib/util.js
        export function helper() {}
        === kit/index.js
        export default function () {}
        export { helper } from "../lib/util";
        """
    index = Index(write_tree(tmp_path, tree))
    for symbol, found in [("lib", "lib/index.js"), ("kit.helper", "lib/util.js::helper")]:
        assert [one.id for one in index.callers(symbol).definitions] == [found]


@pytest.mark.parametrize(
    ("symbol", "wanted"),
    [
        ("int shop::Cart::sum(int) const", "a.cpp::Cart.sum"),
        ("shop::Cart::sum[abi:cxx11](int) const", "a.cpp::Cart.sum"),
        ("struct Cart", "a.cpp::Cart"),
        ("struct Cart **", "a.cpp::Cart"),
        ("at app//shop.Till.add(Till.java:1)", "shop/Till.java::Till.add"),
        ("my.shop@1.0/shop.Till.add(Unknown Source)", "shop/Till.java::Till.add"),
    ],
)
def test_a_name_as_a_compiler_or_a_runtime_prints_it(tmp_path, symbol, wanted):
    tree = """
        === a.cpp
        namespace shop { struct Cart { int sum(int n) const { return n; } }; }
        === shop/Till.java
        package shop; class Till { void add() {} }
        """
    found = Index(write_tree(tmp_path, tree)).callers(symbol).definitions
    assert [one.id for one in found] == [wanted]


def test_a_field_is_found_through_a_typedef(tmp_path):
    tree = "=== a.h\ntypedef struct Box_ Box;\n=== a.c\nstruct Box_ {\n  int width;\n};"
    shown = Index(write_tree(tmp_path, tree)).show("Box.width")
    assert [one.lines for one in shown.definitions] == [["  int width;"]]


def test_a_member_of_a_variable_is_what_its_calls_mean(tmp_path):
    tree = """
        === a.ts
        class Queue { batch() {} }
        class Other { batch() {} }
        export const manager = new Queue()
        manager.batch()
        new Other().batch()
        """
    index = Index(write_tree(tmp_path, tree))
    assert [one.id for one in index.callers("manager.batch").definitions] == ["a.ts::Queue.batch"]
    with pytest.raises(NotFoundError):
        index.callers("manager.flush")


def test_no_file_stands_for_a_go_package(tmp_path):
    write_tree(tmp_path, "=== render/render.go\npackage render\n")
    assert "is a folder" in mapgen(tmp_path, "callers", "render/").stderr


def test_a_rust_path_imports_its_last_module(tmp_path):
    tree = """=== Cargo.toml
[package]
name = "p"
=== src/lib.rs
mod a;
mod b;
=== src/a.rs
pub struct A;
=== src/b.rs
use crate::a::A;
"""
    write_tree(tmp_path, tree)
    assert "src/b.rs" in mapgen(tmp_path, "callers", "src/a.rs").stdout
    assert "src/b.rs" not in mapgen(tmp_path, "callers", "src/lib.rs").stdout


def test_names_that_only_a_call_defines_are_not_denied(tmp_path):
    tree = (
        "=== a.rs\nuse x::y;\nbuild! {\n    Name: Suite;\n}\n=== d.php\n<?php\ndefine('MOST', 8);\n"
    )
    write_tree(tmp_path, tree)
    assert "a macro may define it at a.rs:3" in mapgen(tmp_path, "show", "Suite").stderr
    assert "define('MOST', 8)" in mapgen(tmp_path, "show", "MOST").stdout


def test_a_bare_php_call_means_no_method(tmp_path):
    write_tree(tmp_path, "=== a.php\n<?php\nclass Page { function header() {} }\nheader('x');\n")
    assert "no callers" in mapgen(tmp_path, "callers", "Page.header").stdout


@pytest.mark.parametrize(
    ("symbol", "line"), [("Order.toDto", "a.kt:2"), ("V.operator -", "a.cs:3")]
)
def test_a_receiver_or_a_sign_tells_namesakes_apart(tmp_path, symbol, line):
    tree = """=== a.kt
fun User.toDto() = 1
fun Order.toDto() = 2
=== a.cs
class V {
  public static V operator +(V a, V b) => a;
  public static V operator -(V a, V b) => a;
}
"""
    shown = mapgen(write_tree(tmp_path, tree), "show", symbol).stdout
    assert (shown.startswith(line), shown.count("a.kt") + shown.count("a.cs")) == (True, 1)
