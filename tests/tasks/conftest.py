"""A repository with one commit, and a task in it."""

import pytest

from indexer.index import Index
from tests.support import git, write_tree

SHOP = """
=== shop/cart.py
class Cart:
    def total(self):
        return round_line(1)

def round_line(price):
    return price
=== shop/tax.py
RATE = 1
"""


@pytest.fixture
def root(tmp_path):
    git(write_tree(tmp_path, SHOP), "init", "-q")
    commit(tmp_path)
    return tmp_path


@pytest.fixture
def index(root):
    index = Index(root)
    index.note("goal", "Fix rounding")
    return index


def commit(root):
    git(root, "add", "-A")
    git(root, "commit", "-qm", "work")
