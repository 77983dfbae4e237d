"""A project's name, commands and entry points, read from its manifests and never run."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from indexer.analysis.areas import is_aside
from indexer.analysis.manifests import others
from indexer.analysis.manifests.python import read_python
from indexer.analysis.manifests.records import Manifest
from indexer.analysis.manifests.tree import Tree, in_folder
from indexer.scan.formats import parsed
from indexer.scan.paths import folder_of

_MAX_PROJECTS = 3
_MAX_LINTERS = 3
_MAX_ENTRIES = 4
# How far below the top a project of another ecosystem is looked for.
_MAX_DEPTH = 2
# An ecosystem with less of the code than this is some other one's tooling.
_MIN_SHARE = 0.15


class _Ecosystem(NamedTuple):
    manifest: str  # a regex for the file's name
    languages: str
    read: Callable[[Tree, str], Manifest]

    @property
    def tools(self) -> re.Pattern[str]:
        return _TOOLS[self.languages.split()[0]]


_ECOSYSTEMS = (
    _Ecosystem(
        r"pyproject\.toml|setup\.(?:py|cfg)|(?:tox|pytest)\.ini|manage\.py", "python", read_python
    ),
    _Ecosystem(r"package\.json", "javascript typescript tsx vue svelte", others.read_node),
    _Ecosystem(r"go\.mod", "go", others.read_go),
    _Ecosystem(r"Cargo\.toml", "rust", others.read_cargo),
    _Ecosystem(r"pom\.xml", "java kotlin", others.read_maven),
    _Ecosystem(r"(?:build|settings)\.gradle(?:\.kts)?", "java kotlin", others.read_gradle),
    _Ecosystem(r"build\.xml", "java", others.read_ant),
    _Ecosystem(r"CMakeLists\.txt", "c cpp", others.read_cmake),
    _Ecosystem(r".+\.(?i:slnx?|csproj)", "csharp", others.read_dotnet),
    _Ecosystem(r"Gemfile|.+\.gemspec", "ruby", others.read_ruby),
    _Ecosystem(r"composer\.json", "php", others.read_composer),
    _Ecosystem(r"Package\.swift", "swift", others.read_swift),
)
# By an ecosystem's first language: the words that show a Makefile to run its tools.
_TOOLS = {
    language: re.compile(rf"(?i)(?<![\w-])(?:{words})(?![\w-])")
    for language, words in {
        "python": "python3?|pytest|tox|nox|uv|poetry|ruff",
        "javascript": "npm|npx|yarn|pnpm|node|bun",
        "go": "go",
        "rust": "cargo",
        "java": "mvnw?|gradlew?|ant",
        "c": "cmake|ctest",
        "csharp": "dotnet",
        "ruby": "bundle|rake|rspec",
        "php": "composer|php|phpunit",
        "swift": "swift",
    }.items()
}
_DATA_FILES = ("Cargo.toml", "composer.json", "package.json", "pyproject.toml")


@dataclass(frozen=True)
class Project:
    """Its commands are run at the root."""

    name: str
    description: str
    commands: dict[str, list[str]]  # under "build", "test" and "lint"
    entries: list[tuple[str, str]]  # a file and perhaps a symbol
    broken: list[str]  # manifests that do not parse
    others: int  # how many more projects have commands, which are left out


def read_project(tree: Tree, top: str, sources: Mapping[str, str | None]) -> Project:
    """The project in the folder `top`. `sources` are its source files, with their languages."""
    ranked = _main_projects(top, sources)
    projects = ranked[:_MAX_PROJECTS]
    found = [(folder, one.read(tree, folder)) for folder, one in projects]
    ecosystems = [one for _, one in projects]
    own = [manifest for folder, manifest in found if folder == top]
    made = Manifest()
    if any(top + name in tree.paths for name in others.MAKEFILES):
        made = others.read_make(tree, top)

    def commands(of: Callable[[Manifest], list[str]]) -> list[str]:
        """A Makefile's target is how the project wants its tools to be run."""
        target = next((one for one in of(made) if one not in ("", "make")), None)
        chosen = [(top, target)] if target else []
        direct = (
            _left_out(ecosystems, *others.make_recipe(tree, top, target)) if target else ecosystems
        )
        for ecosystem, (folder, manifest) in zip(ecosystems, found, strict=True):
            if ecosystem in direct:
                chosen += [(folder, one) for one in of(manifest) if one]
        chosen = chosen or [(top, one) for one in of(made) if one]
        return [in_folder(folder, command) for folder, command in chosen]

    entries = [(folder + path, symbol) for folder, one in found for path, symbol in one.entries]
    detailed = {path for path, symbol in entries if symbol}
    entries = [(path, symbol) for path, symbol in entries if symbol or path not in detailed]
    return Project(
        next((one.name for one in own if one.name), ""),
        next((one.description for one in own if one.description), ""),
        {
            "build": commands(lambda manifest: [manifest.build]),
            "test": commands(lambda manifest: [manifest.test]),
            "lint": commands(lambda manifest: manifest.lint)[:_MAX_LINTERS],
        },
        [entry for entry in dict.fromkeys(entries) if entry[0] in sources][:_MAX_ENTRIES],
        _broken(tree, {folder for folder, _ in found}),
        len(ranked) - len(projects),
    )


def _left_out(every: list[_Ecosystem], recipe: str, makefile: str) -> list[_Ecosystem]:
    """Where a recipe serves one of the tree's ecosystems, those that its Makefile never serves."""
    serves_one = any(one.tools.search(recipe) for one in every)
    return [one for one in every if serves_one and not one.tools.search(makefile)]


def _broken(tree: Tree, folders: set[str]) -> list[str]:
    paths = (folder + name for folder in sorted(folders) for name in _DATA_FILES)
    return [
        path
        for path in paths
        if (text := tree.text(path)) and parsed(text, toml=path.endswith(".toml")) is None
    ]


def description_in(tree: Tree, folder: str, names: Iterable[str]) -> str:
    """What a manifest among a folder's files says that the folder is."""
    present = (one for one in _ECOSYSTEMS if any(re.fullmatch(one.manifest, n) for n in names))
    return next(filter(None, (one.read(tree, folder).description for one in present)), "")


def _main_projects(top: str, sources: Mapping[str, str | None]) -> list[tuple[str, _Ecosystem]]:
    """The outermost manifests of each ecosystem, those with the most code first."""
    near = [
        (folder_of(path), path.rpartition("/")[2])
        for path in sources
        if path.count("/") - top.count("/") <= _MAX_DEPTH and not is_aside(path[len(top) :])
    ]
    sizes: Counter[tuple[str, _Ecosystem]] = Counter()
    unclaimed = {path for path, language in sources.items() if language}
    for ecosystem in _ECOSYSTEMS:
        regex, languages = re.compile(ecosystem.manifest), ecosystem.languages.split()
        folders = sorted({folder for folder, name in near if regex.fullmatch(name)})
        code = [path for path, language in sources.items() if language in languages]
        for folder in folders:
            if any(folder != outer and folder.startswith(outer) for outer in folders):
                continue
            own = {path for path in code if path.startswith(folder)}
            # An Ant script beside another manifest is that one's helper.
            if ecosystem.read is not others.read_ant or 2 * len(own & unclaimed) > len(own):
                sizes[folder, ecosystem] = len(own)
                unclaimed -= own
    least = max(sizes.values(), default=0) * _MIN_SHARE
    return [
        (folder, ecosystem)
        for (folder, ecosystem), size in sizes.most_common()
        # Nor is a side project's command that of code whose build is of an unknown kind.
        if size >= least and (folder == top or size >= len(unclaimed) * _MIN_SHARE)
    ]
