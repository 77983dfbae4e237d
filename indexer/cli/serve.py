"""`mapgen serve`."""

import os
import signal
from pathlib import Path

import click

from indexer.cli.common import open_index


@click.command()
def serve() -> None:
    """Offer the commands as MCP tools, on standard input and output.

    An agent starts this itself once `mapgen install` has set it up. It indexes on first use,
    runs no commands, and ends when its input closes.

    \b
    Example: mapgen -C ~/shop serve
    """
    root = open_index().root
    # An exception would wait for the thread that reads the input. The index survives a kill.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # The server may outlive the folder that it was started in, and no worker starts without one.
    os.chdir(Path(root).anchor)
    from indexer import mcp

    mcp.serve(root)
