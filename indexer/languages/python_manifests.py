"""What a Python project's manifests say of imports."""

import ast
import re
from collections.abc import Iterator
from itertools import chain

from indexer.languages.layout import Layout, join
from indexer.scan.manifests import PYTHON_PROJECT_FILES, dependency_lists

# The settings of pytest, setuptools, Poetry and the type checkers that name source folders.
_PATHS = re.compile(r"\b(?:pythonpath|where|from|mypy_path|extraPaths)(?=[\"']?\s*[=:]|\Z)")
_PACKAGE_FOLDERS = re.compile(r"package[-_]dir")
_REQUIREMENTS = re.compile(r"(?:\b\w+-?)?(?:dependencies|_requires)|dependency-groups")
_REQUIREMENT = re.compile(r"(?m)^[ \t]*+([A-Za-z][\w.-]*+)")
_AFFIX = re.compile(r"^py(?:thon_)?|_python$")


def source_folders(layout: Layout) -> Iterator[str]:
    for manifest, value in _settings(layout, _PATHS):
        # One string may list several.
        written = re.findall(r"[\w./-]+", value) if isinstance(value, str) else _strings(value)
        yield from (join(manifest, "..", folder) for folder in written)


def package_folders(layout: Layout) -> Iterator[tuple[str, str]]:
    """The folders of setuptools' `package_dir`, by package. That of "" holds all the others."""
    for manifest, value in _settings(layout, _PACKAGE_FOLDERS):
        if isinstance(value, str):
            value = dict(re.findall(r"([\w.]*+)[ \t]*=[ \t]*([^,\n]*[^,\s])", value))
        for package, folder in value.items() if isinstance(value, dict) else ():
            if isinstance(folder, str):
                yield package, join(manifest, "..", folder)


def required_names(layout: Layout) -> Iterator[str]:
    """The libraries that any project requires, spelled as their modules mostly are."""
    listed = (one for _, value in _settings(layout, _REQUIREMENTS) for one in _required(value))
    lists = chain.from_iterable(dependency_lists(layout.paths).values())
    for text in chain(listed, map(layout.read, lists)):
        for name in _REQUIREMENT.findall(text):
            plain = name.lower().replace("-", "_")
            yield from (plain, _AFFIX.sub("", plain))


def _required(value: object) -> Iterator[str]:
    """A table has a list for each group, or in Poetry a version for each library."""
    if not isinstance(value, dict):
        yield from _strings(value)
        return
    for name, inner in value.items():
        yield from _strings(inner) if isinstance(inner, list) else [name]


def _strings(value: object) -> list[str]:
    if isinstance(value, list):
        return [text for one in value for text in _strings(one)]
    return [value] if isinstance(value, str) else []


def _settings(layout: Layout, key: re.Pattern[str]) -> Iterator[tuple[str, object]]:
    """The values of such keys, at any depth, each with its manifest."""
    for path in chain.from_iterable(map(layout.named, PYTHON_PROJECT_FILES)):
        text = layout.read(path)
        waiting = [_content(path, text)] if key.search(text) else []
        for value in waiting:
            if isinstance(value, dict):
                yield from ((path, one) for name, one in value.items() if key.fullmatch(name))
                waiting += value.values()
            elif isinstance(value, list):
                waiting += value


def _content(path: str, text: str) -> object:
    from indexer.scan.formats import parsed, parsed_ini, parsed_script

    if path.endswith(".py"):
        return [_written(one) for one in ast.walk(parsed_script(text)) if _has_keys(one)]
    return parsed(text, toml=True) if path.endswith(".toml") else parsed_ini(text)


def _has_keys(node: ast.AST) -> bool:
    return isinstance(node, ast.Assign | ast.Call | ast.Dict)


def _written(node: ast.AST, depth: int = 3) -> object:
    """The constants of a piece of code, under the names that it gives them."""
    pairs: list[tuple[object, ast.AST]]
    match node:
        case ast.Constant(value):
            return value
        case _ if not depth:
            return None
        case ast.Assign([ast.Name(name)], assigned):
            pairs = [(name, assigned)]
        case ast.Call(keywords=keywords):
            pairs = [(one.arg, one.value) for one in keywords]
        case ast.Dict(keys, values):
            pairs = list(zip((one and _written(one, 0) for one in keys), values, strict=True))
        case _:
            return [_written(one, depth - 1) for one in ast.iter_child_nodes(node)]
    return {key: _written(one, depth - 1) for key, one in pairs if isinstance(key, str)}
