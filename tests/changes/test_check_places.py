"""`check` on uses whose place makes them look like a declaration, or like a library's name."""

import pytest

from tests.changes.marked import marked_lines, versions

TREES = {
    "a package that is named like the import that it drops": """
=== go.mod
module m
=== log/log.go
package log
«import "log"|»
func Info() { «log.Print|println»("a") }
""",
    "a type that the language has come to have": """
=== t.ts
«export type NoInfer<T> = T|»
export type «Own|Mine» = 1
=== a.ts
«import type { NoInfer, Own } from './t'|export {}»
function f<T>(a: NoInfer<T>) {}
function g(a: Own) {} // HERE
""",
    "an invented method of a parent": """
=== A.java
class A { void close() {} }
class B extends A {
  void stop() { super.«close|closeAll»(); } // HERE
  String text() { return super.«close|toString»(); }
}
=== a.ts
class A { close() {} }
class B extends A {
  stop() { super.«close|closeAll»() } // HERE
}
=== a.py
class A:
    def close(self): ...
class B(A):
    def stop(self): super().«close|close_all»()  # HERE
class Base:
    def close(self): ...
class Other:
    def close_all(self): ...
class Joined(Base):
    def stop(self): super().«close|close_all»()
class Both(Joined, Other): ...
class LogMixin(A):
    def stop(self): super().«close|close_all»()
""",
    "a call on super in a class that may get another parent": """
=== named.py
class TimeMixin: ...
class Audited(TimeMixin):
    def stop(self): «pass|super().halt()»
=== told.py
class Root: ...
class Timed(Root):
    "A mix-in for stores."
    def stop(self): «pass|super().halt()»
=== given.py
class Root: ...
class Logged(Root):
    def stop(self): «pass|super().halt()»
def logged(base):
    class Both(Logged, base): ...
=== made.py
class Root: ...
class Store:
    def save(self): ...
class Counted(Root):
    def save(self): «pass|super().save()»
    def on_save(self): «pass|super().on_save()»  # HERE
Both = type("Both", (Counted, Store), {})
""",
    "a class that is used only by its static methods": """
=== a.py
from abc import ABC, abstractmethod
class Connector(ABC):
    «|@abstractmethod»
    def run(self): ...
class Listing(Connector):
    @staticmethod
    def names(): ...
class Shell(Connector):  # HERE
    def start(self): ...
""",
    "a field whose name a parameter has": """
=== Order.java
class Order {
  private int «price|cost»;
  Order(int price) { this.«price|cost» = price; }
  int total() { return price * 2; } // HERE
  int other(int[] all) { for (int price : all) { return price; } }
}
""",
    "a field or a variant that is named after its type": """
=== go.mod
module m
=== config.go
package m
type «Config|Settings» struct{}
const «Red|Rose» = 1
=== server.go
package m
type Server struct {
    Config *Config // HERE
}
var names = map[int]string{Red: "red"} // HERE
var server = Server{Config: nil}
=== app/use.go
package app
import "m"
func f() { var one m.Config } // HERE
=== a.rs
struct «Note|Memo»;
enum Message {
    Note(u8),
    «Dark|Dim»,
}
fn f(note: &Note) {} // HERE
impl Message { fn dark() -> Self { Self::Dark } } // HERE
""",
    "constants in lambdas and sizes": """
=== A.java
class A {
  static final int «MOST|LIMIT» = 1;
  void a(int x) { switch (x) { case MOST: } }
  Supplier b = () -> MOST; // HERE
}
=== a.h
constexpr int «kMost|kLimit» = 1;
=== a.cc
#include "a.h"
struct S { char all[kMost]; }; // HERE
enum U { First = kMost }; // HERE
""",
    "a C# type as a parameter's and in a pattern": """
=== i.cs
interface «IRepo|IStore» { «|static int Count { get; set; }» }
=== s.cs
class Service {
  public Service(IRepo repo) {} // HERE
  object Cast(object a) => a as IRepo; // HERE
}
""",
    "TypeScript's `typeof` and typed literals": """
=== a.ts
const «schema|shape» = 1
export type User = typeof schema // HERE
interface Order { «price|cost»: number }
const all: Order[] = [{ price: 1 }] // HERE
const one = async (): Promise<Order> => ({ price: 1 }) // HERE
""",
    "Python's annotations": """
=== tree.py
class «Node|Knot»:
    def add(self, child: "Node"): ...  # HERE
    def kind(self) -> Literal["Node"]: ...
=== use.py
import tree
root: tree.Node = None  # HERE
""",
    "names that the new code declares itself": """
=== a.h
«typedef float Scalar;|»
«|template <class Scalar> Scalar norm(const Scalar& a) { return a; }»
=== a.rs
«fn walk() {}|struct Walker; impl Walker { fn walk(&self) {} }»
=== lib/a.rb
«LIMIT|MOST» = 1
=== spec/a_spec.rb
describe "a" do
  LIMIT = 5
  it { p LIMIT }
end
""",
    "the same word in another role": """
=== a.cs
class D {
  int «timeout|_timeout»;
  public Version «Version|Api» { get; set; }
  (int timeout, int n) Get(Version other) => (timeout: 1, n: Lib.Wait(timeout: 2));
}
=== a.rs
fn «format|render»() {}
#[serde(format)]
struct A<'format> { a: &'format u8 }
fn f() { format!("a"); vec![B { format: 1 }]; }
enum «Inner|Kind» { Raw }
fn g() { use self::«Inner|Kind»::*; let _ = Raw; }
=== a.tsx
const «label|text» = 1
export type Row = { [label: string]: string }
export const one = <label />
=== a.py
«batch|size» = 1
def f(x: Float[Array, "batch dim"]): ...
""",
    "a Java type of one word under the tree's own interface": """
=== p/Api.java
package p;
import java.time.Duration;
interface Api {}
=== p/Own.java
package p;
class Own implements Api {
  «|Duration wait; // HERE»
}
""",
    "a Ruby constant as a key and as a value": """
=== user.rb
class User
  «LOCKED|BLOCKED» = 3
  LABELS = { LOCKED => "locked" } # HERE
  def lock
    self.status = LOCKED # HERE
  end
end
""",
    "a type after `const`, or before `=`": """
=== t.h
typedef struct { int n; } «job_t|work_t»;
=== a.c
#include "t.h"
int f(const job_t *t) { return t->n; } // HERE
=== t.ts
export interface «Job|Work» {}
const first: Job = {} // HERE
=== u.ts
function f<Job = string>(one: Job) {}
""",
    "the initial value of a C# variable": """
=== p.cs
class Q {
  const int «Most|Limit» = 3;
  int A() { int y = Most; return y; } // HERE
}
""",
    "C#'s required properties": """
=== i.cs
interface IEncoder { «|int Rank { get; }» int Own => 1; }
abstract class Base { «|public abstract int Size { get; set; }» public int Kept { get; set; } }
=== e.cs
class Encoder : IEncoder {} // HERE
class Derived : Base {} // HERE
class Whole : Base, IEncoder { public int Rank => 1; public override int Size { get; set; } }
""",
    "a scope of Rails": """
=== post.rb
class Post < ActiveRecord::Base
  scope :«on_front_page|on_first_page», -> { all }
end
=== use.rb
Post.on_front_page # HERE
""",
    "a helper that code and a view both call": """
=== app/helpers/links_helper.rb
module LinksHelper
  def «link_to_issue|issue_link»(issue)
    issue.to_s
  end
  def tip(issue)
    link_to_issue(issue) # HERE
  end
end
=== app/views/a.html.erb
<%= link_to_issue(@issue) %> HERE
""",
    "a Java call under a wildcard": """
=== p/Use.java
package p;
import java.util.*;
class Use {
  void a() { «|invented(); // HERE»
  }
  class Inner extends Thread { void b() { «|interrupt();» } }
}
=== p/Static.java
package p;
import static java.lang.Math.*;
class Static { void a() { «|abs(1);» } }
""",
    "a nested type that a library's class may have": """
=== p/A.java
package p;
import javax.naming.Context;
class A {}
=== p/Words.java
package p;
class Words extends lib.Mapper { «|void map(Context context) {}» }
""",
    "a Go function of another package in the folder": """
=== go.mod
module m
=== gen.go
//go:build generate
package main
«func run() {}|»
=== a.go
package m
func run() {}
func f() { run() }
""",
    "a CommonJS module that is passed on": """
=== a.js
exports.first = () => {}
=== b.js
function second() {}
module.exports = { second }
=== index.js
module.exports = require("./«b|a»")
=== use.js
const { second } = require("./index")
second() // HERE
""",
}


@pytest.mark.parametrize("name", TREES)
def test_just_the_marked_lines_are_reported(change, tmp_path, name):
    findings = change(*versions(TREES[name])).check().findings
    assert sorted({(f.file, f.line) for f in findings}) == marked_lines(tmp_path, TREES[name])
