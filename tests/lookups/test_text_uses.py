"""`callers` on what a template, a setting or a string names. `HERE` marks each such line."""

import json

import pytest

from indexer.index import Index
from tests.changes.marked import marked_lines
from tests.support import mapgen, write_tree

ORDER = """
=== shop/models.py
class Order:
    def grand_total(self): ...
    def title(self): ...
class Page:
    def title(self): ...
def load_plugin(): ...
"""
COMPONENTS = """
=== base.ts
export class Dialog { closeAll() {} }
=== cart.component.ts
import { Dialog } from './base';
export class Cart extends Dialog { save() {} }
=== user.component.ts
export class User { save() {} }
=== user.component.html
<a (click)="save(); closeAll()">save</a>
"""
TREES = {
    "a template's code, and not its prose or comments": (
        "Order.grand_total",
        ORDER
        + """
=== templates/order.HTML
<p id="grand_total">The order.grand_total is
{# order.grand_total #} <!-- {{ order.grand_total }} -->
{{ grand_total }} {% include "parts/grand_total.html" %}
{% if one.two and
      thing.grand_total %} HERE
=== shop/templates/mail.txt
{{ order.grand_total }} HERE
=== docs/guide.html
{{ order.grand_total }}
=== README.md
{{ order.grand_total }}
=== App.cshtml
@order.grand_total
""",
    ),
    "a name of one word needs its receiver": (
        "Order.title",
        ORDER
        + "=== a.html\n{{ page.title }} {{ x.title }} {{ title }}\n{{ new_order.title }} HERE\n",
    ),
    "settings": (
        "load_plugin",
        ORDER
        + """
=== a.yaml
load_plugin: 1
other: library.load_plugin
help: call load_plugin first
first: shop.models.load_plugin # HERE
=== pyproject.toml
plugin = "shop.models:load_plugin" # HERE
""",
    ),
    "strings": (
        "load_plugin",
        ORDER
        + """
=== shop/settings.py
__all__ = [
    "load_plugin",
]
# "load_plugin"
HOOKS = {"load_plugin": "Call load_plugin"}
HOOK = "shop.models.load_plugin" # HERE
=== shop/migrations/0001.py
HOOK = "shop.models.load_plugin"
""",
    ),
    "the template beside a component": (
        "Cart.save",
        COMPONENTS + '=== cart.component.html\n<a (save)="x()">\n<a (click)="save()"> HERE\n',
    ),
    "the template of a subclass": (
        "closeAll",
        COMPONENTS + '=== cart.component.html\n<a (click)="closeAll()"> HERE\n',
    ),
    "a getter": (
        "getGrandTotal",
        "=== Order.java\nclass Order { int getGrandTotal() { return 1; } }\n"
        "=== a.jsp\n${grandTotal}\n${cart.grandTotal} HERE\n",
    ),
    "a class by its namespace, far down in a file": (
        "a/Job.java::Job",
        "=== a/Job.java\npackage x.a; class Job {}\n=== b/Job.java\npackage x.b; class Job {}\n"
        "=== beans.xml\n" + '<bean class="x.b.Job"/>\n' * 500 + '<bean class="x.a.Job"/> HERE\n',
    ),
    "a helper in Haml": (
        "user_icon",
        "=== h.rb\nmodule H\n  def user_icon; end\nend\n"
        '=== a.haml\n-# user_icon\n= image "user_icon.png"\n%p= "a #{user_icon}" HERE\n',
    ),
    "assembly": (
        "start_kernel",
        "=== main.c\nvoid start_kernel(void) {}\n"
        "=== head.S\n/* start_kernel */\nb start_kernel HERE\n",
    ),
}


@pytest.mark.parametrize("case", TREES)
def test_each_line_that_can_mean_the_definition_is_listed_and_no_other(tmp_path, case):
    symbol, tree = TREES[case]
    (called,) = Index(write_tree(tmp_path, tree)).callers(symbol).definitions
    assert sorted((o.file, o.line) for o in called.text_uses) == marked_lines(tmp_path, tree)
    assert called.total == 0


def test_the_answer_does_not_say_no_callers_and_follows_an_edit(tmp_path):
    write_tree(tmp_path, ORDER + "=== a.html\n" + "<p>" * 100 + "{{ order.grand_total }}\n")
    answer = mapgen(tmp_path, "callers", "grand_total").stdout
    assert "no callers" not in answer
    assert "a.html:1  …" in answer
    assert "{{ order.grand_total }}" in answer
    assert "a.html:1" in mapgen(tmp_path, "callers", "grand_total", "--depth", "2").stderr
    write_tree(tmp_path, "=== a.html\n{{ order.title }}\n")
    assert "no callers" in mapgen(tmp_path, "callers", "grand_total").stdout


def test_templates_are_listed_beside_calls_and_keep_to_the_cap_and_the_filter(tmp_path):
    calls = "=== use.py\nfrom shop.models import Order\n" + "Order().grand_total()\n" * 80
    write_tree(tmp_path, ORDER + calls + "=== web/a.html\n" + "{{ order.grand_total }}\n" * 300)
    answer = mapgen(tmp_path, "callers", "grand_total").stdout
    assert "300 lines, the first" in answer
    assert "web/a.html:1 " in answer
    assert answer.count("\n") <= 50
    text = mapgen(tmp_path, "callers", "grand_total", "--json").stdout
    assert len(text) <= 10_000
    assert json.loads(text)["definitions"][0]["total_text_uses"] == 300
    assert not Index(tmp_path).callers("grand_total", within="shop").definitions[0].text_uses
