"""Code that gives a member to an object from outside that object's class or module."""

import re
from functools import cache

from indexer.analysis.change.tree import Tree
from indexer.analysis.check.absences import Absence
from indexer.analysis.check.removals import module_words
from indexer.link.values import Module


class Patches:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._setting = cache(self._files_setting)

    def may_set(self, absence: Absence, *, was_there: bool) -> bool:
        """A mock of what the tree defined does not stand in for it, except in its own file."""
        user, owner = absence.user, absence.owner
        if not was_there:
            return bool(self._setting(user.language.family, absence.name, ""))
        names = []
        if isinstance(owner, Module) and user.language.name == "python":
            names = module_words(owner.symbol.unit.path)
        paths = self._setting(user.language.family, absence.name, "|".join(map(re.escape, names)))
        is_own = absence.use != "import" and not absence.is_on_self
        return any(
            self._tree.files[path].role != "test" or (is_own and path == user.path)
            for path in paths
        )

    def _files_setting(self, family: str, name: str, holder: str) -> list[str]:
        """`holder` is a regex for how the object's name ends."""
        word = re.escape(name)
        setting = re.compile(
            rf"(?:{holder})(?<!\bself)(?<!\bthis)(?<!\bexports)(?:\.|::){word}\s*=[^=>]"
            rf"|(?:setattr|defineProperty|add_to_class)\([^()\n]*['\"]{word}['\"]"
        )
        read = self._tree.read
        paths = (path for path in self._tree.of_family(family) if name in read(path))
        return [path for path in paths if setting.search(read(path))]
