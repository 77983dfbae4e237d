"""A folder's map and a file's outline as Markdown."""

from collections import Counter

from indexer.analysis.map.records import FileOutline, Map, MappedFile, MappedFolder
from indexer.render.documents import LAST_LINE_START
from indexer.render.markdown import bare, code, plain
from indexer.render.text import count, with_owner

_MORE = f'{LAST_LINE_START}map PATH`, `mapgen callers SYMBOL`, `mapgen card "TASK"`.'
_MIN_LISTED = 4
_LANGUAGE_NAMES = {
    "javascript": "JavaScript",
    "typescript": "TypeScript",
    "tsx": "TSX",
    "csharp": "C#",
    "cpp": "C++",
    "php": "PHP",
    "proto": "Protocol Buffers",
}
_PLACE_LABELS = {
    "other": "Not mapped",
    "test": "Tests",
    "generated": "Generated, do not edit",
    "vendored": "Vendored, do not edit",
}


def language_name(language: str) -> str:
    if language.startswith("."):
        return f"{language} files"
    return _LANGUAGE_NAMES.get(language, language.capitalize())


def render_map(made: Map | FileOutline) -> str:
    return _folder_map(made) if isinstance(made, Map) else _outline(made)


def _folder_map(made: Map) -> str:
    title = bare(made.path) if made.path else plain(made.name) or "Repository map"
    about = [
        _stopped(plain(made.description)),
        _stopped(", ".join(map(language_name, made.languages))),
    ]
    commands = [
        f"{kind.title()}: {', '.join(map(code, ways))}." for kind, ways in made.commands.items()
    ]
    if made.projects_omitted:
        others = count(made.projects_omitted, "more project")
        commands.append(f"`mapgen map DIR` has the commands of {others}.")
    entries = [
        f"{bare(one.file)} {code(one.symbol) if one.symbol else ''}".strip() for one in made.entries
    ]
    lines = [f"# {title}", " ".join(filter(None, about)), " ".join(commands)]
    lines += (
        f"{bare(path)} has a syntax error and was not read." for path in made.broken_manifests
    )
    lines += [f"Entry: {', '.join(entries)}"] if entries else []
    labels = _labels(made)
    layout = [line for folder in made.folders for line in _folder_lines(folder, labels)]
    places = [
        f"{label}: {_listed(made.places[kind], made.places_omitted.get(kind, 0))}"
        for kind, label in _PLACE_LABELS.items()
        if kind in made.places
    ]
    sections = [lines, ["## Layout", *layout] if layout else [], places]
    if not made.path:
        places.append(_MORE)
    elif (named := sum(len(folder.files) for folder in made.folders)) < made.total_files:
        places.append(f"{named:,} of {count(made.total_files, 'file')} named; zoom in for more.")
    return "\n\n".join("\n".join(filter(None, one)) for one in sections if one) + "\n"


def _stopped(text: str) -> str:
    return text if not text or text[-1] in ".!?…。" else f"{text.rstrip(':')}."


def _listed(names: list[str], omitted: int) -> str:
    more = f" and {omitted} more" if omitted else ""
    return ", ".join(map(bare, names)) + more


def _labels(made: Map) -> dict[str, str]:
    """For each folder that is used, the shortest end of its path that no other one here has."""
    used = {path for folder in made.folders for path in folder.uses}
    known = used.union(*([folder.path, *folder.also] for folder in made.folders))
    endings = Counter(ending for path in known for ending in _endings(path))
    return {
        path: next((one for one in _endings(path) if endings[one] == 1), path.rstrip("/"))
        if path.startswith(made.path) or not path
        else path
        for path in used
    }


def _endings(folder: str) -> list[str]:
    parts = folder.rstrip("/").split("/") if folder else ["root"]
    return ["/".join(parts[-size:]) for size in range(1, len(parts) + 1)]


def _folder_lines(folder: MappedFolder, labels: dict[str, str]) -> list[str]:
    notes = [_stopped(plain(folder.purpose))]
    if folder.uses:
        notes.append(f"Uses {', '.join(bare(labels[path]) for path in folder.uses)}.")
    said = " ".join(filter(None, notes))
    name = bare(folder.path or "./")
    lines = [f"- {name}: {said}" if said else f"- {name}"]
    # Files that only define what their name says share a line, where that saves something.
    listed = [file for file in folder.files if not _says_more(file)]
    listed = listed if len(listed) >= _MIN_LISTED or not any(f.symbols for f in listed) else []
    lines += (
        f"  - {_file_line(file, folder.path)}"
        for file in folder.files
        if not listed or _says_more(file)
    )
    if listed:
        lines.append(f"  - {_listed([file.path[len(folder.path) :] for file in listed], 0)}")
    if folder.also:
        names = [path[len(folder.path) :] for path in folder.also]
        lines.append(f"  - Also {_listed(names, folder.also_omitted)}")
    elif folder.also_omitted:
        lines.append(f"  - and {count(folder.also_omitted, 'more folder')}")
    return lines


def _says_more(file: MappedFile) -> bool:
    """Whether there is more to say than that the file defines what its name says."""
    stem = file.path.rpartition("/")[2].partition(".")[0]
    return bool(file.purpose) or any(one.members or one.name != stem for one in file.symbols)


def _file_line(file: MappedFile, folder: str) -> str:
    symbols = ", ".join(
        bare(one.name) + (f" ({', '.join(map(bare, one.members))})" if one.members else "")
        for one in file.symbols
    )
    said = ". ".join(filter(None, [symbols, _stopped(plain(file.purpose))]))
    name = bare(file.path[len(folder) :])
    return f"{name}: {said}" if said else name


def _outline(outline: FileOutline) -> str:
    facts = [language_name(outline.language or "no parser"), count(outline.lines, "line")]
    facts += [outline.role] if outline.role != "source" else []
    facts = [f"Skipped ({plain(outline.skipped)})"] if outline.skipped else facts
    lines = [f"# {bare(outline.path)}", f"{', '.join(facts)}. {plain(outline.doc)}".rstrip()]
    for one in outline.symbols:
        place = f"{one.line}-{one.end_line}" if one.end_line > one.line else one.line
        kind = "" if one.kind in ("function", "method") else f"{one.kind} "
        name = with_owner(one.owner, one.name, one.signature or one.name)
        name = code(name) if one.signature else bare(name)
        lines.append(
            f"{'  ' * one.depth}- {place} {kind}{name}{': ' if one.doc else ''}{plain(one.doc)}"
        )
    if outline.total > len(outline.symbols):
        lines.append(
            f"{len(outline.symbols):,} of {count(outline.total, 'symbol')}; --budget shows more."
        )
    return "\n".join(lines) + "\n"
