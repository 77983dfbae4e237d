"""The files and definitions that a task names, by path, by traceback frame or by name."""

import math
import re
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import takewhile

from indexer.analysis.inheritance import Inheritance
from indexer.analysis.lookup import innermost
from indexer.analysis.relevance.lexical import Corpus
from indexer.analysis.relevance.places import Place
from indexer.analysis.relevance.scores import Scores, raise_to
from indexer.analysis.relevance.task import Task
from indexer.analysis.relevance.title import is_by_the_way
from indexer.analysis.spelling import common_tail
from indexer.extract.terms import path_words, words
from indexer.kinds import FUNCTION_KINDS, SLOT_BITS, TYPE_KINDS
from indexer.store import relevance
from indexer.store.graph import Graph, StoredSymbol

# A name with more definitions than this points nowhere.
MAX_NAMESAKES = 25
MAX_PLACES = 60
ORDINARY_WORD = 0.3  # the worth of a name that may be just a word of the sentence
NOT_CALLABLE = 0.4  # and of one that names a variable or a field
OUTSIDE_TITLE = 0.4  # and, as a start in the graph, of one that the title lacks
SHARING = 0.7  # the power of the number of namesakes that a mention is divided by


@dataclass
class Mentions:
    """Strengths from 0 to 1. A mention that fits several definitions is shared between them."""

    files: Scores = field(default_factory=dict)  # by file number
    title_files: Scores = field(default_factory=dict)
    frame_files: Scores = field(default_factory=dict)  # the innermost frame has 1
    bare_frame_files: Scores = field(default_factory=dict)  # where the trace shows no code
    frames: Scores = field(default_factory=dict)  # by symbol row, like the rest
    lines: Scores = field(default_factory=dict)
    subject_lines: Scores = field(default_factory=dict)
    names: Scores = field(default_factory=dict)
    title_names: Scores = field(default_factory=dict)
    asked_for: Scores = field(default_factory=dict)  # named as code in the title of a brief
    qualified: Scores = field(default_factory=dict)
    keys: dict[int, str] = field(default_factory=dict)  # of a quoted message, by the file using it

    def add_files(self, files: list[int], in_title: bool) -> None:
        for file in files:
            raise_to(self.files, file, 1 / len(files))
            if in_title:
                raise_to(self.title_files, file, 1 / len(files))

    def seeds(self) -> Scores:
        """Where to start following the graph."""
        seeds = {row: OUTSIDE_TITLE * value for row, value in self.names.items()}
        for scores in (self.title_names, self.frames, self.lines):
            for row, value in scores.items():
                raise_to(seeds, row, value)
        return seeds


def find_mentions(graph: Graph, corpus: Corpus, task: Task) -> Mentions:
    mentions = Mentions()
    tails = _PathTails(corpus, task)
    _add_places(graph, corpus, tails, task.places, mentions)
    _add_names(graph, task, mentions)
    for name in task.names:
        if name.in_title:  # further down, a module is mostly just an import of the example
            mentions.add_files(tails.module(name.segments), in_title=True)
    return mentions


class _PathTails:
    """Finds files by the end of their path, since a task's paths start on another machine."""

    def __init__(self, corpus: Corpus, task: Task) -> None:
        self._files: dict[str, list[tuple[int, list[str]]]] = defaultdict(list)
        self._modules: dict[str, list[tuple[int, list[str]]]] = defaultdict(list)
        wanted = {place.path.rpartition("/")[2].partition(".")[0].lower() for place in task.places}
        wanted |= {one.segments[-1].lower() for one in task.names}
        for number, document in corpus.documents.items():
            name = document.path.rpartition("/")[2].partition(".")[0].lower()
            if name not in wanted:
                continue
            parts = document.path.lower().split("/")
            self._files[parts[-1]].append((number, parts))
            if document.language:
                self._modules[name].append((number, [*parts[:-1], name]))

    def file(self, path: str) -> list[int]:
        written = [part for part in path.lower().split("/") if part.strip(".")] or [path]
        depths = {
            number: depth
            for number, parts in self._files.get(written[-1], ())
            # A bare name in common is chance when the folders of both differ.
            if (depth := common_tail(parts, written)) >= min(2, len(parts), len(written))
        }
        if not depths and len(written) == 2 and path.endswith(".swift"):  # `Module/File.swift`
            return [n for n, parts in self._files.get(written[1], ()) if written[0] in parts]
        deepest = max(depths.values(), default=0)
        return [number for number, depth in depths.items() if depth == deepest]

    def module(self, segments: tuple[str, ...]) -> list[int]:
        """The files that a dotted name means."""
        written = [segment.lower() for segment in segments]
        known = self._modules.get(written[-1], ()) if written[1:] else ()
        return [number for number, parts in known if parts[-len(written) :] == written]


def _add_places(
    graph: Graph, corpus: Corpus, tails: _PathTails, places: list[Place], mentions: Mentions
) -> None:
    fitting = ((one, _files_of(graph, corpus, tails, one)) for one in places)
    found = [(place, files) for place, files in fitting if 0 < len(files) <= MAX_NAMESAKES]
    depth = 0
    for place, files in found[:MAX_PLACES]:
        strength, symbols = 1 / len(files), mentions.lines
        if place.is_frame:
            depth += 1
            strength, symbols = strength / math.sqrt(depth), mentions.frames
            for file in files:
                raise_to(mentions.frame_files, file, strength)
                if not place.has_source:
                    raise_to(mentions.bare_frame_files, file, 1 / len(files) / depth)
        else:
            mentions.add_files(files, place.is_subject)
        for file in files if place.line or place.function else ():
            if symbol := _symbol_at(graph.in_file(corpus.documents[file].path), place):
                raise_to(symbols, symbol.row, strength)
                if place.is_subject:
                    raise_to(mentions.subject_lines, symbol.row, strength)


def _files_of(graph: Graph, corpus: Corpus, tails: _PathTails, place: Place) -> list[int]:
    """A frame that names its package is not in a namesake of another."""
    if place.path:
        files = tails.file(place.path)
    else:
        type_name = re.sub(r"`.*", "", re.split(r"[.+$]", place.owner)[-1])
        named = relevance.definitions_named(graph, [place.function])
        own = (one for one in named if f".{one.qualified}".split(".")[-2] == type_name)
        files = list({one.row >> SLOT_BITS for one in own} & corpus.documents.keys())
    if "." not in place.owner:
        return files
    package = ".".join(takewhile(str.islower, place.owner.split("."))) if place.path else ""

    def is_in_package(file: int) -> bool:
        own = [one for one in graph.namespaces(file << SLOT_BITS) if one]
        starts = (one for one in own if place.owner.startswith(f"{one}."))
        return not own or any(len(one) >= len(package) for one in starts)

    return list(filter(is_in_package, files))


def _symbol_at(symbols: list[StoredSymbol], place: Place) -> StoredSymbol | None:
    """The name counts for more than the line, which may be from another version."""
    named = [one for one in symbols if one.name and one.name == place.function]
    if named:
        return min(named, key=lambda o: max(o.start_line - place.line, place.line - o.end_line))
    return innermost(symbols, place.line)


def _add_names(graph: Graph, task: Task, mentions: Mentions) -> None:
    names = task.names
    defined: dict[str, list[StoredSymbol]] = defaultdict(list)
    wanted = {s for one in names for s in (*one.segments, one.segments[-1] + one.ending)}
    for symbol in relevance.definitions_named(graph, wanted):
        defined[symbol.name].append(symbol)
    unknown = {one.segments[-1] for one in names if one.is_code and one.in_title} - defined.keys()
    for symbol in relevance.inner_functions_named(graph, unknown):
        defined[symbol.name].append(symbol)
    for name in names:
        *outers, last = name.segments
        if name.ending and defined[last + name.ending]:
            name = name._replace(segments=(*outers, last + name.ending), is_code=True)
        for count, segment in enumerate(name.segments):
            outer = name.segments[count - 1] if count else ""
            inside = _members(graph, defined[outer], outer, defined[segment]) if outer else []
            inside = _in_folder(inside, name.segments[: count - 1]) if inside[1:] else inside
            meant = inside or defined[segment]
            if len(meant) > MAX_NAMESAKES:
                continue
            worth = 1 if name.is_code or segment[0].isupper() else ORDINARY_WORD
            is_last = count == len(name.segments) - 1 and bool(inside or not count)
            is_asked_for = task.is_brief and name.in_title and name.is_code and is_last
            if is_asked_for and not is_by_the_way(task.goal, name.segments[0]):
                for one in meant:  # a file of constants has no function to speak for it
                    mentions.asked_for[one.row] = (1 + (one.kind == "variable")) / len(meant)
            for symbol in meant:
                strength = worth / len(meant) ** SHARING
                if symbol.kind not in FUNCTION_KINDS | TYPE_KINDS:
                    strength *= NOT_CALLABLE
                raise_to(mentions.names, symbol.row, strength)
                if name.in_title:
                    raise_to(mentions.title_names, symbol.row, strength)
                if inside and symbol.kind in FUNCTION_KINDS:
                    raise_to(mentions.qualified, symbol.row, strength)


def _in_folder(namesakes: list[StoredSymbol], package: tuple[str, ...]) -> list[StoredSymbol]:
    """Those in a folder that is named like the end of the package, if there are any."""
    folder = f"/{package[-1].lower()}/" if package else ""
    return [one for one in namesakes if folder in f"/{one.file.lower()}"] or namesakes


def _members(
    graph: Graph, owners: list[StoredSymbol], outer: str, named: list[StoredSymbol]
) -> list[StoredSymbol]:
    """Of same-named symbols, those in a type or a module called `outer`."""
    own = [one for one in named if one.qualified.lower().split(".")[-2:-1] == [outer.lower()]]
    if own or not named:
        return own
    types = [one for one in owners if one.kind in TYPE_KINDS][:MAX_NAMESAKES]
    inherited = [member for one in types for member in Inheritance(graph).inherited(one.row, named)]
    return inherited or [
        one for one in named if "." not in one.qualified and outer in words(path_words(one.file))
    ]
