"""What an edit gives another meaning, though no symbol's own lines show it."""

import re
from collections import defaultdict
from collections.abc import Iterator

from indexer.analysis.change.version import Version
from indexer.facts import Interface, Op

_DEFINE = re.compile(r"(?m)^[ \t]*#[ \t]*define[ \t]+(\w++)(?!\()((?:.*\\\n)*.*)")
_PHP_DEFINE = re.compile(r"""\bdefine\( *["'](\w+)["'] *, *([^;]*)""")
_HARMLESS = re.compile(r"(?m)^#\[(?!cfg\(|path).*\n")
_MOD_LINE = re.compile(r"(?m)^((?>(?:#\[.*\s+)*)(?:pub\S* )?)mod (\w+);")


def changed_constants(old: Version, new: Version) -> list[str]:
    """Those that are no symbols: a `#define` with no parameters, an enumerator, PHP's `define`."""
    before, after = ({*c_constants(one), *_php_constants(one)} for one in (old, new))
    return sorted({name for name, _ in before ^ after})


def _php_constants(version: Version) -> list[tuple[str, str]]:
    is_php = version.language is not None and version.language.family == "php"
    return _PHP_DEFINE.findall(version.text) if is_php else []


def changed_modules(old: Version, new: Version) -> set[str]:
    """The Rust modules whose `mod` line is gone, or has another visibility, condition or path."""
    before, after = (set(_MOD_LINE.findall(_HARMLESS.sub("", one.text))) for one in (old, new))
    return {name for _, name in before - after}


def c_constants(version: Version) -> Iterator[tuple[str, str]]:
    """Each with its value."""
    if not (version.language and version.language.family == "c"):
        return
    yield from ((name, "".join(value.split())) for name, value in _DEFINE.findall(version.text))
    for token in version.tokens:
        if token.text == "{" and (listed := token.node.parent) and listed.type == "enumerator_list":
            base, step = b"", 0
            for member in (one for one in listed.named_children if one.type == "enumerator"):
                name, _, value = b"".join((member.text or b"").split()).partition(b"=")
                base, step = (value, 0) if value else (base, step + 1)
                yield name.decode(errors="replace"), f"{base!r}+{step}"


def reordered(old: Version, new: Version) -> set[str]:
    """The fields and variables that swapped places, and their types. Place can decide a value."""
    before, after = _data_by_owner(old), _data_by_owner(new)
    found: set[str] = set()
    for owner, names in after.items():
        common = set(names).intersection(before[owner])
        orders = ([name for name in one if name in common] for one in (before[owner], names))
        swapped = [now for then, now in zip(*orders, strict=True) if then != now]
        found.update(swapped, [owner] if swapped and owner else [])
    return found


def renumbered(old: Version, new: Version) -> set[str]:
    """Go's constants that count with `iota`, or repeat a value, and now get another."""
    before, after = dict(_go_constants(old)), dict(_go_constants(new))
    return {name for name, value in after.items() if before.get(name, value) != value}


def _go_constants(version: Version) -> Iterator[tuple[str, tuple[bytes, int]]]:
    for group in (one for one in version.root.children if one.type == "const_declaration"):
        value = b""
        for place, spec in enumerate(one for one in group.children if one.type == "const_spec"):
            if written := spec.child_by_field_name("value"):
                value = b"".join((written.text or b"").split())
            for name in spec.children_by_field_name("name"):
                yield (name.text or b"").decode(), (value, place if b"iota" in value else 0)


def _data_by_owner(version: Version) -> dict[str, list[str]]:
    found = defaultdict(list)
    for one in sorted(version.facts.outlines, key=lambda one: one.line):
        if one.kind in ("field", "variable"):
            found[one.qualified.rpartition(".")[0]].append(one.qualified)
    return found


def redirected(old: Version, new: Version) -> list[str]:
    """The names that the file imported or exported, and that are gone or lead elsewhere."""
    lost = set(_imports(old.facts.interface)) - set(_imports(new.facts.interface))
    return sorted({name for name, _ in lost})


def _imports(interface: Interface) -> Iterator[tuple[str, object]]:
    def spelled(position: int) -> object:
        op, name, number, operands = interface.expressions[position]
        if op == Op.DEFINITION:
            return interface.definitions[number].name
        return name, *(spelled(one) for one in operands if op in (Op.MEMBER, Op.UNION))

    imports = (one for one in interface.definitions if one.kind == "import" and one.parent == 0)
    return ((one.name, spelled(one.value)) for one in imports)


def swaps_wildcard(old: Version, new: Version) -> bool:
    """Whether the names that it passes on with `*` may come from another module now."""
    before, after = (
        {interface.expressions[one.source][1] for one in interface.wildcards}
        for interface in (old.facts.interface, new.facts.interface)
    )
    return bool(before - after and after - before)


def dropped_modules(old: Version, new: Version) -> set[str]:
    """The specifiers of the modules that were imported whole, perhaps for what loading does."""
    return _modules(old, whole=True) - _modules(new, whole=False)


def _modules(version: Version, *, whole: bool) -> set[str]:
    interface, body = version.facts.interface, version.facts.body
    pool = interface.expressions + body.expressions
    imported = [pool[use.target] for use in body.uses if use.kind == "import"] if whole else pool
    return {name for op, name, _, _ in imported if op == Op.MODULE}
