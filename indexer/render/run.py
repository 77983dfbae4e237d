"""`mapgen run`, as text and as JSON."""

from collections.abc import Sequence

from indexer.analysis.digest import LogError, LogLine
from indexer.analysis.limits import DEFAULT_LIMIT
from indexer.render.budget import as_json, fit, is_capped
from indexer.render.text import count, one_line
from indexer.runner import Run

_WIDTH, _DETAIL_WIDTH = 300, 150


def _clipped(lines: Sequence[LogLine], capped: bool) -> list[LogLine]:
    return [LogLine(o.line, one_line(o.text, _WIDTH if capped else len(o.text))) for o in lines]


def _clipped_errors(errors: list[LogError], capped: bool) -> list[LogError]:
    return [
        LogError(line.line, line.text, [one_line(text, _DETAIL_WIDTH) for text in error.details])
        for error, line in zip(errors, _clipped(errors, capped), strict=True)
    ]


def render_run(run: Run, limit: int = DEFAULT_LIMIT) -> str:
    capped = is_capped(limit, DEFAULT_LIMIT)

    def render(most: int) -> str:
        tail = _clipped(run.tail[len(run.tail) - most :], capped)
        lines = []
        if errors := [one for one in run.errors if one.line <= run.lines - most]:
            lines.append(f"First errors ({count(run.total_errors, 'line')} like these in all):")
            for one in _clipped_errors(errors, capped):
                lines += [f"  {one.line}: {one.text}", *(f"      {text}" for text in one.details)]
        if most < run.lines:
            lines.append(f"Last {most:,} of {run.lines:,} lines:")
        lines += [one.text for one in tail]
        return "\n".join([*lines, f"Exit code {run.exit_code}. Whole output: {run.log}"])

    return fit(render, len(run.tail), is_capped=capped)


def run_json(run: Run, limit: int = DEFAULT_LIMIT) -> str:
    capped = is_capped(limit, DEFAULT_LIMIT)

    def render(most: int) -> str:
        tail = _clipped(run.tail[len(run.tail) - most :], capped)
        return as_json({**vars(run), "errors": _clipped_errors(run.errors, capped), "tail": tail})

    return fit(render, len(run.tail), is_capped=capped)
