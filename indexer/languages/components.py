"""What Vue and Svelte share. A file is read as TSX, and defines a component named after it."""

import re
from dataclasses import replace
from functools import partial

from indexer.facts import Op
from indexer.kinds import Flag
from indexer.languages import javascript_definitions
from indexer.languages.component_source import COMPONENT, OPTIONS
from indexer.languages.javascript import TSX
from indexer.languages.reader import Draft, Reader
from indexer.languages.svelte_source import svelte_as_script

_COMPILER_NAMES = """
    defineProps defineEmits defineExpose defineModel defineOptions defineSlots withDefaults
    $emit $t $state $derived $effect $props $bindable $inspect $host
"""
BUILTINS = TSX.builtins | frozenset(_COMPILER_NAMES.split())


def pascal_case(name: str) -> str:
    return "".join(word[:1].upper() + word[1:] for word in re.split(r"[-_. ]", name))


def _component_name(path: str) -> str:
    *folders, name = path.rpartition(".")[0].split("/")
    return pascal_case(folders[-1] if name == "index" and folders else name) or name


def refine(reader: Reader, draft: Draft) -> bool:
    if not javascript_definitions.refine(reader, draft):
        return False
    definition = draft.definition
    if definition.name == COMPONENT:
        definition.name, definition.kind = _component_name(reader.path), "class"
        definition.flags = Flag.EXPORT_ONLY | Flag.DYNAMIC
        draft.signature = definition.name
        # Its template may use it, unless the script gives the name to something else.
        draft.on_ready = partial(
            reader.add_wildcard, draft.node, partial(reader.emit, Op.DEFINITION)
        )
    elif definition.name == OPTIONS:
        definition.name = _component_name(reader.path)
        definition.flags |= Flag.HIDDEN | Flag.EXPORT_ONLY | Flag.DYNAMIC
    return True


SVELTE = replace(
    TSX,
    name="svelte",
    builtins=BUILTINS,
    syntax=replace(TSX.syntax, prepare=svelte_as_script, refine=refine),
)
