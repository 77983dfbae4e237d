"""`check` on types that are no plain classes, and on methods that change their kind."""

import pytest

from tests.changes.marked import marked_lines, versions

GO = "\n=== go.mod\nmodule example.test/m\n"
TREES = {
    "a receiver that is no longer of its declared type": """
=== a.py
class Url:
    def strip(self, n): ...
class Other:
    def go(self): ...
def convert(u: Url, v: Url, rows: list[Url], s: slice):
    <|u.nope()  # HERE>
    u = str(u)
    <|u.strip().upper()>
    v = library.parse(v)
    <|v.keys(), rows[s].copy()>
def loop():
    x = y = Url()
    for i in range(2):
        <|i and x.go()>
        <|i and y.go()  # HERE>
        x = Other()
    y = Other()
""",
    "names that are given another way": """
=== a.py
def helper(<|context, >a): ...
def wrap(function):
    return lambda *given: function(None, *given)
<|helper = wrap(helper)>
class Box:
    def __init__(self):
        <self.items = []|self.__dict__.update(items=[])>
=== b.py
from a import Box, helper
helper(Box().items)
""",
    "a named tuple": """
=== a.py
from typing import NamedTuple
class Point(NamedTuple):
    <x|left>: int
    y: int
=== b.py
from a import Point
def use(p: Point):
    <|p._replace(y=1), p._asdict(), p.count(1), p._fields, Point._make([])>
    <|p.z  # HERE>
    return p.x  # HERE
""",
    "a Python method of another kind": """
=== a.py
class Codec:
    <@classmethod|>
    def load(cls, text): ...
    <|@property>
    def size(self): return 1
    <|@property>
    def reset(self): return self.callback<()|>
    def plain(self): ...
@singleton
class Only:
    def plain(self): ...
=== b.py
from a import Codec, Only
def use(c: Codec):
    Codec.load("x")  # HERE
    c.load("x"), c.reset()
    <|Codec.plain(c), Only.plain()>
    <|Codec.plain()  # HERE>
    return c.size()  # HERE
""",
    "literals of TypeScript": """
=== a.ts
import { Lib, lib } from "lib"
export type User = { name: string }
export type Both = { name: string } & Lib
export type Keyed = { name: string; [key: string]: string }
export const api = { load() { <|this.added()> }, save: function (id: string<|, n: number>) {} }
export const typed: Lib = { load() {} }
export const cast = { load() {} } as Lib
export const spread = { ...lib, load() {} }
=== b.ts
import { User, Both, Keyed, api, typed, cast, spread } from "./a"
api.save("a") // HERE
function first<T extends { id: string }>(all: T[]): T { return all[0] }
export function use(user: User, both: Both, keyed: Keyed, tested: User) {
  <|user.email // HERE>
  <|first([{ id: "a", size: 1 }].map(one => ({ ...one, more: 1 }))).more>
  <|api.fetchAll() // HERE>
  <|both.x; keyed.x; typed.x(); cast.x(); spread.x(); user.toString()>
  <|if (tested instanceof frame.Range) tested.collapse()>
}
""",
    "objects and literal types that have more than they show": """
=== a.ts
enum Event { Open = "open" }
const mock = { send() {} } as any
const handlers = { [Event.Open]() {}, other() {} }
type Sized = { length: number }
export function use(text: Sized, list: Sized, plain: Sized) {
  <|mock.status(); handlers.open(); plain.toLocaleString()>
  <|if (typeof text == "string") text.trim()>
  <|if (Array.isArray(list)) list.map(String)>
}
""",
    "props and data that move elsewhere": """
=== A.vue
<template>{{ total }} {{ count }} {{ itemCount }}</template>
<script>
import { shared, initial } from "library"
export default {
  props: { <total: Number, itemCount: Number|...shared, "item-count": Number> },
  data() { return <{ count: 1, reset() {} }|initial()> },
}
</script>
""",
    "calls of Rust that mean another item": """
=== Cargo.toml
[package]
name = "a"
=== src/lib.rs
struct Plain;
impl Plain { fn name() {} fn into() {} }
trait Named { fn name(&self) {} }
impl Named for Plain {}
struct Rgb(u8, u8, u8);
enum Colour { Rgb(Rgb) }
struct Three(u8, u8, u8);
fn run(plain: Plain, rgb: Rgb, three: Three) {
    use Colour::*;
    <|plain.name(); Rgb(rgb); plain.into();>
    <|let first; Three(first, ..) = three;>
}
""",
    "an embedded type": GO
    + """=== base.go
package a
type <Base|Core> struct{}
=== a.go
package a
type Store struct {
	Base // HERE
}
""",
    "Go's types that are no structs": GO
    + """=== kind.go
package a
import "net/http"
type Kind int
type Hash [20]byte
type Wrapped struct{ http.Header }
func (k Kind) <Label|Title>() {}
func (h Hash) <IsZero|IsEmpty>() {}
=== use.go
package a
func Use(k Kind, h Hash, w Wrapped) {
	k.Label() // HERE
	h.IsZero() // HERE
	<|k.Nope() // HERE>
	<|w.Values("a")>
}
""",
    "an asserted interface": GO
    + """=== api/store.go
package api
type Store interface {
	Put(a, b int)
	<|Delete()>
}
type Reader interface{ Get(key string) }
type Never interface{ Absent() }
=== a.go
package a
import (
	"example.test/m/api"
	"library"
)
type Memory struct{}
type Wrapped struct{ library.Base }
var _ api.Store = (*Memory)(nil) // HERE
var (
	_ api.Reader = &Memory{} // HERE
	_ api.Never = new(Memory)
	_ api.Store = Wrapped{}
	_ api.Store = new(Memory).Inner()
)
=== b.go
package a
func (m *Memory) Get(<|n int, >key string) {}
func (m *Memory) Put(int, int) {}
""",
    "tuples and receivers of Rust": """
=== Cargo.toml
[package]
name = "a"
=== src/lib.rs
pub struct Plain;
pub struct Pair(u8<|, u8>);
pub struct Built(u8<|, #[cfg(test)] u8>);
pub enum Mode {
    Fast(u8<|, u8>),
}
impl Plain {
    pub fn size(<&self|>) {}
}
pub fn run(plain: Plain) {
    Mode::Fast(1); // HERE
    Pair(1); // HERE
    Built(1);
    plain.size(); // HERE
}
""",
}


@pytest.mark.parametrize("name", TREES)
def test_just_the_marked_lines_are_reported(change, tmp_path, name):
    answer = change(*versions(TREES[name])).check()
    assert sorted((o.file, o.line) for o in answer.findings) == marked_lines(tmp_path, TREES[name])
    assert answer.unparsed == []
