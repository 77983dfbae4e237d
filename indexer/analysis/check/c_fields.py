"""Uses of a field that the change takes from a struct of C."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from indexer.analysis.change.edits import Edit
from indexer.analysis.change.tree import Tree
from indexer.analysis.change.version import Version, name_pattern, whole_name
from indexer.analysis.check.c_structs import Body, Struct, Structs, bodies_in
from indexer.analysis.check.c_text import (
    code_of,
    constants_in,
    is_macro_field,
    kept_for_old_builds,
    macros_in,
)
from indexer.analysis.check.findings import Finding
from indexer.analysis.check.removals import no_longer_provided
from indexer.link.memo import TooDeepError
from indexer.link.resolver import Resolver

# A line of a struct that only a macro can make into fields.
_MACRO_LINE = re.compile(r"\s*(?:#\s*include.*|\w+(?:\(.*\))?\s*;?)\s*")
_INCLUDE = re.compile(r"\s*#\s*include")
# Libraries have a `data`, a `flags` and a `tm_year` too.
_COMMON_FIELD = re.compile(r"\w{,5}|[a-z]{1,3}_\w+")


class _Use(NamedTuple):
    path: str
    line: int
    owner: Struct | None  # None in a macro's text, or on the result of a call


def stale_fields(tree: Tree, edits: list[Edit], resolver: Resolver) -> Iterator[Finding]:
    structs = Structs(tree, resolver)
    for edit, old, new in tree.rewritten(edits):
        if tree.files[edit.path].language != "c" or not (lost := dict(_lost(edit, old, new))):
            continue
        uses = _uses(tree, structs, {name for _, name in lost}, tree.including(edit.path))
        for (struct, name), successor in lost.items():
            own = Struct(edit.path, struct)
            is_sole = bool(successor) and _was_sole(tree, structs, own, name, uses[name])
            stale = [one for one in uses[name] if one.owner == own or (is_sole and not one.owner)]
            stale = [one for one in stale if one.line not in kept_for_old_builds(one.path, edits)]
            if stale and not _is_left_to_macro(edits, name):
                spared = _seeing_twin(tree, structs, own, name)
                message = no_longer_provided(name, old.path, successor)
                left = (one for one in stale if one.path not in spared)
                yield from (Finding(one.path, one.line, "removed", message) for one in left)


def _lost(edit: Edit, old: Version, new: Version) -> Iterator[tuple[tuple[str, str], str | None]]:
    """Each struct's name with a field that it lost, and the one field that took its place."""
    before, after = bodies_in(old), bodies_in(new)
    for struct in before.keys() & after.keys():
        then, now = before[struct].fields.keys(), after[struct].fields.keys()
        gained = now - then
        successor = min(gained) if len(gained) == 1 == len(then - now) else None
        for name in then - now:
            if not _may_still_have(edit, new, after[struct], name):
                yield (struct, name), successor


def _may_still_have(edit: Edit, new: Version, body: Body, name: str) -> bool:
    lines = code_of(new.text).split("\n")
    added = (lines[line - 1] for line in edit.new_lines if body.first < line < body.last)
    is_written = whole_name(name).search("\n".join(lines[body.first - 1 : body.last]))
    unknown = (line for line in added if line.strip(" \t;") not in body.fields)
    return bool(is_written) or any(map(_MACRO_LINE.fullmatch, unknown))


def _uses(
    tree: Tree, structs: Structs, names: set[str], paths: set[str]
) -> defaultdict[str, list[_Use]]:
    found: defaultdict[str, list[_Use]] = defaultdict(list)
    for path, held in tree.holding(names, paths):
        user = tree.version(path)
        taken = re.compile(rf"(?:\.|->)[ \t]*({'|'.join(map(name_pattern, held))})(?!\s*##)")
        for line, code in enumerate(code_of(user.text).split("\n"), 1):
            for name in () if _INCLUDE.match(code) else set(taken.findall(code)):
                found[name] += (_Use(path, line, o) for o in _owners(structs, user, line, name))
    return found


def _owners(structs: Structs, user: Version, line: int, name: str) -> set[Struct | None]:
    nodes = (one.node for one in user.tokens_between(line, line) if one.text == name)
    fields = [one for one in nodes if one.type == "field_identifier"]
    with suppress(TooDeepError, RecursionError):
        return {structs.owner(user.path, one) for one in fields} or {None}
    return set()


def _was_sole(tree: Tree, structs: Structs, own: Struct, name: str, uses: list[_Use]) -> bool:
    """Whether no other type shows a field of this name, so that any use of it is stale."""
    if _COMMON_FIELD.fullmatch(name) or {one.owner for one in uses} - {own} != {None}:
        return False
    declared = re.compile(rf"(?<![.>\w]){name_pattern(name)}\s*(?:[;,[:]|\)\s*\()")
    for path, _ in tree.holding({name}, tree.of_family("c")):
        code = code_of(tree.read(path))
        if declared.search(code) and (
            tree.files[path].language != "c"
            or any(map(declared.search, macros_in(code)))
            or any(name in one.fields for one in structs.bodies(path).values())
        ):
            return False
    return not any(one.family == "c" for one in tree.graph.named(name))


def _is_left_to_macro(edits: list[Edit], name: str) -> bool:
    """One may declare the field now, or have its name and lead to where it has moved."""
    texts = (one.new.text for one in edits if one.new and name in one.new_text)
    return any(name in constants_in(text) or is_macro_field(text, name) for text in texts)


def _seeing_twin(tree: Tree, structs: Structs, owner: Struct, name: str) -> set[str]:
    """The files that may mean a struct of the same name which still has the field."""
    named = tree.graph.named(owner.name.partition(".")[0])
    paths = {one.file for one in named if one.family == "c" and one.kind == "struct"}
    twins = {path: structs.bodies(path).get(owner.name) for path, _ in tree.holding({name}, paths)}
    having = (path for path, twin in twins.items() if twin and name in twin.fields)
    return set().union(*map(tree.including, having))
