"""Python's manifests: pyproject.toml, setup.cfg, setup.py, tox.ini and runner scripts."""

import ast
import re
from contextlib import suppress

from indexer.analysis.manifests.records import Manifest, text, texts
from indexer.analysis.manifests.tree import Tree
from indexer.languages.tables import table
from indexer.scan.formats import parsed, parsed_ini, parsed_script

# A tool: its command, and the files of its own that configure it.
_LINTERS = {
    "ruff": ("ruff check", "ruff.toml .ruff.toml"),
    "flake8": ("flake8", ".flake8"),
    "black": ("black --check .", ""),
    "mypy": ("mypy .", "mypy.ini .mypy.ini"),
    "pyright": ("pyright", "pyrightconfig.json"),
}
# A section, a requirement or a command; not `.pytest_cache`, a linter's rule or a comment.
_NAMES_PYTEST = re.compile(r"(?m)^[^#\n]*(?<![\w-])pytest(?!_cache)")
_SCRIPT = re.compile(r"([\w.]+)\s*:\s*([\w.]+)")


def read_python(tree: Tree, folder: str) -> Manifest:
    project = parsed(tree.text(folder + "pyproject.toml"), toml=True)
    ini = parsed_ini(tree.text(folder + "setup.cfg"), tree.text(folder + "tox.ini"))
    setup = _setup_arguments(tree.text(folder + "setup.py"))
    sources = (
        table(project, "project"),
        table(project, "tool", "poetry"),
        ini.get("metadata"),
        setup,
    )
    scripts = [
        *(script for source in sources for script in texts(source, "scripts")),
        *text(ini, "options.entry_points", "console_scripts").splitlines(),
        *texts(setup, "entry_points", "console_scripts"),
    ]
    return Manifest(
        name=next(filter(None, (text(source, "name") for source in sources)), ""),
        description=next(filter(None, (text(source, "description") for source in sources)), ""),
        build="python -m build" if table(project, "build-system") else "",
        test=_test_command(tree, folder, ini),
        lint=[
            command
            for tool, (command, files) in _LINTERS.items()
            if tool in ini
            or tool in table(project, "tool")
            or any(folder + name in tree.paths for name in files.split())
        ],
        entries=_entries(tree, folder, scripts),
    )


def _setup_arguments(source: str) -> dict[str, object]:
    """The literal arguments of the call to `setup`."""
    arguments: dict[str, object] = {}
    for node in ast.walk(parsed_script(source)):
        match node:
            case ast.Call(ast.Name("setup") | ast.Attribute(attr="setup"), keywords=keywords):
                for keyword in keywords:
                    with suppress(ValueError, TypeError, RecursionError):
                        arguments[keyword.arg or ""] = ast.literal_eval(keyword.value)
    return arguments


def uses_pytest(tree: Tree, path: str) -> bool:
    return bool(tree.above(path, "conftest.py", "pytest.ini")) or any(
        _NAMES_PYTEST.search(tree.text(folder + name))
        for name in ("pyproject.toml", "setup.cfg", "tox.ini")
        for folder in tree.above(path, name)
    )


def has_own_runner(tree: Tree, folder: str) -> bool:
    return "python" in tree.text(folder + "bin/test").partition("\n")[0]


def _test_command(tree: Tree, folder: str, ini: dict[str, dict[str, str]]) -> str:
    for script in ("runtests.py", "tests/runtests.py"):
        if folder + script in tree.paths:
            return f"python {script}"
    if has_own_runner(tree, folder):
        return "python bin/test"
    if uses_pytest(tree, folder + "tests/test.py"):
        return "pytest"
    if folder + "manage.py" in tree.paths:
        return "python manage.py test"
    if "tox" in ini or "testenv" in ini:
        return "tox"
    return "nox" if folder + "noxfile.py" in tree.paths else ""


def _entries(tree: Tree, folder: str, scripts: list[str]) -> list[tuple[str, str]]:
    entries = [("manage.py", "")] if folder + "manage.py" in tree.paths else []
    for script in filter(None, map(_SCRIPT.search, scripts)):
        module = script[1].replace(".", "/")
        places = (
            f"{top}{module}{end}"
            for top in ("", "src/", "lib/", "python/")
            for end in (".py", "/__init__.py")
        )
        entries += [(path, script[2]) for path in places if folder + path in tree.paths]
    return entries
