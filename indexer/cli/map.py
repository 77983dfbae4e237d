"""`mapgen map`."""

import click

from indexer.cli.common import json_option, not_found_as_json, open_index
from indexer.render import budget as render

budget_option = click.option(
    "--budget",
    type=click.IntRange(min=1),
    metavar="TOKENS",
    help="At most this many tokens a document (default: `budget` in mapgen.toml, or 2000).",
)


@click.command()
@click.argument("path", default="")
@budget_option
@json_option
def map(path: str, budget: int | None, as_json: bool) -> None:
    """Print the map of the repository or a folder, or a file's outline.

    \b
    Example: mapgen map shop/billing --budget 800
    """
    if not as_json:
        click.echo(open_index().map(path, budget=budget), nl=False)
        return
    with not_found_as_json(as_json, path=path):
        click.echo(render.as_json(open_index().map_data(path, budget=budget)))
