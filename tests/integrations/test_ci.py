"""Re-indexing in CI: the workflow's own script, and a cache that moves between clones."""

import json
import os
import shutil
import subprocess
import textwrap

import pytest

from indexer.index import Index
from tests.support import git, mapgen, write_tree

SOURCE = 'mapgen @ git+https://example.test/mapgen.git@v1 ; python_version >= "3.11"'
TREE = """
=== shop/cart.py
def total():
    return 1
=== shop/checkout.py
from shop.cart import total
def confirm():
    return total()
=== web/app.ts
export function start() {}
"""
# Stands in for GitHub's command: it logs its calls, and counts the pull requests made so far.
FAKE_GH = """#!/bin/sh
echo "$1 $2" >> "$GH_LOG"
if [ "$2" = list ]; then grep -c create "$GH_LOG" || true; fi
"""


@pytest.fixture
def origin(tmp_path):
    root = write_tree(tmp_path / "origin", TREE)
    git(root, "init", "-q", "-b", "main")
    commit(root)
    return root


def commit(root):
    git(root, "add", "-A")
    git(root, "commit", "-qm", "work")


def clone(origin, name):
    git(origin.parent, "clone", "-q", origin.name, name)
    return origin.parent / name


def workflow_of(root):
    Index(root).install("github", source=SOURCE)
    return root / ".github/workflows/mapgen.yml"


@pytest.mark.parametrize("edited", [0, 1])
def test_a_cache_restored_into_another_clone_parses_only_what_changed(origin, edited):
    first = clone(origin, "first")
    assert Index(first).build().read == 3
    if edited:
        write_tree(origin, "=== shop/cart.py\n\n\ndef total():\n    return 2\n")
        commit(origin)
    second, cold = clone(origin, "another place"), clone(origin, "cold")
    shutil.copytree(first / ".mapgen/cache", second / ".mapgen/cache", copy_function=shutil.copy)
    shutil.rmtree(first)
    assert Index(second).build().read == edited
    assert list(Index(second).export()) == list(Index(cold).export())


def test_the_source_reaches_pip_as_one_value(origin):
    lines = workflow_of(origin).read_text().splitlines()
    (value,) = (line.partition(": ")[2] for line in lines if "MAPGEN_SOURCE:" in line)
    assert json.loads(value) == SOURCE
    Index(origin).uninstall("github")
    assert not (origin / ".github").exists()


@pytest.mark.skipif(not shutil.which("actionlint"), reason="needs actionlint on PATH")
def test_the_workflow_passes_actionlint(origin):
    command = ["actionlint", workflow_of(origin)]
    done = subprocess.run(command, cwd=origin, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stdout) == (0, "")


def test_the_workflow_opens_one_pull_request_and_only_for_changed_documents(origin, tmp_path):
    script = textwrap.dedent(workflow_of(origin).read_text().partition("run: |\n")[2])
    assert mapgen(origin, "build").returncode == 0
    commit(origin)
    (write_tree(tmp_path, f"=== bin/gh\n{FAKE_GH}") / "bin/gh").chmod(0o755)
    log = tmp_path / "gh.log"
    log.touch()
    environment = os.environ | {
        "PATH": f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}",
        "GH_LOG": str(log),
        "BRANCH": "mapgen/documents",
        "TITLE": "Update",
        "GITHUB_REF_NAME": "main",
    }

    def run_job(name):
        runner = clone(origin, name)
        assert mapgen(runner, "build").returncode == 0
        subprocess.run(["sh", "-ec", script], cwd=runner, env=environment, check=True)
        return log.read_text().splitlines()

    assert run_job("unchanged") == []
    write_tree(origin, '=== billing/invoice.py\n"""Invoices."""\nclass Invoice:\n    pass\n')
    commit(origin)
    assert run_job("changed") == ["pr list", "pr create"]
    assert run_job("still-open") == ["pr list", "pr create", "pr list"]
    assert git(origin, "diff", "--name-only", "main", "mapgen/documents") == ".mapgen/MAP.md\n"


def test_a_root_in_a_subfolder_gets_a_workflow_to_put_at_the_top(tmp_path):
    write_tree(tmp_path, "=== svc/mapgen.toml\n=== svc/.mapgen/MAP.md\n")
    git(tmp_path, "init", "-q")
    printed = mapgen(tmp_path / "svc", "install", "github", "--source", "x").stdout
    assert '\ndefaults:\n  run:\n    working-directory: "svc/"\n' in printed
    assert 'path: "svc/.mapgen/cache"' in printed
    assert not (tmp_path / "svc/.github").exists()
