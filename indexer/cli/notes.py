"""`mapgen note`, `mapgen resume` and `mapgen tasks`."""

import re

import click

from indexer.cli.common import (
    TextCommand,
    given_text,
    json_option,
    limit_option,
    open_index,
    print_json,
)
from indexer.render.budget import fitted_json, is_capped
from indexer.render.resume import (
    DEFAULT_BUDGET,
    render_noted,
    render_resume,
    render_tasks,
    resume_json,
)
from indexer.tasks.notes import KINDS

_TASKS_LIMIT = 30
_UNDECODED = re.compile("[\udc80-\udcff]")
_task_option = click.option("--task", metavar="NAME", help="This task, not the current one.")


@click.command(cls=TextCommand)
@click.argument("kind", type=click.Choice(KINDS, case_sensitive=False))
@click.argument("text", nargs=-1, required=True, metavar="TEXT")
@click.option("--why", default="", metavar="TEXT", help="The reason for a decision or constraint.")
@click.option("--rejected", multiple=True, metavar="TEXT", help="An option that a decision drops.")
@click.option("--supersedes", multiple=True, metavar="ID", help="An entry that no longer holds.")
@click.option("--verify", default="", metavar="CMD", help="For done: run CMD and note its result.")
@_task_option
@json_option
def note(
    kind: str,
    text: tuple[str, ...],
    why: str,
    rejected: tuple[str, ...],
    supersedes: tuple[str, ...],
    verify: str,
    task: str | None,
    as_json: bool,
) -> int:
    """Write down what must outlive an agent's context.

    A TEXT of `-` is read from standard input. The exit code is 1 when the command of --verify
    fails; that is noted too.

    \b
    Example: mapgen note decision "Round once" --why "Lines drift" --rejected "Round each line"
             mapgen note done "Cart.total rounds once" --verify "pytest tests/test_cart.py"
    """
    index = open_index()

    def typed(words: str) -> str:
        """Plain words are noted even when the settings, which name the encoding, are broken."""
        return given_text((words,), index.root) if _UNDECODED.search(words) else words

    noted = index.note(
        kind,
        given_text(text, index.root) if text == ("-",) else typed(" ".join(text)),
        why=typed(why),
        rejected=list(map(typed, rejected)),
        supersedes=supersedes,
        verify=verify,
        task=task,
    )
    if as_json:
        click.echo(fitted_json(noted))
    else:
        click.echo(render_noted(noted))
    return int(bool(verify) and noted.note.has_failed)


@click.command()
@_task_option
@click.option(
    "--budget",
    type=click.IntRange(min=0),
    default=DEFAULT_BUDGET,
    metavar="TOKENS",
    help=f"At most this many tokens (default {DEFAULT_BUDGET}; 0: all).",
)
@json_option
def resume(task: str | None, budget: int, as_json: bool) -> None:
    """Print what a new or compacted agent needs to go on.

    Lines with `!!` name code that is gone, or a step that was not shown to work.

    \b
    Example: mapgen resume
    """
    answer = open_index().resume(task)
    if as_json:
        click.echo(resume_json(answer, budget))
    else:
        click.echo(render_resume(answer, budget))


@click.group(invoke_without_command=True, subcommand_metavar="[switch NAME | close [NAME]]")
@limit_option(_TASKS_LIMIT, "tasks")
@json_option
def tasks(limit: int, as_json: bool) -> None:
    """List, switch and close tasks.

    A star marks the current task of this worktree.

    \b
    Example: mapgen tasks switch fix-rounding
    """
    if click.get_current_context().invoked_subcommand:
        return
    found = open_index().tasks()
    if as_json:
        listing = {"total": len(found), "tasks": found[: limit or None]}
        click.echo(fitted_json(listing, is_capped=is_capped(limit, _TASKS_LIMIT)))
    else:
        click.echo(render_tasks(found, limit))


@tasks.command()
@click.argument("name")
@json_option
def switch(name: str, as_json: bool) -> None:
    """Make a task the current one, even a closed one."""
    open_index().switch_task(name)
    _confirm({"current": name}, f"{name} is the current task", as_json)


@tasks.command()
@click.argument("name", required=False)
@json_option
def close(name: str | None, as_json: bool) -> None:
    """Close a task (default: the current one). Its files stay."""
    closed = open_index().close_task(name)
    _confirm({"closed": closed}, f"closed {closed}", as_json)


def _confirm(record: dict[str, str], text: str, as_json: bool) -> None:
    """`--json` may stand before the subcommand too."""
    group = click.get_current_context().parent
    if as_json or (group and group.params["as_json"]):
        print_json(record)
    else:
        click.echo(text)
