"""`install` and `uninstall`: only mapgen's own entries come and go."""

import codecs
import json
import tomllib

import pytest

from indexer.index import Index, MapgenError
from tests.support import mapgen

AGENTS = ["claude", "codex", "cursor"]
OTHER_HOOK = '{"matcher": "startup", "hooks": [{"type": "command", "command": "echo 你好"}]}'
USERS_FILES = {
    "AGENTS.md": "# Rules\n\nBe kind.\n",
    "CLAUDE.md": "No line end",
    ".mcp.json": '{"mcpServers": {"db": {"command": "db", "args": ["-n", 1.0e3]}}}',
    ".cursor/mcp.json": '{\n\t"mcpServers": {\n\t\t"db": { "url": "http://db.test" }\n\t}\n}\n',
    ".claude/settings.json": (
        '{\n    "permissions": {"allow": ["Bash(ls)", "Read"]},\n    "hooks": {\n'
        f'        "SessionStart": [\n            {OTHER_HOOK}\n        ]\n    }}\n}}\n'
    ),
    ".codex/config.toml": '# mine\nmodel = "m"\n\n[mcp_servers.db]\ncommand = "db" # why\n',
}


def put(root, files, encode=str.encode):
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(encode(text))


def everything(root):
    return {
        one.relative_to(root).as_posix(): one.is_file() and one.read_bytes()
        for one in root.rglob("*")
    }


def load(path):
    text = path.read_text("utf-8-sig")
    return tomllib.loads(text) if path.suffix == ".toml" else json.loads(text)


def as_on_windows(text):
    return codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode()


def with_mixed_line_ends(text):
    first, line_end, rest = text.partition("\n")
    return (first + line_end + rest.replace("\n", "\r\n")).encode()


def test_claude_gets_instructions_server_skill_and_hook(tmp_path):
    assert mapgen(tmp_path, "install", "claude").returncode == 0
    assert "mapgen resume" in (tmp_path / "AGENTS.md").read_text()
    assert len((tmp_path / "AGENTS.md").read_text().splitlines()) <= 12
    assert "@AGENTS.md" in (tmp_path / "CLAUDE.md").read_text().splitlines()
    server = {"type": "stdio", "command": "mapgen", "args": ["serve"]}
    assert load(tmp_path / ".mcp.json") == {"mcpServers": {"mapgen": server}}
    (group,) = load(tmp_path / ".claude/settings.json")["hooks"]["SessionStart"]
    assert set(group["matcher"].split("|")) == {"startup", "resume", "clear", "compact"}
    assert group["hooks"] == [{"type": "command", "command": "mapgen resume", "timeout": 60}]
    skill = (tmp_path / ".claude/skills/mapgen/SKILL.md").read_text()
    assert skill.startswith("---\nname: mapgen\ndescription: ")


@pytest.mark.parametrize("files", [{}, USERS_FILES], ids=["new", "existing"])
@pytest.mark.parametrize("encode", [str.encode, as_on_windows, with_mixed_line_ends])
@pytest.mark.parametrize("agent", AGENTS)
def test_install_is_idempotent_and_uninstall_gives_back_every_byte(tmp_path, agent, encode, files):
    put(tmp_path, files, encode)
    index, before = Index(tmp_path), everything(tmp_path)
    planned = index.install(agent, dry_run=True)
    assert everything(tmp_path) == before
    assert index.install(agent) == planned
    assert {edit.action for edit in planned} <= {"create", "update"}
    installed = everything(tmp_path)
    assert not any(str(tmp_path).encode() in data for data in installed.values() if data)
    assert {edit.action for edit in index.install(agent)} == {"keep"}
    index.uninstall(agent, dry_run=True)
    assert everything(tmp_path) == installed
    index.uninstall(agent)
    assert everything(tmp_path) == before


def test_the_users_entries_stay_beside_ours(tmp_path):
    put(tmp_path, USERS_FILES, as_on_windows)
    for agent in AGENTS:
        Index(tmp_path).install(agent)
    assert load(tmp_path / ".codex/config.toml")["mcp_servers"] == {
        "db": {"command": "db"},
        "mapgen": {"command": "mapgen", "args": ["serve"]},
    }
    servers = load(tmp_path / ".cursor/mcp.json")["mcpServers"]
    assert list(servers) == ["db", "mapgen"]
    assert servers["mapgen"]["args"] == ["-C", "${workspaceFolder}", "serve"]
    settings = (tmp_path / ".claude/settings.json").read_bytes()
    assert OTHER_HOOK.encode() in settings
    assert settings.count(b"\n") == settings.count(b"\r\n")
    assert len(load(tmp_path / ".claude/settings.json")["hooks"]["SessionStart"]) == 2


@pytest.mark.parametrize(
    "config",
    [
        "[mcp_servers]\n",
        'mcp_servers.db.command = "db"\nmodel = "m"\n',
        '[mcp_servers.db]\ncommand = "db"\n[tui]\nx = 1\n[mcp_servers.web]\nurl = "u"',
        'model = "m"',
    ],
)
def test_other_ways_to_write_a_toml_table_are_kept(tmp_path, config):
    put(tmp_path, {".codex/config.toml": config})
    wanted = tomllib.loads(config)
    wanted.setdefault("mcp_servers", {})["mapgen"] = {"command": "mapgen", "args": ["serve"]}
    Index(tmp_path).install("codex")
    assert load(tmp_path / ".codex/config.toml") == wanted
    Index(tmp_path).uninstall("codex")
    assert (tmp_path / ".codex/config.toml").read_text() == config


def test_a_toml_entry_is_cut_out_with_what_was_added_to_it(tmp_path):
    ours = (
        '[mcp_servers.mapgen]\ncommand = "mapgen"\n# slow\nargs = [\n  "serve",\n]\n\n'
        '[mcp_servers.mapgen.env]\nA = "1"\n\n'
    )
    before, after = 'model = "m"\n\n', "# Looks\n[tui]\nx = 1\n"
    put(tmp_path, {".codex/config.toml": before + ours + after})
    Index(tmp_path).uninstall("codex")
    assert (tmp_path / ".codex/config.toml").read_text() == before + after


def test_the_shared_block_goes_with_the_last_agent(tmp_path):
    index = Index(tmp_path)
    index.install("codex")
    index.install("cursor")
    index.uninstall("codex")
    assert (tmp_path / "AGENTS.md").exists()
    index.uninstall("cursor")
    assert everything(tmp_path) == {}


@pytest.mark.parametrize(
    ("agent", "path", "text", "snippet"),
    [
        ("claude", ".claude/settings.json", '{"a": 1, // note\n}', '"SessionStart"'),
        ("claude", ".claude/settings.json", '{"hooks": []}', '"SessionStart"'),
        ("claude", ".mcp.json", "[]", '"mcpServers"'),
        ("codex", ".codex/config.toml", "model = ", "[mcp_servers.mapgen]"),
        ("codex", ".codex/config.toml", "mcp_servers = { db = {} }", "[mcp_servers.mapgen]"),
        ("codex", "AGENTS.md", "<!-- mapgen:begin -->\nMy rules\n", "mapgen card"),
    ],
)
def test_a_file_that_cannot_be_merged_is_left_alone(tmp_path, agent, path, text, snippet):
    put(tmp_path, {path: text})
    done = mapgen(tmp_path, "install", agent)
    assert (done.returncode, (tmp_path / path).read_text()) == (2, text)
    assert snippet in done.stdout
    assert "created" in done.stdout
    assert path in done.stderr
    Index(tmp_path).uninstall(agent)
    assert (tmp_path / path).read_text() == text


@pytest.mark.parametrize(
    ("command", "after_install", "after_uninstall"),
    [
        ('echo "Use mapgen for look-ups, then resume the task"', 2, 1),
        ("echo run mapgen resume", 2, 1),
        ("echo 'mapgen resume", 2, 1),
        ("cd app && mapgen resume", 1, 0),
        ("mapgen resume || true", 1, 0),
        ("mapgen resume\nmake", 1, 1),
        ("(cd app);mapgen resume", 1, 1),
        ("mapgen resume |& tee log", 1, 1),
        ('cat "how mapgen can resume"', 2, 1),
        ("# context\nuvx mapgen@latest resume", 1, 0),
        ('bash -c "mapgen resume"', 1, 0),
        ("mapgen resume 2>&1", 1, 0),
        ('"$HOME"/.venv/bin/mapgen -C "my app" resume', 1, 0),
    ],
)
def test_a_hook_is_known_by_the_commands_that_it_runs(
    tmp_path, command, after_install, after_uninstall
):
    path = ".claude/settings.json"
    hooks = {"SessionStart": [{"hooks": [{"command": command}]}]}
    put(tmp_path, {path: json.dumps({"model": "m", "hooks": hooks})})
    counts = []
    for action in (Index(tmp_path).install, Index(tmp_path).uninstall):
        action("claude")
        counts.append(len(load(tmp_path / path).get("hooks", {}).get("SessionStart", [])))
    assert counts == [after_install, after_uninstall]


def test_adapted_entries_are_not_doubled_and_are_removed(tmp_path):
    ours, theirs = {"command": "uv run mapgen resume"}, {"command": "mapgen resume | tee log"}
    files = {
        ".claude/settings.json": {"hooks": {"SessionStart": [{"hooks": [ours, theirs]}]}},
        ".mcp.json": {"mcpServers": {"mapgen": {"command": "uvx", "args": ["mapgen", "serve"]}}},
    }
    put(tmp_path, {path: json.dumps(value) for path, value in files.items()})
    Index(tmp_path).install("claude")
    assert {path: load(tmp_path / path) for path in files} == files
    Index(tmp_path).uninstall("claude")
    left = load(tmp_path / ".claude/settings.json")
    assert left == {"hooks": {"SessionStart": [{"hooks": [theirs]}]}}
    assert not (tmp_path / ".mcp.json").exists()


@pytest.mark.parametrize(("link", "real"), [("CLAUDE.md", "AGENTS.md"), ("AGENTS.md", "CLAUDE.md")])
def test_linked_instructions_get_one_block_and_no_import(tmp_path, link, real):
    put(tmp_path, {real: "Rules\n"})
    (tmp_path / link).symlink_to(real)
    Index(tmp_path).install("claude")
    text = (tmp_path / link).read_text()
    assert (text.count("mapgen:begin"), "@AGENTS.md" in text) == (1, False)
    Index(tmp_path).uninstall("claude")
    assert (tmp_path / link).is_symlink()
    assert (tmp_path / real).read_text() == "Rules\n"


def test_nothing_is_written_through_a_link_that_leaves_the_repository(tmp_path):
    for name in ("home", "repository"):
        (tmp_path / name).mkdir()
    (tmp_path / "repository/.codex").symlink_to(tmp_path / "home")
    edits = Index(tmp_path / "repository").install("codex")
    assert [edit.path for edit in edits if edit.action == "skip"] == [".codex/config.toml"]
    assert everything(tmp_path / "home") == {}


def test_build_leaves_the_agents_files_alone(tmp_path):
    put(tmp_path, USERS_FILES)
    before = everything(tmp_path)
    assert mapgen(tmp_path, "build").returncode == 0
    after = everything(tmp_path)
    assert {path: after[path] for path in after if not path.startswith(".mapgen")} == before


@pytest.mark.parametrize("source", ["", "/home/me/mapgen", "a\nb", "${{ secrets.TOKEN }}"])
def test_the_workflow_needs_a_source_that_a_runner_can_install(tmp_path, source):
    with pytest.raises(MapgenError, match="--source"):
        Index(tmp_path).install("github", source=source)
    assert everything(tmp_path) == {}


def test_a_skill_without_its_mark_is_the_users_own(tmp_path):
    put(tmp_path, {".cursor/skills/mapgen/SKILL.md": "Mine"})
    assert mapgen(tmp_path, "install", "cursor").returncode == 0
    assert (tmp_path / ".cursor/skills/mapgen/SKILL.md").read_text() == "Mine"


def test_a_root_above_is_named_and_a_home_folder_refused(tmp_path, monkeypatch):
    put(tmp_path, {".mapgen/MAP.md": "", "project/a.py": ""})
    warnings = []
    index = Index(tmp_path / "project", on_warning=warnings.append)
    index.install("claude", dry_run=True)
    assert warnings == [f"installing at the root, {tmp_path}"]
    monkeypatch.setenv("HOME", str(tmp_path))
    with pytest.raises(MapgenError, match="home folder"):
        index.install("claude")
    assert not (tmp_path / ".claude").exists()
    with pytest.raises(MapgenError, match="home folder"):
        index.uninstall("claude")


@pytest.mark.parametrize("text", ["```\n@AGENTS.md\n```\n", "Write ` @AGENTS.md ` to import it.\n"])
def test_an_import_inside_code_is_no_import(tmp_path, text):
    (tmp_path / "CLAUDE.md").write_text(text)
    index = Index(tmp_path)
    index.install("claude")
    index.install("claude")
    assert (tmp_path / "CLAUDE.md").read_text().count("@AGENTS.md") == 2


def test_files_that_agents_share_by_links_stay_until_the_last_one_goes(tmp_path):
    put(tmp_path, {".mcp.json": "{}"})
    for folder in (".agents/skills", ".claude", ".cursor"):
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / ".claude/skills").symlink_to("../.agents/skills")
    (tmp_path / ".cursor/mcp.json").symlink_to("../.mcp.json")
    index, skill = Index(tmp_path), tmp_path / ".claude/skills/mapgen/SKILL.md"
    for agent in AGENTS:
        index.install(agent)
    index.uninstall("codex")
    assert skill.read_text()
    index.uninstall("claude")
    assert "mapgen" in load(tmp_path / ".cursor/mcp.json")["mcpServers"]
    assert list((tmp_path / ".claude/skills").iterdir()) == []
    index.uninstall("cursor")
    assert load(tmp_path / ".mcp.json") == {}
