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
        ("P.Q.Sub.M", "a.cs::R.M"),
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
    ],
)
def test_a_namespace_or_parameters_single_out_a_symbol(index, symbol, ids):
    assert sorted(one.id for one in index.callers(symbol).definitions) == ids.split()


@pytest.mark.parametrize("symbol", ["Wrong.Q.R", "P.R", "x::A::m", "K.java::K.f(long)"])
def test_a_wrong_namespace_or_type_finds_nothing(index, symbol):
    with pytest.raises(NotFoundError):
        index.callers(symbol)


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
