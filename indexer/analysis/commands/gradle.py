"""The Gradle task that runs a test file."""

import re

_ANDROID = re.compile(
    r"""(?m)^android\s*\{|^[^/\n]*\b(?:id|plugin)\W+com\.android\.\w+["']\)?\s*\}?$"""
)
_MULTIPLATFORM = re.compile(r"[Mm]ultiplatform")
_JVM_TARGET = re.compile(r"\bjvm ?(?:\(\)|\{)")


def gradle_task(script: str, path: str) -> tuple[str, bool]:
    """And whether it takes --tests, as a task that only gathers others does not."""
    source_set = re.search(r"\bsrc/(\w+)Test/", path) if _MULTIPLATFORM.search(script) else None
    if source_set and not source_set[1].startswith("android"):
        is_jvm = source_set[1] in ("common", "jvm") and _JVM_TARGET.search(script)
        return ("jvmTest", True) if is_jvm else ("allTests", False)
    if "src/androidTest/" in path:  # these run on a device
        return "connectedAndroidTest", False
    if not _ANDROID.search(script):
        return "test", True
    return ("test", False) if "productFlavors" in script else ("testDebugUnitTest", True)
