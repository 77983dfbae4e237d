"""The names that source files offered before a change, and no longer do in the same place."""

from collections.abc import Iterator
from typing import NamedTuple

from indexer.analysis.change.edits import Edit
from indexer.analysis.change.renames import may_override
from indexer.analysis.change.tree import Tree
from indexer.analysis.change.version import Version
from indexer.analysis.spelling import module_segments, name_segments
from indexer.analysis.text_spellings import is_name
from indexer.facts import Definition
from indexer.kinds import FUNCTION_KINDS, MODULE_KINDS, Flag
from indexer.store.graph import symbol_id


class Lost(NamedTuple):
    edit: Edit
    old: Version
    family: str
    name: str
    qualified: str  # empty for a whole module
    kind: str
    owner: str  # the name of its type, if it is a member
    place: tuple[str, ...]  # the segments of its namespace, or of its Python module

    @property
    def id(self) -> str:
        return symbol_id(self.old.path, self.qualified)

    @property
    def may_override(self) -> bool:
        return may_override(self.old, self.name)

    @property
    def stands_alone(self) -> bool:
        """Whether it was a member of a type with no supertype, or a registered tag or filter."""
        facts = self.old.facts
        if self.owner:
            return not any(o.bases for o in facts.interface.definitions if o.name == self.owner)
        slots = (one.slot for one in facts.outlines if one.qualified == self.qualified)
        return any("@register" in self.old.modifiers(slot) for slot in slots)


def lost_names(tree: Tree, edits: list[Edit]) -> list[Lost]:
    return [one for edit in edits if tree.role_before(edit) == "source" for one in _lost_by(edit)]


def _lost_by(edit: Edit) -> Iterator[Lost]:
    old, new = edit.old, edit.new
    if not (old and old.language) or (new and not new.language):
        return
    kept = {(one.name, one.owner, one.place) for one in _offered(edit, new)} if new else set()
    for one in dict.fromkeys(_offered(edit, old)):
        if (one.name, one.owner, one.place) not in kept and is_name(one.name):
            yield one


def _offered(edit: Edit, version: Version) -> Iterator[Lost]:
    assert version.language
    family, definitions = version.language.family, version.facts.interface.definitions
    module = tuple(module_segments(version.path)) if family == "python" else ()
    if module:
        yield Lost(edit, version, family, module[-1], "", "file", "", module[:-1])
    for one in definitions[1:]:
        holder = definitions[one.parent]
        is_named = one.kind not in (*MODULE_KINDS, "extension") and not one.flags & Flag.LOCAL
        is_own = one.kind != "import" or version.path.endswith("__init__.py")
        if is_named and is_own and holder.kind not in FUNCTION_KINDS:
            owner = "" if holder.kind in MODULE_KINDS else holder.name
            place = module or _namespace(definitions, holder)
            yield Lost(edit, version, family, one.name, one.qualified, one.kind, owner, place)


def _namespace(definitions: list[Definition], holder: Definition) -> tuple[str, ...]:
    while holder.kind not in MODULE_KINDS:
        holder = definitions[holder.parent]
    return tuple(name_segments(holder.namespace)) if holder.namespace else ()
