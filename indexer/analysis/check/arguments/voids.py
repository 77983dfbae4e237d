"""TypeScript lets a call leave out a parameter whose type is an alias of `void`."""

from functools import cache

from indexer.analysis.change.tree import Tree
from indexer.analysis.check.arguments.nodes import definition_at
from indexer.languages.call_forms.base import Takes
from indexer.languages.call_forms.others import typescript_options


class VoidAliases:
    """They are found by name: a namesake only costs a finding."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._meanings = cache(self._find_meanings)

    def allowed_for(self, takes: Takes) -> Takes:
        slots = (
            one._replace(is_required=False) if self._may_be_void(one.types) else one
            for one in takes.slots
        )
        return takes._replace(slots=tuple(slots))

    def _may_be_void(self, types: tuple[str, ...]) -> bool:
        reached = list(types)
        for name in reached:
            reached += self._meanings(name).difference(reached)
        return "void" in reached

    def _find_meanings(self, name: str) -> set[str]:
        named = self._tree.graph.named(name)
        aliases = (one for one in named if (one.kind, one.family) == ("type", "javascript"))
        nodes = (
            definition_at(self._tree.version(one.file), one.line, name, "type_alias_declaration")
            for one in aliases
        )
        values = (one.child_by_field_name("value") for one in nodes if one)
        return {option for value in values for option in typescript_options(value)}
