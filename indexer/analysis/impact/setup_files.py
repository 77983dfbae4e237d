"""The scripts that Jest or Vitest runs before every test of a package."""

import re
from collections.abc import Iterator

from indexer.analysis.change.tree import Tree
from indexer.languages.javascript_imports import files_for
from indexer.languages.layout import ancestors, join

_SETTINGS = re.compile(r"(?:^|/)(?:package\.json|(?:jest|vitest|vite)[.-][^/]*(?:js|json|ts))$")
_LISTED = re.compile(r"""\b(?:setupFiles\w*|globalSetup)["']?\s*:\s*(\[[^\]]*+|[^\n]*+)""")
_PATH = re.compile(r"""["'](?:<rootDir>/)?([^"'\n]+)["']""")


def setup_files(tree: Tree) -> Iterator[tuple[str, str]]:
    """Each with the folder of its package."""
    for settings in filter(_SETTINGS.search, tree.files):
        packages = (one for one in ancestors(settings) if join(one, "package.json") in tree.files)
        package, text = next(packages, ""), tree.read(settings)
        written = [one for listed in _LISTED.findall(text) for one in _PATH.findall(listed)]
        written += ["src/setupTests"] if "react-scripts test" in text else []
        for one in written:
            stems = (join(settings, "..", one), join(package, one))
            paths = (path for stem in stems for path in files_for(stem) if path in tree.files)
            if path := next(paths, None):
                yield path, package
