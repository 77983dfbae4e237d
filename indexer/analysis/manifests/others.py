"""The manifests of every ecosystem but Python's, one reader each."""

import posixpath
import re
import shlex
from collections.abc import Iterable

from indexer.analysis.manifests.records import Manifest, parsed_xml, tables, text, texts
from indexer.analysis.manifests.tree import Tree, argument
from indexer.languages.tables import at, table
from indexer.scan.formats import parsed

_LINTS = re.compile(r"(?i)lint|phpcs|stan\b|psalm|minus-x|cs-fixer|validate")
CTEST = "ctest --test-dir build --no-tests=error"
CMAKE_TESTS = re.compile(r"(?i)enable_testing|include\s*\(\s*CTest|add_test|_discover_tests")
_SWITCHED_OFF = re.compile(
    r"(?m)^\s*(?i:option)\s*\(\s*(?!\w*(?:SKIP|DISABLE|NO_|DONT))(\w*(?:BUILD|ENABLE|WITH)_(?:UNIT_?)?TEST(?:S|ING)?)"
    r'\s+"[^"]*"\s*(?:OFF\s*)?\)',
    re.ASCII,
)
_DOTNET_TESTS = re.compile(r"Tests?\.csproj|Test\.Sdk|IsTestProject|xunit|[NT]Unit|MSTest")
MAKEFILES = ("GNUmakefile", "Makefile", "makefile")
_BUILT_FOLDER = re.compile(r"^(?:dist|lib|build|out)/(?:(?:cjs|esm?\d*|types)/)?")
_PLACEHOLDER = re.compile(r"echo [^&;|]*(?:(?:&&|;) *exit \d)?")
_SCRIPT_EXTENSION = re.compile(r"(?:\.d)?\.[cm]?[jt]sx?$")


def _first(pattern: str, content: str) -> str:
    found = re.search(pattern, content, re.MULTILINE)
    return found[1] if found else ""


def _present(tree: Tree, folder: str, *names: str) -> list[str]:
    return [name for name in names if folder + name in tree.paths]


def _matching(tree: Tree, folder: str, pattern: str) -> list[str]:
    regex = re.compile(f"{re.escape(folder)}({pattern})")
    return sorted(found[1] for found in map(regex.fullmatch, tree.paths) if found)


def _entries(paths: Iterable[str]) -> list[tuple[str, str]]:
    return [(path, "") for path in paths]


def read_node(tree: Tree, folder: str) -> Manifest:
    package = parsed(tree.text(folder + "package.json"))
    manager = tree.node_manager(folder + "package.json")

    def run(*names: str) -> str:
        for name in names:
            if node_script(package, name):
                is_built_in = name == "test" and manager != "bun"
                return f"{manager} test" if is_built_in else f"{manager} run {name}"
        return ""

    exported = at(package, "exports", ".") or at(package, "exports")
    mains = [*texts(package, "source"), *texts(package, "main"), *texts(exported)]
    mains = [one for one in mains if not one.endswith(".json")]  # a manifest often exports itself
    main = next(filter(None, (_script_source(tree, folder, path) for path in mains)), "")
    programs = [_script_source(tree, folder, path) for path in texts(package, "bin")]
    return Manifest(
        text(package, "name"),
        text(package, "description"),
        run("build", "compile"),
        run("test", "test:unit"),
        list(filter(None, [run("lint"), run("typecheck", "type-check")])),
        _entries(filter(None, [*programs, main])),
    )


def node_script(package: object, name: str) -> str:
    """Empty for a placeholder, such as the one that `npm init` writes."""
    script = text(package, "scripts", name)
    return "" if _PLACEHOLDER.fullmatch(script) else script


def _script_source(tree: Tree, folder: str, path: str) -> str:
    """A package names its built files; the map names what they are built from."""
    path = posixpath.normpath(path)
    stem = _SCRIPT_EXTENSION.sub("", path)
    stems = dict.fromkeys([_BUILT_FOLDER.sub("src/", stem), stem, f"{stem}/index"])
    sources = (one + end for one in stems for end in (".ts", ".tsx", ".js", ".mjs", ".cjs"))
    return next(iter(_present(tree, folder, *sources, path)), "")


def read_go(tree: Tree, folder: str) -> Manifest:
    has_linter = _present(tree, folder, ".golangci.yml", ".golangci.yaml", ".golangci.toml")
    return Manifest(
        name=_first(r'^module\s+"?([^\s"]+)', tree.text(folder + "go.mod")),
        build="go build ./...",
        test="go test ./...",
        lint=["golangci-lint run" if has_linter else "go vet ./..."],
        entries=_entries(_matching(tree, folder, r"(?:cmd/(?:[^/]+/)?)?main\.go")),
    )


def read_cargo(tree: Tree, folder: str) -> Manifest:
    cargo = parsed(tree.text(folder + "Cargo.toml"), toml=True)
    scope = " --workspace" if table(cargo, "workspace") else ""
    named = [text(one, "path") for one in tables(cargo, "bin")]
    paths = _present(
        tree, folder, *named, "src/main.rs", text(cargo, "lib", "path") or "src/lib.rs"
    )
    return Manifest(
        text(cargo, "package", "name"),
        text(cargo, "package", "description"),
        f"cargo build{scope}",
        f"cargo test{scope}",
        [f"cargo clippy{scope}"],
        _entries([*paths, *_matching(tree, folder, r"src/bin/[^/]+(?:/main)?\.rs")]),
    )


def read_maven(tree: Tree, folder: str) -> Manifest:
    pom, tool = parsed_xml(tree.text(folder + "pom.xml")), tree.wrapper(folder, "mvnw", "mvn")
    plugins = " ".join(one.text or "" for one in pom.iterfind(".//{*}plugin/{*}artifactId"))
    main = pom.findtext(".//{*}start-class") or pom.findtext(".//{*}mainClass", "")
    return Manifest(
        pom.findtext("{*}artifactId", "").strip(),
        pom.findtext("{*}description", ""),
        f"{tool} package",
        f"{tool} test",
        [f"{tool} {name}:check" for name in ("spotless", "checkstyle") if name in plugins],
        _main_class(tree, folder, main.strip()),
    )


def read_gradle(tree: Tree, folder: str) -> Manifest:
    names = (f"{name}.gradle{end}" for name in ("settings", "build") for end in ("", ".kts"))
    script = "\n".join(tree.text(folder + name) for name in names)
    tool = tree.wrapper(folder, "gradlew", "gradle")
    linters = {"spotless": "spotlessCheck", "ktlint": "ktlintCheck", "detekt": "detekt"}
    return Manifest(
        _first(r"""rootProject\.name\s*=\s*["']([^"'\n]+)""", script),
        _first(r"""^description\s*=\s*["']([^"'\n]+)""", script),
        f"{tool} build",
        f"{tool} test",
        [f"{tool} {task}" for plugin, task in linters.items() if plugin in script],
        _main_class(tree, folder, _first(r"""mainClass[^"'\n]*["']([\w.]+)""", script)),
    )


def _main_class(tree: Tree, folder: str, name: str) -> list[tuple[str, str]]:
    stem = re.escape(name.removesuffix("Kt").replace(".", "/"))
    return _entries(_matching(tree, folder, rf"(?:.*/)?{stem}\.(?:java|kt)")) if name else []


def read_cmake(tree: Tree, folder: str) -> Manifest:
    script = re.sub(r"(?m)^\s*#.*", "", tree.text(folder + "CMakeLists.txt"))
    has_tests = CMAKE_TESTS.search(script)
    programs = " ".join(re.findall(r"(?i)add_executable\s*\(([^)]*)", script))
    return Manifest(
        _first(r'(?i)^\s*project\s*\(\s*"?([\w.+-]+)', script),
        _first(r'(?i)^\s*project\s*\([^)]*?DESCRIPTION\s+"([^"]+)', script),
        cmake_build(script if has_tests else ""),
        CTEST if has_tests else "",
        entries=_entries(_present(tree, folder, *re.findall(r"[\w/.-]*\bmain\.c\w*", programs))),
    )


def cmake_build(script: str) -> str:
    """With the options that leave the tests out unless they are switched on."""
    switches = "".join(f" -D{name}=ON" for name in dict.fromkeys(_SWITCHED_OFF.findall(script)))
    return f"cmake -B build{switches} && cmake --build build"


def read_make(tree: Tree, folder: str) -> Manifest:
    names = _present(tree, folder, *MAKEFILES)
    rules = re.findall(r"(?m)^(\w[\w \t-]*):(?!:?=)", tree.text(folder + names[0]))
    targets = " ".join(rules).split()

    def make(*wanted: str) -> str:
        return next((f"make {target}" for target in wanted if target in targets), "")

    # Beside another language's manifest, `all` may mean anything.
    builds_c = _matching(tree, folder, r"(?:[^/]+/)?[^/]+\.(?:c|cc|cpp)")
    return Manifest(
        build=make("build") or ("make" if builds_c else ""),
        test=make("test", "tests", "check"),
        lint=list(filter(None, [make("lint")])),
    )


def make_recipe(tree: Tree, folder: str, command: str) -> tuple[str, str]:
    """The lines of the rule that a `make TARGET` runs, and the whole Makefile."""
    script = tree.text(folder + _present(tree, folder, *MAKEFILES)[0])
    target = re.escape(command.rpartition(" ")[2])
    return _first(rf"^{target}[ \t]*:.*((?:\n\t.*)*)", script), script


def read_ant(tree: Tree, folder: str) -> Manifest:
    project = parsed_xml(tree.text(folder + "build.xml"))
    has_tests = any(one.get("name") == "test" for one in project.findall("target"))
    return Manifest(build="ant", test="ant test" if has_tests else "")


def read_dotnet(tree: Tree, folder: str) -> Manifest:
    solutions = _matching(tree, folder, r"[^/]+\.(?i:slnx?)")
    files = solutions or _matching(tree, folder, r"[^/]+\.(?i:csproj)")
    tested = files[0] if solutions else _test_project(tree, folder, files[0])
    target = shlex.quote(argument(files[0]))
    return Manifest(
        posixpath.splitext(files[0])[0],
        parsed_xml(tree.text(folder + files[0])).findtext(".//{*}Description", ""),
        f"dotnet build {target}",
        f"dotnet test {shlex.quote(argument(tested))}",
        [f"dotnet format {target} --verify-no-changes"],
        _entries(_matching(tree, folder, r"(?:src/)?(?:[^/]+/)?Program\.cs")),
    )


def _test_project(tree: Tree, folder: str, name: str) -> str:
    """The one that best tests a project. On any other, `dotnet test` passes with no test."""
    own, uses = folder + name, re.compile(rf'["/\\]{re.escape(name)}"')
    projects = (one for one in tree.paths if one.lower().endswith(".csproj"))
    tests = (one for one in projects if _DOTNET_TESTS.search(one + tree.text(one)))
    fitting = (one for one in tests if one == own or uses.search(tree.text(one)))
    best = min(fitting, key=lambda one: (one != own, one), default=own)
    return posixpath.relpath(f"/{best}", f"/{folder}")


def read_ruby(tree: Tree, folder: str) -> Manifest:
    gem = "".join(tree.text(folder + name) for name in _matching(tree, folder, r"[^/]+\.gemspec"))
    wanted = gem + tree.text(folder + "Gemfile")
    name = _first(r"""\.name\s*=\s*["']([^"'\n]+)""", gem)
    if "rspec" in wanted or _present(tree, folder, ".rspec"):
        test = "bundle exec rspec"
    elif _present(tree, folder, "bin/rails"):
        test = "bin/rails test"
    else:
        test = "bundle exec rake test" if "test" in tree.text(folder + "Rakefile").lower() else ""
    has_linter = "rubocop" in wanted or _present(tree, folder, ".rubocop.yml")
    return Manifest(
        name,
        _first(r"""\.summary\s*=\s*["'](.+)["']""", gem),
        test=test,
        lint=["bundle exec rubocop"] if has_linter else [],
        entries=_entries(
            _matching(tree, folder, r"exe/[^/]+")
            + _present(tree, folder, "config.ru", f"lib/{name}.rb")
        ),
    )


def read_composer(tree: Tree, folder: str) -> Manifest:
    package = parsed(tree.text(folder + "composer.json"))
    scripts, tools = table(package, "scripts"), table(package, "require-dev")

    def commands(script: str, by_tool: dict[str, str]) -> list[str]:
        # Some projects' `test` only lints.
        if script in scripts and (script != "test" or not _only_lints(scripts[script])):
            return [f"composer {script}"]
        used = (command for tool, command in by_tool.items() if tool in tools)
        # A script of the tool's name has the project's own options.
        return [
            f"composer {name}" if (name := one.split()[0]) in scripts else f"vendor/bin/{one}"
            for one in used
        ]

    tests = commands("test", {"pestphp/pest": "pest", "phpunit/phpunit": "phpunit"})
    linters = {"phpstan/phpstan": "phpstan analyse", "squizlabs/php_codesniffer": "phpcs"}
    return Manifest(
        text(package, "name"),
        text(package, "description"),
        test=next(iter(tests), "composer test" if "test" in scripts else ""),
        lint=commands("lint", linters),
        entries=_entries(_present(tree, folder, *texts(package, "bin"), "public/index.php")),
    )


def _only_lints(script: object) -> bool:
    return all(_LINTS.search(step) for line in texts(script) for step in line.split("&&"))


def read_swift(tree: Tree, folder: str) -> Manifest:
    package = tree.text(folder + "Package.swift")
    return Manifest(
        name=_first(r'Package\s*\(\s*name:\s*"([^"\n]+)', package),
        build="swift build",
        test="swift test" if "testTarget" in package else "",
        lint=["swiftlint"] if _present(tree, folder, ".swiftlint.yml") else [],
        entries=_entries(_matching(tree, folder, r"Sources/(?:[^/]+/)?main\.swift")),
    )
