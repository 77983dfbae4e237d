"""The test files that belong to a card."""

import math
import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping
from itertools import islice

from indexer.analysis.relevance import weights
from indexer.analysis.relevance.ranking import Ranking
from indexer.analysis.relevance.reasons import shared_words
from indexer.analysis.relevance.scores import Scores, Signals, best_by_file, mix, scaled, strongest
from indexer.analysis.relevance.task import Task
from indexer.analysis.relevance.tested import subject_of
from indexer.analysis.spelling import file_stem
from indexer.analysis.surroundings import CardFile
from indexer.extract.terms import count_terms, path_words
from indexer.scan.manifests import PROJECT_FILES
from indexer.scan.paths import folder_of, parent_folders
from indexer.store import relevance
from indexer.store.graph import Graph, StoredSymbol

MAX_TESTS = 3
TEST_SHORTLIST = 200
TEST_TERMS = 60  # of a long task, the first ones
# A test that scores less than this share of the best is left out.
_TEST_SHARE = 0.6
# Files that serve tests and hold none. A Python runner collects only files named as tests.
_TEST_SUPPORT = re.compile(
    r"(?:^|/)(?:_*(?:fixtures|mocks)_*|test_?data|helpers?|support)/|(?:^|/)conftest\.py$"
    r"|(?:^|/)(?!test|[^/]*_tests?\.)[^/]*\.pyi?$|(?:^|/)(?:test|spec|rails)_helper\.rb$"
)
_RUST_TEST = re.compile(r"(?m)^\s*#\[(?:\w+::)*\w*test(?:_case)?\b")


def related_tests(
    graph: Graph,
    read: Callable[[str], str],
    ranking: Ranking,
    paths: list[str],
    functions: list[StoredSymbol],
) -> list[CardFile]:
    """The test files that use the card's code, or speak of what the task does."""
    task, corpus, mentions = ranking.task, ranking.evidence.corpus, ranking.evidence.mentions
    tests = {file: one.path for file, one in corpus.documents.items() if one.role == "test"}
    calls, called = _test_calls(graph, functions)
    imports, imported = _test_imports(graph, paths, tests)
    in_focus = {one.row: 1.0 for one in ranking.steering.symbols}
    signals: Signals = {
        "text": corpus.tests.scores(dict(islice(task.terms.items(), TEST_TERMS))),
        "title": corpus.tests.scores(task.title_terms),
        "calls": calls,
        "imports": imports,
        "twin": _twins(tests, paths),
        "named": best_by_file(mentions.names | in_focus) | mentions.files | mentions.frame_files,
    }
    first = mix(signals | {"path": {}}, weights.TESTS, tests)
    matching = [
        file
        for file, score in strongest(first, TEST_SHORTLIST).items()
        if score
        and not _TEST_SUPPORT.search(tests[file])
        and not ranking.steering.avoids(tests[file])
    ]
    tied = called.keys() | imported.keys() | {f for f, one in signals["named"].items() if one == 1}
    others = _other_projects(corpus.documents.values(), paths)
    matching = [f for f in matching if f in tied or not tests[f].startswith(others)]
    signals["path"] = _named_alike({file: tests[file] for file in matching}, paths, task)
    scores = scaled(mix(signals, weights.TESTS, matching))
    best = sorted(scores, key=lambda file: (-round(scores[file], 6), tests[file]))[:MAX_TESTS]

    def why(file: int) -> str:
        if signals["named"].get(file, 0) == 1:
            return "named in the task"
        if file in called or file in imported:
            return f"calls {called[file]}" if file in called else f"imports {imported[file]}"
        if file in signals["twin"]:
            return "named after a file above"
        return f"mentions {shared_words(task, corpus.tests, file) or 'words of the task'}"

    def is_telling(file: int) -> bool:
        """One shared word says too little: that such a test passes would prove nothing."""
        in_path = task.title_terms.keys() & count_terms(path_words(tests[file]))
        has_words = "," in shared_words(task, corpus.tests, file)
        if file in tied or file in signals["twin"] or in_path or has_words:
            return True
        return bool(paths) and _names_subject(graph.in_file(tests[file]), task, read(paths[0]))

    # Rust keeps unit tests in the file that they test. One place is left for the other kind.
    crates = (
        one for one in paths[: MAX_TESTS - 1] if one.endswith(".rs") and one not in tests.values()
    )
    inline = [
        CardFile(one, "has tests of its own") for one in crates if _RUST_TEST.search(read(one))
    ]
    apart = [
        CardFile(tests[file], why(file))
        for file in best
        if scores[file] >= _TEST_SHARE and is_telling(file)
    ]
    return (inline + apart)[:MAX_TESTS]


def _names_subject(tests: list[StoredSymbol], task: Task, code: str) -> bool:
    """Whether a test is named after a word of the title that the card's first file has too."""
    named = task.title_terms.keys() & count_terms(" ".join(one.name for one in tests))
    return any(task.spellings.get(term, term).lower() in code.lower() for term in named)


def _other_projects(files: Collection[relevance.Document], paths: list[str]) -> tuple[str, ...]:
    """The folders of a monorepo's projects that have none of the files, but source of their own."""
    named = (one.path for one in files if one.path.rpartition("/")[2] in PROJECT_FILES)
    folders = {folder_of(path) for path in named} - {""}
    folders -= {folder for path in paths for folder in parent_folders(path)}
    if not (folders and paths):
        return ()
    code = (one.path for one in files if one.role == "source" and one.language)
    holders = {folder_of(path) for path in code}
    return tuple(folders & holders.union(*map(parent_folders, holders)))


def _test_calls(graph: Graph, functions: list[StoredSymbol]) -> tuple[Scores, dict[int, str]]:
    """Each test file's score for calling the functions, and the first of them that it calls."""
    scores: Scores = defaultdict(float)
    called: dict[int, str] = {}
    for position, function in enumerate(functions, 1):
        files = relevance.tests_calling(graph, function.row)
        for file, calls in files.items():
            scores[file] += math.sqrt(calls / (1 + sum(files.values()))) / position
            called.setdefault(file, function.qualified)
    return dict(scores), called


def _test_imports(
    graph: Graph, paths: list[str], tests: Mapping[int, str]
) -> tuple[Scores, dict[int, str]]:
    numbers = {path: file for file, path in tests.items()}
    scores: Scores = defaultdict(float)
    imported: dict[int, str] = {}
    for position, path in enumerate(paths, 1):
        importers = graph.imports_of(row) if (row := graph.file_row(path)) else []
        for file in {numbers[one] for one, _, _ in importers if one in numbers}:
            scores[file] += 1 / position
            imported.setdefault(file, path)
    return scaled(scores), imported


def _named_alike(tests: Mapping[int, str], paths: list[str], task: Task) -> Scores:
    """How much of the title and the files' paths each test's path has; rare words count most."""
    wanted = dict.fromkeys(task.title_terms, 1.0)
    for position, path in enumerate(paths, 1):
        for distance, part in enumerate(reversed(path_words(path).split("/")), 1):
            for term in count_terms(part):
                wanted.setdefault(term, 1 / position / distance)
    shared = {file: wanted.keys() & count_terms(path_words(path)) for file, path in tests.items()}
    having = Counter(term for terms in shared.values() for term in terms)
    return scaled(
        {
            file: sum(wanted[term] / having[term] ** 0.25 for term in sorted(terms))
            for file, terms in shared.items()
        }
    )


def _twins(tests: Mapping[int, str], paths: list[str]) -> Scores:
    """Tests named after one of the files; of several, those in a folder named like its own."""
    subjects = {file: subject_of(path) for file, path in tests.items()}
    scores: Scores = {}
    for position, path in enumerate(paths, 1):
        name, folder = file_stem(path), posixpath.basename(posixpath.dirname(path))
        twins = [file for file, subject in subjects.items() if subject == name]
        twins = [file for file in twins if f"/{folder}" in f"/{tests[file]}"] or twins
        for file in twins:
            scores.setdefault(file, 1 / position / len(twins))
    return scores
