"""Stands in for the preprocessor: rewrites C and C++ so that the grammars can parse them.

Conditionals go, so that every branch is read. So do object-like macros, and the macros that
decorate declarations. Every line stays where it was.
"""

import re
from collections.abc import Iterator
from itertools import chain, pairwise, takewhile
from typing import TypeAlias

Edit: TypeAlias = tuple[int, int, str]

# Opens a comment that holds a macro call which had to make way, and still counts as a call.
KEPT_CALL = "/*@"
COMMENT = r"/\*(?s:.*?)(?:\*/|\Z)|//[^\n]*"
LITERAL = r""""(?:[^"\\\n]|\\\r?(?s:.))*+"?|'(?:[^'\\\n]|\\.){1,10}+'"""
_RAW_STRING = r'"(?<=R")(?P<fence>[^\s()\\"]{0,16})\((?s:.*?)(?:\)(?P=fence)"|\Z)'
_DIRECTIVE = rf"""\#(?:[^\n\\/"']++|\\[ \t\r]*\n|{COMMENT}|{LITERAL}|[\\/'])*+"""
_ATTRIBUTE = r"\[\[[\w:]++[^\]\n]{0,200}+\]\]"
_NOT_CODE = re.compile(f"{_DIRECTIVE}|{_ATTRIBUTE}|{COMMENT}|{_RAW_STRING}|{LITERAL}")
_COMMENT_OR_LITERAL = re.compile(f"{COMMENT}|{LITERAL}")
_DIRECTIVE_PARTS = re.compile(r"#\s*(\w*)\s*(\w*)(\([^)]*\))?(.*)", re.DOTALL)
_INCLUDED = re.compile(r'#\s*\w+\s*("[^"\n]+"|<[^>\n]+>)')
_ALIASED = re.compile(r"\s+([A-Za-z_]\w*)\s*(?:/[/*]|\Z)")
_NAMED_REST = re.compile(r"\w+\s*(?=\.\.\.)")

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
    r"|(?:[A-Za-z][A-Za-z0-9]*+_[A-Z]{3}|[a-z]{1,2}+[A-Z]{6})[A-Z0-9_]*+"
    r"|[a-z]++(?=\(\d++,\s?\d++\)\s++[\w*]))\b"
)
_PARENTHESES = r"\((?:[^();{}]|\((?:[^();{}]|\([^();{}]*+\))*+\))*+\)"
_ANGLES = r"<(?:[^<>;{}]|<(?:[^<>;{}]|<[^<>;{}]*+>)*+>)*+>"
_WORD = rf"(?!{_STATEMENT}|{_SPECIFIER})[A-Za-z_~]\w*+(?:{_ANGLES})?+"
# One type or name. A declaration has two of them; any more are macros.
_UNIT = rf"""(?>
    {_BASIC}(?:\s+{_BASIC})*+
    |{_MACRO}[ \t]*+{_PARENTHESES}(?=[\s*&]*+[A-Za-z_~]|\s*\([ ]?\w+[ ]?\)\s*\()
     (?!\s*(?:const|{_STATEMENT})\s*[;{{])
    |operator\b|\([ ]?\w+[ ]?\)(?=\s*\()
    |(?:{_TAG}\s+)?+(?:::)?{_WORD}(?:::(?:operator\b|{_WORD}))*+
)"""
_GAP = rf"(?:[\s*&]++|{_SPECIFIER})*+"
_UNITS = re.compile(rf"{_SPECIFIER}|({_UNIT})", re.VERBOSE)
_CROWDED = re.compile(
    rf"""[\n(,;{{][ \t]*+(?:{_SPECIFIER}\s*+)*+
    (?P<units>(?:{_UNIT}{_GAP}){{3,8}}+|{_MACRO}{_PARENTHESES}{_GAP}{_UNIT}\s*+(?=[(;=\[]))
    (?=[(;=\[,){{]|:(?!:)|(?<=operator))""",
    re.VERBOSE,
)
_ARGUMENTS = re.compile(_PARENTHESES)
_IS_MACRO = re.compile(_MACRO)
# Read so only in a prototype: tests often define such a macro as nothing, to reach the body.
_MEANS_STATIC = re.compile(r"(?!NON_)(?:[A-Z\d_]*_)?STATIC(?:_INLINE)?")
_PROTOTYPE = re.compile(rf"{_PARENTHESES}\s*+;")
_IS_TYPE = re.compile(rf"{_BASIC}|{_TAG}|decltype")
_TYPE_TEXT = re.compile(r"\s*[A-Za-z_][\w\s*&:]*")
_FINAL = r"[A-Z\d_]*_(?:FINAL|SEALED)\b"
_CLASS_HEAD = re.compile(
    rf"""(?:class|struct|union|enum)\s+((?:{_MACRO}(?:{_PARENTHESES})?\s+){{1,4}})
    (?!final\b|{_FINAL})\w++(?:::\w++)*+\s*+(?:(?:final|{_FINAL})\s*+)?(?:\{{|:(?!:))""",
    re.VERBOSE,
)
_FINAL_CLASS = re.compile(rf"(?:class|struct) (?:\w++ ){{1,4}}?({_FINAL})(?=\s*+[{{:])")
_NAMESPACE_HEAD = re.compile(rf"namespace \w++ ({_MACRO}(?:{_PARENTHESES})?+)(?=\s*+\{{)")
_TRAILING = re.compile(
    rf"""\)(?:\s*+(?:const|override|final|noexcept)\b)*+
    ((?:\s*+{_MACRO}(?:[ \t]*+{_PARENTHESES})?+){{1,6}}+)\s*+(?=[;{{=]|:\s|override\b|const\b)""",
    re.VERBOSE,
)
_ATTRIBUTE_MACRO = rf"{_MACRO}(?:[ \t]*+{_PARENTHESES})?+"
_AFTER_ARRAY = re.compile(
    rf"\](?<!delete\[\])(?<!delete \[\])((?:\s++{_ATTRIBUTE_MACRO}){{1,4}}+)(?=\s*+[;=,])"
)
_WORD_AFTER_BODY = rf"{_ATTRIBUTE_MACRO}|(?!{_STATEMENT}|{_SPECIFIER}|{_BASIC})\w++"
_WORDS_AFTER_BODY = re.compile(_WORD_AFTER_BODY, re.VERBOSE)
# As in `} __packed header;`.
_AFTER_BODY = re.compile(
    rf"\}}((?:[ \t]*+(?:{_WORD_AFTER_BODY})){{2,4}}+)(?=\s*+[;=,\[])", re.VERBOSE
)
_SOUNDS_LIKE_ATTRIBUTE = re.compile(r"(?i)pack|align|attr|unused|deprecated")
# As in `static DEFINE_TABLE(name, 8);`.
_STATIC_MACRO = re.compile(rf"\n(static (?:const )?)[A-Z][A-Z\d]*+_\w++ ?{_PARENTHESES};")
# A name that is being declared: it has a size, or it has parameters and a lower-case letter.
_DECLARED = re.compile(
    r"""\w++\[|[A-Z\d_]*+[a-z]\w*+\s*+
    \((?:\)|void\)|(?!sizeof)[A-Za-z_]\w*+[\s*&]++(?!sizeof)[a-z_])""",
    re.VERBOSE,
)
_ALONE = re.compile(
    rf"\n([ \t]*+)({_MACRO}([ \t]*+{_PARENTHESES})?+)"
    r"(?=[ \t\r]*+\n\s*+(\w+(?:::\w+)*[ \t]*+\(?|\}|\Z)|\s*\Z)"
)
_LEADING = re.compile(
    rf"""\n[ \t]*+({_MACRO})[ \t]++
    (?=(?:if|for|while|return|explicit|template|virtual|static|inline|constexpr)\b
    |\w++(?:->|\.)|(?P<type>\w++)(?:{_ANGLES})?+::~?(?P=type)\()""",
    re.VERBOSE,
)
# What a library writes for `try` and `catch`, so that it also builds without exceptions.
_TRY = re.compile(r"\n[ \t]++((?:[A-Z\d_]*_)?TRY)(?=\s*+\{)")
_CATCH = re.compile(
    rf"\}}\s*+((?:[A-Z\d_]*_)?(?:CATCH(?:_[A-Z]++)*+|FINALLY)\b(?: ?{_PARENTHESES})?+)(?=\s*+\{{)"
)
# As in `container_of(pointer, struct item, member)`.
_TYPE_ARGUMENT = re.compile(r",\s*+(struct|union) \w++,(?=\s*+[\w.]++\))")
# As in `DEFINE_FLAG(int, size, 8);`.
_MACRO_STATEMENT = re.compile(rf"\n[ \t]*+[A-Z][A-Z\d]*+_\w++ ?({_PARENTHESES});")
_BASIC_ARGUMENT = re.compile(
    rf"(?:\b\(|(?<=\w )\(|,)\s*+((?:const )?{_BASIC}(?: {_BASIC})*+[ *]*+)(?=[,)])"
)
# C++ that the grammar lacks: pointers to members, `new T*[n]` and Qt's `emit`.
_UNPARSED = re.compile(
    r"\(([\w:]{1,80}::)\*|->(\*)|new (const )|\s(emit|Q_EMIT) \w"
    r"|(?:new |(?<=new const ))[\w:]++( ?\*++ ?)\["
)
_EMPTY_DEFAULT = re.compile(r"= ?(\{\})(?=\s*+[,)])")
_STARTS_ANEW = re.compile(rf"{_STATEMENT}|{_SPECIFIER}|{_BASIC}|{_TAG}|\}}|$", re.VERBOSE)
_DEFINING = re.compile(rf"\n((?:static[ ]+)?{_MACRO})[ \t]*+({_PARENTHESES})\s*+([{{;])")
# A function or variable whose name a macro pastes together, as in `int PREFIXED(open)(void)`.
_PASTED_NAME = re.compile(rf"\n(?:\w++[ \t*]++){{,6}}({_MACRO}\((?:\w++, ?)*+(\w++)\))(?:\(| = )")
_LOOP = re.compile(
    rf"\n[ \t]++(?!{_STATEMENT})(\w++)[ \t]*+{_PARENTHESES}(?=\s*+[{{\w])", re.VERBOSE
)
_ITERATES = re.compile(r"(?i)for_?each")
# As in `foreach (Tab* tab, tabs)`, and the types in `SLOT(show(int))`.
_QT_LOOP = re.compile(
    rf"(?:foreach|Q_FOREACH) ?\( ?(?:const )?[\w:]++(?:{_ANGLES})?+[ *&]++\w++(,)"
)
_QT_SIGNATURE = re.compile(r"\b(?:SIGNAL|SLOT)\( ?\w++\(( ?\w[^()]*+)\) ?\)")
_ACCESS = re.compile(
    r"\n[ \t]*+(?:(?:public|protected|private) ++(?:Q_SLOTS|slots)|Q_SIGNALS|signals):"
)
_CALLED = re.compile(r"(?<![\w.#])(?<!->)\w++(?=[ \t]*+\()")
_ENTRY = re.compile(r"(?:^|[{,=&])\s*+([a-z_]\w*+)(?=\s*+[,}])")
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
)
# How far to look around a match, which keeps the whole pass linear.
_NEARBY = 400


# In prepared text.
DEFINITION_LINES = re.compile(rf"{COMMENT}|{LITERAL}|(#define (?:[^\n\\]++|\\\n?)*+\n)".encode())


def prepare(text: str) -> str:
    # The leading line break lets patterns start with a literal, which is far faster than `^`.
    text, code = _without_directives("\n" + text)
    pieces: list[str] = []
    done = 0
    for start, end, replacement in sorted(_macro_edits(code), key=lambda edit: edit[0]):
        if start >= done:
            lost_lines = text.count("\n", start, end) - replacement.count("\n")
            pieces += text[done:start], replacement, "\n" * lost_lines
            done = end
    return ("".join(pieces) + text[done:])[1:] + "\n"


class _Conditional:
    """An open `#if`. Its branches are kept side by side wherever their brackets allow."""

    def __init__(self, start: int, is_dead: bool) -> None:
        self.start = start  # the first piece of the current branch
        self.is_dead = is_dead
        self.has_branch = False

    def end_branch(self, text: list[str], code: list[str]) -> None:
        branch = "".join(code[self.start :]) if self.has_branch else ""
        opened = branch.count("{") - branch.count("}")
        if opened == 1 and branch.rstrip().endswith("{") and not _leaves_open(branch):
            last = max(n for n in range(self.start, len(code)) if "{" in code[n])
            at = code[last].rindex("{")
            for pieces in (text, code):
                pieces[last] = f"{pieces[last][:at]};{pieces[last][at + 1 :]}"
        elif self.is_dead or opened or _leaves_open(branch):
            lines = "\n" * sum(piece.count("\n") for piece in text[self.start :])
            text[self.start :] = code[self.start :] = [lines]
        self.has_branch |= not self.is_dead
        self.start, self.is_dead = len(text), False


def _leaves_open(branch: str) -> bool:
    """Whether a branch stops inside parentheses, or between a function's head and its body."""
    if branch.count("(") != branch.count(")"):
        return True
    is_top_level = branch.lstrip("\r\n")[:1].isalpha()
    return (
        is_top_level and branch.rstrip().endswith(")") and ";" not in branch and "}" not in branch
    )


def _without_directives(source: str) -> tuple[str, str]:
    """The text, and a copy of the same length with all but its plain code blanked."""
    text: list[str] = []
    code: list[str] = []
    conditionals: list[_Conditional] = []
    done = 0
    for match in _NOT_CODE.finditer(source):
        plain, token, done = source[done : match.start()], match[0], match.end()
        text.append(plain)
        code.append(plain)
        if token[0] == "#" and (parts := _DIRECTIVE_PARTS.match(token)):
            if parts[1].startswith("if"):
                conditionals.append(_Conditional(len(text), (parts[1], parts[2]) == ("if", "0")))
            elif conditionals and parts[1].startswith(("el", "endif")):
                conditional = conditionals.pop() if parts[1] == "endif" else conditionals[-1]
                conditional.end_branch(text, code)
            kept = _directive(parts)
            token = kept + "\n" * (token.count("\n") - kept.count("\n"))
        token = " " if token[:1] == "[" else token
        text.append(token)
        code.append(('"' if token[:1] in ('"', "'") else " ") * len(token))
    return "".join(text) + source[done:], "".join(code) + source[done:]


def _directive(parts: re.Match[str]) -> str:
    """What is worth parsing of a directive: includes, the macros that code can call, and calls."""
    keyword, name, parameters, body = parts.groups()
    if keyword in ("include", "include_next", "import"):
        included = _INCLUDED.match(parts[0])
        return f"#include {included[1]}" if included else ""
    if keyword in ("if", "elif"):
        return _kept_calls(parts[0][parts.end(1) :])
    if keyword != "define" or not name:
        return ""
    if parameters:
        rest = _COMMENT_OR_LITERAL.sub(_inside_macro, _NAMED_REST.sub("", parameters) + body)
        rest = "\\\n".join(line.rstrip(" \t\r\\") + " " for line in rest.split("\n"))
        return f"#define {name}{rest};"
    aliased = None if name.isupper() else _ALIASED.match(body)
    return f"#define {name} {aliased[1]}" if aliased and aliased[1] != name else _kept_calls(body)


def _kept_calls(body: str) -> str:
    """The calls and table entries of a directive that makes way, each on its own line still."""
    if "(" not in body and "{" not in body:
        return ""
    lines = _COMMENT_OR_LITERAL.sub(_inside_macro, body).split("\n")
    kept = (_as_comments(line) + _table_entries(line) * ("{" in body) for line in lines)
    # An empty comment goes first, since only a comment that starts its line can be a doc comment.
    return "\n".join(calls and f"/**/{calls}" for calls in kept)


def _table_entries(code: str) -> str:
    return "".join(f"{KEPT_CALL}={name},*/" for name in _ENTRY.findall(code))


def _as_comments(code: str) -> str:
    return " ".join(f"{KEPT_CALL}{name}(*/" for name in _CALLED.findall(code))


def _inside_macro(token: re.Match[str]) -> str:
    return (" " if token[0][0] == "/" else '""') + "\n" * token[0].count("\n")


def _macro_edits(code: str) -> Iterator[Edit]:
    for match in _PASTED_NAME.finditer(code):
        yield *match.span(1), f"{_as_comments(match[1])} {match[2]}"
    for pattern in _REMOVED:
        yield from (_removal(code, *match.span(1)) for match in pattern.finditer(code))
    for match in _AFTER_BODY.finditer(code):
        yield from _beside_name(code, *match.span(1))
    tries = list(_TRY.finditer(code)) if "TRY" in code else []
    for match in chain(tries, _CATCH.finditer(code) if tries else ()):
        yield _removal(code, *match.span(1))
    yield from _grammar_gaps(code)
    for match in _DEFINING.finditer(code):
        # A macro with a body, such as a test: a function whose parameters hold its name.
        if _WRAPS_HEAD.match(match[2]):
            yield _removal(code, match.start(1), match.start(2) + 1)
            yield match.end(2) - 1, match.end(2), ""
        elif match[3] == "{" and _starts_statement(code, match.start()):
            words = _FIRST_WORDS.match(match[2])
            names = ", ".join(filter(None, words.groups())) if words else ""
            yield match.start(1), match.end(2), f"void {match[1].split()[-1]}({names})"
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


def _grammar_gaps(code: str) -> Iterator[Edit]:
    for match in _UNPARSED.finditer(code) if "::" in code else ():
        yield *match.span(match.lastindex or 0), ""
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
    return start, end, "\n".join(_as_comments(line) + " " for line in code[start:end].split("\n"))


def _before(code: str, position: int) -> str:
    return code[max(0, position - _NEARBY) : position].rstrip()


def _starts_statement(code: str, position: int) -> bool:
    return _before(code, position)[-1:] in ";{}:)"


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
    word = re.search(r"\w*$", before[:at].rstrip()[-40:])
    return bool(word and word[0] and not _STARTS_ANEW.match(word[0]))


def _lone_macros(code: str) -> Iterator[Edit]:
    """Macros that have a line to themselves and no semicolon."""
    last_end = -1
    for match in _ALONE.finditer(code):
        indent, _, arguments, following = match.groups("")
        follows_one = last_end >= 0 and not code[last_end : match.start()].strip()
        if not (follows_one or _starts_statement(code, match.start())):
            continue
        may_be_type = following.endswith("(") and not _STARTS_ANEW.match(following)
        is_name = not _IS_MACRO.match(following) or _DECLARED.match(code, match.start(4))
        if may_be_type and not indent and is_name:
            continue
        last_end = match.end()
        is_statement = arguments and indent and following == "else"
        yield (last_end, last_end, ";") if is_statement else _removal(code, *match.span(2))


def _beside_name(code: str, start: int, end: int) -> Iterator[Edit]:
    """Of the words after a type's body, all but the likeliest name are macros."""
    words = list(_WORDS_AFTER_BODY.finditer(code, start, end))
    names = [word for word in words if not _IS_MACRO.match(word[0])]
    if len(names) < 2:  # or it is a declaration that follows a block
        options = names or [word for word in words if not word[0].endswith(")")]
        name = min(options, key=lambda word: _attribute_likeness(word[0]), default=None)
        yield from (_removal(code, *word.span()) for word in words if word is not name)


def _attribute_likeness(word: str) -> tuple[bool, bool]:
    return word.startswith("__"), bool(_SOUNDS_LIKE_ATTRIBUTE.search(word))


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
    kept = max(reversed(units[:-1]), key=lambda unit: _type_likeness(unit[1]), default=None)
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


def _type_likeness(unit: str) -> int:
    if _IS_TYPE.match(unit):
        return 4
    if not _IS_MACRO.match(unit):
        return 3
    if unit.endswith(")") and not unit.startswith("__"):
        return 2 if _TYPE_TEXT.fullmatch(unit.partition("(")[2][:-1]) else 0
    if unit.startswith("__") or re.search(r"API|CALL|EXPORT|INLINE|EXTERN|ATTR", unit):
        return 0
    return 2
