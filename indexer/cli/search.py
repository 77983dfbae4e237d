"""`mapgen search`."""

import re

import click

from indexer.analysis.limits import DEFAULT_LIMIT
from indexer.cli.common import json_option, limit_option, open_index, warn


class _DashedPattern(click.Command):
    """Reads a first word that starts with `-`, and is none of our options, as the pattern."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        options = {
            name: not option.is_flag
            for option in self.get_params(ctx)
            if isinstance(option, click.Option)
            for name in option.opts
        }
        position = 0
        while position < len(args) and (word := args[position]).startswith("-"):
            if word == "--":
                break
            if word.partition("=")[0] not in options and not re.fullmatch("-[iw]+", word):
                if "--" not in args:
                    others = [*args[:position], *args[position + 1 :]]
                    return self._parse_with_pattern(ctx, others, word)
                break
            position += 1 + options.get(word, False)
        return super().parse_args(ctx, args)

    def _parse_with_pattern(self, ctx: click.Context, others: list[str], pattern: str) -> list[str]:
        rest = super().parse_args(ctx, ["PATTERN", *others])
        ctx.params["pattern"] = pattern
        if ctx.params["paths"]:  # as in grep's `-n TEXT`
            warn(f"{pattern} is no option of search, so it is the pattern; `--` before it says so")
        return rest


@click.command(cls=_DashedPattern)
@click.argument("pattern")
@click.argument("paths", nargs=-1, metavar="[PATH]...", type=click.Path(readable=False))
@click.option("--regex", is_flag=True, help="PATTERN is a regular expression, in ripgrep's syntax.")
@click.option("-w", "--word", is_flag=True, help="Match whole words only.")
@click.option("-i", "--ignore-case", is_flag=True, help="Match in any letter case.")
@click.option(
    "--in",
    "within",
    multiple=True,
    type=click.Path(readable=False),
    help="Only this file, folder or glob; the same as a PATH after the pattern.",
)
@click.option(
    "--lang", "languages", multiple=True, metavar="NAME", help="Only this language or extension."
)
@limit_option(DEFAULT_LIMIT, "matches")
@json_option
def search(
    pattern: str,
    paths: tuple[str, ...],
    regex: bool,
    word: bool,
    ignore_case: bool,
    within: tuple[str, ...],
    languages: tuple[str, ...],
    limit: int,
    as_json: bool,
) -> None:
    """Find text in the indexed files.

    PATTERN is plain text unless --regex is given. Definitions come first, then source, tests,
    generated and vendored code. Exits with 1 when nothing matches. Needs ripgrep.

    \b
    Example: mapgen search -w tax_rate --in shop/ --lang python
    """
    from indexer.render.matches import matches_json, render_matches

    answer = open_index().search(
        pattern,
        regex=regex,
        word=word,
        ignore_case=ignore_case,
        within=paths + within,
        languages=languages,
        limit=limit,
    )
    click.echo((matches_json if as_json else render_matches)(answer, limit))
    click.get_current_context().exit(0 if answer.total else 1)
