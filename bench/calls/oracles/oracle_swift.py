"""Call-site ground truth for a Swift package, from the index that the compiler writes.

    swift build --build-tests --scratch-path OUT
    python oracle_swift.py CORPUS_DIR OUT/debug/index/store libIndexStore.so > out.jsonl

The library comes with the toolchain. Only a written call of a named function, method, initialiser
or enum case is a site: no operator, subscript, accessor or macro. An initialiser's type is
acceptable too. What the compiler makes up has no place, so its calls are not judged, but for an
initialiser's. Nor is code in a symbolic link.
"""

import collections
import ctypes
import functools
import json
import os
import re
import sys
from ctypes import CFUNCTYPE, byref, c_bool, c_char_p, c_size_t, c_uint, c_uint64, c_void_p
from pathlib import Path
from typing import NamedTuple

# From indexstore.h.
DEFINITION, CALL, IMPLICIT, CHILD_OF, EXTENDED_BY = 1 << 1, 1 << 5, 1 << 8, 1 << 9, 1 << 14
TYPES, PROTOCOL, FUNCTIONS, CASE, CONSTRUCTOR = (5, 6, 7), 8, (12, 16, 17, 18), 15, 22
RECORD = 2
CALLED = re.compile(rb"`?(\w+)`?[?!]?(?:<[^(){}\n]*>)?(?:\((?!(?:\w+:)+\))|\s*\{)")
lines_of = functools.cache(lambda file: Path(file).read_bytes().split(b"\n"))


class Text(ctypes.Structure):
    _fields_ = (("data", c_void_p), ("length", c_size_t))

    def __bytes__(self):
        return ctypes.string_at(self.data, self.length)


class Occurrence(NamedTuple):
    file: str
    line: int
    column: int
    symbol: bytes
    kind: int
    roles: int
    related: list  # of (roles, symbol)


class Store:
    def __init__(self, folder, library):
        self.library = ctypes.CDLL(library)
        self.handle = self.ask("store_create", c_void_p, c_char_p(folder.encode()), None)

    def ask(self, name, result, *arguments):
        function = getattr(self.library, f"indexstore_{name}")
        function.restype = result
        found = function(*arguments)
        return c_void_p(found) if result is c_void_p else found

    def each(self, name, *owner, read, item=c_void_p):
        """An item lives only during its callback, so it is read there."""
        found = []

        def add(_, one):
            found.append(read(c_void_p(one) if item is c_void_p else one))
            return True

        self.ask(f"{name}_apply_f", c_bool, *owner, None, CFUNCTYPE(c_bool, c_void_p, item)(add))
        return found

    def symbol(self, getter, owner):
        symbol = self.ask(getter, c_void_p, owner)
        usr = bytes(self.ask("symbol_get_usr", Text, symbol))
        return usr, self.ask("symbol_get_kind", c_uint, symbol)

    def dependency(self, one):
        path = bytes(self.ask("unit_dependency_get_filepath", Text, one)).decode()
        name = bytes(self.ask("unit_dependency_get_name", Text, one))
        return self.ask("unit_dependency_get_kind", c_uint, one), path, name

    def relation(self, one):
        roles = self.ask("symbol_relation_get_roles", c_uint64, one)
        return roles, self.symbol("symbol_relation_get_symbol", one)[0]

    def occurrence(self, file, one):
        line, column = c_uint(), c_uint()
        self.ask("occurrence_get_line_col", None, one, byref(line), byref(column))
        symbol, kind = self.symbol("occurrence_get_symbol", one)
        roles = self.ask("occurrence_get_roles", c_uint64, one)
        related = self.each("occurrence_relations", one, read=self.relation)
        return Occurrence(file, line.value, column.value, symbol, kind, roles, related)

    def occurrences(self):
        """Those in the Swift files under the working folder."""
        records = {}
        for name in self.each("store_units", self.handle, 1, read=bytes, item=Text):
            unit = self.ask("unit_reader_create", c_void_p, self.handle, name, None)
            listed = self.each("unit_reader_dependencies", unit, read=self.dependency)
            records |= {os.path.relpath(p): one for kind, p, one in listed if kind == RECORD and p}
        for file, name in records.items():
            if file.endswith(".swift") and not file.startswith("."):
                record = self.ask("record_reader_create", c_void_p, self.handle, name, None)
                read = functools.partial(self.occurrence, file)
                yield from self.each("record_reader_occurrences", record, read=read)


def owners_of(occurrences):
    """Each member's type, also where it stands in an extension."""
    related = [(one.symbol, *pair) for one in occurrences for pair in one.related]
    extended = {other: symbol for symbol, roles, other in related if roles & EXTENDED_BY}
    return {one: extended.get(other, other) for one, roles, other in related if roles & CHILD_OF}


def main(root, folder, library):
    store = Store(os.path.abspath(folder), library)
    os.chdir(root)
    occurrences = list(store.occurrences())
    owners = owners_of(occurrences)
    protocols = {one.symbol for one in occurrences if one.kind == PROTOCOL}
    named = {one[:3]: one.symbol for one in occurrences if one.kind in TYPES}
    defined = [one for one in occurrences if one.roles & DEFINITION]
    made_up = {one.symbol for one in defined if one.roles & IMPLICIT or os.path.islink(one.file)}
    places = {one.symbol: one[:2] for one in defined if one.symbol not in made_up}
    sites = collections.defaultdict(set)
    for one in occurrences:
        is_call = one.roles & CALL and one.kind in (*FUNCTIONS, CONSTRUCTOR)
        if one.roles & DEFINITION or os.path.islink(one.file) or not (is_call or one.kind == CASE):
            continue
        written = CALLED.match(lines_of(one.file)[one.line - 1], one.column - 1)
        targets = [one.symbol]
        if one.kind == CONSTRUCTOR:
            targets += owners.get(one.symbol), named.get(one[:3])
            if targets[1] in protocols and targets[2] is None:
                continue  # the index does not say which type `.init` makes
        elif one.symbol in made_up or one.roles & IMPLICIT:
            continue
        if written and (is_call or written[0].endswith(b"(")):
            to = sites[one.file, one.line, written[1].decode()]
            to.update(places[target] for target in targets if target in places)
    for (file, line, name), to in sorted(sites.items()):
        print(json.dumps({"file": file, "line": line, "name": name, "to": sorted(to)}))


if __name__ == "__main__":
    main(*sys.argv[1:])
