"""The API's part for task cards."""

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING

from indexer.errors import MapgenError
from indexer.index.base import several
from indexer.index.naming import SymbolNaming
from indexer.store.graph import Graph, StoredSymbol

if TYPE_CHECKING:
    from indexer.analysis.card import Card
    from indexer.analysis.relevance.steering import Steering

DEFAULT_FILES = 5
DEFAULT_FUNCTIONS = 8
DEFAULT_BUDGET = 1200
MIN_BUDGET = 100
_SET_ASIDE = (
    "this card's task is now the current one, so `resume` hides the notes of {0}; "
    "`mapgen tasks switch {0}` goes back, and --no-save asks a side question"
)
_REOPENED = "the closed task {0} is open again, with its notes; --name NAME starts a new one"
_OTHER_FILES = (
    "this card has the title of the task {0} but starts at another file, and takes over its notes; "
    "--name NAME starts a new one"
)
_NOT_AVOIDED = "unlike its earlier card, the task no longer avoids {0}; --avoid PATH keeps one"
_NOT_VERIFIED = "unlike its earlier card, the task has no check; --verify keeps `{0}`"


class CardQueries(SymbolNaming):
    def card(
        self,
        text: str,
        *,
        focus: Iterable[str] = (),
        avoid: Iterable[str] = (),
        verify: str | None = None,
        after: str | None = None,
        name: str | None = None,
        save: bool = True,
        files: int = DEFAULT_FILES,
        functions: int = DEFAULT_FUNCTIONS,
        budget: int = DEFAULT_BUDGET,
    ) -> "Card":
        """The files, functions and tests for a task, and what lies around them.

        `focus` puts paths or symbols first, and `avoid` keeps paths out. `files` and `functions`
        cap those lists (0: all that were ranked). With `save`, the card is written as Markdown of
        at most `budget` tokens, and its task becomes the current one.
        """
        from indexer.analysis.card import Request, make_card
        from indexer.analysis.lookup import is_under
        from indexer.analysis.relevance.task import read_task
        from indexer.render.card import MAX_PREVIOUS, render_card
        from indexer.tasks.store import TaskStore

        if min(files, functions) < 0 or budget < MIN_BUDGET:
            raise MapgenError(f"give counts of 0 or more, and a budget of {MIN_BUDGET} or more")
        task, store = read_task(text), TaskStore(self.root, self._warn)
        chosen = store.name_for(task.goal) if name is None else store.spelled(name)
        previous = None if after is None else store.summary(after, MAX_PREVIOUS)
        focused, avoided = several(focus), list(dict.fromkeys(map(self._avoided, several(avoid))))

        def question(graph: Graph) -> "Card":
            steering = self._steering(graph, focused, avoided)
            limits = files or None, functions or None
            request = Request(chosen, task, steering, *limits, verify, previous)
            return make_card(graph, self.root, self._reader(), request)

        card = self._ask(question)
        if save:
            paths = [one.path for one in card.files]
            try:
                before, earlier = store.current(), store.state(chosen)
                text, command = render_card(card, budget), card.verify or ""
                store.save_card(chosen, text, card.goal, paths, avoided, card.details, command)
                if before and before not in (store.current(), after) and store.notes(before):
                    self._warn(_SET_ASIDE.format(before))
                is_elsewhere = earlier.files and paths and paths[0] not in earlier.files
                if earlier.closed and name is None:
                    self._warn(_REOPENED.format(chosen))
                elif name is None and is_elsewhere and not focused and store.notes(chosen):
                    self._warn(_OTHER_FILES.format(chosen))
                places = [one.rstrip("/") for one in avoided]
                if dropped := [o for o in earlier.avoid if not any(is_under(o, p) for p in places)]:
                    self._warn(_NOT_AVOIDED.format(", ".join(dropped)))
                if earlier.verify and not command:
                    self._warn(_NOT_VERIFIED.format(earlier.verify))
            except OSError as error:
                self._warn(f"the card is not saved, nor its task made current: {error.strerror}")
        return card

    def _on_disk(self, path: str) -> str | None:
        """The index's spelling of a path that exists inside the root; a folder's ends in `/`."""
        from indexer.scan.paths import disk_path

        is_there = any(map(os.path.lexists, self._places(path)))
        relative = self._relative(path if is_there else path.replace("\\", "/"))
        place = disk_path(self.root, relative)
        if relative.split("/")[0] == ".." or not (path and os.path.lexists(place)):
            return None
        return f"{relative}/".lstrip("/") if os.path.isdir(place) else relative

    def _avoided(self, path: str) -> str:
        if not (found := self._on_disk(path)):
            raise MapgenError(f"cannot avoid {path!r}; give a file or folder below the root")
        return found

    def _steering(self, graph: Graph, focus: list[str], avoid: list[str]) -> "Steering":
        from indexer.analysis.lookup import find_symbols
        from indexer.analysis.prototypes import in_place_of_prototypes
        from indexer.analysis.relevance.steering import Steering

        symbols: list[StoredSymbol] = []
        folders: list[str] = []
        for one in focus:
            path = self._on_disk(one)
            if path is None:
                found = find_symbols(graph, self._from_root(graph, one), self._reader())
                symbols += in_place_of_prototypes(graph, found)
            elif path[-1:] in ("", "/"):
                folders.append(path)
            elif file := graph.in_file(path)[:1]:
                symbols += file
            else:
                raise MapgenError(f"{one} is not indexed; `mapgen status {one}` says why")
        return Steering(symbols, tuple(folders), tuple(avoid))
