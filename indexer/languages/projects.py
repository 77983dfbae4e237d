"""The projects of a tree: the folders with a manifest, and which of them may use which.

A manifest is not parsed, since many are programs. It only has to mention another project's name.
That errs towards use, which keeps two projects as close as if there were no manifests.
"""

import re
from collections import defaultdict
from functools import cache, cached_property
from typing import NamedTuple

from indexer.facts import key
from indexer.languages.layout import Layout, ancestors, closeness
from indexer.scan.manifests import dependency_lists

# With a family after it, the specifier whose answer is the digest of what a project uses.
USED = "<used projects> "
_PUNCTUATION = re.compile(r"[-_. ]")
_NOWHERE = "(?!)"


class _Wording(NamedTuple):
    """How a family's manifests name projects."""

    own: str  # searched in the file's name, a line break and its text
    others: str = r"[\w-]+"  # if empty, a project uses all that have a name
    by_folder: bool = True  # a project also goes by its folder's name
    unused: str = _NOWHERE  # parts in which a name is no use
    kept_back: str = _NOWHERE  # parts that do not count for the project's users
    computed: str = _NOWHERE  # shows that it may use any project
    standard: frozenset[str] = frozenset()  # used with no mention, should the tree have them


_JSON = _Wording(
    own=r'"name"\s*:\s*"([^"]+)"',
    others=r'"([^"\s]+)"\s*:',
    by_folder=False,
    unused=r'"(?:replace|conflict|scripts)"[^}]*+',
    kept_back=r'"(?:devDependencies|require-dev)"[^}]*+',
)
_WORDINGS = {
    "csharp": _Wording(
        own=r"\A(.+)\.\w+\n",
        others=r'[\\/";>]([^\\/";<>,\n]+?)(?:\.csproj)?(?=[\\/";<,])',
        unused=r"<(?:Folder|None|Content|EmbeddedResource)\b[^>]*+",
        computed=r'Compile Include="\$|ProjectReference Include="(?:[^"]*[\\/])?[$@*][^"\\/]*+"',
    ),
    "javascript": _JSON,
    "php": _JSON,
    "python": _Wording(r"""\bname\s*=\s*["']?([\w.-]+)""", r"[\w.-]+"),
    # Any gem may reopen another's classes without depending on it.
    "ruby": _Wording(r"(?i)\A(.+)\.gemspec\n", "", by_folder=False),
    "rust": _Wording(
        own=r"""(?ms)^[ \t]*+\[package\].*?(?:^[ \t]*+name\s*=\s*["']([\w-]+)|\Z)""",
        others=r'(?m)(?:^[ \t"]*+|dependencies\."?|\bpackage\s*=\s*")([\w-]+)',
        by_folder=False,
        unused=r"(?ms)^[ \t]*+\[(?:workspace|(?![^\n]*dependencies)).*?(?=^[ \t]*+\[|\Z)",
        kept_back=r"(?ms)^[ \t]*+\[[^\n]*dev-dependencies.*?(?=^[ \t]*+\[|\Z)",
        standard=frozenset({"std", "core", "alloc"}),
    ),
    "swift": _Wording(r'\bname:\s*"([^"\n]+)"'),
}


class Projects:
    """Of one family of languages. A project is known by its folder."""

    def __init__(self, layout: Layout, family: str) -> None:
        self._layout = layout
        self._wording = _WORDINGS.get(family, _Wording(""))
        listed = layout.projects if family in _WORDINGS else {}
        self._manifests = {folder: paths for (of, folder), paths in listed.items() if of == family}
        self.are_several = len(self._manifests) > 1
        self.use_all_libraries = not self._wording.others
        self.of = cache(self._of)
        self.used_by = cache(self._used_by)
        self._read = cache(layout.read)
        self._mentioned = cache(self._mentioned_by)

    def _of(self, path: str) -> str:
        """A file that no project holds counts as the root's."""
        return next((one for one in ancestors(path) if one in self._manifests), "")

    def has_manifest(self, folder: str) -> bool:
        return folder in self._manifests

    def _used_by(self, user: str) -> frozenset[str]:
        """Directly or not. A project also has what the projects around it use."""
        around = [user, *ancestors(user)]
        found, taken = list(around), set[str]()
        for folder in found:
            names = self._mentioned(folder, folder in around) - taken
            taken |= names
            found += (one for name in names for one in _nearest(self._by_name[name], user))
        return frozenset(found[len(around) :])

    def digest(self, folder: str) -> str:
        return str(key(ascii(sorted(self.used_by(folder)))))

    def _mentioned_by(self, folder: str, is_own: bool) -> set[str]:
        if self.use_all_libraries:
            return set(self._by_name)
        wording = self._wording
        paths = {*self._manifests.get(folder, ()), *self._lists.get(folder, ())}
        texts = map(self._read, sorted(paths))
        text = "\n".join(re.sub(wording.unused, "", one) for one in texts)
        if re.search(wording.computed, text):
            return set(self._by_name)
        found = re.findall(wording.others, text if is_own else re.sub(wording.kept_back, "", text))
        return self._by_name.keys() & {*map(_plain, found), *wording.standard}

    @cached_property
    def _lists(self) -> dict[str, list[str]]:
        return dependency_lists(self._layout.paths)

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        by_name = defaultdict(list)
        for folder, paths in self._manifests.items():
            texts = (f"{path.rpartition('/')[2]}\n{self._read(path)}" for path in paths)
            declared = (re.search(self._wording.own, text) for text in texts)
            names = [one[1] for one in declared if one and one[1]]
            names += [folder.rpartition("/")[2]] * self._wording.by_folder
            for name in {*map(_plain, names)}:
                by_name[name].append(folder)
        return by_name


def holds(outer: str, inner: str) -> bool:
    return not outer or f"{inner}/".startswith(f"{outer}/")


def are_nested(one: str, other: str) -> bool:
    return holds(one, other) or holds(other, one)


def _plain(name: str) -> str:
    return _PUNCTUATION.sub("", name).lower()


def _nearest(folders: list[str], user: str) -> list[str]:
    """Projects of one name are mostly copies, of which a user has its own."""
    if len(folders) == 1:
        return folders
    ranks = [closeness(f"{one}/", f"{user}/") for one in folders]
    best = max(ranks)
    return [one for one, rank in zip(folders, ranks, strict=True) if rank == best]
