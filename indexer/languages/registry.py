"""Which language a file is in. Language modules load on first use."""

import re
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from indexer.languages.base import Language

# language: (module under indexer.languages, extensions)
LANGUAGES = {
    "python": ("python", ".py .pyi .pyw"),
    "javascript": ("javascript", ".js .jsx .mjs .cjs"),
    "typescript": ("javascript", ".ts .mts .cts"),
    "tsx": ("javascript", ".tsx"),
    "vue": ("vue", ".vue"),
    "svelte": ("components", ".svelte"),
    "go": ("go", ".go"),
    "java": ("java", ".java"),
    "kotlin": ("kotlin", ".kt .kts"),
    "csharp": ("csharp", ".cs"),
    "rust": ("rust", ".rs"),
    "swift": ("swift", ".swift"),
    "c": ("c", ".c .h"),
    "cpp": ("cpp", ".cc .cpp .cxx .c++ .hh .hpp .hxx .h++ .ipp .inl .tcc .tpp .txx"),
    "ruby": ("ruby", ".rb .rake .gemspec .builder .jbuilder"),
    "erb": ("ruby", ".erb"),
    "php": ("php", ".php"),
    "shell": ("shell", ".sh .bash"),
    "proto": ("proto", ".proto"),
}
# What people count as another language, when they search it or list a tree's languages.
COUNTS_AS = {"tsx": "typescript", "erb": "ruby"}
C_HEADERS = (".h", ".hh", ".hpp", ".hxx", ".h++")
_BY_EXTENSION = {
    extension: name
    for name, (_, extensions) in LANGUAGES.items()
    for extension in extensions.split()
}
_INTERPRETERS = {
    "python": ".py",
    "node": ".js",
    "ruby": ".rb",
    "php": ".php",
    **dict.fromkeys(("sh", "bash", "dash", "ash", "ksh"), ".sh"),
}
# What only C++ has, at the start of a line, where a comment's prose seldom is.
_CPP_ONLY = (
    r"\n[ \t]*+(?:namespace(?:[ \t]+[\w:]+)?\s*\{|template[ \t]*<|using[ \t]+[\w: ]+[;=]"
    r"|(?:public|protected|private):|#[ \t]*include[ \t]*<\w+>|(?:virtual|constexpr)[ \t][^\n]*;"
    r"|(?:enum[ \t]+)?class[ \t][\w \t]++\s*[{:;]|struct[ \t]+\w+[ \t]*:|\w[\w \t<]*+::\w"
    # A method in a struct.
    r"|struct[ \t]+\w+\s*\{(?:[^{}\n]*+\n){,200}?[ \t]*+(?>(?:static |const )*)\w++[ *&]++[a-z]\w*+"
    r"\((?!\*)[^(){}]*+\)\s*+(?:const\b|[;{]))"
)
# The same inside a line: a reference, a `const` method, or a qualified type.
_CPP_INSIDE = (
    r"const \w++(?:& | &)\w|\) const\s*+[;{]|::(?<=\w::)\w++[*&]? [*&]?\w++[,)]|\nclass \w++\*"
)
_NOT_CODE = r'/\*(?s:.*?)(?:\*/|\Z)|(?://|#)(?>(?:\\\r?\n|.)*)|"[^"\n]*+"?'
# What marks an included fragment as C: a directive, a list of macro calls, or a `switch`'s cases.
_C_LINE = (
    r'\n(?:#[ \t]*+(?:include[ \t]*+["<]|(?:define|ifn?def|undef) [A-Z_]{2})|[A-Z][A-Z\d_]*+\('
    r"|[ \t]*+case \w++:\s)"
)


def language_of(path: str, text: str) -> str | None:
    """The name of the file's language, or None when mapgen has no parser for it."""
    _, dot, extension = path.rpartition("/")[2].rpartition(".")
    is_fragment = extension.lower() in ("inc", "def") and "<?php" not in text
    if dot and (extension.lower() == "h" or (is_fragment and re.search(_C_LINE, "\n" + text))):
        return "cpp" if _is_cpp("\n" + text) else "c"
    if is_xml_named_like_code(path, text):
        return None
    if dot:
        return _BY_EXTENSION.get(dot + extension.lower())
    if text.startswith("#!"):
        words = text.partition("\n")[0].replace("/", " ").split()
        programs = (_INTERPRETERS.get(word.rstrip("0123456789.")) for word in words)
        return _BY_EXTENSION.get(next(filter(None, programs), ""))
    return None


def is_xml_named_like_code(path: str, text: str) -> bool:
    """Qt's translations end in `.ts`, and Tiled's tile sets in `.tsx`."""
    return path.lower().endswith((".ts", ".tsx")) and text.startswith(("<?xml ", "<!DOCTYPE "))


def _is_cpp(text: str) -> bool:
    if re.search(_CPP_ONLY, text):
        return True
    return bool(
        re.search(_CPP_INSIDE, text) and re.search(_CPP_INSIDE, re.sub(_NOT_CODE, "", text))
    )


def usual_spelling(path: str) -> str:
    """A source file's path with its extension in lower case."""
    stem, dot, extension = path.rpartition(".")
    usual = dot + extension.lower()
    return stem + usual if usual in _BY_EXTENSION else path


@cache
def load(name: str) -> "Language":
    module = import_module(f"indexer.languages.{LANGUAGES[name][0]}")
    language: Language = getattr(module, name.upper())
    return language
