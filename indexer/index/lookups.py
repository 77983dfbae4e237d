"""The API's part for text search, the index's status, and running a command."""

import os
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from indexer.analysis.limits import DEFAULT_LIMIT
from indexer.index.base import IndexBase, check_counts, several
from indexer.store.graph import Graph

if TYPE_CHECKING:
    from indexer.analysis.status import Status
    from indexer.runner import Run
    from indexer.search.matches import Matches


class LookupQueries(IndexBase):
    def search(
        self,
        pattern: str,
        *,
        regex: bool = False,
        word: bool = False,
        ignore_case: bool = False,
        within: str | Sequence[str] = (),
        languages: str | Sequence[str] = (),
        limit: int = DEFAULT_LIMIT,
    ) -> "Matches":
        """The lines of the indexed files that hold `pattern`; the first `limit` are listed.

        `within` takes files, folders and globs; `languages` takes names and file extensions.
        """
        from indexer.scan.explain import why_left_out
        from indexer.search.matches import search
        from indexer.search.ripgrep import Query, Ripgrep

        check_counts(limit=limit)
        settings, query = self._settings(), Query(pattern, regex, word, ignore_case)
        question = partial(
            search,
            ripgrep=Ripgrep(self.root, query, settings, self._warn),
            places=[self._relative(place) for place in several(within) if place],
            languages=list(filter(None, several(languages))),
            limit=limit,
            why_left_out=partial(why_left_out, self.root, settings),
        )
        found = self._ask(question)
        if not found.total:
            self._warn_if_sparse("a match may be there")
        return found

    def status(self, path: str = "") -> "Status":
        """What is indexed in the tree or under `path`, and why a file is in or out."""
        from indexer.analysis.status import status
        from indexer.scan.explain import why_left_out
        from indexer.scan.listing import list_tree
        from indexer.scan.paths import index_path
        from indexer.scan.role_sources import read_role_rules
        from indexer.scan.sparse import EMPTY_SUBMODULE, SPARSE, empty_submodules, sparse_places
        from indexer.store.lookups import file_at

        place = self._relative(path) if path else ""

        def question(graph: Graph) -> "Status":
            settings, read, file = self._settings(), self._reader(), file_at(graph, place)
            reason = file.skipped if file else None
            if place and not file:
                reason = why_left_out(self.root, settings, place)
            if reason:
                return status(graph, place, read, is_indexed=False, reason=reason, left_out={})
            listing = list_tree(self.root, settings)
            if file:
                rules = read_role_rules(
                    self.root, settings, graph.paths(), sorted(listing.controls)
                )
                reason = rules.explain(place, read(place))
            left_out = {index_path(one): why for one, why in listing.left_out.items()}
            left_out |= dict.fromkeys(sparse_places(self.root), SPARSE)
            left_out |= dict.fromkeys(empty_submodules(self.root), EMPTY_SUBMODULE)
            return status(graph, place, read, is_indexed=True, reason=reason, left_out=left_out)

        return self._ask(question)

    def run(self, command: Sequence[str], *, limit: int = DEFAULT_LIMIT) -> "Run":
        """Run a command in the starting folder, with no shell, and keep its output in a log.

        The answer holds the first errors and the last `limit` lines (0: all).
        """
        from indexer.runner import run

        check_counts(limit=limit)
        folder = self._start if os.path.isdir(self._start) else self.root
        return run(self.root, folder, several(command), limit or None, self._settings())
