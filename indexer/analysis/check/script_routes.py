"""JavaScript imports that a changed package.json or tsconfig no longer leads anywhere."""

import posixpath
import re
from collections.abc import Iterator
from functools import cache

from indexer.analysis.change.edits import Edit
from indexer.analysis.change.tree import Tree
from indexer.analysis.check.findings import Finding
from indexer.analysis.check.script_modules import ScriptModules
from indexer.analysis.check.unindexed import Unindexed
from indexer.facts import Op
from indexer.languages.javascript_imports import JavaScriptFinder
from indexer.languages.javascript_manifests import split_package
from indexer.languages.layout import Layout
from indexer.scan.formats import is_strict_manifest, manifest_error_line
from indexer.scan.manifests import is_script_config

_BARE_IMPORT = re.compile(r"""\b(?:from|import|require)\s*+\(?\s*+["']([^"'.\n][^"'\n]*+)["']""")
# With such a version, a package is installed under the dependency's name whatever its own is.
_BY_PLACE = re.compile(r"(?:file|link|portal):|workspace:(?:\.|.+@)")
_IN_HIDDEN_FOLDER = re.compile(r"/\.\w")


def unrouted_imports(tree: Tree, edits: list[Edit], then: Layout, now: Layout) -> Iterator[Finding]:
    routes = _Routes(tree, edits, JavaScriptFinder(then), JavaScriptFinder(now))
    for path in tree.of_family("javascript") if routes.have_changed else ():
        if tree.files[path].role not in ("source", "test"):
            continue
        text = tree.read(path)
        for found in _BARE_IMPORT.finditer(text):
            if (cause := routes.lost(path, found[1])) and found[1] in routes.imported_by(path):
                line = text.count("\n", 0, found.start(1)) + 1
                yield Finding(path, line, "removed", f"`{found[1]}` is still imported, but {cause}")


def is_routing(edit: Edit) -> bool:
    if edit.new and is_strict_manifest(edit.path) and manifest_error_line(edit.path, edit.new.text):
        return False  # it is named as unparsed, and may have lost nothing
    is_manifest = posixpath.basename(edit.path) == "package.json" or is_script_config(edit.path)
    return is_manifest and bool(edit.old and edit.new)


def _may_hold_aliases(old_base: object, base: object) -> bool:
    """They may have moved to a configuration that is installed or generated."""
    return bool(base and (base != old_base or _IN_HIDDEN_FOLDER.search(str(base))))


class _Routes:
    def __init__(
        self, tree: Tree, edits: list[Edit], then: JavaScriptFinder, now: JavaScriptFinder
    ) -> None:
        self._tree, self._then, self._now = tree, then, now
        self._scripts, self._unindexed = ScriptModules(tree), Unindexed(tree)
        self.imported_by = cache(self._find_imported)
        pairs = [(then.routes(one.path), now.routes(one.path)) for one in edits if is_routing(one)]
        self.have_changed = any(old != new for old, new in pairs)
        self._has_unseen_base = any(
            _may_hold_aliases(old.get(field), new.get(field))
            for old, new in pairs
            for field in ("extends", "references")
        )

    def lost(self, importer: str, specifier: str) -> str | None:
        """Why an import that led to a file of the tree no longer does."""
        then, now = self._then, self._now
        place = then.find(importer, specifier)
        if place not in self._tree.files or now.aliased(importer, specifier):
            return None
        if then.aliased(importer, specifier):
            cause = self._lost_alias(importer, specifier, place)
        else:
            cause = self._lost_entry(importer, specifier)
        return None if cause is None or self._scripts.is_declared(specifier) else cause

    def _lost_alias(self, importer: str, specifier: str, place: str) -> str | None:
        now, package = self._now, split_package(specifier)[0]
        is_library = now.version(importer, package) or not now.doubt(specifier)
        if is_library or now.find(importer, specifier) or self._has_unseen_base:
            return None
        # A bundler's alias serves JavaScript, and TypeScript's compiler does not know it.
        is_typed = self._tree.files[importer].language in ("typescript", "tsx")
        settings = specifier.partition("/")[0], "modules"
        if not is_typed and any(map(self._scripts.is_configured, settings)):
            return None
        places = [
            *now.configs.alias_places(importer, specifier),
            *now.configs.places_by_any(importer, specifier),
        ]
        if any(map(self._unindexed.may_have_script, places)):
            return None
        return f"no tsconfig leads it to {place} any more"

    def _lost_entry(self, importer: str, specifier: str) -> str | None:
        then, now, package = self._then, self._now, split_package(specifier)[0]
        manifest = then.manifest_of(importer, specifier)
        if manifest is None or not then.offers(manifest, specifier):
            return None
        if not (specifier.startswith("#") or then.is_linked(importer, manifest)):
            return None
        version = now.version(importer, package)
        if version != then.version(importer, package) and version:
            return None  # it may come from a registry now
        if today := now.manifest_of(importer, specifier):
            field = "imports" if specifier.startswith("#") else "exports"
            is_lost = not now.offers(today, specifier)
            return f"the `{field}` of {today} no longer have it" if is_lost else None
        if specifier.startswith("#"):
            return f"{manifest} no longer has `imports`"
        name = now.routes(manifest).get("name")
        is_renamed = isinstance(name, str) and not _BY_PLACE.match(version or "")
        return f"the package of {manifest} is now `{name}`" if is_renamed else None

    def _find_imported(self, path: str) -> set[str]:
        """A comment or a string may look like an import too."""
        facts = self._tree.version(path).facts
        pool = facts.interface.expressions + facts.body.expressions
        return {name for op, name, _, _ in pool if op == Op.MODULE}
