"""Every tree under fixtures/LANGUAGE/ links as the marks in its comments say."""

import shutil

import pytest

from tests.support import FIXTURES, fixture_trees, mapgen, unmet_expectations


@pytest.mark.parametrize(
    "tree", fixture_trees(), ids=lambda tree: f"{tree.parent.name}/{tree.name}"
)
def test_edges_match_the_marks(tree, tmp_path):
    assert unmet_expectations(shutil.copytree(tree, tmp_path / "tree")) == []


@pytest.mark.parametrize(
    ("tree", "path", "kept"),
    [
        ("javascript/flow", "use.js", "medium: ?Medium<Disk>, any: mixed, old: Object"),
        ("typescript/misread-syntax", "page.tsx", "Runs, in Node, once."),
        ("typescript/misread-syntax", "page.tsx", "field `in`"),
        ("javascript/reserved-words-in-jsx", "form.jsx", "Form(props)"),
        ("vue/template-scopes", "Setup.vue", "save(count: number)"),
        ("svelte/template-scopes", "Table.svelte", "key(row)"),
        ("cpp/packs-and-constructors", "log.cpp", "Pool(int size)"),
        ("kotlin/lines-that-start-with-brackets", "Suffix.kt", "put(x: Any)"),
        ("go/new-values", "main.go", "open() Tape"),
        ("swift/conditions-and-tuples", "Use.swift", "load() async throws"),
    ],
)
def test_what_a_grammar_lacks_is_no_syntax_error(tmp_path, tree, path, kept):
    root = shutil.copytree(FIXTURES / tree, tmp_path / "tree")
    assert "No syntax errors" in mapgen(root, "status").stdout
    assert kept in mapgen(root, "map", path).stdout


def test_a_branch_that_is_left_out_is_no_doc(tmp_path):
    root = shutil.copytree(FIXTURES / "csharp/conditional-branches", tmp_path / "tree")
    outline = mapgen(root, "map", "Paired.cs").stdout
    assert "Guarded" in outline
    assert "Engine" not in outline
