"""The JSON of package.json and tsconfig files, and safe ways into it."""

import json
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import chain
from typing import Any

from indexer.languages.layout import Layout
from indexer.languages.tables import table
from indexer.scan.manifests import DENO_CONFIGS


class Manifests:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._parsed: dict[str, dict[str, Any]] = {}

    def content(self, path: str) -> dict[str, Any]:
        """A manifest's top-level object. One that does not parse says nothing."""
        if path not in self._parsed:
            text, parsed = self._layout.read(path) or "{}", None
            with suppress(ValueError, RecursionError):
                parsed = json.loads(text) if path.endswith("package.json") else _jsonc(text)
            self._parsed[path] = table(parsed)
        return self._parsed[path]

    @cached_property
    def packages(self) -> dict[str, list[str]]:
        """The package.json files by their packages' names."""
        return self._by_package_name("package.json")

    @cached_property
    def deno_packages(self) -> dict[str, list[str]]:
        return self._by_package_name(*DENO_CONFIGS)

    def _by_package_name(self, *file_names: str) -> dict[str, list[str]]:
        packages = defaultdict(list)
        for path in chain.from_iterable(map(self._layout.named, file_names)):
            name = self.content(path).get("name")
            if isinstance(name, str) and "node_modules" not in path.split("/"):
                packages[name].append(path)
        return packages


def _jsonc(text: str) -> object:
    import json5

    return json5.loads(text)


def strings(value: object) -> list[str]:
    """Every string in a value, through lists and export conditions."""
    if isinstance(value, str):
        return [value]
    # A condition such as `types@<=5.0` is for older compilers.
    current = (target for condition, target in table(value).items() if "@<" not in condition)
    inner = value if isinstance(value, list) else current
    return [text for item in inner for text in strings(item)]


def mapped(routes: dict[str, Any], specifier: str) -> Iterator[str]:
    """The targets of the keys that match, where `*` stands for any text. Longest prefix first."""
    yield from strings(routes.get(specifier))
    for pattern in sorted(routes, key=lambda key: -key.find("*")):
        before, star, after = pattern.partition("*")
        if star and specifier.startswith(before) and specifier.endswith(after):
            middle = specifier[len(before) : len(specifier) - len(after)]
            yield from (target.replace("*", middle) for target in strings(routes[pattern]))


def split_package(specifier: str) -> tuple[str, str]:
    segments = specifier.split("/")
    length = 2 if specifier.startswith("@") else 1
    return "/".join(segments[:length]), "/".join([".", *segments[length:]])
