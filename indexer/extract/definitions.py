"""Builds a file's tree of scopes and definitions from the query's matches."""

from itertools import accumulate

from tree_sitter import Node

from indexer.extract.exits import EVERYWHERE
from indexer.extract.expressions import ExpressionReader
from indexer.extract.grammar import Match
from indexer.extract.scopes import Binding, Scope, ScopeTree
from indexer.facts import Definition, Op, Space
from indexer.kinds import FUNCTION_KINDS, MODULE_KINDS, TYPE_KINDS, Flag
from indexer.languages.base import Language, Region
from indexer.languages.reader import Captures, Draft

_CONTAINER_KINDS = TYPE_KINDS | MODULE_KINDS
_LOCAL_HIDDEN = Flag.LOCAL | Flag.HIDDEN


class DefinitionReader(ExpressionReader):
    def __init__(self, path: str, source: bytes, language: Language, root: Node) -> None:
        super().__init__(path, source, language)
        self.file = Draft(Definition("", "file", -1), root, None)
        self.drafts = [self.file]
        self.package = ""
        self.scopes = ScopeTree(Scope(0, EVERYWHERE, self.file, is_container=True))
        self.named_nodes: set[int] = set()  # name tokens that a definition has taken
        # For each line that the usual build leaves out, the byte at which its region ends.
        self.unselected_until: dict[int, int] = {}
        self._extensions: dict[tuple[int, str], Draft] = {}

    def read_definitions(self, definitions: list[Match], blocks: list[Match]) -> None:
        """Open every scope, in document order. Several patterns may describe one node."""
        merged: dict[int, tuple[str, Node, Captures]] = {}
        for kind, node, captures in definitions:
            if earlier := merged.get(node.id):
                richer = len(captures) > len(earlier[2])
                kind, captures = (kind if richer else earlier[0]), earlier[2] | captures
            merged[node.id] = kind, node, captures
        for _, node, captures in blocks:
            merged.setdefault(node.id, ("", node, captures))
        self._refine(self.file)
        for kind, node, captures in sorted(merged.values(), key=_document_order):
            outer = self.scopes.advance(node.start_byte)
            if kind:
                self._define(kind, node, captures, outer)
            elif not outer.is_container or not _is_body(node, outer.draft):
                end = captures.get("body", [node])[0].end_byte
                self.scopes.open(Scope(node.start_byte, end, outer.draft, False))
        self.scopes.advance(EVERYWHERE)

    def _define(self, kind: str, node: Node, captures: Captures, outer: Scope) -> None:
        name_node = captures["name"][0] if "name" in captures else None
        name = self.text(name_node) if name_node else ""
        if kind == "function" and outer.is_container and outer.draft.definition.kind in TYPE_KINDS:
            kind = "method"
        flags = 0 if outer.is_container else Flag.LOCAL
        body = captures["body"][0] if "body" in captures else None
        if kind in FUNCTION_KINDS and body is None:
            flags |= Flag.DECLARATION
        spaces = self.language.spaces.get(kind, Space.ANY)
        draft = Draft(Definition(name, kind, 0, flags, spaces), node, name_node, outer.draft)
        draft.captures = captures
        if not self._refine(draft):
            return
        definition = draft.definition
        owner = self._owner(draft)
        if owner:
            draft.parent = owner
            definition.flags &= ~(Flag.LOCAL | Flag.OWN_THIS)
        if not definition.name:
            definition.flags |= _LOCAL_HIDDEN
        elif definition.kind == "extension":
            definition.flags |= Flag.HIDDEN
        self.register(draft)
        self.by_node[node.id] = draft
        if draft.name_node:
            self.named_nodes.add(draft.name_node.id)
        if definition.name and definition.kind != "extension" and not owner:
            self._bind_definition(draft, outer)
        scope = Scope(node.start_byte, node.end_byte, draft, definition.kind in _CONTAINER_KINDS)
        scope.body_start = body.start_byte if body else 0
        if "rest_of_file" in captures:
            scope.end = EVERYWHERE
        self.scopes.open(scope)

    def _owner(self, draft: Draft) -> Draft | None:
        """The type that a definition belongs to, when that is not the one around it."""
        if "owner" in draft.captures:
            return self.extension(*draft.captures["owner"])
        if "member_of_this" in draft.captures and draft.parent:
            return self.type_around(draft.parent)
        return None

    def _refine(self, draft: Draft) -> bool:
        return self.syntax.refine is None or self.syntax.refine(self, draft)

    def register(self, draft: Draft) -> Draft:
        draft.index = len(self.drafts)
        draft.definition.parent = draft.parent.index if draft.parent else -1
        self.drafts.append(draft)
        return draft

    def _bind_definition(self, draft: Draft, scope: Scope) -> None:
        definition = draft.definition
        if definition.flags & Flag.EXPORT_ONLY or not draft.is_bound:
            return
        start = draft.node.end_byte if self.language.sequential else 0
        binding = Binding(
            draft.node, lambda: self.definition(draft), start, definition.spaces, draft=draft
        )
        scope.add(definition.name, binding)

    def extension(self, owner: Node, *qualifiers: Node) -> Draft:
        parent = self.enclosing(owner)
        identity = parent.index, " ".join(map(self.text, (owner, *qualifiers)))
        if identity not in self._extensions:
            _, name = self.split(owner)
            definition = Definition(self.text(name or owner), "extension", 0, Flag.HIDDEN)
            draft = Draft(definition, owner, None, parent, {"type": [owner]})
            self._extensions[identity] = self.register(draft)
        return self._extensions[identity]

    def mark_regions(self, regions: list[Region]) -> None:
        """Flag the definitions that start and end in a region."""
        if not regions:
            return
        flags: dict[int, int] = {}
        ends = [0, *accumulate(len(line) + 1 for line in self.source.split(b"\n"))]
        for region in regions:
            for line in range(region.first_line, region.last_line + 1):
                flags[line] = flags.get(line, 0) | region.flags
                if region.flags & Flag.UNSELECTED:
                    self.unselected_until[line] = ends[region.last_line]
        for draft in self.drafts[1:]:
            first, (last, column) = draft.node.start_point[0] + 1, draft.node.end_point
            added = flags.get(first, 0) & flags.get(last + bool(column), 0)
            draft.definition.flags |= added
            if added & Flag.LENT:
                draft.definition.flags &= ~Flag.PRIVATE

    def attach(self, matches: dict[str, list[Match]]) -> None:
        """Give each definition the flags, supertypes, parameters and results found inside it."""
        for name, node, _ in matches["flag"]:
            self.scopes.at(node.start_byte).draft.definition.flags |= getattr(Flag, name.upper())
        for _, node, _ in matches["base"]:
            self._add_base(node)
        for _, node, _ in matches["return"]:
            self.enclosing(node).results.append(node)
        for _, node, _ in matches["yield"]:
            self.enclosing(node).yields.append(node)
        for variant, node, captures in matches["type_parameter"]:
            if variant != "value" or self.enclosing(node).definition.kind not in FUNCTION_KINDS:
                self._add_type_parameter(node, captures, is_new=variant != "bound")
        for _, node, _ in matches["package"]:
            self.package = self.file.definition.namespace = "".join(self.text(node).split())
        if package := self.language.package:
            self.file.definition.namespace = package(self.path, self.file.definition.namespace)

    def _add_base(self, node: Node) -> None:
        self.enclosing(node).bases.append(lambda: self.type(node))

    def _add_type_parameter(self, node: Node, captures: Captures, *, is_new: bool) -> None:
        """A name may be captured several times, once for each of its bounds."""
        scope = self.scopes.at(node.start_byte)
        name, definition = self.text(captures["name"][0]), scope.draft.definition
        bounds = scope.bounds.setdefault(name, [])
        bounds += captures.get("type", ())
        if name in definition.type_parameters or not is_new:
            return
        definition.type_parameters += (name,)

        def read() -> int:
            bound = self.union(map(self.type, bounds)) if bounds else Op.UNKNOWN
            return self.emit(Op.TYPE_VARIABLE, name, 0, (bound,))

        scope.type_variables[name] = Binding(node, read, 0)


def _document_order(match: Match) -> tuple[int, int, bool]:
    kind, node, _ = match
    return node.start_byte, -node.end_byte, not kind


def _is_body(node: Node, draft: Draft) -> bool:
    return node in draft.captures.get("body", ())
