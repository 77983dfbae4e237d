"""From a SYMBOL as it is given to one in the index's terms, or to why the index has none."""

import os
import re
from typing import TYPE_CHECKING

from indexer.errors import NotFoundError
from indexer.index.base import IndexBase
from indexer.store.graph import Graph

if TYPE_CHECKING:
    from indexer.analysis.unlisted import Unlisted


class SymbolNaming(IndexBase):
    def _from_root(self, graph: Graph, text: str) -> str:
        """Respell the file in a SYMBOL that is given from another folder or another machine."""
        if not re.search(r"[\d/\\]", text):  # most symbols need not wait for the import
            return self._on_this_disk(text)
        from indexer.analysis.pasted import as_place, copy_in_tree

        path, rest = split_path(as_place(text))
        local = self._on_this_disk(path + rest)
        is_inside = os.path.isabs(path) and not self._relative(path).startswith("../")
        if is_inside or not (copy := copy_in_tree(graph, path.encode(errors="replace").decode())):
            return local
        self._warn(f"took {copy} for {path}, which is outside the root; its lines may differ")
        return copy + split_path(local)[1]

    def _on_this_disk(self, text: str) -> str:
        path, rest = split_path(text)
        is_file = any(map(os.path.isfile, self._places(path)))
        text = self._relative(path) + rest if is_file else text
        return text.encode(errors="replace").decode()  # a terminal may send bytes of any encoding

    def _unlisted(
        self, graph: Graph, text: str, rooted: str, error: NotFoundError
    ) -> "list[Unlisted]":
        """What the source has under a name that is no symbol's. With nothing, the error stands."""
        from indexer.analysis.unlisted import behind_syntax_error, find_unlisted, in_macro_call

        read = self._reader()
        if not (found := find_unlisted(graph, rooted, read)):
            if place := behind_syntax_error(graph, rooted, read):
                self._warn(f"a syntax error may hide a definition at {place}")
            elif place := in_macro_call(graph, rooted, read):
                self._warn(f"a macro may define it at {place}")
            raise self._explained(error, text) from None
        return found

    def _explained(self, error: NotFoundError, text: str) -> NotFoundError:
        """For a path that is on disk and not in the index, say why."""
        path = split_path(text)[0]
        if not any(map(os.path.lexists, self._places(path))):
            return error
        from indexer.scan.explain import why_left_out

        path = self._relative(path)
        if reason := why_left_out(self.root, self._settings(), path or "."):
            return NotFoundError(f"{path}: not indexed: {reason}", error.nearest)
        if os.path.isdir(os.path.join(self.root, path)):
            message = f"{path or '.'} is a folder, not a symbol or a file; try `mapgen map DIR`"
            return NotFoundError(message, error.nearest)
        return error


def split_path(text: str) -> tuple[str, str]:
    rest = re.search(r"::|:\d[\d:-]*$", text)
    return (text[: rest.start()], text[rest.start() :]) if rest else (text, "")
