"""What the commands that take a SYMBOL share."""

from contextlib import AbstractContextManager

import click

from indexer.analysis.limits import MAX_DEPTH
from indexer.cli.common import not_found_as_json

depth_option = click.option(
    "--depth",
    type=click.IntRange(1, MAX_DEPTH),
    default=1,
    metavar="N",
    help="Follow the calls for N steps, as a tree.",
)


def unknown_symbol_as_json(as_json: bool) -> AbstractContextManager[None]:
    return not_found_as_json(as_json, total=0, definitions=[])
