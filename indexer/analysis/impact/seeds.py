"""The symbols that a change touches. Comments, docstrings and line breaks do not count."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from indexer.analysis.change.edits import Edit
from indexer.analysis.change.left_in_text import left_in_text
from indexer.analysis.change.tree import Tree
from indexer.analysis.change.version import WORD, Version, module_name
from indexer.analysis.impact import shifts
from indexer.analysis.impact.leftovers import leftovers
from indexer.analysis.impact.readers import Name, Readers
from indexer.analysis.inheritance import Inheritance
from indexer.analysis.lookup import find_symbols
from indexer.analysis.prototypes import in_place_of_prototypes
from indexer.kinds import TYPE_KINDS
from indexer.store.changes import imports_from, taking_from
from indexer.store.graph import StoredSymbol, span


class Seeds(NamedTuple):
    symbols: list[StoredSymbol]
    removed: dict[str, list[StoredSymbol]]  # by the id of what is gone: what still names it
    untraced: list[str]  # templates, and files in no known language
    in_text: list[tuple[str, int, str]]  # the path and line of text that names an id


def seeds_of(tree: Tree, edits: list[Edit]) -> Seeds:
    readers, constants = Readers(tree), list[Name]()
    left = [(one.file, one.line, one.lost.id) for one in left_in_text(tree, edits)]
    seeds = Seeds([], leftovers(tree, edits, readers), [], left)
    for edit in edits:
        old, new, path = edit.old, edit.new, edit.path
        languages = {one.language.name for one in (old, new) if one and one.language}
        if languages <= {"erb"}:  # what renders a template is not known
            seeds.untraced.append(path)
        if old and new and _has_stayed(old, new):
            changed = _changed(tree, readers, old, new)
            seeds.symbols.extend(one for one in readers.in_file(path) if one.qualified in changed)
            seeds.symbols.extend(_through_exports(tree, readers, old, new))
            family = tree.files[path].family
            constants += (Name(word, path, family) for word in shifts.changed_constants(old, new))
            if family == "rust" and (modules := shifts.changed_modules(old, new)):
                seeds.symbols.extend(_redeclared(tree, path, modules))
        elif new and new.language:
            seeds.symbols.extend(readers.in_file(path))
    # A constant is pasted into the code that names it, so that code has changed.
    seeds.symbols.extend(one for found in readers.anywhere(constants).values() for one in found)
    return seeds


def _has_stayed(old: Version, new: Version) -> bool:
    """Whether other code finds the file's names where it did: by path, and by namespace."""
    if not (old.language and new.language and old.path == new.path):
        return False
    return old.namespaces <= new.namespaces


def _changed(tree: Tree, readers: Readers, old: Version, new: Version) -> set[str]:
    """Qualified names; the file's own is empty."""
    before, after = _code(old), _code(new)
    changed = {name for name, code in after.items() if code != before.get(name)}
    if "" in changed:
        changed |= _through_top_level(readers, old, new)
        if _only_imports_differ(old, new) and not _drops_module(tree, old, new):
            changed.remove("")
    listed, still_listed = (set(one.facts.interface.wildcard_names or ()) for one in (old, new))
    if listed - still_listed:  # `from module import *` brings less
        changed.add("")
    return (
        changed
        | _on_same_lines(new, changed)
        | shifts.reordered(old, new)
        | shifts.renumbered(old, new)
    )


def _on_same_lines(version: Version, changed: set[str]) -> set[str]:
    """A line has one owner, but several small symbols may share it."""
    small = [one for one in version.facts.outlines[1:] if one.start_line == one.end_line]
    lines = {one.line for one in small if one.qualified in changed}
    return {one.qualified for one in small if one.line in lines}


def _through_exports(
    tree: Tree, readers: Readers, old: Version, new: Version
) -> Iterator[StoredSymbol]:
    """The code that uses a name which the file now takes from elsewhere, or no longer at all."""
    for word in shifts.redirected(old, new):
        yield from (one for one in readers.mentioning(new.path, word) if one.kind != "file")
        importers = taking_from(tree.graph, new.path, word)
        paths = {one for one, is_whole in importers if not is_whole or f".{word}" in tree.read(one)}
        yield from readers.among(paths, word)
    row = tree.graph.file_row(new.path)
    if row and tree.files[new.path].family == "javascript" and shifts.swaps_wildcard(old, new):
        first, last = span(row)
        for one in imports_from(tree.graph, row):
            if not first <= one.target <= last and one.name not in new.text:
                yield from readers.among([one.file], readers.local_name(one))


def _redeclared(tree: Tree, parent: str, modules: set[str]) -> Iterator[StoredSymbol]:
    """The files of these Rust modules, whose importers go through the parent's `mod` line."""
    has_folder = any(one.startswith(f"{parent[:-3]}/") for one in tree.of_family("rust"))
    home = parent[:-3] if has_folder else posixpath.dirname(parent)
    stems = [posixpath.join(home, name) for name in modules]
    starts = tuple(stem + end for stem in stems for end in (".rs", "/"))
    for path in tree.of_family("rust"):
        yield from tree.graph.in_file(path)[:1] if path.startswith(starts) else ()


def _drops_module(tree: Tree, old: Version, new: Version) -> bool:
    names = {word for one in shifts.dropped_modules(old, new) for word in WORD.findall(one)[-1:]}
    family = tree.files[new.path].family
    return bool(names) and not names.isdisjoint(map(module_name, tree.of_family(family)))


def _code(version: Version) -> dict[str, list[str]]:
    """By qualified name: a symbol's own lines, without those of the symbols inside it."""
    own: dict[str, list[str]] = defaultdict(list, {o.qualified: [] for o in version.facts.outlines})
    for line, code in version.code.items():
        owner = version.owners.get(line)
        own[owner.qualified if owner else ""].append(code)
    return own


def _differing_top_lines(version: Version, other: Version) -> list[int]:
    theirs = set(_code(other).get("", ()))
    on_top = (line for line, owner in version.owners.items() if owner.kind == "file")
    return [line for line in on_top if line in version.code and version.code[line] not in theirs]


def _only_imports_differ(old: Version, new: Version) -> bool:
    pairs = (old, new), (new, old)
    return all(
        any(token.is_in_import for token in a.tokens_between(line, line)[:1])
        for a, b in pairs
        for line in _differing_top_lines(a, b)
    )


def _through_top_level(readers: Readers, old: Version, new: Version) -> set[str]:
    """The symbols that use a name from the changed lines outside any symbol."""
    before, after = (
        {
            token.text
            for line in _differing_top_lines(one, other)
            for token in one.tokens_between(line, line)
            if token.node.is_named
        }
        for one, other in ((old, new), (new, old))
    )
    # When an import only gains or only loses names, the others still mean the same.
    is_same_source = _only_imports_differ(old, new) and (before <= after or after <= before)
    names = filter(WORD.fullmatch, before ^ after if is_same_source else before | after)
    return {one.qualified for name in names for one in readers.mentioning(new.path, name)} - {""}


def named_seeds(tree: Tree, targets: dict[str, str]) -> Seeds:
    """The symbols, files and folders that a person names. `targets` has each text as a path."""
    seeds, graph = Seeds([], {}, [], []), tree.graph
    for text, path in targets.items():
        folder = posixpath.join(path, "")
        inside = [one for one in tree.files if one == path or one.startswith(folder)]
        # A bare word that names both a symbol and a folder means the symbol.
        if not text.strip() or not inside or (path not in tree.files and graph.named(text)):
            symbols = in_place_of_prototypes(graph, find_symbols(graph, text, tree.read))
        else:
            symbols = [symbol for one in inside for symbol in graph.in_file(one)[:1]]
        for symbol in symbols:
            if symbol.family is None:
                seeds.untraced.append(symbol.file)
            else:
                seeds.symbols.extend(_with_members(tree, symbol))
    return seeds


def _with_members(tree: Tree, symbol: StoredSymbol) -> list[StoredSymbol]:
    if symbol.kind == "file":
        return tree.graph.in_file(symbol.file)
    is_type = symbol.kind in TYPE_KINDS
    return [symbol, *(Inheritance(tree.graph).members(symbol.row) if is_type else ())]
