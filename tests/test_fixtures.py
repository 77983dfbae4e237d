"""Every tree under fixtures/LANGUAGE/ links as the marks in its comments say."""

import shutil

import pytest

from tests.support import FIXTURES, fixture_trees, mapgen, unmet_expectations


@pytest.mark.parametrize(
    "tree", fixture_trees(), ids=lambda tree: f"{tree.parent.name}/{tree.name}"
)
def test_edges_match_the_marks(tree, tmp_path):
    assert unmet_expectations(shutil.copytree(tree, tmp_path / "tree")) == []


def test_every_form_of_flow_parses(tmp_path):
    root = shutil.copytree(FIXTURES / "javascript/flow", tmp_path / "tree")
    assert "No syntax errors" in mapgen(root, "status").stdout
    assert "medium: ?Medium<Disk>, any: mixed" in mapgen(root, "map", "use.js").stdout
