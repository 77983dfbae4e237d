"""Code that gives a member to an object from outside that object's class or module."""

import re
from functools import cache

from indexer.analysis.change.tree import Tree
from indexer.analysis.change.version import module_name
from indexer.analysis.check.absences import Absence
from indexer.analysis.fixtures import SHARED_FIXTURES
from indexer.link.values import Module

# In `item: shop.Item = None`, it is `item` that is set.
_ANNOTATED = re.compile(r"(?m)(?:^[ \t]*+|[(,] ?|\b(?:let|const) )(?!else|try)\w++: [\w.]++(?= = )")


class Patches:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self.setting = cache(self._files_setting)

    def may_set(self, absence: Absence, *, was_there: bool) -> bool:
        """A mock of what the tree defined does not stand in for it, except among the tests."""
        user, owner = absence.user, absence.owner
        paths = self.setting(user.language.family, absence.name)
        if not was_there:
            return bool(paths)
        if isinstance(owner, Module) and user.language.name == "python":
            word = re.escape(module_name(owner.symbol.unit.path))
            reaches = re.compile(rf"\b{word}(?: as |[,'\"]|\.{re.escape(absence.name)}\b)")
            paths = [path for path in paths if reaches.search(self._tree.read(path))]
        return any(self._holds_for(absence, path) for path in paths)

    def _holds_for(self, absence: Absence, setter: str) -> bool:
        if self._tree.files[setter].role != "test":
            return True
        if absence.use == "import" or absence.user.entry.role != "test":
            return False
        return setter == absence.user.path or setter.endswith(SHARED_FIXTURES)

    def _files_setting(self, family: str, name: str) -> list[str]:
        word = re.escape(name)
        setting = re.compile(
            rf"(?<!\bself)(?<!\bthis)(?<!\bexports)(?:\.|::){word}"
            r"(?:\s*=[^=>]|[,:][^=(\n]* = )"
            rf"|(?:setattr|defineProperty|add_to_class)\([^()\n]*['\"]{word}['\"]"
        )
        read = self._tree.read
        paths = (path for path in self._tree.of_family(family) if name in read(path))
        return [path for path in paths if setting.search(_ANNOTATED.sub("", read(path)))]
