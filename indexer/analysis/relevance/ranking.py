"""From signals to an order of files and functions."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass

from indexer.analysis.relevance import weights
from indexer.analysis.relevance.evidence import Evidence, gather
from indexer.analysis.relevance.scores import Scores, log_chances, mix
from indexer.analysis.relevance.steering import Steering
from indexer.analysis.relevance.task import Task
from indexer.kinds import FUNCTION_KINDS, Flag
from indexer.store.graph import Graph, StoredSymbol

# The evidence is weak when the first file has a smaller chance than this,
WEAK_CHANCE = 0.25
# or, unless the task names something in it, a smaller share of the title's rare words.
WEAK_COVERAGE = 0.45
_FAILING = re.compile(r"(?i)(?<!build )fail|\bpass|\brepro")
_NAMING = ("named", "frame", "defines", "asked_for", "message_key", "label", "dependency", "tested")


@dataclass(frozen=True)
class Ranking:
    task: Task
    steering: Steering
    evidence: Evidence
    files: list[str]
    functions: list[StoredSymbol]
    is_weak: bool


def rank(graph: Graph, read: Callable[[str], str], task: Task, steering: Steering) -> Ranking:
    evidence = gather(graph, read, task, steering)
    chances = log_chances(mix(evidence.file_signals, weights.FILES, evidence.shortlist))
    path_of = {file: evidence.corpus.documents[file].path for file in chances}
    order = sorted(
        chances,
        key=lambda one: (steering.precedence(path_of[one]), -round(chances[one], 6), path_of[one]),
    )
    mentions = evidence.mentions
    at_lines = graph.symbols(row for row in mentions.subject_lines if row in mentions.lines)
    # Tests have no rank. One that fails points to the code, and is not what to change.
    tests = (one for one in at_lines if one.role == "test" and not _FAILING.search(task.text))
    pinned = [one for one in (*steering.symbols, *tests) if not steering.avoids(one.file)]
    files = dict.fromkeys([*(one.file for one in pinned), *map(path_of.__getitem__, order)])
    functions = [one for one in pinned if one.kind in FUNCTION_KINDS]
    functions += _functions(evidence, chances, steering)
    is_weak = not pinned and bool(order) and _is_weak(evidence, task, order[0], chances[order[0]])
    return Ranking(task, steering, evidence, list(files), list(dict.fromkeys(functions)), is_weak)


def _functions(evidence: Evidence, chances: Scores, steering: Steering) -> list[StoredSymbol]:
    signals, functions = evidence.function_signals, evidence.functions
    # A file in focus is certain.
    certain = {one.file for one in steering.symbols}
    own_file = {
        row: 0.0 if one.symbol.file in certain else chances[one.file]
        for row, one in functions.items()
    }
    scores = mix(signals | {"file": own_file}, weights.FUNCTIONS, functions)
    listed = [one.symbol for one in functions.values() if not one.symbol.flags & Flag.TEST]
    bodies = {one.qualified for one in listed if not one.is_prototype}
    symbols = (one for one in listed if not (one.is_prototype and one.qualified in bodies))
    return sorted(symbols, key=lambda one: (-round(scores[one.row], 6), one.id))


def _is_weak(evidence: Evidence, task: Task, file: int, log_chance: float) -> bool:
    if math.exp(log_chance) < WEAK_CHANCE:
        return True
    signals = evidence.file_signals
    is_named = any(signals[name].get(file, 0) >= 1 for name in _NAMING)
    title = [term for term in task.title_terms if term in task.spellings]
    return not is_named and evidence.corpus.coverage(title, file) < WEAK_COVERAGE
