"""The two jobs that workers do: reading a file, and linking one."""

import gc
import sqlite3
from collections.abc import Collection, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import ClassVar, NamedTuple

from indexer.extract.file import TooNestedError, extract
from indexer.extract.grammar import grammar_of
from indexer.extract.hosts import host_of
from indexer.extract.sketch import sketch
from indexer.extract.terms import FileTerms, file_terms
from indexer.languages import registry
from indexer.languages.layout import Layout, root_package
from indexer.link.edges import link_file, unlinked_calls
from indexer.link.keys import declared_keys
from indexer.link.resolver import Resolver
from indexer.link.units import FileEntry
from indexer.model import EXTRACTION_FAILED, PARSER_FAILURE, TOO_NESTED, FileRow, Links, Outline
from indexer.scan.content import read_content, read_text
from indexer.scan.roles import RoleRules
from indexer.settings import Settings
from indexer.store.facts import FactReader, PackedFacts, pack

# A resolver that has remembered this many answers starts afresh, which bounds its memory.
MAX_REMEMBERED = 400_000


class Suspect(NamedTuple):
    """A file that may have changed, with what the index has for it."""

    path: str
    digest: str = ""
    role: str = ""


class Reading(NamedTuple):
    file: FileRow
    warning: str | None = None
    outlines: Sequence[Outline] = ()
    facts: PackedFacts | None = None
    terms: FileTerms | None = None
    sketch: bytes = b""


@dataclass
class ReadJob:
    result_type: ClassVar = Reading | None

    root: str
    settings: Settings
    roles: RoleRules
    _real_folders: set[str] = field(default_factory=set, init=False)

    def warm_up(self, suspects: Sequence[Suspect]) -> None:
        """Compile the queries here, so that no forked worker has to."""
        for name in {registry.language_of(suspect.path, "") for suspect in suspects}:
            if name:
                grammar_of(registry.load(name))

    def __call__(self, suspect: Suspect) -> Reading | None:
        """None when the index already has this content."""
        file, text, warning = self._read(suspect.path)
        if (file.digest, file.role) == (suspect.digest, suspect.role):
            return None
        if file.skipped:
            return Reading(file, warning)
        outlines = [Outline(0, 0, "", "", "file", 1, 1, max(file.lines, 1), "", "", 0)]
        packed = None
        if name := registry.language_of(file.path, text):
            gc.collect(0)  # what the last file left; workers do not collect by themselves
            language = registry.load(name)
            try:
                interface, body, outlines, error_line = extract(file.path, text, language)
            except TooNestedError as error:
                return _skipped(file, f"{TOO_NESTED}: {error}")
            except Exception as error:  # a fault of ours on odd syntax costs only this file
                return _skipped(file, f"{EXTRACTION_FAILED}: {error!r}")
            packed = pack(declared_keys(interface, language), interface, body)
            file = file._replace(language=name, family=language.family, error_line=error_line)
        terms = file_terms(file, text, outlines)
        host = host_of(file.path) if warning and file.role == "source" else None
        warning = warning if name or (host and host.is_view) else None
        return Reading(file, warning, outlines, packed, terms, sketch(file, text))

    def failed(self, suspect: Suspect) -> Reading:
        return _skipped(self._read(suspect.path)[0], f"{PARSER_FAILURE}: it crashed or hung")

    def _read(self, path: str) -> tuple[FileRow, str, str | None]:
        content = read_content(self.root, path, self.settings, self._real_folders)
        digest, text, skipped, warning = content
        lines = text.count("\n") + (not text.endswith("\n") and bool(text))
        role = self.roles.role(path, text)
        return FileRow(path, digest, role, skipped=skipped, lines=lines), text, warning


def _skipped(file: FileRow, reason: str) -> Reading:
    return Reading(file._replace(skipped=reason), f"skipped {file.path} ({reason})")


def layout_of(root: str, settings: Settings, paths: Collection[str]) -> Layout:
    return Layout(paths, partial(read_text, root, settings=settings), root_package(root, paths))


@dataclass
class LinkJob:
    result_type: ClassVar = Links

    facts_path: str
    layout: Layout
    files: Mapping[str, FileEntry]
    fact_rows: Mapping[str, int]
    _resolver: Resolver | None = field(default=None, init=False)

    @cached_property
    def _facts(self) -> FactReader:
        return FactReader(self.facts_path, self.files, self.fact_rows)

    def __call__(self, path: str) -> Links:
        if self._resolver and len(self._resolver.memo) > MAX_REMEMBERED:
            self._drop_resolver()
        self._resolver = self._resolver or Resolver(self._facts, self.layout)
        try:
            return link_file(self._resolver, path, self._facts.body(path))
        except (sqlite3.Error, OSError, MemoryError):
            raise
        except Exception as error:  # a fault of ours on odd code costs only this file's edges
            self._drop_resolver()
            return self.failed(path, f"failed ({error!r})")

    def _drop_resolver(self) -> None:
        """A collection alone is slow, and would keep the files that untracked values refer to."""
        if self._resolver:
            self._resolver.project.release()
        self._resolver = None
        gc.collect()

    def failed(self, path: str, cause: str = "crashed or hung") -> Links:
        # A reader of its own, since the job may yet be handed to another worker.
        with closing(FactReader(self.facts_path, self.files, self.fact_rows)) as facts:
            file, body = self.files[path].id, facts.body(path)
        return Links(file, unlinked_calls(file, body), [], [], b"", [], [], f"linking it {cause}")

    def close(self) -> None:
        if "_facts" in vars(self):
            self._facts.close()
