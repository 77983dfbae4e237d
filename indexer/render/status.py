"""`mapgen status`, as text and as JSON."""

from collections import Counter
from itertools import islice

from indexer.analysis.limits import STATUS_ITEMS
from indexer.analysis.status import NO_PARSER, Remark, Status
from indexer.render.budget import as_json, fit, is_capped
from indexer.render.text import count, listed, one_line

_WIDTH = 500


def _lists(status: Status) -> dict[str, list[Remark]]:
    return {
        "parse_errors": status.parse_errors,
        "unresolved_imports": status.unresolved_imports,
        "unlinked": status.unlinked,
        "skipped": status.skipped,
        "left_out": status.left_out,
    }


def _longest(status: Status) -> int:
    return max(len(status.outside_imports), *map(len, _lists(status).values()))


def render_status(status: Status, limit: int = STATUS_ITEMS) -> str:
    path, reason = one_line(status.path, _WIDTH), one_line(status.reason or "", _WIDTH)
    if not status.is_indexed:
        return f"{path}: not indexed: {reason}"

    def render(most: int) -> str:
        lines = _file(status, path, reason) if status.role else _folder(status, path)
        lines += _remarks(
            "Syntax errors (the rest of the code is indexed)", status.parse_errors, most
        )
        lines += _remarks("Unresolved imports", status.unresolved_imports, most)
        lines += _remarks("Not linked (their calls are only possible ones)", status.unlinked, most)
        if outside := status.outside_imports:
            names = [one_line(name, 60) for name in islice(outside, most)]
            lines.append(f"Imports from outside the tree: {listed(names, len(outside))}")
        kinds = Counter(one.detail.partition(":")[0] for one in status.skipped).most_common()
        told = ", ".join(f"{number:,} {kind}" for kind, number in kinds)
        lines += _remarks(f"Skipped ({told})", status.skipped, most)
        lines += _remarks("Ignored or excluded", status.left_out, most)
        if not (status.parse_errors or status.unresolved_imports or status.unlinked):
            lines.append("No syntax errors, and no unresolved imports.")
        lines += [] if status.path else _tools(status)
        if most < _longest(status):
            lines.append("More: `mapgen status PATH` narrows, --limit 0 lists all.")
        return "\n".join(lines)

    return fit(render, limit or _longest(status), is_capped=is_capped(limit, STATUS_ITEMS))


def _file(status: Status, path: str, reason: str) -> list[str]:
    (language,) = status.languages
    language = "text only (no parser)" if language == NO_PARSER else language
    return [
        f"{path}: indexed, {language}, {count(status.lines, 'line')}",
        f"Role: {status.role}: {reason}",
    ]


def _folder(status: Status, path: str) -> list[str]:
    totals = f"{count(status.files, 'file')} indexed, {count(status.lines, 'line')}"
    width = max(map(len, status.languages), default=0)
    return [f"{path}/: {totals}" if path else totals] + [
        f"  {name:{width}}  {', '.join(f'{files:,} {role}' for role, files in roles.items())}"
        for name, roles in status.languages.items()
    ]


def _remarks(title: str, remarks: list[Remark], most: int) -> list[str]:
    if not remarks:
        return []
    part = f", the first {most}" if most < len(remarks) else ""
    return [f"{title}: {len(remarks):,}{part}"] + [
        f"  {one_line(one.path)}{f':{one.line}' if one.line else ''}  {one_line(one.detail)}"
        for one in remarks[:most]
    ]


def _tools(status: Status) -> list[str]:
    git = "found" if status.git else "not found"
    listing = "it lists the files" if status.used_git else "the files are listed without it"
    ripgrep = "found" if status.ripgrep else "not found; `mapgen search` needs `rg` on the PATH"
    return [f"git: {git}; {listing}", f"ripgrep: {ripgrep}"]


def status_json(status: Status, limit: int = STATUS_ITEMS) -> str:
    lists = _lists(status)
    totals = {name: len(items) for name, items in lists.items()}

    def render(most: int) -> str:
        return as_json(
            {
                **vars(status),
                **{name: items[:most] for name, items in lists.items()},
                "outside_imports": dict(islice(status.outside_imports.items(), most)),
                "totals": {**totals, "outside_imports": len(status.outside_imports)},
            }
        )

    return fit(render, limit or _longest(status), is_capped=is_capped(limit, STATUS_ITEMS))
