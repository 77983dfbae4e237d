"""Edits whose reach no call shows. Each tree has a function `user` that the edit affects."""

import pytest

from tests.changes.marked import versions

GO = "=== go.mod\nmodule x\n"
CARGO = '=== Cargo.toml\n[package]\nname = "x"\n'
C_FUNCTION = """=== conf.h
int cap(void);
=== conf.c
#include "conf.h"
int cap(void) { return 1; }
=== use/u.c
#include "conf.h"
int user(void) { return cap(); }
"""
C_CONSTANTS = """=== lib/deep.h
#define LIMIT 5
enum color { RED, BLUE };
=== lib/top.h
#include "deep.h"
=== use/u.c
#include "top.h"
int user(void) { return %s; }
"""
PACKAGE = """=== p/__init__.py
from .core import total
=== p/core.py
LIMIT = 5
def total(): ...
def log(): ...
class Point:
    x: int
    y: int
class Color:
    RED = 1
=== u.py
from p import total
from p.core import LIMIT, Point, Color
def user():
    return %s
"""
JAVA = """=== a/Conf.java
package a;
public class Conf {
    public static final int LIMIT = 5;
}
=== b/Use.java
package b;
import a.*;
class Use {
    int user() { return Conf.LIMIT; }
}
"""
GO_CONSTANTS = f"""{GO}=== conf/c.go
package conf
const (
    Low = iota
    Mid
    High
)
func init() {{ println(1) }}
=== use/u.go
package use
import "x/conf"
func user() int {{ return conf.Mid }}
"""
EDITS = {
    "a body renamed under its prototype": (C_FUNCTION, "cap(void) {", "cap2(void) {"),
    "a prototype": (C_FUNCTION, "int cap(void);", "long cap(void);"),
    "a body made static": (C_FUNCTION, "int cap(void) {", "static int cap(void) {"),
    "a define two headers away": (C_CONSTANTS % "LIMIT", "LIMIT 5", "LIMIT 6"),
    "enumerators swapped": (C_CONSTANTS % "RED", "RED, BLUE", "BLUE, RED"),
    "a re-export redirected": (
        PACKAGE % "total()",
        "core import total",
        "core import log as total",
    ),
    "a re-export dropped": (PACKAGE % "total()", "from .core import total", ""),
    "fields swapped": (PACKAGE % "Point(1, 2)", "x: int\n    y: int", "y: int\n    x: int"),
    "a constant deleted": (PACKAGE % "LIMIT", "LIMIT = 5", ""),
    "a member renamed": (PACKAGE % "Color.RED", "RED = 1", "GREEN = 1"),
    "a constant behind a wildcard": (JAVA, "LIMIT = 5", "LIMIT = 6"),
    "a constant renamed": (JAVA, "LIMIT = 5", "MAX = 5"),
    "a package renamed": (JAVA, "package a;", "package z;"),
    "an iota block reordered": (GO_CONSTANTS, "Mid\n    High", "High\n    Mid"),
    "an init function": (GO_CONSTANTS, "println(1)", "println(2)"),
    "an attribute": (
        f"{CARGO}=== src/lib.rs\n#[cfg(unix)]\nfn open() {{}}\nfn user() {{ open() }}\n",
        "unix",
        "windows",
    ),
    "an export redirected": (
        "=== a.ts\nfunction a() {}\nfunction b() {}\nexport { a as run };\n"
        "=== u.ts\nimport { run } from './a';\nfunction user() { run(); }\n",
        "a as run",
        "b as run",
    ),
}


def reached(answer):
    return [*answer.changed, *(one.id for one in (*answer.code, *answer.tests))]


@pytest.mark.parametrize("edit", EDITS)
def test_the_edit_reaches_its_user(change, edit):
    tree, old, new = EDITS[edit]
    answer = change(tree, tree.replace(old, new, 1)).impact()
    assert any(one.endswith("user") for one in reached(answer))


def test_a_namesake_in_another_package_is_left_out(change):
    other = "=== own/o.go\npackage own\nconst Low = 1\nfunc unrelated() int { return Low }\n"
    tree = GO_CONSTANTS.replace("conf.Mid", "conf.Low") + other
    found = reached(change(tree, tree.replace("iota", "iota + 1")).impact())
    assert ("use/u.go::user" in found, "own/o.go::unrelated" in found) == (True, False)


@pytest.mark.parametrize(("dropped", "changed"), [("import signals", ["a.py"]), ("import os", [])])
def test_loading_a_module_of_the_tree_may_have_been_the_point(change, dropped, changed):
    tree = "=== signals.py\n=== a.py\nimport os\nimport signals\n"
    tree += "=== b.py\nimport a, os\ndef f(): os.getcwd()\n"
    assert change(tree, tree.replace(f"{dropped}\n", "", 1)).impact().changed == changed


def test_a_build_constraint_is_code(change):
    after = GO_CONSTANTS.replace("package conf", "//go:build windows\n\npackage conf")
    assert "conf/c.go" in change(GO_CONSTANTS, after).impact().changed


def test_a_broken_import_fails_the_tests_of_its_file(change):
    tree = "=== a.py\nA = 1\n=== b.py\nimport a\n=== test_b.py\nimport b\ndef test_it(): ...\n"
    assert change(tree, delete=["a.py"]).impact().test_files == ["test_b.py"]


def test_a_changed_prototype_reaches_the_callers_of_its_own_overload(change):
    header = "=== t.hpp\nint put(int key);\n%s put(const char* name);\n"
    code = """=== t.cc
#include "t.hpp"
int put(const char* name) { return 1; }
int put(int key) { return 2; }
void by_key() { put(1); }
void by_name() { put("a"); }
"""
    reached = change(header % "int" + code, header % "[[nodiscard]] long").impact().code
    assert [one.id for one in reached] == ["t.cc::by_name"]


def test_a_local_object_reaches_only_its_own_function(change):
    tree = """
        === a.js
        function purge(box) {
          var data = {box: box%s};
          data.done = function() {};
        }
        function copy(to) { var data = select(to); return data; }
        """
    reached = change(tree % "", tree % ", lock: 1").impact()
    assert "a.js::purge.data" in reached.changed
    assert [one.id for one in reached.code] == ["a.js::purge", "a.js::purge.data.done"]


def test_a_message_does_not_reach_its_namesake_in_another_package(change):
    schema = 'syntax = "proto3";\npackage {}.v1;\nmessage Item {{ {} }}\n'
    schema += "message Ask {{ Item it = 1; }}\n"
    before = "".join(f"=== {one}/v1/{one}.proto\n{schema.format(one, '')}" for one in "ab")
    answer = change(before, f"=== a/v1/a.proto\n{schema.format('a', 'int32 n = 1;')}").impact()
    assert [one.id for one in answer.code] == ["a/v1/a.proto::Ask"]


def test_a_mod_line_reaches_the_importers_of_its_module(change):
    tree = """=== Cargo.toml
[package]
name = "k"
edition = "2021"
=== src/lib.rs
<pub |>mod a;
pub mod b;
=== src/a.rs
pub fn f() {}
=== src/b.rs
pub fn g() {}
=== tests/one.rs
use k::a::f;
=== tests/other.rs
use k::b::g;
"""
    assert change(*versions(tree)).impact().test_files == ["tests/one.rs"]


def test_the_value_of_a_php_define_changes_its_readers(change):
    tree = """=== d.php
<?php define('MOST', «8|9»);
=== a.php
<?php
function limit() { return MOST; }
function other() {}
"""
    changed = set(change(*versions(tree)).impact().changed)
    assert changed == {"d.php", "a.php::limit"}


def test_what_renders_a_deleted_view_is_not_known(change):
    assert change("=== a.html.erb\n<%= 1 %>\n", delete=["a.html.erb"]).impact().untraced == [
        "a.html.erb"
    ]
