"""Whether a bare name lacks its import, where a global or a macro could also give it."""

import re
from functools import cached_property

from indexer.analysis.change.tree import Tree
from indexer.analysis.change.version import name_pattern
from indexer.analysis.check.absences import Absence
from indexer.kinds import Flag
from indexer.languages.layout import ancestors, join

_LANGUAGES = ("javascript", "typescript", "tsx")
_MODULE = re.compile(r"(?m)^(?:import|export) ")
_SEVERAL_WORDS = re.compile(r"[a-z]+[A-Z]\w+")
# Of the globals of browsers, Node and test runners, those that are spelled so.
_GLOBAL = re.compile(
    r"(?:request|cancel)(?:AnimationFrame|IdleCallback)|(?:add|remove)EventListener|dispatchEvent"
    r"|get(?:ComputedStyle|Selection)|(?:scroll|move|resize)(?:To|By)|matchMedia|postMessage"
    r"|(?:set|clear)(?:Timeout|Interval|Immediate)|createImageBitmap|reportError|importScripts"
    r"|(?:before|after)(?:Each|All)|(?:en|de)codeURI\w*|is(?:NaN|Finite)|spyOn\w*|show\w+Picker"
)
_IMPORTS_BY_ITSELF = re.compile(r'"[^"]*(?:nuxt|nitro|auto-?import|unimport|wxt|meteor)[^"]*"\s*:')
_MAKES_GLOBALS = re.compile(
    r"assign\(\s*(?:globalThis|window|global)\b"
    r"|(?:globalThis|window|global)(?: as any\))?\[\w+\] *=[^=]"
)
_DECLARED = r"\b(?:(?:declare|global)\b[^\n]*|ProvidePlugin[^)]*)\bNAME\b"


class Unimported:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree

    def lacks_import(self, absence: Absence) -> bool:
        """A call or a tag of what another module exports. A class may well be the platform's."""
        tree, user, name = self._tree, absence.user, absence.name
        text = tree.read(user.path)
        if (
            absence.use != "call"
            or user.language.name not in _LANGUAGES
            or not _MODULE.search(text)
        ):
            return False
        is_tag = name[0].isupper() and re.search(rf"(?<![\w$])<{re.escape(name)}\b", text)
        if not (is_tag or _SEVERAL_WORDS.fullmatch(name)) or _GLOBAL.fullmatch(name):
            return False
        named = [one for one in tree.graph.named(name) if one.family == "javascript"]
        tops = [one for one in named if one.qualified == name and one.file != user.path]
        if any(one.flags & Flag.GLOBAL or ".d." in one.file for one in tops):
            return False
        if not any(one.role == "source" and not one.flags & Flag.PRIVATE for one in tops):
            return False
        manifests = (join(folder, "package.json") for folder in ancestors(user.path))
        if any(
            one in tree.files and _IMPORTS_BY_ITSELF.search(tree.read(one)) for one in manifests
        ):
            return False
        declared = re.compile(_DECLARED.replace("NAME", re.escape(name)))
        texts = map(tree.read, tree.of_family("javascript"))
        return not (
            self._makes_globals or any(name in one and declared.search(one) for one in texts)
        )

    def lacks_use(self, absence: Absence) -> bool:
        """A call of a Rust function of the tree, which the file spells in no other way."""
        text, word = self._tree.read(absence.user.path), name_pattern(absence.name)
        may_give_it = rf"{word}(?!\(|::<)|\bfn +{word}|macro_rules!|include!"
        if absence.use != "call" or re.search(may_give_it, text):
            return False
        is_standard = absence.name.startswith(("size_of", "align_of"))
        named = [] if is_standard else self._tree.graph.named(absence.name)
        return any((one.family, one.kind) == ("rust", "function") for one in named)

    @cached_property
    def _makes_globals(self) -> bool:
        texts = map(self._tree.read, self._tree.of_family("javascript"))
        return any(map(_MAKES_GLOBALS.search, texts))
