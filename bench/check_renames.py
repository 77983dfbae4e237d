"""Measures how often `check` reports a definition that is renamed while its uses stay.

    python -m bench.check_renames TREE LANGUAGE [--count N] [--seed N] [--parameter | --text]

With `--parameter` a function keeps its name, and gets one more required parameter in front.
It draws from the definitions whose name is unique and that have an exact call, so it says nothing
of the uses that the index does not resolve. With `--text` it draws from the functions that only
a template, a setting or a string names. TREE is copied. Every miss is printed.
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
WHERE f.role = 'source' AND f.language = :language AND s.kind != 'constructor'
  AND s.flags & {Flag.LOCAL} = 0 AND (SELECT count(*) FROM symbols WHERE name = s.name) = 1
  AND EXISTS (SELECT 1 FROM calls c JOIN files user ON user.id = c.file
              WHERE c.target != 0 AND c.target = s.id AND c.confidence = 0 AND c.name = s.name
                AND user.role IN ('source', 'test') AND (NOT :calls OR c.kind != 'reference'))
  AND (NOT :calls OR s.kind IN ('function', 'method') AND instr(s.signature, '('))
ORDER BY 1, 2, 3
"""
UNCALLED = f"""
SELECT f.path, s.line FROM symbols s JOIN files f ON f.id = s.id >> {SLOT_BITS}
WHERE f.role = 'source' AND f.language = :language AND s.kind IN ('function', 'method', 'property')
  AND NOT EXISTS (SELECT 1 FROM calls WHERE target != 0 AND target = s.id)
ORDER BY 1, 2
"""
PARAMETERS = {
    **dict.fromkeys(("python", "ruby"), "extra"),
    **dict.fromkeys(("java", "csharp", "c", "cpp"), "int extra"),
    **dict.fromkeys(("typescript", "rust", "kotlin", "swift"), "extra: Int"),
    "go": "extra int",
    "php": "$extra",
}
_RECEIVER = r"\s*(?:&(?:'\w+ )?)?(?:mut )?(?:self|cls)\b[^,()]*,?"


def renamed(text: str, name: str, language: str) -> str:
    # The first letter stays, since its case has a meaning in some languages.
    return re.sub(rf"(?<!\w){re.escape(name)}(?!\w)", f"{name[0]}x{name[1:]}", text, count=1)


def with_parameter(text: str, name: str, language: str) -> str:
    def extended(head: re.Match[str]) -> str:
        comma = "" if head[1].endswith(("(", ",")) else ","
        return f"{head[1]}{comma}{PARAMETERS[language]}{head[2] or ','}"

    opening = rf"((?<!\w){re.escape(name)}(?!\w)[^(]*\((?:{_RECEIVER})?)(?:(?:\s*void)?(\s*\)))?"
    return re.sub(opening, extended, text, count=1)


def is_reported(root: Path, options: argparse.Namespace, path: str, line: int, name: str) -> bool:
    edit, rule = (with_parameter, "arguments") if options.parameter else (renamed, "removed")
    original = (root / path).read_bytes()
    *above, rest = original.split(b"\n", line - 1)
    edited = edit(rest.decode(errors="surrogateescape"), name, options.language)
    (root / path).write_bytes(b"\n".join([*above, edited.encode(errors="surrogateescape")]))
    findings = Index(root).check().findings
    (root / path).write_bytes(original)
    return any(one.rule == rule for one in findings)


def named_in_text(root: Path, language: str) -> list[tuple[str, int, str]]:
    index = Index(root)
    with closing(sqlite3.connect(root / ".mapgen/cache/index.db")) as database:
        functions = database.execute(UNCALLED, {"language": language}).fetchall()
    answers = (index.callers(f"{path}:{line}").definitions[0] for path, line in functions)
    return [(one.file, one.line, one.name) for one in answers if one.text_uses and not one.total]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tree", type=Path)
    parser.add_argument("language")
    parser.add_argument("--count", type=int, default=30)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--parameter", action="store_true")
    parser.add_argument("--text", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, "tree")
        copy_tree(options.tree, root)
        commit(root, options.tree)
        Index(root).status()
        with closing(sqlite3.connect(root / ".mapgen/cache/index.db")) as database:
            wanted = {"language": options.language, "calls": options.parameter}
            candidates = database.execute(CANDIDATES, wanted).fetchall()
        if options.text:
            candidates = named_in_text(root, options.language)
        drawn = random.Random(options.seed).sample(candidates, min(options.count, len(candidates)))
        missed = [one for one in drawn if not is_reported(root, options, *one)]
    for path, line, name in missed:
        print(f"missed {path}:{line} {name}")
    print(f"{options.language}: found {len(drawn) - len(missed)} of {len(drawn)}")


if __name__ == "__main__":
    main()
