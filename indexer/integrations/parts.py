"""The kinds of entry that mapgen puts in a file. Each goes from text to text; "" is no file."""

import json
import re
from abc import ABC, abstractmethod
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import tomli

from indexer.integrations.json_text import rewrite

NAME = "mapgen"
OWN_FILE_MARK = "Written by `mapgen install`."
_BEGIN, _END = "<!-- mapgen:begin -->", "<!-- mapgen:end -->"
_GAP = r"\r\n\r\n|\n\n"
_BLOCK = re.compile(rf"(?P<gap>{_GAP})?^{_BEGIN}.*?{_END}", re.DOTALL | re.MULTILINE)
_IMPORT = re.compile(r"(?<!\S)@(\./)?AGENTS\.md\b")
_CODE = re.compile(r"(`+|~{3,}).*?\1", re.DOTALL)  # where an import is only text
_JOINER = re.compile(r"[;|\n]|(?<!>)&(?!>)")
_IDLE = re.compile(r"true|:|exit 0|cd .*")
# Also as people adapt it, such as `uvx mapgen@latest -C app resume --budget 1000`.
_RESUME_COMMAND = re.compile(
    r"""(?!echo |printf ).*\bmapgen\b\S*(?: +-\S+(?: +(?:"[^"]*"|'[^']*'|[^\s-]\S*))?)* +resume\b"""
)


class UneditableError(Exception):
    """The file is best left as it is. The message says why."""


def _appended(text: str, lines: str) -> str:
    """Cutting out the lines, with the two line ends before them, gives `text` back."""
    if not text:
        return f"{lines}\n"
    return f"{text}\n{lines}\n" if text.endswith("\n") else f"{text}\n\n{lines}"


@dataclass(frozen=True)
class Part(ABC):
    path: str

    @property
    def blank(self) -> str:
        """The least that the file may hold, should it have to stay."""
        return "{}\n" if self.path.endswith(".json") else ""

    @abstractmethod
    def add(self, text: str) -> str: ...

    @abstractmethod
    def remove(self, text: str) -> str: ...


@dataclass(frozen=True)
class OwnFile(Part):
    content: str

    def add(self, text: str) -> str:
        """Without the mark, the file is the user's own version."""
        return text if text and OWN_FILE_MARK not in text else self.content

    def remove(self, text: str) -> str:
        return "" if OWN_FILE_MARK in text else text


@dataclass(frozen=True)
class Block(Part):
    """Lines of Markdown between two marks."""

    body: str

    def add(self, text: str) -> str:
        block = f"{_BEGIN}\n{self.body}\n{_END}"
        if self._is_in(text):
            return _BLOCK.sub(lambda old: (old["gap"] or "") + block, text)
        return _appended(text, block)

    def remove(self, text: str) -> str:
        if not self._is_in(text):
            return text
        rest = _BLOCK.sub("", text)
        return rest.lstrip("\r\n") if text.startswith(_BEGIN) else rest

    def _is_in(self, text: str) -> bool:
        marks = re.findall(rf"^(?:{_BEGIN}|{_END})", text, re.MULTILINE)
        if marks != [_BEGIN, _END] * (len(marks) // 2):
            raise UneditableError(f"its {_BEGIN} and {_END} marks are not in pairs")
        return bool(marks)


class Import(Block):
    """Claude Code reads AGENTS.md through this line of CLAUDE.md."""

    def add(self, text: str) -> str:
        return text if _IMPORT.search(_CODE.sub("", text)) else super().add(text)


class _Settings(Part):
    """An entry in a file of settings, which is JSON unless a subclass says otherwise."""

    @abstractmethod
    def _put(self, settings: dict[str, Any]) -> None: ...

    @abstractmethod
    def _take(self, settings: dict[str, Any]) -> bool: ...

    def add(self, text: str) -> str:
        settings = self._parse(text)
        self._put(settings)
        return self._write(text, settings)

    def remove(self, text: str) -> str:
        if NAME not in text or not self._take(settings := self._parse(text)):
            return text
        rest = self._write(text, settings)
        return "" if rest.strip() in ("", "{}") else rest

    def _parse(self, text: str) -> dict[str, Any]:
        try:
            settings = json.loads(text if text.strip() else "{}")
        except json.JSONDecodeError as error:
            raise UneditableError(f"it is not valid JSON ({error})") from error
        if not isinstance(settings, dict):
            raise UneditableError("it is not a JSON object")
        return settings

    def _write(self, text: str, settings: dict[str, Any]) -> str:
        return rewrite(text if text.strip() else "{}\n", settings)


def _inside(settings: dict[str, Any], key: str, empty: Any) -> Any:
    found = settings.get(key, empty)
    if not isinstance(found, type(empty)):
        raise UneditableError(f"its {key!r} is not {'a list' if empty == [] else 'a table'}")
    return found


@dataclass(frozen=True)
class Server(_Settings):
    """The MCP entry. One that is there already stays, as it may have been adapted."""

    table: str
    entry: dict[str, Any]

    def _put(self, settings: dict[str, Any]) -> None:
        servers = settings[self.table] = _inside(settings, self.table, {})
        servers.setdefault(NAME, self.entry)

    def _take(self, settings: dict[str, Any]) -> bool:
        servers = _inside(settings, self.table, {})
        if not re.search(r"\bmapgen\b.*\bserve\b", repr(servers.get(NAME))):
            return False
        del servers[NAME]
        if not servers:
            del settings[self.table]
        return True


class TomlServer(Server):
    """The entry is one table, added at the end or cut out. The result is parsed to be sure."""

    def _parse(self, text: str) -> dict[str, Any]:
        try:
            return tomli.loads(text)
        except tomli.TOMLDecodeError as error:
            raise UneditableError(f"it is not valid TOML ({error})") from error

    def _write(self, text: str, settings: dict[str, Any]) -> str:
        if self._parse(text) == settings:
            return text
        if NAME in settings.get(self.table, ()):
            lines = (f"{key} = {json.dumps(value)}" for key, value in self.entry.items())
            new = _appended(text, "\n".join([f"[{self.table}.{NAME}]", *lines]))
        else:
            # Comments after its last value belong to what follows.
            table = rf'(?:\A|{_GAP}|\r?\n)\[{self.table}\."?{NAME}"?(?:\..+)?\].*'
            new = re.sub(rf"{table}(?:(?:\n[ \t]*(?:#.*)?)*\n[ \t]*[^\[#\s].*)*", "", text)
        with suppress(tomli.TOMLDecodeError):
            if {self.table: {}} | tomli.loads(new) == {self.table: {}} | settings:
                return new
        raise UneditableError(f"its {self.table} are not written as a table for each server")


@dataclass(frozen=True)
class SessionHook(_Settings):
    group: dict[str, Any]

    def _put(self, settings: dict[str, Any]) -> None:
        events = _inside(settings, "hooks", {})
        groups = _inside(events, "SessionStart", [])
        if not any(map(_resuming_hooks, groups)):
            settings["hooks"] = {**events, "SessionStart": [*groups, self.group]}

    def _take(self, settings: dict[str, Any]) -> bool:
        events = _inside(settings, "hooks", {})
        groups = _inside(events, "SessionStart", [])
        ours = list(filter(_own_hooks, groups))
        for group in ours:
            group["hooks"] = [one for one in group["hooks"] if one not in _own_hooks(group)]
            if not group["hooks"]:
                groups.remove(group)
        if ours and not groups:
            del events["SessionStart"]
        if ours and not events:
            del settings["hooks"]
        return bool(ours)


def _own_hooks(group: Any) -> list[Any]:
    """A hook that runs other commands too is the user's."""
    hooks = _resuming_hooks(group)
    return [one for one in hooks if sum(not _IDLE.fullmatch(o) for o in _commands(one)) == 1]


def _resuming_hooks(group: Any) -> list[Any]:
    hooks = group.get("hooks") if isinstance(group, dict) else None
    listed = hooks if isinstance(hooks, list) else ()
    return [one for one in listed if any(map(_RESUME_COMMAND.match, _commands(one)))]


def _commands(hook: Any) -> list[str]:
    pieces = _JOINER.split(str(hook.get("command")) if isinstance(hook, dict) else "")
    return [one for one in map(str.strip, pieces) if one and not one.startswith("#")]
