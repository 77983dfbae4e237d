"""Plain records that the stages share. Every command imports this, so it stays light."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

Role = Literal["source", "test", "generated", "vendored"]
ROLES: tuple[Role, ...] = ("source", "test", "generated", "vendored")

Confidence = Literal["exact", "likely", "possible"]
CONFIDENCES: tuple[Confidence, ...] = ("exact", "likely", "possible")
EXACT, LIKELY, POSSIBLE = range(len(CONFIDENCES))  # their positions, by which they are stored


@dataclass(frozen=True)
class Symbol:
    """A definition. `id` is `path::Outer.inner`; a file's own symbol has just the path."""

    id: str
    name: str
    kind: str
    file: str
    line: int
    end_line: int
    signature: str
    doc: str
    role: Role


class Outline(NamedTuple):
    """A symbol as extraction sees it, within its file."""

    slot: int
    parent_slot: int
    name: str
    qualified: str
    kind: str
    line: int
    start_line: int
    end_line: int
    signature: str
    doc: str
    flags: int


# The rows of linking are plain tuples, since there are millions. Symbols are row numbers here, and
# 0 is none.
# One target of one site: site, line, caller, name, kind, target, confidence (a position in
# CONFIDENCES) and receiver (the type that a method was called on, or one of the two below; where a
# class is called, the constructor that the arguments choose).
CallRow = tuple[int, int, int, str, str, int, int, int]
NOT_DISPATCHED = -1  # no override can answer
ON_SUPER = -2  # nor here, but a subclass may put another base before the target's
# Line, name, specifier, module (the file that the specifier names), target (the symbol that the
# name finally means), namespace (or the folder or namespace that it means) and is_missing.
# An include that means another header on each platform has a row for each, with no target.
ImportRow = tuple[int, str, str, int, int, str, int]
# Kind, source and target. "extends": type to supertype. "member": a method to its type, when it is
# defined apart from it. "fills": a method of an outside type, or of a Rust impl, to the interface
# that asks for it.
# "open": a type that embeds one from outside, to itself.
# "in NAMESPACE": a top-level symbol of that namespace, to itself.
RelationRow = tuple[str, int, int]


# How `FileRow.skipped` starts for a source file that the parser gave up on.
TOO_NESTED = "too deeply nested"
EXTRACTION_FAILED = "extraction failed"
PARSER_FAILURE = "parser failure"
# And for a file that is too large to read.
OVERSIZED = "oversized"


class FileRow(NamedTuple):
    path: str
    digest: str
    role: Role
    language: str | None = None
    family: str | None = None
    skipped: str | None = None
    lines: int = 0
    error_line: int = 0


class Probe(NamedTuple):
    """What an import specifier led to."""

    language: str
    importer: str
    specifier: str
    found: str | None


class Links(NamedTuple):
    """All that linking one file yields."""

    file: int
    calls: list[CallRow]
    imports: list[ImportRow]
    relations: list[RelationRow]
    looked_up: bytes  # the keys that the answers depend on, as 32-bit numbers
    bundles: list[bytes]  # sets of keys with one key for them all, unless an earlier file had them
    probes: list[Probe]
    fault: str | None = None  # why its calls are only possible ones
