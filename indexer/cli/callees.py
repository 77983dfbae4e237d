"""`mapgen callees`."""

import click

from indexer.analysis.limits import DEFAULT_LIMIT
from indexer.cli.common import json_option, limit_option, open_index, within_option
from indexer.cli.symbols import depth_option, unknown_symbol_as_json
from indexer.render.call_tree import call_trees_json, render_call_trees


@click.command()
@click.argument("symbol")
@within_option("Only the callees under PATH.")
@depth_option
@limit_option(DEFAULT_LIMIT, "callees")
@json_option
def callees(symbol: str, within: str, depth: int, limit: int, as_json: bool) -> None:
    """List what a symbol calls.

    Each row gives the line of the first call, the callee and where it is defined. Calls that
    leave the repository are not listed. SYMBOL is written as for `callers`.

    \b
    Example: mapgen callees Checkout.confirm --depth 2
    """
    with unknown_symbol_as_json(as_json):
        answer = open_index().callees(symbol, depth=depth, limit=limit, within=within)
    click.echo((call_trees_json if as_json else render_call_trees)(answer, limit))
