"""Files cut into functions and what lies between them, and BM25 over those passages."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cached_property
from itertools import chain, groupby
from typing import NamedTuple

from indexer.analysis.nesting import is_wrapper
from indexer.analysis.relevance.lexical import damping, rarity
from indexer.analysis.relevance.scores import Scores, raise_to, scaled
from indexer.extract.terms import count_terms, word_terms, words
from indexer.kinds import FUNCTION_KINDS, SLOT_BITS, TYPE_KINDS
from indexer.store import relevance
from indexer.store.graph import Graph, StoredSymbol

# No further file is read once this much has been, which bounds a card's time.
MAX_CHARACTERS = 4_000_000
# A method is about its type, though its text seldom says so: the qualified name counts this often.
NAME_REPEATS = 2
_PASSAGE_KINDS = FUNCTION_KINDS | TYPE_KINDS
# Comments in most languages; near enough for measuring how much code there is.
_COMMENT = re.compile(r'""".*?"""|/\*.*?(?:\*/|\Z)|#[^\n]*|//[^\n]*', re.DOTALL)
_LITERAL = re.compile(
    r""" "((?:[^"\\\n]|\\.){12,400})" | '((?:[^'\\\n]|\\.){12,400})'
    | `([^`\n]{12,400})` """,
    re.VERBOSE,
)


class Passage(NamedTuple):
    """An outermost function, or the lines of a type or file that no function has."""

    symbol: StoredSymbol
    text: str
    length: int  # in words
    code_length: int
    branches: int
    counts: Counter[str]  # of the task's terms only

    @property
    def file(self) -> int:
        return self.symbol.row >> SLOT_BITS

    @property
    def is_function(self) -> bool:
        return self.symbol.kind in FUNCTION_KINDS


class _SharedTerms(dict[str, tuple[str, ...]]):
    """For any word, its terms that the task has too."""

    def __init__(self, wanted: Collection[str]) -> None:
        self._wanted = wanted

    def __missing__(self, word: str) -> tuple[str, ...]:
        shared = self[word] = tuple([term for term in word_terms(word) if term in self._wanted])
        return shared


class Passages:
    def __init__(
        self, graph: Graph, read: Callable[[str], str], paths: Iterable[str], terms: Collection[str]
    ) -> None:
        self.by_row: dict[int, Passage] = {}
        self._holder: dict[int, int] = {}  # for each symbol, the passage that it lies in
        self._terms = terms
        shared, left = _SharedTerms(terms), MAX_CHARACTERS
        for path in paths:
            text = read(path)
            for symbol, lines in self._cut(graph.in_file(path), text.split("\n")).items():
                self.by_row[symbol.row] = _passage(symbol, "\n".join(lines), shared)
            if (left := left - len(text)) < 0:
                break
        holder = self._holder
        edges = relevance.edges_from(graph, holder)
        calls = {(holder[caller], holder[callee]) for caller, callee in edges if callee in holder}
        self.calls = [(caller, callee) for caller, callee in calls if caller != callee]
        self._damping = damping({row: one.length for row, one in self.by_row.items()})
        self._having: dict[str, list[tuple[int, int]]] = defaultdict(list)
        for row, passage in self.by_row.items():
            for term, count in passage.counts.items():
                self._having[term].append((row, count))

    def _cut(self, symbols: list[StoredSymbol], lines: list[str]) -> dict[StoredSymbol, list[str]]:
        file, *inner = symbols
        owners = [file] * len(lines)
        self._holder[file.row] = file.row
        for symbol in sorted(inner, key=lambda one: (one.start_line, -one.end_line)):
            first, last = symbol.start_line - 1, min(symbol.end_line, len(lines))
            owner = owners[first] if first < last else file
            is_nested = owner.kind in FUNCTION_KINDS and symbol.end_line <= owner.end_line
            is_nested &= not (symbol.name and is_wrapper(owner))
            if symbol.kind in _PASSAGE_KINDS and not is_nested:
                owner = symbol
                owners[first:last] = [symbol] * (last - first)
            self._holder[symbol.row] = owner.row
        texts: dict[StoredSymbol, list[str]] = defaultdict(list)
        end = 0
        for owner, run in groupby(owners):
            start, end = end, end + len(list(run))
            texts[owner] += lines[start:end]
        return texts

    @cached_property
    def literals(self) -> dict[int, set[str]]:
        """The longer strings in each passage that has any of the task's terms."""
        matching = ((row, one.text) for row, one in self.by_row.items() if one.counts)
        return {row: set(map("".join, _LITERAL.findall(text))) for row, text in matching}

    def rarity(self, term: str) -> float:
        return rarity(len(self._having.get(term, ())), len(self.by_row))

    def scores(self, terms: Mapping[str, float], rare: Callable[[str], float]) -> Scores:
        scores: Scores = defaultdict(float)
        for term, weight in terms.items():
            weight *= rare(term)
            for row, count in self._having.get(term, ()):
                scores[row] += weight * count / (count + self._damping[row])
        return scaled(scores)

    def containing(self, quote: str) -> list[int]:
        """Only the passages with the quote's rarest term are searched."""
        having = [self._having.get(term, []) for term in count_terms(quote) if term in self._terms]
        rows = [row for row, _ in min(having, key=len)] if having else self.by_row
        return [row for row in rows if quote in self.by_row[row].text]

    def gather(self, symbols: Scores) -> Scores:
        """Values of symbols as values of the passages around them; the greatest counts."""
        gathered: Scores = {}
        for row, value in symbols.items():
            if (holder := self._holder.get(row, 0)) in self.by_row:
                raise_to(gathered, holder, value)
        return gathered


def _passage(symbol: StoredSymbol, text: str, shared: _SharedTerms) -> Passage:
    found, code = words(text), words(_COMMENT.sub(" ", text))
    counted = found + words(symbol.qualified) * NAME_REPEATS
    counts = Counter(chain.from_iterable(map(shared.__getitem__, counted)))
    return Passage(symbol, text, len(found), len(code), code.count("if"), counts)
