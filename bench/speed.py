"""Whole-process times and peak memory of mapgen, its floors and its peers, from one run.

    python bench/speed.py TREE --symbol NAME --edit PATH:LINE [--codegraph EXE] [--aider PYTHON]

TREE is copied, so it stays as it is. PATH:LINE is a line inside a function, which the edit
repeats. Run it on a quiet Linux machine; only the ratios carry over to another.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

MAPGEN = str(Path(sys.executable).with_name("mapgen"))
START_UP = (sys.executable, "-c", "import click, sqlite3, json")
TASK = "Saving a record with an empty name raises the wrong error instead of a validation message"
PEER_SETTINGS = {
    "DO_NOT_TRACK": "1",
    "CODEGRAPH_TELEMETRY": "0",
    "CODEGRAPH_NO_UPDATE_CHECK": "1",
    "CODEGRAPH_NO_DOWNLOAD": "1",
    "CODEGRAPH_NO_DAEMON": "1",
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
}
# The floor: nothing but reading and parsing the files that mapgen parsed, on one core.
BARE_PARSE = """
import sqlite3
from functools import cache
from tree_sitter_language_pack import get_parser
parser = cache(lambda language: get_parser({"shell": "bash"}.get(language, language)))
query = "SELECT path, language FROM files WHERE language IS NOT NULL"
for path, language in sqlite3.connect(".mapgen/cache/index.db").execute(query).fetchall():
    with open(path, "rb") as file:
        parser(language).parse(file.read())
"""
AIDER_MAP = """
import os
from aider.io import InputOutput
from aider.repomap import RepoMap
class Counter:
    def token_count(self, text): return len(text) // 4
files = [os.path.join(top, name) for top, _, names in os.walk(os.getcwd()) for name in names]
files = [path for path in files if "/." not in path]
RepoMap(2000, os.getcwd(), Counter(), InputOutput(yes=True)).get_repo_map([], files)
"""
SAMPLE_SECONDS = 0.25
MEGABYTE = 1 << 20


class Measure(NamedTuple):
    seconds: float
    megabytes: float


def tree_memory(process: int) -> int:
    """Bytes that a process and its descendants hold, with shared pages counted once."""
    with suppress(OSError, IndexError):
        rollup = Path(f"/proc/{process}/smaps_rollup").read_text()
        own = int(rollup.split("\nPss:")[1].split()[0]) << 10
        lists = Path(f"/proc/{process}/task").glob("*/children")
        return own + sum(
            tree_memory(int(one)) for file in lists for one in file.read_text().split()
        )
    return 0


def measure(
    command: Sequence[str], tree: Path, environment: dict[str, str], weigh: bool
) -> Measure:
    """Sampling memory takes time from a command that uses every core, so `weigh` a run apart."""
    peak, ended = 0, threading.Event()

    def watch(process: int) -> None:
        nonlocal peak
        while weigh and not ended.wait(SAMPLE_SECONDS):
            peak = max(peak, tree_memory(process))

    with tempfile.TemporaryFile() as output:
        started = time.perf_counter()
        with subprocess.Popen(
            command,
            cwd=tree,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        ) as process:
            threading.Thread(target=watch, args=(process.pid,)).start()
        seconds = time.perf_counter() - started
        ended.set()
        if process.returncode:
            output.seek(0)
            sys.exit(f"{command[0]} failed: {output.read()[-500:].decode(errors='replace')}")
    return Measure(seconds, peak / MEGABYTE)


def size(folder: Path) -> float:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) / MEGABYTE


class Bench:
    def __init__(self, options: argparse.Namespace, scratch: Path) -> None:
        self.options = options
        self.tree = shutil.copytree(
            options.tree, scratch / "tree", symlinks=True, ignore=shutil.ignore_patterns(".mapgen")
        )
        self.environment = os.environ | PEER_SETTINGS | {"HOME": str(scratch)}
        # Each tool's command for a cold build, and the folder that it fills.
        self.builders = {"mapgen": ((MAPGEN, "build"), ".mapgen")}
        if options.codegraph:
            self.builders["codegraph"] = (options.codegraph, "init"), ".codegraph"

    def seconds(
        self, command: Sequence[str], runs: int, before: Callable[[], object] = lambda: None
    ) -> float:
        times = []
        for _ in range(runs):
            before()
            times.append(measure(command, self.tree, self.environment, weigh=False).seconds)
        return statistics.median(times)

    def megabytes(self, command: Sequence[str], before: Callable[[], object]) -> float:
        before()
        return measure(command, self.tree, self.environment, weigh=True).megabytes

    def edit(self) -> None:
        path, _, line = self.options.edit.rpartition(":")
        lines = (self.tree / path).read_bytes().splitlines(keepends=True)
        lines.insert(int(line), lines[int(line) - 1])
        (self.tree / path).write_bytes(b"".join(lines))

    def add_file(self) -> None:
        """An empty one, beside the file that is edited and of its language."""
        edited = self.tree / self.options.edit.rpartition(":")[0]
        os.close(tempfile.mkstemp(edited.suffix, "added_", edited.parent)[0])

    def remover(self, folder: str) -> Callable[[], None]:
        return lambda: shutil.rmtree(self.tree / folder, ignore_errors=True)

    def cold_builds(self) -> dict[str, float]:
        """Each tool's median, and the bare parse's. They take turns, since the speed drifts."""
        times: dict[str, list[float]] = {name: [] for name in (*self.builders, "bare parse")}
        for _ in range(self.options.builds):
            for name, (command, folder) in self.builders.items():
                times[name].append(self.seconds(command, 1, self.remover(folder)))
                if name == "mapgen":
                    times["bare parse"].append(self.seconds((sys.executable, "-c", BARE_PARSE), 1))
                self.remover(folder)()
        return {name: statistics.median(seconds) for name, seconds in times.items()}

    def footprint(self, name: str) -> dict[str, float]:
        """Leaves the tool's index in place."""
        command, folder = self.builders[name]
        return {
            "peak memory (MB)": self.megabytes(command, self.remover(folder)),
            "index on disk (MB)": size(self.tree / folder),
        }

    def mapgen(self) -> dict[str, float]:
        fast, callers = self.options.queries, (MAPGEN, "callers", self.options.symbol)
        footprint = self.footprint("mapgen")
        times: dict[str, list[float]] = defaultdict(list)
        for _ in range(fast):  # in turns too
            times["build, nothing changed (s)"].append(self.seconds((MAPGEN, "build"), 1))
            times["start-up (s)"].append(self.seconds(START_UP, 1))
            times["callers (s)"].append(self.seconds(callers, 1))
            times["card (s)"].append(self.seconds((MAPGEN, "card", "--no-save", TASK), 1))
            times["edit, then callers (s)"].append(self.seconds(callers, 1, self.edit))
            times["new file, then callers (s)"].append(self.seconds(callers, 1, self.add_file))
            self.seconds((MAPGEN, "build"), 1)  # so that the next one finds nothing changed
        return footprint | {name: statistics.median(seconds) for name, seconds in times.items()}

    def codegraph(self) -> dict[str, float]:
        program, runs = self.options.codegraph, self.options.builds
        footprint = self.footprint("codegraph")
        callers = self.seconds((program, "callers", self.options.symbol.rpartition(".")[2]), runs)
        return footprint | {
            "build, nothing changed (s)": self.seconds((program, "sync"), runs),
            "callers (s)": callers,
            "edit, then callers (s)": self.seconds((program, "sync"), runs, self.edit) + callers,
        }

    def aider(self) -> dict[str, float]:
        """It uses one core, so it can be timed and weighed at once."""
        command = self.options.aider, "-c", AIDER_MAP
        cold = measure(command, self.tree, self.environment, weigh=True)
        return {"cold build (s)": cold.seconds, "peak memory (MB)": cold.megabytes}


def report(own: dict[str, float], peers: dict[str, dict[str, float]]) -> None:
    floors = {
        "cold build (s)": "bare parse (s)",
        "callers (s)": "start-up (s)",
        "edit, then callers (s)": "start-up (s)",
        "new file, then callers (s)": "start-up (s)",
    }
    print("|", " | ".join(["", "mapgen", "against its floor", *peers]), "|")
    print("| --- " * (3 + len(peers)) + "|")
    for name, value in own.items():
        floor = f"{value / own[floors[name]]:.1f} × {floors[name][:-4]}" if name in floors else ""  # noqa: RUF001
        others = [
            f"{peer[name]:.4g} ({peer[name] / value:.1f} × mapgen)" if name in peer else ""  # noqa: RUF001
            for peer in peers.values()
        ]
        print(
            "|",
            " | ".join([name, f"{value:.3g}" if value < 100 else f"{value:.0f}", floor, *others]),
            "|",
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tree", type=Path)
    parser.add_argument("--symbol", required=True)
    parser.add_argument("--edit", required=True, metavar="PATH:LINE")
    parser.add_argument("--codegraph", metavar="EXE")
    parser.add_argument("--aider", metavar="PYTHON", help="an interpreter that has aider-chat")
    parser.add_argument("--builds", type=int, default=3, help="runs of each slow command")
    parser.add_argument("--queries", type=int, default=9, help="runs of each fast command")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        bench, peers = Bench(options, Path(scratch)), {}
        cold = bench.cold_builds()
        own = {"cold build (s)": cold["mapgen"], "bare parse (s)": cold["bare parse"]}
        own |= bench.mapgen()
        bench.remover(".mapgen")()
        if options.codegraph:
            peers["codegraph"] = {"cold build (s)": cold["codegraph"]} | bench.codegraph()
        if options.aider:
            peers["aider RepoMap"] = bench.aider()
    report(own, peers)


if __name__ == "__main__":
    main()
