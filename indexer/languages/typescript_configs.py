"""Where the `paths` and the `baseUrl` of tsconfig files lead an import."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

from indexer.languages.javascript_manifests import Manifests, mapped, split_package, strings
from indexer.languages.layout import Layout, ancestors, join, nearest
from indexer.languages.projects import holds
from indexer.languages.tables import table
from indexer.scan.manifests import is_script_config

_CONFIG_FOLDER = "${configDir}/"
_CONFIG_NAMES = ("tsconfig.json", "jsconfig.json")


class _Options(NamedTuple):
    base_url: str | None = None
    paths: dict[str, Any] | None = None
    paths_folder: str = ""


class Configs:
    def __init__(self, layout: Layout, manifests: Manifests) -> None:
        self._layout = layout
        self._manifests = manifests
        self._options: dict[str, _Options] = {}

    def places_by_any(self, importer: str, specifier: str) -> Iterator[str]:
        """Which tsconfig a file is built with is up to a command line, or to their `include`."""
        around = (one for folder in ancestors(importer) for one in self.by_folder.get(folder, ()))
        return (place for one in around for place in self._places_by(one, specifier))

    def alias_places(self, importer: str, specifier: str) -> Iterator[str]:
        configs = (join(folder, name) for folder in ancestors(importer) for name in _CONFIG_NAMES)
        config = next((path for path in configs if path in self._layout.paths), None)
        referenced = self._references(config) if config else ()
        others = sorted(referenced, key=lambda one: not self._includes(one, importer))
        for path in [config, *others] if config else ():
            yield from self._places_by(path, specifier)
            if (base_url := self._load(path).base_url) is not None:
                yield join(base_url, specifier)

    def _includes(self, config: str, path: str) -> bool:
        """As far as the folders before the first wildcard show."""
        starts = (
            re.split(r"[^/]*[*?]", one)[0]
            for one in strings(self._manifests.content(config).get("include"))
        )
        return any(holds(join(config, "..", start), path) for start in starts)

    def _places_by(self, config: str, specifier: str) -> Iterator[str]:
        base_url, paths, paths_folder = self._load(config)
        for target in mapped(paths or {}, specifier):
            if target.startswith(_CONFIG_FOLDER):
                yield join(config, "..", target.removeprefix(_CONFIG_FOLDER))
            else:
                yield join(paths_folder if base_url is None else base_url, target)

    @cached_property
    def by_folder(self) -> dict[str, list[str]]:
        configs = defaultdict(list)
        for path in sorted(filter(is_script_config, self._layout.paths)):
            configs[join(path, "..")].append(path)
        return configs

    def _references(self, config: str) -> Iterator[str]:
        """A solution-style tsconfig keeps its options in sibling files that it references."""
        references = self._manifests.content(config).get("references")
        for reference in references if isinstance(references, list) else ():
            path = table(reference).get("path")
            if isinstance(path, str) and path.endswith(".json"):
                yield join(config, "..", path)

    def _load(self, config: str) -> _Options:
        if config in self._options:
            return self._options[config]
        options = self._options[config] = _Options()  # ends a cycle of `extends`
        folder, content = join(config, ".."), self._manifests.content(config)
        for parent in strings(content.get("extends")):
            path = self._extended(config, parent)
            inherited = self._load(path) if path else _Options()
            if inherited.base_url is not None:
                options = options._replace(base_url=inherited.base_url)
            if inherited.paths:
                options = inherited._replace(base_url=options.base_url)
        own = table(content.get("compilerOptions"))
        if isinstance(own.get("baseUrl"), str):
            options = options._replace(base_url=join(folder, own["baseUrl"]))
        if paths := table(own.get("paths")):
            options = options._replace(paths=paths, paths_folder=folder)
        self._options[config] = options
        return options

    def _extended(self, config: str, parent: str) -> str | None:
        folder, rest = join(config, ".."), parent
        if not parent.startswith("."):
            name, rest = split_package(parent)
            if (manifest := nearest(self._manifests.packages.get(name, ()), config)) is None:
                return None
            folder = join(manifest, "..")
        stem = join(folder, rest)
        candidates = (stem, f"{stem}.json", join(stem, "tsconfig.json"))
        return next((path for path in candidates if path in self._layout.paths), None)
