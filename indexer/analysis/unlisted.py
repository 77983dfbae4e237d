"""Names that the source defines but that are no symbols. It would be wrong to deny them."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from indexer.analysis.inheritance import Inheritance
from indexer.analysis.limits import NEAREST
from indexer.analysis.lookup import by_place_or_name, innermost
from indexer.analysis.spelling import name_segments, split_owner
from indexer.extract.hosts import blanked
from indexer.kinds import TYPE_KINDS
from indexer.languages.c_tokens import COMMENT, LITERAL
from indexer.store.graph import Graph, StoredSymbol
from indexer.store.relevance import broken_paths_with_word, paths_with_word

_ASSIGNMENT = re.compile(r"(?:\b(?:self|this|cls)(?:\.|->)|@)(\w+)\b(?=\s*(?::[^=]+)?=(?!=))")
# A minified line would be searched again for each of the definitions on it.
_MAX_LINE = 1000
_NOT_C_CODE = f"{COMMENT}|{LITERAL}|#.*"
_MAX_FILES = 50
_DEFINING_WORDS = "def|fn|fun|func|function|class|struct|interface|enum|trait"
_CONDITIONS = r"(?:if|for|while|switch|match|return|\})\W"
_PROMOTED = {
    "csharp": r"\brecord [^(;{]{1,200}\([^;{]{,4000}? NAME(?=\s*[,)=])",
    "php": r"\b(?:public|protected|private|readonly) [^$;(){]{,100}\$NAME(?=\s*[,)=])",
}
_DEFINES = {
    "c": (f"{COMMENT}|{LITERAL}", r"(?m)^[ \t]*#[ \t]*define[ \t]+NAME\b"),
    "php": (COMMENT, r"""\bdefine\( *["']NAME["']"""),
}
_TOP_MACROS = {
    "rust": re.compile(r"(?m)^(?!macro_rules)[\w:]+! ?[({].*(?>(?:\n+[ \t].*)*)"),
    "c": re.compile(r"(?m)^[A-Z][A-Z\d_]+\( ?\w+"),
}
_ENUM_BODY = re.compile(r"\benum\b[^{};()=]*(\{[^{}]*\})")


class Unlisted(NamedTuple):
    what: str
    holder: StoredSymbol  # its class, or else the smallest symbol around it
    line: int


def find_unlisted(graph: Graph, text: str, read: Callable[[str], str]) -> list[Unlisted]:
    if field := find_assigned_field(graph, text, read):
        return [field]
    kinds = _enumerators, _defines, _promoted_parameters
    return [one for find in kinds for one in find(graph, text, read)]


def behind_syntax_error(graph: Graph, text: str, read: Callable[[str], str]) -> str | None:
    """`FILE:LINE` of what looks like the name's definition, in a file that is indexed in part."""
    name = split_owner(text)[1]
    if not name.isidentifier():
        return None
    after_keyword = rf"\b(?:{_DEFINING_WORDS}|func \([^()\n]*+\)) {name}\b"
    before_body = rf"^[ \t]*+(?!{_CONDITIONS})[^(=.\n]*\b{name}\(.*+(?:(?<=\{{)|\s*+\{{)"
    at_top = rf"^(?:export )?(?:const |let |var |type )?{name} ?[:=]"
    heading = re.compile(f"{after_keyword}|{before_body}|{at_top}", re.MULTILINE)
    for path in broken_paths_with_word(graph, name)[:_MAX_FILES]:
        source = read(path)
        is_listed = any(one.name == name for one in graph.in_file(path))
        if not is_listed and (found := heading.search(source)):
            line = source.count("\n", 0, found.start()) + 1
            return f"{path}:{line}"
    return None


def in_macro_call(graph: Graph, text: str, read: Callable[[str], str]) -> str | None:
    """`FILE:LINE` of the name in a macro call that stands at the top of a file of Rust or C."""
    name = split_owner(text)[1]
    for family, pattern in _TOP_MACROS.items() if name.isidentifier() else ():
        for path in paths_with_word(graph, name, family)[:_MAX_FILES]:
            source = blanked(f'{COMMENT}|".*"', read(path))
            for call in pattern.finditer(source):
                if found := re.search(rf"(?<![\w.])(?<!::){name}\b(?!::)", call[0]):
                    line = source.count("\n", 0, call.start() + found.start()) + 1
                    return f"{path}:{line}"
    return None


def assigned_fields(lines: list[str], first: int, last: int) -> dict[str, int]:
    """For each `self.name` that a range of lines assigns, the first line that does."""
    found: dict[str, int] = {}
    for number, line in enumerate(lines[first - 1 : last], first):
        for name in _ASSIGNMENT.findall(line) if len(line) <= _MAX_LINE else ():
            found.setdefault(name, number)
    return found


def find_assigned_field(graph: Graph, text: str, read: Callable[[str], str]) -> Unlisted | None:
    """For `Class.name`: where the class, or one that it inherits from, first assigns it."""
    owner, name = split_owner(text)
    if not (owner and name.isidentifier()):
        return None
    inheritance = Inheritance(graph)
    for found in by_place_or_name(graph, owner)[:NEAREST]:
        found = _behind_typedef(graph, found, read) or found
        rows = inheritance.lineage(found.row) if found.kind != "file" else []
        for holder in (one for row in rows for one in graph.symbols([row])):
            lines = read(holder.file).split("\n")
            is_native = holder.family == "c" and holder.kind in ("struct", "class")
            line = _declared_at(lines, holder, name) if is_native else None
            if line := line or assigned_fields(lines, holder.line, holder.end_line).get(name):
                return Unlisted("a field", holder, line)
    return None


def _behind_typedef(
    graph: Graph, alias: StoredSymbol, read: Callable[[str], str]
) -> StoredSymbol | None:
    if (alias.family, alias.kind) != ("c", "type"):
        return None
    code = "\n".join(read(alias.file).split("\n")[alias.start_line - 1 : alias.end_line])
    tag = re.search(r"\btypedef\s+(?:struct|union)\s+(\w+)", code)
    named = [one for one in graph.named(tag[1]) if one.kind == "struct"] if tag else []
    return min(named, key=lambda one: one.file != alias.file, default=None)


def _declared_at(lines: list[str], holder: StoredSymbol, name: str) -> int | None:
    """Of C and C++: the name, outside the type's inner braces and its lists of parameters."""
    code = blanked(_NOT_C_CODE, "\n".join(lines[holder.start_line - 1 : holder.end_line]))
    depth = 0
    for found in re.finditer(rf"\(\*{name}\)|\b{name}(?=\s*[;,=\[{{]|\s*:\s*\d)|[{{}}()]", code):
        if len(found[0]) == 1 and found[0] != name:
            depth += 1 if found[0] in "{(" else -1
        elif depth == 1 and "=" not in re.split("[;,{}]", code[: found.start()])[-1]:
            return holder.start_line + code.count("\n", 0, found.start())
    return None


def _defines(graph: Graph, text: str, read: Callable[[str], str]) -> Iterator[Unlisted]:
    """The macros of C and C++ that take no arguments, and the constants of PHP's `define`."""
    for family, (not_code, pattern) in _DEFINES.items() if text.isidentifier() else ():
        for path in paths_with_word(graph, text, family):
            source = blanked(not_code, read(path))
            for found in re.finditer(pattern.replace("NAME", text), source):
                line = source.count("\n", 0, found.start()) + 1
                yield Unlisted("a constant", graph.in_file(path)[0], line)


def _promoted_parameters(graph: Graph, text: str, read: Callable[[str], str]) -> Iterator[Unlisted]:
    """The properties that the parameters of a C# record or a PHP constructor declare."""
    owner, name = split_owner(text)
    for family, pattern in _PROMOTED.items() if name.isidentifier() else ():
        for path in sorted(paths_with_word(graph, name, family)):
            source = blanked(COMMENT, read(path))
            for found in re.finditer(pattern.replace("NAME", name), source):
                line = source.count("\n", 0, found.end()) + 1
                types = [one for one in graph.in_file(path) if one.kind in TYPE_KINDS]
                holder = innermost(types, line)
                if holder and (not owner or holder.name in name_segments(owner.rstrip(":$"))):
                    yield Unlisted("a property", holder, line)


def _enumerators(graph: Graph, text: str, read: Callable[[str], str]) -> Iterator[Unlisted]:
    """Those of C and C++. The name of their enum may be left out, and it may have none."""
    owner, name = split_owner(text)
    if not name.isidentifier():
        return
    owners, wanted = (by_place_or_name(graph, owner), name_segments(owner)) if owner else ([], [])
    paths = {*paths_with_word(graph, name, "c"), *(o.file for o in owners if o.family == "c")}
    for path in sorted(paths):
        for line in _enumerator_lines(read(path), name):
            around = [one for one in graph.in_file(path) if one.start_line <= line <= one.end_line]
            scopes = name_segments(".".join([path, *(one.name for one in around)]))
            if set(wanted) <= set(scopes) and (holder := innermost(around, line)):
                yield Unlisted("an enumerator", holder, line)


def _enumerator_lines(source: str, name: str) -> Iterator[int]:
    if "enum" not in source or name not in source:
        return
    code = blanked(_NOT_C_CODE, source)
    item = re.compile(rf"[{{,]\s*{name}\b(?!\s*[()])")
    for body in _ENUM_BODY.finditer(code):
        if found := item.search(code, *body.span(1)):
            yield code.count("\n", 0, found.end()) + 1
