"""Reading a task's text: its terms, and the names, places and code that it quotes."""

import math
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from indexer.analysis.logs import ESCAPES
from indexer.analysis.relevance.places import Place, read_places
from indexer.analysis.relevance.title import subject_of, title_of, without_fields
from indexer.errors import MapgenError
from indexer.extract.terms import count_terms, stem, word_parts, words

# Of a longer text, the opening and the end count: a pasted log has its error last.
MAX_CHARACTERS = 24_000
MAX_DETAILS = 400
# A task up to this long is an instruction, and means what it names. A report names much else.
MAX_BRIEF = 240
MAX_TERMS = 250
MAX_QUOTES = 80
MIN_QUOTE = 20
# How much more a term weighs for the logarithm of its count.
REPETITION = 0.6

_STOP_WORDS = """a about after all also am an and any are as at be because been but by can could
    did do does doesn don e for from g had has have he her here his how i if in into is isn it its
    just like ll m me my no not of on or our please s she should so some such t than thank that the
    their them then there these they this those to us ve was we were what when where which while
    who why will with would you your"""
_STOP_TERMS = frozenset(map(stem, _STOP_WORDS.split()))

_COMMENT = re.compile(r"<!--.{0,2000}?-->", re.DOTALL)
_URL = re.compile(r"https?://[^\s)>\]]+", re.ASCII)
_FENCED = re.compile(r"^ *(```|~~~).*?(?:^ *\1|\Z)", re.DOTALL | re.MULTILINE)
_CODE_LINE = re.compile(
    r"^(?:\t| {2,}|>>>|\.\.\. |\$ |In \[|from \S+ import|import |def |class )| = "
)
_NAME = re.compile(r"[A-Za-z_$][\w$]*(?:(?:\.|::|->|#)[A-Za-z_$][\w$]*)*", re.ASCII)
_NAME_SEPARATOR = re.compile(r"\.|::|->|#")
# Go writes `(*Cart).Total`, and PHP `Shop\Cart`.
_RECEIVER = re.compile(r"\(\*?(\w+)(?:\[\.\.\.\])?\)(?=\.\w)")
_BACKSLASH = re.compile(r"(?<=\w)\\(?=[A-Z]\w*(?>(?:\\[A-Z]\w*)*)(?![\w\\.]))")
_SPELLED_AS_CODE = re.compile(r"[_.:#>]|.[A-Z]")
_QUOTED = re.compile(r"""`([^`\n]+)`|"([^"\n]+)"|'([^'\n]+)'|(?:Error|Exception|Warning): (.+)""")

Phrase = tuple[str, str, str]


class Name(NamedTuple):
    segments: tuple[str, ...]
    in_title: bool
    is_code: bool  # spelled or marked so that it is no ordinary word
    ending: str = ""  # a `?`, `!` or `=` after it, which in Ruby may be part of it


@dataclass(frozen=True)
class Task:
    text: str
    is_brief: bool
    goal: str  # the title
    details: str  # the opening of the sentences that follow it
    # Each term's weight: in the whole text, in the title, and in the sentences outside code.
    terms: dict[str, float]
    title_terms: dict[str, float]
    prose_terms: dict[str, float]
    spellings: dict[str, str]  # for each term, a word of the text that has it
    names: list[Name]
    places: list[Place]  # of a traceback, the innermost frame first
    quotes: list[str]
    phrases: frozenset[Phrase]

    def phrases_in(self, text: str) -> frozenset[Phrase]:
        return self.phrases.intersection(_triples(text) if self.phrases else ())


def read_task(text: str) -> Task:
    text = ESCAPES.sub("", text)  # the colours of a piped test run
    text = "\n".join(text.encode(errors="replace").decode().lstrip("\ufeff").splitlines()).strip()
    text = without_fields(text).strip()
    if not text:
        raise MapgenError("the task is empty; describe it in words, or pass `-` and pipe it in")
    if len(text) > MAX_CHARACTERS:
        text = f"{text[: MAX_CHARACTERS // 2]}\n{text[-MAX_CHARACTERS // 2 :]}"
    text = _COMMENT.sub("", unicodedata.normalize("NFC", text)).strip() or text
    goal = title_of(text)
    title, is_brief = subject_of(text, goal), len(text) <= MAX_BRIEF
    plain = _URL.sub(lambda url: " ".join(url[0].split("/")[3:][-2:]), text)
    prose = "\n".join(
        line for line in _FENCED.sub("", plain).split("\n") if not _CODE_LINE.search(line)
    )
    title_terms = _weighted(title)
    terms = _weighted(f"{title}\n{prose}", plain)
    terms = {term: terms.get(term, 1.0) for term in list(title_terms | terms)[:MAX_TERMS]}
    return Task(
        text=text,
        is_brief=is_brief,
        goal=goal,
        details=" ".join(prose.split(goal, 1)[-1].split())[:MAX_DETAILS],
        terms=terms,
        title_terms=dict.fromkeys(_joined_terms(title), 1.0) | title_terms,
        prose_terms={term: one for term, one in _weighted(prose).items() if term in terms},
        spellings=_spellings(text),
        names=_names(plain, title),
        places=read_places(text, title, is_brief=is_brief),
        phrases=frozenset(one for one in _triples(text) if sum(map(_is_telling, one)) > 1),
        quotes=_quotes(text),
    )


def _weighted(text: str, counted: str = "") -> dict[str, float]:
    """Terms by their first place in `text`, weighted by their count in `counted` (or `text`)."""
    counts = count_terms(counted or text)
    return {
        term: 1 + REPETITION * math.log(counts[term])
        for term in (*count_terms(text), *counts)
        if counts[term] and term not in _STOP_TERMS
    }


def _spellings(text: str) -> dict[str, str]:
    parts = (part for word in reversed(words(text)) for part in word_parts(word))
    return {stem(part): part for part in parts}


def _joined_terms(text: str) -> list[str]:
    """Neighbouring words as one identifier: "content type" for `ContentType`."""
    kept = [
        word if word.isascii() and stem(word) not in _STOP_TERMS else "" for word in words(text)
    ]
    return [stem(a + b) for a, b in pairwise(kept) if a and b]


def _names(text: str, title: str) -> list[Name]:
    text, title = (_BACKSLASH.sub("::", _RECEIVER.sub(r"\1", one)) for one in (text, title))
    in_title = set(_NAME.findall(title))
    is_code: dict[str, bool] = {}
    endings: dict[str, str] = {}
    for match in _NAME.finditer(text):
        name, after = match[0], text[match.end() : match.end() + 1]
        marked = after in ("(", "`") or bool(_SPELLED_AS_CODE.search(name))
        if marked or stem(name) not in _STOP_TERMS:
            is_code[name] = marked or is_code.get(name, False)
            if after in ("?", "!", "="):
                endings[name] = after
    return [
        Name(tuple(_NAME_SEPARATOR.split(name)), name in in_title, marked, endings.get(name, ""))
        for name, marked in list(is_code.items())[: 2 * MAX_TERMS]
    ]


def _triples(text: str) -> Iterator[Phrase]:
    found = words(text.lower())
    return zip(found, found[1:], found[2:], strict=False)


def _is_telling(word: str) -> bool:
    return len(word) > 1 and not word.isdigit() and stem(word) not in _STOP_TERMS


def _quotes(text: str) -> list[str]:
    """Lines and quoted strings that may stand in the source as they are."""
    lines = (line.strip().lstrip("+->0123456789 \t") for line in text.split("\n"))
    code = [line for line in lines if not line.startswith(("import ", "from ", "File "))]
    quoted = ["".join(groups).strip() for groups in _QUOTED.findall(text)]
    long_enough = (one for one in (*quoted, *code) if len(one) >= MIN_QUOTE and len(words(one)) > 1)
    return list(dict.fromkeys(long_enough))[:MAX_QUOTES]
