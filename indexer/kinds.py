"""The kinds and flags of definitions, which extraction sets and every later stage reads."""

from typing import Final

# A symbol's row number is its file's number, shifted by this, plus its slot.
SLOT_BITS: Final = 24


class Flag:
    """Bits of Definition.flags."""

    HIDDEN: Final = 1 << 0  # needed for linking, but no symbol: imports, lambdas, instance fields
    LOCAL: Final = 1 << 1  # inside a function, so never found by name from outside it
    PRIVATE: Final = 1 << 2  # not visible from other files
    EXPORT_ONLY: Final = 1 << 3  # visible from other files only
    DECLARATION: Final = 1 << 4  # has no body: a prototype, an overload, an abstract method
    STATIC: Final = 1 << 5  # takes no receiver
    CLASS_METHOD: Final = 1 << 6  # its receiver is the class
    ASYNC: Final = 1 << 7
    TYPED: Final = 1 << 8  # `value` is a declared type, not an inferred one
    ALIAS: Final = 1 << 9  # a variable that is just another name for its value
    PARTIAL: Final = 1 << 10  # a type whose other parts may be in other files
    SHADOWED: Final = 1 << 11  # replaced by a later definition of the name
    DYNAMIC: Final = 1 << 12  # may have members that the source does not show
    GLOBAL: Final = 1 << 13  # in the root namespace, though its language has file modules
    RECEIVER: Final = 1 << 14  # a method that can also be called with its receiver first
    CONSTRUCTS: Final = 1 << 15  # a function that serves as a class
    OWN_THIS: Final = 1 << 16  # a function whose receiver is not that of the type around it
    EXPORT: Final = 1 << 17  # offered to other files, where a language needs that said
    OUTER_THIS: Final = 1 << 18  # a method whose receiver is that of the code around its type
    UNSELECTED: Final = 1 << 19  # compiled only in place of a variant that the usual build has
    TEST: Final = 1 << 20  # test code inside a source file
    FORWARDS: Final = 1 << 21  # a trait's method that calls its type's own method of that name
    LENT: Final = 1 << 22  # only its own file and those that this includes can use it
    FALLBACK: Final = 1 << 23  # a macro or a function that counts only if no other does
    DIRECT: Final = 1 << 24  # a method that is not overridden, only hidden: a private one, say
    VIRTUAL: Final = 1 << 25  # a method that says it can be overridden, or that it overrides
    ENCLOSED: Final = 1 << 26  # in a namespace that a macro opens, whose name is not known
    OWNER_ONLY: Final = 1 << 27  # only for the code inside its own type, module or project
    CONSTRAINED: Final = 1 << 28  # a type parameter of it asks for more than supertypes
    INSIDER: Final = 1 << 29  # a wildcard of an enclosing module, which takes OWNER_ONLY too
    PRELUDE: Final = 1 << 30  # an import that, in a project's top module, serves all its modules
    BRANCHED: Final = 1 << 31  # a wildcard that may not run, so that an earlier one counts too
    REPLACEABLE: Final = 1 << 32  # an object's key that a later spread may set again
    GETTER: Final = 1 << 33  # a field that Lombok or Kotlin writes one for, which Java calls
    SETTER: Final = 1 << 34


FUNCTION_KINDS: Final = frozenset(
    {"function", "method", "constructor", "property", "macro", "lambda"}
)
# An extension adds members or supertypes to a type defined elsewhere: a Rust impl block, a Go
# method's receiver, an assignment to a JavaScript prototype.
TYPE_KINDS: Final = frozenset(
    {"class", "interface", "struct", "enum", "trait", "object", "extension"}
)
MODULE_KINDS: Final = frozenset({"file", "module", "namespace"})
# The remaining kinds are "type" (an alias), "variable", "field" and "import".

# The objects in a Vue component's options that only group its functions.
OPTION_SECTIONS: Final = ("methods", "computed", "watch")
