"""A call reaches an override or a constructor only if that is the overload which it means."""

import pytest

from indexer.index import Index
from tests.support import write_tree

VISITORS = {
    "java": """
        class A {} class B {}
        interface Base { void visit(A a); void visit(B b); void put(java.lang.String s); }
        class Sub implements Base {
          public void visit(@NonNull final A first) {}
          public void visit(B second) {}
          public void put(String s) {}
          void put(int i) {}
          void put(String s, int i) {} }
        class Use { void use(Base base, A a, B b) {
          base.visit(a);
          base.visit(b);
          base.put("x"); } }
        """,
    "kt": """
        class A; class B
        interface Base { fun visit(a: A); fun visit(b: B); fun put(s: String = "") }
        class Sub : Base {
          override fun visit(first: A) {}
          override fun visit(second: B) {}
          override fun put(s: String) {}
          fun put(i: Int) {}
          fun put(s: String, i: Int) {}; }
        fun use(base: Base, a: A, b: B) {
          base.visit(a)
          base.visit(b)
          base.put("x"); }
        """,
    "cpp": """
        struct A {}; struct B {};
        struct Base { virtual void visit(A&); virtual void visit(B&); virtual void put(void); };
        struct Sub : Base {
          void visit(A& first) override {}
          void visit(B &second) override {}
          void put() override {}
          void put(int i) {}
          void put(int s, int i) {} };
        void use(Base& base, A a, B b) {
          base.visit(a);
          base.visit(b);
          base.put(); }
        """,
}


def callers(index, symbol):
    (called,) = index.callers(symbol).definitions
    return [(one.line, one.confidence) for one in called.callers]


@pytest.mark.parametrize("extension", VISITORS)
def test_an_override_gets_the_calls_of_its_own_overload(tmp_path, extension):
    index = Index(write_tree(tmp_path, f"\n        === a.{extension}{VISITORS[extension]}"))
    found = [callers(index, f"a.{extension}:{line}") for line in range(4, 9)]
    assert found == [[(10, "exact")], [(11, "exact")], [(12, "exact")], [], []]


def test_an_override_may_fill_in_a_type_variable(tmp_path):
    tree = """
        === A.java
        interface Sink<T> { void put(T value); }
        class Text implements Sink<String> {
          public void put(String line) {} }
        class Use { void use(Sink<String> sink) { sink.put("x"); } }
        """
    assert callers(Index(write_tree(tmp_path, tree)), "Text.put") == [(4, "exact")]


@pytest.mark.parametrize(
    ("path", "first", "second"),
    [
        (
            "W.java",
            "class W {\nW(int a) {}\nW() { this(1); } }",
            "class X { void x() { new W(); } }",
        ),
        ("W.cs", "class W {\nW(int a) {}\nW() : this(1) {} }", "class X { void x() { new W(); } }"),
        ("w.cpp", "struct W { W(int); W(); };\nW::W(int a) {}\nW::W() {}", "void x() { new W(); }"),
    ],
)
def test_another_constructor_is_only_possible(tmp_path, path, first, second):
    index = Index(write_tree(tmp_path, f"=== {path}\n{first}\n{second}\n"))
    handed_over = [(3, "exact")] if "this(1)" in first else []
    assert callers(index, f"{path}:2") == [*handed_over, (4, "possible")]
    assert callers(index, f"{path}:3") == [(4, "exact")]


@pytest.mark.parametrize(
    ("path", "last"),
    [
        ("W.java", "class X extends W { X() { super(); } }"),
        ("W.cs", "class X : W { X() : base() {} }"),
        ("W.cs", "class X() : W();"),
        ("W.cs", "record X() : W();"),
        ("W.java", "=== X.kt\n\n\n\nclass X : W()"),
    ],
)
def test_a_subtype_calls_the_constructor_that_its_arguments_choose(tmp_path, path, last):
    tree = f"=== {path}\nclass W {{\nW(int a) {{}}\nW() {{}} }}\n{last}\n"
    index = Index(write_tree(tmp_path, tree))
    assert callers(index, f"{path}:2") == [(4, "possible")]
    assert callers(index, f"{path}:3") == [(4, "exact")]


def test_an_enums_constants_call_its_constructor(tmp_path):
    source = """
        === Op.java
        enum Op {
          ADD(1),
          SUB(2) { },
          NOP(1, 2);
          Op(int code) {}
          Op(int a, int b) {} }
        """
    index = Index(write_tree(tmp_path, source))
    assert callers(index, "Op.java:5") == [(2, "exact"), (3, "exact"), (4, "possible")]


def test_a_field_that_holds_either_class_calls_both_constructors(tmp_path):
    tree = """
        === a.py
        class A:
            def __init__(self, x): ...
        class B: ...
        class Maker:
            def make(self, flag):
                self.kind = A if flag else B
                return self.kind(1)
        """
    assert callers(Index(write_tree(tmp_path, tree)), "A.__init__") == [(7, "exact")]


def test_a_string_that_cpp_makes_chooses_the_overload(tmp_path):
    tree = """
        === a.cpp
        void load(std::istream& in) {}
        void load(const std::string& path) {}
        void f(char* given, std::string out) {
          load(std::string(given));
          load(out + ".bin");
        }
        """
    (called,) = Index(write_tree(tmp_path, tree)).callers("a.cpp:2").definitions
    assert [(one.line, one.confidence) for one in called.callers] == [(4, "exact"), (5, "exact")]
