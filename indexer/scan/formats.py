"""The formats in which manifests are written. A broken one says nothing."""

import ast
import configparser
import json
import re
import warnings
from contextlib import suppress

import tomli

from indexer.scan.manifests import is_named


def parsed(text: str, *, toml: bool = False) -> object:
    """JSON or TOML, and None if it is broken."""
    try:
        return tomli.loads(text) if toml else json.loads(text)
    except (ValueError, RecursionError):
        return None


def parsed_ini(*contents: str) -> dict[str, dict[str, str]]:
    parser = configparser.ConfigParser(
        interpolation=None, strict=False, inline_comment_prefixes="#"
    )
    sections = {}
    for content in contents:
        with suppress(configparser.Error):
            parser.read_string(content)
            sections = {name: dict(parser[name]) for name in parser.sections()}
    return sections


def parsed_script(source: str) -> ast.AST:
    """A setup.py, which is never run."""
    with (
        suppress(SyntaxError, ValueError, RecursionError, MemoryError),
        warnings.catch_warnings(action="ignore"),
    ):
        return ast.parse(source)
    return ast.Module([], [])


def is_strict_manifest(path: str) -> bool:
    """Whether it is JSON or TOML to its own tools. A tsconfig may hold more than JSON does."""
    return path.endswith(("package.json", "composer.json", ".toml")) and is_named(path)


def manifest_error_line(path: str, text: str) -> int:
    """Where a strict manifest stops parsing; 0 if it is sound or empty."""
    try:
        tomli.loads(text) if path.endswith(".toml") else json.loads(text.rstrip() or "{}")
    except (ValueError, RecursionError) as error:
        line = re.search(r"\bline (\d+)", str(error))
        return int(line[1]) if line else len(text.splitlines())
    return 0
