"""Syntax nodes to pooled expressions, with local names replaced by what they hold."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from tree_sitter import Node

from indexer.extract.chains import Chain, chains_of
from indexer.extract.exits import EVERYWHERE
from indexer.extract.scopes import MAX_REACHING, Binding, Scope, ScopeTree, reaching
from indexer.facts import AT_RUN_TIME, Expression, Op, Space
from indexer.kinds import MODULE_KINDS, TYPE_KINDS, Flag
from indexer.languages.base import Language
from indexer.languages.forms import Literal
from indexer.languages.reader import Draft, Reader

# Deeper expressions are unknown, which keeps the linker's recursion bounded too.
MAX_DEPTH = 200
NO_OWNER = -1
_WORD = re.compile(rb"[\w$\x80-\xff]+")
_LOOSE_TYPES = ("object", "extension")
# `owner.name`: the owner's expression or NO_OWNER, the name, and the name's token.
Access = tuple[int, str, Node]


class ExpressionReader(Reader):
    """The reading half of the Reader."""

    scopes: ScopeTree

    def __init__(self, path: str, source: bytes, language: Language) -> None:
        self.path = path
        self.source = source
        self.language = language
        self.syntax = language.syntax
        self.pool: list[Expression] = [(Op.UNKNOWN, "", 0, ()), (Op.NOTHING, "", 0, ())]
        self.expected = {}
        self.by_node: dict[int, Draft] = {}
        self._positions = {expression: n for n, expression in enumerate(self.pool)}
        self._depths = [0, 0]
        self._values: dict[int, int] = {}
        self._constants: dict[str, int] = {}  # by node type, where that alone gives the value
        self._accesses: dict[int, Access | None] = {}
        self._ascii = source.decode() if source.isascii() else ""  # sliced with no decoding
        self._nesting = 0
        # Type tests of members, by the member's name and then by the whole of its text.
        self._member_tests: dict[str, dict[str, list[Binding]]] = {}
        self.has_block_enums = False
        self.chains = chains_of(language)

    def text(self, node: Node) -> str:
        if self._ascii:
            return self._ascii[node.start_byte : node.end_byte]
        return self.source[node.start_byte : node.end_byte].decode(errors="replace")

    def words_between(self, start: int, end: int) -> set[str]:
        return {word.decode(errors="replace") for word in _WORD.findall(self.source, start, end)}

    def expression(self, position: int) -> Expression:
        return self.pool[position]

    def emit(self, op: int, name: str = "", number: int = 0, operands: tuple[int, ...] = ()) -> int:
        expression = op, name, number, operands
        position = self._positions.get(expression)
        if position is None:
            depths = self._depths
            depth = 0
            for operand in operands:
                if depths[operand] > depth:
                    depth = depths[operand]
            if depth >= MAX_DEPTH:
                return Op.UNKNOWN
            position = self._positions[expression] = len(depths)
            self.pool.append(expression)
            depths.append(depth + 1)
        return position

    def union(self, options: Iterable[int]) -> int:
        distinct = dict.fromkeys(options)
        distinct.pop(Op.NOTHING, None)
        if len(distinct) > 1:
            return self.emit(Op.UNION, "", 0, tuple(distinct))
        return next(iter(distinct), Op.NOTHING)

    def definition(self, draft: Draft) -> int:
        return self.emit(Op.DEFINITION, "", draft.index)

    def enclosing(self, at: Node) -> Draft:
        return self.scopes.around(at).draft

    def value(self, node: Node | None, space: int = Space.VALUE) -> int:
        if node is None:
            return Op.UNKNOWN
        kind = node.type
        if kind in self.syntax.names:
            if self.syntax.access:
                return self.access(self.accessed(node), space)
            return self.name_at(self.text(node), node.start_byte, space)
        position = self._constants.get(kind)
        if position is None:
            identity = node.id << 4 ^ space
            position = self._values.get(identity)
            if position is None:
                if self._nesting >= MAX_DEPTH:
                    return Op.UNKNOWN
                self._nesting += 1
                position = self._values[identity] = self._read(node, kind, space)
                self._nesting -= 1
        return position

    def _read(self, node: Node, kind: str, space: int) -> int:
        syntax = self.syntax
        if draft := self.by_node.get(node.id):
            return self.definition(draft)
        if read := syntax.values.get(kind):
            position = read(self, node)
            if type(read) is Literal:
                self._constants[kind] = position
            return position
        if kind in syntax.members:
            return self._member(node, space)
        if pick := syntax.wrappers.get(kind):
            return self.value(pick(node), space)
        return Op.UNKNOWN

    def _member(self, node: Node, space: int) -> int:
        if space != Space.TYPE and (chain := self._chain_of(node)):
            return self.tested(self.chain(chain, node.start_byte, space), node)
        return self.tested(self.access(self.accessed(node, space), space), node)

    def tested(self, member: int, node: Node) -> int:
        if self._member_tests and self.pool[member][1] in self._member_tests:
            return self._as_tested(member, self.text(node), node.start_byte)
        return member

    def add_member_test(self, text: str, test: Binding) -> None:
        by_text = self._member_tests.setdefault(text.rpartition(".")[2], {})
        by_text.setdefault(text, []).append(test)

    def _as_tested(self, member: int, text: str, position: int) -> int:
        tests = self._member_tests.get(self.pool[member][1], {}).get(text, [])
        around = [one for one in tests if one.start <= position < one.until][-MAX_REACHING:]
        for test in around:
            holds = reaching([test], position, Space.VALUE, self.syntax)
            if holds and not self.scopes.is_renamed(text.partition(".")[0], test.node, position):
                op = Op.EXCLUDE if test.has_failed else Op.NARROW
                member = self.emit(op, "", AT_RUN_TIME, (member, test.value()))
        return member

    def _chain_of(self, node: Node) -> Chain | None:
        chains = self.chains
        return None if chains is None else chains[self.source[node.start_byte : node.end_byte]]

    def chain(self, chain: Chain, start: int, space: int) -> int:
        owners, name = chain
        if not owners:
            return self.name_at(name, start, space)
        holder = self.name_at(owners[0], start, Space.VALUE)
        for count in range(1, len(owners)):
            holder = self.emit(Op.MEMBER, owners[count], Space.VALUE, (holder,))
            if owners[count] in self._member_tests:
                holder = self._as_tested(holder, ".".join(owners[: count + 1]), start)
        return self.emit(Op.MEMBER, name, space, (holder,))

    def accessed(self, node: Node, space: int = Space.VALUE) -> Access | None:
        """A name or a member access, taken apart. None for any other node."""
        syntax, kind = self.syntax, node.type
        if kind in syntax.names:
            return NO_OWNER, self.text(node).strip(syntax.quote), node
        identity = node.id << 1 | (space == Space.TYPE)
        if identity in self._accesses:
            return self._accesses[identity]
        if pick := syntax.wrappers.get(kind):
            inner = pick(node)
            return inner and self.accessed(inner, space)
        split = syntax.members.get(kind)
        owner, name = split(node) if split else (None, None)
        if name is not None and name.type in syntax.wrappers:
            name = self.unwrap(name)
        found = None
        if name is not None:
            is_path = space == Space.TYPE or kind in syntax.paths
            owner_space = Space.TYPE if is_path else Space.VALUE
            holder = NO_OWNER if owner is None else self.value(owner, owner_space)
            found = holder, self.text(name).strip(syntax.quote), name
        self._accesses[identity] = found
        return found

    def access(self, access: Access | None, space: int) -> int:
        if access is None:
            return Op.UNKNOWN
        holder, name, token = access
        if own := self.syntax.access:
            found = own(self, None if holder == NO_OWNER else holder, name, token, space)
            if found is not None:
                return found
        if holder == NO_OWNER:
            if space == Space.CALL and self.language.outer_overloads:
                return self._invoked(name, token.start_byte)
            return self.name_at(name, token.start_byte, space)
        if name in self.syntax.special_members:
            return self.syntax.special_members[name](self, holder)
        return self.emit(Op.MEMBER, name, space, (holder,))

    def _invoked(self, name: str, position: int) -> int:
        """After `val size = size()`, `size()` still means the function."""
        local = self.name_at(name, position, Space.CALL)
        outer = self._free(name, self.scopes.at(position), position, Space.CALL)
        return local if local == outer else self.emit(Op.INVOKED, name, 0, (local, outer))

    def unwrap(self, node: Node | None) -> Node | None:
        wrappers = self.syntax.wrappers
        while node is not None and (pick := wrappers.get(node.type)):
            node = pick(node)
        return node

    def split(self, node: Node | None) -> tuple[Node | None, Node | None]:
        """The owner and the name token of a name or a member access; no token for the rest."""
        node = self.unwrap(node)
        if node is None or node.type in self.syntax.names:
            return None, node
        if split := self.syntax.members.get(node.type):
            owner, name = split(node)
            return owner, self.unwrap(name)
        return None, None

    def callee(self, node: Node | None) -> int:
        if node and (chain := self._chain_of(node)):
            return self.chain(chain, node.start_byte, Space.CALL)
        access = node and self.accessed(node)
        return self.access(access, Space.CALL) if access else self.value(node)

    def type(self, node: Node | None) -> int:
        if node is None or self._nesting >= MAX_DEPTH:
            return Op.UNKNOWN
        self._nesting += 1
        if read := self.syntax.types.get(node.type):
            position = read(self, node)
        elif named := self.value(node, Space.TYPE):
            position = self.emit(Op.TYPE, "", 0, (named,))
        else:
            position = Op.UNKNOWN
        self._nesting -= 1
        return position

    def this(self, at: Node) -> int:
        return self.receiver(self.enclosing(at))

    def receiver(self, draft: Draft) -> int:
        """What `this` is inside a definition."""
        function = draft
        while function.parent and (
            function.definition.flags & Flag.OUTER_THIS or function.definition.kind == "object"
        ):
            function = function.parent
        if "this" in function.captures:
            return self.type(function.captures["this"][0])
        owner = self.type_around(draft)
        if owner is None:
            return Op.UNKNOWN
        receiver = self.emit(Op.SELF, "", 0, (self.definition(owner),))
        while draft is not owner and draft.parent:
            flags = draft.definition.flags
            is_given_away = flags & Flag.OUTER_THIS and "owner" in draft.captures
            if flags & (Flag.STATIC | Flag.CLASS_METHOD) and not is_given_away:
                return self.emit(Op.STATIC, "", 0, (receiver,))
            draft = draft.parent
        return receiver

    def type_around(self, draft: Draft) -> Draft | None:
        """The type whose instance `this` is inside a definition."""
        in_method = False
        while draft.parent and not draft.definition.flags & Flag.OWN_THIS:
            kind = draft.definition.kind
            # These two are `this` only for their own methods, not for their arrow functions.
            is_own = in_method or kind not in _LOOSE_TYPES or not self.language.assigns_fields
            if kind in TYPE_KINDS and is_own:
                return draft
            if draft.definition.flags & Flag.CONSTRUCTS:
                return draft
            in_method = kind != "lambda" and not draft.definition.flags & Flag.OUTER_THIS
            in_method &= kind not in _LOOSE_TYPES
            draft = draft.parent
        return None

    def name(self, name: str, at: Node, space: int = Space.VALUE) -> int:
        return self.name_at(name, at.start_byte, space)

    def name_at(self, name: str, position: int, space: int) -> int:
        innermost = self.scopes.at(position)
        settled = innermost.settled
        if settled is None or position < innermost.body_start:
            return self._search(innermost, name, position, space)[1]
        if bindings := innermost.names.get(name):
            only = bindings[0]
            is_plain = len(bindings) == 1 and only.spaces & space and not only.hole
            if is_plain and only.start <= position < only.until and not innermost.is_container:
                return only.value()
            return self._search(innermost, name, position, space)[1]
        found = settled.get((name, space))
        if found is None or position < found[0]:
            found = self._search(innermost, name, position, space)
            if found[1] and position >= found[0]:
                settled[name, space] = found
        return found[1]

    def _search(self, innermost: Scope, name: str, position: int, space: int) -> tuple[int, int]:
        """The byte from which the answer is the same anywhere in the scope, and the answer."""
        since, found = 0, None
        scope: Scope | None = innermost
        while scope is not None and found is None:
            if bindings := scope.names.get(name):
                found = self._visible(scope, innermost, name, position, space)
                if scope.draft is innermost.draft or not scope.is_container:
                    only = bindings[0]
                    is_plain = len(bindings) == 1 and not only.hole and not only.narrows
                    since = max(since, only.start) if is_plain else EVERYWHERE
            if found is None and name in scope.type_variables:
                found = scope.type_variables[name].value()
            scope = scope.parent
        return since, self._free(name, innermost, position, space) if found is None else found

    def _visible(
        self, scope: Scope, innermost: Scope, name: str, position: int, space: int
    ) -> int | None:
        """The name's value in this scope, or None to look further out."""
        language, bindings = self.language, scope.names[name]
        if scope.is_container:
            if language.sequential and _runs_in(scope, innermost, position):
                found = reaching(bindings, position, space, self.syntax)
                if len(bindings) > 1 and space == Space.VALUE and _is_reassignment(found, bindings):
                    return found[0].value()
                return self._combine(found, bindings) if found else None
            is_seen = language.implicit_self or scope.draft.definition.kind not in TYPE_KINDS
            if is_seen and any(binding.spaces & space for binding in bindings):
                return self._free(name, innermost, position, space)
            return None
        if found := reaching(bindings, position, space, self.syntax):
            value = self._combine(found, bindings)
            is_unset = value == Op.NOTHING and len(bindings) > 1 and not language.redeclares
            return self._set_later(bindings, position) if is_unset else value
        if position < scope.body_start:
            return None
        if language.redeclares:
            return None
        later = [b for b in bindings if b.spaces & space and not b.narrows and not b.hole]
        if later and innermost.draft is not scope.draft:  # a closure runs after its definition
            return self._combine(later[:MAX_REACHING], bindings)
        return Op.UNKNOWN if later and language.assignment_declares else None

    def _set_later(self, bindings: list[Binding], position: int) -> int:
        """What a variable that is still empty gets further down, in a loop or for a closure."""
        later = islice((b for b in bindings if b.start > position and not b.narrows), MAX_REACHING)
        return self.union(one.use() for one in later if not self._draws_on(one, position))

    def _draws_on(self, binding: Binding, position: int) -> bool:
        """Whether it names a variable in whose value `position` lies, which would be a cycle."""
        names = self.words_between(binding.node.start_byte, binding.start)
        scope: Scope | None = self.scopes.at(position)
        while scope:
            named = (one for name in names for one in scope.names.get(name, ()))
            if any(one.node.start_byte <= position < one.start for one in named if one.is_variable):
                return True
            scope = scope.parent
        return False

    def _combine(self, found: list[Binding], bindings: list[Binding]) -> int:
        if self.language.redeclares and not found[0].draft:
            return found[0].use()  # whichever is current, the type is the same
        value = found[0].use() if len(found) == 1 else self.union(b.use() for b in found)
        if len(bindings) > 1 and not found[0].typed and not found[0].narrows:
            for binding in bindings:
                if binding.typed:
                    return self.emit(Op.FIRST_KNOWN, "", 0, (value, binding.value()))
        return value

    def _free(self, name: str, scope: Scope, position: int, space: int) -> int:
        """A name for the linker to find, from the innermost container that can hold it."""
        draft = scope.draft
        if position < scope.body_start and scope.is_container and draft.parent:
            draft = draft.parent  # a type's supertypes are named from outside it
            is_owner = draft.definition.kind == "extension" and "body" not in draft.captures
            if is_owner and draft.parent:
                draft = draft.parent  # and so is its owner
        implicit_self = self.language.implicit_self
        if "owner" in draft.captures and position < draft.captures["owner"][0].end_byte:
            draft = (draft.parent and draft.parent.parent) or draft  # and so is a method's owner
        while draft.parent:
            kind = draft.definition.kind
            if kind in MODULE_KINDS or (implicit_self and kind in TYPE_KINDS):
                break
            has_receiver = draft.bases and not draft.definition.flags & Flag.RECEIVER
            if has_receiver and space != Space.TYPE and self.language.extension_functions:
                break
            draft = draft.parent
        operands: tuple[int, ...] = (self.definition(draft),)
        if self.has_block_enums and name[:1].isupper():
            operands += tuple(filter(None, map(Binding.value, _enums_around(scope, position))))
        return self.emit(Op.NAME, name, space, operands)


def _enums_around(scope: Scope | None, position: int) -> Iterator[Binding]:
    while scope and not scope.is_container:
        yield from (one for one in scope.enums if one.start <= position)
        scope = scope.parent


def _is_reassignment(found: list[Binding], bindings: list[Binding]) -> bool:
    """Whether just one value of an untyped top-level variable reaches this place."""
    if len(found) != 1 or any(one.typed or not one.stands_for for one in bindings):
        return False
    return found[0].value() != Op.NOTHING


def _runs_in(container: Scope, innermost: Scope, position: int) -> bool:
    """Whether the code at `position` runs as part of the container's own statements."""
    if innermost.draft is container.draft:
        return position >= container.body_start
    return innermost.parent is container and position < innermost.body_start
