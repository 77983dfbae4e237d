"""`check` on what a function returns, and on constructors and labels that change."""

import pytest

from tests.changes.marked import marked_lines, versions

USE = """
=== use.js
import { useCart } from "./cart"
const { add } = useCart() // HERE
const { add: put, size } = await useCart() // HERE
const { add = null } = useCart()
useCart().add() // HERE
function view() {
  const cart = useCart()
  log(cart, cart.size)
  return cart.add + 1 // HERE
}
function changing() {
  let cart = useCart()
  cart = other
  return cart.add
}
"""
UNHARMED = USE.replace(" // HERE", "")
TREES = {
    "a key of a returned literal": USE
    + """
=== cart.js
export function useCart() {
  const size = () => { return { add: 1 } }
  return { «add|put»: () => {}, size }
}
""",
    "a key of a store": USE
    + """
=== cart.js
export const useCart = defineStore("cart", () => ({ «add|put»() {}, size: 0 }))
""",
    "a key that a spread may bring": UNHARMED
    + """
=== cart.js
export const useCart = () => ({ «add: 1|...useBase()», size: 0 })
""",
    "a key that another branch returns": UNHARMED
    + """
=== cart.js
export function useCart() {
  if (isEmpty) return { «add: null, |»size: 0 }
  return { add: 1, size: 1 }
}
""",
    "a key that its user sets": """
=== options.js
export function options() { return { «timeout: 1, |»size: 0 } }
export function slow() {
  const given = options()
  given.timeout = 10
  return given.timeout
}
""",
    "a constant that is a constructor's default": """
=== Limits.kt
const val «LIMIT|MOST» = 3
class Page(val size: Int = LIMIT) // HERE
""",
    "a constructor like its superclass's": """
=== Event.kt
open class Event(val type: String)
class Progress(val done: Int«|, val total: Int») : Event("p")
fun use(n: Int) = Progress(n) // HERE
""",
    "a view's new property": """
=== Row.swift
struct Row: View {
  let id: Int«|
  let title: String»
}
func use() { _ = Row(id: 1) } // HERE
""",
    "a function type with no names": """
=== Job.swift
class Job {
  init(«|id: Int, »done: @escaping (_: Int, _: String) -> Void) {}
  func skip(_: Int) -> Int { 1 }
}
func use() {
  Job(done: { _, _ in }) // HERE
}
""",
    "a requirement's label": """
=== Loader.swift
protocol Loader { func fetch(«id|key»: Int) }
class Disk: Loader {
  func fetch(id: Int) {} // HERE
}
""",
    "a case that another enum has too": """
=== Event.swift
enum Event { case «restart|reboot» }
func send(_ event: Event) {}
=== Kind.swift
enum Kind { case restart }
func sort(_ kind: Kind) {}
=== Use.swift
func use() {
  send(.restart) // HERE
  sort(.restart)
}
""",
}


@pytest.mark.parametrize("name", TREES)
def test_just_the_marked_lines_are_reported(change, tmp_path, name):
    findings = change(*versions(TREES[name])).check().findings
    assert sorted({(f.file, f.line) for f in findings}) == marked_lines(tmp_path, TREES[name])
