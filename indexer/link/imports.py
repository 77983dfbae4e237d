"""A file's imports, and where each leads."""

from contextlib import suppress
from itertools import compress

from indexer.facts import Body, Op, Use
from indexer.link.memo import TooDeepError
from indexer.link.resolver import Frame, Resolver
from indexer.link.values import FOREIGN, UNKNOWN, Missing, Module, Namespace, options_of, symbol_of
from indexer.model import ImportRow


def import_rows(resolver: Resolver, frame: Frame, body: Body) -> list[ImportRow]:
    rows = []
    are_imports = [use.kind == "import" for use in body.uses]
    sites = zip(body.used, body.lines, strict=True)
    for number, line in compress(sites, map(are_imports.__getitem__, body.used)):
        with suppress(TooDeepError, RecursionError):
            rows += _rows(resolver, frame, body.uses[number], line)
    return rows


def _rows(resolver: Resolver, frame: Frame, use: Use, line: int) -> list[ImportRow]:
    value = options_of(resolver.reference(frame, use.target))[0]
    position, holder = use.target, None
    while frame.expressions[position][0] == Op.MEMBER:
        position = frame.expressions[position][3][0]
        if holder is None and type(inner := resolver.reference(frame, position)) is Module:
            holder = inner  # the `b` of `use crate::b::Name`
    sources = options_of(holder or resolver.reference(frame, position))
    # A module that is only guessed counts if it has the name.
    modules = map(symbol_of, () if FOREIGN in sources and not symbol_of(value) else sources)
    symbol = symbol_of(value)
    while symbol and not symbol.id:
        symbol = symbol.parent
    target = symbol.id if symbol else 0
    is_missing = type(value) is Missing and not value.is_open
    if value is UNKNOWN and isinstance(resolver.reference(frame, position), Missing):
        is_missing = True
    specifier = frame.expressions[position][1]
    folder = value.name if type(value) is Namespace else ""
    may_vary = value is FOREIGN and frame.unit.language.includes
    variants = resolver.modules.variants(frame.unit, specifier) if may_vary else []
    units = variants or [module.unit for module in modules if module]
    return [
        (line, use.name, specifier, file, target, folder, int(is_missing))
        for file in [unit.entry.id for unit in units] or [0]
    ]
