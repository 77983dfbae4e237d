"""The outline of one file: its signatures, its docs, and the titles of its tests."""

import pytest

from indexer.index import Index
from tests.support import write_tree

OUTLINES = {
    "a.js": ("export const double = async n => n * 2", "- 1 `double(n)`"),
    "b.js": ("/* istanbul ignore next */\nfunction b() {}", "- 2 `b()`"),
    "c.rs": ("/// # Safety\n///\n/// Hold the lock.\nunsafe fn c() {}", "- 4 `c()`"),
    "d.rs": ("/// # shop\n///\n/// Sells things.\nfn d() {}", "- 4 `d()`: Sells things."),
    "cart.test.js": (
        """describe("Cart", () => {
  class Fake {}
  it.skip('adds an "item"', () => {
    const api = { get: () => `
it("is text")` }
  })
  test.each([1])(`is empty`, () => {})
})""",
        """- 1-8 group Cart
  - 2 class `Fake`
  - 3-6 test `adds an "item"`
  - 7 test `is empty`""",
    ),
    "cart_spec.rb": (
        'RSpec.describe Cart do\n  it "adds up" do\n  end\n  it { is_expected.to be }\nend',
        "- 1-5 group Cart\n  - 2-3 test `adds up`",
    ),
    "cart_test.cc": (
        'TEST_CASE("adds up", "[cart]")\n{\n}\nTEST_F(CartTest, Adds) {}',
        "- 1-3 test `adds up`\n- 4 `TEST_F(CartTest, Adds)`",
    ),
    "words.js": ('function it() {}\nit("is no test")', "- 1 `it()`"),
}


@pytest.mark.parametrize("path", OUTLINES)
def test_an_outline_has_just_these_rows(tmp_path, path):
    text, rows = OUTLINES[path]
    outline = Index(write_tree(tmp_path, f"=== {path}\n{text}\n")).map(path)
    assert outline.split("\n", 2)[2] == f"{rows}\n"
