"""`check` on removals that a namesake, a mock or an outside supertype could hide."""

import pytest

from tests.changes.marked import marked_lines, versions

SUPER = """
=== a.py
class Base:
    def <close|shut>(self): return <1|2>
class Sub(Base):
    def close(self): super().close()  # HERE
"""
ORPHAN = """
=== a.py
class Base:
    def <put|store>(self, item): ...
    def send(self): self.<put|store>(1)
=== b.py
from a import Base
class Sub(Base):
    def put(self, item): ...  # HERE
"""
MOCKED = """
=== a.py
class A:
    def <wake|rouse>(self): ...
    def run(self): self.wake()  # HERE
=== test_a.py
def test(a): a.wake = None
"""
GLOB = """
=== Cargo.toml
[package]
name = "a"
=== src/lib.rs
mod a;
use crate::a::helper; // HERE
=== src/a.rs
use std::io::prelude::*;
<pub fn helper() {}|>
fn f() { helper() } // HERE
"""
INHERENT = """
=== lib.rs
struct T;
impl std::fmt::Debug for T {}
impl T { <fn get(&self) {}|> }
fn f(t: T) { t.get(); } // HERE
"""
JAVA_LIST = """
=== T.java
class T extends Lists { <public T first() {}|> @Override public void clear() {} }
=== U.java
class U { void f(T t) { t.first(); } } // HERE
"""
NESTED = """
=== a.ts
export function f() {
  <function helper() {}|>
  helper() // HERE
}
"""
RUBY_MIXIN = (
    "=== a.rb\nclass A\n include Enumerable\n <def warm; end|>\n def f = warm # HERE\nend\n"
)
METHOD = """
=== n.hpp
struct Node { virtual bool stat(); };
=== n.cc
BODY
bool use(Node* n) { return n->stat(); }"""
MOD_LINE = """
=== Cargo.toml
[package]
name = "a"
=== src/lib.rs
<mod util;|>
mod b;
=== src/util.rs
pub fn help() {}
=== src/b.rs
use crate::util::help; // HERE
fn g() { crate::util::help(); } // HERE
"""
DECORATED = """
=== a.py
import lib
@lib.aliases("a")
class A:
    def <get_old|get_new>(self): ...
    def f(self): self.get_old()  # HERE
"""
FOUND = {
    "a call through super": SUPER,
    "an override after a rename": ORPHAN,
    "an override that says so": """
        === T.java
        abstract class T { <abstract void put();|> }
        === U.java
        class U extends T { @Override void put() {} } // HERE
        """,
    "a field of the same name": """
        === T.java
        class T { String name; <String name() { return name; }|> }
        === U.java
        class U { void f(T t) { t.name(); } } // HERE
        """,
    "a Java supertype with a constructor": """
        === Node.java
        class <Node|Knot> { <Node|Knot>(int a) {} }
        === Leaf.java
        class Leaf extends Node { // HERE
          Leaf() { super(1); } }
        """,
    "a C# supertype with a constructor": """
        === Node.cs
        class <Node|Knot> { public <Node|Knot>() {} }
        === Leaf.cs
        class Leaf : Node {} // HERE
        """,
    "a C++ supertype with a constructor": """
        === n.hpp
        struct <Node|Knot> { <Node|Knot>() {} };
        struct Leaf : Node {}; // HERE
        """,
    "a mod line": MOD_LINE,
    "a class decorator that stays": DECORATED,
    "a mock": MOCKED,
    "the target of a mock": """
        === p/__init__.py
        === p/a.py
        <from os import getcwd|>
        class A:
            def <old|new>(self): ...
        === test_a.py
        from unittest import mock
        from p import a
        @mock.patch("p.a.getcwd")  # HERE
        @mock.patch("p.a.A.old")  # HERE
        @mock.patch.object(a.A, "old")  # HERE
        @mock.patch("p.a.A.old", create=True)
        @mock.patch("os.getcwd", "old")
        def test(monkeypatch):
            monkeypatch.setattr(a, "getcwd", None)  # HERE
            print("p.a.getcwd")
        """,
    "an entry of __all__": """
        === p/__init__.py
        <from .a import old, kept|from .a import new>
        __all__ = [
            "old",  # HERE
            "kept",
        ]
        === p/a.py
        def <old|new>(): ...
        === p/kept.py
        """,
    "an attribute of another object": """
        === p/a.py
        <def old(): ...|>
        === p/b.py
        from .a import old  # HERE
        === p/c.py
        def f(thing): thing.old = 1
        """,
    "an old glob": GLOB,
    "a macro that only calls it": GLOB + "rules! { || 1 + helper(1) } // HERE\n",
    "a trait that has no such method": INHERENT,
    "a file that marks its overrides": JAVA_LIST,
    "a nested function": NESTED,
    "a nested Python function": "=== a.py\ndef f():\n  <def g(): ...|pass>\n  g()  # HERE\n",
    "an unexported method": """
        === a.go
        package a
        import "io"
        type E struct{ io.Writer }
        <func (e *E) flush() {}|>
        func (e *E) Run() { e.flush() } // HERE
        """,
    "a standard mixin": RUBY_MIXIN,
    "a trait": """
        === T.php
        <?php <trait T {}|>
        === A.php
        <?php class A {
          use T; } // HERE
        """,
    "a method's body": METHOD.replace("BODY", "<bool Node::stat() { return 1; }|>") + " // HERE\n",
    "a method's declaration": """
        === n.hpp
        namespace a { class Node { <bool stat();|> }; }
        === n.cc
        using namespace a;
        bool Node::stat() { return 1; } // HERE
        """,
    "a method of a class with a body in a broken file": """
        === n.hpp
        struct Node { <bool known() { return 1; }|> void g(); };
        === n.cc
        bool use(Node* n) { return n->known(); } // HERE
        === other.cc
        void Node::g() {
          known(); // HERE
          LOG("a %" PRId64 " b %" PRId64 ")", +);
        }
        """,
}
SILENT = {
    "a destructured parameter takes the name": """
        === a.ts
        <import { make } from "lib"|>
        export function f({ options: { <|make> } }: Props) { return make() }
        """,
    "a type parameter takes the name": """
        === a.ts
        <import type { Item } from "lib"|>
        export function first<Item extends object>(all: Item[]): Item { return all[0] }
        """,
    "a macro holds the mod line": MOD_LINE.replace(";|>", ";|when_unix! { mod util; }>"),
    "a class decorator changes too": DECORATED.replace('"a"', '"<a|old>"'),
    "another parent may answer super": SUPER
    + "class Other:\n    def close(self): ...\nclass Both(Sub, Other): ...\n",
    "a library may answer super": SUPER.replace("class Base", "import lib\nclass Base(lib.A)"),
    "the override follows the rename": ORPHAN + "<|    store = put>\n",
    "the new method is another": ORPHAN.replace("store>(self, item", "store>(self, <item|key>"),
    "an unrelated stub is added": ORPHAN.replace("self.<put|store>(1)", "..."),
    "a library has the overridden method": ORPHAN.replace("class Base", "class Base(lib.A)"),
    "the top type has the overridden method": """
        === T.java
        class T { <public String toString() { return ""; }|> }
        class U extends T { @Override public String toString() { return super.toString(); } }
        """,
    "the subtype's method is an overload": """
        === T.java
        class T { void <log|note>() {}
          void f() { <log|note>(); } }
        class U extends T { void log(String s) {} }
        """,
    "a use that a glob covers": GLOB.replace("pub fn helper() {}", "pub use std::io::helper;"),
    "a use that moves into its function": """
        === lib.rs
        <use std::fs::File;|>
        fn f() { <|use std::fs::File;> let a: File; }
        """,
    "a module is filled under an alias": """
        === state.py
        <link = None|>
        === boot.py
        import state as shared
        shared.link = 1
        """,
    "the method is pure now": METHOD.replace("BODY", "<bool Node::stat() {}|>").replace(
        "stat(); };", "stat()<| = 0>; };"
    ),
    "a destructor becomes the default one": """
        === n.hpp
        class Node { virtual ~Node(); };
        === n.cc
        Node::~Node()<{}|= default;>
        """,
    "a body moves to a file with no parser": METHOD.replace("BODY", "<bool Node::stat() {}|>")
    + "\n=== n.tpp\n<|bool Node::stat() {}>\n",
    "a body is written with an alias": METHOD.replace("BODY", "bool <Node|Alias>::stat() {}"),
    "a method becomes a signal": METHOD.replace("BODY", "<bool Node::stat() {}|>").replace(
        "virtual", "<|signals:>"
    ),
    "a macro declares the method": """
        === n.hpp
        class Node { <bool stat();|NODE_MEMBERS> };
        === n.cc
        bool Node::stat() { return 1; }
        """,
    "a trait is used by its full name": """
        === T.php
        <?php <|namespace Kit;> trait T {}
        === A.php
        <?php class A { use <|Kit\\>T; }
        """,
    "a package keeps an old name alive": """
        === p/__init__.py
        <def old(): ...|globals()[str(1)] = 1>
        === use.py
        from p import old
        """,
    "an optional parameter": "=== T.cs\nclass T { void A(<|int n = 1>) {} void F() { A(); } }\n",
    "source code sets the member": MOCKED.replace("test_a.py", "b.py").replace(
        "def <wake|rouse>(self): ...", "<def wake(self): ...|>"
    ),
    "a new glob": GLOB.replace("{}|>", "{}|pub use lib::*;>"),
    "a macro makes it now": GLOB.replace("{}|>", "{}|getters!(helper);>"),
    "a declaration file of a CommonJS module": """
        === a.d.cts
        export declare function f(): void
        === b.d.cts
        <|export { f } from "./a.cjs">
        """,
    "a trait that may have the method": INHERENT.replace("std::fmt::Debug", "lib::Map"),
    "a file that marks no override": JAVA_LIST.replace("@Override", ""),
    "the nested function moves up": NESTED + "<|function helper() {}>\n",
    "the mixin has the method": RUBY_MIXIN.replace("warm", "each_slice"),
}


def findings(change, tree):
    return [(one.file, one.line, one.rule) for one in change(*versions(tree)).check().findings]


@pytest.mark.parametrize("case", FOUND)
def test_the_removal_is_found(change, tmp_path, case):
    found = findings(change, FOUND[case])
    assert found == [(*place, "removed") for place in marked_lines(tmp_path, FOUND[case])]


@pytest.mark.parametrize("case", SILENT)
def test_what_may_still_work_is_no_finding(change, case):
    assert findings(change, SILENT[case]) == []


@pytest.mark.parametrize("place", ["class A\n def f(v)\n%s\n end\nend", "v = 1\n%s"])
@pytest.mark.parametrize(
    "binding",
    [
        "begin; v; rescue => item; puts item; end",
        "begin; v; rescue IOError => item; item.message; end",
        "case v\nin item then puts item\nend",
        "case v\nin [*, item, *] then puts item\nend",
        "v => item\nputs item",
        "if v in item then puts item end",
        "/(?<item>.)/ =~ v\nputs item",
        "item += 1\nputs item",
    ],
)
def test_a_ruby_variable_is_no_use_of_a_removed_method(change, place, binding):
    before, after = versions("=== a.rb\n<def item; end|>\nclass A\n <def item; end|>\nend\n")
    assert change(f"{before}=== b.rb\n{place % binding}\n", after).check().findings == []


@pytest.mark.parametrize(
    ("tree", "gone", "message"),
    [
        (
            "=== p/__init__.py\n=== p/forms.py\n=== use.py\nfrom p import forms\n",
            "p/forms.py",
            "`forms` is still imported, but p/forms.py is removed",
        ),
        (
            "=== p/__init__.py\ndef own(): ...\n=== p/forms.py\n"
            "=== use.py\nfrom p import own, forms\n",
            "p/__init__.py",
            "`own` is still used, but p/__init__.py no longer provides it",
        ),
        (
            "=== m.js\n=== m.spec.js\n=== m.css\n=== use.js\nimport M from './m'\n",
            "m.js",
            "`./m` is still imported, but m.js is removed",
        ),
    ],
)
def test_a_deleted_module(change, tree, gone, message):
    assert [one.message for one in change(tree, delete=[gone]).check().findings] == [message]


@pytest.mark.parametrize(
    ("tree", "moved", "lost"),
    [
        (
            "=== a/a.go\npackage a\ntype T int\nfunc help() {}\n"
            "=== a/b.go\npackage <a|b>\nfunc B(t T) {\n help()\n print(1)\n}\n",
            "b/b.go",
            ["T", "help"],
        ),
        (
            "=== a/C.java\npackage a;\npublic class C {}\n"
            "=== a/D.java\npackage a;\npublic class D {}\n"
            "=== a/B.java\npackage <a|b>;<| import a.D;>\nclass B {\n C c;\n D d;\n String s;\n}\n",
            "b/B.java",
            ["C"],
        ),
        (
            "=== a/a.go\npackage a\nconst Limit = 1\nconst On = 2\nvar b, size, Name, step int\n"
            "=== a/b.go\npackage <a|b>\nfunc B(i, size int) any {\n"
            " step := 1\n for i < Limit { i += size + step }\n switch i { case On, 3: }\n"
            " return struct{ Name int }{Name: i}\n}\n",
            "b/b.go",
            ["Limit", "On"],
        ),
        (
            "=== a/Color.java\npackage a;\npublic enum Color { RED }\n"
            "=== a/Oops.java\npackage a;\npublic class Oops extends Exception {}\n"
            "=== a/Entry.java\npackage a;\npublic class Entry {}\n"
            "=== a/B.java\npackage <a|b>;\nclass B {\n int f() { return 1 + Color.RED; }\n"
            " void g() throws Oops {}\n java.util.Map.Entry e;\n}\n",
            "b/B.java",
            ["Color", "Oops"],
        ),
    ],
)
def test_a_file_that_leaves_its_package_loses_its_neighbours(change, tree, moved, lost):
    before, after = versions(tree)
    old, text = after.rpartition("=== ")[2].split("\n", 1)
    found = change(before, f"=== {moved}\n{text}", [old]).check().findings
    assert [one.message for one in found] == [
        f"`{name}` is still used, but this file has left its package" for name in lost
    ]


def test_a_rust_file_is_no_module_without_its_mod_line(change):
    before = versions(MOD_LINE)[1].partition("=== src/b.rs")[0]
    (found,) = findings(change, f"{before}=== src/b.rs\n<|use crate::util::help;>\n")
    assert found == ("src/b.rs", 1, "missing")
