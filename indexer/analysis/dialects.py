"""Symbols as test runners, stack traces and some languages spell them, which is not as ids do.

These are tried only once the usual forms have found nothing.
"""

import re
from collections.abc import Callable
from functools import cache

from indexer.analysis.inheritance import Inheritance
from indexer.analysis.spelling import module_segments, name_segments, split_owner
from indexer.kinds import TYPE_KINDS
from indexer.languages.java_accessors import fields_of, flag_of
from indexer.languages.layout import Layout
from indexer.languages.rust_modules import EXTERN, RustFinder
from indexer.model import EXACT
from indexer.store.graph import Graph, StoredSymbol
from indexer.store.relevance import paths_with_word

Find = Callable[[str], list[StoredSymbol]]
Read = Callable[[str], str]

_NESTED_CLASS = re.compile(r"(?<=\w)\$(?=\w)")
_GENERIC_MARKS = re.compile(
    # Java may name the loader and the module first.
    r"^\s*(?:at )?(?:[\w.@-]*/){,2}(?=[\w$.<>]+\((?:[\w$.]+:\d+|[A-Z]\w+ \w+)\)$)|^at "
    r"|\.<locals>|`\d+|(?<=\w)(?:::)?<(?:[^<>]|<[^<>]*>)*>|(?<=\w)!$|\([\w$]+\.\w+:\d+\)$"
)
_TEST_PARAMETERS = re.compile(r"(?<=\w)\[.*\]$")
_POINTER_MARKS = re.compile(r"(?<!operator)(?<![*&])[*&]++")
_COMPILER_MARKS = re.compile(
    r"\[abi:\w+\]| \[with .*|\(anonymous namespace\)::|\{anonymous\}::|<[^<>]*>"
)
# What a runtime or a test runner writes around a name, and what is left without it.
_WRAPPINGS = (
    (r"^\s*(?:FAILED|FAIL:|ERROR:?|--- FAIL:|\d+[:)]) +| - \w.*| \([\d.]+s\)$", ""),
    (r"^([\w.]+) > (\w+)(?:\(.*\))?(?: FAILED)?$", r"\1.\2"),  # Gradle
    (r"^(\w+)\(((?:\w+\.)*[A-Z]\w*Tests?)\)$", r"\2.\1"),  # JUnit 4
    (r"^(\w+) \(([\w.]+?)(?:\.\1)?\)$", r"\2.\1"),  # unittest
    (r" with data set .*|(?<=[\w)]):\d+$|\(anonymous namespace\)::|\.prototype(?=\.)", ""),
    (r"(?:::\{\{closure\}\}|::h[0-9a-f]{16})+$", ""),  # Rust
    (r"^<&?(?:mut )?([\w:]+)(?:<.*>)? as [^ ]+>", r"\1"),
    (r"\((?:\{?0x|\.\.\.)[^()]*\)$|\[\.\.\.\]|-fm$", ""),  # Go
    (r"(?:\.(?:func|gowrap|deferwrap)\d+(?:\.\d+)*)+(?:\(\))?$", ""),
    (r"^((?:Test|Benchmark|Fuzz)\w*)/[^.]*$", r"\1"),
    (r"\blambda\$(\w+)\$\d+$", r"\1"),  # Java
    (r"(?<=\w)[.$]Companion(?=\.)|\$default\b|(?<=\.)[A-Z]\w*Kt\.|^[A-Z]\w*Kt\.", ""),  # Kotlin
    (r"^\S*\((\w+)\+0x\w+\) ?\[0x\w+\]$", r"\1"),  # glibc
)
_MAX_WRAPPED = 600  # each wrapping costs a level of recursion
_TAGS = ("struct", "class", "union", "enum")
# Elsewhere, as in Rust, `new` is a name like any other.
_FAMILIES_WITH_NEW = ("ruby", "jvm", "csharp")
_RUBY_ALIAS = r"""\balias(?:_method)?[ (]+:?["']?{}["']?[ ,]+:?["']?([^\s"');]+)"""


def in_any_dialect(graph: Graph, written: str, find: Find, read: Read) -> list[StoredSymbol]:
    """`find` answers for the usual forms."""
    text = written.removesuffix("()")
    dotted = _NESTED_CLASS.sub(".", text).replace("`", "")  # Swift quotes a keyword so
    found = (
        graph.qualified_as(written)
        or (dotted != text and find(dotted))
        or _without_marks(graph, written, find, read)
        or _as_compiled(written, find)
        or _by_test_id(graph, dotted, find)
        or _constructors(graph, dotted, find)
        or _as_declared(text, find, read)
        or _of_component(graph, text, find)
        or _accessed_fields(text, find)
        or _ruby_writers(text, find, read)
        or _ruby_originals(graph, text, find, read)
        or _in_crate(graph, text, find, read)
        or _as_called(graph, text, read)
    )
    return list(dict.fromkeys(found or _unwrapped(graph, written, find, read)))


def _unwrapped(graph: Graph, written: str, find: Find, read: Read) -> list[StoredSymbol]:
    """A closure stands for the function around it, and one run of a test for the test."""
    text = written
    for pattern, kept in _WRAPPINGS if len(written) <= _MAX_WRAPPED else ():
        text = re.sub(pattern, kept, text)
    if text == written or not text:
        return []
    found = find(text) or in_any_dialect(graph, text, find, read)
    return [one for one in found if one.kind != "file"]  # or a line past its end would mean it


def _without_marks(graph: Graph, written: str, find: Find, read: Read) -> list[StoredSymbol]:
    """A frame of a stack trace, or a name with type arguments."""
    text = _NESTED_CLASS.sub(".", _GENERIC_MARKS.sub("", written.replace(".<init>", ".new")))
    text = re.sub(r"(?<=\w)\+(?=[A-Z])", ".", text.replace("..ctor", ".new"))
    if text == written:
        return []
    name = text.partition("(")[0] or text
    return (
        find(text)
        or find(name)
        or _constructors(graph, name, find)
        or _in_crate(graph, name, find, read)
    )


def _as_compiled(written: str, find: Find) -> list[StoredSymbol]:
    """As a compiler or a linker of C or C++ prints it: `int shop::Cart::sum(int) const`."""
    head, bracket, rest = _COMPILER_MARKS.sub("", written).partition("(")
    words = _POINTER_MARKS.sub(" ", head).split()
    if not (words and (bracket or words[0] in _TAGS)):
        return []
    name = words[-1]
    found = find(f"{name}({rest.rpartition(')')[0]})") if bracket else []
    is_adorned = len(words) > 1 or not written.endswith(")")
    return [one for one in found or (find(name) if is_adorned else []) if one.family == "c"]


def _by_test_id(graph: Graph, text: str, find: Find) -> list[StoredSymbol]:
    """`a.py::Case::test[1]`. The class may have inherited the test."""
    path, _, rest = text.partition("::")
    if "." not in path or not rest:
        return []
    *outer, name = name_segments(_TEST_PARAMETERS.sub("", rest))
    if (found := find(f"{path}::{'.'.join([*outer, name])}")) or not outer:
        return found
    inheritance, named = Inheritance(graph), graph.named(name)
    owners = find(f"{path}::{'.'.join(outer)}")
    return [one for owner in owners for one in inheritance.inherited(owner.row, named)]


def _constructors(graph: Graph, text: str, find: Find) -> list[StoredSymbol]:
    """`Cart.new`. A class with no constructor stands for itself."""
    owner, name = split_owner(text)
    types = (
        [one for one in find(owner) if one.kind in TYPE_KINDS] if owner and name == "new" else []
    )
    made = [one for one in types if one.family in _FAMILIES_WITH_NEW]
    return [one for each in made for one in Inheritance(graph).constructors(each.row)] or made


def _as_declared(text: str, find: Find, read: Read) -> list[StoredSymbol]:
    """Kotlin's `User.label` and C#'s `Money.operator +`, of which an id has only one word."""
    if operator := re.fullmatch(r"(.*\boperator) ?(\S+)", text):
        wanted = f"operator{operator[2]}("
        return [o for o in find(operator[1]) if o.signature.replace(" ", "").startswith(wanted)]
    owner, name = split_owner(text)
    if not (owner.isidentifier() and name.isidentifier()):
        return []
    heading = re.compile(rf"\b(?:fun|va[lr])\b[^(=]*\b{owner}(?:<.*>)?\??\.{name}\b")
    named = (one for one in find(name) if one.family == "jvm")
    return [one for one in named if heading.search(read(one.file).split("\n")[one.line - 1])]


def _of_component(graph: Graph, text: str, find: Find) -> list[StoredSymbol]:
    """`Cart.sum`, whose id also names the section of Vue's options that has it."""
    owner, name = split_owner(text)
    files = {one.file for one in find(owner) if one.is_component} if owner else set()
    return [one for one in graph.named(name) if one.file in files]


def _accessed_fields(text: str, find: Find) -> list[StoredSymbol]:
    """`User.getName`, which Lombok or Kotlin writes for the field `name`."""
    accessor = re.split(r"\W", text)[-1]
    named = (
        one for name in fields_of(accessor) for one in find(text.removesuffix(accessor) + name)
    )
    return [one for one in named if one.flags & flag_of(accessor)]


def _ruby_writers(text: str, find: Find, read: Read) -> list[StoredSymbol]:
    """`attr_accessor :body` is one symbol, which the calls of `body=` target too."""
    readers = find(text[:-1]) if text[1:].endswith("=") else []
    return [one for one in readers if one.family == "ruby" and _is_accessor(one, read)]


def _is_accessor(method: StoredSymbol, read: Read) -> bool:
    lines = read(method.file).split("\n")[: method.line]
    while len(lines) > 1 and lines[-2].partition("#")[0].rstrip().endswith((",", "(")):
        lines.pop()
    return any("attr_accessor" in line for line in lines[-1:])


def _ruby_originals(graph: Graph, text: str, find: Find, read: Read) -> list[StoredSymbol]:
    """An alias is no symbol: its calls target the method that it renames."""
    owner, name = split_owner(text)
    if owner:
        rows = (row for one in find(owner) for row in Inheritance(graph).lineage(one.row))
        holders = [one for one in graph.symbols(rows) if one.family == "ruby"]
        paths = sorted({one.file for one in holders})
    else:
        paths = paths_with_word(graph, name, "ruby")
    alias, found = re.compile(_RUBY_ALIAS.format(re.escape(name))), []
    for path in paths:
        for match in alias.finditer(read(path)):
            line = match.string.count("\n", 0, match.start()) + 1
            types = [one for one in graph.in_file(path) if one.kind in TYPE_KINDS]
            around = [one for one in types if one.start_line <= line <= one.end_line]
            if around and (not owner or around[-1] in holders):
                found += find(f"{around[-1].qualified}#{match[1]}")
    return found


def _in_crate(graph: Graph, text: str, find: Find, read: Read) -> list[StoredSymbol]:
    """A Rust path that starts with a crate's name, which only its manifest tells."""
    crate, _, rest = text.removeprefix("::").partition("::")
    if not (crate.isidentifier() and graph.paths("Cargo.toml")):
        return []
    root = RustFinder(Layout(set(graph.paths()), read)).locate("", EXTERN + crate)
    if not (root and rest):
        return graph.in_file(root)[:1] if root else []
    if found := find(f"{root}::{rest.replace('::', '.')}") or graph.imported_as(root, rest):
        return found
    folder = root.removesuffix(root.rpartition("/")[2])

    def own(name: str) -> list[StoredSymbol]:
        return [one for one in find(name) if one.family == "rust" and one.file.startswith(folder)]

    # A `pub use tools::*` offers names from anywhere in the crate.
    return own("::".join([*module_segments(root), rest])) or own(rest)


def _as_called(graph: Graph, text: str, read: Read) -> list[StoredSymbol]:
    """`manager.batch`, where `manager` is a variable: what the calls that are spelled so mean."""
    *outer, name = name_segments(text) or [""]
    if not (outer and any(one.kind in ("variable", "field") for one in graph.named(outer[-1]))):
        return []
    spelled = re.compile(r"(?<![\w$])" + r"[?!]?(?:\.|->)".join(map(re.escape, [*outer, name])))
    lines = cache(lambda path: read(path).split("\n"))
    calls = (o for o in graph.calls_to(one.row for one in graph.named(name)) if o.rank == EXACT)
    rows = {o.target for o in calls if any(map(spelled.search, lines(o.file)[o.line - 1 : o.line]))}
    return graph.symbols(sorted(rows))
