"""Scores the exported call edges against truth/, and exits 1 if a corpus is below its bar.

    python -m bench.calls.score [LANGUAGE|CORPUS ...] [--misses N]
    python -m bench.calls.score --tree DIR TRUTH [--misses N]

It runs $MAPGEN, or else the `mapgen` on PATH. A site with several targets earns the share of them
that the oracle accepts.
"""

import argparse
import gzip
import json
import os
import random
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any, TypeAlias

from bench.calls.corpus import CORPORA, DATA, run, tree

# Precision and recall of the exact edges, then of all edges.
BARS = {
    "python": (0.99, 0.90, 0.97, 0.96),
    "typescript": (0.99, 0.88, 0.97, 0.95),
    "javascript": (0.99, 0.88, 0.97, 0.95),
    "go": (0.99, 0.92, 0.98, 0.96),
    "java": (0.98, 0.88, 0.96, 0.94),
    "kotlin": (0.99, 0.90, 0.97, 0.96),
    "c": (0.99, 0.95, 0.99, 0.97),
    "cpp": (0.99, 0.90, 0.95, 0.94),
    "csharp": (0.99, 0.90, 0.97, 0.96),
    "rust": (0.98, 0.78, 0.95, 0.88),
    "swift": (0.98, 0.88, 0.94, 0.91),
    "php": (0.99, 0.95, 0.98, 0.96),
    "ruby": (0.98, 0.72, 0.97, 0.87),
}

# A site's file, line and name, to the file and line of each of its targets.
Targets: TypeAlias = dict[tuple[str, int, str], set[tuple[str, int]]]


def read_truth(path: Path) -> Targets:
    accepted: Targets = defaultdict(set)
    with gzip.open(path) as rows:
        for site in map(json.loads, rows):
            accepted[site["file"], site["line"], site["name"]].update(map(tuple, site["to"]))
    if not any(accepted.values()):
        sys.exit(f"{path} holds no call into the tree; see whether its oracle ran")
    return accepted


def exported_calls(root: Path) -> list[dict[str, Any]]:
    text = run(os.environ.get("MAPGEN", "mapgen"), "-C", root, "export", "--format", "jsonl")
    records = map(json.loads, filter(None, text.split("\n")))
    return [record for record in records if record["type"] == "call"]


def claims(calls: list[dict[str, Any]], accepted: Targets) -> Targets:
    """The targets given for the sites that the oracle judged."""
    claimed: Targets = defaultdict(set)
    for call in calls:
        site = call["file"], call["line"], call["name"]
        if site in accepted and call["targets"]:
            claimed[site].update((target["file"], target["line"]) for target in call["targets"])
    return claimed


def precision_and_recall(claimed: Targets, accepted: Targets) -> tuple[float, float]:
    right = sum(len(got & accepted[site]) / len(got) for site, got in claimed.items())
    return right / max(1, len(claimed)), right / sum(map(bool, accepted.values()))


def print_misses(claimed: Targets, accepted: Targets, count: int) -> None:
    faults = [
        (*site, sorted(got), sorted(wanted))
        for site, wanted in accepted.items()
        if (got := claimed.get(site, set())) - wanted or (wanted and not got)
    ]
    sample = random.Random(1).sample(faults, min(count, len(faults)))
    for file, line, name, given, right in sorted(sample):
        print(f"  {file}:{line} {name}: got {given}, want {right or 'outside the tree'}")


def score(root: Path, truth: Path, misses: int) -> tuple[float, ...]:
    accepted, calls = read_truth(truth), exported_calls(root)
    exact = claims([call for call in calls if call["confidence"] == "exact"], accepted)
    every = claims(calls, accepted)
    print_misses(every, accepted, misses)
    figures = *precision_and_recall(exact, accepted), *precision_and_recall(every, accepted)
    guessed = {site: targets for site, targets in every.items() if site not in exact}
    alone = f", likely alone P {precision_and_recall(guessed, accepted)[0]:.3f}" if guessed else ""
    print("{} exact P {:.3f} R {:.3f}, all P {:.3f} R {:.3f}".format(root.name, *figures) + alone)
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="*", metavar="LANGUAGE|CORPUS")
    parser.add_argument("--misses", type=int, default=0, help="show N wrong or missed sites")
    parser.add_argument(
        "--tree", nargs=2, type=Path, metavar=("DIR", "TRUTH"), help="score a tree of your own"
    )
    options = parser.parse_args()
    if options.tree:
        score(options.tree[0], options.tree[1], options.misses)
        return
    if unknown := set(options.only) - {*CORPORA, *BARS}:
        parser.error(f"no language or corpus is called {', '.join(sorted(unknown))}")
    short = []
    for name, entry in CORPORA.items():
        if not options.only or {name, entry["language"]} & set(options.only):
            figures = score(tree(name), DATA / f"truth/{name}.jsonl.gz", options.misses)
            bar = BARS[entry["language"]]
            if any(got < wanted for got, wanted in zip(figures, bar, strict=True)):
                short.append(f"{name} is below its bar {bar}")
    if short:
        sys.exit("\n".join(short))


if __name__ == "__main__":
    main()
