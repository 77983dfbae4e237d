"""Rewrites macro calls, whose arguments the grammar leaves as bare tokens, into plain Rust.

`name!(a, b)` becomes `name![](a, b)`. Between items, what a macro holds moves out behind it: its
items, or else its expressions. Whatever is not Rust is blanked, and every line stays where it was.
A type that the macro may change or leave out becomes `__Perhaps<Type>`.
"""

import re
from collections.abc import Callable, Iterator
from typing import TypeAlias

from tree_sitter import Node

from indexer.languages.rust_arms import with_patterns

Parse: TypeAlias = Callable[[bytes], Node]

MAX_NESTING = 6
PERHAPS = "__Perhaps"
_OPENING = re.compile(rb"!(?<=\w!)\s*[(\[{]")
# Arguments with no name outside a string, or with no more than one name, call nothing.
_INERT = re.compile(rb'(?>(?:[\s,]|"(?>(?:[^"\\]|\\.)*)")*)\w*+\s*', re.DOTALL)
# These hold code that runs elsewhere or never.
_QUOTING = re.compile(rb"(?:\w+::)*(?:\w*quote\w*|stringify|cfg|concat_idents)!")
_ITEM = re.compile(rb"\b(?:fn|struct|enum|impl|trait|mod|use|static|const|type|macro_rules)\b|!")
# By their names: macros that keep their items in some builds, and those for the lesser ones.
_CONDITIONAL = re.compile(rb"cfg|feature|\bif_")
_FALLBACK = re.compile(rb"(?:\b|_)not?_")
# How a field of a log record is shown: `id = %user.id()`.
_SIGIL = re.compile(rb"((?:^|[=,])\s*+)[%?](?=[\w(&*])")
_SEPARATORS = frozenset({",", ";", "=>", ":", "if"})
_EXPRESSION = b"fn f(){f(%b\n);}"
_STATEMENTS = b"fn f(){%b\n}"
_ITEMS = b"mod m{%b\n}"


def expand(source: bytes, parse: Parse) -> bytes:
    return _expand(source, parse(source), parse, 0) if _OPENING.search(source) else source


def _expand(source: bytes, root: Node, parse: Parse, depth: int) -> bytes:
    pieces: list[bytes] = []
    done = 0
    for opening in _OPENING.finditer(source) if depth < MAX_NESTING else ():
        start = opening.start()
        mark = root.descendant_for_byte_range(start, start + 1) if start >= done else None
        call = mark and mark.parent
        if call and call.type == "macro_invocation" and not call.has_error:
            tokens = call.children[-1]
            if rewritten := _Rewriter(source, parse, depth + 1).call(call, tokens):
                pieces += source[done : tokens.start_byte], rewritten
                done = tokens.end_byte
    return b"".join((*pieces, source[done:]))


class _Rewriter:
    def __init__(self, source: bytes, parse: Parse, depth: int) -> None:
        self._source = source
        self._parse = parse
        self._depth = depth

    def call(self, call: Node, tokens: Node) -> bytes | None:
        inside = self._inside(tokens)
        if _INERT.fullmatch(inside) or _QUOTING.match(self._source, call.start_byte):
            return None
        place = call.parent
        if place and place.type == "expression_statement":
            place = place.parent
        if place is None or _holds_no_expression(place, call):
            return None
        is_item = place.type in ("source_file", "declaration_list")
        macro = self._source[call.start_byte : tokens.start_byte]
        if is_item and (items := self._items(macro, tokens, inside)):
            return items
        binding = with_patterns(macro.rstrip(), tokens, self._source)
        arguments = binding and self._valid(_EXPRESSION, binding)
        arguments = arguments or self._valid(_EXPRESSION, inside)
        if arguments is None and (block := self._valid(_STATEMENTS, inside)) is not None:
            arguments = b"{%b}" % block
        if arguments is None:
            arguments = self._salvaged(tokens, self._depth)
        if is_item:
            return b"{}let _=(%b);" % arguments
        # A call in braces ends its statement with no semicolon.
        after = call.next_named_sibling if place.type == "block" else None
        while after and after.is_extra:
            after = after.next_named_sibling
        return b"[](%b)%b" % (arguments, b";" if after else b"")

    def _inside(self, tokens: Node) -> bytes:
        return self._source[tokens.start_byte + 1 : tokens.end_byte - 1]

    def _valid(self, template: bytes, code: bytes) -> bytes | None:
        """The code with its own macros rewritten, if it parses in the template."""
        whole = template % (_SIGIL.sub(rb"\1 ", code) if template is _EXPRESSION else code)
        root = self._parse(whole)
        if root.has_error:
            return None
        before, _, after = template.partition(b"%b")
        return _expand(whole, root, self._parse, self._depth)[len(before) : -len(after)]

    def _items(self, macro: bytes, tokens: Node, inside: bytes) -> bytes | None:
        if not _ITEM.search(inside):
            return None
        # Of branches that are chosen by `cfg`, all count.
        if re.match(rb"(?>(?:\s|//.*+)*)if\s*#", inside):
            blocks = (
                one for one in tokens.children[1:] if self._source[one.start_byte] == ord("{")
            )
            spans = ((one.start_byte + 1, one.end_byte - 1) for one in blocks)
            inside = self._keeping(tokens, ((a, b, self._source[a:b]) for a, b in spans))
        plain, lazy_statics = re.subn(rb"\bstatic ref\b", b"static", inside)
        items = self._valid(_ITEMS, plain)
        if items and _FALLBACK.search(macro):
            items = self._doubted(items, "type_item")
        elif items and b"static " in items and not (lazy_statics or _CONDITIONAL.search(macro)):
            items = self._doubted(items, "static_item")  # it becomes a key to a value of its type
        return items and b"{}" + items

    def _doubted(self, items: bytes, kind: str) -> bytes:
        """The items, with the types of those of one kind marked as unsure."""
        for item in reversed(self._parse(items).named_children):
            if item.type == kind and (written := item.child_by_field_name("type")):
                start, end = written.byte_range
                items = b"%b%b<%b>%b" % (
                    items[:start],
                    PERHAPS.encode(),
                    items[start:end],
                    items[end:],
                )
        return items

    def _salvaged(self, tokens: Node, depth: int) -> bytes:
        """The stretches that are expressions, as a list of arguments."""
        return self._keeping(tokens, self._expressions(tokens, depth))

    def _expressions(self, tokens: Node, depth: int) -> Iterator[tuple[int, int, bytes]]:
        stretches: list[list[Node]] = [[]]
        for token in tokens.children[1:-1]:
            if token.type in _SEPARATORS:
                stretches.append([])
            elif not token.is_extra:
                stretches[-1].append(token)
        for stretch in stretches:
            groups = [token for token in stretch if token.type == "token_tree"]
            if not groups:
                continue
            start, end = stretch[0].start_byte, stretch[-1].end_byte
            if code := self._valid(_EXPRESSION, self._source[start:end]):
                yield start, end, code + b","
            elif depth < MAX_NESTING:
                for group in groups:
                    yield group.start_byte, group.end_byte, self._salvaged(group, depth + 1)

    def _keeping(self, tokens: Node, kept: Iterator[tuple[int, int, bytes]]) -> bytes:
        """The given pieces, with only the line breaks of what lies between them."""
        pieces: list[bytes] = []
        done = tokens.start_byte
        for start, end, code in (*kept, (tokens.end_byte, 0, b"")):
            pieces += b"\n" * self._source.count(b"\n", done, start), code
            done = end
        return b"".join(pieces)


def _holds_no_expression(place: Node, call: Node) -> bool:
    """Whether the macro stands for a type or a pattern."""
    if place.type.endswith(("_type", "_pattern", "type_arguments", "_declaration_list")):
        return True
    return call in map(place.child_by_field_name, ("type", "return_type", "pattern"))
