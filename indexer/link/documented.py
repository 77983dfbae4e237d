"""Weighs the type that a comment gives a value against what the code shows of it."""

from indexer.link.hierarchy import Hierarchy
from indexer.link.values import (
    Function,
    Instance,
    Outside,
    Signature,
    Value,
    is_unfilled,
    is_vague,
    options_of,
    union,
    upper_bound,
)


def weighed(hierarchy: Hierarchy, written: Value, inferred: Value, *, may_be_stale: bool) -> Value:
    """The comment wins, unless it would hide a definition that calls can have as their target."""
    if is_vague(inferred):
        return written
    targets = [one for one in options_of(inferred) if _has_targets(one)]
    kept = [
        inferred if is_unfilled(one) or (targets and _only_describes(one)) else one
        for one in options_of(written)
    ]
    if may_be_stale and all(map(_has_targets, kept)):
        is_subtype = hierarchy.is_subtype
        kept += [
            one
            for one in targets
            if not any(is_subtype(one, other) or is_subtype(other, one) for other in kept)
        ]
    return union(kept)


def _has_targets(value: Value) -> bool:
    value = upper_bound(value)
    if type(value) is not Instance:
        return type(value) is Function
    # An object with no name is told its place's type only if it defines methods.
    is_literal = value.symbol.kind == "object" and value.symbol.definition.expected
    return bool(value.symbol.id or is_literal)


def _only_describes(value: Value) -> bool:
    """A function type, an outside type, or a list of members that only a comment has."""
    if type(value) is Instance:
        return not value.symbol.id and not value.symbol.unit.is_prelude
    return type(value) in (Signature, Outside)
