"""Cards for tasks that name what a user sees: a label, a message, a package."""

import pytest

from indexer.index import Index
from tests.support import mapgen, write_tree

# It has all the words of each task, and none of its strings.
DECOY = '''
=== shop/order.py
def place_order(button, pillow):
    """Place the order, once the printer has paper. We allow Pillow to run out of it."""
    if button: return pillow  # the "order" button: place order is cut off
'''
CATALOGS = {
    "res/values/strings.xml": '<resources>\n<string name="e17">{}</string>\n</resources>',
    "Strings.resx": '<data name="e17" xml:space="preserve">\n  <value>{}</value>\n</data>',
    "localization/en_US/messages.inc": "<?php\n$messages['e17'] = '{}';",
    "config/locales/en.yml": "en:\n  e17: {}",
}


def reasons(root, tree, task):
    card = Index(write_tree(root, DECOY + tree)).card(task, save=False)
    return {one.path: one.why for one in card.files}


@pytest.mark.parametrize("marks", ['""', "“”", "''", "„“"])
def test_a_quoted_label_leads_to_its_template(tmp_path, marks):
    tree = "=== views/last.html\n<button>{% trans 'Place order' %}</button>\n"
    found = reasons(tmp_path, tree, "The {}Place order{} button is cut off".format(*marks))
    assert found["views/last.html"].startswith("has the words that the title quotes")
    assert "quotes" not in found["shop/order.py"]


@pytest.mark.parametrize("catalog", CATALOGS)
@pytest.mark.parametrize(
    ("text", "task"),
    [
        ("The printer has run out of paper.", "I get: the printer has run out of paper"),
        ("Place order", 'The "Place order" button is cut off'),
    ],
)
def test_a_catalog_leads_to_the_users_of_its_key(tmp_path, catalog, text, task):
    users = "=== ui/show.py\nt('e17')\n=== ui/page.html\n<b>{{ t('e17') }}</b>\n"
    found = reasons(tmp_path, f"=== {catalog}\n{CATALOGS[catalog].format(text)}\n{users}", task)
    assert [found[one][:8] for one in ("ui/show.py", "ui/page.html")] == ["uses e17"] * 2


@pytest.mark.parametrize(
    ("task", "first"),
    [
        ("Allow Pillow 11", "requirements.txt"),
        ("chore: bump pillow", "requirements.txt"),
        ("Bump pillow from 10.1 to 11.0 in /shop", "requirements.txt"),
        ("Allow Pillow to place an order", "shop/order.py"),
        ("Allow Pillow 11 images in an order", "shop/order.py"),
        ("Pin pillow to the top of the order", "shop/order.py"),
        ("Upgrade printer", "shop/order.py"),
    ],
)
def test_an_upgrade_leads_to_the_manifest(tmp_path, task, first):
    manifest = "=== requirements.txt\nPillow<11  # see example.test/printer\n"
    assert next(iter(reasons(tmp_path, manifest, task))) == first


@pytest.mark.parametrize(
    ("manifest", "entry", "package"),
    [
        ("package.json", '{"dependencies": {"@lib/rx": "^7"}}', "@lib/rx"),
        ("Gemfile", "gem 'rails', '6.1'", "rails"),
        ("go.mod", "require (\n\texample.test/lib/cobra/v2 v2.1.0\n)", "cobra"),
        ("Cargo.toml", '[dependencies]\nserde = "1"', "serde"),
        ("pom.xml", "<artifactId>guava</artifactId>", "guava"),
        ("build.gradle", 'implementation("test.example:okio:3.1")', "okio"),
    ],
)
def test_each_manifest_has_its_form_of_entry(tmp_path, manifest, entry, package):
    found = reasons(tmp_path, f"=== {manifest}\n{entry}\n", f"Upgrade {package} to 9.0")
    assert "lists the package" in found[manifest]


def test_neither_prose_nor_a_member_is_taken_for_a_message(tmp_path):
    tree = """
=== config/locales/en.yml
en:
  submit: Place order
  title: Something went wrong.
=== tools/page.erb
<%= t("cart.submit") + t("cart.title") %>
=== shop/queue.rb
pool.submit(page.title)
"""
    found = reasons(tmp_path, tree, 'The "Place order" button is cut off')
    assert [path for path, why in found.items() if "uses submit" in why] == ["tools/page.erb"]
    for body, is_cited in [
        ("I think something went wrong", False),
        ("It says something went wrong", True),
    ]:
        found = reasons(tmp_path, tree, f"No paper in the printer\n\n{body} in the last release.")
        assert ("uses title" in str(found)) == is_cited


def test_one_shared_word_is_enough_if_a_test_is_named_after_it(tmp_path):
    tree = "=== tests/test_api.py\ndef test_printer(client): pass\n"
    card = Index(write_tree(tmp_path, DECOY + tree)).card("printer is stuck", save=False)
    assert [one.path for one in card.tests] == ["tests/test_api.py"]


def test_a_class_that_is_one_long_function_is_cut_into_its_methods(tmp_path):
    filler = "".join(f"  this.step{n} = function() {{}};\n" for n in range(160))
    code = f"function mail() {{\n{filler}  this.purge_box = function() {{ this.step1(); }};\n}}\n"
    index = Index(write_tree(tmp_path, f"=== app.js\n{code}var app = new mail();\n"))
    assert index.card("purge_box asks twice").functions[0].id == "app.js::mail.purge_box"
    assert index.callers("step1").definitions[0].counts["exact"] == 1
    assert "purge_box" in mapgen(tmp_path, "show", "app.js", "--outline", "--limit", "0").stdout


def test_a_folder_with_tests_of_its_own_is_not_called_generated(tmp_path):
    tree = (
        "=== shop/test/models.py\nx = 1\n=== shop/test/made/a.py\n# @generated\nplace_order = 1\n"
    )
    card = Index(write_tree(tmp_path, DECOY + tree)).card("place_order fails")
    assert [one.path for one in card.avoid] == ["shop/test/made/"]
