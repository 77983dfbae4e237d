"""pytest's fixtures: a test's parameter holds what the fixture of that name gives."""

import re
from collections.abc import Iterator
from functools import partial, reduce

from tree_sitter import Node

from indexer.facts import Body, Interface, Op, Space
from indexer.languages import forms
from indexer.languages.reader import Draft, Reader

# A fixture is bound under a name that no source can spell, so a plain function is never one.
_PREFIX = "fixture "
_MAX_CONFTEST_LEVELS = 4
_BY_NAME = re.compile(rb"\.(?:usefixtures|getfixturevalue)\(")


def is_pytest_scope(around: Draft | None) -> bool:
    """The top of a file, or a test class that is not unittest's."""
    if around is None or around.parent is None:
        return True
    if not around.definition.name.startswith("Test"):
        return False
    bases = around.node.child_by_field_name("superclasses")
    return bases is None or b"TestCase" not in (bases.text or b"")


def declare_fixture(reader: Reader, draft: Draft) -> None:
    reader.bind(_PREFIX + _fixture_name(reader, draft), draft.node, partial(_offer, reader, draft))
    request_fixtures(reader, draft)


def request_fixtures(reader: Reader, draft: Draft) -> None:
    given = _parametrized(reader, draft)
    values = []
    for captures in draft.parameters:
        node = captures["name"][0]
        is_request = reader.text(node) not in given and "default" not in captures
        values.append(_request(reader, draft, node) if is_request else Op.UNKNOWN)
    draft.definition.expected = forms.signature(reader, Op.UNKNOWN, values)


def request_by_name(reader: Reader, module: Node) -> None:
    """Found in the text, since a query for these would try every call that has a string."""
    for method in _BY_NAME.finditer(reader.source) if b"fixture" in reader.source else ():
        bracket = module.descendant_for_byte_range(method.end() - 1, method.end())
        listed = bracket.parent if bracket and bracket.type == "(" else None
        for argument in forms.parts(listed):
            if name := forms.child_of_type(argument, "string_content"):
                _request(reader, reader.enclosing(name), name)


def offered_fixtures(interface: Interface) -> set[str]:
    names = (one.name for one in interface.definitions)
    return {name.removeprefix(_PREFIX) for name in names if name.startswith(_PREFIX)}


def requested_fixtures(interface: Interface, body: Body) -> list[tuple[str, int]]:
    """Each with the line that asks for it."""
    pool = interface.expressions + body.expressions
    return [
        (use.name, line)
        for use, line in body.sites()
        if use.kind == "reference" and pool[use.target][0] == Op.ITEM
    ]


def _decorators(reader: Reader, draft: Draft, name: str) -> Iterator[dict[str, Node]]:
    """The arguments of each decorator of this name, by keyword. The first without one is ""."""
    for decorator in forms.parts(draft.heading)[:-1]:
        call = forms.child_of_type(decorator, "call")
        function = call and call.child_by_field_name("function")
        if call and function and reader.text(function).rpartition(".")[2] == name:
            arguments: dict[str, Node] = {}
            for one in forms.parts(call.child_by_field_name("arguments")):
                keyword = one.child_by_field_name("name")
                value = one.child_by_field_name("value") or one
                arguments.setdefault(reader.text(keyword) if keyword else "", value)
            yield arguments


def _fixture_name(reader: Reader, draft: Draft) -> str:
    given = (one["name"] for one in _decorators(reader, draft, "fixture") if "name" in one)
    return next((reader.text(one).strip("\"'") for one in given), draft.definition.name)


def _parametrized(reader: Reader, draft: Draft) -> set[str]:
    """The parameters that get their values from a mark, on the test or on its class."""
    marks = (mark for one in draft.outwards() for mark in _decorators(reader, one, "parametrize"))
    lists = (mark.get("argnames") or mark.get("") for mark in marks if "indirect" not in mark)
    return {name for one in lists if one for name in re.findall(r"\w+", reader.text(one))}


def _offer(reader: Reader, draft: Draft) -> int:
    """The fixture's function, and what it gives."""
    function = reader.value(draft.node)
    result = forms.call_of(reader, function, ())
    given = forms.operate(reader, "element" if draft.yields else "await", result)
    return reader.emit(Op.TUPLE, "", 0, (function, given))


def _request(reader: Reader, draft: Draft, name: Node) -> int:
    """Count the name as a mention of the fixture, and return what that gives."""
    offer = _nearest_offer(reader, draft, name)
    reader.add_site("reference", reader.text(name), name, partial(forms.item, reader, 0, offer))
    return forms.item(reader, 1, offer)


def _nearest_offer(reader: Reader, draft: Draft, at: Node) -> int:
    """That of the class, else that of the file, else that of the nearest `conftest.py`."""
    name = reader.text(at)
    is_override = name == _fixture_name(reader, draft)
    in_class = draft.definition.kind in ("method", "class")
    places = [reader.this(at)] if in_class and not is_override else []
    if in_class or not is_override:
        places.append(reader.emit(Op.DEFINITION))
    first = 2 if reader.path.endswith("conftest.py") else 1
    levels = range(first, min(reader.path.count("/") + 1, _MAX_CONFTEST_LEVELS) + 1)
    places += [reader.emit(Op.MODULE, "." * level + "conftest") for level in levels]
    offers = [forms.member(reader, place, _PREFIX + name, Space.ANY) for place in places]
    return reduce(partial(forms.with_fallback, reader), offers) if offers else Op.UNKNOWN
