"""`mapgen card`."""

import click
from click.core import ParameterSource

from indexer.cli.common import TextCommand, given_text, json_option, not_found_as_json, open_index
from indexer.index.cards import DEFAULT_BUDGET, DEFAULT_FILES, DEFAULT_FUNCTIONS, MIN_BUDGET
from indexer.render.budget import fitted_json, is_capped
from indexer.render.card import render_card


@click.command(cls=TextCommand)
@click.argument("text", nargs=-1, required=True)
@click.option("--focus", multiple=True, metavar="PATH|SYMBOL", help="Put this first; repeatable.")
@click.option("--avoid", multiple=True, metavar="PATH", help="Not to be touched; repeatable.")
@click.option("--verify", metavar="CMD", help="The command that checks the work.")
@click.option("--after", metavar="NAME", help="Include the result of this earlier task.")
@click.option("--name", metavar="NAME", help="The task's name (default: from its first words).")
@click.option("--no-save", is_flag=True, help="Print the card only.")
@click.option(
    "--files",
    type=click.IntRange(min=0),
    default=DEFAULT_FILES,
    metavar="N",
    help=f"At most N files (default {DEFAULT_FILES}; 0: all that were ranked).",
)
@click.option(
    "--functions",
    type=click.IntRange(min=0),
    default=DEFAULT_FUNCTIONS,
    metavar="N",
    help=f"At most N functions (default {DEFAULT_FUNCTIONS}; 0: all that were ranked).",
)
@click.option(
    "--budget",
    type=click.IntRange(min=MIN_BUDGET),
    default=DEFAULT_BUDGET,
    metavar="TOKENS",
    help=f"The most that the Markdown may take (default {DEFAULT_BUDGET}).",
)
@json_option
def card(
    text: tuple[str, ...],
    focus: tuple[str, ...],
    avoid: tuple[str, ...],
    verify: str | None,
    after: str | None,
    name: str | None,
    no_save: bool,
    files: int,
    functions: int,
    budget: int,
    as_json: bool,
) -> None:
    """Find the files, functions and tests for a task.

    TEXT is a sentence or a whole issue, with any tracebacks, paths and code; `-` reads it from
    standard input. The card is saved as .mapgen/tasks/NAME/CARD.md and becomes the current task.

    \b
    Example: mapgen card "Cart.total ignores the discount on gift cards"
    """
    index = open_index()
    with not_found_as_json(as_json, files=[], functions=[], tests=[]):
        answer = index.card(
            given_text(text, index.root),
            focus=focus,
            avoid=avoid,
            verify=verify,
            after=after,
            name=name,
            save=not no_save,
            files=files,
            functions=functions,
            budget=budget,
        )
    if as_json:
        click.echo(
            fitted_json(answer, is_capped=is_capped(budget, DEFAULT_BUDGET) and not _has_counts())
        )
    else:
        click.echo(render_card(answer, budget), nl=False)


def _has_counts() -> bool:
    """Whoever says how many files or functions to list gets them all."""
    source = click.get_current_context().get_parameter_source
    return ParameterSource.COMMANDLINE in (source("files"), source("functions"))
