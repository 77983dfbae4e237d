"""The types of JSDoc comments, in TypeScript's notation or Closure's."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial

from tree_sitter import Node

from indexer.facts import Op, Space
from indexer.kinds import Flag
from indexer.languages import forms
from indexer.languages.reader import Draft, Reader
from indexer.languages.type_text import outside_brackets, split

_MAX_DEPTH = 12
_NAMED = re.compile(
    r"(?s)(?P<of>typeof\s+)?(?:import\(\s*[\"'](?P<module>[^\"']+)[\"']\s*\)\.?)?"
    r"(?P<path>[\w$]+(?:\.[\w$]+)*)?\s*(?:\.?<(?P<arguments>.*)>)?"
)
_CLOSURE_FUNCTION = re.compile(r"(?s)function\s*\((.*?)\)(?:\s*:(.*))?")
_INDEXED = re.compile(r"(?s)(.+)\[\s*(?:[\"']([\w$]+)[\"']|(\w*))\s*\]")
_LABELLED = re.compile(r"(?s)(?:readonly\s+|\.\.\.)?[\"']?([\w$]+|\[[^\]]*\])[\"']?\??\s*:(.*)")
_PRIMITIVES = frozenset({"string", "number", "boolean", "bigint", "symbol"})
_EMPTY = frozenset({"null", "undefined", "void", "never", "false"})
_VAGUE = frozenset({"any", "unknown", "object", "Object", "Function", "function"})
# Other names that a file never imports are mostly the tree's own classes, so they stay unknown.
_OF_THE_BROWSER = re.compile(r"(?:HTML|SVG)\w*Element|\w+RenderingContext(?:2D)?")


@dataclass
class DocTypes:
    """Reads the types of one comment."""

    reader: Reader
    comment: Node
    owner: Draft  # what the comment describes, or the definition around it
    # A type with members is a definition, and those can be added only while names are bound.
    may_define: bool = False

    def read(self, text: str, depth: int = 0) -> int:
        if depth > _MAX_DEPTH:
            return Op.UNKNOWN
        text = text.strip().removeprefix("...").removesuffix("=")
        arrow = next((mark for mark in outside_brackets(text) if mark[0] == "=>"), None)
        if arrow and (listed := text[: arrow.start()].strip()).startswith("("):
            return self._function(listed[1:-1], text[arrow.end() :], depth + 1)
        options = (one.strip("?! \n") for one in split(text, "|&") if one or not text)
        return self.reader.union(self._option(one, depth + 1) for one in options)

    def _option(self, text: str, depth: int) -> int:
        reader, text = self.reader, text.removeprefix("readonly ")
        if found := _CLOSURE_FUNCTION.fullmatch(text):
            return self._function(found[1], found[2] or "", depth)
        if found := _INDEXED.fullmatch(text):
            whole = self.read(found[1], depth)
            if found[2]:
                return forms.member(reader, whole, found[2])
            if found[3]:
                return forms.operate(reader, "index", whole)
            return forms.builtin(reader, "Array", whole)
        if text.startswith("("):
            return self.read(text[1:-1], depth)
        if text.startswith("["):
            return reader.emit(Op.TUPLE, "", 0, self._each(text[1:-1], depth))
        if text.startswith("{"):
            return self.record(self.members(text, depth))
        if text.startswith(("'", '"')):
            return forms.builtin(reader, "string")
        found = _NAMED.fullmatch(text)
        return self._named(found, depth) if found else Op.UNKNOWN

    def _each(self, listed: str, depth: int) -> tuple[int, ...]:
        """The types of a list, in which each may have a label."""
        items = ((_LABELLED.fullmatch(one), one) for one in split(listed, ",") if one)
        return tuple(
            self.read(labelled[2] if labelled else one, depth)
            for labelled, one in items
            if not labelled or labelled[1] not in ("this", "new")
        )

    def _function(self, parameters: str, result: str, depth: int) -> int:
        return forms.signature(self.reader, self.read(result, depth), self._each(parameters, depth))

    def _named(self, found: re.Match[str], depth: int) -> int:
        reader, path = self.reader, found["path"] or ""
        names, arguments = (
            path.split(".") if path else [],
            self._each(found["arguments"] or "", depth),
        )
        if found["module"]:
            owner = reader.emit(Op.MODULE, found["module"])
        elif (special := self._special(path, arguments)) is not None:
            return special
        else:
            space = Space.TYPE if _OF_THE_BROWSER.fullmatch(path) else Space.ANY
            owner = reader.name(names.pop(0), self.comment, space)
        named = forms.dotted(reader, owner, names)
        return named if found["of"] else forms.instance(reader, named, *arguments)

    def _special(self, name: str, arguments: tuple[int, ...]) -> int | None:
        reader = self.reader
        if name == "Object" and arguments:
            return forms.builtin(reader, "Record", Op.UNKNOWN, arguments[-1])
        if name in ("ReturnType", "InstanceType") and arguments:
            return forms.call_of(reader, arguments[0], ())
        if not name or name in _VAGUE:
            return Op.UNKNOWN
        if name in _EMPTY:
            return Op.NOTHING
        if name in _PRIMITIVES:
            return forms.builtin(reader, name)
        if name == "this":
            return reader.this(self.owner.captures.get("body", [self.comment])[0])
        for draft in self.owner.outwards():
            if name in draft.definition.type_parameters:
                bound = draft.documented.get(f"<{name}>", Op.UNKNOWN)
                return forms.wrap(reader, Op.TYPE_VARIABLE, bound, name)
        return None

    def members(self, braced: str, depth: int = 0) -> Iterable[tuple[str, int]]:
        """Those of `{ name: Type, [key: string]: Other }`."""
        for found in map(_LABELLED.fullmatch, split(braced[1:-1], ",;")):
            if found and found[1].startswith("["):
                yield "[]", forms.signature(self.reader, self.read(found[2], depth), ())
            elif found:
                yield found[1], self.read(found[2], depth)

    def record(self, members: Iterable[tuple[str, int]]) -> int:
        """An instance of a type with no name."""
        if not self.may_define:
            return Op.UNKNOWN
        draft = self.reader.define("interface", "", self.comment, self.owner)
        self.fill(draft, members)
        return forms.instance(self.reader, self.reader.emit(Op.DEFINITION, "", draft.index))

    def fill(self, interface: Draft, members: Iterable[tuple[str, int]]) -> None:
        interface.definition.flags |= Flag.DYNAMIC  # no compiler need have checked the list
        for name, value in members:
            self.reader.add_member(interface, name, self.comment, partial(int, value))
