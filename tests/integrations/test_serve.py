"""The MCP server, through the SDK's own client over a subprocess."""

import json
import shutil
import signal
import subprocess
from contextlib import contextmanager

import pytest
from anyio.from_thread import start_blocking_portal
from filelock import FileLock
from mcp import Client, StdioServerParameters

from indexer.store.cache import Cache
from tests.support import COMMAND, ENVIRONMENT, git, mapgen, write_tree

SHOP = """
=== shop/cart.py
def total(prices):
    return sum(prices)
=== shop/checkout.py
from shop.cart import total

def confirm():
    return total([1])
"""
TOOLS = "card map callers callees show search impact check note resume"
NEEDS_RIPGREP = pytest.mark.skipif(not shutil.which("rg"), reason="needs ripgrep")
# Only there so that a server that hangs fails the test.
PATIENCE = 60


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    outside = write_tree(tmp_path_factory.mktemp("serve"), "=== private.py\nKEY = 'not for you'\n")
    root = write_tree(outside / "shop", SHOP)
    git(root, "init", "-q")
    git(root, "add", "-A")
    git(root, "commit", "-qm", "start")
    return root


@contextmanager
def connected(*options, cwd=None):
    arguments = [*COMMAND[1:], *options, "serve"]
    server = StdioServerParameters(command=COMMAND[0], args=arguments, env=ENVIRONMENT, cwd=cwd)
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(Client(server, read_timeout_seconds=PATIENCE)) as client,
    ):
        yield portal, client


@pytest.fixture(scope="module")
def session(root):
    with connected("-C", str(root)) as (portal, client):
        tools = {one.name: one for one in portal.call(client.list_tools).tools}
        assert not (root / ".mapgen").exists(), "it indexed before its first use"
        yield portal, client, tools


@pytest.fixture
def call(session):
    portal, client, _ = session

    def call(tool, /, **arguments):
        result = portal.call(client.call_tool, tool, arguments)
        assert result.structured_content is None
        (content,) = result.content
        return f"ERROR {content.text}" if result.is_error else content.text

    return call


def test_the_tools_are_described_and_none_takes_a_command(session):
    tools = session[2]
    assert sorted(tools) == sorted(TOOLS.split())
    assert all(one.description for one in tools.values())
    assert not any("verify" in one.input_schema["properties"] for one in tools.values())
    writers = [name for name, one in tools.items() if not one.annotations.read_only_hint]
    assert writers == ["card", "note"]


@pytest.mark.parametrize(
    ("arguments", "command"),
    [
        ({"text": "total is wrong", "save": False}, ["card", "total is wrong", "--no-save"]),
        ({}, ["map"]),
        ({"path": "shop/cart.py"}, ["map", "shop/cart.py"]),
        ({"symbol": "total"}, ["callers", "total"]),
        ({"symbol": "total", "depth": 2}, ["callers", "total", "--depth", "2"]),
        ({"symbol": "confirm"}, ["callees", "confirm"]),
        ({"target": "total"}, ["show", "total"]),
        pytest.param(
            {"pattern": "total", "limit": 1},
            ["search", "total", "--limit", "1"],
            marks=NEEDS_RIPGREP,
        ),
        ({"targets": ["total"]}, ["impact", "total"]),
        ({}, ["check"]),
        ({}, ["resume"]),
    ],
)
def test_a_tool_answers_as_its_command_does(call, root, arguments, command):
    assert call(command[0], **arguments) == mapgen(root, *command).stdout.rstrip("\n")


def test_answers_follow_edits_made_while_it_runs(call, root):
    assert "refund" not in call("callers", symbol="total")
    write_tree(root, "=== shop/back.py\nfrom shop.cart import total\ndef refund(): total([])\n")
    assert "refund" in call("callers", symbol="total")


def test_notes_are_shared_with_the_command_line_and_run_nothing(call, root):
    call("card", text="total is wrong")
    call("note", kind="decision", text="Keep `total`", why="它很稳定", rejected=["a rewrite"])
    call("note", kind="done", text="Looked", verify="echo > ran")
    assert not (root / "ran").exists()
    assert "Keep `total` | why: 它很稳定 | rejected: a rewrite" in call("resume")
    assert call("resume") == mapgen(root, "resume").stdout.rstrip("\n")


def test_a_mistake_is_an_error_that_names_the_mend(call):
    assert "Nearest: shop/cart.py::total" in call("callers", symbol="totl")
    assert "give 0 or more" in call("callers", symbol="total", limit=-1)
    assert call("note", kind="wish", text="x").startswith("ERROR")


def test_nothing_outside_the_root_is_read(call, root):
    (root / "link.py").symlink_to(root.parent / "private.py")
    for path in ("../private.py", str(root.parent / "private.py"), "link.py"):
        answers = [
            call("show", target=path),
            call("map", path=path),
            call("search", pattern="KEY", within=[path]),
            call("card", text=f"Read {path}", focus=[path], save=False),
        ]
        assert not any("not for you" in answer for answer in answers)


def test_it_ends_when_its_input_closes_even_while_it_waits_to_index(tmp_path):
    client = {"name": "test", "version": "1"}
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}
    question = {"name": "callers", "arguments": {"symbol": "total"}}
    messages = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": question},
        {"id": 3, "method": "tools/call", "params": {"name": "resume", "arguments": {}}},
    ]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with FileLock(Cache(str(write_tree(tmp_path, SHOP))).lock_path):
        server = subprocess.Popen([*COMMAND, "-C", tmp_path, "serve"], env=ENVIRONMENT, **pipes)
        for message in messages:
            print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)
        assert [json.loads(server.stdout.readline())["id"] for _ in range(2)] == [1, 3]
        server.communicate(timeout=PATIENCE)
    assert server.returncode == 0


def test_ctrl_c_ends_a_server_whose_input_is_open(root):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([*COMMAND, "-C", root, "serve"], env=ENVIRONMENT, **pipes) as server:
        ping = {"jsonrpc": "2.0", "id": 1, "method": "ping"}
        print(json.dumps(ping), file=server.stdin, flush=True)
        assert json.loads(server.stdout.readline())["id"] == 1
        server.send_signal(signal.SIGINT)
        assert server.wait(PATIENCE) == -signal.SIGINT


def test_an_unknown_argument_is_refused(call):
    answer = call("note", kind="done", text="It works", verify="false")
    assert answer.startswith("ERROR")
    assert "note has no verify; it takes kind, text, why" in answer


def test_a_text_stands_for_a_list_of_one(call):
    assert call("impact", targets="total") == call("impact", targets=["total"])
    assert "confirm" in call("impact", targets="total")
    assert call("impact", targets='["total"]') == call("impact", targets="total")
    assert call("impact", targets="[id]/a.py") == call("impact", targets=["[id]/a.py"])


def test_notes_that_are_sent_together_keep_their_order(session, root):
    portal, client, _ = session
    steps = [f"step {number}" for number in range(8)]
    notes = ({"kind": "next", "text": step, "task": "ordered"} for step in steps)
    for sent in [portal.start_task_soon(client.call_tool, "note", note) for note in notes]:
        sent.result()
    resumed = json.loads(mapgen(root, "resume", "--task", "ordered", "--json").stdout)
    assert [one["text"] for one in resumed["notes"]] == steps


def test_empty_options_and_a_list_of_one_are_taken_as_meant(call):
    assert call("callers", symbol="total", within=["shop"]) == call("callers", symbol="total")
    assert call("check", since="", limit=None) == call("check")


def test_the_server_outlives_the_folder_that_it_started_in(tmp_path):
    git(write_tree(tmp_path, SHOP), "init", "-q")
    (start := tmp_path / "tools").mkdir()
    with connected(cwd=start) as (portal, client):
        start.rmdir()
        (content,) = portal.call(client.call_tool, "callers", {"symbol": "total"}).content
    assert "confirm" in content.text
