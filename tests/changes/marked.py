"""Trees in which `<a|b>` marks a change, and `HERE` each line that has a finding."""

import re


def versions(tree):
    """`<a|b>` is `a` before the change and `b` after it. Code with tags uses `«a|b»`."""
    mark = r"«([^|»]*)\|([^»]*)»" if "«" in tree else r"<([^<>|]*)\|([^<>|]*)>"
    return [re.sub(mark, side, tree) for side in (r"\1", r"\2")]


def marked_lines(root, tree):
    return [
        (path, number)
        for path in sorted(re.findall(r"=== (.+)", tree))
        for number, line in enumerate((root / path).read_text().split("\n"), 1)
        if line.endswith("HERE")
    ]
