"""Which symbols a test runner runs, and which tests the code around them serves."""

import posixpath
import re
from collections.abc import Iterator
from functools import cache, cached_property

from indexer.analysis.change.tree import Tree
from indexer.analysis.change.version import module_name
from indexer.analysis.fixtures import SHARED_FIXTURES, fixture_scope, is_plugin
from indexer.analysis.impact.readers import Readers, stored_name
from indexer.analysis.impact.setup_files import setup_files, tests_of
from indexer.analysis.inheritance import Inheritance
from indexer.analysis.lookup import innermost
from indexer.kinds import FUNCTION_KINDS, TYPE_KINDS, Flag
from indexer.store.graph import StoredSymbol

_TEST_NAME = re.compile(r"[tT]est")
_GO_TEST_NAME = re.compile(r"(?:Test|Benchmark|Example|Fuzz)(?![a-z])")
_NOT_BY_NAME = ("javascript", "rust", "csharp")
_TEST_MARK = re.compile(
    r"@(?!Before|After)(?:\w*Test(?:Factory|Template)?|test)\b"
    r"|\[(?:[^\]\n]*, *)?(?:\w+::)*(?:\w*test|Test|TestCase\w*|\w*(?:TestMethod|Fact|Theory))\b"
)
_SUITE_NAME = re.compile(r"(?:Tests?|Spec|_test|_spec)(?:\.\w+)?$")
_SHARED_EXAMPLES = re.compile(
    r"""\bshared_(?:examples(?:_for)?|context)[ (]["':]([^"',\n]+?)(?:["',)]| do)"""
)
_INCLUDES_EXAMPLES = r"""\b(?:\w*behaves?_like|include_examples|include_context)[ (]["':]"""
_STARTS_PROGRAM = re.compile(r"CARGO_BIN_EXE_|\b(?:cargo_bin\w*|get_cargo_bin)!?\(")
_TEST_MACRO = re.compile(r"[A-Z_]*(?:TEST|SCENARIO)[A-Z_]*\(")
_SUPPORT = re.compile(r"(?:^|/)(?:__mocks__|factories|support)/|(?:spec|rails|test)_helper\.rb$")
_HAS_TESTS = re.compile(
    r"\b(?:it|test|describe)(?:\.\w+)*[ (`]|def test_|shared_(?:examples|context)"
)
_NAMED_AS_TEST = re.compile(r"[._](?:test|spec)\.\w+$")
_FIXTURE = re.compile(r"@(?:\w+\.)?fixture\b")


class Suites:
    def __init__(self, tree: Tree, readers: Readers, inheritance: Inheritance) -> None:
        self._tree = tree
        self._graph = tree.graph
        self._inheritance = inheritance
        self._readers = readers
        self._in_file = readers.in_file
        self._subtypes = cache(lambda row: tree.graph.symbols(inheritance.subtypes(row)))

    def is_test(self, symbol: StoredSymbol) -> bool:
        """Whether a test runner runs it: a test function, or a class or file as a whole."""
        if symbol.kind not in FUNCTION_KINDS:
            is_whole = symbol.kind == "file" and not symbol.file.endswith(SHARED_FIXTURES)
            is_suite = symbol.role == "test" and is_whole and self._is_test_file(symbol.file)
            return is_suite and not self._is_setup_file(symbol)
        if symbol.role == "test" and self._is_collected_by_name(symbol):
            return "fixture" not in self._readers.head(symbol)
        if symbol.role == "test" and symbol.family == "c":
            return bool(_TEST_MACRO.match(symbol.signature))
        return symbol.family not in ("python", "javascript") and bool(
            _TEST_MARK.search(self._readers.head(symbol))
        )

    def _is_collected_by_name(self, function: StoredSymbol) -> bool:
        """A helper may be named like a test. Where runners differ, its callers give it away."""
        if function.family == "go":
            return function.file.endswith("_test.go") and bool(_GO_TEST_NAME.match(function.name))
        if not _TEST_NAME.match(function.name):
            return False
        if function.family == "python":
            is_usual = function.kind == "method" or self._is_test_file(function.file)
        else:
            is_static = function.family == "jvm" and function.flags & Flag.STATIC
            is_usual = not (is_static or function.family in _NOT_BY_NAME)
        return is_usual or not self._graph.calls_to([function.row])

    def heirs(self, test: StoredSymbol) -> list[StoredSymbol]:
        """The classes in other files that inherit a test. Its own may be abstract, or a mixin."""
        if (test.kind, test.family) == ("file", "ruby"):
            return self._sharing_examples(test.file)
        if test.kind != "method" or test.family == "c":
            return []
        heirs = self._subtypes(self._inheritance.owner(test))
        return [one for one in heirs if one.file != test.file and one.role == "test"]

    def _sharing_examples(self, path: str) -> list[StoredSymbol]:
        """The specs that include a file's shared examples by their name."""
        if not (names := _SHARED_EXAMPLES.findall(self._tree.read(path))):
            return []
        including = re.compile(rf"{_INCLUDES_EXAMPLES}(?:{'|'.join(map(re.escape, names))})")
        specs = (
            one for one in self._tree.of_family("ruby") if self._tree.files[one].role == "test"
        )
        return [
            self._in_file(one)[0]
            for one in specs
            if one != path and including.search(self._tree.read(one))
        ]

    def _is_test_file(self, path: str) -> bool:
        family = self._tree.files[path].family
        if family == "python":
            return bool(re.search(r"(?i)test|spec", posixpath.basename(path)))
        is_support = family in ("ruby", "javascript") and _SUPPORT.search(path)
        return bool(
            not is_support
            or _NAMED_AS_TEST.search(path)
            or _HAS_TESTS.search(self._tree.read(path))
        )

    def prepared_by(self, file: StoredSymbol, *, is_changed: bool) -> list[str]:
        """The test files for which the runner loads this one."""
        tree, path = self._tree, file.file
        if self._is_setup_file(file):
            return tests_of(tree, self._setup_files[path])
        if is_changed and path.endswith(SHARED_FIXTURES):
            return fixture_scope(tree, path)
        if file.role != "test" or file.family == "python" or self._is_test_file(path):
            return []
        tests = (one for one in tree.of_family(file.family) if tree.files[one].role == "test")
        if "__mocks__/" in path:
            mocked = module_name(re.sub(r"/__mocks__/index\.", ".", path))
            mocks = re.compile(rf"\bmock\(['\"](?:[^'\"]*/)?{re.escape(mocked)}['\".]")
            return [one for one in tests if mocks.search(tree.read(one))]
        suite = _SUPPORT.split(path)[0] if file.family == "ruby" else None
        return [one for one in tests if suite and one.startswith(suite)]

    def _is_setup_file(self, file: StoredSymbol) -> bool:
        return file.family == "javascript" and file.file in self._setup_files

    @cached_property
    def _setup_files(self) -> dict[str, str]:
        return dict(setup_files(self._tree))

    def starting_program(self, path: str) -> Iterator[StoredSymbol]:
        """The tests of a Cargo package that run one of its programs."""
        package, is_program, _ = f"/{path}".rpartition("/src/")
        for one in self._tree.of_family("rust") if is_program else ():
            if f"/{one}".startswith(f"{package}/tests/"):
                lines = enumerate(self._tree.read(one).split("\n"), 1)
                starts = (number for number, line in lines if _STARTS_PROGRAM.search(line))
                yield from filter(None, (innermost(self._in_file(one), line) for line in starts))

    def served_by(self, symbol: StoredSymbol, is_called: bool) -> Iterator[StoredSymbol]:
        """The tests that a fixture, a set-up method or a test class serves."""
        if self._is_fixture(symbol):
            yield from self._asking_for(symbol)
        elif symbol.role != "test":
            return
        elif symbol.kind in TYPE_KINDS:
            yield from self._tests_in(symbol) or self._in_place_of_tests(symbol, is_called)
        elif symbol.parent == self._in_file(symbol.file)[0].row and not is_called:
            yield self._in_file(symbol.file)[0]

    def _is_fixture(self, symbol: StoredSymbol) -> bool:
        if symbol.kind not in FUNCTION_KINDS:
            return False
        if symbol.role == "test":
            return "fixture" in self._readers.head(symbol)
        is_decorated = symbol.family == "python" and symbol.start_line < symbol.line
        return is_decorated and bool(_FIXTURE.search(self._readers.head(symbol)))

    def _asking_for(self, fixture: StoredSymbol) -> Iterator[StoredSymbol]:
        head = self._readers.head(fixture)
        renamed = re.search(r"""\bname=["'](\w+)""", head)
        asks = re.compile(rf"[(,] ?{re.escape(renamed[1] if renamed else fixture.name)}\b")
        is_shared = (
            fixture.family == "python" and fixture.kind == "function" and is_plugin(fixture.file)
        )
        scope = fixture_scope(self._tree, SHARED_FIXTURES) if is_shared else []
        for path in dict.fromkeys([*fixture_scope(self._tree, fixture.file), *scope]):
            symbols = self._in_file(path)
            if "autouse=True" in head:
                yield symbols[0]
            else:
                yield from (one for one in symbols if asks.search(one.signature))

    def _tests_in(self, suite: StoredSymbol) -> list[StoredSymbol]:
        """Also those that it inherits, and those of the classes inside it."""
        prefix = f"{suite.qualified}."
        inside = (one for one in self._in_file(suite.file) if one.qualified.startswith(prefix))
        types = [suite.row, *self._inheritance.supertypes(suite.row)]
        members = (one for row in types for one in self._inheritance.members(row))
        return list(filter(self.is_test, dict.fromkeys((*members, *inside))))

    def _in_place_of_tests(self, symbol: StoredSymbol, is_called: bool) -> Iterator[StoredSymbol]:
        """A class with no test method holds its tests as blocks, or is one that tests ask for."""
        if is_called or self._subtypes(symbol.row):
            return
        if symbol.family != "python" and any(map(_SUITE_NAME.search, (symbol.name, symbol.file))):
            yield self._in_file(symbol.file)[0]
        else:
            yield from self._readers.near(stored_name(symbol))
