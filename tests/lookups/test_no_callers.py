"""An answer of "no callers" is one that an agent acts on, so a doubt has to show."""

import pytest

from indexer.index import Index
from tests.support import mapgen, write_tree


def callers(root, symbol):
    (called,) = Index(root).callers(symbol).definitions
    return [(one.file, one.line, one.confidence) for one in called.callers]


def test_an_alias_lists_the_calls_that_are_written_with_its_name(tmp_path):
    write_tree(tmp_path, "=== a.py\nclass Engine: ...\nMotor = Engine\nMotor()\nEngine()\n")
    assert callers(tmp_path, "Motor") == [("a.py", 3, "exact")]


def test_a_method_that_is_passed_from_an_unknown_receiver_is_possible(tmp_path):
    write_tree(
        tmp_path,
        """
        === a.py
        class Worker:
            def run_loop(self): ...
            def size(self): ...
        def start(thing):
            schedule(thing.run_loop, thing.size)
        """,
    )
    assert callers(tmp_path, "run_loop") == [("a.py", 5, "possible")]
    assert callers(tmp_path, "size") == []


@pytest.mark.parametrize(
    "tree",
    [
        "=== a.py\nclass A:\n  def reload(self): ...\nclass B:\n  def reload(self): ...\n"
        "=== use.py\ndef use(kind: type):\n  kind.reload()\n",
        "=== a.js\nclass A { reload() {} }\nclass B { reload() {} }\n"
        "module.exports = registry[name];\n=== use.js\nconst it = require('./a');\nit.reload();\n",
    ],
)
def test_a_receiver_that_may_be_anything_is_not_taken_for_an_outside_one(tmp_path, tree):
    ((_, *site),) = callers(write_tree(tmp_path, tree), "A.reload")
    assert site == [2, "possible"]


def test_a_method_that_the_language_calls_says_so(tmp_path):
    write_tree(tmp_path, "=== a.py\nclass A:\n  def __call__(self): ...\n  def call(self): ...\n")
    assert "without its name" in mapgen(tmp_path, "callers", "A.__call__").stdout
    assert "without its name" not in mapgen(tmp_path, "callers", "A.call").stdout
