"""`check` on refactorings that are done in one place and not in the other."""

import pytest

from tests.changes.marked import marked_lines, versions

CRATE = '=== Cargo.toml\n[package]\nname = "p"\nedition = "2021"\n'
COMPOSER = (
    '=== composer.json\n{"autoload": {"psr-4": {"App\\\\": "src/"}, "classmap": ["src/Old"]}}\n'
)
TREES = {
    "a field that is read through a union": """
=== t.ts
interface Base { «modified|dirty»: boolean }
export interface A extends Base { kind: "a"; «size|area»: number }
export interface B extends Base { kind: "b" }
export interface C { size: number }
=== u.ts
import { A, B, C } from "./t"
export function f(state: A | B, other: A | C) {
  if (state.modified) return // HERE
  if (state.kind == "a") return state.size // HERE
  return other.size
}
""",
    "one platform's Go function": """
=== go.mod
module m
=== open_linux.go
package m
func «open|openFile»() {}
func shut(«|now bool») {}
«func moved() {}|»
=== more_linux.go
package m
«|func moved() {}»
=== open.go
//go:build !linux
package m
func open() {}
func shut() {}
func moved() {}
=== use.go
package m
func f() {
    open() // HERE
    shut() // HERE
    moved()
}
=== use_windows.go
package m
func g() { open(); shut() }
""",
    "a Rust module beside a library's glob": CRATE
    + """
=== src/lib.rs
mod «a|z» { pub fn stop() {} }
mod b;
use pyo3::prelude::*;
=== src/b.rs
fn f() { crate::a::stop() } // HERE
""",
    "a barrel whose own parts import from it": """
=== errors.ts
export function die() {}
=== barrel.ts
«export * from "./errors"|»
export * from "./part"
=== part.ts
import { die } from "./barrel" // HERE
""",
    "nested definitions": """
=== a.ts
export function enable() {
  class «Draft|Sketch» { set() {} }
  function «make|build»() {}
  const draft = new Draft() // HERE
  return { make } // HERE
}
""",
    "the results of a Go function": """
=== go.mod
module m
=== a.go
package m
func load() «int|(n int, err error)» { panic(0) }
func pair() (a, b int) { return 1, 2 }
func single() int { return 1 }
=== b.go
package m
func f() int {
    a := load() // HERE
    var b = load() // HERE
    var c, d = «pair|load»()
    load()
    defer load()
    print(load())
    print(1, load()) // HERE
    if load() > 1 {} // HERE
    a, b = «pair|load»()
    «|a, b = single() // HERE»
    _ = func() (int, int) { return «pair|load»() }
    return load() // HERE
}
""",
    "Java types with no import": """
=== shop/Cart.java
package shop;
import java.util.List;
import lib.Outer.Entry;
import lib.Process;
import lib.Till;
import lib.JsonValue;
import static lib.Limits.MAX;
public class Cart {}
=== mail/Till.java
package mail;
class Till {}
=== mail/Mail.java
package mail;
«import shop.Cart;|»
class Mail<Box> extends lib.Base {
    Cart cart; // HERE
    «|List<String> lines; // HERE»
    «|@JsonValue // HERE»
    «|Entry inherited; Process standard; Till beside; Box box; Unheard made; lib.JsonValue whole;»
    «|int most = MAX.size();»
}
=== mail/Starred.java
package mail;
import java.util.*;
class Starred { «|List<String> lines;» }
""",
    "the patterns of a variant": CRATE
    + """
=== src/lib.rs
pub enum State { Paid(«u8|u8, u8») }
fn f(s: State) {
    let State::Paid(_) = s; // HERE
    let State::Paid(first, ..) = s;
    let State::Paid(«a|a, _») = s;
    match old { Old::Paid { sum } => State::Paid(sum) }; // HERE
}
""",
    "a moved call with no use": CRATE
    + """
=== src/lib.rs
mod a;
mod b;
=== src/a.rs
pub fn helper() {}
pub fn given() {}
=== src/b.rs
«|fn job() { helper() } // HERE»
«|fn other() { select! { given = next() => given() } }»
«|fn last() { of_a_library() }»
""",
    "what a Rust module does not show": CRATE
    + """
=== src/a.rs
#[derive(Builder)]
pub struct Cart;
#[derive(Debug)]
pub struct Till;
extern crate proc_macro;
pub use crate::made::Suite;
#[path = "loaded.rs"]
mod inner;
=== src/made.rs
enum_builder! { Name: Suite; }
=== src/loaded.rs
«|use super::Till;»
=== src/lib.rs
mod a;
mod made;
«|use crate::a::{CartBuilder, Suite, proc_macro};»
«|use crate::a::TillBuilder; // HERE»
""",
    "a module that is a macro too": CRATE
    + """
=== src/lib.rs
«use std::env;|»
fn version() { env!("VERSION"); }
""",
    "the last export of a script": """
=== a.js
Object.defineProperty(exports, "__esModule", { value: true });
const main = () => 1;
«exports.default = main;|»
""",
    "a namespace that a macro opens": """
=== a.h
«namespace geo {|BEGIN(geo)»
struct Len {};
«}|END(geo)»
=== b.h
«namespace geo { struct Len; }|»
namespace geo { struct Other {}; }
=== main.cc
#include "a.h"
#include "b.h"
int main() { geo::Len *one; }
""",
    "a prototype and a body": """
=== a.h
struct Db { int count_rows(); }; // HERE
int «buf_init|buf_setup»(void);
=== a.cc
#include "a.h"
int Db::«count_rows|num_rows»() { return 1; }
int buf_init(void) { return 0; } // HERE
=== b.h
int «whole|renamed»(void);
=== b.cc
int «whole|renamed»(void) { return 0; }
=== main.cc
#include "a.h"
#include "b.h"
void count(Db d) { d.«count_rows|num_rows»(); }
void start() { «buf_init|buf_setup»(); }
void both() { «whole|renamed»(); }
""",
    "the type of a local": """
=== a.h
namespace geo { using «Len|Length» = double; }
=== main.cc
#include "a.h"
int main() {
  geo::Len one = 1; // HERE
  other::Len two = 2;
}
""",
    "symbols that name a method": """
=== cart.rb
class Cart
  def «total_price|full_price»; 1; end
  alias_method :sum_price, :total_price # HERE
  «def helper_one; end|»
  private :helper_one # HERE
  «def ==(other); end|»
  alias eql? ==
  «|class << self»
  def helper_two; end
  private :helper_two
  «|end»
end
""",
    "a class and its file": COMPOSER
    + """
=== src/Item.php
<?php namespace App;
class «Item|Line» {} // HERE
=== src/Old/Thing.php
<?php namespace App\\Old;
class «Thing|Other» {}
=== src/helpers.php
<?php namespace App;
class «One|Two» {}
""",
    "what PHP keeps": """
=== Color.php
<?php «class Color { static function cases() {} }|enum Color { case Red; }»
class Pen { function «describe|Describe»() {} }
=== use.php
<?php Color::cases(); (new Pen)->describe();
""",
}


@pytest.mark.parametrize("name", TREES)
def test_just_the_marked_lines_are_reported(change, tmp_path, name):
    findings = change(*versions(TREES[name])).check().findings
    assert sorted((one.file, one.line) for one in findings) == marked_lines(tmp_path, TREES[name])


BUILDS = """
=== lib/CMakeLists.txt
add_library(a ${CMAKE_CURRENT_SOURCE_DIR}/buf.c) # HERE
add_library(b ${OTHER}/buf.c parse.c version.h) # buf.c
=== CMakeLists.txt
project(p)
add_library(c buf.c)
add_library(d ${PROJECT_SOURCE_DIR}/lib/buf.c cleanup.c) # HERE
=== Makefile
SOURCES = lib/buf.c # HERE
lib/table.c: make_table
\trm -f lib/buf.c
=== .github/workflows/ci.yml
run: cc ./lib/buf.c # HERE
run: if [ -f lib/buf.c ]; then cc lib/buf.c; fi
paths-ignore:
  - lib/buf.c
=== Dockerfile
COPY lib/buf.c . # HERE
CMD ["cc", "lib/buf.c"]
=== lib/Makefile
VPATH = ../other
SOURCES = buf.c
=== lib/parse.y
=== lib/version.h.in
"""


def test_a_build_file_still_lists_what_is_gone(change, tmp_path):
    gone = ["lib/buf.c", "lib/parse.c", "lib/version.h", "lib/table.c"]
    index = change(BUILDS + "".join(f"=== {one}\n" for one in gone), delete=gone)
    assert [(f.file, f.line) for f in index.check().findings] == marked_lines(tmp_path, BUILDS)


def test_a_change_reaches_the_tests_that_start_a_program(change):
    tree = f"""{CRATE}=== src/main.rs
fn main() {{ <1|2>; }}
=== tests/cli.rs
#[test]
fn starts() {{ Command::new(env!("CARGO_BIN_EXE_p")); }}
#[test]
fn other() {{}}
"""
    assert [one.id for one in change(*versions(tree)).impact().tests] == ["tests/cli.rs::starts"]


def test_the_fields_of_a_removed_test_reach_no_namesakes(change):
    tree = """=== a_test.go
package m
type row struct { path string }
func helper() {}
=== b_test.go
package m
func TestPath() { path := 1 }
func TestHelper() { helper() }
=== a.go
package m
func Run() { row := 1 }
"""
    impact = change(tree, delete=["a_test.go"]).impact()
    assert (impact.code, [one.id for one in impact.tests]) == ([], ["b_test.go::TestHelper"])
