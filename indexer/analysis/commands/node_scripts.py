"""What a package's own script gives a test runner, without which its tests may not load."""

import re
import shlex
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from indexer.languages.tables import table

# Options that select, watch or report are left out.
_WITH_VALUE = re.compile(
    r"--(?:config|require|import|(?:experimental-)?loader|env(?:ironment|-file)?|root(?:Dir)?"
    r"|ui|file|timeout|conditions)|-[cr]"
)
_SWITCH = re.compile(r"--(?:experimental-(?!test-cov)[\w-]+|globals|runInBand|exit|forceExit)")
_VARIABLE = re.compile(r"[A-Za-z_]\w*=[^$`]*")
_KIND = re.compile(r"[/.](e2e|integration|unit|functional|acceptance)(?=/|[-.](?:spec|test)\.)")
_SIGNS = {"&&", "||", ";", "|", "&"}


class Setup(NamedTuple):
    before: list[str]  # `env` and its variables
    options: list[str]
    words: list[str]  # all of the script's command


def setup_for(package: object, runner: str, path: str) -> Setup:
    """From the script that is named after a part of the path, as `test:e2e` is, or else `test`."""
    scripts = table(package, "scripts")
    kinds = _KIND.findall(f"/{path.lower()}")
    named = [one for one in scripts if one.removeprefix("test:") in kinds]
    for name in [*named, "test"]:
        commands = list(_commands(scripts, name))
        places = ((words, _position(runner, words)) for words in commands)
        if found := [_setup(runner, words, at) for words, at in places if at is not None]:
            # Which of several runs is this file's, or in which folder, the script does not show.
            is_clear = all(one[:2] == found[0][:2] for one in found)
            if is_clear and not any(words[:1] == ["cd"] for words in commands):
                return found[0]
            break
    return Setup([], [], [])


def _commands(scripts: dict[str, object], name: str, depth: int = 2) -> Iterator[list[str]]:
    """A script's commands, with those of the scripts that it runs."""
    script, words = scripts.get(name), []
    lexer = shlex.shlex(
        script if isinstance(script, str) else "", posix=True, punctuation_chars=True
    )
    lexer.whitespace_split = True
    with suppress(ValueError):
        words = list(lexer)
    ends = [-1, *(at for at, word in enumerate(words) if word in _SIGNS), len(words)]
    for command in (words[start + 1 : end] for start, end in pairwise(ends)):
        is_script = command[:1] in (["npm"], ["yarn"], ["pnpm"]) and command[-1] in scripts
        if not is_script:
            yield command
        elif depth:
            yield from _commands(scripts, command[-1], depth - 1)


def _position(runner: str, words: list[str]) -> int | None:
    if runner == "node":
        programs = (at for at, word in enumerate(words) if word in ("node", "tsx"))
        return next(programs, None) if "--test" in words else None
    program = re.compile(rf"(?:.*/)?_?{runner}(?:\.m?js)?")
    return next((at for at, word in enumerate(words) if program.fullmatch(word)), None)


def _setup(runner: str, words: list[str], at: int) -> Setup:
    variables = list(filter(_VARIABLE.fullmatch, words[:at]))
    if own := [one for one in filter(_SWITCH.fullmatch, words[:at]) if "experimental" in one]:
        variables.append("NODE_OPTIONS=" + " ".join(own))
    return Setup(["env", *variables] if variables else [], _options(runner, words[at:]), words)


def _options(runner: str, words: list[str]) -> list[str]:
    found = []
    for word, after in pairwise([*words, "-"]):
        name, equals, value = word.partition("=")
        is_colour = name == "-c" and runner in ("mocha", "tap")
        is_computed = any(sign in (value or after) for sign in "$`")
        if _WITH_VALUE.fullmatch(name) and not (is_colour or is_computed):
            if equals:
                found.append(word)
            elif not after.startswith("-"):
                found += [word, after]
        elif _SWITCH.fullmatch(name):
            found.append(word)
    return found
