"""Chooses among the definitions that share a name in one namespace, across files."""

from indexer.kinds import FUNCTION_KINDS, Flag
from indexer.languages.layout import closeness
from indexer.languages.source_sets import variant_of
from indexer.link import includes
from indexer.link.include_graph import IncludeGraph
from indexer.link.units import Symbol, Unit


def preferred(user: Unit, symbols: list[Symbol], graph: IncludeGraph) -> tuple[list[Symbol], bool]:
    """Those that this file means, and whether that is sure."""
    if user.language.includes and any(symbol.flags & Flag.LENT for symbol in symbols):
        if lent := includes.lent_to(user, symbols, graph):
            return lent, True
        if not (symbols := [one for one in symbols if not includes.is_on_loan(user, one)]):
            return [], False
    if user.language.includes and not includes.is_plain(user, symbols):
        reached = includes.reachable(user, symbols, graph)
        if reached or symbols[0].name in user.language.builtins:
            return reached, user.language.overloads or includes.are_variants(reached)
    bodies = [symbol for symbol in symbols if not symbol.flags & Flag.DECLARATION]
    are_overloads = user.language.overloads and symbols[0].kind in FUNCTION_KINDS
    if all(symbol.flags & Flag.PARTIAL for symbol in symbols):
        return symbols[:1], True
    if are_overloads:
        symbols = sorted(symbols, key=lambda one: -closeness(one.unit.path, user.path))
        return (
            _own_variant_first(user, symbols) if user.language.outer_overloads else (symbols, True)
        )
    is_checked = user.language.static_outside and not user.language.includes
    if is_checked and any(symbol.flags & Flag.UNSELECTED for symbol in symbols):
        return symbols, True
    own_stubs = [one for one in symbols if one.unit is user and _is_stand_in(one)]
    symbols = own_stubs or bodies or symbols
    if len({symbol.unit for symbol in symbols}) == 1:
        # With no compiler to check, a name from a file not included may be something else.
        return symbols, not (user.language.includes and user.language.dynamic)
    if own := [symbol for symbol in symbols if symbol.unit is user]:
        return own, True
    is_included = graph.included_by(user)
    seen = [symbol for symbol in symbols if is_included(symbol.unit)]
    if user.entry.role != "test":
        symbols = [one for one in symbols if one.unit.entry.role != "test"] or symbols
    nearest = includes.closest(user, seen or symbols)
    if not seen and (firm := [one for one in symbols if not _is_stand_in(one)]):
        if all(map(_is_stand_in, nearest)):  # which one is loaded first decides
            return nearest + includes.closest(user, firm), False
        symbols, nearest = firm, includes.closest(user, firm)
    is_beside = closeness(nearest[0].unit.path, user.path) >= user.path.count("/")
    is_beside &= not (user.language.includes and user.language.dynamic)
    is_beside &= includes.are_variants(nearest)  # at the top, all folders are equally near
    is_only = len(nearest) == 1 and (is_checked or len(symbols) == 1)
    return nearest, bool(seen) or is_beside or is_only


def _own_variant_first(user: Unit, functions: list[Symbol]) -> tuple[list[Symbol], bool]:
    """Where only the build chooses between source sets, the choice is not sure."""
    variants = {
        one: variant_of(one.unit.path) for one in functions if not one.flags & Flag.UNSELECTED
    }
    if len({*variants.values()} - {""}) < 2:
        return functions, True
    own = variant_of(user.path)
    return sorted(functions, key=lambda one: variants.get(one) != own), own in variants.values()


def _is_stand_in(symbol: Symbol) -> bool:
    return symbol.kind == "function" and bool(symbol.flags & Flag.FALLBACK)
