"""What a `removed` finding says, and how often."""

import pytest

from tests.changes.marked import versions


@pytest.mark.parametrize(
    ("new", "hint"),
    [
        ("def sum(a, b):\n    return a + b", None),
        ("def read_day(text, zone):\n    return text.strip()", "read_day"),
        ("def read_day(text):\n    return None", "read_day"),
        ("def parse_dates(texts):\n    return []", "parse_dates"),
    ],
)
def test_only_what_resembles_a_lost_name_is_offered_as_its_new_one(change, new, hint):
    use = "=== use.py\nfrom days import parse_date\n"
    before = f"{use}=== days.py\ndef parse_date(text):\n    return text.strip()\n"
    (finding,) = change(before, f"=== days.py\n{new}\n").check().findings
    assert finding.message.partition("; ")[2] == (f"renamed to `{hint}`?" if hint else "")


def test_a_forgotten_call_gets_the_name_that_its_import_now_has(change):
    tree = """
=== u.ts
export function «getSchema|buildSchema»() {}
=== a.ts
import { «getSchema|buildSchema» } from './u'
getSchema()
"""
    (finding,) = change(*versions(tree)).check().findings
    assert finding.message.endswith("u.ts no longer provides it; renamed to `buildSchema`?")


def test_an_import_of_several_lines_is_one_finding(change):
    before = """
=== u.ts
export const a = 1, b = 2
=== m.ts
import {
  a,
  b,
} from './u'
import {
  a as c,
  b as d,
} from './u'
=== p/__init__.py
=== p/u.py
a = b = 1
=== p/m.py
from p.u import (
    a,
    b,
)
from p.u import a as c
"""
    findings = change(before, delete=["u.ts", "p/u.py"]).check().findings
    lines = [(f.file, f.line) for f in findings]
    assert lines == [("m.ts", 2), ("m.ts", 6), ("p/m.py", 2), ("p/m.py", 5)]
