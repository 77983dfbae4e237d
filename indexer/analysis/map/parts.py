"""Cuts a tree into its subsystems, and weighs them."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from indexer.scan.paths import folder_of, parent_folders

# Everything uses these, which does not make them what the project is about.
_UTILITY = re.compile(r"(?i)(?:^|/)_?(?:util|utilitie|helper|common|compat|misc)s?(?:/|\.\w+$)")
_PRIVATE = re.compile(r"(?:^|/)_[^_/][^/]*\.py$")


def is_utility(path: str) -> bool:
    return bool(_UTILITY.search(path))


def private_files(paths: Collection[str]) -> set[str]:
    """Those marked as internal, like `_loop.py`. Where half or more are, the mark says nothing."""
    marked = {path for path in paths if _PRIVATE.search(path)}
    return marked if 2 * len(marked) < len(paths) else set()


@dataclass
class Parts:
    """Each part is a folder, without those of its subfolders that are parts themselves."""

    top: str
    masses: dict[str, float] = field(default_factory=dict)
    parents: dict[str, str] = field(default_factory=dict)

    def holding(self, folder: str) -> str | None:
        around = reversed(["", *parent_folders(folder + "_")])
        return next((one for one in around if one in self.masses), None)


def cut(top: str, own_mass: Mapping[str, float], largest_share: float) -> Parts:
    """Open every folder that holds more than a share of the mass, so its subfolders are parts."""
    total: defaultdict[str, float] = defaultdict(float)
    children: dict[str, set[str]] = {}
    for folder, mass in sorted(own_mass.items()):
        total[folder] += mass
        while folder != top:
            child, folder = folder, folder_of(folder)
            children.setdefault(folder, set()).add(child)
            total[folder] += mass
    parts, waiting = Parts(top), [top]
    while waiting:
        folder = waiting.pop()
        if folder != top and total[folder] <= largest_share * total[top]:
            parts.masses[folder] = total[folder]
            continue
        parts.masses[folder] = own_mass.get(folder, 0)
        for child in sorted(children.get(folder, ())):
            # A folder with nothing but one subfolder, as in `src/main/java/`, is just a prefix.
            while child not in own_mass and len(children[child]) == 1:
                (child,) = children[child]
            parts.parents[child] = folder
            waiting.append(child)
    return parts
