"""What a language module tells the extractor and the resolver."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from tree_sitter import Node

from indexer.facts import Space
from indexer.languages.layout import Layout, ModuleFinder
from indexer.languages.reader import Captures, Draft, Reader

Read: TypeAlias = Callable[[Reader, Node], int]
Step: TypeAlias = Callable[[int], int]
Destructure: TypeAlias = Callable[[Reader, Node], Iterable[tuple[Node, Step | None]]]
Split: TypeAlias = Callable[[Node], tuple[Node | None, Node | None]]
Pick: TypeAlias = Callable[[Node], Node | None]

# Opens the comment into which `Syntax.prepare` turns a branch that it leaves out. It is no doc.
LEFT_OUT = "/*#if"

# With this table a field and a method may share a name.
SEPARATE_CALL_SPACE = {
    "method": Space.CALL,
    "field": Space.VALUE,
    "variable": Space.VALUE,
}


class Region(NamedTuple):
    """Lines whose definitions get these flags."""

    first_line: int
    last_line: int
    flags: int


@dataclass(frozen=True, kw_only=True, slots=True)
class Syntax:
    """How to read the nodes that a query captures. Every table is keyed by node type."""

    names: frozenset[str]
    # `object.name`, split in two. With no object the name stands alone.
    members: Mapping[str, Split]
    quote: str = ""  # may stand around a name, and is no part of it
    # If given, a use like `a.b.c` is read from its text, unless it starts with one of these words.
    reserved: frozenset[str] | None = None
    # Members that are really operations on their owner, such as `__class__`; keyed by name.
    special_members: Mapping[str, Callable[[Reader, int], int]] = field(default_factory=dict)
    # The members whose owner is a type or a module, as in `owner::name`.
    paths: frozenset[str] = frozenset()
    # Reads (owner, name, its token, space) in the language's own way, or returns None.
    access: Callable[[Reader, int | None, str, Node, int], int | None] | None = None
    # Nodes that stand for one of their children, such as parentheses.
    wrappers: Mapping[str, Pick] = field(default_factory=dict)
    values: Mapping[str, Read] = field(default_factory=dict)
    types: Mapping[str, Read] = field(default_factory=dict)
    # Binding patterns: each part, and the step from the whole value to that part's.
    patterns: Mapping[str, Destructure] = field(default_factory=dict)
    calls: frozenset[str] = frozenset()
    # Statement lists and branches, and the statements that leave them.
    blocks: frozenset[str] = frozenset({"block"})
    exits: frozenset[str] = frozenset()
    # Nodes that may not run their body or right side, with no block around it, as in `a && b`.
    branches: frozenset[str] = frozenset()
    # Nodes around a definition that its doc comment precedes, such as `export`.
    envelopes: frozenset[str] = frozenset()
    # Nodes that may stand between a definition and its doc comment.
    annotations: frozenset[str] = frozenset()
    # `@hook.NAME` in the query calls hooks[NAME], for what the vocabulary cannot say.
    hooks: Mapping[str, Callable[[Reader, Node, Captures], None]] = field(default_factory=dict)
    # Sees each definition before it is bound, the file's first. False drops it.
    refine: Callable[[Reader, Draft], bool] | None = None
    # GETTER and SETTER, for the node that declares a field.
    accessor_flags: Callable[[Reader, Node], int] | None = None
    # For a name that `@reference.name` captures: the expression that reads it, if it is read.
    read_at: Callable[[Reader, Node], Node | None] | None = None
    # The type that a definition's place asks of it, in place of the rule for plain callbacks.
    expectation: Callable[[Reader, Draft], int] | None = None
    # What a place asks of a callback, where that rule finds nothing.
    wanted_by: Callable[[Reader, Node], int] | None = None
    # The expressions in which a binding runs before the code that is written ahead of it.
    out_of_order: frozenset[str] = frozenset()
    # Rewrites source that the grammar cannot parse. Lines must stay where they are.
    prepare: Callable[[str], str] | None = None
    # The same for a rewrite that has to parse first.
    expand: Callable[[bytes, Callable[[bytes], Node]], bytes] | None = None
    # Its group is a definition that may stand anywhere; the grammar wants it between statements.
    standalone: re.Pattern[bytes] | None = None
    # What the text says of its lines that `prepare` takes away.
    regions: Callable[[str], list[Region]] | None = None


@dataclass(frozen=True, kw_only=True, slots=True)
class Language:
    name: str
    family: str  # names link only within a family
    grammar: str
    queries: tuple[str, ...]  # files in queries/, joined
    prelude: str = ""  # file in queries/preludes/ that declares the standard containers
    syntax: Syntax
    further_prelude: str = ""  # the language whose prelude has the names that this one lacks
    finder: Callable[[Layout], ModuleFinder] = ModuleFinder
    # Given a file's text, the variant that reads it, if it needs another grammar.
    dialect: "Callable[[str], Language | None] | None" = None

    # Scopes.
    spaces: Mapping[str, int] = field(default_factory=dict)  # by kind; the default is all
    sequential: bool = False  # a definition exists from where it runs, and replaces earlier ones
    redeclares: bool = False  # a declaration makes a new variable, seen only from there on
    defaults_see_parameters: bool = False  # those that stand before them
    assignment_declares: bool = False
    closures_assign: bool = False  # but it changes an outer variable where there is one
    assigns_fields: bool = False  # `self.name = value` declares a field
    explicit_self: bool = False  # a method's first parameter is its receiver
    implicit_self: bool = False  # a bare name may be a member of the enclosing type
    explicit_exports: bool = False  # top-level names are private unless flagged @export
    private_imports: bool = False  # other files cannot import a file's imports
    private_prefix: str = ""  # names that start so are left out of a wildcard import
    variable_prefix: str = ""  # such a name is never from outside: any code may set the global
    shared_namespaces: bool = False  # top-level names live in namespaces that span files
    nested_namespaces: bool = False  # code in namespace `a.b` also sees the names of `a`
    standard_namespaces: frozenset[str] = frozenset()  # no macro of the tree opens one of these
    implicit_namespace: str = ""  # imported by every file, should the tree define it
    includes: bool = False  # a wildcard pastes a file in, and only what is pasted in is declared
    closed_modules: bool = False  # an inner module does not see the names around it
    parent_module: str = ""  # the specifier of the file that declares a file's module
    impl_blocks: bool = False  # an extension may hold for only some of a type's arguments
    # The namespace of a file whose path decides it, given the package name that it declares.
    package: Callable[[str, str], str] | None = None
    builtins: frozenset[str] = frozenset()  # names that are there without an import
    global_objects: tuple[str, ...] = ()  # of those, the ones to which a program adds its own
    global_type: str = ""  # of those objects, to which declarations may add
    standard_functions: frozenset[str] = frozenset()  # members of builtins that code may replace

    # Types.
    # Whether one of the language's own types surely has no such member, if that is known.
    builtin_lacks: Callable[[str, str], bool] | None = None
    closed_types: bool = False  # no other definition can add members to a type
    alias_owners: bool = False  # a method may be declared on an alias of its type
    overloads: bool = False  # arguments choose between functions of one name
    outer_overloads: bool = False  # where a scope's functions do not fit a call, an outer one may
    reified: bool = False  # type arguments also choose between functions
    # Type arguments are checked too, and those that a call leaves out follow from its arguments.
    exact_generics: bool = False
    labelled: bool = False  # each argument must carry its parameter's label, in order
    class_objects: bool = False  # class methods are in Space.APART; functions are methods of all
    statics_apart: bool = False  # a static and an instance method may share a name
    typed_literals: bool = False  # an object literal may fill its declared type's fields with code
    assigned_enums: bool = False  # what an enum's body assigns becomes a member
    quoted_types: bool = False  # a string in a signature may be a type
    extension_functions: bool = False  # a function with a base is also a member of that type
    # The getters that a field's name may mean, and in Space.CALL the fields of an accessor.
    respell: Callable[[str, int], tuple[str, ...]] | None = None
    dynamic: bool = False  # an assignment changes a variable's type, even a declared one
    infers_results: bool = False  # an undeclared result is that of the return statements
    extends_outside: bool = False  # what is added to an outside class, its subclasses have too
    associated_types: bool = False  # `T.Name` is a type variable, which the value of `T` fills
    implicit_interfaces: bool = False  # a type has an interface without naming it
    ordered_bases: bool = False  # an earlier base's method hides a later one's
    nearest_base_first: bool = False  # of all supertypes, not only along one base
    gets_own_back: bool = False  # frameworks hand the program its own objects, with no types
    declaration_files: tuple[str, ...] = ()  # the endings of those that only describe its code
    static_outside: bool = False  # what an outside function returns is of an outside type
    # "element" and "enter" (also with "async " before them), "index", "await", "unwrap", "deref",
    # "guard", "convert", "call", "construct", "read" (a descriptor) and "entry" (what an undeclared
    # field holds): the members to call, one on the result of the other. After "own ", the ones that
    # a type of the tree has in place of the prelude's.
    operators: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    fallback_members: Mapping[str, str] = field(default_factory=dict)  # tried in their place
    forwarders: tuple[str, ...] = ()  # methods of a function that call it
    future: str = ""  # the prelude type that wraps an async function's result
    declares_future: bool = False  # an async function's declared result is already wrapped
    generator: str = ""  # the prelude type that wraps what a function yields
    variadic: str = ""  # the prelude type that holds the rest of the arguments
    keywords: str = ""  # the prelude type that holds the rest of the keyword arguments
    keyed_type: str = ""  # the outside supertype that makes a type's fields its keys
    top_type: str = ""  # the supertype of everything
    exception_bases: tuple[str, ...] = ()  # of any outside `…Exception`, nearest first
    marker_types: frozenset[str] = frozenset()  # outside supertypes that bring no members
    # Types with no subtypes, and what each converts to, nearest first. With `labelled`, the
    # protocols of the types that its literals can be.
    conversions: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    missing_member_hooks: tuple[str, ...] = ()  # members that answer for any name

    def for_text(self, text: str) -> "Language":
        return (self.dialect and self.dialect(text)) or self
