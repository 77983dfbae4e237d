"""From a C or C++ prototype to the body that it promises, which is what calls target."""

import re

from indexer.analysis.inheritance import Inheritance
from indexer.analysis.signatures import parameter_types
from indexer.analysis.spelling import plain_name
from indexer.kinds import FUNCTION_KINDS, TYPE_KINDS, Flag
from indexer.store.graph import Graph, StoredSymbol

_CONST_METHOD = re.compile(r"\) ?const\b")
# That a parameter's own copy is constant makes no other overload.
_CONST_COPY = re.compile(r"\bconst (?!.*[*&])| const$")


def bodies_of(graph: Graph, prototype: StoredSymbol) -> list[StoredSymbol]:
    """There may be several, as for each platform, or none."""
    named = [
        one
        for one in graph.named(prototype.name)
        if one.family == "c" and one.kind in FUNCTION_KINDS and one.kind != "macro"
    ]
    overloads = _in_same_scope(graph, prototype, named)
    bodies = [one for one in overloads if _may_define(one, prototype)]
    found = [one for one in bodies if _shape(one) == _shape(prototype)]
    if not found:
        # An alias may spell a type in another way, unless that spelling has a prototype of its own.
        taken = {_shape(one) for one in overloads if one.is_prototype}
        free = [one for one in bodies if _shape(one) not in taken]
        found = [one for one in free if _takes_as_many(one, prototype)]
    return [one for one in found if one.file == prototype.file] or found


def in_place_of_prototypes(graph: Graph, symbols: list[StoredSymbol]) -> list[StoredSymbol]:
    """A prototype stays only if it has no body, or if some calls got no further than to it."""
    symbols = [*symbols, *(one for body in symbols for one in _static_prototypes(graph, body))]
    called = graph.count_calls_to(one.row for one in symbols if one.is_prototype)
    found = []
    for one in symbols:
        bodies = bodies_of(graph, one) if one.is_prototype else []
        found += [*bodies, one] if one.row in called else bodies or [one]
    return list(dict.fromkeys(found))


def _static_prototypes(graph: Graph, body: StoredSymbol) -> list[StoredSymbol]:
    """In a header, for a source file that others include. Their calls reach only this."""
    named = graph.named(body.name) if body.flags & Flag.STATIC else []
    apart = (one for one in named if one.is_prototype and one.file != body.file)
    return [one for one in apart if one.flags & Flag.STATIC and bodies_of(graph, one) == [body]]


def _in_same_scope(
    graph: Graph, prototype: StoredSymbol, named: list[StoredSymbol]
) -> list[StoredSymbol]:
    inheritance, wanted = Inheritance(graph), _scopes(graph, prototype)
    types = {o.row for o in graph.symbols(one.parent for one in named) if o.kind in TYPE_KINDS}

    def is_beside(one: StoredSymbol) -> bool:
        if one.parent in types:  # a method with its body in its class has no prototype
            return one.parent == prototype.parent and one.is_prototype
        if (owner := inheritance.owner(one)) != one.parent:
            return owner == prototype.parent
        scopes = _scopes(graph, one)
        if one.kind == "function":
            return scopes == wanted
        # Of `a::b::f() {}` only `b` is stored, so any scopes may lie between.
        return scopes[-1:] == wanted[-1:] and scopes[:-1] == wanted[: len(scopes) - 1]

    return list(filter(is_beside, named))


def _scopes(graph: Graph, symbol: StoredSymbol) -> list[str]:
    """The namespaces around it, which an id leaves out, and then its owners."""
    scopes = plain_name(symbol).split(".")[:-1]
    while symbol.kind != "file":
        (symbol,) = graph.symbols([symbol.parent])
        if symbol.kind == "namespace":
            scopes[:0] = symbol.name.split(".")
    return scopes


def _may_define(body: StoredSymbol, prototype: StoredSymbol) -> bool:
    """What a source file keeps to itself, another file can promise only as `static`."""
    is_apart = body.flags & Flag.PRIVATE and body.file != prototype.file
    return not body.is_prototype and (not is_apart or bool(prototype.flags & Flag.STATIC))


def _shape(function: StoredSymbol) -> tuple[tuple[str, ...], bool]:
    types = parameter_types(function)
    written = (function.signature,) if types is None else types
    return tuple(_CONST_COPY.sub("", one) for one in written), bool(
        _CONST_METHOD.search(function.signature)
    )


def _takes_as_many(body: StoredSymbol, prototype: StoredSymbol) -> bool:
    ours, theirs = parameter_types(body), parameter_types(prototype)
    is_open = body.file.endswith(".c")  # C has no overloads, and its `f()` takes anything
    return is_open or ours is None or theirs is None or len(ours) == len(theirs)
