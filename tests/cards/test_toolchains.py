"""Tasks that are the output of the tools of Java, C# and PHP."""

import pytest

from indexer.index import Index
from tests.support import write_tree

TREE = """
=== shop/Cart.java
package shop;
class Cart {
  int findSymbol() { return 0; }
  int purge() {
    return missing;
  }
}
=== test/CartTest.java
package shop;
class CartTest {
  @Test void rejectsInvalidHeader() { new Cart().purge(); }
}
=== Till.cs
namespace Shop;
class Till {
  public Till() {}
  public int Total => 1;
}
=== Row.php
<?php class Row {
  function keys() { return "Undefined array key"; }
  function label($row) {
    return $row["name"];
  }
  function addVisitor() {}
}
"""


@pytest.fixture(scope="module")
def card(tmp_path_factory):
    index = Index(write_tree(tmp_path_factory.mktemp("tools"), TREE))
    return lambda text: index.card(text, save=False)


@pytest.mark.parametrize(
    ("task", "function"),
    [
        ("[ERROR] /app/shop/Cart.java:[5,12] cannot find symbol", "Cart.purge"),
        ('PHP Warning:  Undefined array key "name" in /app/Row.php on line 4', "Row.label"),
        ("It crashes\n   at Shop.Till..ctor()", "Till.Till"),
        ("It crashes\n   at Shop.Till.get_Total()", "Till.Total"),
    ],
)
def test_a_place_leads_to_its_function(card, task, function):
    assert card(task).functions[0].id.partition("::")[2] == function


def test_a_test_is_known_by_its_suite(card):
    reasons = {one.path: one.why for one in card("CartTest.rejectsInvalidHeader fails").files}
    assert reasons["shop/Cart.java"].startswith("the task names its test")


def test_a_reason_does_not_claim_a_name_that_the_file_lacks(card):
    first = card("Call to undefined method Row::addVisitors()").files[0]
    assert (first.path, "addVisitors" in first.why) == ("Row.php", False)
