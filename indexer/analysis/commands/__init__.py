"""The command that runs given test files, by the conventions of their language and project."""

import posixpath
import re
from collections.abc import Callable, Collection

from indexer.analysis.commands.cargo import cargo_runs
from indexer.analysis.commands.ctest import ctest_run
from indexer.analysis.commands.go_tags import build_tags
from indexer.analysis.commands.gradle import gradle_run
from indexer.analysis.commands.maven import maven_test
from indexer.analysis.commands.node import node_run
from indexer.analysis.commands.run import Run, below, joined
from indexer.analysis.manifests import others
from indexer.analysis.manifests.python import has_own_runner, uses_pytest
from indexer.analysis.manifests.tree import Tree, argument
from indexer.analysis.spelling import file_stem
from indexer.languages.tables import table
from indexer.scan.formats import parsed
from indexer.scan.paths import folder_of

_OUTER_TYPE = re.compile(r"(?m)^(?:[ ]{0,4}|\t)(?:[@\w]+ )*(?:class|struct|object) ([A-Z]\w*)")
_SWIFT_TYPE = re.compile(
    r"(?m)^(?:[@\w]+(?:\([^\n]*\))? )*(?:class|struct|actor|enum|extension) (?:\w+\.)*([A-Z]\w*)"
)
_FREE_SWIFT_TEST = re.compile(r"(?m)^@Test\b")
_SWIFT_TEST = re.compile(r"\bfunc test|@Test\b")
_PHP_TESTS = re.compile(
    r"(?m)^(?:final )?class (?:\w+Tests?\s+extends|\w+\s+extends \S*Test)|^(?:it|test|describe)\("
)
_PHPUNIT_SETTINGS = ("phpunit.xml", "phpunit.xml.dist", "phpunit.dist.xml")
_RUBY_HELPERS = [f"{one}helper.rb" for one in ("test/", "test/test_", "spec/spec_", "spec/rails_")]
_IMPORTED = re.compile(r"(?m)^(?:from|import) (\w+)")
_UNITTEST_CASE = re.compile(r"(?m)^class \w+\((?:unittest\.)?TestCase\)")
_PYTEST_STYLE = re.compile(r"(?m)pytest|^(?:async )?def test|^class Test\w*:")


def command_for_tests(
    paths: list[str], all_paths: Collection[str], read: Callable[[str], str]
) -> str | None:
    """A shell command, to be run at the root, that runs just these test files.

    None when no runner is known for any of them. Files of several projects give several
    commands, joined by `&&`.
    """
    tree = Tree(all_paths, read)
    projects: dict[tuple[str, ...], list[Run]] = {}
    for path in dict.fromkeys(paths):
        runner = _RUNNERS.get(posixpath.splitext(path)[1].lower())
        found = runner(tree, path) if runner else None
        for run in [found] if isinstance(found, Run) else found or []:
            projects.setdefault((run.folder, *run.start), []).append(run)
    return " && ".join(map(joined, projects.values())) or None


def _suites(tree: Tree, path: str) -> list[str]:
    """The classes by which a runner selects a file's tests. Most often that is its own name."""
    stem, declared = file_stem(path), _OUTER_TYPE.findall(tree.text(path))
    if stem in declared or not declared:
        declared = [stem, *(one for one in declared if one.endswith(("Test", "Tests", "Spec")))]
    return list(dict.fromkeys(declared))


def _module(folder: str, path: str) -> str:
    return path[len(folder) : -len(".py")].removesuffix("/__init__").replace("/", ".").lstrip("-")


def _python(tree: Tree, path: str) -> Run | None:
    if not path.endswith(".py"):
        return None  # no runner can import `test.PY`, and pytest would then run nothing
    for folder in tree.above(path, "runtests.py"):
        script = folder + "runtests.py"
        if path != script and "pytest" not in tree.text(script):
            return Run("", ["python", argument(script)], [_module(folder, path)])
    if not uses_pytest(tree, path):
        for folder in tree.above(path, "manage.py"):
            return Run(folder, ["python", "manage.py", "test"], [_module(folder, path)])
        for folder in tree.above(path, "bin/test"):
            if has_own_runner(tree, folder):
                return Run(folder, ["python", "bin/test"], [below(folder, path)])
    folder = tree.nearest(path, "pyproject.toml", "setup.cfg", "pytest.ini", "tox.ini")
    if _UNITTEST_CASE.search(tree.text(path)) and not _needs_pytest(tree, folder, path):
        return Run(folder, ["python", "-m", "unittest"], [below(folder, path)])
    start = ["python", "-m", "pytest"] if _needs_folder_on_path(tree, folder, path) else ["pytest"]
    return Run(folder, start, [below(folder, path)])


def _needs_pytest(tree: Tree, folder: str, path: str) -> bool:
    """Unlike unittest, it also finds a helper that lies beside the test."""
    own = folder_of(path)
    has_helper = own != folder and _imports_from(tree, own, path)
    return has_helper or bool(_PYTEST_STYLE.search(tree.text(path))) or uses_pytest(tree, path)


def _imports_from(tree: Tree, folder: str, path: str) -> bool:
    names, ends = _IMPORTED.findall(tree.text(path)), (".py", "/__init__.py")
    return any(folder + name + end in tree.paths for name in names for end in ends)


def _needs_folder_on_path(tree: Tree, folder: str, path: str) -> bool:
    """Whether a test imports code that nothing installs and that pytest alone would not find."""
    helps = ("pyproject.toml", "setup.py", "setup.cfg", "conftest.py")
    own = folder_of(path)
    if own == folder or f"{own}__init__.py" in tree.paths:
        return False
    return not any(folder + one in tree.paths for one in helps) and _imports_from(
        tree, folder, path
    )


def _go(tree: Tree, path: str) -> Run:
    folder = tree.nearest(path, "go.mod")
    tags = ",".join(build_tags(tree.text(path)))
    start = ["go", "test", f"-tags={tags}"] if tags else ["go", "test"]
    return Run(folder, start, [f"./{posixpath.dirname(path[len(folder) :])}"])


def _jvm(tree: Tree, path: str) -> Run | None:
    if poms := tree.above(path, "pom.xml"):
        return Run(*maven_test(tree, poms), _suites(tree, path), ",", "-Dtest=")
    return gradle_run(tree, path, _suites(tree, path))


def _dotnet(tree: Tree, path: str) -> Run:
    projects = (one for one in tree.paths if one.lower().endswith(".csproj"))
    around = [one for one in projects if path.startswith(folder_of(one))]
    project = sorted(around, key=lambda one: (-one.count("/"), len(one), one))[:1]
    start = ["dotnet", "test", *map(argument, project), "--filter"]
    # A name that selects nothing does no harm here.
    suites = dict.fromkeys([*_suites(tree, path), *_OUTER_TYPE.findall(tree.text(path))])
    return Run("", start, [f"FullyQualifiedName~{one}" for one in suites], "|")


def _is_rspec(tree: Tree, folder: str, path: str) -> bool:
    """Run by `ruby`, its examples would pass unseen. Minitest has `describe` too."""
    text = tree.text(path)
    is_described = re.search(r"(?m)^ *describe\b", text) and "minitest" not in text.lower()
    is_usual = is_described and others.read_ruby(tree, folder).test.endswith("rspec")
    return bool(path.endswith("_spec.rb") or "RSpec.describe" in text or is_usual)


def _ruby(tree: Tree, path: str) -> Run | None:
    folder = tree.nearest(path, "Gemfile")
    bundled = ["bundle", "exec"] if folder + "Gemfile" in tree.paths else []
    is_rspec = _is_rspec(tree, folder, path)
    # A gem under a shared Gemfile is tested in its own folder, unless it borrows the helpers.
    gems = (folder_of(one) for one in tree.paths if one.endswith(".gemspec"))
    gem = max([folder, *filter(path.startswith, gems)], key=len)
    helped = [one for one in (gem, folder) if any(one + o in tree.paths for o in _RUBY_HELPERS)]
    folder = helped[0] if helped else gem
    file = below(folder, path)
    if is_rspec:
        return Run(folder, [*bundled, "rspec"], [file])
    if file.startswith("spec/support/") or file in _RUBY_HELPERS:
        return None  # it holds no tests
    if folder + "bin/rails" in tree.paths:
        return Run(folder, ["bin/rails", "test"], [file])
    return Run(folder, [*bundled, "ruby", "-Ilib", "-Itest", file], [])


def _php(tree: Tree, path: str) -> Run | None:
    text = tree.text(path)
    is_named = path.endswith("Test.php") and "abstract class" not in text
    if path.endswith("TestCase.php") or not (is_named or _PHP_TESTS.search(text)):
        return None  # PHPUnit fails on a fixture, and on an abstract class
    # A package inside a project may leave it to that project to install the tools.
    folders = tree.above(path, "composer.json") or [""]
    folder = next((one for one in folders if _test_tools(tree, one)), folders[0])
    tools = _test_tools(tree, folder)
    tool = "pest" if "pestphp/pest" in tools else "phpunit"
    tool = "simple-phpunit" if tools == ["symfony/phpunit-bridge"] else tool
    # PHPUnit looks for its settings only in the folder where it is run.
    homes = tree.above(path, *_PHPUNIT_SETTINGS)
    inner = [one for one in homes[:1] if folder not in homes and one.startswith(folder)]
    settings = [word for one in inner for word in ("-c", below(folder, one[:-1]))]
    return Run(folder, [f"vendor/bin/{tool}", *settings, below(folder, path)], [])


def _test_tools(tree: Tree, folder: str) -> list[str]:
    package = parsed(tree.text(folder + "composer.json"))
    required = table(package, "require") | table(package, "require-dev")
    return [name for name in required if re.search("phpunit|pest|testbench", name)]


def _swift(tree: Tree, path: str) -> Run | None:
    for folder in tree.above(path, "Package.swift"):
        return Run(folder, ["swift", "test", "--filter"], _swift_suites(tree, path), "|")
    return None


def _swift_suites(tree: Tree, path: str) -> list[str]:
    """The types that hold a test, also in an extension. Free tests go by their file's name."""
    _, *pieces = _SWIFT_TYPE.split(tree.text(path))
    bodies = zip(pieces[::2], pieces[1::2], strict=True)
    holders = (name for name, body in bodies if _SWIFT_TEST.search(body.partition("\n}")[0]))
    free = [file_stem(path)] if _FREE_SWIFT_TEST.search(tree.text(path)) else []
    return list(dict.fromkeys([*holders, *free])) or _suites(tree, path)


def _native(tree: Tree, path: str) -> Run | None:
    if run := ctest_run(tree, path):
        return run
    for folder in tree.above(path, *others.MAKEFILES):
        if command := others.read_make(tree, folder).test:
            return Run(folder, command.split(), [])
    return None


def _shell(tree: Tree, path: str) -> Run:
    return Run("", ["bats" if path.endswith(".bats") else "bash", argument(path)], [])


_RUNNERS: dict[str, Callable[[Tree, str], Run | list[Run] | None]] = {
    extension: runner
    for extensions, runner in (
        (".py", _python),
        (".js .jsx .mjs .cjs .ts .tsx .mts .cts", node_run),
        (".go", _go),
        (".rs", cargo_runs),
        (".java .kt", _jvm),
        (".cs", _dotnet),
        (".rb", _ruby),
        (".php", _php),
        (".swift", _swift),
        (".c .cc .cpp .cxx", _native),
        (".sh .bash .bats", _shell),
    )
    for extension in extensions.split()
}
