"""What a file offers by name, and which of its names a change has replaced."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher

from indexer.analysis.change.edits import Edit
from indexer.analysis.change.version import Version, name_pattern, whole_name
from indexer.facts import Definition
from indexer.kinds import Flag

_OVERRIDING = re.compile(r"\b(?:super|[Oo]verride)\b|\bparent::|\bbase\.")
_MIN_LIKENESS = 0.6
_FILLERS = frozenset({"", "{", "}", "};", "end", "pass"})
_MADE_BY_MACRO = re.compile(r"^\s*(?:scope|has_\w+|belongs_to)[ (]:\w+")


def definitions_of(version: Version | None) -> Iterator[tuple[str, Definition]]:
    """What code elsewhere can name, each with the name of what holds it."""
    definitions = version.facts.interface.definitions if version and version.language else []
    for one in definitions[1:]:
        if one.name and one.kind != "extension" and not one.flags & Flag.LOCAL:
            holder = definitions[one.parent]
            yield holder.namespace or holder.qualified.partition("#")[0], one


def successor_of(edit: Edit, name: str) -> str | None:
    """The one new name of the same kind in the same place, if there is just one."""
    before = {(holder, one.kind, one.name) for holder, one in definitions_of(edit.old)}
    after = {(holder, one.kind, one.name) for holder, one in definitions_of(edit.new)}
    places = {
        (holder, kind) for holder, kind, lost in before - after if lost == name and kind != "import"
    }
    added = [new for holder, kind, new in after - before if (holder, kind) in places]
    return added[0] if len(added) == 1 else None


def likely_successor(edit: Edit, name: str) -> str | None:
    """The successor, if its name, its heading or its body resembles what it would replace."""
    if not (edit.old and (successor := successor_of(edit, name))):
        return None
    if SequenceMatcher(None, name.lower(), successor.lower()).ratio() >= _MIN_LIKENESS:
        return successor
    then, now = _body(edit.old, name) - _FILLERS, _body(edit.new, successor)
    if then and 2 * len(then & now) >= len(then):
        return successor
    word, before = whole_name(successor), set(map(str.strip, edit.old.lines))
    lines = (line.strip() for line in edit.new_text.split("\n") if word.search(line))
    return successor if any(word.sub(lambda _: name, one) in before for one in lines) else None


def may_override(version: Version, name: str) -> bool:
    """Whether a definition says so, calls its supertype, or reads a field of its own name."""
    named = [one for one in version.facts.outlines if one.name == name]
    written = (line for one in named for line in version.lines[one.start_line - 1 : one.end_line])
    # A scope's name is no field's, unless its condition has that as a key.
    lines = (one if f"{name}: " in one else _MADE_BY_MACRO.sub("", one) for one in written)
    own_field = re.compile(rf"""["':]{name_pattern(name)}""")
    return any(
        _OVERRIDING.search(line) or own_field.search(line.replace("::", " ")) for line in lines
    )


def _body(version: Version | None, name: str) -> set[str]:
    if not version:
        return set()
    named = (one for one in version.facts.outlines if one.name == name)
    return {line.strip() for one in named for line in version.lines[one.line : one.end_line]}


def is_plain_rename(edit: Edit, name: str, edits: list[Edit]) -> bool:
    """Whether lines differ just by the successor, and no other new line may keep the name alive."""
    if not (successor := successor_of(edit, name)):
        return False
    then, now = _body(edit.old, name), _body(edit.new, successor)
    if 2 * len(then & now) < len(then):
        return False
    old_word, new_word = whole_name(name), whole_name(successor)
    is_followed = False
    for one in (one for one in edits if name in one.new_text or successor in one.new_text):
        before = {line.strip() for line in one.old.lines} if one.old else set()
        for line in map(str.strip, one.new_text.split("\n")):
            is_respelled = new_word.search(line) and new_word.sub(lambda _: name, line) in before
            is_followed |= bool(is_respelled) and one is edit
            if old_word.search(line) and not is_respelled:
                return False
    return is_followed
