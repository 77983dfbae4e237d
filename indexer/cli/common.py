"""What the commands share: options, the index, and printing."""

import json
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TextIO, TypeVar

import click

from indexer.errors import NotFoundError
from indexer.index import Index
from indexer.render.budget import fitted_json
from indexer.render.text import one_line

_Command = TypeVar("_Command", bound=Callable[..., Any])
_BAR_WIDTH = 30
# A refresh of fewer files is over before a bar could be read.
_MIN_BAR_FILES = 50
_DASHED_SENTENCE = re.compile(r"-[^\s=]*\s")


class TextCommand(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """A sentence that starts with a dash, as in "--force is ignored", is no option."""
        spaced = [f" {one}" if _DASHED_SENTENCE.match(one) else one for one in args]
        return super().parse_args(ctx, spaced)


def given_text(words: tuple[str, ...], root: str) -> str:
    """The words of a TEXT argument, or standard input for `-`."""
    from indexer.scan.content import program_text
    from indexer.settings import load_settings

    # Python hands over the bytes of an argument that it could not decode as surrogates.
    typed = " ".join(words).encode(errors="surrogateescape")
    data = sys.stdin.buffer.read() if words == ("-",) else typed
    text = program_text(data, load_settings(root))
    if "\ufffd" in text:
        warn("some of the text is unreadable; give it as UTF-8, or set `encoding` in mapgen.toml")
    return text


def json_option(command: _Command) -> _Command:
    return click.option("--json", "as_json", is_flag=True, help="Print JSON.")(command)


def limit_option(default: int, what: str) -> Callable[[_Command], _Command]:
    return click.option(
        "--limit",
        type=click.IntRange(min=0),
        default=default,
        metavar="N",
        help=f"At most N {what} (default {default}; 0: all).",
    )


def within_option(help_: str) -> Callable[[_Command], _Command]:
    return click.option(
        "--in", "within", multiple=True, type=click.Path(), callback=_last_path, help=help_
    )


def _last_path(context: click.Context, option: click.Parameter, paths: tuple[str, ...]) -> str:
    if len(set(paths)) > 1:
        warn(f"--in takes one path here, so only {paths[-1]} counts")
    return paths[-1] if paths else ""


def open_index(jobs: int | None = None) -> Index:
    directory = click.get_current_context().find_root().obj
    progress = _show_progress if sys.stderr.isatty() else None
    return Index(directory, jobs=jobs, on_warning=warn, on_progress=progress)


def warn(message: str) -> None:
    try:
        click.echo(f"mapgen: {one_line(message, 500)}", err=True)
    except BrokenPipeError:  # no one reads the warnings, but the work must go on
        silence(sys.stderr)


def silence(stream: TextIO) -> None:
    """For a stream that no one reads any more, and that the exit would flush."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def print_json(record: object) -> None:
    """Print a record; dataclasses become objects."""
    click.echo(json.dumps(record, ensure_ascii=False, default=vars))


@contextmanager
def not_found_as_json(as_json: bool, **empty: object) -> Iterator[None]:
    """With --json, an unknown name still gets an answer that a program can read."""
    try:
        yield
    except NotFoundError as error:
        if as_json:
            click.echo(fitted_json({**empty, "error": str(error), "nearest": error.nearest}))
        raise


def _show_progress(stage: str, done: int, total: int) -> None:
    if total < _MIN_BAR_FILES or (done % _MIN_BAR_FILES and done != total):
        return
    bar = ("#" * (_BAR_WIDTH * done // total)).ljust(_BAR_WIDTH, "-")
    line = "" if done == total else f"{stage} [{bar}] {done:,}/{total:,}"
    click.echo(f"\r\x1b[K{line}", err=True, nl=False)
