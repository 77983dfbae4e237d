"""The words by which a task can find a file. Tasks are cut into terms by the same rules."""

import re
import unicodedata
from collections import Counter
from functools import lru_cache
from itertools import chain, pairwise
from typing import Final, NamedTuple

from Stemmer import Stemmer

from indexer.extract.hosts import code_in, host_of, host_token
from indexer.kinds import Flag
from indexer.languages.registry import is_xml_named_like_code
from indexer.model import FileRow, Outline
from indexer.scan.data import is_data

# Only source code is indexed whole, which keeps a build cheap. In characters: the opening that
# counts of prose, and of tests and the code that no one edits (with all of their names).
PROSE_OPENING, OTHER_OPENING = 8000, 2500
MAX_WORD = 60
# Ends a posting's term. `END_OF_COUNTS` sorts just after it, which bounds a term's postings.
COUNT_MARK, END_OF_COUNTS = ".", "/"

# Kana, Han and Hangul have no spaces between words, or glue particles to them.
_UNSPACED = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af"
# Such ranges are slow to compile, so that waits for a text that is not ASCII.
_WORD = rf"[{_UNSPACED}]+|[^\W{_UNSPACED}]+"
_UNSPACED_RUN = rf"[{_UNSPACED}]"
_PART = re.compile(
    r"""  [A-Z]{2,}s(?![a-z])           # URLs
        | [A-Z]+(?![a-z])               # HTTP
        | [A-Z]?[^\W\dA-Z_]+            # Response
        | (?<!\d)\d[A-Za-z](?![a-z\d])  # 3d
        | (?<!\d)\d{3}(?!\d)            # 404; other numbers are mostly data
    """,
    re.VERBOSE,
)
_SEPARATORS = bytes(code for code in range(128) if not re.match(r"\w", chr(code)))
_SPACE_OUT = bytes.maketrans(_SEPARATORS, b" " * len(_SEPARATORS))
_MAX_REMEMBERED = 1 << 16
_PROSE = re.compile(r"(?:\.(?:mdx?|rst|txt|adoc|tex|json|xml|ipynb)|(?:^|/)[^./]+)$", re.IGNORECASE)


class Field:
    """Where in a file a term stands. Tests are kept apart, so that they skew no statistics."""

    TEXT: Final = "t"
    NAMES: Final = "n"
    PATH: Final = "p"
    TEST: Final = "x"


class FileTerms(NamedTuple):
    # One token for each term of each field: the field, the term, COUNT_MARK and its count.
    postings: str
    text_length: int
    names_length: int
    path_length: int


def words(text: str) -> list[str]:
    if text.isascii():
        return text.encode().translate(_SPACE_OUT).decode().split()
    return re.findall(_WORD, unicodedata.normalize("NFKC", text))


@lru_cache(maxsize=_MAX_REMEMBERED)
def stem(word: str) -> str:
    # A stemmer may not be shared between threads, and making one costs little.
    return str(Stemmer("english", 0).stemWord(word.replace("_", "").lower()))


def word_parts(word: str) -> list[str]:
    """An identifier's parts and its whole; for unspaced scripts, each pair of characters."""
    if not word.isascii() and re.match(_UNSPACED_RUN, word):
        return list(map("".join, pairwise(word))) or [word]
    parts = _PART.findall(word) if len(word) <= MAX_WORD else []
    is_compound = parts and parts != [word.strip("_")] and not word[0].isdigit()
    return [*parts, word] if is_compound else parts


@lru_cache(maxsize=_MAX_REMEMBERED)
def word_terms(word: str) -> tuple[str, ...]:
    return tuple(map(stem, word_parts(word)))


class _RunTerms(dict[bytes, tuple[str, ...]]):
    """The terms of each run of UTF-8 between ASCII separators, which is mostly one word."""

    def __missing__(self, run: bytes) -> tuple[str, ...]:
        if len(self) >= _MAX_REMEMBERED:
            self.clear()
        text = run.decode()
        parts = word_parts(text) if run.isascii() else chain(*map(word_parts, words(text)))
        terms = self[run] = tuple(map(stem, parts))
        return terms


_RUN_TERMS = _RunTerms()


def count_terms(text: str) -> Counter[str]:
    """The terms of all of a text's `words`. Cutting bytes and a plain lookup keep the loop in C."""
    encoded = unicodedata.normalize("NFKC", text).encode(errors="replace")
    runs = encoded.translate(_SPACE_OUT).split()
    return Counter(chain.from_iterable(map(_RUN_TERMS.__getitem__, runs)))


def path_words(path: str) -> str:
    """A path without its extension, which says nothing of what the file is about."""
    return re.sub(r"(?<=[^/])\.\w+$", "", path)


def file_terms(file: FileRow, text: str, outlines: list[Outline]) -> FileTerms | None:
    """None for data, and for tests and built files that are not code: no task starts there."""
    if not file.language and (
        file.role != "source" or is_data(file.path) or is_xml_named_like_code(file.path, text)
    ):
        return None
    names = " ".join(one.name for one in outlines if not one.flags & Flag.LOCAL)
    path = path_words(file.path)
    host = host_of(file.path) if file.role == "source" else None
    named = set(words(code_in(host.form, text))) if host else ()
    if file.role != "source":
        text = text[:OTHER_OPENING]
    elif not file.language and _PROSE.search(file.path):
        text = text[:PROSE_OPENING]
    if file.role == "test":
        # A test's name is a sentence: its words count, but no one asks for it as a whole.
        counts = count_terms(f"{path} {names.replace('_', ' ')} {text}")
        return FileTerms(_postings(Field.TEST, counts), counts.total(), 0, 0)
    fields = {
        Field.TEXT: count_terms(text),
        Field.NAMES: count_terms(names),
        Field.PATH: count_terms(path),
    }
    postings = [_postings(field, counts) for field, counts in fields.items()]
    postings += sorted({host_token(one) for one in named if not one[0].isdigit()})
    return FileTerms(" ".join(postings), *(counts.total() for counts in fields.values()))


def _postings(field: str, counts: Counter[str]) -> str:
    return " ".join([f"{field}{term}{COUNT_MARK}{count}" for term, count in counts.items()])
