"""`impact` where a change reaches tests through a type or a set-up file, with no call."""

import pytest

from indexer.index import Index
from tests.support import write_tree

MODELS = """
=== models.py
from pydantic import BaseModel
class Place(BaseModel):
    city: str
class User(BaseModel):
    home: Place
class Order(BaseModel):
    buyer: User
class Note(BaseModel):
    text: str
=== test_order.py
from models import Order
def test_order(): Order.model_validate({})
=== test_note.py
from models import Note
def test_note(): Note.model_validate({})
"""
STORE = """
=== go.mod
module x.test/m
=== store/store.go
package store
type Store interface {
    Drop()
}
=== svc/svc.go
package svc
import "x.test/m/store"
func New(db store.Store) {}
=== svc/svc_test.go
package svc
func TestNew(t *testing.T) { New(fake{}) }
"""
SET_UP = """
=== web/package.json
{"devDependencies": {"jest": "29"}}
=== web/jest.config.js
module.exports = { setupFilesAfterEnv: ["<rootDir>/test/setup"] };
=== web/boot.js
export function boot() {}
=== web/test/setup.js
import { boot } from "../boot";
beforeEach(() => boot());
=== web/test/helpers.js
export const two = 2;
=== web/test/a.test.js
it("works", () => {});
=== web/e2e/c.spec.js
import { test } from "@playwright/test";
test("works", () => {});
=== web/inner/package.json
=== web/inner/jest.config.js
// setupFiles: ["../test/setup"],
=== web/inner/d.test.js
it("works", () => {});
=== other/b.test.js
it("works", () => {});
"""


@pytest.mark.parametrize(
    ("tree", "symbol", "file"),
    [
        (MODELS, "Place.city", "test_order.py"),
        (STORE, "Store.Drop", "svc/svc_test.go"),
        (SET_UP, "boot.js::boot", "web/test/a.test.js"),
        (
            SET_UP.replace('"<rootDir>/test/setup"', "`${__dirname}/test/setup`"),
            "boot.js::boot",
            "web/test/a.test.js",
        ),
    ],
    ids=["a nested model", "an interface", "a set-up file", "one in a template literal"],
)
def test_just_the_tests_that_depend_on_it_are_found(tmp_path, tree, symbol, file):
    assert Index(write_tree(tmp_path, tree)).impact([symbol]).test_files == [file]
