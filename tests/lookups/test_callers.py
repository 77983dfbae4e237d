"""`callers` and `callees`: naming a symbol, what is listed, and the trees."""

import json
import subprocess
import sys

import pytest

from indexer.index import Index, MapgenError, NotFoundError
from indexer.render.call_tree import render_call_trees
from indexer.render.callers import callers_json, render_callers
from tests.support import ENVIRONMENT, mapgen, write_tree


def sites(called):
    return [(one.file, one.line, one.confidence, one.via) for one in called.callers]


@pytest.mark.parametrize(
    "symbol",
    [
        "slug",
        "slug()",
        "shop/text.py::slug",
        "text.py::slug",
        "shop/text.py:slug",
        "shop.text.slug",
        "shop.text:slug",
        "shop.slug",
        "shop/text.py:1",
        "./shop/text.py:3",
        "shop\\text.py:3:5",
    ],
)
def test_every_way_to_name_a_function(shop, symbol):
    (called,) = Index(shop).callers(symbol).definitions
    assert called.id == "shop/text.py::slug"
    assert sites(called) == [
        ("shop/cart.py", 11, "exact", None),
        ("app_tests/test_cart.py", 5, "exact", None),
    ]


def test_a_path_may_be_absolute_or_from_the_starting_folder(shop):
    Index(shop).callers("slug")  # marks the root
    for index, symbol in [
        (Index(shop), f"{shop}/shop/text.py:3"),
        (Index(shop / "app_tests"), "../shop/text.py::slug"),
    ]:
        assert [one.id for one in index.callers(symbol).definitions] == ["shop/text.py::slug"]


def test_an_override_gets_the_calls_through_its_base_and_the_unresolved_ones(shop):
    (called,) = Index(shop).callers("GiftCart.total").definitions
    assert called.id == "shop/cart.py::Cart.total"
    assert sites(called) == [
        ("shop/checkout.py", 6, "exact", None),
        ("shop/checkout.py", 10, "exact", "Priced.total"),
        ("shop/guess.py", 2, "possible", None),
    ]


def test_definitions_of_one_name_list_their_possible_calls_once(shop):
    text = render_callers(Index(shop).callers("total"))
    assert text.count("thing.total()") == 1
    assert "and the 1 possible call listed above" in text


def test_a_class_lists_its_subtypes_at_any_distance(shop):
    answer = Index(shop).callers("Priced")
    assert [one.name for one in answer.definitions[0].subtypes] == ["Cart", "GiftCart"]
    assert "2 subtypes:\n  shop/cart.py:9  Cart(Priced)" in render_callers(answer)


def test_go_names_and_types_that_have_an_interface_without_saying_so(tmp_path):
    tree = """
    === go.mod
    module example.test/geo
    === geo.go
    package geo
    type Shape interface { Area() int }
    type Box struct{}
    func (b *Box) Area() int { return 1 }
    type Line struct{}
    """
    index = Index(write_tree(tmp_path, tree))
    assert [one.name for one in index.callers("geo.Shape").definitions[0].subtypes] == ["Box"]
    assert index.callers("geo.(*Box).Area").definitions[0].id == "geo.go::Box.Area"
    with pytest.raises(NotFoundError):
        index.callers("Line.Area")


def test_a_java_package_may_start_above_the_root(tmp_path):
    write_tree(tmp_path, "=== geo/Box.java\npackage org.geo;\nclass Box { void fill() {} }\n")
    (called,) = Index(tmp_path).callers("org.geo.Box#fill").definitions
    assert called.id == "geo/Box.java::Box.fill"


PACKAGES_AT_THE_ROOT = """
=== go.mod
module example.test/kv/v2
=== db.go
package kv
type Store struct{}
func (s *Store) Get() {}
func Open() {}
=== go-codec/read.go
package codec
func Decode() {}
=== Cart.java
package com.acme.shop;
class Cart { void total() {} }
"""


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        ("kv.Open", "db.go::Open"),
        ("example.test/kv/v2.Open", "db.go::Open"),
        ("kv.Store.Get", "db.go::Store.Get"),
        ("codec.Decode", "go-codec/read.go::Decode"),
        ("com.acme.shop.Cart.total", "Cart.java::Cart.total"),
        ("shop.Cart", "Cart.java::Cart"),
    ],
)
def test_a_package_is_known_by_the_name_that_it_declares(tmp_path, name, meant):
    index = Index(write_tree(tmp_path, PACKAGES_AT_THE_ROOT))
    assert [one.id for one in index.callers(name).definitions] == [meant]


@pytest.mark.parametrize("name", ["os.Open", "sync.Store.Get", "kv.Get", "org.other.Cart"])
def test_another_package_s_name_does_not_mean_a_symbol_at_the_root(tmp_path, name):
    with pytest.raises(NotFoundError):
        Index(write_tree(tmp_path, PACKAGES_AT_THE_ROOT)).callers(name)


@pytest.mark.parametrize(
    ("symbol", "nearest"),
    [
        ("Page.render_all", ["tools.py::render_all", "page.py::Page.render_head"]),
        ("Pager.render_all", ["tools.py::render_all", "page.py::Page.render_head"]),
        ("Page.render_heads", ["page.py::Page.render_head", "tools.py::render_heads"]),
    ],
)
def test_the_right_name_under_a_wrong_owner_yields_only_to_a_typo(tmp_path, symbol, nearest):
    write_tree(tmp_path, "=== page.py\nclass Page:\n    def render_head(self): ...\n")
    write_tree(tmp_path, "=== tools.py\ndef render_all(): ...\ndef render_heads(): ...\n")
    with pytest.raises(NotFoundError) as caught:
        Index(tmp_path).callers(symbol)
    assert list(caught.value.nearest[:2]) == nearest


NAMESAKES = """
=== models/fields/related.py
class ForeignKey: ...
=== models/base.py
class Row:
    def save(self): ...
Row().save()
=== sites.py
class QuerySite:
    def store(self): ...
class Request:
    def save(self): ...
=== tests/test_fields.py
class Model:
    def foreign_key(self): ...
    def store(self): ...
class Stock:
    def save(self): ...
"""


@pytest.mark.parametrize(
    ("symbol", "first"),
    [
        ("models.Foreignkey", "models/fields/related.py::ForeignKey"),  # a folder further up
        ("Queue.save", "models/base.py::Row.save"),  # no owner is like it, so the most called
        ("Requests.save", "sites.py::Request.save"),
        ("Stocks.save", "tests/test_fields.py::Stock.save"),
        ("stor", "sites.py::QuerySite.store"),
    ],
)
def test_the_nearest_go_by_name_then_by_owner_and_use(tmp_path, symbol, first):
    with pytest.raises(NotFoundError) as caught:
        Index(write_tree(tmp_path, NAMESAKES)).callers(symbol)
    assert caught.value.nearest[0] == first


def test_the_nearest_names_come_in_every_letter_case(tmp_path):
    (tmp_path / "a.py").write_text("class Parser: ...\ndef parser(): ...\n")
    with pytest.raises(NotFoundError) as caught:
        Index(tmp_path).callers("Parsr")
    assert set(caught.value.nearest) == {"a.py::Parser", "a.py::parser"}


def test_filters_narrow_and_never_claim_that_there_is_no_caller(shop):
    index = Index(shop)
    assert index.callers("slug", tests=True).definitions[0].total == 1
    assert index.callers("slug", within="shop/").definitions[0].callers[0].file == "shop/cart.py"
    assert "the filter hides" in render_callers(index.callers("clean", tests=True))
    with pytest.raises(MapgenError, match="shpo: no indexed file"):
        index.callers("slug", within="shpo")


@pytest.mark.parametrize(
    ("symbol", "nearest"),
    [
        ("confrim", "shop/checkout.py::confirm"),
        ("GiftCart.get_total", "shop/cart.py::Cart.total"),
        ("shop/checkuot.py:4", "shop/checkout.py"),
    ],
)
def test_an_unknown_name_gets_the_nearest(shop, symbol, nearest):
    with pytest.raises(NotFoundError, match="not in this repository") as caught:
        Index(shop).callers(symbol)
    assert caught.value.nearest[0] == nearest


def test_exit_codes_and_json(shop):
    found = json.loads(mapgen(shop, "callers", "clean", "--json").stdout)["definitions"][0]
    assert (found["id"], found["line"], found["total"]) == ("shop/text.py::clean", 6, 1)
    assert found["callers"][0]["caller"] == "shop/text.py::slug"
    unknown = mapgen(shop, "callers", "nothing", "--json")
    assert (unknown.returncode, json.loads(unknown.stdout)["definitions"]) == (1, [])
    uncalled = mapgen(shop, "callers", "guess")
    assert uncalled.returncode == 0
    assert "no callers" in uncalled.stdout


def test_a_long_answer_puts_source_first_and_counts_the_rest(tmp_path):
    calls = "from lib import f\n" + "f()\n" * 30
    tree = "".join(f"=== {path}.py\n{calls}" for path in ("a/tests/test_a", "src/b", "src/c"))
    index = Index(write_tree(tmp_path, f"=== lib.py\ndef f(): pass\n{tree}"))
    lines = render_callers(index.callers("f")).split("\n")
    assert len(lines) <= 50
    assert lines[1:3] == ["90 exact; 30 of them in tests", "src/b.py"]
    assert "  a/tests/  30 calls in 1 file" in lines
    (called,) = json.loads(callers_json(index.callers("f")))["definitions"]
    assert len(called["callers"]) + sum(called["left_out"].values()) == called["total"] == 90
    for limit, listed in [(1, 1), (70, 70), (0, 90)]:
        text = render_callers(index.callers("f", limit=limit), limit)
        assert text.count("(top level)") == listed
        assert (f"Listed {listed} of 90" in text) == (listed < 90)


def test_callers_imports_nothing_heavy(shop):
    assert mapgen(shop, "callers", "slug").returncode == 0
    command = [sys.executable, "-X", "importtime", "-m", "indexer", "-C", shop, "callers", "slug"]
    imports = subprocess.run(command, env=ENVIRONMENT, capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in imports.stderr.splitlines()}
    assert "click" in loaded
    assert not loaded & {"networkx", "tree_sitter", "msgspec", "pathspec", "ripgrepy"}


def test_callees_follow_a_cycle_once_and_a_class_into_its_constructor(shop):
    assert render_call_trees(Index(shop).callees("ping", depth=4)).split("\n")[1:] == [
        "calls 2 symbols of this repository",
        "  18  pong  shop/checkout.py:21",
        "    22  ping  shop/checkout.py:17  [repeat]",
        "  18  confirm  shop/checkout.py:4",
        "    5  Cart  shop/cart.py:9",
        "      11  slug  shop/text.py:1",
        "        3  clean  shop/text.py:6",
        "    6  Cart.total  shop/cart.py:13",
    ]


def test_callees_name_what_is_unresolved(shop):
    assert "unresolved: total" in mapgen(shop, "callees", "guess").stdout


def test_callers_by_depth(shop):
    answer = json.loads(mapgen(shop, "callers", "clean", "--depth", "2", "--json").stdout)
    (first,) = answer["definitions"][0]["callers"]
    assert (first["caller"], first["line"]) == ("shop/text.py::slug", 3)
    assert [(one["caller"], one["callers"]) for one in first["callers"]] == [
        ("shop/cart.py::Cart.__init__", []),
        ("app_tests/test_cart.py::test_slug", []),
    ]


def test_a_wide_tree_leaves_room_for_the_level_below(tmp_path):
    wide = "".join(f"def a{n}(): f()\ndef b{n}(): a{n}()\n" for n in range(100))
    index = Index(write_tree(tmp_path, f"=== lib.py\ndef f(): pass\n{wide}"))
    text = render_call_trees(index.caller_tree("f", limit=10), 10)
    assert "called by 100 symbols, 6 listed" in text
    assert "\n    b0  lib.py:3\n" in text
    assert text.count("lib.py") == 11


def test_a_loop_at_the_top_of_a_file_does_not_belong_to_its_variable(tmp_path):
    (tmp_path / "a.py").write_text("def load(): ...\nfor one in load():\n    load()\n")
    callers = Index(tmp_path).callers("load").definitions[0].callers
    assert [(one.line, one.caller) for one in callers] == [(2, "a.py::one"), (3, "a.py")]


def test_a_method_lists_its_overrides(tmp_path):
    classes = "class A:\n  def run(self): ...\nclass B(A): ...\nclass C(B):\n  def run(self): ...\n"
    write_tree(tmp_path, f"=== a.py\n{classes}class D:\n  def run(self): ...\n")
    answer = Index(tmp_path).callers("A.run")
    assert render_callers(answer).endswith("1 override:\n  a.py:5  C.run(self)")
    (called,) = json.loads(callers_json(answer))["definitions"]
    assert called["overrides"] == [{"id": "a.py::C.run", "file": "a.py", "line": 5}]
