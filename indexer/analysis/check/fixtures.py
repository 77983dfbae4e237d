"""pytest fixtures that are gone while a test still asks for them."""

import re
from collections.abc import Iterator
from functools import cache

from indexer.analysis.change.edits import Edit
from indexer.analysis.change.tree import Tree
from indexer.analysis.change.version import Version
from indexer.analysis.check.findings import Finding
from indexer.analysis.check.removals import still_used
from indexer.analysis.fixtures import SHARED_FIXTURES, fixture_scope, is_plugin
from indexer.kinds import Flag
from indexer.languages.python_fixtures import offered_fixtures, requested_fixtures

# Those of pytest and its common plugins that projects override. Theirs remains.
_FROM_OUTSIDE = re.compile(
    r"tmp(?:_path|dir)(?:_factory)?|cap(?:sys|fd|log)|monkeypatch|mocker|faker|worker_id"
    r"|cache|recwarn|pytestconfig|record_\w+|doctest_namespace|pytester|\w+_mock|freezer"
    r"|event_loop(?:_policy)?|anyio_backend|aiohttp_\w+|celery_\w+|vcr_\w+|base_url"
    r"|django_\w+|(?:transactional_)?db|(?:async_|admin_)?client|admin_user|rf|settings|live_server"
    r"|browser\w*|page"
)
# These give a test's parameter a value too.
_SUPPLIES = re.compile(
    r"\b(?:patch|given|register|parametrize|pytest_generate_tests|pytest_plugins)\b|import \*"
)
_FOR_ALL_TESTS = re.compile(r"def pytest_generate_tests|pytestmark\b[^)]*parametrize")


def lost_fixtures(tree: Tree, edits: list[Edit]) -> Iterator[Finding]:
    version = cache(tree.version)
    for edit in edits:
        if not edit.old or tree.new_error_line(edit):
            continue
        stayed = edit.new if edit.path == edit.old.path else None
        for name in sorted(_offered(edit.old) - _offered(stayed)):
            if _FROM_OUTSIDE.fullmatch(name) or _may_be_replaced(name, stayed, edits):
                continue
            holders = [version(path) for path, _ in tree.holding({name}, tree.of_family("python"))]
            left = {*fixture_scope(tree, edit.old.path), edit.path} - _served(tree, holders, name)
            for asker in (one for one in holders if one.path in left):
                for asked, line in requested_fixtures(asker.facts.interface, asker.facts.body):
                    if asked == name:
                        yield Finding(asker.path, line, "removed", still_used(edit, name))


def _may_be_replaced(name: str, loser: Version | None, edits: list[Edit]) -> bool:
    """By a new plugin, a mark, or a form of definition that is not read as a fixture."""
    bound = loser.facts.interface.definitions if loser else []
    is_bound = any(one.name == name and not one.flags & Flag.LOCAL for one in bound)
    return is_bound or any(_may_supply(edit, name) for edit in edits)


def _may_supply(edit: Edit, name: str) -> bool:
    if edit.new is None or edit.new.language is None:  # such as a list of requirements
        return "pytest" in edit.new_text
    is_near = edit.path.endswith(SHARED_FIXTURES) or name in edit.new.text
    return is_near and bool(_SUPPLIES.search(edit.new_text))


def _offered(version: Version | None) -> set[str]:
    if not (version and version.language and "fixture" in version.text):  # which spares a parse
        return set()
    return offered_fixtures(version.facts.interface)


def _served(tree: Tree, holders: list[Version], name: str) -> set[str]:
    """The files that may still get a value of this name."""
    served: set[str] = set()
    for one in holders:
        if _FOR_ALL_TESTS.search(one.text) or name in _offered(one):
            row = tree.graph.file_row(one.path)
            served.update(path for path, _, _ in (tree.graph.imports_of(row) if row else ()))
            served.update(fixture_scope(tree, SHARED_FIXTURES if is_plugin(one.path) else one.path))
    return served
