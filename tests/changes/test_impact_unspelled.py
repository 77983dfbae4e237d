"""`impact` where no call spells the way from a change to its test."""

import re

import pytest

from tests.changes.marked import versions

# In each tree, the test file named `a` is affected, and the one named `b` is not.
PYTHON = """
=== test_b.py
def test_other(): ...
"""
SCRIPT = """
=== b.test.ts
test("other", () => {})
"""
CASES = {
    "a constant under another name": PYTHON
    + """
=== limits.py
LIMIT = «1|2»
=== use.py
from limits import LIMIT as MOST
def top(): return MOST
=== test_a.py
from use import top
def test_top(): top()
""",
    "a default import": SCRIPT
    + """
=== config.ts
const config = { retries: «1|2» }
export default config
=== use.ts
import settings from "./config"
export function top() { return settings.retries }
=== a.test.ts
import { top } from "./use"
test("top", () => top())
""",
    "settings with no name": SCRIPT
    + """
=== config.js
module.exports = { retries: «1|2» }
=== use.js
const settings = require("./config")
exports.top = function () { return settings.retries }
=== a.test.js
const { top } = require("./use")
test("top", () => top())
""",
    "another module behind a barrel": SCRIPT
    + """
=== one.ts
export function make() {}
=== two.ts
export function make() {}
=== index.ts
export * from "./«one|two»"
=== use.ts
import { make } from "./index"
export function top() { make() }
=== a.test.ts
import { top } from "./use"
test("top", () => top())
""",
    "a fixture of a plugin": PYTHON
    + """
=== shop.py
def rate(): return «1|2»
=== plugin.py
import pytest
from shop import rate
@pytest.fixture
def tax(): return rate()
=== test_a.py
def test_tax(tax): ...
""",
    "a route of a router": """
=== routes.py
router = APIRouter()
@router.get("/")
def hello(): return «1|2»
@router.get("/bye")
def bye(): ...
=== main.py
from routes import router
app = FastAPI()
app.include_router(
    router,
)
=== test_a.py
from main import app
client = TestClient(app)
def test_hello(): client.get("/")
=== test_b.py
from routes import bye
def test_bye(): bye()
""",
    "a handler that is handed over": SCRIPT
    + """
=== hello.ts
export function hello() { return «1|2» }
=== app.ts
import { hello } from "./hello"
export const app = express()
app.get("/", (request) => {
  hello()
})
=== a.test.ts
import { app } from "./app"
test("hello", () => request(app))
""",
    "a table, but no logger": """
=== jobs.py
JOBS = {}
log = get_logger()
def clean(): return «1|2»
JOBS["clean"] = clean
log.info(clean)
def run(name): return JOBS[name]()
def say(): log.info("")
=== test_a.py
from jobs import run
def test_run(): run("clean")
=== test_b.py
from jobs import say
def test_say(): say()
""",
    "an object that is indexed": SCRIPT
    + """
=== ops.ts
const ops = {
  add() { return «1|2» },
}
export function first() { return ops.add() }
export function run(key) { return ops[key]() }
=== a.test.ts
import { run } from "./ops"
test("run", () => run("add"))
""",
    "a hook that is also called": """
=== Money.java
class Money {
  public boolean equals(Object other) { return «true|false»; }
  boolean same() { return equals(this); }
}
=== ATest.java
class ATest {
  @Test void equal() { assertEquals(new Money(), new Money()); }
}
=== BTest.java
class BTest {
  @Test void other() {}
}
""",
    "an injected class": """
=== src/main/java/Cart.java
class Cart {
  Cart(Store store) { int size = «1|2»; }
}
=== src/test/java/ATest.java
class ATest {
  @InjectMocks Cart cart;
  @Test void works() {}
}
""",
    "a fixture class in another file": """
=== Calc.cs
class Calc { public static int Add() => «1|2»; }
=== Tests/Shared.cs
class Shared {
  public Shared() { Calc.Add(); }
}
=== Tests/ATests.cs
class ATests(Shared shared) : IClassFixture<Shared> {
  [Fact] void Works() {}
}
""",
    "a trait of an enum": """
=== Cargo.toml
[package]
name = "shop"
=== src/lib.rs
pub enum Failure { Empty }
impl Display for Failure {
    fn fmt(&self) -> u8 { «1|2» }
}
pub fn pay() -> Result<(), Failure> { Err(Failure::Empty) }
=== tests/a.rs
#[test]
fn fails() { shop::pay(); }
""",
    "a free operator": """
=== Money.kt
class Money
operator fun Money.plus(other: Money) = «1|2»
=== ATest.kt
class ATest {
  @Test
  fun adds() { Money() + Money() }
}
""",
    "a constant that iota moves": """
=== go.mod
module x.test/m
=== state.go
package m
const (
    First = iota«|
    Middle»
    Last
)
=== a_test.go
package m
func TestLast(t *testing.T) { _ = Last }
=== b_test.go
package m
func TestFirst(t *testing.T) { _ = First }
""",
    "a hook that is removed": PYTHON
    + """
=== money.py
class Money:
    «def __post_init__(self): ...|»
    def add(self): ...
=== test_a.py
from money import Money
def test_made(): Money()
""",
    "an override that is removed": """
=== money.py
class Money:
    def add(self): ...
=== euro.py
from money import Money
class Euro(Money):
    «def add(self): ...|»
    def sign(self): ...
=== test_a.py
from euro import Euro
def test_euro(): Euro().add()
=== test_b.py
from money import Money
def test_money(): Money().add()
""",
    "the first of two symbols on a line": SCRIPT
    + """
=== ops.ts
export const ops = { up: (n) => n + «1|2», down: (n) => n - 1 }
=== a.test.ts
import { ops } from "./ops"
test("up", () => ops.up(1))
""",
    "a route, by its path and verb": """
=== routes.py
@router.get("/keys/{id}")
def show(id): return «1|2»
=== test_a.py
def test_show(client): client.get(f"/api/keys/{key.id}?all=1")
=== test_b.py
def test_others(client):
    client.delete("/api/keys/7")
    client.get("/api/keys/7/roles")
    client.get("/login?next=/keys/7")
    load("../data/keys/7")
""",
    "a route under its class's": """
=== src/main/java/Carts.java
@RequestMapping("/carts")
class Carts {
  @PostMapping
  int add() { return «1|2»; }
}
=== src/test/java/ATest.java
class ATest { @Test void adds() { mvc.perform(post("/carts")); } }
=== src/test/java/BTest.java
class BTest { @Test void lists() { mvc.perform(get("/carts")); } }
""",
    "a route that a function sets up": """
=== go.mod
module x.test/m
=== api.go
package m
func list() int { return «1|2» }
=== routes.go
package m
var routes = engine.GET("/carts/:id", list)
=== a_test.go
package m
func TestList(t *testing.T) { NewRequest("GET", "/carts/7") }
=== b_test.go
package m
func TestOther(t *testing.T) { NewRequest("GET", "/users/7") }
""",
    "a view, by its name": """
=== views.py
def vote(request): return «1|2»
def rank(request): ...
=== urls.py
import views
app_name = "shop"
urlpatterns = [
    path("r", views.rank, name="rank"),
    path(
        "v", views.vote, name="vote"
    ),
]
=== test_a.py
def test_vote(client): client.get(reverse("shop:vote"))
=== test_b.py
def test_rank(client): client.get(reverse("shop:rank"), reverse("blog:vote"))
""",
    "a subcommand, by its name": """
=== tool.py
def cli(): ...
@cli.command()
def add_all(): return «1|2»
=== test_a.py
from tool import cli
def test_add(): runner.invoke(cli, ["add-all"])
=== test_b.py
from tool import cli
def test_drop(): runner.invoke(cli, ["drop"]).json["add-all"]
""",
    "a management command": PYTHON
    + """
=== shop/management/commands/sync.py
class Command(BaseCommand):
    def handle(self): return «1|2»
=== test_a.py
def test_sync(): call_command("sync")
""",
    "a controller's action": """
=== app/news_controller.rb
class NewsController
  def create = «1|2»
end
=== test/a/news_controller_test.rb
it("adds") { post :create }
=== test/b/users_controller_test.rb
it("adds") { post :create }
""",
    "a signal's receiver": PYTHON
    + """
=== models.py
class Vote(Model): ...
@receiver(pre_save, sender=Vote)
def fill(instance): return «1|2»
=== test_a.py
from models import Vote
def test_fill(): Vote.objects.create()
""",
    "a setting, but not its name in a comment": """
=== settings.py
PAGE_SIZE = «1|2»
=== test_a.py
from django.conf import settings
def test_size(): assert settings.PAGE_SIZE
=== test_b.py
def test_other():
    # It does not depend on settings.PAGE_SIZE.
    ...
""",
    "a constant in a line that only looks like a comment": PYTHON
    + """
=== page.py
TITLE = «1|2»
def render(): return f'''
# {TITLE}
'''
=== test_a.py
from page import render
def test_render(): render()
""",
    "the object behind a decorator": PYTHON
    + """
=== shop.py
def key(): return «1|2»
cache = Cache(key=key)
@cache.memoize()
def price(): ...
=== test_a.py
from shop import price
def test_price(): price()
""",
    "a command, but not the one beside it": """
=== tool.py
@click.group()
def cli(): ...
@cli.command()
def add(): return «1|2»
@cli.command()
def drop(): ...
=== test_a.py
from tool import cli
def test_add(): invoke(cli)
=== test_b.py
from tool import drop
def test_drop(): invoke(drop)
""",
    "a test among support files": SCRIPT
    + """
=== src/support/a.test.js
assert(«1|2»)
""",
    "a module's mock": SCRIPT
    + """
=== src/__mocks__/store.ts
export const load = () => «1|2»
=== a.test.ts
vi.mock("./src/store")
test("loads", () => {})
""",
    "a factory": """
=== spec/factories/users.rb
FactoryBot.define do
  factory(:user) { age { «1|2» } }
end
=== spec/a_spec.rb
it("builds") { build(:user) }
=== engine/spec/b_spec.rb
it("is apart") {}
""",
}


@pytest.mark.parametrize("tree", CASES.values(), ids=CASES)
def test_the_affected_test_is_found_and_no_other(change, tree):
    (found,) = change(*versions(tree)).impact().test_files
    assert re.search(r"(?:^|[/_])(?:a[./_]|ATest)", found)


def test_a_new_export_of_a_barrel_reaches_no_user_of_the_others(change):
    tree = """
=== one.js
export function make() {}
=== index.js
export * from "./one"«|
export { other } from "./two"»
=== use.js
import { make } from "./index"
export function top() { make() }
"""
    assert "use.js::top" not in [one.id for one in change(*versions(tree)).impact().code]
