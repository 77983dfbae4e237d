"""Commands and entry points from manifests, and the command for given tests."""

import pytest

from indexer.analysis.commands import command_for_tests
from indexer.analysis.manifests import read_project
from indexer.analysis.manifests.tree import Tree
from indexer.index import Index
from tests.support import write_tree

CMAKE = "cmake -B build && cmake --build build"

LANGUAGES = {"py": "python", "ts": "typescript", "go": "go", "c": "c"}


def said(files):
    sources = {path: LANGUAGES.get(path.rpartition(".")[2]) for path in files}
    project = read_project(Tree(files, files.__getitem__), "", sources)
    commands = [command for kind in project.commands.values() for command in kind]
    return [project.name, *commands, *(":".join(filter(None, one)) for one in project.entries)]


PYPROJECT = '[project]\nname = "a"\nscripts = {a = "a.cli:main"}\n[tool.ruff]\n[tool.pytest]'
PACKAGE = '{"name": "a", "main": "./dist/index.js", "scripts": {"test": "x", "lint": "y"}}'
POM = """<?xml version="1.0" encoding="ISO-8859-1"?><project xmlns="urn:pom">
<parent><artifactId>p</artifactId></parent><artifactId>a</artifactId>
<description><![CDATA[Café & <more>]]></description>
<!-- <plugin><artifactId>maven-checkstyle-plugin</artifactId></plugin> -->
<build><plugins><plugin><mainClass>x.App</mainClass></plugin></plugins></build></project>"""
COMPOSER = '{"name": "v/a", "bin": ["bin/a"], "require-dev": {"phpunit/phpunit": "*"}}'
PROJECTS = [
    (
        {"pyproject.toml": PYPROJECT.replace("}", ', b = "a.cli:admin"}'), "a/cli.py": ""},
        "a, pytest, ruff check, a/cli.py:main, a/cli.py:admin",
    ),
    (
        {"package.json": PACKAGE.replace("{", '{"packageManager": "pnpm@9.0.0", ', 1), "a.ts": ""},
        "a, pnpm test, pnpm run lint",
    ),
    ({"pyproject.toml": PYPROJECT, "src/a/cli.py": ""}, "a, pytest, ruff check, src/a/cli.py:main"),
    ({"setup.cfg": "[metadata]\nname = a\n[flake8]", "tox.ini": "[tox]"}, "a, tox, flake8"),
    (
        {"setup.py": "setup(name='a', version=run())", "tests/runtests.py": ""},
        "a, python tests/runtests.py",
    ),
    (
        {"package.json": PACKAGE, "yarn.lock": "", "src/index.ts": ""},
        "a, yarn test, yarn run lint, src/index.ts",
    ),
    (
        {"go.mod": "module x/a", "cmd/a/main.go": ""},
        "x/a, go build ./..., go test ./..., go vet ./..., cmd/a/main.go",
    ),
    (
        {"Cargo.toml": '[package]\nname = "a"', "src/main.rs": ""},
        "a, cargo build, cargo test, cargo clippy, src/main.rs",
    ),
    (
        {"pom.xml": POM, "mvnw": "", "src/x/App.java": ""},
        "a, ./mvnw package, ./mvnw test, src/x/App.java",
    ),
    ({"pom.xml": "<project><artifactId>a"}, ", mvn package, mvn test"),
    (
        {"manage.py": "", "pyproject.toml": '[tool.x]\nskip = [".pytest_cache"] # no pytest'},
        ", python manage.py test, manage.py",
    ),
    ({"settings.gradle.kts": 'rootProject.name = "a"'}, "a, gradle build, gradle test"),
    (
        {"CMakeLists.txt": "project(a C)\nenable_testing()"},
        "a, cmake -B build && cmake --build build, ctest --test-dir build --no-tests=error",
    ),
    ({"Makefile": "lint := 1\nall check: x.c", "x.c": ""}, ", make, make check"),
    ({"go.mod": "module a", "Makefile": "test:"}, "a, go build ./..., make test, go vet ./..."),
    (
        {"A.csproj": "", "Program.cs": ""},
        "A, dotnet build A.csproj, dotnet test A.csproj, "
        "dotnet format A.csproj --verify-no-changes, Program.cs",
    ),
    (
        {"a.gemspec": "s.name = 'a'", "Gemfile": "gem 'rspec'", "lib/a.rb": ""},
        "a, bundle exec rspec, lib/a.rb",
    ),
    (
        {"A.SLN": "", "a.cs": ""},
        "A, dotnet build A.SLN, dotnet test A.SLN, dotnet format A.SLN --verify-no-changes",
    ),
    ({"composer.json": COMPOSER, "bin/a": ""}, "v/a, vendor/bin/phpunit, bin/a"),
    ({"Package.swift": 'Package(name: "A", [.testTarget()])'}, "A, swift build, swift test"),
    ({"my web/package.json": '{"scripts": {"test": "x"}}'}, ", (cd 'my web' && npm test)"),
    ({"package.json": '{"name": 3, "scripts": []}', "pyproject.toml": "[", "setup.py": "("}, ""),
]


@pytest.mark.parametrize(("files", "expected"), PROJECTS)
def test_a_manifest_gives_its_name_commands_and_entries(files, expected):
    assert said(files) == expected.split(", ")


VITEST = '{"devDependencies": {"vitest": "1"}}'
MODULES = "<project><modules><module>%s</module></modules></project>"
IN_REACTOR = "-am -Dsurefire.failIfNoSpecifiedTests=false -Dtest=ATest"
GO_TAGS = {
    "//go:build integration && !windows": "-tags=integration ",
    "//go:build db && (e2e || slow) && !short": "-tags=db,e2e ",
    "//go:build e2e || integration": "-tags=e2e ",
    "//go:build windows || e2e": "-tags=e2e ",
    "//go:build darwin && arm64 && go1.21 && cgo && e2e": "-tags=e2e ",
    "//go:build !(a || !b)\r": "-tags=b ",
    "// +build a,!b c\n// +build d": "-tags=a,d ",
    "//go:build linux || e2e": "",
    "//go:build !integration": "",
    "//go:build ignore": "",
    "//go:build a) && ((": "",
    "package a\n//go:build e2e": "",
}
CRATE = '[package]\nname = "shop"\nedition = "2021"\n'
FEATURES = CRATE + '[features]\ndefault = ["std"]\nstd = []\nx = []\ny = []\nnightly = []\n'
X, TEST = '#[cfg(feature = "x")]', "#[test] fn t() {}"
# The test files, all files but for a plain Cargo.toml, and what follows each `cargo test`.
CARGO_RUNS = [
    ("src/lib.rs,src/bin/b.rs,tests/c.rs", {}, ["--lib --bin=b --test=c"]),
    ("src/main.rs", {}, ["--bin=shop"]),
    ("examples/a.rs,benches/b.rs", {}, ["--example=a --bench=b"]),
    ("src/a.rs,tests/c.rs", {"src/lib.rs": "pub(crate) mod a;"}, ["--lib -- a", "--test=c"]),
    ("src/a.rs", {"src/lib.rs": "// mod a;", "src/main.rs": "mod a;"}, ["--bin=shop -- a"]),
    ("src/a/b.rs", {"src/lib.rs": "mod a { mod b; }"}, ["--lib -- a::b"]),
    ("src/x.rs", {"src/lib.rs": '#[path = "x.rs"] mod a;'}, ["--lib -- a"]),
    (
        "src/t/x.rs",
        {"src/lib.rs": "mod a;", "src/a.rs": '#[path = "t/x.rs"] mod t;'},
        ["--lib -- a::t"],
    ),
    (
        "src/x.rs",
        {"src/lib.rs": '#[path = "x.rs"] mod u;\n#[cfg(windows)] #[path = "x.rs"] mod w;'},
        ["--lib -- u"],
    ),
    ("src/a.rs", {"src/lib.rs": "declare!(a);"}, ["-- a"]),
    ("core.rs", {"Cargo.toml": CRATE + '[lib]\npath = "core.rs"'}, ["--lib"]),
    (
        "src/bin/a.rs",
        {"Cargo.toml": FEATURES + '[[bin]]\nname = "b"\npath = "./src/bin/a.rs"'},
        ["--bin=b"],
    ),
    (
        "src/main.rs",
        {"Cargo.toml": FEATURES + '[[bin]]\nname = "shop"\nrequired-features = ["x"]'},
        ["--features=x --bin=shop"],
    ),
    ("it/a.rs", {"Cargo.toml": CRATE + '[[test]]\nname = "b"\npath = "it/a.rs"'}, ["--test=b"]),
    (
        "tests/a.rs",
        {
            "Cargo.toml": CRATE + 'autotests = false\n[[test]]\nname = "all"',
            "tests/all.rs": "mod a;",
        },
        ["--test=all"],
    ),
    ("tests/common/mod.rs", {"tests/a.rs": "", "tests/b.rs": "mod common;"}, ["--test=b"]),
    ("tests/common/mod.rs", {}, ["--tests"]),
    ("tests/io/a.rs", {"tests/io/main.rs": 'automod::dir!("tests/io");'}, ["--test=io"]),
]
GATES = [
    ({"src/a.rs": '#![cfg(feature = "x")]'}, ["x"]),
    ({"src/lib.rs": f"{X}\n/// Docs.\npub mod a;"}, ["x"]),
    (
        {"src/lib.rs": '#![cfg_attr(feature = "x", feature(test))]\nmod a;', "src/a.rs": X + TEST},
        [""],
    ),
    ({"src/lib.rs": f"{X} mod b;\nmod a;"}, [""]),
    ({"src/lib.rs": '#![cfg(feature = "y")]\nmod a;', "src/a.rs": f"{X} {TEST}"}, ["x,y"]),
    ({"src/a.rs": f"#[tokio::test]\n{X}\nasync fn t() {{}}\n#[test] fn u() {{}}"}, ["x"]),
    (
        {"src/a.rs": '#[cfg(all(test,\n feature = "x", feature = "y"))] mod t { cases!(); }'},
        ["x,y"],
    ),
    ({"src/a.rs": f'#[cfg(any(feature = "x", feature = "y"))] {TEST}'}, ["x"]),
    ({"src/a.rs": f'#[cfg(not(feature = "x"))] {TEST}'}, [""]),
    ({"src/a.rs": f'{X} {TEST}\n#[cfg(not(feature = "x"))] {TEST}'}, ["x", ""]),
    ({"src/a.rs": f"{X} fn f() {{ '{{'; r#\"{{\"#; }}\n{TEST}"}, [""]),
    *(
        ({"src/a.rs": f'#[cfg(feature = "{name}")] {TEST}'}, [""])
        for name in ("std", "nightly", "undeclared")
    ),
]
CARGO_RUNS += [
    (
        "src/a.rs",
        {"Cargo.toml": FEATURES, "src/lib.rs": "mod a;", **files},
        [f"--features={one} --lib -- a" if one else "--lib -- a" for one in features],
    )
    for files, features in GATES
]
RUNS = [
    *(
        ("a_test.go", {"a_test.go": f"{line}\n\npackage a\n"}, f"go test {tags}./")
        for line, tags in GO_TAGS.items()
    ),
    *(
        (tests, {"Cargo.toml": CRATE, **files}, " && ".join(f"cargo test {one}" for one in runs))
        for tests, files, runs in CARGO_RUNS
    ),
    (
        "m/ATest.java",
        {"pom.xml": MODULES % "n", "m/pom.xml": ""},
        "(cd m && mvn test -Dtest=ATest)",
    ),
    (
        "m/ATest.java",
        {"pom.xml": "", "mvnw": "", "m/pom.xml": ""},
        "(cd m && ../mvnw test -Dtest=ATest)",
    ),
    (
        "a/m/ATest.java",
        {"pom.xml": "", "a/pom.xml": MODULES % "./m/pom.xml", "a/m/pom.xml": ""},
        f"(cd a && mvn test -pl m {IN_REACTOR})",
    ),
    (
        "m/ATest.java",
        {"pom.xml": MODULES % "all", "all/pom.xml": MODULES % "../m", "m/pom.xml": ""},
        f"mvn test -pl m {IN_REACTOR}",
    ),
    (
        "m/ATest.java",
        {
            "pom.xml": "<project><profiles><profile><id>it</id><modules><module>m</module>"
            "</modules></profile></profiles></project>",
            "m/pom.xml": "",
        },
        f"mvn test -Pit -pl m {IN_REACTOR}",
    ),
    *(
        ("m/ATest.java", {"pom.xml": pom, "m/pom.xml": ""}, f"mvn test -pl m {IN_REACTOR}")
        for pom in (
            (MODULES % "m").replace("module", "subproject"),
            "<project><profiles><profile><id>it</id><modules><module>m</module></modules></profile>"
            "<profile><id>dev</id><activation><activeByDefault>true</activeByDefault></activation>"
            "<modules><module>m</module></modules></profile></profiles></project>",
        )
    ),
    ("t/test_a.py,t/it's.py", {}, "pytest t/test_a.py 't/it'\"'\"'s.py'"),
    ("t/test_a.py", {"t/test_a.py": "import a", "a.py": ""}, "python -m pytest t/test_a.py"),
    ("t/test_a.py", {"t/test_a.py": "import a", "a.py": "", "setup.py": ""}, "pytest t/test_a.py"),
    ("t/test_a.py", {"t/test_a.py": "class A(TestCase): ..."}, "python -m unittest t/test_a.py"),
    (
        "t/test_a.py",
        {"t/test_a.py": "class A(TestCase): ...", "pytest.ini": ""},
        "pytest t/test_a.py",
    ),
    (
        "tests/it.rs,tests/other.rs",
        {"Cargo.toml": '[[test]]\npath = "tests/it.rs"\nname = "whole"\n[lib]\nname = "a"'},
        "cargo test --test=whole --test=other",
    ),
    (
        "t/test_a.py",
        {"t/test_a.py": "import h\nclass A(TestCase): ...", "t/h.py": ""},
        "pytest t/test_a.py",
    ),
    ("@a/x_test.py", {}, "pytest ./@a/x_test.py"),
    ("-x_test.py", {}, "pytest ./-x_test.py"),
    ("tests/a/tests.py", {"tests/runtests.py": ""}, "python tests/runtests.py a.tests"),
    ("site/a/tests.py", {"site/manage.py": ""}, "(cd site && python manage.py test a.tests)"),
    ("a/test_b.py", {"bin/test": "#!/usr/bin/env python"}, "python bin/test a/test_b.py"),
    (
        "w/a.test.ts",
        {"w/package.json": VITEST, "pnpm-lock.yaml": ""},
        "(cd w && pnpm exec vitest run a.test.ts)",
    ),
    ("p/a_test.go,p/b_test.go,test_c.py", {"go.mod": ""}, "go test ./p && pytest test_c.py"),
    ("a_test.go", {"a_test.go": "//go:build integration\n"}, "go test -tags=integration ./"),
    ("a_test.go", {"a_test.go": "//go:build linux\n"}, "go test ./"),
    ("src/bin/tool.rs", {"Cargo.toml": ""}, "cargo test --bin=tool"),
    (
        "tests/a.rs",
        {"Cargo.toml": '[[test]]\nname = "a"\nrequired-features = ["x", "y"]'},
        "cargo test --features=x,y --test=a",
    ),
    ("tests/io/main.rs", {"Cargo.toml": ""}, "cargo test --test=io"),
    (
        "m/ATest.java,m/BTest.java",
        {"pom.xml": MODULES % "m", "m/pom.xml": ""},
        "mvn test -pl m -am -Dsurefire.failIfNoSpecifiedTests=false -Dtest=ATest,BTest",
    ),
    (
        "m/ATest.kt",
        {"settings.gradle": "", "gradlew": "", "m/build.gradle": ""},
        "./gradlew :m:test --tests ATest",
    ),
    (
        "T/ATests.cs",
        {"T/T.csproj": ""},
        "dotnet test T/T.csproj --filter 'FullyQualifiedName~ATests'",
    ),
    ("spec/a_spec.rb", {"Gemfile": ""}, "bundle exec rspec spec/a_spec.rb"),
    ("tests/ATest.php", {"composer.json": "{}"}, "vendor/bin/phpunit tests/ATest.php"),
    ("tests/ATest.php", {"tests/phpunit.xml": ""}, "vendor/bin/phpunit -c tests tests/ATest.php"),
    ("tests/ATestCase.php", {"tests/ATestCase.php": "class ATestCase extends TestCase"}, None),
    ("Tests/ATests.swift", {"Package.swift": ""}, "swift test --filter ATests"),
    ("t/a_test.cc", {"CMakeLists.txt": "project(a)"}, None),
    (
        "t/a_test.cc",
        {"CMakeLists.txt": "", "cmake/a.cmake": "enable_testing()"},
        f"{CMAKE} && ctest --test-dir build --no-tests=error -R a_test",
    ),
    (
        "t/a_test.cc",
        {"CMakeLists.txt": "add_test(NAME unit COMMAND a)"},
        f"{CMAKE} && ctest --test-dir build --no-tests=error",
    ),
    (
        "t/a_test.cc",
        {"CMakeLists.txt": "add_executable(${t} t/a_test.cc)\nadd_test(NAME ${t} COMMAND ${t})"},
        f"{CMAKE} && ctest --test-dir build --no-tests=error",
    ),
    (
        "t/a_test.cc",
        {"CMakeLists.txt": "foreach(t a_test)\nadd_test(NAME ${t} COMMAND ${t})"},
        f"{CMAKE} && ctest --test-dir build --no-tests=error -R a_test",
    ),
    (
        "t/a_test.cc",
        {"CMakeLists.txt": 'option(A_BUILD_TESTS "" OFF)\noption(NO_BUILD_TESTS "")\nadd_test'},
        "cmake -B build -DA_BUILD_TESTS=ON && cmake --build build"
        " && ctest --test-dir build --no-tests=error -R a_test",
    ),
    (
        "t/a_test.cc",
        {"CMakeLists.txt": "gtest_discover_tests(a)"},
        f"{CMAKE} && ctest --test-dir build --no-tests=error",
    ),
    (
        "Tests/ATests.swift",
        {"Package.swift": "", "Tests/ATests.swift": "@Suite struct Adding {}"},
        "swift test --filter Adding",
    ),
    (
        "Tests/ATests.swift",
        {
            "Package.swift": "",
            "Tests/ATests.swift": "struct Adding {\n @Test func a() {}\n}\n@Test func b() {}",
        },
        "swift test --filter 'Adding|ATests'",
    ),
    (
        "ATest.kt",
        {"build.gradle": "", "ATest.kt": "class ATest\nclass Fake\ninternal class OtherTest"},
        "gradle :test --tests ATest --tests OtherTest",
    ),
    ("src/androidTest/ATest.kt", {"build.gradle": ""}, "gradle :connectedAndroidTest"),
    (
        "T/ATests.cs",
        {"T/T.Net20.csproj": "", "T/T.csproj": ""},
        "dotnet test T/T.csproj --filter 'FullyQualifiedName~ATests'",
    ),
    (
        "a.test.js",
        {"package.json": '{"devDependencies": {"mocha": "1"}, "env": {"jest": false}}'},
        "npx mocha a.test.js",
    ),
    (
        "a.test.js",
        {"package.json": '{"dependencies": {"jest": "", "ava": ""}, "scripts": {"test": "ava"}}'},
        "npx ava a.test.js",
    ),
    (
        "a.test.js",
        {"package.json": '{"jest": {}, "scripts": {"test": "echo go && react-scripts test"}}'},
        "npm test -- a.test.js",
    ),
    (
        "w/a.test.js",
        {"package.json": '{"devDependencies": {"jest": "1"}}', "w/package.json": '{"jest": {}}'},
        "(cd w && npx jest a.test.js)",
    ),
    ("a.test.js", {"package.json": '{"scripts": {"test": "echo none && exit 1"}}'}, None),
    *(
        ("[id]/a.test.js", {"package.json": f'{{"devDependencies": {{"{runner}": "1"}}}}'}, command)
        for runner, command in [
            ("jest", r"npx jest '\[id\]/a.test.js'"),
            ("@playwright/test", r"npx playwright test '\[id\]/a.test.js'"),
            ("ava", "npx ava '[[]id[]]/a.test.js'"),
            ("jasmine", "npx jasmine '?id?/a.test.js'"),
            ("mocha", "npx mocha '[id]/a.test.js'"),
        ]
    ),
    ("[id]/a.test.js", {"[id]/a.test.js": "require('node:test')"}, "node '[id]/a.test.js'"),
    ("test_a.PY", {}, None),
    ("a.test.js", {"package.json": '{"jest": {"preset": "ts-jest"}}'}, "npx jest a.test.js"),
    (
        "A.php",
        {"composer.json": '{"require": {"pestphp/pest": "1"}}', "A.php": "it('a');"},
        "vendor/bin/pest A.php",
    ),
    (
        "ATest.php",
        {"composer.json": '{"require-dev": {"symfony/phpunit-bridge": "6"}}'},
        "vendor/bin/simple-phpunit ATest.php",
    ),
    ("t/a_test.c", {"GNUmakefile": "all tests\t: x"}, "make tests"),
    ("t/a_test.c", {"Makefile": "test := x"}, None),
    ("spec/support/shared.rb", {"Gemfile": ""}, None),
    ("t/data.json,t/a.test.js", {}, None),
    *(
        (
            "p/x.test.js",
            {"package.json": '{"devDependencies": {"jest": "1", "vitest": "1"}}', **own},
            f"(cd p && {command} x.test.js)",
        )
        for own, command in (
            ({"p/package.json": '{"scripts": {"test": "jest --ci"}}'}, "npx jest"),
            ({"p/package.json": "{}", "p/jest.config.ts": ""}, "npx jest"),
            (
                {"p/package.json": '{"scripts": {"test": "react-scripts test"}}'},
                "npm test -- --watchAll=false",
            ),
        )
    ),
    *(
        (f"{folder}/java/ATest.java", {"settings.gradle": settings}, f"gradle {task} --tests ATest")
        for folder, settings, task in (
            ("core/src/test", "include 'core'", ":core:test"),
            ("core/src/test", "", ":test"),
            ("src/itTest", "sourceSets.test.java.srcDir 'src/itTest/java'", ":test"),
            ("src/test/a/src", "include 'core'", ":test"),
            ("core/src/integrationTest", "include 'core'", ":core:integrationTest"),
            ("m/c/src/test", "include 'a'\nproject(':a').projectDir = file('m/c')", ":a:test"),
        )
    ),
    (
        "a/test/a_test.rb,a/test/helper.rb",
        {"Gemfile": "", "a/a.gemspec": ""},
        "(cd a && bundle exec ruby -Ilib -Itest test/a_test.rb)",
    ),
    (
        "a/spec/a_spec.rb",
        {"Gemfile": "", "a/a.gemspec": "", "spec/rails_helper.rb": ""},
        "bundle exec rspec a/spec/a_spec.rb",
    ),
    (
        "core/test/src/ATest.java",
        {"settings.gradle": "include 'core'", "core/build.gradle": ""},
        "gradle :core:test --tests ATest",
    ),
    (
        "p/x.test.js",
        {
            "package.json": '{"devDependencies": {"jest": "1"}}',
            "p/package.json": '{"scripts": {"test": "jest -c ../jest.config.js"}}',
        },
        "npx jest p/x.test.js",
    ),
    (
        "p/tests/ATest.php",
        {"composer.json": '{"require-dev": {"phpunit/phpunit": "1"}}', "p/composer.json": "{}"},
        "vendor/bin/phpunit p/tests/ATest.php",
    ),
]


@pytest.mark.parametrize(("tests", "files", "expected"), RUNS)
def test_the_command_runs_just_the_given_tests(tests, files, expected):
    files = {**dict.fromkeys(tests.split(","), ""), **files}
    assert command_for_tests(tests.split(","), files, files.__getitem__) == expected


def test_a_composer_script_of_a_tools_name_runs_that_tool():
    manifest = '{"require-dev": {"phpstan/phpstan": "1"}, "scripts": {"phpstan": "phpstan -c a"}}'
    assert said({"composer.json": manifest}) == ["", "composer phpstan"]


PROJECT_FILE = """<Project><PropertyGroup><!-- <Description>TODO</Description> -->
<Description>Caf&eacute; &amp; &lt;more></Description></PropertyGroup></Project>"""


@pytest.mark.parametrize("files", [{"pom.xml": POM}, {"A.csproj": PROJECT_FILE}])
def test_a_description_is_read_as_xml(files):
    project = read_project(Tree(files, files.__getitem__), "", dict.fromkeys(files))
    assert project.description == "Café & <more>"


@pytest.mark.parametrize(("modules", "is_cut"), [(3, False), (5, True)])
def test_the_map_says_how_many_projects_it_has_no_commands_for(tmp_path, modules, is_cut):
    module = "=== m{0}/go.mod\nmodule m{0}\n=== m{0}/a.go\npackage a\nfunc Run() {{}}\n"
    write_tree(tmp_path, "".join(map(module.format, range(modules))))
    said = Index(tmp_path).map()
    assert said.count("go test") == 3
    assert ("more project" in said) == ("the commands of 2 more projects" in said) == is_cut
