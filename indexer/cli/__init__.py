"""The `mapgen` command: a thin face over the Python API."""

import gc
import os
import sqlite3
import sys
from importlib import import_module

import click

from indexer.errors import MapgenError, NotFoundError
from indexer.render.text import one_line

# By heading in the help: each command and its module. A module loads only when its command runs.
_COMMANDS = {
    "Before a task": {"build": "build", "map": "map", "card": "card", "confusables": "confusables"},
    "Look up": {
        "callers": "callers",
        "callees": "callees",
        "show": "show",
        "search": "search",
        "status": "status",
        "export": "export",
    },
    "After a change": {"impact": "impact", "check": "check", "run": "run"},
    "Remember": {"note": "notes", "resume": "notes", "tasks": "notes"},
    "Set up agents": {"install": "install", "uninstall": "install", "serve": "serve"},
}
_MODULES = {name: module for group in _COMMANDS.values() for name, module in group.items()}
# By command, or for any, the options whose nearest spelling would mislead.
_MISPLACED = {
    ("", "-C"): "-C goes before the command.",
    ("mapgen", "--json"): "--json goes after the command.",
    ("mapgen export", "--json"): "No such option '--json'; JSON lines are `--format jsonl`.",
}
_GC_THRESHOLD = 500_000
_MESSAGE_WIDTH = 1000
_BROKEN_PIPE = 141


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        command: click.Command = getattr(
            import_module(f"indexer.cli.{_MODULES[cmd_name]}"), cmd_name
        )
        return command

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:  # click would exit with 1, which here means "not found"
            return _end_output()

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for heading, names in _COMMANDS.items():
            commands = filter(None, (self.get_command(ctx, name) for name in names))
            with formatter.section(heading):
                formatter.write_dl(
                    [(one.name or "", one.get_short_help_str(70)) for one in commands]
                )


@click.group(cls=_Commands, name="mapgen", context_settings={"help_option_names": ["-h", "--help"]})
@click.option("-C", "directory", default=".", metavar="DIR", help="Run as if started in DIR.")
@click.version_option(package_name="mapgen", message="mapgen %(version)s")
@click.pass_context
def cli(context: click.Context, directory: str) -> None:
    """A map, a call graph and task cards of a repository, for coding agents.

    Every command brings the index up to date by itself. `mapgen COMMAND --help` has an example.
    """
    context.obj = directory


def main() -> None:
    for name, mode in {"stdin": "r", "stdout": "w", "stderr": "w"}.items():
        if getattr(sys, name) is None:  # whoever started the command has closed it
            setattr(sys, name, open(os.devnull, mode, encoding="utf-8"))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    # A query is over before a collection could free anything, and so is the one at exit.
    gc.set_threshold(_GC_THRESHOLD)
    code = _run()
    gc.freeze()
    sys.exit(code)


def _run() -> int:
    try:
        code = cli.main(prog_name="mapgen", standalone_mode=False)
        sys.stdout.flush()
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return error.exit_code
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "mapgen"
        option = error.option_name if isinstance(error, click.NoSuchOption) else ""
        message = _MISPLACED.get((command, option)) or _MISPLACED.get(("", option))
        message = message or " ".join(error.format_message().split())
        return _fail(f"{message} See `{command} --help`.", 2)
    except NotFoundError as error:
        return _fail(
            "\n  ".join([f"{error}. Nearest:", *error.nearest]) if error.nearest else error, 1
        )
    except (MapgenError, click.ClickException) as error:
        return _fail(error, 2)
    except BrokenPipeError:
        return _end_output()
    except sqlite3.Error as error:
        return _fail(f"the cache failed ({error}); check the space, or delete .mapgen/cache/", 2)
    except OSError as error:
        return _fail(
            f"{error.filename or 'output'}: {error.strerror}; check space and permissions", 2
        )
    return code if isinstance(code, int) else 0


def _end_output() -> int:
    from indexer.cli.common import silence

    silence(sys.stdout)
    return _BROKEN_PIPE


def _fail(message: object, code: int) -> int:
    lines = (one_line(line, _MESSAGE_WIDTH) for line in str(message).split("\n"))
    click.echo("mapgen: " + "\n".join(lines), err=True)
    return code
