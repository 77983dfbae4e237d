"""Shell scripts: their functions, and the files that they source or run."""

import re
from functools import partial

from tree_sitter import Node

from indexer.facts import Op, Space
from indexer.kinds import Flag
from indexer.languages import forms
from indexer.languages.base import Language, Syntax
from indexer.languages.include_paths import IncludeFinder
from indexer.languages.reader import Captures, Draft, Reader

# A function of one of these names counts only in the files that source it.
_COMMANDS = """
    . : [ alias awk basename bash break builtin cat cd chmod chown command continue cp curl cut date
    diff dirname docker echo env eval exec exit expr false find getopts git grep head id install
    kill let ln ls make mapfile mkdir mktemp mv popd printf pushd pwd python read readlink return rm
    sed set sh shift shopt sleep sort source sudo tail tar tee test time touch tr trap true type
    umask uname uniq wait wc which xargs
"""
_TAKING_TEXT = frozenset(_COMMANDS.split()) | {"run"}
_FUNCTION_NAME = re.compile(r"[A-Za-z_][\w:-]*")
_SCRIPT = re.compile(r"(?i)[\w.][\w./ -]*\.(?:ba)?sh|\.\.?/[\w./-]*(?<=/)[\w-]+")
_EXPANSION_END = re.compile(r"[)}`]|\$\w+")
_COMMAND_WORD = re.compile(
    r"""(?:^["']?|[;\n]|&&|\|\||\b(?:then|else|do)\s)\s*+([A-Za-z_][\w:.-]*+)(?=[\s;"']|$)"""
)
_SUBSTITUTED = re.compile(rb"(?<!\\)(?:\$\(|`(?=[^`\n]*`))[ \t]*+([A-Za-z_][\w:.-]*+)[^`)\n]*+`?")
_SHELL = re.compile(r"(?:^|/)(?:ba|z)?sh$")


def _refine(reader: Reader, draft: Draft) -> bool:
    while draft.parent and draft.parent.parent:
        draft.parent = draft.parent.parent  # every function is global, wherever it is defined
    draft.definition.flags &= ~Flag.LOCAL
    draft.signature = f"{draft.definition.name}()"
    return True


def _specifier(written: str) -> str:
    """A path mostly starts with a variable, so it is found by the part after the last one."""
    specifier = _EXPANSION_END.split(written)[-1].replace('"', "").replace("'", "")
    if _EXPANSION_END.search(written):
        return specifier[1:] if specifier.startswith("/") else ""
    return specifier


def _source(reader: Reader, argument: Node, captures: Captures) -> None:
    if specifier := _specifier(reader.text(argument)):
        module = partial(reader.emit, Op.MODULE, specifier)
        reader.add_wildcard(argument, module)
        reader.add_site("import", specifier, argument, module)


def _start(reader: Reader, script: Node, captures: Captures) -> None:
    """A script that runs as a program is a dependency, but lends no functions."""
    specifier = _specifier(reader.text(script))
    if _SCRIPT.fullmatch(specifier):
        reader.add_site("import", specifier, script, partial(reader.emit, Op.MODULE, specifier))


def _pass(reader: Reader, word: Node, captures: Captures) -> None:
    """`retry 3 fetch_all` runs its argument, but as often such a word is a subcommand."""
    name, program = reader.text(word), word.parent and word.parent.child_by_field_name("name")
    if program and _FUNCTION_NAME.fullmatch(name) and reader.text(program) not in _TAKING_TEXT:
        reader.add_site("reference", name, word, partial(reader.emit, Op.UNPARSED))


def _export(reader: Reader, word: Node, captures: Captures) -> None:
    name = reader.text(word)
    reader.add_site("reference", name, word, partial(reader.name, name, word, Space.CALL))


def _run(reader: Reader, word: Node, captures: Captures) -> None:
    """Each command in the first argument after `word` that is no option."""
    program = word.prev_named_sibling
    if reader.text(word) == "-c" and not (program and _SHELL.search(reader.text(program))):
        return
    argument = word.next_named_sibling
    while argument and reader.text(argument).startswith("-"):
        argument = argument.next_named_sibling
    if argument is None:
        return
    for name in _COMMAND_WORD.findall(reader.text(argument)):
        reader.add_site("call", name, argument, partial(reader.name, name, argument, Space.CALL))


def _document(reader: Reader, body: Node, captures: Captures) -> None:
    """The grammar misses the commands of a here document in backticks, and after an indent."""
    opening = forms.child_of_type(body.parent, "heredoc_start")
    if opening and not any(mark in reader.text(opening) for mark in "'\"\\"):
        for found in _SUBSTITUTED.finditer(reader.source, body.start_byte, body.end_byte):
            token = body.descendant_for_byte_range(*found.span(1))
            if not (token and token.type == "word"):
                reader.add_mention("call", found[1].decode(), found.start(1))


SHELL = Language(
    name="shell",
    family="shell",
    grammar="bash",
    queries=("shell",),
    syntax=Syntax(
        names=frozenset({"word"}),
        members={},
        hooks={
            "source": _source,
            "start": _start,
            "run": _run,
            "document": _document,
            "pass": _pass,
            "export": _export,
        },
        refine=_refine,
    ),
    finder=IncludeFinder,
    shared_namespaces=True,
    includes=True,
    builtins=frozenset(_COMMANDS.split()),
    dynamic=True,
)
