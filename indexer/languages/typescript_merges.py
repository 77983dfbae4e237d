"""The interfaces that add to a type which is declared elsewhere, in the tree or outside it."""

from functools import partial

from indexer.facts import Op, Space
from indexer.kinds import Flag
from indexer.languages import forms
from indexer.languages.reader import Draft, Later, Reader

# The library's own `Request` and `Response` extend the global ones of this namespace.
_OPEN_NAMESPACE = "Express"


def merge_standard(reader: Reader, interface: Draft) -> None:
    _merge(reader, interface, partial(forms.builtin, reader, interface.definition.name))


def merge_in_module(reader: Reader, interface: Draft) -> None:
    """For an interface of `declare module "x"`, or of a namespace."""
    block, name = interface.parent, interface.definition.name
    written = block.definition.name if block else ""
    if written == _OPEN_NAMESPACE:
        merge_standard(reader, interface)
    # In a file that is no module, the block describes a whole library and adds to none.
    elif written.startswith(("'", '"')) and _is_module(reader.file):
        module = reader.emit(Op.MODULE, written[1:-1])
        named = forms.member(reader, module, name, Space.TYPE)
        _merge(reader, interface, partial(forms.instance, reader, named))


def _is_module(file: Draft) -> bool:
    return not file.definition.flags & (Flag.EXPORT | Flag.GLOBAL)


def _merge(reader: Reader, interface: Draft, target: Later) -> None:
    """The interface keeps its own members, and becomes a supertype of the target."""
    if name := interface.name_node:
        extension = reader.extension(name)
        extension.value = target
        extension.bases.append(partial(reader.type, name))
