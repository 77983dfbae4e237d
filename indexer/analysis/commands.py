"""The command that runs given test files, by the conventions of their language and project."""

import posixpath
import re
import shlex
from collections.abc import Callable, Collection
from dataclasses import dataclass

from indexer.scan.paths import parent_folders

_NODE_LOCKS = {"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun"}
_NODE_RUNNERS = {
    "vitest": "vitest run",
    "jest": "jest",
    "mocha": "mocha",
    "ava": "ava",
    "jasmine": "jasmine",
    "tap": "tap",
    "@playwright/test": "playwright test",
}
_GRADLE_FILES = ("settings.gradle", "settings.gradle.kts", "build.gradle", "build.gradle.kts")
_OUTER_TYPE = re.compile(r"(?m)^[ ]{0,4}(?:[@\w]+ )*(?:class|struct|object) ([A-Z]\w*)")
_IMPORTED = re.compile(r"(?m)^(?:from|import) (\w+)")
_UNITTEST_CASE = re.compile(r"(?m)^class \w+\((?:unittest\.)?TestCase\)")
_PYTEST_STYLE = re.compile(r"(?m)pytest|^(?:async )?def test|^class Test\w*:")
_CTEST_NAME = re.compile(r"(?i)\badd_test\s*\(\s*(?:NAME\s+)?(\S+)")


@dataclass(frozen=True)
class Tree:
    paths: Collection[str]
    read: Callable[[str], str]

    def text(self, path: str) -> str:
        """Empty for a file that the index does not know, such as an ignored one."""
        return self.read(path) if path in self.paths else ""

    def above(self, path: str, *names: str) -> list[str]:
        """The folders around a file that hold one of these files, nearest first."""
        folders = reversed(["", *parent_folders(path)])
        return [one for one in folders if any(one + name in self.paths for name in names)]

    def nearest(self, path: str, *names: str) -> str:
        return next(iter(self.above(path, *names)), "")

    def node_manager(self, path: str) -> str:
        folder = self.nearest(path, *_NODE_LOCKS)
        return next(
            (tool for lock, tool in _NODE_LOCKS.items() if folder + lock in self.paths), "npm"
        )

    def wrapper(self, folder: str, script: str, tool: str) -> str:
        return f"./{script}" if folder + script in self.paths else tool


def command_for_tests(
    paths: list[str], all_paths: Collection[str], read: Callable[[str], str]
) -> str | None:
    """A shell command, to be run at the root, that runs just these test files.

    None when no runner is known for any of them. Files of several projects give several
    commands, joined by `&&`.
    """
    tree = Tree(all_paths, read)
    projects: dict[tuple[str, ...], list[_Run]] = {}
    for path in dict.fromkeys(paths):
        runner = _RUNNERS.get(posixpath.splitext(path)[1].lower())
        if runner and (run := runner(tree, path)):
            projects.setdefault((run.folder, *run.start), []).append(run)
    return " && ".join(map(_joined, projects.values())) or None


def in_folder(folder: str, command: str) -> str:
    return f"(cd {shlex.quote(argument(folder.rstrip('/')))} && {command})" if folder else command


@dataclass(frozen=True)
class _Run:
    """How to run one file. Runs with the same folder and start become one command."""

    folder: str
    start: list[str]
    selection: list[str]
    separator: str = ""  # when all selections must be one argument: what joins them
    prefix: str = ""  # and what stands before them


def _joined(runs: list[_Run]) -> str:
    first = runs[0]
    selections = dict.fromkeys(tuple(run.selection) for run in runs)
    words = [word for selection in selections for word in selection]
    if first.separator:
        words = [first.prefix + first.separator.join(words)]
    return in_folder(first.folder, shlex.join([*first.start, *words]))


def argument(path: str) -> str:
    """A path that no program takes for an option, or for a file of options."""
    return f"./{path}" if path.startswith(("-", "@")) else path


def _below(folder: str, path: str) -> str:
    return argument(path[len(folder) :])


def _stem(path: str) -> str:
    return posixpath.splitext(posixpath.basename(path))[0]


def _suites(tree: Tree, path: str) -> list[str]:
    """The classes by which a runner selects a file's tests. Most often that is its own name."""
    stem, declared = _stem(path), _OUTER_TYPE.findall(tree.text(path))
    if stem in declared or not declared:
        declared = [stem, *(one for one in declared if one.endswith(("Test", "Tests", "Spec")))]
    return list(dict.fromkeys(declared))


def _module(folder: str, path: str) -> str:
    return path[len(folder) : -len(".py")].removesuffix("/__init__").replace("/", ".").lstrip("-")


def _python(tree: Tree, path: str) -> _Run:
    for folder in tree.above(path, "runtests.py"):
        script = folder + "runtests.py"
        if path != script and "pytest" not in tree.text(script):
            return _Run("", ["python", argument(script)], [_module(folder, path)])
    if not uses_pytest(tree, path):
        for folder in tree.above(path, "manage.py"):
            return _Run(folder, ["python", "manage.py", "test"], [_module(folder, path)])
        for folder in tree.above(path, "bin/test"):
            if "python" in tree.text(folder + "bin/test").partition("\n")[0]:
                return _Run(folder, ["python", "bin/test"], [_below(folder, path)])
    folder = tree.nearest(path, "pyproject.toml", "setup.cfg", "pytest.ini", "tox.ini")
    if _UNITTEST_CASE.search(tree.text(path)) and not _needs_pytest(tree, folder, path):
        return _Run(folder, ["python", "-m", "unittest"], [_below(folder, path)])
    start = ["python", "-m", "pytest"] if _needs_folder_on_path(tree, folder, path) else ["pytest"]
    return _Run(folder, start, [_below(folder, path)])


def _needs_pytest(tree: Tree, folder: str, path: str) -> bool:
    """Unlike unittest, it also finds a helper that lies beside the test."""
    own, text = path[: path.rfind("/") + 1], tree.text(path)
    has_helper = own != folder and _imports_from(tree, own, path)
    return has_helper or bool(_PYTEST_STYLE.search(text)) or uses_pytest(tree, path)


def _imports_from(tree: Tree, folder: str, path: str) -> bool:
    names, ends = _IMPORTED.findall(tree.text(path)), (".py", "/__init__.py")
    return any(folder + name + end in tree.paths for name in names for end in ends)


def _needs_folder_on_path(tree: Tree, folder: str, path: str) -> bool:
    """Whether a test imports code that nothing installs and that pytest alone would not find."""
    helps = ("pyproject.toml", "setup.py", "setup.cfg", "conftest.py")
    own = path[: path.rfind("/") + 1]
    if own == folder or f"{own}__init__.py" in tree.paths:
        return False
    return not any(folder + one in tree.paths for one in helps) and _imports_from(
        tree, folder, path
    )


def uses_pytest(tree: Tree, path: str) -> bool:
    settings = ("pyproject.toml", "setup.cfg", "tox.ini")
    return bool(tree.above(path, "conftest.py", "pytest.ini")) or any(
        "pytest" in tree.text(folder + name)
        for name in settings
        for folder in tree.above(path, name)
    )


def _script(tree: Tree, path: str) -> _Run | None:
    manifests = {one: tree.text(one + "package.json") for one in tree.above(path, "package.json")}
    manager = tree.node_manager(path)
    launcher = {"npm": ["npx"], "pnpm": ["pnpm", "exec"], "bun": ["bunx"]}.get(manager, [manager])
    text = tree.text(path)
    if re.search(r"""["']node:test["']""", text):
        return _Run("", ["node", "--test"], [argument(path)])
    if re.search(r"""["']bun:test["']""", text):
        return _Run("", ["bun", "test"], [f"./{path}"])
    # The runner that the file imports, or else the first that its project depends on.
    runners = sorted(_NODE_RUNNERS, key=lambda one: not re.search(f"[\"']{one}[\"']", text))
    for folder, manifest in manifests.items():
        for runner in runners:
            if re.search(rf'"{runner}"\s*:', manifest):
                start = [*launcher, *_NODE_RUNNERS[runner].split()]
                return _Run(folder, start, [_below(folder, path)])
    for folder, manifest in manifests.items():
        if re.search(r'"test"\s*:\s*"(?!echo )', manifest):
            start = ["npm", "test", "--"] if manager == "npm" else [manager, "run", "test"]
            return _Run(folder, start, [_below(folder, path)])
    return None


def _go(tree: Tree, path: str) -> _Run:
    folder = tree.nearest(path, "go.mod")
    return _Run(folder, ["go", "test"], [f"./{posixpath.dirname(path[len(folder) :])}"])


def _rust(tree: Tree, path: str) -> _Run:
    folder = tree.nearest(path, "Cargo.toml")
    top, *rest = path[len(folder) : -len(".rs")].split("/")
    if top == "tests" and rest:
        tables = re.findall(r"(?ms)^\[\[test\]\](.*?)(?=^\[|\Z)", tree.text(folder + "Cargo.toml"))
        own = "".join(one for one in tables if re.search(rf"tests/{re.escape(rest[0])}[./]", one))
        renamed = re.search(r"""(?m)^name\s*=\s*["']([\w-]+)""", own)
        return _Run(folder, ["cargo", "test"], [f"--test={renamed[1] if renamed else rest[0]}"])
    module = "::".join(part for part in rest if part not in ("mod", "lib", "main")).lstrip("-")
    return (
        _Run(folder, ["cargo", "test", "--"], [module])
        if module
        else _Run(folder, ["cargo", "test"], [])
    )


def _jvm(tree: Tree, path: str) -> _Run | None:
    if poms := tree.above(path, "pom.xml"):
        top = poms[-1]
        start = [tree.wrapper(top, "mvnw", "mvn"), "test"]
        if poms[0] != top:
            start += ["-pl", _below(top, poms[0]).rstrip("/")]
        return _Run(top, start, _suites(tree, path), ",", "-Dtest=")
    if builds := tree.above(path, *_GRADLE_FILES):
        top = builds[-1]
        gradle = tree.wrapper(top, "gradlew", "gradle")
        project = f":{builds[0][len(top) :].replace('/', ':')}"
        if "src/androidTest/" in path:  # these run on a device, and their task takes no --tests
            return _Run(top, [gradle, f"{project}connectedAndroidTest"], [])
        selection = [word for suite in _suites(tree, path) for word in ("--tests", suite)]
        return _Run(top, [gradle, f"{project}test"], selection)
    return None


def _dotnet(tree: Tree, path: str) -> _Run:
    projects = (one for one in tree.paths if one.lower().endswith(".csproj"))
    around = [one for one in projects if path.startswith(one[: one.rfind("/") + 1])]
    project = sorted(around, key=lambda one: (-one.count("/"), len(one), one))[:1]
    start = ["dotnet", "test", *map(argument, project), "--filter"]
    return _Run("", start, [f"FullyQualifiedName~{one}" for one in _suites(tree, path)], "|")


def _ruby(tree: Tree, path: str) -> _Run | None:
    folder = tree.nearest(path, "Gemfile")
    bundled = ["bundle", "exec"] if folder + "Gemfile" in tree.paths else []
    file = _below(folder, path)
    if path.endswith("_spec.rb"):
        return _Run(folder, [*bundled, "rspec"], [file])
    if file.startswith("spec/support/"):
        return None  # a helper of the specs
    if folder + "bin/rails" in tree.paths:
        return _Run(folder, ["bin/rails", "test"], [file])
    return _Run(folder, [*bundled, "ruby", "-Ilib", "-Itest", file], [])


def _php(tree: Tree, path: str) -> _Run:
    folder = tree.nearest(path, "composer.json")
    tool = "pest" if '"pestphp/pest"' in tree.text(folder + "composer.json") else "phpunit"
    return _Run(folder, [f"vendor/bin/{tool}", _below(folder, path)], [])


def _swift(tree: Tree, path: str) -> _Run | None:
    for folder in tree.above(path, "Package.swift"):
        return _Run(folder, ["swift", "test", "--filter"], _suites(tree, path), "|")
    return None


def _native(tree: Tree, path: str) -> _Run | None:
    """Test names are the build's own affair here; they usually hold the file's."""
    if builds := tree.above(path, "CMakeLists.txt"):
        start, text = ["ctest", "--test-dir", "build"], tree.text(builds[0] + "CMakeLists.txt")
        names = " ".join(_CTEST_NAME.findall(text))
        if "_discover_tests" in text or (names and "$" not in names and _stem(path) not in names):
            return _Run(builds[-1], start, [])
        return _Run(builds[-1], [*start, "--no-tests=error", "-R"], [_stem(path)], "|")
    for folder in tree.above(path, "Makefile"):
        if target := re.search(r"(?m)^(test|check)\s*:", tree.text(folder + "Makefile")):
            return _Run(folder, ["make", target[1]], [])
    return None


def _shell(tree: Tree, path: str) -> _Run:
    return _Run("", ["bats" if path.endswith(".bats") else "bash", argument(path)], [])


_RUNNERS: dict[str, Callable[[Tree, str], _Run | None]] = {
    extension: runner
    for extensions, runner in (
        (".py", _python),
        (".js .jsx .mjs .cjs .ts .tsx .mts .cts", _script),
        (".go", _go),
        (".rs", _rust),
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
