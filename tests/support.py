"""What the tests share: small trees, the real command, and expectations written in comments."""

import os
import re
import shutil
import sqlite3
import subprocess
import sys
import textwrap
from contextlib import closing
from pathlib import Path

from indexer.index import Index
from indexer.link import edges, imports, relations
from indexer.link.memo import TooDeepError

PROJECT = Path(__file__).parent.parent
FIXTURES = PROJECT / "fixtures"
COMMAND = [sys.executable, "-m", "indexer"]
ENVIRONMENT = {**os.environ, "PYTHONPATH": str(PROJECT)}


def write_tree(root, text):
    """Write the files of a text in which `=== path` starts each one, and return the root."""
    parts = re.split(r"^=== (.+)\n", textwrap.dedent(text), flags=re.MULTILINE)
    for path, content in zip(parts[1::2], parts[2::2], strict=True):
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(content, encoding="utf-8")
    return root


def mapgen(root, *arguments, stdin=None):
    """Run the command in a new process."""
    command = [*COMMAND, "-C", str(root), *arguments]
    return subprocess.run(
        command, input=stdin, capture_output=True, encoding="utf-8", env=ENVIRONMENT, check=False
    )


def git(root, *arguments):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.test"]
    done = subprocess.run(
        ["git", *identity, *arguments], cwd=root, check=True, capture_output=True, encoding="utf-8"
    )
    return done.stdout


def unmet_expectations(root):
    """Compare the edges with the marks in a tree's comments.

    `[def TAG]` marks the line of a definition's name. `[call NAME TAG]` demands an exact edge from
    NAME on that line to TAG alone (`A+B`: to both), `[likely NAME TAG]` a likely one, and
    `[call NAME -]` none.
    """
    lines = [
        (path.relative_to(root).as_posix(), number, line)
        for path in sorted(root.rglob("*"))
        if path.is_file() and ".mapgen" not in path.parts
        for number, line in enumerate(path.read_text("utf-8").split("\n"), 1)
    ]
    tags = {tag: (p, n) for p, n, line in lines for tag in re.findall(r"\[def (\S+?)\]", line)}
    found = {}
    for record in Index(root).export():
        for target in record.get("targets", ()):
            site = record["file"], record["line"], record["name"]
            found.setdefault(site, set()).add(
                (record["confidence"], target["file"], target["line"])
            )
    marks = [
        (path, number, *mark)
        for path, number, line in lines
        for mark in re.findall(r"\[(call|likely) (\S+) (\S+?)\]", line)
    ]
    assert marks, "the tree expects nothing"
    unmet = []
    for path, number, kind, name, wanted in marks:
        confidence = "exact" if kind == "call" else kind
        want = {(confidence, *tags[tag]) for tag in wanted.split("+") if tag != "-"}
        if (got := found.get((path, number, name), set())) != want:
            unmet.append(f"{path}:{number} {name}: got {sorted(got)}, want {sorted(want)}")
    return unmet


def let_endless_recursion_show(monkeypatch):
    """Linking takes a RecursionError for an unknown value, which would hide a cycle with no end."""
    for module in (edges, imports, relations):
        monkeypatch.setattr(module, "RecursionError", TooDeepError, raising=False)


def fixture_trees(language="*"):
    return sorted(path for path in FIXTURES.glob(f"{language}/*") if path.is_dir())


def everything_known(root):
    """All that the index says of a tree, free of row numbers, so that two indexes compare."""
    records = list(Index(root).export())
    name = """(SELECT f.path || '::' || s.qualified FROM symbols s
               JOIN files f ON f.id = s.id >> 24 WHERE s.id = {})"""
    path = "(SELECT path FROM files WHERE id = {})"
    queries = [
        "SELECT path, digest, role, language, skipped, lines, error_line FROM files",
        f"""SELECT {name.format("caller")}, line, c.name, confidence, target != 0,
            {name.format("target")}, {name.format("receiver")} FROM calls c""",
        f"""SELECT {path.format("file")}, line, i.name, {path.format("module")}, target != 0,
            {name.format("target")}, namespace, is_missing FROM imports i""",
        f"SELECT r.kind, {name.format('source')}, {name.format('target')} FROM relations r",
    ]
    with closing(sqlite3.connect(root / ".mapgen/cache/index.db")) as database:
        return records, [sorted(database.execute(query), key=repr) for query in queries]


def built_from_nothing(root, scratch):
    """`everything_known` of a copy of the tree that has no cache."""
    shutil.rmtree(scratch, ignore_errors=True)
    shutil.copytree(root, scratch, ignore=shutil.ignore_patterns(".mapgen"))
    return everything_known(scratch)
