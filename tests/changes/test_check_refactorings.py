"""`check` on everyday refactorings. `HERE` marks each line that the change breaks."""

import pytest

from tests.changes.marked import marked_lines, versions

GO = "=== go.mod\nmodule x.test/m\n"
REMOVED = {
    "renamed extensions": """
=== Bag.cs
class Bag {}
static class Ext { public static int <TotalWeight|SumWeight>(this Bag b) => 1; }
=== Cart.kt
class Cart
fun Cart.<totalPrice|sumPrice>() = 1
const val <MAX_ITEMS|MOST_ITEMS> = 5
=== Ext.swift
extension String {
    func <toSlug|slugified>() {}
}
enum Status {
    case <inStock|available>
    case gone
}
enum Outcome {
    case success
    case <failure|error>
}
struct Style {
    static let <darkBlue|navyBlue> = Style()
}
=== Use.cs
class Use { void Go(Bag b) { b.TotalWeight(); } } // HERE
=== Use.kt
import lib.Row
fun use(cart: Cart) = cart.totalPrice() // HERE
fun other(row: Row) = row.totalPrice()
fun text() = "at most $MAX_ITEMS" // HERE
=== Use.swift
func use(s: String) { s.toSlug() } // HERE
func show(s: Status) { switch s { case .inStock, .gone: break } } // HERE
func paint() -> Style { return .darkBlue } // HERE
func end(r: Result) { switch r { case .success, .failure: break } }
func made() -> Status { return .inStock } // HERE
func other(row: Row) { row.state = .inStock; switch row.state { case .inStock, .low: break } }
""",
    "methods that become private": """
=== Box.java
class Box {
  <|private >void open() {}
  <|private >void fill(int n) {}
  @Deprecated <|/* to be private soon */>
  void fill() { open(); }
}
=== Box.kt
class Crate {
    <|private >fun shut() {}
}
=== Box2.kt
fun use(crate: Crate) = crate.shut() // HERE
=== Parts.cs
partial class Parts { <public|private> void Sort() {} }
class Shelf { <public|private protected> void Sort() {} public int Size { get; <|private >set; } }
=== Parts2.cs
partial class Parts { void Go(Shelf s) { Sort(); s.Sort(); var n = s.Size; } }
=== Use.java
class Use { void go(Box box) {
  box.open(); // HERE
  box.fill();
} }
=== a.php
<?php trait Saves { <public|private> function save() {} }
class Cart { <public|private> function sum() {} }
=== a.ts
export class Till { <|private >count() {} }
=== a2.ts
import { Till } from './a';
new Till()['count']();
=== b.php
<?php class Order { use Saves; function go() { $this->save(); } }
(new Cart)->sum(); // HERE
""",
    "a variable that becomes a prop": """
=== A.vue
<script setup>
<const isOpen = ref(false)|defineProps({ isOpen: Boolean })>
</script>
<template><p v-if="isOpen">x</p></template>
""",
    "a dropped import in TypeScript": """
=== a.ts
export function helper() {}
=== b.ts
<import { helper } from './a';|>
export function use() { return helper(); } // HERE
""",
    "a Go constant with a library's value": GO
    + """
=== a/a.go
package a
import "time"
const <Wait|Pause> = 10 * time.Second
const Tick = time.Second
=== a/b.go
package a
var x = Wait + Tick // HERE
=== b.go
package m
import "x.test/m/a"
var y = a.Wait // HERE
<|var z = a.Tick>
""",
    "a barrel's wildcard": """
=== lib/a.ts
export function kept() {}
=== lib/b.ts
export * from './c';
=== lib/c.ts
export function lost() {}
=== lib/index.ts
export * from './a';
<export * from './b';|>
=== use.ts
import { kept } from './lib';
import { lost } from './lib'; // HERE
import { lost as direct } from './lib/b';
""",
    "Python's wildcards": """
=== pkg/__init__.py
from .a import <*|kept>
from .b import *
=== pkg/a.py
def kept(): ...
def lost(): ...
=== pkg/b.py
__all__ = [<"listed", |>"other"]
def listed(): ...
def other(): ...
=== use.py
from pkg import kept, other
from pkg import lost # HERE
from pkg import listed # HERE
from pkg.b import listed as direct
""",
    "a condition is no guard in TypeScript": """
=== a.ts
export interface Options { <retry|retries>: number }
export function f(o: Options) { if (o.retry) { return 1; } } // HERE
""",
    "keys and attributes in TypeScript": """
=== a.tsx
export interface Options { <retry|retries>?: number }
export function go(name: string, options?: Options) {}
export function Form(props: Options) {}
export class Job { constructor(options: Options) {} }
export function any(options: { retry: number }) {}
=== b.tsx
import { go, any, Form, Job, type Options } from './a';
go('a', { retry: 1 }); // HERE
new Job({ retry: 1 }); // HERE
const a: Options = { retry: 2 }; // HERE
function make(retry: number): Options { return { retry }; } // HERE
const form = <Form retry={1} />; // HERE
any({ retry: 1 });
const loose = { retry: 1 };
""",
    "a rename that keeps its string, or a write": """
=== a.py
import enum
class Color(enum.Enum):
    <RED|CRIMSON> = "RED"
class Job:
    <timeout|limit>: int = 0
=== b.py
from a import Color, Job
print(Color.RED) # HERE
print(Job().timeout) # HERE
def set_up(other):
    other.timeout = 5
""",
    "another rule's waiver, or a test for a key": """
=== a.py
def <old|new>(): ...
=== b.py
import a
a.old()  # noqa: E501 HERE
a.old()  # noqa: E501, F821
a.old()  # noqa
if "old" in {}: ...
""",
    "a Go interface's implementations": GO
    + """
=== a.go
package m
type Store interface { <LoadAll|ReadAll>(); Open(); Close() }
type Other interface { <Load|Read>() }
type Mem struct{}
func (Mem) LoadAll() {} // HERE
func (Mem) Open() {}
func (Mem) Close() {}
func (Mem) Load() {}
=== b.go
package m
type Disk struct{}
var _ Other = Disk{}
func (Disk) Load() {} // HERE
""",
}
REMOVED |= {
    "a model's own method, under a library's class": """
=== issue.rb
class Issue < ActiveRecord::Base
  def <next_statuses|allowed_statuses>(user); end
  def first(user); next_statuses(user); end # HERE
end
class Note < ActiveRecord::Base
  def <attribute_names|field_names>
    super.sort
  end
end
Issue.new.next_statuses(1) # HERE
Note.new.attribute_names
""",
    "a constant behind several names": """
=== a.rb
module Shop
  class Builder
    <MAX|TOP> = 3
  end
end
=== b.rb
module Shop
  def self.f; Builder::MAX + 1; end # HERE
end
n = Shop::Builder::MAX + 1 # HERE
""",
    "a C type, with a syntax error elsewhere": """
=== a.h
typedef struct { int n; } <Cart|Basket>;
=== b.c
#include "a.h"
int g(Cart *c) { return c->n; } // HERE
unsigned long h(va_list ap) { return va_arg(ap, unsigned long *)[0]; }
""",
    "a macro, unless it stood in for a library's": """
=== a.h
#ifndef A_H
#define A_H
<#define TWICE(x) (2 * x)|>
#if OLD_LIBRARY
<#define SIZE_OF(x) x.size|>
#endif
#endif
=== a.c
#include "a.h"
int f(int x) { return TWICE(x); } // HERE
int g(int x) { return SIZE_OF(x); }
""",
    "a Rust trait's method": """
=== lib.rs
trait Priced { <fn price(&self);|> }
trait Other { fn price(&self); }
struct A;
impl Priced for A { fn price(&self) {} } // HERE
impl Other for A { fn price(&self) {} }
""",
    "the neighbours of a moved class": """
=== Cart.cs
namespace Shop.<Model|Sale> { class Cart {
  object f() { return new Tax(); } } } // HERE
=== Cart.kt
package <model|sale>
fun f() = Tax() // HERE
=== Tax.kt
package model
class Tax
=== Cart.php
<?php namespace <Model|Sale>;
class Cart { function f() { return new Tax(); } } // HERE
=== Tax.cs
namespace Shop.Model { class Tax {} }
=== Tax.php
<?php namespace Model; class Tax {}
""",
    "Java's anonymous classes, labels and static imports": """
=== a/A.java
package a;
public interface A { void <onStart|onBegin>(); }
=== a/Color.java
package a;
public enum Color { <RED|CRIMSON>, GREEN }
=== a/Sizes.java
package a;
public class Sizes { public static final int <MAX|TOP> = 1; }
=== b/B.java
package b;
import static a.Sizes.*;
class B {
  a.A a = new a.A() { @Override public void onStart() {} }; // HERE
  void f(a.Color c) { switch (c) { case RED: case GREEN: break; } } // HERE
  void g(lib.Light c) { switch (c) { case RED: case AMBER: break; } }
  int h() { return MAX; } // HERE
}
""",
}
ARGUMENTS = {
    "a body that its declaration leaves behind": """
=== a.h
class Cart { public: int Total(int tax<|, int rate>); Cart(int n<|, int m>) {} };
=== a.cc
#include "a.h"
int Cart::Total(int tax) { return tax; } // HERE
Cart *make() { return new Cart(1); } // HERE
Cart *copy(Cart other) { return new Cart(other); }
""",
    "a dataclass that declares a field again": """
=== a.py
from dataclasses import dataclass
@dataclass
class Base:
    size: object = None
@dataclass
class Kid(Base):
    size: int
    <flag|mark>: bool = False
Kid()
Kid(flag=True) # HERE
""",
    "Python's overrides": """
=== a.py
class Base:
    def run(self, a<|, b>): ...
    def stop(self<|, force=False>): ...
class Left(Base):
    def run(self, a): ... # HERE
    def stop(self): ...
class Followed(Base):
    def run(self, a<|, b>): ...
class Open(Base):
    def run(self, *arguments): ...
class Apart(Base):
    def run(self): ...
""",
    "Java's overrides": """
=== A.java
interface A { void run(int a<|, int b>); }
interface Old { void run(int a); }
class Left implements A { @Override public void run(int a) {} } // HERE
abstract class Both implements A, Old { @Override public void run(int a) {} }
abstract class Plain implements A { public void run(int a) {} }
""",
    "TypeScript's overrides": """
=== a.ts
class A { run(a: number<|, b: number>) {} stop(<a: number|>) {} }
class B extends A { run(a: number) {} }
class C extends A { stop(a: number) {} } // HERE
""",
    "PHP's overrides": """
=== a.php
<?php class A { function run(<|$a = 1>) {} }
class B extends A { function run() {} } // HERE
""",
    "Rust's and Go's implementations": GO
    + """
=== a.go
package m
type Store interface { LoadAll(<|key string>) }
type Mem struct{}
type Apart struct{}
var _ Store = (*Mem)(nil)
func (Mem) LoadAll() {} // HERE
func (Apart) LoadAll() {}
=== lib.rs
trait Store { fn load(&self<|, key: u8>); }
struct Mem;
impl Store for Mem { fn load(&self) {} } // HERE
""",
}
SOUND = {
    "React's children": """
=== a.tsx
import * as React from 'react';
interface P { title: string }
export function Card(props: React.PropsWithChildren<P>) { return <null|props.children>; }
""",
    "a stand-in for a type of the platform": """
=== shim.ts
globalThis.DragEvent = class DragEvent {} as any;
=== a.ts
export function drop(event: DragEvent) { <|event.preventDefault();> }
""",
    "a rename that keeps an alias": """
=== a.py
class Client:
    def <fetch|get>(self): ...
<|Client.fetch = Client.get>
Client().fetch()
""",
    "an override of a library's method too": """
=== A.java
interface Task { default void run(<|int times>) {} }
class Job implements Task, Runnable { @Override public void run() {} }
""",
    "a key that any tag takes": """
=== a.tsx
interface Props { <key: string;|> }
function Row(props: Props) {}
const row = <Row key="a" />;
""",
    "a Ruby class without its own `new`": """
=== a.rb
class A
  <def self.new; end|>
end
=== b.rb
A.new
""",
    "a variable that moves into a function": """
=== a.py
<urls = []|>
def build():
    <pass|urls: list = []>
    return urls
""",
    "a default argument in C++": """
=== a.h
class A { void grow(int bytes, Size s<| = Size{1, 2}>); };
=== a.cc
#include "a.h"
void A::grow(int bytes, Size s) {}
""",
    "a namespace that the project's file imports": """
=== a.csproj
<Project><ItemGroup><Using Include="Core" /></ItemGroup></Project>
=== A.cs
namespace <Core|Sale> { class A { object f() { return new B(); } } }
=== B.cs
namespace Core { class B {} }
""",
    "a switch over a library's enum": """
=== a/Period.java
package a;
enum Period { <SECONDS, |>MINUTES }
=== b/B.java
package b;
class B { void f(lib.Unit u) { switch (u) { case SECONDS: case MINUTES: break; } } }
""",
    "a test of types": """
=== a.ts
export function off() {}
<|expectError(off(true));>
""",
}
CASES = {"removed": REMOVED, "arguments": ARGUMENTS, None: SOUND}


@pytest.mark.parametrize(("rule", "case"), [(r, case) for r in CASES for case in CASES[r]])
def test_each_broken_line_is_found_and_no_other(change, tmp_path, rule, case):
    tree = CASES[rule][case]
    found = change(*versions(tree)).check().findings
    marked = marked_lines(tmp_path, tree)
    assert [(o.file, o.line, o.rule) for o in found] == [(*one, rule) for one in marked]


COMMANDS = {
    "swift test --filter 'CartTests|Counting'": """
=== Package.swift
=== Sources/S/A.swift
func total() { print(<1|2>) }
=== Tests/STests/CartTests+Sum.swift
struct Fixture {
}
extension CartTests {
    func testSum() { total() }
}
@Suite("words") struct Counting {
    @Test func counts() { total() }
}
""",
    "vendor/bin/phpunit tests/BigTest.php": """
=== src/Cart.php
<?php class Cart { function total() { return <1|2>; } }
=== tests/CartTestCase.php
<?php
abstract class CartTestCase extends TestCase { function testA() { (new Cart())->total(); } }
=== tests/BigTest.php
<?php class BigTest extends CartTestCase {}
=== tests/Fixtures/make.php
<?php (new Cart())->total();
""",
    "rspec spec/big_spec.rb": """
=== lib/cart.rb
class Cart; def total; <1|2>; end; end
=== spec/support/shared.rb
RSpec.shared_examples "a cart" do Cart.new.total end
=== spec/big_spec.rb
describe "big" do it_behaves_like "a cart" end
=== spec/other_spec.rb
describe "other" do it_behaves_like "a list" end
""",
    "cargo test --lib && cargo test --doc -- total": """
=== Cargo.toml
[package]
=== src/lib.rs
/// ```
/// assert_eq!(shop::total(), 1);
/// ```
pub fn total() -> u32 { <1|2> }
/// ```text
/// no code
/// ```
pub fn other() -> u32 { <1|2> }
""",
    None: """
=== Cargo.toml
[lib]
crate-type = ["cdylib"]
=== src/lib.rs
/// ```
/// total();
/// ```
pub fn total() -> u32 { <1|2> }
""",
    "dotnet test --filter 'FullyQualifiedName~CartTests|FullyQualifiedName~WhenFull'": """
=== Cart.cs
class Cart { public int Total() { return <1|2>; } }
=== tests/CartTests.cs
class CartTests {}
\tclass WhenFull { [Fact] void A() { new Cart().Total(); } }
""",
}


@pytest.mark.parametrize("command", COMMANDS)
def test_the_command_runs_the_tests_that_are_reached(change, command):
    assert change(*versions(COMMANDS[command])).impact().command == command


def test_impact_goes_from_a_decorator_to_what_it_wraps(change):
    tree = """
=== app.py
def retry(times):
    return <times|lambda f: f>
@retry(2)
def work(): ...
def rest(): ...
=== test_app.py
from app import rest, work
def test_work(): work()
def test_rest(): rest()
"""
    assert [one.id for one in change(*versions(tree)).impact().tests] == ["test_app.py::test_work"]
