"""Finds the macros that keep C and C++ from parsing, by their spelling and their place."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import chain, pairwise, takewhile
from typing import TypeAlias

Edit: TypeAlias = tuple[int, int, str]

# Opens a comment that holds a macro call which had to make way, and still counts as a call.
KEPT_CALL = "/*@"

_SPECIFIER = """(?:static|extern|inline|const|volatile|register|typedef|virtual|explicit|friend
    |constexpr|consteval|constinit|mutable|thread_local|typename|restrict|_Noreturn|_Atomic)\\b"""
_BASIC = r"(?:unsigned|signed|long|short|int|char|double|float|void|bool|auto)\b"
_STATEMENT = """(?:return|else|do|case|goto|if|for|while|switch|sizeof|new|delete|throw|using
    |namespace|template|operator|public|private|protected|default|try|catch|and|or|not|final
    |override|noexcept|requires|concept|co_await|co_return|co_yield|break|continue)\\b"""
_TAG = r"(?:struct|union|enum(?:\s+class|\s+struct)?|class)\b"
# Upper case, also after a library's prefix as in `Net_API` or `wxOVERRIDE`; two leading
# underscores; or a format attribute such as `printflike(1, 2)`.
_MACRO = (
    r"(?:_*[A-Z][A-Z0-9]*+_\w*+|[A-Z][A-Z0-9]{2,}+|[A-Z]{2}(?=\()|__\w++"
    r"|_?[A-Za-z][A-Za-z0-9]*+_"
    r"(?:API|EXPORT|DLL|INLINE|DEPRECATED|[A-Z]{2,}+_[A-Z]{3}[A-Z_]*+)"
    r"|[A-Z][a-z]++API_[A-Z]++|(?!is|to|as|on)[a-z]{2}[A-Z]{2}[A-Z_]{4}[A-Z\d_]*+"
    r"|[a-z]++(?=\(\d++,\s?\d++\)\s++[\w*]))\b"
)
_PARENTHESES = r"\((?>(?:[^();{}]|\((?>(?:[^();{}]|\([^();{}]*+\))*)\))*)\)"
_ANGLES = r"<(?>(?:[^<>;{}]|<(?>(?:[^<>;{}]|<[^<>;{}]*+>)*)>)*)>"
_WORD = rf"(?!{_STATEMENT}|{_SPECIFIER})[A-Za-z_~]\w*+(?>(?:{_ANGLES})?)"
# One type or name. A declaration has two of them; any more are macros.
_UNIT = rf"""(?>
    {_BASIC}(?>(?:\s+{_BASIC})*)
    |{_MACRO}[ \t]*+{_PARENTHESES}(?=[\s*&]*+[A-Za-z_~]|\s*\([ ]?\w+[ ]?\)\s*\()
     (?!\s*(?:const|{_STATEMENT})\s*[;{{])
    |operator\b|\([ ]?\w+[ ]?\)(?=\s*\()
    |(?>(?:{_TAG}\s+)?)(?:::)?{_WORD}(?>(?:::(?:operator\b|{_WORD}))*)
)"""
_GAP = rf"(?>(?:[\s*&]++|{_SPECIFIER})*)"
_UNITS = re.compile(rf"{_SPECIFIER}|({_UNIT})", re.VERBOSE)
_CROWDED = re.compile(
    rf"""[\n(,;{{>](?:(?<!>)|(?=[ ]{_MACRO}))[ \t]*+(?>(?:{_SPECIFIER}\s*+)*)
    (?P<units>(?>(?:{_UNIT}{_GAP}){{3,8}})|{_MACRO}{_PARENTHESES}{_GAP}{_UNIT}\s*+(?=[(;=\[]))
    (?=[(;=\[,){{]|:(?!:)|(?<=operator))""",
    re.VERBOSE,
)
_ARGUMENTS = re.compile(_PARENTHESES)
_IS_MACRO = re.compile(_MACRO)
# Read so only in a prototype: tests often define such a macro as nothing, to reach the body.
_MEANS_STATIC = re.compile(r"(?!NON_)(?:[A-Z\d_]*_)?STATIC(?:_INLINE)?")
_PROTOTYPE = re.compile(rf"{_PARENTHESES}\s*+;")
_IS_TYPE = re.compile(rf"{_BASIC}|{_TAG}|decltype")
_STAR = re.compile(r" ?[*&]")
_TYPE_TEXT = re.compile(r"\s*[A-Za-z_][\w\s*&:]*")
_FINAL = r"[A-Z\d_]*_(?:FINAL|SEALED)\b"
_CLASS_HEAD = re.compile(
    rf"""(?:class|struct|union|enum)\s+((?:{_MACRO}(?:{_PARENTHESES})?\s+){{1,4}})
    (?!final\b|{_FINAL})\w++(?>(?:::\w++)*)\s*+(?:(?:final|{_FINAL})\s*+)?(?:\{{|:(?!:))""",
    re.VERBOSE,
)
# As in `ALIGNED(class) Vector {`.
_WRAPS_TAG = re.compile(rf"\n[ \t]*+(?:typedef )?({_MACRO}\( ?(class|struct|union) ?\))\s*+\w")
_FINAL_CLASS = re.compile(rf"(?:class|struct) (?:\w++ ){{1,4}}?({_FINAL})(?=\s*+[{{:])")
_NAMESPACE_HEAD = re.compile(rf"namespace \w++ ({_MACRO}(?>(?:{_PARENTHESES})?))(?=\s*+\{{)")
_ATTRIBUTE_MACRO = rf"{_MACRO}(?>(?:[ \t]*+{_PARENTHESES})?)"
_TRAILING = re.compile(
    rf"""\)(?>(?:\s*+(?:const|override|final|noexcept)\b)*)
    ((?>(?:\s*+{_ATTRIBUTE_MACRO}){{1,6}}))\s*+(?=[;{{=]|:\s|override\b|const\b)""",
    re.VERBOSE,
)
_AFTER_ARRAY = re.compile(
    rf"\](?<!delete\[\])(?<!delete \[\])((?>(?:\s++{_ATTRIBUTE_MACRO}){{1,4}}))(?=\s*+[;=,])"
)
_WORD_AFTER_BODY = rf"{_ATTRIBUTE_MACRO}|(?!{_STATEMENT}|{_SPECIFIER}|{_BASIC})\w++"
_WORDS_AFTER_BODY = re.compile(_WORD_AFTER_BODY, re.VERBOSE)
# As in `} __packed header;`.
_AFTER_BODY = re.compile(
    rf"\}}((?>(?:[ \t]*+(?:{_WORD_AFTER_BODY})){{2,4}}))(?=\s*+[;=,\[])", re.VERBOSE
)
ATTRIBUTE_WORD = re.compile(
    r"__\w++|(?:[A-Z\d]*+_)*?(?:PACK(?:ED)?|ALIGN(?:ED|MENT)?|ATTRIBUTE|UNUSED)\d*+(?:_[A-Z\d_]*+)?"
)
# As in `static DEFINE_TABLE(name, 8);`.
_STATIC_MACRO = re.compile(rf"\n(static (?:const )?)[A-Z][A-Z\d]*+_\w++ ?{_PARENTHESES};")
# A name that is being declared: it has a size, or it has parameters and a lower-case letter.
_DECLARED = re.compile(
    r"""\w++\[|[A-Z\d_]*+[a-z]\w*+\s*+
    \((?:\)|void\)|(?!sizeof)[A-Za-z_]\w*+[\s*&]++(?!sizeof)[a-z_])""",
    re.VERBOSE,
)
_ALONE = re.compile(
    rf"\n([ \t]*+)({_MACRO}(?>([ \t]*+{_PARENTHESES})?))"
    r"(?=[ \t\r]*+\n\s*+(\w+(?:::\w+)*[ \t]*+\(?|\}|\Z)|\s*\Z)"
)
_CONSTRUCTOR = re.compile(r"\b(\w++)::\1\b ?\(")
_LEADING = re.compile(
    rf"""\n[ \t]*+({_MACRO}(?:[ ]{_MACRO}(?=[ ]~))?)[ \t]++
    (?=~\w++\(\)|(?:if|for|while|return|explicit|template|virtual|static|inline|constexpr)\b
    |\w++(?:->|\.)|(?:\w++::){{,4}}?(?P<type>\w++)(?>(?:{_ANGLES})?)::~?(?P=type)\()""",
    re.VERBOSE,
)
# What a library writes for `try` and `catch`, so that it also builds without exceptions.
_TRY = re.compile(r"\n[ \t]++((?:[A-Z\d_]*_)?TRY)(?=\s*+\{)")
_CATCH = re.compile(
    rf"\}}\s*+((?:[A-Z\d_]*_)?(?:CATCH(?>(?:_[A-Z]++)*)|FINALLY)\b"
    rf"(?>(?: ?{_PARENTHESES})?))(?=\s*+\{{)"
)
# As in `container_of(pointer, struct item, member)`.
_TYPE_ARGUMENT = re.compile(r",\s*+(struct|union) \w++,(?=\s*+[\w.]++\))")
# As in `void (CALLBACK *on_close)(int);`.
_CALLING_CONVENTION = re.compile(rf"\(({_MACRO}) ?\* ?\w++\)\s*+\(")
# As in `DEFINE_FLAG(int, size, 8);`.
_MACRO_STATEMENT = re.compile(rf"\n[ \t]*+[A-Z][A-Z\d]*+_\w++ ?({_PARENTHESES});")
_BASIC_ARGUMENT = re.compile(
    rf"(?:\b\(|(?<=\w )\(|,)\s*+"
    rf"((?:const )?(?:{_BASIC}(?>(?: {_BASIC})*)|u?int\d++_t|s?size_t)[ *]*+)(?=[,)])"
)
# C++ that the grammar lacks: pointers to members, `new T*[n]` and Qt's `emit`.
_UNPARSED = re.compile(
    r"\(([\w:]{1,80}::)\*|->(\*)|new (const )|\s(emit|Q_EMIT) \w"
    r"|(?:new |(?<=new const ))[\w:]++( ?\*++ ?)\["
)
# In a constructor's last parameter, the grammar takes this for a shift.
_NESTED_BY_VALUE = re.compile(r">>(?= \w++\s*+\)\s*+:)")
_EMPTY_DEFAULT = re.compile(r"= ?(\{\})(?=\s*+[,)])")
_STARTS_ANEW = re.compile(rf"{_STATEMENT}|{_SPECIFIER}|{_BASIC}|{_TAG}|\}}|$", re.VERBOSE)
_DEFINING = re.compile(rf"\n((?:static[ ]+)?{_MACRO})[ \t]*+({_PARENTHESES})\s*+([{{;])")
# A function or variable whose name a macro pastes together, as in `int PREFIXED(open)(void)`.
_PASTED_NAME = re.compile(
    rf"\n(?:\w++[ \t*]++){{,6}}({_MACRO}\((?>(?:\w++, ?)*)(\w++)\))(?:\(| = )"
)
_LOOP = re.compile(
    rf"\n[ \t]++(?!{_STATEMENT})(\w++)[ \t]*+{_PARENTHESES}(?=\s*+[{{\w])", re.VERBOSE
)
_ITERATES = re.compile(r"(?i)for_?each")
# As in `foreach (Tab* tab, tabs)`, and the types in `SLOT(show(int))`.
_QT_LOOP = re.compile(
    rf"(?:foreach|Q_FOREACH) ?\( ?(?:const )?[\w:]++(?>(?:{_ANGLES})?)[ *&]++\w++(,)"
)
_QT_SIGNATURE = re.compile(r"\b(?:SIGNAL|SLOT)\( ?\w++\(( ?\w[^()]*+)\) ?\)")
_ACCESS = re.compile(
    r"\n[ \t]*+(?:(?:public|protected|private) ++(?:Q_SLOTS|slots)|Q_SIGNALS|signals):"
)
_CALLED = re.compile(r"(?<![\w.#])(?<!->)\w++(?=[ \t]*+\()")
# As in `int size OF((const char *name));`, from the time before every compiler had prototypes.
_WRAPS_PARAMETERS = re.compile(
    rf" (?:OF|__?P|[A-Z_]{{0,9}}(?:ARGS|PARAMS|PROTO)_?) ?\(({_PARENTHESES})\)(?=;)"
)
_TYPE_AND_NAME = re.compile(
    rf"\s*+(?!{_STATEMENT})\w[\w \t*]*+(?:\([\w ]*+\*[\w ]++\)\s*+)?", re.VERBOSE
)
_WRAPS_HEAD = re.compile(r"\((?:\w++[\s*]++){1,8}\w++\(")
_FIRST_WORDS = re.compile(r"\(\s*([A-Za-z_]\w*)\s*(?:,\s*(\w+)\s*\)|[,)])")
# The first group of each goes.
_REMOVED = (
    _CLASS_HEAD,
    _FINAL_CLASS,
    _NAMESPACE_HEAD,
    _LEADING,
    _TYPE_ARGUMENT,
    _AFTER_ARRAY,
    _STATIC_MACRO,
    _CALLING_CONVENTION,
)
# How far to look around a match, which keeps the whole pass linear.
_NEARBY = 400


def with_plain_parameters(text: str) -> str:
    return _WRAPS_PARAMETERS.sub(_unwrapped, text)


def _unwrapped(wrapper: re.Match[str]) -> str:
    line = wrapper.string[max(0, wrapper.start() - _NEARBY) : wrapper.start()].rpartition("\n")[2]
    return wrapper[1 if _TYPE_AND_NAME.fullmatch(line) else 0]


def as_comments(code: str) -> str:
    return " ".join(f"{KEPT_CALL}{name}(*/" for name in _CALLED.findall(code))


def macro_edits(code: str) -> Iterator[Edit]:
    for match in _PASTED_NAME.finditer(code):
        yield *match.span(1), f"{as_comments(match[1])} {match[2]}"
    for match in _WRAPS_TAG.finditer(code):
        yield *match.span(1), f"{as_comments(match[1])} {match[2]} "
    for pattern in _REMOVED:
        yield from (_removal(code, *match.span(1)) for match in pattern.finditer(code))
    for match in _AFTER_BODY.finditer(code):
        yield from _beside_name(code, *match.span(1))
    tries = list(_TRY.finditer(code)) if "TRY" in code else []
    for match in chain(tries, _CATCH.finditer(code) if tries else ()):
        yield _removal(code, *match.span(1))
    yield from _grammar_gaps(code)
    yield from _defining_macros(code)
    loop_ends = set()
    for match in _LOOP.finditer(code):
        if qt := _QT_LOOP.match(code, match.start(1)):
            yield *match.span(1), "for"
            yield *qt.span(1), ":"
        elif _ITERATES.search(match[1]):
            loop_ends.add(match.end())
            yield match.end(), match.end(), ";"
    yield from _lone_macros(code)
    for match in _CROWDED.finditer(code):
        yield from _surplus(code, *match.span("units"))
    for match in _TRAILING.finditer(code):
        is_attribute = match.start() + 1 not in loop_ends and not _DECLARED.match(match[1].lstrip())
        if is_attribute and _ends_declarator(code, match.start()):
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


def _grammar_gaps(code: str) -> Iterator[Edit]:
    if "::" in code:
        for match in _UNPARSED.finditer(code):
            yield *match.span(match.lastindex or 0), ""
        for match in _NESTED_BY_VALUE.finditer(code):
            if _CONSTRUCTOR.search(_before(code, match.start())):
                yield *match.span(), "> >"
    for match in _EMPTY_DEFAULT.finditer(code):
        yield *match.span(1), "0"
    for statement in _MACRO_STATEMENT.finditer(code):
        for match in _BASIC_ARGUMENT.finditer(code, *statement.span(1)):
            yield *match.span(1), "0"
    for match in _QT_SIGNATURE.finditer(code) if "SIGNAL" in code or "SLOT" in code else ():
        yield *match.span(1), ", ".join("0" * (re.sub(_ANGLES, "", match[1]).count(",") + 1))
    for match in _ACCESS.finditer(code):
        yield match.start() + 1, match.end(), "public:"


def _removal(code: str, start: int, end: int) -> Edit:
    return start, end, "\n".join(as_comments(line) + " " for line in code[start:end].split("\n"))


def _before(code: str, position: int) -> str:
    return code[max(0, position - _NEARBY) : position].rstrip()


def _starts_statement(code: str, position: int) -> bool:
    return _before(code, position)[-1:] in ";{}:)"


def _has_no_type(code: str, name: int) -> bool:
    follows_macro = _before(code, name).endswith(")")
    return _starts_statement(code, name) and not (follows_macro and _DECLARED.match(code, name))


def _ends_declarator(code: str, closing: int) -> bool:
    """Whether this parenthesis ends a parameter list, rather than a cast or a condition."""
    before, depth = _before(code, closing), 1
    at = len(before)
    while depth:
        opening = before.rfind("(", 0, at)
        if opening < 0:
            return True
        depth += before.count(")", opening, at) - 1
        at = opening
    word = re.search(r"(?:\w*|(?<=operator)\W{1,3})$", before[:at].rstrip()[-40:])
    return bool(word and word[0] and not _STARTS_ANEW.match(word[0]))


def _lone_macros(code: str) -> Iterator[Edit]:
    """Macros that have a line to themselves and no semicolon."""
    last_end = -1
    for match in _ALONE.finditer(code):
        indent, _, arguments, following = match.groups("")
        follows_one = last_end >= 0 and not code[last_end : match.start()].strip()
        if not (follows_one or _starts_statement(code, match.start())):
            continue
        needs_no_type = _STARTS_ANEW.match(following) or _CONSTRUCTOR.search(following)
        may_be_type = following.endswith("(") and not needs_no_type
        is_name = not _IS_MACRO.match(following) or _DECLARED.match(code, match.start(4))
        if may_be_type and not indent and is_name:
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
    found = _UNITS.finditer(code, start, end + _NEARBY)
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
