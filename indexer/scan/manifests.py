"""The files on which the meaning of an import depends."""

import posixpath
import re

from indexer.scan.data import is_data

PYTHON_PROJECT_FILES = ("pyproject.toml", "setup.py", "setup.cfg")  # only their place counts
_READ = ("go.mod", "go.work", "Cargo.toml", "Package.swift", "package.json")
PROJECT_FILES = frozenset(_READ + PYTHON_PROJECT_FILES)
_RELATIVE_PATH = re.compile(r'"(\.\.?/[^"\n]+)"')


def is_named(path: str) -> bool:
    """Whether its name alone makes it a manifest."""
    return posixpath.basename(path) in PROJECT_FILES or is_script_config(path)


def is_script_config(path: str) -> bool:
    return posixpath.basename(path).startswith(("tsconfig", "jsconfig"))


def can_redirect_imports(path: str) -> bool:
    """Whether a change to its text can. A tsconfig may extend a JSON file of any name."""
    is_config = path.endswith((".json", ".jsonc")) or is_script_config(path)
    return (is_config or posixpath.basename(path) in _READ) and not is_data(path)


def configs_named_in(config: str, text: str) -> set[str]:
    """The files that a tsconfig may extend or reference: any that it has the path of."""
    folder = posixpath.dirname(config)
    stems = (
        posixpath.normpath(posixpath.join(folder, one)) for one in _RELATIVE_PATH.findall(text)
    )
    paths = (stem + end for stem in stems for end in ("", ".json", "/tsconfig.json"))
    return set(filter(can_redirect_imports, paths))
