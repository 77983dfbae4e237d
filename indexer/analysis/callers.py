"""Who calls a symbol: directly, through a supertype, or perhaps."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property
from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple

from indexer.analysis.inheritance import Inheritance, is_interface
from indexer.analysis.joined import Joins
from indexer.analysis.lookup import is_under
from indexer.analysis.signatures import parameter_types
from indexer.extract.hosts import template_names
from indexer.kinds import TYPE_KINDS, Flag
from indexer.languages.java_accessors import accessors_of, flag_of
from indexer.model import (
    CONFIDENCES,
    LIKELY,
    NOT_DISPATCHED,
    ON_SUPER,
    POSSIBLE,
    ROLES,
    Confidence,
    Role,
    Symbol,
)
from indexer.store.graph import Graph, StoredCall, StoredSymbol, symbol_id
from indexer.store.lookups import calls_between, hosts_naming, possible_calls_into

if TYPE_CHECKING:
    from indexer.analysis.text_uses import TextUseFinder

MAX_CODE = 160
_MAX_LEAD = 80
_COUNTED = attrgetter("role", "rank", "is_reference")


@dataclass(frozen=True)
class Caller:
    file: str
    line: int
    caller: str  # the id of the enclosing symbol
    confidence: Confidence
    kind: str  # "call", "construct", "decorator", "tag", "reference" or "import"
    role: Role
    via: str | None = None  # the supertype's method, or the class, that the code names
    text: str = ""


@dataclass(frozen=True)
class TextUse:
    """A line of a template, a setting or a string that has the name. No parser has linked it."""

    file: str
    line: int
    text: str


@dataclass(frozen=True)
class Called(Symbol):
    """A definition with its callers: one for each line, source before tests, the surest first."""

    total: int
    counts: dict[str, int]  # by confidence; also "references" and "tests"
    elsewhere: int  # calls of the same name that go to other definitions
    callers: list[Caller]
    left_out: dict[str, int]  # the callers beyond the limit, counted by file
    is_filtered: bool  # the question's filter hides some callers
    total_subtypes: int
    subtypes: list[Symbol]  # of a class or an interface, at any distance
    total_overrides: int = 0
    overrides: list[Symbol] = field(default_factory=list)  # of a method, or its implementations
    total_text_uses: int = 0
    text_uses: list[TextUse] = field(default_factory=list)


@dataclass(frozen=True)
class Callers:
    total: int  # of definitions; the most called come first
    definitions: list[Called]


class _Site(NamedTuple):
    """A caller before it is listed. Its fields are in the order in which callers are sorted."""

    role: int
    is_possible: bool
    file: str
    line: int
    rank: int
    is_reference: bool
    via: str
    kind: str
    caller: str


def calls_reaching(graph: Graph, symbol: StoredSymbol) -> Iterator[tuple[StoredCall, str | None]]:
    """Each resolved call that can run the symbol, and what it names if that is something else."""
    inheritance = Inheritance(graph)
    yield from ((call, None) for call in graph.calls_to([symbol.row]))
    joins = Joins(graph, inheritance)
    yield from _through_bases(graph, inheritance, joins, symbol)
    yield from joins.super_calls(symbol)
    for accessor in accessors_of(symbol.name, symbol.flags):  # which may fill an interface
        parameters = "Object value" if flag_of(accessor) == Flag.SETTER else ""
        method = symbol._replace(
            name=accessor, kind="method", signature=f"{accessor}({parameters})"
        )
        yield from _through_bases(graph, inheritance, joins, method)
    if twins := _declared_in_its_place(graph, symbol):
        yield from ((call._replace(rank=POSSIBLE), None) for call in graph.calls_to(twins))
    if symbol.kind == "variable":
        yield from ((call, None) for call in _through_alias(graph, symbol))
    if symbol.kind == "constructor":
        yield from _constructions(graph, inheritance, symbol)


def _through_bases(
    graph: Graph, inheritance: Inheritance, joins: Joins, method: StoredSymbol
) -> Iterator[tuple[StoredCall, str]]:
    """A call on a sibling type, or through `super`, is not dispatched to the method."""
    routes = dict(joins.routes(method))
    if bases := inheritance.overridden(method):
        receivers = {*inheritance.above(method), *(one.parent for one in bases)}
        if inheritance.is_default(method):
            receivers.update(inheritance.subtypes(inheritance.owner(method)))
        routes |= {one: receivers | routes.get(one, set()) for one in bases}
    by_row = {base.row: (base.qualified, {0, *rows}) for base, rows in routes.items()}
    calls = graph.calls_to(by_row) if by_row else []
    calls = [call for call in calls if call.receiver in by_row[call.target][1]]
    if calls and inheritance.may_only_hide(method):
        calls = [call._replace(rank=POSSIBLE) for call in calls]
    return ((call, by_row[call.target][0]) for call in calls)


def _declared_in_its_place(graph: Graph, symbol: StoredSymbol) -> list[int]:
    """What the calls target instead: Kotlin's `expect`, or an interface's first overload."""
    if symbol.family == "jvm" and symbol.flags & Flag.UNSELECTED:
        return [one.row for one in graph.named(symbol.name) if _is_expected(one, symbol)]
    first = symbol.qualified.rpartition("#")[0]
    if symbol.family == "javascript" and symbol.flags & Flag.DECLARATION and first:
        return [one.row for one in graph.children(symbol.parent) if one.qualified == first]
    return []


def _is_expected(one: StoredSymbol, actual: StoredSymbol) -> bool:
    is_namesake = (one.qualified, one.family) == (actual.qualified, actual.family)
    return is_namesake and one.kind == "method" and bool(one.flags & Flag.DECLARATION)


def _constructions(
    graph: Graph, inheritance: Inheritance, symbol: StoredSymbol
) -> Iterator[tuple[StoredCall, str]]:
    """The calls of a type that run this constructor. Their `receiver` is the one they choose."""
    made = {one.row: one.qualified for one in _constructed_by(graph, inheritance, symbol)}
    calls = [call for call in graph.calls_to(made) if call.kind != "reference"]
    if symbol.family == "swift":
        # A type inherits initialisers beside its own, and the compiler's one stands for itself.
        heirs = graph.symbols(set(inheritance.subtypes(inheritance.owner(symbol))) - made.keys())
        made |= {one.row: one.qualified for one in heirs}
        calls = [call for call in calls if call.receiver != call.target]
        calls += (c for c in graph.calls_to(one.row for one in heirs) if c.receiver == symbol.row)
    rows = {call.receiver for call in calls}  # of a type, where a call has several targets
    chosen = (one for one in graph.symbols(rows) if one.kind == "constructor")
    others = {one.row for one in chosen if parameter_types(one) != parameter_types(symbol)}
    for call in calls:
        if call.receiver not in others:
            yield call, made[call.target]
        elif call.caller != symbol.row:  # the overload that it chose may hand over to this one
            yield call._replace(rank=POSSIBLE), made[call.target]


def _through_alias(graph: Graph, alias: StoredSymbol) -> list[StoredCall]:
    """After `Old = New`, `Old()` targets `New`, but keeps the name that it is written with."""
    named = [call for call in calls_between(graph, alias) if call.kind == "reference"]
    calls = graph.calls_to({call.target for call in named if call.name != alias.name})
    found = [call for call in calls if call.name == alias.name]
    # After `dump = registry.dump` the name tells nothing, but a file must import the alias.
    if bound := {call.target for call in named if call.name == alias.name}:
        row = None if alias.flags & Flag.PRIVATE else graph.file_row(alias.file)
        importers = graph.imports_of(row) if row else []
        files = {alias.file, *(path for path, _, _ in importers)}
        found += [
            call._replace(rank=max(call.rank, LIKELY))
            for call in graph.calls_to(bound)
            if call.file in files and call.name == alias.name and not call.receiver
            if call.caller != alias.row
        ]
    return found


def _constructed_by(
    graph: Graph, inheritance: Inheritance, constructor: StoredSymbol
) -> list[StoredSymbol]:
    """The constructor's class, and the subclasses that have none of their own."""
    owner = inheritance.owner(constructor)
    if constructor.name == constructor.qualified.partition(".")[0]:  # named after its class
        return graph.symbols([owner])
    rows = inheritance.heirs(owner, {one.parent for one in graph.named(constructor.name)})
    return [one for one in graph.symbols(rows) if one.kind in TYPE_KINDS]


class CallerFinder:
    """Finds callers. Definitions of one name share the work on that name's unresolved calls."""

    def __init__(
        self, root: str, graph: Graph, read: Callable[[str], str], within: str, *, tests: bool
    ) -> None:
        self._root, self._graph, self._read = root, graph, read
        self._lines = cache(lambda path: read(path).split("\n"))
        self._inheritance = Inheritance(graph)
        self._joins = Joins(graph, self._inheritance)
        self._within, self._tests = within, tests
        self._possible = cache(self._possible_calls)
        self._calls_by_namesake = cache(self._count_by_namesake)

    def is_wanted(self, path: str, role: Role) -> bool:
        return is_under(path, self._within) and (not self._tests or role == "test")

    def _possible_calls(self, name: str, family: str | None) -> dict[tuple[str, int], _Site]:
        return _by_line(_site(call, None) for call in self._graph.possible_calls(name, family))

    def _count_by_namesake(self, name: str, family: str | None) -> dict[int, int]:
        namesakes = self._graph.named(name) if name else []
        return self._graph.count_calls_to(one.row for one in namesakes if one.family == family)

    def _sites(self, symbol: StoredSymbol) -> list[_Site]:
        """One for each line, in reading order."""
        if symbol.kind == "file":
            imports = _by_line(
                _Site(ROLES.index(role), False, path, line, 0, False, "", "import", "")
                for path, role, line in self._graph.imports_of(symbol.row)
                if path != symbol.file
            )
            return sorted([*imports.values(), *self._unimported(symbol, imports.values())])
        resolved = _by_line(_site(call, via) for call, via in calls_reaching(self._graph, symbol))
        possible = self._possible(symbol.name, symbol.family)
        for accessor in accessors_of(symbol.name, symbol.flags):
            possible = self._possible(accessor, symbol.family) | possible
        return sorted((possible | self._through_fitted(symbol) | resolved).values())

    def _unimported(self, file: StoredSymbol, imports: Iterable[_Site]) -> Iterable[_Site]:
        """The first use in each file that needs no import, as within a package."""
        if file.family in (None, "python", "javascript"):
            return ()
        known = {file.file, *(one.file for one in imports)}
        calls = self._graph.calls_to(one.row for one in self._graph.in_file(file.file))
        if len(known) == 1 and all(call.file in known for call in calls):
            calls = possible_calls_into(self._graph, file.file)
        sites = (_site(call, None) for call in calls if call.file not in known)
        last_first = sorted(sites, key=attrgetter("rank", "line"), reverse=True)
        return {one.file: one for one in last_first}.values()

    def _through_fitted(self, method: StoredSymbol) -> dict[tuple[str, int], _Site]:
        fitted = {one.row: one.qualified for one in self._inheritance.fitted(method)}
        calls = self._graph.calls_to(fitted) if fitted else []
        # A receiver that is a class only inherits the interface's method.
        classes = self._graph.symbols({call.receiver for call in calls})
        others = {NOT_DISPATCHED, ON_SUPER, *(o.row for o in classes if not is_interface(o))}
        return _by_line(
            _site(call._replace(rank=POSSIBLE), fitted[call.target])
            for call in calls
            if call.receiver not in others
        )

    def describe(self, symbol: StoredSymbol, limit: int | None) -> Called:
        """Count all the callers, and list the first `limit` with their code."""
        sites = everywhere = self._sites(symbol)
        if self._within or self._tests:
            sites = [one for one in everywhere if self.is_wanted(one.file, ROLES[one.role])]
        counts = dict.fromkeys((*CONFIDENCES, "references", "tests"), 0)
        for (role, rank, is_reference), number in Counter(map(_COUNTED, sites)).items():
            counts[CONFIDENCES[rank]] += number
            counts["references"] += number * (is_reference and CONFIDENCES[rank] != "possible")
            counts["tests"] += number * (ROLES[role] == "test")
        listed = [_caller(site, self._line(site.file, site.line)) for site in sites[:limit]]
        namesakes = self._calls_by_namesake(symbol.name, symbol.family)
        through_bases = 0 if symbol.kind == "constructor" else sum(1 for s in everywhere if s.via)
        elsewhere = sum(namesakes.values()) - namesakes.get(symbol.row, 0) - through_bases
        subtypes = self._subtypes(symbol)
        stand_ins = self._joins.stand_ins(symbol)
        overrides = self._in_order(list({*self._inheritance.overrides(symbol), *stand_ins}))
        in_text = self._text_places(symbol, everywhere)
        return Called(
            **vars(symbol.public()),
            total=len(sites),
            counts=counts,
            elsewhere=max(0, elsewhere),
            callers=listed,
            left_out=dict(Counter(map(attrgetter("file"), sites[len(listed) :]))),
            is_filtered=len(sites) < len(everywhere),
            total_subtypes=len(subtypes),
            subtypes=[one.public() for one in subtypes[:limit]],
            total_overrides=len(overrides),
            overrides=[one.public() for one in overrides[:limit]],
            total_text_uses=len(in_text),
            text_uses=[
                TextUse(path, line, _around(self._line(path, line), symbol.name))
                for path, line in in_text[:limit]
            ],
        )

    def _line(self, path: str, number: int) -> str:
        return "".join(self._lines(path)[number - 1 : number])

    def _text_places(self, symbol: StoredSymbol, sites: list[_Site]) -> list[tuple[str, int]]:
        """Strings are searched only for what would else look unused, since that takes time."""
        is_unused = all(one.is_possible or ROLES[one.role] == "test" for one in sites)
        names = template_names(symbol.name, symbol.family)
        is_angular = symbol.family == "javascript" and "@angular/" in self._read(symbol.file)
        if not (
            is_unused
            or is_angular
            or any(hosts_naming(self._graph, one, symbol.family) for one in names)
        ):
            return []
        called = {(one.file, one.line) for one in sites}
        places = self._text_uses.places(symbol, with_strings=is_unused)
        if is_unused:
            from indexer.analysis.built_names import building_lines
            from indexer.analysis.other_names import uses_by_other_name

            places[:0] = uses_by_other_name(self._graph, self._read, symbol)
            places += building_lines(self._graph, self._read, symbol)
        if not sites:
            from indexer.analysis.unlinked import unlinked_uses

            places[:0] = unlinked_uses(self._root, self._graph, self._read, symbol)
        return [
            place
            for place in dict.fromkeys(places)
            if place not in called
            if self.is_wanted(place[0], symbol.role if place[0] == symbol.file else "source")
        ]

    @cached_property
    def _text_uses(self) -> "TextUseFinder":
        from indexer.analysis.text_uses import TextUseFinder

        return TextUseFinder(self._graph, self._read)

    def _subtypes(self, symbol: StoredSymbol) -> list[StoredSymbol]:
        inheritance = self._inheritance
        if symbol.kind not in TYPE_KINDS:
            return []
        direct = set(self._graph.related("extends", [symbol.row], backwards=True))
        rows = {*inheritance.subtypes(symbol.row), *inheritance.implementers(symbol)}
        return self._in_order(self._graph.symbols(rows), direct)

    def _in_order(
        self, symbols: list[StoredSymbol], direct: Collection[int] = ()
    ) -> list[StoredSymbol]:
        """Source first, and within a role the direct ones first."""
        return sorted(
            (one for one in symbols if self.is_wanted(one.file, one.role)),
            key=lambda one: (
                ROLES.index(one.role),
                one.row not in direct,
                one.file,
                one.line,
                one.row,
            ),
        )


def _by_line(sites: Iterable[_Site]) -> dict[tuple[str, int], _Site]:
    """The surest site of each line, in reading order."""
    by_line: dict[tuple[str, int], _Site] = {}
    for site in sorted(sites):
        by_line.setdefault((site.file, site.line), site)
    return by_line


def _site(call: StoredCall, via: str | None) -> _Site:
    order = ROLES.index(call.role), call.rank == POSSIBLE, call.file, call.line
    return _Site(
        *order, call.rank, call.kind == "reference", via or "", call.kind, call.caller_name
    )


def _around(line: str, name: str) -> str:
    """A template's line may be long, and have the name near its end."""
    line = line.strip()
    start = max(0, line.find(name) + len(name) - _MAX_LEAD)
    return ("…" + line[start + 1 :] if start else line)[:MAX_CODE]


def _caller(site: _Site, code: str) -> Caller:
    place = site.file, site.line, symbol_id(site.file, site.caller)
    text, role = code.strip()[:MAX_CODE], ROLES[site.role]
    return Caller(*place, CONFIDENCES[site.rank], site.kind, role, site.via or None, text)
