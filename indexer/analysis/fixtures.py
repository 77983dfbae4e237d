"""Where a pytest fixture can be asked for."""

import posixpath

from indexer.analysis.change.tree import Tree

SHARED_FIXTURES = "conftest.py"


def fixture_scope(tree: Tree, path: str) -> list[str]:
    """The files whose tests can ask for a fixture that this one defines."""
    if posixpath.basename(path) != SHARED_FIXTURES:
        return [path]
    folder = path.removesuffix(SHARED_FIXTURES)
    inside = (one for one in tree.of_family("python") if one.startswith(folder))
    return [one for one in inside if tree.files[one].role == "test"]


def is_plugin(path: str) -> bool:
    """pytest does not find it by itself, so the project may register it for any test."""
    name = posixpath.basename(path)
    return not (name == SHARED_FIXTURES or name.startswith("test_") or name.endswith("_test.py"))
