"""The strings by which Python code names a definition: a mock's target, or an entry of __all__."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress

from tree_sitter import Node

from indexer.analysis.change.version import Version
from indexer.analysis.check.absences import Absence
from indexer.analysis.check.meanings import member_holder
from indexer.facts import Space
from indexer.languages.call_forms.base import arguments_of, field_text, text_of
from indexer.link.memo import TooDeepError
from indexer.link.resolver import Resolver
from indexer.link.units import Unit
from indexer.link.values import Missing, Module, Static, Value

_QUOTED_PATH = re.compile(r"""["']([\w.]+)["']""")
_MOCKING = re.compile(r"(?:\w+\.)*patch(?:\.object)?|monkeypatch\.(?:set|del)attr")
_MAY_BE_ABSENT = re.compile(r"\b(?:create|raising)\s*=")


def quoted_absences(
    resolver: Resolver, version: Version, names: set[str], was_there: Callable[[Absence], bool]
) -> Iterator[Absence]:
    """Those of `names` that were there. Like an import, each fails before any mock is set."""
    user = resolver.project.unit(version.path)
    if not (user and user.language.name == "python" and names):
        return
    for line, text in enumerate(version.lines, 1):
        for found in _QUOTED_PATH.finditer(text):
            if names.isdisjoint(path := found[1].split(".")):
                continue
            start, end = (len(text[:at].encode(errors="replace")) for at in found.span())
            string = version.root.descendant_for_point_range((line - 1, start), (line - 1, end))
            with suppress(TooDeepError, RecursionError):
                if string and string.type == "string":
                    owner, rest = _start(resolver, user, string, path)
                    yield from filter(was_there, _first_absent(resolver, user, line, owner, rest))


def _start(
    resolver: Resolver, user: Unit, string: Node, path: list[str]
) -> tuple[Value | None, list[str]]:
    """What the string takes members from, and those members."""
    holder = string.parent.parent if string.parent else None
    if holder and field_text(holder, "left") == "__all__":
        return Module(user.file), path
    is_mock = holder and _MOCKING.fullmatch(field_text(holder, "function"))
    if not (holder and is_mock) or _MAY_BE_ABSENT.search(text_of(holder)):
        return None, []
    first, *others = arguments_of(holder)
    if first == string:
        return resolver.modules.named(user, path[0]), path[1:]
    if first.type not in ("identifier", "attribute") or others[:1] != [string]:
        return None, []
    name, *members = text_of(first).split(".")
    return resolver.names.lookup(user.file, name, Space.ANY), members + path


def _first_absent(
    resolver: Resolver, user: Unit, line: int, owner: Value | None, names: list[str]
) -> Iterator[Absence]:
    for name in names:
        if not (owner and (holder := member_holder(owner))):
            return
        is_static = isinstance(owner, Static)
        owner = resolver.members.get(user, owner, name, Space.ANY)
        if isinstance(owner, Missing):
            yield Absence(
                user, line, "import", name, owner=holder, is_static=is_static, is_open=owner.is_open
            )
