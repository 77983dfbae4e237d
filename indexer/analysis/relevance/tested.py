"""From a failing test that a task names to the code that it tests."""

import re
from collections import defaultdict

from indexer.analysis.relevance.lexical import Corpus
from indexer.analysis.relevance.mentions import Mentions
from indexer.analysis.relevance.scores import Scores, best_by_file, raise_to
from indexer.analysis.relevance.spread import Spread
from indexer.analysis.relevance.task import Task
from indexer.analysis.spelling import file_stem
from indexer.kinds import SLOT_BITS

MAX_TESTS = 3  # a log with more names a whole suite
# The worth of the files that a test calls, together, against the one that it is named after.
CALLED = 0.7
_FAILURE = re.compile(r"(?i)fail|assert|\bpanic|\bnot ok\b|^\W*error\b", re.MULTILINE)
_TEST_AFFIX = re.compile(r"^test_|[._-](?:test|spec)s?$|(?<=[a-z])(?:Tests?|Spec)$")


def subject_of(test_path: str) -> str:
    return _TEST_AFFIX.sub("", file_stem(test_path))


def tested_files(corpus: Corpus, task: Task, mentions: Mentions, walk: Spread) -> Scores:
    """None where a trace leads on into the code, which then shows the place itself."""
    if not (_FAILURE.search(task.text) or task.text == task.goal):
        return {}  # the test may be a mere example
    titled = (file for file, value in best_by_file(mentions.title_names).items() if value == 1)
    pointed = {*mentions.files, *mentions.frame_files, *best_by_file(mentions.qualified), *titled}
    tests = [file for file in pointed if corpus.documents.get(file) and file not in corpus.code]
    if not 0 < len(tests) <= MAX_TESTS or not mentions.frame_files.keys().isdisjoint(corpus.code):
        return {}
    called: dict[int, set[int]] = defaultdict(set)
    for caller, target in walk.first_calls:
        if target >> SLOT_BITS in corpus.code:
            called[caller >> SLOT_BITS].add(target >> SLOT_BITS)
    scores: Scores = {}
    for test in tests:
        for files, worth in ((called[test], CALLED), (_subjects(corpus, test, called[test]), 1)):
            for file in files:
                raise_to(scores, file, worth / len(files) / len(tests))
    return scores


def _subjects(corpus: Corpus, test: int, called: set[int]) -> set[int]:
    """The files that a test is named after; of several, those that share most of its folders."""
    own = corpus.documents[test]
    name, folders = subject_of(own.path), set(own.path.split("/"))
    nearness = {
        file: (file in called, len(folders.intersection(one.path.split("/"))))
        for file, one in corpus.code.items()
        if name in one.path and one.language == own.language and file_stem(one.path) == name
    }
    nearest = max(nearness.values(), default=None)
    return {file for file, value in nearness.items() if value == nearest}
