"""Binds parameters, variables, fields and imports in their scopes."""

from bisect import insort
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice
from operator import lt

from tree_sitter import Node

from indexer.extract.definitions import DefinitionReader
from indexer.extract.grammar import Match
from indexer.extract.narrowing import add_test
from indexer.extract.scopes import Binding, Scope
from indexer.facts import AT_RUN_TIME, DEFAULT_EXPORT, Definition, Op, Space
from indexer.kinds import MODULE_KINDS, TYPE_KINDS, Flag
from indexer.languages import forms
from indexer.languages.base import Language, Step
from indexer.languages.reader import Captures, Draft, Later

MAX_PATTERN_DEPTH = 8
# Captures that give a binding its value, and the operator that each applies first.
_VALUE_CAPTURES = {"value": "", "element": "element", "entered": "enter"}
_PLAIN_CAPTURES = 3  # the leading one, a name and a value
_MAX_OPERATORS = 6  # between a binding and the expression in which it runs first
# Members of one name are one definition, unless they differ in these.
_APART = Flag.EXPORT_ONLY | Flag.DECLARATION | Flag.UNSELECTED
_RECEIVER_KINDS = ("method", "constructor", "property")


class BindingReader(DefinitionReader):
    def __init__(self, path: str, source: bytes, language: Language, root: Node) -> None:
        super().__init__(path, source, language, root)
        self.wildcards: list[tuple[Draft, Later, int]] = []
        self.wildcard_names: list[str] | None = None
        self.exported: list[tuple[int, int]] = []
        self.pending_sites: list[tuple[str, str, Node, Later, Node | None]] = []
        self.mentions: list[tuple[int, str, str]] = []
        # The bindings behind each variable, field and import that is a definition.
        self.assignments: dict[Draft, list[Binding]] = {}
        self._members: dict[tuple[int, str, int], Draft] = {}
        self._member_targets: list[tuple[Node, Binding]] = []
        self._typed_targets: list[tuple[Node, Binding]] = []  # which keep their declared type

    def read_bindings(self, matches: dict[str, list[Match]]) -> None:
        for _, node, _ in matches["outer"]:
            self.scopes.around(node).outer_names += (self.text(node),)
        for variant, node, captures in _merged(matches["parameter"]):
            self._add_parameter(variant, node, captures)
        for variant, node, captures in matches["import"]:
            for each in _listed_names(captures) if "names" in captures else (captures,):
                self._add_import(variant, node, each)
        for variant, node, captures in _merged(matches["bind"]):
            self._add_variable(variant, node, captures)
        for name, node, captures in matches["hook"]:
            self.syntax.hooks[name](self, node, captures)
        for draft in self.drafts:
            if draft.on_ready:
                draft.on_ready()
                draft.on_ready = None
        for _, node, captures in _merged(matches["assign"]):
            self._add_variable("assign", node, captures)
        self._add_tests(matches["narrow"])
        self.scopes.settle(sees_members=self.language.implicit_self)
        for target, binding in self._member_targets:
            self._add_field(target, binding)

    def _add_parameter(self, variant: str, node: Node, captures: Captures) -> None:
        scope = self.scopes.at(node.start_byte)
        draft, definition = scope.draft, scope.draft.definition
        type_node = captures["type"][0] if "type" in captures else None
        takes_self = self.language.explicit_self and definition.kind in _RECEIVER_KINDS
        is_first = not draft.parameters and not definition.flags & Flag.RECEIVER
        if takes_self and is_first and not definition.flags & Flag.STATIC and not variant:
            variant = "receiver"
            definition.flags |= Flag.RECEIVER
        read: Later
        if variant == "receiver":
            declared = type_node if self.language.dynamic else None
            read = partial(self._receiver_value, draft, declared)
        else:
            read = partial(self._parameter_value, draft, len(draft.parameters), variant)
            draft.parameters.append(captures | {variant: [node]})
        spaces, typed = self.language.spaces.get("variable", Space.ANY), type_node is not None
        for name, step in self._destructure(captures.get("name", ())):
            held, start = _then(read, step), scope.body_start
            if self.language.defaults_see_parameters:
                start = min(start, name.end_byte)
            binding = Binding(node, held, start, spaces, typed, is_parameter=True, is_variable=True)
            scope.add(self.text(name).strip(self.syntax.quote), binding)
        if "field" in captures and draft.parent:
            name = captures["name"][0]
            binding = Binding(node, read, 0, typed=bool(type_node))
            self._add_member(draft.parent, self.text(name), name, binding, "field", 0)

    def _receiver_value(self, draft: Draft, declared: Node | None) -> int:
        """A mixin may declare the type that it is mixed into."""
        receiver = self.receiver(draft)
        if declared is None:
            return receiver
        return self.emit(Op.NARROW, "", AT_RUN_TIME, (receiver, self.type(declared)))

    def _parameter_value(self, draft: Draft, position: int, variant: str) -> int:
        captures = draft.parameters[position]
        if "rest_type" in captures:
            return self.type(captures["rest_type"][0])
        if "type" in captures:
            value = self.type(captures["type"][0])
        else:
            value = self.emit(Op.PARAMETER, "", position, (self.definition(draft),))
            if "default" in captures:
                value = self.union((value, self.value(captures["default"][0])))
        if "variadic" in captures and self.language.variadic:
            return forms.builtin(self, self.language.variadic, value)
        return forms.builtin(self, self.language.keywords) if variant == "keywords" else value

    def _add_import(self, variant: str, node: Node, captures: Captures) -> None:
        module_node = captures["module"][0]
        module = self.emit(Op.MODULE, "".join(self._unquoted(module_node).split()))
        flags = Flag.EXPORT_ONLY if variant.startswith("export") else 0
        name = captures["name"][0] if "name" in captures else None
        alias = captures["alias"][0] if "alias" in captures else name
        imported = DEFAULT_EXPORT if variant == "default" else name and self._unquoted(name)
        value = forms.member(self, module, imported, Space.ANY) if imported else module
        if variant.endswith("all"):
            self.add_wildcard(node, lambda: module, flags=flags)
        elif alias:
            self.bind(self._unquoted(alias), node, lambda: value, flags=flags)
        shown = name or (alias if imported else None) or module_node
        self.add_site("import", self._unquoted(shown), shown, lambda: value)

    def _unquoted(self, node: Node) -> str:
        return self.text(node).strip("\"'`<>")

    def _add_variable(self, variant: str, node: Node, captures: Captures) -> None:
        targets = captures["name"]
        if len(captures) == _PLAIN_CAPTURES and "value" in captures:
            value_node: Node | None = captures["value"][0]
            type_node = None
            read = partial(self.value, value_node)
        elif "matched" in captures:  # it says nothing of the variable's other values
            value_node = type_node = None
            read = partial(self.type, captures["matched"][0])
        else:
            source = next(filter(captures.__contains__, _VALUE_CAPTURES), "")
            value_node = captures[source][0] if source else None
            type_node = captures["type"][0] if "type" in captures else None
            if type_node and value_node:
                self.expected[value_node.id] = type_node
            operator = _VALUE_CAPTURES.get(source, "")
            operator = f"async {operator}" if "awaited" in captures else operator
            read = partial(self._variable_value, type_node, value_node, operator)
        last = node if "after" in captures else value_node or node  # an `else` does not see them
        start = max(last.end_byte, targets[-1].end_byte)
        for position, whole in enumerate(targets):
            if whole.id in self.named_nodes:
                continue
            first = partial(forms.item, self, position) if len(targets) > 1 else None
            is_name = whole.type in self.syntax.names
            for target, step in ((whole, first),) if is_name else self._destructure([whole], first):
                binding = Binding(node, _then(read, step), start)
                binding.typed, binding.is_variable = type_node is not None, is_name
                if variant == "hoisted":
                    binding.start, binding.hole = 0, value_node
                elif variant == "function" and (around := self._out_of_order(node)):
                    binding.start, binding.hole = around.start_byte, value_node
                if "imported" in captures and self._is_private_top(node):
                    self.bind(self.text(target), node, binding.read)
                elif is_name or target.type in self.syntax.names:
                    self._bind_variable(variant, target, binding)
                else:
                    self._member_targets.append((target, binding))

    def _out_of_order(self, binding: Node) -> Node | None:
        kinds = self.syntax.out_of_order
        around = islice(forms.ancestors(binding), _MAX_OPERATORS) if kinds else ()
        return next((one for one in around if one.type in kinds), None)

    def _variable_value(
        self, type_node: Node | None, value_node: Node | None, operator: str
    ) -> int:
        declared = self.type(type_node)
        if declared or not value_node:
            return declared if type_node else Op.NOTHING
        value = self.value(value_node)
        return forms.operate(self, operator, value) if operator else value

    def _is_private_top(self, declarator: Node) -> bool:
        statement = declarator.parent
        return statement is not None and statement.parent == self.file.node

    def _destructure(
        self, patterns: Iterable[Node], step: Step | None = None, depth: int = 0
    ) -> Iterator[tuple[Node, Step | None]]:
        for pattern in patterns:
            split = self.syntax.patterns.get(pattern.type)
            if split is None:
                if pattern.type in self.syntax.names or pattern.type in self.syntax.members:
                    yield pattern, step
            elif depth < MAX_PATTERN_DEPTH:
                for part, further in split(self, pattern):
                    yield from self._destructure([part], _compose(step, further), depth + 1)

    def _bind_variable(self, variant: str, target: Node, binding: Binding) -> None:
        name, scope = self.text(target).strip(self.syntax.quote), self.scopes.at(target.start_byte)
        if variant == "assign":
            holder = self._holder(name, scope)
            if holder is None:
                return
            if not self.language.dynamic and any(b.typed for b in holder.names.get(name, ())):
                self._typed_targets.append((target, binding))
                return
            scope = holder
        while variant == "function" and scope.parent and scope.parent.draft is scope.draft:
            scope = scope.parent
        kind = "field" if scope.draft.definition.kind in TYPE_KINDS else "variable"
        binding.spaces = self.language.spaces.get(kind, Space.ANY)
        if scope.is_container:
            flags = Flag.STATIC if variant == "static" else 0
            if _is_inline_type(scope.draft):
                flags |= Flag.HIDDEN
            self._add_member(scope.draft, name, target, binding, kind, flags)
        elif self.unselected_until and self.language.redeclares:  # such lines keep their locals
            binding.until = self.unselected_until.get(target.start_point[0] + 1, binding.until)
        scope.add(name, binding)

    def _holder(self, name: str, scope: Scope) -> Scope | None:
        """The scope whose variable an assignment changes."""
        declares = self.language.assignment_declares
        if declares and name not in scope.outer_names and not self.language.closures_assign:
            return scope
        outer = scope.parent if name in scope.outer_names else scope
        while outer and not (name in outer.names and outer.draft.definition.kind not in TYPE_KINDS):
            outer = outer.parent
        if outer or not declares:
            return outer
        return self.scopes.root if name in scope.outer_names else scope

    def _add_field(self, target: Node, binding: Binding) -> None:
        """`self.name = value` gives the type a field."""
        owner, name = self.split(target)
        if not (owner and name and self.language.assigns_fields) or name.id in self.named_nodes:
            return
        op, _, _, operands = self.pool[self.value(owner)]
        while op in (Op.NARROW, Op.STATIC):
            op, _, _, operands = self.pool[operands[0]]
        if op == Op.SELF:
            holder = self.drafts[self.pool[operands[0]][2]]
            self._add_member(holder, self.text(name), name, binding, "field", Flag.HIDDEN)

    def _add_member(
        self, owner: Draft, name: str, at: Node, binding: Binding, kind: str, flags: int
    ) -> None:
        identity = owner.index, name, (flags & _APART) + (kind == "import")
        draft = self._members.get(identity)
        if draft is None:
            usual = self.language.spaces.get(kind, Space.ANY)
            spaces = usual & binding.spaces if kind == "import" else usual
            if self.syntax.accessor_flags and kind == "field" and not flags & Flag.HIDDEN:
                flags |= self.syntax.accessor_flags(self, binding.node)
            draft = Draft(Definition(name, kind, 0, flags, spaces), binding.node, at, owner)
            self._members[identity] = self.register(draft)
            self.assignments[draft] = []
        self.assignments[draft].append(binding)
        binding.draft = draft
        if kind == "variable" and not flags:
            # Other code sees the variable itself, so that a call of it has a target.
            binding.stands_for = partial(self.definition, draft)

    def _add_tests(self, matches: list[Match]) -> None:
        assigned: dict[str, list[int]] = {}
        for target, binding in (*self._member_targets, *self._typed_targets) if matches else ():
            insort(assigned.setdefault(self.text(target), []), binding.start)
        for variant, node, captures in matches:
            if variant == "new" and not self._hides_field(captures["name"][0]):
                self._add_variable("", node, captures)  # so its exact reach does not matter
            else:
                add_test(self, (variant, node, captures), assigned)

    def _hides_field(self, local: Node) -> bool:
        name, scope = self.text(local), self.scopes.at(local.start_byte)
        outer = None if scope.is_container else scope.parent
        while outer and not (outer.is_container and name in outer.names):
            outer = outer.parent
        return outer is not None

    # The Reader's methods for hooks.

    def bind(
        self, name: str, at: Node, value: Later, *, flags: int = 0, spaces: int = Space.ANY
    ) -> None:
        scope = self.scopes.around(at)
        if name in scope.outer_names:
            scope = self._holder(name, scope) or scope
        while flags & Flag.EXPORT_ONLY and not scope.is_container and scope.parent:
            scope = scope.parent
        binding = Binding(at, value, at.end_byte if self.language.sequential else 0, spaces)
        if scope.is_container:
            if self.language.private_imports and not flags & (Flag.EXPORT_ONLY | Flag.EXPORT):
                flags |= Flag.PRIVATE
            self._add_member(scope.draft, name, at, binding, "import", flags | Flag.HIDDEN)
        if not flags & Flag.EXPORT_ONLY:
            scope.add(name, binding)

    def declare(self, name: str, at: Node, value: Later, start: int) -> None:
        spaces = self.language.spaces.get("variable", Space.ANY)
        self.scopes.at(at.start_byte).add(name, Binding(at, value, start, spaces, is_variable=True))

    def shadow(self, name: str, at: Node) -> None:
        self.scopes.at(at.start_byte).type_variables[name] = Binding(at, lambda: Op.UNKNOWN, 0)

    def hide(self, statement: Node, end: int, hole: Node | None) -> None:
        names = self.scopes.at(statement.start_byte).names
        for word in self.words_between(statement.start_byte, end):
            for binding in names.get(word, ()):
                if statement.start_byte <= binding.node.start_byte < end:
                    binding.hole, binding.until = hole, binding.until if hole else end

    def export(self, declaration: Node) -> None:
        self.exported.append((declaration.start_byte, declaration.end_byte))

    def define(self, kind: str, name: str, at: Node, parent: Draft) -> Draft:
        flags = Flag.HIDDEN if name else Flag.HIDDEN | Flag.LOCAL
        return self.register(Draft(Definition(name, kind, 0, flags, Space.TYPE), at, None, parent))

    def add_member(self, owner: Draft, name: str, at: Node, value: Later) -> None:
        self._add_member(owner, name, at, Binding(at, value, 0), "field", Flag.HIDDEN)

    def add_wildcard(self, at: Node, source: Later, *, flags: int = 0) -> None:
        if flags & Flag.GLOBAL:  # it holds for every file
            self.file.definition.flags |= Flag.GLOBAL
            flags |= Flag.EXPORT
        if self.language.private_imports and not flags & (Flag.EXPORT_ONLY | Flag.EXPORT):
            flags |= Flag.PRIVATE
        if self.language.sequential and at.parent != self.file.node:
            flags |= Flag.BRANCHED
        scope = self.scopes.around(at)
        while scope.parent and not self._takes_wildcards(scope):
            scope = scope.parent
        self.wildcards.append((scope.draft, source, flags))

    def _takes_wildcards(self, scope: Scope) -> bool:
        is_module = scope.draft.definition.kind in MODULE_KINDS
        return scope.is_container and (is_module or not self.language.closed_modules)

    def add_variants(self, at: Node, enum: Later, *, flags: int = 0) -> None:
        scope = self.scopes.around(at)
        if not scope.is_container:
            scope.enums += (Binding(at, enum, scope.body_start),)
            self.has_block_enums, flags = True, flags | Flag.LOCAL
        self.add_wildcard(at, enum, flags=flags)

    def add_site(
        self, kind: str, name: str, at: Node, target: Later, arguments: Node | None = None
    ) -> None:
        self.pending_sites.append((kind, name, at, target, arguments))

    def add_mention(self, kind: str, name: str, position: int) -> None:
        self.mentions.append((position, kind, name))

    def limit_wildcards(self, names: Iterable[str]) -> None:
        self.wildcard_names = [*(self.wildcard_names or ()), *names]


def _listed_names(captures: Captures) -> Iterator[Captures]:
    for listed in captures["names"][0].named_children:
        if name := listed.child_by_field_name("name"):
            alias = listed.child_by_field_name("alias") or name
            yield {"module": captures["module"], "name": [name], "alias": [alias]}


def _is_inline_type(draft: Draft) -> bool:
    """An interface with no name that is not what an alias names: a parameter's type, say."""
    if draft.definition.kind != "interface" or draft.definition.name:
        return False
    return draft.parent is not None and draft.parent.definition.kind != "type"


def _merged(matches: list[Match]) -> list[Match]:
    """One match for each bound node, however many patterns describe it, in document order."""
    starts = [node.start_byte for _, node, _ in matches]
    if all(map(lt, starts, starts[1:])):
        return matches
    merged: dict[tuple[int, int], Match] = {}
    for variant, node, captures in matches:
        identity = node.id, captures["name"][0].id if "name" in captures else 0
        if earlier := merged.get(identity):
            variant, captures = variant or earlier[0], earlier[2] | captures
        merged[identity] = variant, node, captures
    return sorted(merged.values(), key=lambda match: match[1].start_byte)


def _then(read: Later, step: Step | None) -> Later:
    return read if step is None else lambda: step(read())


def _compose(first: Step | None, second: Step | None) -> Step | None:
    if first is None or second is None:
        return first or second
    return lambda whole: second(first(whole))
