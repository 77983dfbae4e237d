"""Which tags or features to switch on, so that a build has the code behind a condition."""

from collections.abc import Callable, Iterable
from itertools import chain, combinations, islice

_MAX_TRIES = 1000


def fewest(names: Iterable[str], is_enough: Callable[[set[str]], bool]) -> set[str] | None:
    """The smallest choice that does, and of those the one with the earliest names."""
    options = list(dict.fromkeys(names))
    choices = chain.from_iterable(combinations(options, size) for size in range(len(options) + 1))
    tried = chain(islice(choices, _MAX_TRIES), [options])
    return next(filter(is_enough, map(set, tried)), None)
