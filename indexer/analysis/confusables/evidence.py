"""What is known about each file of a group, read from the index once and only when asked for."""

from collections import Counter
from collections.abc import Iterable
from functools import cache, cached_property, partial
from itertools import combinations

from indexer.extract import sketch
from indexer.store import likeness
from indexer.store.graph import Graph
from indexer.store.likeness import File

_MIN_KINSHIP = 0.3


class Evidence:
    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self._files: dict[str, File] = {}
        self.offered = cache(partial(likeness.offered, graph))
        self.methods = cache(partial(likeness.methods, graph))
        self.name_users = cache(partial(likeness.name_users, graph))
        self.importers = cache(partial(likeness.importers, graph))
        self.calling_files = cache(partial(likeness.calling_files, graph))

    @cached_property
    def name_counts(self) -> Counter[str]:
        return Counter(path.rpartition("/")[2] for path in self.graph.paths())

    def files(self, paths: Iterable[str]) -> list[File]:
        paths = list(paths)
        if unknown := [path for path in paths if path not in self._files]:
            self._files |= {file.path: file for file in likeness.files_at(self.graph, unknown)}
        return [self._files[path] for path in paths if path in self._files]

    def shared_names(self, files: list[File]) -> tuple[str, ...]:
        """The names that most of the files define."""
        counts = Counter(name for file in files for name in self.offered(file))
        return tuple(name for name, count in counts.items() if count > max(1, len(files) / 2))

    def have_much_in_common(self, files: list[File]) -> bool:
        """Whether two of them define the same name, or share a good part of their lines."""
        return any(
            one.digest == other.digest
            or not set(self.offered(one)).isdisjoint(self.offered(other))
            or self._likeness(one, other) >= _MIN_KINSHIP
            for one, other in combinations(files, 2)
        )

    def _likeness(self, one: File, other: File) -> float:
        sketches = [likeness.sketch_of(self.graph, file) for file in (one, other)]
        return sketch.likeness(*sketches) if all(sketches) else 0

    def shared_methods(self, files: list[File]) -> int:
        counts = Counter(name for file in files for name in self.methods(file))
        return sum(count > 1 for count in counts.values())

    def users(self, file: File) -> int:
        return len(self.importers(file) or self.calling_files(file))
