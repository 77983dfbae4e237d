"""What `check` answers."""

from dataclasses import dataclass
from typing import Literal, get_args

# The gravest first.
Rule = Literal[
    "missing", "removed", "arguments", "look-alike", "avoid", "generated", "vendored", "duplicate"
]
RULES: tuple[Rule, ...] = get_args(Rule)


@dataclass(frozen=True)
class Finding:
    file: str
    line: int
    rule: Rule
    message: str


@dataclass(frozen=True)
class Check:
    files: int  # in the change
    total: int
    counts: dict[str, int]  # by rule
    findings: list[Finding]
    unparsed: list[str]  # `path:line` of the syntax errors that kept new names from being checked
