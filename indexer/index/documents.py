"""The API's part for `build`, the map and the committed documents."""

from importlib import import_module
from typing import TYPE_CHECKING

from indexer.errors import MapgenError
from indexer.index.base import IndexBase
from indexer.store.cache import FOLDER, own_folder
from indexer.store.graph import Graph

if TYPE_CHECKING:
    from indexer.analysis.map.outline import OutlinePlan
    from indexer.analysis.map.plan import Plan
    from indexer.analysis.map.records import FileOutline, Map
    from indexer.analysis.summary import Built, Document

MAP_FILE, CONFUSABLES_FILE = "MAP.md", "CONFUSABLES.md"
# A group takes more tokens than this, unless it is folded into the line of another.
_MIN_GROUP_TOKENS = 5


class DocumentQueries(IndexBase):
    def build(self, *, budget: int | None = None, check: bool = False) -> "Built":
        """Bring the index and the documents up to date; with `check`, only compare the documents.

        `budget` caps each document, in tokens; the default is that of the settings.
        """
        from indexer.analysis.summary import Built, index_counts
        from indexer.store.derived import remembered

        tokens = self._budget(budget)

        def question(graph: Graph) -> "Built":
            counts = remembered(self.root, graph, "counts", "", lambda: index_counts(graph))
            texts = {
                MAP_FILE: self._root_map(graph, tokens),
                CONFUSABLES_FILE: remembered(
                    self.root, graph, "confusables", tokens, lambda: _confusables(graph, tokens)
                ),
            }
            documents = [self._keep(name, text, check) for name, text in texts.items()]
            if any(one.state != "current" for one in documents):
                self._warn_if_sparse("these documents differ from a full checkout's")
            read, linked = len(self._changes.read), len(self._changes.linked)
            return Built(**counts, read=read, linked=linked, documents=documents)

        return self._ask(question, meanwhile=_load_analysis)

    def map(self, path: str = "", *, budget: int | None = None) -> str:
        """The map of the repository or of a folder, or the outline of a file, as Markdown."""
        place, tokens = self._relative(path) if path else "", self._budget(budget)
        if not place:
            return self._ask(lambda graph: self._root_map(graph, tokens))
        return self._ask(lambda graph: self._map(graph, place, tokens))

    def map_data(self, path: str = "", *, budget: int | None = None) -> "Map | FileOutline":
        """The same as records. The budget then holds for their JSON, which is wordier."""
        from indexer.render.budget import as_json
        from indexer.render.tokens import most_that_fit

        place, tokens = self._relative(path) if path else "", self._budget(budget)

        def question(graph: Graph) -> "Map | FileOutline":
            plan = self._plan(graph, place, tokens)
            return plan.take(most_that_fit(len(plan), lambda n: as_json(plan.take(n)), tokens))

        return self._ask(question)

    def _budget(self, budget: int | None) -> int:
        if budget is not None and budget < 1:
            raise MapgenError(f"the budget is {budget}; give a number of tokens above 0")
        return budget or self._settings().budget

    def _root_map(self, graph: Graph, budget: int) -> str:
        from indexer.store.derived import remembered

        return remembered(self.root, graph, "map", budget, lambda: self._map(graph, "", budget))

    def _map(self, graph: Graph, place: str, budget: int) -> str:
        from indexer.render.documents import EMPTY_NOTES
        from indexer.render.map import render_map
        from indexer.render.tokens import most_that_fit

        plan = self._plan(graph, place, budget)
        frame = "" if place else f"\n{EMPTY_NOTES}"  # the budget is for the whole of MAP.md
        count = most_that_fit(len(plan), lambda n: render_map(plan.take(n)) + frame, budget)
        return render_map(plan.take(count))

    def _plan(self, graph: Graph, place: str, budget: int) -> "Plan | OutlinePlan":
        from indexer.analysis.map.outline import OutlinePlan
        from indexer.analysis.place import known_place

        place = known_place(graph, place)
        if place and not place.endswith("/"):
            return OutlinePlan(graph, place, self._reader())
        from indexer.analysis.map.plan import Plan  # loads networkx

        return Plan(graph, place, budget, self._reader())

    def _keep(self, name: str, generated: str, check: bool) -> "Document":
        """Write a document if its text has changed, with the notes and line ends that it has."""
        from indexer.analysis.summary import Document
        from indexer.render.documents import short_diff, with_notes
        from indexer.store.files import write_atomically

        path, shown = own_folder(self.root, name), f"{FOLDER}/{name}"
        saved = _saved_text(path, shown)
        old = saved.replace("\r\n", "\n")
        new, has_moved = with_notes(generated, old) if name == MAP_FILE else (generated, False)
        if new == old:
            return Document(shown, "current")
        if check:
            return (
                Document(shown, "stale", short_diff(old, new))
                if saved
                else Document(shown, "missing")
            )
        write_atomically(path, new.replace("\n", "\r\n") if "\r\n" in saved else new)
        if has_moved:
            self._warn(f"{shown} had text with no notes marker above it; it is now in the notes")
        return Document(shown, "written")


def _load_analysis() -> None:
    import_module("indexer.analysis.map.plan")
    import_module("indexer.analysis.confusables")


def _saved_text(path: str, shown: str) -> str:
    """Empty if there is no file. Bytes that are not UTF-8 are written back as they were."""
    import webencodings

    try:
        with open(path, "rb") as file:
            return str(webencodings.decode(file.read(), "utf-8", "surrogateescape")[0])
    except FileNotFoundError:
        return ""
    except UnicodeDecodeError as error:
        raise MapgenError(f"{shown} is broken UTF-16; save it as UTF-8") from error


def _confusables(graph: Graph, budget: int) -> str:
    from indexer.analysis.confusables import confusables
    from indexer.render.confusables import render_document
    from indexer.render.tokens import most_that_fit

    found = confusables(graph, limit=budget // _MIN_GROUP_TOKENS)
    shown = most_that_fit(len(found.groups), lambda n: render_document(found, n), budget)
    return render_document(found, shown)
