"""The attributes above a Rust item, and whether its `cfg` holds in the usual build."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from indexer.kinds import Flag
from indexer.languages.reader import Reader
from indexer.languages.rust_conditions import holds

_TEST = re.compile(r"#\[(?:cfg\((?:all\()?|\w+::)?test\b")


def attributes(reader: Reader, item: Node) -> Iterator[str]:
    return map(reader.text, attribute_nodes(item))


def attribute_nodes(item: Node) -> Iterator[Node]:
    above = item.prev_named_sibling
    while above and (above.is_extra or above.type == "attribute_item"):
        if not above.is_extra:
            yield above
        above = above.prev_named_sibling


def attribute_flags(reader: Reader, item: Node) -> int:
    # Looking back is slow, and many files have no such attribute.
    if all(reader.source.find(mark, 0, item.start_byte) < 0 for mark in (b"#[cfg(", b"test]")):
        return 0
    texts = list(attributes(reader, item))
    is_selected = all(holds(text) for text in texts if text.startswith("#[cfg("))
    is_test = any(map(_TEST.match, texts))
    return (0 if is_selected else Flag.UNSELECTED) | (Flag.TEST if is_test else 0)
