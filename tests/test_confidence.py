"""An unresolved call stays in sight as possible; one known to leave the tree does not."""

from indexer.index import Index
from tests.support import mapgen, write_tree

TREE = """
=== store.py
class Store:
    def zfill(self): pass
class Cache:
    def zfill(self): pass
=== factory.py
def make(base):
    class Made(base):
        def zfill(self):
            return super().zfill()
=== use.py
import requests
def run(thing, zfill):
    thing.zfill()
    requests.zfill()
    "".zfill()
    zfill()
"""


def test_only_calls_that_could_be_the_method_are_possible(tmp_path):
    (called,) = Index(write_tree(tmp_path, TREE)).callers("Store.zfill").definitions
    assert [(one.line, one.confidence) for one in called.callers] == [
        (4, "possible"),
        (3, "possible"),
    ]


def test_a_function_expression_may_be_what_a_local_of_its_name_holds(tmp_path):
    source = """
        === a.ts
        export function make(wrap: any, other: any) {
          const step = wrap(function step() {});
          other();
          return step();
        }
        """
    (called,) = Index(write_tree(tmp_path, source)).callers("step").definitions
    assert [(one.line, one.confidence) for one in called.callers] == [(4, "possible")]


def test_a_package_that_no_manifest_names_may_be_an_alias(tmp_path):
    source = """
        === package.json
        {"dependencies": {"left-pad": "1"}}
        === src/text.ts
        export function join() {}
        === src/use.ts
        import { join } from "@internal/text";
        import * as pad from "left-pad/lib";
        import * as path from "path";
        join();
        pad.join();
        path.join();
        """
    index = Index(write_tree(tmp_path, source))
    (called,) = index.callers("join").definitions
    assert [(one.line, one.confidence) for one in called.callers] == [(4, "possible")]
    write_tree(tmp_path, '=== package.json\n{"dependencies": {"@internal/text": "1"}}')
    (called,) = index.callers("join").definitions
    assert [one.line for one in called.callers] == [5]


def test_an_outside_generic_may_be_a_proxy_of_its_argument(tmp_path):
    source = """
        === a.py
        from outside import Proxy
        class Team:
            def label(self): ...
        class User: ...
        def show(team: Proxy[Team], user: Proxy[User]):
            team.label()
            user.label()
        """
    (called,) = Index(write_tree(tmp_path, source)).callers("Team.label").definitions
    assert [(one.line, one.confidence) for one in called.callers] == [(6, "possible")]


def possible_lines(root, source, symbol):
    (called,) = Index(write_tree(root, source)).callers(symbol).definitions
    return sorted(one.line for one in called.callers if one.confidence == "possible")


def test_a_list_in_a_union_does_not_hide_a_subclasses_method(tmp_path):
    source = """
        === a.py
        class Node: ...
        class Leaf(Node):
            def ancestors(self): ...
            def append(self): ...
        def walk(found: Node | list[Node]):
            found.ancestors()
            found.append()
        """
    assert possible_lines(tmp_path, source, "Leaf.ancestors") == [6]
    assert possible_lines(tmp_path, source, "Leaf.append") == []


def test_an_unchecked_annotation_may_name_too_narrow_a_type(tmp_path):
    source = """
        === a.py
        from outside import Interface
        class Transport(Interface):
            def run(self):
                self.add_producer()
        class Socket:
            def add_producer(self): ...
        def serve(transport: Transport):
            transport.add_producer()
        """
    assert possible_lines(tmp_path, source, "Socket.add_producer") == [8]


def test_a_mixin_with_an_outside_base_may_call_a_fellow_mixin(tmp_path):
    source = """
        === a.py
        from outside import View
        class RightsMixin:
            def can_create(self): ...
        class FormMixin(View):
            def show(self):
                self.can_create()
                super().can_create()
        class Page(View):
            def show(self):
                self.can_create()
                super().can_create()
        """
    assert possible_lines(tmp_path, source, "RightsMixin.can_create") == [6, 7]


def test_a_property_stays_possible_after_a_guess_that_leads_outside(tmp_path):
    source = """
        === a.py
        from outside import Model, query
        class Page(Model):
            def get_children(self): return query()
            @property
            def kind(self): ...
        for page in Page.objects.get().get_children():
            page.kind
        """
    assert possible_lines(tmp_path, source, "Page.kind") == [7]


def test_a_variable_may_hold_the_class_that_it_is_named_after(tmp_path):
    source = """
        === models.py
        class Order: ...
        === migration.py
        def forwards(apps):
            Order = apps.get_model("Order")
            Order()
            Order = dict
            Order()
        """
    assert possible_lines(tmp_path, source, "Order") == [3]


def test_a_go_interface_may_take_the_method_from_an_outside_one(tmp_path):
    source = """
        === a.go
        package a
        import "net/http"
        type Writer interface { http.Flusher; Status() int }
        type Plain struct { http.Flusher }
        type buffer struct{}
        func (buffer) Flush() {}
        func stream(w Writer) { w.Flush() }
        func other(p Plain) { p.Flush() }
        """
    (called,) = Index(write_tree(tmp_path, source)).callers("buffer.Flush").definitions
    assert [(one.line, one.confidence) for one in called.callers] == [(7, "possible")]


def test_an_outside_class_may_inherit_what_the_tree_adds_to_another(tmp_path):
    source = """
        === a.swift
        import UIKit
        extension UIView { func pin() {} }
        class Own { func show() {} }
        func place(label: UILabel) {
          label.pin()
          label.show()
        }
        """
    index = Index(write_tree(tmp_path, source))
    (called,) = index.callers("pin").definitions
    assert [(one.line, one.confidence) for one in called.callers] == [(5, "likely")]
    assert index.callers("show").definitions[0].total == 0


def test_a_mixin_with_an_outside_mixin_may_still_call_its_includers_method(tmp_path):
    source = """
        === a.rb
        class Bag
          def refill; end
        end
        module Counting
          include Enumerable
          def reset = refill
        end
        """
    (called,) = Index(write_tree(tmp_path, source)).callers("refill").definitions
    assert [(one.line, one.confidence) for one in called.callers] == [(6, "possible")]


def test_a_receiver_is_referenced_only_for_a_method_that_it_can_be_given(tmp_path):
    source = """
        === Files.java
        class Files {}
        === Use.java
        class Use { void run() { Files.copy(); } }
        === a.js
        function step() {}
        step.call(null);
        """
    calls = [one for one in Index(write_tree(tmp_path, source)).export() if one["type"] == "call"]
    assert [(one["name"], one["kind"]) for one in calls] == [("step", "call")]


def test_a_name_taken_from_an_unknown_object_may_be_its_namesake(tmp_path):
    tree = """=== store.js
export const store = define({ addItem() {} })
=== page.js
const { addItem } = useCart()
addItem()
export {}
"""
    write_tree(tmp_path, tree)
    assert "addItem()  [possible]" in mapgen(tmp_path, "callers", "store.js::addItem").stdout
