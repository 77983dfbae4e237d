"""The symbols that a change touches. Comments, docstrings and line breaks do not count."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from indexer.analysis.change.edits import Edit
from indexer.analysis.change.tree import Tree
from indexer.analysis.change.version import WORD, Version
from indexer.analysis.impact.users import mentioning, readers
from indexer.analysis.inheritance import Inheritance
from indexer.analysis.lookup import find_symbols
from indexer.kinds import TYPE_KINDS, Flag
from indexer.store.changes import broken_importers
from indexer.store.graph import StoredSymbol, symbol_id

_CONSTANT = re.compile(r"(?m)^[ \t]*#[ \t]*define[ \t]+(\w++)(?!\()((?:.*\\\n)*.*)")


class Seeds(NamedTuple):
    symbols: list[StoredSymbol]
    removed: dict[str, list[StoredSymbol]]  # by the id of what is gone: what still names it
    untraced: list[str]  # files in no known language


def seeds_of(tree: Tree, edits: list[Edit]) -> Seeds:
    seeds = Seeds([], {}, [])
    for edit in edits:
        if not any(one and one.language for one in (edit.old, edit.new)):
            seeds.untraced.append(edit.path)
            continue
        is_moved = bool(edit.old and edit.old.path != edit.path)
        before, after = _code(edit.old), _code(edit.new)
        symbols = tree.graph.in_file(edit.path)
        changed = {name for name, code in after.items() if is_moved or code != before.get(name)}
        if "" in changed and edit.old and edit.new and not is_moved:
            seeds.symbols.extend(_readers_of_constants(tree, edit.old, edit.new, symbols[0]))
            changed |= _through_top_level(tree, edit.old, edit.new, symbols)
            changed -= {""} if _only_imports_differ(edit.old, edit.new) else set()
        seeds.symbols.extend(one for one in symbols if one.qualified in changed)
        if edit.old and edit.old.language:
            seeds.removed.update(_removed(tree, edit.old, set(after), is_moved or not edit.new))
    for gone, users in _left_in_namespaces(tree, edits):
        seeds.removed.setdefault(gone, []).extend(users)
    return seeds


def _code(version: Version | None) -> dict[str, list[str]]:
    """By qualified name: a symbol's own lines, without those of the symbols inside it."""
    if not (version and version.language):
        return {}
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


def _through_top_level(
    tree: Tree, old: Version, new: Version, symbols: list[StoredSymbol]
) -> set[str]:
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
    return {one.qualified for name in names for one in mentioning(tree, symbols, name)} - {""}


def _readers_of_constants(
    tree: Tree, old: Version, new: Version, file: StoredSymbol
) -> Iterator[StoredSymbol]:
    """A `#define` with no parameters is no symbol. It changes the code that it is pasted into."""
    for name in sorted({name for name, _ in _constants(old) ^ _constants(new)}):
        yield from readers(tree, file, name, tree.graph.in_file)


def _constants(version: Version) -> set[tuple[str, str]]:
    has_preprocessor = version.language and version.language.family == "c"
    found = _CONSTANT.findall(version.text) if has_preprocessor else []
    return {(name, "".join(value.split())) for name, value in found}


def _removed(
    tree: Tree, old: Version, kept: set[str], is_gone: bool
) -> Iterator[tuple[str, list[StoredSymbol]]]:
    assert old.language
    graph = tree.graph
    for outline in old.facts.outlines:
        if outline.kind == "file" and is_gone:
            stem = old.path.removesuffix("/__init__.py").rpartition("/")[2].partition(".")[0]
            yield old.path, graph.symbols(broken_importers(graph, stem))
        elif outline.qualified not in kept:
            name = outline.name
            calls = graph.possible_calls(name, old.language.family)
            rows = [*(call.caller for call in calls), *broken_importers(graph, name)]
            beside = mentioning(tree, graph.in_file(old.path), name)
            yield symbol_id(old.path, outline.qualified), [*graph.symbols(set(rows)), *beside]


def _left_in_namespaces(tree: Tree, edits: list[Edit]) -> Iterator[tuple[str, list[StoredSymbol]]]:
    """Where files share names, one that is gone reads as a library's. Only its spelling is left."""
    gone: dict[str, dict[str, str]] = defaultdict(dict)  # by family and name: the id
    for old in (edit.old for edit in edits):
        if old and old.language and old.language.shared_namespaces:
            family = old.language.family
            for one in old.facts.outlines[1:]:
                is_shared = one.qualified == one.name and not one.flags & Flag.PRIVATE
                if is_shared and all(now.family != family for now in tree.graph.named(one.name)):
                    gone[family][one.name] = symbol_id(old.path, one.qualified)
    for family, ids in gone.items():
        for path, names in tree.holding(set(ids), tree.of_family(family)):
            symbols = tree.graph.in_file(path)
            yield from ((ids[name], mentioning(tree, symbols, name)) for name in sorted(names))


def named_seeds(tree: Tree, targets: dict[str, str]) -> Seeds:
    """The symbols, files and folders that a person names. `targets` has each text as a path."""
    seeds, graph = Seeds([], {}, []), tree.graph
    for text, path in targets.items():
        folder = posixpath.join(path, "")
        inside = [one for one in tree.files if one == path or one.startswith(folder)]
        # A bare word that names both a symbol and a folder means the symbol.
        if not text.strip() or not inside or (path not in tree.files and graph.named(text)):
            symbols = find_symbols(graph, text)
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
