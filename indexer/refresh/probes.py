"""Finds the recorded imports that lead elsewhere once files have come or gone."""

import re
from collections.abc import Iterable, Set
from functools import cache, partial

from indexer.languages import registry
from indexer.languages.layout import Layout
from indexer.languages.projects import USED, Projects
from indexer.model import Probe
from indexer.scan.manifests import can_redirect_imports

# Searching the imports slows with each name, and a checkout may bring thousands.
MAX_NAMES = 32


def moved_probes(probes: Iterable[Probe], layout: Layout, changed: Set[str]) -> list[Probe]:
    """With their new answers. `changed` has the files that came or went, and edited manifests."""
    finder = cache(lambda language: registry.load(language).finder(layout))
    projects = cache(partial(Projects, layout))
    if len(changed) <= MAX_NAMES and not any(map(can_redirect_imports, changed)):
        paths = set(map(registry.usual_spelling, changed))
        goes_by_name = cache(lambda language: finder(language).goes_by_name(paths))
        names = (path.rpartition("/")[2].partition(".")[0] for path in paths)
        has_name = re.compile("|".join(map(re.escape, names))).search
        probes = (
            one
            for one in probes
            if not goes_by_name(one.language) or has_name(one.specifier) or has_name(one.importer)
        )
    moved = []
    for probe in probes:
        family = registry.load(probe.language).family
        if probe.specifier == USED + family:
            found: str | None = projects(family).digest(probe.importer)
        else:
            found = finder(probe.language).locate(probe.importer, probe.specifier)
        if found != probe.found:
            moved.append(probe._replace(found=found))
    return moved
