"""`mapgen impact`."""

import click

from indexer.cli.common import json_option, limit_option, not_found_as_json, open_index
from indexer.index.changes import IMPACT_LIMIT
from indexer.render.budget import fitted_json, is_capped
from indexer.render.impact import render_impact


@click.command()
@click.argument("targets", metavar="[SYMBOL|FILE]...", nargs=-1)
@click.option("--since", metavar="REF", help="Also trace the commits since REF.")
@click.option(
    "--depth",
    type=click.IntRange(min=0),
    metavar="N",
    help="Follow at most N steps (default: until the answer gets too wide; 0: all).",
)
@limit_option(IMPACT_LIMIT, "entries in each list")
@json_option
def impact(
    targets: tuple[str, ...], since: str | None, depth: int | None, limit: int, as_json: bool
) -> None:
    """List the code and the tests that a change reaches.

    With no SYMBOL or FILE, that is the uncommitted change. The nearest come first, each with the
    chain that leads to the change, and then a command that runs the tests.

    \b
    Example: mapgen impact Cart.total
    """
    with not_found_as_json(as_json, changed=[], code=[], tests=[]):
        answer = open_index().impact(targets, since=since, depth=depth, limit=limit)
    capped = is_capped(limit, IMPACT_LIMIT)
    if as_json:
        click.echo(fitted_json(answer, is_capped=capped))
    else:
        click.echo(render_impact(answer, capped=capped))
