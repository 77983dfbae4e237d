"""C. Its calls are read from the text, since macros defeat the grammar."""

import re
from functools import partial

from tree_sitter import Node

from indexer.facts import Op, Space
from indexer.languages import forms
from indexer.languages.base import Language, Syntax
from indexer.languages.c_branches import regions
from indexer.languages.c_declarations import SPACES, refine, shadow
from indexer.languages.c_library import BUILTINS
from indexer.languages.c_platforms import predefined
from indexer.languages.c_source import DEFINITION_LINES, prepare
from indexer.languages.c_tokens import COMMENT, KEPT_CALL, LITERAL
from indexer.languages.include_paths import IncludeFinder
from indexer.languages.reader import Captures, Draft, Reader

_KEYWORDS = """
    if else for while do switch case return goto sizeof typeof alignof defined asm volatile const
    void int char long short float double signed unsigned bool true false static inline operator
    _Alignof _Alignas _Atomic _Generic _Static_assert _Pragma __attribute__ __attribute __typeof__
    __typeof __asm__ __asm __volatile__ __declspec __extension__ static_assert decltype noexcept
    catch throw nullptr this
"""
_NOT_NAMES = frozenset(_KEYWORDS.encode().split())
_NAME = r"[A-Za-z_\x80-\xff][\w\x80-\xff]*+"
_DEFINED = re.compile(rb"#define (\w+)\(")
_KEPT_CALLS = re.compile(rf"{re.escape(KEPT_CALL)}({_NAME})\(\*/".encode())
_REMARK = rf"(?!{re.escape(KEPT_CALL)})(?>{COMMENT})"
_USES = re.compile(
    rf"""{re.escape(KEPT_CALL)}|{COMMENT}|{LITERAL}|\#include[^\n]*
    # Members, pasted names and names being declared are none of the tree's functions.
    |(?:\.|->|::|\#|(?:void|int|char|struct)\b(?![\s*]*+[A-Z_0-9]++\b))[\s*]*+\w++
    |(?P<call>{_NAME})(?=[\s\\]*+\((?!\s*\*\s*\w*\s*\)\s*\())
    |(?:[(,={{?:&]|return\b)(?>(?:[\s\\&]++|{_REMARK})*)
     (?:\([\w\s*]++(?:\(\*\)\s*+\([^()]*+\))?\)\s*+&?){{,2}}  # casts
     (?P<reference>(?=[A-Z_0-9]*+[a-z]){_NAME})(?=(?>(?:\s++|{_REMARK})*)[,;:)}}])
    |\w++""".encode(),
    re.VERBOSE,
)
# A bare name among the arguments of these macros is a member or a variable, never a function.
_TAKES_MEMBERS = re.compile(
    rb"""(?: (?:__builtin_)?offsetof(?:end)? | sizeof_field | container_of(?:_const)?
           | (?:h?list|rb)_(?:first_|last_|next_|prev_)?entry(?:_(?:safe|rcu|or_null))?
           | h?list_for_each_entry(?:_(?:safe|rcu|reverse|continue|from))*
           | (?:S?LIST|S?TAILQ|SIMPLEQ|CIRCLEQ)_(?:INSERT|REMOVE|FOREACH|NEXT|PREV|LAST|SWAP)\w*
         ) \s*\( (?:[^()]|\([^()]*\)){,400} \)""",
    re.VERBOSE,
)


def read_uses(reader: Reader, node: Node, captures: Captures) -> None:
    """Every `name(` in the node's text, and every name that is passed or stored as it is."""
    source, macro = reader.source, None
    for match in _USES.finditer(source, node.start_byte, node.end_byte):
        if (kind := match.lastgroup) and (name := match[kind]) not in _NOT_NAMES:
            start = match.start(kind)
            if kind == "call":
                macro = _TAKES_MEMBERS.match(source, start) or macro
            elif macro and _is_argument_of(macro, start):
                continue
            reader.add_mention(kind, name.decode(errors="replace"), start)


def _is_argument_of(call: re.Match[bytes], position: int) -> bool:
    before = call.string[call.start() : position] if position < call.end() else b""
    return before.count(b"(") - before.count(b")") == 1


def read_kept_calls(reader: Reader) -> None:
    """Only the calls that `prepare` left in comments."""
    for match in _KEPT_CALLS.finditer(reader.source):
        if match[1] not in _NOT_NAMES:
            reader.add_mention("call", match[1].decode(errors="replace"), match.start(1))


def _redefine_macros(reader: Reader, path: Node, captures: Captures) -> None:
    """A file included inside a function comes after this file's macros, and may replace them."""
    header, root = reader.emit(Op.MODULE, reader.text(path).strip('"<>')), path
    while root.parent:
        root = root.parent

    def latest(name: str) -> int:
        options = (
            forms.member(reader, header, name, Space.CALL),
            reader.name(name, root, Space.CALL),
        )
        return reader.emit(Op.FIRST_KNOWN, "", 0, options)

    for name in set(_DEFINED.findall(reader.source, 0, path.start_byte)):
        reader.bind(name.decode(), path, partial(latest, name.decode()))


def _refine(reader: Reader, draft: Draft) -> bool:
    if draft.parent is None:
        draft.on_ready = partial(read_uses, reader, draft.node, {})
    return refine(reader, draft, typed=False)


C = Language(
    name="c",
    family="c",
    grammar="c",
    queries=("c-family", "c"),
    syntax=Syntax(
        names=frozenset({"identifier", "type_identifier"}),
        members={},
        types={"struct_specifier": forms.type_in("name")},
        envelopes=frozenset({"declaration", "type_definition"}),
        hooks={
            "late_include": _redefine_macros,
            "local": lambda reader, node, _: shadow(reader, node),
        },
        refine=_refine,
        prepare=prepare,
        standalone=DEFINITION_LINES,
        regions=partial(regions, predefined),
    ),
    finder=IncludeFinder,
    spaces=SPACES,
    shared_namespaces=True,
    includes=True,
    builtins=BUILTINS,
)
