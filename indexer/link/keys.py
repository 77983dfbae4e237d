"""Look-up keys. Linking records the keys it asks for; a change yields the keys it answers anew."""

from collections import defaultdict
from collections.abc import Iterator

from indexer.facts import Definition, Interface, Op, key
from indexer.kinds import FUNCTION_KINDS, MODULE_KINDS, TYPE_KINDS, Flag
from indexer.languages.base import Language

# Containers in the tree-wide index of names, besides the namespaces themselves.
CALLABLES = "<callable>"
PROPERTIES = "<property>"
ACCESSED = "<accessed>"  # the fields whose accessors no source shows
EXTENSIONS = "<extension>"
ENCLOSED = "<enclosed>"
GLOBAL_IMPORTERS = "<global importer>"
PARTS = "<part>"
IN_PART = "<in part>"  # of any partial type; followed by a name, of that extension
CONFORMING = "<conforming>"  # the extensions that add supertypes
NAMESPACES = "<namespace>"
ALIASES = "<aliases>"  # by the name of the type that they stand for
OFFERED = "<offered>"  # the names that a wildcard takes from a file
# The label of the file itself: its existence, its namespace and its wildcards.
WHOLE_FILE = "*"
_KEPT_BACK = Flag.PRIVATE | Flag.LOCAL


def declared_key(family: str, container: str, name: str) -> int:
    return key(f"{family} {container} {name}")


def probe_key(importer: str, specifier: str) -> int:
    return key(f"{importer} ? {specifier}")


def includes_key(path: str) -> int:
    """What the files in this one's folder include."""
    return key(f"{path.rpartition('/')[0]} includes")


def lists_offers(language: Language) -> bool:
    """Only where files are commonly made of wildcards is that worth its rows."""
    return language.explicit_exports or language.closed_modules


def has_private(definitions: list[Definition]) -> bool:
    return any(one.flags & Flag.PRIVATE for one in definitions)


def value_key(name_key: int) -> int:
    """Asked for apart from the name, so that a new result type leaves plain callers alone."""
    return key("=", name_key)


def members_key(name_key: int) -> int:
    """The list of an interface's members."""
    return key(".", name_key)


def label(definitions: list[Definition], definition: Definition) -> str:
    """A definition's name; one with no name goes by that of the code around it."""
    if definition.name:
        return definition.name
    if definition.parent < 0:
        return WHOLE_FILE
    while not definition.name and definition.parent >= 0:
        definition = definitions[definition.parent]
    return f"<{definition.name}>"


def containers(definitions: list[Definition], one: Definition, language: Language) -> Iterator[str]:
    """Under what the tree-wide index lists a definition."""
    flags, kind = one.flags, one.kind
    if definitions[0].flags & Flag.PRIVATE:  # the file only describes code that lies elsewhere
        return
    if kind == "extension" or flags & Flag.PARTIAL:
        yield PARTS
    if kind == "extension" and one.bases and language.extends_outside:
        yield CONFORMING
    if not flags & Flag.HIDDEN and (kind in FUNCTION_KINDS or kind in TYPE_KINDS):
        yield PROPERTIES if kind == "property" else CALLABLES
    if one.bases and kind in FUNCTION_KINDS and one.name:
        yield EXTENSIONS
    if kind == "file" and flags & Flag.GLOBAL:
        yield GLOBAL_IMPORTERS
    if flags & Flag.ENCLOSED and one.parent == 0 and kind not in ("extension", "macro"):
        yield ENCLOSED
    if one.parent == 0 and not flags & _KEPT_BACK and lists_offers(language):
        yield OFFERED
    if not (kind in ("import", "extension", "namespace", "file") or flags & Flag.LOCAL):
        yield from _as_member(definitions[one.parent], one, language)


def _as_member(parent: Definition, one: Definition, language: Language) -> Iterator[str]:
    flags = one.flags
    if flags & (Flag.GETTER | Flag.SETTER):
        yield ACCESSED
    if parent.flags & Flag.PARTIAL:
        yield IN_PART
    elif parent.kind == "extension" and language.extends_outside:
        yield IN_PART + parent.name
    if flags & Flag.GLOBAL:
        yield ""
    is_shared = language.shared_namespaces and (flags & Flag.LENT or not flags & Flag.PRIVATE)
    if is_shared and parent.kind in ("file", "namespace"):
        yield parent.namespace


def _declared(definitions: list[Definition], one: Definition, language: Language) -> Iterator[int]:
    for container in containers(definitions, one, language):
        yield declared_key(language.family, container, one.name)
    namespace = one.namespace
    while namespace:
        yield declared_key(language.family, NAMESPACES, namespace)
        namespace = "" if namespace.endswith("/") else namespace.rpartition(".")[0]


def aliases(interface: Interface, language: Language) -> Iterator[tuple[str, str]]:
    """Where methods may be declared on an alias: the name of each one's target, and its own."""
    for one in interface.definitions if language.alias_owners else ():
        op, _, _, operands = interface.expressions[one.value]
        is_alias = one.kind == "type" and op == Op.TYPE
        is_alias = is_alias and interface.definitions[one.parent].kind in MODULE_KINDS
        if is_alias and (target := interface.expressions[operands[0]][1]) not in ("", one.name):
            yield target, one.name


def declared_keys(interface: Interface, language: Language) -> set[int]:
    """What a file adds to the tree-wide index."""
    definitions = interface.definitions
    has_imports = lists_offers(language)
    listed = (one for one in definitions if has_imports or one.kind != "import")
    found = {one for each in listed for one in _declared(definitions, each, language)}
    targets = (target for target, _ in aliases(interface, language))
    return found.union(declared_key(language.family, ALIASES, name) for name in targets)


def answers(path: str, interface: Interface, language: Language) -> dict[int, list[object]]:
    """What a file answers to each key, free of positions, so that two versions compare."""
    definitions, file_key = interface.definitions, key(path)
    shapes: list[int] = []
    for op, name, number, operands in interface.expressions:
        what = definitions[number].qualified if op == Op.DEFINITION else number
        shapes.append(hash((op, name, what, *(shapes[operand] for operand in operands))))
    found: dict[int, list[object]] = defaultdict(list)
    for one in definitions:
        parent = definitions[max(one.parent, 0)]
        shape = (
            (one.qualified, one.kind, one.flags, one.spaces, one.slot, one.namespace),
            (parent.qualified, parent.kind, parent.flags, parent.namespace, parent.type_parameters),
            [(p.name, shapes[p.type], p.optional, p.variadic) for p in one.parameters],
            (one.type_parameters, [shapes[base] for base in one.bases], shapes[one.expected]),
        )
        name_key = key(label(definitions, one), file_key)
        found[name_key].append(shape)
        found[value_key(name_key)].append((one.qualified, shapes[one.value]))
        if parent.kind == "interface":
            found[members_key(key(label(definitions, parent), file_key))].append(shape[0])
        for declared in _declared(definitions, one, language):
            brief = one.qualified, one.kind, one.flags, parent.namespace
            found[declared].append(shape if one.flags & Flag.PARTIAL else brief)
    for target, alias in aliases(interface, language):
        found[declared_key(language.family, ALIASES, target)].append(alias)
    found[key(WHOLE_FILE, file_key)] += [
        interface.wildcard_names,
        language.includes and has_private(definitions),
        language.impl_blocks and {one.name for one in definitions if _is_impl_or_module(one)},
        *(
            (definitions[w.container].qualified, shapes[w.source], w.flags)
            for w in interface.wildcards
        ),
    ]
    if language.shared_namespaces and interface.wildcards:
        found[includes_key(path)] += sorted({shapes[w.source] for w in interface.wildcards})
    return found


def _is_impl_or_module(one: Definition) -> bool:
    """These are searched for without knowing their names."""
    return one.kind == "extension" or bool(one.kind == "import" and one.flags & Flag.DECLARATION)


def changed_keys(before: dict[int, list[object]], after: dict[int, list[object]]) -> set[int]:
    return {one for one in before.keys() | after.keys() if before.get(one) != after.get(one)}
