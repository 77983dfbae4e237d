"""From what a person calls a symbol to its definitions."""

import re
from collections import Counter
from collections.abc import Callable

from indexer.analysis import signatures
from indexer.analysis.inheritance import Inheritance
from indexer.analysis.spelling import module_segments, name_segments, plain_name
from indexer.errors import MapgenError, NotFoundError
from indexer.kinds import FUNCTION_KINDS, TYPE_KINDS, Flag
from indexer.model import ROLES, Role
from indexer.store.graph import Graph, StoredSymbol

MAX_ECHO = 400
_MAX_SEGMENTS = 100  # each costs a level of recursion
PLACE = re.compile(r"(.+?):(\d{1,9})(?::\d+)?:?")
_WITH_PARAMETERS = re.compile(r"([^(]+)\((.*)\)")


def find_symbols(
    graph: Graph, text: str, read: Callable[[str], str] = lambda path: ""
) -> list[StoredSymbol]:
    """The definitions that an id, a name, a dotted path, `path:line` or a path means.

    With `read`, it also knows the names that only a file's text tells, such as a Ruby alias.
    """
    written = text.strip().removeprefix("./").encode(errors="replace").decode()
    text = written.removesuffix("()")
    if not text:
        raise MapgenError("the symbol is empty; give a name, Class.method, an id or path:line")
    if not (found := _by_usual_form(graph, written)):
        from indexer.analysis.dialects import in_any_dialect

        found = in_any_dialect(graph, written, lambda one: _by_usual_form(graph, one), read)
    if not found:
        raise _not_found(graph, text)
    found = _as_marked(written, found) or found
    bodies = {(one.name, plain_name(one)) for one in found if not one.flags & Flag.DECLARATION}
    kept = (o for o in found if not o.is_prototype or (o.name, plain_name(o)) not in bodies)
    return sorted(kept, key=lambda one: (ROLES.index(one.role), one.file, one.line))


def _as_marked(written: str, namesakes: list[StoredSymbol]) -> list[StoredSymbol]:
    """`A::$b` is a field, `b()` is not, and Ruby's `A#b` is no method of the class itself."""
    if "::$" in written:
        return [one for one in namesakes if one.kind not in FUNCTION_KINDS]
    if written.endswith("()") and any(one.family == "php" for one in namesakes):
        return [one for one in namesakes if one.kind != "field"]
    if re.search(r"\w#\D", written):
        return [one for one in namesakes if not one.flags & Flag.CLASS_METHOD]
    return namesakes


def _by_usual_form(graph: Graph, text: str) -> list[StoredSymbol]:
    return _by_overload(graph, text) or by_place_or_name(graph, text.removesuffix("()"))


def _not_found(graph: Graph, text: str) -> NotFoundError:
    from indexer.analysis.suggestions import nearest_names, nearest_paths

    place = PLACE.fullmatch(text)
    if place and (files := files_ending(graph, place[1])) and (known := graph.in_file(files[0])):
        return NotFoundError(f"{text}: the file's lines are 1-{known[0].end_line}")
    nearest = nearest_paths(graph, text) or nearest_names(graph, text, _owners(graph, text))
    shown = tuple(one[:MAX_ECHO] for one in nearest)
    return NotFoundError(f"{text[:MAX_ECHO]}: not in this repository", shown)


def _owners(graph: Graph, text: str) -> list[StoredSymbol]:
    """What the text means without its last name. That may be a file, as in `a/b.py::name`."""
    outer = name_segments(text)[:-1]
    if not outer:
        return []
    return _by_place(graph, "/".join(outer[:-1]) + f".{outer[-1]}") or _by_name(graph, outer)


def code_of(graph: Graph, symbol: StoredSymbol) -> StoredSymbol:
    """A component's code is all of its file."""
    return graph.in_file(symbol.file)[0] if symbol.is_component else symbol


def without_copies(symbols: list[StoredSymbol]) -> list[StoredSymbol]:
    """Leave out generated and vendored definitions where the project has one of its own."""
    return [one for one in symbols if one.role in ("source", "test")] or symbols


def most_called_first(graph: Graph, symbols: list[StoredSymbol]) -> list[StoredSymbol]:
    calls = graph.count_calls_to(one.row for one in symbols) if len(symbols) > 1 else {}
    return sorted(symbols, key=lambda one: (ROLES.index(one.role), -calls.get(one.row, 0)))


def called_there_first(
    graph: Graph, symbols: list[StoredSymbol], is_wanted: Callable[[str, Role], bool]
) -> list[StoredSymbol]:
    """By the calls that a filter keeps, so that no cap on definitions hides those."""
    types = {one.row: one.parent for one in symbols if one.kind == "constructor"}
    rows = {*(one.row for one in symbols), *types.values()}
    calls = graph.calls_to(rows) if len(symbols) > 1 else []
    counts = Counter(call.target for call in calls if is_wanted(call.file, call.role))
    counts.update({row: counts[made] for row, made in types.items()})
    return sorted(
        symbols,
        key=lambda o: (-counts[o.row], ROLES.index(o.role), not is_wanted(o.file, o.role)),
    )


def is_under(path: str, place: str) -> bool:
    """Whether a path is this file or lies in this folder. The empty place is the root."""
    return not place or path == place or path.startswith(f"{place}/")


def paths_under(graph: Graph, place: str) -> list[str]:
    """The files at or under a place. To find none is an error: a filter must not hide a typo."""
    paths = [path for path in graph.paths(place) if is_under(path, place)]
    if place and not paths and "*" in place:
        raise MapgenError(f"{place}: give a folder or a file; only `search` takes a pattern")
    if place and not paths:
        raise MapgenError(f"{place}: no indexed file is there; `mapgen status PATH` says why")
    return paths


def files_ending(graph: Graph, tail: str) -> list[str]:
    """The file at this path, or else those whose path ends with it."""
    if graph.file_row(tail) or graph.file_row(tail := tail.replace("\\", "/")):
        return [tail]
    return [path for path in graph.paths(tail) if path.endswith(f"/{tail}")]


def innermost(symbols: list[StoredSymbol], line: int) -> StoredSymbol | None:
    """Of one file's symbols, the one named on a line, or else the smallest around it."""
    around = [one for one in symbols if one.start_line <= line <= one.end_line]
    named = [one for one in around if one.line == line and one.kind != "file"]
    if named:
        return named[0]
    return min(around, key=lambda o: (o.end_line - o.start_line, o.kind == "file"), default=None)


def innermost_by_line(symbols: list[StoredSymbol]) -> dict[int, StoredSymbol]:
    """`innermost` of every line, for a file that is asked often."""
    owners: dict[int, StoredSymbol] = {}
    by_size = sorted(symbols, key=lambda o: (o.end_line - o.start_line, o.kind == "file"))
    for one in reversed(by_size):
        owners.update(dict.fromkeys(range(one.start_line, one.end_line + 1), one))
    named = (
        o for o in reversed(symbols) if o.kind != "file" and o.start_line <= o.line <= o.end_line
    )
    return owners | {one.line: one for one in named}


def by_place_or_name(graph: Graph, text: str) -> list[StoredSymbol]:
    path, is_id, _ = text.partition("::")
    names_file = is_id and ("/" in path or "." in path)
    if (found := _by_place(graph, text)) or names_file:
        return found
    found = _by_name(graph, name_segments(text))
    if text.endswith("/"):  # no one file stands for a Go package
        found = [one for one in found if one.family != "go"]
    if any(one.kind != "file" for one in found):
        return found
    files = [one for one in found if one.role != "test"] or found  # `cart.test.ts` is no `cart`
    return [_unnamed_export(graph, one) or one for one in files]


def _by_overload(graph: Graph, text: str) -> list[StoredSymbol]:
    """`name(types)`. The first overload's id has no such list, so its signature answers."""
    call = _WITH_PARAMETERS.fullmatch(text)
    if call is None:
        return []
    if found := _by_place(graph, text):
        return found
    wanted = signatures.listed(call[2])
    if not wanted:
        return []  # `name()` is how people write any function
    named = by_place_or_name(graph, call[1])
    if (places := {one.file for one in named}) and named[0].kind in FUNCTION_KINDS:
        plain = {plain_name(one) for one in named}
        named = [
            o for o in graph.named(named[0].name) if o.file in places and plain_name(o) in plain
        ]
    return signatures.taking(named, wanted)


def _by_place(graph: Graph, text: str) -> list[StoredSymbol]:
    path, is_id, qualified = text.partition("::")
    line = 0
    if not is_id and (place := PLACE.fullmatch(text)):
        path, line = place[1], int(place[2])
        if not line:
            return []
    elif not is_id:
        path, is_id, qualified = text.partition(":")
    if not (is_id or line or "/" in path or "." in path):
        return []
    found: list[StoredSymbol] = []
    for file in files_ending(graph, path):
        symbols = graph.in_file(file)
        if line:
            found += filter(None, [innermost(symbols, line)])
        else:
            found += [one for one in symbols if one.qualified == qualified] or [
                one
                for one in symbols
                if qualified and f".{plain_name(one)}".endswith(f".{qualified}")
            ]
    return found


def _by_name(graph: Graph, segments: list[str]) -> list[StoredSymbol]:
    if len(segments) > _MAX_SEGMENTS:
        return []
    *outer, name = segments
    named = graph.named(name)
    found = [one for one in named if _is_inside(one, outer)]
    if outer and named:
        found = _in_namespace(graph, segments) or found
    if found or not (outer or named == []):
        return found
    if outer:
        owners = [
            one for one in _by_name(graph, outer) if one.kind in TYPE_KINDS or one.kind == "file"
        ]
        inheritance = Inheritance(graph)
        for owner in owners:
            if owner.kind == "file":
                found += graph.imported_as(owner.file, name)
            else:
                nearest = inheritance.inherited(owner.row, named)
                found += (o for n in nearest for o in named if _are_siblings(o, n))
    found = found or [one for one in named if _is_in_package_above(graph, one, outer)]
    return list(dict.fromkeys(found)) or _modules(graph, segments)


def _are_siblings(one: StoredSymbol, other: StoredSymbol) -> bool:
    return (one.file, plain_name(one)) == (other.file, plain_name(other))


def _in_namespace(graph: Graph, segments: list[str]) -> list[StoredSymbol]:
    """What a name means that starts with a whole namespace."""
    found: list[StoredSymbol] = []
    members = Inheritance(graph).members
    for count in range(1, len(segments)):
        top, *inner = segments[count:]
        rows = (one.row for one in graph.named(top))
        symbols = graph.symbols(graph.related(f"in {'.'.join(segments[:count])}", rows))
        for name in inner:
            symbols = [one for owner in symbols for one in members(owner.row) if one.name == name]
        found += symbols
    return list(dict.fromkeys(found))


def _is_inside(symbol: StoredSymbol, outer: list[str]) -> bool:
    if not outer:
        return True
    owners, module = plain_name(symbol).split(".")[:-1], module_segments(symbol.file)
    # Where a package is a folder, or a file is named after its class, the file's name is left out.
    folder = symbol.file.split("/")[:-1]
    places = [module] if symbol.family in ("python", "javascript") else [module, folder]
    return any([*place, *owners][-len(outer) :] == outer for place in places)


def _is_in_package_above(graph: Graph, symbol: StoredSymbol, outer: list[str]) -> bool:
    """Where the root is itself a package, a full name starts with parts that no folder has."""
    inside = [*symbol.file.split("/")[:-1], *plain_name(symbol).split(".")[:-1]]
    extra = len(outer) - len(inside)
    is_package = extra > 0 and all(part.islower() for part in outer[:extra])
    if symbol.family not in ("go", "jvm") or not is_package or outer[extra:] != inside:
        return False
    # A file at the root has no folder to tell its package from any other.
    return "/" in symbol.file or any(
        name.rpartition(".")[2] in outer[:extra] for name in graph.namespaces(symbol.row)
    )


def _modules(graph: Graph, segments: list[str]) -> list[StoredSymbol]:
    paths = [
        p for p in graph.paths(segments[-1]) if module_segments(p)[-len(segments) :] == segments
    ]
    rows = filter(None, map(graph.file_row, paths))
    return [one for one in graph.symbols(rows) if one.family]


def _unnamed_export(graph: Graph, file: StoredSymbol) -> StoredSymbol | None:
    """The only code that a file exports, if it has no name: importers call it after the file."""
    symbols = graph.children(file.row) if file.family == "javascript" else []
    code = (one for one in symbols if one.kind not in ("interface", "type"))
    offered = [one for one in code if one.qualified == "default" or not one.flags & Flag.PRIVATE]
    is_only = [one.qualified for one in offered] == ["default"] and offered[0].kind != "object"
    return offered[0] if is_only else None
