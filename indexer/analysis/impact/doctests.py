"""Rust's examples in doc comments, which are tests that no call of the index shows."""

import shlex
from itertools import takewhile

from indexer.analysis.change.tree import Tree
from indexer.analysis.manifests.records import texts
from indexer.analysis.manifests.tree import Tree as Manifests
from indexer.analysis.manifests.tree import in_folder
from indexer.languages.tables import table
from indexer.scan.formats import parsed
from indexer.store.graph import StoredSymbol

_ABOVE_AN_ITEM = ("///", "#[")
# Cargo does not run a block that is marked otherwise.
_RUST_BLOCKS = ("```", "```rust", "```should_panic")


def has_doctest(tree: Tree, symbol: StoredSymbol) -> bool:
    if symbol.family != "rust" or symbol.role != "source" or not symbol.name.isidentifier():
        return False
    above = map(str.strip, reversed(tree.read(symbol.file).split("\n")[: symbol.line - 1]))
    head = takewhile(lambda line: line.startswith(_ABOVE_AN_ITEM), above)
    fences = [line.removeprefix("///").strip() for line in head if "```" in line]
    is_example = any(opening in _RUST_BLOCKS for opening in fences[::-1][::2])
    return is_example and _runs_doctests(tree, _crate(tree, symbol))


def _crate(tree: Tree, symbol: StoredSymbol) -> str:
    return Manifests(tree.files, tree.read).nearest(symbol.file, "Cargo.toml")


def _runs_doctests(tree: Tree, folder: str) -> bool:
    library = table(parsed(tree.read(f"{folder}Cargo.toml"), toml=True), "lib")
    is_for_rust = not {"lib", "rlib", "proc-macro"}.isdisjoint(
        texts(library, "crate-type") or ["lib"]
    )
    return (
        f"{folder}src/lib.rs" in tree.files and is_for_rust and library.get("doctest") is not False
    )


def doctest_runs(tree: Tree, symbols: list[StoredSymbol]) -> list[str]:
    """A command for each library."""
    names: dict[str, list[str]] = {}
    for symbol in symbols:
        names.setdefault(_crate(tree, symbol), []).append(symbol.name)
    return [
        in_folder(folder, shlex.join(["cargo", "test", "--doc", "--", *dict.fromkeys(own)]))
        for folder, own in names.items()
    ]
