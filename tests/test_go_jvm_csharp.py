"""Go, Java, Kotlin and C# beyond their edges: outlines, callers through interfaces, and edits."""

import json
import shutil

import pytest

from indexer.extract.file import extract
from indexer.index import Index
from indexer.languages import registry
from tests.support import FIXTURES, mapgen, unmet_expectations, write_tree

GO = """// Copyright the authors.

// Package a stores things.
package a

const (
	// Low is first.
	Low = iota
	_
	Min, Max = 1, 2
)

// Stack holds items. More.
type Stack[T any] struct{}

// Pop takes one.
func (s *Stack[T]) Pop(a, b int) (T, error) {}
"""
JAVA = """package a;
/** A {@link B} that is <b>fast</b>. */
@Deprecated
class A extends B {
  int run(@Named("secret") int a) {}
  int run(int[] a) {}
}
"""
KOTLIN = """package a
import b.B

/** First. */
class A(val x: String = "secret") : B("secret") {
  constructor(a: Int) : this("")
  /** Size. */
  val size: Int
    get() = 1
  fun run(): Int = 1
}
"""
CSHARP = """namespace N {
/// <summary>
/// A <see cref="B"/> that is fast.
/// </summary>
class A : B {
  A(int a) : base("secret") {}
  /// <inheritdoc/>
  int Size { get; set; }
}
}
"""
OUTLINES = {
    "go": (
        GO,
        {
            "": ("", "Package a stores things."),
            "Low": ("Low", "Low is first."),
            "Min": ("Min", ""),
            "Max": ("Max", ""),
            "Stack": ("Stack[T any] struct", "Stack holds items."),
            "Stack.Pop": ("Pop(a, b int) (T, error)", "Pop takes one."),
        },
    ),
    "java": (
        JAVA,
        {
            "": ("", ""),
            "A": ("A extends B", "A B that is fast."),
            "A.run": ("run(@Named(…) int a) -> int", ""),
            "A.run(int[])": ("run(int[] a) -> int", ""),
        },
    ),
    "kotlin": (
        KOTLIN,
        {
            "": ("", ""),
            "A": ("A(val x: String = …) : B(…)", "First."),
            "A.x": ("x", ""),
            "A.constructor": ("constructor(a: Int)", ""),
            "A.size": ("size", "Size."),
            "A.run": ("run(): Int", ""),
        },
    ),
    "csharp": (
        CSHARP,
        {
            "": ("", ""),
            "A": ("A : B", "A B that is fast."),
            "A.A": ("A(int a)", ""),
            "A.Size": ("Size -> int", ""),
        },
    ),
}


def caller_lines(root, symbol):
    (definition,) = json.loads(mapgen(root, "callers", symbol, "--json").stdout)["definitions"]
    return [(one["file"], one["line"]) for one in definition["callers"]]


@pytest.mark.parametrize("language", OUTLINES)
def test_ids_signatures_and_doc_lines(language):
    source, wanted = OUTLINES[language]
    found = extract("a/file", source, registry.load(language)).outlines
    assert {one.qualified: (one.signature, one.doc) for one in found} == wanted


def test_go_method_is_called_through_the_interfaces_that_its_type_satisfies(tmp_path):
    tree = """
        === a.go
        package a
        type Saver interface{ Save() }
        type Store interface { Save(); Load() }
        type File struct{}
        func use(saver Saver, store Store) {
            saver.Save()
            store.Save()
        }
        === b.go
        package a
        func (File) Save() {}
    """
    assert caller_lines(write_tree(tmp_path, tree), "File.Save") == [("a.go", 6)]


def test_go_promotes_the_shallowest_method(tmp_path):
    tree = """
        === a.go
        package a
        type Deep struct{}
        func (Deep) M() {}
        type A struct{ Deep }
        type B struct{}
        func (B) M() {} // [def B]
        type T struct{ A; B }
        type U struct{ T }
        func f(u U) { u.M() } // [call M B]
        """
    assert unmet_expectations(write_tree(tmp_path, tree)) == []


def test_java_anonymous_class_is_called_through_its_interface(tmp_path):
    tree = """
        === A.java
        interface Task { void go(); }
        class A {
          Task make() { return new Task() { public void go() {} }; }
          void use(Task task) { task.go(); }
        }
    """
    assert caller_lines(write_tree(tmp_path, tree), "A.java::A.make.go") == [("A.java", 4)]


@pytest.mark.parametrize(
    ("tree", "path", "good", "bad"),
    [
        ("go/modules", "lib/storage/open.go", "func Open", "func Shut"),
        ("go/modules", "go.work", "replace", "// replace"),
        ("java/overloads", "Log.java", "void put(String value)", "void put(Log value)"),
        ("kotlin/extensions", "text/Text.kt", "fun Page.shout", "fun Book.shout"),
        ("kotlin/extensions", "text/Text.kt", "build: Page.()", "build: Book.()"),
        ("csharp/namespaces", "Usings.cs", "global using", "using"),
        ("csharp/extensions", "Extensions.cs", "Shout(this Page", "Shout(Page"),
    ],
)
def test_edges_follow_an_edit_and_its_undoing(tree, path, good, bad, tmp_path):
    root = shutil.copytree(FIXTURES / tree, tmp_path / "tree")
    text = (root / path).read_text("utf-8")
    assert unmet_expectations(root) == []
    (root / path).write_text(text.replace(good, bad), "utf-8")
    assert unmet_expectations(root) != []
    (root / path).write_text(text, "utf-8")
    assert unmet_expectations(root) == []


@pytest.mark.parametrize("name", ["Breaks.kt", "Loader.kt"])
def test_kotlin_as_formatters_write_it_has_no_syntax_error(name):
    text = (FIXTURES / "kotlin/formatter-output" / name).read_text("utf-8")
    assert extract(name, text, registry.load("kotlin")).error_line == 0


def test_an_annotated_getter_stays_with_its_kotlin_property(tmp_path):
    tree = """
        === Theme.kt
        fun pick(): Int = 1

        val Theme.color: Int
            @Composable
            get() {
                return pick()
            }

        class Theme
        """
    (call,) = Index(write_tree(tmp_path, tree)).callers("pick").definitions[0].callers
    assert call.caller.endswith("color")
