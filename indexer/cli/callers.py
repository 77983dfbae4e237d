"""`mapgen callers`."""

import click

from indexer.analysis.limits import DEFAULT_LIMIT
from indexer.cli.common import json_option, limit_option, open_index, within_option
from indexer.cli.symbols import depth_option, unknown_symbol_as_json
from indexer.render.callers import callers_json, render_callers


@click.command()
@click.argument("symbol")
@within_option("Only the callers under PATH.")
@click.option("--tests", is_flag=True, help="Only the callers in tests.")
@depth_option
@limit_option(DEFAULT_LIMIT, "callers")
@json_option
def callers(symbol: str, within: str, tests: bool, depth: int, limit: int, as_json: bool) -> None:
    """List the code that calls a symbol.

    SYMBOL is a name, Class.method, a dotted module path, an id (path::Class.method) or
    path:line. A type also gets its subtypes, a method its overrides, and a file what imports it.

    \b
    Example: mapgen callers Cart.total
    """
    if tests and depth > 1:
        raise click.UsageError(
            "--tests has no --depth; `mapgen impact` finds the tests further up."
        )
    with unknown_symbol_as_json(as_json):
        if depth == 1:
            answer = open_index().callers(symbol, limit=limit, within=within, tests=tests)
            click.echo((callers_json if as_json else render_callers)(answer, limit))
        else:
            from indexer.render.call_tree import call_trees_json, render_call_trees

            trees = open_index().caller_tree(symbol, depth=depth, limit=limit, within=within)
            click.echo((call_trees_json if as_json else render_call_trees)(trees, limit))
