"""The fields that a file names as keys: of TypeScript's literals and tags, or of Python's calls."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress

from indexer.analysis.change.tree import Tree
from indexer.analysis.change.version import Version
from indexer.analysis.check.absences import Absence
from indexer.analysis.check.keywords import Keywords
from indexer.analysis.check.meanings import is_typescript
from indexer.analysis.check.typed_keys import Callee, TypedKeys
from indexer.facts import Space
from indexer.link.memo import TooDeepError
from indexer.link.resolver import Resolver
from indexer.link.values import Instance, Missing

_KEY = re.compile(r"(?<![\w.$])(\w++)\s*[:=,}]")


def keyed_absences(
    tree: Tree,
    resolver: Resolver,
    version: Version,
    callee: Callee,
    lines: set[int],
    names: set[str],
    was_there: Callable[[Absence], bool],
) -> Iterator[Absence]:
    """Among the keys on `lines`, and those with one of the removed `names`."""
    user = resolver.project.unit(version.path)
    assert user
    is_python = user.language.name == "python"
    if not (is_python or is_typescript(user)):
        return
    keys = (Keywords if is_python else TypedKeys)(tree, resolver, user, callee)
    if is_python and user.entry.role == "test":  # it may expect the error
        lines = set()
    if not lines and (not names or names.isdisjoint(_KEY.findall(version.text))):
        return
    for token in version.tokens:
        is_new = token.text not in names
        if (is_new and token.line not in lines) or not token.text.isidentifier():
            continue
        with suppress(TooDeepError, RecursionError):
            owner = keys.owner(token.node, is_new=is_new)
            if not isinstance(owner, Instance) or (is_new and _takes_any_key(resolver, owner)):
                continue
            found = resolver.members.get(user, owner, token.text, Space.ANY)
            absence = Absence(user, token.line, "mention", token.text, owner=owner)
            # What a model's library adds is known.
            is_absent = isinstance(found, Missing) and (is_python or not found.is_open)
            if is_absent and (is_new or was_there(absence)):
                yield absence


def _takes_any_key(resolver: Resolver, owner: Instance) -> bool:
    """TypeScript checks no key against an empty type."""
    return not any(one.inside for one in resolver.hierarchy.inherited_parts(owner.symbol))
