"""Where a symbol stands in the outline of its file."""

from collections.abc import Mapping

from indexer.analysis.spelling import owner_prefix
from indexer.store.graph import StoredSymbol

MAX_SCRIPT_FUNCTION_LINES = 150


def is_wrapper(function: StoredSymbol) -> bool:
    """In JavaScript a whole class, component or module may be written as one long function."""
    is_long = function.end_line - function.start_line > MAX_SCRIPT_FUNCTION_LINES
    return is_long and function.family == "javascript"


def nesting(symbol: StoredSymbol, by_row: Mapping[int, StoredSymbol]) -> tuple[int, str]:
    """How many definitions enclose it, and its owner if that is none of them.

    A method has such an owner where it is defined apart from its type.
    """
    holders, outer = [], symbol
    while outer.kind != "file":
        outer = by_row[outer.parent]
        if outer.name and outer.kind not in ("file", "namespace"):
            holders.append(outer)
    implied = f"{owner_prefix(holders[0])}{holders[0].name}." if holders else ""
    return len(holders), owner_prefix(symbol).removeprefix(implied).removesuffix(".")
