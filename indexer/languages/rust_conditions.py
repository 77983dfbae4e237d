"""Whether a Rust `cfg` attribute holds.

The usual build is a test build for 64-bit Linux with every feature on.
"""

import re
from collections.abc import Callable

_TOKEN = re.compile(r'\w+(?:\s*=\s*"[^"]*")?|\)')
_HOLDING = re.compile(
    r"unix|test|debug_assertions|(?:feature|target_has_atomic)\b.*"
    r'|.*"(?:linux|unix|gnu|x86_64|64|little|unwind)"'
)


def is_usual(option: str) -> bool:
    return bool(_HOLDING.fullmatch(option))


def holds(condition: str, is_set: Callable[[str], bool] = is_usual) -> bool:
    groups: list[tuple[str, list[bool]]] = [("", [])]
    for token in _TOKEN.findall(condition):
        if token in ("cfg", "all", "any", "not"):
            groups.append((token, []))
        elif token != ")":
            groups[-1][1].append(is_set(token))
        elif len(groups) > 1:
            word, inner = groups.pop()
            groups[-1][1].append(any(inner) if word == "any" else all(inner) != (word == "not"))
    return all(groups[0][1])
