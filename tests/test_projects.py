"""A project links the same whatever unrelated projects lie beside it."""

import shutil

import pytest

from indexer.index import Index
from tests.support import (
    FIXTURES,
    built_from_nothing,
    everything_known,
    fixture_trees,
    unmet_expectations,
    write_tree,
)

MANIFESTS = {
    "csharp": "All.csproj",
    "javascript": "package.json",
    "php": "composer.json",
    "python": "requirements.txt",
    "ruby": "config.ru",
    "rust": "Cargo.toml",
    "swift": "Package.swift",
    "typescript": "package.json",
}
SERVICES = """
=== billing/pyproject.toml
=== billing/use.py
def close(item):
    item.settle()
=== ledger/pyproject.toml
=== ledger/debts.py
class Debt:
    def settle(self): ...
=== stock/pyproject.toml
=== stock/shelves.py
class Shelf:
    def settle(self): ...
"""


def edges(root, under=""):
    return [
        (call["file"], call["line"], call["name"], call["confidence"], target["id"])
        for call in Index(root).export()
        if call["file"].startswith(under)
        for target in call.get("targets", ())
    ]


def targets(root):
    found = [edge[-1] for edge in edges(root)]
    assert everything_known(root) == built_from_nothing(root, root.parent / "fresh")
    return found


@pytest.mark.parametrize("language", MANIFESTS)
def test_a_copy_beside_a_project_changes_none_of_its_edges(language, tmp_path):
    for tree in fixture_trees(language):
        root = tmp_path / tree.name
        shutil.copytree(tree, root / "second")
        (root / "second" / MANIFESTS[language]).touch()
        alone = edges(root)
        shutil.copytree(root / "second", root / "first")
        assert edges(root, "second/") == alone, tree.name
    assert alone


def test_an_edited_dependency_moves_a_guess(tmp_path):
    root = write_tree(tmp_path / "tree", SERVICES)
    assert targets(root) == []
    (root / "billing/pyproject.toml").write_text('dependencies = ["ledger"]')
    assert targets(root) == ["ledger/debts.py::Debt.settle"]
    (root / "ledger/pyproject.toml").write_text('dependencies = ["stock"]')
    assert targets(root) == []


def test_a_manifest_that_goes_or_comes_moves_the_files_below_it(tmp_path):
    root = write_tree(tmp_path / "tree", SERVICES)
    assert targets(root) == []
    (root / "stock/pyproject.toml").unlink()
    assert targets(root) == ["stock/shelves.py::Shelf.settle"]
    (root / "stock/setup.cfg").touch()
    assert targets(root) == []


def test_a_new_project_relinks_no_file_that_it_has_nothing_to_do_with(tmp_path):
    index = Index(write_tree(tmp_path, SERVICES))
    index.build()
    write_tree(tmp_path, "=== mail/pyproject.toml\n=== mail/send.py\ndef send(): ...\n")
    assert index.build().linked == 1


def test_a_setup_module_inside_a_package_makes_no_project(tmp_path):
    root = write_tree(tmp_path / "tree", SERVICES)
    (root / "stock/pyproject.toml").rename(root / "stock/setup.py")
    assert targets(root) == []
    (root / "stock/__init__.py").touch()
    assert targets(root) == ["stock/shelves.py::Shelf.settle"]


@pytest.mark.parametrize(
    "tree",
    ["csharp/projects", "php/packages", "python/guesses-across-projects", "rust/unrelated-crates"],
)
def test_manifests_count_as_windows_saves_them(tree, tmp_path):
    root = shutil.copytree(FIXTURES / tree, tmp_path / "tree")
    for path in list(root.rglob("*")):
        if path.suffix in (".csproj", ".json", ".toml", ".cfg"):
            path.write_text(path.read_text(), "utf-8-sig", newline="\r\n")
        if path.suffix == ".csproj":
            path.rename(path.with_suffix(".CSPROJ"))
    assert unmet_expectations(root) == []


def test_a_second_project_sets_the_first_apart(tmp_path):
    tree = """
        === App/App.csproj
        === App/Usings.cs
        global using Shop;
        === Shared/Use.cs
        namespace Shop { class Cart { public static void Fill() { } } }
        class Use { void Run() { Cart.Fill(); } }
        """
    index = Index(write_tree(tmp_path, tree))
    index.build()
    write_tree(tmp_path, "=== Other/Other.csproj\n")
    assert index.build().linked == 2


@pytest.mark.parametrize(
    ("tree", "symbol"),
    [
        ("javascript/patched-by-tests", "createElement"),
        ("rust/unrelated-crates", "error"),
        ("python/guesses-across-projects", "overdue_days"),
    ],
)
def test_a_call_that_is_out_of_sight_stays_possible(tree, symbol, tmp_path):
    index = Index(shutil.copytree(FIXTURES / tree, tmp_path / "tree"))
    assert index.callers(symbol).definitions[0].counts["possible"] == 1


APP = """
=== app/package.json
{"dependencies": {"@r/core": "%s"}}
=== app/use.ts
import { price } from "@r/core";
price(); // [call price %s]
"""


@pytest.mark.parametrize(
    ("main", "options", "source"),
    [
        ("dist/index.js", '{"rootDir": "code", "outDir": "dist"}', "code/index.ts"),
        ("emitted/entry.js", '{"rootDir": ".", "outDir": "./emitted"}', "entry.ts"),
        ("dist/entry.js", "{}", "source/entry.ts"),
        ("dist/core.umd.js", "{}", "lib/main.ts"),
        ("", "{}", "src/public-api.ts"),
    ],
)
def test_a_workspace_package_is_entered_at_its_source(tmp_path, main, options, source):
    core = (
        f'=== core/package.json\n{{"name": "@r/core", "main": "{main}"}}\n'
        f'=== core/tsconfig.json\n{{"compilerOptions": {options}}}\n'
        f"=== core/{source}\nexport function price() {{}} // [def price]\n"
    )
    assert unmet_expectations(write_tree(tmp_path, APP % ("*", "price") + core)) == []


@pytest.mark.parametrize(
    ("wanted", "version", "source", "confidence"),
    [
        ("^2.0.0", "2.3.0", "index.ts", "exact"),
        ("^1.0.0", "0.0.0", "index.ts", "exact"),
        ("^1.0.0 || ^2.0.0", "2.3.0", "index.ts", "exact"),
        ("1.0.0", "2.3.0", "index.ts", "possible"),
        ("*", "2.3.0", "no/entry.ts", "possible"),
    ],
)
def test_a_package_that_may_not_be_the_trees_still_has_callers(
    tmp_path, wanted, version, source, confidence
):
    core = (
        f'=== core/package.json\n{{"name": "@r/core", "version": "{version}"}}\n'
        f"=== core/{source}\nexport function price() {{}}\n"
    )
    [called] = Index(write_tree(tmp_path, APP % (wanted, "-") + core)).callers("price").definitions
    assert [one.confidence for one in called.callers if one.kind == "call"] == [confidence]


def test_an_override_links_a_package_whatever_its_version(tmp_path):
    rest = """
=== package.json
{"pnpm": {"overrides": {"@r/core": "workspace:*"}}}
=== core/package.json
{"name": "@r/core", "version": "2.0.0"}
=== core/index.ts
export function price() {} // [def price]
"""
    assert unmet_expectations(write_tree(tmp_path, APP % ("^1.0.0", "price") + rest)) == []


WORKSPACE = """
=== api/pyproject.toml
[project]
name = "acme-api"
dependencies = ["acme-core", "acme-testing", "client-two"]
=== api/src/acme/api/__init__.py
import acme.core
import client
from acme import core
from acme_testing import make_user

core.price()  # [call price price]
acme.core.price()  # [call price price]
make_user()  # [call make_user make_user]
client.send()  # [call send send]
=== core/pyproject.toml
[project]
name = "acme-core"
=== core/src/acme/core/__init__.py
def price(): ...  # [def price]
=== libs/testing/pyproject.toml
[project]
name = "acme-testing"
=== libs/testing/acme_testing/__init__.py
def make_user(): ...  # [def make_user]
=== libs/one/pyproject.toml
[project]
name = "client-one"
=== libs/one/client/__init__.py
def send(): ...
=== libs/two/pyproject.toml
[project]
name = "client-two"
=== libs/two/client/__init__.py
def send(): ...  # [def send]
"""


def test_python_imports_lead_into_the_projects_in_use(tmp_path):
    assert unmet_expectations(write_tree(tmp_path, WORKSPACE)) == []


def test_a_projects_own_bare_folder_beats_a_strangers_package(tmp_path):
    tree = """
        === a/requirements.txt
        === a/app/__init__.py
        === a/app/db.py
        def connect(): ...
        === b/requirements.txt
        === b/app/db.py
        def connect(): ...  # [def own]
        === b/app/main.py
        from app.db import connect
        connect()  # [call connect own]
        """
    assert unmet_expectations(write_tree(tmp_path, tree)) == []
