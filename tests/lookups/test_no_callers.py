"""An answer of "no callers" is one that an agent acts on, so a doubt has to show."""

import pytest

from indexer.index import Index
from tests.changes.marked import marked_lines
from tests.support import git, mapgen, write_tree


def callers(root, symbol):
    (called,) = Index(root).callers(symbol).definitions
    return [(one.file, one.line, one.confidence) for one in called.callers]


def test_an_alias_lists_the_calls_that_are_written_with_its_name(tmp_path):
    write_tree(tmp_path, "=== a.py\nclass Engine: ...\nMotor = Engine\nMotor()\nEngine()\n")
    assert callers(tmp_path, "Motor") == [("a.py", 3, "exact")]


def test_a_method_that_is_passed_from_an_unknown_receiver_is_possible(tmp_path):
    write_tree(
        tmp_path,
        """
        === a.py
        class Worker:
            def run_loop(self): ...
            def size(self): ...
        def start(thing):
            schedule(thing.run_loop, thing.size)
        """,
    )
    assert callers(tmp_path, "run_loop") == [("a.py", 5, "possible")]
    assert callers(tmp_path, "size") == []


@pytest.mark.parametrize(
    "tree",
    [
        "=== a.py\nclass A:\n  def reload(self): ...\nclass B:\n  def reload(self): ...\n"
        "=== use.py\ndef use(kind: type):\n  kind.reload()\n",
        "=== a.js\nclass A { reload() {} }\nclass B { reload() {} }\n"
        "module.exports = registry[name];\n=== use.js\nconst it = require('./a');\nit.reload();\n",
    ],
)
def test_a_receiver_that_may_be_anything_is_not_taken_for_an_outside_one(tmp_path, tree):
    ((_, *site),) = callers(write_tree(tmp_path, tree), "A.reload")
    assert site == [2, "possible"]


def test_a_method_that_the_language_calls_says_so(tmp_path):
    write_tree(tmp_path, "=== a.py\nclass A:\n  def __call__(self): ...\n  def call(self): ...\n")
    assert "without its name" in mapgen(tmp_path, "callers", "A.__call__").stdout
    assert "without its name" not in mapgen(tmp_path, "callers", "A.call").stdout


@pytest.mark.parametrize(
    "declared", ["interface Db { save(): void }", "type Db = { save(): void }"]
)
@pytest.mark.parametrize(
    "literal",
    [
        "const db: Db = { save() {} }",
        "const db = { save: () => {} } satisfies Db",
        "const open = (): Db => ({ save() {} })",
        "async function open(): Promise<Db> { return { save() {} } }",
        "function open(): Db { const db = { save() {} }; return db }",
        "function open(db: Db) {}; open({ save() {} })",
        "const all: { main: Db[] } = { main: [{ save() {} }] }",
    ],
)
def test_an_object_literal_implements_the_type_that_it_is_written_for(tmp_path, declared, literal):
    source = f"export {declared}\n{literal}\nconst other = {{ save() {{}} }}\n"
    index = Index(write_tree(tmp_path, f"=== a.ts\n{source}const use = (it: Db) => it.save()\n"))
    by_line = {one.line: one.callers for one in index.callers("save").definitions}
    assert [(o.line, o.via, o.confidence) for o in by_line[2]] == [(4, "Db.save", "exact")]
    assert [one.confidence for one in by_line[3]] == ["possible"]  # it only fits the type


def test_a_static_property_is_found_as_php_spells_it(tmp_path):
    write_tree(tmp_path, "=== a.php\n<?php class Config { static $usual = 1; }\n")
    assert Index(tmp_path).callers("Config::$usual").definitions[0].id == "a.php::Config.usual"


def test_a_call_through_a_linked_folder_is_possible(tmp_path):
    write_tree(tmp_path, "=== shared/util.py\ndef work(): ...\n")
    write_tree(tmp_path, "=== app/main.py\nfrom lib.util import work\nwork()\n")
    assert callers(tmp_path, "work") == []
    (tmp_path / "app/lib").symlink_to("../shared")
    assert callers(tmp_path, "work") == [("app/main.py", 2, "possible")]


@pytest.mark.parametrize(
    "tree",
    [
        "=== a.py\nclass Fast:\n  def serve(self): ...\nclass Thin:\n  def serve(self): ...\n"
        "=== use.py\nfrom a import Fast\ndef go(one): (one or Fast()).serve()\n",
        "=== a.js\nexport class Fast { serve() {} }\n=== b.js\nclass Thin { serve() {} }\n"
        "=== use.js\nimport { Fast } from './a'\nfunction go(fast) { fast.serve() }\n",
        *(
            "=== a.rb\nclass Fast; def serve; end; end\nclass Thin; def serve; end; end\n"
            f"=== use.rb\ndef pick(given) = {picked}\ndef go(given) = pick(given).serve\n"
            for picked in (
                "given ? Object.const_get(given) : Fast.new",
                "{}.fetch(given) || Fast.new",
                "(given[:server] ||= Fast.new)",
            )
        ),
    ],
)
def test_a_guess_leaves_the_call_possible_for_the_other_methods(tmp_path, tree):
    write_tree(tmp_path, tree)
    assert [one[1:] for one in callers(tmp_path, "Fast.serve")] == [(2, "likely")]
    assert [one[1:] for one in callers(tmp_path, "Thin.serve")] == [(2, "possible")]
    assert "unresolved" not in mapgen(tmp_path, "callees", "go").stdout.lower()
    assert "possible" not in mapgen(tmp_path, "callers", "Fast.serve", "--depth", "2").stdout


def test_a_bound_method_under_its_own_name_lists_the_calls_of_its_importers(tmp_path):
    write_tree(
        tmp_path,
        """
        === codecs.py
        class Registry:
            def dump(self): ...
        registry = Registry()
        dump = registry.dump
        === use.py
        from codecs import dump, registry
        dump()
        registry.dump()
        """,
    )
    assert callers(tmp_path, "codecs.py:4") == [("use.py", 2, "likely")]


def test_a_private_alias_has_no_callers_in_other_files(tmp_path):
    tree = """
        === log.js
        var Log = module.exports;
        Log.warn = function () {};
        === own.js
        var Log = require("./log");
        var warn = Log.warn;
        module.exports = function () { warn(); };
        === use.js
        require("./own")();
        require("./log").warn();
        """
    assert callers(write_tree(tmp_path, tree), "own.js::warn") == [("own.js", 3, "likely")]


def test_one_of_many_platforms_files_is_not_called_unused(tmp_path):
    tree = "".join(f"=== os{n}/scan.c\nint scan_all() {{ return {n}; }}\n" for n in range(6))
    write_tree(tmp_path, tree + "=== main.c\nint main() { return scan_all(); }")
    assert callers(tmp_path, "os1/scan.c") == [("main.c", 1, "possible")]
    members = Index(tmp_path).confusables("os1/scan.c").groups[0].files
    assert members[0].differs == "other files may call its scan_all"


def test_a_mixin_may_read_what_its_other_section_computes(tmp_path):
    sections = "computed: { size() {} },\nmethods: { show() { return this.size } }"
    write_tree(tmp_path, f"=== mixin.js\nexport default {{ {sections} }}\n")
    assert callers(tmp_path, "size") == [("mixin.js", 2, "possible")]


PROTOTYPES = """
=== t.h
namespace db {
struct Table {
  void put(int key);
  void put(const char* name, int n = 3);
  int get() const;
  int get();
  struct Row { void clear(); };
  Table(const Table&) = delete;
  Table(int size) {}
  virtual void put(double) = 0; };
int helper(unsigned int);
int helper(Size);
void apart(); }
=== t.cc
#include "t.h"
namespace other { int helper(unsigned int n) { return 0; } void apart() {} }
namespace db {
void Table::put(const char* text, int n) {}
void Table::put(int k) { helper(1u); }
int Table::get() { return 1; }
int Table::get() const { return 2; }
void Table::Row::clear() {}
int helper(const unsigned int n) { return 0; }
int helper(Count n) { return 0; } }
void db::apart() {}
void use(db::Table& table) { table.put(1); }
=== c.h
int work();
=== c.c
#include "c.h"
int work(int n) { return work(n - 1); }
=== own.c
static int work(void) { return 0; }
"""


@pytest.fixture(scope="module")
def prototypes(tmp_path_factory):
    return write_tree(tmp_path_factory.mktemp("prototypes"), PROTOTYPES)


@pytest.mark.parametrize(
    ("symbol", "body"),
    [
        ("t.h::Table.put", "t.cc:5"),
        ("t.h:4", "t.cc:4"),
        ("t.h:5", "t.cc:7"),
        ("t.h:6", "t.cc:6"),
        ("Table::Row::clear", "t.cc:8"),
        ("t.h:8", "t.h:8"),
        ("t.h:10", "t.h:10"),
        ("t.h:11", "t.cc:9"),
        ("t.h:12", "t.cc:10"),
        ("t.h::apart", "t.cc:11"),
        ("c.h::work", "c.c:2"),
    ],
)
def test_a_prototype_stands_for_its_body(prototypes, symbol, body):
    index = Index(prototypes)
    (defined,) = index.callers(symbol).definitions
    assert f"{defined.file}:{defined.line}" == body
    assert defined.id in index.impact(symbol).changed
    assert index.card("Make it work", focus=symbol, save=False).functions[0].id == defined.id
    shown = [f"{one.symbol.file}:{one.first}" for one in index.show(symbol).definitions]
    assert shown[0].partition(":")[0].endswith(".h")
    assert shown[1:] == ([] if shown[0] == body else [body])


def test_a_prototype_has_the_callers_and_callees_of_its_body(prototypes):
    assert callers(prototypes, "t.h:3") == [("t.cc", 12, "exact")]
    assert "  5  helper" in mapgen(prototypes, "callees", "t.h:3").stdout


def test_no_callers_names_the_code_that_was_too_large_to_read(tmp_path):
    padding = "# padding\n" * 200
    write_tree(
        tmp_path,
        "=== mapgen.toml\nmax_file_bytes = 1000\n=== a.py\ndef total(): ...\n"
        f"=== big.py\nfrom a import total\ntotal()\n{padding}=== big.txt\n{padding}",
    )
    done = mapgen(tmp_path, "callers", "total")
    assert "no callers" in done.stdout
    assert "a caller may be in big.py: over max_file_bytes" in done.stderr


def test_a_sparse_checkout_is_named_wherever_it_changes_the_answer(tmp_path):
    write_tree(tmp_path, "=== app/a.py\ndef total(): ...\n=== lib/deep/b.py\ndef far(): ...\n")
    for command in ("init -q", "add -A", "commit -qm start"):
        git(tmp_path, *command.split())
    assert mapgen(tmp_path, "callers", "total").stderr == ""
    git(tmp_path, "sparse-checkout", "set", "--cone", "app")
    write_tree(tmp_path, "=== app/a.py\ndef total(cart): ...\n")
    for command in ("callers total", "callers far", "build", "check", "impact", "search far"):
        assert "the sparse checkout leaves out lib/" in mapgen(tmp_path, *command.split()).stderr
    index = Index(tmp_path)
    assert index.status("lib/deep/b.py").reason == "outside the sparse checkout"
    assert index.status("lib/c.py").reason == "no such file"
    assert [one.path for one in index.status().left_out] == ["lib/"]


@pytest.mark.parametrize("command", ["callers", "impact"])
def test_a_source_file_that_is_no_text_is_named(tmp_path, command):
    write_tree(tmp_path, "=== a.py\ndef total(): ...\n")
    (tmp_path / "b.py").write_bytes("from a import total\ntotal()\n".encode("utf-16-le"))
    assert "a caller may be in b.py: not text" in mapgen(tmp_path, command, "total").stderr


# In each, the lines that end in HERE may call `sendAll` or `send_all`, and no others do.
UNSEEN = {
    "an object from a library": """
        === a.py
        import requests
        from flask_login import current_user
        class User:
            def send_all(self): ...
        current_user.send_all()  # HERE
        requests.send_all()
        """,
    "a protocol that the class fits": """
        === a.py
        class Store:
            def send_all(self): ...
        === b.py
        from typing import Protocol
        class Sender(Protocol):
            def send_all(self): ...
        class Named(Sender): ...
        class Wide(Protocol):
            def send_all(self): ...
            def save(self): ...
            def drop(self): ...
        def use(sender: Sender, named: Named, wide: Wide):
            sender.send_all()  # HERE
            named.send_all()
            wide.send_all()
        """,
    "an interface that the class fits": """
        === a.ts
        export class Store { sendAll() {} }
        === b.ts
        interface Sender { sendAll(): void }
        export const use = (sender: Sender) => sender.sendAll() // HERE
        """,
    "an object on a global": """
        === a.js
        import library from "library"
        export class Store { sendAll() {} }
        window.store.sendAll() // HERE
        window.sendAll()
        window.document.sendAll()
        library.sendAll()
        """,
    "an entry of a record": """
        === a.ts
        export function sendAll() {}
        export const use = (table: Record<string, () => void>) => table.sendAll() // HERE
        """,
    "an entry that is any function": """
        === a.ts
        export function sendAll() {}
        export const use = (all: { [name: string]: Function }) => all.sendAll() // HERE
        """,
    "a field of a typed object that is filled anew": """
        === a.ts
        import { hooks } from "./b"
        hooks.sendAll = () => {}
        === b.ts
        export const hooks: { sendAll: () => void } = { sendAll: () => {} }
        hooks.sendAll() // HERE
        """,
    "a Python value that only keeps a place": """
        === a.py
        class Store:
            def send_all(self): ...
        def use(stores):
            last = False
            for store in stores:
                last and last.send_all()  # HERE
                last = store
        """,
    "a JavaScript value that only keeps a place": """
        === a.js
        export class Store { sendAll() {} }
        export class Page {
          store = ""
          show() { this.store.sendAll() } // HERE
        }
        """,
    "a static method of a subclass": """
        === a.js
        export class Model { static sendAll() {} }
        === b.js
        export class Row {
          sendAll() { this.constructor.sendAll() } // HERE
        }
        """,
    "a field of an outside base": """
        === A.java
        class A { void sendAll() {} }
        === B.java
        import lib.*;
        class B extends Service {
          void f() { mapper.sendAll(); } // HERE
          void g() { Mappers.sendAll(); } }
        """,
    "an extension on a property of an outside base": """
        === a.cs
        using Web;
        static class More { public static void sendAll(this Person p) {} }
        class Page : Controller { void F() { User.sendAll(); } } // HERE
        """,
}


@pytest.mark.parametrize("case", UNSEEN)
def test_a_receiver_that_may_be_of_the_tree_keeps_the_call_possible(tmp_path, case):
    write_tree(tmp_path, UNSEEN[case])
    marked = marked_lines(tmp_path, UNSEEN[case])
    home = min(path.name for path in tmp_path.iterdir())
    name = "send_all" if home.endswith(".py") else "sendAll"
    assert callers(tmp_path, f"{home}::{name}") == [(*one, "possible") for one in marked]


USES = {
    "a.kt": """
import lib.Binding
class Box(val n: Int = 0) {
    var isFull: Boolean
        get() = true
        set(value) {}
    fun put(other: Box, label: Int) {
        if (isFull) return // HERE
        val text = "$isFull" // HERE
        other.isFull = false // HERE
        put(other, isFull = 1)
    }
    fun local(isFull: Boolean) = !isFull
}
fun use(binding: Binding) {
    find<Box>(1).isFull // HERE
}
=== Use.java
class Use { boolean go(Box box) { return box.isFull(); } } // HERE
""",
    "c.kt": """
class Other(var isFull: Int)
class Box(isFull: Int) {
    val next = isFull + 1
    val held = object : Any() {
        val own = isFull
    }
    val isFull: Int
        get() = 1
    fun put(other: Other, view: lib.View) {
        with(other) { isFull + 1 }
        try {} catch (isFull: Exception) { throw isFull }
        view.apply { print(isFull) } // HERE
    }
}
""",
    "b.kt": """
import lib.Binding
import lib.Client
class Box { fun isFull() {} }
fun use(binding: Binding, client: Client) {
    binding.box.isFull() // HERE
    client.create(Box::class.java).isFull() // HERE
    client.isFull()
}
""",
    "a.swift": """
struct Box {
    static var isFull: Box { Box() }
    static func put(box: Box = .isFull) { // HERE
        put(box: .isFull) // HERE
        print("\\(isFull)") // HERE
        let pair = (isFull: 1, b: 2)
        if let isFull = other {}
    }
}
""",
    "a.cs": """
class BoxAttribute { public bool isFull { get; set; } public BoxAttribute Inner { get; } }
class Use {
  [Box(isFull = true)] // HERE
  void Put(BoxAttribute box) {
    Put(new() { isFull = true }); // HERE
    BoxAttribute made = new() { Inner = { isFull = true } }; // HERE
  }
}
""",
}


@pytest.mark.parametrize("path", USES)
def test_each_form_of_use_is_listed(tmp_path, path):
    tree = f"=== {path}{USES[path]}"
    found = callers(
        write_tree(tmp_path, tree), f"{'BoxAttribute' if '.cs' in path else 'Box'}.isFull"
    )
    assert sorted((file, line) for file, line, _ in found) == marked_lines(tmp_path, tree)


def test_what_a_kotlin_block_sets_may_be_its_receivers(tmp_path):
    source = "class A {\nval shown get() =\n1\nfun f(v: V) = v.apply { post { shown = 2 } }\n}\n"
    assert callers(write_tree(tmp_path, f"=== a.kt\n{source}"), "shown") == [
        ("a.kt", 4, "possible")
    ]


@pytest.mark.parametrize(
    ("tree", "confidence"),
    [
        (
            "=== auth.py\nclass Sso:\n  def sign_in(): ...\n"
            "=== use.py\nfrom elsewhere.auth import Other, Sso\nSso.sign_in()\nOther.sign_in()\n",
            "possible",
        ),
        (
            "=== use.js\nApp = {}; App.Form = function () {\n  on(this.sign_in.bind(this));\n};\n"
            "App.Form.prototype.sign_in = function () {};\n",
            "possible",
        ),
        (
            "=== use.cpp\nnamespace n { void sign_in() {} }\nvoid f(Step a = n::sign_in) {}\n",
            "exact",
        ),
        (
            "=== use.rb\nclass Page < Record\n  has_one :user, -> { sign_in }\nend\n"
            "class User < Record\n  scope :sign_in, -> { 1 }\nend\n",
            "possible",
        ),
    ],
)
def test_a_use_that_is_easily_lost_is_listed(tmp_path, tree, confidence):
    assert [one[1:] for one in callers(write_tree(tmp_path, tree), "sign_in")] == [(2, confidence)]


def test_the_block_of_a_ruby_method_is_its_body(tmp_path):
    source = "class A\n  define_method(:greet) do\n    helper\n  end\n  def helper; end\nend\n"
    (called,) = Index(write_tree(tmp_path, f"=== a.rb\n{source}")).callers("helper").definitions
    assert [one.caller for one in called.callers] == ["a.rb::A.greet"]


@pytest.mark.parametrize("name", ["CSVExport", "get_URL", "has_2fa", "get_总价", "a_long" * 12])
def test_any_name_of_several_words_is_found_in_a_tools_setting(tmp_path, name):
    write_tree(tmp_path, f"=== a.py\ndef {name}(): ...\n=== tools/job.yaml\njob: {name}\n")
    assert Index(tmp_path).callers(name).definitions[0].total_text_uses == 1


def test_a_template_that_is_not_read_whole_is_named(tmp_path):
    write_tree(tmp_path, "=== a.py\ndef grand_total(): ...\n")
    (tmp_path / "mail.html").write_text("<p>{{ grand_total() }}</p>" + "<td>a</td>" * 2000)
    (tmp_path / "old.html").write_bytes("<p>订单</p>\n".encode("gbk"))
    warnings = mapgen(tmp_path, "callers", "grand_total").stderr
    assert "grand_total is also in mail.html" in warnings
    assert "old.html is not valid utf-8" in warnings


def test_a_rails_scope_calls_the_methods_of_its_class(tmp_path):
    write_tree(
        tmp_path,
        """
        === user.rb
        class User < ApplicationRecord
          scope :active, -> { where(state: states) }
          belongs_to :org, default: -> { states }
          def self.states; end
          def states; end
        end
        """,
    )
    assert callers(tmp_path, "user.rb:4") == [("user.rb", 2, "exact")]
    assert callers(tmp_path, "user.rb:5") == [("user.rb", 3, "exact")]


def test_a_constructor_of_cpp_may_be_called_without_its_name(tmp_path):
    write_tree(tmp_path, "=== a.cpp\nstruct A { A(int n) {} };\nA f() { return {1}; }\n")
    assert "without one" in mapgen(tmp_path, "callers", "A::A").stdout


def test_a_static_body_has_the_calls_of_its_prototype(tmp_path):
    tree = """
        === dict.h
        static int make(int a);
        === dict.c
        #include "dict.h"
        static int make(int a) { return a; }
        === main.c
        #include "dict.c"
        int main(void) { return make(1); }
        """
    found = Index(write_tree(tmp_path, tree)).callers("make").definitions
    assert [(one.file, one.line) for each in found for one in each.callers] == [("main.c", 2)]


def test_an_inline_template_of_angular_is_a_template(tmp_path):
    tree = """
        === pager.ts
        import { Component } from '@angular/core';
        @Component({
          host: { '(keydown.escape)': 'close()' },
          template: `<p>select a page</p>
            <a (click)="select(1)">{{ other.close() }}</a>`,
        })
        export class Pager {
          select(n: number) {}
          close() { this.select(0); }
        }
        """
    index = Index(write_tree(tmp_path, tree))
    lines = {
        name: [use.line for use in index.callers(name).definitions[0].text_uses]
        for name in ("select", "close")
    }
    assert lines == {"select": [5], "close": [3]}


@pytest.mark.parametrize("command", ["callers", "impact"])
@pytest.mark.parametrize(
    "setting", ['exclude = ["tools/"]', 'include = ["/a.py"]', 'exclude = ["*.{md,png}"]']
)
def test_what_the_settings_leave_out_may_hold_a_caller(tmp_path, command, setting):
    code = "=== a.py\ndef pay(): used()\ndef used(): ...\n=== tools/job.py\n"
    write_tree(tmp_path, f"{code}=== mapgen.toml\n{setting}\n")
    is_warned = "mapgen.toml leaves out" in mapgen(tmp_path, command, "pay").stderr
    assert is_warned == ("png" not in setting)
    assert mapgen(tmp_path, command, "used").stderr == ""


UNLINKED = {
    "net_price": """
        === shop/pricing/rules.py
        def net_price(): ...
        === tests/test_rules.py
        from plugins.shop import net_price as net  # HERE
        # net_price() in a comment
        import pandas
        pandas.net_price()
        """,
    "Cart.total": """
        === shop/cart.py
        class Cart:
            def total(self): ...
        === use.py
        from plugins.shop import Cart, Order
        def use():
            cart = Cart()
            cart.total()  # HERE
            Order().total()
        """,
    "Round": """
        === lib/money/money.go
        package money
        func Round() {}
        === cmd/main.go
        package main
        import ("math"; "example.test/other/money")
        func main() {
            money.Round() // HERE
            math.Round(1)
        }
        """,
    "native_add": """
        === add.c
        int native_add(int a) { return a; }
        === add.go
        package add
        import "C"
        func Add() { C.native_add(1) } // HERE
        """,
}


@pytest.mark.parametrize("symbol", UNLINKED)
def test_a_use_that_was_taken_for_a_librarys_is_named(tmp_path, symbol):
    write_tree(tmp_path, UNLINKED[symbol])
    (called,) = Index(tmp_path).callers(symbol).definitions
    [(file, line)] = marked_lines(tmp_path, UNLINKED[symbol])
    assert (called.total, [(one.file, one.line) for one in called.text_uses]) == (0, [(file, line)])
    for command in (["impact"], ["callers", "--depth", "2"]):
        assert f"a library's: {file}:{line}\n" in mapgen(tmp_path, *command, symbol).stderr


def test_a_call_of_an_expected_classs_method_may_run_each_actual_one(tmp_path):
    write_tree(
        tmp_path,
        """
        === src/commonMain/Disk.kt
        expect class Disk {
            fun open()
        }
        fun use(disk: Disk) = disk.open()
        === src/iosMain/Disk.kt
        actual class Disk {
            actual fun open() {}
        }
        """,
    )
    found = callers(tmp_path, "src/iosMain/Disk.kt::Disk.open")
    assert found == [("src/commonMain/Disk.kt", 4, "possible")]


def test_a_call_from_shared_code_may_run_any_variants_function(tmp_path):
    sets = {"debug": "fun log() {}", "release": "fun log() {}", "main": "fun start() = log()"}
    write_tree(tmp_path, "".join(f"=== src/{k}/kotlin/A.kt\n{v}\n" for k, v in sets.items()))
    found = callers(tmp_path, "src/release/kotlin/A.kt::log")
    assert found == [("src/main/kotlin/A.kt", 1, "possible")]


@pytest.mark.parametrize("declared", ["var track: () => void", "function track(): void"])
def test_a_call_of_a_declared_global_may_run_a_scripts_function(tmp_path, declared):
    scripts = "=== app.js\nfunction track() {}\n=== use.ts\nexport {}\ntrack()\n"
    write_tree(tmp_path, f"=== globals.d.ts\ndeclare {declared}\n{scripts}")
    assert callers(tmp_path, "app.js::track") == [("use.ts", 2, "possible")]


def test_a_template_filter_of_one_word_is_not_called_unused(tmp_path):
    tree = """
=== shop/templatetags/mail.py
@register.filter
def obscure(text): ...
=== shop/templates/page.html
<p>{{ address|obscure }}</p>
"""
    assert "page.html" in mapgen(write_tree(tmp_path, tree), "callers", "obscure").stdout


@pytest.mark.parametrize(
    ("method", "uses"),
    [
        ("scopePublished", [("use.php", 2), ("use.php", 3)]),
        ("getFullNameAttribute", [("show.blade.php", 1), ("use.php", 4)]),
        ("shortTitle", [("use.php", 5)]),
        ("Token.scopeExists", []),
    ],
)
def test_a_laravel_model_is_used_under_other_names(tmp_path, method, uses):
    tree = r"""
        === Post.php
        <?php
        class Post extends \Illuminate\Database\Eloquent\Model {
            public function scopePublished($query) {}
            public function getFullNameAttribute() {}
            protected function shortTitle(): Attribute {}
        }
        === Token.php
        <?php class Token { function scopeExists($name) {} }
        === use.php
        <?php
        Post::published()->exists();
        $user->posts()->published();
        echo $post->full_name, $post->published;
        echo $post->short_title, $other->full_name();
        // $post->full_name
        === Card.php
        <?php class Card { function show() { return $this->full_name; } }
        === artisan
        === show.blade.php
        <b>{{ $post->full_name }}</b>
    """
    (called,) = Index(write_tree(tmp_path, tree)).callers(method).definitions
    assert [(one.file, one.line) for one in called.text_uses] == uses


OTHERWISE_NAMED = {
    "visit_call": """
        === base.py
        class Visitor:
            def visit(self, node):
                name = "visit_" + node.kind  # HERE
                return getattr(self, name)(node)
            def leave(self, node):
                getattr(self, f"leave_{node.kind}")(), getattr(self, "vis" + node.kind)()
        def label(node):
            return "visit_" + node.kind
        === printer.py
        from base import Visitor
        class Printer(Visitor):
            def visit_call(self, node): ...
        === other.py
        class Other:
            def visit(self, node):
                getattr(self, "visit_%s" % node.kind)()
        """,
    "Cast.as_sqlite": """
        === nodes.py
        class Cast:
            def as_sqlite(self): ...
        class Now:
            def as_sqlite(self): ...
        === compiler.py
        class Compiler:
            def compile(self, node):
                getattr(node, "as_{}".format(self.vendor))()  # HERE
            def own(self): ...
            def other(self): ...
            def more(self): ...
            def last(self): ...
            def mine(self):
                getattr(self, "as_" + self.vendor)()
        """,
    "quit_handler": """
        === a.rb
        class Shell
          def run(word) = send("#{word}_handler") # HERE
          def quit_handler; end
        end
        """,
    "onQuit": """
        === a.js
        export class Shell {
          run(word) { this[`on${word}`](); } // HERE
          onQuit() {}
        }
        """,
    "parseListNode": """
        === a.php
        <?php
        class Parser {
            function run($kind) {
                $method = 'parse' . ucfirst($kind) . 'Node'; // HERE
                $other = 'parse' . ucfirst($kind) . 'Token';
                $this->$method();
            }
            function parseListNode() {}
        }
        """,
    "SaveAsync": """
        === CartViewModel.cs
        partial class CartViewModel {
            [RelayCommand]
            Task SaveAsync() {}
        }
        === CartPage.xaml
        <Button Command="{Binding SaveCommand}"/> HERE
        <Menu SaveCommand="{Binding Other}"/>
        === Shop.cs
        class Shop { void Cart() => Run(editor.SaveCommand); }
        === UserPage.xaml
        <Button Command="{Binding SaveCommand}"/>
        """,
    "_userName": """
        === CartViewModel.cs
        partial class CartViewModel {
            [ObservableProperty] string _userName;
            bool IsKnown() => UserName != null; // HERE
        }
        """,
}


@pytest.mark.parametrize("symbol", OTHERWISE_NAMED)
def test_a_use_that_builds_or_changes_the_name_is_named(tmp_path, symbol):
    write_tree(tmp_path, OTHERWISE_NAMED[symbol])
    (called,) = Index(tmp_path).callers(symbol).definitions
    expected = list(marked_lines(tmp_path, OTHERWISE_NAMED[symbol]))
    assert expected
    assert [(one.file, one.line) for one in called.text_uses] == expected
