"""Rewrites the C and C++ that the grammars lack, and the types that macros take as arguments."""

import re
from collections.abc import Collection, Iterator

from indexer.languages.c_tokens import KEPT_CALL
from indexer.languages.c_words import (
    ANGLES,
    BASIC,
    CONSTRUCTOR,
    MACRO,
    PARENTHESES,
    STATEMENT,
    TYPED_HEAD,
    Edit,
    before,
    starts_statement,
)

_CONVERSION = rf"(?:\w++(?>(?:{ANGLES})?)::){{1,4}}operator (?!new|delete)\w"
# The first group of each gives way to its stand-in. Each opens with a literal, which is far faster.
_STAND_INS = [
    (re.compile(pattern), stand_in)
    for pattern, stand_in in (
        (r"->(\*)", ""),
        (r"new (const )", ""),
        (r"new (?:const )?[\w:]++( ?\*++ ?)\[", ""),
        (r"= ?(\{ ?\})(?=\s*+[,)])", '""'),  # which a signature shows as `…`
        (r"\n((?:extern )?template (?:class|struct) [^;{}]{1,300}+;)", ""),
        (r"enum( ?: ?[\w: ]{1,80}+)(?=\s*+\{)", " "),
        (rf"(typename )(?=\w++(?>(?:{ANGLES})?)(?>(?:::\w++)+)[({{])", ""),
        (r"(unsigned)(?:(?<=[(,]unsigned)|(?<=[=,?:n|&+-] unsigned))\((?!\*)", "int"),
        (r'"\s++((?:PRI|SCN)[a-zX]\w++)', ""),  # as in `"%" PRIu64`
        # As in `container_of(pointer, const struct item, member)`.
        (r",\s*+((?:const )?(?:struct|union) )\w++,(?=\s*+[\w.]++\))", ""),
        # After any word, the grammar takes a conversion's `Type::operator` for its result.
        (rf"\n((?:(?:inline|constexpr|{MACRO}) ){{1,3}})(?={_CONVERSION})", ""),
        (r"\n[\w:~]++\([^;{}()]*+\)(?: noexcept)?\s*+(= default;)", "{}"),  # or it is a call
        (r"(emit )(?<=\semit )\w", ""),  # Qt's words
        (r"(Q_EMIT )\w", ""),
        (r"(forever)(?<=\sforever)(?=\s*+\{)", "for (;;)"),
    )
]
_MEMBER_POINTER = re.compile(r"[ (]([\w:]{1,80}::)\*")
_UPPER_CASE = r"[A-Z](?:[A-Z\d]*+_\w++|[A-Z\d]{2,}+)"
# As in `DEFINE_FLAG(int, size, 8);`.
_MACRO_STATEMENT = re.compile(rf"\n[ \t]*+({_UPPER_CASE}) ?({PARENTHESES});")
# As in `= CAST(Node *, data)`. With one argument it may be a type, as `STACK_OF(Node)` is.
_MACRO_EXPRESSION = re.compile(
    rf"[(,=)n](?:(?<!n)|(?<=return)[ ])\s*+(?=(?:{_UPPER_CASE}|va_arg)({PARENTHESES}))"
)
# As in `ASSIGN_OR_RETURN(auto table, Open(path));`, which the grammar takes for a prototype.
_DECLARING = re.compile(
    rf"""\n[ \t]++((?=(?:\w*_)?(?:ASSIGN|TRY)){_UPPER_CASE})(\()\s*+(?>(?:const[ ])?)(?!{STATEMENT})
    [\w:]++(?>(?:{ANGLES})?)(?>(?:[ ]const\b)?)(?:[*&]*+\s++|[ ][*&]++)(?!{BASIC})\w++(,)""",
    re.VERBOSE,
)
# As in `NORETURN(void fail(const char *));`.
_WRAPPED_HEAD = re.compile(rf"[(,] ?(?!new ){TYPED_HEAD}")
_TYPE_ARGUMENT = re.compile(
    rf"""(?:\b\(|(?<=\w[ ]\()|,)\s*+(?:
      ((?:const[ ])?(?:{BASIC}(?>(?:[ ]{BASIC})*)|u?int\d++_t|s?size_t)[ *]*+)
      |((?>(?:(?:const|struct|union|enum)[ ])*))[A-Za-z_][\w:]*+([ *]*+)
    )(?=[,)])""",
    re.VERBOSE,
)
# In a constructor's last parameter, the grammar takes this for a shift.
_NESTED_BY_VALUE = re.compile(r">>(?= \w++\s*+\)\s*+:)")
# The types in `SLOT(show(int))`.
_QT_SIGNATURE = re.compile(r"S(?<!\wS)(?:IGNAL|LOT)\( ?\w++\(( ?\w[^()]*+)\) ?\)")
_QT_ACCESS = re.compile(
    r"\n[ \t]*+(?:(?:public|protected|private) ++(?:Q_SLOTS|slots)|Q_SIGNALS|signals):"
)


def gap_edits(code: str, classes: Collection[str]) -> Iterator[Edit]:
    for pattern, stand_in in _STAND_INS:
        yield from ((*match.span(1), stand_in) for match in pattern.finditer(code))
    for match in _MEMBER_POINTER.finditer(code) if "::*" in code else ():
        yield *match.span(1), ""
    for match in _NESTED_BY_VALUE.finditer(code):
        if CONSTRUCTOR.search(before(code, match.start())):
            yield *match.span(), "> >"
    for match in _DECLARING.finditer(code) if "ASSIGN" in code or "TRY" in code else ():
        yield match.start(1), match.end(2), f"{KEPT_CALL}{match[1]}(*/ "
        yield *match.span(3), " = *nullptr; ("  # the macro unwraps the value, so that gives no type
    for start, end in _macro_arguments(code, classes):
        yield from _types_as_values(code, start, end)
    for match in _QT_SIGNATURE.finditer(code):
        yield *match.span(1), ", ".join("0" * (re.sub(ANGLES, "", match[1]).count(",") + 1))
    for match in _QT_ACCESS.finditer(code):
        yield match.start() + 1, match.end(), "public:"


def _macro_arguments(code: str, classes: Collection[str]) -> Iterator[tuple[int, int]]:
    """A constructor looks like a macro call, and so does a prototype below its result's type."""
    for match in _MACRO_STATEMENT.finditer(code):
        is_declaration = match[1] in classes or _WRAPPED_HEAD.search(match[2])
        if not is_declaration and starts_statement(code, match.start()):
            yield match.span(2)
    yield from (match.span(1) for match in _MACRO_EXPRESSION.finditer(code) if "," in match[1])


def _types_as_values(code: str, start: int, end: int) -> Iterator[Edit]:
    for match in _TYPE_ARGUMENT.finditer(code, start, end):
        if match[1]:
            yield *match.span(1), "0"
        else:
            yield from ((*match.span(part), "") for part in (2, 3) if match[part])
