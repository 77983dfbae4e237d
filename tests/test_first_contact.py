"""What a new user meets: odd folders, bad settings, the version and the progress bar."""

import os
import pty
import re
import subprocess
from contextlib import suppress

import pytest

from indexer.index import Index
from indexer.scan import content
from tests.support import COMMAND, ENVIRONMENT, mapgen, write_tree


@pytest.mark.parametrize(
    ("tree", "words"), [("", "No files to index"), ("=== notes.txt\nhello\n", "no parser")]
)
def test_a_folder_without_code_says_so(tmp_path, tree, words):
    done = mapgen(write_tree(tmp_path, tree), "build")
    assert done.returncode == 0
    assert words in done.stdout + done.stderr


def test_a_checkout_may_be_reached_through_a_link(tmp_path):
    write_tree(tmp_path, "=== real/.mapgen/x\n=== real/shop/cart.py\ndef total(): ...\n")
    (link := tmp_path / "link").symlink_to(tmp_path / "real")
    for path in (str(link / "shop/cart.py"), "./cart.py"):
        assert "total" in Index(link / "shop").map(path)
    assert mapgen(link, "search", "total", str(link / "shop")).returncode == 0
    assert mapgen(link, "show", f"{link}/shop/cart.py:1").stderr == ""


def test_a_root_that_a_query_left_in_a_subfolder_is_named(tmp_path):
    write_tree(tmp_path, "=== shop/cart.py\ndef total(): ...\n")
    assert mapgen(tmp_path / "shop", "callers", "total").stderr == ""
    mapgen(tmp_path, "build")
    assert "only shop/ is indexed" in mapgen(tmp_path / "shop", "callers", "total").stderr
    mapgen(tmp_path / "shop", "build")
    assert mapgen(tmp_path / "shop", "callers", "total").stderr == ""


def test_a_missing_path_is_named(tmp_path):
    done = mapgen(tmp_path / "absent", "build")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "absent" in done.stderr


@pytest.mark.parametrize(("text", "words"), [("exclude = [", "TOML"), ("exlude = []", "exclude")])
def test_bad_settings_stop_a_query_even_with_a_warm_index(tmp_path, text, words):
    Index(write_tree(tmp_path, "=== a.py\ndef f(): pass\n")).build()
    (tmp_path / "mapgen.toml").write_text(text)
    done = mapgen(tmp_path, "callers", "f")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert words in done.stderr


def test_an_unreadable_file_is_named_and_the_rest_is_indexed(tmp_path, monkeypatch):
    # Permissions do not bind the superuser, so the refusal is staged.
    def refuse(path, *rest):
        if path.endswith("locked.py"):
            raise PermissionError(13, "Permission denied")
        return open(path, *rest)

    monkeypatch.setattr(content, "open", refuse, raising=False)
    monkeypatch.setattr("indexer.refresh.workers.start_method", lambda: "fork")
    warnings = []
    root = write_tree(tmp_path, "=== a.py\ndef f(): pass\n=== locked.py\n")
    built = Index(root, on_warning=warnings.append).build()
    assert (built.languages, built.skipped) == ({"python": 1}, {"unreadable": 1})
    assert warnings == [
        "locked.py cannot be read (Permission denied); check its permissions or exclude it"
    ]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--json", "status"], "--json goes after the command"),
        (["status", "-C", "."], "-C goes before the command"),
        (["export", "--json"], "--format jsonl"),
    ],
)
def test_a_misplaced_option_is_told_where_to_go(tmp_path, arguments, words):
    answer = mapgen(tmp_path, *arguments)
    assert (answer.returncode, words in answer.stderr) == (2, True)


def test_version(tmp_path):
    assert re.fullmatch(r"mapgen \d+\.\d+\.\d+\n", mapgen(tmp_path, "--version").stdout)


def test_a_dot_means_the_starting_folder(tmp_path):
    write_tree(
        tmp_path, "=== .mapgen/x\n=== a/one.py\ndef one(): pass\n=== b/two.py\ndef two(): pass\n"
    )
    shown = Index(tmp_path / "a").map(".")
    assert ("one.py" in shown, "two" in shown) == (True, False)


def test_progress_shows_on_a_terminal_only(tmp_path):
    for folder in ("piped", "terminal"):
        write_tree(tmp_path / folder, "".join(f"=== m{n}.py\nx = {n}\n" for n in range(60)))
    assert mapgen(tmp_path / "piped", "build").stderr == ""
    ours, theirs = pty.openpty()
    command = [*COMMAND, "-C", tmp_path / "terminal", "build"]
    subprocess.run(command, env=ENVIRONMENT, stdout=subprocess.DEVNULL, stderr=theirs, check=True)
    os.close(theirs)
    shown = b""
    with suppress(OSError), open(ours, "rb", buffering=0) as terminal:
        while chunk := terminal.read(4096):
            shown += chunk
    assert b"Reading [" in shown
    assert b"50/60" in shown
