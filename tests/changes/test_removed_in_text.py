"""`check` and `impact` on the templates, settings and strings that name what a change removed."""

import pytest

from tests.changes.marked import marked_lines, versions

ORDER = """
=== shop/__init__.py
=== shop/models.py
class Order:
    def <grand_total|net_total>(self): ...
    def <title|heading>(self): ...
def <load_plugin|load>(): ...
"""
TREES = {
    "a template": ORDER
    + """
=== a.html
{{ order.grand_total }} HERE
{{ grand_total }} {{ order.title }} {% include "grand_total.html" %}
{% load_plugin %} HERE
{% url 'load_plugin' %}
""",
    "other code may give the name": ORDER
    + """
=== shop/views.py
context = {"order": {"grand_total": 1}}
=== shop/static.js
function load_plugin() {}
=== a.html
{{ order.grand_total }} {{ load_plugin() }}
""",
    "an override": """
=== a.py
import library
class User(library.User):
    <def full_name(self): return super().full_name()|pass>
=== a.html
{{ user.full_name }}
""",
    "a test's fake": """
=== a.spec.ts
class Fake { <stopPropagation() {}|> }
=== a.html
<a (click)="$event.stopPropagation()">
""",
    "dotted paths": ORDER
    + """
=== shop/settings.py
HOOK = "shop.models.load_plugin" # HERE
OTHERS = "library.models.load_plugin", "models.load_plugin", "load_plugin"
=== shop/migrations/0001.py
HOOK = "shop.models.load_plugin"
=== setup.cfg
run = shop.models:load_plugin # HERE
""",
    "moved, and imported where it was": """
=== a.py
<def load_plugin(): ...|from b import load_plugin>
=== b.py
<|def load_plugin(): ...>
=== c.yaml
hook: a.load_plugin
""",
    "a class by its namespace": """
=== Job.java
package x.<a|b>; class Job {}
=== beans.xml
x.a.Job HERE is prose
class="x.a.Job" HERE
class="x.c.Job"
""",
    "the template beside a component": """
=== base.ts
export class Dialog { close() {} }
=== cart.component.ts
import { Dialog } from './base';
export class Cart extends Dialog {
  <save|store>() {} <title|heading> = 1; <close() {}|> <item = 1;|>
}
=== cart.component.html
 (click)="save()" HERE
{{ title }} HERE
{{ page.title }} {{ 'title' }} (click)="close()"
 *ngFor="let item of items" {{ item }}
=== user.component.ts
export class User { save() {} }
=== user.component.html
 (click)="save()"
""",
    "a template's own names": """
=== a.component.ts
export class A { <user = 1; active = 2; busy = 3;|> }
=== a.component.html
@for (user of users; track user.id) { {{ user }} }
 [ngClass]="{ active: 1 }" busy="x"
} @else if (failed || busy) { HERE
""",
    "file names, and a task that keeps its name": """
=== app/__init__.py
=== config.py
<import json|>
<log|logger> = open("config.log"), open("config.json")
=== app/tasks.py
<def clean_up(): ...|>
=== app/jobs.py
import library
<|@library.task(name="app.tasks.clean_up")>
def clean(): ...
=== beat.yaml
task: app.tasks.clean_up
""",
    "what a framework may have": """
=== a.py
import library
class User(library.User):
    <def full_name(self):
        return 1|>
    def <short_name|nick_name>(self): ...
<def article_list(): ...|>
<def url_for(): ...|>
=== a.html
{{ user.full_name }} {{ article_list }} {{ url_for("a") }}
{{ user.short_name }} HERE
""",
    "comments, blocks and another language's code": ORDER
    + """
=== a.html
{% comment %}
{{ order.grand_total }}
{% endcomment %} {% block load_plugin %} {{/* .grand_total */}}
=== b.html
 onclick="order.grand_total()"
""",
    "ERB": """
=== h.rb
module H
  <def user_icon; end|>
end
=== a.html.erb
<%# user_icon %>
<%= user_icon %> HERE
""",
    "Haml": """
=== h.rb
module H
  def <can_edit?|may_edit?>; end
  <def user_icon; end|>
end
=== a.haml
.user_icon
-#
  = user_icon
#side= can_edit? HERE
=== b.haml
- rows.each do |user_icon|
  = user_icon
""",
    "a component's new supertype": """
=== a.ts
import { Modal } from 'library';
export class A <{ closeModal() {} }|extends Modal {}>
=== a.html
 (click)="closeModal()"
""",
}


@pytest.mark.parametrize("case", TREES)
def test_each_line_that_can_mean_only_what_is_gone_is_found(change, tmp_path, case):
    found = change(*versions(TREES[case])).check().findings
    marked = marked_lines(tmp_path, TREES[case])
    assert [(o.file, o.line, o.rule) for o in found] == [(*one, "removed") for one in marked]


def test_a_moved_module_is_missed_by_its_dotted_path(change):
    module = "def run_job():\n    return 1\n"
    settings = '=== shop/settings.py\nURLS = "shop.jobs"\nJOB = "shop.jobs.run_job"\n'
    before = f"=== shop/__init__.py\n=== shop/jobs.py\n{module}{settings}"
    found = change(before, f"=== shop/tasks.py\n{module}", ["shop/jobs.py"]).check().findings
    assert [(one.line, "shop/jobs.py is now shop/tasks.py" in one.message) for one in found] == [
        (1, True),
        (2, True),
    ]


def test_impact_lists_the_templates_of_what_changed_and_of_what_is_gone(change):
    tree = ORDER + "=== a.html\n\n{{ order.grand_total }}\n=== b.html\n{{ order.net_total }}\n"
    code = change(*versions(tree)).impact().code
    assert [(o.file, o.line, o.confidence, o.chain[-1]) for o in code if ".html" in o.file] == [
        ("a.html", 2, "possible", "shop/models.py::Order.grand_total"),
        ("b.html", 1, "possible", "shop/models.py::Order.net_total"),
    ]
