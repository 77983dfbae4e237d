"""Calls that reach a method by a way that its own type does not show."""

import pytest

from indexer.index import Index
from tests.support import mapgen, write_tree

VIEWS = """
    === a.py
    class View:
        def dispatch(self): ...
        def serve(self): self.dispatch()
    class Other(View):
        def again(self): self.dispatch()
    class Mixin:
        def dispatch(self): ...
"""
HANDLERS = """
    === go.mod
    module m
    === a.go
    package m
    type Parser interface{ Parse() }
    type Handler interface { Parser; Handle() }
    type Base struct{}
    func (Base) Parse() {}
    func Run(h Handler) { h.Parse() }
"""
PARSERS = """
    === A.java
    interface Parser { void parse(); }
    class Base { public void parse() {} }
    class Run { void run(Parser p) { p.parse(); } }
"""


def callers(root, tree, symbol):
    (found,) = Index(write_tree(root, tree)).callers(symbol).definitions
    return [(one.caller.partition("::")[2], one.confidence, one.via) for one in found.callers]


@pytest.mark.parametrize(
    ("heir", "is_reached"),
    [
        ("class Page(Mixin, View): ...", True),
        ("class Page(View, Mixin): ...", False),
        ("class Page(Mixin): ...", False),
        ("class Page(Mixin, View):\n        def dispatch(self): ...", False),
        ("class Guard(Mixin): ...\n    class Page(Guard, View): ...", True),
    ],
)
def test_a_mixin_stands_in_for_the_base_behind_it(tmp_path, heir, is_reached):
    expected = [("View.serve", "exact", "View.dispatch")] * is_reached
    assert callers(tmp_path, f"{VIEWS}    {heir}\n", "a.py::Mixin.dispatch") == expected
    (base,) = Index(tmp_path).callers("View.dispatch").definitions
    assert ("a.py::Mixin.dispatch" in [one.id for one in base.overrides]) == is_reached


@pytest.mark.parametrize(
    ("more", "is_reached"),
    [
        ("func (Base) Handle() {}", True),
        ("type Login struct{ Base }; func (Login) Handle() {}", True),
        ("type Login struct{ Base }; func (Login) Handle() {}; func (Login) Parse() {}", False),
        ("type Login struct{ Base }", False),
    ],
)
def test_embedding_leads_a_go_interface_to_a_method(tmp_path, more, is_reached):
    expected = [("Run", "exact", "Parser.Parse")] * is_reached
    assert callers(tmp_path, f"{HANDLERS}    {more}\n", "a.go::Base.Parse") == expected


@pytest.mark.parametrize(("clause", "is_reached"), [("implements Parser", True), ("", False)])
def test_an_inherited_method_fills_a_subclasses_interface(tmp_path, clause, is_reached):
    tree = f"{PARSERS}    class Login extends Base {clause} {{}}\n"
    expected = [("Run.run", "exact", "Parser.parse")] * is_reached
    assert callers(tmp_path, tree, "A.java::Base.parse") == expected


def test_a_read_of_a_field_may_run_a_subtypes_getter(tmp_path):
    tree = """
        === a.ts
        interface Item { readonly key: string }
        interface Row { readonly key: string }
        class Command implements Item { get key() { return "k" } }
        function draw(item: Item) { return item.key }
        function list(row: Row) { return row.key }
    """
    assert callers(tmp_path, tree, "Command.key") == [("draw", "possible", None)]


def test_a_read_on_what_is_filled_elsewhere_may_run_a_property(tmp_path):
    tree = """
        === a.py
        class Field:
            @property
            def errors(self): ...
        class Form:
            def __init__(self):
                self.fields, self.parent, self.errors = {}, None, None
            def first(self): return self.fields["a"].errors
            def above(self): return self.parent.errors
            def own(self): return self.errors
        class CheckMixin:
            def check(self): return self.errors
    """
    expected = [(one, "possible", None) for one in ("Form.first", "Form.above", "CheckMixin.check")]
    assert callers(tmp_path, tree, "Field.errors") == expected


def test_a_common_name_may_mean_a_trait_for_every_type(tmp_path):
    tree = """
        === src/lib.rs
        pub mod codec {
            pub trait Encode { fn write(&mut self, x: u8); }
            impl<T: bytes::BufMut> Encode for T { fn write(&mut self, x: u8) {} }
            pub fn send<W: bytes::BufMut>(out: &mut W) { out.write(1); }
        }
        mod log;
        === src/log.rs
        fn log<W: std::io::Write>(out: &mut W) { out.write(b""); }
    """
    assert callers(tmp_path, tree, "Encode.write") == [("codec.send", "possible", None)]


SHAPES = {
    "A.java": """
        interface Shape { int area(); }
        class Square implements Shape { public int area() { return 1; } }
        class Use { void use(java.util.List<Shape> all) { all.forEach(Shape::area); } }
    """,
    "a.cpp": """
        struct Shape { virtual int area(); };
        struct Square : Shape { int area() override { return Shape::area(); } };
        void use() { keep(&Shape::area); }
    """,
    "a.go": """
        package a
        type Shape interface{ area() int }
        type Square struct{}
        func (Square) area() int { return 1 }
        func use(s Shape) int { return Shape.area(s) }
    """,
    "lib.rs": """
        trait Shape { fn area(&self) -> u8; }
        struct Square;
        impl Shape for Square { fn area(&self) -> u8 { 1 } }
        fn r#use<T: Shape>(one: &T) -> u8 { Shape::area(one) }
    """,
    "a.py": """
        class Shape:
            def area(self): ...
        class Square(Shape):
            def area(self): ...
        def use(shapes): return map(Shape.area, shapes)
    """,
}


@pytest.mark.parametrize("path", SHAPES)
def test_a_method_that_is_named_through_its_base_may_be_dispatched(tmp_path, path):
    found = callers(tmp_path, f"        === {path}{SHAPES[path]}", "Square.area")
    assert [one[1:] for one in found] == [("exact", "Shape.area")] * (path != "a.py")


def test_an_anonymous_class_is_reached_through_all_its_supertypes(tmp_path):
    tree = """
        === A.java
        abstract class Handler { abstract void handle(); }
        abstract class Base extends Handler {}
        class Use {
            Handler make() { return new Base() { void handle() {} }; }
            void go(Handler h) { h.handle(); }
        }
    """
    assert callers(tmp_path, tree, "make.handle") == [("Use.go", "exact", "Handler.handle")]


def test_a_standard_method_on_an_own_interface_may_reach_its_implementers(tmp_path):
    tree = """
        === A.java
        import java.util.function.Consumer;
        interface Parser extends Consumer<String> {}
        interface Unused extends Consumer<String> {}
        class Fixed implements Parser { public void accept(String s) {} }
        class Use {
            void go(Parser p) { p.accept("x"); }
            void other(Unused u) { u.accept("x"); }
        }
    """
    assert callers(tmp_path, tree, "Fixed.accept") == [("Use.go", "possible", None)]


@pytest.mark.parametrize(
    ("form", "is_reached"),
    [("struct{ sync.Mutex }", True), ("struct{}", False), ("[]string", False)],
)
def test_what_a_go_type_embeds_from_outside_may_complete_an_interface(tmp_path, form, is_reached):
    tree = f"""
        === a.go
        package a
        import "sync"
        type Store interface{{ Lock(); Save() }}
        type disk {form}
        func (*disk) Save() {{}}
        func Use(s Store) {{ s.Save() }}
    """
    assert callers(tmp_path, tree, "disk.Save") == [("Use", "possible", "Store.Save")] * is_reached


def test_an_impl_for_a_reference_fills_its_trait(tmp_path):
    tree = """
        === src/lib.rs
        pub trait Sink { fn put(&mut self); }
        impl<W: Sink> Sink for &mut W { fn put(&mut self) {} }
        pub fn go<S: Sink>(mut s: S) { s.put() }
    """
    assert callers(tmp_path, tree, "W.put") == [("go", "exact", "Sink.put")]


def test_a_class_may_fit_a_parameters_inline_type(tmp_path):
    tree = (
        "=== a.ts\nclass Job { cancel() {} }\nfunction stop(j: { cancel(): void }) { j.cancel() }\n"
    )
    assert callers(tmp_path, tree, "Job.cancel") == [("stop", "possible", "stop.cancel")]


@pytest.mark.parametrize(
    ("tree", "heir", "symbol"),
    [
        (
            "=== b.py\nclass B:\n    size = 0\n=== u.py\nfrom b import B\ndef f(x: B): x.size\n",
            "=== c.py\nfrom b import B\nclass C({}):\n    @property\n    def size(self): ...\n",
            "C.size",
        ),
        (
            "=== b.py\nclass B(dict): ...\n=== u.py\nfrom b import B\ndef f(x: B): x.get(1)\n",
            "=== c.py\nfrom b import B\nclass C({}):\n    def get(self, key): ...\n",
            "C.get",
        ),
    ],
)
def test_a_change_of_base_relinks_the_possible_callers(tmp_path, tree, heir, symbol):
    assert callers(tmp_path, tree + heir.format(""), symbol) == []
    assert callers(tmp_path, heir.format("B"), symbol) == [("f", "possible", None)]
    assert callers(tmp_path, heir.format(""), symbol) == []


def test_a_traits_default_on_a_known_type_reaches_no_other_impl(tmp_path):
    tree = """
        === src/lib.rs
        trait Shape { fn area(&self) -> u8 { 0 } }
        struct Square;
        struct Circle;
        impl Shape for Square { fn area(&self) -> u8 { 1 } }
        impl Shape for Circle {}
        fn round(one: &Circle) -> u8 { Shape::area(one) }
        fn any(one: &dyn Shape) -> u8 { Shape::area(one) }
    """
    assert callers(tmp_path, tree, "Square.area") == [("any", "exact", "Shape.area")]


def test_a_ruby_class_method_overrides_no_instance_method(tmp_path):
    tree = """
        === a.rb
        class Base
          def run; end
          def start; run; end
          def self.label; end
          def show; self.class.label; end
        end
        class Sub < Base
          def self.run; end
          def self.label; end
        end
    """
    assert callers(tmp_path, tree, "Sub.run") == []
    assert callers(tmp_path, tree, "Sub.label") == [("Base.show", "exact", "Base.label")]


@pytest.mark.parametrize(
    ("tree", "confidence"),
    [
        (
            "=== a.kt\nabstract class Base {\n  abstract val tag: String\n"
            "  fun use() = println(tag)\n}\n"
            'class Impl : Base() {\n  override val tag: String\n    get() = "x"\n}\n',
            "possible",
        ),
        (
            "=== a.swift\nprotocol Base { var tag: Int { get } }\n"
            "struct Impl: Base { var tag: Int { 1 } }\nfunc use(b: Base) -> Int { b.tag }\n",
            "possible",
        ),
        (
            "=== a.swift\nprotocol Base { static func tag() }\n"
            "struct Impl: Base { static func tag() {} }\nfunc use(b: Base.Type) { b.tag() }\n",
            "exact",
        ),
    ],
)
def test_a_requirement_leads_to_what_fills_it(tmp_path, tree, confidence):
    ((caller, found, _),) = callers(tmp_path, tree, "Impl.tag")
    assert (caller.rpartition(".")[2], found) == ("use", confidence)


def test_a_later_overload_of_an_interface_shares_the_calls(tmp_path):
    tree = """
        === a.ts
        interface Maker {
          from(text: string): number
          from(text: string, size: number): number
        }
        function use(maker: Maker) { maker.from("a", 1) }
    """
    assert callers(tmp_path, tree, "a.ts::Maker.from#2") == [("use", "possible", None)]


COOPERATIVE = """
    === a.py
    class Base:
        def save(self): ...
    class Audited(Base):
        def save(self): super().save()
        def by_name(self): Base.save(self)
    class Cached(Base):
        def save(self): ...
    class Locked(Base):
        def save(self): ...
"""


@pytest.mark.parametrize(
    ("bases", "is_reached"),
    [
        ("Audited, Cached", True),
        ("Cached, Audited", False),
        ("Audited, Locked, Cached", False),
        ("Locked, Audited, Cached", True),
        ("Audited", False),
    ],
)
def test_super_goes_on_to_the_next_base_of_a_subclass(tmp_path, bases, is_reached):
    tree = f"{COOPERATIVE}    class Page({bases}): ...\n"
    expected = [("Audited.save", "exact", "Base.save")] * is_reached
    assert callers(tmp_path, tree, "Cached.save") == expected


def test_a_long_chain_of_bases_ends(tmp_path):
    chain = "".join(f"    class C{n + 1}(C{n}): ...\n" for n in range(1500))
    tree = f"{COOPERATIVE}    class C0: ...\n{chain}    class Page(Audited, Cached, C1500): ...\n"
    mapgen(write_tree(tmp_path, tree), "build")  # which raises its own limit on recursion
    assert "super().save()  [via Base.save]" in mapgen(tmp_path, "callers", "Cached.save").stdout


@pytest.mark.parametrize(
    ("first", "second", "is_reached"), [("Plain", "Padded", True), ("Padded", "Plain", False)]
)
def test_the_ruby_module_that_is_included_last_comes_first(tmp_path, first, second, is_reached):
    tree = f"""
        === a.rb
        module Plain
          def cell; value; end
          def value; 1; end
        end
        module Padded
          def value; super + 1; end
        end
        class Page
          include {first}
          include {second}
        end
    """
    through_base = [("Plain.cell", "exact", "Plain.value")]
    assert callers(tmp_path, tree, "Padded.value") == through_base * is_reached
    through_super = [("Padded.value", "likely", None)]
    assert callers(tmp_path, tree, "Plain.value")[1:] == through_super * is_reached


def test_only_static_reaches_a_php_override(tmp_path):
    tree = """
        === a.php
        <?php
        class Base {
            static function make() {}
            static function early() { self::make(); }
            static function late() { static::make(); }
        }
        class Heir extends Base { static function make() {} }
    """
    assert callers(tmp_path, tree, "Heir.make") == [("Base.late", "exact", "Base.make")]
    assert [one[0] for one in callers(tmp_path, tree, "Base.make")] == ["Base.early", "Base.late"]


def test_a_rust_method_fills_only_the_trait_of_its_impl(tmp_path):
    tree = """
        === src/lib.rs
        trait Sized2 { fn size(&self); }
        trait Weighed { fn size(&self); }
        struct Parcel;
        impl Parcel { fn size(&self) {} }
        impl Sized2 for Parcel { fn size(&self) {} }
        impl Weighed for Parcel { fn size(&self) {} }
        fn measure(one: &dyn Sized2) { one.size(); }
    """
    found = [callers(tmp_path, tree, f"src/lib.rs:{line}") for line in (4, 5, 6)]
    assert found == [[], [("measure", "exact", "Sized2.size")], []]
    (asked,) = Index(tmp_path).callers("Sized2.size").definitions
    assert [one.line for one in asked.overrides] == [5]


def test_a_cpp_default_value_passes_a_function_on(tmp_path):
    tree = """
        === a.cpp
        void report() {}
        void run(void (*on_error)() = report) {}
        struct Job { void (*on_error)() = report; };
    """
    assert [one[0] for one in callers(tmp_path, tree, "report")] == ["run", "Job"]


def test_a_library_may_hand_its_argument_back(tmp_path):
    tree = """
        === A.java
        import org.other.Checks;
        class Queue { void drainAll() {} }
        class A {
            void own(Queue q) { Checks.present(q).drainAll(); }
            void other(String s) { Checks.present(s).drainAll(); }
        }
    """
    assert callers(tmp_path, tree, "Queue.drainAll") == [("A.own", "possible", None)]


def test_a_java_getter_may_run_the_kotlin_property_that_fills_a_field(tmp_path):
    tree = """
        === a.kt
        interface Host { val url: String }
        class Remote : Host {
            override val url: String get() = "x"
        }
        class Link(val url: String)
        === Use.java
        class Use {
            String host(Host h) { return h.getUrl(); }
            String link(Link l) { return l.getUrl(); }
        }
    """
    assert callers(tmp_path, tree, "Remote.url") == [("Use.host", "possible", None)]


@pytest.mark.parametrize(("getter", "field"), [("getUrl", "url"), ("isOpen", "isOpen")])
def test_a_getter_that_is_not_found_may_be_a_method_or_a_property(tmp_path, getter, field):
    tree = f"""
        === a.kt
        class Remote : Host() {{
            val {field}: Boolean get() = true
        }}
        === Host.java
        class Host extends lib.Base {{}}
        class Local extends Host {{ boolean {getter}() {{ return true; }} }}
        class Use {{ void host(Host h) {{ h.{getter}(); }} }}
    """
    assert callers(tmp_path, tree, f"Remote.{field}") == [("Use.host", "possible", None)]
    assert callers(tmp_path, tree, f"Local.{getter}") == [("Use.host", "possible", None)]


@pytest.mark.parametrize("symbol", ["User.name", "User.getName", "setName"])
@pytest.mark.parametrize(
    "model",
    ["U.java\n@lombok.Data class User { String name; }", "u.kt\nclass User(var name: String)"],
    ids=["lombok", "kotlin"],
)
def test_a_field_is_called_through_the_accessors_that_no_source_shows(tmp_path, model, symbol):
    tree = f"""=== {model}
=== Use.java
class Plain {{ String name; }}
class Use {{
    void read(User u) {{ u.getName(); }}
    void passed(Query q) {{ q.where(User::getName); }}
    void unknown(Page p) {{ p.each(one -> one.setName("")); }}
    void other(Plain p, Thread t) {{ t.getName(); }}
}}
"""
    assert callers(tmp_path, tree, symbol) == [
        ("Use.read", "exact", None),
        ("Use.passed", "exact", None),
        ("Use.unknown", "possible", None),
    ]


def test_a_written_accessor_may_fill_an_interface(tmp_path):
    tree = """
        === A.java
        interface Named { String getName(); }
        @lombok.Getter class Dog implements Named { String name; }
        class Use { void show(Named one) { one.getName(); } }
    """
    assert callers(tmp_path, tree, "Dog.name") == [("Use.show", "exact", "Named.getName")]


def test_a_private_kotlin_property_has_no_accessor(tmp_path):
    tree = """
        === w.kt
        class Worker(private val name: String) : Thread()
        === Use.java
        class Use { void show(Worker one) { one.getName(); } }
    """
    assert callers(tmp_path, tree, "Worker.name") == []


def test_super_does_not_reach_what_it_skips_or_what_an_outer_class_precedes(tmp_path):
    tree = f"""{COOPERATIVE}
    class Skipping(Cached, Locked):
        def save(self): super(Cached, self).save()
    class Outer(Base):
        def save(self):
            class Inner(Base):
                def save(self): super().save()
    class Page(Outer, Cached): ...
    """
    assert callers(tmp_path, tree, "Cached.save") == []
