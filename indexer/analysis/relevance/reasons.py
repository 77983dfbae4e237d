"""Why a file is on a card, in a few words that the reader can check."""

from collections.abc import Iterator
from itertools import islice

from indexer.analysis.relevance.labels import labels_in
from indexer.analysis.relevance.lexical import FieldIndex
from indexer.analysis.relevance.mentions import ORDINARY_WORD
from indexer.analysis.relevance.ranking import Ranking
from indexer.analysis.relevance.scores import Scores
from indexer.analysis.relevance.task import Task
from indexer.extract.terms import word_parts
from indexer.kinds import SLOT_BITS
from indexer.store.graph import Graph

MAX_REASONS = 2
MAX_NAMES = 2
MAX_WORDS = 4
TITLE_BOOST = 2


def reason(graph: Graph, ranking: Ranking, path: str, text: str) -> str:
    file = (graph.file_row(path) or 0) >> SLOT_BITS
    corpus = ranking.evidence.corpus
    reasons = list(islice(_reasons(graph, ranking, path, file), MAX_REASONS))
    if len(reasons) < MAX_REASONS:
        said = " ".join(reasons)
        if shared := shared_words(ranking.task, corpus.text, file, said, text):
            reasons.append(f"mentions {shared}")
        elif shared := shared_words(ranking.task, corpus.paths, file, said):
            reasons.append(f"its path has {shared}")
    return "; ".join(reasons) or "near the task's code in the call graph"


def _reasons(graph: Graph, ranking: Ranking, path: str, file: int) -> Iterator[str]:
    evidence = ranking.evidence
    mentions, walk = evidence.mentions, evidence.spread

    def names(scores: Scores, least: float = 0.0) -> str:
        own = [row for row, value in scores.items() if row >> SLOT_BITS == file and value > least]
        best = sorted(graph.symbols(own), key=lambda one: (-scores[one.row], one.line))
        return ", ".join([one.qualified for one in best if one.qualified][:MAX_NAMES])

    if ranking.steering.precedence(path) == 0:
        yield "in focus"
    elif ranking.steering.precedence(path) == 1:
        yield "its folder is in focus"
    if file in mentions.frame_files:
        yield f"in the traceback ({at})" if (at := names(mentions.frames)) else "in the traceback"
    elif file in mentions.files:
        yield "the task names this file" if mentions.files[file] == 1 else "fits a path in the task"
    if key := mentions.keys.get(file):
        yield f"uses {key}, the key of a message in the task"
    has_label = file in evidence.file_signals["label"]
    if has_label:
        is_quoted = any(" " in one for one in labels_in(ranking.task.goal))
        yield (
            "has the words that the title quotes"
            if is_quoted
            else "has the title's name as a string"
        )
    if file in evidence.file_signals["dependency"]:
        yield "lists the package"
    if evidence.file_signals["tested"].get(file, 0) >= 1:
        yield "the task names its test"
    if file not in mentions.frame_files:
        if defined := names(mentions.seeds(), ORDINARY_WORD / 2):
            yield f"defines {defined}"
        if evidence.file_signals["best_quoted"].get(file, 0) >= 1 and not (key or has_label):
            yield "has text that the task quotes"
    calls = [
        (caller, target)
        for caller, target in walk.first_calls
        if target >> SLOT_BITS == file != caller >> SLOT_BITS and walk.seeds[caller] > ORDINARY_WORD
    ]
    ids = {one.row: one.qualified or one.file for one in graph.symbols(sum(calls, ()))}
    if calls:
        _, caller, target = min((-round(walk.nearness[b], 6), ids[a], ids[b]) for a, b in calls)
        yield f"{caller} uses its {target}"


def shared_words(task: Task, field: FieldIndex, file: int, said: str = "", text: str = "") -> str:
    """The task's most telling words that the file has in some form, but for those said already.

    Given the file's text, an identifier of several words counts only as it is spelled.
    """
    worth = {
        term: weight * field.rarity(term) * (TITLE_BOOST if term in task.title_terms else 1)
        for term, weight in task.terms.items()
        if len(term) > 1 and term in task.spellings and field.has(term, file)
    }
    chosen: list[str] = []
    for term in sorted(worth, key=lambda term: -worth[term]):
        word = task.spellings[term]
        if text and len(word_parts(word)) > 1 and word not in text:
            continue
        if len(chosen) < MAX_WORDS and word.lower() not in f"{said} {' '.join(chosen)}".lower():
            chosen.append(word)
    return ", ".join(chosen)
