"""Finds the file that an include means, where the build that sets the search path is unknown."""

import re
from collections.abc import Mapping, Set

from indexer.facts import key
from indexer.languages.layout import Layout, ModuleFinder, ancestors, closeness, join, nearest

# A file that happens to have one of these names is rarely the one meant.
_STANDARD_HEADERS = """
    assert.h ctype.h dirent.h errno.h fcntl.h float.h inttypes.h limits.h locale.h malloc.h math.h
    memory.h poll.h pthread.h sched.h signal.h stdarg.h stdbool.h stddef.h stdint.h stdio.h
    stdlib.h string.h strings.h time.h unistd.h wchar.h windows.h
"""
_STANDARD = frozenset(_STANDARD_HEADERS.split())
_UPWARDS = re.compile(r"^(?:\.\./|/)+")
# Programs beside the main one, which often bring stand-ins for its headers and functions.
_SIDE_PROGRAM = re.compile(r"(?:tools|scripts)/|(?:.*/)?(?:samples|examples?|tests?|testing)/")
# As in src/unix/ and src/win/. With more, the build chooses, and the tree does not show how.
MAX_VARIANT_FOLDERS = 2


def is_side_program(path: str) -> bool:
    return bool(_SIDE_PROGRAM.match(path))


class IncludeFinder(ModuleFinder):
    """Takes the nearest file whose path ends as the include does."""

    def __init__(self, layout: Layout) -> None:
        super().__init__(layout)
        self._found: dict[tuple[str, str], str | None] = {}
        self._variants: dict[str, dict[str, str]] = {}
        self._endings: dict[str, frozenset[str]] = {}

    def find(self, importer: str, specifier: str) -> str | None:
        folder, _, name = importer.rpartition("/")
        # Neighbours share an answer, but a header that includes its own name means another one.
        query = importer if specifier.endswith(name) else folder, specifier
        if query not in self._found:
            self._found[query] = self._search(importer, specifier.replace("\\", "/"))
        return self._found[query]

    def _search(self, importer: str, specifier: str) -> str | None:
        if specifier.startswith("."):
            beside = join(importer, "..", specifier)
            if beside in self.layout.paths:
                return beside
        ending = _UPWARDS.sub("", join(specifier))
        fitting = self._by_ending(ending)
        for depth, folder in enumerate(ancestors(importer) if fitting else ()):
            prefix = folder and f"{folder}/"
            places = ("include/",) if depth and ending in _STANDARD else ("", "include/")
            for place in places:
                if (path := prefix + place + ending) in fitting and path != importer:
                    return path
        if ending in _STANDARD or "." not in ending:
            return None
        is_free = is_side_program(importer)
        reached = [
            path
            for path in sorted(fitting - {importer})
            if is_free or not is_side_program(path.removesuffix(ending))
        ]
        best = nearest(reached, importer)
        return best and self._with_variants(best, reached, importer)

    def _with_variants(self, best: str, fitting: list[str], importer: str) -> str:
        """The file, or a name for all that are as near and differ from it in just one folder."""
        parts, shared = best.split("/"), closeness(best, importer)
        for at in range(shared, len(parts) - 1):
            before, after = "".join(f"{part}/" for part in parts[:at]), "/".join(parts[at + 1 :])
            pattern = re.compile(f"({re.escape(before)}[^/]+/){re.escape(after)}")
            variants = {
                match[1]: self.layout.real(path)
                for path in fitting
                if (match := pattern.fullmatch(path))
            }
            if len(variants) > MAX_VARIANT_FOLDERS and not importer.startswith(tuple(variants)):
                # With the checksum, the answer changes whenever one of them comes or goes.
                name = f"{before}*/{after}?{key(' '.join(variants))}"
                self._variants[name] = variants
                return name
        return best

    def variants(self, found: str) -> Mapping[str, str]:
        return self._variants.get(found, {})

    def _by_ending(self, ending: str) -> frozenset[str]:
        if ending not in self._endings:
            named = self.layout.named(ending.rpartition("/")[2])
            self._endings[ending] = frozenset(p for p in named if f"/{p}".endswith(f"/{ending}"))
        return self._endings[ending]

    def goes_by_name(self, paths: Set[str]) -> bool:
        return True

    def is_local(self, specifier: str) -> bool:
        return False  # the build may generate any header
