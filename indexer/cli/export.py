"""`mapgen export`."""

import json
import sys
from typing import get_args

import click

from indexer.analysis.diagram import Level
from indexer.cli.common import limit_option, open_index, within_option
from indexer.render.diagram import FORMATS


@click.command()
@click.option(
    "--format", "form", type=click.Choice(["jsonl", *FORMATS]), default="jsonl", show_default=True
)
@click.option(
    "--level", type=click.Choice(get_args(Level)), help="A diagram's nodes (default: folder)."
)
@within_option("Draw only what is under PATH.")
@limit_option(0, "nodes in a diagram, the best connected")
def export(form: str, level: Level | None, within: str, limit: int) -> None:
    """Print the whole graph, as data or as a diagram.

    jsonl has a line for each symbol and each resolved call. The other formats draw how folders,
    files or symbols depend on each other. The output is not capped: send it to a file.

    \b
    Example: mapgen export --format jsonl > graph.jsonl
             mapgen export --format mermaid --level folder --in src --limit 20
    """
    if form != "jsonl":
        lines = FORMATS[form](open_index().diagram(level or "folder", within=within, limit=limit))
    elif level in ("folder", "file") or within or limit:
        raise click.UsageError("jsonl is the whole graph; for a part, choose another --format.")
    else:
        lines = map(json.JSONEncoder().encode, open_index().export())
    sys.stdout.writelines(f"{line}\n" for line in lines)
