"""`check` on the keys of patterns, tags and models, and on imports that a script lacks."""

import pytest

from indexer.analysis.change.version import Version
from indexer.analysis.check.reads import with_reads
from tests.changes.marked import marked_lines, versions
from tests.support import FIXTURES

MODELS = """
=== m.py
from dataclasses import dataclass
from typing import TypedDict
from django.db import models
from pydantic import BaseModel, Field
from rest_framework import fields
class User(BaseModel):
    «full_name|display_name»: str
class Options(TypedDict):
    «max_rows|row_limit»: int
class Order(models.Model):
    «grand_total|total_due» = models.IntegerField()
class Code(fields.Field):
    «required = False|pass»
"""
TREES = {
    "a destructured field": """
=== t.ts
export interface State { «isLoading|isPending»: boolean; n: number }
export declare function useThing(): State;
=== a.tsx
import { State, useThing } from "./t";
function A() { const { isLoading } = useThing(); if (isLoading) return 1; } // HERE
function B({ isLoading }: State) { if (isLoading) return 1; } // HERE
function C() { const { isLoading: busy, ...rest } = useThing(); } // HERE
«|function F({ "n": n, ["n"]: m, [key]: o }: State) {}»
function D({ isLoading }: { isLoading: boolean }) { return !isLoading; }
«|function E() { const { nope, n } = useThing(); } // HERE»
""",
    "a prop": """
=== b.tsx
import React, { FC } from "react";
interface P { «title|head»: string }
export const A: React.FC<{ «text|caption»: string }> = (p) => null;
export const B: FC<P> = (p) => null;
export const C = React.forwardRef<any, P>((p, ref) => null);
export const D: Polymorphic<P> = (p: P) => null;
export const E = React.memo((p: P) => null) as Polymorphic<P>;
export const F = withTheme((p: P) => null);
export function G<T>(p: P & T) {}
=== a.tsx
import { A, B, C, D, E, F, G } from "./b";
<A text="a" />; // HERE
<B title="a" />; // HERE
<C title="a" />; // HERE
«|<B variant="a" />; // HERE»
«|<B head="a" data-id="1" css={1} key="1" />;»
«|[<D as="a" />, <E as="a" />, <F as="a" />, <G as="a" />];»
""",
    "a new key of a literal": """
=== a.ts
const theme = { size: () => 1, colours: { ink: 1 } };
«|theme.colours.ink;»
«|theme.shades; // HERE»
interface Options { depth: number }
interface Open { [key: string]: number }
function walk(options: Options, more?: Open) {}
«|walk({ depth: 1, follow: true }); // HERE»
«|walk({ depth: 1 }, { any: 1 });»
«|walk({ depth: 1, follow: true } as Options);»
""",
    "a model's keyword": MODELS
    + """=== use.py
from m import Code, Options, Order, User
User(full_name="a")  # HERE
Options(max_rows=1)  # HERE
Order(grand_total=1)  # HERE
Order.objects.filter(grand_total=1)  # HERE
Order.objects.annotate(grand_total=1)
Code(required=True)
«|User(display_name="a", age=1)  # HERE»
«|Order(buyer_id=1)»
=== test_use.py
from m import User
«|User(age=1)»
""",
    "a model that keeps the old name": MODELS.replace(
        "»: str", '»: str« | = Field(alias="full_name")»'
    )
    + '=== use.py\nfrom m import User\nUser(full_name="a")\n«|User(fullName="a")»\n',
    "what a model's library or settings give": """
=== m.py
from django.db import models
from pydantic import BaseModel
from sqlalchemy.orm import DeclarativeBase
from conf import CAMEL
class Order(models.Model):
    «id = models.AutoField()|»
    «owner_id = models.IntegerField()|owner = models.ForeignKey(1)»
class Post(DeclarativeBase):
    «author = relationship()|pass»
class Page(BaseModel):
    model_config = CAMEL
    «pageSize|page_size»: int
def relationship(*a, **b): ...
=== conf.py
CAMEL = {}
«|posts = dict(backref="author")»
=== use.py
from m import Order, Page, Post
Order(id=1, owner_id=1), Post(author=1), Page(pageSize=1)
«|Page(pageCount=1)»
""",
    "a type that takes any key": """
=== react.d.ts
declare module "react" { interface Attributes { testID?: string } }
=== a.tsx
enum Field { Age = "age" }
interface Form { [Field.Age]: number; name: string }
interface Empty {}
function send(form: Form, more?: Empty) {}
function Tab(props: Named) {}
interface Named { name: string }
«|send({ age: 1, name: "" }, { user: 1 });»
«|<Tab name="" testID="" />;»
«|function kind({ constructor }: Named) {}»
""",
    "a sibling in a package's bare folder": """
=== src/__init__.py
=== src/etl/helpers.py
def «load|read»(): ...
=== src/etl/run.py
from helpers import load  # HERE
«|from helpers import save  # HERE»
""",
    "another name for a generated class": """
=== api/__init__.py
=== a.py
«|from api.logo_pb2 import Logo as LogoProto»
«|LogoProto()»
""",
    "a Go package that only a type names": """
=== go.mod
module x.test/m
=== a.go
package m
import "io"
«|func f(c context.Context) {} // HERE»
func g(io io.Reader«|, w io.Writer») {}
=== lease/lease.go
package lease
type ID struct{}
=== b.go
package m
import "x.test/m/lease"
import "y.test/tls-go1"
// See y.test/tls-go1.Alert.
«|type Store interface {»
«|    Put(lease lease.ID,»
«|        next lease.ID) lease.ID»
«|}»
«|var alert tls.Alert»
=== c.go
package m
«|import "x.test/m/lease"»
«|func all(ids ...lease.ID) {}»
""",
    "a literal whose type makes a parameter optional": """
=== a.ts
type Cursor = { peek(at?: number): number; read(): number };
const cursor: Cursor = {
  peek(at) { return 1; },
  read() { return «1|this.peek()»; },
};
""",
    "what React's types give": """
=== a.tsx
«import React from "react";|»
interface Props { «children: string;|» size: number }
export const A = ({ children }: «Props|React.PropsWithChildren<Props>») => null;
export const B: React.FC = () => null;
export const C = () => React.useId(); // HERE
""",
    "a literal that passes a lost field on": """
=== a.ts
interface Source { «border: string;|» size: number }
export function read(source: Source) {
  const border = source.border; // HERE
  return { border, reset() {} }; // HERE
}
=== b.ts
import { read } from "./a";
export const { border } = read({ size: 1 });
""",
    "what only looks like a doubt": """
=== src/shop/__init__.py
=== src/shop/cart.py
=== test_cart.py
import src.shop.cart
«|from shop.cart import made_up  # HERE»
=== a.ts
class Cart { items = {}; put(id: string) { this.items = { [id]: 1 }; } }
function isFull(cart: Cart): boolean { return true; }
function isBag(cart: Cart): cart is Bag { return true; }
«|new Cart().addItem(); // HERE»
«|function f(one: Cart) { if (isFull(one)) one.madeUp(); } // HERE»
«|function g(two: Cart) { if (isBag(two)) two.zip(); }»
""",
    "a type that is not the one it seems": """
=== a.ts
interface Item { size: number }
interface Full { size: number; label: string }
class Job { run: (full: Full) => void = (item: Item) => {}; }
«|new Job().run({ size: 1, label: "" });»
«|function named<Item extends { label: string }>(o: Item): Item { return { ...o, label: "" }; }»
«|function f(item: Item) { const loose: any = item;»
«|  const { secret } = loose; }»
""",
    "globals that are set in bulk": """
=== toast.js
export function showToast() {}
Object.assign(globalThis, { showToast });
=== a.js
«|export const a = showToast();»
""",
    "an import that a script lacks": """
=== lib.tsx
export function formatPrice() {}
export function Badge() {}
export function matchMedia() {}
export class Image {}
export function trackEvent() {}
window.trackEvent = trackEvent;
=== a.tsx
export const a = 1;
«|formatPrice(); // HERE»
«|<Badge />; // HERE»
«|matchMedia(); new Image(); trackEvent(); fromElsewhere();»
=== plain.js
«|formatPrice();»
=== site/package.json
{"dependencies": {"nuxt": "3"}}
=== site/b.ts
«|export const b = formatPrice();»
""",
    "an anonymous class": """
=== Repo.java
interface Repo { void find(«|int id»); «|void drop();» }
enum Mode implements Repo { ON { public void drop() {} }; public void find(«|int id») {} }
=== Use.java
class Use {
  Repo repo = new Repo() {
    public void find() {} // HERE
  };
}
""",
    "a choice of context managers": """
=== a.py
def f(a, b):
    pass
«|    with a if b else b as one, a if a else b if b else a as two:»
«|        return one, two»
«|    return three  # HERE»
""",
    "a module that stands in for another": """
=== app/__init__.py
=== app/old.py
«def load(): ...|import sys»
«|from . import new»
«|sys.modules[__name__] = new»
=== app/new.py
«|def load(): ...»
=== use.py
from app.old import load
""",
    "a method that is now mixed in": """
=== store.js
class Store { «loadAll() {}|» save() { this.loadAll(); } }
«|Object.assign(Store.prototype, require("./more"));»
=== more.js
«|module.exports = { loadAll() {} };»
""",
}


@pytest.mark.parametrize("case", TREES)
def test_just_the_marked_lines_are_reported(change, tmp_path, case):
    found = change(*versions(TREES[case])).check().findings
    assert sorted({(one.file, one.line) for one in found}) == marked_lines(tmp_path, TREES[case])


def test_a_finding_says_where_the_name_went(change):
    tree = (
        "=== a.py\n«def load(): ...|»\n=== b.py\n«|def load(): ...»\n=== c.py\nimport a\na.load()"
    )
    (finding,) = change(*versions(tree)).check().findings
    assert finding.message.endswith("but a.py no longer provides it; moved to b.py?")


@pytest.mark.parametrize("ending", ["cpp", "go", "java", "php", "py", "rs", "ts", "tsx"])
def test_the_query_for_reads_leaves_the_interface_as_the_index_has_it(ending):
    files = [Version(one.name, one.read_text("utf-8")) for one in FIXTURES.rglob(f"*.{ending}")]
    assert files
    assert [o.path for o in files if with_reads(o).interface != o.facts.interface] == []
