"""The tags that a Go file is built with. Without them its tests are left out and the run passes."""

import re

from indexer.analysis.commands.choices import fewest

_PACKAGE_CLAUSE = re.compile(r"(?m)^package\b")
_CONSTRAINT = re.compile(r"(?m)^//go:build[ \t](.*)")
_OLD_CONSTRAINT = re.compile(r"(?m)^// *\+build[ \t](.*)")
_TAG = re.compile(r"[\w.]+")
_TOKEN = re.compile(r"[\w.]+|\|\||[!()]")
_USUAL = re.compile(r"linux|unix|amd64|gc|cgo|go1\.\d+")
# The machine or the toolchain sets these, and `-tags` must not. No build sets `ignore`.
_NO_CHOICE = re.compile(
    rf"{_USUAL.pattern}|aix|android|darwin|dragonfly|(?:free|net|open)bsd|hurd|illumos|ios|js|nacl"
    r"|plan9|solaris|wasip\d|windows|zos|386|arm(?:64)?(?:be)?|loong64|mips(?:64\w*|le)?"
    r"|ppc(?:64)?(?:le)?|riscv(?:64)?|s390x?|sparc(?:64)?|wasm|gccgo|race|[am]san|boringcrypto"
    r"|\w+\..+|ignore"
)


def build_tags(code: str) -> list[str]:
    """Those for Linux, or else for a platform that the file is meant for."""
    constraint = _constraint(code)
    tags, tokens = _TAG.findall(constraint), _TOKEN.findall(constraint)
    own = [tag for tag in tags if not _NO_CHOICE.fullmatch(tag)]
    for options in (own, tags):
        if (chosen := fewest(options, lambda flipped: _holds(tokens, flipped))) is not None:
            return sorted(chosen.intersection(own))
    return []


def constraint_of(path: str, code: str) -> str:
    """What decides whether a file is built: its own lines, and a platform that ends its name."""
    words = path.rpartition("/")[2].partition(".")[0].removesuffix("_test").split("_")[1:]
    platform = [word for word in words[-1:] if _NO_CHOICE.fullmatch(word)]
    return " ".join([_constraint(code), *platform]).strip()


def _constraint(code: str) -> str:
    header = _PACKAGE_CLAUSE.split(code, 1)[0]
    if found := _CONSTRAINT.search(header):
        return found[1]
    lines = (" || ".join(line.split()) for line in _OLD_CONSTRAINT.findall(header))
    return " && ".join(f"({line})".replace(",", " && ") for line in lines)


def _holds(tokens: list[str], flipped: set[str]) -> bool:
    """In a build that differs from the usual one by the `flipped` tags."""
    # For each open bracket: whether a `!` is before it, and the values of its alternatives.
    groups, is_negated = [(False, [True])], False
    for token in tokens:
        if token == "(":
            groups.append((is_negated, [True]))
        elif token == "||":
            groups[-1][1].append(True)
        elif token == ")" and len(groups) > 1:
            is_negated, alternatives = groups.pop()
            groups[-1][1][-1] &= any(alternatives) != is_negated
        elif token != "!":
            is_set = bool(_USUAL.fullmatch(token)) != (token in flipped)
            groups[-1][1][-1] &= is_set != is_negated
        is_negated = token == "!" and not is_negated
    return any(groups[0][1])
