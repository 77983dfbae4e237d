"""`check` on a member that goes or moves, where code names it with no receiver."""

import re

import pytest

# A base class, a subclass that uses two members in the lines that end in `USE`, and those members.
CLASSES = {
    "java": (
        "class Base {\n%s}\n",
        "class Sub extends %s {\n%s int g() { return 1 + size() + // USE\n MAX; } // USE\n}\n",
        " int size() { return 1; }\n static int MAX = 1;\n",
    ),
    "cs": (
        "class Base {\n%s}\n",
        "class Sub : %s {\n%s int g() { return 1 + size() + // USE\n MAX; } // USE\n}\n",
        " public int size() { return 1; }\n public static int MAX = 1;\n",
    ),
    "kt": (
        "open class Base {\n%s}\n",
        "class Sub : %s() {\n%s fun g(): Int { return 1 + size() + // USE\n MAX } // USE\n}\n",
        " fun size() = 1\n val MAX = 1\n",
    ),
    "swift": (
        "class Base {\n%s}\n",
        "class Sub: %s {\n%s func g() -> Int { return 1 + size() + // USE\n MAX } // USE\n}\n",
        " func size() -> Int { 1 }\n let MAX = 1\n",
    ),
    "hpp": (
        "struct Base {\n%s};\n",
        "struct Sub : %s {\n%s int g() { return 1 + size() + // USE\n MAX; } // USE\n};\n",
        " int size() { return 1; }\n int MAX = 1;\n",
    ),
    "rb": (
        "class Base\n%send\n",
        "class Sub < %s\n%s def g\n 1 + size + # USE\n MAX # USE\n end\nend\n",
        " def size; end\n MAX = 1\n",
    ),
}


def tree(extension, holder=None, supertype="Base"):
    base, sub, members = CLASSES[extension]
    in_base, in_sub = (members if holder == one else "" for one in ("Base", "Sub"))
    return f"=== Base.{extension}\n{base % in_base}=== Sub.{extension}\n{sub % (supertype, in_sub)}"


def reported(index):
    return [(one.file[:3], one.line, one.message.split("`")[1]) for one in index.check().findings]


@pytest.mark.parametrize("extension", CLASSES)
@pytest.mark.parametrize(("before", "after"), [("Sub", "Base"), ("Base", "Sub")])
def test_a_member_that_moves_up_or_down_is_still_there(change, extension, before, after):
    assert reported(change(tree(extension, before), tree(extension, after))) == []


@pytest.mark.parametrize("extension", CLASSES)
@pytest.mark.parametrize("holder", ["Sub", "Base"])
def test_each_use_of_a_member_that_is_gone_is_found(change, extension, holder):
    lines = (CLASSES[extension][1] % ("Base", "")).split("\n")
    call, read = (number for number, line in enumerate(lines, 1) if line.endswith("USE"))
    index = change(tree(extension, holder), tree(extension))
    assert reported(index) == [("Sub", call, "size"), ("Sub", read, "MAX")]


@pytest.mark.parametrize("extension", CLASSES)
def test_a_method_may_have_overridden_a_librarys(change, extension):
    before = tree(extension, "Sub", "Library").replace("size", "gauge")
    marks = {"java": "@Override\n", "hpp": "", "rb": ""}
    marked = re.sub(
        r"(fun|func|int) gauge", rf"{marks.get(extension, 'override')} \1 gauge", before
    )
    index = change(marked, tree(extension, None, "Library").replace("size", "gauge"))
    assert [name for _, _, name in reported(index)] == ["MAX"]


@pytest.mark.parametrize("extension", ["kt", "swift", "cs", "java"])
@pytest.mark.parametrize("receiver", ["", "Sub()."])
def test_an_unmarked_method_overrode_nothing(change, extension, receiver):
    receiver = f"new {receiver}" if receiver and extension in ("cs", "java") else receiver
    before, after = (
        tree(extension, holder, "Library").replace("+ size", f"+ {receiver}size")
        for holder in ("Sub", None)
    )
    index = change(before.replace("size", "gauge"), after.replace("size", "gauge"))
    assert [name for _, _, name in reported(index)] == ["gauge", "MAX"]


@pytest.mark.parametrize("extension", CLASSES)
def test_a_member_may_have_moved_to_a_new_supertype_outside(change, extension):
    assert reported(change(tree(extension, "Sub"), tree(extension, None, "Library"))) == []


@pytest.mark.parametrize(("block", "lost"), [("Tank", ["gauge"]), ("std::io::Read for Tank", [])])
def test_only_a_traits_method_has_a_default_outside(change, block, lost):
    code = "=== lib.rs\nstruct Tank;\nimpl std::fmt::Display for Tank {}\nimpl %s {\n%s}\n"
    code += "fn f(tank: Tank) { tank.gauge(); }\n"
    index = change(code % (block, "fn gauge(&self) {}\n"), code % (block, ""))
    assert [name for _, _, name in reported(index)] == lost


def test_an_extension_does_not_define_its_type(change):
    code = "=== A.swift\nimport Foundation\n%s\nfunc f(day: Date) {}\n"
    assert reported(change(code % "extension Date { func next() {} }", code % "")) == []


def test_a_types_methods_do_not_stand_in_for_it(change):
    code = "=== a.go\npackage a\ntype %s struct{}\nfunc (t Tank) Fill() {}\nvar x = Tank{}\n"
    assert ("a.g", 4, "Tank") in reported(change(code % "Tank", code % "Vat"))


@pytest.mark.parametrize(("access", "lost"), [("private", ["gauge"]), ("public", [])])
def test_a_private_method_overrode_nothing(change, access, lost):
    code = "=== a.php\n<?php class A extends Library {\n%s function f() { $this->gauge(); }\n}\n"
    index = change(code % f"{access} function gauge() {{}}\n", code % "")
    assert [name for _, _, name in reported(index)] == lost


def test_a_class_method_was_not_there_for_having_an_instance_method_of_its_name(change):
    kept = "=== a.rb\nclass Store\n  def read; end\nend\nStore.read\n"
    index = change(kept + "=== b.rb\nclass Tape\n  def read; end\nend\n", delete=["b.rb"])
    assert reported(index) == []


def test_a_constant_may_be_assigned_from_outside_its_module(change):
    user = "=== b.rb\nShop::Cart.go\n"
    before = "=== a.rb\nmodule Shop\n  class Cart; end\nend\n"
    after = "=== a.rb\nmodule Shop\nend\nShop::Cart = Object.new\n"
    assert reported(change(before + user, after)) == []


@pytest.mark.parametrize(
    ("extension", "definition", "use", "other"),
    [
        ("js", "exports.{} = () => 1", 'const a = require("./a")', "exports.list = () => 2"),
        ("ts", "export function {}() {{}}", 'import * as a from "./a"', "thing.list = () => 2"),
    ],
)
def test_another_objects_namesake_does_not_stand_in_for_an_export(
    change, extension, definition, use, other
):
    rest = f"=== use.{extension}\n{use}\na.list()\n=== other.{extension}\n{other}\n"
    before, after = (f"=== a.{extension}\n{definition.format(one)}\n" for one in ("list", "all"))
    assert len(reported(change(before + rest, after))) == 1


def test_an_enums_method_overrode_nothing(change):
    source = "=== a.py\nimport enum\nclass Color(enum.Enum):\n  def {}(self): ...\n"
    use = "=== b.py\nfrom a import Color\ndef use(color: Color):\n  color.toggle()\n"
    assert len(reported(change(source.format("toggle") + use, source.format("flip")))) == 1


KOTLIN = """
    === Box.kt
    class Box(val width: Int) {
      var depth: Long = 0L
      var isOpen = true
      @get:JvmName("getURL") val url: String = ""
      companion object {
        val largest = 9
      }
    }
    """


def test_java_calls_the_accessors_of_kotlins_properties(change):
    calls = "b.getWidth(); b.setDepth(b.getDepth()); b.setOpen(b.isOpen()); b.getURL();"
    calls += "Box.Companion.getLargest(); b.getTop();"
    index = change(KOTLIN, f"=== Use.java\nclass Use {{ void f(Box b) {{ {calls} }} }}\n")
    assert reported(index) == [("Use", 1, "getTop")]


def test_an_arguments_label_is_no_use_of_a_member(change):
    code = "=== A.swift\nclass A {\n%s func f() { print(open(size: 1)) }\n}\n"
    assert reported(change(code % " let size = 1\n", code % "")) == []


def test_a_syntax_error_may_hide_the_member(change):
    user = "=== Sub.java\nclass Sub extends Base { int f() { return 1 + MAX; } }\n"
    base = "=== Base.java\nclass Base {\n %s\n}\n"
    assert reported(change(user + base % "int MAX = 1;", base % "= MAX;")) == []


@pytest.mark.parametrize("heading", ["function make() {", "const make = () => {"])
def test_a_function_that_lacks_its_closing_brace_is_not_removed(change, heading):
    user = '=== b.ts\nimport { make } from "./a";\nmake();\n'
    code = f"=== a.ts\nexport {heading}\n  return 1\n%s\nfunction other() {{\n  return 2\n}}\n"
    assert reported(change(user + code % "}", code % "")) == []


def test_the_standard_library_keeps_what_the_tree_no_longer_specialises(change):
    code = "=== a.hpp\nstruct Id {};\nnamespace std { struct other {}; %s }\n"
    user = '=== b.cpp\n#include "a.hpp"\nint f() { return 1 + std::hash<int>{}(1); }\n'
    assert reported(change(code % "template <class T> struct hash {};" + user, code % "")) == []


def test_a_renamed_namespace_is_gone(change):
    code = "=== a.hpp\nnamespace %s { void run(); }\n"
    user = '=== b.cpp\n#include "a.hpp"\nvoid f() { old::run(); }\n'
    assert ("b.c", 2, "old") in reported(change(code % "old" + user, code % "fresh"))


STILL_THERE = {
    "a destructor": (
        "=== a.cpp\nstruct A {};\nA::~A() {}\n",
        "=== a.cpp\nstruct A {};\nA::~A()\n= default;\n",
    ),
    "a test suite with no fixture": (
        "=== a.cpp\nclass Suite {};\nTEST_F(Suite, runs) {}\nint last;\n",
        "=== a.cpp\nint first;\nTEST(Suite, runs) {}\nint last;\n",
    ),
    "a companion's method in the header of its class": (
        "=== A.kt\nclass A : Base(make()) {\n companion object {\n fun make() = 1\n }\n}\n"
        "=== B.kt\nclass B {\n fun make() = 2\n}\n",
        "=== B.kt\nclass B\n",
    ),
    "a type in a script's declaration file": (
        "=== a.js\nexport const x = 1\n=== a.d.ts\nexport interface Style {}\n",
        '=== b.ts\nimport { Style } from "./a"\n',
    ),
    "a Java getter that Kotlin reads as a property": (
        "=== Base.java\nclass Base { int getSize() { return 1; } }\n"
        "=== A.kt\nclass A : Base() {\n val size = 1\n fun f() = 1 + size\n}\n",
        "=== A.kt\nclass A : Base() {\n fun f() = 1 + size\n}\n",
    ),
    "a method that became an extension": (
        "=== A.kt\nclass A {\n fun go() = 1\n}\n",
        "=== A.kt\nclass A\nfun A.go() = 1\n",
    ),
    "a variable with the name of another script's": (
        "=== a.rb\nout = 1\n=== b.rb\ndef f\n  out, status = run\n  out + status\nend\n",
        "=== a.rb\n",
    ),
    "a method of a core class": (
        "=== a.rb\nclass File\n  def self.binread; end\nend\n=== b.rb\nFile.binread\n",
        "=== a.rb\nclass File\nend\n",
    ),
    "a library's namespace": (
        "=== a.hpp\nnamespace jni { struct Own {}; }\n=== b.cpp\nint f() { return jni::go(); }\n",
        "=== a.hpp\n",
    ),
    "what Swift writes for a type": (
        "=== a.swift\nstruct P {\n let x: Int\n init(x: Int) {}\n}\n"
        "enum E {\n case a\n static var allCases = [E.a]\n}\n"
        "=== b.swift\nfunc use() {\n _ = P.init(x: 2)\n _ = E.allCases\n}\n",
        "=== a.swift\nstruct P {\n let x: Int\n}\nenum E: CaseIterable {\n case a\n}\n",
    ),
    "a property that a source generator writes": (
        "=== A.cs\npartial class A {\n public string Name { get; set; }\n}\n"
        "=== B.cs\nclass B {\n string F(A a) => a.Name;\n}\n",
        "=== A.cs\npartial class A {\n [ObservableProperty] private string _name;\n}\n",
    ),
    "a reopened class": (
        "=== a.rb\nclass Float\n  def half; end\nend\n=== b.rb\nputs Float::INFINITY\n",
        "=== a.rb\n",
    ),
    "a constant that is tested for": (
        "=== a.rb\nmodule M\n  X = 1\nend\n=== b.rb\nputs M::X if defined?(M::X)\n",
        "=== a.rb\nmodule M\nend\n",
    ),
    "a class behind a syntax error": (
        "=== a/A.java\npackage p.q;\nclass A {}\n=== b/B.java\nimport p.q.A;\nclass B {}\n",
        "=== a/A.java\npackage p.q;\nclass Z {}\n= A;\n",
    ),
}


@pytest.mark.parametrize("case", STILL_THERE)
def test_what_the_tree_no_longer_shows_may_be_there(change, case):
    assert reported(change(*STILL_THERE[case])) == []


def test_an_object_does_not_inherit_from_the_type_that_it_satisfies(change):
    tree = "=== a.ts\ninterface Hooks { start(): void; stop?(): void }\n"
    tree += "export const hooks = { start() {}, stop() {} } satisfies Hooks\n"
    tree += "=== b.ts\nimport { hooks } from './a'\nhooks.stop()\n"
    findings = change(tree, tree.replace(", stop() {}", "")).check().findings
    assert [(one.file, one.rule) for one in findings] == [("b.ts", "removed")]
