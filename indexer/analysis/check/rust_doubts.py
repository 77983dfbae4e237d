"""The names of a Rust module that no item in its file shows."""

import posixpath
import re

from indexer.analysis.change.tree import Tree
from indexer.analysis.check.absences import Absence
from indexer.link.values import Module

_WORD = re.compile(r"[A-Z][a-z\d]*")
_MAKES_TYPES = re.compile(
    r"derive\([^)]*(?:Builder|Discriminants|Iter|Archive)"
    r"|#\[(?!derive|cfg|allow|expect|doc|repr|non_exhaustive|serde|must_use|deprecated)"
)


def may_be_unseen(tree: Tree, absence: Absence) -> bool:
    name, owner = absence.name, absence.owner
    if isinstance(owner, Module):
        home = owner.symbol.unit
        # A `use` is judged where it stands: a macro may make what it leads to.
        if any(one.kind == "import" and one.parent is owner.symbol for one in home.named(name)):
            return True
        if re.search(
            rf"\b(?:extern crate |proc_macro_derive\(){re.escape(name)}\b", tree.read(home.path)
        ):
            return True
    return _may_be_made(tree, name) or _has_other_parent(tree, absence.user.path)


def _may_be_made(tree: Tree, name: str) -> bool:
    """By a macro on a type whose name it holds, as `CartBuilder` holds `Cart`."""
    words = _WORD.findall(name)
    stems = {"".join(one) for one in (words[1:], words[:-1], words[:-2]) if one}
    types = (one for stem in stems for one in tree.graph.named(stem) if one.family == "rust")
    headings = (tree.read(o.file).split("\n")[o.start_line - 1 : o.line] for o in types)
    return any(_MAKES_TYPES.search(" ".join(lines)) for lines in headings)


def _has_other_parent(tree: Tree, path: str) -> bool:
    """The resolver takes `super` from the file's place, which `#[path]` overrides."""
    name = posixpath.basename(path)
    loading = re.compile(rf'\bpath *= *"(?:[^"\n]*/)?{re.escape(name)}"')
    texts = map(tree.read, tree.of_family("rust") if "super::" in tree.read(path) else ())
    return any(name in text and loading.search(text) for text in texts)
