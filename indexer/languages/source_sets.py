"""Gradle's source sets, of which a build takes those of one platform or variant."""

import re

_SOURCE_SET = re.compile(r"(?:^|/)src/([a-z]\w*?)(?:Main|(?:Unit)?Test)?/(?:kotlin|java)/")
_SHARED = ("main", "test", "common")


def variant_of(path: str) -> str:
    """`ios` for `src/iosTest/kotlin/`. Empty for code that every build has."""
    found = _SOURCE_SET.search(path)
    return found[1] if found and found[1] not in _SHARED else ""
