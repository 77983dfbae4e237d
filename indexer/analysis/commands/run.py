"""How to run one test file, and one command for the runs that start alike."""

import shlex
from dataclasses import dataclass

from indexer.analysis.manifests.tree import argument, in_folder


@dataclass(frozen=True)
class Run:
    folder: str
    start: list[str]
    selection: list[str]
    separator: str = ""  # when all selections must be one argument: what joins them
    prefix: str = ""  # and what stands before them
    build: str = ""  # the command that comes first, for a runner that builds nothing itself


def joined(runs: list[Run]) -> str:
    first = runs[0]
    selections = dict.fromkeys(tuple(run.selection) for run in runs)
    words = [word for selection in selections for word in selection]
    if first.separator:
        words = [first.prefix + first.separator.join(words)]
    steps = filter(None, [first.build, shlex.join([*first.start, *words])])
    return in_folder(first.folder, " && ".join(steps))


def below(folder: str, path: str) -> str:
    return argument(path[len(folder) :])
