"""`check` on the everyday edits of programs in Svelte, Vue, React, Laravel, Rails and SwiftUI."""

import pytest

from tests.changes.marked import marked_lines, versions

TREES = {
    "a reactive pattern": """
=== Page.svelte
<script>
export let data
$: «name = data.name|({ name } = data) // from load()»
$: «first = data[0]|[first] = data»
</script>
<p>{name} {first}</p>
""",
    "a computed property that becomes a prop": """
=== Cart.vue
<script>
export default {
  «computed: { itemCount() { return 2 } }|props: { itemCount: Number }»,
  methods: { log() { console.log(this.itemCount) } },
}
</script>
""",
    "an import that Nuxt makes": """
=== package.json
{"devDependencies": {"nuxt": "3"}}
=== composables/useCart.ts
export function useCart() {}
=== App.vue
<script setup>
«import { useCart } from "./composables/useCart"|»
useCart()
</script>
""",
    "a component that the app registers": """
=== RowItem.vue
<template><p /></template>
=== Other.vue
<template><p /></template>
=== main.js
«|app.component("RowItem", RowItem)»
=== App.vue
<script setup>
«import RowItem from "./RowItem.vue"; import Other from "./Other.vue"|»
</script>
<template><RowItem />
<Other /></template> HERE
""",
    "a member of a prop": """
=== cart.ts
export class Cart { «totalCost|sum»() {} }
=== Row.vue
<script setup lang="ts">
import type { Cart } from "./cart"
defineProps<{ cart: Cart }>()
</script>
<template>{{ cart.totalCost() }}</template> HERE
""",
    "a setter of a component's state": """
=== List.jsx
export function List() {
  const [rows, «setRows|setList»] = useState([])
  return <a onClick={() => setRows([])} /> // HERE
}
""",
    "a variable that only stood for a global": """
=== menu.js
function open() {
  «var $ = window.jQuery|var menu = null»
  $(".menu")
}
""",
    "a computed property whose name is a key elsewhere": """
=== Cart.vue
<script>
export default {
  computed: { «total|sum»() {} },
  methods: { save() { post({ total: this.total }) } }, // HERE
}
</script>
""",
    "a function, where only components are imported by themselves": """
=== package.json
{"devDependencies": {"unplugin-vue-components": "1"}}
=== price.ts
export function formatPrice() {}
=== use.ts
«import { formatPrice } from "./price"|export {}»
formatPrice() // HERE
""",
    "a prop that is named like a global": """
=== Door.vue
<script setup lang="ts">
defineProps<{ «open|visible»: boolean }>()
function go() { open("/") }
</script>
<template><p /></template>
""",
    "a superclass's property that another type had too": """
=== Card.swift
class Card: UIView {
  func paint() { backgroundColor = .red }
}
class Model { var «backgroundColor|fillColor» = 1 }
""",
    "an operator's parameters": """
=== Sum.swift
protocol Sum { static func + («lhs|a»: Self, rhs: Self) -> Self }
struct Money: Sum {
  static func + (lhs: Self, rhs: Self) -> Self { lhs }
}
""",
    "a class that becomes an enum": """
=== Status.php
<?php
«class Status { public $value; }|enum Status: string { case Paid = "paid"; }»
=== use.php
<?php function label(Status $status) { return $status->value; }
""",
    "a scope with an attribute": """
=== Order.php
<?php class Order extends Model {
  «function scopeRecent|#[Scope] function recent»($query) {}
}
=== use.php
<?php Order::recent();
""",
    "a polyfill, but no helper": """
=== functions.php
<?php
«if (!function_exists("str_contains")) { function str_contains($a, $b) {} }|»
«if (!function_exists("money")) { function money() {} }|»
=== use.php
<?php
str_contains("ab", "a");
money(); // HERE
""",
    "methods that macros make": """
=== cart.rb
class Cart
  «def total_price = totals.total_price|delegate_missing_to :totals»
end
=== job.rb
class Job
  «def ready? = true|class_attribute :ready»
end
=== use.rb
Cart.new.total_price
Job.new.ready?
""",
    "a model's method that another delegates": """
=== order.rb
class Order < ApplicationRecord
  def «total_price|grand_total»; end
end
=== line.rb
class Line < ApplicationRecord
  belongs_to :order
  delegate :total_price, to: :order # HERE
end
=== use.rb
Order.new.total_price # HERE
""",
    "a view's state": """
=== Sheet.swift
struct Sheet: View {
  @State private var «showSheet|isShown» = false
  var body: some View {
    Toggle("a", isOn: $showSheet) // HERE
    Button("b") { showSheet = true } // HERE
  }
}
""",
    "the initialiser of a class with a protocol": """
=== Model.swift
final class Model: ObservableObject {
  init(api: Int«|, store: Int») {}
}
let model = Model(api: 1) // HERE
""",
    "a switch with one case": """
=== Route.swift
enum Route { case home, «settingsPage|prefs» }
=== Go.swift
func go(_ route: Route) {
  switch route {
  case .settingsPage: break // HERE
  default: break
  }
}
""",
}


@pytest.mark.parametrize("name", TREES)
def test_just_the_marked_lines_are_reported(change, tmp_path, name):
    findings = change(*versions(TREES[name])).check().findings
    assert sorted({(f.file, f.line) for f in findings}) == marked_lines(tmp_path, TREES[name])
