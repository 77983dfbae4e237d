"""The few files that have, as a whole string, a label that the title quotes."""

import re
from collections.abc import Callable

from indexer.analysis.areas import is_illustration
from indexer.analysis.relevance.lexical import Corpus
from indexer.analysis.relevance.scores import Scores, strongest
from indexer.analysis.relevance.title import is_by_the_way
from indexer.extract.hosts import host_of
from indexer.extract.terms import words
from indexer.store import relevance
from indexer.store.graph import Graph

MAX_LABELS = 3
MAX_HOLDERS = 6  # a label in more files than this is a common phrase
MAX_READ = 120
_QUOTED = re.compile(
    r"""["“„«]([^"“”«»\n]{5,160})["”“»]|(?<!\w)['\u2018]([^'\u2019\n]{5,160})['\u2019](?!\w)"""
)
_OPTION = re.compile(r"(?<![\w-])--[A-Za-z][\w-]+")
# A variable of the environment, a key of some settings, or a route.
_KEY = re.compile(r"(?<![\w./-])(?:\w*_\w+|/[\w/-]+)(?![\w(/-]|\.\w)", re.ASCII)
STOPS = " .…:!"


def labels_in(title: str) -> list[str]:
    """Those of several words, without the stops at their end, which people drop; and options."""
    quoted = ("".join(groups).strip(STOPS) for groups in _QUOTED.findall(title))
    phrases = [one for one in quoted if len(words(one)) > 1 and " " in one]
    return [*phrases, *_subjects(_OPTION, title)][:MAX_LABELS]


def keys_in(title: str) -> list[str]:
    return _subjects(_KEY, title)[:MAX_LABELS]


def _subjects(form: re.Pattern[str], title: str) -> list[str]:
    return [one for one in form.findall(title) if not is_by_the_way(title, one)]


def label_holders(
    graph: Graph, read: Callable[[str], str], corpus: Corpus, labels: list[str], matches: Scores
) -> Scores:
    """A comment or a longer sentence that has the words does not count."""
    found: Scores = {}
    for label in labels:
        whole = re.compile(
            rf"""(?m)(?:^|["'`>}}])[ \t]*{re.escape(label)}[{STOPS}]*(?:$|["'`<{{])"""
        )
        files = {f: matches.get(f, 0.0) for f in relevance.files_with_word(graph, label)}
        shown = {file: score for file, score in files.items() if can_show(corpus, file)}
        holders = [f for f in strongest(shown, MAX_READ) if whole.search(read(corpus.code[f].path))]
        for file in holders if len(holders) <= MAX_HOLDERS else ():
            found[file] = max(found.get(file, 0.0), len(holders) ** -0.5)
    return found


def can_show(corpus: Corpus, file: int) -> bool:
    """Whether it is code or a template of the project's own, and no example."""
    one = corpus.code.get(file)
    if not one or one.role != "source" or is_illustration(one.path):
        return False
    host = host_of(one.path)
    return bool(one.language or (host and host.form != "settings"))
