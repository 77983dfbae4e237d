"""The signals that say how well each passage fits a task. weights.py says what each means."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import cache

from indexer.analysis.relevance.lexical import Corpus
from indexer.analysis.relevance.mentions import Mentions
from indexer.analysis.relevance.messages import Messages
from indexer.analysis.relevance.passages import Passages
from indexer.analysis.relevance.scores import Scores, Signals, log_size, scaled
from indexer.analysis.relevance.spread import Spread
from indexer.analysis.relevance.task import Task
from indexer.extract.terms import word_terms
from indexer.store.graph import Graph

# How steeply a better match of words makes a passage's callees count for more.
_CALLER_SHARPNESS = 3


def passage_signals(
    graph: Graph, corpus: Corpus, task: Task, mentions: Mentions, walk: Spread, passages: Passages
) -> Signals:
    rows = passages.by_row
    symbols = {row: one.symbol for row, one in rows.items()}
    names = {row: one.name for row, one in symbols.items()}
    outermost = {row: one.qualified.partition(".")[0] for row, one in symbols.items()}
    crowds = Counter(one.file for one in rows.values())
    lexical = {
        "text": passages.scores(task.terms, corpus.text.rarity),
        "title": passages.scores(task.title_terms, passages.rarity),
        "prose": passages.scores(task.prose_terms, passages.rarity),
    }
    return lexical | {
        "name_in_text": _name_scores(passages, names, task.terms),
        "name_in_title": _name_scores(passages, names, task.title_terms),
        "type_in_title": _name_scores(passages, outermost, task.title_terms),
        "named": passages.gather(mentions.names),
        "pointed_at": passages.gather(mentions.lines | mentions.qualified),
        "subject_line": passages.gather(mentions.subject_lines),
        "asked_for": passages.gather(mentions.asked_for),
        "frame": passages.gather(mentions.frames),
        "quoted": _quoted(task, passages, mentions),
        "near": _softened(passages.gather(walk.nearness)),
        "type_near": scaled({row: walk.nearness.get(s.parent, 0) for row, s in symbols.items()}),
        "called": _called(passages, lexical),
        "size": {row: log_size(one.code_length) for row, one in rows.items()},
        "constructor": {row: 1.0 for row, one in symbols.items() if one.kind == "constructor"},
        "callers": {row: log_size(calls) for row, calls in graph.count_calls_to(rows).items()},
        "crowd": {row: log_size(crowds[one.file]) for row, one in rows.items()},
    }


def _softened(scores: Scores) -> Scores:
    return {row: math.sqrt(value) for row, value in scaled(scores).items()}


def _name_scores(passages: Passages, names: dict[int, str], terms: Mapping[str, float]) -> Scores:
    @cache
    def score(name: str) -> float:
        shared = (term for term in dict.fromkeys(word_terms(name)) if term in terms)
        return sum(terms[term] * passages.rarity(term) for term in shared)

    return scaled({row: score(name) for row, name in names.items()})


def _quoted(task: Task, passages: Passages, mentions: Mentions) -> Scores:
    """Each quote or message is worth 1, shared between the passages that have it."""
    quotes = {quote: passages.containing(quote) for quote in task.quotes}
    quoted = {row for having in quotes.values() for row in having}
    messages = Messages(task.text)
    for row, passage in passages.by_row.items():
        strings = () if row in quoted else passages.literals.get(row, ())
        shown = set(filter(messages.shows, strings))
        key = mentions.keys.get(passage.file)
        for message in shown | ({key} if key and key in passage.text else set()):
            quotes.setdefault(message, []).append(row)
    sums: Scores = defaultdict(float)
    for having in quotes.values():
        for row in having:
            sums[row] += 1 / len(having)
    return {row: 2 * value / (1 + value) for row, value in sums.items()}


def _called(passages: Passages, lexical: Signals) -> Scores:
    callees = Counter(caller for caller, _ in passages.calls)
    callers = Counter(callee for _, callee in passages.calls)
    sums: Scores = defaultdict(float)
    for caller, callee in passages.calls:
        if match := sum(scores.get(caller, 0.0) for scores in lexical.values()):
            share = 1 / math.sqrt(callees[caller] * callers[callee])
            sums[callee] += share * math.exp(_CALLER_SHARPNESS * match)
    return _softened(sums)
