"""A task card: what to read for a task, and what lies around it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from indexer.analysis import surroundings
from indexer.analysis.commands import command_for_tests
from indexer.analysis.confusables import Group
from indexer.analysis.history import Companion, companions
from indexer.analysis.related_tests import related_tests
from indexer.analysis.relevance.ranking import rank
from indexer.analysis.relevance.reasons import reason
from indexer.analysis.relevance.steering import Steering
from indexer.analysis.relevance.task import Task
from indexer.analysis.surroundings import CardFile, Reach
from indexer.store.graph import Graph

# The surroundings are those of the first few files and functions, however many are listed.
LEADING_FILES = 3
LEADING_FUNCTIONS = 3
MAX_COMPANIONS = 4


@dataclass(frozen=True)
class CardFunction:
    id: str
    file: str
    line: int
    end_line: int
    signature: str


@dataclass(frozen=True)
class Card:
    """Every list has its best entry first."""

    name: str
    goal: str
    details: str
    evidence: Literal["strong", "weak", "none"]
    files: list[CardFile]
    functions: list[CardFunction]
    reach: list[Reach]
    changes_with: list[Companion]
    look_alikes: list[Group]
    avoid: list[CardFile]
    tests: list[CardFile]
    verify: str | None
    after: str | None


@dataclass(frozen=True)
class Request:
    name: str
    task: Task
    steering: Steering
    files: int | None
    functions: int | None
    verify: str | None
    after: str | None


def make_card(graph: Graph, root: str, read: Callable[[str], str], request: Request) -> Card:
    task, steering = request.task, request.steering
    ranking = rank(graph, read, task, steering)
    paths, functions = ranking.files[: request.files], ranking.functions[: request.functions]
    leading = paths[:LEADING_FILES]
    all_paths = set(graph.paths())
    tests = related_tests(graph, read, ranking, leading, functions)
    together = companions(root, leading, all_paths)
    return Card(
        name=request.name,
        goal=task.goal,
        details=task.details,
        evidence="none" if not paths else "weak" if ranking.is_weak else "strong",
        files=[CardFile(path, reason(graph, ranking, path, read(path))) for path in paths],
        functions=[
            CardFunction(one.id, one.file, one.line, one.end_line, one.signature)
            for one in functions
        ],
        reach=surroundings.reach(graph, functions[:LEADING_FUNCTIONS]),
        changes_with=[one for one in together if not steering.avoids(one.path)][:MAX_COMPANIONS],
        look_alikes=surroundings.look_alikes(graph, leading, functions[:LEADING_FUNCTIONS]),
        avoid=surroundings.not_to_touch(ranking, leading),
        tests=tests,
        verify=request.verify or command_for_tests([one.path for one in tests], all_paths, read),
        after=request.after,
    )
