"""The code that still names what a change removed."""

from collections.abc import Iterator

from indexer.analysis.change.edits import Edit
from indexer.analysis.change.tree import Tree
from indexer.analysis.change.version import Version, module_name
from indexer.analysis.fixtures import fixture_scope
from indexer.analysis.impact.readers import Name, Readers, name_of
from indexer.analysis.impact.unspelled import is_hook
from indexer.analysis.impact.users import calls_of_counterparts
from indexer.analysis.inheritance import Inheritance
from indexer.kinds import TYPE_KINDS
from indexer.languages.java_accessors import accessors_of
from indexer.model import Outline
from indexer.store.graph import StoredSymbol, symbol_id


def leftovers(tree: Tree, edits: list[Edit], readers: Readers) -> dict[str, list[StoredSymbol]]:
    """By the id of what is gone."""
    found: dict[str, list[StoredSymbol]] = {}
    spelled: list[tuple[str, Name]] = []
    of_tests: set[str] = set()  # source that only has their names means something else
    for edit in edits:
        if not (edit.old and (language := edit.old.language)):
            continue
        path = edit.old.path
        is_gone = not edit.new or path != edit.path
        stranded = tree.failing_to_import(module_name(path)) if is_gone else []
        if is_gone:
            found[path] = _with_importers(tree, stranded)
        # In Go, an import that leads nowhere reads as a library's.
        lost = _lost(edit.old, None if edit.leaves_go_package else edit.new)
        lost_slots, was_test = {one.slot for one in lost}, tree.role_before(edit) == "test"
        for outline in lost:
            name, gone = name_of(outline, path, language.family), symbol_id(path, outline.qualified)
            found[gone] = list(_users(tree, readers, outline, name, stranded))
            found[gone] += _left_without(tree, readers, outline, name, edit.path)
            if was_test:
                of_tests.add(gone)
            # A function may be passed on, with no call. A field that goes with its type is
            # found through that type.
            is_read = outline.kind not in ("method", "constructor") and not (
                outline.kind in ("field", "property") and outline.parent_slot in lost_slots
            )
            if is_read:
                words = {name.word, *accessors_of(outline.name, outline.flags)}
                spelled += ((gone, name._replace(word=word)) for word in sorted(words))
    anywhere = readers.anywhere({name for _, name in spelled})
    for gone, name in spelled:
        found[gone] += (one for one in anywhere[name] if one.role == "test" or gone not in of_tests)
    return found


def _lost(old: Version, new: Version | None) -> list[Outline]:
    kept = {one.qualified for one in new.facts.outlines} if new and new.language else set()
    return [one for one in old.facts.outlines[1:] if one.qualified not in kept]


def _users(
    tree: Tree, readers: Readers, outline: Outline, name: Name, stranded: list[int]
) -> Iterator[StoredSymbol]:
    graph = tree.graph
    calls = graph.possible_calls(name.word, name.family)
    calls += calls_of_counterparts(graph, outline, name.family)
    yield from graph.symbols({call.caller for call in calls})
    yield from _with_importers(tree, tree.failing_to_import(name.word))
    yield from readers.mentioning(name.path, name.word)
    if not name.owner:
        askers = (path for path in fixture_scope(tree, name.path) if path != name.path)
        yield from readers.among(askers, name.word)
        yield from readers.among((one.file for one in graph.symbols(stranded)), name.word)


def _left_without(
    tree: Tree, readers: Readers, member: Outline, name: Name, path: str
) -> list[StoredSymbol]:
    """Its type, if no call of it breaks: it was a hook, or another method now answers for it."""
    if member.kind not in ("method", "constructor", "property"):
        return []
    owner = member.qualified.partition("(")[0].rpartition(".")[0]
    types = [
        one for one in readers.in_file(path) if one.qualified == owner and one.kind in TYPE_KINDS
    ]
    if member.kind == "constructor" or is_hook(name.word, name.family):
        return types
    inheritance, named = Inheritance(tree.graph), tree.graph.named(name.word)
    return [one for one in types if inheritance.inherited(one.row, named)]


def _with_importers(tree: Tree, files: list[int]) -> list[StoredSymbol]:
    """A file with a broken import does not load, so neither do those that import it."""
    graph = tree.graph
    further = (graph.file_row(path) for row in files for path, _, _ in graph.imports_of(row))
    return graph.symbols({*files, *filter(None, further)})
