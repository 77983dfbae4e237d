"""The files and symbols that a note names, and whether the code still has them.

`resume` runs in a hook with a time limit, so it must never wait for a build of the index. A note
records its mentions when it is written, and they are checked by parsing just the files concerned.
"""

import os
import re
from collections.abc import Callable, Mapping
from functools import cached_property
from itertools import islice
from typing import ClassVar, NamedTuple

from indexer.analysis.lookup import files_ending, find_symbols
from indexer.analysis.spelling import plain_name
from indexer.analysis.unlisted import assigned_fields, find_assigned_field
from indexer.errors import NotFoundError
from indexer.languages import registry
from indexer.scan.git import outside_sparse_checkout
from indexer.scan.paths import disk_path
from indexer.scan.sparse import empty_submodules
from indexer.store.graph import Graph
from indexer.tasks.notes import Note

MAX_MENTIONS = 12
# A name in a file beyond these is taken to exist.
MAX_PARSED = 100
# Chinese puts no spaces around a name, so outside backticks and paths only ASCII makes one.
_MENTION = re.compile(
    r"(?P<address>\w+://\S+)"
    r"|`(?P<quoted>[\w$./:@-]+)(?:\([^`]*\))?`"
    r"|(?P<bare>[A-Za-z0-9_$./@-]+(?:::[A-Za-z0-9_$.]+)*)(?P<call>\()?"
)
_LOOKS_LIKE_CODE = re.compile(r"\w[./_]\w|::|[a-z][A-Z]|^_\w")
_PATH = re.compile(r"(?:[\w.@-]+/)+[\w.@-]*\.[A-Za-z]\w{0,7}")
_LINE_SUFFIX = re.compile(r":\d+$")
_RECEIVER = re.compile(r"^(?:self|this)\.")
_OVERLOAD = re.compile(r"\(.*\)|#\d+")
# Stands among the symbols of a file that does not parse whole.
_SYNTAX_ERROR = "<syntax error>"


def names_in(note: Note) -> list[str]:
    """The words of a note that may name code. What it rejects need not exist."""
    names = []
    for found in _MENTION.finditer(f"{note.text} {note.value('why')}"):
        name = _LINE_SUFFIX.sub("", found["quoted"] or found["bare"] or "")
        name = name.removeprefix("./").rstrip(".:-")
        if name and (found["quoted"] or found["call"] or _LOOKS_LIKE_CODE.search(name)):
            names.append(name)
    return list(dict.fromkeys(names))[:MAX_MENTIONS]


def resolve(
    graph: Graph, names: list[str], near: list[str], read: Callable[[str], str]
) -> list[str]:
    """The path or id of each name that means one thing, in the tree or among the files `near`."""
    found = []
    for name in names:
        meant = files_ending(graph, name) if "." in name or "/" in name else []
        meant = meant or _symbols(graph, name) or _fields(graph, name, read)
        meant = [one for one in meant if one.partition("::")[0] in near] or meant
        if len(set(meant)) == 1:
            found.append(meant[0])
    return list(dict.fromkeys(found))


def _symbols(graph: Graph, name: str) -> list[str]:
    last = _last_part(name)
    try:
        symbols = find_symbols(graph, name) if graph.named(last) else []
    except NotFoundError:
        return []
    return [
        f"{one.file}::{_OVERLOAD.sub('', one.qualified)}" for one in symbols if one.name == last
    ]


def _fields(graph: Graph, name: str, read: Callable[[str], str]) -> list[str]:
    """A field that a method assigns is no symbol, but it is recorded as if it were."""
    if not (field := find_assigned_field(graph, name, read)):
        return []
    return [f"{field.holder.file}::{plain_name(field.holder)}.{_last_part(name)}"]


def _last_part(name: str) -> str:
    return re.split(r"::|\.", name)[-1]


class _Version(NamedTuple):
    path: str
    text: str


class _SymbolsJob:
    result_type: ClassVar = set[str] | None

    def __call__(self, version: _Version) -> set[str] | None:
        from indexer.extract.file import extract

        language = registry.load(registry.language_of(*version) or "")
        try:
            _, _, outlines, error_line = extract(*version, language)
        except RecursionError:
            return None
        lines, found = version.text.split("\n"), {_SYNTAX_ERROR} if error_line else set()
        for one in outlines:
            plain = _OVERLOAD.sub("", one.qualified)
            fields = assigned_fields(lines, one.line, one.end_line) if plain else ()
            found.update([plain], (f"{plain}.{name}" for name in fields))
        return found

    def failed(self, version: _Version) -> None:
        return None


def _parse(versions: list[_Version]) -> dict[_Version, set[str] | None]:
    """In workers, so that a file that crashes the parser costs no notes."""
    if not versions:
        return {}
    from indexer.refresh import workers

    return dict(zip(versions, workers.run(_SymbolsJob(), versions, 1), strict=True))


class MentionChecker:
    def __init__(
        self, root: str, notes: list[Note], read: Callable[[str], str], before: Mapping[str, str]
    ) -> None:
        """`before` has, for each file that changed during the task, its text at the start."""
        self._root = root
        self._read = read
        self._before = before
        names = (name for note in notes for name in names_in(note))
        words = {_last_part(name) for name in names if not registry.language_of(name, "")}
        recorded = [one for note in notes for one in note.fields.get("mentions", ()) if "::" in one]
        words.update(map(_last_part, recorded))
        paths = [*(one.partition("::")[0] for one in recorded), *before]
        versions = [
            *(_Version(one, read(one)) for one in paths),
            *map(_Version._make, before.items()),
        ]
        wanted = (
            one
            for one in dict.fromkeys(versions)
            if registry.language_of(*one) and any(word in one.text for word in words)
        )
        self._symbols = _parse(list(islice(wanted, MAX_PARSED)))

    def flags(self, note: Note) -> list[str]:
        flags = []
        for name, meant in self._meanings(note).items():
            if name in note.fields.get("already-gone", ()):
                continue
            if self._is_gone(name, meant):
                flags.append(f"stale: {name} no longer exists")
            elif not meant and note.kind not in ("goal", "next") and self._is_absent(name):
                flags.append(f"{name} is not in the tree")
        return flags

    def gone(self, note: Note) -> list[str]:
        return [name for name, meant in self._meanings(note).items() if self._is_gone(name, meant)]

    def _meanings(self, note: Note) -> dict[str, list[str]]:
        """For each name in a note, the paths and ids that it stood for."""
        meanings = {}
        names, recorded = names_in(note), note.fields.get("mentions", ())
        # An inherited member is recorded under the class that defines it, which no name spells.
        inherited = [one for one in recorded if not any(_may_mean(name, one) for name in names)]
        for name in names:
            meant = [one for one in recorded if _may_mean(name, one)]
            meant = meant or [one for one in inherited if _is_namesake(name, one)]
            if not meant and note.kind != "done":  # a step may well name what it removed
                meant = [one for one in self._at_start if _may_mean(name, one)]
            meanings[name] = meant
        return meanings

    def _is_gone(self, name: str, meant: list[str]) -> bool:
        return bool(meant) and not any(self._lives(name, one) for one in meant)

    def exists(self, path: str) -> bool:
        is_inside = not os.path.isabs(path) and ".." not in path.split("/")
        on_disk = is_inside and os.path.lexists(disk_path(self._root, path))
        return on_disk or self._is_left_out(path)

    def _is_left_out(self, path: str) -> bool:
        return path in self._sparse or path.startswith(self._empty_submodules)

    @cached_property
    def _sparse(self) -> set[str]:
        return outside_sparse_checkout(self._root)

    @cached_property
    def _empty_submodules(self) -> tuple[str, ...]:
        return tuple(empty_submodules(self._root))

    @cached_property
    def _at_start(self) -> list[str]:
        """The changed files and their symbols as they were, for notes that were written by hand."""
        found = [path for path, text in self._before.items() if text]
        for version in map(_Version._make, self._before.items()):
            found += (f"{version.path}::{one}" for one in self._symbols.get(version) or ())
        return found

    def _lives(self, name: str, mention: str) -> bool:
        path, _, qualified = mention.partition("::")
        if not qualified:
            moved = (one for one in self._before if _may_mean(name, one))
            return any(map(self.exists, [path, *moved]))
        # A symbol that moved is in a file that changed.
        places = [path] if name.startswith(path) else [path, *self._before]
        if any(self._may_define(one, qualified) for one in places):
            return True
        # An inherited member may come from any other class now, and so may one named without any.
        is_loose = name == _last_part(name) or not _may_mean(name, mention)
        return is_loose and any(_is_namesake(name, one) for one in self._added)

    @cached_property
    def _added(self) -> set[str]:
        """The symbols that the changed files have gained."""
        now = (_Version(path, self._read(path)) for path in self._before)
        ids = {f"{one.path}::{name}" for one in now for name in self._symbols.get(one) or ()}
        return ids.difference(self._at_start)

    def _may_define(self, path: str, qualified: str) -> bool:
        version = _Version(path, self._read(path))
        language = registry.language_of(*version)
        if not language or _last_part(qualified) not in version.text:
            return not version.text and (self._is_left_out(path) or self._is_unread(path))
        symbols = self._symbols.get(version)
        if symbols is None or qualified in symbols:
            return True
        if _SYNTAX_ERROR in symbols and f"{path}::{_SYNTAX_ERROR}" not in self._at_start:
            return True  # an edit is half done
        # Stored ids may lack the name of the typed variable that holds a JavaScript object.
        is_script = registry.load(language).family == "javascript"
        is_other_spelling = is_script and f"{path}::{qualified}" not in self._at_start
        return is_other_spelling and any(_lacks_one_owner(qualified, one) for one in symbols)

    def _is_unread(self, path: str) -> bool:
        """For a file that gave no text: whether it has some, as one over the size limit does."""
        return self.exists(path) and os.lstat(disk_path(self._root, path)).st_size > 0

    def _is_absent(self, name: str) -> bool:
        """A path in one of the tree's folders, which no file has or had."""
        path = name.partition("::")[0]
        is_ours = _PATH.fullmatch(path) and self.exists(path.partition("/")[0])
        return bool(is_ours) and path not in self._before and not self.exists(path)


def _lacks_one_owner(short: str, whole: str) -> bool:
    names, wanted = whole.split("."), short.split(".")
    return any(names[:at] + names[at + 1 :] == wanted for at in range(len(names) - 1))


def _is_namesake(name: str, mention: str) -> bool:
    return "." in mention.partition("::")[2] and _last_part(name) == _last_part(mention)


def _may_mean(name: str, mention: str) -> bool:
    path, _, qualified = mention.partition("::")
    if not qualified:
        return f"/{path}".endswith(f"/{name}")
    if not name.endswith(qualified.rpartition(".")[2]):
        return False
    name = _RECEIVER.sub("", name)
    written, defined = (f".{one.replace('::', '.')}" for one in (name, qualified))
    return written.endswith(defined) or defined.endswith(written)
