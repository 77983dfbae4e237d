"""`mapgen run`."""

import signal

import click

from indexer.analysis.limits import DEFAULT_LIMIT
from indexer.cli.common import json_option, limit_option, open_index
from indexer.render.run import render_run, run_json


@click.command(context_settings={"allow_interspersed_args": False})
@click.argument("command", nargs=-1, required=True, metavar="-- COMMAND...")
@limit_option(DEFAULT_LIMIT, "last lines")
@json_option
def run(command: tuple[str, ...], limit: int, as_json: bool) -> None:
    """Run a build or a test, and print only what matters.

    Prints the first errors, the last lines and the path of a log with the whole output, and
    exits with the command's code. No shell reads COMMAND.

    \b
    Example: mapgen run -- pytest tests/test_cart.py
    """
    # A time limit sends this. Like Ctrl-C, it ends the command and leaves its output to read.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    answer = open_index().run(command, limit=limit)
    click.echo((run_json if as_json else render_run)(answer, limit))
    click.get_current_context().exit(answer.exit_code)
