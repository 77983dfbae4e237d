"""Runs every rule of `check` on a change."""

from collections import Counter
from collections.abc import Collection

from indexer.analysis.change.tree import Tree
from indexer.analysis.check.arguments.macros import unfit_macros
from indexer.analysis.check.bodies import lost_bodies
from indexer.analysis.check.build_files import stale_paths
from indexer.analysis.check.c_constants import stale_constants
from indexer.analysis.check.cases import stale_cases
from indexer.analysis.check.duplicates import duplicates
from indexer.analysis.check.findings import RULES, Check
from indexer.analysis.check.fixtures import lost_fixtures
from indexer.analysis.check.go_variants import lost_variants
from indexer.analysis.check.java_imports import unimported_types
from indexer.analysis.check.names import broken_names
from indexer.analysis.check.php_autoload import misplaced_classes
from indexer.analysis.check.php_properties import undeclared_properties
from indexer.analysis.check.places import avoided_unindexed, wrong_places
from indexer.analysis.check.returned_keys import lost_keys
from indexer.analysis.check.texts import stale_texts
from indexer.analysis.check.visibility import hidden_methods


def check_change(
    tree: Tree, since: str | None, card_files: list[str], avoid: Collection[str], limit: int | None
) -> Check:
    edits = tree.edits(since)
    edited = {version.path for edit in edits for version in (edit.old, edit.new) if version}
    unindexed = set(avoided_unindexed(tree.changes(since).keys() - edited, avoid))
    found = {
        *unindexed,
        *broken_names(tree, edits),
        *lost_bodies(tree, edits),
        *unfit_macros(tree, edits),
        *stale_cases(tree, edits),
        *hidden_methods(tree, edits),
        *lost_variants(tree, edits),
        *lost_fixtures(tree, edits),
        *stale_paths(tree, edits),
        *misplaced_classes(tree, edits),
        *wrong_places(tree, edits, card_files, avoid),
        *duplicates(tree, edits),
    }
    for rule in (stale_constants, undeclared_properties, unimported_types, lost_keys):
        reported = {(one.file, one.line) for one in found}
        found |= {one for one in rule(tree, edits) if (one.file, one.line) not in reported}
    found |= set(stale_texts(tree, edits, found))
    findings = sorted(found, key=lambda f: (RULES.index(f.rule), f.file, f.line, f.message))
    unparsed = [f"{edit.path}:{line}" for edit in edits if (line := tree.new_error_line(edit))]
    counts = dict(Counter[str](finding.rule for finding in findings))
    return Check(len(edits) + len(unindexed), len(findings), counts, findings[:limit], unparsed)
