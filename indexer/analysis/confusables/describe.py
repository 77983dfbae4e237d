"""What tells each file of a group from the others."""

import posixpath
from collections.abc import Mapping

from indexer.analysis.confusables.evidence import Evidence
from indexer.analysis.confusables.records import Group, Member, Suspect
from indexer.languages.registry import language_of
from indexer.model import Role
from indexer.store import likeness
from indexer.store.likeness import File
from indexer.store.lookups import possible_calls_into

_OWN_NAMES = 3
_SHARED_NAMES = 8
# In the other languages a file can be used, by its types or constants, with no import of it.
_IMPORTS_FILES = ("python", "javascript")


def describe(suspect: Suspect, evidence: Evidence) -> Group:
    files = evidence.files(suspect.paths)
    files.sort(key=lambda file: file.role != "source")
    members = [Member(file.path, _differs(file, files, evidence)) for file in files]
    return Group(suspect.kind, list(suspect.shared[:_SHARED_NAMES]), members)


def _differs(file: File, group: list[File], evidence: Evidence) -> str:
    if file.role != "source":
        return f"{file.role}, do not edit"
    others = [other for other in group if other != file and other.role == "source"]
    own = _own_names(file, others, evidence) if others else "the source"
    if twin := next((other for other in others if other.digest == file.digest), None):
        own = "the same text as " + ("the other" if len(group) == 2 else twin.path)
    if not file.family or language_of(file.path, "") == "erb":  # what renders it is not known
        return own or _unparsed(file, group)
    return "; ".join(filter(None, [own, _users(file, evidence)]))


def _own_names(file: File, others: list[File], evidence: Evidence) -> str:
    for names in (evidence.offered, evidence.methods):
        taken = {name for other in others for name in names(other)}
        if own := [name for name in names(file) if name not in taken]:
            return "has " + ", ".join(own[:_OWN_NAMES])
    return ""


def _unparsed(file: File, group: list[File]) -> str:
    """With no symbols or imports to go by, the path is all that differs."""
    others = {part for other in group if other != file for part in other.path.split("/")}
    folders = [part for part in file.path.split("/")[:-1] if part not in others]
    return f"the one in {folders[0]}/" if folders else "only its name and text differ"


def _users(file: File, evidence: Evidence) -> str:
    importers = evidence.importers(file)
    is_all = importers and file.family in _IMPORTS_FILES
    callers = {} if is_all else evidence.calling_files(file)
    if importers and callers.keys() - importers.keys():
        return _who(file, importers | callers, "use")
    if importers or callers:
        return _who(file, importers or callers, "import" if importers else "call")
    if file.family in _IMPORTS_FILES:
        return "nothing imports it"
    if calls := possible_calls_into(evidence.graph, file.path):
        return f"other files may call its {calls[0].name}"
    variable = likeness.first_variable(evidence.graph, file)
    return f"other files may read its {variable}" if variable else "no other file calls it"


def _who(file: File, users: Mapping[str, Role], verb: str) -> str:
    paths = sorted(path for path, role in users.items() if role != "test")
    if not paths:
        return f"only tests {verb} it"
    home = posixpath.dirname(file.path)
    folders = {posixpath.dirname(path) for path in paths}
    beside = [posixpath.basename(path) for path in paths if posixpath.dirname(path) == home]
    if len(paths) == 1:
        user = f"./{beside[0]}" if beside and home else paths[0]
        return f"{'only ' if len(users) == 1 else ''}{user} {verb}s it"
    if len(folders) == 1 and min(folders):
        return f"{len(paths):,} files {'beside it' if beside else f'in {min(folders)}/'} {verb} it"
    if len(paths) == 2 and beside:
        return f"./{beside[0]} and 1 other file {verb} it"
    return f"{len(paths):,} files {verb} it"
