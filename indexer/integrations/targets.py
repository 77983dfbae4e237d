"""What each agent, and GitHub, needs in which file."""

import json
import os
from importlib.resources import files

from indexer.errors import MapgenError
from indexer.integrations.parts import Block, Import, OwnFile, Part, Server, SessionHook, TomlServer

AGENTS = ("claude", "codex", "cursor")
GITHUB = "github"
TARGETS = (*AGENTS, GITHUB)
_HOOK_SECONDS = 60
_SERVER = {"command": "mapgen", "args": ["serve"]}
_HOOK = {
    "matcher": "startup|resume|clear|compact",
    "hooks": [{"type": "command", "command": "mapgen resume", "timeout": _HOOK_SECONDS}],
}


def instructions() -> Part:
    """The block that all agents share."""
    return Block("AGENTS.md", _template("instructions.md").strip())


def parts_of(target: str, source: str = "") -> list[Part]:
    """The entries that belong to one target alone."""
    if target == "claude":
        return [
            Import("CLAUDE.md", "\n@AGENTS.md\n"),
            Server(".mcp.json", "mcpServers", {"type": "stdio", **_SERVER}),
            SessionHook(".claude/settings.json", _HOOK),
            _skill(".claude"),
        ]
    if target == "codex":
        return [TomlServer(".codex/config.toml", "mcp_servers", _SERVER), _skill(".agents")]
    if target == "cursor":
        # Cursor does not promise to start a server in the project's folder.
        entry = {"type": "stdio", **_SERVER, "args": ["-C", "${workspaceFolder}", "serve"]}
        return [Server(".cursor/mcp.json", "mcpServers", entry), _skill(".cursor")]
    if target == GITHUB:
        return [OwnFile(".github/workflows/mapgen.yml", workflow_for(source))]
    raise MapgenError(f"cannot set up {target!r}; choose from {', '.join(TARGETS)}")


def workflow_for(source: str, folder: str = "") -> str:
    """`folder` leads from the top of the repository to the root."""
    text = _template("workflow.yml")
    if folder:
        if "${{" in folder:
            raise MapgenError("GitHub would evaluate the ${{ in the root's path; rename the folder")
        defaults = f"defaults:\n  run:\n    working-directory: {_quoted(folder)}\n\njobs:"
        text = text.partition("\n")[2].replace("\njobs:", f"\n{defaults}")
        text = text.replace("path: .mapgen/cache", f"path: {_quoted(f'{folder}.mapgen/cache')}")
    return text.replace("__SOURCE__", _quoted(source))


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)  # a JSON string is a YAML string


def check_source(target: str, source: str) -> None:
    if target != GITHUB:
        if source:
            raise MapgenError("only `install github` takes --source; leave it out")
    elif not source.strip():
        raise MapgenError(
            "the workflow must know where to get mapgen; "
            "give --source what pip should install, such as git+https://HOST/mapgen.git@TAG"
        )
    elif "${{" in source or not source.isprintable():
        raise MapgenError("--source is not one pip requirement; give it on one line, with no ${{")
    elif os.path.isabs(source) or source.startswith(("~", "file:")):
        raise MapgenError("--source is a path on this machine; give a URL or a relative path")


def _skill(folder: str) -> Part:
    return OwnFile(f"{folder}/skills/mapgen/SKILL.md", _template("skill.md"))


def _template(name: str) -> str:
    return files("indexer.integrations").joinpath("templates", name).read_text("utf-8")
