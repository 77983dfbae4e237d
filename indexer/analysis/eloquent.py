"""The lines that run a method of a Laravel model under another name: its scopes and attributes."""

import re
from collections.abc import Callable

from indexer.store.graph import Graph, StoredSymbol
from indexer.store.lookups import hosts_naming
from indexer.store.unlinked import files_with_words

_MAX_FILES = 200


def eloquent_uses(
    graph: Graph, read: Callable[[str], str], method: StoredSymbol
) -> list[tuple[str, int]]:
    """Paths and lines. Query chains have no types to follow, so the name is all the evidence."""
    if not (method.family == "php" and method.kind == "method" and (written := _written(method))):
        return []
    if "Illuminate\\" not in read(method.file) and not graph.paths("artisan"):
        return []
    name, pattern = written
    code = files_with_words(graph, name, name, ["php"])[:_MAX_FILES]
    paths = dict.fromkeys([*(one.path for one in code), *hosts_naming(graph, name, "php")])
    lines = ((path, *line) for path in paths for line in enumerate(read(path).split("\n"), 1))
    return [(path, number) for path, number, line in lines if re.search(pattern, line)]


def _written(method: StoredSymbol) -> tuple[str, str] | None:
    """The name that its users write, and a pattern of such a use."""
    if scope := re.fullmatch(r"scope([A-Z])(\w*)", method.name):
        name = scope[1].lower() + scope[2]
        return name, rf"(?:->|::){name}\("
    accessor = re.fullmatch(r"[gs]et([A-Z]\w*)Attribute", method.name)
    if accessor or re.search(r"\) ?(?:->|:) ?Attribute$", method.signature):
        words = accessor[1] if accessor else method.name
        name = re.sub(r"(?<=.)(?=[A-Z])", "_", words).lower()
        return name, rf"->{re.escape(name)}\b(?!\()"
    return None
