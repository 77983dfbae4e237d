"""What a stored signature says of a function's parameters."""

import re
from collections.abc import Callable
from functools import lru_cache
from itertools import takewhile

from indexer.analysis.spelling import name_segments
from indexer.store.graph import StoredSymbol

_BRACKETED = re.compile(r"<[^<>]*>|\([^()]*\)")
_TYPE_WORD = re.compile(r"[\w$]+(?:(?:\.|::)[\w$]+)*(?:\[\]|\?)*|[*&]|\.\.\.")
_NO_PART_OF_TYPE = re.compile(r"@[\w.]+|^\[[^\]]*\]|\bfinal\b|\w+(?:\.(?!\.)|::)")
_NAME_FIRST = re.compile(r"[^:]*:(?!:)")
# A prototype may leave a name out, as in `unsigned int` or `const Item`.
_NO_NAMES = ("int", "long", "short", "char", "double", "const")
_NO_TYPES = frozenset({"const", "volatile", "struct", "enum", "union"})


def listed(text: str) -> list[str]:
    """The items of a list, without what they have in brackets."""
    count = 1
    while count:
        text, count = _BRACKETED.subn("", text)
    return [one.strip() for one in text.partition(")")[0].split(",") if one.strip()]


def taking(functions: list[StoredSymbol], wanted: list[str]) -> list[StoredSymbol]:
    """Those with parameters of these types or, in Swift, these labels.

    Only if none has the types as they are written may either side leave a package out.
    """
    exact = [one for one in functions if _takes(one, wanted, _spells)]
    return exact or [one for one in functions if _takes(one, wanted, _may_mean)]


def _takes(
    function: StoredSymbol, wanted: list[str], is_same: Callable[[list[str], str], bool]
) -> bool:
    parameters = listed(function.signature.partition("(")[2])
    if function.family == "swift":
        labels = "".join(f"{_label(one)}:" for one in parameters)
        return [one.replace(" ", "") for one in wanted] == [labels]
    return len(parameters) == len(wanted) and all(
        any(is_same(run, type_) for run in _runs(parameter))
        for parameter, type_ in zip(parameters, wanted, strict=True)
    )


def _label(parameter: str) -> str:
    return parameter.split()[0].partition(":")[0]


def _runs(parameter: str) -> list[list[str]]:
    """Any run of its words may be given as its type, with or without `*`, `&` and `...`."""
    words = _TYPE_WORD.findall(parameter.partition("=")[0])
    return [words[start:end] for end in range(len(words) + 1) for start in range(end)]


def _spells(words: list[str], wanted: str) -> bool:
    return "".join(words) == wanted.replace(" ", "")


def _may_mean(words: list[str], wanted: str) -> bool:
    given = _TYPE_WORD.findall(wanted)
    pairs = zip(map(name_segments, words), map(name_segments, given), strict=False)
    return len(words) == len(given) and all(a[-len(b) :] == b[-len(a) :] for a, b in pairs)


@lru_cache(maxsize=1024)  # each overload is compared with each other
def parameter_types(function: StoredSymbol) -> tuple[str, ...] | None:
    """As they are written, with Swift's labels. None if the signature is cut short."""
    _, bracket, rest = function.signature.partition("(")
    if not bracket or rest.endswith("…"):
        return None
    parameters = [one for one in listed(rest) if one != "void"]
    labels = map(_label, parameters) if function.family == "swift" else [""] * len(parameters)
    return tuple(f"{label} {_type(one)}" for label, one in zip(labels, parameters, strict=True))


def takes_more(long: StoredSymbol, other: StoredSymbol) -> bool:
    """Whether a signature that is cut short already shows more parameters than the other has."""
    theirs = parameter_types(other)
    if theirs is None or parameter_types(long) is not None:
        return False
    shown = takewhile(
        lambda one: "(" not in one and "<" not in one, listed(long.signature.partition("(")[2])
    )
    return len(list(shown)) > len(theirs)


def _type(parameter: str) -> str:
    declared = _NO_PART_OF_TYPE.sub("", parameter.partition("=")[0])
    if name := _NAME_FIRST.match(declared):
        return " ".join(_TYPE_WORD.findall(declared, name.end()))
    words = _TYPE_WORD.findall(declared)
    has_type = not _NO_TYPES.issuperset(words[:-1])
    is_named = has_type and words[-1].isidentifier() and words[-1] not in _NO_NAMES
    return " ".join(words[:-1] if is_named else words)
