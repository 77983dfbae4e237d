"""The Gradle task that runs a test file."""

import posixpath
import re

from indexer.analysis.commands.run import Run
from indexer.analysis.manifests.tree import Tree

_SETTINGS = ("settings.gradle", "settings.gradle.kts")
_SCRIPTS = (*_SETTINGS, "build.gradle", "build.gradle.kts")
_MOVED = re.compile(
    r"""project\(["']:?([\w:.-]+)["']\)\.projectDir\s*=[^"'\n]*["'](?:\$\{?\w+\}?/)?([^"'\n]+)"""
)
_ANDROID = re.compile(
    r"""(?m)^android\s*\{|^[^/\n]*\b(?:id|plugin)\W+com\.android\.\w+["']\)?\s*\}?$"""
)
_MULTIPLATFORM = re.compile(r"[Mm]ultiplatform")
_JVM_TARGET = re.compile(r"\bjvm ?(?:\(\)|\{)")


def gradle_run(tree: Tree, path: str, suites: list[str]) -> Run | None:
    if not (builds := tree.above(path, *_SCRIPTS)):
        return None
    top = builds[-1]
    settings = "".join(tree.text(top + name) for name in _SETTINGS)
    folder = builds[0][len(top) :]
    # A subproject needs no script of its own.
    by_sources = re.match(r"(?:(?!src/)[^/]+/)+(?=src/)", path[len(top) :])
    if by_sources and not folder and re.search(r"\binclude\b", settings):
        folder = by_sources[0]
    moved = {
        f"{posixpath.normpath(place)}/": f"{name}:" for name, place in _MOVED.findall(settings)
    }
    project = moved.get(folder, folder.replace("/", ":"))
    own = f"{posixpath.basename(folder[:-1])}.gradle"
    script = "".join(tree.text(top + folder + name) for name in (*_SCRIPTS, own, f"{own}.kts"))
    task, can_select = _task(script, path)
    selection = [word for suite in suites if can_select for word in ("--tests", suite)]
    return Run(top, [tree.wrapper(top, "gradlew", "gradle"), f":{project}{task}"], selection)


def _task(script: str, path: str) -> tuple[str, bool]:
    """And whether it takes --tests, as a task that only gathers others does not."""
    source_set = re.search(r"\bsrc/(\w+)Test/", path) if _MULTIPLATFORM.search(script) else None
    if source_set and not source_set[1].startswith("android"):
        is_jvm = source_set[1] in ("common", "jvm") and _JVM_TARGET.search(script)
        return ("jvmTest", True) if is_jvm else ("allTests", False)
    if "src/androidTest/" in path:  # these run on a device
        return "connectedAndroidTest", False
    if not _ANDROID.search(script):
        suite = re.search(r"\bsrc/((?!android|common|shared)\w+Test)/", path)
        # A script that only has the folder's path adds it to the usual tests.
        is_added = suite and 0 < script.count(f"src/{suite[1]}") == script.count(suite[1])
        return suite[1] if suite and not is_added else "test", True
    return ("test", False) if "productFlavors" in script else ("testDebugUnitTest", True)
