"""Lexical scopes, and which of a name's bindings reach a given place."""

from bisect import bisect_right

from msgspec import Struct, field
from tree_sitter import Node

from indexer.extract.exits import EVERYWHERE, Reach, is_apart, reach_of
from indexer.facts import Space
from indexer.kinds import TYPE_KINDS
from indexer.languages.base import Syntax
from indexer.languages.reader import Draft, Later

# A variable assigned in more branches than this keeps only the latest ones.
MAX_REACHING = 8


class Binding(Struct, eq=False):
    """One place where a name gets a value."""

    node: Node
    read: Later
    start: int  # the value holds from this byte on; 0 when it is hoisted
    spaces: int = Space.ANY
    typed: bool = False
    draft: Draft | None = None  # when it is a definition
    hole: Node | None = None  # where a hoisted binding does not hold: in its own value
    until: int = EVERYWHERE
    narrows: bool = False  # a type test, which holds only from `start` to `until`
    has_failed: bool = False  # such a test of a member, which is then of another type
    is_parameter: bool = False
    is_variable: bool = False  # a plain variable or parameter: no import, definition or pattern
    stands_for: Later | None = None  # what a use of the name reads, if not the value
    _value: int | None = None
    _reach: Reach | None = None

    def value(self) -> int:
        if self._value is None:
            self._value = 0  # a value that depends on itself is unknown
            self._value = self.read()
        return self._value

    def use(self) -> int:
        return self.stands_for() if self.stands_for else self.value()

    def reach(self, syntax: Syntax) -> Reach:
        if self._reach is None:
            self._reach = reach_of(self.node, syntax)
        return self._reach


class Scope(Struct, eq=False):
    start: int
    end: int
    draft: Draft  # the definition that it belongs to
    is_container: bool  # its names are members, which the linker looks up
    parent: "Scope | None" = None
    body_start: int = 0  # before this come parameters and supertypes
    names: dict[str, list[Binding]] = field(default_factory=dict)
    type_variables: dict[str, Binding] = field(default_factory=dict)
    bounds: dict[str, list[Node]] = field(default_factory=dict)  # of the type variables
    # A cache of the names from further out: (name, space) -> (from which byte on, the value).
    settled: dict[tuple[str, int], tuple[int, int]] | None = None
    enums: tuple[Binding, ...] = ()  # whose variants it imports
    outer_names: tuple[str, ...] = ()  # declared to belong to a scope further out

    def add(self, name: str, binding: Binding) -> None:
        bindings = self.names.get(name)
        if bindings is None:
            self.names[name] = [binding]
            return
        bindings.append(binding)
        if bindings[-2].start > binding.start:
            bindings.sort(key=lambda one: one.start)


class ScopeTree:
    """Finds the innermost scope at a byte. Scopes are opened in document order."""

    def __init__(self, root: Scope) -> None:
        self.root = root
        self.all = [root]
        self._open = root
        self.starts = [0]
        self._scopes = [root]

    def advance(self, position: int) -> Scope:
        """Close the scopes that end before `position`, and return the one that holds it."""
        while self._open.end <= position and self._open.parent:
            self.starts.append(self._open.end)
            self._open = self._open.parent
            self._scopes.append(self._open)
        return self._open

    def open(self, scope: Scope) -> None:
        scope.parent = self._open
        self._open = scope
        self.all.append(scope)
        self.starts.append(scope.start)
        self._scopes.append(scope)

    def settle(self, *, sees_members: bool) -> None:
        """Every name is bound, so look-ups may be cached. A type's methods all see the same.

        Where a bare name is never a member, they also see the same as the code around the type.
        """
        shared: dict[Scope | None, dict[tuple[str, int], tuple[int, int]]] = {}
        for scope in self.all:
            draft, is_member = scope.draft, _is_member(scope)
            if not scope.is_container:
                is_shared = is_member and not draft.bases and not scope.enums
                scope.settled = shared.setdefault(scope.parent, {}) if is_shared else {}
            elif is_member and not sees_members and draft.definition.kind in TYPE_KINDS:
                scope.settled = shared[scope] = shared.setdefault(scope.parent, {})

    def at(self, position: int) -> Scope:
        return self._scopes[bisect_right(self.starts, position) - 1]

    def around(self, node: Node) -> Scope:
        """The innermost scope that holds the node, not counting one that the node opens."""
        start = node.start_byte
        scope = self.at(start)
        while scope.start == start and scope.parent and scope.end <= node.end_byte:
            scope = scope.parent
        return scope

    def is_renamed(self, name: str, since: Node, position: int) -> bool:
        """Whether a name, or `this`, may mean something else in a scope further in."""
        home, scope = self.at(since.start_byte), self.at(position)
        while scope is not home and scope.parent:
            is_bound = any(not one.narrows for one in scope.names.get(name, ()))
            if is_bound or scope.draft is not home.draft:
                return True
            scope = scope.parent
        return False


def _is_member(scope: Scope) -> bool:
    """Whether it lies right inside its container, and has no names but its own bindings."""
    draft, outer = scope.draft, scope.parent
    is_inside = outer is not None and outer.is_container and draft.parent is outer.draft
    return is_inside and not scope.type_variables and "owner" not in draft.captures


def reaching(bindings: list[Binding], position: int, space: int, syntax: Syntax) -> list[Binding]:
    """The bindings whose value may be the current one at `position`, latest first."""
    found: list[Binding] = []
    for binding in reversed(bindings):
        if not (binding.start <= position < binding.until and binding.spaces & space):
            continue
        if binding.hole and binding.hole.start_byte <= position < binding.hole.end_byte:
            continue
        if len(bindings) == 1:
            return bindings
        if binding.narrows or binding.is_parameter:
            certain, gone = True, False
        elif not binding.start:
            certain, gone = not binding.draft, False  # hoisted definitions may be overloads
        else:
            end, goes_on_at, handlers = binding.reach(syntax)
            certain, gone = position <= end, position < goes_on_at and position not in handlers
        if certain and found:
            found = [one for one in found if not is_apart(one.node, position, binding.start)]
        if certain or not gone:
            found.append(binding)
        if certain or len(found) == MAX_REACHING:
            break
    return found
