"""The lines that may build a method's name, as `getattr(self, "visit_" + kind)` does."""

import re
from collections.abc import Callable, Iterator

from indexer.analysis.inheritance import Inheritance
from indexer.store.graph import Graph, StoredSymbol
from indexer.store.unlinked import files_with_words

_MAX_FILES = 300
_MAX_LINE = 300
_REACH = 3  # lines from the name to the look-up that takes it
# By family: a word of the files that look up another object's methods, and such a look-up.
_LOOK_UPS = {
    "python": ("getattr", r"\b(?:(?:get|has)attr|methodcaller|globals)\("),
    "ruby": ("send", r"(?:send|\brespond_to\?|\bmethod|\btry)[( ]"),
    "php": ("method_exists", r"(?:->|::)\{?[\"'$]|\b(?:method_exists|call_user_func|is_callable)"),
    "javascript": ("", r"\bthis\["),
    "jvm": ("", r"\bget(?:Declared)?Method\("),
    "csharp": ("", r"\bGetMethod\("),
    "go": ("", r"\bMethodByName\("),
}
_ON_ITSELF = r"attr\((?:self|cls),|\bglobals\(|\$this(?:,|->[{$])|(?<![.\w])(?:public_)?send\b"
_HOLE = r"%s|%\(\w+\)s|[#$]?\{[^{}]*\}|\$\w+"
_BUILT = re.compile(
    rf"""["'`](\w*)(?:{_HOLE})(\w*)["'`]"""
    r"""|["'](\w+)["'] ?[+.] ?(?!format\b|join\b)[\w$(](?:[^,"']*[+.] ?["'](\w+)["'])?"""
    r"""|[\w)\]] ?[+.] ?["']()(\w+)["']"""
)


def building_lines(
    graph: Graph, read: Callable[[str], str], function: StoredSymbol
) -> list[tuple[str, int]]:
    """Paths and lines, first in the files of its type and of that type's supertypes."""
    words = re.findall(r"[A-Z]?[a-z\d]+", function.name)
    is_function = function.kind in ("method", "function")
    if not (is_function and words[1:] and function.family in _LOOK_UPS):
        return []
    sign, look_up = _LOOK_UPS[function.family]
    inheritance = Inheritance(graph)
    above = graph.symbols(inheritance.lineage(inheritance.owner(function)))
    own = dict.fromkeys([function.file, *(one.file for one in above)])
    # Other code is searched only for what several types have, since that reads many files.
    is_open = sign and function.kind == "method" and graph.named(function.name)[1:]
    others = files_with_words(graph, sign, words[0], [function.family]) if is_open else []
    found = []
    for path in dict.fromkeys([*own, *(one.path for one in others[:_MAX_FILES])]):
        for line, code in _built(read(path), function.name, words):
            if re.search(look_up, code) and (path in own or _may_be_on_it(graph, path, code)):
                found.append((path, line))
    return found


def _may_be_on_it(graph: Graph, path: str, code: str) -> bool:
    """Whether the look-up in an unrelated file is of source code, and on another object."""
    return not re.search(_ON_ITSELF, code) and graph.in_file(path)[0].role == "source"


def _built(text: str, name: str, words: list[str]) -> Iterator[tuple[int, str]]:
    """Each line with a string that fits the name, and the code from there on."""
    first = name[: name.find(words[0]) + len(words[0])]
    signs = [*(quote + first for quote in "\"'`"), *(words[-1] + quote for quote in "\"'`")]
    lines = text.split("\n") if any(sign in text for sign in signs) else []
    for at, line in enumerate(lines):
        if (first in line or words[-1] in line) and len(line) <= _MAX_LINE:
            pieces = ([one or "" for one in found.groups()] for found in _BUILT.finditer(line))
            if any(_fits(name, "".join(one[::2]), "".join(one[1::2])) for one in pieces):
                yield at + 1, "\n".join(lines[max(0, at - 1) : at + _REACH + 1])


def _fits(name: str, head: str, tail: str) -> bool:
    """What is put in between must be whole words."""
    middle = name.removeprefix(head).removesuffix(tail)
    if not middle or head + middle + tail != name or len((head + tail).strip("_")) < 2:
        return False
    starts_word = not head or head.endswith("_") or not middle[0].islower()
    return starts_word and not tail[:1].islower()
