"""`show`: symbols, ranges, outlines and warnings."""

import json
import shlex

import pytest

from indexer.index import Index, MapgenError
from indexer.render.excerpts import render_shown, shown_json
from tests.support import mapgen, write_tree


def show(root, target, limit=200, **options):
    return render_shown(Index(root).show(target, limit=limit), limit, **options)


def test_a_symbol_a_line_and_a_range(shop):
    clean = "shop/text.py:6-7  clean\n6  def clean(value):\n7      return value.strip()"
    assert show(shop, "clean") == show(shop, "text.py:7") == clean
    assert show(shop, "shop/text.py:6-99") == show(shop, "shop/text.py:6-") == clean
    assert show(shop, f"shop/text.py:6-{10**30}") == clean
    assert show(shop, "shop/text.py:3-3") == "shop/text.py:3-3  in slug\n3      return clean(value)"


@pytest.mark.parametrize("ending", [":", ":5", ":5:"])
@pytest.mark.parametrize("place", ["shop/text.py:7", "shop/cart.py:1", "./shop/cart.py:12"])
def test_a_line_may_be_written_as_compilers_and_grep_print_it(shop, place, ending):
    assert Index(shop).show(place + ending) == Index(shop).show(place)


def test_every_definition_of_a_name_is_shown_or_named(shop):
    assert show(shop, "total").count("def total") == 3
    short = show(shop, "total", limit=3)
    assert short.count("def total") == 1
    assert "2 more definitions" in short


def test_following_next_reads_a_whole_file(tmp_path):
    lines = [f"line {number} {'x' * (number % 150)}".strip() for number in range(700)]
    (tmp_path / "my notes.txt").write_bytes(("\ufeff" + "\r\n".join(lines)).encode())
    read, target = [], "my notes.txt"
    while target:
        _, *rows = show(tmp_path, target).split("\n")
        target = shlex.split(rows.pop())[-1] if "Next: " in rows[-1] else None
        assert len(rows) <= 200
        read += [row.split(maxsplit=1)[1] for row in rows]
    assert read == lines


def test_a_long_class_gets_its_outline(tmp_path):
    methods = "".join(f"    def m{n}(self):\n" + "        work()\n" * 99 for n in range(3))
    write_tree(tmp_path, f"=== big.py\nclass Big:\n{methods}")
    text = show(tmp_path, "Big")
    assert "102-201  m1(self)" in text
    assert "work()" not in text
    assert show(tmp_path, "Big", limit=0).count("work()") == 297
    (record,) = json.loads(shown_json(Index(tmp_path).show("Big")))["definitions"]
    assert ([one["line"] for one in record["outline"]], record["lines"]) == ([2, 102, 202], [])


def test_the_outline_of_a_file(shop):
    text = show(shop, "shop/cart.py", outline=True)
    assert "9-14   Cart(Priced)\n10-11    __init__(self)" in text


@pytest.mark.parametrize(
    ("path", "source", "method"),
    [
        (
            "a.go",
            "package a\ntype A int\ntype B struct {\nn int }\nfunc (a *A) run() {}",
            "A.run()",
        ),
        ("a.cc", "namespace n {\n\nstruct B {\nint n; };\nvoid A::run() {} }", "A.run() -> void"),
        ("a.rs", "struct A;\n\nstruct B {\nn: i32 }\nimpl A { fn run() {} }", "A.run()"),
        ("a.rs", "mod m {\nstruct A;\nstruct B {\nn: i32 }\nimpl A { fn run() {} } }", "A.run()"),
    ],
)
def test_an_outline_names_the_owner_of_a_method_defined_apart(tmp_path, path, source, method):
    write_tree(tmp_path, f"=== {path}\n{source}\n")
    *_, other, field, apart, _ = show(tmp_path, path, outline=True).split("\n")
    assert apart.endswith(f" {method}")
    assert other.index("B") == apart.index("A") == field.index("n") - 2
    assert Index(tmp_path).map(path).endswith(f"- 5 `{method}`\n")


def test_a_look_alike_is_announced(tmp_path):
    code = "def login(user): pass\ndef logout(user): pass\n"
    write_tree(tmp_path, f"=== auth_service.py\n{code}=== auth_service_old.py\n{code}")
    assert "warning: looks like auth_service_old.py;" in show(tmp_path, "auth_service.py::login")


def test_a_field_that_a_method_assigns_exists(shop):
    assert show(shop, "GiftCart.name").startswith("shop/cart.py:11-11  in Cart.__init__\n11 ")
    with pytest.raises(MapgenError, match=r"is a field, set at shop/cart\.py:11"):
        Index(shop).callers("Cart.name")


def test_members_defined_apart_are_listed_and_a_generated_copy_is_only_named(tmp_path):
    code = "function Menu() {}\nMenu.prototype.open = function(item) {};\n"
    text = show(write_tree(tmp_path, f"=== lib/menu.js\n{code}=== dist/all.js\n{code}"), "Menu")
    assert "1 member defined apart:\n  2  open(item)" in text
    assert text.count("function Menu") == 1
    assert "dist/all.js:1  Menu()  (generated)" in text


def test_a_generated_file_is_announced(tmp_path):
    write_tree(tmp_path, "=== api_pb2.py\ndef send(): pass\n")
    assert "warning: this file is generated" in show(tmp_path, "send")


@pytest.mark.parametrize(
    ("target", "message"),
    [
        ("a.py:5-2", "is no range"),
        ("a.py:9-12", "lines are 1-1"),
        ("a.py:9", "lines are 1-1"),
        ("secret.env", r"ignored by .gitignore:1: \*.env"),
        ("logo.png", "binary"),
        ("docs", "is a folder"),
        ("caf\udce9", "not in this repository"),
        ("../outside.py", "outside the root"),
    ],
)
def test_what_cannot_be_shown_says_why(tmp_path, target, message):
    files = "=== a.py\nx = 1\n=== .gitignore\n*.env\n=== secret.env\nkey\n=== docs/a.md\nhi\n"
    root = write_tree(tmp_path / "root", files)
    (root / "logo.png").write_bytes(b"\x89PNG\0\0\0")
    (tmp_path / "outside.py").write_text("x = 1\n")
    with pytest.raises(MapgenError, match=message):
        Index(root).show(target)


def test_an_unknown_name_exits_with_1(shop):
    done = mapgen(shop, "show", "Cart.totl")
    assert done.returncode == 1
    assert "shop/cart.py::Cart.total" in done.stderr


WHOLE = {
    "lib.rs": '/// Doc.\n#[derive(A)]\n#[serde(\n  rename = "x")]\nstruct it;',
    "a.ts": "/** Doc. */\nfunction it(a: 1): 1;\nfunction it(a: 2): 2;\nfunction it(a) {}",
    "b.ts": "class A {\n  other() {}\n@@\n  @Get()\n  it() {}\n@@\n}",
    "a.py": "# Why.\n@overload\ndef it(a: A): ...\n@overload\ndef it(a: B): ...\ndef it(a): ...",
    "a.go": "package a\n// Of nothing.\n\n@@\n// Doc.\n//\n// Deprecated: no.\nfunc it() {}",
    "c.ts": "/**\n * Matches src/*.ts.\n */\nfunction it() {}",
    "b.rs": "#[derive(A)]\n/// Doc.\nstruct it;",
    "b.py": "def other():\n    pass\n    # Of other.\n@@\ndef it(): ...",
    "c.py": "@overload\ndef it(a: A): ...\nprint(1)\n@@\ndef it(a): ...",
    "a.c": "int x; /* Of x,\n  and more. */\n@@\nvoid it(void) {}",
    "b.c": "#include <a.h>\n@@\n#define it 4096",
    "a.rb": "class A\n@@\n  scope :it, -> {\n    where(a: 1)\n  }\n@@\nend",
    "A.java": "/**\n" + " * Long.\n" * 50 + " */\n@@\nclass it {}",
}


@pytest.mark.parametrize("path", WHOLE)
def test_a_definition_comes_with_what_belongs_to_it(tmp_path, path):
    """`@@` sets it off from the rest."""
    pieces = WHOLE[path].split("\n@@\n")
    (tmp_path / path).write_text("\n".join(pieces) + "\n")
    (shown,) = Index(tmp_path).show("it").definitions
    assert "\n".join(shown.lines) == pieces[min(1, len(pieces) - 1)]


def test_a_line_deep_in_a_long_function_is_shown(tmp_path):
    (tmp_path / "a.py").write_text("def big():\n" + "".join(f" x = {n}\n" for n in range(2, 400)))
    index = Index(tmp_path)
    assert " x = 280" in index.show("a.py:280").definitions[0].lines[:20]
    assert index.show("a.py:80").definitions[0].first == 1


def test_a_range_passes_over_a_shorter_namesake(tmp_path):
    write_tree(tmp_path, "=== a/run.py\nx = 1\n=== b/run.py\nx = 1\ny = 2\nz = 3\n")
    assert [one.lines for one in Index(tmp_path).show("run.py:2-2").definitions] == [["y = 2"]]


SPELLED = """
=== Bag.cs
namespace Acme;
class Bag<T> {
  void Add(string a) {}
}
=== Cart.java
package acme;
class Cart {
  Cart() {}
  void add() {}
}
=== Model.php
<?php trait Guards {
  protected $fill;
  function fill() {}
}
class Model { use Guards; }
=== Item.cs
record Item(int Count,
  int UnitPrice);
=== Point.php
<?php class Point { function __construct(
  public int $height) {} }
=== job.rb
class Job
  def self.run; end
  def run; end
end
=== a.c
struct conn { /* Set the
  fd, first. */ void (*on)(int fd, int n); struct { int fd; } inner;
  int port, *fd;
};
"""


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("Bag.cs(3,8)", "Bag.cs:3"),
        ("Bag.cs:line 3", "Bag.cs:3"),
        ("Bag<T>.Add(string)", "Bag.cs:3"),
        ("Acme.Bag`1.Add(String a)", "Bag.cs:3"),
        ("Cart.java:[4,3]", "Cart.java:4"),
        ("Cart.java#L4", "Cart.java:4"),
        ("at acme.Cart.add(Cart.java:40)", "Cart.java:4"),
        ("acme.Cart.<init>", "Cart.java:3"),
        ("Model::$fill", "Model.php:2"),
        ("Model::fill()", "Model.php:3"),
        ("UnitPrice", "Item.cs:2"),
        ("Item.Count", "Item.cs:1"),
        ("Point::$height", "Point.php:2"),
        ("at shop.Cart.lambda$add$0(Cart.java:4)", "Cart.java:4"),
        ("    at run (job.rb:3:1)", "job.rb:3"),
        ('File "job.rb", line 3, in run', "job.rb:3"),
        ("Job#run", "job.rb:3"),
        ("conn.fd", "a.c:3"),
    ],
)
def test_names_as_tools_print_them(tmp_path, text, place):
    shown = Index(write_tree(tmp_path, SPELLED)).show(text).definitions
    assert [f"{one.symbol.file}:{one.first}" for one in shown] == [place]
