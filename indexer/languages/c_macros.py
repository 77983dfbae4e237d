"""Finds the macros that keep C and C++ from parsing, by their spelling and their place."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import chain, pairwise, takewhile

from indexer.languages.c_gaps import gap_edits
from indexer.languages.c_tokens import KEPT_CALL
from indexer.languages.c_words import (
    ANGLES,
    BASIC,
    CONSTRUCTOR,
    MACRO,
    NEARBY,
    PARENTHESES,
    SPECIFIER,
    STATEMENT,
    TAG,
    TYPED_HEAD,
    Edit,
    before,
    starts_statement,
)

_WORD = rf"(?!{STATEMENT}|{SPECIFIER})[A-Za-z_~]\w*+(?>(?:{ANGLES}|[ ]++{ANGLES}(?=\())?)"
# One type or name. A declaration has two of them; any more are macros.
_UNIT = rf"""(?>
    {BASIC}(?>(?:\s+{BASIC}){{0,4}})
    |{MACRO}[ \t]*+{PARENTHESES}(?=[\s*&]*+[A-Za-z_~]|\s*\([ ]?\w+[ ]?\)\s*\()
     (?!\s*(?:const|{STATEMENT})\s*[;{{])
    |operator\b|\([ ]?(?:(?:{MACRO}[ ]?)?\*[ ]?)?\w+[ ]?\)(?=\s*\()
    |(?>(?:{TAG}\s+)?)(?:::)?{_WORD}(?>(?:::(?:operator\b|{_WORD}))*)
)"""
_GAP = rf"(?>(?:[\s*&]++|{SPECIFIER}){{0,16}})"
_UNITS = re.compile(rf"{SPECIFIER}|({_UNIT})", re.VERBOSE)
# Most code, and far cheaper to rule out so: one or two words, or a plain call.
_TOO_SHORT = r'[a-z][a-z_]*+[ ]?\((?!\d)|\w++(?>(?:[ *&]++\w*+)?)[ ]?[-,;)=.+\[/"!{}|]'
_CROWDED = re.compile(
    rf"""[\n(,;{{>](?:(?<!>)|(?=[ ](?>(?:(?:inline|static)[ ])*){MACRO}))
    [ \t]*+(?=[\w~:(])(?!{_TOO_SHORT})(?>(?:{SPECIFIER}\s*+){{0,8}})
    (?P<units>(?>(?:{_UNIT}{_GAP}){{3,8}})|{MACRO}{PARENTHESES}{_GAP}{_UNIT}\s*+(?=[(;=\[]))
    (?=[(;=\[,){{]|:(?!:)|(?<=operator)|(?<=operator[ ]))""",
    re.VERBOSE,
)
_ARGUMENTS = re.compile(PARENTHESES)
_IS_MACRO = re.compile(MACRO)
# Read so only in a prototype: tests often define such a macro as nothing, to reach the body.
_MEANS_STATIC = re.compile(r"(?!NON_)(?:[A-Z\d_]*_)?STATIC(?:_INLINE)?")
_PROTOTYPE = re.compile(rf"{PARENTHESES}\s*+;")
_IS_TYPE = re.compile(rf"{BASIC}|{TAG}|decltype")
_STAR = re.compile(r" ?[*&]")
_TYPE_TEXT = re.compile(r"\s*[A-Za-z_][\w\s*&:]*")
_FINAL = r"[A-Z\d_]*_(?:FINAL|SEALED)\b"
_CLASS_HEAD = re.compile(
    rf"""(?:class|struct|union|enum)\s+((?:{MACRO}(?:{PARENTHESES})?\s+){{1,4}})
    (?!final\b|{_FINAL})\w++(?>(?:::\w++)*)\s*+(?:(?:final|{_FINAL})\s*+)?(?:\{{|:(?!:))""",
    re.VERBOSE,
)
_CLASS_NAME = re.compile(
    rf"""(?:class|struct|union)\)?\s++(?:{MACRO}(?>(?:{PARENTHESES})?)\s++){{0,4}}(?>(?:\w++::)*)
    (?!final\b|{_FINAL})(\w++)(?>(?:[ ]?{ANGLES})?)\s*+(?:(?:final|{_FINAL})\s*+)?(?:\{{|:(?!:))""",
    re.VERBOSE,
)
_ON_SPECIAL = r"(?>(?:(?:explicit|inline|constexpr)[ ])*)"
# Before a constructor, a destructor or a conversion, a macro would be taken for a result's type.
_BEFORE_SPECIAL = re.compile(
    rf"""[\n>][ \t]++{_ON_SPECIAL}
    ((?:{MACRO}(?>(?:{PARENTHESES})?)\s++{_ON_SPECIAL}){{1,4}})
    (?:operator[ ](?!new|delete)\w|~?(?P<name>\w++)[ ]?\()""",
    re.VERBOSE,
)
# As in `ALIGNED(class) Vector {`.
_WRAPS_TAG = re.compile(rf"\n[ \t]*+(?:typedef )?({MACRO}\( ?(class|struct|union) ?\))\s*+\w")
_FINAL_CLASS = re.compile(rf"(?:class|struct) (?:\w++ ){{1,4}}?({_FINAL})(?=\s*+[{{:])")
_NAMESPACE_HEAD = re.compile(rf"namespace \w++ ({MACRO}(?>(?:{PARENTHESES})?))(?=\s*+\{{)")
_ATTRIBUTE_MACRO = rf"{MACRO}(?>(?:[ \t]*+{PARENTHESES})?)"
_LOWER_CASE_ATTRIBUTE = rf"(?:[a-z]++_)?attribute_\w++(?>(?:{PARENTHESES})?)"
_TRAILING = re.compile(
    rf"""\)(?>(?:\s*+(?:const|override|final|noexcept)\b)*)
    ((?>(?:\s*+(?:{_ATTRIBUTE_MACRO}|{_LOWER_CASE_ATTRIBUTE})){{1,6}}))
    \s*+(?=[;{{=]|:\s|override\b|const\b)""",
    re.VERBOSE,
)
_AFTER_ARRAY = re.compile(
    rf"\](?<!delete\[\])(?<!delete \[\])((?>(?:\s++{_ATTRIBUTE_MACRO}){{1,4}}))(?=\s*+[;=,])"
)
_WORD_AFTER_BODY = rf"{_ATTRIBUTE_MACRO}|(?!{STATEMENT}|{SPECIFIER}|{BASIC})\w++"
_WORDS_AFTER_BODY = re.compile(_WORD_AFTER_BODY, re.VERBOSE)
# As in `} __packed header;`.
_AFTER_BODY = re.compile(
    rf"\}}((?>(?:[ \t]*+(?:{_WORD_AFTER_BODY})){{2,4}}))(?=\s*+[;=,\[])", re.VERBOSE
)
ATTRIBUTE_WORD = re.compile(
    r"__\w++|(?:[A-Z\d]*+_)*?(?:PACK(?:ED)?|ALIGN(?:ED|MENT)?|ATTRIBUTE|UNUSED)\d*+(?:_[A-Z\d_]*+)?"
)
# As in `static DEFINE_TABLE(name, 8);`.
_STATIC_MACRO = re.compile(rf"\n(static (?:const )?)[A-Z][A-Z\d]*+_\w++ ?{PARENTHESES};")
# A name that is being declared: it has a size, or it has parameters and a lower-case letter.
_DECLARED = re.compile(
    r"""\w++\[|[A-Z\d_]*+[a-z]\w*+\s*+
    \([ ]?(?:\)|void[ ]?\)|(?!sizeof)[A-Za-z_]\w*+[\s*&]++(?!sizeof)[a-z_])""",
    re.VERBOSE,
)
# The same where the code is indented, and a call is far more likely: as in `lock( Hint  hint )`.
_HEAD = re.compile(
    r"(\w++)\( ?(?:void ?\)|(?:(?:const|struct) ++)?\w++(?:\*++ ++| ++\**+)\w++ ?[,)])"
)
_ALONE = re.compile(
    rf"\n([ \t]*+)({MACRO}(?>([ \t]*+{PARENTHESES})?))"
    r"(?=[ \t\r]*+\n\s*+(\w+(?:::\w+)*[ \t]*+\(?|\}|\Z)|\s*\Z)"
)
_LEADING = re.compile(
    rf"""\n[ \t]*+({MACRO}(?:[ ]{MACRO}(?=[ ]~))?)[ \t]++
    (?=~\w++\(\)|(?:if|for|while|return|explicit|template|virtual|static|inline|constexpr)\b
    |\w++(?:->|\.)|(?:\w++::){{,4}}?(?P<type>\w++)(?>(?:{ANGLES})?)::~?(?P=type)\()""",
    re.VERBOSE,
)
# What a library writes for `try` and `catch`, so that it also builds without exceptions.
_TRY = re.compile(r"\n[ \t]++((?:[A-Z\d_]*_)?TRY)(?=\s*+\{)")
_CATCH = re.compile(
    rf"\}}\s*+((?:[A-Z\d_]*_)?(?:CATCH(?>(?:_[A-Z]++)*)|FINALLY)\b"
    rf"(?>(?: ?{PARENTHESES})?))(?=\s*+\{{)"
)
# As in `void (APIENTRYP on_close)(int);`, where the macro has the star.
_HIDDEN_STAR = re.compile(rf" \(({MACRO}) \w++\) ?\(")
# As in `void (CALLBACK *on_close)(int);`.
_CALLING_CONVENTION = re.compile(rf"\(({MACRO}) ?\* ?\w++\)\s*+\(")
_STARTS_ANEW = re.compile(rf"{STATEMENT}|{SPECIFIER}|{BASIC}|{TAG}|\}}|$", re.VERBOSE)
# As in `LIB_COLD LIB_METHOD(Closure, bind) {`: no true function has bare words for parameters.
_DECORATED = (
    r"(?:(?:[A-Z]++_[A-Z_]++|[A-Z]+API) ){1,3}"
    rf"(?={MACRO}\( ?+(?!void|VOID)\w++(?:, ?\w++)? ?\)\s*+\{{)"
)
_DEFINING = re.compile(
    rf"\n((?:static[ ]+)?(?:{_DECORATED})?{MACRO})[ \t]*+({PARENTHESES})\s*+([{{;])"
)
# A function or variable whose name a macro pastes together, as in `int PREFIXED(open)(void)`.
_PASTED_NAME = re.compile(rf"\n(?:\w++[ \t*]++){{,6}}({MACRO}\((?>(?:\w++, ?)*)(\w++)\))(?:\(| = )")
_LOOP = re.compile(rf"\n[ \t]++(?!{STATEMENT})(\w++)[ \t]*+{PARENTHESES}(?=\s*+[{{\w])", re.VERBOSE)
_ITERATES = re.compile(r"(?i)for_?each")
# As in `foreach (Tab* tab, tabs)`.
_QT_LOOP = re.compile(
    rf"(?:foreach|Q_FOREACH) ?\( ?(?:const )?[\w:]++(?>(?:{ANGLES})?)(?: const)?[ *&]++\w++(,)"
)
_CALLED = re.compile(r"(?<![\w.#])(?<!->)\w++(?=[ \t]*+\()")
# As in `int size OF((const char *name));`, from the time before every compiler had prototypes.
_WRAPS_PARAMETERS = re.compile(
    rf" (?:OF|_|__?P|[A-Z_]{{0,9}}(?:ARGS|PARAMS|PROTO)_?) ?\(({PARENTHESES})\)(?=;)"
)
_TYPE_AND_NAME = re.compile(
    rf"\s*+(?!{STATEMENT})\w[\w \t*]*+(?:\([\w ]*+\*[\w ]++\)\s*+)?", re.VERBOSE
)
_WRAPS_HEAD = re.compile(rf"\({TYPED_HEAD}")
_FIRST_WORDS = re.compile(r"\(\s*([A-Za-z_]\w*)\s*(?:,\s*(\w+)\s*\)|[,)])")
# The first group of each goes.
_REMOVED = (
    _CLASS_HEAD,
    _FINAL_CLASS,
    _NAMESPACE_HEAD,
    _LEADING,
    _AFTER_ARRAY,
    _STATIC_MACRO,
    _CALLING_CONVENTION,
)


def with_plain_parameters(text: str) -> str:
    return _WRAPS_PARAMETERS.sub(_unwrapped, text)


def _unwrapped(wrapper: re.Match[str]) -> str:
    line = wrapper.string[max(0, wrapper.start() - NEARBY) : wrapper.start()].rpartition("\n")[2]
    return wrapper[1 if _TYPE_AND_NAME.fullmatch(line) else 0]


def as_comments(code: str) -> str:
    return " ".join(f"{KEPT_CALL}{name}(*/" for name in _CALLED.findall(code))


def macro_edits(code: str) -> Iterator[Edit]:
    classes = set(_CLASS_NAME.findall(code))
    yield from _before_special_members(code, classes)
    for match in _PASTED_NAME.finditer(code):
        yield *match.span(1), f"{as_comments(match[1])} {match[2]}"
    for match in _WRAPS_TAG.finditer(code):
        yield *match.span(1), f"{as_comments(match[1])} {match[2]} "
    for match in _HIDDEN_STAR.finditer(code):
        yield *match.span(1), "*"
    for pattern in _REMOVED:
        yield from (_removal(code, *match.span(1)) for match in pattern.finditer(code))
    for match in _AFTER_BODY.finditer(code):
        yield from _beside_name(code, *match.span(1))
    tries = list(_TRY.finditer(code)) if "TRY" in code else []
    for match in chain(tries, _CATCH.finditer(code) if tries else ()):
        yield _removal(code, *match.span(1))
    yield from gap_edits(code, classes)
    yield from _defining_macros(code)
    loop_ends = set()
    for match in _LOOP.finditer(code):
        if qt := _QT_LOOP.match(code, match.start(1)):
            yield *match.span(1), "for"
            yield *qt.span(1), ":"
        elif _ITERATES.search(match[1]):
            loop_ends.add(match.end())
            yield match.end(), match.end(), ";"
    yield from _lone_macros(code, classes)
    for match in _CROWDED.finditer(code):
        yield from _surplus(code, *match.span("units"))
    for match in _TRAILING.finditer(code):
        is_declared = _DECLARED.match(match[1].lstrip()) and "attribute_" not in match[1]
        is_attribute = match.start() + 1 not in loop_ends and not is_declared
        if is_attribute and _ends_declarator(code, match.start()):
            yield _removal(code, *match.span(1))


def _before_special_members(code: str, classes: set[str]) -> Iterator[Edit]:
    for match in _BEFORE_SPECIAL.finditer(code) if classes else ():
        if not match["name"] or match["name"] in classes:
            yield _removal(code, *match.span(1))


def _defining_macros(code: str) -> Iterator[Edit]:
    for match in _DEFINING.finditer(code):
        # A macro with a body, such as a test: a function whose parameters hold its name.
        if _WRAPS_HEAD.match(match[2]):
            yield _removal(code, match.start(1), match.start(2) + 1)
            yield match.end(2) - 1, match.end(2), ""
        elif match[3] == "{" and _has_no_type(code, match.start(1)):
            words = _FIRST_WORDS.match(match[2])
            names = ", ".join(filter(None, words.groups())) if words else ""
            yield match.start(1), match.end(2), f"void {match[1].split()[-1]}({names})"


def _removal(code: str, start: int, end: int) -> Edit:
    return start, end, "\n".join(as_comments(line) + " " for line in code[start:end].split("\n"))


def _has_no_type(code: str, name: int) -> bool:
    follows_macro = before(code, name).endswith(")")
    return starts_statement(code, name) and not (follows_macro and _DECLARED.match(code, name))


def _ends_declarator(code: str, closing: int) -> bool:
    """Whether this parenthesis ends a parameter list, rather than a cast or a condition."""
    text, depth = before(code, closing), 1
    at = len(text)
    while depth:
        opening = text.rfind("(", 0, at)
        if opening < 0:
            return True
        depth += text.count(")", opening, at) - 1
        at = opening
    word = re.search(r"(?:\w*|(?<=operator)\W{1,3})$", text[:at].rstrip()[-40:])
    return bool(word and word[0] and not _STARTS_ANEW.match(word[0]))


def _lone_macros(code: str, classes: set[str]) -> Iterator[Edit]:
    """Macros that have a line to themselves and no semicolon."""
    last_end = -1
    for match in _ALONE.finditer(code):
        indent, _, arguments, following = match.groups("")
        follows_one = last_end >= 0 and not code[last_end : match.start()].strip()
        if not (follows_one or starts_statement(code, match.start())):
            continue
        needs_no_type = _STARTS_ANEW.match(following) or CONSTRUCTOR.search(following)
        may_be_type = following.endswith("(") and not needs_no_type
        is_name = not _IS_MACRO.match(following) or _DECLARED.match(code, match.start(4))
        if may_be_type and not indent and is_name:
            continue
        wraps_type = may_be_type and indent and _TYPE_TEXT.fullmatch(arguments[1:-1])
        if wraps_type and (head := _HEAD.match(code, match.start(4))) and head[1] not in classes:
            continue
        last_end = match.end()
        is_statement = arguments and indent and following == "else"
        yield (last_end, last_end, ";") if is_statement else _removal(code, *match.span(2))


def _beside_name(code: str, start: int, end: int) -> Iterator[Edit]:
    """The attributes among the words after a brace. If all seem so, the first may be a name."""
    words = list(_WORDS_AFTER_BODY.finditer(code, start, end))
    attributes = [one for one in words if one[0].endswith(")") or ATTRIBUTE_WORD.fullmatch(one[0])]
    if len(attributes) == len(words):
        name = next((one for one in words if not one[0].endswith(")")), None)
        attributes = [one for one in words if one is not name]
    if len(words) - len(attributes) < 2:
        yield from (_removal(code, *one.span()) for one in attributes)


def _surplus(code: str, start: int, end: int) -> Iterator[Edit]:
    """Cuts a declaration down to one type and one name."""
    found = _UNITS.finditer(code, start, end + NEARBY)
    units = [unit for unit in takewhile(lambda unit: unit.start() < end, found) if unit[1]]
    gaps = [code[one.end() : other.start()] for one, other in pairwise(units)]
    if all("*" in gap or "&" in gap for gap in gaps) and (len(gaps) > 1 or code[start - 1] != "\n"):
        return  # arithmetic
    is_function = code[end : end + 1] == "("
    last_name = _macro_like_name(code, units)
    if last_name:
        del units[units.index(last_name) + 1 :]
    while len(units) > 2 and not last_name and _IS_MACRO.match(units[-1][1]):
        is_named = not _IS_MACRO.match(units[-2][1]) and not _IS_TYPE.match(units[-2][1])
        if not is_named or (is_function and _IS_MACRO.match(units[-3][1])):
            break
        last = units.pop()  # it follows the name
        arguments = _ARGUMENTS.match(code, last.end())
        yield _removal(code, last.start(), arguments.end() if arguments else last.end())
        is_function = False
    kept = max(reversed(units[:-1]), key=partial(_type_likeness, code), default=None)
    for unit in units[:-1]:
        _, _, comment = removal = _removal(code, *unit.span())
        if unit is not kept and _MEANS_STATIC.fullmatch(unit[1]) and _PROTOTYPE.match(code, end):
            yield *unit.span(), "static "
        elif unit is not kept:
            yield removal
        elif unit[1].endswith(")") and _IS_MACRO.match(unit[1]):
            inside = unit[1].partition("(")[2][:-1]
            wrapped = " ".join(inside.split()) if _TYPE_TEXT.fullmatch(inside) else "int"
            yield *unit.span(), f"{comment}{wrapped} "


def _macro_like_name(code: str, units: list[re.Match[str]]) -> re.Match[str] | None:
    """A name such as `__init` or `LZ_table`, which only its parameters or its size give away."""
    for unit in reversed(units[1:]):
        if not _IS_MACRO.match(unit[1]):
            break
        if _DECLARED.match(code, unit.start()):
            return unit
    return None


def _type_likeness(code: str, found: re.Match[str]) -> int:
    unit = found[1]
    if _IS_TYPE.match(unit):
        return 5
    if not _IS_MACRO.match(unit):
        return 4 if _STAR.match(code, found.end()) else 3
    if unit.endswith(")") and not unit.startswith("__"):
        return 2 if _TYPE_TEXT.fullmatch(unit.partition("(")[2][:-1]) else 0
    if unit.startswith("__") or re.search(r"API|CALL|EXPORT|INLINE|EXTERN|ATTR", unit):
        return 0
    return 2
