"""The API's questions about symbols and the call graph."""

import os
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from typing import TYPE_CHECKING, Any, get_args

from indexer.analysis.limits import (
    DEFAULT_LIMIT,
    DEFINITIONS,
    MAX_DEPTH,
    OVERVIEW_CALLERS,
    SHOWN_LINES,
)
from indexer.errors import MapgenError, NotFoundError
from indexer.index.base import check_counts
from indexer.index.naming import SymbolNaming, split_path
from indexer.scan.data import is_data
from indexer.store.graph import Graph, StoredSymbol

if TYPE_CHECKING:
    from indexer.analysis.call_tree import CallTrees, Direction
    from indexer.analysis.callers import Callers
    from indexer.analysis.diagram import Diagram, Level
    from indexer.analysis.excerpts import Shown


class CallQueries(SymbolNaming):
    def callers(
        self, symbol: str, *, limit: int = DEFAULT_LIMIT, within: str = "", tests: bool = False
    ) -> "Callers":
        """Who calls each definition that `symbol` names. Raises NotFoundError if none does.

        `limit` caps the callers listed for each (0: all). `within` keeps the callers under one
        path, and `tests` those in tests.
        """
        from indexer.analysis.callers import CallerFinder, Callers
        from indexer.analysis.lookup import called_there_first

        check_counts(limit=limit)

        def question(graph: Graph) -> Callers:
            place = self._place(graph, within)
            finder = CallerFinder(self.root, graph, self._reader(), place, tests=tests)
            symbols = self._definitions(graph, symbol)
            if within or tests:
                symbols = called_there_first(graph, symbols, finder.is_wanted)
            listed = symbols[: _most_definitions(limit, DEFAULT_LIMIT)]
            # A name with too many definitions to list gets an overview, which reads few files.
            is_overview = len(listed) < len(symbols) and limit <= DEFAULT_LIMIT
            limits = [limit] + [min(limit, OVERVIEW_CALLERS) if is_overview else limit] * len(
                listed
            )
            definitions = [
                finder.describe(one, most or None)
                for one, most in zip(listed, limits, strict=False)
            ]
            if not any(one.total for one in definitions):
                self._warn_of_unread(graph, symbols)
            return Callers(len(symbols), definitions)

        return self._ask(question, with_data=_names_data(symbol))

    def caller_tree(
        self, symbol: str, *, depth: int = 2, limit: int = DEFAULT_LIMIT, within: str = ""
    ) -> "CallTrees":
        """The callers of `symbol`, their callers, and so on for `depth` steps."""
        return self._call_trees("callers", symbol, depth, limit, within)

    def callees(
        self, symbol: str, *, depth: int = 1, limit: int = DEFAULT_LIMIT, within: str = ""
    ) -> "CallTrees":
        """What `symbol` calls, what those call, and so on for `depth` steps."""
        return self._call_trees("callees", symbol, depth, limit, within)

    def show(self, target: str, *, limit: int = SHOWN_LINES) -> "Shown":
        """The code of a symbol, a file or `FILE:FROM-TO`: at most `limit` lines of each match."""
        from indexer.analysis.excerpts import Shown, excerpts, find_spans, line_span

        check_counts(limit=limit)
        target = os.fspath(target)

        def question(graph: Graph) -> Shown:
            rooted, read = self._from_root(graph, target), self._reader()
            try:
                spans = find_spans(graph, rooted, read)
            except NotFoundError as error:
                unlisted = self._unlisted(graph, target, rooted, error)
                spans = [line_span(graph, one.holder.file, one.line) for one in unlisted]
            listed = spans[: _most_definitions(limit, SHOWN_LINES)]
            return Shown(len(spans), excerpts(graph, listed, limit or None, read))

        return self._ask(question)

    def export(self) -> Iterator[dict[str, Any]]:
        """Every symbol and every resolved call, as the records of `export --format jsonl`."""
        from indexer.analysis.export import records

        graph = self._open()
        try:
            with closing(graph.database):
                yield from records(graph)
        except sqlite3.DatabaseError as error:  # too late to start again, unlike other questions
            self._session.discard(error)
            raise MapgenError("the export broke off at a damaged cache; run it again") from error

    def diagram(self, level: "Level" = "folder", *, within: str = "", limit: int = 0) -> "Diagram":
        """How the folders, files or symbols under `within` depend on each other.

        `limit` keeps that many of the best-connected nodes (0: all).
        """
        from indexer.analysis.diagram import Level, diagram

        check_counts(limit=limit)
        if level not in get_args(Level):
            raise MapgenError(f"the level is {level!r}; choose folder, file or symbol")
        return self._ask(lambda graph: diagram(graph, level, self._place(graph, within), limit))

    def _call_trees(
        self, direction: "Direction", symbol: str, depth: int, limit: int, within: str
    ) -> "CallTrees":
        from indexer.analysis.call_tree import CallTrees, call_trees
        from indexer.analysis.lookup import called_there_first, is_under, without_copies

        check_counts(limit=limit)
        if not 1 <= depth <= MAX_DEPTH:
            raise MapgenError(f"the depth is {depth}; choose one from 1 to {MAX_DEPTH}")

        def question(graph: Graph) -> CallTrees:
            symbols, place = self._definitions(graph, symbol), self._place(graph, within)
            if place and direction == "callers":
                symbols = called_there_first(graph, symbols, lambda path, _: is_under(path, place))
            listed = without_copies(symbols)[: max(1, limit // 10)] if limit else symbols
            trees = call_trees(graph, listed, direction, depth=depth, limit=limit, within=place)
            if direction == "callers":
                uncalled = [s for s, t in zip(listed, trees, strict=True) if not t.total]
                self._warn_of_text(graph, uncalled)
                self._warn_of_unlinked(graph, uncalled)
            drawn = set(listed)
            others = [one.public() for one in symbols if one not in drawn][:DEFINITIONS]
            return CallTrees(direction, len(symbols), trees, others, place)

        return self._ask(question, with_data=_names_data(symbol))

    def _warn_of_text(self, graph: Graph, uncalled: list[StoredSymbol]) -> None:
        from indexer.analysis.text_uses import TextUseFinder
        from indexer.render.text import some

        finder = TextUseFinder(graph, self._reader())
        for symbol in uncalled:
            if places := finder.places(symbol, with_strings=True):
                lines = some([f"{path}:{line}" for path, line in places])
                self._warn(f"a template, a setting or a string names {symbol.name}: {lines}")

    def _warn_of_unread(self, graph: Graph, symbols: list[StoredSymbol]) -> None:
        """An answer of no callers is trusted, so it says which code it has not seen."""
        from indexer.analysis.text_spellings import is_distinctive
        from indexer.render.text import some
        from indexer.store.lookups import minified_templates

        self._warn_of_skipped(graph, symbols)
        name, read = symbols[0].name, self._reader()
        templates = minified_templates(graph) if is_distinctive(name) else []
        if unread := [one for one in templates if name in read(one)]:
            self._warn(f"{name} is also in {some(unread)}: minified, so not indexed")
        self._warn_if_sparse("a caller may be there")
        self._warn_if_excluding("a caller may be there")

    def _definitions(self, graph: Graph, text: str) -> list[StoredSymbol]:
        from indexer.analysis.lookup import find_symbols, most_called_first
        from indexer.store.lookups import unparsed_code

        text = os.fspath(text)
        name, read = re.split(r"[.:]", text)[-1], self._reader()
        unparsed = unparsed_code(graph) if name.isidentifier() else []
        if unseen := [path for path in unparsed if name in read(path)]:
            self._warn(f"{name} is also in code that could not be parsed: {', '.join(unseen)}")
        rooted = self._from_root(graph, text)
        try:
            symbols = find_symbols(graph, rooted, read)
        except NotFoundError as error:
            self._warn_if_sparse("it may be defined there")
            what, holder, line = self._unlisted(graph, text, rooted, error)[0]
            raise NotFoundError(
                f"{text} is {what}, set at {holder.file}:{line}, and its uses are not tracked; "
                "`mapgen search -w NAME` finds them"
            ) from None
        if any(one.family == "c" for one in symbols):
            from indexer.analysis.prototypes import in_place_of_prototypes

            symbols = in_place_of_prototypes(graph, symbols)
        return most_called_first(graph, symbols)

    def _place(self, graph: Graph, within: str) -> str:
        from indexer.analysis.lookup import paths_under

        place = self._relative(within) if within else ""
        if place:
            paths_under(graph, place)
        return place


def _names_data(symbol: str) -> bool:
    """Otherwise, what data files hold has no bearing on the symbol's calls."""
    return is_data(split_path(os.fspath(symbol))[0])


def _most_definitions(limit: int, default: int) -> int | None:
    return None if not limit else DEFINITIONS if limit <= default else limit
