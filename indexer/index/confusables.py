"""The API's part for look-alike files."""

from typing import TYPE_CHECKING

from indexer.analysis.limits import DEFAULT_LIMIT
from indexer.index.base import IndexBase, check_counts
from indexer.store.graph import Graph

if TYPE_CHECKING:
    from indexer.analysis.confusables import Confusables


class ConfusableQueries(IndexBase):
    def confusables(self, path: str = "", *, limit: int = DEFAULT_LIMIT) -> "Confusables":
        """The groups of files that can be taken for one another, the riskiest first.

        `path` keeps the groups with a member at or under it; `limit` caps them (0: all).
        """
        from indexer.analysis.confusables import confusables
        from indexer.analysis.place import known_place

        check_counts(limit=limit)
        place = self._relative(path) if path else ""

        def question(graph: Graph) -> "Confusables":
            return confusables(graph, known_place(graph, place), limit or None)

        return self._ask(question)
