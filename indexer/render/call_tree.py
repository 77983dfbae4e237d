"""`mapgen callees`, and `mapgen callers --depth`, as text and as JSON."""

from collections.abc import Iterator

from indexer.analysis.call_tree import Branch, CallTree, CallTrees, Direction
from indexer.analysis.limits import DEFAULT_LIMIT, DEFINITIONS
from indexer.render.budget import as_json, fit, is_capped
from indexer.render.callers import heading, labels, short_name
from indexer.render.text import count, one_line

_UNRESOLVED_NAMES = 12
_ID_WIDTH = 200
_MORE = "More: ask about a symbol further down, narrow with --in PATH, or use --limit 0."


def render_call_trees(answer: CallTrees, limit: int = DEFAULT_LIMIT) -> str:
    def render(most: int) -> str:
        trees = answer.definitions[:most]
        text = "\n\n".join("\n".join(_tree(tree, answer, most, limit)) for tree in trees)
        footer = []
        if rest := answer.total - len(trees):
            footer.append(f"{count(rest, 'more definition')}: name one as path::name.")
            others = [*(one.symbol for one in answer.definitions[most:]), *answer.others]
            footer += (f"  {one_line(one.id, _ID_WIDTH)}" for one in others[:DEFINITIONS])
        nodes: list[CallTree | Branch] = [*trees, *(b for t in trees for b in _walk(t.branches))]
        if any(len(_kept(node.branches, most)) < (node.total or 0) for node in nodes):
            footer.append(_MORE)
        return "\n".join([text, *footer])

    return fit(render, _size(answer), is_capped=is_capped(limit, DEFAULT_LIMIT))


def _walk(branches: list[Branch]) -> Iterator[Branch]:
    for branch in branches:
        yield branch
        yield from _walk(branch.branches)


def _size(answer: CallTrees) -> int:
    branches = sum(1 for tree in answer.definitions for _ in _walk(tree.branches))
    return max(branches, len(answer.definitions))


def _kept(branches: list[Branch], most: int) -> list[Branch]:
    return [branch for branch in branches if branch.order < most]


def _tree(tree: CallTree, answer: CallTrees, most: int, limit: int) -> Iterator[str]:
    direction, place = answer.direction, answer.within and f" under {one_line(answer.within)}"
    yield heading(tree.symbol)
    listed = len(_kept(tree.branches, most))
    part = f", {listed} listed" if listed < tree.total else ""
    if direction == "callers":
        possible = f"; {count(tree.possible, 'possible call')}, not followed" * bool(tree.possible)
        yield f"called by {count(tree.total, 'symbol')}{place}{part}{possible}"
    else:
        yield f"calls {count(tree.total, 'symbol')}{place or ' of this repository'}{part}"
    yield from _branches(tree.branches, direction, most, "  ")
    if names := tree.unresolved[: _UNRESOLVED_NAMES if limit else None]:
        more = f" and {len(tree.unresolved) - len(names)} more" * (names != tree.unresolved)
        yield f"unresolved: {', '.join(one_line(name, 60) for name in names)}{more}"


def _branches(
    branches: list[Branch], direction: Direction, most: int, indent: str
) -> Iterator[str]:
    for branch in _kept(branches, most):
        symbol, listed = branch.symbol, len(_kept(branch.branches, most))
        name, path = one_line(short_name(symbol.id), 80), one_line(symbol.file)
        if direction == "callers":
            row = f"{name}  {path}:{branch.line}"
        else:
            row = f"{branch.line}  {name}  {path}:{symbol.line}"
        notes = labels(branch.kind, branch.via, branch.confidence)
        notes += ["repeat"] if branch.is_repeat else []
        if listed < (branch.total or 0):
            notes.append(f"{listed} of {branch.total:,} {direction}")
        yield indent + row + (f"  [{', '.join(notes)}]" if notes else "")
        yield from _branches(branch.branches, direction, most, indent + "  ")


def call_trees_json(answer: CallTrees, limit: int = DEFAULT_LIMIT) -> str:
    direction = answer.direction

    def records(branches: list[Branch], most: int) -> list[dict[str, object]]:
        return [
            {
                "file": one.file,
                "line": one.line,
                direction.removesuffix("s"): one.symbol.id,
                "confidence": one.confidence,
                "kind": one.kind,
                "via": one.via,
                "is_repeat": one.is_repeat,
                "total": one.total,
                direction: records(one.branches, most),
            }
            for one in _kept(branches, most)
        ]

    def render(most: int) -> str:
        definitions = [
            {
                **vars(tree.symbol),
                "total": tree.total,
                "possible": tree.possible,
                "unresolved": tree.unresolved[: limit or None],
                direction: records(tree.branches, most),
            }
            for tree in answer.definitions[:most]
        ]
        return as_json({"total": answer.total, "definitions": definitions})

    return fit(render, _size(answer), is_capped=is_capped(limit, DEFAULT_LIMIT))
