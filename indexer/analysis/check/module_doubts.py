"""The ways in which a module, or a name in one, can be there though the resolver finds none."""

import posixpath
import re
from functools import cache, cached_property
from itertools import accumulate

from indexer.analysis.change.tree import Tree
from indexer.analysis.check.absences import Absence
from indexer.analysis.check.guards import CLOSED_MODULES
from indexer.analysis.check.hidden import Hidden
from indexer.analysis.check.meanings import wildcard_sources
from indexer.analysis.check.removals import is_default_export
from indexer.analysis.check.script_modules import ScriptModules, is_asset
from indexer.analysis.check.unindexed import Unindexed
from indexer.analysis.spelling import module_segments
from indexer.languages.layout import join
from indexer.link.resolver import Resolver
from indexer.link.units import Unit
from indexer.link.values import Module, Namespace
from indexer.scan.git import outside_sparse_checkout
from indexer.store.changes import specifiers_of

_FILLS_MODULE = {
    "python": re.compile(
        r"\b(?:globals|locals|vars)\(\)\s*(?:\[|\.update|\.setdefault|[),\n])|\bexec[ (]"
        r"|\bsys\.modules\[(?:__name__|.*\] *=)|\b__path__\s*(?:\+?=|\.append|\.extend)"
        r"|\ndel sys\.modules\["
    ),
    "javascript": re.compile(
        r"\bmodule\.exports\s*=(?!\s*\{[^.]*\})|\bexports\[|\(\s*(?:module\.)?exports\b"
        r"|\bexport\s*=|\bdeclare (?:module|global)\b"
    ),
    "rust": re.compile(r"^(?!macro_rules)[\w:]+!\s*[({]", re.MULTILINE),
}
_REPLACES_ITSELF = re.compile(r"(?m)^sys\.modules\[__name__\] *=")
_EXPORT_STATEMENT = re.compile(r"^export\b(?!\s*=)", re.MULTILINE)


def _may_be_another_script(specifier: str, text: str) -> bool:
    """One that a shell script downloads, tests for, or finds in a folder that it changes to."""
    name = re.escape(posixpath.basename(specifier))
    is_here = specifier == f"./{posixpath.basename(specifier)}"
    is_elsewhere = is_here and re.search(r"\b(?:cd|pushd) (?![^\n]*dirname)", text)
    return bool(is_elsewhere or re.search(rf"(?:://|(?:\[|!|\btest) -[efrx] )\S*{name}", text))


class ModuleDoubts:
    def __init__(self, tree: Tree, resolver: Resolver, hidden: Hidden) -> None:
        self._tree = tree
        self._resolver = resolver
        self._hidden = hidden
        self.is_filled = cache(self._find_filled)
        self._replaces_itself = cache(
            lambda unit: bool(_REPLACES_ITSELF.search(tree.read(unit.path)))
        )
        self._scripts = ScriptModules(tree)
        self._unindexed = Unindexed(tree)

    def may_have(self, absence: Absence, owner: Module | Namespace, was_there: bool) -> bool:
        name = absence.name
        if absence.user.language.family == "c" and owner == Namespace("std"):
            return True  # the tree opens it only to specialise the library's templates
        if absence.user.language.family == "rust" and isinstance(owner, Namespace):
            return True  # it stands for any of the programs in a folder such as tests/
        if isinstance(owner, Module):
            is_default = is_default_export(absence.user.language.family, name)
            if is_default and self.may_be_its_own_default(owner.symbol.unit):
                return True
            may_be_type = not was_there or ".d." in absence.user.path
            if self._is_declared_beside(owner.symbol.unit, name, may_be_type):
                return True
            units, folder = [owner.symbol.unit], posixpath.dirname(owner.symbol.unit.path)
            is_package = bool(
                self._resolver.project.finder(units[0].language).child(units[0].path, name)
            )
        else:
            folder, is_package = owner.name[:-1], True
            inside = self._tree.in_folder(folder)
            units = list(filter(None, map(self._resolver.project.unit, inside)))
        if any(self._hidden.is_in_file(unit, name) for unit in units):
            return True
        if isinstance(owner, Namespace) and self._hidden.is_anywhere(absence):
            return True
        # A folder with no __init__.py may have more parts elsewhere.
        is_spread = isinstance(owner, Namespace) and not was_there
        is_package &= absence.user.language.family == "python"
        if is_package and (is_spread or self._unindexed.may_have_python(join(folder, name))):
            return True
        if any(map(self._replaces_itself, units)):
            return True
        # A package often fills itself to keep an old name alive.
        return (is_package or not was_there) and any(map(self.is_filled, units))

    def may_exist(self, absence: Absence, was_there: bool) -> bool:
        user, specifier = absence.user, absence.name
        family, project = user.language.family, self._resolver.project
        if family == "python":
            parent, dot, name = specifier.rpartition(".")
            parent += dot if not parent.strip(".") else ""
            package = project.probe(user.language, user.path, parent) if parent else None
            if not (package and package.endswith("__init__.py")):
                return not was_there and not (package is None and self._is_in_package(absence))
            unit = project.unit(package)
            is_filled = not was_there and (unit is None or self.is_filled(unit))
            entry = rf"""(?m)^\s*sys\.modules\[.*\.{re.escape(name)}["']\] *="""
            is_filled |= bool(re.search(entry, self._tree.read(package)))
            return is_filled or self._unindexed.may_have_python(join(package, "..", name))
        if family == "shell" and _may_be_another_script(specifier, self._tree.read(user.path)):
            return True
        finder = project.finder(user.language)
        if finder.is_dependency(specifier):
            return True
        places = finder.own_places(user.path, specifier)
        if not (was_there or places or (family in CLOSED_MODULES and finder.is_local(specifier))):
            return True
        if family == "javascript":
            return self._script_may_exist(absence, places, was_there)
        return any(self._unindexed.may_have_go_package(one, was_there=was_there) for one in places)

    def may_mean_library(self, user: Unit, module: Unit) -> bool:
        """`app/jwt.py` is `jwt` only to a script beside it, and `app` may be a package instead."""
        if module is user:
            return True
        imports = specifiers_of(self._tree.graph, module.path)
        finder, whole = self._resolver.project.finder(user.language), module_segments(module.path)
        for short in (one for path, one in imports if path == user.path and one[:1] != "."):
            root = whole[: -short.count(".") - 1]
            is_written_longer = any(
                one.endswith(f".{short}") and (one[0] != "." or "." not in short)
                for _, one in imports
            )
            # A source folder is on the path, though some imports may start above it.
            marks = (join(one, "__init__.py") for one in accumulate(root[:-1], join))
            if is_written_longer and any(one in self._tree.files for one in marks):
                return True
            # One project of the tree may require another's package.
            is_loose = root and "." not in short and not module.path.endswith("__init__.py")
            if is_loose and finder.is_dependency(short):
                return True
        return False

    def may_be_left_out(self, absence: Absence) -> bool:
        name = re.sub(r"\.[cm]?[jt]sx?$", "", absence.name)
        return re.split(r"[./:]", name)[-1] in self._names_left_out

    def may_be_its_own_default(self, unit: Unit) -> bool:
        """A component may, and so may a CommonJS module."""
        is_script = unit.language.name in ("javascript", "typescript", "tsx")
        return not (is_script and _EXPORT_STATEMENT.search(self._tree.read(unit.path)))

    @cached_property
    def _names_left_out(self) -> set[str]:
        """Of the files and folders that a sparse checkout does not have."""
        paths = outside_sparse_checkout(self._tree.root)
        return {name for path in paths for name in re.split(r"[./]", path)}

    def _is_declared_beside(self, script: Unit, name: str, may_be_type: bool) -> bool:
        """A script's types may be in its declaration file, and a class may serve only as one."""
        path = re.sub(r"\.([cm]?)js$", r".d.\1ts", script.path)
        declarations = self._resolver.project.unit(path) if path != script.path else None
        named = declarations.named(name) if declarations else []
        kinds = ("interface", "type", "class") if may_be_type else ("interface", "type")
        return any(one.kind in kinds for one in named)

    def _find_filled(self, unit: Unit) -> bool:
        """Whether a module may get names at run time, from macros, or from its wildcards."""
        if unit.path.endswith((".pyi", ".d.ts")) or unit.entry.role == "generated":
            return True
        sources = wildcard_sources(self._resolver, unit)
        units = [unit, *(one.symbol.unit for one in sources if isinstance(one, Module))]
        filling = _FILLS_MODULE.get(unit.language.family)
        return bool(filling and any(filling.search(self._tree.read(one.path)) for one in units))

    def _script_may_exist(self, absence: Absence, places: list[str], was_there: bool) -> bool:
        specifier = absence.name
        if specifier.startswith("."):
            places = [join(absence.user.path, "..", specifier)]
        if not was_there and (is_asset(specifier) or self._scripts.may_provide(specifier)):
            return True
        return any(map(self._unindexed.may_have_script, places))

    def _is_in_package(self, absence: Absence) -> bool:
        """For `a.b.c`: whether `a.b` is as surely missing."""
        parent = absence.name.rpartition(".")[0]
        return bool(parent.strip(".")) and not self.may_exist(absence._replace(name=parent), False)
