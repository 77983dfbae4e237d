"""`check` on names that are not there. A line that ends in `!RULE` must be found, and no other."""

import re
from pathlib import Path

SHOP = """
    === shop/__init__.py
    === shop/cart.py
    import os

    LIMIT = 3

    class Base:
        def save(self): ...

    class Cart(Base):
        def total(self):
            return LIMIT + 1

    def make():
        return Cart()
    """


def assert_marked(index):
    root = Path(index.root)
    marked = {
        (path.relative_to(root).as_posix(), number, mark[1])
        for path in root.rglob("*.*")
        if path.is_file() and not {".git", ".mapgen"} & set(path.parts)
        for number, line in enumerate(path.read_text().split("\n"), 1)
        if (mark := re.search(r"!(missing|removed)$", line))
    }
    answer = index.check(limit=0)
    assert {(one.file, one.line, one.rule) for one in answer.findings} == marked
    return [one.message for one in answer.findings]


def test_invented_python_names(change):
    after = """
        === shop/use.py
        from shop import cart
        from shop.cart import Cart, make
        from shop.cart import Basket  # !missing
        from shop.nowhere import thing  # !missing
        from .absent import other  # !missing
        import shop.deep.down  # !missing

        def run(given):
            Basket()
            thing()
            make().save()
            make().totals()  # !missing
            cart.build()  # !missing
            Cart.create()  # !missing
            invented()  # !missing
            given.anything()
            try:
                make().pay()  # !missing
            except Exception:
                pass
        """
    messages = assert_marked(change(SHOP, after))
    assert "Cart (shop/cart.py) has no `totals`; did you mean `total`?" in messages


def test_members_that_may_be_there_are_left_alone(change):
    after = """
        === .gitignore
        built.py
        === shop/fast.pyx
        === shop/filled.py
        globals().update(a=1)
        === shop/clone.py
        class Empty: ...
        def clone(model):
            copy = Empty()
            copy.__class__ = model
            copy.prepare()
        === shop/broken.py
        def hidden(:
        === shop/use.py
        import json
        from outside import Model, Meta
        from shop import fast, filled, built, broken
        from shop.cart import Cart, Base
        try:
            from shop.cart import Optional
        except ImportError:
            Optional = None

        class Row(Model): ...
        class Made(metaclass=Meta): ...
        class Proxy:
            def __getattr__(self, name): ...
        class Filled:
            def __init__(self, **all):
                for name in all:
                    setattr(self, name, all[name])
        class Greets:
            def greet(self):
                return self.name()
        class Named:
            def name(self): ...
        class Person(Greets, Named): ...
        class LoneMixin:
            def run(self):
                self.hook()

        def run(base: Base):
            Row().a(), Made().b(), Proxy().c(), Filled().d(), json.e(), filled.a(), broken.hidden()
            base.total()
            Cart.patched = run
            Cart().patched()
            if hasattr(base, "maybe"):
                base.maybe()
            Cart().waived()  # type: ignore
            Cart().really_absent()  # !missing
        """
    assert_marked(change(SHOP, after))


def test_a_module_or_a_class_that_is_made_anew_may_have_more(change):
    before = """
        === loop.py
        import sys
        del sys.modules["loop"]
        === builder.py
        class Builder:
            @classmethod
            def make(cls, other):
                class Case(cls, other): ...
        """
    after = """
        === use.py
        import loop
        from builder import Builder
        loop.run()
        class Checks(Builder):
            def go(self): self.assertEqual(1, 1)
        class Shared:
            def go(self): self.assertTrue(1)
        class Both(Builder, Shared): ...
        absent()  # !missing
        """
    assert_marked(change(before, after))


def test_a_descriptor_reads_as_what_it_returns(change):
    before = """
        === a.py
        class lazy:
            def __get__(self, instance, owner): return self.make(owner)
        class Canvas:
            manager = lazy()
            @classmethod
            def open(cls): ...
        """
    after = before.replace("cls): ...", "cls): cls.manager.create()")
    assert_marked(change(before, after))


def test_a_record_has_only_its_components(change):
    before = "=== P.java\nrecord P(int x) {}\n=== Q.java\nrecord Q(int... all) {}\n"
    after = """
        === U.java
        class U { void f(P p, Q q) { p.x(); p.hashCode(); q.all();
          p.getX(); } } // !missing
        """
    assert_marked(change(before, after))


def test_an_old_fault_is_not_the_changes(change):
    before = "=== a.py\ndef f():\n    gone(1)\n"
    after = "=== a.py\ndef f():\n    gone(2)\n    other()  # !missing\n"
    assert_marked(change(before, after))


def test_removed_python_names(change):
    before = """
    === shop/old.py
    def helper(): ...
    === shop/use.py
    from shop import cart
    from shop.cart import make  # !removed
    from shop.old import helper  # !removed

    class Other:
        def total(self): ...

    def run(unknown, LIMIT):
        cart.Cart().total()  # !removed
        callback = cart.Cart().total  # !removed
        Other().total(), unknown.total(), cart.Cart().save(), LIMIT + 1
        return 2 * cart.LIMIT  # !removed
    """
    after = """
        === shop/cart.py
        class Base: ...

        class Cart(Base):
            def save(self):
                os.getcwd()  # !removed

            def sum(self):
                return LIMIT + 1  # !removed
        """
    messages = assert_marked(change(SHOP + before, after, delete=["shop/old.py"]))
    assert "`shop.old` is still imported, but shop/old.py is removed" in messages


def test_a_rename_names_the_new_name(change):
    before = "=== a.py\ndef old(): ...\n=== b.py\nimport a\na.old()  # !removed\n"
    (message,) = assert_marked(change(before, "=== a.py\ndef new(): ...\n"))
    assert message.endswith("renamed to `new`?")


def test_a_name_that_moved_and_is_offered_again_is_not_removed(change):
    before = "=== a.py\ndef f(): ...\n=== b.py\nfrom a import f\nf()\n"
    assert_marked(change(before, "=== a.py\nfrom c import f\n=== c.py\ndef f(): ...\n"))


def test_a_removed_import_whose_name_stands_in_another(change):
    before = "=== a.py\nimport os\nfrom json import dumps\n"
    after = "=== a.py\nfrom os import sep\ndef f():\n    from json import dumps\n    dumps(sep)\n"
    assert_marked(change(before, after))


def test_a_javascript_name_that_is_exported_from_its_new_place(change):
    function = "export function f() {}\n"
    assert_marked(
        change(
            f"=== a.js\n{function}", f"=== a.js\nexport {{ f }} from './b';\n=== b.js\n{function}"
        )
    )


def test_a_moved_file_breaks_imports_in_both_directions(change):
    moved = "import { a } from './a'; // !removed\nexport const b = a;\n"
    before = f"""=== a.ts\nexport const a = 1;\n=== b.ts\n{moved}=== c.ts
import {{ b }} from './b'; // !removed\n"""
    messages = assert_marked(change(before, f"=== lib/b.ts\n{moved}", delete=["b.ts"]))
    assert "`./b` is still imported, but b.ts is now lib/b.ts" in messages


def test_go(change):
    before = """
        === go.mod
        module example.test/shop
        === cart/cart.go
        package cart
        const Limit = 1
        type Cart struct{}
        func (c Cart) Total() int { return 0 }
        === cart/more.go
        package cart
        func more(c Cart) int {
            c.Total() // !removed
            return Limit + 1 // !removed
        }
        """
    after = """
        === cart/cart.go
        package cart
        type Cart struct{}
        === main.go
        package main
        import (
            "fmt"
            "example.test/shop/cart"
        )
        type Wrapped struct{ fmt.Stringer }
        func main() {
            cart.Build() // !missing
            cart.Cart{}.Pay() // !missing
            invented() // !missing
            fmt.Println(len(Wrapped{}.String()))
        }
        """
    assert_marked(change(before, after))


def test_java(change):
    before = """
        === shop/Cart.java
        package shop;
        class Cart { int total() { return 0; } }
        class Gone {}
        === app/App.java
        package app;
        import shop.Gone; // !removed
        === shop/Use.java
        package shop;
        class Use {
            void run(Cart cart) {
                cart.total(); // !removed
            }
        }
        """
    after = """
        === shop/Cart.java
        package shop;
        class Cart { int sum() { return 0; } }
        === shop/Bean.java
        package shop;
        @lombok.Data class Bean { int size; }
        === shop/New.java
        package shop;
        enum Kind { ONE }
        class New {
            void run(Cart cart, Bean bean) {
                cart.pay(); // !missing
                invented(); // !missing
                cart.toString(); bean.getSize(); Kind.values(); hashCode();
            }
        }
        """
    assert_marked(change(before, after))


def test_typescript(change):
    before = """
        === cart.ts
        export class Cart { total() {} }
        export function shared() {}
        === old.ts
        import { shared } from './cart'; // !removed
        """
    after = """
        === cart.ts
        export class Cart { total() {} }
        function shared() {}
        === use.ts
        import { Cart, Basket } from './cart'; // !missing
        import { x } from './nowhere'; // !missing
        import logo from './logo.svg?url';
        import { y } from 'outside';
        new Cart().sum(); // !missing
        new Cart().toString();
        // @ts-expect-error
        new Cart().wrong();
        describe('a global', y.z());
        interface Callable { (): void }
        function run(it: Callable) { it.call(null); }
        """
    assert_marked(change(before, after))


def test_a_default_export_that_is_lost_or_invented(change):
    before = """
        === src/cart.ts
        export default function make() {}
        === src/price.ts
        const price = 1; export default price;
        === src/kept.ts
        export default class {}
        === src/named.ts
        export const limit = 3;
        === src/old.js
        exports.run = function () {};
        === src/assigned.ts
        const all = {}; export = all;
        === src/Card.vue
        <script setup lang="ts">
        export interface Props {}
        </script>
        === src/page.ts
        import create from './cart';  // !removed
        import cost from './price';  // !removed
        export { default as again } from './cart';  // !removed
        import Kept from './kept';
        import * as whole from './cart';
        create();
        """
    after = """
        === src/cart.ts
        export function make() {}
        === src/price.ts
        export const price = 1;
        === src/use.ts
        import limit from './named';  // !missing
        import old from './old';
        import all from './assigned';
        import Card from './Card.vue';
        import Kept from './kept';
        const named = require('./named');
        """
    messages = assert_marked(change(before, after))
    assert "src/named.ts has no default export; import a name in braces" in messages
    assert "src/cart.ts no longer has the default export that is imported here" in messages


def test_a_property_and_a_class_have_members_of_their_own(change):
    after = """
        === car.py
        from engine import Engine
        class Car:
            @property
            def engine(self) -> Engine: ...
            @engine.setter
            def engine(self, new): ...
        def use(car: Car):
            Car.engine.fget(car)
            car.engine.fget()  # !missing
        === b.ts
        import { A } from "./a";
        A.bind(null);
        new A().bind(null); // !missing
        """
    assert_marked(change("=== engine.py\nclass Engine: ...\n=== a.ts\nexport class A {}\n", after))
