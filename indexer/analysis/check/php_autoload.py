"""PHP classes that Composer's autoloader found by their file's path, and finds no more."""

from collections.abc import Iterator

from indexer.analysis.change.edits import Edit
from indexer.analysis.change.tree import Tree
from indexer.analysis.change.version import Version
from indexer.analysis.check.findings import Finding
from indexer.analysis.manifests.records import texts
from indexer.kinds import TYPE_KINDS
from indexer.languages.layout import ancestors, join
from indexer.languages.tables import table
from indexer.scan.formats import parsed


def misplaced_classes(tree: Tree, edits: list[Edit]) -> Iterator[Finding]:
    for edit, old, new in tree.rewritten(edits):
        file = tree.files[edit.path]
        if (file.language, file.role) != ("php", "source"):  # PHPUnit loads a test by its path
            continue
        then, now = _types(old), _types(new)
        if (then.keys(), old.path) == (now.keys(), new.path) or len(now) != 1:
            continue
        expected = _expected(tree, new.path)
        if expected and now.keys().isdisjoint(expected) and then.keys() & _expected(tree, old.path):
            ((name, line),) = now.items()
            message = f"PSR-4 cannot load `{name}` from this file, where it expects `{expected[0]}`"
            yield Finding(new.path, line, "missing", message)


def _types(version: Version) -> dict[str, int]:
    """Their lines, by their full names."""
    definitions = version.facts.interface.definitions
    lines = {one.qualified: one.line for one in version.facts.outlines}
    return {
        f"{definitions[one.parent].namespace}.{one.name}".strip(".").replace(".", "\\"): line
        for one in definitions
        if one.kind in TYPE_KINDS and (line := lines.get(one.qualified))
    }


def _expected(tree: Tree, path: str) -> list[str]:
    """The names that lead to a file. Empty if a list of files or classes may load it too."""
    names: list[str] = []
    for folder in (one for one in ancestors(path) if join(one, "composer.json") in tree.files):
        manifest = parsed(tree.read(join(folder, "composer.json")))
        for rules in (table(manifest, "autoload"), table(manifest, "autoload-dev")):
            listed = (
                join(folder, one) for key in ("classmap", "files") for one in texts(rules, key)
            )
            if any(one == path or one in ancestors(path) for one in listed):
                return []
            for prefix in table(rules, "psr-4"):
                roots = (join(folder, one) for one in texts(rules, "psr-4", prefix))
                below = (path.removeprefix(one) for one in roots if one in ancestors(path))
                names += (
                    prefix + one[: -len(".php")].strip("/").replace("/", "\\") for one in below
                )
    return names
