"""Rust's paths: `use` trees, `mod` declarations, and the names of macros."""

import re
from collections.abc import Iterator
from functools import partial

from tree_sitter import Node

from indexer.facts import Op, Space
from indexer.kinds import Flag
from indexer.languages import forms
from indexer.languages.forms import parts
from indexer.languages.reader import Captures, Draft, Reader
from indexer.languages.rust_attributes import attribute_flags, attributes
from indexer.languages.rust_modules import CRATE, EXTERN, FILE, IN_PROGRAM, MODULE, SUPER

STANDARD_CRATES = frozenset({"std", "core", "alloc"})
_PATH_ATTRIBUTE = re.compile(r'\bpath\s*=\s*"([^"]+)"')
# A call in a macro's body: what stands before the path, the path, and the mark of a macro.
_BODY_CALL = re.compile(
    rb"(\bfn\s+|[.$]|::)?((?:\b\w+::)*)\b([a-z_]\w*)(?:\(|(!)\s*[(\[{])", re.ASCII
)
_BODY_USE = re.compile(rb"\buse\s+\$(crate::[\w\s:{},*]+);")
# Any unquoted path is code. A quoted one is only under certain keys.
_ATTRIBUTE_FUNCTION = re.compile(
    rb'(?:\b(?:default|\w+_with|\w+_if|getter|custom|function)\s*=\s*"|=\s*)'
    rb"((?>(?:\w+::)*)[a-z_]\w*)"
)
_USE_TOKEN = re.compile(r"\w+|[{},*]")


def _modules_around(reader: Reader, at: Node) -> list[Draft]:
    """From the innermost module to the file."""
    around = reader.enclosing(at).outwards()
    return [draft for draft in around if draft.definition.kind in ("module", "file")]


def _in_either_crate(reader: Reader, specifier: str) -> int:
    options = (reader.emit(Op.MODULE, specifier + suffix) for suffix in ("", IN_PROGRAM))
    return reader.emit(Op.UNION, specifier, 0, tuple(options))


def _above_file(reader: Reader, levels: int) -> int:
    """A module above the file's. It has no file if the next one up holds it inline."""
    specifier = "/".join([SUPER] * levels)
    own = _in_either_crate(reader, specifier)
    folders = reader.path.removesuffix("/mod.rs").split("/")[:-levels]
    if not folders or folders[-1] == "src":
        return own
    outer = _in_either_crate(reader, f"{specifier}/{SUPER}")
    inline = forms.member(reader, outer, folders[-1], Space.TYPE)
    return reader.emit(Op.FIRST_KNOWN, specifier, 0, (own, inline))


def path(reader: Reader, names: list[str], at: Node, space: int) -> int:
    """What a path means. Its last name is looked up in `space`."""
    ups = names.count("super")
    rest = [name for name in names if name not in ("self", "super", "crate")]
    if names[0] == "crate":
        found = _in_either_crate(reader, CRATE)
    elif names[0] in ("self", "super"):
        modules = _modules_around(reader, at)
        if ups < len(modules):
            found = reader.emit(Op.DEFINITION, "", modules[ups].index)
        else:
            found = _above_file(reader, ups - len(modules) + 1)
    elif names[0] == "Self":
        found = forms.wrap(reader, Op.STATIC, reader.this(at))
        rest = rest[1:]
    else:
        found = reader.name(rest.pop(0), at, Space.TYPE if len(rest) else space)
    found = forms.dotted(reader, found, rest[:-1], Space.TYPE)
    return forms.member(reader, found, rest[-1], space) if rest else found


def segments(text: str) -> list[str]:
    return [name for part in text.split("::") if (name := part.strip())]


def use(reader: Reader, node: Node, captures: Captures) -> None:
    waiting: list[tuple[list[str], Node]] = [([], node)]
    while waiting:
        prefix, tree = waiting.pop()
        get = tree.child_by_field_name
        if tree.type in ("use_list", "scoped_use_list"):
            head = get("path")
            prefix = prefix + segments(reader.text(head)) if head else prefix
            waiting += [(prefix, part) for part in reversed(parts(get("list") or tree))]
        elif tree.type == "use_wildcard":
            if names := prefix + segments(reader.text(tree))[:-1]:
                source = partial(path, reader, names, tree, Space.TYPE)
                add = reader.add_variants if names[-1][0].isupper() else reader.add_wildcard
                add(tree, source, flags=_glob_flags(reader, node, names))
                reader.add_site("import", names[-1], tree, source)
        else:
            _use_name(reader, prefix, tree)


def _glob_flags(reader: Reader, tree: Node, names: list[str]) -> int:
    is_public = forms.child_of_type(tree.parent, "visibility_modifier")
    inline = (one.definition.name for one in _modules_around(reader, tree))
    around = {"self", "super", "crate", *inline, *reader.path.removesuffix(".rs").split("/")}
    return (0 if is_public else Flag.OWNER_ONLY) | (Flag.INSIDER if names[-1] in around else 0)


def _use_name(reader: Reader, prefix: list[str], tree: Node) -> None:
    named = (tree.child_by_field_name("path") if tree.type == "use_as_clause" else None) or tree
    names, space = prefix + segments(reader.text(named)), Space.ANY
    if not names:
        return
    if len(names) > 1 and names[-1] == "self":
        names, space = names[:-1], Space.TYPE
    value = partial(path if len(names) > 1 else _lone_name, reader, names, tree, space)
    alias = tree.child_by_field_name("alias")
    reader.bind(reader.text(alias) if alias else names[-1], tree, value)
    reader.add_site("import", names[-1], named.child_by_field_name("name") or named, value)


def _lone_name(reader: Reader, names: list[str], at: Node, space: int) -> int:
    """`use name;` means another crate or, before the 2018 edition, an item of this one's root."""
    item, any_crate = (path(reader, [*start, *names], at, space) for start in (["crate"], []))
    # A crate of the tree goes first, since a library's glob may seem to give the root any item.
    own_crate = reader.emit(Op.MODULE, EXTERN + names[0])
    others = forms.with_fallback(reader, item, any_crate)
    return reader.emit(Op.FIRST_KNOWN, names[0], 0, (own_crate, others))


def module(reader: Reader, node: Node, captures: Captures) -> None:
    """`mod name;` binds the module that another file holds."""
    token = node.child_by_field_name("name") or node
    name = reader.text(token)
    folders = [draft.definition.name for draft in _modules_around(reader, node)[-2::-1]]
    specifier = MODULE + "/".join((*folders, name.removeprefix("r#")))
    for given in filter(None, map(_PATH_ATTRIBUTE.search, attributes(reader, node))):
        specifier = FILE + "/".join((*folders, given[1]))
    value = partial(reader.emit, Op.MODULE, specifier)
    unselected = attribute_flags(reader, node) & Flag.UNSELECTED
    reader.bind(name, token, value, flags=Flag.DECLARATION | unselected)
    reader.add_site("import", name, token, value)


def crate(reader: Reader, node: Node, captures: Captures) -> None:
    name = reader.text(captures["name"][0]).replace("self", "crate")
    value = partial(path, reader, [name], node, Space.TYPE)
    reader.bind(reader.text(captures["alias"][0]), node, value, flags=Flag.PRELUDE)


def macro(reader: Reader, node: Node, captures: Captures) -> None:
    if names := segments(reader.text(node)):
        token = node.child_by_field_name("name") or node
        reader.add_site("call", names[-1], token, partial(path, reader, names, node, Space.APART))


def attribute(reader: Reader, node: Node, captures: Captures) -> None:
    """A derive macro calls the functions that its attributes name."""
    for named in _ATTRIBUTE_FUNCTION.finditer(reader.source, node.start_byte, node.end_byte):
        names = segments(named[1].decode())
        token = node.descendant_for_byte_range(*named.span(1)) or node
        if named[0].count(b'"') or token.type != "string_content":
            reader.add_site(
                "reference", names[-1], token, partial(path, reader, names, node, Space.VALUE)
            )


def macro_body(reader: Reader, node: Node, captures: Captures) -> None:
    """A macro's body is only tokens, so its calls are known by their shape."""
    trees = _BODY_USE.findall(reader.source, node.start_byte, node.end_byte)
    imported = dict(pair for tree in trees for pair in _imported(tree.decode()))
    for call in _BODY_CALL.finditer(reader.source, node.start_byte, node.end_byte):
        before, names = call[1], segments((call[2] + call[3]).decode())
        token = node.descendant_for_byte_range(*call.span(3))
        if token is None or token.type != "identifier" or (before or b"").startswith(b"fn"):
            continue
        add_call = partial(reader.add_site, "call", names[-1], token)
        if before in (b".", b"::") or (before == b"$" and names[0] != "crate"):
            add_call(partial(forms.member, reader, Op.UNKNOWN, names[-1], Space.CALL))
            continue
        names[:1] = imported.get(names[0], names[:1])
        if call[4] or names[0] == "crate":  # only these mean the same wherever the body ends up
            add_call(partial(path, reader, names, token, Space.APART if call[4] else Space.CALL))
        elif names[0] not in STANDARD_CRATES:
            add_call(partial(_as_written, reader, names, token))
            if len(names) == 1:  # any function of the name may be in scope there
                add_call(partial(forms.member, reader, Op.UNKNOWN, names[0], Space.ANY))


def _imported(tree: str) -> Iterator[tuple[str, list[str]]]:
    """The names that the text of a `use` tree binds, each with its path."""
    prefixes: list[list[str]] = [[]]
    words: list[str] = []
    for token in (*_USE_TOKEN.findall(tree), ","):
        if token == "{":
            prefixes.append(prefixes[-1] + words)
        elif token not in ",}":
            words.append(token)
            continue
        elif words:
            is_renamed = words[-2:-1] == ["as"]
            names = [one for one in prefixes[-1] + words if one != "self"]
            yield names[-1], names[:-2] if is_renamed else names
        if token == "}" and len(prefixes) > 1:
            prefixes.pop()
        words = []


def _as_written(reader: Reader, names: list[str], at: Node) -> int:
    """What a path likely means: the same as around the macro's definition."""
    *owner, name = names
    found = path(reader, owner or names, at, Space.TYPE if owner else Space.CALL)
    found = reader.union((found, Op.UNKNOWN))
    return forms.member(reader, found, name, Space.CALL) if owner else found
