"""Rewrites syntax that is newer than its grammar as the nearest older form, line for line.

Only a file that does not parse is rewritten, so these rules cost other files nothing.
"""

import re
from collections.abc import Callable

_Rule = tuple[str, str | Callable[[re.Match[str]], str]]
# Square brackets, nested up to three deep.
_BRACKETS = r"\[(?:[^\[\]]|\[(?:[^\[\]]|\[[^\[\]]*+\])*+\])*+\]"


def _line_breaks(found: re.Match[str]) -> str:
    return "\n" * found[0].count("\n")


def _without_defaults(parameters: re.Match[str]) -> str:
    return re.sub(rf"#.*| ?=(?:#.*|[^,\[\]]|{_BRACKETS})*+", _line_breaks, parameters[0])


def _without_owners(case: re.Match[str]) -> str:
    return re.sub(r"(?<![\w.])(?<!new )(?:\w+\.)+(?=[A-Z]\w*\()", "", case[0])


_JAVASCRIPT: list[_Rule] = [
    (r"(\bfor (?:await )?\(|^[ \t]*+)(?:await )?using (?=[\w$]+(?: of |: ))", r"\1const "),
    (r"^import (?:defer (?=\*)|source (?=[\w$]+ from ))", "import "),
    (r"(\bfrom [\"'][^\"'\n]++[\"']) with \{[^{}\n]*+\}", r"\1"),
    (r"^([ \t]++(?:static )?)accessor (?=[\w$#])", r"\1"),
    (r"\\[\\`]", "__"),  # in a template type
]
_RULES: dict[str, list[_Rule]] = {
    "python": [
        (r"^([ \t]*+)lazy (?=import |from )", r"\1"),
        (rf"^[ \t]*+(?:async def|def|class|type) \w++{_BRACKETS}", _without_defaults),
        # `[*row for row in rows]`. The operator makes the elements unknown.
        (r"([\[{]\s*+)\*\*?(?=(?:[^,(){}]|\([^()]{0,300}+\)){1,300}?\sfor\s)", r"\1~"),
    ],
    **dict.fromkeys(("javascript", "typescript", "tsx"), _JAVASCRIPT),
    "go": [
        (rf"^(func \([^()\n]*+\) \w++){_BRACKETS}", lambda found: found[1] + _line_breaks(found))
    ],
    "java": [
        (r"^import module [\w.]++;", ""),
        (r"\b(?:case|instanceof) .*", _without_owners),
        (r"\bcase (?:final |(?:[\w.<>?]++ _, )++)", "case "),
        (r"(?:@[\w.]++ ?){1,4}(?=\.\.\.)", ""),
    ],
    "kotlin": [
        (r"^([ \t]*+)else if (?=[^(\n].* ->)", r"\1"),
        (r"^([ \t]*+(?:!?is )?[\w.<>*?]++) if (?=.* ->)(?<!return if )(?<!else if )", r"\1, "),
        (r"^([ \t]*+)context\(\w++: .*?\)(?=$| )", r"\1"),
        (r"(?<!\$)\$\$++(?=\")", ""),
        (r"^([ \t]*+(?:\w++ ){0,3}val \w++: .*\n[ \t]++)field = ", r"\1get() = "),
        (r"@all:", "@"),
    ],
    "rust": [(r"\b(?:unsafe (?=extern (?:\"[\w-]++\" )?\{)|safe (?=fn |static ))", "")],
    "php": [
        (r"(?:\b(?:public|protected) )?\b(?:public|protected|private)\(set\) ", "public "),
        (r"\bfinal (?=(?:public|protected) [^(=;\n]{0,200}\$)", ""),
        (r"\(void\) ?", ""),
        (r"\bclone(?=\(\$[\w>-]++, )", "clone_with"),
    ],
    "swift": [
        (r"(?<=\bfunc )`([^`\n]++)`", lambda found: re.sub(r"\W", "_", found[1])),
        (r"~(?=Copyable\b|Escapable\b)|\b(?:consuming|borrowing) (?=func )", ""),
        (r"(?<=\bdo )throws |(?<=\[)\w++ of |(?:(?<== )|(?<=\breturn )|(?<=  ))unsafe (?=\w)", ""),
    ],
}


def in_older_syntax(text: str, language: str) -> str:
    for pattern, replacement in _RULES.get(language, ()):
        text = re.sub(pattern, replacement, text, flags=re.MULTILINE)
    return text
