"""The files on which the meaning of an import depends."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection

from indexer.scan.data import is_data

PYTHON_PROJECT_FILES = ("pyproject.toml", "setup.py", "setup.cfg")
DENO_CONFIGS = ("deno.json", "deno.jsonc")
PROJECT_FILES = frozenset(
    ("go.mod", "go.work", "Cargo.toml", "Package.swift", "package.json", *PYTHON_PROJECT_FILES)
)
_KNOWN_NAMES = PROJECT_FILES.union(DENO_CONFIGS)
# The names and extensions of the files that make a folder a project, and the family of its code.
# The JVM has none, since Gradle scripts get their dependencies from code that lies elsewhere.
_FAMILIES = {
    **dict.fromkeys((*PYTHON_PROJECT_FILES, "requirements.txt"), "python"),
    **dict.fromkeys(("config.ru", ".gemspec"), "ruby"),
    "package.json": "javascript",
    "composer.json": "php",
    "Cargo.toml": "rust",
    "Package.swift": "swift",
    ".csproj": "csharp",
}
# Files that add dependencies to the projects at or below the folder in the first group.
_DEPENDENCY_LIST = re.compile(
    r"(?:(.*?)/)??(?:Directory\.Build\.(?:props|targets)|Pipfile|requirements/?[^/]*\.(?:txt|in))"
)
_NO_PROJECTS = ("test", "tests", "doc", "docs")
_RELATIVE_PATH = re.compile(r'"(\.\.?/[^"\n]+)"')


def _family_of(path: str) -> str | None:
    name, extension = path.rpartition("/")[2], path[path.rfind(".") :]
    return _FAMILIES.get(name) or _FAMILIES.get(extension.lower())


def projects_in(paths: Collection[str]) -> dict[tuple[str, str], list[str]]:
    """The manifests of each project, by its family and its folder."""
    found = defaultdict(list)
    for path in sorted(filter(_family_of, paths)):
        family, folder = _family_of(path) or "", path.rpartition("/")[0]
        # Inside a Python package `setup.py` is just a module, and tests may list their own needs.
        is_part = f"{folder}/__init__.py" in paths or posixpath.basename(folder) in _NO_PROJECTS
        if not (family == "python" and is_part):
            found[family, folder].append(path)
    return dict(found)


def dependency_lists(paths: Collection[str]) -> dict[str, list[str]]:
    """By the folder for which they hold."""
    found = defaultdict(list)
    for listed in filter(None, map(_DEPENDENCY_LIST.fullmatch, paths)):
        found[listed[1] or ""].append(listed[0])
    return dict(found)


def is_named(path: str) -> bool:
    """Whether its name alone makes it a manifest."""
    is_project = posixpath.basename(path) in _KNOWN_NAMES or bool(_family_of(path))
    return is_project or is_script_config(path) or bool(_DEPENDENCY_LIST.fullmatch(path))


def is_script_config(path: str) -> bool:
    return posixpath.basename(path).startswith(("tsconfig", "jsconfig"))


def can_redirect_imports(path: str) -> bool:
    """Whether a change to its text can. A tsconfig may extend a JSON file of any name."""
    return (path.endswith((".json", ".jsonc")) or is_named(path)) and not is_data(path)


def configs_named_in(config: str, text: str) -> set[str]:
    """The files that a tsconfig may extend or reference: any that it has the path of."""
    folder = posixpath.dirname(config)
    stems = (
        posixpath.normpath(posixpath.join(folder, one)) for one in _RELATIVE_PATH.findall(text)
    )
    paths = (stem + end for stem in stems for end in ("", ".json", "/tsconfig.json"))
    return set(filter(can_redirect_imports, paths))
