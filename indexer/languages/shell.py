"""Shell scripts: their functions, and the files that they source."""

import re
from functools import partial

from tree_sitter import Node

from indexer.facts import Op, Space
from indexer.kinds import Flag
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
_EXPANSION_END = re.compile(r"[)}`]|\$\w+")
_FIRST_WORD = re.compile(r"""["']?([A-Za-z_][\w:.-]*)(?:[\s;"']|$)""")


def _refine(reader: Reader, draft: Draft) -> bool:
    while draft.parent and draft.parent.parent:
        draft.parent = draft.parent.parent  # every function is global, wherever it is defined
    draft.definition.flags &= ~Flag.LOCAL
    draft.signature = f"{draft.definition.name}()"
    return True


def _source(reader: Reader, argument: Node, captures: Captures) -> None:
    """A path mostly starts with a variable, so it is found by the part after the last one."""
    written = reader.text(argument)
    specifier = _EXPANSION_END.split(written)[-1].replace('"', "").replace("'", "")
    if _EXPANSION_END.search(written):
        specifier = specifier[1:] if specifier.startswith("/") else ""
    if specifier:
        module = partial(reader.emit, Op.MODULE, specifier)
        reader.add_wildcard(argument, module)
        reader.add_site("import", specifier, argument, module)


def _run(reader: Reader, argument: Node, captures: Captures) -> None:
    if word := _FIRST_WORD.match(reader.text(argument)):
        reader.add_site(
            "call", word[1], argument, partial(reader.name, word[1], argument, Space.CALL)
        )


SHELL = Language(
    name="shell",
    family="shell",
    grammar="bash",
    queries=("shell",),
    syntax=Syntax(
        names=frozenset({"word"}),
        members={},
        hooks={"source": _source, "run": _run},
        refine=_refine,
    ),
    finder=IncludeFinder,
    shared_namespaces=True,
    includes=True,
    builtins=frozenset(_COMMANDS.split()),
    dynamic=True,
)
