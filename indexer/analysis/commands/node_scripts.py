"""What a package's own script gives a test runner, without which its tests may not load."""

import re
import shlex
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, pairwise, takewhile
from typing import NamedTuple

from indexer.analysis.manifests.records import text
from indexer.languages.tables import table

# Options that select, watch or report are left out.
_WITH_VALUE = re.compile(
    r"--(?:config|require|import|(?:experimental-)?loader|env(?:ironment|-file)?|root(?:Dir)?"
    r"|ui|file|timeout|conditions)|-[cr]"
)
_SHORT = {"mocha": {"-u": "--ui", "-t": "--timeout", "-c": "--color"}, "tap": {"-c": "--color"}}
_IS_COMPUTED = re.compile(r"[$`]|^~")
_LOADERS = ("dotenv", "dotenvx", "env-cmd")
_LAUNCHERS = ("npx", "node", "cross-env", "nyc", "c8", "npm", "pnpm", "yarn")
_SWITCH = re.compile(r"--(?:experimental-(?!test-cov)[\w-]+|globals|runInBand|exit|forceExit)")
_VARIABLE = re.compile(r"[A-Za-z_]\w*=[^$`]*")
_KIND = re.compile(r"[/.](e2e|integration|unit|functional|acceptance)(?=/|[-.](?:spec|test)\.)")
_SIGNS = re.compile(r"[&|;()]+")
_SUBSHELL = re.compile(r"\(cd [^()]*\)")
_FOLDER_SEPARATOR = re.compile(r"\\(?=[\w.])")  # in a script for Windows


class Setup(NamedTuple):
    before: list[str]  # `env` and its variables
    loader: list[str]
    options: list[str]
    words: list[str]  # all of the script's command


class _Run(NamedTuple):
    variables: list[str]
    loader: list[str]
    options: list[list[str]]  # each with its value
    words: list[str]


def setup_for(package: object, runner: str, path: str) -> Setup:
    """From the script that is named after a part of the path, as `test:e2e` is, or else `test`."""
    scripts = table(package, "scripts")
    kinds = _KIND.findall(f"/{path.lower()}")
    named = [one for one in scripts if one.removeprefix("test:") in kinds]
    for name in [*named, "test"]:
        commands = list(_commands(package, name, runner))
        places = ((words, _position(runner, words)) for words in commands)
        if found := [_run(runner, words, at) for words, at in places if at is not None]:
            if any("cd" in words for words in commands):
                break  # in which folder the runner starts, the script does not show
            return _shared(found)
    return Setup([], [], [], [])


def _shared(runs: list[_Run]) -> Setup:
    """Which of several runs is a file's, the script does not show."""
    first = runs[0]
    variables = [one for one in first.variables if all(one in run.variables for run in runs)]
    options = (one for one in first.options if all(one in run.options for run in runs))
    return Setup(
        ["env", *variables] if variables else [],
        first.loader if all(run.loader == first.loader for run in runs) else [],
        list(chain.from_iterable(options)),
        first.words,
    )


def _commands(package: object, name: str, runner: str, depth: int = 2) -> Iterator[list[str]]:
    """A script's commands, with those of the scripts that it runs, each after its variables."""
    script, words = _FOLDER_SEPARATOR.sub("/", text(package, "scripts", name)), []
    script = _SUBSHELL.sub(lambda one: one[0] if runner in one[0] else "", script)
    lexer = shlex.shlex(script, posix=True, punctuation_chars=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    with suppress(ValueError):
        words = list(takewhile(lambda word: not word.startswith("#"), lexer))
    ends = [-1, *(at for at, word in enumerate(words) if _SIGNS.fullmatch(word)), len(words)]
    exported: list[str] = []
    for command in (words[start + 1 : end] for start, end in pairwise(ends)):
        if command[:1] in (["export"], ["set"]):
            exported += command[1:]
        elif not (called := _called_script(package, command)):
            yield exported + command
        elif depth:
            before, inner, after = called
            *first, last = [*_commands(package, inner, runner, depth - 1)] or [[]]
            yield from (exported + before + one for one in [*first, last + after])


def _called_script(package: object, words: list[str]) -> tuple[list[str], str, list[str]] | None:
    """For `A=b npm run unit -- -c x`: the words before `npm`, the script, and its arguments."""
    start = next((at for at, one in enumerate(words) if one in ("npm", "yarn", "pnpm")), len(words))
    scripts = table(package, "scripts")
    for at, word in enumerate(words[start + 1 :], start + 1):
        if word in scripts:
            return words[:start], word, words[at + 1 :]
        if not (word.startswith(("run", "-")) or words[at - 1] == "--loglevel"):
            break
    return None


def _position(runner: str, words: list[str]) -> int | None:
    if runner == "node":
        programs = (at for at, word in enumerate(words) if word in ("node", "tsx"))
        return next(programs, None) if "--test" in words else None
    program = re.compile(rf"(?:.*/)?_?{runner}(?:\.m?js)?")
    return next((at for at, word in enumerate(words) if program.fullmatch(word)), None)


def _run(runner: str, words: list[str], at: int) -> _Run:
    before = words[:at]
    variables = dict(one.split("=", 1) for one in before if _VARIABLE.fullmatch(one))
    if own := [one for one in filter(_SWITCH.fullmatch, before) if "experimental" in one]:
        variables["NODE_OPTIONS"] = " ".join([variables.get("NODE_OPTIONS", ""), *own]).strip()
    assigned = list(map("=".join, variables.items()))
    return _Run(assigned, _loader(before), _options(runner, words[at:]), words)


def _loader(words: list[str]) -> list[str]:
    """The program that takes the runner's variables from a file, as `dotenv -e .env --` does."""
    start = next((at for at, word in enumerate(words) if word in _LOADERS), len(words))
    found = list(takewhile(lambda word: word not in _LAUNCHERS, words[start:]))
    return [] if any(map(_IS_COMPUTED.search, found)) else found


def _options(runner: str, words: list[str]) -> list[list[str]]:
    found = []
    for word, after in pairwise([*words, "-"]):
        name, equals, value = word.partition("=")
        name = _SHORT.get(runner, {}).get(name, name)
        if _WITH_VALUE.fullmatch(name) and not _IS_COMPUTED.search(value or after):
            if equals:
                found.append([word])
            elif not after.startswith("-"):
                found.append([word, after])
        elif _SWITCH.fullmatch(name):
            found.append([word])
    return found
