"""The tests that reach code through a framework, by a path or a name that they have as a string."""

import posixpath
import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from indexer.analysis.change.tree import Tree
from indexer.analysis.impact.readers import Readers
from indexer.analysis.impact.routes import VERBS, Route, route_around, routes_in
from indexer.store.graph import StoredCall, StoredSymbol

# Each has the called name, if it tells anything, and the string.
_PATHS = re.compile(
    r"""(?:\b(\w+)[( ]\s*)?[f$]?["'`]((?:/|https?://|\$?\{[^/"'`\s]*\}/)[^"'`\s?#]*+)"""
)
_URL_NAMES = re.compile(r"""\b(reverse(?:_lazy)?)\(\s*["']([\w.:-]+)""")
_MANAGED = re.compile(r"""\b(call_command)\(\s*["'](\w+)""")
_ARGUMENTS = re.compile(
    r"""((?<![\w\])])\[|invoke\([\w.]+,)\s*(?:["']-[\w=-]*["'],\s*)*["']([a-z][\w-]*)"""
)
_ACTIONS = re.compile(rf"\b({'|'.join(VERBS)})[( ]\s*:(\w+)")
_COMMAND = re.compile(r"""@[\w.]+\.command\b(?:\(\s*(?:name=)?["']([\w-]+))?""")
_MANAGEMENT_FILE = re.compile(r"(?:^|/)management/commands/(\w+)\.py$")


class _Said(NamedTuple):
    verb: str
    text: str
    path: str
    line: int


class EntryPoints:
    def __init__(self, tree: Tree, readers: Readers) -> None:
        self._tree = tree
        self._readers = readers
        self._said = cache(self._find_said)

    def tests(
        self, symbol: StoredSymbol, holder: StoredSymbol | None, calls: list[StoredCall]
    ) -> list[StoredSymbol]:
        if symbol.role != "source":
            return []
        found = [
            *self._by_route(symbol, holder, calls),
            *self._by_command(symbol),
            *self._by_action(symbol),
        ]
        return list(filter(None, (self._readers.owner(one.path, one.line) for one in found)))

    def _find_said(self, pattern: re.Pattern[str], family: str | None) -> list[_Said]:
        found, tree = [], self._tree
        for path in (one for one in tree.of_family(family) if tree.files[one].role == "test"):
            for said in pattern.finditer(tree.read(path)):
                line = self._readers.line_at(path, said.start(2))
                found.append(_Said((said[1] or "").lower(), said[2], path, line))
        return found

    def _by_route(
        self, handler: StoredSymbol, holder: StoredSymbol | None, calls: list[StoredCall]
    ) -> Iterator[_Said]:
        # Elsewhere a class's own route is only a prefix of those of its methods.
        is_prefix = handler.kind == "class" and handler.family != "python"
        declared = () if is_prefix else self._declared(handler)
        routes = [*declared, *filter(None, map(self._registered, calls))]
        prefix = next((one.path for one in self._declared(holder)), "") if routes else ""
        for route in routes:
            names = self._said(_URL_NAMES, handler.family) if route.name else []
            yield from (one for one in names if route.is_named(one.text))
            if pattern := route.pattern(prefix):
                others = set(VERBS) - {route.verb} if route.verb else set()
                said = (one for one in self._said(_PATHS, handler.family) if one.verb not in others)
                yield from (one for one in said if pattern.search(one.text))

    def _declared(self, symbol: StoredSymbol | None) -> Iterator[Route]:
        if symbol and symbol.kind in ("function", "method", "class"):
            yield from routes_in(self._readers.head(symbol))

    def _registered(self, call: StoredCall) -> Route | None:
        """The handler is handed over, or is called by one that has no name."""
        is_on_top = call.caller_name in ("", "urlpatterns")
        if call.role != "source" or not (is_on_top or call.kind == "reference"):
            return None
        text = self._tree.read(call.file)
        start = self._readers.line_starts(call.file)[call.line - 1]
        return route_around(text, max(start, text.find(call.name, start)))

    def _by_command(self, symbol: StoredSymbol) -> Iterator[_Said]:
        """A subcommand of click or Typer, or a management command of Django."""
        if symbol.family != "python":
            return
        if symbol.qualified == "Command" and (managed := _MANAGEMENT_FILE.search(symbol.file)):
            yield from (one for one in self._said(_MANAGED, "python") if one.text == managed[1])
        elif found := _COMMAND.search(self._readers.head(symbol)):
            names = [found[1]] if found[1] else [symbol.name, symbol.name.replace("_", "-")]
            said = (one for one in self._said(_ARGUMENTS, "python") if one.text in names)
            yield from (one for one in said if "invoke(" in self._tree.read(one.path))

    def _by_action(self, method: StoredSymbol) -> Iterator[_Said]:
        """`post :create`, in the test that Rails names after the controller."""
        stem = posixpath.basename(method.file).removesuffix(".rb")
        if (method.family, method.kind) == ("ruby", "method") and stem.endswith("_controller"):
            said = (one for one in self._said(_ACTIONS, "ruby") if one.text == method.name)
            yield from (one for one in said if posixpath.basename(one.path).startswith(f"{stem}_"))
