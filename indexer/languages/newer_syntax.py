"""Rewrites syntax that its grammar lacks, mostly the newer, as the nearest form, line for line.

Only the lines that do not parse are rewritten, so these rules cost other code nothing.
"""

import re
from collections.abc import Callable, Sequence

_Rule = tuple[str, str | Callable[[re.Match[str]], str]]
# Each nested up to three deep.
PARENTHESES = r"\((?>(?:[^()]|\((?>(?:[^()]|\([^()]*+\))*)\))*)\)"
_BRACKETS = r"\[(?>(?:[^\[\]]|\[(?>(?:[^\[\]]|\[[^\[\]]*+\])*)\])*)\]"
_SHORT_GROUP = r"\([^()]{0,300}+\)|\[[^\[\]]{0,300}+\]"
_KOTLIN_MODIFIERS = (
    "open|suspend|inline|operator|internal|final|annotation|external|override|private|public"
    "|protected|abstract|sealed|enum|const"
)


def _line_breaks(found: re.Match[str]) -> str:
    return "\n" * found[0].count("\n")


def _without_defaults(parameters: re.Match[str]) -> str:
    whole = rf""""[^"\n]*+"|'[^'\n]*+'|#.*|{PARENTHESES}"""
    default = rf"({whole})| ?=(?>(?:{whole}|{_BRACKETS}|[^,\[\]])*)"
    return re.sub(default, lambda found: found[1] or _line_breaks(found), parameters[0])


def _without_owners(case: re.Match[str]) -> str:
    return re.sub(r"(?<![\w.])(?<!new )(?:\w+\.)+(?=[A-Z]\w*\()", "", case[0])


_JAVASCRIPT: list[_Rule] = [
    (r"(\bfor (?:await )?\(|^[ \t]*+)(?:await )?using (?=[\w$]+(?: of |: ))", r"\1const "),
    (r"^import (?:defer (?=\*)|source (?=[\w$]+ from ))", "import "),
    (r"(\bfrom [\"'][^\"'\n]++[\"']) with \{[^{}\n]*+\}", r"\1"),
    (r"^([ \t]++(?:static )?)accessor (?=[\w$#])", r"\1"),
]
_TYPESCRIPT: list[_Rule] = [
    *_JAVASCRIPT,
    (r"\\[\\`]", "__"),  # the grammar takes no escape in a template type
    # After a parenthesis these are taken for a parameter or a value, unless a bar comes first.
    (r"\((\s*+)(type extends |import\([^()\n]++\)\.[\w$.]++ [|&] )", r"(\1|\2"),
]
_RULES: dict[str, Sequence[_Rule]] = {
    "python": [
        (r"^([ \t]*+)lazy (?=import |from )", r"\1"),
        (rf"^[ \t]*+(?:async def|def|class|type) \w++{_BRACKETS}", _without_defaults),
        # `[*row for row in rows]`. The operator makes the elements unknown.
        (rf"([\[{{]\s*+)\*\*?(?=(?:[^,(){{}}\[\]]|{_SHORT_GROUP}){{1,300}}?\sfor\s)", r"\1~"),
        (r"(, |= |\b(?:return|yield|in) )\*(?=[(\[{\"']|await )", r"\1~"),  # `return 0, *[a]`
    ],
    "javascript": _JAVASCRIPT,
    **dict.fromkeys(("typescript", "tsx"), _TYPESCRIPT),
    "go": [
        (rf"^(func \([^()\n]*+\) \w++){_BRACKETS}", lambda found: found[1] + _line_breaks(found))
    ],
    "java": [
        (r"^import module [\w.]++;", ""),
        (rf"\b(?:case|instanceof) [\w.]++{PARENTHESES}", _without_owners),
        (r"\bcase (?:final |(?>(?:[\w.<>?]++ _, )+))", "case "),
        (r"(?:@[\w.]++ ?){1,4}(?=\.\.\.)", ""),
    ],
    "kotlin": [
        (r"^([ \t]*+)else if (?=[^(\n].* ->)", r"\1"),
        (r"^([ \t]*+(?!return |throw |else )(?:!?is )?[\w.<>*?]++) if (?=.* ->)", r"\1, "),
        (r"^([ \t]*+)context\(\w++: .*?\)(?=$| )", r"\1"),
        (r"(?<!\$)\$\$++(?=\")", ""),
        (r"^([ \t]*+(?:\w++ ){0,3}val \w++: .*\n[ \t]++)field = ", r"\1get() = "),
        (r"@all:", "@"),
        # A modifier is a plain name too, but the grammar allows that only inside an expression.
        (rf"(^[ \t]*+|-> |\{{ )(?=(?:{_KOTLIN_MODIFIERS})(?:\((?!.*\) ?->)| \{{|[?!]*\.))", r"\1!"),
        (r"\n([ \t]++)(?=where \w++ ?:)", r"/*\n\1*/ "),
        (r",(?=\s*+\) ->)", ""),
        (r"\}\n([ \t]*+)(?=catch ?\(|finally \{)", r"}/*\n\1*/"),
        (r"(\bfun ?\(\w++)\)", r"\1: dynamic)"),
        (r"(?<=\belse) /\*[^*\n]*+\*/(?= ->)", ""),
    ],
    "csharp": [(r"(?<![\w)\]] )\*(\w++)\+\+", r"\1[0]")],
    "ruby": [(r"(?<=, |  )&\n(?=[ \t]*+\))", "&block_\n")],
    "rust": [
        (r"\btry(?=!)", "try_"),
        (r"\b(?:unsafe (?=extern (?:\"[\w-]++\" )?\{)|safe (?=fn |static ))", ""),
        (r"\b(?:box (?=[\w(])|auto (?=trait ))|(?<=\d)f(?:16|128)\b", ""),
        (r"(\bstruct \w++<[^;(){}]{1,300}>)(?=\s++where\s[^;{}]{1,300};)", r"\1()"),
    ],
    "shell": [(r"(\bfor \w++)(?= do\b)", r"\1;")],
    "php": [
        (r"(?:\b(?:public|protected) )?\b(?:public|protected|private)\(set\) ", "public "),
        (r"\bfinal (?=(?:public|protected) [^(=;\n]{0,200}\$)", ""),
        (r"\(void\) ?", ""),
        (r"(?<![\w>:$])(?<!function )clone(?=\(\$[\w>-]++, )", "clone_with"),
    ],
    "swift": [
        (r"(?<=\bfunc )`([^`\n]++)`", lambda found: re.sub(r"\W", "_", found[1])),
        (r"~(?=Copyable\b|Escapable\b)|\b(?:consuming|borrowing) (?=func )", ""),
        (r"(?<=\bdo )throws |(?<=\[)\w++ of |(?:(?<== )|(?<=\breturn )|(?<=  ))unsafe (?=\w)", ""),
        (r"(?<=\.)(?:try|await)\b", r"`\g<0>`"),
        (r"(?<=\bin )try[?!]? |@convention\(\w++\) |(?<=!)!|(?<=: \()_: ", ""),
        (r"#(?:un)?available\([^()\n]*+\)", "true"),
        (r"(?<== )#\w++(?=[,)]|$)", "nil"),
        (r"(#\w++)<[\w<>., ]++(?= ?[({])", r"\1"),
        (r"(?<=\bcatch )(?>(?:[\w.]++, )+)", ""),
        (r"\bassociatedtype \w++: [\w., ]++", lambda found: found[0].replace(",", " &")),
        (r"\[([\w.]++)\](?=\.[A-Z])", r"Array<\1>"),
        (r"\[([\w.]++): ([\w.]++)\](?=\.[A-Z])", r"Dictionary<\1, \2>"),
    ],
}


def in_older_syntax(text: str, language: str, broken_rows: Callable[[], set[int]]) -> str:
    """The rows count from 0. They cost a search, so they are asked for only when a rule fits."""
    for pattern, replacement in _RULES.get(language, ()):
        pieces, done, row = list[str](), 0, 0
        for found in re.finditer(pattern, text, re.MULTILINE):
            first = row + text.count("\n", done, found.start())
            row, written = first + found[0].count("\n"), found[0]
            if not broken_rows().isdisjoint(range(first, row + 1)):
                written = replacement(found) if callable(replacement) else found.expand(replacement)
            pieces += text[done : found.start()], written
            done = found.end()
        text = "".join([*pieces, text[done:]])
    return text
