"""Node's and TypeScript's import rules: relative paths, aliases and workspaces."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cache, cached_property
from itertools import chain
from typing import Any

from indexer.facts import key
from indexer.languages.javascript_manifests import Manifests, mapped, split_package, strings
from indexer.languages.layout import DECLARATIONS, Layout, ModuleFinder, ancestors, join, nearest
from indexer.languages.tables import table
from indexer.languages.typescript_configs import Configs
from indexer.scan.manifests import DENO_CONFIGS

_EXTENSIONS = (".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".vue", ".d.ts")
_WRITTEN_FOR = {".js": (".ts", ".tsx"), ".jsx": (".tsx",), ".mjs": (".mts",), ".cjs": (".cts",)}
DECLARED_IN = {".js": ".d.ts", ".mjs": ".d.mts", ".cjs": ".d.cts"}
_BUILD_FOLDERS = ("dist", "lib", "build", "out", "esm", "cjs")
# Tried when nothing that the manifest names is in the tree.
_OTHER_SOURCE_FOLDERS = ("source", "lib")
_USUAL_ENTRIES = ("src/main", "src/public-api", "source/index", "lib/index", "lib/main")
_ONE_MAJOR = re.compile(r"[\^~=]?(\d+)[\d.x]*")
_ENTRY_FIELDS = ("source", "module", "main", "types", "typings")
_USUAL_ALIASES = {"@": ("src",), "$lib": ("src/lib",)}
_FOLDER_DEPENDENCY = re.compile(r"(?:file|link|portal):(.+)")
_ROUTING_FIELDS = ("name", "exports", "imports", "baseUrl", "paths", "extends", "references")
_FIXTURES = re.compile(r"(?:.*?/)??_*(?:fixtures|mocks)_*/")
_DEPENDENCIES = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")
_OVERRIDES = ("overrides", "resolutions")
_FOR_PLATFORM = re.compile(r"(\.(?:ios|android|native|web|macos|windows))\.(?i:[jt]sx?)$")
_UNDECLARED = "undeclared:"
_NODE = """
    assert async_hooks buffer child_process cluster console constants crypto dgram
    diagnostics_channel dns domain events fs http http2 https inspector module net os path
    perf_hooks process punycode querystring readline repl stream string_decoder timers tls tty url
    util v8 vm wasi worker_threads zlib
"""
_NODE_MODULES = frozenset(_NODE.split())


def files_for(stem: str) -> list[str]:
    """The files that an import of this path may mean, the first choice first."""
    (base, extension), index = posixpath.splitext(stem), join(stem, "index")
    return [
        *(base + source for source in _WRITTEN_FOR.get(extension, ())),
        stem,
        *(stem + ending for ending in _EXTENSIONS),
        *(index + ending for ending in _EXTENSIONS),
        *([base + DECLARED_IN[extension]] if extension in DECLARED_IN else ()),
        *(stem + ending.upper() for ending in _EXTENSIONS),
    ]


def _are_bundled(one: str, other: str) -> bool:
    """Whether the files of two platforms can be in one bundle."""
    return one == other or (".native" in (one, other) and ".web" not in (one, other))


class JavaScriptFinder(ModuleFinder):
    census = "platforms:"

    def __init__(self, layout: Layout) -> None:
        super().__init__(layout)
        self._manifests = Manifests(layout)
        self.configs = Configs(layout, self._manifests)
        self._file = cache(self._find_file)

    def find(self, importer: str, specifier: str) -> str | None:
        if specifier == self.census:
            return self._census
        if specifier == DECLARATIONS:
            base, extension = posixpath.splitext(importer)
            beside = base + DECLARED_IN.get(extension, ".d.ts")
            return beside if beside in self.layout.paths else None
        if specifier.startswith(_UNDECLARED):
            return self._lacking(importer, specifier.removeprefix(_UNDECLARED))
        if specifier.startswith("."):
            stem = join(importer, "..", specifier)
            if specifier.endswith(("/", ".")):  # a folder, even beside a file of its name
                return self._file(join(stem, "index")) or self._entry(stem, ".")
            return self._file_or_folder(stem)
        path = self.aliased(importer, specifier) or self._in_package(importer, specifier)
        path = path or self._by_import_map(importer, specifier)
        path = path or self._by_convention(importer, specifier)
        return path or self._in_folder_dependency(importer, specifier)

    def doubt(self, specifier: str) -> str | None:
        """What no manifest depends on is most often a bundler's alias."""
        name = split_package(specifier)[0]
        return None if ":" in name or name in _NODE_MODULES else _UNDECLARED + name

    def for_platforms(self, importer: str, specifier: str) -> list[str]:
        endings = self._platform_endings.get(specifier.rpartition("/")[2], [])
        if own := _FOR_PLATFORM.search(importer):
            endings = [one for one in endings if _are_bundled(own[1], one.removeprefix("/index"))]
        return [specifier + ending for ending in endings]

    @cached_property
    def _platform_endings(self) -> dict[str, list[str]]:
        """By the last part of a specifier: `.ios` for `Map.ios.js`, or `/index.ios` in `Map/`."""
        endings = defaultdict(set)
        for found in filter(None, map(_FOR_PLATFORM.search, self.layout.paths)):
            *folders, name = found.string[: found.start()].split("/")
            endings[name].add(found[1])
            if name == "index" and folders:
                endings[folders[-1]].add(f"/index{found[1]}")
        return {name: sorted(endings[name]) for name in sorted(endings)}

    @cached_property
    def _census(self) -> str | None:
        """Outside React Native, `webpack.web.js` is a name like any other."""
        endings = self._platform_endings
        manifests = map(self.layout.read, self.layout.named("package.json"))
        is_native = endings and (
            any(one.endswith((".ios", ".android")) for some in endings.values() for one in some)
            or any('"react-native"' in text for text in manifests)
        )
        return str(key(str(endings))) if is_native else None

    def own_places(self, importer: str, specifier: str) -> list[str]:
        """Only an alias that no package can be named like is surely the tree's own."""
        if not specifier.startswith(("@/", "~/")):
            return []
        # A place that ends with the alias is `baseUrl`'s.
        own = [
            one
            for one in self.configs.alias_places(importer, specifier)
            if not one.endswith(specifier)
        ]
        return own and list(dict.fromkeys([*own, *self.configs.places_by_any(importer, specifier)]))

    def _by_import_map(self, importer: str, specifier: str) -> str | None:
        """Deno's, in which a key that ends in `/` stands for a folder."""
        if not any(map(self.layout.named, DENO_CONFIGS)):
            return None
        for config in (join(one, name) for one in ancestors(importer) for name in DENO_CONFIGS):
            if config not in self.layout.paths:
                continue
            imports = table(self._manifests.content(config).get("imports"))
            routes = {f"{one}*": f"{to}*" for one, to in imports.items() if one.endswith("/")}
            if target := next(mapped(imports | routes, specifier), None):
                if target.startswith("."):
                    return self._file(join(config, "..", target))
                break  # a member of the workspace goes before its release
        return self._in_deno_package(importer, specifier)

    def _in_deno_package(self, importer: str, specifier: str) -> str | None:
        package, subpath = split_package(specifier)
        if (config := nearest(self._manifests.deno_packages.get(package, ()), importer)) is None:
            return None
        targets = mapped(_exports(self._manifests.content(config)), subpath)
        return next(filter(None, (self._file(join(config, "..", one)) for one in targets)), None)

    def _by_convention(self, importer: str, specifier: str) -> str | None:
        """The aliases that frameworks set up outside any tsconfig, and a browser's `/js/a.js`."""
        alias, _, rest = specifier.partition("/")
        if alias == "~":  # it stands for the top of a project, and for no folder on the way there
            own = [] if self.own_places(importer, specifier) else self._manifests_above(importer)
            tops = [join(one, "..") for one in own[:1]]
            return next(self._files_in(tops, ("src", "app", ""), rest), None)
        if not rest:
            return None
        if not alias:  # any folder may be the one that a server serves
            found = set(self._files_in(ancestors(importer), ("", "public"), rest))
            return found.pop() if len(found) == 1 else None
        return next(self._files_in(ancestors(importer), _USUAL_ALIASES.get(alias, ()), rest), None)

    def _files_in(self, folders: Iterable[str], inner: Collection[str], stem: str) -> Iterator[str]:
        stems = (join(folder, one, stem) for folder in folders for one in inner)
        return filter(None, map(self._file, stems))

    def _in_folder_dependency(self, importer: str, specifier: str) -> str | None:
        """`"shared": "file:../common"` gives a folder a name of the importer's choice."""
        package, subpath = split_package(specifier)
        for manifest in self._manifests_above(importer):
            for kind in _DEPENDENCIES:
                version = table(self._manifests.content(manifest).get(kind)).get(package)
                if isinstance(version, str) and (place := _FOLDER_DEPENDENCY.fullmatch(version)):
                    folder = join(manifest, "..", place[1])
                    return self._entry(folder, subpath) or self._file(join(folder, subpath))
        return None

    def _find_file(self, stem: str) -> str | None:
        return next((path for path in files_for(stem) if path in self.layout.paths), None)

    def _file_or_folder(self, stem: str) -> str | None:
        return self._file(stem) or self._entry(stem, ".")

    def routes(self, manifest: str) -> dict[str, Any]:
        """The settings of a package.json or a tsconfig that decide where imports lead."""
        content = self._manifests.content(manifest)
        settings = content | table(content.get("compilerOptions"))
        return {name: settings[name] for name in _ROUTING_FIELDS if name in settings}

    def aliased(self, importer: str, specifier: str) -> str | None:
        found = map(self._file_or_folder, self.configs.alias_places(importer, specifier))
        return next(filter(None, found), None)

    def manifest_of(self, importer: str, specifier: str) -> str | None:
        """The package.json that says where the specifier leads."""
        if specifier.startswith("#"):
            own = self._manifests_above(importer)
            return next(
                (one for one in own if table(self._manifests.content(one).get("imports"))), None
            )
        named = self._manifests.packages.get(split_package(specifier)[0], ())
        return nearest((path for path in named if _is_in_reach(path, importer)), importer)

    def offers(self, manifest: str, specifier: str) -> bool:
        """A package with no `exports` offers all its files."""
        content = self._manifests.content(manifest)
        if specifier.startswith("#"):
            return any(mapped(table(content.get("imports")), specifier))
        if content.get("exports") is None:
            return True
        exports, subpath = _exports(content), split_package(specifier)[1]
        return bool(exports[subpath]) if subpath in exports else any(mapped(exports, subpath))

    def is_linked(self, importer: str, manifest: str) -> bool:
        """Whether the importer gets this package of the tree, and no release from a registry."""
        content = self._manifests.content(manifest)
        wanted = self.version(importer, str(content.get("name"))) or "*"
        if wanted == "*" or wanted.startswith(("workspace:", "file:", "link:", "portal:")):
            return True
        majors = [
            one.lstrip("^~=>v ").split(".")[0] for one in (wanted, str(content.get("version")))
        ]
        return majors[0] == majors[1] and manifest != self._manifests_above(importer)[0]

    def version(self, importer: str, package: str) -> str | None:
        """Of a dependency of the importer's manifest, or of one above it."""
        for manifest in map(self._manifests.content, self._manifests_above(importer)):
            for listed in (table(manifest.get(kind)) for kind in _DEPENDENCIES):
                for name in (package, f"@types/{package}"):
                    if name in listed:
                        return str(listed[name]) or "*"
        return None

    def _manifests_above(self, importer: str) -> list[str]:
        paths = (join(folder, "package.json") for folder in ancestors(importer))
        return [path for path in paths if path in self.layout.paths]

    def _in_package(self, importer: str, specifier: str) -> str | None:
        if (manifest := self.manifest_of(importer, specifier)) is None:
            return None
        folder = join(manifest, "..")
        if specifier.startswith("#"):
            return self._first_source(
                folder, mapped(self._manifests.content(manifest)["imports"], specifier)
            )
        if self._wants_other_release(importer, manifest):
            return None
        subpath = split_package(specifier)[1]
        usual = (self._file(join(folder, one)) for one in _USUAL_ENTRIES if subpath == ".")
        return self._entry(folder, subpath) or next(filter(None, usual), None)

    def _wants_other_release(self, importer: str, manifest: str) -> bool:
        """A version of `0.0.0` is a blank that a release fills in."""
        content = self._manifests.content(manifest)
        for above in map(self._manifests.content, self._manifests_above(importer)):
            tables = (
                one.get(key) for one in (above, table(above.get("pnpm"))) for key in _OVERRIDES
            )
            if any(content["name"] in table(one) for one in tables):
                return False
        wanted = _ONE_MAJOR.fullmatch(self.version(importer, str(content.get("name"))) or "")
        own = _ONE_MAJOR.fullmatch(str(content.get("version")))
        return bool(wanted and own and own[0] != "0.0.0" and wanted[1] != own[1])

    def _lacking(self, importer: str, package: str) -> str | None:
        """The importer's manifest, unless it or one above takes a package that the tree lacks."""
        version = self.version(importer, package)
        is_library = version and not (
            version.startswith("workspace:") or self.manifest_of(importer, package)
        )
        return None if is_library else next(iter(self._manifests_above(importer)), None)

    def _entry(self, folder: str, subpath: str) -> str | None:
        manifest = self._manifests.content(join(folder, "package.json"))
        if not manifest:
            return None
        targets = list(mapped(_exports(manifest), subpath))
        if subpath == ".":
            targets += strings([manifest.get(field) for field in _ENTRY_FIELDS])
        return self._first_source(folder, [*targets, subpath, join("src", subpath)])

    def _first_source(self, folder: str, targets: Iterable[str]) -> str | None:
        """A manifest names what the build writes; the source of that is the better answer."""
        written = [join(target) for target in targets]
        stems = chain(
            _built_from("src", written),
            self._compiled_from(folder, written),
            # A name that ends in `.js` leads to the declaration file too, but only after a source.
            (re.sub(r"\.d\.([cm]?)ts$", r".\1js", path) for path in written),
            *(_built_from(source, written) for source in _OTHER_SOURCE_FOLDERS),
        )
        return next(filter(None, (self._file(join(folder, stem)) for stem in stems)), None)

    def _compiled_from(self, folder: str, written: list[str]) -> Iterator[str]:
        """By the `rootDir` and `outDir` of the package's own tsconfig files."""
        for config in self.configs.by_folder.get(folder, ()):
            options = table(self._manifests.content(config).get("compilerOptions"))
            source, out = options.get("rootDir", "src"), options.get("outDir")
            if isinstance(source, str):
                built = [join(out).partition("/")[0]] if isinstance(out, str) else _BUILD_FOLDERS
                yield from _built_from(source, written, built)


def _built_from(
    source: str, written: list[str], built: Collection[str] = _BUILD_FOLDERS
) -> Iterator[str]:
    """The stems that built files would have in a source folder. One may lie in `dist/esm/`."""
    for steps in (path.split("/") for path in written):
        for depth in (1, 2):
            if steps[0] in built and len(steps) > depth:
                yield posixpath.splitext(join(source, *steps[depth:]).removesuffix(".d.ts"))[0]


def _is_in_reach(manifest: str, importer: str) -> bool:
    """A package among fixtures does not stand in for the real one of its name."""
    fixtures = _FIXTURES.match(manifest)
    return not fixtures or importer.startswith(fixtures[0])


def _exports(manifest: dict[str, Any]) -> dict[str, Any]:
    """By subpath."""
    exports = manifest.get("exports")
    return table(exports) if any(key[:1] == "." for key in table(exports)) else {".": exports}
