"""What one file says, in no particular language: the output of extraction, the input of linking.

Values and types are expressions in a per-file pool, and refer to each other by position. Equal
expressions share a position, so the linker evaluates `self.client` once however often it occurs.
Local variables are already replaced by what they hold; only names from outer scopes remain.
"""

from typing import Final, TypeAlias
from zlib import crc32

from msgspec import Struct

# (operation, name, number, operands)
Expression: TypeAlias = tuple[int, str, int, tuple[int, ...]]


class Op:
    """The operations. Plain integers, since they are compared in the innermost loops."""

    UNKNOWN: Final = 0  # also its position in every pool
    NOTHING: Final = 1  # null, or no value; also its position in every pool
    # `name` in space `number`, seen from the container operands[0]. Any further operands are
    # enums whose variants come first.
    NAME: Final = 2
    # `name` in space `number` of operands[0]. Should that be a trait, operands[1] chooses the impl.
    # operands[2], if given, is the trait instead.
    MEMBER: Final = 3
    DEFINITION: Final = 4  # this file's definition `number`
    MODULE: Final = 5  # what the import specifier `name` leads to
    NAMESPACE: Final = 6  # the shared namespace with the dotted `name`
    CALL: Final = 7  # operands: the callee, then the arguments
    KEYWORD: Final = 8  # the argument operands[0], passed under `name`
    TYPE: Final = 9  # an instance of the type operands[0]; the rest are its type arguments
    BUILTIN: Final = 10  # an instance of the language's own type `name`, with type arguments
    STATIC: Final = 11  # the class of the instance operands[0]
    SELF: Final = 12  # the receiver inside the definition operands[0]
    SUPER: Final = 13  # the receiver operands[0], seen as its supertypes
    PARAMETER: Final = 14  # the untyped parameter `number` of the function operands[0]
    EXPECTED: Final = 15  # the type that the call operands[0] wants for its argument `number`
    OPERATOR: Final = 16  # the language's operator `name` (see Language.operators) on operands[0]
    ITEM: Final = 17  # position `number` of the tuple or sequence operands[0]
    TUPLE: Final = 18  # `name` may list the labels of its items, with commas
    UNION: Final = 19
    FIRST_KNOWN: Final = 20  # the first operand whose value is known
    NARROW: Final = 21  # operands[0], tested to be of the type operands[1]
    TYPE_VARIABLE: Final = 22  # `name`, with the bound operands[0]
    SIGNATURE: Final = 23  # a function type; operands: the result, then the parameters
    INVOKED: Final = 24  # the local operands[0] where it fits a call, else the outer operands[1]
    EXCLUDE: Final = 25  # operands[0], tested not to be of the type operands[1]
    ENTRY: Final = 26  # the key `name` of operands[0] if its type declares keys, else operands[1]
    DOCUMENTED: Final = 27  # the type operands[0] from a comment, and the inferred operands[1]
    UNPARSED: Final = 28  # whatever a name means in code that a syntax error has cost
    IMPLIED: Final = 29  # the owner of `.name`: the class of operands[0], if that has such a member
    OF_TREE: Final = 30  # operands[0], or unknown where that seems to come from outside
    BOUND: Final = 31  # the function operands[0], or the call operands[1] of an object's own `bind`


# Keyword names that no source can spell.
SPREAD: Final = "*"
TYPE_ARGUMENTS: Final = "<>"
TRAILING: Final = "{}"  # a closure after the parentheses, which needs no label
IN_ASYNC: Final = "..."  # no argument: the call stands in asynchronous code
WANTED: Final = "->"  # nor is this: the type that the call's place declares for its result
# The type variable for a method's receiver. `Self.Name` is one of its associated types.
SELF: Final = "Self"
# The number of a NARROW that the code itself tests for, so that its value has both types.
AT_RUN_TIME: Final = 1
# The number of a BUILTIN that is the type of one literal. Which one is not kept.
ONE_VALUE: Final = 1
# The number of a DOCUMENTED that only describes its value, unlike a cast, and so may be stale.
MAY_BE_STALE: Final = 1
# The name of a STATIC that means the class around the code, and never a subclass.
WRITTEN_CLASS: Final = "self"
# Before the name of a member that other code attaches to a class, or to its instances.
ON_CLASS: Final = "class."
ON_INSTANCES: Final = "instance."
# The member that holds a class as the instance of its own class.
METACLASS: Final = "class()"
# The member under which a module offers its default export.
DEFAULT_EXPORT: Final = "default"


class Space:
    """Where a name counts. Java's field `size` and method `size` live in different spaces."""

    VALUE: Final = 1
    CALL: Final = 2
    TYPE: Final = 4
    APART: Final = 8  # macros, and the methods of a class that is an object itself
    ANY: Final = -1

    @staticmethod
    def generic(count: int) -> int:
        """Where `Task` and `Task<T>` are two types, that of those with so many type parameters."""
        return Space.APART << min(count, 48)

    @staticmethod
    def is_generic(space: int) -> bool:
        return space > 2 * Space.APART - 1


class Parameter(Struct, array_like=True, frozen=True, gc=False):
    name: str
    type: int = Op.UNKNOWN
    optional: bool = False
    variadic: bool = False


class Definition(Struct, array_like=True, gc=False):
    name: str
    kind: str
    parent: int  # position of the enclosing definition; the file is at 0 and has -1
    flags: int = 0
    spaces: int = Space.ANY
    qualified: str = ""  # the id after `path::`
    slot: int = 0  # a number for `qualified` that survives edits elsewhere in the file
    namespace: str = ""  # of a file or a namespace: the full dotted name
    # A variable's value, a function's result, an alias's or an extension's target.
    value: int = Op.UNKNOWN
    parameters: tuple[Parameter, ...] = ()
    type_parameters: tuple[str, ...] = ()
    bases: tuple[int, ...] = ()
    # Of a lambda or an object: the type that its place asks for. Of a type: its default arguments.
    # Of a constant with a declared type: the object literal that it holds.
    expected: int = Op.UNKNOWN


class Wildcard(Struct, array_like=True, frozen=True, gc=False):
    """An import of all the names of `source` into the definition `container`."""

    container: int
    source: int
    flags: int = 0


class Interface(Struct, array_like=True, gc=False):
    """All that other files can learn from a file."""

    definitions: list[Definition]
    expressions: list[Expression]
    wildcards: list[Wildcard]
    wildcard_names: list[str] | None  # when the file lists what a wildcard takes from it
    package: str  # as the file declares it


class Use(Struct, array_like=True, gc=False):
    """A way in which a file uses a name. It is linked once, however often it occurs."""

    kind: str  # "call", "construct", "decorator", "tag", "reference" or "import"
    name: str
    target: int
    arguments: tuple[int, ...] | None  # read only where they choose an overload
    is_unselected: bool = False  # it stands in a definition or region with Flag.UNSELECTED


class Body(Struct, array_like=True, gc=False):
    """What only a file's own linking needs. Its expressions continue the interface's pool."""

    expressions: list[Expression]
    uses: list[Use]
    # The sites, in document order and by column: which of `uses`, the line, and the caller's slot.
    used: list[int]
    lines: list[int]
    callers: list[int]

    def sites(self) -> list[tuple[Use, int]]:
        """Each place that uses a name, with its line."""
        return [(self.uses[use], line) for use, line in zip(self.used, self.lines, strict=True)]


def key(name: str, within: int = 0) -> int:
    """A number for a name, or for a name within something. A collision only costs a relink."""
    return crc32(name.encode(), within)


def bundle_key(bundle: bytes) -> int:
    """It stands for all the keys in a bundle, and changes when any of them does."""
    return crc32(bundle)
