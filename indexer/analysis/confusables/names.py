"""Look-alikes by path. Files are sorted into buckets by keys, so no pairs are compared."""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cache, lru_cache, partial
from itertools import filterfalse
from typing import NamedTuple

from indexer.analysis.confusables.evidence import Evidence
from indexer.analysis.confusables.records import MAX_GROUP, Kind, Suspect, word_set
from indexer.languages.registry import C_HEADERS
from indexer.scan.paths import parent_folders
from indexer.store.likeness import File

_WORD = re.compile(r"[vV]\d+(?:(?:alpha|beta)\d*)?|[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+|\d+")
_VERSION_WORD = re.compile(
    r"v\d+\w*|old|new|legacy|deprecated|obsolete|backup|bak|orig|copy|tmp|temp|final|fixed|wip|unused"
)
_BACKUP_ENDING = re.compile(r"(?:\.(?:bak|orig|old|backup|save|new)|~)$", re.IGNORECASE)
_TEMPLATE_FORMATS = (".html", ".json", ".xml", ".text", ".js", ".blade")
_BUILT_ENDING = re.compile(
    r"(?:[._](?:d|min|bundle|umd|esm|pb|pb2|grpc|gen|g|generated|designer|tab))+$", re.IGNORECASE
)
_FROM_SCHEMA = re.compile(r"(?i)[._](?:pb|pb2|grpc)\.[^/]+$")
_BUILT_FROM = {"js": "ts tsx jsx coffee", "css": "scss sass less", "c": "pyx y l"}
# A build fills in `x.in.cc` to make `x.cc`. In other languages, `sign.in.js` is a name of its own.
_TEMPLATE_MARK = ".in"
_SAME_TONGUE = {"jsx": "js", "mjs": "js", "cjs": "js", "ts": "js", "tsx": "js", "yml": "yaml"}
_NOT_CODE = word_set(
    "po pot mo txt md rst map svg png jpg gif ico lock json xml csv license in pyi sum out golden"
)
# A language or a tool asks for these names, so they say nothing of what is in the file.
_IMPOSED = word_set(
    "init main index mod lib doc setup conf conftest build package packageinfo moduleinfo "
    "assemblyinfo program page layout route"
)
# Any folder may have one of these, and readers know to look at the folder.
_COMMONPLACE = word_set(
    "util helper common base core type constant error exception config setting model view url "
    "form admin app api test compat interface schema handler service controller"
)
# As a folder's whole name, these mark a version only beside a file whose own name is telling.
_ALSO_FEATURES = word_set("backup copy new temp tmp final fixed")
# In a file's name, these mark a version only if the texts agree.
_WEAK_MARKS = word_set("copy temp tmp final fixed 1 2 3")
_ABOUT_A_PACKAGE = word_set("doc packageinfo moduleinfo assemblyinfo")
# Same-named files in more folders than this are real only if they define the same things.
_MAX_UNRELATED = 3


class _Name(NamedTuple):
    file: File
    folder: str
    words: tuple[str, ...]
    core: str  # its words without version marks, case, separators and a plural's s
    extension: str
    is_template: bool


def core_word(path: str) -> str:
    """A text that the paths of all of this file's look-alikes by name contain."""
    words = _words(_BUILT_ENDING.sub("", _split(path)[1]))
    word = next(iter(_unversioned(words)), "").removesuffix("s")
    return word if word.isascii() else ""


def by_name(files: Iterable[File], evidence: Evidence) -> Iterator[Suspect]:
    names = [name for name in map(_parse, sorted(files, key=lambda file: file.path)) if name]
    for family in _buckets(names, lambda name: name.core):
        yield from _built_copies(family, evidence)
        for alike in _buckets(_written(family), lambda name: (_tongue(name), name.is_template)):
            yield from _versions(alike, evidence)
            yield from _same_names(alike, evidence)
    yield from _extended_names([name for name in _written(names) if name.file.family])


def _split(path: str) -> tuple[str, str, str]:
    folder, _, name = path.rpartition("/")
    stem, dot, extension = _BACKUP_ENDING.sub("", name).rpartition(".")
    return (folder, stem, extension.lower()) if dot else (folder, extension, "")


@lru_cache(maxsize=4096)
def _words(text: str) -> tuple[str, ...]:
    return tuple(word.lower() for word in _WORD.findall(text))


def _unversioned(words: tuple[str, ...]) -> tuple[str, ...]:
    kept = tuple(word for word in words if not _VERSION_WORD.fullmatch(word))
    # `parser2` is another `parser`, but `sha256` and `0001` are names in their own right.
    if len(kept) > 1 and kept[-1] in ("1", "2", "3"):
        kept = kept[:-1]
    return kept or words


def _parse(file: File) -> _Name | None:
    folder, stem, extension = _split(file.path)
    if not extension or extension in _NOT_CODE or file.skipped not in (None, "minified"):
        return None
    is_template = file.family == "c" and stem.endswith(_TEMPLATE_MARK)
    stem = stem.removesuffix(_TEMPLATE_MARK) if is_template else stem
    words = _words(_BUILT_ENDING.sub("", stem) if file.role == "generated" else stem)
    # In `new.html.erb`, the mark is the whole name.
    is_name = len(words) == 2 and stem.lower().endswith(_TEMPLATE_FORMATS)
    core = "".join(words if is_name else _unversioned(words)).removesuffix("s")
    return _Name(file, folder, words, core, extension, is_template) if core else None


def _buckets(names: Iterable[_Name], key: Callable[[_Name], Hashable]) -> list[list[_Name]]:
    buckets: dict[Hashable, list[_Name]] = {}
    for name in names:
        buckets.setdefault(key(name), []).append(name)
    return [bucket for bucket in buckets.values() if len(bucket) > 1]


def _written(names: list[_Name]) -> list[_Name]:
    return [name for name in names if name.file.role == "source"]


def _tongue(name: _Name) -> str:
    return _SAME_TONGUE.get(name.extension, name.extension)


def _suspect(kind: Kind, names: Iterable[_Name], shared: tuple[str, ...] = ()) -> Suspect:
    return Suspect(kind, tuple(sorted(name.file.path for name in names)), shared)


def _built_copies(family: list[_Name], evidence: Evidence) -> Iterator[Suspect]:
    """Each generated file goes with the one source whose folders end most like its own."""
    by_ending: dict[tuple[tuple[str, ...], str], list[_Name]] = {}
    for source in _written(family):
        for ending in _endings(source.folder):
            by_ending.setdefault((source.words, ending), []).append(source)
    copies: dict[_Name, list[_Name]] = {}
    for name in family:
        if name.file.role == "generated":
            found = (by_ending.get((name.words, ending), []) for ending in _endings(name.folder))
            nearest = next(filter(None, found), [])[: MAX_GROUP + 1]
            sources = [one for one in nearest if _can_make(one, name, evidence)]
            if sources and len(nearest) <= MAX_GROUP:
                source = min(sources, key=partial(_remoteness, name))
                copies.setdefault(source, []).append(name)
    for source, built in copies.items():
        yield _suspect("built", [source, *built[: MAX_GROUP - 1]])
    for beside in _buckets(_written(family), lambda name: (name.folder, name.words)):
        extensions = {name.extension for name in beside}
        for name in beside:
            if made_from := extensions.intersection(_BUILT_FROM.get(name.extension, "").split()):
                yield _suspect("built", [name, *(n for n in beside if n.extension in made_from)])
        for pair in _buckets(beside, _tongue):
            if any(name.is_template for name in pair):
                yield _suspect("built", pair)


def _remoteness(built: _Name, source: _Name) -> tuple[bool, bool, int]:
    is_made_for_it = (
        source.is_template or _compiles_to(source, built) or _is_schema_of(source, built)
    )
    return not is_made_for_it, _tongue(source) != _tongue(built), len(source.folder)


def _compiles_to(source: _Name, built: _Name) -> bool:
    return source.extension in _BUILT_FROM.get(built.extension, "").split()


def _is_schema_of(source: _Name, built: _Name) -> bool:
    return source.extension == "proto" and bool(_FROM_SCHEMA.search(built.file.path))


def _endings(folder: str) -> list[str]:
    parts = folder.split("/")
    return ["/".join(parts[start:]) for start in range(len(parts) + 1)]


def _can_make(source: _Name, built: _Name, evidence: Evidence) -> bool:
    is_c = source.file.family == built.file.family == "c"
    if is_c and (f".{source.extension}" in C_HEADERS) != (f".{built.extension}" in C_HEADERS):
        return False
    if source.extension == "proto":
        return True
    if _FROM_SCHEMA.search(built.file.path):
        return False
    if built.file.family == "javascript" and _is_unrelated_script(source, built, evidence):
        return False
    is_minified = ".min." in built.file.path.lower()
    if source.folder == built.folder and not is_minified:
        return True
    if _tongue(source) != _tongue(built):
        return _compiles_to(source, built)
    # A copy defines what its source does, unless a bundler has hidden the names.
    is_mirrored = source.folder.rpartition("/")[2] == built.folder.rpartition("/")[2]
    is_opaque = built.file.family in (None, "javascript")
    is_opaque |= is_mirrored and not evidence.offered(source.file)
    return is_opaque or evidence.have_much_in_common([source.file, built.file])


def _is_unrelated_script(source: _Name, built: _Name, evidence: Evidence) -> bool:
    """It only uses the generated file, or that lies in another package."""
    apart = set(parent_folders(built.file.path)).difference(parent_folders(source.file.path))
    manifests = evidence.files(f"{folder}package.json" for folder in sorted(apart))
    is_user = source.file.path in evidence.importers(built.file)
    return is_user or any(one.role == "source" for one in manifests)


@cache
def _unversioned_folder(folder: str, kept: frozenset[str]) -> str:
    parts = (
        part if part in kept else "".join(filterfalse(_VERSION_WORD.fullmatch, _words(part)))
        for part in folder.split("/")
    )
    return "/".join(filter(None, parts))


def _version_place(name: _Name) -> str:
    is_anywhere = name.core in _IMPOSED or name.core in _COMMONPLACE
    return _unversioned_folder(name.folder, _ALSO_FEATURES if is_anywhere else frozenset())


def _versions(alike: list[_Name], evidence: Evidence) -> Iterator[Suspect]:
    """Paths that differ only in version marks, or only in case, separators and a plural."""
    for names in _buckets(alike, _version_place):
        if len(names) > MAX_GROUP or not any(name.file.lines for name in names):
            continue
        if _are_features(names) or names[0].core in _ABOUT_A_PACKAGE:
            continue
        if _are_weakly_marked(names) and not evidence.have_much_in_common([n.file for n in names]):
            continue
        if len({(name.folder, _split(name.file.path)[1]) for name in names}) > 1:
            spellings = {"".join(_words(f"{n.folder}/{n.words}")).removesuffix("s") for n in names}
            yield _suspect("spelling" if len(spellings) == 1 else "version", names)
        elif any(_BACKUP_ENDING.search(name.file.path) for name in names):
            yield _suspect("version", names)


def _are_features(names: list[_Name]) -> bool:
    """`cmd_backup` and `cmd_copy`, with no `cmd` of which they could be versions."""
    marks = [frozenset(name.words).difference(_unversioned(name.words)) for name in names]
    return len(set(marks)) == len(marks) and all(one and one <= _ALSO_FEATURES for one in marks)


def _are_weakly_marked(names: list[_Name]) -> bool:
    """As `sha1` and `sha2` are, or `Pool` and `FixedPool`."""
    marks = {word for name in names for word in name.words} - set(_unversioned(names[0].words))
    is_beside = len({name.folder for name in names}) == 1
    is_backup = any(_BACKUP_ENDING.search(name.file.path) for name in names)
    return is_beside and not is_backup and bool(marks) and marks <= _WEAK_MARKS


def _same_names(alike: list[_Name], evidence: Evidence) -> Iterator[Suspect]:
    if alike[0].core in _IMPOSED:
        return
    parsed = [name for name in alike if name.file.family and name.file.lines]
    for names in _buckets(parsed, lambda name: name.words):
        # Folders side by side, such as one for each back end, make a group of their own.
        cousins = _buckets(names, lambda name: name.folder.rpartition("/")[0])
        rows = [row for row in cousins if len(row) > 2]
        in_rows = {name for row in rows for name in row}
        for group in (*rows, [name for name in names if name not in in_rows]):
            if 1 < len(group) <= MAX_GROUP:
                yield from _judge_same_name(group, len(names), evidence)


def _judge_same_name(group: list[_Name], namesakes: int, evidence: Evidence) -> Iterator[Suspect]:
    group = [name for name in group if evidence.offered(name.file) or evidence.methods(name.file)]
    shared = evidence.shared_names([name.file for name in group])
    if len({name.folder for name in group}) > 1 and (
        shared or (namesakes <= _MAX_UNRELATED and group[0].core not in _COMMONPLACE)
    ):
        yield _suspect("same-name", group, shared)


def _extended_names(names: list[_Name]) -> Iterator[Suspect]:
    """In one folder, a name of several words, and the same with one word more."""
    by_words = {(name.folder, name.words, name.extension): name for name in names}
    longer: dict[_Name, list[_Name]] = {}
    for name in names:
        if len(name.words) > 2 and (
            base := by_words.get((name.folder, name.words[:-1], name.extension))
        ):
            longer.setdefault(base, []).append(name)
    for base, others in longer.items():
        if len(others) < MAX_GROUP:
            yield _suspect("similar-name", [base, *others])
