"""A refreshed index equals one built from nothing, and costs no more than it must."""

import os
import shutil
import sqlite3
import time
import weakref
from contextlib import closing
from pathlib import Path
from random import Random

import pytest

from indexer.index import Index
from indexer.link import hierarchy, memo, wildcards
from indexer.refresh import jobs, workers
from indexer.scan.snapshot import is_current
from tests.mutations import EDITS
from tests.support import (
    FIXTURES,
    built_from_nothing,
    everything_known,
    fixture_trees,
    git,
    write_tree,
)

STEPS = int(os.environ.get("MAPGEN_TEST_STEPS", "10"))
LANGUAGES = sorted({tree.parent.name for tree in fixture_trees()})
SHOP = """
=== store.py
class Disk:
    def flush(self):
        pass
class Tape:
    def flush(self):
        pass
def open_store():
    count = 1
    return Disk()
=== service.py
from store import open_store
def stop():
    open_store().flush()
=== plain.py
from store import open_store
def start():
    open_store()
=== other.py
def unrelated():
    pass
"""
BARREL = """
=== a.ts
export function flush() {}
=== b.ts
export const b = 1;
=== c.ts
export function flush() {}
=== index.ts
export * from "./a";
export * from "./b";
=== main.ts
import { flush } from "./index";
flush();
"""


def change_something(random, root, originals):
    files = sorted(p for p in root.rglob("*") if p.is_file() and ".mapgen" not in p.parts)
    file, chance = random.choice(files or sorted(originals)), random.random()
    if chance < 0.2 or not files:
        file = random.choice(sorted(originals))
        file.write_bytes(originals[file])
    elif chance < 0.3:
        file.unlink()
    elif chance < 0.4:
        folder = random.choice(files).parent
        file.replace(
            folder / random.choice([file.name, f"moved{file.suffix}", f"test_{file.name}"])
        )
    else:
        file.write_text(random.choice(EDITS)(random, file.read_text("utf-8")), "utf-8")


@pytest.fixture
def as_in_a_large_tree(monkeypatch):
    monkeypatch.setattr(memo, "MAX_LOOSE_KEYS", 2)
    monkeypatch.setattr(hierarchy, "FEW_PARTS", 0)
    monkeypatch.setattr(wildcards, "FEW", 0)
    monkeypatch.setattr(workers, "start_method", lambda: "fork")  # so that workers see these


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_shortcuts_for_large_trees_change_no_answer(language, tmp_path, request):
    plain = built_from_nothing(FIXTURES / language, tmp_path / "plain")
    request.getfixturevalue("as_in_a_large_tree")
    assert built_from_nothing(FIXTURES / language, tmp_path / "short") == plain


@pytest.mark.usefixtures("as_in_a_large_tree")
def test_a_name_that_moves_behind_a_barrel_file_is_followed(tmp_path):
    write_tree(tmp_path, BARREL)
    assert flush_targets(tmp_path) == ["a.ts::flush"]
    (tmp_path / "a.ts").write_text("export const other = 1;")
    assert flush_targets(tmp_path) == []
    (tmp_path / "b.ts").write_text('export * from "./c";')
    assert flush_targets(tmp_path) == ["c.ts::flush"]
    (tmp_path / "a.ts").write_text("export function flush() {}")
    assert flush_targets(tmp_path) == ["a.ts::flush"]


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.usefixtures("as_in_a_large_tree")
def test_any_sequence_of_changes_gives_the_index_of_a_full_build(language, tmp_path):
    random = Random(language + os.environ.get("MAPGEN_TEST_SEED", ""))
    root = shutil.copytree(FIXTURES / language, tmp_path / "tree")
    originals = {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}
    everything_known(root)
    for step in range(STEPS):
        for _ in range(random.randint(1, 4)):
            change_something(random, root, originals)
        assert everything_known(root) == built_from_nothing(root, tmp_path / "fresh"), step


def flush_targets(root):
    calls = (record for record in Index(root).export() if record["type"] == "call")
    return [target["id"] for call in calls if call["name"] == "flush" for target in call["targets"]]


def replace_in(file, old, new):
    file.write_text(file.read_text().replace(old, new))


def test_an_edit_inside_a_body_relinks_that_file_alone(tmp_path):
    index = Index(write_tree(tmp_path, SHOP))
    index.build()
    replace_in(tmp_path / "store.py", "count = 1", "count = 2\n    print(lambda: count)")
    built = index.build()
    assert (built.read, built.linked) == (1, 1)


def test_a_new_result_type_relinks_only_the_files_that_use_the_result(tmp_path):
    index = Index(write_tree(tmp_path, SHOP))
    index.build()
    replace_in(tmp_path / "store.py", "return Disk()", "return Tape()")
    assert index.build().linked == 2
    assert flush_targets(tmp_path) == ["store.py::Tape.flush"]


def test_a_relink_takes_the_prelude_from_the_cache(tmp_path, monkeypatch):
    file = tmp_path / "store.js"
    file.write_text("class Disk { flush() {} }\nclass Tape { flush() {} }\nconst all = [];\n")
    Index(tmp_path).build()
    monkeypatch.delattr("indexer.store.facts.prelude")
    replace_in(file, "const all = []", "[new Tape()].forEach((one) => one.flush())")
    assert flush_targets(tmp_path) == ["store.js::Tape.flush"]


def test_an_edit_with_the_same_size_and_time_is_seen(tmp_path):
    file = write_tree(tmp_path, SHOP) / "store.py"
    for wanted, old in [("Disk", "Tape"), ("Tape", "Disk")] * 3:
        stamp = file.stat()
        replace_in(file, f"return {old}", f"return {wanted}")
        os.utime(file, ns=(stamp.st_atime_ns, stamp.st_mtime_ns))
        assert flush_targets(tmp_path) == [f"store.py::{wanted}.flush"]


def test_a_checkout_is_seen(tmp_path):
    write_tree(tmp_path, SHOP)
    git(tmp_path, "init", "-b", "main")
    git(tmp_path, "add", ".")
    git(tmp_path, "commit", "-m", "disk")
    git(tmp_path, "checkout", "-b", "tape")
    replace_in(tmp_path / "store.py", "return Disk()", "return Tape()")
    git(tmp_path, "commit", "-am", "tape")
    assert flush_targets(tmp_path) == ["store.py::Tape.flush"]
    git(tmp_path, "checkout", "main")
    assert flush_targets(tmp_path) == ["store.py::Disk.flush"]


def test_a_file_that_appears_mends_the_import_that_missed_it(tmp_path):
    store = write_tree(tmp_path, SHOP) / "store.py"
    store.rename(tmp_path / "store.txt")
    assert flush_targets(tmp_path) == []
    (tmp_path / "store.txt").rename(store)
    assert flush_targets(tmp_path) == ["store.py::Disk.flush"]


def test_an_edited_manifest_moves_an_import(tmp_path):
    write_tree(
        tmp_path,
        """
        === tsconfig.json
        {"compilerOptions": {"paths": {"@store": ["./disk.ts"]}}}
        === disk.ts
        export function flush() {}
        === tape.ts
        export function flush() {}
        === main.ts
        import { flush } from "@store";
        flush();
        """,
    )
    assert flush_targets(tmp_path) == ["disk.ts::flush"]
    replace_in(tmp_path / "tsconfig.json", "disk", "tape")
    assert flush_targets(tmp_path) == ["tape.ts::flush"]


def test_a_platform_that_appears_is_seen_by_shared_code(tmp_path):
    root = shutil.copytree(FIXTURES / "c/headers-by-platform", tmp_path / "tree")
    assert len(flush_targets(root)) == 4
    write_tree(root, "=== ports/f/include/cpu/io.h\nstatic inline void flush(void) {}\n")
    assert "ports/f/include/cpu/io.h::flush" in flush_targets(root)


def test_an_edit_to_a_tsconfigs_base_moves_the_edge(tmp_path):
    tree = """
        === tsconfig.json
        {"extends": "./base.jsonc"}
        === a/x.ts
        export function f() {}
        === b/x.ts
        export function f() {}
        === use.ts
        import { f } from "@/x"; f();
        """
    for folder in "ab":
        options = f'{{"compilerOptions": {{"paths": {{"@/*": ["./{folder}/*"]}}}}}}'
        write_tree(write_tree(tmp_path, tree), f"=== base.jsonc\n{options}")
        targets = [one for row in Index(tmp_path).export() for one in row.get("targets", ())]
        assert [one["file"] for one in targets] == [f"{folder}/x.ts"]


def settle(index):
    """A file written just before a build stays suspect, which would refresh anyway."""
    while index.build().read or not is_settled(index):
        time.sleep(0.01)


def is_settled(index):
    with closing(sqlite3.connect(Path(index.root, ".mapgen/cache/index.db"))) as database:
        (snapshot,) = database.execute("SELECT value FROM meta WHERE key = 'snapshot'").fetchone()
    return is_current(index.root, snapshot)


def test_an_edit_of_data_waits_for_a_question_that_it_bears_on(tmp_path):
    index = Index(write_tree(write_tree(tmp_path, SHOP), "=== locales/de.json\n{}\n"))
    for lines in (2, 3):
        settle(index)
        (tmp_path / "locales/de.json").write_text("{" + "\n" * (lines - 1) + "}")
        assert index.callers("Disk.flush").definitions[0].total == 1
        assert index.callees("open_store").definitions
        assert not is_settled(index)
        assert index.callers(f"locales/de.json:{lines}").definitions[0].file == "locales/de.json"


def test_a_manifest_among_translations_is_no_data(tmp_path):
    tree = """
        === locale/de/old.js
        export function format() {}
        === locale/de/new.js
        export function format() {}
        === main.js
        import { format } from "./locale/de"; format();
        """
    index = Index(write_tree(tmp_path, tree))
    for name in ("old", "new"):
        (tmp_path / "locale/de/package.json").write_text(f'{{"main": "{name}.js"}}')
        (called,) = index.callers(f"locale/de/{name}.js::format").definitions
        assert [one.confidence for one in called.callers] == ["exact"]
        settle(index)


def test_a_root_that_is_a_package_goes_by_its_folders_name(tmp_path):
    files = "=== __init__.py\n=== a.py\ndef go(): ...\n=== b.py\nfrom shop.a import go\ngo()\n"
    root = write_tree(tmp_path / "shop", files)
    assert Index(root).callers("go").definitions[0].counts["exact"] == 1
    renamed = root.rename(tmp_path / "other")
    assert Index(renamed).callers("go").definitions[0].counts["exact"] == 0


def test_a_resolver_that_starts_afresh_frees_its_files_and_changes_no_answer(tmp_path, monkeypatch):
    root = write_tree(tmp_path / "tree", SHOP)
    usual = built_from_nothing(root, tmp_path / "scratch")
    loaded, kept, link_file = weakref.WeakSet(), [], jobs.link_file

    def link(resolver, *file):
        kept.append(len(loaded))
        links = link_file(resolver, *file)
        loaded.update(resolver.project._units.values())
        return links

    monkeypatch.setattr(jobs, "link_file", link)
    monkeypatch.setattr(jobs, "MAX_REMEMBERED", -1)
    assert everything_known(root) == usual
    assert len(kept) > 1
    assert not any(kept)
