"""A PHP class's own uses of a property that it no longer declares.

The resolver cannot tell, since it takes `$this->size = 1` for a declaration.
"""

import re
from collections import defaultdict
from collections.abc import Iterator

from tree_sitter import Node

from indexer.analysis.change.edits import Edit
from indexer.analysis.change.tree import Tree
from indexer.analysis.change.version import Version
from indexer.analysis.check.findings import Finding
from indexer.analysis.check.guards import is_asked_for
from indexer.analysis.check.removals import no_longer_provided
from indexer.languages.call_forms.base import field_text, text_of
from indexer.languages.forms import ancestors, child_of_type

_DECLARING = ("property_element", "property_promotion_parameter")
_TYPES = ("class_declaration", "anonymous_class", "trait_declaration")
_TAKES_ANY = re.compile(r"function &?__[gs]et\b|AllowDynamicProperties|\babstract class\b")


def undeclared_properties(tree: Tree, edits: list[Edit]) -> Iterator[Finding]:
    for edit, old, new in tree.rewritten(edits):
        if tree.files[edit.path].language != "php" or _TAKES_ANY.search(new.text):
            continue
        before, after = _declared(old), _declared(new)
        for line, name, holder in _uses(new):
            then, now = before[field_text(holder, "name")], after[field_text(holder, "name")]
            if name in then and name not in now and not _is_expected(name, new, edits):
                gained = now.keys() - then.keys()
                is_renamed = len(gained) == 1 == len(then.keys() - now.keys())
                if _stands_alone(holder) or (is_renamed and then[name]):
                    successor = gained.pop() if is_renamed else None
                    message = no_longer_provided(name, old.path, successor)
                    yield Finding(edit.path, line, "removed", message)


def _is_expected(name: str, version: Version, edits: list[Edit]) -> bool:
    """Whether the change declares it somewhere else, or the code knows that it may be absent."""
    word = rf"{re.escape(name)}\b"
    declared = re.compile(rf"(?:\b(?:public|protected|private|var)|@property)\b[^;(=]*\${word}")
    return is_asked_for(name, "php", version.text) or any(
        declared.search(one.new_text) for one in edits
    )


def _class_around(node: Node) -> Node | None:
    holder = next((one for one in ancestors(node) if one.type in _TYPES), None)
    return holder if holder and holder.type == "class_declaration" else None


def _declared(version: Version) -> defaultdict[str, dict[str, bool]]:
    """By class and name, whether the property is private."""
    found: defaultdict[str, dict[str, bool]] = defaultdict(dict)
    for token in version.tokens:
        variable = token.node.parent if token.text == "$" else None
        place = variable.parent if variable else None
        place = place.parent if place and place.type == "by_ref" else place
        if place and place.type in _DECLARING and (holder := _class_around(place)):
            statement = place.parent if place.type == "property_element" else place
            is_private = text_of(child_of_type(statement, "visibility_modifier")) == "private"
            found[field_text(holder, "name")][text_of(variable)[1:]] = is_private
    return found


def _uses(version: Version) -> Iterator[tuple[int, str, Node]]:
    for token in version.tokens:
        access = token.node.parent if token.node.type == "name" else None
        if not (access and access.type == "member_access_expression"):
            continue
        if field_text(access, "object") == "$this" and (holder := _class_around(access)):
            yield token.line, token.text, holder


def _stands_alone(holder: Node) -> bool:
    """Whether neither a parent nor a trait can declare its properties."""
    traits = child_of_type(holder.child_by_field_name("body"), "use_declaration")
    return not (traits or child_of_type(holder, "base_clause"))
