"""The other object behind a Ruby method that `belongs_to`, `delegate` or their like make."""

import re
from functools import partial

from tree_sitter import Node

from indexer.facts import Op, Space
from indexer.languages import forms
from indexer.languages.reader import Draft, Reader
from indexer.languages.ruby_expressions import top_constant

_CLASS_NAME = re.compile(r"""(?:["']|:(?!:))?(::)?([A-Z]\w*(?:::\w+)*)(?:["']|\.name|\.to_s)?""")
_PREFIX = re.compile(r"""true|[:"'](\w+)["']?""")
_MAX_OPTIONS = 24
_ENDINGS = {
    "people": "person",
    "children": "child",
    "movies": "movie",
    "ies": "y",
    **{f"{end}es": end for end in ("ss", "x", "ch", "sh", "ias", "bus", "nus", "pus", "tus")},
    "s": "",
}


def delegate(reader: Reader, draft: Draft, maker: str) -> None:
    """The method calls its namesake on another object."""
    node, name, options = draft.node, draft.definition.name, _options(reader, draft.node)
    first = (node.parent and node.parent.named_child(0)) or node
    holder = (options.get("to", "") if maker == "delegate" else reader.text(first)).strip(":'\"")
    if prefix := _PREFIX.fullmatch(options.get("prefix", "")):
        draft.definition.name = f"{prefix[1] or holder}_{name}"

    def target() -> int:
        this = reader.this(node)
        if holder == "class":
            held = forms.class_of(reader, this)
        elif holder.startswith("@"):
            held = forms.member(reader, this, holder)
        elif holder[:1].islower():
            held = forms.call_of(reader, forms.member(reader, this, holder, Space.CALL), ())
        else:
            held = Op.UNKNOWN
        # Only a plain call is guessed, and the guess would fall on this very method.
        return forms.member(reader, held, name, Space.CALL | Space.VALUE * (holder != "class"))

    draft.value = lambda: forms.call_of(reader, target(), ())
    draft.on_ready = partial(reader.add_site, "call", name, node, target)


def _options(reader: Reader, symbol: Node) -> dict[str, str]:
    """The named arguments beside a symbol, as they are written."""
    last = symbol.parent.named_children[-_MAX_OPTIONS:] if symbol.parent else []
    pairs = (map(one.child_by_field_name, ("key", "value")) for one in last)
    return {
        reader.text(key).lstrip(":"): reader.text(value) for key, value in pairs if key and value
    }


def singular(name: str) -> str:
    for plural, ending in _ENDINGS.items():
        if name.endswith(plural):
            return name.removesuffix(plural) + ending
    return name


def associated(reader: Reader, symbol: Node, name: str) -> int:
    """The model of an association: the one that its options name, or else that of its own name."""
    options = _options(reader, symbol)
    is_open = "source" in options or options.get("polymorphic", "false") != "false"
    usual = "" if is_open else name.title().replace("_", "")
    given = _CLASS_NAME.fullmatch(options.get("class_name", usual))
    if not given:
        return Op.UNKNOWN
    first, *rest = given[2].split("::")
    start = top_constant(reader, first) if given[1] else reader.name(first, symbol, Space.TYPE)
    model = forms.instance(reader, forms.dotted(reader, start, rest, Space.TYPE))
    # The application may have its own rules for plurals.
    return model if "class_name" in options else forms.wrap(reader, Op.OF_TREE, model)
