"""C, C++, components and shell: what their fixtures' marks cannot say."""

import json
import shutil

import pytest

from indexer.extract.file import extract
from indexer.index import Index
from indexer.languages import registry
from indexer.languages.include_paths import IncludeFinder
from indexer.languages.layout import Layout
from tests.support import FIXTURES, mapgen, unmet_expectations, write_tree

LANGUAGES = ("c", "cpp", "vue", "svelte", "shell", "proto")
TREES = sorted(tree for language in LANGUAGES for tree in (FIXTURES / language).iterdir())


def read(path, text):
    return extract(path, text, registry.load(registry.language_of(path, text)))


def outline(path, text):
    return [(one.kind, one.qualified, one.signature) for one in read(path, text).outlines[1:]]


@pytest.mark.parametrize(
    ("path", "text", "language"),
    [
        ("a.h", 'extern "C" {\nint f(int class);\n/* class A { */\n}', "c"),
        ("a.h", "namespace a {\n}", "cpp"),
        ("a.h", "class API Engine\n{\n};", "cpp"),
        ("a.H", "#include <vector>\n", "cpp"),
        ("a.h", "std::string name();\n", "cpp"),
        ("codes.def", "/* one a line */\r\nENTRY(add, 1)\r\n", "c"),
        ("body.INC", '#include "a.h"\nnamespace a {\n}', "cpp"),
        ("a.h", "struct A {\n  int n;\n  int size() const;\n};", "cpp"),
        ("a.h", "struct A { void run(int a) {} };", "cpp"),
        ("a.h", "inline float norm(const Vector& v) {}", "cpp"),
        ("a.h", "bool wait(time::Span limit);", "cpp"),
        ("a.h", "/* Use:\n  f(const Key& k);\n*/\n#define A \\\n  f(const Key& k)\n", "c"),
        ("a.h", "class Demo* make(void);", "cpp"),
        ("a.h", "/*\n * Like f(const Key &key) const;\n */\nint f(void); // a::b c, d", "c"),
        ("a.h", "struct A {\n  int (*size)(void);\n  u8 pad __aligned(8);\n};\nint f(void);", "c"),
        ("exports.def", "LIBRARY a\nEXPORTS\n  open @1\n", None),
        ("page.inc", "<?php\nswitch ($a) {\n  case 1: break;\n}", None),
        ("rules.inc", "# define the flags\nFLAGS = -O2\n", None),
        ("app_de.ts", '<?xml version="1.0"?>\n<!DOCTYPE TS>\n<TS></TS>', None),
        ("app_de.TS", "<!DOCTYPE TS><TS></TS>", None),
        ("grass.tsx", '<?xml version="1.0"?>\n<tileset/>', None),
        ("cast.ts", "<Shape>make();", "typescript"),
        ("bin/run", "#!/usr/bin/env bash\n", "shell"),
        ("bin/run", "#!/bin/sh -e\r\n", "shell"),
        ("bin/run", "#!/usr/bin/python3.11\n", "python"),
        ("bin/run", "#!/usr/bin/perl\n", None),
    ],
)
def test_the_text_decides_the_language(path, text, language):
    assert registry.language_of(path, text) == language


def test_c_symbols():
    text = """
        #define REGISTER_MASK 0x10
        #define MAX(a, b) ((a) > (b) ? (a) : (b))
        typedef struct { int x; } point;
        typedef struct node node;
        extern int errors;
        static const char *names[] = {"secret"};
        API const char *(name_of) (point *p);
        EXPORT(int) __init start(void) { return 0; }
    """
    assert outline("a.c", text) == [
        ("macro", "MAX", "MAX(a, b)"),
        ("struct", "point", "point"),
        ("variable", "names", "names: char *[]"),
        ("function", "name_of", "name_of(point *p) -> const char *"),
        ("function", "start", "start(void) -> int"),
    ]


def test_cpp_symbols():
    text = """
class API Box {
  Box(const char* key = "secret") : size_(0) {}
  friend void swap(Box& a) {}
  int size_ GUARDED_BY(lock);
};
void Box::put(int n) {}
void Box::put(Item& item) {}
TEST_F(BoxTest, Opens) {}
"""
    assert outline("a.cc", text) == [
        ("class", "Box", "Box"),
        ("constructor", "Box.Box", "Box(const char* key = …)"),
        ("function", "swap", "swap(Box& a) -> void"),
        ("field", "Box.size_", "size_: int"),
        ("method", "Box.put", "put(int n) -> void"),
        ("method", "Box.put(Item)", "put(Item& item) -> void"),
        ("function", "BoxTest.Opens", "TEST_F(BoxTest, Opens)"),
    ]


HIDDEN_PART = """
=== text.h
class Lines;
class Text { Lines* lines; Style* style; void clear(); };
=== text.cc
#include "text.h"
class Lines { void reset() {} };  // [def reset]
namespace { class Style { void reset() {} }; }
void Text::clear() {
  lines->reset();  // [call reset reset]
}
=== other.cc
class Lines { void reset() {} };
=== user.cc
#include "text.h"
void use(Lines* lines) {
  lines->reset();  // [call reset -]
}
"""


@pytest.mark.parametrize("real", ["engine.h", "car.cc"])
def test_a_tests_fake_is_not_the_type_that_a_header_declares(tmp_path, real):
    files = {
        "car.h": "class Engine;\nstruct Car { Engine* engine; void go(); };\n",
        "engine.h": "",
        "car.cc": '#include "car.h"\n#include "engine.h"\n',
        "tests/car_test.cc": '#include "../car.h"\nstruct Engine { void start() {} };\n',
    }
    files[real] += "struct Engine { void start() {} };  // [def real]\n"
    files["car.cc"] += "void Car::go() { engine->start(); }  // [call start real]\n"
    text = "".join(f"=== {path}\n{code}\n" for path, code in files.items())
    assert unmet_expectations(write_tree(tmp_path, text)) == []


def test_a_header_holds_a_type_that_only_its_source_defines(tmp_path):
    assert unmet_expectations(write_tree(tmp_path, HIDDEN_PART)) == []
    (tmp_path / "text.cc").write_text("void nothing() {}\n")
    (tmp_path / "other.cc").write_text(
        '#include "text.h"\nclass Lines { void reset() {} };  // [def moved]\n'
        "void Text::clear() { lines->reset(); }  // [call reset moved]\n"
    )
    assert unmet_expectations(tmp_path) == []


MACRO_NAMESPACE = """
=== port.h
#define LIB_NAMESPACE_ID acme::lib
namespace acme { namespace lib { void start() {} } }  // [def start]
=== text.h
void plain() {}
LIB_BEGIN_NAMESPACE
namespace text { void trim() {} }  // [def trim]
struct Buffer { void flush() {} };  // [def flush]
void sort() {}
LIB_END_NAMESPACE
void after() {}
=== main.cc
#include "port.h"
#include "text.h"
void run(fmt::Buffer buffer) {
  fmt::text::trim();  // [likely trim trim]
  acme::lib::text::trim();  // [likely trim trim]
  buffer.flush();  // [likely flush flush]
  ::LIB_NAMESPACE_ID::start();  // [call start start]
  fmt::plain();  // [call plain -]
  fmt::after();  // [call after -]
  std::sort();  // [call sort -]
  std::ranges::sort();  // [call sort -]
}
"""


def test_a_namespace_that_macros_open_or_name(tmp_path):
    assert unmet_expectations(write_tree(tmp_path, MACRO_NAMESPACE)) == []
    header = tmp_path / "text.h"
    header.write_text(header.read_text().replace("LIB_BEGIN_NAMESPACE", ""))
    assert len(unmet_expectations(tmp_path)) == 3


def test_a_member_alias_follows_its_templates_arguments(tmp_path):
    text = """
    === a.cc
    struct Job { void run(); };  // [def run]
    struct Test { void run(); };
    template <class V> struct Box { typedef V& reference; };
    template <class Item> struct List : std::vector<Item> {
      using original = std::vector<Item>;
      typename original::reference operator[](int at);
    };
    void f(Box<Job>::reference job, List<Job> jobs, std::map<int, Job>::mapped_type found) {
      job.run();  // [call run run]
      jobs[0].run();  // [call run run]
      found.run();  // [call run run]
    }
    template <class T> struct Traits { typedef T type; };
    template <> struct Traits<int> { typedef Test type; };
    void g(Traits<Job>::type job) { job.run(); }  // [likely run run]
    """
    assert unmet_expectations(write_tree(tmp_path, text)) == []


def test_arithmetic_likely_keeps_an_operands_type(tmp_path):
    text = """
    === a.cc
    struct Vector { float size(); };  // [def vector]
    struct Page { float size(); };
    void f(Vector a, Vector b) {
      (2 * (a - b)).size();  // [likely size vector]
      (a << b).size();  // [call size -]
    }
    """
    assert unmet_expectations(write_tree(tmp_path, text)) == []


def test_a_doc_comment_survives_an_export_macro():
    facts = read("a.h", "int x;\n/** Starts it. Twice. */\nEXPORT(int) start(void);\n")
    assert facts.outlines[-1].doc == "Starts it."


def test_a_constants_comment_is_not_the_next_functions():
    facts = read("a.h", "int x;\n/* Bytes in a page. */\n#define PAGE KILO(4)\nint grow(void);\n")
    assert facts.outlines[-1].doc == ""


def test_a_component_is_named_after_its_file():
    assert outline("ui/date-picker/index.vue", "<template/>") == [
        ("class", "DatePicker", "DatePicker")
    ]


@pytest.mark.parametrize(
    ("importer", "specifier", "found"),
    [
        ("src/net/a.c", "util.h", "src/util.h"),
        ("src/net/a.c", "../util.h", "src/util.h"),
        ("lib/a.c", "api/core.h", "include/api/core.h"),
        ("lib/a.c", "core.h", "include/api/core.h"),
        ("src/net/a.c", "string.h", None),
        ("src/a.c", "string.h", "src/string.h"),
    ],
)
def test_includes_are_found(importer, specifier, found):
    paths = {"src/util.h", "lib/util.h", "include/api/core.h", "src/string.h"}
    assert IncludeFinder(Layout(paths, lambda path: None)).find(importer, specifier) == found


@pytest.mark.parametrize("tree", TREES, ids=lambda tree: f"{tree.parent.name}/{tree.name}")
def test_a_bom_and_crlf_change_nothing(tree, tmp_path):
    root = shutil.copytree(tree, tmp_path / "tree")
    for path in filter(lambda path: path.is_file(), root.rglob("*")):
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert unmet_expectations(root) == []


@pytest.mark.parametrize("tree", TREES, ids=lambda tree: f"{tree.parent.name}/{tree.name}")
def test_a_file_cut_short_is_still_read(tree):
    for path in filter(lambda path: path.suffix, tree.rglob("*.*")):
        text = path.read_text("utf-8")
        whole = registry.language_of(path.name, text)
        for end in range(0, len(text), 23):
            # The start of an included fragment may not show its language yet.
            language = registry.language_of(path.name, text[:end]) or whole
            lines = extract(path.name, text[:end], registry.load(language)).body.lines
            assert max(lines, default=1) <= text.count("\n", 0, end) + 1


def test_a_change_deep_in_the_includes_relinks_the_user(tmp_path):
    write_tree(
        tmp_path,
        """
        === app/main.c
        #include "top/all.h"
        int main(void) { return pick(1); }
        === top/all.h
        #include "middle/choice.h"
        === middle/choice.h
        #include "one/pick.h"
        === one/pick.h
        #define pick(x) 1
        === two/pick.h
        #define pick(x) 2
        """,
    )

    def targets():
        return [t["file"] for row in Index(tmp_path).export() for t in row.get("targets", ())]

    assert targets() == ["one/pick.h"]
    write_tree(tmp_path, '=== middle/choice.h\n#include "two/pick.h" /* edited */\n')
    assert targets() == ["two/pick.h"]
    write_tree(tmp_path, '=== middle/two/pick.h\n#include "one/pick.h"\n')
    assert targets() == ["one/pick.h"]


def test_a_call_found_only_by_its_arguments_namespace_is_possible(tmp_path):
    write_tree(
        tmp_path,
        """
        === a.cc
        #include <vector>
        namespace geo { struct Point {}; void shift(Point& p) {} }
        void use(geo::Point p) { shift(p); }
        """,
    )
    (definition,) = json.loads(mapgen(tmp_path, "callers", "shift", "--json").stdout)["definitions"]
    assert [caller["confidence"] for caller in definition["callers"]] == ["possible"]


def test_a_header_that_includes_its_own_name_means_another(tmp_path):
    tree = """=== compat/a.c
#include "clock.h"
=== compat/clock.h
#include "clock.h"
=== include/clock.h
"""
    write_tree(tmp_path, tree)
    assert "compat/clock.h" in mapgen(tmp_path, "callers", "include/clock.h").stdout
