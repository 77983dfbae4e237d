"""The part of the extractor that a language module may use."""

from collections.abc import Callable, Container, Iterable, Iterator
from typing import Protocol, TypeAlias

from msgspec import Struct, field
from tree_sitter import Node

from indexer.facts import Definition, Expression, Space

Captures: TypeAlias = dict[str, list[Node]]
# Values are read only once every name in the file is bound.
Later: TypeAlias = Callable[[], int]
RESULT = "result"


class Draft(Struct, eq=False):
    """A definition while its file is being read."""

    definition: Definition
    node: Node
    name_node: Node | None
    parent: "Draft | None" = None
    captures: Captures = field(default_factory=dict)
    notes: dict[str, list[Node]] = field(default_factory=dict)  # a language module's own
    index: int = 0
    is_ambient: bool = False  # what it declares is there for every file, with no import
    is_bound: bool = True  # the scope around it has its name
    doc: str | None = None  # None: take the comment above
    signature: str | None = None  # None: take the text from the name to the body
    held_by: Node | None = None  # of an object with no name: the typed variable's name token
    heading: Node | None = None  # where it starts, if that is before its node
    extent: Node | None = None  # the code that makes it, where its node is only its name
    value: Later | None = None  # replaces what the captures would give
    bases: list[Later] = field(default_factory=list)
    results: list[Node] = field(default_factory=list)
    yields: list[Node] = field(default_factory=list)
    yields_into: str = ""  # replaces Language.generator
    parameters: list[Captures] = field(default_factory=list)
    # Types from a comment, which count where they resolve: RESULT, a parameter's position, `<T>`.
    documented: dict[str, int] = field(default_factory=dict)
    on_ready: Callable[[], None] | None = None  # called with the hooks

    def outwards(self) -> Iterator["Draft"]:
        """This definition, then those around it."""
        draft: Draft | None = self
        while draft:
            yield draft
            draft = draft.parent

    def nearest(self, kinds: Container[str]) -> "Draft | None":
        return next((one for one in self.outwards() if one.definition.kind in kinds), None)


class Reader(Protocol):
    """Turns nodes into expressions. Every `int` is a position in the file's pool."""

    path: str
    file: Draft  # the outermost definition
    source: bytes
    expected: dict[int, Node]  # for the id of a value's node, the type declared for it

    def text(self, node: Node) -> str: ...

    def value(self, node: Node | None, space: int = Space.VALUE) -> int: ...

    def callee(self, node: Node | None) -> int: ...

    def type(self, node: Node | None) -> int:
        """An instance of the type that the node names."""

    def name(self, name: str, at: Node, space: int = Space.VALUE) -> int:
        """What the name means in the scope of the node `at`."""

    def tested(self, member: int, node: Node) -> int:
        """A member's value, narrowed by a `@narrow.member` that holds at its node."""

    def this(self, at: Node) -> int: ...

    def emit(
        self, op: int, name: str = "", number: int = 0, operands: tuple[int, ...] = ()
    ) -> int: ...

    def expression(self, position: int) -> Expression: ...

    def union(self, options: Iterable[int]) -> int: ...

    def enclosing(self, at: Node) -> Draft:
        """The innermost definition around the node."""

    # The rest is for hooks.

    def bind(
        self, name: str, at: Node, value: Later, *, flags: int = 0, spaces: int = Space.ANY
    ) -> None:
        """Give a name to a value in the scope of `at`, with no symbol: an import or an export."""

    def declare(self, name: str, at: Node, value: Later, start: int) -> None:
        """A local variable in the scope where `at` starts, seen from the byte `start` on."""

    def shadow(self, name: str, at: Node) -> None:
        """A name of unknown value, which hides outer namesakes in the definition around `at`."""

    def hide(self, statement: Node, end: int, hole: Node | None) -> None:
        """Hide what a statement binds before the byte `end`: in `hole`, or else past `end`."""

    def export(self, declaration: Node) -> None:
        """Flag EXPORT on the top-level definitions that lie inside the node."""

    def define(self, kind: str, name: str, at: Node, parent: Draft) -> Draft:
        """What only a comment or the compiler declares, in the types' space. It is no symbol."""

    def add_member(self, owner: Draft, name: str, at: Node, value: Later) -> None: ...

    def add_wildcard(self, at: Node, source: Later, *, flags: int = 0) -> None: ...

    def add_site(
        self, kind: str, name: str, at: Node, target: Later, arguments: Node | None = None
    ) -> None: ...

    def add_mention(self, kind: str, name: str, position: int) -> None:
        """A "call" or "reference" of a bare name at a byte for which the grammar has no node.

        The kind "method" is a call on a receiver of an unknown type.
        """

    def extension(self, owner: Node) -> Draft:
        """The definition that adds members and supertypes to the type that `owner` names."""

    def add_variants(self, at: Node, enum: Later, *, flags: int = 0) -> None:
        """A wildcard of an enum. In a block, its variants hide the names from outside."""

    def limit_wildcards(self, names: Iterable[str]) -> None:
        """Add to the names that a wildcard import of this file takes."""
