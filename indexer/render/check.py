"""`mapgen check`, as text."""

from indexer.analysis.check.findings import Check
from indexer.render.text import count, one_line

# Leaves room for the closing lines within 10,000 characters.
_BUDGET = 8500
_UNPARSED_SHOWN = 3


def render_check(answer: Check, *, capped: bool = True) -> str:
    """`capped` drops the findings that would make the answer too long."""
    lines, size = [], 0
    for one in answer.findings:
        line = f"{one_line(one.file, 300)}:{one.line}: {one.rule}: {one_line(one.message, 400)}"
        size += len(line) + 1
        if capped and size > _BUDGET:
            break
        lines.append(line)
    files = count(answer.files, "changed file")
    if not answer.files:
        return "Nothing has changed in the indexed files. To check commits, give --since REF."
    if len(lines) < answer.total:
        rules = ", ".join(f"{number:,} {rule}" for rule, number in answer.counts.items())
        total = f"Listed {len(lines):,} of {answer.total:,} findings ({rules})"
        lines.append(f"{total} in {files}; --limit 0 lists all.")
    else:
        lines.append(f"{count(answer.total, 'finding') if lines else 'No findings'} in {files}.")
    if answer.unparsed:
        shown = ", ".join(map(one_line, answer.unparsed[:_UNPARSED_SHOWN]))
        rest = len(answer.unparsed) - _UNPARSED_SHOWN
        more = f" and {rest:,} more (--json lists them)" if rest > 0 else ""
        lines.append(f"New names are not checked in files that do not parse: {shown}{more}.")
    return "\n".join(lines)
