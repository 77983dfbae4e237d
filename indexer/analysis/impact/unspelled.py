"""The uses that no call spells out: operators, hooks, and functions that are registered."""

import re
from collections.abc import Iterator, Mapping

from indexer.analysis.change.tree import Tree
from indexer.analysis.change.version import WORD, whole_name
from indexer.analysis.impact.readers import DATA_KINDS, Name, Readers, stored_name
from indexer.analysis.inheritance import is_interface
from indexer.kinds import TYPE_KINDS
from indexer.store.graph import StoredCall, StoredSymbol

# The methods that the language or its library calls, whether or not the tree does too.
_HOOKS = {
    "jvm": "equals hashCode toString compareTo close iterator invoke",
    "csharp": "Equals GetHashCode ToString CompareTo Dispose DisposeAsync GetEnumerator",
    "go": "String Error Unwrap Is MarshalJSON UnmarshalJSON MarshalText UnmarshalText ServeHTTP",
    "rust": "fmt from try_from from_str default drop eq cmp partial_cmp hash next deref",
    "ruby": "to_s inspect == <=> eql? hash each as_json to_json",
    "javascript": "toString toJSON valueOf",
    "swift": "description hash encode ==",
}
_OPERATOR = re.compile(r"\boperator\b|\bfunc [^\w\s`]")
# As in `router.get(…)`, `HANDLERS["a"] = …` and `@app.route(…)`, at the left margin.
_RECEIVER = re.compile(r"(?:@|await )?([\w$]+)\s*[.\[]")
_STARTS_STATEMENT = re.compile(r"[\w$@]")
_LOGGER = re.compile(r"(?i)_*log(?:ger)?")


def is_hook(name: str, family: str | None) -> bool:
    return name.startswith("__") or name in _HOOKS.get(family or "", "").split()


class Unspelled:
    """All that it finds is only possible."""

    def __init__(
        self, tree: Tree, readers: Readers, naming_changed: Mapping[Name, list[StoredSymbol]]
    ) -> None:
        self._tree = tree
        self._readers = readers
        self._naming_changed = naming_changed

    def through_type(
        self, member: StoredSymbol, holder: StoredSymbol, is_called: bool, is_changed: bool
    ) -> Iterator[StoredSymbol]:
        """Whoever has an instance may run an operator, a hook, or what nothing else calls."""
        name = stored_name(holder)
        if is_called and (member.kind == "constructor" or not is_hook(member.name, member.family)):
            if holder.kind == "object":
                yield from self._indexing(name)
            return
        yield holder
        if is_changed and is_named_by_all_users(holder, member):
            yield from self._naming_changed.get(name, ())
        elif member.kind == "constructor":
            yield from self._readers.near(name)  # a framework makes it for those that ask
        elif is_changed or member.kind == "field":  # a model is made with each one that holds it
            near = self._readers.near(name)
            yield from (one for one in near if one.kind == "field" and one.parent != holder.row)

    def _indexing(self, table: Name) -> Iterator[StoredSymbol]:
        """`handlers[key]()` may run any of them."""
        read = self._tree.read
        paths = (one for one in self._readers.near_files(table) if f"{table.word}[" in read(one))
        return self._readers.among(paths, table.word)

    def operands(self, function: StoredSymbol) -> Iterator[StoredSymbol]:
        """The types for which a free function defines an operator."""
        if function.kind == "function" and _OPERATOR.search(head := self._readers.head(function)):
            for word in dict.fromkeys(WORD.findall(f"{head} {function.signature}")):
                named = (one for one in self._tree.graph.named(word) if one.kind in TYPE_KINDS)
                yield from (one for one in named if one.family == function.family)

    def registries(self, symbol: StoredSymbol, calls: list[StoredCall]) -> Iterator[StoredSymbol]:
        """What a top-level statement or a decorator hands it to, such as a router."""
        if symbol.family not in ("python", "javascript") or symbol.role != "source":
            return
        places = [(one.file, one.line) for one in calls if not one.caller_name]
        if symbol.kind in DATA_KINDS:
            places += self._mentions(stored_name(symbol))
        if not calls:
            places += ((symbol.file, line) for line in range(symbol.start_line, symbol.line))
        for path, line in places:
            if self._tree.files[path].role == "source":
                yield from self._receivers(path, line)

    def _mentions(self, name: Name) -> Iterator[tuple[str, int]]:
        spellings = [(path, name.word) for path in sorted(self._readers.near_files(name))]
        for path, word in (*spellings, *self._readers.other_names(name)):
            if any(one.kind == "file" for one in self._readers.mentioning(path, word)):
                lines, search = self._readers.lines(path), whole_name(word).search
                yield from ((path, n) for n, line in enumerate(lines, 1) if search(line))

    def _receivers(self, path: str, line: int) -> list[StoredSymbol]:
        lines = self._readers.lines(path)
        start = next((n for n in reversed(range(line)) if _STARTS_STATEMENT.match(lines[n])), 0)
        found = _RECEIVER.match(" ".join(lines[start : start + 2]))
        if not found or _LOGGER.fullmatch(found[1]):
            return []
        own = [one for one in self._readers.in_file(path) if one.qualified == found[1]]
        kinds = ("variable", "function") if found[0].startswith("@") else ("variable",)
        named = own or self._tree.graph.imported_as(path, found[1])
        return [one for one in named if one.kind in kinds]


def is_named_by_all_users(holder: StoredSymbol, member: StoredSymbol) -> bool:
    """Whether code gets an instance with no call of the type, so that only its name shows it."""
    if holder.kind not in TYPE_KINDS or member.kind == "field":
        return is_interface(holder)
    is_injected = member.kind == "constructor"
    has_constants = holder.kind == "enum" or (holder.family, holder.kind) == ("go", "class")
    return is_injected or has_constants or is_interface(holder) or holder.family == "rust"
