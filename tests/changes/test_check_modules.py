"""`check` on imports of modules that the index does not have."""

import pytest

from tests.changes.marked import versions

GO = "=== go.mod\nmodule x.test/m\nrequire x.test/m/api v1.0.0\n"
GO += '=== a.go\npackage m\n<|import _ "%s">\n'
SCRIPT = '=== tsconfig.json\n{"compilerOptions": {"baseUrl": ".", "paths": {"@/*": ["src/*"]}}}\n'
SCRIPT += '=== src/a.ts\n<|import { b } from "%s">\n'
IGNORE = "=== .gitignore\n%s\n"
VITE = "=== %svite.config.ts\nexport default { resolve: { alias: { %s } } }\n"
DECLARED = "=== types.d.ts\ndeclare module '%s';\n"
PROTO = '=== api.proto\noption go_package = "x.test/m/pb";\n'

INVENTED = {
    "a name that a manifest only mentions": '=== pyproject.toml\n[tool.isort]\nown = ["local"]\n'
    "=== app/local.py\n=== app/b.py\n<|from local import dump>\n",
    "a Go package": GO % "x.test/m/util",
    "a Go package with a namesake file": GO % "x.test/m/util" + "=== util.go\npackage m\n",
    "a folder of Go packages": GO % "x.test/m/util" + "=== util/io/a.go\npackage io\n",
    "a package that no schema names": GO % "x.test/m/util" + PROTO + IGNORE % "*.pb.go",
    "a module with a plain name": (GO % "x.test/m/util").replace("x.test/m", "shop"),
    "an alias": SCRIPT % "@/util",
    "ignored compiler output": SCRIPT % "@/util" + IGNORE % "*.d.ts\nindex.js",
    "a name with a dot": SCRIPT % "./user.service" + "=== src/user.ts\n",
    "an alias with a dot": SCRIPT % "@/user.service",
    "a folder with no index": SCRIPT % "./parts" + "=== src/parts/one.ts\n",
    "a bundler that agrees": SCRIPT % "@/util" + VITE % ("", "'@': '/src'") + "=== lib/util.ts\n",
    "another declared module": SCRIPT % "@/util" + DECLARED % "@/icons/*",
    "a component with a shim": SCRIPT % "@/Tab.vue" + DECLARED % "*.vue",
}
POSSIBLE = {
    "a file named after a standard module": "=== app/logging.py\n<|import logging>\n"
    "<|logging.getLogger()>\n=== app/b.py\n<|from logging import Handler>\n",
    "a file named after a required library": "=== requirements.txt\nredis\n=== app/redis.py\n"
    "=== app/b.py\n<|from redis import Redis>\n",
    "a file in a package's bare folder": "=== app/__init__.py\n=== app/auth/jwt.py\n"
    "=== app/auth/b.py\n<|from jwt import decode>\n=== app/c.py\nimport app.auth.jwt\n",
    **{
        f"a library that {manifest} requires": f"=== {manifest}\n{text}\n=== app/yaml.py\n"
        "=== app/b.py\n<|from yaml import dump>\n"
        for manifest, text in [
            ("pyproject.toml", '[project]\ndependencies = ["httpx[http2]", "PyYAML"]'),
            ("setup.cfg", "[options]\ninstall_requires =\n    rich\n    pyyaml>=6"),
            ("tool/pyproject.toml", '[tool.poetry.dependencies]\npyyaml = { version = "6" }'),
        ]
    },
    "a file that may be on the path": "=== tools/yaml.py\n=== b.py\n<|from yaml import dump>\n",
    "a required module": GO % "x.test/m/api/client",
    "an item of a test program": '=== Cargo.toml\n[package]\nname = "a"\nedition = "2021"\n'
    "=== tests/api.rs\nmod cases;\nfn setup() {}\n=== tests/cases/mod.rs\n<|use crate::setup;>\n",
    "a library": GO % "x.test/other",
    "the standard library": (GO % "database/sql").replace("x.test/m", "database"),
    "an ignored Go folder": GO % "x.test/m/gen" + IGNORE % "gen/",
    "the content of a Go folder": GO % "x.test/m/gen" + IGNORE % "/gen/*",
    "Go code that is not generated yet": GO % "x.test/m/pb" + PROTO + IGNORE % "*.pb.go",
    "ignored Go code": GO % "x.test/m/pb" + IGNORE % "*.pb.go" + "=== pb/a.pb.go\npackage pb\n",
    "a generator's input": GO % "x.test/m/view" + "=== view/page.templ\n",
    "an asset": SCRIPT % "@/logo.svg",
    "an asset of a rare kind": SCRIPT % "./sky.frag" + "=== src/sky.frag\n",
    "a generator's name": SCRIPT % "./routes.gen",
    "a file in an ignored folder": SCRIPT % "@/gen/client" + IGNORE % "gen",
    "an ignored folder": SCRIPT % "@/gen" + IGNORE % "gen/",
    "an ignored folder nearby": SCRIPT % "./gen" + IGNORE % "src/gen/**",
    "an ignored script": SCRIPT % "@/env.js" + IGNORE % "env.js",
    "the ignored source of a script": SCRIPT % "@/env.js" + IGNORE % "env.ts",
    "an ignored index": SCRIPT % "./index" + IGNORE % "index.js",
    "an ignored ES module": SCRIPT % "@/env" + IGNORE % "env.mjs",
    "an index for each platform": SCRIPT % "./parts" + "=== src/parts/index.ios.js\n",
    "a package that is not built": SCRIPT % "./parts" + "=== src/parts/package.json\n{}\n",
    "an alias of no tsconfig": SCRIPT % "~/util",
    "a bundler's alias": SCRIPT % "@/util" + VITE % ("", "'@': '/web'") + "=== web/util.ts\n",
    "a nearer bundler": SCRIPT % "@/util"
    + VITE % ("src/ui/", "'@': __dirname")
    + "=== src/ui/util/index.ts\n",
    "a longer alias": SCRIPT % "@/env/a" + "=== build/webpack.base.js\nalias = { '@/env': env }\n",
    "another tsconfig": SCRIPT % "@/util"
    + '=== tsconfig.main.json\n{"compilerOptions": {"paths": {"@/*": ["./main/*"]}}}\n'
    + "=== main/util.ts\n",
    "a declared module": SCRIPT % "@/util" + DECLARED % "@/util",
    "a declared pattern": SCRIPT % "@/icons/add" + DECLARED % "@/icons/*",
    "a declared ending": SCRIPT % "./sky.frag" + DECLARED % "*.frag",
}


@pytest.mark.parametrize("case", INVENTED)
def test_an_invented_module_is_missing(change, case):
    found = change(*versions(INVENTED[case])).check().findings
    assert [one.rule for one in found] == ["missing"]


@pytest.mark.parametrize("case", POSSIBLE)
def test_a_module_that_may_exist_is_no_finding(change, case):
    assert change(*versions(POSSIBLE[case])).check().findings == []


GO_USER = '=== pb/a.go\npackage pb\n=== a.go\npackage m\nimport _ "x.test/m/pb"\n'


@pytest.mark.parametrize(
    ("manifest", "new_name"),
    [
        ("module x.test/n", "x.test/n"),
        ("module x.test/m/v2", "x.test/m/v2"),
        ("module x.test/m/v2\nrequire x.test/m v1.0.0", None),
        ("module x.test/m\ngo 1.22", None),
    ],
)
def test_an_import_under_the_old_name_of_a_go_module(change, manifest, new_name):
    index = change(f"=== go.mod\nmodule x.test/m\n{GO_USER}", f"=== go.mod\n{manifest}\n")
    message = f"`x.test/m/pb` is still imported, but its module is now `{new_name}`"
    assert [one.message for one in index.check().findings] == ([message] if new_name else [])


@pytest.mark.parametrize(
    ("after", "rules"),
    [
        ("=== pb/README.md\n", ["removed"]),
        (IGNORE % "pb/", []),
        ("=== go.mod\nmodule x.test/m\nrequire x.test/m/pb v1.0.0\n", []),
    ],
)
def test_a_deleted_go_package_may_come_from_elsewhere(change, after, rules):
    index = change(f"=== go.mod\nmodule x.test/m\n{GO_USER}", after, ["pb/a.go"])
    assert [one.rule for one in index.check().findings] == rules


@pytest.mark.parametrize(
    ("path", "text", "may_be_built"),
    [
        ("pyproject.toml", '[project]\nkeywords = ["cache"]', False),
        ("pyproject.toml", '[tool.maturin]\nmodule-name = "acme.cache"', True),
        ("pyproject.toml", '[x.force-include]\n"gen/a.txt" = "acme/cache.py"', True),
        ("pyproject.toml", '[x]\noutput = [\n  "acme.cache",\n]', True),
        ("setup.py", 'setup(use_scm_version={"version_file": "acme/cache.py"})', True),
        ("setup.py", 'subprocess.run(["make", "cache"])', True),
        ("setup.py", 'setup(install_requires=["cache"])', False),
        ("setup.py", 'setup(ext_modules=[Extension(\n"acme.cache")])', True),
    ],
)
def test_only_a_build_step_stands_in_for_a_lost_module(change, path, text, may_be_built):
    before = "=== acme/__init__.py\n=== acme/cache.py\n=== acme/app.py\nimport acme.cache\n"
    findings = change(f"{before}=== {path}\n{text}\n", delete=["acme/cache.py"]).check().findings
    assert ("acme/app.py" in [f.file for f in findings]) != may_be_built
