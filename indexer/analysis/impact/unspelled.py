"""The uses that no call spells out: operators, hooks, and what a framework makes."""

import re
from collections.abc import Iterator, Mapping

from indexer.analysis.change.tree import Tree
from indexer.analysis.change.version import WORD
from indexer.analysis.impact.readers import Name, Readers, stored_name
from indexer.analysis.inheritance import is_interface
from indexer.kinds import TYPE_KINDS
from indexer.store.graph import StoredSymbol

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
_ASKING_KINDS = ("class", "field", "constructor")
_SENDER = re.compile(r"""\bsender=["']?(?:\w+\.)*(\w+)""")
_OPERATOR = re.compile(r"\boperator\b|\bfunc [^\w\s`]")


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
        if member.kind == "constructor":
            if member.role == "test" or "()" not in member.signature:  # a framework injects it
                naming = self._naming_changed.get(name) or self._readers.near(name)
                yield from (one for one in naming if one.kind in _ASKING_KINDS)
        elif is_changed and needs_naming(holder, member):
            yield from self._naming_changed.get(name, ())
        elif is_changed or member.kind == "field":  # a model is made with each one that holds it
            near = self._readers.near(name)
            yield from (one for one in near if one.kind == "field" and one.parent != holder.row)

    def _indexing(self, table: Name) -> Iterator[StoredSymbol]:
        """`handlers[key]()` may run any of them."""
        read = self._tree.read
        paths = (one for one in self._readers.near_files(table) if f"{table.word}[" in read(one))
        return self._readers.among(paths, table.word)

    def senders(self, receiver: StoredSymbol) -> Iterator[StoredSymbol]:
        """The code that names the model whose signals a function of Django receives."""
        is_decorated = receiver.family == "python" and receiver.start_line < receiver.line
        for name in _SENDER.findall(self._readers.head(receiver)) if is_decorated else ():
            named = self._tree.graph.named(name)
            for model in (one for one in named if (one.kind, one.family) == ("class", "python")):
                yield from self._readers.near(stored_name(model))

    def operands(self, function: StoredSymbol) -> Iterator[StoredSymbol]:
        """The types for which a free function defines an operator."""
        is_free = function.kind == "function" and function.family in ("jvm", "c", "swift")
        if is_free and _OPERATOR.search(head := self._readers.head(function)):
            for word in dict.fromkeys(WORD.findall(f"{head} {function.signature}")):
                named = (one for one in self._tree.graph.named(word) if one.kind in TYPE_KINDS)
                yield from (one for one in named if one.family == function.family)


def needs_naming(holder: StoredSymbol, member: StoredSymbol) -> bool:
    """Whether code may run the member with no call of the type, so that only its name shows it."""
    if is_interface(holder) or member.kind == "constructor":
        return True
    has_constants = holder.kind == "enum" or (holder.family, holder.kind) == ("go", "class")
    return (has_constants or holder.family == "rust") and is_hook(member.name, member.family)
