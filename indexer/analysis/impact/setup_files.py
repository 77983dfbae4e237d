"""The scripts that Jest or Vitest runs before every test of a package."""

import re
from collections.abc import Iterator

from indexer.analysis.change.tree import Tree
from indexer.languages.javascript_imports import files_for
from indexer.languages.layout import ancestors, join

_SETTINGS = re.compile(r"(?:^|/)(?:package\.json|(?:jest|vitest|vite)[.-][^/]*(?:js|json|ts))$")
_LISTED = re.compile(r"""\b(?:setupFiles\w*|globalSetup)["']?\s*:\s*(\[[^\]]*+|[^\n]*+)""")
_COMMENT = re.compile(r"(?m)^\s*//.*")
_TEST = re.compile(r"\b(?:it|test|describe)(?:\.\w+)*[(`]")
_OTHER_RUNNER = re.compile(
    r"""["'](?:@playwright/test|node:test|bun:test)["']|\bcy\.|\bpage\.goto"""
)
_PATH = re.compile(r"""["'`](?:(?:<rootDir>|\$\{__dirname\})/)?([^"'`\n]+)["'`]""")


def setup_files(tree: Tree) -> Iterator[tuple[str, str]]:
    """Each with the folder of its package."""
    for settings in filter(_SETTINGS.search, tree.files):
        package, text = _package_of(tree, settings), _COMMENT.sub("", tree.read(settings))
        written = [one for listed in _LISTED.findall(text) for one in _PATH.findall(listed)]
        written += ["src/setupTests"] if "react-scripts test" in text else []
        for one in written:
            stems = (join(settings, "..", one), join(package, one))
            paths = (path for stem in stems for path in files_for(stem) if path in tree.files)
            if path := next(paths, None):
                yield path, package


def tests_of(tree: Tree, package: str) -> list[str]:
    """Not those of a package inside it, nor those that another runner takes."""
    tests = (one for one in tree.of_family("javascript") if tree.files[one].role == "test")
    texts = ((one, tree.read(one)) for one in tests if _package_of(tree, one) == package)
    return [path for path, text in texts if _TEST.search(text) and not _OTHER_RUNNER.search(text)]


def _package_of(tree: Tree, path: str) -> str:
    return next((one for one in ancestors(path) if join(one, "package.json") in tree.files), "")
