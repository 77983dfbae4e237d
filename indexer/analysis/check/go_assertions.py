"""The Go types that a change leaves short of an interface that `var _ I = T{}` says they have."""

import re
from collections.abc import Iterator
from contextlib import suppress

from indexer.analysis.change.edits import Edit
from indexer.analysis.change.renames import definitions_of
from indexer.analysis.change.tree import Tree
from indexer.analysis.check.findings import Finding, Rule
from indexer.analysis.check.meanings import meant_by, member_holder
from indexer.analysis.check.past import Past
from indexer.analysis.check.supertypes import builtins_lack
from indexer.facts import Space
from indexer.languages.call_forms.base import text_of
from indexer.link.memo import TooDeepError
from indexer.link.resolver import Resolver
from indexer.link.units import Symbol, Unit
from indexer.link.values import Function, Instance, Missing, Static

_ASSERTION = re.compile(
    r"(?m)^(?:var |\t)_ +([\w.]+) += (?:\(\*([\w.]+)\)\(nil\)|&?([\w.]+)\{\}|new\(([\w.]+)\))"
    r"[ \t]*(?:$|//)"
)


def broken_assertions(
    tree: Tree, edits: list[Edit], resolver: Resolver, past: Past, known: list[Finding]
) -> Iterator[Finding]:
    """For the edits of Go files. A method that a `known` finding names needs no second one."""
    told = " ".join(one.message for one in known)
    for path in _concerned(tree, edits):
        unit = resolver.project.unit(path)
        if not unit or unit.entry.role not in ("source", "test"):
            continue
        old = past.unit(unit)
        for line, names in _assertions(tree, path):
            unmet = _unmet(resolver, unit, *names)
            before = _unmet(past.resolver, old, *names) if old and unmet else {}
            for method, rule in unmet.items():
                if method not in before and f"`{method}`" not in told:
                    yield Finding(path, line, rule, _message(rule, method, *names))


def _assertions(tree: Tree, path: str) -> Iterator[tuple[int, tuple[str, str]]]:
    """Those of the top level: each one's line, interface and type."""
    statements = tree.version(path).root.children if _ASSERTION.search(tree.read(path)) else []
    for statement in (one for one in statements if one.type == "var_declaration"):
        text = text_of(statement)
        for found in () if "`" in text or "/*" in text else _ASSERTION.finditer(text):
            line = statement.start_point[0] + text.count("\n", 0, found.start()) + 1
            yield line, (found[1], found[found.lastindex or 0])


def _message(rule: Rule, method: str, interface: str, made: str) -> str:
    if rule == "missing":
        return f"{made} lacks `{method}`, which {interface} requires"
    return f"`{method}` of {made} takes another number of arguments than that of {interface}"


def _concerned(tree: Tree, edits: list[Edit]) -> list[str]:
    """The edited files, and those that name a type whose methods differ."""
    owners = set()
    for edit in edits:
        before, after = (
            {(o, one.name, len(one.parameters)) for o, one in methods if one.kind == "method"}
            for methods in map(definitions_of, (edit.old, edit.new))
        )
        owners |= {owner.rstrip("?") for owner, _, _ in before ^ after}
    naming = (path for path, _ in tree.holding(owners, tree.of_family("go")))
    return sorted({*naming, *(one.path for one in edits if one.new)})


def _unmet(resolver: Resolver, unit: Unit, interface: str, made: str) -> dict[str, Rule]:
    """The rule that each method breaks, by the method's name."""
    found: dict[str, Rule] = {}
    with suppress(TooDeepError, RecursionError):
        wanted, own = (_type_named(resolver, unit, one) for one in (interface, made))
        if not (wanted and own and wanted.kind == "interface"):
            return {}
        parts = resolver.hierarchy.inherited_parts(wanted)
        for method in (one for part in parts for one in part.unit.members(part)):
            if method.kind != "method" or method.unit.is_prelude:
                continue
            given = resolver.members.get(unit, Instance(own), method.name, Space.ANY)
            if isinstance(given, Function):
                counts = {len(one.symbol.definition.parameters) for one in given.options}
                if len(method.definition.parameters) not in counts:
                    found[method.name] = "arguments"
            elif isinstance(given, Missing) and builtins_lack(resolver, own, method.name):
                found[method.name] = "missing"
    return found


def _type_named(resolver: Resolver, unit: Unit, written: str) -> Symbol | None:
    value = meant_by(resolver, unit.file, written)
    named = member_holder(value) if isinstance(value, Static) else None
    return named.symbol if isinstance(named, Instance) and named.symbol.kind != "type" else None
