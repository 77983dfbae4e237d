"""pytest's fixtures: a test's parameter holds what the fixture of that name gives."""

from functools import partial

from tree_sitter import Node

from indexer.facts import Op, Space
from indexer.languages import forms
from indexer.languages.reader import Draft, Reader

# A fixture is bound under a name that no source can spell, so a plain function is never one.
_PREFIX = "fixture "
_MAX_CONFTEST_LEVELS = 4


def is_pytest_scope(around: Draft | None) -> bool:
    """The top of a file, or a test class that is not unittest's."""
    if around is None or around.parent is None:
        return True
    is_test = around.definition.name.startswith("Test")
    return is_test and not around.node.child_by_field_name("superclasses")


def declare_fixture(reader: Reader, draft: Draft) -> None:
    reader.bind(_PREFIX + draft.definition.name, draft.node, partial(_given, reader, draft))
    request_fixtures(reader, draft)


def request_fixtures(reader: Reader, draft: Draft) -> None:
    names = [captures["name"][0] for captures in draft.parameters]
    values = [_requested(reader, draft, name) for name in names]
    draft.definition.expected = forms.signature(reader, Op.UNKNOWN, values)


def _given(reader: Reader, draft: Draft) -> int:
    result = forms.call_of(reader, reader.value(draft.node), ())
    return forms.operate(reader, "element" if draft.yields else "await", result)


def _requested(reader: Reader, draft: Draft, parameter: Node) -> int:
    """The file's own fixture, else that of the nearest `conftest.py`."""
    name = reader.text(parameter)
    is_override = name == draft.definition.name
    file = reader.emit(Op.DEFINITION)
    found = Op.UNKNOWN if is_override else forms.member(reader, file, _PREFIX + name, Space.ANY)
    if draft.definition.kind == "method" and not is_override:
        own = forms.member(reader, reader.this(parameter), _PREFIX + name, Space.ANY)
        found = forms.with_fallback(reader, own, found)
    first = 2 if reader.path.endswith("conftest.py") else 1
    for level in range(first, min(reader.path.count("/") + 1, _MAX_CONFTEST_LEVELS) + 1):
        conftest = reader.emit(Op.MODULE, "." * level + "conftest")
        further = forms.member(reader, conftest, _PREFIX + name, Space.ANY)
        found = forms.with_fallback(reader, found, further)
    return found
