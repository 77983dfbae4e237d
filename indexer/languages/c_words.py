"""What the rewrites of C and C++ share: patterns for kinds of words, and a look behind."""

import re
from typing import TypeAlias

Edit: TypeAlias = tuple[int, int, str]

# How far to look around a match, which keeps the whole pass linear.
NEARBY = 400

SPECIFIER = """(?:static|extern|inline|const|volatile|register|typedef|virtual|explicit|friend
    |constexpr|consteval|constinit|mutable|thread_local|typename|restrict|_Noreturn|_Atomic)\\b"""
BASIC = r"(?:unsigned|signed|long|short|int|char|double|float|void|bool|auto)\b"
STATEMENT = """(?:return|else|do|case|goto|if|for|while|switch|sizeof|new|delete|throw|using
    |namespace|template|operator|public|private|protected|default|try|catch|and|or|not|final
    |override|noexcept|requires|concept|co_await|co_return|co_yield|break|continue)\\b"""
TAG = r"(?:struct|union|enum(?:\s+class|\s+struct)?|class)\b"
# Upper case, also after a library's prefix as in `Net_API` or `wxOVERRIDE`; two leading
# underscores; or a format attribute such as `printflike(1, 2)`.
MACRO = (
    r"(?:_*[A-Z][A-Z0-9]*+_\w*+|[A-Z][A-Z0-9]{2,}+|[A-Z]{2}(?=\()|__\w++"
    r"|_?[A-Za-z][A-Za-z0-9]*+_"
    r"(?:API|EXPORT|DLL|INLINE|DEPRECATED|[A-Z]{2,}+_[A-Z]{3}[A-Z_]*+)"
    r"|[A-Z][a-z]++API_[A-Z]++|(?!is|to|as|on)[a-z]{2}[A-Z]{2}[A-Z_]{4}[A-Z\d_]*+"
    r"|[a-z]++(?=\(\d++,\s?\d++\)\s++[\w*]))\b"
)
PARENTHESES = r"\((?>(?:[^();{}]|\((?>(?:[^();{}]|\([^();{}]*+\))*)\))*)\)"
ANGLES = r"<(?>(?:[^<>;{}]|<(?>(?:[^<>;{}]|<[^<>;{}]*+>)*)>)*)>"
TYPED_HEAD = r"(?:\w++[\s*]++){1,8}\w++\("  # a function up to its parameters
CONSTRUCTOR = re.compile(r"\b(\w++)::\1\b ?\(")


def before(code: str, position: int) -> str:
    return code[max(0, position - NEARBY) : position].rstrip()


def starts_statement(code: str, position: int) -> bool:
    return before(code, position)[-1:] in ";{}:)"
