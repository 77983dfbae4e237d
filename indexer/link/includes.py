"""Which of a name's definitions a file means, where files see each other by inclusion."""

from indexer.kinds import FUNCTION_KINDS, TYPE_KINDS, Flag
from indexer.languages.include_paths import MAX_VARIANT_FOLDERS, is_side_program
from indexer.languages.layout import closeness
from indexer.languages.registry import C_HEADERS
from indexer.link.include_graph import IncludeGraph
from indexer.link.units import Symbol, Unit

# A guess among more folders than this singles out nothing.
MAX_GUESSED_FOLDERS = 4
# A body more folders than this below the one that it shares with its user is in another branch.
MAX_DESCENT = 2
_NO_SHARED_BODY = Flag.DECLARATION | Flag.STATIC


def is_plain(user: Unit, symbols: list[Symbol]) -> bool:
    """Whether there is nothing to choose, so that the includes need not be followed."""
    if symbols[0].name in user.language.builtins or user.language.dynamic:
        return False
    bodies = {one.unit for one in symbols if not one.flags & Flag.DECLARATION}
    return len(bodies) == 1 or len(symbols) == 1


def is_on_loan(user: Unit, symbol: Symbol) -> bool:
    is_own = symbol.unit is user and symbol.flags & Flag.PRIVATE
    return bool(symbol.flags & Flag.LENT) and not is_own


def lent_to(user: Unit, symbols: list[Symbol], graph: IncludeGraph) -> list[Symbol]:
    """What the files that include this one lend it, unless it knows a function of the name."""
    is_header = user.path.lower().endswith(C_HEADERS)  # it comes before its includer's own names
    has_no_header = all(one.flags & Flag.LENT for one in symbols)
    offered = (
        one
        for one in symbols
        if is_on_loan(user, one)
        and (
            not (is_header and one.flags & Flag.PRIVATE)
            or (has_no_header and _completes(user, one))
        )
    )
    if not (lent := [one for one in offered if graph.includes_directly(one.unit, {user.path})]):
        return []
    is_included = graph.included_by(user)
    return [] if any(one.kind != "macro" and is_included(one.unit) for one in symbols) else lent


def _completes(header: Unit, symbol: Symbol) -> bool:
    """Whether a source file's type may be the one that a header only declares, and no fake."""
    is_fake = symbol.unit.entry.role == "test" and header.entry.role != "test"
    return symbol.kind in TYPE_KINDS and not is_fake


def reachable(user: Unit, symbols: list[Symbol], graph: IncludeGraph) -> list[Symbol]:
    """The definitions in included files, then the bodies that their prototypes promise."""
    is_included = graph.included_by(user)
    seen = sorted(
        (one for one in symbols if is_included(one.unit)), key=lambda s: s.unit is not user
    )
    if not any(map(_promises_body, seen)):
        are_macros = all(one.kind == "macro" for one in seen)
        return _nearest_macros(user, seen) if are_macros else _bodies_first(seen)
    bodies = [
        one
        for one in symbols
        if not (one.flags & _NO_SHARED_BODY or one.kind == "macro" or is_included(one.unit))
    ]
    if user.entry.role != "test":
        bodies = [one for one in bodies if one.unit.entry.role != "test"] or bodies
    if not is_side_program(user.path):
        bodies = [one for one in bodies if not is_side_program(one.unit.path)] or bodies
    if len(bodies) > 1 and not user.language.overloads:
        # A body includes the header that promises it; a namesake in another program does not.
        headers = {one.unit.path for one in seen if one.unit is not user}
        bodies = [one for one in bodies if graph.includes_directly(one.unit, headers)] or bodies
    bodies.sort(key=lambda one: -closeness(one.unit.path, user.path))
    if user.language.overloads and any(one.unit.language.overloads for one in bodies):
        return seen + bodies
    return _bodies_first(seen + _nearest_bodies(user, bodies))


def _nearest_macros(user: Unit, macros: list[Symbol]) -> list[Symbol]:
    """A fallback, however near, hides no macro that it may yield to."""
    nearest = closest(user, macros)
    if not all(one.flags & Flag.FALLBACK for one in nearest):
        return nearest
    return nearest + closest(user, [one for one in macros if not one.flags & Flag.FALLBACK])


def _promises_body(symbol: Symbol) -> bool:
    """Whether it is the prototype of a function that another file may define."""
    return symbol.kind in FUNCTION_KINDS and symbol.flags & _NO_SHARED_BODY == Flag.DECLARATION


def are_variants(symbols: list[Symbol]) -> bool:
    """Whether several definitions are one function, written for each platform of one program."""
    return _folders(symbols) <= MAX_VARIANT_FOLDERS


def are_too_many(symbols: list[Symbol]) -> bool:
    return _folders(symbols) > MAX_GUESSED_FOLDERS


def _folders(symbols: list[Symbol]) -> int:
    return len({one.unit.path.rpartition("/")[0] for one in symbols})


def _nearest_bodies(user: Unit, bodies: list[Symbol]) -> list[Symbol]:
    """A body deep in another branch is that branch's own, though its top folder be the user's."""
    nearest = closest(user, bodies)
    if any(_descent(user, one) <= MAX_DESCENT for one in nearest):
        return nearest
    # Each shared folder also saves a step on the way up from the user.
    steps = [_descent(user, one) - closeness(one.unit.path, user.path) for one in bodies]
    fewest = min(steps, default=0)
    return [one for one, count in zip(bodies, steps, strict=True) if count == fewest]


def _descent(user: Unit, symbol: Symbol) -> int:
    return symbol.unit.path.count("/") - closeness(symbol.unit.path, user.path)


def closest(user: Unit, symbols: list[Symbol]) -> list[Symbol]:
    ranks = [closeness(one.unit.path, user.path) for one in symbols]
    best = max(ranks, default=0)
    return [one for one, rank in zip(symbols, ranks, strict=True) if rank == best]


def _bodies_first(symbols: list[Symbol]) -> list[Symbol]:
    return [one for one in symbols if not one.flags & Flag.DECLARATION] or symbols
