"""What a PHP statement or type test says of a value from there on."""

import re
from bisect import bisect_right

from tree_sitter import Node

from indexer.facts import Op
from indexer.languages import forms
from indexer.languages.base import Read
from indexer.languages.forms import parts
from indexer.languages.php_docs import variable_type
from indexer.languages.php_types import array_of
from indexer.languages.reader import Captures, Reader

_VARIABLE = re.compile(r"\$\w+")


def _target(statement: Node | None) -> Node | None:
    """The variable that an assignment or a loop sets."""
    inside = parts(statement)[:2]
    if statement and statement.type == "foreach_statement" and inside:
        return parts(inside[-1])[-1] if inside[-1].type == "pair" else inside[-1]
    return inside[0].child_by_field_name("left") if inside else None


def announced(reader: Reader, comment: Node) -> int:
    """A `@var` tag above an assignment or a loop. Only above the first may it omit the name."""
    below = comment.next_named_sibling
    if not below or not (target := _target(below)):
        return Op.UNKNOWN
    unnamed = [""] if below.type == "expression_statement" else []
    return variable_type(reader, comment, reader.text(target), *unnamed)


def retyped(reader: Reader, comment: Node) -> int:
    """A `@var` tag below an assignment, or first in a loop's body."""
    target = _target(comment.prev_named_sibling or (comment.parent and comment.parent.parent))
    name = reader.text(target or comment)
    return variable_type(reader, comment, name) or reader.name(name, comment)


def asserted(reader: Reader, arguments: Node) -> int:
    """The arguments of `assert($x instanceof Type)` or `assertInstanceOf(Type::class, $x)`."""
    passed = [parts(one)[-1] for one in parts(arguments) if parts(one)]
    if passed and passed[0].type == "binary_expression":
        subject, class_ = map(passed[0].child_by_field_name, ("left", "right"))
    elif len(passed) > 1:
        class_, subject = passed[:2]
    else:
        return Op.UNKNOWN
    tested = forms.instance(reader, reader.value(class_))
    return _both(reader, reader.value(subject), tested)


def _both(reader: Reader, known: int, tested: int) -> int:
    """The narrower of two types, or both where neither extends the other."""
    pairs = (known, tested), (tested, known)
    return reader.union(reader.emit(Op.NARROW, "", 0, pair) for pair in pairs)


def extended(reader: Reader, statement: Node) -> int:
    """The array after `$items[] = $item;`."""
    assignment = parts(statement)[0]
    array = parts(assignment.child_by_field_name("left"))[0]
    added = array_of(reader, reader.value(assignment))
    # A property gathers all that it is given anyway.
    return reader.union((reader.value(array), added)) if array.type == "variable_name" else added


def note_test(reader: Reader, subject: Node, captures: Captures) -> None:
    """Remember a property, a result or an element that stands before `instanceof`."""
    noted = reader.enclosing(subject).notes
    for key in ("tested", f"tested {reader.text(subject)}"):
        noted.setdefault(key, []).append(subject)


def narrowed(read: Read) -> Read:
    """Reads such a subject. Its tests are bound in the scope under its text, like a variable's."""

    def read_tested(reader: Reader, node: Node) -> int:
        value, noted = read(reader, node), reader.enclosing(node).notes
        if "tested" not in noted or not (tests := noted.get(f"tested {reader.text(node)}")):
            return value
        op, _, _, operands = reader.expression(reader.name(reader.text(node), node))
        if op != Op.NARROW or _has_changed(reader, node, tests):
            return value
        return _both(reader, value, operands[1])

    return read_tested


def _has_changed(reader: Reader, subject: Node, tests: list[Node]) -> bool:
    """Whether it, or a variable in it, was assigned since its last test."""
    end, text = subject.start_byte, reader.text(subject)
    before = bisect_right(tests, end, key=lambda one: one.end_byte)
    start = tests[before - 1].end_byte if before else end
    between = reader.source[start:end].decode(errors="replace")
    names = "|".join(map(re.escape, (text, *_VARIABLE.findall(text))))
    return re.search(rf"(?:{names})\s*=(?![=>])", between) is not None
