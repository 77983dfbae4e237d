"""What a map holds."""

from dataclasses import dataclass, field

from indexer.model import Role


@dataclass(frozen=True)
class Entry:
    file: str
    symbol: str


@dataclass
class Named:
    name: str
    line: int
    members: list[str] = field(default_factory=list)


@dataclass
class MappedFile:
    path: str
    purpose: str = ""
    symbols: list[Named] = field(default_factory=list)


@dataclass
class MappedFolder:
    """`path` ends in `/` or is empty. `also` are the subfolders with no line of their own."""

    path: str
    purpose: str = ""
    uses: list[str] = field(default_factory=list)
    files: list[MappedFile] = field(default_factory=list)
    also: list[str] = field(default_factory=list)
    also_omitted: int = 0


@dataclass
class Map:
    """The map of the folder `path`. `places` says where the code of each other kind lies."""

    path: str
    total_files: int  # those that it could name
    name: str = ""
    description: str = ""
    languages: list[str] = field(default_factory=list)
    commands: dict[str, list[str]] = field(default_factory=dict)
    broken_manifests: list[str] = field(default_factory=list)
    entries: list[Entry] = field(default_factory=list)
    folders: list[MappedFolder] = field(default_factory=list)
    places: dict[str, list[str]] = field(default_factory=dict)
    places_omitted: dict[str, int] = field(default_factory=dict)
    projects_omitted: int = 0  # whose commands are not among `commands`


@dataclass(frozen=True)
class OutlinedSymbol:
    id: str
    name: str
    kind: str
    line: int
    end_line: int
    depth: int
    signature: str
    doc: str
    owner: str = ""  # where it is defined apart from its type


@dataclass(frozen=True)
class FileOutline:
    path: str
    role: Role
    language: str | None
    lines: int
    skipped: str | None
    doc: str
    total: int
    symbols: list[OutlinedSymbol]
