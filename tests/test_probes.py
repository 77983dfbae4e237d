"""When a file comes or goes, only the imports that it can move are resolved again."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from indexer.index import Index
from indexer.languages.layout import Layout
from indexer.model import Probe
from indexer.refresh import probes
from indexer.refresh.jobs import layout_of
from indexer.settings import Settings
from tests.support import fixture_trees, write_tree

FOLDERS = """
=== pyproject.toml
[tool.setuptools]
package-dir = { shop = "lib" }
=== lib.py
=== main.py
import shop, tools, plugins, site_root.app, typed
from loose import one
=== tools/only.py
=== plugins/__init__.pyi
=== plugins/first.py
=== typed.py
=== typed.pyi
=== loose.py
=== loose/one.py
from . import two
=== loose/Two.PY
=== site_root/__init__.py
=== site_root/manage.py
import app
=== site_root/app/__init__.py
=== site_root/app/wsgi.py
import app.views
=== site_root/app/views.py
"""


def assert_nothing_is_missed(root, monkeypatch):
    """Each file goes, and comes back. The number of imports that moved."""
    Index(root).build()
    with closing(sqlite3.connect(root / ".mapgen/cache/index.db")) as database:
        recorded = list(map(Probe._make, database.execute("SELECT * FROM probes")))
        paths = {path for (path,) in database.execute("SELECT path FROM files")}

    def after_change(known, present, path):
        layout = layout_of(str(root), Settings(), present)
        with monkeypatch.context() as patch:
            patch.setattr(probes, "MAX_NAMES", 0)
            moved = probes.moved_probes(known, layout, {path})
        assert probes.moved_probes(known, layout, {path}) == moved, path
        return list({one[:3]: one for one in (*known, *moved)}.values()), len(moved)

    total = 0
    for path in sorted(paths):
        without, count = after_change(recorded, paths - {path}, path)
        assert after_change(without, paths, path)[0] == recorded
        total += count
    return total


@pytest.mark.parametrize("language", ["python", "c", "cpp", "shell", "proto"])
def test_the_shortcut_misses_no_import(language, tmp_path, monkeypatch):
    copies = [shutil.copytree(tree, tmp_path / tree.name) for tree in fixture_trees(language)]
    assert sum(assert_nothing_is_missed(root, monkeypatch) for root in copies)


def test_nor_one_that_a_file_moves_through_its_folder(tmp_path, monkeypatch):
    assert assert_nothing_is_missed(write_tree(tmp_path, FOLDERS), monkeypatch)


@pytest.mark.parametrize(("language", "ending"), [("python", ""), ("c", ".h")])
def test_a_new_file_is_not_tried_for_other_names(language, ending):
    """Both answers are out of date, so each import that is tried moves."""
    importer, added = ("main.c", "cart.h") if ending else ("main.py", "cart.py")
    known = [Probe(language, importer, name + ending, "old") for name in ("cart", "json")]
    moved = probes.moved_probes(known, Layout({importer, added}, lambda path: ""), {added})
    assert moved == [known[0]._replace(found=added)]
