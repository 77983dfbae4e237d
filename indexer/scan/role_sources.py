"""Gathering what a repository says about roles: its settings, attributes and package layout."""

import os
import re
from collections.abc import Iterator

from indexer.model import Role
from indexer.scan.content import read_text
from indexer.scan.conventions import PYTHON_TEST_FILE, TOP_FOLDERS
from indexer.scan.paths import ATTRIBUTES_FILE, folder_of, index_path
from indexer.scan.patterns import pattern_regex, setting_regex
from indexer.scan.roles import PatternRule, RoleRules
from indexer.settings import SETTINGS_FILE, Settings

_ATTRIBUTE_ROLES: dict[str, Role] = {
    "linguist-generated": "generated",
    "linguist-vendored": "vendored",
}
_ATTRIBUTE_LINE = re.compile(r'\s*(?:"([^"]+)"|([^\s#!]\S*))\s+(.*linguist-.*)')
_PACKAGE_FILE = "__init__.py"


def read_role_rules(
    root: str, settings: Settings, paths: list[str], controls: list[str]
) -> RoleRules:
    """The rules for a tree with these files. `controls` holds its `.gitattributes` files."""
    attribute_files = [
        index_path(path) for path in controls if os.path.basename(path) == ATTRIBUTES_FILE
    ]
    attribute_files.sort(key=lambda path: path.count("/"))
    rules = [rule for path in attribute_files for rule in _attribute_rules(root, path)]
    rules.extend(_setting_rules(settings))
    return RoleRules(tuple(rules), (*_shipped_test_packages(paths), *_own_go_packages(paths)))


def _setting_rules(settings: Settings) -> Iterator[PatternRule]:
    for role, patterns in settings.roles:
        for pattern in patterns:
            regex = setting_regex(f"roles.{role}", pattern)
            reason = f"{pattern!r} under `roles.{role}` in {SETTINGS_FILE}"
            yield PatternRule("", regex, role, not pattern.startswith("!"), reason)


def _attribute_rules(root: str, path: str) -> Iterator[PatternRule]:
    folder = path.removesuffix(ATTRIBUTES_FILE)
    for number, line in enumerate((read_text(root, path, Settings()) or "").split("\n"), 1):
        match = _ATTRIBUTE_LINE.match(line)
        regex = match and pattern_regex(match[1] or match[2])
        if not match or not regex:
            continue
        for attribute in match[3].split():
            name, _, value = attribute.partition("=")
            if role := _ATTRIBUTE_ROLES.get(name.lstrip("-!")):
                holds = name[0] not in "-!" and value.lower() != "false"
                yield PatternRule(folder, regex, role, holds, f"{attribute} at {path}:{number}")


def _own_go_packages(paths: list[str]) -> list[str]:
    """Go keeps other modules' code in vendor/, so a `deps/` in a module is a package of it."""
    if "go.mod" not in paths:
        return []
    folders = [f"{name}/" for name in TOP_FOLDERS["vendored"].split()]
    holders = {folder_of(path) for path in paths if path.endswith(".go")}
    return [one for one in folders if one in holders and f"{one}go.mod" not in paths]


def _shipped_test_packages(paths: list[str]) -> tuple[str, ...]:
    """Python packages named `test` that lie in another package and hold no tests themselves."""
    known = set(paths)
    packages = {
        path.removesuffix(_PACKAGE_FILE)
        for path in paths
        if path.endswith(f"/test/{_PACKAGE_FILE}")
        and path.removesuffix(f"test/{_PACKAGE_FILE}") + _PACKAGE_FILE in known
    }
    prefixes = tuple(packages)
    tests = [p for p in paths if p.startswith(prefixes) and re.search(PYTHON_TEST_FILE, p)]
    return tuple(sorted(p for p in packages if not any(test.startswith(p) for test in tests)))
