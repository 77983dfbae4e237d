"""Look-ups by the names that people give to the parts of Vue, Kotlin and Swift programs."""

import pytest

from indexer.index import Index
from tests.support import write_tree

LONG = ", ".join(f"step{number} handler: @escaping UpdatesProgressBlock" for number in range(6))
TREE = f"""
=== Cart.vue
<script>
import Row from "./Row.vue"
export default defineComponent({{
  components: {{ Row }},
  computed: {{ total() {{ return this.sum() }} }},
  methods: {{ sum() {{}} }},
}})
</script>
<template><Row /></template>
=== Row.vue
<template><p /></template>
=== Shop.kt
package shop
class User {{
  companion object {{
    fun create() = User()
  }}
}}
fun User.label(): String = ""
class Page(val size: Int = LIMIT)
=== Net.swift
protocol Api {{ func fetch(id: Int) }}
class Net: Api {{
  init(url: String) {{}}
  func fetch(id: Int) {{}}
  func fetch({LONG}) {{}}
}}
class Box: UIView {{
  init() {{ super.init(frame: .zero) }}
}}
func use(api: Api) {{ api.fetch(id: 1) }}
"""


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    return Index(write_tree(tmp_path_factory.mktemp("apps"), TREE))


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        ("Cart.sum", "Cart.vue::methods.sum"),
        ("User.Companion.create", "Shop.kt::User.create"),
        ("shop.User$Companion.create(Shop.kt:4)", "Shop.kt::User.create"),
        ("shop.ShopKt.label$default", "Shop.kt::label"),
    ],
)
def test_a_name_leads_to_its_symbol(index, name, meant):
    assert [one.symbol.id for one in index.show(name).definitions] == [meant]


def test_a_component_stands_for_its_file(index):
    (shown,) = index.show("Cart").definitions
    (tree,) = index.callees("Cart").definitions
    assert (shown.first, shown.last) == (1, 9)
    assert {one.symbol.name for one in tree.branches} == {"sum", "Row"}


def test_the_map_gives_the_sections_functions_to_the_component(index):
    assert "Cart.vue: Cart (total, sum)\n" in index.map()


def test_an_extension_shows_its_receiver(index):
    assert index.show("label").definitions[0].symbol.signature == "User.label(): String"


def test_a_default_is_no_field(index):
    (page,) = index.show("Page").definitions
    assert [one.name for one in page.outline] == ["size"]


@pytest.mark.parametrize(
    ("name", "count"), [("Net.swift:4", 1), ("Net.swift:5", 0), ("Net.init", 0)]
)
def test_only_its_own_calls_reach_a_swift_function(index, name, count):
    (found,) = index.callers(name).definitions
    assert len(found.callers) == count
