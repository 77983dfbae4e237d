"""`mapgen confusables`."""

from functools import partial

import click

from indexer.analysis.limits import DEFAULT_LIMIT
from indexer.cli.common import json_option, limit_option, not_found_as_json, open_index
from indexer.render.budget import fit, is_capped
from indexer.render.confusables import confusables_json, render_listing


@click.command()
@click.argument("path", default="")
@limit_option(DEFAULT_LIMIT, "groups")
@json_option
def confusables(path: str, limit: int, as_json: bool) -> None:
    """List the files that can be taken for one another, and how they differ.

    With PATH, only the groups that have a member at or under it.

    \b
    Example: mapgen confusables services/auth
    """
    with not_found_as_json(as_json, total=0, groups=[]):
        found = open_index().confusables(path, limit=limit)
    render = partial(confusables_json if as_json else render_listing, found)
    click.echo(fit(render, len(found.groups), is_capped=is_capped(limit, DEFAULT_LIMIT)))
