"""Measures how often `check` reports a definition that is renamed while its uses stay.

    python -m bench.check_renames TREE LANGUAGE [--count N] [--seed N]

It draws from the definitions whose name is unique and that have an exact call, so it says nothing
of the uses that the index does not resolve. TREE is copied. Every miss is printed.
"""

import argparse
import random
import re
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from bench.check_replay import commit, copy_tree
from indexer.index import Index
from indexer.kinds import SLOT_BITS, Flag

CANDIDATES = f"""
SELECT f.path, s.line, s.name FROM symbols s JOIN files f ON f.id = s.id >> {SLOT_BITS}
WHERE f.role = 'source' AND f.language = ? AND s.kind != 'constructor'
  AND s.flags & {Flag.LOCAL} = 0 AND (SELECT count(*) FROM symbols WHERE name = s.name) = 1
  AND EXISTS (SELECT 1 FROM calls c JOIN files user ON user.id = c.file
              WHERE c.target != 0 AND c.target = s.id AND c.confidence = 0 AND c.name = s.name
                AND user.role IN ('source', 'test'))
ORDER BY 1, 2, 3
"""


def is_reported(root: Path, path: str, line: int, name: str) -> bool:
    original = (root / path).read_bytes()
    lines = original.split(b"\n")
    # The first letter stays, since its case has a meaning in some languages.
    renamed = f"{name[0]}x{name[1:]}".encode()
    whole = rb"(?<!\w)%b(?!\w)" % re.escape(name.encode())
    lines[line - 1] = re.sub(whole, renamed, lines[line - 1], count=1)
    (root / path).write_bytes(b"\n".join(lines))
    findings = Index(root).check().findings
    (root / path).write_bytes(original)
    return any(one.rule == "removed" for one in findings)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tree", type=Path)
    parser.add_argument("language")
    parser.add_argument("--count", type=int, default=30)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, "tree")
        copy_tree(options.tree, root)
        commit(root, options.tree)
        Index(root).status()
        with closing(sqlite3.connect(root / ".mapgen/cache/index.db")) as database:
            candidates = database.execute(CANDIDATES, (options.language,)).fetchall()
        drawn = random.Random(options.seed).sample(candidates, min(options.count, len(candidates)))
        missed = [one for one in drawn if not is_reported(root, *one)]
    for path, line, name in missed:
        print(f"missed {path}:{line} {name}")
    print(f"{options.language}: found {len(drawn) - len(missed)} of {len(drawn)}")


if __name__ == "__main__":
    main()
