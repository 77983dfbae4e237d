"""Which files hold a name. The card index spares reading most of them."""

import pytest

from indexer.analysis.change.tree import Tree
from indexer.index import Index
from indexer.settings import Settings
from tests.support import write_tree

NAMES = ["openStore", "OPEN_STORES", "x", "_", "$el", "a1", "größe", "购物车", "size=", "n" * 70]
PADDING = "// filler\n" * 1000


def ask(root, name):
    """The holders, and the files that were read to find them."""
    read = []

    def question(graph):
        def reader(path):
            read.append(path)
            return (root / path).read_text("utf-8")

        tree = Tree(str(root), graph, Settings(), reader, print)
        return {path for path, _ in tree.holding({name}, list(tree.files))}, read

    return Index(root)._ask(question)


@pytest.mark.parametrize("name", NAMES)
def test_a_name_is_found_late_in_a_file_of_any_role(name, tmp_path):
    paths = {"app.js", "tests/app.js", "vendor/app.js", "dist/app.js", "notes.md"}
    for path in paths:
        write_tree(tmp_path, f"=== {path}\n{PADDING}use({name.rstrip('=')});\n")
    assert ask(write_tree(tmp_path, "=== other.js\nuse();\n"), name)[0] == paths


def test_source_without_the_name_is_not_read(tmp_path):
    write_tree(tmp_path, "=== one.js\nopenStore();\n=== two.js\nopen(store);\n")
    assert ask(tmp_path, "openStore") == ({"one.js"}, ["one.js"])
