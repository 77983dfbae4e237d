"""Messages that a task shows filled in, while the tree has them with blanks or under a key."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache

from indexer.analysis.relevance.labels import STOPS, can_show, labels_in
from indexer.analysis.relevance.lexical import Corpus
from indexer.analysis.relevance.scores import Scores, strongest
from indexer.analysis.relevance.task import Task
from indexer.extract.terms import words
from indexer.store import relevance
from indexer.store.graph import Graph

# What a message must have in common with the task, besides its blanks.
MIN_CHARACTERS = 16
MIN_WORDS = 3
MAX_BLANK = 300
MAX_CATALOGS = 12
MAX_KEYS = 5
MAX_USERS = 8  # a key in more files than this is a common word
MAX_READ = 60

_BLANK = re.compile(
    r"[$#%]?\{[^{}]*\}+|%(?:\(\w+\)|\d\$)?[-+#.\d]*l*[a-zA-Z@]|\\\([^)]*\)|\$\w+|\\[nt]|(?<!\w):\w+"
)
_CATALOG = re.compile(
    r"(?i)(?:^|/)(?:translations?|locales?|locali[sz]ations?|i18n|l10n|langs?|values|en\.lproj)/"
    r"|(?:strings|messages)[^/]*\.(?:properties|xml|json|ya?ml)$|\.(?:resx|strings)$"
)
# The rest of a line after a quotation mark, a colon or a word that reports.
_CITED = re.compile(
    r"""(?im)(?:["“„«`>]|(?<!\w)'|:\s|\b(?:says?|shows?|gets?|error|message)\b)(.+)"""
)
_KEY_HOLDER = r"(?i:strings?|resources?|messages?|l10n|i18n|locale|lang|\b[mt])"
# `key: text`, `key = text`, `"key" => "text"`, `$all['key'] = 'text'` and `<string name="key">text`
_ENTRY = re.compile(
    r"""(?m)^[ \t]*(?:<\w+[ ]name="([\w.-]+)"[^>\n]*>(?:\s*<value>)?([^<]+)
    | (?:\$\w+\[)?["']?([\w.-]+)["']?\]?[ ]*(?:=>|[:=])[ ]*
      (?:[|>]-?\n[ ]*)?["']?(.+?)["']?[,;]?$)""",
    re.VERBOSE,
)


class Messages:
    def __init__(self, text: str, *, is_loose: bool = False) -> None:
        """`is_loose` allows for retyping: another letter case, and no stop at the end."""
        self._is_loose = is_loose
        self._text = " ".join((text.lower() if is_loose else text).split())
        self.shows = cache(self._find_shows)

    def _find_shows(self, message: str) -> bool:
        """Whether the task has the message's fixed parts, in their order."""
        plain = " ".join(message.replace('\\"', '"').replace("\\'", "'").split())
        parts = [part for one in _BLANK.split(plain) if (part := one.strip())]
        if self._is_loose:
            parts = [part for one in parts if (part := one.lower().rstrip(STOPS))]
        longest = max(parts, key=len, default="")
        if sum(map(len, parts)) < MIN_CHARACTERS or longest not in self._text:
            return False
        if len(words(" ".join(parts))) < MIN_WORDS or " " not in longest:
            return False
        # Each part is taken where it first follows, so that the search stays linear.
        rest = "".join(f"(?>.{{0,{MAX_BLANK}}}?{re.escape(part)})" for part in parts[1:])
        return bool(re.search(re.escape(parts[0]) + rest, self._text))


def _keys_in(catalogs: Iterable[str], task: Task) -> Iterator[str]:
    """Of each catalog, those of the title's labels come first."""
    labels = {label.lower() for label in labels_in(task.goal)}
    # Elsewhere, a phrase in another letter case is just the writer's own.
    cited = " | ".join([task.goal, *_CITED.findall(task.text)])
    copied, retyped = Messages(task.text), Messages(cited, is_loose=True)
    for catalog in catalogs:
        entries = [
            (tag or key, tagged or text) for tag, tagged, key, text in _ENTRY.findall(catalog)
        ]
        yield from (key for key, text in entries if text.strip(STOPS).lower() in labels)
        yield from (key for key, text in entries if copied.shows(text) or retyped.shows(text))


def _use_of(key: str) -> re.Pattern[str]:
    """After a dot, a key of one word is mostly a member of something else."""
    name = re.escape(key)
    dotted = rf"\.{name}" if len(words(key)) > 1 else rf"""\.{name}["'`]|{_KEY_HOLDER}\.{name}"""
    return re.compile(rf"""(?:["'`:]{name}|{dotted})(?![\w-])""")


def key_users(
    graph: Graph, read: Callable[[str], str], corpus: Corpus, task: Task, matches: Scores
) -> dict[int, str]:
    """The code and templates that use the key of a message in the task, each with that key."""
    catalogs = {f: score for f, score in matches.items() if _CATALOG.search(corpus.code[f].path)}
    paths = sorted(corpus.code[file].path for file in strongest(catalogs, MAX_CATALOGS))
    keys = dict.fromkeys(_keys_in(map(read, paths), task))
    users: dict[int, str] = {}
    for key in list(keys)[:MAX_KEYS]:
        used = _use_of(key)
        files = relevance.files_with_word(graph, key) - catalogs.keys()
        candidates = sorted((corpus.code[f].path, f) for f in files if can_show(corpus, f))
        found = [file for path, file in candidates[:MAX_READ] if used.search(read(path))]
        for file in found if len(found) <= MAX_USERS else ():
            users.setdefault(file, key)
    return users
