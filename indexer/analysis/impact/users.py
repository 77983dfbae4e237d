"""One step backwards from a symbol: the code that can run it or depend on it."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from typing import NamedTuple

from indexer.analysis.callers import calls_reaching
from indexer.analysis.change.tree import Tree
from indexer.analysis.fixtures import SHARED_FIXTURES, fixture_scope
from indexer.analysis.impact.readers import DATA_KINDS, Name, Readers, name_of
from indexer.analysis.impact.setup_files import setup_files, tests_of
from indexer.analysis.inheritance import Inheritance, is_interface
from indexer.analysis.lookup import innermost
from indexer.analysis.prototypes import bodies_of
from indexer.kinds import FUNCTION_KINDS, TYPE_KINDS, Flag
from indexer.model import Confidence, Outline
from indexer.store.changes import users_of_package
from indexer.store.graph import Graph, StoredCall, StoredSymbol

# An unresolved call is followed only to a name that has at most this many definitions.
MAX_NAMESAKES = 3
_COMPONENT_LANGUAGES = ("vue", "svelte")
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


class Use(NamedTuple):
    user: int  # a symbol's row
    confidence: Confidence


def calls_of_counterparts(
    graph: Graph, function: StoredSymbol | Outline, family: str | None
) -> list[StoredCall]:
    """C links a call to a body if it can, else to a prototype, yet the call depends on both."""
    if family != "c" or function.kind not in FUNCTION_KINDS:
        return []
    # Overloads and namespaces give a body another id than its prototype.
    prototype = function if isinstance(function, StoredSymbol) and function.is_prototype else None
    if prototype and (bodies := bodies_of(graph, prototype)):
        return graph.calls_to(one.row for one in bodies)
    return graph.calls_to(
        [
            one.row
            for one in graph.named(function.name)
            if (one.family, one.qualified) == (family, function.qualified)
            and (one.flags ^ function.flags) & Flag.DECLARATION
        ]
    )


def _name(symbol: StoredSymbol) -> Name:
    return name_of(symbol, symbol.file, symbol.family)


def _is_run_unseen(member: StoredSymbol, is_called: bool) -> bool:
    """An operator, or a hook that a framework calls: whoever makes an instance may run it."""
    if member.kind == "constructor":
        return member.role == "test" and not is_called  # the runner makes a test class
    return not is_called or member.name.startswith("__")


class Users:
    def __init__(self, tree: Tree, changed: list[StoredSymbol]) -> None:
        self._tree = tree
        self._graph = tree.graph
        self._inheritance = Inheritance(tree.graph)
        self._readers = Readers(tree)
        self.in_file = self._readers.in_file
        self._subtypes = cache(lambda row: tree.graph.symbols(self._inheritance.subtypes(row)))
        self._with_decorators = cache(
            lambda path: [one for one in self.in_file(path) if one.start_line < one.line]
        )
        read = [one for one in changed if one.kind in DATA_KINDS or one.kind in TYPE_KINDS]
        read += filter(is_interface, tree.graph.symbols({one.parent for one in changed}))
        self._reading_changed = self._readers.anywhere(set(map(_name, read)))

    def is_test(self, symbol: StoredSymbol) -> bool:
        """Whether a test runner runs it: a test function, or a class or file as a whole."""
        if symbol.kind not in FUNCTION_KINDS:
            is_whole = symbol.kind == "file" and not symbol.file.endswith(SHARED_FIXTURES)
            is_suite = symbol.role == "test" and is_whole and self._is_test_file(symbol.file)
            return is_suite and not self._is_setup_file(symbol)
        if symbol.role == "test" and self._is_collected_by_name(symbol):
            return "fixture" not in self._head(symbol)
        if symbol.role == "test" and symbol.family == "c":
            return bool(_TEST_MACRO.match(symbol.signature))
        return symbol.family not in ("python", "javascript") and bool(
            _TEST_MARK.search(self._head(symbol))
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
            self.in_file(one)[0]
            for one in specs
            if one != path and including.search(self._tree.read(one))
        ]

    def _is_test_file(self, path: str) -> bool:
        return (
            bool(re.search(r"(?i)test|spec", posixpath.basename(path)))
            or self._tree.files[path].family != "python"
        )

    def _head(self, symbol: StoredSymbol) -> str:
        """The lines with a definition's decorators or attributes, and its name."""
        lines = self._tree.read(symbol.file).split("\n", symbol.line)[: symbol.line]
        start = symbol.start_line - 1
        marks = ("#[", "/**", "*") if symbol.family == "php" else ("#[", "@", "[")
        while start and lines[start - 1].lstrip().startswith(marks):
            start -= 1
        return "\n".join(lines[start:])

    def of(self, symbol: StoredSymbol, *, is_changed: bool) -> Iterator[Use]:
        if symbol.kind == "file":
            yield from self._of_file(symbol, is_changed)
            yield from self._component(symbol)
            return
        calls = [call for call, _ in calls_reaching(self._graph, symbol)]
        yield from (Use(call.caller, call.confidence) for call in calls)
        if symbol.family in ("python", "javascript") and symbol.kind != "property":
            yield from self._decorated(calls)
        if self._is_distinctive(symbol):
            unresolved = self._graph.possible_calls(symbol.name, symbol.family)
            yield from (Use(call.caller, "possible") for call in unresolved)
            calls += unresolved
        if is_changed:
            others = calls_of_counterparts(self._graph, symbol, symbol.family)
            yield from (Use(call.caller, "likely") for call in others)
            yield from self._reads(symbol, self._reading_changed.get(_name(symbol), ()))
        elif symbol.kind in DATA_KINDS:
            yield from self._reads(symbol, self._readers.near(_name(symbol)))
        if symbol.kind in TYPE_KINDS:
            below = self._graph.related("extends", [symbol.row], backwards=True)
            yield from (Use(row, "exact") for row in below)
        if (symbol.family, symbol.name) == ("go", "init"):  # it runs for all that use its package
            yield from (Use(row, "likely") for row in users_of_package(self._graph, symbol.file))
        if (symbol.family, symbol.qualified) == ("rust", "main") and symbol.role == "source":
            yield from self._starting_program(symbol.file)
        if symbol.role == "test":
            yield from (Use(one.row, "likely") for one in self._tests_around(symbol, bool(calls)))
        yield from self._holders(symbol, bool(calls), is_changed)
        if not calls:
            yield from self._component(symbol)
            yield from self._installer(symbol)

    def _reads(self, symbol: StoredSymbol, naming: Iterable[StoredSymbol]) -> Iterator[Use]:
        """Only the function around a local variable can mean it."""
        holders = self._graph.symbols([symbol.parent]) if symbol.flags & Flag.LOCAL else []
        for holder in (one for one in holders if one.kind in FUNCTION_KINDS):
            lines = range(holder.start_line, holder.end_line + 1)
            naming = [one for one in naming if one.file == holder.file and one.line in lines]
        return (Use(one.row, "likely") for one in naming)

    def _decorated(self, calls: list[StoredCall]) -> Iterator[Use]:
        """A decorator is called by the scope around a definition, but may run with each use."""
        for call in calls:
            for one in self._with_decorators(call.file):
                if one.start_line <= call.line < one.line:
                    yield Use(one.row, call.confidence)

    def _starting_program(self, path: str) -> Iterator[Use]:
        """The tests of a Cargo package that run one of its programs."""
        package, is_program, _ = f"/{path}".rpartition("/src/")
        for one in self._tree.of_family("rust") if is_program else ():
            if f"/{one}".startswith(f"{package}/tests/"):
                lines = enumerate(self._tree.read(one).split("\n"), 1)
                starts = (number for number, line in lines if _STARTS_PROGRAM.search(line))
                users = (innermost(self.in_file(one), line) for line in starts)
                yield from (Use(user.row, "possible") for user in users if user)

    def _installer(self, symbol: StoredSymbol) -> Iterator[Use]:
        """`thing.check = () => {}` belongs to `thing`, but comes to be by the code around it."""
        if symbol.family == "javascript" and symbol.kind == "method":
            others = [one for one in self.in_file(symbol.file) if one.row != symbol.row]
            around = innermost(others, symbol.line)
            if around and (around.kind in FUNCTION_KINDS or around.kind in DATA_KINDS):
                yield Use(around.row, "likely")

    def _component(self, symbol: StoredSymbol) -> Iterator[Use]:
        """Whoever uses a component runs its template, its script and its hooks."""
        if self._tree.files[symbol.file].language in _COMPONENT_LANGUAGES:
            whole = (one for one in self.in_file(symbol.file) if one.flags & Flag.EXPORT_ONLY)
            yield from (Use(one.row, "likely") for one in whole if one.kind == "class")

    def _of_file(self, file: StoredSymbol, is_changed: bool) -> Iterator[Use]:
        """Top-level code runs on import, so following it in general would select everything."""
        if is_changed:
            importers = (self._graph.file_row(p) for p, _, _ in self._graph.imports_of(file.row))
            yield from (Use(row, "likely") for row in importers if row)
        tests: list[str] = []
        if file.file.endswith(SHARED_FIXTURES) and is_changed:
            tests = fixture_scope(self._tree, file.file)
        elif self._is_setup_file(file):
            tests = tests_of(self._tree, self._setup_files[file.file])
        yield from (Use(self.in_file(path)[0].row, "likely") for path in tests)

    def _is_setup_file(self, file: StoredSymbol) -> bool:
        return file.family == "javascript" and file.file in self._setup_files

    @cached_property
    def _setup_files(self) -> dict[str, str]:
        return dict(setup_files(self._tree))

    def _is_distinctive(self, symbol: StoredSymbol) -> bool:
        if symbol.kind not in ("method", "property") or symbol.role == "test":
            return False
        namesakes = (one for one in self._graph.named(symbol.name) if one.role != "test")
        return sum(one.family == symbol.family for one in namesakes) <= MAX_NAMESAKES

    def _holders(self, symbol: StoredSymbol, is_called: bool, is_changed: bool) -> Iterator[Use]:
        """What stands in for the calls that no code spells out."""
        holder = next(iter(self._graph.symbols([self._inheritance.owner(symbol)])), None)
        if holder is None:
            return
        if holder.kind in FUNCTION_KINDS or holder.kind in DATA_KINDS:
            yield Use(holder.row, "likely")  # a closure
        elif holder.kind in (*TYPE_KINDS, "object") and _is_run_unseen(symbol, is_called):
            yield Use(holder.row, "possible")
            if is_changed or symbol.kind == "field":
                yield from self._shaped_by(holder, is_changed)

    def _shaped_by(self, holder: StoredSymbol, is_changed: bool) -> Iterator[Use]:
        """A model is made with each one that holds it, and an interface asks more of its users."""
        if is_changed and is_interface(holder):
            naming = self._reading_changed.get(_name(holder), [])
        else:
            near = self._readers.near(_name(holder))
            naming = [one for one in near if one.kind == "field" and one.parent != holder.row]
        return (Use(one.row, "possible") for one in naming)

    def _tests_around(self, symbol: StoredSymbol, is_called: bool) -> Iterator[StoredSymbol]:
        """The tests that a fixture, a set-up method or a test class serves."""
        if symbol.kind in TYPE_KINDS:
            yield from self._tests_in(symbol) or self._in_place_of_tests(symbol, is_called)
        elif symbol.kind in FUNCTION_KINDS and "fixture" in (head := self._head(symbol)):
            renamed = re.search(r"""\bname=["'](\w+)""", head)
            asks = re.compile(rf"[(,] ?{re.escape(renamed[1] if renamed else symbol.name)}\b")
            for path in fixture_scope(self._tree, symbol.file):
                symbols = self.in_file(path)
                if "autouse=True" in head:
                    yield symbols[0]
                else:
                    yield from (one for one in symbols if asks.search(one.signature))
        elif symbol.parent == self.in_file(symbol.file)[0].row and not is_called:
            yield self.in_file(symbol.file)[0]

    def _tests_in(self, suite: StoredSymbol) -> list[StoredSymbol]:
        """Also those that it inherits, and those of the classes inside it."""
        prefix = f"{suite.qualified}."
        inside = (one for one in self.in_file(suite.file) if one.qualified.startswith(prefix))
        types = [suite.row, *self._inheritance.supertypes(suite.row)]
        members = (one for row in types for one in self._inheritance.members(row))
        return list(filter(self.is_test, dict.fromkeys((*members, *inside))))

    def _in_place_of_tests(self, symbol: StoredSymbol, is_called: bool) -> Iterator[StoredSymbol]:
        """A class with no test method holds its tests as blocks, or is one that tests ask for."""
        if is_called or self._subtypes(symbol.row):
            return
        if symbol.family != "python" and any(map(_SUITE_NAME.search, (symbol.name, symbol.file))):
            yield self.in_file(symbol.file)[0]
        else:
            yield from self._readers.near(_name(symbol))
