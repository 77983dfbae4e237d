"""The features that Rust tests are built with. Without them the run passes with fewer tests."""

import re
from collections.abc import Iterable
from functools import partial

from indexer.analysis.commands.choices import fewest
from indexer.analysis.commands.rust_items import Gate
from indexer.analysis.manifests.records import texts
from indexer.languages.rust_conditions import holds, is_usual
from indexer.languages.tables import table

_FEATURE = re.compile(r'\bfeature\s*=\s*"([^"]*)"')
_NEEDS_NIGHTLY = re.compile(r"#!\[cfg_attr\(([^\]]*?)\bfeature\s*\(")


def feature_sets(
    manifest: object, required: list[str], file: Gate, tests: list[Gate], roots: str
) -> list[list[str]]:
    """One for each run. It takes several where a test needs a feature that another rules out.

    `roots` is the text of the crates' root files.
    """
    known = _declared(manifest)
    # One test that needs another compiler must not keep the others from being built.
    unstable = {name for name in known if "nightly" in name}
    unstable.update(_FEATURE.findall(" ".join(_NEEDS_NIGHTLY.findall(roots))))
    stable = {name for name in known if unstable.isdisjoint(_implied(manifest, [name]))}

    def choose(gate: Gate, chosen: set[str], options: set[str]) -> set[str] | None:
        names = (name for name in _FEATURE.findall(" ".join(gate)) if name in options)
        added = fewest(names, lambda more: is_open(gate, _implied(manifest, chosen | more)))
        return None if added is None else chosen | added

    least = choose(file, set(required), known) or set(required)
    runs: list[tuple[Gate, set[str]]] = []
    for test in dict.fromkeys(tests):
        if (alone := choose(file + test, least, stable)) is None:
            continue
        for position, (gate, chosen) in enumerate(runs):
            both = tuple(dict.fromkeys(gate + test))
            if (shared := choose(both, chosen, stable)) is not None:
                runs[position] = both, shared
                break
        else:
            runs.append((file + test, alone))
    return [sorted(chosen) for _, chosen in runs] or [sorted(least)]


def _declared(manifest: object) -> set[str]:
    """Cargo refuses any other. An optional dependency is a feature, unless `dep:` names it."""
    features = table(manifest, "features")
    listed = {one for name in features for one in texts(features, name)}
    holders = (manifest, *table(manifest, "target").values())
    tables = (table(holder, "dependencies") for holder in holders)
    optional = (name for one in tables for name in one if table(one, name).get("optional"))
    return {*features, *(name for name in optional if f"dep:{name}" not in listed)}


def _implied(manifest: object, chosen: Iterable[str]) -> set[str]:
    found, waiting = set(), ["default", *chosen]
    while waiting:
        if (name := waiting.pop().partition("/")[0]) not in found:
            found.add(name)
            waiting += texts(manifest, "features", name)
    return found


def is_open(gate: Gate, features: set[str]) -> bool:
    return all(holds(condition, partial(_is_set, features)) for condition in gate)


def _is_set(features: set[str], option: str) -> bool:
    feature = _FEATURE.match(option)
    return feature[1] in features if feature else is_usual(option)
