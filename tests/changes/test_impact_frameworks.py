"""The ways in which test frameworks mark a test, and run code before it."""

import pytest

from indexer.index import Index
from tests.support import write_tree

SOURCES = {
    "rb": "def add; end",
    "kt": "fun add() = 1",
    "cs": "class Calc { public static int add() => 1; }",
    "php": "<?php function add() {}",
    "swift": "func add() {}",
    "c": "int add(void) { return 1; }",
}
# The test file's extension and text, and the one test that reaches `add`; "" for the whole file.
CASES = {
    "a block in a class": ("rb", 'class ATest < Base\n test "adds" do\n  add\n end\nend', ""),
    "a block for a constructor": ("kt", 'class ASpec : StringSpec({\n "adds" { add() }\n})', ""),
    "a set-up for nested tests": (
        "kt",
        "class ATest {\n @BeforeTest\n fun up() { add() }\n inner class In {\n"
        " @Test\n fun works() {}\n }\n}",
        "ATest.In.works",
    ),
    "a factory": (
        "kt",
        "class ATest {\n @TestFactory\n fun many() = add()\n @Test\n fun other() {}\n}",
        "ATest.many",
    ),
    "a constructor": (
        "cs",
        "class A {\n public A() { Calc.add(); }\n [Fact]\n void Works() {}\n}",
        "A.Works",
    ),
    "a fixture class": (
        "cs",
        "class Fx {\n public Fx() { Calc.add(); }\n}\n"
        "class A : IClassFixture<Fx> {\n [SkippableFact]\n void Works() {}\n}",
        "A.Works",
    ),
    "an initialiser": (
        "cs",
        "class A {\n [TestInitialize]\n void Up() { Calc.add(); }\n"
        " [DataTestMethod]\n void Works() {}\n}",
        "A.Works",
    ),
    "a second attribute": (
        "cs",
        'class A {\n [Category("x"), Test]\n void Works() { Calc.add(); }\n}',
        "A.Works",
    ),
    "a doc comment": (
        "php",
        "<?php\nclass ATest {\n /** @test */\n function it_adds() { add(); }\n}",
        "ATest.it_adds",
    ),
    "an extension": (
        "swift",
        "class A: XCTestCase {\n override func setUp() { add() }\n}\n"
        "extension A {\n func testOne() {}\n}",
        "A.testOne",
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_the_test_is_found(tmp_path, case):
    extension, text, test = CASES[case]
    path = f"tests/a.{extension}"
    write_tree(tmp_path, f"=== src/calc.{extension}\n{SOURCES[extension]}\n=== {path}\n{text}\n")
    found = [one.id for one in Index(tmp_path).impact(["add"]).tests]
    assert found == [f"{path}::{test}" if test else path]


def test_a_c_projects_one_test_file(tmp_path):
    test = "int add(void);\nvoid test_add(void) { add(); }"
    write_tree(tmp_path, f"=== calc.c\n{SOURCES['c']}\n=== test.c\n{test}\n")
    assert Index(tmp_path).impact(["calc.c::add"]).test_files == ["test.c"]


HELPERS = {
    "tests/check_a.py::test_a": """
        === calc.py
        def add(): ...
        === tests/check_a.py
        from calc import add
        def test_a(): add()
        """,
    "tests/test_a.py::test_a": """
        === calc.py
        def add(): ...
        === tests/helpers.py
        from calc import add
        def testing_sum(): add()
        === tests/test_a.py
        from helpers import testing_sum
        def test_a(): testing_sum()
        """,
    "src/test/ATest.java::ATest.adds": """
        === src/Calc.java
        class Calc { static void add() {} }
        === src/test/Kit.java
        class Kit { static void testSum() { Calc.add(); } }
        === src/test/ATest.java
        class ATest { @Test void adds() { Kit.testSum(); } }
        """,
    "a_test.go::TestA": """
        === a.go
        package a
        func add() {}
        === a_test.go
        package a
        func testSum() { add() }
        func TestA(t *T) { testSum() }
        """,
    "tests/a.test.js": """
        === calc.js
        export function add() {}
        === tests/kit.js
        import { add } from "../calc"
        export function testSum() { add() }
        === tests/a.test.js
        import { testSum } from "./kit"
        it("adds", () => testSum())
        """,
}


@pytest.mark.parametrize("test", HELPERS)
def test_a_helper_that_is_named_like_a_test_leads_to_the_real_one(tmp_path, test):
    found = Index(write_tree(tmp_path, HELPERS[test])).impact(["add"]).tests
    assert [one.id for one in found] == [test]


def test_an_importers_own_variable_is_no_use_of_its_namesake(tmp_path):
    tree = """
        === a.js
        var debug = require("debug")("a")
        module.exports = function a() { debug(1) }
        === b.js
        var debug = require("debug")("b"), a = require("./a")
        exports.other = function () { debug(2) }
        """
    found = Index(write_tree(tmp_path, tree)).impact(["a.js::debug"]).code
    assert "a.js::a" in [one.id for one in found]
    assert not {"b.js::debug", "b.js::other"} & {one.id for one in found}


def test_a_helper_class_is_no_suite(tmp_path):
    helper = "class TestKit {\n fun unused() = add()\n}"
    write_tree(tmp_path, f"=== calc.kt\n{SOURCES['kt']}\n=== tests/TestKit.kt\n{helper}\n")
    assert Index(tmp_path).impact(["add"]).tests == []


def test_a_renamed_fixture_reaches_the_tests_that_still_ask_for_it(change):
    fixture = "=== tests/conftest.py\nimport pytest\n@pytest.fixture\ndef {}(): ...\n"
    tests = "=== tests/test_a.py\ndef test_a(client): ...\n=== tests/test_b.py\ndef test_b(): ...\n"
    answer = change(fixture.format("client") + tests, fixture.format("http")).impact()
    assert answer.test_files == ["tests/test_a.py"]


COMPONENTS = {
    "a handler": ("vue", '<template><a @click="go"/></template><script setup>', "</script>"),
    "a hook": ("vue", "<script>", "export default { mounted() { go() } }</script>"),
    "a Svelte handler": ("svelte", "<script>", "</script><a on:click={go}>x</a>"),
}


@pytest.mark.parametrize("case", COMPONENTS)
def test_a_test_that_mounts_a_component_reaches_its_code(tmp_path, case):
    extension, start, end = COMPONENTS[case]
    tree = f"=== Tab.{extension}\n{start}\nfunction go() {{}}\n{end}\n"
    tree += f"=== Tab.spec.js\nimport Tab from './Tab.{extension}'\nit('a', () => mount(Tab))\n"
    tree += "=== other.spec.js\nit('b', () => {})\n"
    assert Index(write_tree(tmp_path, tree)).impact("go").test_files == ["Tab.spec.js"]


def test_a_method_that_a_callback_installs_is_reached_through_that_callback(tmp_path):
    tree = "=== a.ts\nexport const Even = define((it) => {\n  it.rules.check = () => 1\n})\n"
    tree += "=== a.test.ts\nimport { Even } from './a'\ntest('a', () => Even())\n"
    assert Index(write_tree(tmp_path, tree)).impact("check").test_files == ["a.test.ts"]


def test_a_moved_go_package_reaches_the_tests_of_its_old_importers(change):
    code = "package diff\nfunc Do() {}\n"
    tree = f"=== go.mod\nmodule shop\n=== diff/d.go\n{code}"
    tree += '=== a.go\npackage shop\nimport "shop/diff"\nfunc A() { diff.Do() }\n'
    tree += "=== a_test.go\npackage shop\nfunc TestA() { A() }\n"
    index = change(tree, f"=== other/d.go\n{code}", ["diff/d.go"])
    assert index.impact().test_files == ["a_test.go"]
