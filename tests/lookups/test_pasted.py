"""Symbols and places that are pasted from a trace, a test run or another machine."""

import pytest

from indexer.errors import NotFoundError
from indexer.index import Index
from tests.support import write_tree

TREE = """
=== src/shop/cart.py
def total():
    return 1
=== src/shop/json/__init__.py
def load(): ...
=== utils.py
def pad(): ...
=== one/lib/twin.py
def first(): ...
=== two/lib/twin.py
def second(): ...
=== tests/test_cart.py
class CartTest:
    def test_total(self): ...
=== web/cart.js
function Basket() {}
Basket.prototype.sum = function () {};
=== my app/(shop)/page.js
function page() {}
=== till/till.go
package till
type Till struct{}
func (t *Till) Loop() {}
=== till/till_test.go
package till
func TestLoop(t *testing.T) {}
=== Cargo.toml
[package]
name = "shop"
=== src/lib.rs
pub struct Printer;
impl Print for Printer { fn print(&self) {} }
=== Pay.php
<?php class PayTest {
  function testFee() {} }
=== Door.java
class DoorTest {
  void opens() {} }
=== a.cc
namespace { struct Main { void Build() {} }; }
void draw_meter() {}
"""
TOTAL = "src/shop/cart.py::total"
SPELLINGS = {
    "/app/src/shop/cart.py:2": TOTAL,
    'File "/usr/lib/python3/dist-packages/shop/cart.py", line 2, in total': TOTAL,
    "C:\\work\\shop\\cart.py:2": TOTAL,
    "/ci/src/shop/cart.py::total": TOTAL,
    "src/shop/cart.py:2:5: error: wrong type": TOTAL,
    "/app/utils.py:1": "utils.py::pad",
    "/app/two/lib/twin.py:1": "two/lib/twin.py::second",
    "    at Basket.sum (file:///app/web/cart.js:2:3)": "web/cart.js::Basket.sum",
    "    at async file:///app/w%65b/cart.js:2:3 {\r": "web/cart.js::Basket.sum",
    "at page (/app/my app/(shop)/page.js:1:3)": "my app/(shop)/page.js::page",
    "my app/(shop)/page.js:1:3: error: no": "my app/(shop)/page.js::page",
    "at adds (with carry) (/ci/web/cart.js:2:3)": "web/cart.js::Basket.sum",
    "web/cart.js(2,3): error TS2304: no": "web/cart.js::Basket.sum",
    "Basket.prototype.sum": "web/cart.js::Basket.sum",
    "FAIL: test_total (tests.test_cart.CartTest)": "tests/test_cart.py::CartTest.test_total",
    "test_total (test_cart.CartTest.test_total)": "tests/test_cart.py::CartTest.test_total",
    "FAILED tests/test_cart.py::CartTest::test_total - assert 1 == 2": (
        "tests/test_cart.py::CartTest.test_total"
    ),
    "till.(*Till).Loop.func1.2": "till/till.go::Till.Loop",
    "till.(*Till).Loop(0xc000, {0x1, 0x2})": "till/till.go::Till.Loop",
    "--- FAIL: TestLoop/empty_till (0.00s)": "till/till_test.go::TestLoop",
    "  12: shop::Printer::print::{{closure}}::h0123456789abcdef": "src/lib.rs::Printer.print",
    "<shop::Printer as shop::Print>::print": "src/lib.rs::Printer.print",
    "1) PayTest::testFee with data set #0 (1, 2)": "Pay.php::PayTest.testFee",
    "Error in /var/www/Pay.php on line 2": "Pay.php::PayTest.testFee",
    "DoorTest > opens() FAILED": "Door.java::DoorTest.opens",
    "opens(DoorTest)": "Door.java::DoorTest.opens",
    "DoorTest.opens:60": "Door.java::DoorTest.opens",
    "DoorTest.lambda$opens$0": "Door.java::DoorTest.opens",
    "(anonymous namespace)::Main::Build": "a.cc::Main.Build",
    "htop(draw_meter+0x4a)[0x55d0]": "a.cc::draw_meter",
}


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    return Index(write_tree(tmp_path_factory.mktemp("pasted"), TREE))


@pytest.mark.parametrize("text", SPELLINGS)
def test_a_pasted_name_is_found(index, text):
    assert [one.id for one in index.callers(text).definitions] == [SPELLINGS[text]]
    assert [one.symbol.id for one in index.show(text).definitions] == [SPELLINGS[text]]
    assert index.impact([text]).changed == [SPELLINGS[text]]


@pytest.mark.parametrize(
    "text",
    [
        "/venv/lib/python3.11/site-packages/requests/utils.py:1",
        "/usr/lib/python3.11/json/__init__.py:1",
        "/app/other/cart.py:1",
        "/home/a/.cargo/registry/src/index/serde-1.0.1/src/lib.rs:1",
        "/app/lib/twin.py:1",
        "Door.java:60",
    ],
)
def test_a_namesake_is_not_taken_for_it(index, text):
    with pytest.raises(NotFoundError):
        index.show(text)


def test_a_path_inside_the_root_means_no_other_file(index):
    with pytest.raises(NotFoundError):
        index.impact([f"{index.root}/src/shop/utils.py"])


def test_a_path_from_elsewhere_is_taken_with_a_notice(index):
    notices = []
    shown = Index(index.root, on_warning=notices.append).show("/app/src/shop/cart.py#L2-L2")
    assert shown.definitions[0].lines == ["    return 1"]
    assert len(notices) == 1
    assert notices[0].startswith("took src/shop/cart.py for /app/src/shop/cart.py")
