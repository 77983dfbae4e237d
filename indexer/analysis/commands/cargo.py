"""The Cargo target and the module that a Rust file is part of, and the runs of its tests."""

import re
from collections.abc import Iterator
from posixpath import dirname, normpath
from typing import NamedTuple

from indexer.analysis.commands.cargo_features import feature_sets, is_open
from indexer.analysis.commands.run import Run
from indexer.analysis.commands.rust_items import Gate, read_items
from indexer.analysis.manifests.records import tables, text, texts
from indexer.analysis.manifests.tree import Tree
from indexer.languages.layout import join
from indexer.languages.tables import table
from indexer.scan.formats import parsed

# Each kind of target, the folder in which Cargo finds it, and the key that turns the search off.
_KINDS = (
    ("bin", "src/bin", "autobins"),
    ("test", "tests", "autotests"),
    ("example", "examples", "autoexamples"),
    ("bench", "benches", "autobenches"),
)


class _Target(NamedTuple):
    option: str  # that selects it
    required: list[str]  # features


class _Module(NamedTuple):
    target: _Target
    names: tuple[str, ...] = ()
    gate: Gate = ()


def cargo_runs(tree: Tree, path: str) -> list[Run]:
    folder = tree.nearest(path, "Cargo.toml")
    manifest = parsed(tree.text(folder + "Cargo.toml"), toml=True)
    targets = _targets(tree, folder, manifest)
    found = (_declared(tree, targets, path, is_near=is_near) for is_near in (True, False))
    module = next(filter(None, found), None) or _by_place(targets, folder, path)
    (option, required), items = module.target, read_items(tree.text(path))
    selection = [option] if option else []
    start: list[str] = []
    # A filter holds for every target of a command, so it gets a command of its own.
    if module.names and not option.startswith("--test"):
        start, selection = [*selection, "--"], ["::".join(module.names).lstrip("-")]
    roots = "".join(
        tree.text(root) for root, one in targets.items() if one.option in ("--lib", option)
    )
    sets = feature_sets(manifest, required, module.gate + items.gate, items.tests, roots)
    options = ([f"--features={','.join(features)}"] if features else [] for features in sets)
    return [Run(folder, ["cargo", "test", *one, *start], selection) for one in options]


def _targets(tree: Tree, folder: str, manifest: object) -> dict[str, _Target]:
    """By the file at their root."""
    library = normpath(folder + (text(manifest, "lib", "path") or "src/lib.rs"))
    targets = {library: _Target("--lib", [])}
    package = table(manifest, "package")
    is_first_edition = bool(package) and package.get("edition", "2015") == "2015"
    inside = sorted(path for path in tree.paths if path.startswith(folder) and path[-3:] == ".rs")
    for kind, place, switch in _KINDS:
        root = re.compile(rf"{re.escape(folder)}{place}/([^/]+?)(?:/main)?\.rs")
        found = {one[1]: one[0] for one in map(root.fullmatch, inside) if one}
        if kind == "bin" and (name := text(package, "name")):
            found.setdefault(name, f"{folder}src/main.rs")
        declared = tables(manifest, kind)
        for one in declared:
            name, given = text(one, "name"), text(one, "path")
            usual = found.pop(name, f"{folder}src/main.rs" if kind == "bin" else "")
            target = _Target(f"--{kind}={name}", texts(one, "required-features"))
            targets.setdefault(normpath(folder + given) if given else usual, target)
        if package.get(switch, not (declared and is_first_edition)):
            for name, path in found.items():
                targets.setdefault(path, _Target(f"--{kind}={name}", []))
    return {path: target for path, target in targets.items() if path in tree.paths}


def _declared(
    tree: Tree, targets: dict[str, _Target], path: str, *, is_near: bool
) -> _Module | None:
    """Follow the `mod` lines from each root: those towards the file, or else all."""
    if path in targets:
        return _Module(targets[path])
    waiting = [(root, dirname(root), _Module(target)) for root, target in reversed(targets.items())]
    seen = set()
    while waiting:
        file, folder, module = waiting.pop()
        if file == path:
            return module
        if file not in seen:
            seen.add(file)
            inner = list(_submodules(tree, file, folder, module))
            inner.sort(key=lambda one: is_open(one[2].gate, set()))  # the usual build's go first
            waiting += [one for one in inner if not is_near or _may_lead_to(path, *one[:2])]
    return None


def _submodules(
    tree: Tree, file: str, folder: str, module: _Module
) -> Iterator[tuple[str, str, _Module]]:
    """Each one's file, and the folder in which its own submodules lie."""
    items = read_items(tree.text(file))
    for names, given, gate in items.modules:
        inner = _Module(module.target, module.names + names, module.gate + gate)
        *around, name = (one.removeprefix("r#") for one in names)
        if given:
            path = join(folder if around else dirname(file), *around, given)
            yield path, dirname(path), inner
        else:
            stem = join(folder, *around, name)
            yield f"{stem}.rs" if f"{stem}.rs" in tree.paths else f"{stem}/mod.rs", stem, inner


def _may_lead_to(path: str, file: str, folder: str) -> bool:
    """A `#[path]` most often names a file beside the one that has it."""
    return path.startswith(f"{folder}/") or dirname(path) == dirname(file)


def _by_place(targets: dict[str, _Target], folder: str, path: str) -> _Module:
    """For a file that a macro declares."""
    top, *rest = path[len(folder) : -len(".rs")].split("/")
    for root, target in targets.items():
        own = root.removesuffix(".rs").removesuffix("/main")
        if own != f"{folder}src" and path.startswith(f"{own}/"):
            return _Module(target)
    names = tuple(one for one in rest if one not in ("mod", "lib", "main"))
    is_named = names and top != "tests"
    return _Module(_Target("", []), names) if is_named else _Module(_Target("--tests", []))
