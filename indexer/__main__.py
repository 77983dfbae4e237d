"""Starts the `mapgen` command, also as `python -m indexer`, and ends it quietly on Ctrl-C."""

import signal
import sys
from types import FrameType

_INTERRUPTED = 130


def main() -> None:
    was_interrupted = False

    def interrupt(number: int, frame: FrameType | None) -> None:
        nonlocal was_interrupted
        was_interrupted = True
        raise KeyboardInterrupt

    if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:
        signal.signal(signal.SIGINT, interrupt)
    try:
        from indexer import cli

        cli.main()
    except (KeyboardInterrupt, Exception):
        # Libraries turn an interrupt into errors of their own.
        if not was_interrupted:
            raise
        sys.stderr.write("mapgen: interrupted\n")
        sys.exit(_INTERRUPTED)


if __name__ == "__main__":
    main()
