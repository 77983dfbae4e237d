"""C and C++ functions that lost their body while the declaration stays, or the other way round."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from operator import eq

from indexer.analysis.change.edits import Edit
from indexer.analysis.change.renames import is_plain_rename, successor_of
from indexer.analysis.change.tree import Tree
from indexer.analysis.change.version import Version
from indexer.analysis.check.c_text import code_of
from indexer.analysis.check.findings import Finding
from indexer.analysis.signatures import parameter_types
from indexer.kinds import Flag
from indexer.model import Outline
from indexer.store.graph import StoredSymbol, span

_UNPARSED = re.compile(r"(?i)\.(?:s|asm|mm?|cuh?|ino|tpp|txx|icc|inc|def|ixx|cppm|in)$")
_NEEDS_NO_BODY = re.compile(r"(?:= *0|= *default|\b[A-Z_]{3,})\s*;")
_QT_SIGNALS = re.compile(r"\b(?:signals|Q_SIGNALS?)\b")
# Of a body: with no indent, or with nothing but a type before it. It may be in the old style.
_HEADING = r"(?m)^(?:[^\s#].*|[^\n(=;]*)\bNAME\)?\s*\((?:[^;{}]*\{|[\w\s,]*\)\s*\w)"
_SOURCES = (".c", ".cc", ".cpp", ".cxx")
_MAY_DECLARE = re.compile(r"#\s*include|\b[A-Z][A-Z\d_]{2,}\b")


def lost_bodies(tree: Tree, edits: list[Edit]) -> Iterator[Finding]:
    for edit in edits:
        if not (edit.old and edit.old.language and edit.old.language.family == "c"):
            continue
        may_declare = _MAY_DECLARE.search(edit.new_text)
        before, after = _counts(edit.old), _counts(edit.new)
        for was in filter(_is_shared, edit.old.facts.outlines):
            left = [one for one in tree.graph.named(was.name) if one.family == "c"]
            if was.kind != "function":
                left = [one for one in left if _is_same_method(one, was)]
            if before[was.name] != after[was.name]:
                yield from _out_of_step(tree, edit.old.path, was, left)
            if halves := _left_unrenamed(tree, edits, edit, was, left):
                yield from halves
            elif not was.flags & Flag.DECLARATION:
                yield from _without_body(tree, edit.old.path, was, left)
            elif was.kind == "method" and left and not may_declare:
                yield from _undeclared(tree, edit.old.path, was, left)
            elif was.kind == "function" and len(left) == 1 and not may_declare:
                yield from _unannounced(tree, edit, left[0])


def _is_shared(function: Outline) -> bool:
    """Destructors and operators are left out: they have several spellings, or a default."""
    is_plain = function.name.isidentifier() and not function.flags & Flag.PRIVATE
    return is_plain and function.kind in ("function", "method", "constructor")


def _scopes(method: StoredSymbol | Outline) -> list[str]:
    """From the class outwards."""
    return re.split(r"[(#]", method.qualified)[0].split(".")[-2::-1]


def _is_same_method(one: StoredSymbol, other: Outline) -> bool:
    """A body's file may leave out the namespace."""
    return one.kind == other.kind and all(map(eq, _scopes(one), _scopes(other)))


def _left_unrenamed(
    tree: Tree, edits: list[Edit], edit: Edit, was: Outline, left: list[StoredSymbol]
) -> list[Finding]:
    """The body of a prototype that was renamed with its callers, or the other way round."""
    graph, is_prototype = tree.graph, bool(was.flags & Flag.DECLARATION)
    is_half = left and all(one.is_prototype != is_prototype for one in left)
    if not (is_half and (successor := successor_of(edit, was.name))):
        return []
    renamed = [one for one in graph.named(successor) if one.family == "c"]
    is_alone = all(one.is_prototype == is_prototype for one in renamed)
    is_called = any(one.file != edit.path for one in graph.calls_to(o.row for o in renamed))
    is_needed = is_called or (was.kind != "function" and not is_prototype)
    if not (is_alone and is_needed and is_plain_rename(edit, was.name, edits)):
        return []
    if any(tree.holding({successor}, {one.file for one in left})) and not is_prototype:
        return []
    is_still_called = graph.calls_to(one.row for one in left)
    if is_still_called or _may_be_unseen(tree, was._replace(name=successor), edit.path):
        return []
    how = "defined" if is_prototype else "declared"
    message = f"`{was.name}` is still {how}, but {edit.path} has renamed it to `{successor}`"
    return [Finding(one.file, one.line, "removed", message) for one in left]


def _without_body(tree: Tree, path: str, was: Outline, left: list[StoredSymbol]) -> list[Finding]:
    kept = [o for o in left if o.file == path and o.flags & Flag.STATIC and o.kind == "function"]
    left = [one for one in left if one not in kept]
    if any(not one.flags & Flag.DECLARATION or _needs_no_body(tree, one) for one in left):
        return []
    calls = tree.graph.calls_to([one.row for one in left])
    if not calls or _may_be_unseen(tree, was, path if kept else ""):
        return []
    fate, near = (
        ("has made it static", tree.including(path)) if kept else ("no longer has its body", set())
    )
    message = f"`{was.name}` is still used, but {path} {fate}"
    return [
        Finding(one.file, one.line, "removed", message) for one in calls if one.file not in near
    ]


def _unannounced(tree: Tree, edit: Edit, body: StoredSymbol) -> list[Finding]:
    """The calls, from other files, of a function whose only prototype a header has lost."""
    if (
        not (edit.new and body.file.lower().endswith(_SOURCES))
        or body.is_prototype
        or body.kind != "function"
    ):
        return []
    users, near = tree.including(edit.path), tree.including(body.file)
    message = f"`{body.name}` is still used, but {edit.path} no longer declares it"
    # A prototype inside a function, or behind a syntax error, is no symbol.
    declared = re.compile(
        rf"(?m)(?:^|\bextern )(?!\s*(?:return|else)\b)[^=\n(]*[\w*&] +\*?{body.name}\s*\("
    )
    holders = (path for path, _ in tree.holding({body.name}, tree.of_family("c")))
    if any(declared.search(code_of(tree.read(path))) for path in holders if path != body.file):
        return []
    calls = (one for one in tree.graph.calls_to([body.row]) if one.file in users - near)
    return [Finding(one.file, one.line, "removed", message) for one in calls]


def _counts(version: Version | None) -> defaultdict[str, Counter[int]]:
    """Of the parameters of each name's functions. Defaults make a signature's text unsure."""
    found: defaultdict[str, Counter[int]] = defaultdict(Counter)
    for one in version.facts.interface.definitions if version and version.language else ():
        found[one.name][len(one.parameters)] += 1
    return found


def _out_of_step(tree: Tree, path: str, was: Outline, left: list[StoredSymbol]) -> list[Finding]:
    """A body and its declaration, of which the change gave only one other parameters."""
    left = _unpaired(left) if len(left) > 2 and was.kind != "function" else left
    if len(left) != 2 or was.kind != left[0].kind or left[0].is_prototype == left[1].is_prototype:
        return []
    changed, other = sorted(left, key=lambda one: one.file != path)
    then, now, kept = map(
        parameter_types, (changed._replace(signature=was.signature), changed, other)
    )
    if then is None or now is None or kept is None or not len(now) != len(then) == len(kept):
        return []
    header, body = sorted(left, key=lambda one: not one.is_prototype)
    # A free function of C++ may be an overload, and C's `f()` takes any arguments.
    is_plain_c = body.file.lower().endswith(".c") and "()" not in header.signature
    includers = (one for one, _, _ in tree.graph.imports_of(span(header.row)[0]))
    is_one_function = was.kind != "function" or (is_plain_c and body.file in includers)
    if not (is_one_function and changed.file == path != other.file):
        return []
    message = f"`{was.name}` has other parameters in {changed.file}"
    return [Finding(other.file, other.line, "arguments", message)]


def _unpaired(overloads: list[StoredSymbol]) -> list[StoredSymbol]:
    """The declarations with no body of their types, and the bodies with no such declaration."""
    shapes = Counter(map(parameter_types, overloads))
    return [one for one in overloads if shapes[parameter_types(one)] == 1]


def _undeclared(tree: Tree, path: str, was: Outline, left: list[StoredSymbol]) -> list[Finding]:
    """The bodies of a method that its class no longer names."""
    if any(one.flags & Flag.DECLARATION for one in left):
        return []
    owners = (one for name in _scopes(was)[:1] for one in tree.graph.named(name))
    homes = {one.file for one in owners if one.kind in ("class", "struct")}
    if not homes or any(tree.holding({was.name}, homes)):
        return []
    message = f"`{was.name}` is still defined, but {path} no longer declares it"
    return [Finding(one.file, one.line, "removed", message) for one in left]


def _needs_no_body(tree: Tree, declaration: StoredSymbol) -> bool:
    """A pure or a defaulted method, or a signal, whose body Qt writes."""
    if declaration.kind == "function":
        return False
    text = tree.read(declaration.file)
    own = "\n".join(text.split("\n")[declaration.line - 1 : declaration.end_line])
    return bool(_NEEDS_NO_BODY.search(own) or _QT_SIGNALS.search(text))


def _may_be_unseen(tree: Tree, function: Outline, seen_in: str) -> bool:
    """In a file with no parser, behind a syntax error or an alias, or made by a macro."""
    word, is_method = re.escape(function.name), function.kind != "function"
    heading = re.compile(_HEADING.replace("NAME", word))
    made = rf"(?m)^(?:#\s*define\s+|\w+\(.*)\b{word}\b"
    defining = re.compile(made + (rf"|::{word}\b|\b[A-Z_]{{3,}}\(.*\b{word} *[,)]" * is_method))
    paths = [p for p, file in tree.files.items() if file.family == "c" or _UNPARSED.search(p)]
    return any(
        tree.files[path].family != "c"
        or (
            tree.files[path].error_line
            and not is_method
            and heading.search(code_of(tree.read(path)))
        )
        or defining.search(tree.read(path))
        for path, _ in tree.holding({function.name}, paths)
        if path != seen_in
    )
