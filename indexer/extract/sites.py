"""The places where a file calls or mentions a name."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable
from itertools import accumulate, count, repeat, starmap
from operator import itemgetter
from typing import Any

from tree_sitter import Node

from indexer.extract.bindings import BindingReader
from indexer.extract.expressions import NO_OWNER
from indexer.extract.grammar import Match
from indexer.extract.outline import symbol_around
from indexer.facts import Body, Op, Space, Use
from indexer.kinds import Flag
from indexer.languages.forms import class_of, parts
from indexer.languages.reader import Captures, Reader

_CALL_KINDS = ("call", "construct", "decorator", "tag")
# A bare name is worth a reference only when it can be a function or a class.
_NAMING_OPS = (Op.NAME, Op.MEMBER, Op.DEFINITION)
_VALUE_OR_METHOD = Space.VALUE | Space.CALL
# The first byte of the name, and the fields of its Use.
_Found = tuple[int, tuple[str, str, int, tuple[int, ...] | None]]


class SiteReader:
    def __init__(self, reader: BindingReader) -> None:
        self.reader = reader
        self._found: list[_Found] = []
        # Where the name tokens end that are a definition's, or have their site already.
        self._seen = {
            draft.name_node.end_byte for draft in reader.by_node.values() if draft.name_node
        }

    def read(
        self,
        matches: dict[str, list[Match]],
        references: list[Node],
        unparsed: list[tuple[int, str, str]],
    ) -> Body:
        # Whatever enters the pool from here on is needed by this file alone.
        shared = len(self.reader.pool)
        for kind in _CALL_KINDS:
            self._add_calls(kind, matches[kind])
        if special := matches["reference"]:
            self._seen.update(node.end_byte for kind, node, _ in special if kind == "ignore")
            self._add_methods([node for kind, node, _ in special if kind == "method"])
        self._add_references(references)
        if read_at := self.reader.syntax.read_at:
            self._add_reads([node for kind, node, _ in special if kind == "name"], read_at)
        for kind, name, at, target, listed in self.reader.pending_sites:
            self._found.append((at.start_byte, (kind, name, target(), self._values_in(listed))))
        if self.reader.mentions:
            self._add_mentions()
        if unparsed:
            self._add_unparsed(unparsed)
        return self._body(shared)

    def _body(self, shared: int) -> Body:
        reader, found = self.reader, self._found
        found.sort(key=itemgetter(0))
        positions = list(map(itemgetter(0), found))
        uses: list[tuple[Any, ...]] = list(map(itemgetter(1), found))
        breaks = map(reader.source.count, repeat(b"\n"), [0, *positions], positions)
        lines = list(accumulate(breaks, initial=1))[1:]
        callers = _callers(reader, positions)
        definitions = (draft.definition for draft in reader.drafts)
        if left_out := reader.unselected_until:
            uses = [(*use, line in left_out) for use, line in zip(uses, lines, strict=True)]
        elif unselected := {one.slot for one in definitions if one.flags & Flag.UNSELECTED}:
            uses = [(*use, slot in unselected) for use, slot in zip(uses, callers, strict=True)]
        numbers: dict[tuple[Any, ...], int] = defaultdict(count().__next__)
        used = list(map(numbers.__getitem__, uses))
        return Body(reader.pool[shared:], list(starmap(Use, numbers)), used, lines, callers)

    def _add_calls(self, kind: str, matches: list[Match]) -> None:
        reader, seen, found = self.reader, self._seen, self._found
        source, chains = reader.source, reader.chains
        space = Space.TYPE if kind == "construct" and reader.language.overloads else Space.CALL
        for _, node, captures in matches:
            if chains is None or space != Space.CALL or "arguments" in captures:
                self._add_call(kind, node, captures, space)
                continue
            start, end = node.start_byte, node.end_byte
            chain = chains[source[start:end]]
            if chain is None:
                self._add_call(kind, node, captures, space)
            elif end not in seen:
                seen.add(end)
                name = chain[1]
                found.append(
                    (end - len(name), (kind, name, reader.chain(chain, start, space), None))
                )

    def _add_call(self, kind: str, node: Node, captures: Captures, space: int) -> None:
        reader = self.reader
        access = reader.accessed(node, space)
        if access is None:
            self._add_unnamed(kind, node, captures)
            return
        _, name, token = access
        if token.end_byte in self._seen:
            return
        self._seen.add(token.end_byte)
        if name in reader.language.forwarders and (owner := reader.split(node)[0]):
            self._add_call(kind, owner, {}, space)
        arguments = None
        if "arguments" in captures:
            arguments = self._arguments(kind, captures["arguments"][0])
        self._found.append(
            (token.start_byte, (kind, name, reader.access(access, space), arguments))
        )

    def _add_unnamed(self, kind: str, node: Node, captures: Captures) -> None:
        """`super(…)`, and the `this(…)` by which one constructor hands over to another."""
        reader = self.reader
        target = reader.value(node)
        op = reader.pool[target][0]
        if op == Op.SELF and kind == "construct":
            target = class_of(reader, target)
        elif op != Op.SUPER:
            return
        passed = self._values_in(captures.get("arguments", [None])[0])
        self._found.append((node.start_byte, (kind, reader.text(node), target, passed)))

    def _arguments(self, kind: str, node: Node) -> tuple[int, ...] | None:
        """Read from the call around the list, so that trailing closures count too."""
        reader = self.reader
        call = node if node.type in reader.syntax.calls else node.parent
        op, _, _, operands = reader.pool[reader.value(call)]
        if op != Op.CALL and kind == "construct" and call != node:  # its type alone is its value
            return self._values_in(node)
        return operands[1:] if op == Op.CALL else None

    def _values_in(self, listed: Node | None) -> tuple[int, ...] | None:
        return tuple(map(self.reader.value, parts(listed))) if listed else None

    def _add_methods(self, nodes: list[Node]) -> None:
        """Bare names in places where a method is a value too."""
        reader = self.reader
        for node in nodes:
            if node.end_byte not in self._seen:
                self._seen.add(node.end_byte)
                name, start = reader.text(node), node.start_byte
                if not self._is_variable(name, start):
                    self._add_bare(name, start, reader.name_at(name, start, _VALUE_OR_METHOD))

    def _add_references(self, nodes: list[Node]) -> None:
        reader, seen, found = self.reader, self._seen, self._found
        source, chains = reader.source, reader.chains
        # Where methods have a space of their own, a mention can mean one or a field.
        is_shared = reader.language.spaces.get("method", Space.ANY) & Space.VALUE
        space = Space.VALUE if is_shared else Space.ANY
        for node in nodes:
            end = node.end_byte
            if end in seen:
                continue
            start = node.start_byte
            chain = None if chains is None else chains[source[start:end]]
            if chain is None:
                self._add_reference(node, space)
                continue
            seen.add(end)
            owners, name = chain
            if owners:
                target = reader.chain(chain, start, space)
                found.append((end - len(name), ("reference", name, target, None)))
            elif not self._is_variable(name, start):
                self._add_bare(name, start, reader.name_at(name, start, Space.VALUE))

    def _add_reads(self, names: list[Node], read_at: Callable[[Reader, Node], Node | None]) -> None:
        """The other bare names, where reading one may run a property. A query that listed their
        places would take too long to compile."""
        reader = self.reader
        others = (one for one in names if one.end_byte not in self._seen)
        outer = (one for one in others if not self._is_variable(reader.text(one), one.start_byte))
        self._add_references([read for one in outer if (read := read_at(reader, one))])

    def _add_reference(self, node: Node, member_space: int) -> None:
        reader = self.reader
        access = reader.accessed(node)
        if access is None or access[2].end_byte in self._seen:
            return
        holder, name, token = access
        self._seen.add(token.end_byte)
        start = token.start_byte
        if holder != NO_OWNER and name not in reader.syntax.special_members:
            self._found.append(
                (start, ("reference", name, reader.access(access, member_space), None))
            )
        elif holder != NO_OWNER or not self._is_variable(name, start):
            self._add_bare(name, start, reader.access(access, Space.VALUE))

    def _is_variable(self, name: str, position: int) -> bool:
        """Most names that are passed are locals, whose values need not be read."""
        scope = self.reader.scopes.at(position)
        bindings = scope.names.get(name)
        if not bindings or scope.is_container:
            return False
        first = bindings[0]
        return first.is_variable and bindings[-1].is_variable and 0 < first.start <= position

    def _add_bare(self, name: str, position: int, target: int) -> None:
        """A local variable that holds a function is no new mention of that function."""
        op, original, number, _ = self.reader.pool[target]
        if op == Op.DEFINITION:
            original = self.reader.drafts[number].definition.name
        if op in _NAMING_OPS and original == name:
            self._found.append((position, ("reference", name, target, None)))

    def _add_mentions(self) -> None:
        reader = self.reader
        defined = {draft.name_node.start_byte for draft in reader.drafts if draft.name_node}
        for position, kind, name in sorted(reader.mentions):
            if kind == "method":
                target = reader.emit(Op.MEMBER, name, Space.CALL, (Op.UNKNOWN,))
                self._found.append((position, ("call", name, target, None)))
            elif target := position not in defined and reader.name_at(name, position, Space.CALL):
                self._found.append((position, (kind, name, target, None)))

    def _add_unparsed(self, names: list[tuple[int, str, str]]) -> None:
        reader = self.reader
        taken = {draft.name_node.start_byte for draft in reader.drafts if draft.name_node}
        taken.update(map(itemgetter(0), self._found))
        target = reader.emit(Op.UNPARSED)
        self._found += (
            (at, (kind, name, target, None)) for at, kind, name in names if at not in taken
        )


def _callers(reader: BindingReader, positions: list[int]) -> list[int]:
    """The slot of the symbol around each of these ascending positions."""
    # Code in a variable's initial value belongs to that variable. The body of its loop does not.
    # So does the block that a method is made of; a test's helper may run without being called.
    made = (one for one in reader.drafts if one.extent and not one.definition.flags & Flag.PRIVATE)
    variables = sorted(
        (one for one in (*reader.assignments, *made) if not one.definition.flags & Flag.HIDDEN),
        key=lambda draft: draft.node.start_byte,
    )
    starts = [draft.node.start_byte for draft in variables]
    ends = [_head_end(draft.extent or draft.node) for draft in variables]
    borders = sorted({*reader.scopes.starts, *starts, *ends})
    callers: list[int] = []
    while len(callers) < len(positions):  # once for each stretch between two borders
        position = positions[len(callers)]
        caller = symbol_around(reader.scopes.at(position).draft)
        if found := bisect_right(starts, position):
            variable = variables[found - 1]
            if position < ends[found - 1] and symbol_around(variable.parent) == caller:
                caller = variable.definition.slot
        border = bisect_right(borders, position)
        end = (
            bisect_right(positions, borders[border] - 1)
            if border < len(borders)
            else len(positions)
        )
        callers += [caller] * (end - len(callers))
    return callers


def _head_end(statement: Node) -> int:
    body = statement.child_by_field_name("body")
    return body.start_byte if body else statement.end_byte
