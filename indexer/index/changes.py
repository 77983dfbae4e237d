"""The API's questions about a change."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from indexer.errors import MapgenError
from indexer.index.base import check_counts, several
from indexer.index.naming import SymbolNaming
from indexer.store.graph import Graph

if TYPE_CHECKING:
    from indexer.analysis.change.tree import Tree
    from indexer.analysis.check.findings import Check
    from indexer.analysis.impact.reach import Impact

IMPACT_LIMIT = 20
CHECK_LIMIT = 40
# Of the changed symbols that nothing reaches, how many are looked for by name.
_MAX_SEARCHED = 10


class ChangeQueries(SymbolNaming):
    def impact(
        self,
        targets: Sequence[str] = (),
        *,
        since: str | None = None,
        depth: int | None = None,
        limit: int = IMPACT_LIMIT,
    ) -> "Impact":
        """The code and the tests that symbols, files or folders reach; by default, the change.

        The change is all that differs from the last commit, or from where the branch left `since`.
        `depth` is the most steps to follow (0: all; None: until the answer gets too wide), and
        `limit` caps each list (0: all). Raises NotFoundError for an unknown target.
        """
        from indexer.analysis.impact.reach import trace
        from indexer.analysis.impact.seeds import named_seeds, seeds_of

        check_counts(depth=depth, limit=limit)
        if targets and since is not None:
            raise MapgenError("symbols or files are given together with --since; drop one of them")
        names = several(targets or ())

        def question(graph: Graph) -> "Impact":
            tree = self._tree(graph)
            if names:
                seeds = named_seeds(
                    tree, {self._from_root(graph, one): self._relative(one) for one in names}
                )
            else:
                seeds = seeds_of(tree, tree.edits(since))
            found = trace(tree, seeds, depth, limit or None)
            is_reached = any(one.confidence != "possible" for one in (*found.code, *found.tests))
            if (found.changed or found.removed) and not is_reached:
                self._warn_if_excluding("code there may reach it")
                first = found.changed[:_MAX_SEARCHED]
                files = dict.fromkeys(one.partition("::")[0] for one in first)
                symbols = [one for path in files for one in graph.in_file(path) if one.id in first]
                self._warn_of_unlinked(graph, symbols)
                self._warn_of_skipped(graph, symbols)
            if found.changed or found.removed:
                self._warn_if_sparse("code and tests there are not listed")
            return found

        return self._ask(question)

    def check(self, *, since: str | None = None, limit: int = CHECK_LIMIT) -> "Check":
        """The mistakes in the change, the gravest first. `limit` caps those listed (0: all)."""
        from indexer.analysis.check.run import check_change
        from indexer.tasks.store import TaskStore

        check_counts(limit=limit)
        card = TaskStore(self.root, self._warn).current_card()
        files, avoid = (card.files, card.avoid) if card else ([], [])
        found = self._ask(
            lambda graph: check_change(self._tree(graph), since, files, avoid, limit or None)
        )
        if found.files:
            self._warn_if_sparse("the uses there are not checked")
        return found

    def _tree(self, graph: Graph) -> "Tree":
        from indexer.analysis.change.tree import Tree

        return Tree(self.root, graph, self._settings(), self._reader(), self._warn)
