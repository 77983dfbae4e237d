"""The lines of a file on which a bare name may mean something of the file's own."""

from collections.abc import Iterator

from indexer.analysis.change.version import Version
from indexer.analysis.check.meanings import is_embedded
from indexer.kinds import FUNCTION_KINDS, Flag
from indexer.languages.ruby_blocks import capture_names
from indexer.link.units import Unit

_EVERYWHERE = range(1 << 62)


def shadowed_lines(version: Version, unit: Unit, name: str, binders: list[int]) -> list[range]:
    """`binders` are the lines on which the tokens around the name suggest a declaration."""
    if unit.language.family == "ruby" and name in capture_names(version.text):
        return [_EVERYWHERE]
    return [
        *version.local_spans.get(name, ()),
        *_of_members(version, unit, name),
        *(_function_around(version, line) for line in binders),
    ]


def _of_members(version: Version, unit: Unit, name: str) -> Iterator[range]:
    """In a language with no implicit `self`, few members are seen by their bare name."""
    for one in (symbol.definition for symbol in unit.named(name)):
        if one.kind == "import" or not one.parent or is_embedded(unit, one):
            continue
        holder = unit.definitions[one.parent]
        is_in_body = holder.kind == "enum" and unit.language.family == "javascript"
        is_globbed = f"{holder.name}::*" in version.text
        if unit.language.implicit_self or is_globbed or one.flags & Flag.LOCAL:
            yield _EVERYWHERE
        elif is_in_body or unit.language.sequential or holder.kind in ("module", "namespace"):
            outline = next((o for o in version.facts.outlines if o.slot == holder.slot), None)
            yield range(outline.start_line, outline.end_line + 1) if outline else _EVERYWHERE


def _function_around(version: Version, line: int) -> range:
    """The outermost, or else the whole file."""
    functions = (one for one in version.facts.outlines if one.kind in FUNCTION_KINDS)
    spans = (range(one.start_line, one.end_line + 1) for one in functions)
    return max((span for span in spans if line in span), key=len, default=_EVERYWHERE)
