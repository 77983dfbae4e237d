"""Reading `a.b.c` from its text is only faster: it finds what reading its nodes finds."""

from dataclasses import replace

import pytest

from indexer.extract.file import extract
from indexer.index import Index
from indexer.languages import registry
from tests.support import FIXTURES, write_tree


def uses(path, language):
    interface, body, _, _ = extract(path.name, path.read_text("utf-8"), language)
    shapes = []
    for op, name, number, operands in interface.expressions + body.expressions:
        shapes.append(hash((op, name, number, *(shapes[one] for one in operands))))
    return [(use.kind, use.name, line, shapes[use.target]) for use, line in body.sites()]


@pytest.mark.parametrize("name", ["python", "javascript", "typescript", "go"])
def test_text_and_nodes_agree(name):
    language = registry.load(name)
    by_nodes = replace(language, name="by nodes", syntax=replace(language.syntax, reserved=None))
    paths = [p for p in FIXTURES.rglob("*.*") if registry.language_of(p.name, "") == name]
    assert paths
    assert language.syntax.reserved
    for path in paths:
        assert uses(path, language) == uses(path, by_nodes), path


def test_a_local_that_is_passed_on_is_no_second_read_of_its_property(tmp_path):
    write_tree(
        tmp_path,
        """
        === box.py
        class Box:
            @property
            def size(self): return 1
            def show(self):
                size = self.size
                print(size)
        """,
    )
    (definition,) = Index(tmp_path).callers("Box.size").definitions
    assert [caller.line for caller in definition.callers] == [5]
