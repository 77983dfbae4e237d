"""Which files count as confusable, and what tells them apart."""

import json

import pytest

from indexer.analysis.confusables import look_alikes
from indexer.index import Index
from tests.support import mapgen, write_tree


def body(name, count=12):
    return "".join(f"{name}_value_{n} = compute({n})\n" for n in range(count))


FILES = {
    "auth/auth_service.py": "def login(): pass",
    "auth/auth_service_app.py": "def app_login(): pass",
    "auth/auth_service_test.py": "def test_login(): pass",
    "cmd/app.py": "from auth.auth_service_app import app_login",
    "api/v1/orders.py": "def list_orders(): pass",
    "api/v2/orders.py": "def page_orders(): pass",
    "core/parser.py": "def parse_new(): pass",
    "core/parser_old.py": "def parse_old(): pass",
    "core/lexer.py": "def lex(): pass",
    "core/lexer.py.bak": "def lex(): return",
    "web/userStore.ts": "export function one() {}",
    "web/user_store.ts": "export function two() {}",
    "web/src/cart/total.ts": "export function total() {}",
    "web/dist/cart/total.js": "export function total() {}",
    "web/panel.ts": "export class Panel {}",
    "web/panel.js": "export class Panel {}",
    "jobs/nightly.py": body("job"),
    "cron/weekly.py": "# A copy.\n" + body("job", 11),
    "text/words.py": "def slugify(): pass\ndef main(): pass",
    "text/filters.py": "def slugify(): pass\ndef title(): pass",
    **{f"plug/p{n}x{n}.py": f"def app_hook_{n // 2}(): pass" for n in range(10)},
    "text/cli.py": "def main(): pass",
    **{f"db/{one}/schema.py": "class SchemaEditor: pass" for one in ("my", "pg", "lite")},
    **{f"db/{one}/__init__.py": "x = 1" for one in ("my", "pg", "lite")},
    **{f"locale/l{one}x/formats.py": body(f"format{n // 2}") for n, one in enumerate("abcdefghij")},
    **{f"apps/{one}/models.py": f"class {one.title()}: pass" for one in ("blog", "shop")},
    **{f"examples/{one}/thing.py": body("thing") for one in ("first", "second")},
}
GROUPS = {
    ("similar-name", "auth/auth_service.py", "auth/auth_service_app.py"),
    ("version", "api/v1/orders.py", "api/v2/orders.py"),
    ("version", "core/parser.py", "core/parser_old.py"),
    ("version", "core/lexer.py", "core/lexer.py.bak"),
    ("spelling", "web/userStore.ts", "web/user_store.ts"),
    ("built", "web/src/cart/total.ts", "web/dist/cart/total.js"),
    ("built", "web/panel.js", "web/panel.ts"),
    ("copy", "cron/weekly.py", "jobs/nightly.py"),
    ("symbol", "text/filters.py", "text/words.py"),
    ("same-name", "db/lite/schema.py", "db/my/schema.py", "db/pg/schema.py"),
}


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    text = "".join(f"=== {path}\n{content}\n" for path, content in FILES.items())
    return Index(write_tree(tmp_path_factory.mktemp("tree"), text))


def keys(groups):
    return {(group.kind, *(member.path for member in group.files)) for group in groups}


def test_real_confusions_are_found_and_conventions_are_not(index):
    assert keys(index.confusables().groups) == GROUPS


def test_the_search_for_one_file_finds_what_the_whole_pass_does(index):
    for path in FILES:
        if not path.startswith("examples/"):
            found = index._ask(lambda graph, path=path: look_alikes(graph, [path]))
            assert keys(found) == {group for group in GROUPS if path in group}, path


def test_examples_count_when_asked_about(index):
    (group,) = index.confusables("examples").groups
    assert group.files[0].differs == "the same text as the other; nothing imports it"


def test_each_member_says_how_it_differs(index):
    differs = {one.path: one.differs for group in index.confusables().groups for one in group.files}
    assert differs["auth/auth_service.py"] == "has login; nothing imports it"
    assert differs["auth/auth_service_app.py"] == "has app_login; only cmd/app.py imports it"
    assert differs["web/dist/cart/total.js"] == "generated, do not edit"


def test_the_command_ranks_caps_and_narrows(index):
    found = json.loads(mapgen(index.root, "confusables", "--limit", "2", "--json").stdout)
    assert found["total"] == len(GROUPS)
    assert [group["kind"] for group in found["groups"]] == ["version", "version"]
    assert "2 of 10 groups" in mapgen(index.root, "confusables", "--limit", "2").stdout
    assert mapgen(index.root, "confusables", "cmd").stdout == "No confusable files.\n"
    assert mapgen(index.root, "confusables", "nowhere").returncode == 1


def test_the_document_folds_a_whole_built_tree(tmp_path):
    pair = "=== src/{0}.ts\nexport let a\n=== dist/{0}.js\nexport let a\n"
    Index(write_tree(tmp_path, "".join(map(pair.format, "abcdef")))).build()
    text = (tmp_path / ".mapgen/CONFUSABLES.md").read_text()
    assert text.count("generated, do not edit") == 3
    assert "Likewise in those folders: d.ts, e.ts, f.ts" in text


def test_a_hook_that_only_tests_call_by_name_is_no_confusion(tmp_path):
    tree = "".join(f"=== p{n}x{n}.py\ndef app_hook_{n // 2}(): pass\n" for n in range(10))
    tree += "=== tests/test_it.py\nfrom p0x0 import app_hook_0\n"
    assert Index(write_tree(tmp_path, tree)).confusables().groups == []


def test_one_shared_name_warns_only_whoever_works_on_it(index):
    def warned(target):
        return index.show(target).definitions[0].look_alikes

    assert warned("text/filters.py::slugify") == ["text/words.py"]
    assert warned("text/filters.py::title") == warned("text/filters.py") == []
    assert index.card("slugify", save=False).look_alikes
    assert not index.card("title", files=1, functions=1, save=False).look_alikes


def test_a_feature_named_backup_is_no_version_of_the_package_around_it(tmp_path):
    for path in ("__init__.py", "backup/__init__.py", "ledger.py", "backup/ledger.py"):
        write_tree(tmp_path, f"=== parts/{path}\nNAME = {path!r}\n")
    groups = Index(tmp_path).confusables().groups
    versions = [[one.path for one in group.files] for group in groups if group.kind == "version"]
    assert versions == [["parts/backup/ledger.py", "parts/ledger.py"]]


def test_a_generated_namesake_is_built_from_a_source_only_if_it_defines_the_same(tmp_path):
    tree = """
        === app/info/dhcp.py
        class Lease: pass
        === app/generated/dhcp.py
        VENDORS = []
        === app/cart.py
        class Cart: pass
        === build/lib/app/cart.py
        class Cart: pass
        """
    groups = Index(write_tree(tmp_path, tree)).confusables().groups
    assert [(group.kind, group.files[0].path) for group in groups] == [("built", "app/cart.py")]


def test_a_file_that_source_uses_with_no_import_is_not_said_to_serve_only_tests(tmp_path):
    write_tree(
        tmp_path,
        """
        === src/main/java/a/Rule.java
        package a; public class Rule {}
        === src/main/java/a/Rules.java
        package a; class Rules { Object first = new Rule(); }
        === src/test/java/t/RuleTest.java
        package t; import a.Rule; class RuleTest {}
        """,
    )
    (group,) = Index(tmp_path).confusables().groups
    assert group.files[0].differs == "has Rule; ./Rules.java uses it"


def test_a_name_that_is_all_mark_is_no_version(tmp_path):
    write_tree(tmp_path, "=== views/new.html.erb\nnew\n=== views/copy.html.erb\ncopy\n")
    assert Index(tmp_path).confusables().groups == []


@pytest.mark.parametrize(
    ("name", "version"), [(".lintrc.js", ".lintrc.old.js"), ("config.js", "legacy.config.js")]
)
def test_a_mark_may_stand_between_dots_or_before_one(tmp_path, name, version):
    write_tree(tmp_path, f"=== {name}\nnow()\n=== {version}\nthen()\n")
    assert len(Index(tmp_path).confusables().groups) == 1


@pytest.mark.parametrize(
    ("written", "generated", "pairs"),
    [
        ("x.h", "x.cc", []),
        ("x.cc", "x.h", []),
        ("x.h x.in.cc", "x.cc", ["x.cc x.in.cc"]),
        ("x.in.h x.in.cc", "x.h x.cc", ["x.cc x.in.cc", "x.h x.in.h"]),
        ("x.h x.in.cc x.cc", "", ["x.cc x.in.cc"]),
        ("x.h x.proto", "x.pb.cc", ["x.pb.cc x.proto"]),
        ("sign.in.js sign.js", "", []),
    ],
)
def test_a_c_file_is_built_from_its_template_not_its_header(tmp_path, written, generated, pairs):
    for mark, names in [("", written), ("// Code generated by a tool. DO NOT EDIT.\n", generated)]:
        write_tree(tmp_path, "".join(f"=== {one}\n{mark}// {one}\n" for one in names.split()))
    groups = Index(tmp_path).confusables().groups
    found = [(one.kind, *sorted(member.path for member in one.files)) for one in groups]
    assert sorted(found) == [("built", *pair.split()) for pair in pairs]


UNRELATED = {
    "commands": "=== cmd_backup.go\npackage a\n=== cmd_copy.go\npackage a\n",
    "a user of generated code": """
        === options_gen.ts
        // Code generated by a script. DO NOT EDIT.
        export interface State {}
        === options.ts
        import { State } from "./options_gen"
        """,
    "another package's output": """
        === hooks/package.json
        {}
        === hooks/dist/hooks.js
        exports.useState = () => {}
        === compat/src/hooks.js
        export function useOther() {}
        """,
}


@pytest.mark.parametrize("case", UNRELATED)
def test_a_like_name_alone_makes_no_version_and_no_source(tmp_path, case):
    assert Index(write_tree(tmp_path, UNRELATED[case])).confusables().groups == []


def test_line_ends_do_not_tell_copies_apart(tmp_path):
    source = "".join(f"def step_{n}(value):\n    return value + {n}\n" for n in range(12))
    write_tree(tmp_path, f"=== a/steps.py\n{source}=== b/steps.py\n{source}")
    before = Index(tmp_path).confusables()
    (tmp_path / "b/steps.py").write_bytes(source.replace("\n", "\r\n").encode())
    assert before.groups
    assert Index(tmp_path).confusables() == before


def test_a_specialisation_is_no_second_definition_of_its_template(tmp_path):
    tree = """
=== pool.h
template <class T> class Pool {};
=== events.h
template <> class Pool<Event> {};
=== shop/Crate.java
public class Crate<T> {}
=== mail/Parcels.java
public class Crate<T> {}
"""
    groups = Index(write_tree(tmp_path, tree)).confusables().groups
    assert keys(groups) == {("symbol", "mail/Parcels.java", "shop/Crate.java")}


def test_a_translation_for_qt_is_no_typescript(tmp_path):
    tree = '=== app_de.ts\n<?xml version="1.0"?>\n<TS><source>Refund</source></TS>\n'
    index = Index(write_tree(tmp_path, f"{tree}=== pay.cpp\nvoid refund() {{}}\n"))
    assert [one.path for one in index.card("refund", save=False).files] == ["pay.cpp"]
    assert "TypeScript" not in index.map()
