"""Finding a name in a template, in settings or in the strings of code, with what qualifies it."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

from indexer.extract.hosts import Form, blanked, code_in, host_of

_SEVERAL_WORDS = r"[A-Za-z][a-z\d](?:[A-Z]\w|_[^\W_]\w)|[A-Z]{3}[a-z]{3}"
_CONTEXT = 200  # characters on each side, which keeps the search of a long line linear
_RECEIVER = r"(?:\b(\w++)(?:\([^()]*\))?[!?]?|[)\]\s{(|]|^)(?:\.|->|::)$"
_OWNERS = r"(?<![\w-])(?>(?:\w[\w-]*+(?:::|\\{1,2}|[.:#@$]))+)$"
_BINDING = r"\{(?:Binding|x:Bind|x:Static|x:Type) (?:Path=)?$"
_OPENS_CODE = r"[$#{]\{|[{<]%|@| ; "
_CLOSED_STRING = r"'[^']*'|\"[^\"]*\""
_INLINE = (
    rf"\btemplate:\s*+(`[^`]*+`|{_CLOSED_STRING})"
    rf"""|['"][(\[][\w.:@%-]++[)\]]['"]:\s*+(`[^`]*+`|{_CLOSED_STRING})"""
)
_EXPORT_LIST = r"\b__all__\b[^\])]*"


class Spelling(NamedTuple):
    line: int
    qualifiers: tuple[str, ...]  # "" stands for a receiver that has no name
    is_code: bool = False  # else it ends a value or a string
    is_called: bool = False  # also as a template's tag or filter
    is_filter: bool = False


def is_name(name: str) -> bool:
    """Unlike an operator, say. Ruby's names may end with a sign."""
    return name.rstrip("?!").isidentifier()


class Spellings:
    """Remembers each file's code, since a deleted file may take thousands of names with it."""

    def __init__(self, read: Callable[[str], str]) -> None:
        self._read = read
        self.of = cache(self._find)
        self._code = cache(self._find_code)
        self._inline_code = cache(lambda path: _inline_code(read(path)))

    def _find(self, path: str, name: str, family: str | None) -> list[Spelling]:
        """Of a file that is parsed, only the strings count."""
        if host := host_of(path):
            return list(_spellings(host.form, self._code(path, family), name))
        found = list(_spellings("template", self._inline_code(path), name))
        text = self._read(path)
        if any(mark in text for mark in (f"{name}'", f'{name}"', f" :{name}", f"(:{name}")):
            found += _spellings(None, self._code(path, family), name)
        return found

    def _find_code(self, path: str, family: str | None) -> str:
        form = host.form if (host := host_of(path)) else "script"
        code = code_in(form, self._read(path), for_browser=family == "javascript")
        return blanked(_EXPORT_LIST, code)


def has_inline_template(text: str) -> bool:
    """As an Angular class may, in its decorator."""
    return "@angular/" in text and bool(re.search(_INLINE, text))


def _inline_code(text: str) -> str:
    """The code of inline templates and of host bindings, each piece on its own line still."""
    kept, end = list[str](), 0
    for found in re.finditer(_INLINE, text) if "@angular/" in text else ():
        group = found.lastindex or 0
        code = found[group][1:-1]
        code = code_in("template", code) if group == 1 else code
        lost_lines = found[group].count("\n") - code.count("\n")
        kept += "\n" * text.count("\n", end, found.start(group)) or " ; ", code, "\n" * lost_lines
        end = found.end(group)
    return "".join(kept)


def _spellings(form: Form | None, code: str, name: str) -> Iterator[Spelling]:
    line, last, literal = 1, 0, re.escape(name)
    for found in re.finditer(rf"{literal}(?<![\w-]{literal})(?![\w-])", code):
        start, end = found.span()
        line, last = line + code.count("\n", last, start), start
        left = code[max(0, start - _CONTEXT) : start].rpartition("\n")[2]
        right = code[end : end + _CONTEXT].partition("\n")[0]
        if form not in (None, "settings") and not _is_in_quotes(left):
            if not _is_label(form, left, right):
                yield _in_code(line, left, right)
            continue
        owners = "".join(re.findall(_OWNERS, left))
        opening = left[: len(left) - len(owners)].rstrip("\\")
        is_whole = _is_string(opening, right, bool(owners))
        if is_whole or (form == "settings" and _is_bare_value(opening, right, bool(owners))):
            yield Spelling(line, tuple(re.findall(r"[\w-]+", owners)))


def _in_code(line: int, left: str, right: str) -> Spelling:
    receiver = re.search(_RECEIVER, left)
    is_filter = bool(re.search(r"(?<!\|)\| *$", left))
    is_called = is_filter or right.startswith("(") or bool(re.search(r"\{%-? *$", left))
    return Spelling(line, (receiver[1] or "",) if receiver else (), True, is_called, is_filter)


def _is_label(form: Form | None, left: str, right: str) -> bool:
    """The key of an object or an argument, or the CSS class of a view's element."""
    is_key = re.match(r":(?!:)", right) and re.search(r"(?:^|[{,(])\s*$", left)
    return bool(is_key or (form == "view" and re.fullmatch(r"\s*[%.#][\w.#-]*", left)))


def _is_in_quotes(left: str) -> bool:
    """Judged from the last mark that opens code, since a string may have code inside it."""
    code = re.split(_OPENS_CODE, left)[-1]
    return bool(re.search("['\"]", re.sub(_CLOSED_STRING, "", code)))


def _is_string(opening: str, right: str, is_qualified: bool) -> bool:
    """A key that is a plain name defines it, rather than uses it."""
    if opening.endswith(("'", '"')) and right.startswith(opening[-1]):
        return is_qualified or not re.match(r".\s*(?::|=>|\]\s*=[^=])", right)
    is_ruby_symbol = re.search(r"[\s(,]:$", opening) and re.match(r"\s*(?:$|[,)}])", right)
    return bool(is_ruby_symbol)


def _is_bare_value(opening: str, right: str, is_qualified: bool) -> bool:
    is_tag = opening.endswith("<")
    is_key = not opening.strip() and right.startswith(":")
    return bool(
        (is_qualified and (is_tag or is_key))
        or (opening.endswith(">") and right.startswith("<"))
        or re.search(_BINDING, opening)
        or (re.search(r"(?:^|[:=,\[-])\s*$", opening) and re.match(r"\s*(?:$|[,\]#])", right))
    )


def is_distinctive(name: str) -> bool:
    """Text that has a name of one word seldom means the definition."""
    return bool(re.search(_SEVERAL_WORDS, name))


def stem_of(path: str) -> str:
    """What a template shares with the code behind it, as in `cart.component.html` and `.ts`."""
    folder, slash, name = path.rpartition("/")
    return folder + slash + name.partition(".")[0]
