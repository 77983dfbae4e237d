"""C#'s `using` directives: of a namespace, of a type's members, and aliases."""

import re
from functools import partial

from tree_sitter import Node

from indexer.facts import Op, Space
from indexer.kinds import Flag
from indexer.languages import forms
from indexer.languages.forms import child_of_type, parts
from indexer.languages.reader import Captures, Later, Reader

# The spaces of a namespace, and of a type that is not generic.
NAMED = Space.VALUE | Space.TYPE
_DOTTED = re.compile(r"[\w.@]+")
_WHOLE_FILE = re.compile(rb"^namespace [\w.]++;", re.MULTILINE)


def using(reader: Reader, node: Node, captures: Captures) -> None:
    alias, path = node.child_by_field_name("name"), parts(node)[-1]
    name = "".join(reader.text(path).split()).removeprefix("global::")
    flags = Flag.GLOBAL if child_of_type(node, "global") else 0
    prefixes = _prefixes(reader, node, path)
    value: Later = partial(reader.emit, Op.NAMESPACE, name)
    if not _DOTTED.fullmatch(name) or path.type == "predefined_type":
        value = partial(_class_named, reader, path)
    elif not (alias or child_of_type(node, "static")):
        for prefix in prefixes:
            reader.add_wildcard(node, partial(reader.emit, Op.NAMESPACE, f"{prefix}.{name}"))
    elif prefixes and reader.text(alias or node) != name.partition(".")[0]:
        value = partial(reader.value, path, NAMED)
    else:
        namespace, _, last = name.rpartition(".")
        value = partial(forms.member, reader, reader.emit(Op.NAMESPACE, namespace), last, NAMED)
    if alias:
        reader.bind(reader.text(alias), node, value, flags=flags, spaces=NAMED)
        reader.enclosing(node).definition.flags |= flags  # so that other files search this one
    else:
        reader.add_wildcard(node, value, flags=flags)
    reader.add_site("import", name, path, value)


def extern_alias(reader: Reader, node: Node, captures: Captures) -> None:
    """It stands for the top namespace of an assembly, which may be the tree's."""
    reader.bind(reader.text(node), node, partial(reader.emit, Op.NAMESPACE))


def _prefixes(reader: Reader, node: Node, path: Node) -> list[str]:
    """The namespaces around a `using`, nearest first, from any of which its path may start."""
    *inner, file = reader.enclosing(node).outwards()
    around = ".".join(one.definition.name for one in reversed(inner))
    if not inner and _WHOLE_FILE.search(reader.source, 0, node.start_byte):
        around = file.definition.namespace
    segments, start = around.split("."), re.split(r"\W", reader.text(path))[0]
    if not around or start in ("global", "System", segments[0]):
        return []
    return [".".join(segments[:count]) for count in range(len(segments), 0, -1)]


def _class_named(reader: Reader, node: Node) -> int:
    return forms.class_of(reader, reader.type(node))
