"""Gathering the evidence for a task: the index picks a shortlist, whose files are then read."""

import math
import posixpath
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import islice

from indexer.analysis.areas import is_aside, is_past_migration, is_story
from indexer.analysis.relevance import weights
from indexer.analysis.relevance.dependencies import listing_manifests
from indexer.analysis.relevance.labels import keys_in, label_holders, labels_in
from indexer.analysis.relevance.lexical import Corpus
from indexer.analysis.relevance.mentions import Mentions, find_mentions
from indexer.analysis.relevance.messages import Messages, key_users
from indexer.analysis.relevance.passage_signals import passage_signals
from indexer.analysis.relevance.passages import Passage, Passages
from indexer.analysis.relevance.scores import (
    Scores,
    Signals,
    best_by_file,
    log_chances,
    log_size,
    mix,
    scaled,
    sum_by_file,
)
from indexer.analysis.relevance.spread import Spread, spread
from indexer.analysis.relevance.steering import Steering
from indexer.analysis.relevance.task import Task
from indexer.analysis.relevance.tested import tested_files
from indexer.extract.terms import count_terms, path_words
from indexer.kinds import SLOT_BITS
from indexer.scan.paths import folder_of
from indexer.store.graph import Graph

SHORTLIST = 30
# The passage signals whose best value in a file is a signal of that file.
_POOLED = ("text", "title", "name_in_title", "quoted", "near")


@dataclass(frozen=True)
class Evidence:
    """weights.py says what each signal means."""

    corpus: Corpus
    mentions: Mentions
    spread: Spread
    matching: list[int]  # every file that has a signal, by its first score
    shortlist: list[int]  # the first of those that may be edited
    functions: dict[int, Passage]  # those of the shortlist's that have a signal
    file_signals: Signals
    function_signals: Signals


def gather(graph: Graph, read: Callable[[str], str], task: Task, steering: Steering) -> Evidence:
    corpus = Corpus(graph)
    mentions = find_mentions(graph, corpus, task)
    walk = spread(graph, mentions.seeds() | {one.row: 1.0 for one in steering.symbols})
    files = _indexed_signals(corpus, task, mentions, walk)
    mentions.keys = key_users(graph, read, corpus, task, files["text"])
    files["message_key"] = {file: len(mentions.keys) ** -0.5 for file in mentions.keys}
    keys = keys_in(task.goal) if task.is_brief and not mentions.asked_for else []
    files["label"] = label_holders(graph, read, corpus, labels_in(task.goal) or keys, files["text"])
    files["dependency"] = listing_manifests(read, corpus, task.goal)
    files["tested"] = tested_files(corpus, task, mentions, walk)
    matching = {file for scores in files.values() for file in scores if file in corpus.code}
    singled_out = {*mentions.files, *mentions.keys, *files["label"], *files["dependency"]}
    singled_out |= {f for f in mentions.frame_files if is_past_migration(corpus.documents[f].path)}
    files |= _penalties(corpus, task, matching - singled_out)
    first = mix(files, weights.SHORTLIST, matching)
    order = sorted(first, key=lambda file: (-round(first[file], 6), corpus.code[file].path))
    shortlist = _shortlist(corpus, order, steering)
    paths = {file: corpus.documents[file].path for file in shortlist}

    passages = Passages(graph, read, paths.values(), task.terms | task.title_terms)
    inner = passage_signals(graph, corpus, task, mentions, walk, passages)
    files |= {f"best_{name}": best_by_file(inner[name]) for name in _POOLED}
    known = list(filter(corpus.text.frequency, task.title_terms))
    files |= {
        "coverage": {file: corpus.coverage(known, file) for file in shortlist},
        "phrases": _phrases(task, passages),
        "message_in_title": _messages(Messages(task.goal), passages),
        "branches": _branches(passages),
        "used": _used(passages, log_chances({file: first.get(file, 0.0) for file in shortlist})),
        "neighbours": _neighbours(paths),
    }
    functions = {
        row: one
        for row, one in passages.by_row.items()
        if one.is_function
        and (one.counts or any(row in inner[by] for by in ("near", "frame", "pointed_at")))
    }
    return Evidence(corpus, mentions, walk, order, shortlist, functions, files, inner)


def _indexed_signals(corpus: Corpus, task: Task, mentions: Mentions, walk: Spread) -> Signals:
    return {
        "text": corpus.text.scores(task.terms),
        "title": corpus.text.scores(task.title_terms),
        "prose": corpus.text.scores(task.prose_terms),
        "path": corpus.paths.scores(task.terms),
        "path_in_title": corpus.paths.scores(task.title_terms),
        "names_in_title": corpus.names.scores(task.title_terms),
        "named": mentions.files,
        "named_in_title": mentions.title_files,
        "frame": mentions.frame_files,
        "bare_frame": mentions.bare_frame_files,
        "defines": best_by_file(mentions.names),
        "asked_for": sum_by_file(mentions.asked_for),
        "near": scaled(sum_by_file(walk.nearness)),
    }


def _penalties(corpus: Corpus, task: Task, files: set[int]) -> Signals:
    """None where the title asks for such a file: "the docs", "the README"."""

    @cache
    def is_asked(top: str) -> bool:
        is_telling = is_aside(top) or not top.endswith("/")
        return is_telling and not count_terms(path_words(top)).keys().isdisjoint(task.title_terms)

    is_aside_folder = cache(is_aside)
    unasked = [
        is_such
        for is_such, words in (
            (is_story, "story storybook"),
            (is_past_migration, "migration migrate rollback"),
        )
        if count_terms(words).keys().isdisjoint(task.title_terms)
    ]
    signals: Signals = {"aside": {}, "not_code": {}}
    for file in files:
        path = corpus.code[file].path
        if not is_asked(path[: path.find("/") + 1] or path):
            is_unasked = (".stor" in path or "igrat" in path) and any(o(path) for o in unasked)
            if is_unasked or is_aside_folder(folder_of(path)):
                signals["aside"][file] = 1.0
            if not corpus.code[file].language:
                signals["not_code"][file] = 1.0
    return signals


def _shortlist(corpus: Corpus, order: list[int], steering: Steering) -> list[int]:
    documents = corpus.documents
    pinned = [one.row >> SLOT_BITS for one in steering.symbols]
    editable = [file for file in order if documents[file].role == "source"]
    inside = (file for file in editable if documents[file].path.startswith(steering.folders))
    allowed = (
        file
        for file in dict.fromkeys([*pinned, *inside, *editable])
        if file in documents and not steering.avoids(documents[file].path)
    )
    return list(islice(allowed, SHORTLIST))


def _phrases(task: Task, passages: Passages) -> Scores:
    """Each phrase is worth 1, shared between the files that have it."""
    having: dict[tuple[str, ...], set[int]] = defaultdict(set)
    for passage in passages.by_row.values():
        for phrase in task.phrases_in(passage.text) if passage.counts else ():
            having[phrase].add(passage.file)
    sums: Scores = defaultdict(float)
    for files in having.values():
        for file in files:
            sums[file] += 1 / len(files)
    return {file: math.log1p(value) for file, value in sums.items()}


def _messages(messages: Messages, passages: Passages) -> Scores:
    literals = passages.literals.items()
    files = {row >> SLOT_BITS for row, strings in literals if any(map(messages.shows, strings))}
    return dict.fromkeys(files, 1 / len(files)) if files else {}


def _branches(passages: Passages) -> Scores:
    branches = sum_by_file({row: one.branches for row, one in passages.by_row.items()})
    return {file: log_size(count) for file, count in branches.items()}


def _used(passages: Passages, first_chances: Scores) -> Scores:
    sums: Scores = defaultdict(float)
    for user, used in {(a >> SLOT_BITS, b >> SLOT_BITS) for a, b in passages.calls}:
        if user != used:
            sums[used] += math.exp(first_chances[user])
    return dict(sums)


def _neighbours(paths: dict[int, str]) -> Scores:
    folders = Counter(map(posixpath.dirname, paths.values()))
    return {file: log_size(folders[posixpath.dirname(path)] - 1) for file, path in paths.items()}
