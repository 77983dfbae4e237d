"""PHP's class and function names, and the `use` clauses that shorten them."""

from functools import partial

from tree_sitter import Node

from indexer.facts import Op, Space
from indexer.kinds import MODULE_KINDS
from indexer.languages import forms
from indexer.languages.forms import parts
from indexer.languages.reader import Captures, Reader


def this(reader: Reader, at: Node) -> int:
    """The instance, even inside a static method."""
    receiver = reader.this(at)
    op, _, _, operands = reader.expression(receiver)
    return operands[0] if op == Op.STATIC else receiver


def inherited(reader: Reader, name: str, at: Node) -> int:
    """The method of this name in a trait, parent or interface of the class around the node."""
    return forms.member(reader, forms.wrap(reader, Op.SUPER, this(reader, at)), name, Space.CALL)


def named(reader: Reader, written: str, at: Node, space: int = Space.TYPE) -> int:
    """A name with any number of backslashes."""
    if written in ("self", "static"):
        return forms.wrap(reader, Op.STATIC, this(reader, at))
    if "\\" not in written:
        return reader.name(written, at, space)
    namespace, _, name = _in_full(reader, written, at).strip("\\").rpartition("\\")
    owner = reader.emit(Op.NAMESPACE, namespace.replace("\\", "."))
    return forms.member(reader, owner, name, space)


def _in_full(reader: Reader, written: str, at: Node) -> str:
    """Spelled out from the text, since `Node` in `Node\\Name` may be a class's name too."""
    first, _, rest = written.partition("\\")
    if not first:
        return rest
    around = reader.enclosing(at).outwards()
    block = next(one for one in around if one.definition.kind in MODULE_KINDS)
    if clauses := block.notes.get(f"use {first}"):
        return f"{_imported(reader, clauses[0])[0]}\\{rest}"
    namespace = block.definition.name or block.definition.namespace
    return f"{namespace}\\{rest if first == 'namespace' else written}"


def _imported(reader: Reader, clause: Node) -> tuple[str, int]:
    """The full name that a clause imports, and its space."""
    path, statement = reader.text(parts(clause)[0]).lstrip("\\"), clause.parent or clause
    if statement.type == "namespace_use_group":
        statement = statement.parent or statement
        path = f"{reader.text(parts(statement)[0])}\\{path}".lstrip("\\")
    is_function = any(forms.child_of_type(one, "function") for one in (clause, statement))
    return path, Space.CALL if is_function else Space.TYPE


def use(reader: Reader, clause: Node, captures: Captures) -> None:
    path, space = _imported(reader, clause)
    name, alias = path.rpartition("\\")[2], clause.child_by_field_name("alias")
    local = reader.text(alias) if alias else name
    value = partial(named, reader, f"\\{path}", clause, space)
    reader.bind(local, clause, value)
    reader.add_site("import", name, clause, value)
    if space == Space.TYPE:
        reader.enclosing(clause).notes[f"use {local}"] = [clause]
