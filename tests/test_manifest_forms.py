"""A manifest means the same in each way to write it, and one that does not parse is named."""

import pytest

from indexer.index import Index
from tests.support import write_tree

CODE = """
=== arch/core.py
def go(): ...
=== my impl/core.py
def go(): ...
=== my impl/pkg/core.py
def go(): ...
=== use.py
from pkg.core import go
go()
"""
OWN, INNER = "my impl/core.py", "my impl/pkg/core.py"
FORMS = [
    ("pyproject.toml", '[tool.setuptools.package-dir]\n# pkg = "arch"\npkg = "my impl"', OWN),
    ("pyproject.toml", '[tool.setuptools]\npackage-dir.pkg = "my impl"', OWN),
    ("pyproject.toml", '[tool.setuptools.package-dir]\n"" = "my impl"', INNER),
    ("pyproject.toml", '[tool.pytest]\n# pythonpath = ["arch"]\npythonpath = ["my impl"]', INNER),
    ("setup.cfg", "[options]\npackage_dir = \n\n# pkg = arch\n    pkg = my impl ", OWN),
    ("setup.cfg", "[options]\npackage_dir: pkg = my impl", OWN),
    ("setup.cfg", "[options]\npackage_dir = pkg = my impl  # code", OWN),
    ("pyproject.toml", '[tool.setuptools]\npackage-dir = {\n  pkg = "my impl",\n}', OWN),
    ("setup.py", "# package_dir={'pkg': 'arch'}\nsetup(package_dir=dict(pkg='my impl'))", OWN),
    ("setup.py", "options = {'package_dir': {'': 'my impl'}}\nsetup(**options)", INNER),
]


@pytest.mark.parametrize(("manifest", "text", "wanted"), FORMS)
def test_a_package_is_found_in_its_folder(tmp_path, manifest, text, wanted):
    records = Index(write_tree(tmp_path, f"{CODE}=== {manifest}\n{text}\n")).export()
    edges = [(one["confidence"], to["file"]) for one in records for to in one.get("targets", ())]
    assert edges == [("exact", wanted)]


def test_status_names_a_manifest_that_does_not_parse(tmp_path):
    tree = (
        '=== a/package.json\n{\n"name": a}\n=== Cargo.toml\n[package]\n\nname\n=== package.json\n'
    )
    errors = Index(write_tree(tmp_path, tree)).status().parse_errors
    assert sorted((one.path, one.line) for one in errors) == [
        ("Cargo.toml", 3),
        ("a/package.json", 2),
    ]


def test_a_template_of_a_manifest_says_nothing(tmp_path):
    tree = f"{CODE}=== setup.cfg\n[options]\npackage_dir =\n{{% if x %}}\n    pkg = arch\n"
    assert not Index(write_tree(tmp_path, tree)).status().unlinked
