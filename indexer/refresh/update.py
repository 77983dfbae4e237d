"""One refresh: read what changed, relink what that can affect, and commit once."""

from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import closing

from indexer.languages import registry
from indexer.languages.layout import Layout, ancestors
from indexer.link import keys
from indexer.link.units import FileEntry
from indexer.refresh import workers
from indexer.refresh.changes import Changes, Progress
from indexer.refresh.jobs import LinkJob, Reading, ReadJob, Suspect, layout_of
from indexer.refresh.probes import moved_probes
from indexer.scan.manifests import can_redirect_imports, projects_in
from indexer.scan.survey import Survey
from indexer.settings import Settings
from indexer.store.cache import Cache
from indexer.store.facts import FactWriter
from indexer.store.writer import IndexWriter, StoredFile


class Update:
    def __init__(
        self, root: str, cache: Cache, writer: IndexWriter, settings: Settings, survey: Survey
    ) -> None:
        self._root = root
        self._cache = cache
        self._writer = writer
        self._settings = settings
        self._survey = survey
        self._files = writer.files()
        self._old_paths = set(self._files)
        self._changes = Changes()
        self._changed_keys: set[int] = set()
        self._rerouting: set[str] = set()  # the files that came or went, and edited manifests

    def run(self, jobs: int | None, progress: Progress, *, reread: bool) -> Changes:
        jobs = jobs or workers.usable_cores()
        current = [file.facts for file in self._files.values() if file.facts]
        with closing(FactWriter(self._cache.facts_path, current)) as facts:
            self._remove(facts)
            self._read(facts, jobs, progress, reread)
            facts.commit()
        self._link(jobs, progress)
        return self._changes

    def _remove(self, facts: FactWriter) -> None:
        for path in sorted(self._files.keys() - set(self._survey.paths)):
            gone = self._files.pop(path)
            self._changed_keys.update(_answers(facts, path, gone))
            self._writer.remove_file(gone.id, path)
            self._changes.removed.append(path)
            self._rerouting.add(path)

    def _read(self, facts: FactWriter, jobs: int, progress: Progress, reread: bool) -> None:
        suspects = [
            Suspect(path, known.digest, known.role)
            if (known := self._files.get(path)) and not reread
            else Suspect(path)
            for path in sorted(self._survey.suspects)
        ]
        job = ReadJob(self._root, self._settings, self._survey.roles)
        if workers.start_method() == "fork":
            job.warm_up(suspects)
        with closing(workers.run(job, suspects, jobs)) as readings:
            for done, reading in enumerate(readings, 1):
                if reading:
                    self._store(facts, reading)
                progress("Reading", done, len(suspects))

    def _store(self, facts: FactWriter, reading: Reading) -> None:
        file, path = reading.file, reading.file.path
        before = self._files.get(path)
        row = facts.add(reading.facts) if reading.facts else None
        number = self._writer.put_file(before.id if before else None, file, row)
        self._writer.put_contents(number, reading.outlines, reading.terms, reading.sketch)
        after = self._files[path] = StoredFile(number, file.digest, file.role, file.language, row)
        self._changes.read.append(path)
        if reading.warning:
            self._changes.warnings.append(reading.warning)
        if file.language:
            facts.keep_preludes(registry.load(file.language))
        if self._writer.is_new:
            return
        if before is None or can_redirect_imports(path):
            self._rerouting.add(path)
        old, new = _answers(facts, path, before), _answers(facts, path, after)
        if before and (before.role, before.language) == (after.role, after.language):
            self._changed_keys |= keys.changed_keys(old, new)
        else:
            self._changed_keys.update(old, new)

    def _link(self, jobs: int, progress: Progress) -> None:
        layout = layout_of(self._root, self._settings, set(self._files))
        if self._rerouting:
            self._probe_again(layout)
        entries, rows = {}, {}
        for path, file in self._files.items():
            if file.language and file.facts:
                entries[path], rows[path] = FileEntry(file.id, file.language, file.role), file.facts
        affected, read = self._writer.invalidate(self._changed_keys), set(self._changes.read)
        if self._rerouting:
            affected |= self._in_other_projects(layout, entries)
        paths = sorted(path for path, one in entries.items() if one.id in affected or path in read)
        job = LinkJob(self._cache.facts_path, layout, entries, rows)
        # Linking runs no parser that could crash, so a few files need no worker.
        is_small = len(paths) <= workers.FILES_PER_WORKER
        results = workers.run_here(job, paths) if is_small else workers.run(job, paths, jobs)
        with closing(job), closing(results):
            for done, (links, path) in enumerate(zip(results, paths, strict=True), 1):
                self._writer.put_links(links)
                if links.fault:
                    warning = f"the calls in {path} are only possible ones: {links.fault}"
                    self._changes.warnings.append(warning)
                progress("Linking", done, len(paths))
        self._changes.linked = paths

    def _probe_again(self, layout: Layout) -> None:
        moved = moved_probes(self._writer.probes(), layout, self._rerouting)
        self._writer.put_probes(moved)
        self._changed_keys.update(keys.probe_key(one.importer, one.specifier) for one in moved)
        self._changed_keys.update(keys.includes_key(one.importer) for one in moved)

    def _in_other_projects(self, layout: Layout, entries: Mapping[str, FileEntry]) -> set[int]:
        """The files of each family whose projects changed around old files, or to or from one."""
        before, after = projects_in(self._old_paths).keys(), layout.projects.keys()
        if not (changed := before ^ after):
            return set()
        family_of = {path: registry.load(one.language).family for path, one in entries.items()}
        old = self._old_paths.intersection(entries)
        held = {(family_of[path], folder) for path in old for folder in ancestors(path)}
        families = {family for family, _ in changed & held}
        families |= _with_several(before) ^ _with_several(after)
        return {one.id for path, one in entries.items() if family_of[path] in families}


def _with_several(projects: Iterable[tuple[str, str]]) -> set[str]:
    counts = Counter(family for family, _ in projects)
    return {family for family, count in counts.items() if count > 1}


def _answers(facts: FactWriter, path: str, file: StoredFile | None) -> dict[int, list[object]]:
    if file is None or file.facts is None or file.language is None:
        return {}
    return keys.answers(path, facts.interface(file.facts), registry.load(file.language))
