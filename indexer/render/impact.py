"""`mapgen impact`, as text."""

from itertools import groupby
from typing import TYPE_CHECKING

from indexer.render.text import command_line, count, one_line

if TYPE_CHECKING:
    from indexer.analysis.impact.reach import Impact, Reached

# Characters for each part, so that the whole stays within 10,000.
_NAMES_BUDGET, _LIST_BUDGET = 500, 2700
_CHAIN_ENDS = 2


def render_impact(answer: "Impact", *, capped: bool = True) -> str:
    """`capped` drops the entries that would make the answer too long."""
    totals = answer.totals
    if not any(totals.values()):
        return "No code has changed. Name a symbol or a file, or give --since REF."
    named = (
        ("Changed", answer.changed, totals["changed"]),
        ("Removed", answer.removed, totals["removed"]),
        ("Not code, so not traced", answer.untraced, totals["untraced"]),
    )
    blocks = [_names(title, ids, total, capped) for title, ids, total in named if ids]
    code, tests = _rows(answer.code, capped), _rows(answer.tests, capped)
    files = count(totals["test_files"], "file")
    if answer.changed or answer.removed:
        blocks.append(_section("Code", code, totals["code"], "", "no other code reaches it"))
        blocks.append(_section("Tests", tests, totals["tests"], f" in {files}", "none found"))
    footer = []
    if answer.command:
        is_all = len(answer.test_files) == totals["test_files"]
        which = "" if is_all else f" the nearest {len(answer.test_files):,} of {files}"
        footer.append(f"Run{which}: {command_line(answer.command)}")
    if not answer.is_complete:
        footer.append(
            "Long chains and those through widely used code were cut: --depth 0 follows all."
        )
    if len(code) < totals["code"] or len(tests) < totals["tests"]:
        footer.append("More: --limit 0 lists all.")
    return "\n\n".join(filter(None, [*blocks, "\n".join(footer)]))


def _within(lines: list[str], budget: int, capped: bool) -> list[str]:
    size = 0
    return [line for line in lines if not capped or (size := size + len(line) + 2) <= budget]


def _names(title: str, ids: list[str], total: int, capped: bool) -> str:
    """Each path once, followed by its symbols."""
    items = []
    for path, group in groupby(ids, lambda one: one.partition("::")[0]):
        names = [one.partition("::")[2] or "(top level)" for one in group]
        first = path if names == ["(top level)"] else f"{path}: {names[0]}"
        items += [f"\n  {one_line(first, 300)}", *(f", {one_line(n)}" for n in names[1:])]
    shown = _within(items, _NAMES_BUDGET, capped)
    rest = f"\n  and {total - len(shown):,} more (--limit 0)" if len(shown) < total else ""
    return f"{title}:{''.join(shown)}{rest}"


def _rows(reached: list["Reached"], capped: bool) -> list[str]:
    return _within([_row(one) for one in reached], _LIST_BUDGET, capped)


def _row(one: "Reached") -> str:
    names = [one_line(_short(each), 80) for each in one.chain]
    if one.id == one.file:
        names[0] = "(top level)"
    if len(names) > 2 * _CHAIN_ENDS + 2:
        names[_CHAIN_ENDS:-_CHAIN_ENDS] = [f"({len(names) - 2 * _CHAIN_ENDS} more)"]
    label = "changed" if not one.distance else "" if one.confidence == "exact" else one.confidence
    row = f"  {one_line(one.file, 300)}:{one.line}  {' > '.join(names)}"
    return f"{row}  [{label}]" if label else row


def _short(symbol: str) -> str:
    path, _, name = symbol.partition("::")
    return name or path.rpartition("/")[2]


def _section(title: str, rows: list[str], total: int, where: str, empty: str) -> str:
    if not total:
        return f"{title}: {empty}"
    number = f"{total:,}" if len(rows) == total else f"the nearest {len(rows):,} of {total:,}"
    return "\n".join([f"{title}: {number}{where}", *rows])
