"""The MCP server: the command line's answers as tools. Only `serve` imports this, as it is slow."""

import asyncio
import inspect
import re
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import AbstractAsyncContextManager, nullcontext
from functools import wraps
from importlib.metadata import version
from typing import Any, Literal

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from indexer.analysis.limits import DEFAULT_LIMIT, MAX_DEPTH, SHOWN_LINES
from indexer.index import Index, MapgenError, NotFoundError, cards, changes
from indexer.index.base import check_counts
from indexer.render import resume as notes
from indexer.render.call_tree import render_call_trees
from indexer.render.callers import render_callers
from indexer.render.card import render_card
from indexer.render.check import render_check
from indexer.render.excerpts import render_shown
from indexer.render.impact import render_impact
from indexer.render.matches import render_matches
from indexer.render.text import one_line

_INSTRUCTIONS = """\
An index of the checkout at {root}, and of no other worktree. It refreshes itself before every \
answer. Start a task with card, and a new or compacted session with resume. Prefer callers and \
show to grep and whole files. Record constraints and decisions with note. After an edit, use \
check and impact.
A symbol is a name, Class.method, path::Class.method or path:line. A limit of 0 lists \
all. Where an answer suggests a command such as `mapgen callers --in DIR`, the tool of that name \
does the same; --in is `within`."""
_WRITERS = ("card", "note")


class _Tools:
    """Each public method is a tool, and its docstring is what the agent reads."""

    def __init__(self, index: Index) -> None:
        self._index = index

    def card(
        self,
        text: str,
        focus: tuple[str, ...] = (),
        avoid: tuple[str, ...] = (),
        name: str | None = None,
        after: str | None = None,
        save: bool = True,
    ) -> str:
        """Find the files, functions and tests for a task. Use it first, before any search.

        text is a sentence or a whole issue, with its tracebacks. focus puts paths or symbols
        first, and avoid keeps paths out. A saved card becomes the current task, under name: pass
        save=false for a side question. after names an earlier task whose result to include.
        """
        card = self._index.card(text, focus=focus, avoid=avoid, name=name, after=after, save=save)
        return render_card(card, cards.DEFAULT_BUDGET)

    def map(self, path: str = "", budget: int | None = None) -> str:
        """Describe the repository: its parts, central types and commands to build and test.

        With a folder as path it zooms in, and with a file it gives that file's outline. budget
        is in tokens.
        """
        return self._index.map(path, budget=budget)

    def callers(
        self,
        symbol: str,
        within: str = "",
        tests: bool = False,
        depth: int = 1,
        limit: int = DEFAULT_LIMIT,
    ) -> str:
        """List the code that calls a symbol, resolved through imports and types.

        Use it before changing a function. within keeps the callers under a path, and tests those
        in tests. depth follows the callers' callers. Unproved calls are marked likely or possible.
        """
        if depth == 1:
            found = self._index.callers(symbol, limit=limit, within=within, tests=tests)
            return render_callers(found, limit)
        if tests:
            raise MapgenError("tests has no depth; impact finds the tests further up")
        trees = self._index.caller_tree(symbol, depth=_steps(depth), limit=limit, within=within)
        return render_call_trees(trees, limit)

    def callees(
        self, symbol: str, within: str = "", depth: int = 1, limit: int = DEFAULT_LIMIT
    ) -> str:
        """List what a symbol calls in this repository, and where each callee is defined."""
        trees = self._index.callees(symbol, depth=_steps(depth), limit=limit, within=within)
        return render_call_trees(trees, limit)

    def show(self, target: str, outline: bool = False, limit: int = SHOWN_LINES) -> str:
        """Give the code of a symbol, a file or path:FROM-TO, with line numbers.

        It costs less than reading the file. outline lists a class's or a file's members instead.
        """
        return render_shown(self._index.show(target, limit=limit), limit, outline=outline)

    def search(
        self,
        pattern: str,
        regex: bool = False,
        word: bool = False,
        ignore_case: bool = False,
        within: tuple[str, ...] = (),
        languages: tuple[str, ...] = (),
        limit: int = DEFAULT_LIMIT,
    ) -> str:
        """Find text in the repository: definitions first, then source, tests and vendored code.

        pattern is plain text unless regex is set. within takes files, folders and globs.
        """
        found = self._index.search(
            pattern,
            regex=regex,
            word=word,
            ignore_case=ignore_case,
            within=within,
            languages=languages,
            limit=limit,
        )
        return render_matches(found, limit)

    def impact(
        self,
        targets: tuple[str, ...] = (),
        since: str | None = None,
        depth: int | None = None,
        limit: int = changes.IMPACT_LIMIT,
    ) -> str:
        """List the code and tests that a change reaches, and the command that runs those tests.

        With no targets (symbols or files), the change is the uncommitted one. since is a git ref
        whose later commits count too.
        """
        found = self._index.impact(targets, since=since, depth=depth, limit=limit)
        return render_impact(found, capped=0 < limit <= changes.IMPACT_LIMIT)

    def check(self, since: str | None = None, limit: int = changes.CHECK_LIMIT) -> str:
        """Find the mistakes in the uncommitted change. Use it after editing.

        It finds uses of names that do not exist or were removed, repeated functions, and edits to
        files that should be left alone. since is a git ref whose later commits count too.
        """
        found = self._index.check(since=since, limit=limit)
        return render_check(found, capped=0 < limit <= changes.CHECK_LIMIT)

    def note(
        self,
        kind: Literal["goal", "constraint", "decision", "done", "next", "gotcha"],
        text: str,
        why: str = "",
        rejected: tuple[str, ...] = (),
        supersedes: tuple[str, ...] = (),
        task: str | None = None,
    ) -> str:
        """Write down, for the current task, what must outlive your context. Do it as you go.

        A decision or constraint takes why, and a decision the options it rejected. supersedes has
        the ids of notes that no longer hold. Put code names in backticks. This runs nothing: for
        a done with evidence, run `mapgen note done TEXT --verify COMMAND` in a shell.
        """
        return notes.render_noted(
            self._index.note(
                kind, text, why=why, rejected=rejected, supersedes=supersedes, task=task
            )
        )

    def resume(self, task: str | None = None, budget: int = notes.DEFAULT_BUDGET) -> str:
        """Recall the current task: goal, constraints, decisions, progress and the next step.

        Use it first in a new session and after compaction. budget is in tokens (0: all).
        """
        return notes.render_resume(self._index.resume(task), budget)


def _steps(depth: int) -> int:
    if not 1 <= depth <= MAX_DEPTH:
        raise MapgenError(f"depth is {depth}; give 1 to {MAX_DEPTH}")
    return depth


class _Server(MCPServer):
    async def call_tool(self, name: str, arguments: dict[str, Any], context: Any = None) -> Any:
        """The SDK drops unknown arguments in silence, and refuses those that are nearly right."""
        if not name.startswith("_") and (method := vars(_Tools).get(name)):
            _, *known = inspect.signature(method).parameters.values()
            names = [one.name for one in known]
            if unknown := [key for key in arguments if key not in names]:
                raise ToolError(f"{name} has no {', '.join(unknown)}; it takes {', '.join(names)}")
            defaults = {one.name: one.default for one in known}
            arguments = {
                key: _shaped(value, defaults[key])
                for key, value in arguments.items()
                # Some models fill in every field.
                if value not in (None, "", [], [""]) or defaults[key] is inspect.Parameter.empty
            }
        return await super().call_tool(name, arguments, context)


def _shaped(value: object, default: object) -> object:
    """A text and a list of one stand for each other."""
    if default == () and _is_one_item(value):
        return [value]
    return value[0] if default == "" and isinstance(value, list) and len(value) == 1 else value


def _is_one_item(value: object) -> bool:
    """Some clients send a list as its JSON. A path such as `[id]/page.ts` is none."""
    return isinstance(value, str) and not re.match(r'\[\s*(?:"|\]\Z)', value)


def serve(root: str) -> None:
    """Answer on standard input and output until the input closes."""
    server = _Server(
        "mapgen",
        instructions=_INSTRUCTIONS.format(root=one_line(root, 500)),
        version=version("mapgen"),
        log_level="WARNING",
    )
    in_turn = asyncio.Lock()  # notes that are sent together are stored in their order
    for name in (name for name in vars(_Tools) if not name.startswith("_")):
        method = getattr(_Tools(Index(root)), name)
        hints = ToolAnnotations(
            read_only_hint=name not in _WRITERS, destructive_hint=False, open_world_hint=False
        )
        server.add_tool(
            _in_thread(root, method, in_turn if name in _WRITERS else nullcontext()),
            description=inspect.getdoc(method),
            annotations=hints,
            structured_output=False,  # or the text would be sent twice
        )
    server.run("stdio")


def _in_thread(
    root: str, method: Callable[..., str], turn: AbstractAsyncContextManager[None]
) -> Callable[..., object]:
    """A first build can be long. It must hold up neither other requests nor the exit."""

    def work(answer: Future[str], arguments: dict[str, object]) -> None:
        if answer.set_running_or_notify_cancel():
            try:
                answer.set_result(_answer(root, method.__name__, arguments))
            except Exception as error:
                answer.set_exception(error)

    @wraps(method)
    async def tool(**arguments: object) -> str:
        answer = Future[str]()
        async with turn:
            # Python waits at exit for the threads of a pool, but not for a daemon.
            threading.Thread(target=work, args=(answer, arguments), daemon=True).start()
            return await asyncio.wrap_future(answer)

    return tool


def _answer(root: str, name: str, arguments: dict[str, object]) -> str:
    warnings: list[str] = []
    try:
        check_counts(**{key: one for key, one in arguments.items() if isinstance(one, int)})
        text = getattr(_Tools(Index(root, on_warning=warnings.append)), name)(**arguments)
    except NotFoundError as error:
        nearest = f". Nearest: {', '.join(error.nearest)}" if error.nearest else ""
        raise ToolError(f"{error}{nearest}") from error
    except (MapgenError, OSError) as error:
        raise ToolError(str(error)) from error
    # An agent does not see the server's standard error.
    text = "\n".join([text.rstrip("\n"), *(f"warning: {one_line(one, 500)}" for one in warnings)])
    return text.encode(errors="backslashreplace").decode()
