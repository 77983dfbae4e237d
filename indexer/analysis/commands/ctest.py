"""How CMake builds and runs a file's tests."""

import re

from indexer.analysis.commands.run import Run
from indexer.analysis.manifests.others import CMAKE_TESTS, CTEST, cmake_build
from indexer.analysis.manifests.tree import Tree
from indexer.analysis.spelling import file_stem

_TEST_NAME = re.compile(r"(?i)\badd_test\s*\(\s*(?:NAME\s+)?(\S+)")


def ctest_run(tree: Tree, path: str) -> Run | None:
    """Test names are the build's own affair here; they usually hold the file's."""
    builds = tree.above(path, "CMakeLists.txt")
    if not (builds and _has_tests(tree, builds[-1])):
        return None
    top, script = (tree.text(builds[at] + "CMakeLists.txt") for at in (-1, 0))
    start, build = CTEST.split(), cmake_build(top)
    names, stem = " ".join(_TEST_NAME.findall(script)), file_stem(path)
    # A name in a variable is the file's only if the script lists it or derives it from files.
    is_own = re.search(rf"\b{re.escape(stem)}\b(?!\.)|\bGLOB|NAME_WE|\bSTEM\b", script)
    is_named = is_own if "$" in names else stem in names
    if "_discover_tests" in script or (names and not is_named):
        return Run(builds[-1], start, [], build=build)
    return Run(builds[-1], [*start, "-R"], [stem], "|", build=build)


def _has_tests(tree: Tree, top: str) -> bool:
    scripts = (one for one in tree.paths if one.endswith((".cmake", "CMakeLists.txt")))
    return any(CMAKE_TESTS.search(tree.text(one)) for one in scripts if one.startswith(top))
