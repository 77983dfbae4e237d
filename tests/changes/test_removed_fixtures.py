"""`check` on pytest fixtures that a change takes away."""

import pytest

CART = "import pytest\n@pytest.fixture\ndef cart():\n    return []\n"
BEFORE = f"""
=== tests/conftest.py
{CART}=== tests/unit/test_cart.py
import pytest
def test_empty(cart):
    assert not cart
@pytest.mark.usefixtures("cart")
def test_marked():
    pass
@pytest.mark.parametrize("cart", [1])
def test_given(cart):
    pass
def helper(cart):
    pass
=== other/test_own.py
{CART}def test_own(cart):
    pass
"""
EMPTIED = "=== tests/conftest.py\nimport pytest\n"


def found(index):
    return [(one.file, one.line, one.message) for one in index.check().findings]


@pytest.mark.parametrize(
    ("after", "delete", "hint"),
    [
        (EMPTIED, (), ""),
        ("", ["tests/conftest.py"], ""),
        (f"{EMPTIED}=== tests/slow/conftest.py\n{CART}", (), ""),
        (f"=== tests/slow/conftest.py\n{CART}", ["tests/conftest.py"], ""),
        ("=== tests/conftest.py\n" + CART.replace("cart", "bag"), (), "; renamed to `bag`?"),
    ],
    ids=["removed", "file deleted", "moved aside", "file moved aside", "renamed"],
)
def test_each_request_of_a_lost_fixture_is_found(change, after, delete, hint):
    message = f"`cart` is still used, but tests/conftest.py no longer provides it{hint}"
    assert found(change(BEFORE, after, delete)) == [
        ("tests/unit/test_cart.py", line, message) for line in (2, 4)
    ]


@pytest.mark.parametrize(
    "after",
    [
        f"{EMPTIED}=== conftest.py\n{CART}",
        f"{EMPTIED}=== tests/unit/conftest.py\n{CART}",
        f"{EMPTIED}pytest_plugins = ['kit']\n=== kit.py\n{CART}",
        f"{EMPTIED}def pytest_generate_tests(metafunc):\n    metafunc.parametrize('cart', [1])\n",
        f"{EMPTIED}@pytest.fixture(name='cart')\ndef make_cart():\n    return []\n",
        f"{EMPTIED}=== tests/unit/test_cart.py\nfrom other.test_own import cart\n"
        "def test_empty(cart):\n    pass\n",
        f"{EMPTIED}from kit import cart\n",
        f"{EMPTIED}cart = pytest.fixture(list)\n",
        f"{EMPTIED}=== tests/unit/test_cart.py\nfrom unittest import mock\n"
        "@mock.patch('a.b')\ndef test_a(cart):\n    pass\n",
        f"{EMPTIED}=== requirements.txt\npytest-shop\n",
    ],
)
def test_a_fixture_that_is_still_within_reach_is_no_finding(change, after):
    assert found(change(BEFORE, after)) == []


def test_a_dropped_override_of_a_plugins_fixture_is_no_finding(change):
    assert found(change(BEFORE.replace("cart", "event_loop"), EMPTIED)) == []


def test_a_fixture_of_the_tests_own_file(change):
    index = change(BEFORE, "=== other/test_own.py\ndef test_own(cart):\n    pass\n")
    assert [one[:2] for one in found(index)] == [("other/test_own.py", 1)]
