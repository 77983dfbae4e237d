"""Which of JavaScript's runners runs a test file, and in which package."""

import re
from collections.abc import Mapping

from indexer.analysis.commands.node_scripts import setup_for
from indexer.analysis.commands.run import Run, below
from indexer.analysis.manifests import others
from indexer.analysis.manifests.tree import Tree
from indexer.languages.tables import table
from indexer.scan.formats import parsed

_NODE_RUNNERS = {
    "vitest": "vitest run",
    "jest": "jest",
    "mocha": "mocha",
    "ava": "ava",
    "jasmine": "jasmine",
    "tap": "tap",
    "@playwright/test": "playwright test",
}
# These read a path as a regex or a glob, and would silently pass over `app/[id]/page.test.js`.
_ESCAPES = {
    "jest": r"\\\g<0>",
    "@playwright/test": r"\\\g<0>",
    "ava": r"[\g<0>]",
    "jasmine": "?",
}
_PATTERN_SIGN = re.compile(r"[][(){}+$*?|]")


def node_run(tree: Tree, path: str) -> Run | None:
    code = tree.text(path)
    if re.search(r"""["']bun:test["']""", code):
        return Run("", ["bun", "test"], [f"./{path}"])
    folders = tree.above(path, "package.json")
    packages = {one: table(parsed(tree.text(one + "package.json"))) for one in folders}
    manager = tree.node_manager(path)
    launcher = {"npm": ["npx"], "pnpm": ["pnpm", "exec"], "bun": ["bunx"]}.get(manager, [manager])
    if re.search(r"""["']node:test["']""", code):
        return _by_node(packages, launcher, path)
    by_script = ["npm", "test", "--"] if manager == "npm" else [manager, "run", "test"]
    installed = {name for one in packages.values() for name in _dependencies(one)}
    for folder, package in packages.items():
        script = others.node_script(package, "test").split()
        if script[:2] == ["ng", "test"]:  # it would take a bare path for a project's name
            return Run(folder, [*by_script, "--watch=false"], [f"--include={below(folder, path)}"])
        if script[:2] in (["react-scripts", "test"], ["craco", "test"]):  # their own Jest
            return Run(folder, [*by_script, "--watchAll=false"], _selection("jest", folder, path))
        # A runner that is only configured may be the workspace's, or lie behind another program.
        configured = {*package, *table(package, "scripts")}
        borrows_settings = any("../" in word for word in script)
        if not borrows_settings:
            configured.update(installed.intersection(script))
        configured.update(one for one in _NODE_RUNNERS if _has_settings(tree, folder, one))
        used = _dependencies(package) | (
            configured & {*installed, *script} if script else configured
        )
        if runners := [one for one in _NODE_RUNNERS if one in used]:
            imported = [one for one in runners if re.search(f"[\"']{one}[\"']", code)]
            runner = (imported or [one for one in runners if one in script] or runners)[0]
            program = _NODE_RUNNERS[runner].split()
            setup = setup_for(package, program[0], below(folder, path))
            start = [*setup.before, *launcher, *setup.loader, *program, *setup.options]
            return Run(folder, start, _selection(runner, folder, path))
    for folder, package in packages.items():
        if others.node_script(package, "test"):
            return Run(folder, by_script, [below(folder, path)])
    return None


def _by_node(packages: Mapping[str, object], launcher: list[str], path: str) -> Run:
    """Node's own runner, with the loader that the nearest package's script gives it."""
    folder, start = "", ["node"]
    for one, package in packages.items():
        setup = setup_for(package, "node", below(one, path))
        program = [*setup.loader, "node" if "node" in setup.words else "tsx"]
        program = program if program == ["node"] else [*launcher, *program]
        if setup.words and (needed := [*setup.before, *program, *setup.options]) != start:
            folder, start = one, needed
            break
    if _PATTERN_SIGN.search(path):  # `--test` takes a glob since Node 21, and a path before
        return Run(folder, [*start, below(folder, path)], [])
    return Run(folder, [*start, "--test"], [below(folder, path)])


def _selection(runner: str, folder: str, path: str) -> list[str]:
    return [_PATTERN_SIGN.sub(_ESCAPES.get(runner, r"\g<0>"), below(folder, path))]


def _has_settings(tree: Tree, folder: str, runner: str) -> bool:
    endings = ("js", "ts", "mjs", "cjs", "mts", "json")
    return any(f"{folder}{runner}.config.{one}" in tree.paths for one in endings)


def _dependencies(package: object) -> set[str]:
    kinds = ("dependencies", "devDependencies", "peerDependencies")
    return {name for kind in kinds for name in table(package, kind)}
